"""A simulated randomised experiment, in which mailing has a negative effect on some customers."""

import numpy as np
import pandas as pd

from liftlab.calc.rng import make_rng
from liftlab.validation.arguments import check_integer
from liftlab.validation.columns import mark_simulated


def uplift_test(*, customers: int = 60_000, truth: bool = False) -> pd.DataFrame:
    """Load simulated subscribers, of whom a random half were mailed an offer.

    Parameters
    ----------
    customers : int, default 60_000
        The number of rows. The same number always gives the same rows. A smaller test is not a
        subset of a larger one.
    truth : bool, default False
        True adds each subscriber's true probability of buying, as the columns `if_mailed` and
        `if_left_alone`.

    Returns
    -------
    pandas.DataFrame
        One row per subscriber, with these columns:

        - orders: orders in the past year.
        - visits: visits to the web shop in the past month.
        - complaints: complaints about too much post in the past year.
        - mailed, buyer: 1 for yes and 0 for no.

    Examples
    --------
    >>> trial = ll.datasets.uplift_test()  # simulated
    >>> len(trial), int(trial["mailed"].sum())
    (60000, 30000)
    """
    customers = check_integer(customers, "customers", minimum=2)
    rng = make_rng("uplift test")
    orders, visits = rng.poisson(rng.gamma(shape=1.5, scale=2, size=(2, customers)))
    capped_orders = np.minimum(orders, 10)
    complaints = rng.binomial(2, 0.04 + 0.03 * capped_orders)

    # Frequent buyers buy without a mailing. It persuades visitors who rarely order, and deters
    # those who have complained.
    control_probability = 0.01 + 0.03 * capped_orders
    positive_effect = 0.028 * np.minimum(visits, 7) * np.exp(-orders / 3)
    treated_probability = np.where(
        complaints > 0,
        control_probability * 0.65**complaints,
        control_probability + positive_effect,
    )

    is_mailed = rng.permutation(customers) % 2 == 1
    probability = np.where(is_mailed, treated_probability, control_probability)
    is_buyer = rng.random_sample(customers) < probability
    subscribers = pd.DataFrame(
        {
            "orders": orders,
            "visits": visits,
            "complaints": complaints,
            "mailed": is_mailed,
            "buyer": is_buyer,
        },
        index=pd.RangeIndex(1, customers + 1, name="customer"),
        dtype=np.int64,
    )
    if truth:
        subscribers["if_mailed"] = treated_probability
        subscribers["if_left_alone"] = control_probability
    return mark_simulated(subscribers)
