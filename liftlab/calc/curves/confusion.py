"""The confusion matrix at one point of a gain curve."""

import math
from dataclasses import dataclass, field

import pandas as pd

from liftlab.calc.curves.polyline import RELATIVE_TOLERANCE, snap_to_integer
from liftlab.formats import format_quantity
from liftlab.validation import columns


@dataclass(frozen=True)
class Confusion:
    """A confusion matrix: who is mailed against who buys.

    Get one from `CutOffs.confusion_at` or `GainCurve.confusion_at`. It also gives `accuracy`,
    `precision`, `recall` and `false_positive_rate`, as fractions.

    Attributes
    ----------
    true_positives : float
        Customers who are mailed, and buy.
    false_positives : float
        Customers who are mailed, and do not buy.
    false_negatives : float
        Buyers who are not mailed.
    true_negatives : float
        Non-buyers who are not mailed.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
    >>> matrix = curve.confusion_at(0.2)
    >>> matrix.false_positives, matrix.accuracy
    (170.0, 0.81)
    """

    true_positives: float
    false_positives: float
    false_negatives: float
    true_negatives: float
    simulated: bool = field(default=False, repr=False)

    @property
    def mailed(self) -> float:
        """The number of customers who are mailed."""
        return self.true_positives + self.false_positives

    @property
    def depth(self) -> float:
        """The share of all customers who are mailed."""
        return _compute_share(self.mailed, self.false_negatives + self.true_negatives)

    @property
    def accuracy(self) -> float:
        """The share of all customers who are mailed buyers or unmailed non-buyers."""
        correct_count = self.true_positives + self.true_negatives
        return _compute_share(correct_count, self.false_positives + self.false_negatives)

    @property
    def precision(self) -> float:
        """The share of those mailed who buy: their response rate. NaN if no one is mailed."""
        return _compute_share(self.true_positives, self.false_positives)

    @property
    def recall(self) -> float:
        """The share of all buyers who are mailed: the gain, also called sensitivity."""
        return _compute_share(self.true_positives, self.false_negatives)

    @property
    def false_positive_rate(self) -> float:
        """The share of all non-buyers who are mailed. Specificity is 1 minus this."""
        return _compute_share(self.false_positives, self.true_negatives)

    def table(self) -> pd.DataFrame:
        """Arrange the four counts in two rows and two columns, for `ll.show`.

        Returns
        -------
        pandas.DataFrame
            The rows are "Mailed" and "Not mailed", and the columns "Buyers" and "Non-buyers".

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
        >>> ll.show(curve.confusion_at(0.2).table())
                    Buyers  Non-buyers
            Mailed      30         170
        Not mailed      20         780
        """
        cells = {
            "Buyers": [self.true_positives, self.false_negatives],
            "Non-buyers": [self.false_positives, self.true_negatives],
        }
        table = pd.DataFrame(cells, index=["Mailed", "Not mailed"])
        return columns.mark_simulated(table, self.simulated)

    def __repr__(self) -> str:
        parts = [
            format_quantity(self.true_positives, "true positive"),
            format_quantity(self.false_positives, "false positive"),
            format_quantity(self.false_negatives, "false negative"),
            format_quantity(self.true_negatives, "true negative"),
        ]
        if self.simulated:
            parts.append("simulated")
        return f"Confusion({', '.join(parts)})"


def make_confusion_matrix(
    mailed: float, mailed_buyers: float, customers: float, buyers: float, simulated: bool
) -> Confusion:
    """Build the matrix for `mailed` of the `customers`, including `mailed_buyers` of `buyers`."""
    unmailed_buyers = buyers - mailed_buyers
    return Confusion(
        true_positives=_remove_rounding_error(mailed_buyers, customers),
        false_positives=_remove_rounding_error(mailed - mailed_buyers, customers),
        false_negatives=_remove_rounding_error(unmailed_buyers, customers),
        true_negatives=_remove_rounding_error(customers - mailed - unmailed_buyers, customers),
        simulated=simulated,
    )


def _remove_rounding_error(cell_count: float, total: float) -> float:
    # Subtraction leaves a residue, relative to `total`, in a cell that should be empty.
    return float(snap_to_integer(cell_count)) if cell_count > RELATIVE_TOLERANCE * total else 0.0


def _compute_share(part: float, remainder: float) -> float:
    total = part + remainder
    return part / total if total else math.nan
