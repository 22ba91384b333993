import numpy as np

import liftlab as ll
from tests.benchmarks import intervals as simulation


def test_false_positive_rate_is_near_the_significance_level():
    assert simulation.estimate_type_i_error_rate("weak", 120, [0.2]) <= 0.06


def test_strong_score_differs_from_noise_but_not_from_itself():
    rng = np.random.RandomState(0)
    bought, strong_score = simulation.simulate_test(rng, 1_000, "strong")
    noise = rng.rand(1_000)
    assert ll.gain_difference(bought, strong_score, noise, 0.2).low > 0
    assert ll.gain_difference(bought, noise, -strong_score, 0.2, best=("high", "low")).high < 0
    assert not ll.gain_difference(bought, strong_score, strong_score, 0.2).is_clear
