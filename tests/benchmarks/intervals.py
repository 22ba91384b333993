"""Check the coverage of confidence intervals on simulated markets with known parameters.

python tests/benchmarks/intervals.py [SIMULATION_COUNT]
"""

import sys
from typing import NamedTuple

import numpy as np

import liftlab as ll
from liftlab.calc.rng import make_rng


class ScoreDistribution(NamedTuple):
    """Normal scores, which are binned into ties if there are `bin_edges`."""

    buyer_shift: float  # The buyers' mean minus the non-buyers', in standard deviations.
    bin_edges: list[float] | None = None


TEST_SIZE = 1_000
RESPONSE_RATE = 0.05
DEPTHS = np.array([0.1, 0.2, 0.5])
DATABASE_SIZE = 200_000
COST = 1
MARGIN = 20
SCORE_DISTRIBUTIONS = {
    "weak": ScoreDistribution(0.35),
    "strong": ScoreDistribution(1.8),
    "tied": ScoreDistribution(0.9, [-0.8, 0, 0.6, 1.3]),
}
# Scales probabilities to the counts that `GainCurve.from_counts` takes.
POPULATION_SIZE = 1e9


def simulate_test(rng, row_count, scenario):
    """Return simulated outcomes and scores. `scenario` is a key of `SCORE_DISTRIBUTIONS`."""
    buyer_shift, bin_edges = SCORE_DISTRIBUTIONS[scenario]
    bought = rng.random_sample(row_count) < RESPONSE_RATE
    score = rng.standard_normal(row_count) + buyer_shift * bought
    if bin_edges is not None:
        score = np.digitize(score, bin_edges)
    return bought, score


def compute_true_curve(scenario):
    """Compute the population's gain curve from the normal distribution function."""
    from scipy.stats import norm

    buyer_shift, bin_edges = SCORE_DISTRIBUTIONS[scenario]
    descending_edges = np.linspace(6, -5, 2000) if bin_edges is None else bin_edges[::-1]
    edges = np.r_[np.inf, descending_edges, -np.inf]
    buyer_shares = RESPONSE_RATE * np.diff(norm.sf(edges - buyer_shift))
    non_buyer_shares = (1 - RESPONSE_RATE) * np.diff(norm.sf(edges))
    return ll.GainCurve.from_counts(
        POPULATION_SIZE * (buyer_shares + non_buyer_shares), POPULATION_SIZE * buyer_shares
    )


def build_campaign(curve):
    return ll.Campaign(curve, DATABASE_SIZE, cost=COST, margin=MARGIN)


def estimate_coverage(scenario, simulation_count):
    """Return the coverage of 95% intervals by depth: row 0 for gain, row 1 for actual buyers."""
    rng = make_rng("coverage", scenario)
    true_gains = compute_true_curve(scenario).gain_at(DEPTHS)
    contacts = (DEPTHS * DATABASE_SIZE).astype(int)
    covered_counts = np.zeros((2, len(DEPTHS)))
    for _ in range(simulation_count):
        curve = ll.GainCurve.from_scores(*simulate_test(rng, TEST_SIZE, scenario))
        low, high = ll.gain_interval(curve, DEPTHS)
        covered_counts[0] += (low <= true_gains) & (true_gains <= high)
        buyers = rng.binomial(contacts, true_gains * RESPONSE_RATE / DEPTHS)
        low, high = ll.buyers_interval(build_campaign(curve), contacts)
        covered_counts[1] += (low <= buyers) & (buyers <= high)
    return covered_counts / simulation_count


def estimate_type_i_error_rate(scenario, simulation_count, depths=DEPTHS):
    """Return the type I error rate of `gain_difference`, by depth.

    The two scores are equally good, and share half of their noise variance.
    """
    rng = make_rng("false alarms", scenario)
    buyer_shift, bin_edges = SCORE_DISTRIBUTIONS[scenario]
    rejection_counts = np.zeros(len(depths))
    for _ in range(simulation_count):
        bought = rng.random_sample(TEST_SIZE) < RESPONSE_RATE
        shared_noise = rng.standard_normal(TEST_SIZE)
        independent_noise = rng.standard_normal((2, TEST_SIZE))
        scores = (shared_noise + independent_noise) / np.sqrt(2) + buyer_shift * bought
        if bin_edges is not None:
            scores = np.digitize(scores, bin_edges)
        rejection_counts += [
            ll.gain_difference(bought, *scores, depth).is_clear for depth in depths
        ]
    return rejection_counts / simulation_count


def main(simulation_count=2000):
    for scenario in SCORE_DISTRIBUTIONS:
        gain_coverage, buyers_coverage = estimate_coverage(scenario, simulation_count)
        error_rates = estimate_type_i_error_rate(scenario, simulation_count)
        print(f"{scenario} score, AUC {compute_true_curve(scenario).auc:.2f}, at depths {DEPTHS}")
        print("  gain covered  ", np.round(100 * gain_coverage, 1))
        print("  buyers covered", np.round(100 * buyers_coverage, 1))
        print("  type I errors ", np.round(100 * error_rates, 1))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
