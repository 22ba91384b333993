"""Aggregation of a table of orders into a table with one row for each customer."""

import datetime
from collections.abc import Sequence
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from liftlab.calc.models.dates import DateLike, parse_date
from liftlab.calc.models.order_coverage import check_date_coverage
from liftlab.validation import arguments, columns
from liftlab.validation.columns import FloatArray, Frame
from liftlab.validation.errors import InputError

AmountPer = Literal["line", "order"]

OUTPUT_COLUMNS = ("recency", "frequency", "monetary", "bought", "spent")
_MONEY_DECIMALS = 6  # sums are rounded, so that the order of addition cannot break a tie
# An id may stand for all guests if it has this many times the orders of any other customer.
_GUEST_ID_FREQUENCY_RATIO = 10
_MIN_GUEST_ID_FREQUENCY = 20


def customers_from_orders(
    orders: Frame,
    customer: str,
    date: str,
    amount: str,
    *,
    as_of: DateLike,
    until: DateLike | None = None,
    order: str | None = None,
    amount_per: AmountPer | None = None,
    quantity: str | None = None,
    drop_guests: bool = False,
    guest_ids: Sequence[object] | None = None,
    details: Sequence[str] | None = None,
    assume_complete: bool = False,
) -> pd.DataFrame:
    """Aggregate a table of orders into a row for each customer, as of one day.

    A negative amount is a refund. It is not an order, and it lowers the money of the period
    that it is dated in. Rows that carry the number of an order placed by `as_of` never count
    towards the outcome. Text ids are stripped, and e-mail addresses are lowercased.

    Parameters
    ----------
    orders : table
        A table of pandas, Polars, PyArrow, DuckDB or Spark.
    customer, date, amount : str
        The names of the columns that say who ordered, when, and for how much.
    as_of : str or date
        The day on which you choose whom to mail, such as "2025-09-30". That whole day counts,
        and nothing later affects recency, frequency or monetary. Customers whose first order
        comes later are left out: you could not have mailed them.
    until : str or date, optional
        The last day of the outcome period, which starts the day after `as_of`.
    order : str, optional
        The name of a column of order numbers, if one order can take several rows. An order is
        dated by its first row. By default, each row is one order. A row with no customer or no
        date takes that of its order.
    amount_per : {"line", "order"}, optional
        With `order`: "line" adds up an order's rows, and "order" counts its total once, whether
        that is on one row or repeated on each. By default, rows are added up, unless most orders
        of several rows repeat one amount, which is an error that asks for `amount_per`.
    quantity : str, optional
        The name of a column to multiply `amount` by, if `amount` is a unit price.
    drop_guests : bool, default False
        Whether to leave out rows whose customer id is blank, or a label such as NULL. By default,
        they are an error.
    guest_ids : list, optional
        Ids that stand for all guests, such as [0]. Their rows are left out. By default, an id with
        ten times the orders of any other is an error. Give [] if it is a real customer.
    details : list of str, optional
        The names of columns of contact details to keep, from each customer's latest order by
        `as_of`. A blank is filled from an earlier order whose other details agree.
    assume_complete : bool, default False
        Whether to accept orders that stop early, as when the shop was closed up to `until`.

    Returns
    -------
    DataFrame
        A row for each customer, sorted by customer, with `recency` (days since the last order),
        `frequency` (orders) and `monetary` (their total). With `until`, it also has `bought`
        (1 or 0) and `spent` (0 for those who did not buy). The `details` columns come last.

    Examples
    --------
    >>> import pandas as pd
    >>> orders = pd.DataFrame({
    ...     "id": ["Ann", "Ann", "Bo", "Ann"],
    ...     "day": ["2025-03-01", "2025-09-20", "2025-08-31", "2025-11-05"],
    ...     "paid": [20, 30, 15, 40],
    ... })
    >>> ll.customers_from_orders(
    ...     orders, "id", "day", "paid", as_of="2025-09-30", until="2025-12-31"
    ... )
        id  recency  frequency  monetary  bought  spent
    0  Ann       10          2      50.0       1   40.0
    1   Bo       30          1      15.0       0    0.0
    """
    # These modules import narwhals, which would slow down `import liftlab`.
    from liftlab.calc.models.order_columns import select_order_columns
    from liftlab.calc.models.order_details import assign_detail_roles, find_latest_details
    from liftlab.calc.models.order_lines import resolve_order_totals
    from liftlab.calc.models.order_totals import aggregate_by_customer, count_rows_by_day
    from liftlab.calc.models.order_validation import validate_orders

    as_of_date = parse_date_argument(as_of, "as_of")
    until_date = None if until is None else parse_date_argument(until, "until")
    if until_date and until_date <= as_of_date:
        raise InputError(
            f"The outcome period must end after the as-of date, {as_of_date}, but it ends on "
            f"{until_date}.",
            error_code="until",
            hint="Give a later until, or an earlier as_of.",
        )
    _check_amount_options(amount_per, order, quantity)
    detail_names = _convert_to_list(details)
    _check_output_names([customer, *detail_names])
    detail_names_by_role = assign_detail_roles(detail_names)
    optional_names = {"order": order, "quantity": quantity}
    names_by_role = {"customer": customer, "date": date, "amount": amount, **detail_names_by_role}
    names_by_role |= {role: name for role, name in optional_names.items() if name is not None}

    lines, missing_amount_count = validate_orders(
        select_order_columns(orders, names_by_role),
        drop_guests=drop_guests,
        guest_ids=_convert_to_list(guest_ids),
    )
    rows = lines
    if order is not None and quantity is None:
        rows = resolve_order_totals(lines, amount_per, missing_amount_count, amount)
    check_date_coverage(count_rows_by_day(rows), as_of_date, until_date, assume_complete)

    totals = aggregate_by_customer(rows, as_of_date, until_date or as_of_date)
    recency = np.datetime64(as_of_date) - totals["last_order_date"].to_numpy()
    table = pd.DataFrame(
        {
            customer: totals["customer"].to_pandas(),
            "recency": recency.astype(np.int64),
            "frequency": totals["frequency"].to_numpy(),
            "monetary": _round_money(totals["monetary"].to_numpy()),
        }
    )
    if until_date:
        bought = totals["outcome_order_count"].to_numpy() > 0
        table["bought"] = bought.astype(np.int64)
        table["spent"] = _round_money(np.where(bought, totals["spent"].to_numpy(), 0))
    if guest_ids is None:
        _check_no_guest_id(table[customer], table["frequency"])
    if detail_names:
        latest_details = find_latest_details(lines, as_of_date).rename(columns=detail_names_by_role)
        table = table.join(latest_details, on=customer)
    return columns.mark_simulated(table, columns.is_simulated(orders))


