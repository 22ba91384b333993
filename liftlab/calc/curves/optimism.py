"""Estimate optimism: the bias in a profit whose depth was chosen on the same sample.

The sample is split many times into a training part, which chooses a depth, and an independent
holdout, which evaluates it. Gain curves and uplift curves differ only in how they draw the splits.
"""

import numpy as np
from numpy.typing import NDArray

from liftlab.validation.columns import FloatArray

# Small, so that the training part chooses a depth nearly as the whole sample does.
HOLDOUT_SHARE = 0.1
# Profits equal to this many decimals are tied, and the smallest depth wins.
_PROFIT_DECIMALS = 8


def find_peak_index(profits: FloatArray) -> NDArray[np.intp]:
    """Return the index of the highest profit in each row. An undefined profit never wins."""
    return np.nanargmax(np.round(profits, _PROFIT_DECIMALS), axis=-1)


def estimate_holdout_profit(profits: FloatArray, holdout_deviations: FloatArray) -> float:
    """Return the mean holdout profit at the depth that the training part chooses.

    `profits` is the whole sample's profit at each candidate depth, from 0. `holdout_deviations` has
    a row for each split: the holdout's profit, scaled up to the whole sample, less `profits`.
    """
    # The whole sample is the weighted mean of its parts, so they deviate in opposite directions.
    training_profits = profits - holdout_deviations * (HOLDOUT_SHARE / (1 - HOLDOUT_SHARE))
    chosen_indices = find_peak_index(training_profits)
    peak_index = find_peak_index(profits)
    splits = np.arange(len(holdout_deviations))
    # Measuring each choice against the peak removes most of the Monte Carlo error.
    at_peak = profits[peak_index] + holdout_deviations[:, peak_index]
    at_choice = profits[chosen_indices] + holdout_deviations[splits, chosen_indices]
    # A sample that just favours no mailing forecasts exactly 0, so it takes no correction. Its
    # mirror image, in which the training part just favours no mailing, counts for both.
    weights = np.where(chosen_indices == 0, 2, 1)
    return float(profits[peak_index] - (weights * (at_peak - at_choice)).mean())
