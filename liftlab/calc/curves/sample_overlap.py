"""Estimate how many rows two samples share, from one value per row, which may be tied.

Disjoint samples of a population have equal values across the two as often as within each. A row
that is in both adds one equal pair across them, so the excess of such pairs counts shared rows.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from liftlab.validation.columns import FloatArray

IntArray = NDArray[np.intp]

_CHERNOFF_EXPONENTS = np.geomspace(0.01, 1e5, 30)  # each gives a valid bound


class Overlap(NamedTuple):
    """The estimated number of shared rows, and an upper bound on its p-value if there are none."""

    row_count: float = 0.0
    p_value: float = 1.0


def estimate_overlap(first: NDArray[Any], second: NDArray[Any]) -> Overlap:
    """Estimate the number of rows that are in both samples."""
    if not len(first) or not len(second):
        return Overlap()
    values, tie_sizes = np.unique(np.concatenate([first, second]), return_counts=True)
    first_values, counts = np.unique(first, return_counts=True)
    first_counts = np.zeros_like(tie_sizes)
    first_counts[values.searchsorted(first_values)] = counts
    is_tied = tie_sizes > 1
    first_counts, tie_sizes = first_counts[is_tied], tie_sizes[is_tied]

    size_ratio = len(first) / len(second)
    excess_pairs = _count_excess_pairs(first_counts, tie_sizes, size_ratio)
    if excess_pairs.sum() <= 0:
        return Overlap()
    # This weighting gives ties of every size a similar variance.
    statistic = float(np.sum(excess_pairs / (tie_sizes - 1)))
    log_p_value = _bound_log_p_value(statistic, tie_sizes, len(first), len(second))
    return Overlap(float(excess_pairs.sum()), math.exp(min(log_p_value, 0)))


def _count_excess_pairs(
    first_counts: IntArray, tie_sizes: IntArray | int, size_ratio: float
) -> FloatArray:
    """Return each tie's pairs across the samples, less the number that pairs within predict."""
    second_counts = tie_sizes - first_counts
    first_pairs = first_counts * (first_counts - 1) / 2
    second_pairs = second_counts * (second_counts - 1) / 2
    return first_counts * second_counts - first_pairs / size_ratio - second_pairs * size_ratio


def _bound_log_p_value(
    statistic: float, tie_sizes: IntArray, first_size: int, second_size: int
) -> float:
    """Return a Chernoff bound on the log p-value of `statistic` under a random split of the rows.

    Unlike a normal or chi-squared approximation, it holds for any number and size of ties.
    """
    row_count = first_size + second_size
    first_share = first_size / row_count
    log_bounds = -_CHERNOFF_EXPONENTS * statistic
    for tie_size, tie_count in zip(*np.unique(tie_sizes, return_counts=True), strict=True):
        excess_pairs = _count_excess_pairs(
            np.arange(tie_size + 1), tie_size, first_size / second_size
        )
        log_terms = np.outer(_CHERNOFF_EXPONENTS, excess_pairs / (tie_size - 1))
        log_terms += _compute_binomial_log_pmf(tie_size, first_share)
        log_bounds += tie_count * np.logaddexp.reduce(log_terms, axis=1)
    # The bounds assign rows independently, so condition on the sizes of the two samples.
    return float(log_bounds.min() - _compute_binomial_log_pmf(row_count, first_share)[first_size])


def _compute_binomial_log_pmf(trial_count: int, probability: float) -> FloatArray:
    """Return the log probability of each count from 0 to `trial_count`."""
    counts = np.arange(trial_count + 1)
    log_factorials = np.log(counts.clip(1)).cumsum()
    log_coefficients = log_factorials[-1] - log_factorials - log_factorials[::-1]
    return (
        log_coefficients + counts * math.log(probability) + counts[::-1] * math.log1p(-probability)
    )
