"""Intervals for a gain, a lift or a plan, and the test size that gives an interval's width.

`docs/uncertainty.md` gives the method and its coverage.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from liftlab.calc.campaigns.campaign import Campaign, get_forecast, require_campaign, resolve_plan
from liftlab.calc.campaigns.plan import Plan
from liftlab.calc.curves.confidence import compute_z_value
from liftlab.calc.curves.count_unit import CountUnit, is_value_unit, select_count_unit
from liftlab.calc.curves.gain import GainCurve, require_gain_curve
from liftlab.calc.curves.polyline import unwrap_scalar
from liftlab.calc.curves.resampling import COARSE_DEPTHS, DRAW_COUNT, GroupedCurve
from liftlab.calc.rng import make_rng
from liftlab.formats import format_number
from liftlab.validation import arguments
from liftlab.validation.columns import FloatArray, Numbers

# Bootstrap gains are rounded so that floating-point error cannot widen an exact interval.
GAIN_DECIMALS = 10
# The step of the delta method's central differences, in standard errors.
_DIFFERENCE_STEP = 1e-4
_TEST_SIZE_MULTIPLE = 100
# These two are calibrated by simulation: see the coverage in docs/uncertainty.md.
# The standard error of an estimate of optimism, relative to the estimate.
_OPTIMISM_RELATIVE_ERROR = 0.5
# The mean value of the large orders that a test missed, in units of the size-biased excess.
_UNSEEN_VALUE_MULTIPLE = 7


class Interval(NamedTuple):
    """The range that is likely to contain the true value, in that value's units.

    Attributes
    ----------
    low, high : float or numpy.ndarray
        The bounds. Each is an array if you passed several depths or plans.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts([100, 300], [40, 40])
    >>> low, high = ll.gain_interval(curve, 0.25)
    >>> low < curve.gain_at(0.25) < high
    True
    """

    low: Numbers
    high: Numbers

    def __repr__(self) -> str:
        if np.ndim(self.low):
            return f"Interval(low={self.low!r}, high={self.high!r})"
        decimals = _choose_decimals(max(abs(self.low), abs(self.high)))
        low, high = (format_number(bound, decimals) for bound in self)
        return f"Interval({low} to {high})"


def _choose_decimals(magnitude: float) -> int:
    if magnitude < 0.02:  # a small rate, such as an uplift
        return 4
    if magnitude <= 1:  # a share
        return 3
    if magnitude < 20:  # money per customer
        return 2
    return 0


def compute_percentile_interval(draws: FloatArray, estimate: Any, level: float) -> Interval:
    """Return the central `level` of each column of `draws`, widened to contain `estimate`."""
    tail_probability = (1 - arguments.check_open_fraction(level, "level")) / 2
    quantiles = np.quantile(draws, [tail_probability, 1 - tail_probability], axis=0)
    low, high = quantiles.reshape(2, *np.shape(estimate))
    return Interval(
        unwrap_scalar(np.minimum(low, estimate)), unwrap_scalar(np.maximum(high, estimate))
    )


def gain_interval(
    curve: GainCurve, depth: Numbers, level: float = 0.95, *, count: CountUnit = "buyers"
) -> Interval:
    """Compute a confidence interval for the gain in the whole market.

    Parameters
    ----------
    curve : GainCurve
        The gain curve of a test mailing.
    depth : float or list of float
        The share of customers to mail, as a fraction.
    level : float, default 0.95
        The confidence level, as a fraction.
    count : {"buyers", "value"}, default "buyers"
        "value" counts money, for a curve built with `value=`.

    Returns
    -------
    Interval
        (low, high) for the share of all buyers, or money, in the best `depth`, as fractions.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts([100, 300], [40, 40])
    >>> [round(bound, 1) for bound in ll.gain_interval(curve, 0.25)]  # around 40 buyers of 80
    [0.4, 0.6]
    """
    require_gain_curve(curve)
    estimate = select_count_unit(curve, count).gain_at(depth)
    depths = arguments.check_fractions(depth, "depth").ravel()
    groups = GroupedCurve.from_curve(curve)
    use_value = is_value_unit(count)
    samples = (
        groups.draw_samples_with_value_prior() if use_value else groups.draw_bootstrap_samples()
    )

    # Grouping smooths the curve slightly, so recentre the draws on the exact estimate.
    grouped_estimate = groups.get_observed_sample().compute_gain(depths, use_value)
    draws = samples.compute_gain(depths, use_value) + np.ravel(estimate) - grouped_estimate
    draws = np.round(draws, GAIN_DECIMALS)

    # With refunds, a share of the money can be below 0 or above 1.
    has_refunds = use_value and (np.diff(curve.totals["value"]) < 0).any()
    if not has_refunds:
        draws = draws.clip(0, 1)
    return compute_percentile_interval(draws, estimate, level)


def lift_interval(
    curve: GainCurve, depth: Numbers, level: float = 0.95, *, count: CountUnit = "buyers"
) -> Interval:
    """Compute a confidence interval for cumulative lift in the whole market.

    Parameters
    ----------
    curve : GainCurve
        The gain curve of a test mailing.
    depth : float or list of float
        The share of customers to mail, as a fraction.
    level : float, default 0.95
        The confidence level, as a fraction.
    count : {"buyers", "value"}, default "buyers"
        "value" counts money, for a curve built with `value=`.

    Returns
    -------
    Interval
        (low, high) for cumulative lift, as an index where 100 is random.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts([100, 300], [40, 40])
    >>> low, high = ll.lift_interval(curve, 0.25)
    >>> low < 200 < high  # a quarter of the customers include half of the buyers
    True
    """
    require_gain_curve(curve)
    # Lift is undefined at depth 0, so use at least one row.
    depth = np.maximum(arguments.check_fractions(depth, "depth"), 1 / curve.row_count)
    low_gain, high_gain = gain_interval(curve, depth, level, count=count)
    return Interval(unwrap_scalar(100 * low_gain / depth), unwrap_scalar(100 * high_gain / depth))


def buyers_interval(campaign: Campaign, plan: Plan | Numbers, level: float = 0.95) -> Interval:
    """Compute a prediction interval for the number of buyers that a plan will bring.

    It covers the uncertainty in the ranking and the response rate, which the test estimates, and
    the random variation of the mailing itself.

    Parameters
    ----------
    campaign : Campaign
        The database and its gain curve.
    plan : Plan, int or list
        A plan, such as `campaign.best()`, or a number of contacts. A list gives one interval for
        each item.
    level : float, default 0.95
        The confidence level, as a fraction.

    Returns
    -------
    Interval
        (low, high), in buyers.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts([100, 300], [40, 40])
    >>> campaign = ll.Campaign(curve, customers=4_000, cost=2, margin=10)
    >>> low, high = ll.buyers_interval(campaign, 1_000)
    >>> low < 400 < high  # 40% of the best 1,000
    True
    """
    contacts = _resolve_contacts(campaign, plan)
    buyer_draws, _ = simulate_mailings(
        campaign, contacts.ravel(), GroupedCurve.from_curve(campaign.curve)
    )
    return compute_percentile_interval(
        buyer_draws, get_forecast(campaign).compute_buyers(contacts), level
    )


def profit_interval(campaign: Campaign, plan: Plan | Numbers, level: float = 0.95) -> Interval:
    """Compute a prediction interval for a plan's profit.

    It covers the same sources of uncertainty as `buyers_interval`. It surrounds the plan's
    `expected_profit`, so pass the plan from `best` itself, and not its number of contacts.

    Parameters
    ----------
    campaign : Campaign
        A campaign with a cost and a margin.
    plan : Plan, int or list
        A plan, such as `campaign.best()`, or a number of contacts. A list gives one interval for
        each item.
    level : float, default 0.95
        The confidence level, as a fraction.

    Returns
    -------
    Interval
        (low, high), in the campaign's currency. A loss is negative.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts([100, 300], [40, 40])
    >>> campaign = ll.Campaign(curve, customers=4_000, cost=2, margin=10)
    >>> low, high = ll.profit_interval(campaign, 1_000)
    >>> low < 2_000 < high  # 400 buyers at $10, less 1,000 mailings at $2
    True
    """
    contacts = _resolve_contacts(campaign, plan)
    estimate = get_forecast(campaign).compute_profit(contacts)
    _, profit_draws = simulate_mailings(
        campaign, contacts.ravel(), GroupedCurve.from_curve(campaign.curve)
    )
    optimism = _compute_optimism(plan)
    spend = get_forecast(campaign).compute_spend(contacts)
    corrected_draws = subtract_optimism(profit_draws, optimism.ravel(), np.ravel(spend))
    return compute_percentile_interval(corrected_draws, estimate - optimism, level)


def subtract_optimism(profit_draws: FloatArray, optimism: Numbers, spend: Numbers) -> FloatArray:
    """Centre each column on its expected profit, and add the error of that correction."""
    errors = _OPTIMISM_RELATIVE_ERROR * make_rng("optimism error").standard_normal((DRAW_COUNT, 1))
    # Only refunds, which the draws already include, can lose more than the spend.
    lowest_profits = np.minimum(profit_draws, np.negative(spend))
    return np.maximum(profit_draws - (1 + errors) * optimism, lowest_profits)


def _compute_optimism(plans: Any) -> FloatArray:
    """Return profit less expected profit, for a plan or a number, or for a list of them."""
    if np.ndim(plans) > 0:
        return np.array([_compute_optimism(plan) for plan in plans])
    if isinstance(plans, Plan) and plans.most_profitable:
        return np.array((plans.profit or 0) - (plans.expected_profit or 0))
    return np.array(0.0)


def _resolve_contacts(campaign: Campaign, plans: Any) -> FloatArray:
    """Return the validated number of contacts for a plan or a number, or for a list of them."""
    require_campaign(campaign)
    if np.ndim(plans) == 0:
        return np.array(float(resolve_plan(campaign, plans).contacts))
    return np.array([_resolve_contacts(campaign, plan) for plan in plans])


def simulate_mailings(
    campaign: Campaign, contacts: FloatArray, groups: GroupedCurve
) -> tuple[FloatArray, FloatArray]:
    """Return draws of (buyers, profit): a row for each draw, a column for each of `contacts`.

    Profit is NaN if the campaign lacks a cost or a margin.
    """
    forecast = get_forecast(campaign)
    depths = contacts / campaign.customers
    observed = groups.get_observed_sample()
    samples = groups.draw_samples_with_value_prior()
    scale_factor = campaign.buyers / campaign.curve.response_rate

    def compute_estimation_error(
        sampled_amounts: FloatArray, observed_amounts: FloatArray
    ) -> FloatArray:
        sampled_total = samples.compute_total_per_customer(sampled_amounts, depths)
        observed_total = observed.compute_total_per_customer(observed_amounts, depths)
        return scale_factor * (sampled_total - observed_total)

    # Parameter uncertainty: the expected buyers under each bootstrap sample.
    estimated_buyers = forecast.compute_buyers(contacts)
    unclipped_mean = estimated_buyers + compute_estimation_error(samples.buyers, observed.buyers)
    mean_buyers = unclipped_mean.clip(0, contacts)

    # Sampling variance of the mailing itself: a normal approximation to the binomial.
    buyer_noise, value_noise = make_rng("rollout").standard_normal((2, DRAW_COUNT, 1))
    buyer_std = np.sqrt(mean_buyers * (1 - mean_buyers / np.maximum(contacts, 1)))
    buyers = (mean_buyers + buyer_noise * buyer_std).clip(0, contacts)
    if not campaign.has_money:
        return buyers, np.full_like(buyers, np.nan)

    _, margin = forecast.require_cost_and_margin("profit")
    estimated_profit = forecast.compute_profit(contacts)
    if samples.value is None or observed.value is None or groups.squared_values is None:
        return buyers, estimated_profit + margin * (buyers - estimated_buyers)

    # Each buyer has their own value, which adds to both kinds of variance.
    mean_squared_value = groups.squared_values.sum() / groups.buyer_squared_weights.sum()
    value_variance = max(mean_squared_value - margin**2, 0)
    profit = (
        estimated_profit
        + compute_estimation_error(samples.value, observed.value)
        + margin * (buyers - unclipped_mean)
        + value_noise * np.sqrt(buyers * value_variance)
    )
    # A bootstrap cannot draw amounts larger than the test saw, so its upper tail is too short.
    unseen_value = _UNSEEN_VALUE_MULTIPLE * groups.size_biased_excess
    sample_size = (groups.buyers + groups.non_buyers).sum()
    mailed_share = observed.compute_gain(depths)
    allowance = unseen_value * mailed_share * scale_factor / sample_size
    allowance_draws = allowance * make_rng("unseen value").standard_exponential((DRAW_COUNT, 1))
    return buyers, np.where(profit > estimated_profit, profit + allowance_draws, profit)


def customers_to_test(curve: GainCurve, depth: float, within: float, level: float = 0.95) -> int:
    """Compute the size of test that measures a gain to a given margin of error.

    Parameters
    ----------
    curve : GainCurve
        A gain curve like the one that you expect to find.
    depth : float
        The share of customers at which to measure the gain, as a fraction.
    within : float
        The margin of error, as a fraction: 0.05 is plus or minus 5 points of gain.
    level : float, default 0.95
        The confidence level, as a fraction.

    Returns
    -------
    int
        A number of customers, rounded up to a multiple of 100. It counts only those who measure
        the curve, not those who train a score.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts([100, 300], [40, 40])
    >>> ll.customers_to_test(curve, depth=0.25, within=0.05)
    1500
    """
    require_gain_curve(curve)
    depth = arguments.check_open_fraction(depth, "depth")
    within = arguments.check_open_fraction(within, "within")
    z = compute_z_value(level)
    test_size = curve.row_count * _estimate_gain_variance(curve, depth) * (z / within) ** 2
    return _TEST_SIZE_MULTIPLE * max(math.ceil(test_size / _TEST_SIZE_MULTIPLE), 1)


def _estimate_gain_variance(curve: GainCurve, depth: float) -> float:
    """Apply the delta method, with a central difference for each group's two counts."""
    depths = np.array([depth])
    groups = GroupedCurve.from_curve(curve, np.union1d(COARSE_DEPTHS, depths))
    group_counts = np.concatenate([groups.buyers, groups.non_buyers])
    variances = np.concatenate([groups.buyer_squared_weights, groups.non_buyer_squared_weights])
    steps = _DIFFERENCE_STEP * np.diag(np.sqrt(variances))

    def compute_gains(perturbed_counts: FloatArray) -> FloatArray:
        buyers, non_buyers = np.hsplit(perturbed_counts, 2)
        return groups.build_samples(buyers, non_buyers).compute_gain(depths)

    differences = compute_gains(group_counts + steps) - compute_gains(group_counts - steps)
    return ((differences / (2 * _DIFFERENCE_STEP)) ** 2).sum()
