"""The balance check: whether an arm's share varies with a covariate by more than chance explains.

Every covariate is reduced to a table of counts, so memory does not grow with its level count.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from liftlab.calc.curves.assignment import Assignment
from liftlab.calc.curves.sorting import IndexArray
from liftlab.validation.columns import FloatArray

IMBALANCE_ERROR_CODE = "imbalance"
QUANTILES = np.arange(1, 20) / 20  # where a numeric covariate is cut into levels

_Z_THRESHOLD = 5  # standard errors: high, since a false positive stops the user
_OUTLIER_ALLOWANCE = 3  # this many extreme customers can be randomized into the same arm


def bin_by_quantile(values: NDArray[Any]) -> IndexArray:
    """Return ascending level codes. Each quantile's own value is a level, to isolate large ties."""
    ascending = np.sort(values)  # NaN sorts last
    edges = np.unique(ascending[(QUANTILES * len(values)).astype(int)])
    return edges.searchsorted(values, "left") + edges.searchsorted(values, "right")


def count_levels(assignment: Assignment, levels: NDArray[np.integer]) -> IndexArray:
    """Count the rows at each level code. The shape is (strata, arms, levels)."""
    level_count = int(levels.max()) + 1
    counts = np.bincount(
        assignment.cells * level_count + levels, minlength=assignment.cell_sizes.size * level_count
    )
    return counts.reshape(*assignment.cell_sizes.shape, level_count)


def find_imbalanced_arm(counts: NDArray[Any], *, is_ordered: bool) -> int | None:
    """Return the arm that is most imbalanced within strata, or None if chance explains all.

    `counts` has the shape (strata, arms, levels).
    """
    counts = counts[counts.any(axis=(1, 2))]
    level_sizes = counts.sum(axis=1)
    stratum_sizes = level_sizes.sum(axis=1, keepdims=True)
    level_shares = level_sizes / stratum_sizes
    arm_sizes = counts.sum(axis=2)

    # Each contrast gives every level a value from 0 to 1. The shape is (levels, contrasts).
    contrasts = _build_contrasts(level_sizes.sum(axis=0), is_ordered)
    means = level_shares @ contrasts
    variances = np.maximum(level_shares @ contrasts**2 - means**2, 0)

    deviations = counts.sum(axis=0) @ contrasts - arm_sizes.T @ means
    # The variance of a sum over a sample drawn without replacement from each stratum.
    standard_errors = np.sqrt((arm_sizes * (1 - arm_sizes / stratum_sizes)).T @ variances)
    overall_means = np.average(means, axis=0, weights=stratum_sizes.ravel())
    allowances = _OUTLIER_ALLOWANCE * np.maximum(overall_means, 1 - overall_means)
    ratios = (np.abs(deviations) / (_Z_THRESHOLD * standard_errors + allowances)).max(axis=1)
    return int(ratios.round(9).argmax()) if ratios.max() > 1 else None


def _build_contrasts(level_sizes: NDArray[Any], is_ordered: bool) -> FloatArray:
    """Return an indicator of each level and, if ordered, of each prefix, and the mid-rank."""
    indicators = np.eye(len(level_sizes))
    if not is_ordered:
        return indicators
    mid_ranks = (level_sizes.cumsum() - level_sizes / 2) / level_sizes.sum()
    return np.column_stack([indicators, indicators.cumsum(axis=1), mid_ranks])
