"""Compute a gain curve's totals inside a query engine: Polars, DuckDB, PyArrow or Spark.

The engine validates and groups the rows, and only the group sums are collected. Import this
module lazily, so that `import liftlab` does not load narwhals.
"""

import math
from collections.abc import Collection
from itertools import compress
from typing import Any, Literal

import narwhals.stable.v2 as nw
import numpy as np

from liftlab.calc.curves import totals
from liftlab.calc.curves.totals import VALUE_NAME, CurveTotals
from liftlab.calc.curves.training_scores import TRAINING_SCORES
from liftlab.validation import (
    arguments,
    column_rules,
    columns,
    engine_frames,
    number_parser,
    outcomes,
)
from liftlab.validation.arguments import ScoreDirection
from liftlab.validation.engine_frames import LazyTable
from liftlab.validation.errors import InputError

MAX_EXACT_SCORES = 1_000_000  # up to this many distinct scores, the curve is exact
BUCKET_COUNT = 100_000  # above that, adjacent scores merge into this many equal-frequency buckets
MAX_LABELS = 10_000  # the most distinct outcome labels that are collected
_MAX_EXPANDED_ROWS = 10_000_000  # a larger table is not checked for in-sample scores

# Columns are renamed to these aliases, which are also their names in error messages.
_ROLE_BY_ALIAS: dict[str, column_rules.ColumnRole] = {
    "outcome": "outcome",
    "score": "score",
    "weight": "amount",
    "count": "amount",
    VALUE_NAME: "amount",
}

_Violation = Literal["missing", "unparsable", "invalid"]


def aggregate_table(
    native_table: Any,
    outcome: str,
    score: str,
    *,
    positive: object,
    best: ScoreDirection,
    weights: str | None,
    value: str | None,
    counts: str | None,
) -> CurveTotals:
    """Like `totals.aggregate_rows`, but with the names of columns in `native_table`."""
    arguments.check_score_direction(best)
    amount_columns = {"weight": weights, VALUE_NAME: value, "count": counts}
    table = _select_typed_columns(
        native_table, {"outcome": outcome, "score": score, **amount_columns}
    )
    table = table.with_columns(outcome=_build_buyer_mask(table, positive).cast(nw.Float64))
    table = _convert_numeric_columns(table)
    if counts is not None:
        fractional_row_count = _count_fractional_rows(table, "count")
        if fractional_row_count:
            raise totals.make_fractional_count_error(fractional_row_count)
    if weights is not None:
        table = table.filter(nw.col("weight") > 0)

    amounts = [None if name is None else nw.col(alias) for alias, name in amount_columns.items()]
    terms = totals.compute_row_terms(nw.col("outcome"), *amounts)
    summands = {**terms, "buyer_row_count": nw.col("outcome")}
    if counts is not None:
        summands["count"] = nw.col("count")
    groups = _sum_by_score(table.select("score", **summands), list(summands), best)
    running_totals = totals.accumulate_groups({name: groups[name].to_numpy() for name in terms})
    row_count = int(groups["row_count" if counts is None else "count"].to_numpy().sum())

    weights_may_be_counts = False
    if weights is not None and counts is None:
        weights_may_be_counts = _weights_resemble_counts(table, row_count)
    is_grouped = counts is not None or weights_may_be_counts
    in_sample = not is_grouped and row_count <= _MAX_EXPANDED_ROWS and _is_in_sample(groups)
    return CurveTotals(running_totals, row_count, weights_may_be_counts, in_sample)


def _is_in_sample(groups: nw.DataFrame[Any]) -> bool:
    """Expand `groups` into rows, and compare their scores with the recorded training scores."""
    if groups.schema.get("score") != nw.Float64:  # merged buckets have no score column
        return False
    buyer_counts = groups["buyer_row_count"].to_numpy().astype(np.int64)
    non_buyer_counts = groups["row_count"].to_numpy() - buyer_counts
    scores = np.tile(groups["score"].to_numpy(), 2).repeat(
        np.append(buyer_counts, non_buyer_counts)
    )
    return TRAINING_SCORES.is_in_sample(scores, np.arange(len(scores)) < buyer_counts.sum())


def _weights_resemble_counts(table: LazyTable, row_count: int) -> bool:
    if _count_fractional_rows(table, "weight"):
        return False
    distinct_weights = table.select("weight").unique().head(totals.MAX_STRATA + 1).collect()
    return totals.weights_resemble_counts(distinct_weights["weight"].to_numpy(), row_count)


def _count_fractional_rows(table: LazyTable, alias: str) -> int:
    is_fractional = nw.col(alias) != nw.col(alias).round()
    return int(table.select(_count_true(is_fractional)).collect().item())


def _count_true(mask: nw.Expr) -> nw.Expr:
    return mask.cast(nw.Int64).sum()


