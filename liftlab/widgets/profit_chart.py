"""The chart of profit against mailings, with sliders for the costs, the margin and the budget."""

import math
from functools import partial

from liftlab.calc.campaigns.campaign import Campaign, get_forecast, require_campaign
from liftlab.calc.campaigns.plan import Plan
from liftlab.charts.profit_chart import draw_profit
from liftlab.charts.profit_sentences import describe_profit
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_count, format_money, format_percent, format_rate
from liftlab.validation import arguments
from liftlab.widgets.campaign_components import build_money_rows
from liftlab.widgets.controls.number_box import MAX_VALUE
from liftlab.widgets.controls.slider import Slider, round_track_end
from liftlab.widgets.interactive_chart import InteractiveChart
from liftlab.widgets.reading import MODEL_AND_RANDOM_HEADINGS, Reading

# A track ends at a multiple of the campaign's own value, or at the fallback if that value is 0.
_COST_TRACK_MULTIPLE = 4
_COST_TRACK_FALLBACK = 1
_MARGIN_TRACK_MULTIPLE = 2.5
_MARGIN_TRACK_FALLBACK = 10


def profit(campaign: Campaign, money: float | None = None) -> InteractiveChart:
    """Move the cost, the margin, the fixed cost and the budget, and see the most profitable plan.

    Parameters
    ----------
    campaign : Campaign
        A campaign with a cost and a margin, from `ll.Campaign`.
    money : float, optional
        The budget to start at, in money. By default there is no limit, as at the slider's
        right-hand end.

    Returns
    -------
    InteractiveChart
        Its `.set` takes amounts of money: `cost` (of one mailing), `margin` (on one sale, unless
        the curve was built with `value=`), `fixed_cost` and `money` (the budget, or "No limit").
        The reading holds the best plan's mailings, buyers, spend and expected profit, its profit
        and ROME (profit over spend) in the test, the break-even rate, and the unrounded `plan` and
        `campaign`.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
    >>> campaign = ll.Campaign(curve, customers=1_000, cost=1, margin=8)
    >>> ll.widgets.profit(campaign).set(cost=2).plan.profit  # 60 buyers at $8, less $400
    80.0
    """
    require_campaign(campaign)
    assumption_sliders, budget_slider = _create_sliders(campaign, money)

    def draw(canvas: Canvas) -> Reading:
        assumptions = {name: slider.value for name, slider in assumption_sliders.items()}
        current_campaign = campaign.assume(**assumptions)
        budget = budget_slider.value
        max_spend = min(budget, get_forecast(current_campaign).compute_spend(campaign.customers))
        plan = current_campaign.best(None if budget == math.inf else budget)
        affordable_mailings = current_campaign.spend(max_spend).contacts
        draw_profit(
            canvas,
            {"Model": current_campaign},
            {"Model": plan},
            affordable_contacts=affordable_mailings,
        )
        rows = _build_rows(current_campaign, plan, affordable_mailings)
        sentence = describe_profit(current_campaign, plan)
        plan_code = "best()" if budget == math.inf else f"best(budget={budget!r})"
        return Reading(MODEL_AND_RANDOM_HEADINGS, rows, sentence, current_campaign, plan, plan_code)

    controls = assumption_sliders | {"money": budget_slider}
    return InteractiveChart(controls, draw, ["The most profitable depth"], campaign.curve.simulated)


def _create_sliders(campaign: Campaign, budget: float | None) -> tuple[dict[str, Slider], Slider]:
    """Return the sliders for `Campaign.assume`, by parameter name, and the budget slider."""
    forecast = get_forecast(campaign)
    cost, margin = forecast.require_cost_and_margin("profit")
    create_slider = partial(Slider, maximum=MAX_VALUE, currency=campaign.currency)

    cost_end = (_COST_TRACK_MULTIPLE * cost) or _COST_TRACK_FALLBACK
    sliders = {"cost": create_slider("Cost of a mailing", cost, cost_end)}
    if campaign.curve.value_line is None:  # otherwise the curve has each buyer's margin
        margin_end = (_MARGIN_TRACK_MULTIPLE * margin) or _MARGIN_TRACK_FALLBACK
        sliders["margin"] = create_slider("Margin on a sale", margin, margin_end)
    total_margin = abs(margin) * campaign.buyers
    fixed_cost_end = round_track_end(max(total_margin / 2, 1))
    sliders["fixed_cost"] = create_slider("Fixed cost", campaign.fixed_cost, fixed_cost_end)

    default_budget = (
        math.inf if budget is None else arguments.check_non_negative(budget, "The budget")
    )
    budget_end = forecast.compute_spend(campaign.customers) or fixed_cost_end
    return sliders, create_slider("Budget", default_budget, budget_end, allow_unlimited=True)


def _build_rows(campaign: Campaign, plan: Plan, affordable_mailings: int) -> list[tuple[str, ...]]:
    if affordable_mailings == campaign.customers:
        full_mailing_profit = get_forecast(campaign).compute_profit(campaign.customers)
        full_mailing_text = format_money(full_mailing_profit, campaign.currency)
    else:
        full_mailing_text = "Too dear"
    return [
        ("Mailings", format_count(plan.contacts), format_count(plan.contacts)),
        ("Buyers", format_count(plan.buyers), format_count(plan.random_buyers)),
        *build_money_rows(plan, plan),
        ("ROME", format_percent(plan.rome), format_percent(plan.random_rome)),
        ("Break-even rate", format_rate(campaign.break_even)),
        ("Mailing everyone", full_mailing_text),
    ]
