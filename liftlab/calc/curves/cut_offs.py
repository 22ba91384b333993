"""Convert a cut-off score to a depth. `CutOffs` stores the scores, so `GainCurve` stays small."""

import math
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from liftlab.calc.curves.confusion import Confusion
from liftlab.calc.curves.gain import GainCurve
from liftlab.calc.curves.sorting import find_distinct_scores
from liftlab.formats import format_quantity
from liftlab.validation import arguments, columns
from liftlab.validation.arguments import ScoreDirection
from liftlab.validation.columns import BoolArray, Column, FloatArray, Numbers
from liftlab.validation.errors import InputError

# 0.07 / 0.7 is slightly above 0.1 in floating point, and must still include a score of 0.1.
_TOLERANCE_ULPS = 4
_TABLE_COLUMNS = ["contacts", "buyers", "depth", "accuracy", "precision", "recall"]


def meets_cut_off(scores: NDArray[Any], cut_off: Any, best: ScoreDirection) -> BoolArray:
    """Return a mask of the scores that equal or beat `cut_off`. All cut-offs use this rule."""
    is_number = isinstance(cut_off, Real | Decimal) and not isinstance(cut_off, bool)
    if not is_number or math.isnan(arguments.to_float(cut_off, "cut_off")):
        raise InputError(
            f"cut_off must be one number, in the score's own unit, but it is {cut_off!r:.60}.",
            hint="For a probability of 5%, write 0.05.",
        )
    threshold = _compute_threshold(cut_off, scores.dtype, best)
    return scores <= threshold if best == "low" else scores >= threshold


def _compute_threshold(cut_off: Any, score_dtype: np.dtype[Any], best: ScoreDirection) -> Any:
    """Relax `cut_off` by `_TOLERANCE_ULPS`, and round it to the precision of the scores."""
    has_float_scores = score_dtype.kind == "f"
    if not has_float_scores and isinstance(cut_off, int | np.integer):
        return cut_off  # exact: a float could not distinguish large integers
    threshold = float(cut_off)
    if math.isfinite(threshold):
        tolerance = _TOLERANCE_ULPS * math.ulp(threshold)
        threshold += tolerance if best == "low" else -tolerance
    if not has_float_scores:
        return threshold
    with np.errstate(over="ignore"):
        return score_dtype.type(threshold)


def to_cut_off_scores(score: Any) -> NDArray[Any]:
    """Convert a score column for comparison with a cut-off.

    Dates and ordered categories are rejected: they would become codes that the user never sees.
    """
    if (
        columns.is_ordered_categorical(score)
        or columns.infer_content_type(score) in ("dates", "durations")
        or columns.is_date_column(score)
    ):
        raise InputError(
            "A cut-off needs scores that are plain numbers, not dates, durations or categories.",
            hint="Convert them to numbers, such as days since a purchase, or cut at a depth.",
        )
    return columns.to_score_array(score)


