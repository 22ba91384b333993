"""Correct probabilities for oversampling. For curves, see `GainCurve.correct_oversampling`."""

import pandas as pd

from liftlab.calc.curves.polyline import unwrap_scalar
from liftlab.validation import arguments
from liftlab.validation.columns import Numbers


def correct_probabilities(chance: Numbers, *, sample_rate: float, true_rate: float) -> Numbers:
    """Correct the probabilities from a model that was trained on a sample with extra buyers.

    Parameters
    ----------
    chance : float or array-like
        The model's probability of buying, from 0 to 1: one number, or a column of them.
    sample_rate : float
        The response rate of the training sample, as a fraction: 0.5 for half.
    true_rate : float
        The response rate of the real population, as a fraction: 0.02 for 2%.

    Returns
    -------
    float or array-like
        The probability in the real population, for each customer. The ranking stays the same.

    Examples
    --------
    >>> round(ll.correct_probabilities(0.9, sample_rate=0.5, true_rate=0.1), 4)  # odds 9 become 1
    0.5
    """
    probabilities = arguments.check_fractions(chance, "chance")
    sample_rate = arguments.check_open_fraction(sample_rate, "sample_rate")
    true_rate = arguments.check_open_fraction(true_rate, "true_rate")
    buyer_weights = probabilities * true_rate / sample_rate
    non_buyer_weights = (1 - probabilities) * (1 - true_rate) / (1 - sample_rate)
    corrected = buyer_weights / (buyer_weights + non_buyer_weights)
    if isinstance(chance, pd.Series):
        return pd.Series(corrected, index=chance.index, name=chance.name)
    return unwrap_scalar(corrected)
