"""A stratified random split into a training set and a holdout."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from liftlab.calc.models.customer_ids import iter_repeated_email_columns, iter_repeated_id_columns
from liftlab.calc.models.table_checks import check_customer_table
from liftlab.calc.rng import make_rng
from liftlab.formats import format_quantity
from liftlab.validation import arguments, outcomes
from liftlab.validation.columns import BoolArray
from liftlab.validation.errors import InputError

# One id with more of the rows than this, and this many times the median id's, unbalances the parts.
_MAX_ID_ROW_SHARE = 0.2
_MAX_ID_ROW_RATIO = 10


def split(
    customers: pd.DataFrame,
    outcome: str,
    *,
    share: float = 0.5,
    seed: int = 0,
    positive: object = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split customers at random into a training set and a holdout with the same response rate.

    The same table always gives the same two parts, whatever the order of its rows. Rows that
    share a customer id, in a column such as `customer_id`, or an e-mail address in any letter
    case, go to the same part. That customer counts as a buyer if any of those rows does.

    Parameters
    ----------
    customers : DataFrame
        Past customers, with one or more rows each.
    outcome : str
        The name of the column that says who bought.
    share : float, default 0.5
        The fraction of the customers to train on. The rest are held out.
    seed : int, default 0
        The random seed. Another number gives another split.
    positive : label, optional
        The label that means bought, if it is not 1, True or "yes".

    Returns
    -------
    train, holdout : DataFrame
        The two parts. Rows keep their index labels and their order.

    Examples
    --------
    >>> import pandas as pd
    >>> past = pd.DataFrame({"age": range(20, 70), "buyer": [1] * 10 + [0] * 40})
    >>> train, holdout = ll.split(past, "buyer", share=0.7)
    >>> len(train), int(train["buyer"].sum()), len(holdout), int(holdout["buyer"].sum())
    (35, 7, 15, 3)
    """
    check_customer_table(customers, outcome)
    share = arguments.check_open_fraction(share, "share")
    seed = arguments.check_integer(seed, "seed")
    bought = outcomes.to_positive_mask(customers[outcome], positive)
    row_order = _argsort_by_contents(customers)
    customer_indices = _assign_customer_indices(customers, outcome, row_order)
    is_buyer = np.bincount(customer_indices, weights=bought) > 0
    is_training = _draw_training_mask(is_buyer, share, seed)[customer_indices]
    return customers[is_training].copy(), customers[~is_training].copy()


def _draw_training_mask(bought: BoolArray, share: float, seed: int) -> BoolArray:
    """Select `share` of the buyers and of the non-buyers. `bought` has an entry per customer."""
    train_buyer_count = round(share * int(bought.sum()))
    train_non_buyer_count = round(share * len(bought)) - train_buyer_count

    permutation = make_rng("split", seed).permutation(len(bought))
    strata = [
        ("buyer", permutation[bought[permutation]], train_buyer_count),
        ("non-buyer", permutation[~bought[permutation]], train_non_buyer_count),
    ]
    is_training = np.zeros(len(bought), dtype=bool)
    for stratum_name, indices, train_count in strata:
        if not 0 < train_count < len(indices):
            raise InputError(
                f"The table has {format_quantity(len(indices), stratum_name)}, "
                f"too few for both parts to have one at a share of {share:g}.",
                hint="Use more customers, or a share nearer to 0.5.",
            )
        is_training[indices[:train_count]] = True
    return is_training


def _assign_customer_indices(
    customers: pd.DataFrame, outcome: str, row_order: NDArray[np.intp]
) -> NDArray[np.intp]:
    """Number the customers from 0 as they first occur in `row_order`, and return each row's number.

    Rows that are linked through any id column, such as a customer's or a household's, are one
    customer.
    """
    ranks = np.empty_like(row_order)
    ranks[row_order] = np.arange(len(row_order))
    id_columns = [
        *iter_repeated_id_columns(customers, [outcome]),
        *iter_repeated_email_columns(customers),
    ]
    if not id_columns:
        return ranks
    for ids in id_columns:
        _check_no_dominant_id(ids, len(customers))
    # Propagate the lowest rank among linked rows until it converges.
    while True:
        previous_ranks = ranks.copy()
        for ids in id_columns:
            groups = pd.Series(ranks[ids.index]).groupby(pd.factorize(ids)[0])
            ranks[ids.index] = groups.transform("min")
        if np.array_equal(ranks, previous_ranks):
            return np.unique(ranks, return_inverse=True)[1]


def _check_no_dominant_id(ids: pd.Series, row_count: int) -> None:
    """Raise InputError if one id, such as 0 for every guest, has too many of the rows."""
    counts = ids.value_counts()
    counts = counts[counts > 0]  # a categorical column also counts its unused categories
    dominant_id, dominant_count = next(iter(counts.items()))
    typical_count = counts.iloc[1:].median() if len(counts) > 1 else 1
    if dominant_count > max(_MAX_ID_ROW_SHARE * row_count, _MAX_ID_ROW_RATIO * typical_count):
        raise InputError(
            f"{ids.name!r} is {dominant_id!r} in {dominant_count:,} of {row_count:,} rows. Rows "
            "that share an id go to the same part, so the parts would be unbalanced. If it is a "
            "placeholder for an unknown customer, make it blank. If it is one customer, leave "
            "out those rows.",
            error_code="placeholder",
            hint=f"For a placeholder: customers[{ids.name!r}] = customers[{ids.name!r}]"
            f".mask(customers[{ids.name!r}] == {dominant_id!r}).",
        )


def _argsort_by_contents(customers: pd.DataFrame) -> NDArray[np.intp]:
    """Sort lexicographically from the left, so that an appended column only breaks ties."""
    ranks = np.zeros(len(customers), dtype=np.int64)
    for key in _iter_sort_keys(customers):
        sortable_key = key if key.dtype.kind in "biufMm" else key.astype("string")
        codes, unique_values = pd.factorize(sortable_key, sort=True)
        # Adding 1 makes room for the code -1 of missing values.
        combined_ranks = ranks * (len(unique_values) + 1) + codes + 1
        unique_ranks, ranks = np.unique(combined_ranks, return_inverse=True)
        if len(unique_ranks) == len(ranks):
            break
    return np.argsort(ranks, kind="stable")


def _iter_sort_keys(customers: pd.DataFrame) -> Iterator[pd.Series]:
    """Yield named index levels (ids), then columns, then levels that may only be row numbers."""
    index = customers.index
    levels = [pd.Series(index.get_level_values(level)) for level in range(index.nlevels)]
    yield from (level for level in levels if level.name is not None)
    yield from (column for _, column in customers.items())
    yield from levels
