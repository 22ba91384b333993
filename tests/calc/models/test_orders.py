"""Cases computed by hand, on every dataframe engine. Spark runs only with LIFTLAB_SPARK=1."""

import os
import uuid
from datetime import date, datetime
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from liftlab.calc.models.orders import customers_from_orders
from liftlab.validation.errors import InputError

CONVERTERS = {
    "pandas": pa.Table.to_pandas,
    "polars": pl.DataFrame,
    "polars lazy": pl.LazyFrame,
    "pyarrow": pa.table,
    "duckdb": duckdb.from_arrow,
}
OPTIONAL_ENGINES = ["spark"] if os.environ.get("LIFTLAB_SPARK") == "1" else []
COLUMN_NAMES = ["the.id", "day", "paid", "no", "units", "street", "flat"]


@pytest.fixture(scope="module", params=[*CONVERTERS, *OPTIONAL_ENGINES])
def convert_table(request):
    """A function that converts a PyArrow table to one engine's type."""
    if request.param in CONVERTERS:
        yield CONVERTERS[request.param]
        return
    from pyspark.sql import SparkSession

    config = {f"spark.driver.{key}": "127.0.0.1" for key in ("bindAddress", "host")}
    config |= {"spark.ui.enabled": "false", "spark.sql.shuffle.partitions": "2"}
    with SparkSession.builder.master("local[1]").config(map=config).getOrCreate() as spark:
        yield spark.createDataFrame


def aggregate_orders(convert_table, rows, **options):
    """Call `customers_from_orders` on tuples with the first few of `COLUMN_NAMES`."""
    columns = dict(zip(COLUMN_NAMES, zip(*rows, strict=True), strict=False))
    defaults = {
        "as_of": "2025-09-30",
        "until": "2025-12-31",
        "order": "no" if "no" in columns else None,
    }
    orders = convert_table(pa.table(columns))
    return customers_from_orders(orders, *COLUMN_NAMES[:3], **defaults | options)


