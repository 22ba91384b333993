"""Interpretation of the amounts of an order that has several rows: line amounts, or its total.

This module imports narwhals, so import it lazily.
"""

import narwhals.stable.v2 as nw

from liftlab.calc.models.order_validation import make_missing_error
from liftlab.formats import format_quantity
from liftlab.validation.engine_frames import LazyTable
from liftlab.validation.errors import InputError

_ORDER_KEYS = ["customer", "order"]
_MAX_REPEATING_SHARE = 0.5  # of the orders with several amounts; equal prices explain fewer


def resolve_order_totals(
    lines: LazyTable, amount_per: str | None, missing_amount_count: int, amount_name: str
) -> LazyTable:
    """Return rows whose amounts can be added up, or raise InputError if that is ambiguous."""
    if amount_per == "line":
        if missing_amount_count:
            raise make_missing_error("amount", missing_amount_count)
        return lines

    repeating_count, varying_count = _count_multi_amount_orders(lines)
    if amount_per == "order" and varying_count:
        raise InputError(
            f"{amount_name!r} differs between the rows of "
            f"{format_quantity(varying_count, 'order')}, so it is not each order's total.",
            hint='Correct those rows, or give amount_per="line" to add them up.',
        )
    multi_amount_count = repeating_count + varying_count
    if amount_per is None and repeating_count > _MAX_REPEATING_SHARE * multi_amount_count:
        raise InputError(
            f"{amount_name!r} is the same on every row of {repeating_count:,} of the "
            f"{format_quantity(multi_amount_count, 'order')} with several rows. It may be the "
            "order's total, repeated.",
            error_code="amount_per",
            hint='Give amount_per="order" to count it once, or amount_per="line" to add it up.',
        )
    if missing_amount_count:
        if varying_count:  # these are line amounts, so no other row accounts for a blank
            raise make_missing_error("amount", missing_amount_count)
        _check_each_order_has_amount(lines)
        lines = lines.filter(~nw.col("amount").is_null())
    return _drop_repeated_totals(lines) if amount_per == "order" else lines


def _count_multi_amount_orders(lines: LazyTable) -> tuple[int, int]:
    """Count the orders whose several positive amounts are all equal, and those where they vary."""
    amount = nw.col("amount")
    is_repeating = nw.col("lowest") == nw.col("highest")
    counts = (
        lines.filter(amount > 0)
        .group_by(_ORDER_KEYS)
        .agg(row_count=nw.len(), lowest=amount.min(), highest=amount.max())
        .filter(nw.col("row_count") > 1)
        .select(
            repeating=is_repeating.cast(nw.Int64).sum(),
            varying=(~is_repeating).cast(nw.Int64).sum(),
        )
        .collect()
    )
    return int(counts["repeating"].item() or 0), int(counts["varying"].item() or 0)


def _check_each_order_has_amount(lines: LazyTable) -> None:
    orders = lines.group_by(_ORDER_KEYS).agg(nw.col("amount").max(), row_count=nw.len())
    incomplete_orders = orders.filter(nw.col("amount").is_null())
    row_count = incomplete_orders.select(nw.col("row_count").sum()).collect().item()
    if row_count:
        raise make_missing_error("amount", int(row_count))


def _drop_repeated_totals(lines: LazyTable) -> LazyTable:
    """Keep a row for each order, and one for each of its refunds, which have their own dates."""
    is_refund = nw.col("amount") < 0
    return (
        lines.with_columns(
            refund_date=nw.when(is_refund).then(nw.col("date")),
            refund_amount=nw.when(is_refund).then(nw.col("amount")),
        )
        .group_by(*_ORDER_KEYS, "refund_date", "refund_amount")
        .agg(nw.col("date").min(), nw.col("amount").max())
        .select(*_ORDER_KEYS, "date", "amount")
    )
