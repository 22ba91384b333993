import liftlab as ll
from tests.widgets.chart_helpers import CAMPAIGN, drag_to_value, get_chart_html


def test_the_case_study_goal_is_a_slider_position():
    chart = ll.widgets.goal(CAMPAIGN)
    drag_to_value(chart.controls["goal"], 5_000)
    assert "54,000 mailings, 46,000 fewer" in get_chart_html(chart)


def test_an_unreachable_goal_is_reported_and_retained():
    chart = ll.widgets.goal(CAMPAIGN)
    sentence = chart.set(goal=5_000, response_rate=0.02).sentence
    assert "goal of 5,000 buyers is out of reach: the most that can be had is 4,000" in sentence
    assert chart.set(response_rate=0.05).plan.contacts == 54_000
