"""Ranking is exact for scores that the packed sort keys cannot distinguish."""

import numpy as np
import pandas as pd
import pytest

from liftlab import GainCurve


def assert_totals_match_groupby(rng, scores, best):
    bought = rng.rand(len(scores)) < 0.3
    weights = rng.rand(len(scores))
    terms = pd.DataFrame({"customers": weights, "buyers": weights * bought})
    expected = terms.groupby(scores).sum().sort_index(ascending=best == "low").cumsum()
    curve = GainCurve.from_scores(bought, scores, weights=weights, best=best)
    for name in expected:
        np.testing.assert_allclose(curve.totals[name][1:], expected[name])


@pytest.mark.parametrize("best", ["high", "low"])
def test_floats_that_differ_only_in_lowest_bits_are_ranked_exactly(best):
    rng = np.random.RandomState(0)
    base_scores = rng.choice([-1.0, -0.0, 0.0, 1.0], 50_000)
    scores = base_scores * (1 + rng.randint(0, 9_000, 50_000) * 2e-16)
    scores[:20_000] = rng.standard_normal(20_000)
    assert_totals_match_groupby(rng, scores, best)


@pytest.mark.parametrize(
    "distinct_scores",
    [[-np.inf, np.finfo(float).min, 0, np.finfo(float).max, np.inf], 2**62 + np.arange(5)],
    ids=["infinities", "large integers"],
)
def test_extreme_scores_are_ranked_exactly(distinct_scores):
    rng = np.random.RandomState(0)
    assert_totals_match_groupby(rng, rng.choice(distinct_scores, 100), "high")
