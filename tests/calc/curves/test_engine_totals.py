"""Polars, DuckDB, PyArrow and Spark tables give the same totals and errors as pandas.

In the tables, "y" is the outcome, "s" the score, "w" the weight and "v" the value.
Spark needs Java and pyspark, and runs only with LIFTLAB_SPARK=1.
"""

import os
import subprocess
import sys
from datetime import date, datetime, timedelta
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from liftlab import GainCurve, InputError
from liftlab.calc.curves import engine_totals
from liftlab.calc.rng import make_rng

NAN = float("nan")
INF = float("inf")
BASE_COLUMNS = {"y": [1, 0, 1, 0], "s": [0.9, 0.7, 0.5, 0.1]}
DESCENDING_DATES = [date(2024, 1, day) for day in (4, 3, 2, 1)]
ENGINES = ["polars", "polars lazy", "duckdb", "pyarrow"]
if os.environ.get("LIFTLAB_SPARK") == "1":
    ENGINES.append("spark")


@pytest.fixture(scope="module", params=ENGINES)
def to_engine(request):
    """A function that converts a PyArrow table to the engine's table type."""
    if request.param == "spark":
        from pyspark.sql import SparkSession

        spark_config = {
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.sql.shuffle.partitions": "2",
        }
        builder = SparkSession.builder.master("local[1]").config(map=spark_config)
        with builder.getOrCreate() as spark:
            yield spark.createDataFrame
    elif request.param == "duckdb":
        with duckdb.connect(config={"threads": 1}) as connection:
            yield connection.from_arrow
    else:
        constructors = {"polars": pl.DataFrame, "polars lazy": pl.LazyFrame, "pyarrow": pa.table}
        yield constructors[request.param]


def build_curve(frame, **options):
    options = {"outcome": "y", "score": "s", **options}
    return GainCurve.from_frame(frame, **options)


def assert_totals_match_pandas(to_engine, table, **options):
    actual = build_curve(to_engine(table), **options)
    expected = build_curve(table.to_pandas(), **options)
    assert actual.row_count == expected.row_count
    assert actual.totals.keys() == expected.totals.keys()
    for name, total in expected.totals.items():
        np.testing.assert_allclose(actual.totals[name], total, rtol=1e-12, err_msg=name)


def test_totals_match_hand_computed_example(to_engine):
    rows = pa.table({"y": ["No", "YES", "yes ", "no", "no"], "s": [1, 3, 2, 2, 2]})
    curve = build_curve(to_engine(rows))
    assert curve.totals["customers"].tolist() == [0, 1, 4, 5]
    assert curve.totals["buyers"].tolist() == [0, 1, 2, 2]


@pytest.mark.parametrize("best", ["high", "low"])
@pytest.mark.parametrize(
    "options", [{}, {"weights": "w"}, {"value": "v"}, {"weights": "w", "value": "v"}], ids=str
)
def test_totals_match_pandas(to_engine, best, options):
    rng = make_rng("engines")
    bought = rng.random_sample(500) < 0.3
    rows = {
        "y": bought,
        "s": rng.normal(size=500).round(1),
        "w": rng.randint(0, 4, 500) / 3,
        "v": np.where(bought, rng.normal(20, 30, 500), NAN),
    }
    assert_totals_match_pandas(to_engine, pa.table(rows), best=best, **options)


VALID_INPUTS = {
    "named label": ({"y": ["Won", "lost", " won", "open"]}, {"positive": "WON"}),
    "labels 1 and 2": ({"y": [2, 1, 2, 1]}, {"positive": 2}),
    "float labels": ({"y": pa.array([1, 0, 1, -0.0], pa.float32())}, {}),
    "dates": ({"s": [date(2024, month, 1) for month in (3, 1, 12, 3)]}, {}),
    "times": ({"s": [datetime(2024, 1, 1, hour) for hour in (3, 1, 12, 3)]}, {"best": "low"}),
    "booleans": ({"s": [True, True, False, True]}, {}),
    "large integers": ({"s": [2**60 + offset for offset in (1, 0, 3, 2)]}, {}),
    "infinities and zeros": ({"s": [INF, 0.0, -0.0, -INF]}, {}),
    "decimals": ({"s": [Decimal(quarters) / 4 for quarters in (1, 50, 3, 3)]}, {}),
    "numbers as text": ({"s": ["10", " 9 ", "+1E2", "-.5"]}, {}),
    "zeros as text": ({"s": ["0.0", "-0.0", "Inf", "-infinity"]}, {}),
    "text as a non-buyer's value": ({"v": ["5", "n/a", "-7.5", None]}, {"value": "v"}),
    "one column twice": ({}, {"weights": "s", "value": "s"}),
    "names equal to internal aliases": (
        {"score": [1, 0, 0, 1], "outcome": [4, 3, 2, 1], "row_count": [1, 2, 3, 4]},
        {"outcome": "score", "score": "outcome", "weights": "row_count"},
    ),
    "spaces in a name": ({"Größe in %": [4, 1, 2, 3]}, {"score": "Größe in %"}),
    "a dot in a name": ({"emp.var.rate": [4, 1, 2, 3]}, {"score": "emp.var.rate"}),
}


