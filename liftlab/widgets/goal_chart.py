"""The chart of buyers against mailings, with a slider for the number of buyers to reach."""

import math

from liftlab.calc.campaigns.campaign import Campaign, require_campaign
from liftlab.calc.campaigns.plan import Plan
from liftlab.charts.buyers_chart import draw_buyers
from liftlab.charts.profit_sentences import IN_SAMPLE_NOTICE
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_count, format_quantity, format_rate, format_share
from liftlab.widgets.campaign_components import DatabaseSliders, build_money_rows
from liftlab.widgets.controls.number_box import MAX_VALUE
from liftlab.widgets.controls.slider import Slider
from liftlab.widgets.interactive_chart import InteractiveChart
from liftlab.widgets.reading import MODEL_AND_RANDOM_HEADINGS, Reading


def goal(campaign: Campaign, goal: float | None = None) -> InteractiveChart:
    """Move a goal for buyers, and see how many mailings it takes.

    Parameters
    ----------
    campaign : Campaign
        Your database and its gain curve, from `ll.Campaign`.
    goal : float, optional
        The number of buyers to start at. By default, a quarter of all those in the database.

    Returns
    -------
    InteractiveChart
        Its `.set` takes `goal` (in buyers), `customers` (the size of the database) and
        `response_rate` (of the whole database, 0 to 1). The reading holds the mailings needed and
        those saved against random mailing, and the unrounded `plan` and `campaign`.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
    >>> campaign = ll.Campaign(curve, customers=1_000)
    >>> ll.widgets.goal(campaign).set(goal=60).sentence
    'Finding 60 buyers should take 200 mailings, 400 fewer than mailing at random.'
    """
    require_campaign(campaign)
    database_sliders = DatabaseSliders(campaign)
    default_goal = campaign.buyers // 4 if goal is None else goal
    campaign.reach(default_goal)  # raises InputError for an invalid or unreachable goal
    goal_slider = Slider(
        "Goal, in buyers",
        math.ceil(default_goal),
        track_end=math.floor(campaign.buyers),
        maximum=MAX_VALUE,
        integer=True,
    )

    def draw(canvas: Canvas) -> Reading:
        current_campaign = database_sliders.get_campaign()
        max_goal = math.floor(current_campaign.buyers)
        goal_slider.track_end = max_goal
        reachable_goal = min(goal_slider.value, max_goal)
        plan = current_campaign.reach(reachable_goal)
        draw_buyers(canvas, current_campaign, plan, match_buyers=True)
        rows = _build_rows(current_campaign, plan)
        sentence = _build_sentence(current_campaign, plan, goal_slider.value, reachable_goal)
        plan_code = f"reach({reachable_goal})"
        return Reading(MODEL_AND_RANDOM_HEADINGS, rows, sentence, current_campaign, plan, plan_code)

    controls = {"goal": goal_slider} | database_sliders.controls
    return InteractiveChart(controls, draw, ["What a goal costs"], campaign.curve.simulated)


def _build_rows(campaign: Campaign, plan: Plan) -> list[tuple[str, ...]]:
    baseline = campaign.contact(plan.random_contacts)
    return [
        ("Buyers", format_count(plan.buyers), format_count(baseline.random_buyers)),
        ("Mailings", format_count(plan.contacts), format_count(plan.random_contacts)),
        ("Mailings saved", format_count(plan.contacts_saved)),
        ("Response rate", format_rate(plan.response_rate), format_rate(campaign.response_rate)),
        ("Share of all buyers", format_share(plan.market_share), format_share(baseline.depth)),
        *build_money_rows(plan, baseline),
    ]


def _build_sentence(
    campaign: Campaign, plan: Plan, requested_goal: int, reachable_goal: int
) -> str:
    if plan.contacts_saved > 0:
        comparison = f"{plan.contacts_saved:,} fewer than"
    elif plan.contacts_saved < 0:
        comparison = f"{-plan.contacts_saved:,} more than"
    else:
        comparison = "as many as"
    in_sample = campaign.curve.in_sample
    verb = "takes" if in_sample else "should take"
    sentence = (
        f"Finding {format_quantity(reachable_goal, 'buyer')} {verb} "
        f"{format_quantity(plan.contacts, 'mailing')}, {comparison} mailing at random."
    )
    if in_sample:
        sentence += f" {IN_SAMPLE_NOTICE}"
    if reachable_goal == requested_goal:
        return sentence
    return (
        f"A goal of {format_quantity(requested_goal, 'buyer')} is out of reach: the most "
        f"that can be had is {reachable_goal:,}. {sentence}"
    )
