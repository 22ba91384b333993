"""Compare ways to choose the mailing depth, by the profit lost against the true best depth.

python tests/benchmarks/depth_selection.py [SIMULATION_COUNT]
"""

import sys

import numpy as np
import sklearn
from scipy.optimize import brentq
from scipy.special import expit, ndtri, xlogy
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import SplineTransformer

import liftlab as ll
from liftlab.calc.rng import make_rng

DATABASE_SIZE = 200_000
COST = 1
MARGIN = 20
BIN_COUNT = 100
TEST_SIZES = (1_000, 5_000)
RESAMPLE_COUNT = 200
PENALTIES = (100, 10, 1, 0.1)
METHODS = ("Raw peak", "Spline", "Bootstrap median")

BIN_CENTERS = (np.arange(BIN_COUNT) + 0.5) / BIN_COUNT


def build_smooth_market(slope):
    """Return each bin's response rate. Log odds are linear in a normal score, and 5% buy."""
    scores = -ndtri((np.arange(DATABASE_SIZE) + 0.5) / DATABASE_SIZE)
    intercept = brentq(lambda value: expit(value + slope * scores).mean() - 0.05, -20, 5)
    return expit(intercept + slope * scores).reshape(BIN_COUNT, -1).mean(axis=1)


def build_stepped_market(depth, high_rate, low_rate):
    return np.where(depth > BIN_CENTERS, high_rate, low_rate)


MARKETS = {
    "Noise": np.full(BIN_COUNT, 0.04),
    "Weak": build_smooth_market(0.37),
    "Medium": build_smooth_market(1),
    "Strong": build_smooth_market(2.2),
    "Step at 10%": build_stepped_market(0.1, 0.25, 0.025),
    "Step at 30%": build_stepped_market(0.3, 0.12, 0.02),
    "Step at 60%": build_stepped_market(0.6, 0.075, 0.01),
}


def build_spline_features():
    """Return a cubic basis in which a ridge penalty is the P-spline's second-difference penalty.

    A ridge penalty on the B-splines themselves would shrink the trend too, to a constant rate.
    """
    basis = SplineTransformer(n_knots=10).fit_transform(BIN_CENTERS[:, None])
    differences = np.diff(np.eye(basis.shape[1]), 2, axis=0)
    trend = 100 * (BIN_CENTERS - 0.5)  # scaled up, so that its penalty is negligible
    return np.column_stack([trend, basis @ np.linalg.pinv(differences)])


SPLINE_FEATURES = build_spline_features()


def fit_spline_rates(buyers, bin_size):
    """Return each bin's smoothed response rate, at the penalty with the lowest AIC."""
    features = np.tile(SPLINE_FEATURES, (2, 1))
    bought = np.repeat([1, 0], BIN_COUNT)
    weights = np.concatenate([buyers, bin_size - buyers])
    design = np.column_stack([np.ones(BIN_COUNT), SPLINE_FEATURES])
    ridge = np.diag([0] + [1] * SPLINE_FEATURES.shape[1])
    model = LogisticRegression(solver="newton-cholesky", warm_start=True)
    fits = []
    for penalty in PENALTIES:
        model.set_params(C=1 / penalty).fit(features, bought, sample_weight=weights)
        rates = expit(SPLINE_FEATURES @ model.coef_[0] + model.intercept_)
        information = (design.T * bin_size * rates * (1 - rates)) @ design
        parameter_count = np.trace(np.linalg.solve(information + penalty * ridge, information))
        log_likelihood = xlogy(weights, np.concatenate([rates, 1 - rates])).sum()
        fits.append((2 * parameter_count - 2 * log_likelihood, rates))
    return min(fits, key=lambda fit: fit[0])[1]


def compute_profits(rates):
    """Return the profit of mailing 0 to BIN_COUNT bins, along the last axis of `rates`."""
    bin_profits = (rates * MARGIN - COST) * DATABASE_SIZE / BIN_COUNT
    return np.insert(bin_profits.cumsum(axis=-1), 0, 0, axis=-1)


def choose_depths(rng, buyers, bin_size):
    """Return the number of bins that each of METHODS mails."""
    curve = ll.GainCurve.from_counts(np.full(BIN_COUNT, bin_size), buyers)
    plan = ll.Campaign(curve, DATABASE_SIZE, cost=COST, margin=MARGIN).best()
    resampled_buyers = rng.binomial(bin_size, buyers / bin_size, (RESAMPLE_COUNT, BIN_COUNT))
    return [
        round(plan.contacts / DATABASE_SIZE * BIN_COUNT),
        compute_profits(fit_spline_rates(buyers, bin_size)).argmax(),
        round(np.median(compute_profits(resampled_buyers / bin_size).argmax(axis=1))),
    ]


def simulate_losses(market_name, test_size, simulation_count):
    """Return the profit lost, with a row for each simulated test and a column for each method."""
    rng = make_rng("depth selection", market_name, test_size)
    rates = MARKETS[market_name]
    bin_size = test_size // BIN_COUNT
    depths = [
        choose_depths(rng, rng.binomial(bin_size, rates), bin_size) for _ in range(simulation_count)
    ]
    true_profits = compute_profits(rates)
    return true_profits.max() - true_profits[np.array(depths)]


def print_row(label, samples):
    """Print each column's mean and standard error."""
    errors = samples.std(axis=0, ddof=1) / np.sqrt(len(samples))
    means = samples.mean(axis=0)
    cells = [f"{mean:,.0f} ± {error:,.0f}" for mean, error in zip(means, errors, strict=True)]
    print(f"| {label} | {' | '.join(cells)} |")


def main(simulation_count):
    print(f"| Test, market | {' | '.join(METHODS)} |\n|---|---|---|---|")
    totals = []
    for test_size in TEST_SIZES:
        losses = {name: simulate_losses(name, test_size, simulation_count) for name in MARKETS}
        for name, market_losses in losses.items():
            print_row(f"{test_size:,}, {name.lower()}", market_losses)
        totals.append(sum(losses.values()))
        print_row(f"**{test_size:,}, total**", totals[-1])
    total = sum(totals)
    print_row("**Total**", total)
    print_row("**Total, less the raw peak's (paired)**", total - total[:, :1])


if __name__ == "__main__":
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        main(int(sys.argv[1]) if sys.argv[1:] else 300)
