"""The buyers chart: expected buyers against the number of customers mailed."""

import numpy as np
from matplotlib.axes import Axes

from liftlab.calc.campaigns.campaign import Campaign, get_forecast, require_campaign, resolve_plan
from liftlab.calc.campaigns.plan import Plan
from liftlab.calc.uncertainty.intervals import Interval, buyers_interval
from liftlab.charts.campaign_lines import Band, compute_band, sample_contacts
from liftlab.charts.chart import Chart, render_static
from liftlab.charts.profit_sentences import IN_SAMPLE_NOTICE
from liftlab.charts.rendering import scales, style
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_count, format_interval, format_quantity

_MODEL_STROKE = style.Stroke(style.BLUE)
_GAP_STROKE = style.Stroke(style.ORANGE, width=3)


def buyers(
    campaign: Campaign,
    plan: Plan | int | None = None,
    *,
    band: bool = False,
    title: str = "Buyers expected",
    ax: Axes | None = None,
) -> Chart:
    """Draw a campaign's expected buyers against the number of customers mailed.

    Parameters
    ----------
    campaign : Campaign
        Your database and its gain curve, from `ll.Campaign`.
    plan : Plan or int, optional
        The plan to mark, or a number of customers to mail. By default nothing is marked, and the
        sentence describes the best fifth of the database.
    band : bool, default False
        True shades a 95% interval, which shows how far sampling error could move the line.
    title : str, optional
        The heading above the chart.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on, as from `fig, ax = plt.subplots()`. By default, a new figure.

    Returns
    -------
    Chart
        It has a line for the model and one for random mailing.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
    >>> campaign = ll.Campaign(curve, customers=1_000)
    >>> ll.charts.buyers(campaign, 200).sentence
    'Mailing the best 200 customers should find 60 buyers, 40 more than mailing at random.'
    """
    require_campaign(campaign)
    marked_plan = None if plan is None else resolve_plan(campaign, plan)
    described_plan = marked_plan or campaign.contact(campaign.customers // 5)

    def draw(canvas: Canvas) -> str:
        draw_buyers(
            canvas,
            campaign,
            marked_plan,
            match_buyers=described_plan.goal is not None,
            band=compute_band(campaign, buyers_interval) if band else None,
        )
        interval = buyers_interval(campaign, described_plan) if band else None
        return describe_buyers(campaign, described_plan, interval)

    return render_static(draw, title, campaign.curve.simulated, ax)


def draw_buyers(
    canvas: Canvas,
    campaign: Campaign,
    plan: Plan | None,
    *,
    match_buyers: bool = False,
    band: Band | None = None,
) -> None:
    """Draw the chart. `match_buyers` marks random mailing at equal buyers, not equal contacts."""
    max_buyers = campaign.buyers
    if band is not None:
        _, _, upper_bounds = band
        max_buyers = max(upper_bounds.max(), max_buyers)
    canvas.set_scales(
        scales.make_contacts_scale(campaign.customers),
        scales.make_number_scale(
            "Buyers", *scales.compute_limits([max_buyers], padding=scales.TOP_PADDING)
        ),
    )
    if band is not None:
        canvas.draw_band(*band, style.BLUE)
    canvas.draw_line([0, campaign.customers], [0, campaign.buyers], style.BASELINE_STROKE, "Random")
    contacts = sample_contacts(campaign)
    canvas.draw_line(
        contacts, get_forecast(campaign).compute_buyers(contacts), _MODEL_STROKE, "Model"
    )
    if plan is not None:
        _mark_plan(canvas, plan, match_buyers, band)


def _mark_plan(canvas: Canvas, plan: Plan, match_buyers: bool, band: Band | None) -> None:
    canvas.draw_point_with_guides(plan.contacts, plan.buyers, style.BLUE)
    if match_buyers:
        random_x, random_y = plan.random_contacts, plan.buyers
        canvas.draw_line([random_x, random_x], [0, random_y], style.GUIDE_STROKE, is_obstacle=False)
    else:
        random_x, random_y = plan.contacts, plan.random_buyers

    if band is None:
        canvas.draw_line(
            [plan.contacts, random_x], [plan.buyers, random_y], _GAP_STROKE, is_obstacle=False
        )
    else:
        # With a band, a line to the random point would be mistaken for the interval.
        contacts, lower_bounds, upper_bounds = band
        low = np.interp(plan.contacts, contacts, lower_bounds)
        high = np.interp(plan.contacts, contacts, upper_bounds)
        canvas.draw_line(
            [plan.contacts, plan.contacts], [low, high], _MODEL_STROKE, is_obstacle=False
        )
    canvas.draw_point(random_x, random_y, style.GREY, hollow=True)


def describe_buyers(campaign: Campaign, plan: Plan, interval: Interval | None = None) -> str:
    """Compare `plan` with random mailing: to the same goal if it has one, else as many contacts."""
    if not plan.contacts:
        return "With no mailings there are no buyers."
    mailed = format_quantity(plan.contacts, "customer")
    buyers_text = format_quantity(plan.buyers, "buyer")
    test_clause = f"The test shows {buyers_text} from mailing the best {mailed}"
    if campaign.curve.in_sample:
        return f"{test_clause}. {IN_SAMPLE_NOTICE}"
    if plan.most_profitable:  # its buyers share the peak's optimism, and are not corrected
        main_clause = test_clause
    else:
        interval_text = format_interval(interval, format_count)
        main_clause = f"Mailing the best {mailed} should find {buyers_text}{interval_text}"
    if plan.goal is not None:
        return (
            f"{main_clause}. At random, the goal of {format_quantity(plan.goal, 'buyer')} "
            f"would take {format_quantity(plan.random_contacts, 'mailing')}."
        )
    difference_text = format_count(abs(plan.extra_buyers))
    if difference_text == "0":
        comparison = "as many as"
    elif plan.extra_buyers > 0:
        comparison = f"{difference_text} more than"
    else:
        comparison = f"{difference_text} fewer than"
    return f"{main_clause}, {comparison} mailing at random."
