"""The uncertainty widget quotes the same forecast as the profit chart and the report."""

import liftlab as ll


def test_contact_count_of_the_best_plan_gives_its_expected_profit():
    curve = ll.GainCurve.from_counts([20, 80], [6, 4])
    campaign = ll.Campaign(curve, 10_000, cost=1, margin=18)
    plan = campaign.best()
    assert plan.expected_profit < plan.profit - 1
    reading = ll.widgets.uncertainty(campaign, plan.contacts).reading
    profits_by_label = {row[0]: row[-1] for row in reading.rows}
    assert profits_by_label["Forecast"] == f"${plan.expected_profit:,.0f}"
