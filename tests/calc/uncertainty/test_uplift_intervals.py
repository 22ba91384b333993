import numpy as np
import pytest
from pytest import approx

import liftlab as ll
from tests.benchmarks import uplift as simulation

# One tie, in which 30 of 100 treated customers buy, and 10 of 100 in the control group.
CURVE = ll.UpliftCurve.from_scores(
    bought=[1] * 30 + [0] * 70 + [1] * 10 + [0] * 90,
    score=[1] * 200,
    treated=[1] * 100 + [0] * 100,
)


@pytest.mark.parametrize("depth", [0.1, 1])
def test_any_depth_in_a_tie_has_the_agresti_caffo_interval_of_the_whole_tie(depth):
    treated_rate = 31 / 102
    control_rate = 11 / 102
    variance = (treated_rate * (1 - treated_rate) + control_rate * (1 - control_rate)) / 102
    half_width = 1.959964 * np.sqrt(variance)
    center = treated_rate - control_rate
    assert ll.uplift_interval(CURVE, depth) == approx((center - half_width, center + half_width))


def test_interval_for_value_requires_values():
    with pytest.raises(ll.InputError, match="value="):
        ll.uplift_interval(CURVE, 1, count="value")


@pytest.mark.parametrize("market_kind", ["common", "rare, skewed", "tied"])
def test_coverage_is_near_the_confidence_level(market_kind):
    coverage_rates = simulation.estimate_coverage(market_kind, 200).mean(axis=1)
    assert coverage_rates.min() >= 0.93
    assert coverage_rates.max() <= 0.98
