"""Separation, against 2 x 2 tables with half a customer added by hand."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import liftlab as ll


def build_customers(flagged_buyers, flagged_count, other_buyers, other_count):
    counts = [flagged_buyers, flagged_count - flagged_buyers]
    counts += [other_buyers, other_count - other_buyers]
    return pd.DataFrame(
        {"flag": np.repeat([1, 1, 0, 0], counts), "buyer": np.repeat([1, 0, 1, 0], counts)}
    )


@pytest.mark.parametrize(
    ("labels", "row_label"), [({1: 1, 0: 0}, "flag"), ({1: "gold", 0: "plain"}, "flag: gold")]
)
def test_flag_with_only_buyers_has_an_interval_above_one(labels, row_label):
    customers = build_customers(20, 20, 20, 200)
    customers["flag"] = customers["flag"].map(labels)
    model = ll.ScoringModel.from_frame(customers, "buyer", ["flag"])
    odds_ratio, low, high = model.table().loc[row_label, ["odds_ratio", "low", "high"]]
    standard_error = np.sqrt(1 / 20.5 + 1 / 0.5 + 1 / 20 + 1 / 180)
    assert low == approx(41 * 9 * np.exp(-1.959964 * standard_error), rel=1e-3)  # the exact is 39
    assert low < odds_ratio < high == np.inf
    added_buyers = 0.5 * 40 / 180
    expected_scores = [(20 + added_buyers) / (20.5 + added_buyers), 0.1]
    assert model.score(customers).iloc[[0, -1]].tolist() == approx(expected_scores, rel=1e-4)


@pytest.mark.parametrize("other_count", [2_000, 200_000])
def test_small_group_with_no_buyers_scores_below_the_rest(other_count):
    customers = build_customers(0, 10, other_count // 50, other_count)
    model = ll.ScoringModel.from_frame(customers, "buyer", ["flag"])
    flagged_score, other_score = model.score(customers).iloc[[0, -1]]
    assert 0.01 < flagged_score < other_score == approx(0.02, rel=1e-4)
    low, high = model.table().loc["flag", ["low", "high"]]
    assert low == 0
    assert 22 < high < 50  # the exact limit is about 22


def test_separated_baseline_leaves_the_other_categories_at_their_response_rates():
    shops = pd.Categorical(np.repeat(range(20), [200] + [20] * 19))  # wide enough to be sparse
    customers = pd.DataFrame({"shop": shops, "buyer": [0] * 200 + [1, 0, 0, 0] * 95})
    model = ll.ScoringModel.from_frame(customers, "buyer", ["shop"])
    scores = model.score(customers)
    assert 0.001 < scores[0] < 0.005
    np.testing.assert_allclose(scores[200:], 0.25, atol=1e-4)
    table = model.table()[1:]
    assert (table["low"] > 1).all()
    assert np.isinf(table["high"]).all()


def test_separated_flag_does_not_change_another_predictors_odds_ratio():
    customers = build_customers(20, 20, 100, 1_000)
    customers["age"] = np.random.default_rng(0).normal(40, 10, len(customers))
    table = ll.ScoringModel.from_frame(customers, "buyer", ["age", "flag"]).table()
    expected = ll.ScoringModel.from_frame(customers[20:], "buyer", ["age"]).table()
    pd.testing.assert_frame_equal(table[:1], expected, rtol=2e-3)
