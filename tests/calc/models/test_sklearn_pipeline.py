"""`ScoringModel.estimator` is a copy, and a clone of it refits to the same model."""

import warnings

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

import liftlab as ll

CUSTOMERS = ll.datasets.bookbinders().head(1_500).copy()
CUSTOMERS["art_copy"] = CUSTOMERS["art"]  # collinear
CUSTOMERS["flag"] = CUSTOMERS["buyer"] * (CUSTOMERS.index < 200)  # separated
PREDICTORS = ["last", "total", "gender", "art", "art_copy", "flag"]


@pytest.fixture(scope="module", params=["logistic", "trees"])
def model(request):
    return ll.ScoringModel.from_frame(CUSTOMERS, "buyer", PREDICTORS, method=request.param)


def test_changing_the_estimator_does_not_change_the_model(model):
    expected = model.score(CUSTOMERS)
    model.estimator.fit(CUSTOMERS, 1 - CUSTOMERS["buyer"])
    if model.method == "logistic":
        model.estimator[-1].coef_[:] = 0
    assert model.score(CUSTOMERS).equals(expected)


def test_clone_refits_to_the_same_model(model):
    refitted = clone(model.estimator).fit(CUSTOMERS, CUSTOMERS["buyer"])
    scores = refitted.predict_proba(CUSTOMERS)[:, 1]
    np.testing.assert_allclose(scores, model.score(CUSTOMERS), atol=1e-6)


def test_logistic_estimator_can_be_cross_validated():
    estimator = ll.ScoringModel.from_frame(CUSTOMERS, "buyer", ["last", "art"]).estimator
    aucs = cross_val_score(estimator, CUSTOMERS, CUSTOMERS["buyer"], scoring="roc_auc", cv=2)
    assert aucs.min() > 0.6


def test_estimator_works_with_pandas_output(model):
    estimator = model.estimator.set_output(transform="pandas")
    for fitted in estimator, clone(estimator).fit(CUSTOMERS, CUSTOMERS["buyer"]):
        with warnings.catch_warnings():  # the trees were fitted on an array
            warnings.filterwarnings("ignore", "X has feature names")
            scores = fitted.predict_proba(CUSTOMERS)[:, 1]
        np.testing.assert_allclose(scores, model.score(CUSTOMERS), atol=1e-6)
