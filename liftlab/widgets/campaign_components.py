"""Sliders and table rows that the budget, goal and profit charts share."""

from liftlab.calc.campaigns.campaign import Campaign
from liftlab.calc.campaigns.plan import Plan
from liftlab.formats import format_money
from liftlab.tables import get_profit_labels
from liftlab.widgets.controls.number_box import MAX_VALUE
from liftlab.widgets.controls.slider import Slider

_TRACK_END_MULTIPLE = 2.5  # of the campaign's own value
_ZERO_RATE_TRACK_END = 0.1


class DatabaseSliders:
    """Sliders for a campaign's database size and response rate."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._size_slider = Slider(
            "Database size",
            campaign.customers,
            track_end=int(_TRACK_END_MULTIPLE * campaign.customers),
            minimum=1,
            maximum=MAX_VALUE,
            integer=True,
        )
        rate_track_end = (_TRACK_END_MULTIPLE * campaign.response_rate) or _ZERO_RATE_TRACK_END
        self._rate_slider = Slider(
            "Response rate",
            campaign.response_rate,
            track_end=min(rate_track_end, 1),
            maximum=1,
            percent=True,
        )
        self.controls = {"customers": self._size_slider, "response_rate": self._rate_slider}

    def get_campaign(self) -> Campaign:
        """Return the campaign at the sliders' values. It is rebuilt only when they change."""
        size = self._size_slider.value
        rate = self._rate_slider.value
        if self._campaign.customers != size or self._campaign.response_rate != rate:
            self._campaign = self._campaign.assume(customers=size, response_rate=rate)
        return self._campaign


def build_money_rows(plan: Plan, baseline_plan: Plan) -> list[tuple[str, ...]]:
    """Build whichever of the spend and profit rows `plan` has a value for.

    The second column is for mailing `baseline_plan.contacts` customers at random.
    """
    amounts_by_label: dict[str, tuple[float | None, ...]] = {}
    if plan.spend is not None:
        amounts_by_label["Spend"] = (plan.spend, baseline_plan.spend)
    profit_labels = get_profit_labels([plan])
    if "expected_profit" in profit_labels:
        amounts_by_label[profit_labels["expected_profit"]] = (plan.expected_profit,)
    if "profit" in profit_labels:
        amounts_by_label[profit_labels["profit"]] = (plan.profit, baseline_plan.random_profit)
    return [
        (label, *(format_money(amount, plan.currency) for amount in amounts))
        for label, amounts in amounts_by_label.items()
    ]