@pytest.mark.parametrize(("overrides", "options"), VALID_INPUTS.values(), ids=VALID_INPUTS)
def test_column_types_and_names_match_pandas(to_engine, overrides, options):
    assert_totals_match_pandas(to_engine, pa.table(BASE_COLUMNS | overrides), **options)


# Like `BASE_COLUMNS`, each ranks buyer, non-buyer, buyer, non-buyer, without ties.
EQUIVALENT_INPUTS = {
    "a decimal outcome": {"y": [Decimal("1.00"), Decimal("0.00")] * 2},
    "19 digits as text": {"s": [f"+{2**62 + offset}" for offset in (3, 2, 1, 0)]},
    "17 decimals as text": {"s": ["0.30000000000000004", "0.3", "0.2", "0.1"]},
    "dates": {"s": DESCENDING_DATES},
}


@pytest.mark.parametrize("overrides", EQUIVALENT_INPUTS.values(), ids=EQUIVALENT_INPUTS)
def test_type_conversion_is_lossless(to_engine, overrides):
    table = pa.table(BASE_COLUMNS | overrides)
    for frame in to_engine(table), table.to_pandas(), table.to_pandas(types_mapper=pd.ArrowDtype):
        assert build_curve(frame).totals["buyers"].tolist() == [0, 1, 1, 2, 2]


INVALID_INPUTS = {
    "null and NaN scores": ({"s": [0.9, None, NAN, 0.1]}, {}, "score is missing in 2 rows"),
    "null date": ({"s": [date(2024, 1, 1)] * 3 + [None]}, {}, "score is missing in 1 row"),
    "null and NaN outcomes": ({"y": [1, None, NAN, NAN]}, {}, "outcome is missing in 3 rows"),
    "blank labels": ({"y": ["yes", "", " ", None]}, {}, "outcome is missing in 3 rows"),
    "unknown labels": ({"y": ["won", "lost", "won", "lost"]}, {}, "labels 'lost', 'won'"),
    "labels 1 and 2": ({"y": [2, 1, 2, 1]}, {}, "labels 1, 2"),
    "absent label": ({}, {"positive": "won"}, "never occurs"),
    "no buyers": ({"y": [0, 0, 0, 0]}, {}, "no buyers"),
    "text scores": ({"s": ["1", "high", "high", "2"]}, {}, "2 rows cannot be read.*'high'"),
    "text weights": ({"w": ["1", "1,5", "2", "2"]}, {"weights": "w"}, "1 row cannot be read"),
    "missing weight": ({"w": [1, None, NAN, 1]}, {"weights": "w"}, "weight is missing in 2"),
    "negative and infinite weights": (
        {"w": [1, -1, INF, 1]},
        {"weights": "w"},
        "negative or infinite in 2",
    ),
    "zero weights": ({"w": [0, 0, 0, 0]}, {"weights": "w"}, "every count or weight is 0"),
    "missing value": ({"v": [NAN, None, 5, None]}, {"value": "v"}, "value is missing in 1 row"),
    "infinite value": ({"v": [INF, INF, -5, 0]}, {"value": "v"}, "value is infinite in 1 row"),
    "dates as weights": (
        {"w": DESCENDING_DATES},
        {"weights": "w"},
        "weight must be numbers.*holds dates",
    ),
    "times as values": ({"v": [datetime(2024, 1, 1)] * 4}, {"value": "v"}, "holds dates"),
    "dates as outcomes": ({"y": DESCENDING_DATES}, {}, "must say who bought, but it holds dates"),
    "decimal labels": ({"y": [Decimal("2.00"), Decimal("1.00")] * 2}, {}, "labels 1.0, 2.0"),
    "lists": ({"s": [[0.1, 0.9]] * 4}, {}, "score holds several entries"),
    "lists as outcomes": ({"y": [[1]] * 4}, {}, "outcome holds several entries"),
    "integers beyond 64 bits": ({"s": ["9" * 19, "1", "2", "3"]}, {}, "too long to rank exactly"),
    "misspelled column name": ({}, {"score": "S"}, "Did you mean 's'"),
    "a column instead of its name": ({}, {"score": [1, 2, 3, 4]}, "in quotes"),
    "invalid direction": ({}, {"best": "up"}, "best must be"),
    "no rows": ({"y": pa.array([], pa.int64()), "s": pa.array([], pa.float64())}, {}, "no rows"),
    "an id as the outcome": ({"y": range(12_000), "s": range(12_000)}, {}, "numbers 0, 1, 10, 100"),
}


@pytest.mark.parametrize(
    ("overrides", "options", "message"), INVALID_INPUTS.values(), ids=INVALID_INPUTS
)
def test_error_messages_match_pandas(to_engine, overrides, options, message):
    table = pa.table(BASE_COLUMNS | overrides)
    with pytest.raises(InputError, match=message) as engine_error:
        build_curve(to_engine(table), **options)
    with pytest.raises(InputError, match=message) as pandas_error:
        build_curve(table.to_pandas(), **options)
    assert str(engine_error.value) == str(pandas_error.value)


