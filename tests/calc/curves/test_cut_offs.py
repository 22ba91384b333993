"""Cut-off scores, in confusion matrices and in mailing lists."""

import math
from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import liftlab as ll
from tests.calc.curves.reference import make_tied_probabilities

BOUGHT, SCORES = make_tied_probabilities()
WEIGHTS = np.random.RandomState(1).choice([0, 0.3, 2.5], len(SCORES))


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["unweighted", "weighted"])
@pytest.mark.parametrize(("best", "sign"), [("high", 1), ("low", -1)])
@pytest.mark.parametrize("threshold", [-1, 0, 0.33, 0.35, 1])
def test_confusion_matrix_matches_scikit_learn(threshold, best, sign, weights):
    cut_offs = ll.CutOffs.from_scores(BOUGHT, sign * SCORES, best=best, weights=weights)
    is_mailed = threshold <= SCORES
    tn, fp, fn, tp = metrics.confusion_matrix(BOUGHT, is_mailed, sample_weight=weights).ravel()
    matrix = cut_offs.confusion_at(sign * threshold)
    assert astuple(matrix)[:4] == pytest.approx((tp, fp, fn, tn))

    row = cut_offs.table([sign * threshold]).iloc[0]
    for name, compute_metric in [
        ("accuracy", metrics.accuracy_score),
        ("precision", metrics.precision_score),
        ("recall", metrics.recall_score),
    ]:
        assert row[name] == pytest.approx(compute_metric(BOUGHT, is_mailed, sample_weight=weights))


@pytest.mark.parametrize(
    ("scores", "cut_off"),
    [
        ([0.05, 0.1, 0.1, 0.2], 0.1),
        ([0.05, 0.1, 0.1, 0.2], 0.07 / 0.7),
        (np.float32([0.5, 0.7, 0.7, 0.9]), np.float64(0.7)),
        (np.uint8([1, 2, 2, 3]), 1.5),
        ([2**60, 2**60 + 1, 2**60 + 1, 2**60 + 2], 2**60 + 1),
    ],
)
def test_cut_off_is_inclusive_in_matrix_and_mailing_list(scores, cut_off):
    assert ll.CutOffs.from_scores([0, 1, 0, 1], scores).confusion_at(cut_off).mailed == 3
    selected = ll.mailing_list(pd.DataFrame({"score": scores}), "score", cut_off=cut_off)
    assert selected.index[0] == 3
    assert set(selected.index) == {1, 2, 3}


def test_mailing_list_selects_scores_up_to_cut_off_when_low_is_best():
    customers = pd.DataFrame({"last": [6, 1, 7]})
    assert ll.mailing_list(customers, "last", cut_off=6, best="low")["last"].tolist() == [1, 6]


def test_mailing_list_is_empty_for_infinite_cut_off():
    assert ll.mailing_list(pd.DataFrame({"last": [6, 1, 7]}), "last", cut_off=math.inf).empty


@pytest.mark.parametrize(
    ("scores", "options", "message"),
    [
        ([1, 2], {}, "either"),
        ([1, 2], {"contacts": 1, "cut_off": 1}, "not both"),
        ([1, 2], {"cut_off": "5%"}, "write 0.05"),
        ([1, 2], {"cut_off": math.nan}, "one number"),
        ([1, None], {"cut_off": 1}, "missing"),
        (pd.to_datetime(["2020-01-01", "2021-01-01"]), {"cut_off": 1}, "plain numbers"),
        (pd.Categorical([10, 20], ordered=True), {"cut_off": 15}, "plain numbers"),
    ],
)
def test_mailing_list_rejects_invalid_cut_off_or_scores(scores, options, message):
    with pytest.raises(ll.InputError, match=message):
        ll.mailing_list(pd.DataFrame({"score": scores}), "score", **options)