@dataclass(frozen=True, eq=False)
class CutOffs:
    """A gain curve together with its scores, so that it can be read at a cut-off score.

    Build one with `from_scores`. A customer whose score is the cut-off or better is mailed.

    Attributes
    ----------
    curve : GainCurve
        The gain curve itself.
    scores : numpy.ndarray
        The distinct scores.
    customer_counts : numpy.ndarray
        The number of customers who have each of those scores.

    Examples
    --------
    >>> cut_offs = ll.CutOffs.from_scores(bought=[1, 0, 1, 0], score=[0.9, 0.7, 0.4, 0.1])
    >>> cut_offs.confusion_at(0.4)
    Confusion(2 true positives, 1 false positive, 0 false negatives, 1 true negative)
    """

    curve: GainCurve
    scores: NDArray[Any]
    customer_counts: FloatArray

    @classmethod
    def from_scores(
        cls,
        bought: Column,
        score: Column,
        *,
        positive: object = None,
        best: ScoreDirection = "high",
        weights: Column = None,
    ) -> Self:
        """Build the cut-offs from each customer's outcome and score.

        Parameters
        ----------
        bought : array-like
            A column that says who bought: 1, True and "yes" mean that they did.
        score : array-like
            A column of numbers that ranks the same customers, such as a probability of buying.
        positive : label or list of labels, optional
            The label that means bought, if it is not 1, True or "yes".
        best : {"high", "low"}, default "high"
            "high" if large scores come first; "low" if small ones do, as with recency.
        weights : array-like, optional
            A column of sampling weights: how much of the market each row represents.

        Returns
        -------
        CutOffs

        Examples
        --------
        >>> months = ll.CutOffs.from_scores([1, 0, 1, 0], [1, 3, 6, 12], best="low")
        >>> months.depth_at(6)  # six months or fewer
        0.75
        """
        curve = GainCurve.from_scores(bought, score, positive=positive, best=best, weights=weights)
        score, weights = columns.check_aligned_columns(score=score, weight=weights)
        score_array = to_cut_off_scores(score)
        if weights is None:
            unique_scores, cum_rows = find_distinct_scores(score_array, best)
            return cls(curve, unique_scores, np.diff(cum_rows))
        unique_scores, score_indices = np.unique(score_array, return_inverse=True)
        weight_sums = np.bincount(score_indices, columns.to_amount_array(weights, "weight"))
        return cls(curve, unique_scores, np.asarray(weight_sums, dtype=float))

    def depth_at(self, cut_off: float) -> float:
        """Compute the share of the list that a cut-off mails.

        Parameters
        ----------
        cut_off : float
            The worst score that is mailed.

        Returns
        -------
        float
            The depth, as a fraction of the customers, at which to read `.curve`.

        Examples
        --------
        >>> ll.CutOffs.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.1]).depth_at(0.7)
        0.5
        """
        is_mailed = meets_cut_off(self.scores, cut_off, self.curve.best or "high")
        return float(self.customer_counts[is_mailed].sum() / self.customer_counts.sum())

    def confusion_at(self, cut_off: float) -> Confusion:
        """Compute the confusion matrix at a cut-off.

        Parameters
        ----------
        cut_off : float
            The worst score that is mailed.

        Returns
        -------
        Confusion
            The four counts, with accuracy, precision and recall.

        Examples
        --------
        >>> ll.CutOffs.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.1]).confusion_at(0.8).accuracy
        0.75
        """
        return self.curve.confusion_at(self.depth_at(cut_off))

    def table(self, cut_offs: Numbers) -> pd.DataFrame:
        """Compare several cut-offs, one per row.

        Parameters
        ----------
        cut_offs : list of float
            The cut-offs. Each is the worst score that is mailed.

        Returns
        -------
        pandas.DataFrame
            Indexed by cut_off: the contacts mailed and the buyers among them; and depth,
            accuracy, precision and recall, as fractions.

        Examples
        --------
        >>> cut_offs = ll.CutOffs.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.1])
        >>> cut_offs.table([0.8, 0.4])["recall"].tolist()
        [0.5, 1.0]
        """
        cut_off_list = np.atleast_1d(np.asarray(cut_offs, dtype=object)).tolist()
        rows = [_make_table_row(self.confusion_at(cut_off)) for cut_off in cut_off_list]
        index = pd.Index(cut_off_list, name="cut_off")
        table = pd.DataFrame(rows, index=index, columns=_TABLE_COLUMNS)
        return columns.mark_simulated(table, self.curve.simulated)

    def __repr__(self) -> str:
        scores_text = format_quantity(len(self.scores), "score")
        return f"CutOffs({scores_text}, {self.curve!r})"


def _make_table_row(matrix: Confusion) -> tuple[float, ...]:
    """Return the values for `_TABLE_COLUMNS`."""
    return (
        matrix.mailed,
        matrix.true_positives,
        matrix.depth,
        matrix.accuracy,
        matrix.precision,
        matrix.recall,
    )
