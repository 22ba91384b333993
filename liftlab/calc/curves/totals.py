"""Compute the running totals behind a gain curve, from in-memory rows or from groups.

Every curve has the totals "customers" and "buyers", and one with per-customer values has "value".
The sums of squares, whose names end in "_squares", give the variances for confidence intervals.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from liftlab.calc.curves.sorting import compute_running_counts, compute_running_totals, rank_rows
from liftlab.calc.curves.training_scores import TRAINING_SCORES
from liftlab.formats import format_quantity
from liftlab.validation import columns, outcomes
from liftlab.validation.arguments import ScoreDirection
from liftlab.validation.columns import BoolArray, Column, FloatArray
from liftlab.validation.errors import InputError

VALUE_NAME = "buyer's value"  # what error messages call the value column

# A sampling design has few strata, each with one weight and several rows.
MAX_STRATA = 10
_MIN_ROWS_PER_STRATUM = 4


class CurveTotals(NamedTuple):
    """The fields of a `GainCurve` that are computed from its rows."""

    totals: dict[str, FloatArray]
    row_count: int  # the sample size: customers tested, not counting those with weight 0
    weights_may_be_counts: bool = False
    in_sample: bool = False


def aggregate_rows(
    bought: Column,
    score: Column,
    *,
    positive: object = None,
    best: ScoreDirection = "high",
    weights: Column = None,
    value: Column = None,
    counts: Column = None,
) -> CurveTotals:
    """Validate the arguments of `GainCurve.from_scores`, and compute the running totals."""
    bought, score, weights, value, counts = columns.check_aligned_columns(
        outcome=bought, score=score, weight=weights, value=value, count=counts
    )
    is_buyer = outcomes.to_positive_mask(bought, positive)
    score = columns.to_score_array(score)
    if weights is None and value is None and counts is None:
        # Fast path: counting rows needs no argsort.
        customers, (buyers,) = compute_running_counts(score, [is_buyer], best)
        in_sample = TRAINING_SCORES.is_in_sample(score, is_buyer)
        totals = {"customers": customers, "buyers": buyers}
        return CurveTotals(totals, len(score), in_sample=in_sample)

    row_count = len(score)
    weights_may_be_counts = False
    if weights is not None:
        weights = columns.to_amount_array(weights, "weight")
        row_count = int(np.count_nonzero(weights))
        if counts is None and (weights == np.rint(weights)).all():
            distinct_weights = pd.unique(weights[weights > 0])
            weights_may_be_counts = weights_resemble_counts(distinct_weights, row_count)
    if counts is not None:
        counts = _check_counts(counts)
        included_counts = counts if weights is None else counts[weights > 0]
        row_count = int(included_counts.sum())
    if value is not None:
        value = check_buyer_values(value, is_buyer)

    order, group_starts = rank_rows(score, best)
    sorted_columns = (
        None if column is None else column.take(order)
        for column in (is_buyer, weights, value, counts)
    )
    totals = {
        name: compute_running_totals(
            terms if group_starts is None else np.add.reduceat(terms, group_starts)
        )
        for name, terms in compute_row_terms(*sorted_columns).items()
    }
    is_grouped = counts is not None or weights_may_be_counts
    in_sample = not is_grouped and TRAINING_SCORES.is_in_sample(score, is_buyer)
    return CurveTotals(_drop_empty_groups(totals), row_count, weights_may_be_counts, in_sample)


def accumulate_groups(group_sums: Mapping[str, FloatArray]) -> dict[str, FloatArray]:
    """Compute the running totals from each group's sums, which are ordered best first."""
    return _drop_empty_groups(
        {name: compute_running_totals(sums) for name, sums in group_sums.items()}
    )


def compute_row_terms(
    bought: Any, weight: Any = None, value: Any = None, count: Any = None
) -> dict[str, Any]:
    """Return each row's contribution to each total. `bought` is 1 or 0; a non-buyer's `value` is 0.

    Only arithmetic operators are used, so the arguments can be arrays or narwhals expressions.
    """
    if weight is None:
        ones = bought * 0 + 1
        terms = {"customers": ones, "buyers": bought}
    else:
        buyer_weight = bought * weight
        terms = {
            "customers": weight,
            "buyers": buyer_weight,
            "buyer_squares": buyer_weight * weight,
            "other_squares": (weight - buyer_weight) * weight,
        }
    if value is not None:
        weighted_value = terms["customers"] * value
        terms["value"] = weighted_value
        terms["value_squares"] = weighted_value * weighted_value
    if count is None:
        return terms
    return {name: term * count for name, term in terms.items()}


def weights_resemble_counts(distinct_weights: FloatArray, row_count: int) -> bool:
    """Return whether integer weights look like group sizes rather than sampling weights.

    Sampling weights take a few values, each on many rows. Group sizes take many values, or
    rarely repeat, or include 1, 2 and 3.
    """
    if distinct_weights.max(initial=0) <= 1:
        return False
    max_strata = min(MAX_STRATA, row_count / _MIN_ROWS_PER_STRATUM)
    return len(distinct_weights) > max_strata or {1, 2, 3} <= set(distinct_weights)


def make_fractional_count_error(row_count: int) -> InputError:
    rows_text = format_quantity(row_count, "row")
    return InputError(
        f"The count must be a whole number of customers, but it is fractional in {rows_text}.",
        hint="If the rows represent shares of a market, pass the column as weights=.",
    )


def _check_counts(counts: Any) -> FloatArray:
    array = columns.to_amount_array(counts, "count")
    fractional_row_count = int(np.count_nonzero(array != np.rint(array)))
    if fractional_row_count:
        raise make_fractional_count_error(fractional_row_count)
    return array


def check_buyer_values(value: Any, is_buyer: BoolArray) -> FloatArray:
    """Return each buyer's value, and 0 for each non-buyer, whose value may be missing."""
    buyer_values = columns.to_amount_array(
        pd.Series(value)[is_buyer], VALUE_NAME, allow_negative=True
    )
    values = np.zeros(len(is_buyer))
    values[is_buyer] = buyer_values
    return values


def _drop_empty_groups(totals: dict[str, FloatArray]) -> dict[str, FloatArray]:
    """Remove groups without customers, so that the "customers" total strictly increases."""
    customers = totals["customers"]
    if customers[-1] == 0:
        raise InputError("There are no customers: every count or weight is 0.")
    is_kept = np.concatenate([[True], customers[1:] > customers[:-1]])
    if is_kept.all():
        return totals
    return {name: total[is_kept] for name, total in totals.items()}