def test_more_than_max_labels_is_rejected(to_engine):
    with pytest.raises(InputError, match="more than 10,000 different labels"):
        build_curve(to_engine(pa.table({"y": range(12_000), "s": range(12_000)})), positive=7)


def test_ordered_categories_and_durations_keep_their_order():
    levels = ["low", "mid", "high"]
    grades = ["high", "low", "mid", "low"]
    rows = pd.DataFrame({"y": pd.Categorical(["yes", "no", "yes", "no"])})
    categorical_table = rows.assign(s=pd.Categorical(grades, levels, ordered=True))
    duration_table = pa.table(rows.assign(s=[timedelta(days) for days in (9, 1, 5, 1)]))
    with duckdb.connect() as connection:
        for frame in (
            pa.table(categorical_table),
            pl.DataFrame({"y": BASE_COLUMNS["y"], "s": pl.Series(grades, dtype=pl.Enum(levels))}),
            connection.from_df(categorical_table),
            duration_table,
            pl.DataFrame(duration_table),
            connection.from_arrow(duration_table),
        ):
            assert build_curve(frame).totals["customers"].tolist() == [0, 1, 2, 4]


def test_non_table_is_rejected():
    for not_a_table in "customers.parquet", BASE_COLUMNS, pl.Series([1, 0]), None:
        with pytest.raises(InputError, match="Expected a table"):
            build_curve(not_a_table)


@pytest.fixture
def skewed_rows(monkeypatch):
    """2,000 rows spanning 60 orders of magnitude, with one tie of 700. A bucket has 40 rows."""
    monkeypatch.setattr(engine_totals, "MAX_EXACT_SCORES", 200)
    monkeypatch.setattr(engine_totals, "BUCKET_COUNT", 50)
    rng = make_rng("skewed")
    scores = np.exp(rng.normal(0, 20, 2_000))
    scores[:700] = 1.0
    probabilities = np.where(scores > 1, 0.6, 0.2)
    return pd.DataFrame({"y": rng.random_sample(2_000) < probabilities, "s": scores})


def get_vertices(curve):
    return list(zip(curve.totals["customers"], curve.totals["buyers"], strict=True))


@pytest.mark.parametrize("best", ["high", "low"])
def test_bucketed_curve_is_within_documented_error(to_engine, skewed_rows, best):
    exact = build_curve(skewed_rows, best=best)
    bucketed = build_curve(to_engine(pa.table(skewed_rows)), best=best)
    assert (bucketed.row_count, bucketed.customers) == (2_000, 2_000)
    assert bucketed.buyers == skewed_rows["y"].sum()

    group_sizes = np.diff(bucketed.line.x)
    assert len(group_sizes) < 2 * 50
    # Every vertex is exact, so no tie was split, and the large tie is a group of its own.
    assert set(get_vertices(bucketed)) <= set(get_vertices(exact))
    assert np.sort(group_sizes)[-2:].tolist() == [40, 700]
    max_error = np.abs(bucketed.line.interpolate_y(exact.line.x) - exact.line.y).max()
    assert 0 < max_error <= 40 / 4

    reordered = build_curve(to_engine(pa.table(skewed_rows.sort_values("y"))), best=best)
    assert get_vertices(reordered) == get_vertices(bucketed)


def test_bucketing_preserves_weights_and_values(to_engine, skewed_rows):
    rows = skewed_rows.assign(w=np.arange(2_000) % 3, v=np.arange(2_000) % 7)
    exact = build_curve(rows, weights="w", value="v")
    bucketed = build_curve(to_engine(pa.table(rows)), weights="w", value="v")
    assert bucketed.row_count == exact.row_count
    vertex_indices = exact.line.x.searchsorted(bucketed.line.x)
    for name, total in exact.totals.items():
        assert bucketed.totals[name].tolist() == total[vertex_indices].tolist()


def test_curve_is_exact_up_to_max_exact_scores(to_engine, skewed_rows):
    rows = skewed_rows.assign(s=np.arange(2_000) % 200)
    assert_totals_match_pandas(to_engine, pa.table(rows))
    rows.loc[0, "s"] = 200
    assert len(build_curve(to_engine(pa.table(rows))).table(bins=None)) < 2 * 50


def test_pandas_input_does_not_import_engines():
    script = (
        "import sys, liftlab as ll\n"
        "ll.GainCurve.from_frame(ll.datasets.thirty_rows(), 'buyer', 'score')\n"
        "sys.exit(any(name in sys.modules for name in ('narwhals', 'polars', 'duckdb')))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_duckdb_reports_unparsable_value():
    """The value column's alias has an apostrophe, which older narwhals passes on as raw SQL."""
    rows = duckdb.sql(
        "select * from (values (1, 0.5, 'x'), (0, 0.2, '3')) rows(buyer, score, paid)"
    )
    with pytest.raises(InputError, match=r"buyer's value must be numbers.*'x'"):
        GainCurve.from_frame(rows, "buyer", "score", value="paid")
