"""Uplift curves, against a hand-computed experiment and a simulation with known effects."""

import numpy as np
import pytest
from pytest import approx

import liftlab as ll

# score  treated (buyers)  control (buyers)
#   3        4 (3)             2 (1)
#   2        2 (1)             0
#   1        1 (0)             3 (2)
SCORES = np.array([3] * 6 + [2] * 2 + [1] * 4)
TREATED = np.array([1, 1, 1, 1, 0, 0, 1, 1, 1, 0, 0, 0])
BOUGHT = np.array([1, 1, 1, 0, 1, 0, 1, 0, 0, 1, 1, 0])
CURVE = ll.UpliftCurve.from_scores(BOUGHT, SCORES, TREATED)


def test_qini_matches_hand_computed_values_in_both_directions():
    depths = [0, 0.25, 0.5, 8 / 12, 1]
    expected = [0, 0.5, 3 - 1 * 4 / 2, 4 - 1 * 6 / 2, 4 - 3 * 7 / 5]
    assert CURVE.qini_at(depths) == approx(expected)
    reversed_curve = ll.UpliftCurve.from_scores(
        BOUGHT[::-1], -SCORES[::-1], TREATED[::-1], best="low"
    )
    assert reversed_curve.qini_at(depths) == approx(expected)


def test_uplift_and_qini_are_nan_without_control_customers():
    assert CURVE.table(None)["uplift"].tolist() == approx([0.25, np.nan, -2 / 3], nan_ok=True)
    assert np.isnan(ll.UpliftCurve.from_scores([1, 0], [2, 1], [1, 0]).qini_at(0.5))


def test_profit_counts_only_incremental_buyers():
    assert CURVE.profit_at(0.5, customers=1_000, cost=1, margin=10) == approx(500 * (2.5 - 1))


@pytest.mark.parametrize(("cost", "expected_depth"), [(1, 0.5), (3, 0)])
def test_best_depth_maximises_incremental_profit(cost, expected_depth):
    assert CURVE.best_depth(cost=cost, margin=10) == expected_depth


def test_uplift_recovers_true_effect_in_simulated_experiment():
    experiment = ll.datasets.uplift_test(truth=True)
    true_effect = experiment["if_mailed"] - experiment["if_left_alone"]
    curve = ll.UpliftCurve.from_scores(experiment["buyer"], true_effect, experiment["mailed"])
    assert curve.uplift_at(0.2) == approx(true_effect.nlargest(12_000).mean(), abs=0.015)
    assert (true_effect < 0).mean() > 0.1


@pytest.mark.parametrize(
    ("treated", "treatment", "message"),
    [
        ([1, 1, 1], None, "control group"),
        (["mail", "none", "none"], None, "treatment="),
        (["men", "women", "none"], "men", "more than two groups"),
    ],
)
def test_invalid_treatment_column_is_rejected(treated, treatment, message):
    with pytest.raises(ll.InputError, match=message):
        ll.UpliftCurve.from_scores([1, 0, 1], [3, 2, 1], treated, treatment=treatment)
