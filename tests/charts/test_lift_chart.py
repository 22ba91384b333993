import numpy as np
from pytest import approx

import liftlab as ll
from tests.charts.drawn_data import (
    approx_points,
    get_line_vertices,
    get_marked_points,
    interpolate_line,
)


def test_line_matches_masons_exhibit(recency_curve):
    depths = np.cumsum([3748, 7424, 3820, 6254, 6158, 6229, 6184, 5346, 4837]) / 50_000
    expected_lifts = [198, 171, 161, 147, 135, 126, 117, 108, 100]
    marked_depth = depths[1]
    chart = ll.charts.lift(recency_curve, marked_depth)
    assert interpolate_line(chart, "Model", depths) == approx(expected_lifts, abs=0.5)
    assert get_line_vertices(chart, "Random") == approx_points([[0, 100], [1, 100]])
    expected_points = [[marked_depth, 171.02], [marked_depth, 100]]
    assert get_marked_points(chart) == approx_points(expected_points, tolerance=0.005)
