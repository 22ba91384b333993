import itertools
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import liftlab as ll
from liftlab.widgets.controls.selection import CheckboxGroup, ToggleGroup
from liftlab.widgets.controls.slider import Slider
from tests.widgets.chart_helpers import (
    CAMPAIGN,
    CHART_FACTORIES,
    drag_to_value,
    get_background_image,
    get_chart_html,
    get_svg_layers,
)


def set_to_extreme(control, is_maximum):
    if isinstance(control, Slider):
        control.handle.value = control.handle.max if is_maximum else control.handle.min
    elif isinstance(control, ToggleGroup):
        control.buttons.value = control.options[-1] if is_maximum else control.options[0]
    else:
        assert isinstance(control, CheckboxGroup)
        for checkbox in control.checkboxes.values():
            checkbox.value = is_maximum


def list_svg_elements(chart):
    layers = ElementTree.fromstring(get_chart_html(chart)).findall("*/svg")
    return [(element.tag, element.attrib, element.text) for layer in layers for element in layer]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("chart_name", CHART_FACTORIES)
def test_chart_renders_at_every_combination_of_extremes(chart_name):
    chart = CHART_FACTORIES[chart_name]()
    distinct_outputs = set()
    for extremes in itertools.product((False, True), repeat=len(chart.controls)):
        for control, is_maximum in zip(chart.controls.values(), extremes, strict=True):
            set_to_extreme(control, is_maximum)
        html = get_chart_html(chart)
        assert len(ElementTree.fromstring(html).findall("*/svg")) == 2
        assert not re.search(r"\b(nan|inf|None)\b|<b>", html)
        assert "–" not in chart.reading.sentence
        distinct_outputs.add(html)
    assert len(distinct_outputs) > len(chart.controls)

    bundle, _ = chart._repr_mimebundle_()
    assert bundle["image/png"].startswith(b"\x89PNG")
    assert chart.reading.sentence in bundle["text/plain"]


@pytest.fixture(scope="module", params=["budget", "goal", "profit"])
def campaign_chart(request):
    return CHART_FACTORIES[request.param]()


@given(data=st.data())
def test_editing_one_slider_never_changes_another(campaign_chart, data):
    campaign_chart.reset()
    visible_sliders = [
        control
        for control in campaign_chart.controls.values()
        if isinstance(control, Slider) and control.widget.layout.display != "none"
    ]
    for _ in range(3):
        edited = data.draw(st.sampled_from(visible_sliders))
        other_sliders = [slider for slider in visible_sliders if slider is not edited]
        expected = [(slider.value, slider.box.value) for slider in other_sliders]
        if data.draw(st.booleans()):
            edited.handle.value = data.draw(st.integers(edited.handle.min, edited.handle.max))
        else:
            edited.box.value = data.draw(st.sampled_from(["0", "0.45", "7", "5000", "1e9", "x"]))
        assert [(slider.value, slider.box.value) for slider in other_sliders] == expected


@pytest.mark.parametrize(
    ("values", "message"),
    [({"goal": "many"}, "Type a number"), ({"goal": 10, "response_rate": 5}, "runs from")],
)
def test_set_changes_nothing_if_any_value_is_invalid(values, message):
    chart = ll.widgets.goal(CAMPAIGN, 5_000)
    with pytest.raises(ll.InputError, match=message):
        chart.set(**values)
    assert chart.set(customers=200_000).plan.contacts == 54_000


def test_dragging_shows_the_last_value_and_keeps_the_background():
    chart = ll.widgets.budget(CAMPAIGN)
    background = get_background_image(chart)
    for budget in 10_000, 54_000, 40_000:
        drag_to_value(chart.controls["budget"], budget)
    assert "3,800 buyers, 1,800 more" in get_chart_html(chart)
    assert "5,000 buyers" not in get_chart_html(chart)
    assert get_background_image(chart) is background


def test_a_change_sends_only_the_svg_elements_that_changed():
    chart = ll.widgets.budget(CAMPAIGN)
    chart.set(budget=30_000)
    sent_layers = []
    for layer in get_svg_layers(chart):
        layer.observe(lambda change: sent_layers.append(change.new), "value")

    chart.set(budget=40_000)
    (sent_html,) = sent_layers
    assert "<circle" in sent_html
    assert ">150,000<" not in sent_html  # a tick label
    assert list_svg_elements(chart) == list_svg_elements(ll.widgets.budget(CAMPAIGN, 40_000))

    chart.set(customers=90_000)  # also changes the ticks and the lines
    expected_chart = ll.widgets.budget(CAMPAIGN.assume(customers=90_000), 40_000)
    assert list_svg_elements(chart) == list_svg_elements(expected_chart)
