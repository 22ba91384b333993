import numpy as np
import pytest
from pytest import approx
from scipy.stats import beta

import liftlab as ll
from liftlab.course.case_studies import load_targeting_campaign
from tests.benchmarks import intervals as simulation

# 200,000 customers at $1 a contact and $20 a sale, from a test with 50 buyers in 1,000.
CAMPAIGN = load_targeting_campaign()


@pytest.mark.parametrize("level", [0.95, 0.5])
def test_gain_interval_approximates_the_jeffreys_interval(level):
    curve = ll.GainCurve.from_counts([200_000, 800_000], [19, 31])
    assert ll.gain_interval(curve, 0.2, level) == approx(beta.interval(level, 19.5, 31.5), abs=0.01)


def test_lift_interval_is_the_gain_interval_divided_by_depth():
    gain_bounds = np.array(ll.gain_interval(CAMPAIGN.curve, 0.2))
    assert ll.lift_interval(CAMPAIGN.curve, 0.2) == approx(100 * gain_bounds / 0.2)


def test_gain_of_100_percent_has_a_nonzero_interval_width():
    low, high = ll.gain_interval(ll.GainCurve.from_counts([500, 500], [50, 0]), 0.5)
    assert 0.9 < low < 0.98
    assert high == 1


def test_interval_has_zero_width_where_the_gain_is_certain():
    constant_score = ll.GainCurve.from_counts([1000], [50])
    assert ll.gain_interval(constant_score, 0.3) == approx((0.3, 0.3))
    assert ll.gain_interval(CAMPAIGN.curve, 0) == (0, 0)
    assert ll.gain_interval(CAMPAIGN.curve, 1) == (1, 1)


def test_prediction_interval_includes_uncertainty_in_the_response_rate():
    buyer_bounds = ll.buyers_interval(CAMPAIGN, 200_000)
    assert buyer_bounds == approx(200_000 * np.array(beta.interval(0.95, 51, 951)), rel=0.02)
    assert ll.profit_interval(CAMPAIGN, 200_000) == approx(20 * np.array(buyer_bounds) - 200_000)
    assert ll.profit_interval(CAMPAIGN, CAMPAIGN.contact(0)) == (0, 0)


def test_prediction_interval_includes_the_sampling_variance_of_the_mailing():
    # The test is so large that the rate, 10%, is exact. 1.96 * sqrt(10,000 * 0.1 * 0.9) is 59.
    campaign = ll.Campaign(ll.GainCurve.from_counts([1e9], [1e8]), 10_000)
    assert ll.buyers_interval(campaign, 10_000) == approx((1_000 - 59, 1_000 + 59), abs=4)


def test_profit_interval_includes_the_variance_of_values():
    bought = np.arange(4_000) < 400
    value = np.tile([0.0, 20.0], 2_000)
    curve = ll.GainCurve.from_scores(bought, np.zeros(4_000), value=value)
    low, high = ll.profit_interval(ll.Campaign(curve, 4_000_000, cost=0), 4_000_000)
    standard_error = 4_000_000 * (bought * value).std() / np.sqrt(4_000)
    assert (4_000_000 - low) / 1.96 == approx(standard_error, rel=0.08)
    assert high - 4_000_000 > 1.96 * standard_error  # it also allows for unseen large orders


@pytest.mark.parametrize("score_kind", simulation.SCORE_DISTRIBUTIONS)
def test_coverage_is_near_the_confidence_level(score_kind):
    assert 0.9 <= simulation.estimate_coverage(score_kind, 40).mean() <= 0.995


def test_customers_to_test_matches_the_formula_for_a_proportion():
    curve = ll.GainCurve.from_counts([200_000, 800_000], [380, 620])
    required_buyers = 1.96**2 * 0.38 * 0.62 / 0.05**2
    response_rate = 0.001
    assert ll.customers_to_test(curve, 0.2, 0.05) == approx(
        required_buyers / response_rate, rel=0.01
    )


def test_interval_is_deterministic():
    assert ll.gain_interval(CAMPAIGN.curve, 0.2) == ll.gain_interval(
        load_targeting_campaign().curve, 0.2
    )
