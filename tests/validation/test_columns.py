"""Conversion and validation of in-memory columns, through `GainCurve`."""

import numpy as np
import pandas as pd
import pytest

import liftlab as ll
from liftlab import GainCurve, InputError

DESCENDING_SCORES = {
    "large integers": np.array([2**62 + 1, 2**62, 0]),
    "float32": np.array([0.3, 0.2, 0.1], dtype="float32"),
    "infinities": [np.inf, 0, -np.inf],
    "dates": pd.to_datetime(["2026-03-01", "2026-02-01", "2025-12-01"]),
    "ordered categories": pd.Categorical(
        ["gold", "silver", "none"], ["none", "silver", "gold"], ordered=True
    ),
}


@pytest.mark.parametrize("scores", DESCENDING_SCORES.values(), ids=DESCENDING_SCORES)
def test_score_conversion_preserves_order(scores):
    assert GainCurve.from_scores([1, 0, 0], scores).gain_at(1 / 3) == 1


@pytest.mark.parametrize(
    ("bought", "scores", "message"),
    [
        ([1, 0, 1, 0], [0.9, np.nan, 0.4, 0.1], "score is missing in 1 row"),
        ([1, None, np.nan], [3, 2, 1], "outcome is missing in 2 rows"),
        ([1, 0, 1], np.ones((3, 2)), "second column"),
        ([1, 0], [1, [2, 3]], "score must have one entry per customer"),
        ([1, 0], ["high", "low"], "must be numbers"),
        ([1, 0], [3, 2, 1], "differ in length"),
        (pd.Series([1, 0]), pd.Series([2, 1], index=[1, 0]), "different indexes"),
        ([], [], "no rows"),
    ],
)
def test_invalid_columns_are_rejected(bought, scores, message):
    with pytest.raises(InputError, match=message):
        GainCurve.from_scores(bought, scores)


def test_negative_weight_is_rejected():
    with pytest.raises(InputError, match="weight is negative"):
        GainCurve.from_scores([1, 0], [2, 1], weights=[1, -1])


def test_unknown_column_error_suggests_closest_name():
    with pytest.raises(InputError, match="Did you mean 'last'"):
        GainCurve.from_frame(pd.DataFrame({"last": [1]}), "Last", "x")


@pytest.mark.parametrize(
    ("bought", "score"), [([10**400, 0], [2, 1]), ([1, 0], [10**400, 1])], ids=["outcome", "score"]
)
def test_column_with_an_integer_too_large_for_a_float_is_rejected(bought, score):
    with pytest.raises(ll.InputError, match=r"out of range|too large"):
        ll.GainCurve.from_scores(bought, score)
