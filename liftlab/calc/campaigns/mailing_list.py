"""`mailing_list`: select the top-scoring customers of a database."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from liftlab.calc.campaigns.plan import Plan
from liftlab.calc.campaigns.tie_breaking import break_ties
from liftlab.calc.curves.cut_offs import meets_cut_off, to_cut_off_scores
from liftlab.formats import format_list
from liftlab.validation import arguments, columns
from liftlab.validation.arguments import ScoreDirection
from liftlab.validation.errors import InputError
from liftlab.validation.id_normalization import normalize_ids

_MAX_DUPLICATES_SHOWN = 3


def mailing_list(
    customers: pd.DataFrame,
    score: str,
    contacts: int | Plan | None = None,
    *,
    cut_off: float | None = None,
    best: ScoreDirection | None = None,
    id: str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Select the customers to mail, best first.

    Ties are broken at random, from `seed` and each customer's `id` or, without an id, their whole
    row. So the result is reproducible, and does not depend on the order of the rows.

    Parameters
    ----------
    customers : pandas.DataFrame
        One row per customer.
    score : str
        The name of the column that ranks them.
    contacts : int or Plan, optional
        The number of customers to mail (a count, not a share), or a plan for a database of this
        size.
    cut_off : float, optional
        Instead of `contacts`, the worst score to mail, such as the break-even rate when the score
        is a probability of buying. A customer exactly at the cut-off is mailed.
    best : {"high", "low"}, optional
        "high" if large scores come first; "low" if small ones do, as with recency. By default,
        the plan's direction, or "high" without a plan. A plan made from groups requires it.
    id : str, optional
        The name of a column that identifies each customer. Duplicates in it are an error.
        Surrounding spaces are ignored, and so is the letter case of an e-mail address.
    seed : int, default 0
        The random seed for breaking ties. Another seed selects other tied customers.

    Returns
    -------
    pandas.DataFrame
        The selected rows, with all their columns.

    Examples
    --------
    >>> import pandas as pd
    >>> customers = pd.DataFrame({"name": ["Ana", "Ben", "Cy"], "score": [0.2, 0.1, 0.7]})
    >>> ll.mailing_list(customers, "score", 2)["name"].tolist()
    ['Cy', 'Ana']
    >>> ll.mailing_list(customers, "score", cut_off=0.7)["name"].tolist()
    ['Cy']
    """
    columns.require_dataframe(customers)
    columns.require_columns(customers.columns, score, optional=[id])
    if best is not None:
        arguments.check_choice(best, "best", ("high", "low"))
    if (contacts is None) == (cut_off is None):
        raise InputError(
            "A mailing list needs either contacts or cut_off, and not both, but "
            f"{'neither was' if contacts is None else 'both were'} given.",
            hint="Write contacts=500 for the best 500, or cut_off=0.05 for scores from 0.05 up.",
        )
    if cut_off is not None:
        is_selected = meets_cut_off(to_cut_off_scores(customers[score]), cut_off, best or "high")
        contacts = int(is_selected.sum())
    if isinstance(contacts, Plan):
        _check_database_size(contacts, len(customers))
        best = _resolve_direction(contacts, best)
        contacts = contacts.contacts
    contact_count = arguments.check_contact_count(contacts, len(customers))
    seed = arguments.check_integer(seed, "seed")
    identifying_columns = customers if id is None else _check_ids(customers[id]).to_frame()

    sort_keys = _compute_sort_keys(customers[score], best or "high")
    if contact_count == 0:
        return customers.iloc[:0].copy()
    ranked_rows = _rank_top_rows(sort_keys, contact_count)
    ranked_rows = break_ties(ranked_rows, sort_keys, identifying_columns, seed)
    return customers.take(ranked_rows[:contact_count])


def _compute_sort_keys(score_column: pd.Series, best: ScoreDirection) -> NDArray[Any]:
    """Return keys whose ascending order puts the best score first."""
    score_values = columns.to_score_array(score_column)
    if best == "low":
        return score_values
    if score_values.dtype.kind == "f":
        return -score_values
    return ~score_values  # unlike negation, bitwise NOT cannot overflow an integer


def _rank_top_rows(sort_keys: NDArray[Any], row_count: int) -> NDArray[np.intp]:
    """Return the indices of the first `row_count` rows in key order, and all tied with the last."""
    last_key = np.partition(sort_keys, row_count - 1)[row_count - 1]
    top_rows = np.flatnonzero(sort_keys <= last_key)
    return top_rows[np.argsort(sort_keys[top_rows])]


def _check_ids(ids: pd.Series) -> pd.Series:
    """Return the ids to break ties by. Raise InputError if two may name the same customer."""
    content_type = columns.infer_content_type(ids)
    if content_type == "lists":
        raise InputError(
            f"The column {ids.name!r} contains lists, so it cannot be the id. Choose another."
        )
    normalized_ids = normalize_ids(ids)
    missing_count = int(normalized_ids.isna().sum())
    if missing_count > 1:
        raise InputError(
            f"The id column {ids.name!r} is missing in {missing_count:,} rows, "
            "so a customer could be mailed twice.",
            error_code="missing",
            hint="Fill in those ids, or drop their rows. Labels such as NULL count as missing.",
        )
    if not normalized_ids.is_unique:
        duplicates = normalized_ids[normalized_ids.duplicated()].unique().tolist()
        raise InputError(
            f"The id column {ids.name!r} repeats "
            f"{format_list(duplicates, _MAX_DUPLICATES_SHOWN)}, "
            "so a customer could be mailed twice.",
            error_code="repeats",
            hint="Keep one row for each customer, for example with drop_duplicates(). "
            "First apply ll.normalize_ids() to the id column.",
        )
    # `normalize_ids` converts other objects to text, which would change their hashes.
    return normalized_ids if content_type == "text" else ids


def _check_database_size(plan: Plan, customer_count: int) -> None:
    if plan.customers != customer_count:
        raise InputError(
            f"The plan is for a database of {plan.customers:,} customers, but this one has "
            f"{customer_count:,}, so the plan's depth and forecast do not apply.",
            error_code="customers",
            hint=f"Make the plan again from campaign.assume(customers={customer_count}).",
        )


def _resolve_direction(plan: Plan, best: ScoreDirection | None) -> ScoreDirection:
    """Return the sort direction from `best` or from `plan`. If both have one, they must agree."""
    direction = best or plan.best
    if direction is None:
        raise InputError(
            "The plan was made from groups, so it does not specify which scores are best.",
            error_code="best",
            hint='Pass best="high" if large scores come first, or best="low" if small ones do, '
            "as with recency.",
            choices=("high", "low"),
        )
    if plan.best not in (None, direction):
        raise InputError(
            f"The plan mails {plan.best} scores first, but best is {best!r}.",
            error_code="best",
            hint="Omit best=. To rank by another score, make a plan from that score's curve.",
        )
    return direction
