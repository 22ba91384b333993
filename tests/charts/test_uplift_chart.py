from pytest import approx

import liftlab as ll
from tests.charts.drawn_data import approx_points, get_bars, get_reference_rate


def test_bars_show_positive_and_negative_uplift(uplift_curve):
    chart = ll.charts.uplift(uplift_curve, bins=2)
    assert get_bars(chart) == approx_points([[1, 3 / 4 - 1 / 4], [2, 1 / 4 - 2 / 4]])
    assert get_reference_rate(chart) == approx(4 / 8 - 3 / 8)