def _select_typed_columns(native_table: Any, column_by_alias: dict[str, str | None]) -> LazyTable:
    """Select and rename the columns that are not None, cast to dtypes that engines treat alike."""
    present = {alias: name for alias, name in column_by_alias.items() if name is not None}
    frame = engine_frames.select_columns(native_table, present)
    expressions = {}
    for alias, dtype in frame.collect_schema().items():
        content_type = engine_frames.get_content_type(dtype)
        column_rules.require_role(content_type, _ROLE_BY_ALIAS[alias], alias)
        categories = _get_ordered_categories(frame, alias, dtype) if alias == "score" else []
        column = nw.col(alias)
        if dtype.is_float() or dtype.is_decimal():
            # Adding 0.0 turns -0.0 into 0.0, which PyArrow would otherwise group separately.
            column = column.cast(nw.Float64).fill_nan(None) + 0.0
        elif categories:
            ranks = list(range(len(categories)))
            column = column.cast(nw.String).replace_strict(
                categories, ranks, default=None, return_dtype=nw.Int64
            )
        elif content_type == "text":
            column = column.cast(nw.String)
        expressions[alias] = column
    return frame.lazy().select(**expressions)


def _get_ordered_categories(frame: Any, alias: str, dtype: Any) -> list[str]:
    """Return the ordered categories, if any, lowest first. Some engines would sort them as text."""
    if dtype == nw.Enum:
        return list(dtype.categories)
    if frame.implementation.is_pyarrow():
        column = frame[alias].to_native()
        if getattr(column.type, "ordered", False):
            return column.combine_chunks().dictionary.cast("string").to_pylist()
    return []


def _build_buyer_mask(table: LazyTable, positive: object) -> nw.Expr:
    """Validate the outcome column, and return an expression that is true for buyers."""
    outcome = nw.col("outcome")
    if outcomes.is_more_than_0(positive) and table.collect_schema()["outcome"].is_numeric():
        # Money spent has too many distinct values to collect as labels.
        _require_complete_outcome(table)
        return outcome > 0

    labels = _collect_labels(table)
    if len(labels) > MAX_LABELS and positive is not None:
        raise InputError(
            f"The outcome has more than {MAX_LABELS:,} different labels. "
            "Check that it is the column that says who bought."
        )
    positive_mask = outcomes.classify_labels(labels, positive)
    buyer_labels = list(compress(labels, positive_mask))
    if not buyer_labels:
        # PyArrow rejects an empty `is_in`. No label is null here, so this is false for all rows.
        return outcome.is_null()
    return outcome.is_in(buyer_labels)


def _require_complete_outcome(table: LazyTable) -> None:
    summary = table.select(total=nw.len(), missing=_count_true(nw.col("outcome").is_null()))
    row_count, missing_count = summary.collect().row(0)
    if not row_count:
        raise InputError(columns.NO_ROWS_MESSAGE)
    if missing_count:
        raise column_rules.make_missing_error("outcome", int(missing_count))


def _collect_labels(table: LazyTable) -> list[object]:
    """Return up to `MAX_LABELS + 1` distinct outcome labels, none of which may be missing."""
    # Text order puts blanks first, followed by the labels that an error message would list.
    label_counts = (
        table.group_by("outcome")
        .agg(row_count=nw.len())
        .with_columns(text=nw.col("outcome").cast(nw.String))
        .sort("text")
        .head(MAX_LABELS + 1)
        .collect()
    )
    row_count_by_label = dict(label_counts.select("outcome", "row_count").iter_rows())
    if not row_count_by_label:
        raise InputError(columns.NO_ROWS_MESSAGE)
    missing_count = sum(
        row_count
        for label, row_count in row_count_by_label.items()
        if outcomes.is_missing_label(label)
    )
    if missing_count:
        raise column_rules.make_missing_error("outcome", missing_count)
    return list(row_count_by_label)


def _convert_numeric_columns(table: LazyTable) -> LazyTable:
    """Validate every column except the outcome, and convert it to numbers."""
    conversions = {}
    violation_masks: dict[tuple[str, _Violation], nw.Expr] = {}
    for alias, dtype in table.drop("outcome").collect_schema().items():
        conversions[alias], masks = _build_conversion(alias, dtype)
        for violation, mask in masks.items():
            violation_masks[alias, violation] = mask
    _raise_first_violation(table, violation_masks)
    if table.collect_schema()["score"] == nw.String:
        conversions["score"] = _build_text_score_conversion(table, conversions["score"])
    return table.with_columns(**conversions)


