"""Totals of orders by customer and by day, computed in the engine that holds the table.

This module imports narwhals, so import it lazily.
"""

import datetime

import narwhals.stable.v2 as nw
import pandas as pd
import pyarrow as pa

from liftlab.validation.engine_frames import LazyTable


def aggregate_by_customer(rows: LazyTable, as_of: datetime.date, until: datetime.date) -> pa.Table:
    """Total validated order `rows` for each customer who had ordered by `as_of`.

    The result is sorted by `customer`. It has `last_order_date`, `frequency` and `monetary` up to
    `as_of`, and `outcome_order_count` and `spent` from then to `until`.
    """
    date = nw.col("date")
    amount = nw.col("amount")
    order_date = nw.col("order_date")
    orders = rows.filter(date <= until).with_columns(
        order_date=nw.when(amount >= 0).then(date),  # null for a refund, which is not an order
        past_amount=amount * (date <= as_of).cast(nw.Float64),
        outcome_amount=amount * (date > as_of).cast(nw.Float64),
    )
    if "order" in rows.collect_schema():
        orders = orders.group_by("customer", "order").agg(
            order_date.min(), nw.col("past_amount", "outcome_amount").sum()
        )
    is_past_order = (order_date <= as_of).fill_null(False)
    is_outcome_order = (order_date > as_of).fill_null(False)
    return (
        orders.select(
            "customer",
            last_order_date=nw.when(is_past_order).then(order_date),
            frequency=is_past_order.cast(nw.Int64),
            monetary=nw.col("past_amount"),
            outcome_order_count=is_outcome_order.cast(nw.Int64),
            spent=nw.col("outcome_amount") * (~is_past_order).cast(nw.Float64),
        )
        .group_by("customer")
        .agg(
            nw.col("last_order_date").max(),
            nw.col("frequency", "monetary", "outcome_order_count", "spent").sum(),
        )
        .filter(nw.col("frequency") > 0)
        .with_columns(nw.col("frequency", "outcome_order_count").cast(nw.Int64))
        .collect()
        .sort("customer")
        .to_arrow()
    )


def count_rows_by_day(rows: LazyTable) -> pd.Series:
    """Count the rows that are not refunds. The index is each day that has any."""
    orders = rows.select("date", "amount").filter(nw.col("amount") >= 0)
    counts = orders.group_by("date").agg(row_count=nw.len()).collect().to_arrow()
    return pd.Series(counts["row_count"].to_numpy(), index=counts["date"].to_numpy())
