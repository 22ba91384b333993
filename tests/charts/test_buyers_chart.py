from matplotlib.colors import same_color

import liftlab as ll
from liftlab.charts.rendering import style
from tests.charts.drawn_data import approx_points, get_line_vertices, get_marked_points


def test_lines_and_marked_plan_match_the_targeting_case(targeting_campaign):
    chart = ll.charts.buyers(targeting_campaign, 40_000)
    vertices = [[0, 0], [40_000, 3_800], [54_000, 5_000], [100_000, 8_000], [200_000, 10_000]]
    assert get_line_vertices(chart, "Model") == approx_points(vertices)
    assert get_line_vertices(chart, "Random") == approx_points([[0, 0], [200_000, 10_000]])

    expected_points = approx_points([[40_000, 3_800], [40_000, 2_000]])
    assert get_marked_points(chart) == expected_points
    (gap_line,) = (line for line in chart.ax.lines if same_color(line.get_color(), style.ORANGE))
    assert gap_line.get_xydata() == expected_points
