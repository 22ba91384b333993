"""A paired bootstrap of the difference between two scores' gains on the same customers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from liftlab.calc.curves.confidence import DifferenceMixin
from liftlab.calc.curves.gain import GainCurve
from liftlab.calc.curves.resampling import DRAW_COUNT, Samples, find_nearest_vertices
from liftlab.calc.curves.sorting import find_distinct_scores
from liftlab.calc.rng import make_rng
from liftlab.calc.uncertainty.intervals import GAIN_DECIMALS, compute_percentile_interval
from liftlab.formats import format_number, format_share
from liftlab.validation import arguments, columns, outcomes
from liftlab.validation.arguments import ScoreDirection
from liftlab.validation.columns import BoolArray, Column, FloatArray

# Group edges, in standard errors from the depth. Only groups near the depth need to be narrow.
_EDGE_OFFSETS = np.array([-6, -3, -1.5, 0, 1.5, 3, 6])
# Indices on the outcome axis of a contingency table.
_BUYERS = 0
_NON_BUYERS = 1


@dataclass(frozen=True)
class Difference(DifferenceMixin):
    """The first model's gain less the second's, from `gain_difference`.

    Attributes
    ----------
    estimate : float
        The difference in this sample, as a fraction of all buyers: 0.05 is 5 points.
    low, high : float
        The bounds of the confidence interval for the true difference.
    level : float
        The confidence level, as a fraction.

    Examples
    --------
    >>> same = ll.gain_difference([1, 0, 1, 0], [4, 3, 2, 1], [4, 3, 2, 1], depth=0.5)
    >>> same.estimate, same.is_clear
    (0.0, False)
    """

    estimate: float
    low: float
    high: float
    level: float

    def __repr__(self) -> str:
        estimate, low, high = (
            format_number(100 * fraction, 1) for fraction in (self.estimate, self.low, self.high)
        )
        conclusion = "too close to call"
        if self.is_clear:
            conclusion = f"the {'first' if self.low > 0 else 'second'} model is better"
        return (
            f"Difference in gain: {estimate} points "
            f"({format_share(self.level)} interval {low} to {high}): {conclusion}"
        )


def gain_difference(
    bought: Column,
    first: Column,
    second: Column,
    depth: float,
    *,
    positive: object = None,
    best: ScoreDirection | tuple[ScoreDirection, ScoreDirection] = "high",
    level: float = 0.95,
) -> Difference:
    """Test whether one score has a higher gain than another on the same customers.

    Parameters
    ----------
    bought : array-like
        Whether each customer bought.
    first, second : array-like
        Two scores for those same customers.
    depth : float
        The share of customers to mail, as a fraction: 0.2 is the best 20%.
    positive : object, optional
        The label that means bought, if it is not 1, True or yes.
    best : {"high", "low"} or a pair of them, default "high"
        Which scores are best. A pair gives one direction for each score: ("low", "high").
    level : float, default 0.95
        The confidence level, as a fraction.

    Returns
    -------
    Difference
        The first score's gain less the second's, as a fraction of all buyers: the `.estimate`,
        the interval from `.low` to `.high`, and `.is_clear`, which is True if it excludes 0.

    Examples
    --------
    >>> difference = ll.gain_difference([1, 1, 0, 0], [4, 3, 2, 1], [4, 2, 3, 1], depth=0.5)
    >>> difference.estimate, difference.is_clear  # 2 buyers of 2 against 1, on only 4 customers
    (0.5, False)
    """
    outcome, *score_columns = columns.check_aligned_columns(
        outcome=bought, score=first, **{"second score": second}
    )
    is_buyer = outcomes.to_positive_mask(outcome, positive)
    is_pair = isinstance(best, tuple | list) and len(best) == 2
    directions: Any = best if is_pair else (best, best)
    depth = arguments.check_open_fraction(depth, "depth")
    standard_error = np.sqrt(depth * (1 - depth) / len(is_buyer))
    edges = np.union1d([0, 1], (depth + standard_error * _EDGE_OFFSETS).clip(0, 1))

    gains = []
    group_indices = []
    for score_column, direction in zip(score_columns, directions, strict=True):
        score = columns.to_score_array(score_column)
        gains.append(GainCurve.from_scores(is_buyer, score, best=direction).gain_at(depth))
        group_indices.append(_assign_groups(score, direction, edges))
    estimate = gains[0] - gains[1]

    # Both gains come from the same resampled table, so the sampling error they share cancels.
    table = _build_contingency_table(is_buyer, *group_indices)
    draws = _compute_gain_differences(_draw_bootstrap_tables(table), depth)
    # Grouping smooths the curves slightly, so recentre the draws on the exact estimate.
    grouped_estimate = _compute_gain_differences(table[None], depth).item()
    draws += round(estimate - grouped_estimate, GAIN_DECIMALS)
    low, high = compute_percentile_interval(draws, estimate, level)
    return Difference(estimate, low, high, level)


def _assign_groups(
    score: NDArray[Any], best: ScoreDirection, edges: FloatArray
) -> NDArray[np.int_]:
    """Return each customer's group index, best first, for groups cut near the depths `edges`."""
    unique_scores, cum_customers = find_distinct_scores(score, best)
    inner_vertices = find_nearest_vertices(cum_customers, edges)[1:-1]
    is_worse = np.less if best == "high" else np.greater
    group_indices = np.zeros(len(score), int)
    for threshold in unique_scores[inner_vertices - 1]:
        group_indices += is_worse(score, threshold)
    return group_indices


def _build_contingency_table(
    is_buyer: BoolArray, first_groups: NDArray[np.int_], second_groups: NDArray[np.int_]
) -> FloatArray:
    """Count customers by (outcome, group under the first score, group under the second)."""
    shape = (2, first_groups.max() + 1, second_groups.max() + 1)
    outcome_indices = np.where(is_buyer, _BUYERS, _NON_BUYERS)
    flat_indices = np.ravel_multi_index((outcome_indices, first_groups, second_groups), shape)
    return np.bincount(flat_indices, minlength=np.prod(shape)).reshape(shape).astype(float)


def _draw_bootstrap_tables(table: FloatArray) -> FloatArray:
    # The prior adds a buyer whom only the first model finds, and one whom only the second finds.
    posterior = table.copy()
    posterior[_BUYERS, 0, -1] += 1
    posterior[_BUYERS, -1, 0] += 1
    return make_rng("paired").standard_gamma(posterior, (DRAW_COUNT, *table.shape))


def _compute_gain_differences(tables: FloatArray, depth: float) -> FloatArray:
    """Return the first score's gain less the second's, for each of a stack of tables."""

    def compute_gain(marginal: FloatArray) -> FloatArray:
        samples = Samples(marginal[:, _BUYERS], marginal[:, _NON_BUYERS])
        return samples.compute_gain(np.array([depth]))

    first_gain = compute_gain(tables.sum(axis=3))
    second_gain = compute_gain(tables.sum(axis=2))
    return np.round(first_gain - second_gain, GAIN_DECIMALS)