def _build_conversion(alias: str, dtype: Any) -> tuple[nw.Expr, dict[_Violation, nw.Expr]]:
    """Return the expression that converts a column, and a row mask for each violation."""
    column = nw.col(alias)
    numbers = column
    if dtype == nw.String:
        # Engines differ on casting non-numeric text, so it is set to null first.
        text = _normalize_text(alias)
        is_numeric = text.str.contains(column_rules.NUMERIC_TEXT_PATTERN)
        numbers = nw.when(is_numeric).then(text).cast(nw.Float64)
    masks: dict[_Violation, nw.Expr] = {
        "missing": column.is_null(),
        "unparsable": numbers.is_null(),
    }
    if alias != "score":
        numbers = numbers.cast(nw.Float64)
        masks["invalid"] = column_rules.is_invalid_amount(
            numbers, numbers.is_finite(), allow_negative=alias == VALUE_NAME
        )
    if alias == VALUE_NAME:
        # A non-buyer's value is ignored, because files often leave it blank.
        is_buyer = nw.col("outcome") == 1
        masks = {violation: is_buyer & mask for violation, mask in masks.items()}
        numbers = nw.when(is_buyer).then(numbers).otherwise(0.0)
    return numbers, masks


def _raise_first_violation(table: LazyTable, masks: dict[tuple[str, _Violation], nw.Expr]) -> None:
    """Count the rows in all `masks` with one scan, and raise for the first that has any."""
    counts = [
        _count_true(mask).alias(f"count_{index}") for index, mask in enumerate(masks.values())
    ]
    row_counts = table.select(counts).collect().rows()[0]
    for (alias, violation), row_count in zip(masks, row_counts, strict=True):
        if not row_count:
            continue
        if violation == "missing":
            raise column_rules.make_missing_error(alias, int(row_count))
        if violation == "invalid":
            raise column_rules.make_invalid_amount_error(
                alias, int(row_count), allow_negative=alias == VALUE_NAME
            )
        example = table.filter(masks[alias, violation]).head(1).collect()[alias].item()
        raise column_rules.make_parse_error(alias, int(row_count), example)


def _normalize_text(alias: str) -> nw.Expr:
    return nw.col(alias).str.strip_chars().str.to_lowercase()


def _build_text_score_conversion(table: LazyTable, float_score: nw.Expr) -> nw.Expr:
    """Parse a text score as int64 if every row is an integer, or else use `float_score`."""
    text = _normalize_text("score")
    is_integer = text.str.contains(number_parser.INTEGER_PATTERN)
    summary = table.select(
        all_integers=is_integer.cast(nw.Int64).min(), max_magnitude=float_score.abs().max()
    )
    all_integers, max_magnitude = summary.collect().row(0)
    if not all_integers:
        return float_score + 0.0  # turns -0.0 into 0.0
    column_rules.require_int64_range(max_magnitude, "score")
    return text.str.strip_chars("+").cast(nw.Int64)


def _sum_by_score(
    table: LazyTable, summand_names: Collection[str], best: ScoreDirection
) -> nw.DataFrame[Any]:
    """Collect the sums and the "row_count" of each group of tied scores, best group first."""
    sums = nw.col(*summand_names).sum()
    descending = best == "high"
    groups = table.group_by("score").agg(sums, row_count=nw.len())
    groups = groups.with_columns(_cast_to_int64("row_count"))
    collected = groups.head(MAX_EXACT_SCORES + 1).sort("score", descending=descending).collect()
    if len(collected) <= MAX_EXACT_SCORES:
        return collected
    del collected  # free it before the second query

    total_row_count = table.select(nw.len()).collect().item()
    bucket_size = math.ceil(total_row_count / BUCKET_COUNT)
    return _merge_into_buckets(groups, sums, bucket_size).sort("bucket", descending=descending)


def _merge_into_buckets(groups: LazyTable, sums: nw.Expr, bucket_size: int) -> nw.DataFrame[Any]:
    """Merge the groups whose rows all lie in the same bucket of `bucket_size` ranked rows.

    A group that crosses a bucket boundary stays separate, so no tie is split and no merged group
    is larger than a bucket.
    """
    cum_rows = nw.col("cum_rows")
    first_bucket = (cum_rows - nw.col("row_count")) // bucket_size
    last_bucket = (cum_rows - 1) // bucket_size
    return (
        groups.with_columns(cum_rows=nw.col("row_count").cum_sum().over(order_by="score"))
        .with_columns(_cast_to_int64("cum_rows"))
        # The sum increases with the score, and is unique for a group that crosses a boundary.
        .with_columns(bucket=first_bucket + last_bucket)
        .group_by("bucket")
        .agg(sums, nw.col("row_count").sum())
        .with_columns(_cast_to_int64("row_count"))
        .collect()
    )


def _cast_to_int64(name: str) -> nw.Expr:
    """Cast the count column `name`, which engines return as integers of 32 to 128 bits."""
    return nw.col(name).cast(nw.Int64)
