import pytest

import liftlab as ll
from tests.widgets.chart_helpers import CAMPAIGN


def test_budget_is_unlimited_until_it_is_set():
    chart = ll.widgets.profit(CAMPAIGN.assume(cost=0.1))
    assert chart.set(cost=1).plan.profit == 60_000
    assert chart.set(money=40_000).plan.profit == 36_000
    assert chart.set(cost=0).plan.profit == 200_000
    assert "mail no one" in chart.set(cost=3).sentence


@pytest.mark.parametrize("text", ["No limit", " none", ""])
def test_typing_no_limit_removes_the_budget(text):
    chart = ll.widgets.profit(CAMPAIGN)
    assert chart.set(cost=1, money=20_000).plan.spend == 20_000
    chart.controls["money"].box.value = text
    assert chart.reading.plan.spend == 100_000
