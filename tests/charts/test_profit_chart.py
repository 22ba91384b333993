from pytest import approx

import liftlab as ll
from tests.charts.drawn_data import approx_points, get_marked_points, interpolate_line


def test_line_and_peak_match_the_bookbinders_case(bookbinders_campaign):
    chart = ll.charts.profit(bookbinders_campaign)
    profits = interpolate_line(chart, "Model", [0, 3_748, 21_246, 27_404, 50_000])
    assert profits == approx([0, 2_146, 6_327, 6_374, 2_132])
    assert interpolate_line(chart, "Random", [0, 25_000, 50_000]) == approx([0, 1_066, 2_132])
    expected_points = [[27_404, 6_374], [27_404, 2_132 * 27_404 / 50_000]]
    assert get_marked_points(chart) == approx_points(expected_points)


def test_each_campaign_has_its_own_line(targeting_campaign):
    campaigns = {"Low cost": targeting_campaign, "High cost": targeting_campaign.assume(cost=2)}
    chart = ll.charts.profit(campaigns, 40_000)
    assert interpolate_line(chart, "Low cost", [100_000, 200_000]) == approx([60_000, 0])
    assert interpolate_line(chart, "High cost", [100_000, 200_000]) == approx([-40_000, -200_000])
    assert get_marked_points(chart) == approx_points([[40_000, 36_000], [40_000, -4_000]])
