import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import liftlab as ll
from tests.calc.models.support import measure_peak_bytes

CUSTOMERS = ll.datasets.bookbinders()
SAMPLE = CUSTOMERS.head(2_000)
BOOK_CATEGORIES = ["child", "youth", "cook", "do_it", "reference", "art", "geog"]
PREDICTORS = ["last", "total", "gender", *BOOK_CATEGORIES]


def test_logistic_score_of_a_category_is_its_response_rate():
    scores = ll.ScoringModel.from_frame(CUSTOMERS, "buyer", ["gender"]).score(CUSTOMERS)
    mean_scores = scores.groupby(CUSTOMERS["gender"]).mean()
    assert mean_scores.tolist() == approx([2389 / 33302, 2133 / 16698], rel=1e-4)
    assert scores.nunique() == 2


def test_trees_overfit_as_lesson_8_states():
    """nbval skips the lesson's cell, since trees differ between scikit-learn versions."""
    train, holdout = ll.split(CUSTOMERS, "buyer")
    cost, margin = 0.5, 6

    def compute_profits(method):
        model = ll.ScoringModel.from_frame(train, "buyer", PREDICTORS, method=method)
        profits = []
        for customers in train, holdout:
            mailed = customers[model.score(customers) > cost / margin]
            profits.append(margin * mailed["buyer"].sum() - cost * len(mailed))
        return profits

    logistic_train, logistic_holdout = compute_profits("logistic")
    trees_train, trees_holdout = compute_profits("trees")
    assert [logistic_train, logistic_holdout] == approx([6_145, 5_866], abs=15)
    assert [trees_train, trees_holdout] == approx([6_520, 5_840], abs=200)
    assert trees_train > logistic_train + 200
    assert trees_holdout < logistic_holdout + 50


def test_cross_validated_auc_on_noise_is_one_half():
    noise = pd.DataFrame(np.random.RandomState(0).rand(2_000, 6)).assign(buyer=SAMPLE["buyer"])
    out_of_fold = ll.cross_validated_scores(noise, "buyer", range(6), method="trees")
    in_sample = ll.ScoringModel.from_frame(noise, "buyer", range(6), method="trees").score(noise)
    assert ll.GainCurve.from_scores(noise["buyer"], out_of_fold).auc == approx(0.5, abs=0.07)
    assert ll.GainCurve.from_scores(noise["buyer"], in_sample).auc > 0.8


def test_cross_validated_scores_ignore_row_order():
    scores = ll.cross_validated_scores(SAMPLE, "buyer", PREDICTORS)
    from_reversed = ll.cross_validated_scores(SAMPLE[::-1], "buyer", PREDICTORS)
    is_unique = ~SAMPLE.duplicated([*PREDICTORS, "buyer"], keep=False)  # duplicates may swap folds
    assert scores[is_unique].equals(from_reversed[::-1][is_unique])


def test_scoring_handles_missing_values_spellings_and_unseen_labels():
    train = SAMPLE.assign(last=SAMPLE["last"].shift())
    model = ll.ScoringModel.from_frame(train, "buyer", ["last", "gender"])
    prospects = pd.DataFrame({"last": [3, 3, None, 3], "gender": ["M", " m", "F", "X"]})
    with pytest.warns(UserWarning) as caught:
        scores = model.score(prospects)
    assert "blank in 1 of 4" in str(caught[0].message)
    assert "'X'" in str(caught[1].message)
    assert scores[0] == scores[1]
    assert scores.between(0, 1).all()
    with pytest.raises(ll.InputError, match="'last' must be numbers"):
        model.score(pd.DataFrame({"last": ["soon"], "gender": ["M"]}))


@pytest.mark.parametrize(
    ("customers", "predictors", "message"),
    [
        (SAMPLE, ["buyer"], "is the outcome"),
        (SAMPLE, [], "Choose from 1"),
        (SAMPLE[:8], ["art"], "at least 5"),
    ],
)
def test_invalid_training_data_raises_input_error(customers, predictors, message):
    with pytest.raises(ll.InputError, match=message):
        ll.ScoringModel.from_frame(customers, "buyer", predictors)


def test_estimator_coefficients_are_per_unit_of_the_predictor():
    """The reference is unpenalized Newton's method."""
    is_male = CUSTOMERS["gender"] == "M"
    matrix = np.column_stack([np.ones(len(CUSTOMERS)), CUSTOMERS["total"], is_male])
    weights = np.zeros(3)
    for _ in range(10):
        probabilities = 1 / (1 + np.exp(-matrix @ weights))
        hessian = matrix.T * (probabilities * (1 - probabilities)) @ matrix
        weights += np.linalg.solve(hessian, matrix.T @ (CUSTOMERS["buyer"] - probabilities))

    model = ll.ScoringModel.from_frame(CUSTOMERS, "buyer", ["total", "gender"])
    pipeline = pickle.loads(pickle.dumps(model)).estimator
    names = pipeline[0].get_feature_names_out()
    coefficients = dict(zip(names, pipeline[-1].coef_[0], strict=True))
    expected = {"total": weights[1], "gender: F": 0, "gender: M": weights[2]}
    assert coefficients == approx(expected, rel=1e-3)
    expected_probabilities = 1 / (1 + np.exp(-matrix @ weights))
    assert pipeline.predict_proba(CUSTOMERS)[:, 1] == approx(expected_probabilities, rel=1e-3)


def test_scoring_does_not_one_hot_encode_all_rows_in_memory():
    rng = np.random.RandomState(0)
    labels = [f"label {chr(65 + code)}{code}" for code in range(30)]
    customers = pd.DataFrame(
        {
            column: pd.Categorical.from_codes(rng.randint(30, size=60_000), labels)
            for column in range(15)
        }
    )
    train = customers[:2_000].assign(buyer=SAMPLE["buyer"])
    model = ll.ScoringModel.from_frame(train, "buyer", range(15))
    peak_bytes = measure_peak_bytes(model.score, customers)
    assert peak_bytes < 500 * len(customers)  # an encoded row takes 3,600 bytes
    assert model.score(customers)[-9:].tolist() == approx(model.score(customers[-9:]).tolist())


def test_warm_started_fit_gives_each_category_its_response_rate():
    rng = np.random.default_rng(0)
    codes = rng.choice(4, 60_000, p=[0.5, 0.3, 0.199, 0.001])  # enough rows for a warm start
    bought = rng.random(len(codes)) < 0.2 + 0.1 * codes
    customers = pd.DataFrame({"group": np.array([*"abcd"])[codes], "buyer": bought})
    scores = ll.ScoringModel.from_frame(customers, "buyer", ["group"]).score(customers)
    expected = customers.groupby("group")["buyer"].transform("mean")
    np.testing.assert_allclose(scores, expected, atol=2e-4)
