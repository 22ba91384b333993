"""Rank rows by score, and count them cumulatively at the end of each group of tied scores.

Every running total starts with 0, for the point at which no one has been mailed.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from liftlab.validation.arguments import ScoreDirection, check_score_direction
from liftlab.validation.columns import BoolArray, FloatArray

IndexArray = NDArray[np.intp]


def compute_running_totals(per_group: NDArray[Any]) -> FloatArray:
    """Return the cumulative sum of `per_group`, with a leading 0."""
    totals = np.zeros(len(per_group) + 1)
    np.cumsum(per_group, out=totals[1:])
    return totals


def find_distinct_scores(
    score: NDArray[Any], best: ScoreDirection
) -> tuple[NDArray[Any], FloatArray]:
    """Return the distinct scores, best first, and the running count of rows."""
    unique_scores, boundaries = _group_ties(score, best)
    return _order_best_first(unique_scores, best), _to_running_counts(boundaries, len(score))


def compute_running_counts(
    score: NDArray[Any], masks: Sequence[BoolArray], best: ScoreDirection
) -> tuple[FloatArray, list[FloatArray]]:
    """Return the running count of all rows, and that of the rows selected by each mask.

    `sort` is several times faster than `argsort`, so each mask's scores are sorted separately
    and then located among the distinct scores by binary search.
    """
    unique_scores, boundaries = _group_ties(score, best)
    encoded = [_encode_running_count(unique_scores, score.compress(mask), best) for mask in masks]
    del unique_scores  # can be as large as `score`, so free it before allocating the results
    cum_rows = _to_running_counts(boundaries, len(score))
    return cum_rows, [np.repeat(values, run_lengths) for values, run_lengths in encoded]


def rank_rows(score: NDArray[Any], best: ScoreDirection) -> tuple[IndexArray, IndexArray | None]:
    """Return the row indices, best first, and the offset of each tie group (None if no ties)."""
    order, ascending_scores = _argsort_by_packed_keys(score)
    boundaries = _find_tie_boundaries(ascending_scores, best)
    group_starts = None if boundaries is None else boundaries[:-1]
    return _order_best_first(order, best), group_starts


def _argsort_by_packed_keys(score: NDArray[Any]) -> tuple[IndexArray, NDArray[Any]]:
    """Return an ascending argsort of `score`, and the sorted scores.

    Each sort key is the score as a float64, with its lowest mantissa bits replaced by the row
    index, so that the faster `sort` can replace `argsort`. On 3 million float scores this saves
    a quarter to a third of the time of `GainCurve.from_scores` with `weights` or `value`.
    """
    index_mask = np.int64((1 << len(score).bit_length()) - 1)

    # Adding 0.0 copies the scores and turns -0.0 into 0.0, so that both have the same bits.
    keys = np.add(score, 0.0, dtype=float)
    # An infinity with nonzero mantissa bits would be NaN.
    max_float = np.finfo(float).max
    keys.clip(-max_float, max_float, out=keys)

    key_bits = keys.view(np.int64)  # shares memory with `keys`
    key_bits &= ~index_mask
    key_bits |= np.arange(len(score))
    keys.sort()

    order = key_bits & index_mask
    sorted_scores = score.take(order)
    if (sorted_scores[1:] < sorted_scores[:-1]).any():
        key_bits &= ~index_mask
        _sort_key_collisions(key_bits, order, sorted_scores)
    return order, sorted_scores


def _sort_key_collisions(
    truncated_keys: NDArray[np.int64], order: IndexArray, scores: NDArray[Any]
) -> None:
    """Reorder `order` and `scores` in place where scores differ only in the replaced bits."""
    equals_next = truncated_keys[1:] == truncated_keys[:-1]
    collisions = np.flatnonzero(np.append(equals_next, False) | np.append(False, equals_next))
    sorted_collisions = collisions[np.argsort(scores[collisions])]
    order[collisions] = order[sorted_collisions]
    scores[collisions] = scores[sorted_collisions]


def _order_best_first(ascending: NDArray[Any], best: ScoreDirection) -> NDArray[Any]:
    """Return a best-first view. Applying this twice restores ascending order."""
    check_score_direction(best)
    return ascending if best == "low" else ascending[::-1]


def _find_tie_boundaries(ascending_scores: NDArray[Any], best: ScoreDirection) -> IndexArray | None:
    """Return the best-first offsets between tie groups, from 0 to the row count.

    Returns None if there are no ties, which saves an array as long as the input.
    """
    row_count = len(ascending_scores)
    is_boundary = np.ones(row_count + 1, dtype=bool)
    np.not_equal(ascending_scores[1:], ascending_scores[:-1], out=is_boundary[1:-1])
    if is_boundary.all():
        return None
    boundaries = _order_best_first(np.flatnonzero(is_boundary), best)
    if best == "high":
        np.subtract(row_count, boundaries, out=boundaries)
    return boundaries


def _group_ties(
    score: NDArray[Any], best: ScoreDirection
) -> tuple[NDArray[Any], IndexArray | None]:
    """Return the distinct scores in ascending order, and the result of `_find_tie_boundaries`."""
    ascending_scores = np.sort(score)
    boundaries = _find_tie_boundaries(ascending_scores, best)
    if boundaries is None:
        return ascending_scores, None
    unique_best_first = _order_best_first(ascending_scores, best)[boundaries[:-1]]
    return _order_best_first(unique_best_first, best), boundaries


def _to_running_counts(boundaries: IndexArray | None, row_count: int) -> FloatArray:
    if boundaries is None:
        return np.arange(row_count + 1, dtype=float)
    return boundaries.astype(float)


def _encode_running_count(
    unique_scores: NDArray[Any], subset_scores: NDArray[Any], best: ScoreDirection
) -> tuple[FloatArray, IndexArray | int]:
    """Return a subset's running count, run-length encoded as (values, run lengths).

    Sorts `subset_scores` in place. The shorter of the two arrays is looked up in the longer.
    """
    subset_scores.sort()
    group_count = len(unique_scores)
    if group_count <= len(subset_scores):
        counts_at_or_below = subset_scores.searchsorted(unique_scores, side="right")
        counts_per_group = np.diff(counts_at_or_below, prepend=0)
        return compute_running_totals(_order_best_first(counts_per_group, best)), 1

    # The running count increases by 1 at the group of each row in the subset.
    group_indices = _order_best_first(unique_scores.searchsorted(subset_scores), best)
    if best == "high":
        np.subtract(group_count - 1, group_indices, out=group_indices)
    values = np.arange(len(subset_scores) + 1, dtype=float)
    return values, np.diff(group_indices, prepend=-1, append=group_count)
