"""Agresti-Caffo confidence intervals for uplift.

`docs/uncertainty.md` gives the method and its coverage.
"""

import numpy as np

from liftlab.calc.curves.arms import Arm
from liftlab.calc.curves.confidence import compute_z_value
from liftlab.calc.curves.count_unit import CountUnit
from liftlab.calc.curves.polyline import Polyline, snap_to_integer, unwrap_scalar
from liftlab.calc.curves.uplift import UpliftCurve, get_arms, require_uplift_curve
from liftlab.calc.uncertainty.intervals import Interval
from liftlab.validation import arguments
from liftlab.validation.columns import FloatArray, Numbers


def uplift_interval(
    curve: UpliftCurve, depth: Numbers, level: float = 0.95, *, count: CountUnit = "buyers"
) -> Interval:
    """Compute a confidence interval for the uplift in the whole market.

    Parameters
    ----------
    curve : UpliftCurve
        The uplift curve of a randomised test.
    depth : float or list of float
        The share of customers to mail, as a fraction. 1 is everyone.
    level : float, default 0.95
        The confidence level, as a fraction.
    count : {"buyers", "value"}, default "buyers"
        "value" counts money, for a curve built with `value=`.

    Returns
    -------
    Interval
        (low, high) for `curve.uplift_at`: a difference in response rate, as a fraction, or in
        money per customer. If the interval contains 0, the mailing may have had no effect.

    Examples
    --------
    >>> bought = [1] * 30 + [0] * 70 + [1] * 10 + [0] * 90
    >>> curve = ll.UpliftCurve.from_scores(bought, [1] * 200, treated=[1] * 100 + [0] * 100)
    >>> ll.uplift_interval(curve, 1)  # around 30% less 10%
    Interval(0.088 to 0.304)
    """
    require_uplift_curve(curve)
    estimate = curve.uplift_at(depth, count=count)
    z = compute_z_value(level)
    customers = snap_to_integer(arguments.check_fractions(depth, "depth") * curve.customers)

    treated_arm, control_arm = get_arms(curve, count)
    moments = _compute_buyer_moments(curve, count)
    treated_mean, treated_variance = _estimate_mean_and_variance(treated_arm, customers, *moments)
    control_mean, control_variance = _estimate_mean_and_variance(control_arm, customers, *moments)
    center = treated_mean - control_mean
    half_width = z * np.sqrt(treated_variance + control_variance)

    low = np.minimum(center - half_width, estimate)
    high = np.maximum(center + half_width, estimate)
    if count == "buyers":
        low = low.clip(-1, 1)
        high = high.clip(-1, 1)
    return Interval(unwrap_scalar(low), unwrap_scalar(high))


def compute_qini_interval(curve: UpliftCurve, depth: Numbers, count: CountUnit) -> Interval:
    """Return the 95% interval for uplift, multiplied by the number treated down to `depth`."""
    customers = arguments.check_fractions(depth, "depth") * curve.customers
    treated_arm, _ = get_arms(curve, count)
    treated_count = treated_arm.size.interpolate_y(customers)
    low, high = (
        np.where(treated_count > 0, treated_count * bound, 0)
        for bound in uplift_interval(curve, depth, count=count)
    )
    return Interval(unwrap_scalar(low), unwrap_scalar(high))


def _compute_buyer_moments(curve: UpliftCurve, count: CountUnit) -> tuple[float, float]:
    """Return the mean amount and the mean squared amount per buyer, over both arms."""
    buyer_count = sum(arm.squared_weight_total.y[-1] for arm in get_arms(curve, "buyers"))
    arms = get_arms(curve, count)
    mean_amount = sum(arm.squared_weight_total.y[-1] for arm in arms) / buyer_count
    mean_squared_amount = sum(arm.sum_of_squares.y[-1] for arm in arms) / buyer_count
    return mean_amount, mean_squared_amount


def _estimate_mean_and_variance(
    arm: Arm, customers: FloatArray, buyer_amount: float, buyer_squared_amount: float
) -> tuple[FloatArray, FloatArray]:
    """Return the arm's mean and that mean's variance, with a buyer and a non-buyer added."""
    size = arm.size.interpolate_y(customers)
    size = np.where(size > 0, size, np.nan)
    total = arm.total.interpolate_y(customers)
    weighted_size = _sum_with_squared_weights(arm.squared_weight_size, customers)
    weighted_total = _sum_with_squared_weights(arm.squared_weight_total, customers)
    weighted_squares = _sum_with_squared_weights(arm.sum_of_squares, customers)

    # The weight of each added customer is 1, unless there are strata or the depth splits a tie.
    added_weight = weighted_size / size
    adjusted_size = size + 2 * added_weight
    mean = (total + added_weight * buyer_amount) / adjusted_size

    observed_deviations = weighted_squares - 2 * mean * weighted_total + mean**2 * weighted_size
    added_deviations = buyer_squared_amount - 2 * mean * buyer_amount + 2 * mean**2
    squared_deviations = observed_deviations + added_weight**2 * added_deviations
    return mean, np.maximum(squared_deviations, 0) / adjusted_size**2


def _sum_with_squared_weights(line: Polyline, customers: FloatArray) -> FloatArray:
    """Evaluate the cumulative `line` at `customers`, weighting a split tie by its share squared.

    A share of a tie is estimated from the whole tie, so it has that share squared of the variance.
    """
    end = line.x.searchsorted(customers).clip(1, len(line.x) - 1)
    start = end - 1
    tie_share = (customers - line.x[start]) / (line.x[end] - line.x[start])
    return line.y[start] + tie_share**2 * (line.y[end] - line.y[start])
