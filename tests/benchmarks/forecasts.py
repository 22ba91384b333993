"""Check the best plan's expected profit and its interval, on simulated markets of known profit.

python tests/benchmarks/forecasts.py [SIMULATION_COUNT] [MARKET ...]
"""

import sys
from typing import NamedTuple

import numpy as np
from scipy.stats import norm

import liftlab as ll
from liftlab.calc.rng import make_rng

DATABASE_SIZE = 200_000
RESPONSE_RATE = 0.05
COST = 1


class Market(NamedTuple):
    buyer_shift: float  # The buyers' mean score minus the non-buyers', in standard deviations.
    mean_margin: float
    log_margin_sigma: float = 0  # Above 0, each buyer has their own lognormal margin.
    test_size: int = 1_000
    fixed_cost: float = 0


MARKETS = {
    "noise, losing": Market(0, 16),
    "noise, break-even": Market(0, 20),
    "weak": Market(0.35, 20),
    "strong": Market(1.8, 20),
    "weak, fixed cost": Market(0.35, 20, fixed_cost=30_000),
    "weak, large test": Market(0.35, 20, test_size=10_000),
    "weak, skewed": Market(0.35, 20, 1.5),
    "medium, skewed": Market(0.9, 20, 1.5),
    "strong, skewed": Market(1.8, 20, 1.5),
}


def simulate_margins(rng, market, buyer_count):
    sigma = market.log_margin_sigma
    return market.mean_margin * rng.lognormal(-(sigma**2) / 2, sigma, buyer_count)


def simulate_campaign(rng, market):
    bought = rng.random_sample(market.test_size) < RESPONSE_RATE
    score = rng.standard_normal(market.test_size) + market.buyer_shift * bought
    if market.log_margin_sigma:
        value = simulate_margins(rng, market, market.test_size)
        curve = ll.GainCurve.from_scores(bought, score, value=value)
        margin = None
    else:
        curve = ll.GainCurve.from_scores(bought, score)
        margin = market.mean_margin
    return ll.Campaign(curve, DATABASE_SIZE, cost=COST, margin=margin, fixed_cost=market.fixed_cost)


def simulate_mailing_profit(rng, market, contacts):
    """Mail the best `contacts` of the true market, whose curve is from the normal distribution."""
    if contacts == 0:
        return 0
    cut_offs = np.linspace(8, -8, 1_000)
    buyers = RESPONSE_RATE * norm.sf(cut_offs - market.buyer_shift)
    depths = buyers + (1 - RESPONSE_RATE) * norm.sf(cut_offs)
    depth = contacts / DATABASE_SIZE
    buyer_count = rng.binomial(contacts, np.interp(depth, depths, buyers) / depth)
    return simulate_margins(rng, market, buyer_count).sum() - COST * contacts - market.fixed_cost


class Forecasts(NamedTuple):
    """Arrays with an entry for each simulated test."""

    test_profit: np.ndarray
    expected_profit: np.ndarray
    actual_profit: np.ndarray
    is_covered: np.ndarray
    is_mailed: np.ndarray


def simulate_forecasts(market_name, simulation_count, contacts=None):
    """Forecast the best plan, or a mailing of `contacts`, from each of many tests."""
    rng = make_rng("forecasts", market_name)
    market = MARKETS[market_name]
    rows = []
    for _ in range(simulation_count):
        campaign = simulate_campaign(rng, market)
        plan = campaign.best() if contacts is None else campaign.contact(contacts)
        actual = simulate_mailing_profit(rng, market, plan.contacts)
        low, high = ll.profit_interval(campaign, plan)
        is_covered = low <= actual <= high
        rows.append((plan.profit, plan.expected_profit, actual, is_covered, plan.contacts > 0))
    return Forecasts(*map(np.array, zip(*rows, strict=True)))


def main(simulation_count, market_names):
    for name in market_names:
        best = simulate_forecasts(name, simulation_count)
        errors = best.expected_profit - best.actual_profit
        print(
            f"{name}: test {best.test_profit.mean():,.0f}, "
            f"expected {best.expected_profit.mean():,.0f}, "
            f"actual {best.actual_profit.mean():,.0f}, "
            f"standard error {errors.std() / np.sqrt(simulation_count):,.0f}, "
            f"coverage {best.is_covered[best.is_mailed].mean():.1%}"
        )
        if MARKETS[name].log_margin_sigma:
            fixed = simulate_forecasts(name, simulation_count, DATABASE_SIZE // 2)
            print(f"  coverage at a fixed depth of 50%: {fixed.is_covered.mean():.1%}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000, sys.argv[2:] or MARKETS)
