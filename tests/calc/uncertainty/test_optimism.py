import math

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binom, lognorm, norm, sem

import liftlab as ll
from tests.benchmarks import forecasts
from tests.benchmarks import uplift as uplift_simulation


def compute_expected_optimism(apparent_profit, training_std, holdout_std):
    """Return the optimism when the only open decision is whether to mail one group.

    For a standard normal Z, the training part measures the group's profit as
    apparent_profit + training_std * Z, and the holdout as apparent_profit - holdout_std * Z.
    Optimism is the expected holdout profit that is forgone because the training profit is negative.
    """
    z = apparent_profit / training_std
    return apparent_profit * norm.cdf(-z) + holdout_std * norm.pdf(z)


def build_uplift_curve(buyers_by_group, arm_size):
    """Build a curve from (treated buyers, control buyers) for each tied group, best first."""
    rows = [
        (index < buyer_count, -rank, is_treated)
        for rank, (treated_buyers, control_buyers) in enumerate(buyers_by_group)
        for is_treated, buyer_count in [(True, treated_buyers), (False, control_buyers)]
        for index in range(arm_size)
    ]
    return ll.UpliftCurve.from_scores(*np.array(rows, dtype=int).T)


@pytest.mark.parametrize("database_scale", [1, 3])
def test_gain_curve_optimism_matches_the_closed_form(database_scale):
    # Break-even is 20%. The first group always pays, the last never does, and the second barely.
    curve = ll.GainCurve.from_counts([10_000] * 3, [4_000, 2_005, 200])
    campaign = ll.Campaign(curve, 30_000 * database_scale, cost=2, margin=10)
    second_group_profit = 2_005 * 8 - 7_995 * 2
    apparent_profit = 4_000 * 8 - 6_000 * 2 + second_group_profit
    standard_error = math.sqrt(2_005 * 8**2 + 7_995 * 2**2)
    # Each row is held out with probability 0.1, and each part is scaled up to the whole test.
    expected_optimism = compute_expected_optimism(
        second_group_profit,
        training_std=standard_error * math.sqrt(0.1 / 0.9),
        holdout_std=standard_error * math.sqrt(0.9 / 0.1),
    )

    optimism = apparent_profit - ll.honest_profit(campaign) / database_scale
    assert optimism == approx(expected_optimism, rel=0.08)  # 3 Monte Carlo standard errors


@pytest.mark.parametrize("database_scale", [1, 3])
def test_uplift_curve_optimism_matches_the_closed_form(database_scale):
    # Break-even is an uplift of 10.5%. The first half has 11%, and the second has none.
    curve = build_uplift_curve([(210, 100), (155, 155)], arm_size=1_000)
    apparent_profit = 2_000 * (0.11 * 10 - 1.05)
    standard_error = 2_000 * 10 * math.sqrt((0.21 * 0.79 + 0.1 * 0.9) / 1_000)
    # The alternative is no mailing, whose mirror image doubles the correction.
    expected_optimism = 2 * compute_expected_optimism(
        apparent_profit, training_std=standard_error / 3, holdout_std=standard_error * 3
    )

    corrected = ll.honest_profit(curve, customers=4_000 * database_scale, cost=1.05, margin=10)
    optimism = apparent_profit - corrected / database_scale
    assert optimism == approx(expected_optimism, rel=0.1)  # 3 Monte Carlo standard errors


def test_forecast_is_unbiased_when_the_only_choice_is_to_mail_everyone_or_no_one():
    # The true rate is break-even, so every plan earns 0. No count of buyers ties with it.
    rate = 0.0505
    buyer_counts = np.arange(25, 80)
    probabilities = binom.pmf(buyer_counts, 1_000, rate)
    plans = [
        ll.Campaign(ll.GainCurve.from_counts([1_000], [count]), cost=1, margin=1 / rate).best()
        for count in buyer_counts
    ]
    mean_test_profit = probabilities @ [plan.profit for plan in plans]
    mean_forecast = probabilities @ [plan.expected_profit for plan in plans]
    assert mean_test_profit > 50
    assert abs(mean_forecast) < mean_test_profit / 10


