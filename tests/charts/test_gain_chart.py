import numpy as np
from pytest import approx

import liftlab as ll
from tests.charts.drawn_data import (
    approx_points,
    get_line_vertices,
    get_marked_points,
    interpolate_line,
)

UNINFORMATIVE_CURVE = ll.GainCurve.from_counts([500, 500], [25, 25])


def test_lines_and_marked_points_match_the_curves(targeting_campaign):
    models = {"Score": targeting_campaign.curve, "Flat": UNINFORMATIVE_CURVE}
    chart = ll.charts.gain(models, 0.2, perfect=True)
    expected_vertices = [[0, 0], [0.2, 0.38], [0.27, 0.5], [0.5, 0.8], [1, 1]]
    assert get_line_vertices(chart, "Score") == approx_points(expected_vertices)
    assert interpolate_line(chart, "Flat", [0.1, 0.7]) == approx([0.1, 0.7])
    assert get_line_vertices(chart, "Random") == approx_points([[0, 0], [1, 1]])
    assert get_line_vertices(chart, "Perfect") == approx_points([[0, 0], [0.05, 1], [1, 1]])
    assert get_marked_points(chart) == approx_points([[0.2, 0.38], [0.2, 0.2], [0.2, 0.2]])


def test_default_chart_has_no_band_or_marked_point():
    chart = ll.charts.gain(UNINFORMATIVE_CURVE)
    assert not chart.ax.patches
    assert len(get_marked_points(chart)) == 0


def test_large_curve_is_downsampled():
    rng = np.random.RandomState(0)
    curve = ll.GainCurve.from_scores(rng.rand(100_000) < 0.1, rng.rand(100_000))
    assert max(len(line.get_xdata()) for line in ll.charts.gain(curve).ax.lines) <= 501
