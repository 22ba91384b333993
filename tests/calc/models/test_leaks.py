import datetime

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import liftlab as ll

CUSTOMERS = ll.datasets.bookbinders().head(2_000)
BOUGHT = CUSTOMERS["buyer"] == 1
IS_THIRD_BUYER = BOUGHT & (BOUGHT.cumsum() % 3 == 0)
DATES = pd.Series(pd.Timestamp("2026-01-01"), CUSTOMERS.index)


def find_leaks_with(**extra_columns):
    return ll.find_leaks(CUSTOMERS[["buyer", "last", "gender"]].assign(**extra_columns), "buyer")


def test_leaks_are_found_in_numbers_labels_and_missing_values():
    customers = CUSTOMERS.assign(
        name=CUSTOMERS["customer"].astype(str),
        owed=-CUSTOMERS["buyer"],
        status=np.where(BOUGHT, "active", "dormant"),
        shipped=DATES.where(BOUGHT),
    )
    leaks = ll.find_leaks(customers, "buyer")
    assert leaks.index.tolist() == ["owed", "status", "shipped", "customer"]
    assert ll.find_leaks(ll.datasets.charity(), "respond").index.tolist() == ["gift"]


@pytest.mark.parametrize(
    "column",
    [
        CUSTOMERS["total"].where(IS_THIRD_BUYER),
        CUSTOMERS["total"].where(IS_THIRD_BUYER, 0),
        CUSTOMERS["total"].where(IS_THIRD_BUYER, 999),
        CUSTOMERS["total"].where(IS_THIRD_BUYER, 0).astype(str) + " zł",
        CUSTOMERS["total"].astype(str).where(IS_THIRD_BUYER, "unknown"),
        CUSTOMERS["gender"].where(IS_THIRD_BUYER, ""),
        CUSTOMERS["gender"].where(~IS_THIRD_BUYER, "ordered"),
        DATES.where(IS_THIRD_BUYER),
        pd.Series([["atlas"] if is_filled else [] for is_filled in IS_THIRD_BUYER]),
    ],
)
def test_column_filled_for_a_third_of_the_buyers_is_a_leak(column):
    leaks = find_leaks_with(leak=column)
    assert leaks.index.tolist() == ["leak"]
    assert leaks["reason"]["leak"].startswith(f"All of the {IS_THIRD_BUYER.sum()} customers")


def test_column_filled_only_for_non_buyers_is_a_leak():
    leaks = find_leaks_with(refusal=CUSTOMERS["gender"].where(~BOUGHT & (CUSTOMERS.index % 4 == 0)))
    assert leaks["reason"]["refusal"].startswith("None of the")


def test_column_filled_for_three_buyers_is_not_significant():
    assert find_leaks_with(note=CUSTOMERS["gender"].where(BOUGHT & (BOUGHT.cumsum() < 4))).empty


def test_row_counter_is_found_after_shuffling_and_filtering():
    customers = CUSTOMERS[["buyer", "total"]].assign(n=CUSTOMERS.index + 1)
    leaks = ll.find_leaks(customers.sample(frac=0.7, random_state=0), "buyer")
    assert leaks.index.tolist() == ["n"]
    assert "numbers the rows" in leaks["reason"]["n"]


@pytest.mark.parametrize("name", ["Rank", "position"])
def test_shuffled_rank_is_not_a_row_counter(name):
    assert find_leaks_with(**{name: np.random.RandomState(0).permutation(2_000) + 1}).empty


def test_rank_in_a_file_sorted_by_rank_is_not_a_row_counter():
    assert find_leaks_with(Rank=np.arange(2_000) + 1).empty


@pytest.mark.parametrize("is_numbered_after_sorting", [False, True])
def test_row_counter_is_found_in_a_file_sorted_by_outcome(is_numbered_after_sorting):
    customers = CUSTOMERS[["buyer"]].assign(n=range(2_000))
    customers = customers.sort_values("buyer", kind="stable", ignore_index=True)
    if is_numbered_after_sorting:
        customers["n"] = range(2_000)
    assert "numbers the rows" in ll.find_leaks(customers, "buyer")["reason"]["n"]


def test_moderately_high_auc_is_reported_as_possibly_legitimate():
    leaks = find_leaks_with(strong=np.random.RandomState(0).randn(2_000) + 1.5 * BOUGHT)
    assert leaks["auc"]["strong"] == approx(0.856, abs=0.03)  # the normal CDF at 1.5 / √2
    assert "may be honest" in leaks["reason"]["strong"]


@pytest.mark.parametrize("read_options", [{}, {"dtype_backend": "pyarrow"}])
def test_every_column_type_is_accepted(tmp_path, read_options):
    path = tmp_path / "customers.parquet"
    row_numbers = CUSTOMERS.index
    CUSTOMERS[["buyer"]].assign(
        tags=[["a", "b"][: row % 3] if row % 7 else None for row in row_numbers],
        address=[{"floor": row % 3} for row in row_numbers],
        day="24/06/2022",
        expiry=datetime.date.max,
        blank=None,
        never=pd.NaT,
        ratio=np.where(row_numbers % 2, np.inf, 1),
        paid=(CUSTOMERS["total"] * BOUGHT).astype(str).where(row_numbers > 0, "unknown"),
    ).to_parquet(path)
    assert ll.find_leaks(pd.read_parquet(path, **read_options), "buyer").index.tolist() == ["paid"]
