"""Gain curves, against hand-computed examples, a naive implementation and scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics import roc_auc_score

from liftlab import GainCurve, InputError
from tests.calc.curves.reference import (
    DIRECTIONS,
    UNWEIGHTED_SAMPLES,
    WEIGHTED_SAMPLES,
    count_buyers_naively,
)

WEIGHTINGS = pytest.mark.parametrize("is_weighted", [False, True], ids=["unweighted", "weighted"])


@WEIGHTINGS
@given(data=st.data(), depth=st.fractions(0, 1, max_denominator=100), best=DIRECTIONS)
def test_gain_matches_naive_implementation(is_weighted, data, depth, best):
    sample = data.draw(WEIGHTED_SAMPLES if is_weighted else UNWEIGHTED_SAMPLES)
    weights = sample.weights if is_weighted else None
    curve = GainCurve.from_scores(sample.bought, sample.scores, best=best, weights=weights)
    customer_count = sum(sample.weights)
    mailed_buyers = count_buyers_naively(sample, depth * customer_count, best)
    expected_gain = float(mailed_buyers / count_buyers_naively(sample, customer_count))
    assert curve.gain_at(float(depth)) == approx(expected_gain)
    assert curve.depth_for(expected_gain) <= depth + 1e-9


@WEIGHTINGS
@given(sample=WEIGHTED_SAMPLES)
def test_auc_matches_scikit_learn(is_weighted, sample):
    weights = sample.weights if is_weighted else None
    curve = GainCurve.from_scores(sample.bought, sample.scores, weights=weights)
    assert curve.auc == approx(roc_auc_score(sample.bought, sample.scores, sample_weight=weights))


@pytest.mark.parametrize("bought", [[1] * 10 + [0] * 10, [0] * 10 + [1] * 10])
def test_constant_score_has_no_lift_in_any_row_order(bought):
    curve = GainCurve.from_scores(bought, [0.5] * 20)
    assert curve.lift_at(np.linspace(0, 1, 21)).tolist() == [100] * 21


def test_score_direction_is_not_inferred_from_outcomes():
    bought = [1, 1, 0, 0]
    recency = [1, 3, 9, 24]
    assert GainCurve.from_scores(bought, recency, best="low").gain_at(0.5) == 1
    assert GainCurve.from_scores(bought, recency).gain_at(0.5) == 0


@pytest.mark.parametrize("scale", [1, 0.01])
def test_results_are_invariant_to_weight_scale(scale):
    weights = scale * np.array([1, 9, 1, 9])
    curve = GainCurve.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.5, 0.1], weights=weights)
    assert curve.lift_at(0.05) == approx(1000)
    assert curve.table(2)["cum_share"].to_dict() == approx({1: 0.5, 2: 1})


def test_value_gain_ignores_missing_values_of_non_buyers():
    curve = GainCurve.from_scores([1, 0, 1, 0], [4, 3, 2, 1], value=[10, None, 30, None])
    assert curve.value_gain_at(0.5) == 0.25


def test_sample_without_buyers_is_rejected():
    with pytest.raises(InputError, match="no buyers"):
        GainCurve.from_scores([0, 0], [2, 1])


def test_group_with_more_buyers_than_customers_is_rejected():
    with pytest.raises(InputError, match="Group 2 has more buyers than customers"):
        GainCurve.from_counts([10, 5], [2, 6])
