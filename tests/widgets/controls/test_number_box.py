import pytest

import liftlab as ll
from liftlab.widgets.controls.base import check_controls_valid
from tests.widgets.chart_helpers import CAMPAIGN, drag_to_value, get_error_html


@pytest.mark.parametrize(
    ("control_name", "text", "expected_value", "expected_format"),
    [
        ("budget", "40,001", 40_001, "40,001"),
        ("budget", "40k", 40_000, "40,000"),
        ("budget", "40.000", 40_000, "40,000"),
        ("budget", "900000", 900_000, "900,000"),
        ("money", "1234.5", 1_234.5, "$1,234.50"),
        ("money", "$0.0045", 0.0045, "$0.0045"),
        ("customers", "5,000,000", 5_000_000, "5,000,000"),
        ("response_rate", "4", 0.04, "4%"),
        ("response_rate", "0.04", 0.0004, "0.04%"),
        ("response_rate", "2.2575", 0.022575, "2.2575%"),
        ("response_rate", "4,5%", 0.045, "4.5%"),
    ],
)
def test_typed_text_is_parsed_but_not_rewritten(
    control_name, text, expected_value, expected_format
):
    chart = ll.widgets.budget(CAMPAIGN)
    chart.set(response_rate=0.6, customers=7)  # earlier values must not affect parsing
    slider = chart.controls[control_name]
    slider.box.value = text
    assert slider.value == expected_value
    assert slider.box.value == text
    assert slider.format_value(expected_value) == expected_format
    assert "⚠" not in get_error_html(chart)


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [
        ("-5", "negative"),
        ("<i>lots", "a number"),
        ("5%", "a number"),
        ("2.5", "whole"),
        ("", "is empty"),
    ],
)
def test_invalid_text_stays_in_the_box_until_it_is_corrected(text, expected_error):
    chart = ll.widgets.budget(CAMPAIGN)
    slider = chart.controls["budget"]
    slider.box.value = text
    chart.set(response_rate=0.04)
    assert slider.box.value == text
    assert slider.value == 20_000
    assert "⚠" in get_error_html(chart)
    assert expected_error in get_error_html(chart)
    assert "<i>" not in get_error_html(chart)
    with pytest.raises(ll.InputError, match="Budget, in mailings"):
        check_controls_valid(chart.controls.values())

    drag_to_value(slider, 40_000)
    assert slider.box.value == "40,000"
    assert "⚠" not in get_error_html(chart)
