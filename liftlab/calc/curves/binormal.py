"""The gain curve of a hypothetical model with a given AUC, from the binormal ROC model."""

import math
from statistics import NormalDist

import numpy as np

from liftlab.calc.curves.gain import GainCurve
from liftlab.validation.columns import FloatArray

_MAX_AUC = 1 - 1e-12  # an AUC of 1 would need an infinite separation
_TAIL_WIDTH = 4  # standard deviations covered by thresholds, beyond each mean
_THRESHOLD_COUNT = 120  # enough for a smooth chart
_CUSTOMER_COUNT = 1e6  # arbitrary: only shares are read from the curve


def make_binormal_curve(auc: float, response_rate: float) -> GainCurve:
    """Build the curve for scores that are normal with unit variance in buyers and non-buyers."""
    separation = math.sqrt(2) * NormalDist().inv_cdf(min(auc, _MAX_AUC))
    # Low scores rank first. Non-buyers have mean 0, and buyers mean -separation.
    thresholds = np.linspace(-separation - _TAIL_WIDTH, _TAIL_WIDTH, _THRESHOLD_COUNT)
    buyer_shares = response_rate * _compute_bin_probabilities(thresholds + separation)
    non_buyer_shares = (1 - response_rate) * _compute_bin_probabilities(thresholds)
    return GainCurve.from_counts(
        _CUSTOMER_COUNT * (buyer_shares + non_buyer_shares), _CUSTOMER_COUNT * buyer_shares
    )


def _compute_bin_probabilities(thresholds: FloatArray) -> FloatArray:
    """Return the standard normal probability between thresholds, and in both tails."""
    normal = NormalDist()
    cumulative = [normal.cdf(threshold) for threshold in thresholds.tolist()]
    return np.diff([0, *cumulative, 1])
