"""count="value" in charts, tables and widgets, against a worked example of four customers."""

import numpy as np
import pytest
from pytest import approx

import liftlab as ll
from tests.charts.drawn_data import get_line_vertices, interpolate_band, interpolate_line

# The best customer is half of the buyers, and brings $10 of $100.
VALUE_CURVE = ll.GainCurve.from_scores([1, 0, 1, 0], [4, 3, 2, 1], value=[10, 0, 90, 0])
BUYER_CURVE = ll.GainCurve.from_scores([1, 0, 1, 0], [4, 3, 2, 1])


def test_gain_chart_counts_buyers_by_default():
    assert interpolate_line(ll.charts.gain(VALUE_CURVE), "Model", [0.25, 0.75]) == approx([0.5, 1])


def test_gain_chart_counts_value():
    chart = ll.charts.gain(VALUE_CURVE, 0.25, count="value")
    assert interpolate_line(chart, "Model", [0.25, 0.75]) == approx([0.1, 1])
    assert "10% of the money" in chart.sentence
    assert chart.ax.get_ylabel() == "Money found"


def test_lift_chart_counts_value():
    chart = ll.charts.lift(VALUE_CURVE, 0.25, count="value")
    assert interpolate_line(chart, "Model", [0.25, 0.75]) == approx([40, 400 / 3])
    assert "0.40 times the average money" in chart.sentence
    assert "money" in chart.ax.get_ylabel()


def test_axis_limits_include_refunds():
    curve = ll.GainCurve.from_scores([1, 1, 1], [3, 2, 1], value=[-10, 40, -10])
    _, gains = get_line_vertices(ll.charts.gain(curve, count="value"), "Model").T
    _, lifts = get_line_vertices(ll.charts.lift(curve, count="value"), "Model").T
    assert gains == approx([0, -0.5, 1.5, 1])
    assert lifts[0] == approx(-150)


@pytest.mark.parametrize(("draw_chart", "y_per_gain"), [(ll.charts.gain, 1), (ll.charts.lift, 200)])
def test_band_is_the_interval_for_value(draw_chart, y_per_gain):
    curve = ll.GainCurve.from_scores(
        np.tile([1, 0], 400), np.repeat([2, 1], 400), value=np.repeat([90, 10], 400)
    )
    low, high = ll.gain_interval(curve, 0.5, count="value")
    assert 0.85 < low < 0.9 < high < 0.95
    chart = draw_chart(curve, band=True, count="value")
    assert interpolate_band(chart, 0.5) == approx([y_per_gain * low, y_per_gain * high])


def test_compare_counts_value():
    row = ll.compare(VALUE_CURVE, 0.25, count="value").iloc[0].to_dict()
    assert row == approx({"depth": 0.25, "cum_value_gain": 0.1, "cum_value_lift": 40})


@pytest.mark.parametrize("create_widget", [ll.widgets.depth, ll.widgets.compare])
def test_count_control_updates_the_sentence_and_the_axes_image(create_widget):
    explorer = create_widget(VALUE_CURVE, 0.25, count="value")
    axes_image = explorer.children[0].children[0]
    initial_image = axes_image.value
    assert "10% of the money" in explorer.reading.sentence

    assert "50% of the buyers" in explorer.set(count="buyers").sentence
    assert axes_image.value != initial_image

    assert "10% of the money" in explorer.reset().sentence
    assert axes_image.value == initial_image


@pytest.mark.parametrize("create_widget", [ll.widgets.depth, ll.widgets.compare])
def test_count_control_is_absent_without_values(create_widget):
    assert "count" not in create_widget(BUYER_CURVE).controls


def test_binning_preserves_values():
    explorer = ll.widgets.compare(VALUE_CURVE, 0.25, bins=2, count="value")
    assert explorer.reading.rows[0] == ("Model", "5.0%", "20")


@pytest.mark.parametrize(
    "function", [ll.charts.gain, ll.charts.lift, ll.compare, ll.widgets.depth, ll.widgets.compare]
)
def test_invalid_count_is_rejected(function):
    with pytest.raises(ll.InputError, match="value="):
        function(BUYER_CURVE, count="value")
    with pytest.raises(ll.InputError, match="buyers"):
        function(VALUE_CURVE, count="money")
