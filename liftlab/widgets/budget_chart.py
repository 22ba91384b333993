"""The chart of buyers against mailings, with a slider for the budget."""

from liftlab.calc.campaigns.campaign import Campaign, get_forecast, require_campaign
from liftlab.calc.campaigns.plan import Plan
from liftlab.charts.buyers_chart import describe_buyers, draw_buyers
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_count, format_quantity, format_rate, format_share
from liftlab.widgets.campaign_components import DatabaseSliders, build_money_rows
from liftlab.widgets.controls.base import Control
from liftlab.widgets.controls.number_box import MAX_VALUE
from liftlab.widgets.controls.selection import ToggleGroup
from liftlab.widgets.controls.slider import Slider
from liftlab.widgets.interactive_chart import InteractiveChart
from liftlab.widgets.reading import MODEL_AND_RANDOM_HEADINGS, Reading


def budget(campaign: Campaign, budget: int | None = None) -> InteractiveChart:
    """Move a budget, and see how many buyers it brings.

    Parameters
    ----------
    campaign : Campaign
        Your database and its gain curve, from `ll.Campaign`.
    budget : int, optional
        The number of mailings to start at. By default, a tenth of the database.

    Returns
    -------
    InteractiveChart
        Its `.set` takes `budget` (in mailings), `customers` (the size of the database) and
        `response_rate` (of the whole database, 0 to 1). If the campaign has a cost, it also takes
        `money` (the same budget, in money) and `unit` ("Mailings" or "Money": which slider is
        shown). The reading holds buyers and their share beside random mailing, and the unrounded
        `plan` and `campaign`.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
    >>> campaign = ll.Campaign(curve, customers=1_000)
    >>> ll.widgets.budget(campaign).set(budget=200).sentence
    'Mailing the best 200 customers should find 60 buyers, 40 more than mailing at random.'
    """
    require_campaign(campaign)
    database_sliders = DatabaseSliders(campaign)
    default_plan = campaign.contact(campaign.customers // 10 if budget is None else budget)
    budget_sliders = _BudgetSliders(campaign, default_plan.contacts)

    def draw(canvas: Canvas) -> Reading:
        current_campaign = database_sliders.get_campaign()
        budget_sliders.update_sliders(current_campaign)
        affordable_mailings = budget_sliders.mailings_slider.value
        plan = current_campaign.contact(min(affordable_mailings, current_campaign.customers))
        draw_buyers(canvas, current_campaign, plan)
        if budget_sliders.money_slider.is_set:
            plan_code = f"spend({budget_sliders.money_slider.value!r})"
        else:
            plan_code = f"contact({plan.contacts})"
        rows = _build_rows(current_campaign, plan)
        sentence = _build_sentence(current_campaign, plan, affordable_mailings)
        return Reading(MODEL_AND_RANDOM_HEADINGS, rows, sentence, current_campaign, plan, plan_code)

    controls = budget_sliders.controls | database_sliders.controls
    return InteractiveChart(controls, draw, ["What a budget buys"], campaign.curve.simulated)


class _BudgetSliders:
    """One budget in two units. It is stored in the unit last edited, and the other is derived."""

    def __init__(self, campaign: Campaign, default_mailings: int) -> None:
        self._default_mailings = default_mailings
        # Converts money to mailings without capping them at the database size.
        self._unbounded_campaign = campaign.assume(customers=MAX_VALUE)
        self.mailings_slider = Slider(
            "Budget, in mailings",
            default_mailings,
            track_end=campaign.customers,
            maximum=MAX_VALUE,
            integer=True,
        )
        self.money_slider = Slider(
            "Budget, in money",
            0,
            track_end=get_forecast(campaign).compute_spend(campaign.customers),
            maximum=MAX_VALUE,
            currency=campaign.currency,
        )
        self.mailings_slider.add_listener(self.money_slider.clear_value)
        self.money_slider.add_listener(self.mailings_slider.clear_value)
        self._unit_toggle = ToggleGroup("Count the budget in", ("Mailings", "Money"))
        self.controls: dict[str, Control] = {"budget": self.mailings_slider}
        if campaign.cost:
            self.controls |= {"money": self.money_slider, "unit": self._unit_toggle}

    def update_sliders(self, campaign: Campaign) -> None:
        """Fit the tracks to `campaign`, derive the other unit, and show the selected slider."""
        forecast = get_forecast(campaign)
        self.mailings_slider.track_end = campaign.customers
        self.money_slider.track_end = forecast.compute_spend(campaign.customers)

        if self.money_slider.is_set:
            affordable_plan = self._unbounded_campaign.spend(self.money_slider.value)
            self.mailings_slider.default = affordable_plan.contacts
        else:
            self.mailings_slider.default = self._default_mailings
        self.money_slider.default = forecast.compute_spend(self.mailings_slider.value)

        for unit, slider in ("Mailings", self.mailings_slider), ("Money", self.money_slider):
            is_visible = unit == self._unit_toggle.value or bool(slider.error)
            slider.widget.layout.display = None if is_visible else "none"


def _build_rows(campaign: Campaign, plan: Plan) -> list[tuple[str, ...]]:
    return [
        ("Mailings", format_count(plan.contacts), format_count(plan.contacts)),
        ("Buyers", format_count(plan.buyers), format_count(plan.random_buyers)),
        ("Extra buyers", format_count(plan.extra_buyers)),
        ("Response rate", format_rate(plan.response_rate), format_rate(campaign.response_rate)),
        ("Share of all buyers", format_share(plan.market_share), format_share(plan.depth)),
        (
            "Buyers missed",
            format_count(plan.buyers_missed),
            format_count(plan.random_buyers_missed),
        ),
        *build_money_rows(plan, plan),
    ]


def _build_sentence(campaign: Campaign, plan: Plan, affordable_mailings: int) -> str:
    sentence = describe_buyers(campaign, plan)
    if affordable_mailings <= campaign.customers:
        return sentence
    return (
        f"The budget pays for {format_quantity(affordable_mailings, 'mailing')}, but the "
        f"database holds only {format_quantity(campaign.customers, 'customer')}. {sentence}"
    )
