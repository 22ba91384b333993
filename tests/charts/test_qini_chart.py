import numpy as np
from pytest import approx

import liftlab as ll
from tests.charts.drawn_data import (
    approx_points,
    get_line_vertices,
    get_marked_points,
    interpolate_band,
    interpolate_line,
)


def test_line_shows_cumulative_incremental_buyers(uplift_curve):
    chart = ll.charts.qini({"Score": uplift_curve}, 0.5)
    assert interpolate_line(chart, "Score", [0, 0.25, 0.5, 0.75, 1]) == approx([0, 1, 2, 1.5, 1])
    assert get_line_vertices(chart, "Random") == approx_points([[0, 0], [1, 1]])
    assert get_marked_points(chart) == approx_points([[0.5, 2], [0.5, 0.5]])


def test_line_and_band_can_count_value():
    # Each half has 2 treated customers, whose uplift is 30 each in the first and -10 in the second.
    curve = ll.UpliftCurve.from_scores(
        bought=[1, 1, 1, 0, 1, 0, 1, 0],
        score=[2, 2, 2, 2, 1, 1, 1, 1],
        treated=[1, 1, 0, 0, 1, 1, 0, 0],
        value=[50, 30, 20, 0, 10, 0, 30, 0],
    )
    chart = ll.charts.qini(curve, 0.5, band=True, count="value")
    assert interpolate_line(chart, "Model", [0.5, 1]) == approx([60, 40])
    uplift_bounds = np.array(ll.uplift_interval(curve, 0.5, count="value"))
    assert interpolate_band(chart, 0.5) == approx(2 * uplift_bounds)
    assert chart.sentence.startswith("Money caused")
    assert "95% interval" in chart.sentence
