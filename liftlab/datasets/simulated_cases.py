"""Simulated customers for the two case studies. `data/README.md` describes the simulation."""

import numpy as np
import pandas as pd

from liftlab.datasets.resources import load_csv

# The published gain chart is almost straight at the top, so the best customers buy one time in ten.
_MAX_PROPENSITY = 0.101


def bookbinders() -> pd.DataFrame:
    """Load 50,000 simulated BookBinders customers, who reproduce the case's counts exactly.

    Returns
    -------
    pandas.DataFrame
        One row per customer, with these columns:

        - customer, gender: their number and their gender.
        - last: months since a purchase.
        - purch: books bought.
        - total: dollars spent.
        - child to geog: books bought in each category.
        - buyer: 1 if they took the offer.

    Examples
    --------
    >>> rows = ll.datasets.bookbinders()  # simulated
    >>> len(rows), int(rows["buyer"].sum())
    (50000, 4522)
    """
    return load_csv("bookbinders_simulated")


def bookbinders_later() -> pd.DataFrame:
    """Load a simulated later mailing to 20,000 other BookBinders customers.

    Fewer respond, and recency is a weaker predictor.

    Returns
    -------
    pandas.DataFrame
        One row per customer, with the columns of `bookbinders`.

    Examples
    --------
    >>> later = ll.datasets.bookbinders_later()  # simulated
    >>> len(later)
    20000
    """
    return load_csv("bookbinders_later_simulated")


def targeting(*, propensity: bool = False) -> pd.DataFrame:
    """Load 202,000 simulated customers for Rakotomalala's campaign.

    Parameters
    ----------
    propensity : bool, default False
        True adds each customer's true probability of buying, which is the best possible score.

    Returns
    -------
    pandas.DataFrame
        One row per customer, indexed by customer number, with these columns:

        - title, insurance, children, wages: what the firm knows before it mails.
        - sample: "train" or "test" for the halves of the test mailing, and "database" for the
          other 200,000.
        - buyer: 1 if they buy when mailed. For the database, a real firm learns this only
          afterwards.

    Examples
    --------
    >>> rows = ll.datasets.targeting()  # simulated
    >>> len(rows[rows["sample"] == "test"])
    1000
    """
    customers = load_csv("targeting_simulated")
    customers["sample"] = customers["sample"].fillna("database")
    customers.index = pd.RangeIndex(1, len(customers) + 1, name="customer")
    if propensity:
        customers["propensity"] = compute_true_propensity(customers)
    return customers


def compute_true_propensity(customers: pd.DataFrame) -> pd.Series:
    """Return the probability of buying from which the buyers in `targeting` were drawn."""
    linear_predictor = (
        1.0
        + 4.7 * np.log(customers["wages"] / 1650)
        + 2.2 * (customers["insurance"] == "Yes")
        - 0.9 * customers["children"]
        - 1.0 * (customers["title"] == "Mr")
    )
    return _MAX_PROPENSITY / (1 + np.exp(-linear_predictor))
