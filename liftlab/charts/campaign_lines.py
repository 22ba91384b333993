"""Sample a campaign's curve and its prediction interval, for the buyers and profit charts."""

from collections.abc import Callable

import numpy as np

from liftlab.calc.campaigns.campaign import Campaign
from liftlab.calc.uncertainty.intervals import Interval
from liftlab.validation.columns import FloatArray

Band = tuple[FloatArray, FloatArray, FloatArray]  # contacts, lower bounds, upper bounds

_BAND_POINT_COUNT = 101
_MAX_LINE_SEGMENTS = 250


def sample_contacts(campaign: Campaign) -> FloatArray:
    """Return the numbers of contacts at which to evaluate a line."""
    curve_customers, _ = campaign.curve.line.get_plot_points(_MAX_LINE_SEGMENTS)
    return curve_customers * (campaign.customers / curve_customers[-1])


def compute_band(
    campaign: Campaign, compute_interval: Callable[[Campaign, FloatArray], Interval]
) -> Band:
    contacts = np.unique(np.rint(np.linspace(0, campaign.customers, _BAND_POINT_COUNT)))
    low, high = compute_interval(campaign, contacts.astype(int))
    return contacts, np.asarray(low), np.asarray(high)