def parse_date_argument(value: object, parameter: Literal["as_of", "until"]) -> datetime.date:
    """Return `value` as a date, or raise InputError with `parameter` as its error_code."""
    date = parse_date(value)
    if date is None:
        description = "as-of date" if parameter == "as_of" else "end of the outcome period"
        raise InputError(
            f"The {description} must be a day, with the year first, but it is {value!r:.60}.",
            error_code=parameter,
            hint=f'Write it as in {parameter}="2025-09-30".',
        )
    return date


def _convert_to_list(values: Any) -> list[Any]:
    if values is None:
        return []
    return list(values) if pd.api.types.is_list_like(values) else [values]


def _check_amount_options(amount_per: object, order: str | None, quantity: str | None) -> None:
    if amount_per is not None:
        arguments.check_choice(amount_per, "amount_per", get_args(AmountPer))
    if amount_per == "order" and (order is None or quantity is not None):
        raise InputError(
            "amount_per is 'order', which needs a column of order numbers and no quantity.",
            hint="Give order= and leave out quantity=, or leave out amount_per=.",
        )


def _check_output_names(column_names: list[str]) -> None:
    for index, name in enumerate(column_names):
        if name in (*OUTPUT_COLUMNS, *column_names[:index]):
            raise InputError(
                f"The result has its own column {name!r}.",
                hint="Rename that column, or leave it out of details.",
            )


def _check_no_guest_id(customer_ids: pd.Series, frequencies: pd.Series) -> None:
    """Raise InputError if one id has so many orders that it may stand for all guests."""
    if len(frequencies) < 2:
        return
    second_highest, highest = np.partition(frequencies.to_numpy(), -2)[-2:]
    if highest >= max(_MIN_GUEST_ID_FREQUENCY, _GUEST_ID_FREQUENCY_RATIO * second_highest):
        (suspect_id,) = customer_ids[frequencies == highest].tolist()
        raise InputError(
            f"The customer {suspect_id!r} has {highest:,} orders, and no other has more than "
            f"{second_highest:,}. That id may stand for all guests.",
            error_code="guest_ids",
            hint=f"Give guest_ids={[suspect_id]!r} to leave it out, or guest_ids=[] to keep it.",
            choices=[suspect_id],
        )


def _round_money(amounts: FloatArray) -> FloatArray:
    return amounts.round(_MONEY_DECIMALS) + 0.0  # adding 0.0 turns -0.0 into 0.0
