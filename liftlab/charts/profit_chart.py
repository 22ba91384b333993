"""The profit chart: the profit that the test shows, against the number of customers mailed."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from liftlab.calc.campaigns.campaign import Campaign, get_forecast, require_campaign
from liftlab.calc.campaigns.plan import Plan
from liftlab.calc.curves.comparison import to_named_curves
from liftlab.calc.uncertainty.intervals import profit_interval
from liftlab.charts.campaign_lines import Band, compute_band, sample_contacts
from liftlab.charts.chart import Chart, render_static
from liftlab.charts.profit_sentences import (
    describe_profit,
    describe_several_profits,
    resolve_described_plan,
)
from liftlab.charts.rendering import scales, style
from liftlab.charts.rendering.canvas import Canvas
from liftlab.charts.rendering.primitives import make_rectangle
from liftlab.validation.columns import FloatArray

_ZERO_LINE_STROKE = style.Stroke(style.GREY, width=0.8)
_OVER_BUDGET_OPACITY = 0.12
# If the budget covers more of the x axis than this, the "Over budget" label does not fit.
_MAX_AFFORDABLE_SHARE_FOR_LABEL = 0.8


def profit(
    campaigns: Campaign | Mapping[str, Campaign],
    plan: Plan | int | None = None,
    *,
    band: bool = False,
    title: str = "Profit by depth",
    ax: Axes | None = None,
) -> Chart:
    """Draw the profit that a campaign's test shows, against the number of customers mailed.

    Parameters
    ----------
    campaigns : Campaign or dict of str to Campaign
        A campaign with a cost and a margin, or several by name, as in {"Letter": letter,
        "Catalogue": catalogue}.
    plan : Plan or int, optional
        The plan to mark, or a number of customers to mail. By default, each campaign's most
        profitable plan. A number equal to that plan's contacts is treated as that plan.
    band : bool, default False
        True shades a 95% interval, which shows how far sampling error could move the line.
    title : str, optional
        The heading above the chart.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on, as from `fig, ax = plt.subplots()`. By default, a new figure.

    Returns
    -------
    Chart
        Its sentence gives the expected profit of the marked plan.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
    >>> campaign = ll.Campaign(curve, customers=1_000, cost=1, margin=8)
    >>> ll.charts.profit(campaign, 100).sentence  # 30 buyers at $8, less 100 mailings at $1
    'Mailing the best 100 customers should earn $140. Chosen at random, they would lose $20.'
    """
    named_campaigns = to_named_curves(campaigns, require_campaign)
    plans = {
        name: _select_plan(campaign, plan, is_shared=len(named_campaigns) > 1)
        for name, campaign in named_campaigns.items()
    }

    def draw(canvas: Canvas) -> str:
        bands = []
        if band:
            bands = [
                compute_band(campaign, profit_interval) for campaign in named_campaigns.values()
            ]
        draw_profit(canvas, named_campaigns, plans, bands=bands)
        if len(plans) > 1:
            return describe_several_profits(named_campaigns, plans)
        (campaign,) = named_campaigns.values()
        (marked_plan,) = plans.values()
        has_interval = band and marked_plan.has_forecast
        interval = profit_interval(campaign, marked_plan) if has_interval else None
        return describe_profit(campaign, marked_plan, interval)

    is_simulated = any(campaign.curve.simulated for campaign in named_campaigns.values())
    return render_static(draw, title, is_simulated, ax)


def _select_plan(campaign: Campaign, plan: Plan | int | None, is_shared: bool) -> Plan:
    """Return the plan to mark. If `is_shared`, `plan` may belong to another campaign."""
    if plan is None:
        return campaign.best()
    if not (is_shared and isinstance(plan, Plan)):
        return resolve_described_plan(campaign, plan)
    if plan.most_profitable and campaign.best(plan.budget) == plan:
        return campaign.best(plan.budget)
    return campaign.contact(plan.contacts)


def draw_profit(
    canvas: Canvas,
    campaigns: Mapping[str, Campaign],
    plans: Mapping[str, Plan],
    *,
    bands: Sequence[Band] = (),
    affordable_contacts: int | None = None,
) -> None:
    """Draw each campaign's line and mark its plan. Shade contacts beyond `affordable_contacts`."""
    first_campaign = next(iter(campaigns.values()))
    lines = [_compute_profit_line(campaign, plans[name]) for name, campaign in campaigns.items()]
    random_contacts = np.array([0, 1, first_campaign.customers])
    random_profits = [
        get_forecast(campaign).compute_random_profit(random_contacts)
        for campaign in campaigns.values()
    ]

    y_values = [random_profits[0], *(profits for _, profits in lines)]
    for _, lower_bounds, upper_bounds in bands:
        y_values += [lower_bounds, upper_bounds]
    all_profits = np.concatenate(y_values)
    low, high = scales.compute_limits([all_profits.min(), all_profits.max()], padding=0.08)
    max_customers = max(campaign.customers for campaign in campaigns.values())
    canvas.set_scales(
        scales.make_contacts_scale(max_customers),
        scales.make_money_scale("Profit", low, high, first_campaign.currency),
    )

    if affordable_contacts is not None and affordable_contacts < max_customers:
        _shade_over_budget(canvas, affordable_contacts)
    if low < 0:
        canvas.draw_line([0, max_customers], [0, 0], _ZERO_LINE_STROKE)
    line_strokes = style.get_series_strokes(len(campaigns))
    for band, stroke in zip(bands, line_strokes, strict=False):
        canvas.draw_band(*band, stroke.color)
    # One line can represent random mailing only if it is the same for every campaign.
    if all(np.allclose(profits, random_profits[0]) for profits in random_profits):
        canvas.draw_line(random_contacts, random_profits[0], style.BASELINE_STROKE, "Random")
    for (name, plan), (x, y), stroke in zip(plans.items(), lines, line_strokes, strict=True):
        canvas.draw_line(x, y, stroke, str(name))
        canvas.draw_point_with_guides(plan.contacts, plan.profit or 0, stroke.color)
        if len(plans) == 1 and plan.contacts:
            canvas.draw_point(plan.contacts, plan.random_profit or 0, style.GREY, hollow=True)


def _compute_profit_line(campaign: Campaign, plan: Plan) -> tuple[FloatArray, FloatArray]:
    # The first contact is a vertex too, because it incurs the whole fixed cost.
    contacts = np.union1d(sample_contacts(campaign), [1, plan.contacts])
    return contacts, get_forecast(campaign).compute_profit(contacts)


def _shade_over_budget(canvas: Canvas, affordable_contacts: int) -> None:
    right = canvas.x_scale.high
    top = canvas.y_scale.high
    region = make_rectangle(affordable_contacts, right, canvas.y_scale.low, top)
    canvas.draw_polygons([region], style.GREY, _OVER_BUDGET_OPACITY)
    if affordable_contacts < _MAX_AFFORDABLE_SHARE_FOR_LABEL * right:
        center = (affordable_contacts + right) / 2
        canvas.draw_text(center, top, "Over budget", style.GREY, y_offset=-8, halo=False)
