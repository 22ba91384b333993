import liftlab as ll
from tests.widgets.chart_helpers import CAMPAIGN


def test_money_and_mailings_sliders_set_the_same_budget():
    chart = ll.widgets.budget(CAMPAIGN.assume(cost=0.75), 40_000)
    money_slider = chart.controls["money"]
    assert chart.set(unit="Money").plan.spend == money_slider.value == 30_000
    assert chart.set(money="$5,000", unit="Mailings").plan.contacts == 6_666
    assert "pays for 6,666 mailings, but" in chart.set(customers=10).sentence
    assert chart.set(customers=200_000, unit="Money").plan.contacts == 6_666
    assert money_slider.box.value == "$5,000"
    assert chart.set(budget=100).plan.spend == money_slider.value == 75
    assert chart.reset().plan.contacts == 40_000
