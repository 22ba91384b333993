"""The published tables of the two case studies. `data/README.md` gives their sources."""

import pandas as pd

from liftlab.datasets.resources import load_csv
from liftlab.validation.arguments import check_choice


def recency_deciles() -> pd.DataFrame:
    """Load Mason's Exhibit 1: the BookBinders mailing by recency decile.

    Returns
    -------
    pandas.DataFrame
        `customers` and `buyers`, the most recent decile first.

    Examples
    --------
    >>> deciles = ll.datasets.recency_deciles()
    >>> deciles.loc[1, ["customers", "buyers"]].tolist()
    [3748, 670]
    """
    return load_csv("bookbinders_recency_deciles", index_col=0)


def bookbinders_tally(model: str) -> pd.DataFrame:
    """Load the BookBinders case's counts, grouped by one measure.

    Parameters
    ----------
    model : {"recency", "frequency", "monetary"}
        The measure: months since a purchase, books bought, or decile of money spent.

    Returns
    -------
    pandas.DataFrame
        `customers` and `buyers`, the best group first.

    Examples
    --------
    >>> tally = ll.datasets.bookbinders_tally("frequency")
    >>> tally.loc[12, ["customers", "buyers"]].tolist()  # those who had bought 12 books
    [2002, 342]
    """
    check_choice(model, "model", ("recency", "frequency", "monetary"))
    return load_csv(f"bookbinders_{model}", index_col=0)


def thirty_rows() -> pd.DataFrame:
    """Load Rakotomalala's example: 30 scored customers, of whom 15 bought.

    Returns
    -------
    pandas.DataFrame
        Each customer's `score`, and `buyer`, which is 1 if they bought.

    Examples
    --------
    >>> rows = ll.datasets.thirty_rows()
    >>> len(rows), int(rows["buyer"].sum())
    (30, 15)
    """
    return load_csv("thirty_rows", index_col=0)


def targeting_groups() -> pd.DataFrame:
    """Load Rakotomalala's gain chart, as four groups of the 1,000 test customers.

    Returns
    -------
    pandas.DataFrame
        `customers` and `buyers`, the best group first.

    Examples
    --------
    >>> groups = ll.datasets.targeting_groups()
    >>> groups["customers"].tolist()
    [200, 70, 230, 500]
    """
    return load_csv("targeting_groups", index_col=0)
