"""The regressions, against scikit-learn's solvers and against observed response rates."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import LinearRegression, LogisticRegression

import liftlab as ll
from tests.calc.models.support import measure_peak_bytes

DISTRIBUTIONS = {
    "normal": lambda rng, size: rng.normal(size=size),
    "skewed": lambda rng, size: rng.lognormal(3, 2.5, size),
    "large offset": lambda rng, size: 1.7e9 + rng.normal(size=size),
    "small scale": lambda rng, size: 1e-9 * rng.normal(size=size),
    "one outlier": lambda rng, size: np.append(rng.normal(size=size - 1), 30),
}


def simulate_customers(distribution, row_count):
    """Return customers, and their design matrix for scikit-learn."""
    rng = np.random.default_rng(row_count)
    x = pd.Series(DISTRIBUTIONS[distribution](rng, row_count))
    customers = pd.DataFrame({"x": x, "shop": rng.choice([*"abc"], row_count)})
    standardized_x = (x - x.mean()) / x.std(ddof=0)
    signal = standardized_x.rank(pct=True) + (customers["shop"] == "b")
    customers["buyer"] = rng.random(row_count) < 0.05 + 0.3 * signal
    customers["spent"] = 1e6 + 20 * signal + rng.normal(size=row_count)
    one_hot = pd.get_dummies(customers["shop"], dtype=float, drop_first=True)
    return customers, one_hot.assign(x=standardized_x)


@pytest.mark.parametrize("row_count", [60, 40_000])
@pytest.mark.parametrize("distribution", DISTRIBUTIONS)
def test_logistic_and_linear_regression_match_scikit_learn(distribution, row_count):
    customers, matrix = simulate_customers(distribution, row_count)

    reference = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-11)
    expected_scores = reference.fit(matrix, customers["buyer"]).predict_proba(matrix)[:, 1]
    scores = ll.ScoringModel.from_frame(customers, "buyer", ["x", "shop"]).score(customers)
    np.testing.assert_allclose(scores, expected_scores, atol=1e-6)

    expected_amounts = LinearRegression().fit(matrix, customers["spent"]).predict(matrix)
    amounts = ll.AmountModel.from_frame(customers, "spent", ["x", "shop"]).score(customers)
    np.testing.assert_allclose(amounts, expected_amounts, rtol=0, atol=1e-3)


@pytest.mark.parametrize("row_count", [300, 40_000])
@pytest.mark.parametrize("outlier", [999, 2_999])
def test_one_buyer_with_an_extreme_value_does_not_change_the_coefficient(outlier, row_count):
    """Any positive coefficient fits that buyer, so the maximum likelihood fit ignores them."""
    rng = np.random.default_rng(row_count)
    customers = pd.DataFrame({"orders": rng.poisson(3, row_count)})
    customers["buyer"] = rng.random(row_count) < 0.05 + 0.05 * customers["orders"]
    expected = ll.ScoringModel.from_frame(customers, "buyer", ["orders"]).table()
    customers.loc[row_count] = [outlier, True]
    actual = ll.ScoringModel.from_frame(customers, "buyer", ["orders"]).table()
    pd.testing.assert_frame_equal(actual, expected, rtol=1e-3)


def test_outlier_that_contradicts_one_predictor_does_not_hide_another():
    rng = np.random.default_rng(0)
    customers = pd.DataFrame({"orders": rng.poisson(3, 300), "returns": rng.poisson(3, 300)})
    customers["buyer"] = rng.random(300) < 0.5 + 0.05 * (customers["orders"] - customers["returns"])
    expected = ll.ScoringModel.from_frame(customers, "buyer", ["orders"]).table()
    customers.loc[300] = [2_999, 3, True]
    customers.loc[301] = [3, 2_999, True]
    actual = ll.ScoringModel.from_frame(customers, "buyer", ["orders", "returns"]).table()
    assert actual["odds_ratio"].tolist() == approx([expected["odds_ratio"].iloc[0], 1], rel=0.01)
    reference = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-11)
    reference.fit(customers[["orders", "returns"]], customers["buyer"])
    np.testing.assert_allclose(actual["odds_ratio"], np.exp(reference.coef_[0]), rtol=1e-5)


def test_rare_category_with_a_high_response_rate_converges():
    """From the base rate of 1 in 1,000, the first Newton step overshoots."""
    customers = pd.DataFrame(
        {
            "club": np.repeat(["out", "in"], [20_000, 60]),
            "buyer": np.repeat([1, 0, 1, 0], [20, 19_980, 30, 30]),
        }
    )
    scores = ll.ScoringModel.from_frame(customers, "buyer", ["club"]).score(customers)
    assert scores.iloc[[0, -1]].tolist() == approx([0.001, 0.5], rel=0.01)


def test_complete_separation_and_a_constant_predictor_converge():
    customers = pd.DataFrame({"x": range(100), "fee": 0.1, "buyer": np.repeat([0, 1], 50)})
    customers.loc[::7, "fee"] = np.nan
    model = ll.ScoringModel.from_frame(customers, "buyer", ["x", "fee"])
    scores = model.score(customers)
    assert ((scores > 0.5) == customers["buyer"]).all()
    assert model.score(customers.assign(fee=2 * customers["fee"])).equals(scores)
    assert np.isnan(model.table().loc["fee", "odds_ratio"])


def test_fitting_does_not_one_hot_encode_all_rows_in_memory():
    rng = np.random.default_rng(0)
    customers = pd.DataFrame(
        {column: pd.Categorical(rng.integers(25, size=60_000)) for column in range(6)}
    )
    customers["buyer"] = rng.random(len(customers)) < 0.1
    peak_bytes = measure_peak_bytes(ll.ScoringModel.from_frame, customers, "buyer", range(6))
    assert peak_bytes < 600 * len(customers)  # a dense row takes 1,200 bytes


def test_effect_of_the_difference_between_correlated_predictors_is_not_shrunk():
    """The reference is fitted on `before` and the difference, which are uncorrelated."""
    rng = np.random.default_rng(0)
    before = rng.lognormal(7, 1.5, 2_000)
    difference = rng.exponential(20, 2_000)
    bought = rng.random(2_000) < 1 / (1 + np.exp(3.5 - 0.04 * difference))
    customers = pd.DataFrame({"before": before, "now": before + difference, "buyer": bought})
    matrix = np.column_stack([before / 1_000, difference])
    reference = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-11).fit(matrix, bought)

    model = ll.ScoringModel.from_frame(customers, "buyer", ["before", "now"])
    odds_ratio, low, high = model.table().loc["now", ["odds_ratio", "low", "high"]]
    assert odds_ratio == approx(np.exp(reference.coef_[0, 1]), rel=1e-6)
    assert 1.02 < low < np.exp(0.04) < high
    expected_scores = reference.predict_proba(matrix)[:, 1]
    np.testing.assert_allclose(model.score(customers), expected_scores, atol=1e-6)


def test_redundant_columns_change_no_score_in_any_order():
    customers, _ = simulate_customers("normal", 500)
    customers["y"] = np.random.default_rng(0).poisson(3, 500)
    customers = customers.assign(total=customers["x"] + customers["y"], branch=customers["shop"])
    predictors = ["x", "y", "shop", "total", "branch"]
    prospects = customers.assign(total=customers["total"] + 1)  # no longer the sum
    for model_class, target in (ll.ScoringModel, "buyer"), (ll.AmountModel, "spent"):
        expected = model_class.from_frame(customers, target, predictors[:3]).score(customers)
        model = model_class.from_frame(customers, target, predictors)
        reordered = model_class.from_frame(customers, target, predictors[::-1])
        np.testing.assert_allclose(model.score(customers), expected, rtol=0, atol=1e-5)
        np.testing.assert_allclose(
            model.score(prospects), reordered.score(prospects), rtol=0, atol=1e-5
        )


def test_sparse_fits_give_each_category_its_mean():
    rng = np.random.default_rng(0)
    customers = pd.DataFrame({"shop": pd.Categorical(rng.integers(25, size=3_000))})
    customers = customers.assign(buyer=rng.random(3_000) < 0.3, spent=rng.lognormal(3, 1, 3_000))
    for model_class, target in (ll.ScoringModel, "buyer"), (ll.AmountModel, "spent"):
        scores = model_class.from_frame(customers, target, ["shop"]).score(customers)
        expected = customers.groupby("shop", observed=True)[target].transform("mean")
        np.testing.assert_allclose(scores, expected, atol=1e-6)


def test_missing_values_are_imputed_with_the_median():
    customers = pd.DataFrame({"orders": [1, 2, 3, 4, 40] * 8, "buyer": [0, 1, 0, 1] * 10})
    model = ll.ScoringModel.from_frame(customers, "buyer", ["orders"])
    with pytest.warns(UserWarning, match="blank"):
        encoded = model.estimator[0].transform(pd.DataFrame({"orders": [None, 1, 2, 3, 4]}))
    assert encoded[0, 0] == 3