def test_useless_score_in_a_losing_market_is_forecast_to_lose():
    results = forecasts.simulate_forecasts("noise, losing", 60)
    errors = results.expected_profit - results.actual_profit
    assert results.test_profit.mean() > 0 > results.expected_profit.mean()
    assert abs(errors.mean()) < 3 * sem(errors)
    assert results.is_covered[results.is_mailed].mean() > 0.88


def test_forecast_never_loses_more_than_the_spend():
    # Only the first group pays, and barely. Many splits would mail far deeper, and lose.
    curve = ll.GainCurve.from_counts([19, 901], [1, 45])
    campaign = ll.Campaign(curve, 92_000, cost=1, margin=20)
    plan = campaign.best()
    assert plan.contacts == plan.spend == 1_900
    assert plan.expected_profit == ll.profit_interval(campaign, plan).low == -1_900


def test_interval_allows_for_large_orders_that_the_test_missed():
    # A test whose largest order is only 5 times the mean, from a lognormal market with sigma 1.5.
    amounts = lognorm.ppf(np.arange(1, 49) / 51, s=1.5)
    true_earnings = 50 * lognorm.mean(s=1.5)
    value = np.pad(amounts, (0, 1_000 - len(amounts)))
    curve = ll.GainCurve.from_scores(value > 0, np.arange(1_000) % 500, value=value)
    campaign = ll.Campaign(curve, 200_000, cost=0)
    assert ll.profit_interval(campaign, 200_000).high > 200 * true_earnings


def test_corrected_uplift_profit_of_a_random_score_is_near_zero():
    apparent, corrected, _ = uplift_simulation.estimate_best_profits("common", 60, True)
    assert apparent > 1_000
    assert abs(corrected) < apparent / 3


def test_expected_profit_is_corrected_only_if_the_test_chose_the_depth():
    curve = ll.GainCurve.from_counts([100, 100, 200], [40, 21, 19])
    campaign = ll.Campaign(curve, 4_000, cost=2, margin=10)
    best = campaign.best()
    assert campaign.contact(best.contacts).expected_profit == best.profit == 2_100
    assert ll.honest_profit(campaign) == best.expected_profit < 2_000
    assert repr(best).endswith(f"profit ${best.expected_profit:,.0f}, the test shows $2,100)")
    assert ll.profit_interval(campaign, best).low < ll.profit_interval(campaign, 2_000).low
    assert ll.Campaign(curve).contact(100).expected_profit is None


def test_known_response_rate_leaves_no_optimism_in_mailing_everyone():
    curve = ll.GainCurve.from_counts([200], [100]).correct_oversampling(0.051)
    plan = ll.Campaign(curve, 10_000, cost=1, margin=20).best()
    assert plan.expected_profit == approx(10_000 * (0.051 * 20 - 1))


def test_correction_considers_only_depths_within_the_budget():
    curve = ll.GainCurve.from_counts([100, 100, 200], [40, 21, 19])
    campaign = ll.Campaign(curve, 4_000, cost=2, margin=10)
    # Half of the first group, at 40%, pays in any sample. The second group only just pays.
    assert ll.honest_profit(campaign, 1_000) == approx(500 * (4 - 2), abs=5)
    assert ll.honest_profit(campaign, 3_500) < campaign.best(3_500).profit - 20
    assert ll.honest_profit(campaign, 1e6) == ll.honest_profit(campaign)


def test_uplift_curve_requires_customers_and_cost():
    curve = build_uplift_curve([(2, 1)], arm_size=4)
    with pytest.raises(ll.InputError, match=r"customers is None.*customers= and cost="):
        ll.honest_profit(curve)


def test_campaign_rejects_the_options_of_an_uplift_curve():
    campaign = ll.Campaign(ll.GainCurve.from_counts([10], [2]), cost=1, margin=10)
    with pytest.raises(ll.InputError, match="cost is 3"):
        ll.honest_profit(campaign, cost=3)
