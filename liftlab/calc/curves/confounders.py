"""Search an experiment's table for a segment that should have been passed as `strata`.

Imbalance alone is not evidence: a column measured after the treatment, such as a site visit, is
imbalanced in a properly randomised test. So a column is reported only if it could define strata,
fails the balance check, and changes an effect when it is used as strata.
"""

from collections.abc import Collection, Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from liftlab.calc.curves.assignment import CONTROL_ARM, MIN_CELL_SIZE, Assignment, encode_labels
from liftlab.calc.curves.balance import IMBALANCE_ERROR_CODE, count_levels, find_imbalanced_arm
from liftlab.calc.curves.sorting import IndexArray
from liftlab.validation.columns import BoolArray, FloatArray
from liftlab.validation.errors import InputError

# A column with more distinct values is an id or a measurement, not a segment.
_MAX_LABEL_LEVELS = 100
_MAX_NUMERIC_LEVELS = 10
_PREVIEW_ROW_COUNT = 2_000  # enough to skip most such columns without hashing all their rows
_MIN_SHARE_WITHOUT_BUYERS = 0.25  # of rows; a small segment can have no buyers by chance
_MIN_EXPECTED_NON_BUYERS = 10  # in a level that has only buyers; fewer can be absent by chance
_MAX_BIAS = 0.5  # standard errors: at this bias, a 95% interval still covers 92%


def check_confounders(
    rows: pd.DataFrame,
    used_names: Collection[Hashable],
    assignment: Assignment,
    outcome: FloatArray,
) -> None:
    """Raise InputError if a column outside `used_names` confounds an effect on `outcome`."""
    for name, column in rows.items():
        if name in used_names or not _has_few_levels(column):
            continue
        levels, _ = encode_labels(column)
        if _is_confounder(levels, assignment, outcome):
            raise InputError(
                f"The groups are not comparable: their shares differ by {name!r}, by more than "
                "chance explains, and that changes the measured effect.",
                error_code=IMBALANCE_ERROR_CODE,
                hint=f"If each {name!r} was assigned at random with its own shares, pass "
                f"strata={name!r}, or a column that combines it with your other strata. If it "
                f"was measured after the treatment, remove it with .drop(columns={name!r}).",
            )


def _has_few_levels(column: pd.Series) -> bool:
    max_levels = _MAX_NUMERIC_LEVELS if column.dtype.kind in "iuf" else _MAX_LABEL_LEVELS
    try:
        return all(
            part.nunique() <= max_levels for part in (column.head(_PREVIEW_ROW_COUNT), column)
        )
    except (TypeError, NotImplementedError):  # unhashable values, such as lists
        return False


def _is_confounder(levels: IndexArray, assignment: Assignment, outcome: FloatArray) -> bool:
    substrata, _ = pd.factorize(assignment.strata * (levels.max() + 1) + levels)
    refined = replace(assignment, strata=substrata)
    # Levels that lack an arm are left out: no control customer opens an e-mail, for example.
    is_comparable = (refined.cell_sizes.min(axis=1) >= MIN_CELL_SIZE)[substrata]
    if not is_comparable.any():
        return False
    levels, outcome = levels[is_comparable], outcome[is_comparable]
    current, refined = assignment[is_comparable], refined[is_comparable]
    return (
        find_imbalanced_arm(count_levels(current, levels), is_ordered=False) is not None
        and not _determines_outcome(levels, outcome > 0)
        and _changes_effect(current, refined, outcome)
    )


def _determines_outcome(levels: IndexArray, is_buyer: BoolArray) -> bool:
    """Return whether the column is a step before a purchase (a visit) or after one (a return)."""
    level_sizes = np.bincount(levels)
    buyer_counts = np.bincount(levels, is_buyer)
    share_without_buyers = level_sizes[buyer_counts == 0].sum() / len(levels)
    expected_non_buyers = level_sizes[buyer_counts == level_sizes] * (1 - is_buyer.mean())
    return bool(
        share_without_buyers >= _MIN_SHARE_WITHOUT_BUYERS
        or (expected_non_buyers >= _MIN_EXPECTED_NON_BUYERS).any()
    )


def _changes_effect(current: Assignment, refined: Assignment, outcome: FloatArray) -> bool:
    shifts = refined.compute_arm_means(outcome) - current.compute_arm_means(outcome)
    variances = outcome.var() / np.bincount(current.arms)
    standard_errors = np.sqrt(variances + variances[CONTROL_ARM])
    return bool((np.abs(shifts - shifts[CONTROL_ARM]) > _MAX_BIAS * standard_errors).any())
