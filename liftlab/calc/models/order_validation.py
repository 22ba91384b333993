"""Parsing and validation of orders, in the dataframe engine that holds the table.

Columns are named by role: "customer", "date", "amount" and, optionally, "order", "quantity" and
contact details.
This module imports narwhals, so import it lazily.
"""

import numbers
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, NoReturn

import narwhals.stable.v2 as nw
import pandas as pd

from liftlab.calc.models.order_details import DETAIL_PREFIX
from liftlab.formats import format_quantity
from liftlab.validation import column_rules, engine_frames, number_parser
from liftlab.validation.engine_frames import LazyTable
from liftlab.validation.errors import InputError
from liftlab.validation.id_normalization import normalize_ids, normalize_text_ids

_ISO_DATE_PATTERN = r"^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])([ T].*)?$"
_ISO_DATE_LENGTH = len("2025-09-30")
_DATE_HINT = "Open the file with ll.read_customers, or convert the column with pd.to_datetime."
_NUMERIC_ROLES = ("amount", "quantity")

_Problem = Literal["missing", "unparseable", "infinite"]


class _RowCheck(NamedTuple):
    role: str
    problem: _Problem
    is_invalid: nw.Expr

    @property
    def name(self) -> str:
        return f"{self.role}_{self.problem}"


def validate_orders(
    table: LazyTable, *, drop_guests: bool, guest_ids: Sequence[Any]
) -> tuple[LazyTable, int]:
    """Parse `table`, and raise InputError for the first invalid column.

    Return the rows, with any quantity multiplied into "amount", and the number of missing amounts.
    Those are an error unless an order's total may be on another of its rows.
    """
    schema = table.collect_schema()
    is_polars = table.implementation.is_polars()
    parsed = {role: _parse_column(role, dtype, is_polars) for role, dtype in schema.items()}
    checks = _build_row_checks(schema, parsed)
    if schema["customer"] == nw.String:
        table = _normalize_customer_ids(table)

    invalid_counts = _count_invalid_rows(table, checks)
    has_missing_keys = invalid_counts["customer_missing"] or invalid_counts["date_missing"]
    if has_missing_keys or guest_ids:
        if "order" in schema:
            table = _fill_from_same_order(table, "customer", ["order"])
            table = _fill_from_same_order(table, "date", ["customer", "order"])
        if drop_guests:
            table = table.filter(~_is_missing("customer", schema["customer"]))
        table = _drop_customers(table, guest_ids)
        invalid_counts = _count_invalid_rows(table, checks)

    missing_amount_count = 0
    if "order" in schema and "quantity" not in schema:
        missing_amount_count = invalid_counts.pop("amount_missing")
    for check in checks:
        if invalid_count := invalid_counts.get(check.name):
            example = table.filter(check.is_invalid).head(1).collect()[check.role].item()
            _raise_row_error(check, invalid_count, example)

    if "quantity" in schema:
        parsed["amount"] = parsed["amount"] * parsed.pop("quantity")
    if missing_amount_count:
        parsed["amount"] = parsed["amount"].fill_nan(None)
    if any(role.startswith(DETAIL_PREFIX) for role in schema):
        parsed["timestamp"] = nw.col("date")  # orders the details of one day
    return table.select(**parsed), missing_amount_count


def make_missing_error(role: str, row_count: int) -> InputError:
    description = "order number" if role == "order" else role
    message = f"The {description} is missing in {format_quantity(row_count, 'row')}."
    if role == "customer":
        return InputError(
            f"{message} They may be guests' orders.",
            error_code="drop_guests",
            hint="Give drop_guests=True to leave them out, or fill in the ids.",
        )
    hint = "Fill in what is missing, or leave those rows out first, for example with dropna()."
    if role == "amount":
        hint += ' If only one row of an order has its total, give order= and amount_per="order".'
    return InputError(message, error_code="missing", hint=hint)


def _count_invalid_rows(table: LazyTable, checks: list[_RowCheck]) -> dict[str, int]:
    """Evaluate every check in one query, and return the row counts by check name."""
    counts = {check.name: check.is_invalid.cast(nw.Int64).sum() for check in checks}
    try:
        summary = table.select(**counts).collect()
    except Exception as error:
        # Each engine has its own exception type for a date such as 30 February.
        if table.collect_schema()["date"] != nw.String:
            raise
        raise InputError(
            "The date column could not be read. Check that each date is a day of the calendar."
        ) from error
    return {name: int(count or 0) for name, count in summary.rows(named=True)[0].items()}


def _normalize_customer_ids(table: LazyTable) -> LazyTable:
    customer = nw.col("customer")
    normalized = normalize_text_ids(customer)
    # Most tables need no change, and testing the distinct ids is faster than rewriting each row.
    distinct_ids = table.group_by("customer").agg(nw.len())
    changed_ids = distinct_ids.filter((normalized != customer).fill_null(True))
    if changed_ids.head(1).collect().is_empty():
        return table
    return table.with_columns(customer=normalized)


