import numpy as np
import pandas as pd
import pytest

from liftlab.calc.rng import make_rng
from tests.calc.models.offers.support import COSTS, HOLDOUT, POPULATION, TRUE_EARNINGS_COLUMNS

MEAN_SALE = 40


def test_value_is_the_mean_inverse_propensity_score_of_the_chosen_offers(model):
    arm_indicators = pd.get_dummies(HOLDOUT["offer"]).astype(float)
    weighted_earnings = (arm_indicators / arm_indicators.mean()).mul(HOLDOUT["earned"], axis=0)
    arm_costs = pd.Series(COSTS | {"no offer": 0})
    scores = weighted_earnings.sub(weighted_earnings["no offer"], axis=0) - arm_costs
    net_effects = (model.effects(HOLDOUT) - pd.Series(COSTS)).assign(**{"no offer": 0})
    best_offers = net_effects.idxmax(axis=1)
    assert model.choose(HOLDOUT, COSTS).tolist() == best_offers.tolist()

    valuation = model.value(HOLDOUT, COSTS)
    policy_scores = (scores * pd.get_dummies(best_offers)).sum(axis=1)
    expected = [policy_scores.mean(), *scores[["catalogue", "voucher"]].mean(), 0]
    assert valuation.table["net_effect"].tolist() == pytest.approx(expected)

    differences = policy_scores - scores["voucher"]
    residuals = differences - differences.groupby(HOLDOUT["offer"]).transform("mean")
    assert valuation.difference.second == "voucher for all"
    assert valuation.difference.estimate == pytest.approx(differences.mean())
    assert valuation.difference.standard_error == pytest.approx(residuals.sem(), rel=1e-3)


def measure_coverage(model, costs, row_count, arm_shares, trial_count, rarity=1):
    """Return how often each interval covers the true value, in simulated experiments.

    The intervals are for the personalized policy, each offer for all, and the difference from
    the best single offer. Sales are `rarity` times less frequent, and that many times larger.
    """
    arm_names = list(TRUE_EARNINGS_COLUMNS)
    true_earnings = POPULATION[list(TRUE_EARNINGS_COLUMNS.values())].to_numpy()
    net_effects = true_earnings - true_earnings[:, :1] - [0, costs["catalogue"], costs["voucher"]]
    policy = pd.Index(arm_names).get_indexer(model.choose(POPULATION, costs))
    policy_value = net_effects[np.arange(len(policy)), policy].mean()
    arm_values = net_effects.mean(axis=0)
    true_values = np.array([policy_value, *arm_values[1:], policy_value - arm_values.max()])

    rng = make_rng("offer coverage")
    is_covered = []
    for _ in range(trial_count):
        rows = rng.choice(len(POPULATION), row_count)
        arms = rng.choice(len(arm_names), row_count, p=arm_shares)
        bought = rng.random_sample(row_count) < true_earnings[rows, arms] / MEAN_SALE / rarity
        holdout = POPULATION[["orders", "visits", "region"]].iloc[rows].reset_index(drop=True)
        holdout["offer"] = pd.Categorical.from_codes(arms, arm_names)
        holdout["earned"] = bought * rng.gamma(4, MEAN_SALE / 4 * rarity, row_count)
        valuation = model.value(holdout, costs)
        table = valuation.table.drop("No offer")
        lows = np.append(table["low"], valuation.difference.low)
        highs = np.append(table["high"], valuation.difference.high)
        is_covered.append((lows <= true_values) & (true_values <= highs))
    return np.mean(is_covered, axis=0)


def test_intervals_have_nominal_coverage(model):
    coverage = measure_coverage(
        model, COSTS, row_count=3_000, arm_shares=[0.2, 0.5, 0.3], trial_count=300
    )
    assert 0.93 <= coverage.mean() <= 0.98
