"""A forecast's prediction interval, with sliders for the test size and the confidence level."""

from functools import lru_cache

import numpy as np

from liftlab.calc.campaigns.campaign import Campaign, get_forecast, require_campaign
from liftlab.calc.campaigns.plan import Plan
from liftlab.calc.curves.resampling import COARSE_DEPTHS, GroupedCurve
from liftlab.calc.uncertainty.intervals import (
    compute_percentile_interval,
    simulate_mailings,
    subtract_optimism,
)
from liftlab.charts.buyers_chart import draw_buyers
from liftlab.charts.profit_sentences import IN_SAMPLE_NOTICE, resolve_described_plan
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_count, format_money, format_quantity
from liftlab.validation.columns import FloatArray
from liftlab.widgets.controls.slider import Slider
from liftlab.widgets.interactive_chart import InteractiveChart
from liftlab.widgets.reading import Reading

_MIN_TEST_SIZE = 200  # unless the actual test is smaller
_MAX_TEST_SIZE = 1e9
_TEST_SIZE_TRACK_MULTIPLE = 20  # of the actual test's size


def uncertainty(campaign: Campaign, plan: Plan | int | None = None) -> InteractiveChart:
    """See how sure a forecast would be, had a larger or a smaller test given the same curve.

    Parameters
    ----------
    campaign : Campaign
        Your database and its gain curve, from `ll.Campaign`.
    plan : Plan or int, optional
        The plan to judge, or a number of customers to mail. By default, a fifth of the database.
        A number equal to the best plan's contacts is treated as the best plan.

    Returns
    -------
    InteractiveChart
        Its `.set` takes `tested` (the number of customers in the test) and `level` (the confidence
        level, from 0.5 to 0.999; it starts at 0.95). The reading holds the low end, the forecast
        and the high end for buyers and, given a cost and a margin, for profit.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
    >>> campaign = ll.Campaign(curve, customers=1_000, cost=1, margin=8)
    >>> ll.widgets.uncertainty(campaign, 100).set(tested=2_000).rows[1]  # only the ends move
    ('Forecast', '30', '$140')
    """
    require_campaign(campaign)
    if plan is None:
        plan = campaign.contact(campaign.customers // 5)
    marked_plan = resolve_described_plan(campaign, plan)
    in_sample = campaign.curve.in_sample
    row_labels = ("Low end", "In the test" if in_sample else "Forecast", "High end", "Random")
    central_profit = marked_plan.expected_profit if marked_plan.has_forecast else marked_plan.profit
    optimism = (marked_plan.profit or 0) - (central_profit or 0)
    size_slider = _create_size_slider(round(campaign.curve.row_count))
    level_slider = Slider(
        "Confidence level",
        0.95,
        track_end=0.99,
        minimum=0.5,
        maximum=0.999,
        min_step=0.01,
        percent=True,
    )
    contact_grid = np.union1d(np.rint(COARSE_DEPTHS * campaign.customers), [marked_plan.contacts])
    plan_index = contact_grid.searchsorted(marked_plan.contacts)

    @lru_cache(maxsize=16)
    def simulate_campaigns(test_size: int) -> tuple[FloatArray, FloatArray]:
        """Return samples of buyers along `contact_grid`, and of profit at the plan."""
        depths = contact_grid / contact_grid[-1]
        grouped_curve = GroupedCurve.from_curve(campaign.curve, depths, test_size)
        buyer_samples, profit_samples = simulate_mailings(campaign, contact_grid, grouped_curve)
        plan_samples = profit_samples[:, [plan_index]]
        return buyer_samples, subtract_optimism(plan_samples, optimism, marked_plan.spend or 0)

    def draw(canvas: Canvas) -> Reading:
        level = level_slider.value
        buyer_samples, profit_samples = simulate_campaigns(size_slider.value)
        band_low, band_high = compute_percentile_interval(
            buyer_samples, get_forecast(campaign).compute_buyers(contact_grid), level
        )
        draw_buyers(canvas, campaign, marked_plan, band=(contact_grid, band_low, band_high))

        low_buyers = band_low[plan_index]
        high_buyers = band_high[plan_index]
        buyer_counts = (low_buyers, marked_plan.buyers, high_buyers, marked_plan.random_buyers)
        columns = {"Buyers": [format_count(buyer_count) for buyer_count in buyer_counts]}
        if central_profit is not None:
            low_profit, high_profit = compute_percentile_interval(
                profit_samples, central_profit, level
            )
            profits = (low_profit, central_profit, high_profit, marked_plan.random_profit)
            columns["Profit"] = [format_money(profit, campaign.currency) for profit in profits]
        rows = list(zip(row_labels, *columns.values(), strict=True))
        rows.append(("Width", format_count(high_buyers - low_buyers)))
        sentence = (
            f"After a test of {size_slider.value:,} customers, we can be "
            f"{level_slider.format_value(level)} sure that "
            f"{format_quantity(marked_plan.contacts, 'mailing')} will bring between "
            f"{format_count(low_buyers)} and {format_count(high_buyers)} buyers."
        )
        return Reading(tuple(columns), rows, IN_SAMPLE_NOTICE if in_sample else sentence)

    controls = {"tested": size_slider, "level": level_slider}
    return InteractiveChart(controls, draw, ["How sure is the forecast?"], campaign.curve.simulated)


def _create_size_slider(actual_size: int) -> Slider:
    return Slider(
        "Customers tested",
        actual_size,
        track_end=_TEST_SIZE_TRACK_MULTIPLE * actual_size,
        minimum=min(_MIN_TEST_SIZE, actual_size),
        maximum=_MAX_TEST_SIZE,
        integer=True,
    )
