"""`GainCurve.in_sample`, for the scores of liftlab's models on simulated customers."""

import gc
import io
import weakref

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import liftlab as ll

PREDICTORS = ["recency", "frequency", "monetary"]


def simulate_customers(seed, row_count=3000, response_rate=0.1):
    rng = np.random.default_rng(seed)
    customers = pd.DataFrame(
        {
            "recency": rng.integers(1, 36, row_count),
            "frequency": rng.integers(1, 12, row_count),
            "monetary": rng.lognormal(4, 1, row_count).round(2),
            "buyer": rng.random(row_count) < response_rate,
        }
    )
    return customers.assign(spent=customers["buyer"] * rng.uniform(10, 90, row_count))


def fit_model(method, customers):
    if method == "rfm":
        return ll.RFM.from_frame(customers, "buyer", **{name: name for name in PREDICTORS})
    return ll.ScoringModel.from_frame(customers, "buyer", PREDICTORS, method=method)


def is_in_sample(customers, scores):
    return ll.GainCurve.from_scores(customers["buyer"], scores).in_sample


TRAIN = simulate_customers(0)
HOLDOUT = simulate_customers(1)


@pytest.fixture(scope="module", params=["logistic", "trees", "rfm"])
def model(request):
    return fit_model(request.param, TRAIN)


def test_training_scores_are_detected_by_every_constructor(model):
    rows = TRAIN.assign(score=model.score(TRAIN)).sort_values("score").reset_index(drop=True)
    curves = [
        ll.GainCurve.from_scores(rows["buyer"].tolist(), rows["score"].to_numpy()),
        ll.GainCurve.from_frame(rows, "buyer", "score", value="spent"),
        ll.GainCurve.from_frame(rows, "buyer", "score").correct_oversampling(0.01),
        ll.GainCurve.from_frame(pd.read_csv(io.StringIO(rows.to_csv())), "buyer", "score"),
        ll.CutOffs.from_scores(rows["buyer"], rows["score"]).curve,
    ]
    assert all(curve.in_sample for curve in curves)


@pytest.mark.parametrize("to_engine", [pl.LazyFrame, pa.table])
@pytest.mark.parametrize("options", [{}, {"weights": "monetary", "value": "spent"}])
def test_query_engines_distinguish_training_scores_from_a_holdout(model, to_engine, options):
    for customers, expected in [(TRAIN, True), (HOLDOUT, False)]:
        table = to_engine(customers.assign(score=model.score(customers)).to_dict("list"))
        assert ll.GainCurve.from_frame(table, "buyer", "score", **options).in_sample is expected


def test_table_that_is_largely_the_training_set_is_detected(model):
    for rows in [TRAIN.iloc[:2700], pd.concat([TRAIN, HOLDOUT.iloc[:600]], ignore_index=True)]:
        assert is_in_sample(rows, model.score(rows))


def test_parts_of_one_scored_table_are_distinguished(model):
    rows = pd.concat([TRAIN, HOLDOUT], ignore_index=True)
    scores = model.score(rows)
    assert is_in_sample(rows[:3000], scores[:3000])
    assert not is_in_sample(rows[3000:], scores[3000:])


def test_forecast_from_training_scores_requires_a_holdout(model):
    curve = ll.GainCurve.from_scores(TRAIN["buyer"], model.score(TRAIN))
    plan = ll.Campaign(curve, cost=1, margin=10).best()
    with pytest.raises(ll.InputError, match="needs a holdout"):
        _ = plan.expected_profit


def test_cross_validated_scores_are_not_in_sample(model):
    assert not is_in_sample(TRAIN, ll.cross_validated_scores(TRAIN, "buyer", PREDICTORS))


@pytest.mark.parametrize("method", ["logistic", "rfm"])
def test_holdout_with_duplicate_rows_is_not_in_sample(method):
    train, holdout = ll.split(pd.concat([simulate_customers(2, 1000)] * 3), "buyer")
    assert not is_in_sample(holdout, fit_model(method, train).score(holdout))


def test_holdout_with_the_same_counts_of_two_scores_is_not_in_sample():
    rows = pd.DataFrame({"member": [1, 1, 0, 0, 0, 0] * 50, "buyer": [1, 0, 1, 0, 0, 0] * 50})
    model = ll.ScoringModel.from_frame(rows[:150], "buyer", ["member"])
    assert not is_in_sample(rows[150:], model.score(rows[150:]))


def test_new_outcomes_of_the_training_customers_are_not_in_sample():
    train = simulate_customers(3, response_rate=0.7)
    retest = train.assign(buyer=simulate_customers(4, response_rate=0.7)["buyer"])
    assert not is_in_sample(retest, fit_model("logistic", train).score(retest))


def test_probability_times_amount_is_detected():
    response_model = fit_model("logistic", TRAIN)
    amount_model = ll.AmountModel.from_frame(TRAIN[TRAIN["buyer"]], "spent", PREDICTORS)
    assert is_in_sample(TRAIN, response_model.score(TRAIN) * amount_model.score(TRAIN))
    assert not is_in_sample(HOLDOUT, response_model.score(HOLDOUT) * amount_model.score(HOLDOUT))


def test_detection_keeps_neither_the_model_nor_its_table_alive():
    customers = simulate_customers(5)
    model = fit_model("logistic", customers)
    outcomes, scores = customers["buyer"].tolist(), model.score(customers).tolist()
    references = [weakref.ref(customers), weakref.ref(model)]
    del customers, model
    gc.collect()
    assert all(reference() is None for reference in references)
    assert ll.GainCurve.from_scores(outcomes, scores).in_sample


def test_small_rfm_training_set_is_detected():
    train = simulate_customers(6, row_count=500)
    assert is_in_sample(train, fit_model("rfm", train).score(train))
