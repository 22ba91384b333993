"""Check uplift and value intervals, and the optimism correction, on simulated markets.

python tests/benchmarks/uplift.py [SIMULATION_COUNT]
"""

import sys
from typing import NamedTuple

import numpy as np

import liftlab as ll
from liftlab.calc.rng import make_rng
from liftlab.calc.uncertainty.uplift_intervals import uplift_interval


class MarketParameters(NamedTuple):
    customer_count: int
    treated_share: float
    control_rate: float
    mean_uplift: float
    log_spend_sigma: float
    tied_score_count: int | None = None  # None means that all scores are distinct.


DEPTHS = np.array([0.1, 0.2, 0.5, 1])
MEAN_SPEND = 100
MARKETS = {
    "common": MarketParameters(4_000, 0.5, 0.05, 0.03, 0.5),
    "rare, skewed": MarketParameters(40_000, 0.5, 0.006, 0.003, 1.0),
    "small control": MarketParameters(40_000, 0.9, 0.006, 0.003, 1.0),
    "tied": MarketParameters(4_000, 0.5, 0.05, 0.03, 1.0, tied_score_count=3),
}


def simulate_spend(rng, row_count, sigma):
    """Draw lognormal amounts whose mean is `MEAN_SPEND`."""
    return MEAN_SPEND * rng.lognormal(-(sigma**2) / 2, sigma, row_count)


def simulate_uplift_curve(rng, scenario, is_random_score=False):
    """Simulate a test whose uplift falls linearly with rank, from twice its mean to 0."""
    market = MARKETS[scenario]
    row_count = market.customer_count
    quantile = rng.random_sample(row_count)
    treated = rng.random_sample(row_count) < market.treated_share
    probability = market.control_rate + treated * 2 * market.mean_uplift * (1 - quantile)
    bought = rng.random_sample(row_count) < probability
    score = rng.random_sample(row_count) if is_random_score else quantile
    if market.tied_score_count is not None:
        score = np.floor(score * market.tied_score_count)
    value = simulate_spend(rng, row_count, market.log_spend_sigma)
    try:
        return ll.UpliftCurve.from_scores(bought, score, treated, best="low", value=value)
    except ll.InputError as error:
        if error.error_code != "imbalance":
            raise
        print(f"The balance check refused one fair test of {scenario!r}, which is drawn again.")
        return simulate_uplift_curve(rng, scenario, is_random_score)


def compute_true_incremental_buyers(scenario, depth):
    """Return the true incremental buyers down to `depth`, per customer of the whole list."""
    market = MARKETS[scenario]
    edges = np.linspace(0, 1, (market.tied_score_count or 100) + 1)
    return np.interp(depth, edges, market.mean_uplift * edges * (2 - edges))


def estimate_coverage(scenario, simulation_count):
    """Return the coverage of 95% uplift intervals by depth: row 0 in buyers, row 1 in value."""
    rng = make_rng("uplift coverage", scenario)
    true_uplift = compute_true_incremental_buyers(scenario, DEPTHS) / DEPTHS
    true_values = {"buyers": true_uplift, "value": MEAN_SPEND * true_uplift}
    covered_counts = np.zeros((2, len(DEPTHS)))
    for _ in range(simulation_count):
        curve = simulate_uplift_curve(rng, scenario)
        for row, (measure, true_value) in enumerate(true_values.items()):
            low, high = uplift_interval(curve, DEPTHS, count=measure)
            covered_counts[row] += (low <= true_value) & (true_value <= high)
    return covered_counts / simulation_count


def estimate_best_profits(scenario, simulation_count, is_random_score):
    """Return the mean apparent, optimism-corrected and true profit at the best depth.

    The cost is set so that mailing everyone breaks even.
    """
    rng = make_rng("uplift optimism", scenario)
    market = MARKETS[scenario]
    profits = []
    for _ in range(simulation_count):
        curve: ll.UpliftCurve = simulate_uplift_curve(rng, scenario, is_random_score)
        best_depth = curve.best_depth(cost=MEAN_SPEND * market.mean_uplift)
        true_profit = 0
        if not is_random_score:
            buyers_over_break_even = (
                compute_true_incremental_buyers(scenario, best_depth)
                - market.mean_uplift * best_depth
            )
            true_profit = market.customer_count * MEAN_SPEND * buyers_over_break_even
        profits.append(
            [best_depth.peak_profit, best_depth.peak_profit - best_depth.optimism, true_profit]
        )
    return np.mean(profits, axis=0)


def estimate_value_gain_coverage(sigma, simulation_count):
    """Return the coverage of 95% intervals for the share of the value, by depth."""
    rng = make_rng("money gain coverage")
    row_count = 2_000
    depths = DEPTHS[:-1]
    # The response rate falls linearly from 1.8 to 0.2 times its mean of 5%. Gain is its integral.
    true_gains = depths * (1.8 - 0.8 * depths)
    covered_counts = np.zeros(len(depths))
    for _ in range(simulation_count):
        quantile = rng.random_sample(row_count)
        bought = rng.random_sample(row_count) < 0.05 * (1.8 - 1.6 * quantile)
        value = simulate_spend(rng, row_count, sigma)
        curve = ll.GainCurve.from_scores(bought, -quantile, value=value)
        low, high = ll.gain_interval(curve, depths, count="value")
        covered_counts += (low <= true_gains) & (true_gains <= high)
    return covered_counts / simulation_count


def main(simulation_count=1000):
    for scenario in MARKETS:
        percentages = np.round(100 * estimate_coverage(scenario, simulation_count), 1)
        print(f"{scenario}: buyers, money covered", *percentages)

    for label, is_random_score in ("random", True), ("good", False):
        profits = estimate_best_profits("rare, skewed", simulation_count, is_random_score)
        print(f"{label} score: apparent, corrected, true", profits.round(-1))

    for sigma in 0.5, 1.0:
        percentages = np.round(100 * estimate_value_gain_coverage(sigma, simulation_count), 1)
        print(f"share of money covered, sigma {sigma}", percentages)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