# Each case has the orders and the expected rows.
CASES = {
    "as_of and until are inclusive": (
        [
            ("a", datetime(2025, 9, 30, 23, 59), 10),
            ("a", datetime(2025, 10, 1), 20),
            ("a", datetime(2025, 12, 31, 23, 59), 40),
            ("a", datetime(2026, 1, 1), 80),
        ],
        [("a", 0, 1, 10, 1, 60)],
    ),
    "customers first seen after as_of are excluded": (
        [
            (2, date(2025, 9, 1), 5),
            (2, date(2025, 9, 1), 0),
            (1, date(2025, 9, 20), 7),
            (3, date(2025, 10, 5), 9),
        ],
        [(1, 10, 1, 7, 0, 0), (2, 29, 2, 5, 0, 0)],
    ),
    "refunds count as money but not as orders": (
        [
            ("a", date(2025, 9, 1), 50),
            ("a", date(2025, 9, 9), -20),
            ("a", date(2025, 10, 2), -30),
            ("b", date(2025, 9, 29), 5),
            ("b", date(2025, 11, 1), 40),
            ("b", date(2025, 11, 2), -15),
            ("c", date(2025, 9, 5), -8),
        ],
        [("a", 29, 1, 30, 0, 0), ("b", 1, 1, 5, 1, 25)],
    ),
    "rows with one order number are one order": (
        [
            ("a", date(2025, 9, 28), 10, 1),
            ("a", date(2025, 9, 29), 5, 1),
            ("a", date(2025, 10, 2), 7, 1),
            ("b", date(2025, 9, 1), 9, 2),
            ("b", date(2025, 9, 10), 3, 3),
            ("b", date(2025, 10, 3), -9, 2),
            ("b", date(2025, 11, 1), 20, 4),
            ("b", date(2025, 11, 1), -2, 4),
            ("b", date(2025, 11, 9), -1, 5),
        ],
        [("a", 2, 1, 15, 0, 0), ("b", 20, 2, 12, 1, 17)],
    ),
    "text": (
        [("a", "2025-09-30 18:00", " 1.5"), ("a", "2025-10-01", "2")],
        [("a", 0, 1, 1.5, 1, 2)],
    ),
    "decimals": (
        [("a", date(2025, 9, 30), Decimal("1.25")), ("a", date(2025, 10, 1), Decimal("2.50"))],
        [("a", 0, 1, 1.25, 1, 2.5)],
    ),
    "sums do not depend on row order": (
        [
            *[("a", date(2025, 9, 30), paid) for paid in (0.1, 0.2, 0.3)],
            ("b", date(2025, 10, 1), 1.0),
        ],
        [("a", 0, 3, 0.6, 0, 0)],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_totals_match_hand_computed_table(convert_table, case):
    rows, expected = CASES[case]
    for ordered_rows in (rows, rows[::-1]):
        table = aggregate_orders(convert_table, ordered_rows)
        assert list(table) == ["the.id", "recency", "frequency", "monetary", "bought", "spent"]
        assert list(table.itertuples(index=False, name=None)) == expected
    past_rows = [row for row in rows if str(row[1]) < "2025-10"]
    without_outcome = aggregate_orders(convert_table, past_rows, until=None)
    pd.testing.assert_frame_equal(without_outcome, table.iloc[:, :4])


VALID_ROWS = [("a", date(2025, 9, 1), 5.0), ("a", date(2025, 10, 1), 5.0)]
# The orders and the options, keyed by the expected error message.
INVALID_CASES = {
    "customer is missing in 2 rows": (
        [*VALID_ROWS, (None, date(2025, 9, 1), 1), (" ", date(2025, 9, 1), 1)],
        {},
    ),
    "date is missing in 1 row": ([*VALID_ROWS, ("a", None, 1)], {}),
    "amount is missing in 1 row": ([*VALID_ROWS, ("a", date(2025, 9, 1), float("nan"))], {}),
    "amount is infinite": ([*VALID_ROWS, ("a", date(2025, 9, 1), float("inf"))], {}),
    "order number is missing": ([(*VALID_ROWS[0], 1), (*VALID_ROWS[1], None)], {}),
    "such as '01/09/2025'": ([("a", "01/09/2025", 5)], {}),
    "day of the calendar": ([("a", "2025-02-30", 5)], {}),
    "such as 'free'": ([("a", date(2025, 9, 1), "free")], {}),
    "holds numbers, not dates": ([("a", 20250901, 5)], {}),
    "a negative amount is a refund": ([("a", date(2025, 9, 1), -5)], {}),
    "No one had ordered by 2025-08-31": (VALID_ROWS, {"as_of": "2025-08-31"}),
    "cannot say who bought": (VALID_ROWS, {"as_of": "2025-10-01"}),
    "same on every row of 1 of the 1 order": ([(*VALID_ROWS[0], 1)] * 3, {}),
    "differs between the rows of 1 order": (
        [("a", date(2025, 9, 1), 5, 1), ("a", date(2025, 9, 1), 6, 1)],
        {"amount_per": "order"},
    ),
    "amount is missing in 2 rows": (
        [(*VALID_ROWS[0], 1), (*VALID_ROWS[0][:2], None, 1), *[(*VALID_ROWS[1][:2], None, 2)] * 2],
        {},
    ),
    "amount is missing in 3 rows": (
        [("a", date(2025, 9, 1), paid, 1) for paid in (5, 6, None, None, None)],
        {},
    ),
    "quantity is missing in 1 row": (
        [(*VALID_ROWS[0], 1, 2), (*VALID_ROWS[1], 2, None)],
        {"quantity": "units"},
    ),
    "needs a column of order numbers": (VALID_ROWS, {"amount_per": "order"}),
    "drop_guests=True": ([*VALID_ROWS, ("NULL", date(2025, 9, 1), 1)], {}),
    r"guest_ids=\['guest'\]": (
        [*VALID_ROWS, *[("guest", date(2025, 9, 1), 1)] * 20],
        {"until": None},
    ),
    "its own column 'the.id'": (VALID_ROWS, {"details": ["the.id"]}),
    "must end after": (VALID_ROWS, {"until": "2025-09-30"}),
    'until="2025': (VALID_ROWS, {"until": "31/12/2025"}),
}


@pytest.mark.parametrize("message", INVALID_CASES)
def test_invalid_input_raises_input_error(convert_table, message):
    rows, options = INVALID_CASES[message]
    with pytest.raises(InputError, match=message):
        aggregate_orders(convert_table, rows, **options)


@pytest.mark.parametrize("engine_name", ["pandas", "polars", "pyarrow"])
def test_timezone_aware_timestamp_keeps_its_local_date(engine_name):
    evening = pd.Timestamp("2025-09-30 22:00", tz="America/New_York")
    table = aggregate_orders(CONVERTERS[engine_name], [("a", evening, 5)], until=None)
    assert table["recency"].tolist() == [0]


def test_unused_categories_produce_no_rows():
    ids = pd.Categorical([10, 9], categories=[10, 9, 8])
    orders = pd.DataFrame({"id": ids, "day": date(2025, 9, 1), "paid": 5})
    table = customers_from_orders(orders, "id", "day", "paid", as_of=date(2025, 9, 2))
    assert table["id"].tolist() == [9, 10]


DAY = date(2025, 9, 20)
# Each case has the orders, the options, and the expected id, frequency and monetary.
EXPORT_CASES = {
    "repeated totals, and a repeated refund": (
        [*[("a", DAY, 50, 1)] * 3, ("a", DAY, 50, 2), *[("a", date(2025, 9, 25), -20, 1)] * 2],
        {"amount_per": "order"},
        [("a", 2, 80)],
    ),
    "equal line amounts": ([("a", DAY, 50, 1)] * 3, {"amount_per": "line"}, [("a", 1, 150)]),
    "total on the first line": (
        [("a", DAY, 30, 1), ("a", DAY, None, 1), ("b", DAY, 15, 2), ("b", DAY, float("nan"), 2)],
        {},
        [("a", 1, 30), ("b", 1, 15)],
    ),
    "text total on the first line": ([("a", DAY, "30", 1), ("a", DAY, "", 1)], {}, [("a", 1, 30)]),
    "customer and date on the first line": (
        [("a", DAY, 30, 1), (None, None, 5, 1), (None, DAY, 9, 2), (None, None, 8, 2)],
        {"drop_guests": True},
        [("a", 1, 35)],
    ),
    "quantity times price": (
        [("a", DAY, 2.5, 1, 4), ("a", DAY, 2.5, 1, 2), ("a", DAY, 2.5, 2, -1)],
        {"quantity": "units"},
        [("a", 1, 12.5)],
    ),
    "guests": (
        [("a", DAY, 5), ("NULL", DAY, 7), (" ", DAY, None), (None, DAY, 7)],
        {"drop_guests": True},
        [("a", 1, 5)],
    ),
    "a guest id": ([(1, DAY, 5), *[(0, DAY, 7)] * 20], {"guest_ids": [0]}, [(1, 1, 5)]),
    "a frequent customer": (
        [(1, DAY, 5), *[(0, DAY, 7)] * 20],
        {"guest_ids": []},
        [(0, 20, 140), (1, 1, 5)],
    ),
    "only e-mail addresses ignore case": (
        [("jo@x.test", DAY, 5), ("Jo@x.test ", DAY, 7), ("aB", DAY, 1), ("ab", DAY, 2)],
        {},
        [("aB", 1, 1), ("ab", 1, 2), ("jo@x.test", 2, 12)],
    ),
}


@pytest.mark.parametrize("case", EXPORT_CASES)
def test_export_layouts_match_hand_computed_table(convert_table, case):
    rows, options, expected = EXPORT_CASES[case]
    for ordered_rows in (rows, rows[::-1]):
        table = aggregate_orders(convert_table, ordered_rows, until=None, **options)
        assert list(table.drop(columns="recency").itertuples(index=False, name=None)) == expected


def test_details_are_the_latest_by_as_of(convert_table):
    rows = [
        ("moved", datetime(2025, 9, 1, 9), 5, 9, 1, "Old St", 4),
        ("moved", datetime(2025, 9, 1, 17), 5, 2, 1, "New St", None),
        ("moved", datetime(2025, 10, 1), 5, 3, 1, "Outcome St", 7),
        ("blank", datetime(2025, 7, 1), 5, 4, 1, "Old St", 1),
        ("blank", datetime(2025, 8, 1), 5, 5, 1, "Elm St", 2),
        ("blank", datetime(2025, 8, 2), 5, 6, 1, "Elm St", None),
        ("blank", datetime(2025, 9, 1), 5, 7, 1, " ", None),
    ]
    for ordered_rows in (rows, rows[::-1]):
        table = aggregate_orders(convert_table, ordered_rows, details=["street", "flat"])
        assert table["street"].tolist() == ["Elm St", "New St"]
        assert table["flat"].fillna(0).tolist() == [2, 0]


def test_mixed_utc_offsets_keep_their_local_dates():
    texts = ["2025-09-30T23:30-05:00", "2025-09-30T00:30+09:00", "2025-09-29T23:30-08:00"]
    orders = pd.DataFrame({"id": [1, 2, 3], "day": map(datetime.fromisoformat, texts), "paid": 5})
    table = customers_from_orders(orders, "id", "day", "paid", as_of="2025-09-30")
    assert table["recency"].tolist() == [0, 0, 1]


def test_uuid_ids_are_read_as_text():
    ids = [uuid.UUID(int=number) for number in (1, 2, 1)]
    columns = {"id": ids, "day": [DAY] * 3, "paid": [1, 2, 4]}
    arrow_ids = pa.array([customer_id.bytes for customer_id in ids], pa.uuid())
    arrow_orders = pa.table(columns | {"id": arrow_ids})
    for orders in (
        pd.DataFrame(columns),
        pl.DataFrame(columns),
        arrow_orders,
        duckdb.from_arrow(arrow_orders),
    ):
        table = customers_from_orders(orders, "id", "day", "paid", as_of=DAY)
        assert table["id"].tolist() == [str(ids[0]), str(ids[1])]
        assert table["monetary"].tolist() == [5, 2]


@pytest.mark.parametrize("stray_days", [[], ["2099-01-01"], ["1900-01-01"], ["2025-11-13"]])
def test_orders_that_stop_before_until_are_rejected(convert_table, stray_days):
    days = [*pd.date_range("2025-01-01", "2025-10-31").repeat(3), *pd.to_datetime(stray_days)]
    rows = [(index, day.date(), 1) for index, day in enumerate(days)]
    assert not aggregate_orders(convert_table, rows, until="2025-11-02").empty
    assert not aggregate_orders(convert_table, rows, assume_complete=True).empty
    for until in "2025-11-14", "2026-03-31":
        with pytest.raises(InputError, match="stop on 2025-10-31"):
            aggregate_orders(convert_table, rows, until=until)


def test_monthly_orders_may_stop_weeks_before_until():
    days = pd.date_range("2025-01-01", "2025-12-01", freq="MS").repeat(50)
    rows = [(index, day, 1) for index, day in enumerate(days)]
    assert len(aggregate_orders(pa.table, rows)) == 9 * 50


def test_large_integer_ids_stay_distinct_beside_a_guest():
    ids = pd.Series([2**60 + 1, 2**60 + 2, None], dtype=object)
    orders = pd.DataFrame({"id": ids, "day": DAY, "paid": 5})
    table = customers_from_orders(orders, "id", "day", "paid", as_of=DAY, drop_guests=True)
    assert table["id"].tolist() == ids[:2].tolist()


def test_details_come_from_the_fullest_line_of_the_latest_order():
    orders = pd.DataFrame(
        {
            "id": "Ann",
            "order": [1, 2, 2],
            "day": ["2025-03-01", "2025-09-20", "2025-09-20"],
            "paid": [20, 30, None],
            "product": ["Tea", "Jam", "Tea"],
            "street": ["Old St", "New St", None],
        }
    )
    details = ["product", "street"]
    customers = customers_from_orders(
        orders, "id", "day", "paid", as_of="2025-09-20", order="order", details=details
    )
    assert customers["street"].tolist() == ["New St"]
