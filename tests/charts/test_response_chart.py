from pytest import approx

import liftlab as ll
from tests.charts.drawn_data import get_bars, get_reference_rate, get_texts


def test_bars_match_masons_exhibit(recency_curve):
    chart = ll.charts.response(recency_curve)
    deciles, rates = get_bars(chart).T
    expected_percentages = [17.88, 14.25, 12.02, 10.20, 8.46, 7.61, 6.29, 3.80, 2.27]
    assert deciles == approx([1, 2, 3, 4, 5, 7, 8, 9, 10])
    assert 100 * rates == approx(expected_percentages, abs=0.005)
    assert get_reference_rate(chart) == approx(4_522 / 50_000)
    assert get_texts(chart)[:3] == ["Average 9.04%", "17.9%", "14.3%"]


def test_reference_line_of_a_campaign_is_break_even(bookbinders_campaign):
    chart = ll.charts.response(bookbinders_campaign)
    assert get_reference_rate(chart) == approx(0.5 / 6)
    assert "Break-even 8.33%" in get_texts(chart)
    assert get_bars(chart)[4] == approx([5, 521 / 6_158])
