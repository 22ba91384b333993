"""Aggregate a file with a row for each order into a table with a row for each customer."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from liftlab.calc.models.order_coverage import count_later_rows, find_stop_date
from liftlab.calc.models.orders import OUTPUT_COLUMNS, customers_from_orders
from liftlab.formats import format_quantity
from liftlab.io.customers import CustomerFile
from liftlab.validation.column_kinds import ColumnKind
from liftlab.validation.errors import InputError
from liftlab.validation.id_normalization import normalize_ids
from liftlab.widgets.wizard.form import Form, InputRequired
from liftlab.widgets.wizard.loaded_file import LoadedFile

_IS_ORDER_BY_CAPTION = {"A customer": False, "An order, or a line of one": True}
_IDENTIFIER_TYPES = ("id", "number", "label")
_MIN_CONSTANT_SHARE = 0.5  # of repeat customers, for a column to count as a contact detail


class _Question(NamedTuple):
    label: str
    answers_by_caption: dict[str, Any]
    prompt: str
    scope: tuple[str, ...]  # the options whose change invalidates the answer


# By `InputError.error_code`, which is also the parameter that resolves the error.
_QUESTIONS = {
    "drop_guests": _Question(
        "Guests' orders",
        {"Leave them out": True},
        "Leave them out, or fill in the ids and open the file again.",
        scope=("customer",),
    ),
    "guest_ids": _Question(
        "That id is",
        {"Guests: leave them out": True, "A real customer": False},
        "Say whether that id is a real customer.",
        scope=("customer", "order"),
    ),
    "amount_per": _Question(
        "The amount is",
        {"The order's total: count it once": "order", "Each line's own: add them up": "line"},
        "Say what the amount is.",
        scope=("customer", "amount", "order"),
    ),
    "assume_complete": _Question(
        "The last orders",
        {"None are missing: carry on": True},
        "Correct the day under “Who bought up to”, or say that no orders are missing.",
        scope=("until",),
    ),
}


def ask_to_aggregate_orders(form: Form, file: LoadedFile) -> LoadedFile:
    """Return `file` aggregated by customer, or unchanged if its rows are already customers."""
    if not _ask_choice(form, file, "row type", "Each row is", _IS_ORDER_BY_CAPTION, default=False):
        return file
    column_options = _ask_for_columns(form, file)
    if column_options["order"] is None:
        _confirm_separate_orders(form, file, column_options["customer"], column_options["date"])
    options = column_options | _ask_for_dates(form, file, column_options["date"])
    if file.role == "prospects":  # only the list needs details, so they cannot become predictors
        options["details"] = _ask_for_details(form, file, column_options) or None
    aggregated_file = _aggregate_with_questions(form, file, options)
    form.add_text((file.role, "customer count"), _describe_totals(aggregated_file.parsed.table))
    return aggregated_file


def _describe_totals(customers: pd.DataFrame) -> str:
    """Return totals to compare with the shop's own, which reveal a wrong amount or quantity."""
    return (
        "That gives the recency, frequency and money of "
        f"{format_quantity(len(customers), 'customer')}, from "
        f"{format_quantity(int(customers['frequency'].sum()), 'order')} worth "
        f"{customers['monetary'].sum():,.2f} in all."
    )


def _ask_choice(
    form: Form,
    file: LoadedFile,
    name: str,
    label: str,
    options: Mapping[str, Any],
    default: Any = None,
) -> Any:
    """For prospects, default to the choice made for a past mailing from the same file."""
    key_name = f"orders' {name}"
    if file.role == "prospects":
        past_state = form.state.get(replace(file, role="past").make_key(key_name))
        if past_state is not None and past_state.value in options.values():
            default = past_state.value
    return form.ask_choice(file.make_key(key_name), label, options, default)


def _ask_for_columns(form: Form, file: LoadedFile) -> dict[str, Any]:
    """Return the column arguments of `customers_from_orders`."""

    def ask_for_column(parameter: str, label: str, *column_types: str) -> str | None:
        options = {name: name for name in file.list_columns(*column_types)}
        return _ask_choice(form, file, parameter, label, options)

    required_columns = {
        "customer": ask_for_column("customer", "Customer", *_IDENTIFIER_TYPES),
        "date": ask_for_column("date", "Date of the order", "date"),
        "amount": ask_for_column("amount", "Amount", "number"),
    }
    quantity_column = ask_for_column("quantity", "Times a quantity", "number")
    order_column = ask_for_column("order", "Order number, if any", *_IDENTIFIER_TYPES)
    if None in required_columns.values():
        raise InputRequired("Choose the columns that hold the customer, the date and the amount.")
    return {**required_columns, "order": order_column, "quantity": quantity_column}


def _confirm_separate_orders(
    form: Form, file: LoadedFile, customer_column: str, date_column: str
) -> None:
    """Require confirmation before rows that may be lines of one order count as separate orders."""

    def count_repeated_rows() -> int:
        table = file.parsed.table
        keys = {"customer": table[customer_column], "day": table[date_column].dt.normalize()}
        return int(pd.DataFrame(keys).duplicated().sum())

    repeated_count = form.memoize(
        (file.role, "repeated rows"), (file, customer_column, date_column), count_repeated_rows
    )
    if not repeated_count:
        return
    form.add_text(
        (file.role, "repeated rows"),
        f"The customer and the day repeat in {format_quantity(repeated_count, 'row')}. "
        "Those may be further lines of one order.",
    )
    name = f"separate orders for {[customer_column, date_column]}"
    if not _ask_choice(form, file, name, "Those rows are", {"Separate orders": True}):
        raise InputRequired(
            "Choose the order number above, so that each order counts once, or say that those "
            "rows are separate orders."
        )


