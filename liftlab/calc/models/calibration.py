"""Calibration: predicted probabilities against observed response rates."""

import numpy as np
import pandas as pd

from liftlab.calc.curves.cut_offs import CutOffs
from liftlab.validation.columns import Column
from liftlab.validation.errors import InputError


def calibration(
    bought: Column, chance: Column, bins: int = 10, *, positive: object = None
) -> pd.DataFrame:
    """Compare a model's predicted probabilities with the response rate, bin by bin.

    Use customers that the model was not fitted on.

    Parameters
    ----------
    bought : column
        Who bought: 1, True and "yes" mean that they did.
    chance : column
        The same customers' predicted probabilities of buying, from 0 to 1.
    bins : int, default 10
        The number of bins: 10 for deciles. Ties stay together, so some bins may be absent.
    positive : label, optional
        The label that means bought, if it is not 1, True or "yes".

    Returns
    -------
    DataFrame
        A row for each bin, highest probabilities first: `customers`, `buyers`, `predicted` (the
        mean probability) and `response_rate`. The model is calibrated if the last two agree.

    Examples
    --------
    >>> table = ll.calibration([1, 0, 0, 0], [0.75, 0.5, 0.25, 0.25], bins=2)
    >>> table["predicted"].tolist(), table["response_rate"].tolist()
    ([0.625, 0.25], [0.5, 0.0])
    """
    cut_offs = CutOffs.from_scores(bought, chance, positive=positive)
    check_probabilities(cut_offs)
    table = cut_offs.curve.table(bins)
    customers_before_bin = table["cum_customers"] - table["customers"]
    bin_starts = cut_offs.curve.line.x.searchsorted(customers_before_bin)
    expected_buyers = np.add.reduceat(cut_offs.scores * cut_offs.customer_counts, bin_starts)
    table["predicted"] = expected_buyers / table["customers"]
    return table[["customers", "buyers", "predicted", "response_rate"]]


def check_probabilities(cut_offs: CutOffs) -> None:
    """Raise InputError unless every score of `cut_offs` is a probability."""
    min_score = cut_offs.scores.min()
    max_score = cut_offs.scores.max()
    if min_score < 0 or max_score > 1:
        raise InputError(
            "A probability of buying must be from 0 to 1, but these scores run from "
            f"{min_score:g} to {max_score:g}.",
            hint="Divide percentages by 100. To turn another score into a probability, fit "
            "ll.ScoringModel on it.",
        )
