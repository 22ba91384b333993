"""A simulated randomised experiment with two offers, whose effects differ between customers."""

import numpy as np
import pandas as pd

from liftlab.calc.rng import make_rng
from liftlab.validation.columns import mark_simulated

_CUSTOMER_COUNT = 60_000
_MEAN_MARGIN = 40  # dollars per buyer
_MARGIN_GAMMA_SHAPE = 4
_REGIONS = np.array(["East", "North", "South", "West"])
_OFFERS = np.array(["no offer", "catalogue", "voucher"])
_OFFER_ALLOCATION = np.array([0, 1, 1, 2, 2])  # indices into `_OFFERS`: 20%, 40% and 40%


def offer_test(*, truth: bool = False) -> pd.DataFrame:
    """Load 60,000 simulated customers, who at random got a catalogue, a voucher or no offer.

    Parameters
    ----------
    truth : bool, default False
        True adds each customer's true expected margin, as the columns `if_catalogue`,
        `if_voucher` and `if_left_alone`.

    Returns
    -------
    pandas.DataFrame
        One row per customer, with these columns:

        - orders: orders in the past year.
        - visits: visits to the web shop in the past month.
        - region: East, North, South or West.
        - offer: "catalogue" (40% of them), "voucher" (40%) or "no offer" (20%).
        - buyer: 1 for yes and 0 for no.
        - earned: the margin on what they bought, in dollars, before the cost of the offer.

    Examples
    --------
    >>> trial = ll.datasets.offer_test()  # simulated
    >>> len(trial), int((trial["offer"] == "no offer").sum())
    (60000, 12000)
    """
    rng = make_rng("offer test")
    activity_rates = rng.gamma(shape=1.5, scale=2, size=(2, _CUSTOMER_COUNT))
    orders, visits = rng.poisson(activity_rates).clip(0, 10)
    region_indices = rng.choice(len(_REGIONS), _CUSTOMER_COUNT)

    # Frequent buyers respond to the catalogue, and frequent visitors to the voucher. Region
    # changes the baseline, but not the effect of either offer.
    baseline = 0.02 + 0.01 * orders + 0.015 * region_indices
    with_catalogue = baseline + 0.025 * orders
    with_voucher = baseline + 0.015 + 0.02 * visits
    probabilities_by_offer = np.array([baseline, with_catalogue, with_voucher])

    offer_indices = _OFFER_ALLOCATION[rng.permutation(_CUSTOMER_COUNT) % len(_OFFER_ALLOCATION)]
    probabilities = probabilities_by_offer[offer_indices, np.arange(_CUSTOMER_COUNT)]
    is_buyer = rng.random_sample(_CUSTOMER_COUNT) < probabilities
    margins = rng.gamma(_MARGIN_GAMMA_SHAPE, _MEAN_MARGIN / _MARGIN_GAMMA_SHAPE, _CUSTOMER_COUNT)
    customers = pd.DataFrame(
        {
            "orders": orders.astype(np.int64),
            "visits": visits.astype(np.int64),
            "region": _REGIONS[region_indices],
            "offer": _OFFERS[offer_indices],
            "buyer": is_buyer.astype(np.int64),
            "earned": np.where(is_buyer, margins.round(2), 0.0),
        },
        index=pd.RangeIndex(1, _CUSTOMER_COUNT + 1, name="customer"),
    )
    if truth:
        expected_margins = _MEAN_MARGIN * probabilities_by_offer.T
        customers[["if_left_alone", "if_catalogue", "if_voucher"]] = expected_margins
    return mark_simulated(customers)