def _ask_for_dates(form: Form, file: LoadedFile, date_column: str) -> dict[str, Any]:
    """Return `as_of` for `customers_from_orders`, and `until` if the file needs an outcome."""
    first_date, last_date, stray_count = form.memoize(
        (file.role, "date range"),
        (file, date_column),
        lambda: _find_date_range(file, date_column),
    )
    needs_outcome = file.role == "past"
    instruction = "Rank customers on their orders up to one day"
    if needs_outcome:
        instruction += ", and judge by who bought after it, up to a later day"
    exception = f", apart from {format_quantity(stray_count, 'later row')}" if stray_count else ""
    form.add_text(
        (file.role, "date range"),
        f"The orders run from {first_date} to {last_date}{exception}. {instruction}.",
    )

    default_as_of = "" if needs_outcome else last_date
    dates = {"as_of": form.ask_text(file.make_key("orders as of"), "Orders up to", default_as_of)}
    if needs_outcome:
        dates["until"] = form.ask_text(file.make_key("until"), "Who bought up to", last_date)
    if not all(dates.values()):
        raise InputRequired(f"Type each day with the year first, as in {last_date}.")
    return dates


def _find_date_range(file: LoadedFile, date_column: str) -> tuple[str, str, int]:
    """Return the first and the last date in ISO format, and the number of stray later rows."""
    order_dates = file.parsed.table[date_column]
    if order_dates.isna().all():
        raise InputError(f"The column “{date_column}” contains no valid date.", error_code="kind")
    daily_counts = order_dates.dt.tz_localize(None).dt.normalize().value_counts()
    last_date = daily_counts.index.max().date()
    last_date = find_stop_date(daily_counts, last_date) or last_date
    stray_count = count_later_rows(daily_counts, last_date)
    return f"{order_dates.min():%Y-%m-%d}", f"{last_date:%Y-%m-%d}", stray_count


def _ask_for_details(form: Form, file: LoadedFile, column_options: dict[str, Any]) -> list[str]:
    """Return the columns to keep in the list. Those that describe the customer start checked."""
    customer_column = column_options["customer"]
    excluded_names = {*column_options.values(), *OUTPUT_COLUMNS}
    candidates = [name for name in file.parsed.kinds if name not in excluded_names]

    def find_detail_columns() -> list[str]:
        table = file.parsed.table
        customer_ids = normalize_ids(table[customer_column])
        return [name for name in candidates if _is_customer_detail(table[name], customer_ids)]

    detail_columns = form.memoize(
        (file.role, "detail columns"), (file, customer_column, candidates), find_detail_columns
    )
    other_columns = [name for name in candidates if name not in detail_columns]
    selected_columns = []
    for label, names, checked in [
        ("Keep in the list", detail_columns, True),
        ("Add to the list", other_columns, False),
    ]:
        if names:
            key = file.make_key(f"{label}, for {customer_column}")
            selected_columns += form.ask_multiple_choice(key, label, names, checked)
    return [name for name in candidates if name in selected_columns]


def _is_customer_detail(values: pd.Series, customer_ids: pd.Series) -> bool:
    """Return whether most customers with several `values` repeat the same one."""
    if not pd.api.types.is_hashable(next(iter(values.dropna()), [])):  # empty, or lists
        return False
    groups = values.groupby(customer_ids, observed=True, sort=False)
    distinct_counts = groups.nunique()[groups.count() > 1]
    return distinct_counts.empty or (distinct_counts == 1).mean() >= _MIN_CONSTANT_SHARE


def _aggregate_with_questions(form: Form, file: LoadedFile, options: dict[str, Any]) -> LoadedFile:
    """Aggregate `file`, and ask about each ambiguity that `customers_from_orders` reports."""
    try:
        # Each attempt has its own key, so that its error and its question outlast a rebuild.
        return form.memoize(
            (file.role, "aggregated orders", len(options)),
            (file, options),
            lambda: _aggregate_orders(file, options),
            "Adding up…",
        )
    except InputError as error:
        if error.error_code not in _QUESTIONS or error.error_code in options:
            raise
        answer = {error.error_code: _ask_about_error(form, file, options, error)}
    return _aggregate_with_questions(form, file, options | answer)


def _ask_about_error(
    form: Form, file: LoadedFile, options: dict[str, Any], error: InputError
) -> Any:
    """Return the user's value for the parameter that `error.error_code` names."""
    parameter = error.error_code
    question = _QUESTIONS[parameter]
    form.add_text((file.role, parameter), error.message)
    name = f"{parameter} for {[options[option] for option in question.scope]}"
    answer = _ask_choice(form, file, name, question.label, question.answers_by_caption)
    if answer is None:
        raise InputRequired(question.prompt)
    if parameter == "guest_ids":
        return list(error.choices) if answer else []
    return answer


def _aggregate_orders(file: LoadedFile, options: dict[str, Any]) -> LoadedFile:
    customers = customers_from_orders(file.parsed.table, **options)
    # As ids, contact details are never offered as scores or predictors.
    column_types: dict[str, ColumnKind] = {
        name: "number" if name in OUTPUT_COLUMNS else "id" for name in customers.columns
    }
    parsed = CustomerFile(customers, column_types, [], [], customers.copy)
    return replace(file, parsed=parsed, aggregation_options=options)
