"""The simulated customers reproduce the published statistics, which are hard-coded here."""

import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from liftlab import GainCurve, datasets
from liftlab.datasets import resources

CATEGORIES = ["child", "youth", "cook", "do_it", "reference", "art", "geog"]
PUBLISHED_DEPTHS = [0.2, 0.27, 0.5]
PUBLISHED_GAINS = [0.38, 0.5, 0.8]
BOOKBINDERS_COST = 0.5
BOOKBINDERS_MARGIN = 6
BREAK_EVEN_RATE = BOOKBINDERS_COST / BOOKBINDERS_MARGIN


@pytest.fixture(scope="module")
def bookbinders():
    return datasets.bookbinders()


@pytest.fixture(scope="module")
def targeting():
    return datasets.targeting(propensity=True)


def parse_integers(text):
    return [int(token) for token in text.split()]


def count_by_group(rows, group_keys):
    """Return the group labels, the customers per group and the buyers per group."""
    groups = rows["buyer"].groupby(group_keys)
    return groups.size().index.tolist(), groups.size().tolist(), groups.sum().tolist()


def assign_mean_rank_bins(scores, bin_count):
    """Apply Mason's rule, with the lowest scores in bin 1."""
    return (scores.rank() * bin_count // (len(scores) + 1) + 1).astype(int)


def fit_logistic_regression(predictors, bought):
    return LogisticRegression(C=1e12, solver="newton-cholesky").fit(predictors, bought)


def compute_profit(mailed_rows):
    return BOOKBINDERS_MARGIN * mailed_rows["buyer"].sum() - BOOKBINDERS_COST * len(mailed_rows)


def test_recency_tally_is_exact(bookbinders):
    assert count_by_group(bookbinders, bookbinders["last"]) == (
        list(range(1, 36, 2)),
        parse_integers(
            "3748 3760 3664 3820 6254 6158 6229 6184 1082 1000 1106 1105 1053 1094 1069 1068 "
            "1079 527"
        ),
        parse_integers("670 561 497 459 638 521 474 389 56 37 45 39 26 33 35 16 19 7"),
    )


def test_frequency_tally_is_exact(bookbinders):
    assert count_by_group(bookbinders, bookbinders["purch"]) == (
        list(range(1, 13)),
        parse_integers("15120 14935 2019 1963 2018 1984 2058 1955 1945 1968 2033 2002"),
        parse_integers("924 1071 181 163 208 245 240 235 301 275 337 342"),
    )


def test_monetary_deciles_are_exact(bookbinders):
    decile = assign_mean_rank_bins(-bookbinders["total"], 10)
    assert count_by_group(bookbinders, decile) == (
        list(range(1, 11)),
        parse_integers("5008 4954 5017 5073 4983 4937 4972 4994 5090 4972"),
        parse_integers("745 492 514 492 440 433 435 348 329 294"),
    )
    spent = bookbinders["total"].groupby(decile)
    assert spent.min().tolist() == parse_integers("338 299 269 239 209 179 147 111 70 15")
    assert spent.max().tolist() == parse_integers("479 337 298 268 238 208 178 146 110 69")


def test_gender_counts_are_exact(bookbinders):
    assert count_by_group(bookbinders, bookbinders["gender"]) == (
        ["F", "M"],
        [33_302, 16_698],
        [2_389, 2_133],
    )


def test_categories_and_correlations_match_published_values(bookbinders):
    assert bookbinders[CATEGORIES].sum(axis=1).equals(bookbinders["purch"])
    non_buyer_means = [0.85, 0.39, 0.93, 0.47, 0.30, 0.33, 0.50]
    buyer_means = [0.94, 0.44, 0.96, 0.43, 0.45, 0.99, 0.99]
    np.testing.assert_allclose(
        bookbinders.groupby("buyer")[CATEGORIES].mean(), [non_buyer_means, buyer_means], atol=0.05
    )
    np.testing.assert_allclose(
        bookbinders[["last", "purch", "total"]].corr("spearman"),
        [[1, 0, 0], [0, 1, 0.45], [0, 0.45, 1]],
        atol=0.015,
    )


def test_logistic_regression_matches_published_values(bookbinders):
    predictors = bookbinders[["last", "total", *CATEGORIES]].assign(
        male=bookbinders["gender"] == "M"
    )
    model = fit_logistic_regression(predictors, bookbinders["buyer"])
    published = [-0.095, 0.0011, -0.186, -0.113, -0.270, -0.539, 0.235, 1.156, 0.574, 0.761]
    np.testing.assert_allclose(model.coef_[0], published, rtol=0.2)
    assert model.intercept_[0] == pytest.approx(-2.361, abs=0.1)
    score = model.predict_proba(predictors)[:, 1]
    assert GainCurve.from_scores(bookbinders["buyer"], score).auc == pytest.approx(0.812, abs=0.005)
    assert compute_profit(bookbinders[score > BREAK_EVEN_RATE]) == pytest.approx(12_158, rel=0.02)


def test_rfm_profit_matches_published_values(bookbinders):
    rfm_bins = [
        assign_mean_rank_bins(key, 5)
        for key in (bookbinders["last"], -bookbinders["purch"], -bookbinders["total"])
    ]
    cell_rates = bookbinders["buyer"].groupby(rfm_bins).transform("mean")
    mailed_rows = bookbinders[cell_rates > BREAK_EVEN_RATE]
    assert compute_profit(mailed_rows) == pytest.approx(7_904, rel=0.02)


def test_columns_are_uncorrelated_with_row_order(bookbinders, targeting):
    for rows in bookbinders.drop(columns="customer"), targeting:
        values = pd.get_dummies(rows).astype(float).reset_index(drop=True)
        threshold = 4 / np.sqrt(len(values))  # four standard errors of a zero correlation
        assert values.corrwith(values.index.to_series()).abs().max() < threshold
        assert values.corrwith(values.shift()).abs().max() < threshold


def test_later_mailing_has_lower_response_rate_and_recency_auc(bookbinders):
    later = datasets.bookbinders_later()
    assert later.dtypes.equals(bookbinders.dtypes)
    assert pd.concat([bookbinders, later])["customer"].nunique() == 70_000
    first_curve = GainCurve.from_frame(bookbinders, "buyer", "last", best="low")
    later_curve = GainCurve.from_frame(later, "buyer", "last", best="low")
    assert later_curve.response_rate < 0.8 * first_curve.response_rate
    assert 0.55 < later_curve.auc < first_curve.auc - 0.04


def test_targeting_has_train_test_and_database_samples(targeting):
    assert count_by_group(targeting, targeting["sample"]) == (
        ["database", "test", "train"],
        [200_000, 1_000, 1_000],
        [pytest.approx(10_000, abs=300), 50, 50],
    )
    assert targeting.index.name == "customer"
    assert datasets.targeting().equals(targeting.drop(columns="propensity"))


def test_true_propensity_reproduces_published_gains(targeting):
    database = targeting[targeting["sample"] == "database"].sort_values(
        "propensity", ascending=False
    )
    for column in "propensity", "buyer":  # expected buyers, then sampled buyers
        gains = database[column].cumsum() / database[column].sum()
        actual = gains.iloc[[39_999, 53_999, 99_999]].tolist()
        assert actual == pytest.approx(PUBLISHED_GAINS, abs=0.01)


def test_trained_model_approaches_published_gains_but_not_oracle_auc(targeting):
    predictors = pd.get_dummies(targeting.loc[:, "title":"wages"], drop_first=True)
    is_train = targeting["sample"] == "train"
    model = fit_logistic_regression(predictors[is_train], targeting["buyer"][is_train])
    database = targeting.assign(score=model.decision_function(predictors))
    database = database[database["sample"] == "database"]
    trained_curve = GainCurve.from_frame(database, "buyer", "score")
    oracle_curve = GainCurve.from_frame(database, "buyer", "propensity")
    assert trained_curve.gain_at(PUBLISHED_DEPTHS) == pytest.approx(PUBLISHED_GAINS, abs=0.04)
    assert trained_curve.auc < oracle_curve.auc


@pytest.mark.parametrize(
    ("script_name", "function_name", "csv_stem"),
    [
        ("simulate_bookbinders.py", "simulate_first_mailing", "bookbinders_simulated"),
        ("simulate_bookbinders.py", "simulate_later_mailing", "bookbinders_later_simulated"),
        ("simulate_targeting.py", "simulate_customers", "targeting_simulated"),
    ],
)
def test_script_reproduces_committed_csv(script_name, function_name, csv_stem):
    script_globals = runpy.run_path(str(resources.get_resource_directory("data") / script_name))
    generated = script_globals[function_name]()
    generated = generated.reset_index(drop=generated.index.name is None)
    committed = resources.load_csv(csv_stem, keep_default_na=False)
    assert generated.columns.tolist() == committed.columns.tolist()
    assert (generated == committed).all(axis=None)