def _fill_from_same_order(table: LazyTable, role: str, keys: list[str]) -> LazyTable:
    """Fill missing values of `role` where the other rows of the order agree on one value."""
    schema = table.collect_schema()
    is_missing = _is_missing(role, schema[role])
    order_values = (
        table.filter(~is_missing, ~_is_missing("order", schema["order"]))
        .group_by(keys)
        .agg(lowest=nw.col(role).min(), highest=nw.col(role).max())
        .filter(nw.col("lowest") == nw.col("highest"))
    )
    filled = nw.when(is_missing).then(nw.col("lowest")).otherwise(nw.col(role))
    joined = table.join(order_values, on=keys, how="left")
    return joined.with_columns(filled.alias(role)).select(schema.names())


def _drop_customers(table: LazyTable, guest_ids: Sequence[Any]) -> LazyTable:
    is_numeric = table.collect_schema()["customer"].is_numeric()
    for guest_id in guest_ids:
        if not is_numeric:
            guest_id = normalize_ids(pd.Series([str(guest_id)])).fillna("").item()
        elif not isinstance(guest_id, numbers.Number):
            raise InputError(f"The customer ids are numbers, but guest_ids has {guest_id!r:.60}.")
        table = table.filter((nw.col("customer") != guest_id).fill_null(True))
    return table


def _parse_column(role: str, dtype: Any, is_polars: bool) -> nw.Expr:
    """Return the column in the type that `role` needs. Unparseable text becomes null."""
    if role == "date":
        return _parse_dates(dtype, is_polars)
    if role in _NUMERIC_ROLES:
        return _parse_numbers(role, dtype)
    # The role "score" accepts any scalar type.
    content = engine_frames.get_content_type(dtype)
    if role.startswith(DETAIL_PREFIX):
        column_rules.require_role(content, "score", "details column")
        return nw.when(~_is_missing(role, dtype)).then(nw.col(role))
    column_rules.require_role(content, "score", role)
    return nw.col(role)


def _parse_numbers(role: str, dtype: Any) -> nw.Expr:
    column = nw.col(role)
    content = engine_frames.get_content_type(dtype)
    column_rules.require_role(content, "amount", role)
    if content == "text":
        text = column.str.strip_chars()
        column = nw.when(text.str.contains(number_parser.FLOAT_PATTERN)).then(text)
    return column.cast(nw.Float64)


def _parse_dates(dtype: Any, is_polars: bool) -> nw.Expr:
    column = nw.col("date")
    content = engine_frames.get_content_type(dtype)
    if content == "dates":
        return column if dtype == nw.Date else column.dt.date()
    if content != "text":
        raise InputError(f"The date column holds {content}, not dates.", hint=_DATE_HINT)
    text = column.str.strip_chars()
    date_text = nw.when(text.str.contains(_ISO_DATE_PATTERN)).then(
        text.str.slice(0, _ISO_DATE_LENGTH)
    )
    # Polars cannot cast text to dates, and PyArrow's to_date parses 30 February as 2 March.
    return date_text.str.to_date("%Y-%m-%d") if is_polars else date_text.cast(nw.Date)


def _build_row_checks(schema: Any, parsed: dict[str, nw.Expr]) -> list[_RowCheck]:
    """Return the checks in reporting order."""
    checks = []
    for role, dtype in schema.items():
        if role.startswith(DETAIL_PREFIX):
            continue
        is_missing = _is_missing(role, dtype)
        checks.append(_RowCheck(role, "missing", is_missing))
        if role in ("date", *_NUMERIC_ROLES) and dtype == nw.String:
            checks.append(_RowCheck(role, "unparseable", parsed[role].is_null() & ~is_missing))
        if role in _NUMERIC_ROLES:
            checks.append(_RowCheck(role, "infinite", ~parsed[role].is_finite() & ~is_missing))
    return checks


def _is_missing(role: str, dtype: Any) -> nw.Expr:
    column = nw.col(role)
    if dtype == nw.String and role != "customer":  # blank customer ids are normalized to null
        return column.is_null() | (column.str.strip_chars() == "")
    if dtype.is_float():
        return column.is_null() | column.is_nan()
    return column.is_null()


def _raise_row_error(check: _RowCheck, invalid_count: int, example: object) -> NoReturn:
    if check.problem == "missing":
        raise make_missing_error(check.role, invalid_count)
    if check.problem == "infinite":
        raise column_rules.make_invalid_amount_error(check.role, invalid_count, allow_negative=True)
    if check.role in _NUMERIC_ROLES:
        raise column_rules.make_parse_error(check.role, invalid_count, example)
    raise InputError(
        f"The date is not written as in 2025-09-30 in {format_quantity(invalid_count, 'row')}, "
        f"such as {example!r:.60}.",
        hint=_DATE_HINT,
    )
