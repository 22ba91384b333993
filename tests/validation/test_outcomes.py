"""Which labels mean bought, in memory and in each query engine."""

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import liftlab as ll

TABLE_CONSTRUCTORS = {
    "pandas": pd.DataFrame,
    "polars": pl.DataFrame,
    "pyarrow": pa.table,
    "duckdb": lambda columns: duckdb.from_arrow(pa.table(columns)),
}


@pytest.fixture(params=TABLE_CONSTRUCTORS)
def count_buyers(request):
    """A function that counts the buyers in a list of labels, using one table library."""
    make_table = TABLE_CONSTRUCTORS[request.param]

    def count_table_buyers(labels, positive=None):
        table = make_table({"bought": labels, "score": list(range(len(labels)))})
        return ll.GainCurve.from_frame(table, "bought", "score", positive=positive).buyers

    return count_table_buyers


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ([True, False, False], None),
        (["YES", "no", " No"], None),
        (pd.array([1, 0, 0], dtype="Int64"), None),
        (pd.Categorical(["yes", "no", "no"]), None),
        ([2, 1, 1], 2),
        (["Bought", "passed", "away"], "bought"),
    ],
)
def test_positive_label_is_recognised(labels, positive):
    assert ll.GainCurve.from_scores(labels, [3, 2, 1], positive=positive).gain_at(1 / 3) == 1


@pytest.mark.parametrize(
    ("labels", "positive", "message"),
    [
        (["bought", "passed"], None, "'bought', 'passed'"),
        (["bought", "passed"], "sold", "'bought', 'passed'"),
        ([1, 2], None, "positive="),
    ],
)
def test_unknown_positive_label_is_rejected(labels, positive, message):
    with pytest.raises(ll.InputError, match=message):
        ll.GainCurve.from_scores(labels, [2, 1], positive=positive)


def test_y_is_equivalent_to_yes(count_buyers):
    assert count_buyers(["Y", "N", "n", "y", "N"]) == 2
    assert count_buyers(["Y", "Yes", "N"], "Y") == 2


def test_missing_value_markers_are_rejected(count_buyers):
    with pytest.raises(ll.InputError, match="missing in 2 rows"):
        count_buyers(["Y", "Yes", "N", "NULL", "n/a"], "Y")


@pytest.mark.parametrize("label_type", [int, float, str])
def test_order_counts_require_more_than_0_or_list_of_codes(count_buyers, label_type):
    order_counts = [label_type(count) for count in (0, 1, 2, 3, 0, 1)]
    for positive in None, 1:
        with pytest.raises(ll.InputError, match='positive="more than 0"'):
            count_buyers(order_counts, positive)
    assert count_buyers(order_counts, "more than 0") == 4
    assert count_buyers(order_counts, [1]) == 2
    with pytest.raises(ll.InputError, match="missing in 1 row"):
        count_buyers([*order_counts, None], "more than 0")


def test_more_than_0_has_no_limit_on_distinct_amounts(count_buyers):
    amounts = [cents / 100 for cents in range(-5, 12_001)]
    assert count_buyers(amounts, "more than 0") == 12_000


def test_who_bought_preserves_missing_values_and_index():
    labels = pd.Series(["Y", "NULL", "Yes", None, "N", " n/a"], index=list("abcdef"))
    expected = pd.Series([1, np.nan, 1, np.nan, 0, np.nan], index=labels.index)
    pd.testing.assert_series_equal(ll.who_bought(labels, positive="Y"), expected)
    assert ll.who_bought([None, None]).isna().all()


def test_none_is_valid_label_for_control_group():
    groups = ["mail", "None"] * 2
    curve = ll.UpliftCurve.from_scores([1, 0, 1, 0], [1] * 4, groups, treatment="mail")
    assert curve.qini_at(1) == 2
