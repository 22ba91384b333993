"""Quantile bins, such as deciles, with Mason's mean-rank rule for tied scores."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from liftlab.calc.curves.polyline import RELATIVE_TOLERANCE
from liftlab.calc.curves.sorting import find_distinct_scores
from liftlab.formats import format_quantity
from liftlab.validation import arguments, columns
from liftlab.validation.arguments import ScoreDirection
from liftlab.validation.columns import Column, FloatArray
from liftlab.validation.errors import InputError

TieRule = Literal["together", "split"]


def compute_bin_edges(
    cum_customers: FloatArray, row_count: float, bins: int | None, ties: TieRule = "together"
) -> tuple[pd.Index, FloatArray]:
    """Return the numbers of the non-empty bins, and the cumulative customers at their edges.

    `cum_customers` starts at 0 and has an entry for each group of tied scores. With `bins=None`,
    each group is a bin.
    """
    arguments.check_choice(ties, "ties", ("together", "split"))
    if bins is None:
        return pd.RangeIndex(1, len(cum_customers), name="bin"), cum_customers
    bin_count = arguments.check_integer(bins, "bins", minimum=1)
    if row_count < bin_count:
        rows_text = format_quantity(row_count, "row")
        raise InputError(
            f"There are fewer customers than bins: {rows_text} cannot fill {bin_count:,} bins.",
            error_code="bins",
            hint="Use fewer bins, or pass bins=None for one bin per score.",
        )
    if ties == "split":
        edges = np.arange(bin_count + 1) * cum_customers[-1] / bin_count
        return pd.RangeIndex(1, bin_count + 1, name="bin"), edges

    edges = _compute_mean_rank_edges(cum_customers, row_count, bin_count)
    non_empty_bins = np.flatnonzero(edges[1:] > edges[:-1]) + 1
    return pd.Index(non_empty_bins, name="bin"), np.concatenate([[0], edges[non_empty_bins]])


def _compute_mean_rank_edges(
    cum_customers: FloatArray, row_count: float, bin_count: int
) -> FloatArray:
    """Return `bin_count + 1` edges that keep each tie in one bin. Bins may be empty.

    Tied customers share their mean rank, and bin = floor(mean rank * bin_count / (row_count + 1))
    + 1. Ranks count rows, whatever the unit of the weights.
    """
    total = cum_customers[-1]
    thresholds = (np.arange(1, bin_count) * (row_count + 1) / bin_count - 0.5) * (total / row_count)
    # The tie that contains a threshold goes to the later bin if its midpoint reaches the threshold.
    tie_indices = cum_customers.searchsorted(thresholds)
    tie_starts = cum_customers[tie_indices - 1]
    tie_ends = cum_customers[tie_indices]
    in_later_bin = (tie_starts + tie_ends) / 2 >= thresholds - RELATIVE_TOLERANCE * total
    inner_edges = np.where(in_later_bin, tie_starts, tie_ends)
    return np.concatenate([[0], inner_edges, [total]])


@dataclass(frozen=True, eq=False)
class Bins:
    """Bins, such as deciles, fitted on one sample, to apply to it or to new customers.

    Build them with `from_scores`, then call `assign`. Bin 1 is the best.

    Attributes
    ----------
    numbers : numpy.ndarray
        The numbers of the bins that hold customers, best first.
    worst_scores : numpy.ndarray
        The worst score in each of those bins.
    best : {"high", "low"}
        Which scores rank first.
    fitted_on_dates : bool
        Whether the scores were dates.

    Examples
    --------
    >>> ll.Bins.from_scores([10, 20, 30, 40], bins=2).assign([45, 15]).tolist()
    [1, 2]
    """

    numbers: NDArray[np.int64]
    worst_scores: NDArray[Any]
    best: ScoreDirection
    fitted_on_dates: bool

    @classmethod
    def from_scores(cls, score: Column, bins: int = 10, *, best: ScoreDirection = "high") -> Self:
        """Fit the bins that `GainCurve.table` would use.

        Parameters
        ----------
        score : array-like
            A column of numbers or dates that ranks the customers.
        bins : int, default 10
            The number of bins: 10 for deciles, 5 for quintiles.
        best : {"high", "low"}, default "high"
            "high" if large scores come first; "low" if small ones do, as with recency.

        Returns
        -------
        Bins
            Bin 1 is the best. Tied customers stay together, so some bin numbers may be absent.

        Examples
        --------
        >>> months = [1, 3, 5, 7]
        >>> ll.Bins.from_scores(months, bins=2, best="low").assign(months).tolist()
        [1, 1, 2, 2]
        """
        (score,) = columns.check_aligned_columns(score=score)
        unique_scores, cum_rows = find_distinct_scores(columns.to_score_array(score), best)
        bin_numbers, edges = compute_bin_edges(cum_rows, cum_rows[-1], bins)
        worst_scores = unique_scores[cum_rows.searchsorted(edges[1:]) - 1]
        return cls(bin_numbers.to_numpy(), worst_scores, best, columns.is_date_column(score))

    def assign(self, score: Column) -> pd.Series:
        """Assign each customer to a bin.

        Parameters
        ----------
        score : array-like
            A column of scores, of the same kind as those that the bins were fitted on.

        Returns
        -------
        pandas.Series
            Bin numbers. A score outside the fitted range goes to the bin at that end.

        Examples
        --------
        >>> halves = ll.Bins.from_scores([10, 20, 30, 40], bins=2)
        >>> halves.assign([99, 30, 20, 0]).tolist()
        [1, 1, 2, 2]
        """
        (score,) = columns.check_aligned_columns(score=score)
        columns.require_training_type(score, "score", trained_on_dates=self.fitted_on_dates)
        values = columns.to_score_array(score)
        thresholds = self.worst_scores[:-1]  # the last bin is unbounded
        if self.best == "low":
            bin_indices = thresholds.searchsorted(values, side="left")
        else:
            bin_indices = len(thresholds) - thresholds[::-1].searchsorted(values, side="right")
        index = score.index if isinstance(score, pd.Series) else None
        return pd.Series(self.numbers[bin_indices], index=index, name="bin", copy=False)

    def __repr__(self) -> str:
        return f"Bins({', '.join(map(str, self.numbers))}; best={self.best!r})"
