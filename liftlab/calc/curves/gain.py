"""The gain curve, from which every table, plan, chart and slider is computed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from liftlab.calc.curves.bins import TieRule, compute_bin_edges
from liftlab.calc.curves.confusion import Confusion, make_confusion_matrix
from liftlab.calc.curves.polyline import Polyline, snap_to_integer, unwrap_scalar
from liftlab.calc.curves.totals import accumulate_groups, aggregate_rows
from liftlab.formats import format_quantity, format_rate
from liftlab.validation import arguments, columns
from liftlab.validation.arguments import ScoreDirection
from liftlab.validation.columns import Column, FloatArray, Frame, Numbers
from liftlab.validation.errors import InputError

_MAX_EXACT_INTEGER = 2**53  # a float64 represents every integer up to this
_CONSTRUCTOR_HINT = "Build one with ll.GainCurve.from_scores, from_counts or from_frame."


@dataclass(frozen=True, eq=False)
class GainCurve:
    """Cumulative buyers against cumulative customers, best score first.

    Build one with `from_scores`, `from_counts` or `from_frame`. Then read it at any depth, or
    call `table`. A straight line runs through each group of tied customers, so row order never
    matters.

    Attributes
    ----------
    totals : dict of numpy.ndarray
        Running totals, such as "customers" and "buyers", at the end of each group of ties.
    row_count : float
        The sample size. With sampling weights, it differs from `customers`.
    weights_may_be_counts : bool
        Whether the weights look like group sizes, which makes the sample size ambiguous.
    best : {"high", "low"} or None
        Which scores rank first. None for a curve from `from_counts`.
    sample_rate : float or None
        The response rate before `correct_oversampling`, if that was applied.
    simulated : bool
        Whether the data is marked as simulated.
    in_sample : bool
        Whether a liftlab model scored its own training rows. Such a curve gives no forecast.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
    >>> curve
    GainCurve(1,000 customers, 50 buyers, response rate 5.00%)
    """

    totals: Mapping[str, FloatArray]
    row_count: float
    weights_may_be_counts: bool = False
    best: ScoreDirection | None = None
    sample_rate: float | None = None
    simulated: bool = False
    in_sample: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.totals, Mapping):
            raise InputError(
                f"A gain curve cannot be built directly from a {type(self.totals).__name__}.",
                hint=_CONSTRUCTOR_HINT,
            )
        if self.buyers == 0:
            raise InputError(
                "There are no buyers, so there is no gain or lift to measure. "
                "Check that the outcome is the column that says who bought."
            )

    @classmethod
    def from_scores(
        cls,
        bought: Column,
        score: Column,
        *,
        positive: object = None,
        best: ScoreDirection = "high",
        weights: Column = None,
        counts: Column = None,
        value: Column = None,
    ) -> Self:
        """Build the curve from each customer's outcome and score.

        Parameters
        ----------
        bought : array-like
            A column that says who bought: 1, True and "yes" mean that they did.
        score : array-like
            A column that ranks the same customers, such as a model's probability of buying.
        positive : label or list of labels, optional
            The label that means bought, if it is not 1, True or "yes".
        best : {"high", "low"}, default "high"
            "high" if large scores come first; "low" if small ones do, as with recency.
        weights : array-like, optional
            A column of sampling weights, in any unit. Each row is one tested customer, who
            represents that much of the market.
        counts : array-like, optional
            For a grouped table, a column with the number of tested customers in each row.
        value : array-like, optional
            A column of the money that each buyer earned you. It is ignored for non-buyers.

        Returns
        -------
        GainCurve

        Examples
        --------
        >>> curve = ll.GainCurve.from_scores(bought=[1, 0, 1, 0], score=[0.9, 0.7, 0.4, 0.1])
        >>> curve.gain_at(0.25)  # the best customer is one of the two buyers
        0.5
        """
        curve_totals = aggregate_rows(
            bought, score, positive=positive, best=best, weights=weights, value=value, counts=counts
        )
        return cls(**curve_totals._asdict(), best=best, simulated=columns.is_simulated(bought))

    @classmethod
    def from_counts(cls, customers: Column, buyers: Column) -> Self:
        """Build the curve from groups, such as deciles, listed best first.

        Parameters
        ----------
        customers : array-like
            The number of customers in each group, not cumulative.
        buyers : array-like
            The number of buyers in each group, in the same order.

        Returns
        -------
        GainCurve

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
        >>> curve.response_rate  # 50 of 1,000
        0.05
        """
        customers, buyers = columns.check_aligned_columns(
            **{"number of customers": customers, "number of buyers": buyers}
        )
        customer_counts = columns.to_amount_array(customers, "number of customers")
        buyer_counts = columns.to_amount_array(buyers, "number of buyers")
        invalid_groups = np.flatnonzero(buyer_counts > customer_counts)
        if invalid_groups.size:
            index = invalid_groups[0]
            raise InputError(
                f"Group {index + 1} has more buyers than customers "
                f"({buyer_counts[index]:,g} against {customer_counts[index]:,g}).",
                hint="Pass the customers first, then the buyers.",
            )
        totals = accumulate_groups({"customers": customer_counts, "buyers": buyer_counts})
        return cls(totals, customer_counts.sum(), simulated=columns.is_simulated(buyers))

    @classmethod
    def from_frame(
        cls,
        frame: Frame,
        outcome: str,
        score: str,
        *,
        positive: object = None,
        best: ScoreDirection = "high",
        weights: str | None = None,
        counts: str | None = None,
        value: str | None = None,
    ) -> Self:
        """Build the curve from a table with one row per customer or, with `counts`, per group.

        Parameters
        ----------
        frame : table
            A pandas, Polars, DuckDB, PyArrow or Spark table.
        outcome : str
            The name of the column that says who bought.
        score : str
            The name of the column that ranks the customers.
        positive : label or list of labels, optional
            The label that means bought, if it is not 1, True or "yes".
        best : {"high", "low"}, default "high"
            "high" if large scores come first; "low" if small ones do, as with recency.
        weights : str, optional
            The name of a column of sampling weights, in any unit. Each row is one tested
            customer, who represents that much of the market.
        counts : str, optional
            For a grouped table, the name of the column with the number of customers in each row.
        value : str, optional
            The name of a column of the money that each buyer earned you.

        Returns
        -------
        GainCurve

        Examples
        --------
        >>> import pandas as pd
        >>> customers = pd.DataFrame({"buyer": [0, 1, 0, 0], "last": [9, 1, 5, 3]})
        >>> ll.GainCurve.from_frame(customers, "buyer", "last", best="low").gain_at(0.25)
        1.0
        """
        columns.require_column_names(outcome, score)
        optional_names = {"weights": weights, "value": value, "counts": counts}
        if not isinstance(frame, pd.DataFrame):
            from liftlab.calc.curves.engine_totals import aggregate_table

            curve_totals = aggregate_table(
                frame, outcome, score, positive=positive, best=best, **optional_names
            )
            return cls(**curve_totals._asdict(), best=best)

        columns.require_columns(frame.columns, outcome, score, optional=optional_names.values())

        def get_column(name: str | None) -> Column:
            return None if name is None else frame[name]

        optional_columns = {key: get_column(name) for key, name in optional_names.items()}
        return cls.from_scores(
            get_column(outcome), get_column(score), positive=positive, best=best, **optional_columns
        )

    @property
    def customers(self) -> float:
        """The number of customers that the curve was measured on."""
        return _downcast_total(self.totals["customers"][-1])

    @property
    def buyers(self) -> float:
        """The number of those customers who bought."""
        return _downcast_total(self.totals["buyers"][-1])

    @property
    def response_rate(self) -> float:
        """Buyers divided by customers, for the whole list, as a fraction: 0.05 is 5%."""
        return self.buyers / self.customers

    @property
    def area(self) -> float:
        """The area under the gain chart: 0.5 at random, and a little under 1 at best."""
        return self.line.area / (self.customers * self.buyers)

    @property
    def auc(self) -> float:
        """The probability that a buyer outranks a non-buyer, with a tie counted as half."""
        _require_non_buyers(self, "AUC")
        return (self.area - self.response_rate / 2) / (1 - self.response_rate)

    @cached_property
    def line(self) -> Polyline:
        """Cumulative buyers against cumulative customers."""
        return Polyline(self.totals["customers"], self.totals["buyers"])

    @cached_property
    def value_line(self) -> Polyline | None:
        """Cumulative value against cumulative customers, or None without `value=`."""
        if "value" not in self.totals:
            return None
        return Polyline(self.totals["customers"], self.totals["value"])

    def gain_at(self, depth: Numbers) -> Numbers:
        """Compute cumulative gain: the share of all buyers in the best part of the list.

        Parameters
        ----------
        depth : float or list of float
            The share of the list to mail, best first: 0.2 for 20%.

        Returns
        -------
        float or numpy.ndarray
            A fraction: 0.6 is 60% of the buyers. Random mailing would give `depth`.

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
        >>> curve.gain_at(0.2)  # 30 of the 50 buyers
        0.6
        """
        return _compute_cumulative_share(self.line, depth)

    def value_gain_at(self, depth: Numbers) -> Numbers:
        """Compute the share of all value in the best part of a curve built with `value=`.

        Parameters
        ----------
        depth : float or list of float
            The share of the list to mail, best first: 0.2 for 20%.

        Returns
        -------
        float or numpy.ndarray
            A fraction: 0.75 is 75% of the money that all the buyers earned you.

        Examples
        --------
        >>> curve = ll.GainCurve.from_scores([1, 0, 1, 0], [4, 3, 2, 1], value=[30, 0, 10, 0])
        >>> curve.value_gain_at(0.5)  # $30 of $40
        0.75
        """
        return _compute_cumulative_share(get_value_line(self), depth)

    def lift_at(self, depth: Numbers) -> Numbers:
        """Compute cumulative lift: the response of the best part of the list, relative to all.

        Parameters
        ----------
        depth : float or list of float
            The share of the list to mail, best first: 0.2 for 20%.

        Returns
        -------
        float or numpy.ndarray
            An index: 100 is no better than random, and 300 is three times as good.

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
        >>> curve.lift_at(0.2)  # 15% respond, against 5% overall
        300.0
        """
        # Lift is constant within the first group, which also defines it at depth 0.
        first_group_depth = self.line.x[1] / self.line.x[-1]
        depth = np.maximum(arguments.check_fractions(depth, "depth"), first_group_depth)
        return unwrap_scalar(snap_to_integer(100 * self.gain_at(depth) / depth))

    def buyers_at(self, depth: Numbers) -> Numbers:
        """Count the curve's own buyers in the best part of the list.

        Parameters
        ----------
        depth : float or list of float
            The share of the list to mail, best first: 0.2 for 20%.

        Returns
        -------
        float or numpy.ndarray
            A number of buyers. A cut inside a group takes a pro-rata share, so the number need
            not be whole.

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
        >>> curve.buyers_at(0.6)  # the first group's 30, and half of the second's 20
        40.0
        """
        return unwrap_scalar(snap_to_integer(self.gain_at(depth) * self.buyers))

    def response_rate_at(self, depth: Numbers) -> Numbers:
        """Compute the cumulative response rate of the best part of the list.

        Parameters
        ----------
        depth : float or list of float
            The share of the list to mail, best first: 0.2 for 20%.

        Returns
        -------
        float or numpy.ndarray
            Buyers divided by customers mailed, as a fraction: 0.15 is 15%.

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
        >>> round(curve.response_rate_at(0.2), 4)  # 30 of 200
        0.15
        """
        return convert_lift_to_rate(self.lift_at(depth), self.response_rate)

    def depth_for(self, gain: Numbers) -> Numbers:
        """Compute the share of the list that you must mail to reach a share of the buyers.

        Parameters
        ----------
        gain : float or list of float
            The share of all buyers to reach: 0.5 for half.

        Returns
        -------
        float or numpy.ndarray
            The smallest depth that reaches them, as a fraction of the customers.

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
        >>> curve.depth_for(0.8)  # 40 buyers take 600 of the 1,000 customers
        0.6
        """
        target_buyers = snap_to_integer(arguments.check_fractions(gain, "gain") * self.line.y[-1])
        return unwrap_scalar(self.line.find_first_x(target_buyers) / self.line.x[-1])

    def confusion_at(self, depth: float) -> Confusion:
        """Compute the confusion matrix for mailing the best part of the list.

        Parameters
        ----------
        depth : float
            The share of the list to mail, best first: 0.2 for 20%. To cut at a score, see
            `CutOffs`.

        Returns
        -------
        Confusion
            A cut inside a group takes a pro-rata share, so the counts need not be whole.

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
        >>> curve.confusion_at(0.2).precision  # 30 of the 200 mailed
        0.15
        """
        depth = arguments.check_non_negative(depth, "depth")
        mailed = depth * self.customers
        mailed_buyers = self.buyers_at(depth)
        return make_confusion_matrix(
            mailed, mailed_buyers, self.customers, self.buyers, self.simulated
        )

    def random(self) -> "GainCurve":
        """Build the curve of the same customers with no model: the diagonal of the gain chart.

        Returns
        -------
        GainCurve
            A curve whose gain equals its depth.

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
        >>> curve.random().gain_at(0.2)
        0.2
        """
        end_points = {name: total[[0, -1]] for name, total in self.totals.items()}
        return replace(self, totals=end_points)

    def perfect(self) -> "GainCurve":
        """Build the curve of the same customers with every buyer ranked first.

        Returns
        -------
        GainCurve
            The best curve that a model could give.

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
        >>> curve.perfect().gain_at(0.05)  # the first 50 customers are the 50 buyers
        1.0
        """
        non_buyers = self.customers - self.buyers
        perfect_curve = GainCurve.from_counts([self.buyers, non_buyers], [self.buyers, 0])
        return replace(self, totals=perfect_curve.totals)

    def correct_oversampling(self, true_rate: float) -> "GainCurve":
        """Estimate the real population's curve from a sample that has extra buyers.

        This reweights customers and changes the curve. To expect a weaker response from the
        same ranking, give `Campaign` a `response_rate` instead.

        Parameters
        ----------
        true_rate : float
            The population's response rate, as a fraction: 0.02 for 2%.

        Returns
        -------
        GainCurve
            A new curve.

        Examples
        --------
        >>> sample = ll.GainCurve.from_counts(customers=[50, 50], buyers=[40, 10])
        >>> round(sample.correct_oversampling(0.02).response_rate, 4)
        0.02
        """
        true_rate = arguments.check_open_fraction(true_rate, "true_rate")
        _require_non_buyers(self, "Correcting for oversampling")
        buyer_weight = true_rate / self.response_rate
        non_buyer_weight = (1 - true_rate) / (1 - self.response_rate)
        buyers = self.totals["buyers"]
        non_buyers = self.totals["customers"] - buyers
        # An unweighted curve stores no sums of squares, because they equal its counts.
        corrected = {
            "customers": buyer_weight * buyers + non_buyer_weight * non_buyers,
            "buyers": buyer_weight * buyers,
            "buyer_squares": buyer_weight**2 * self.totals.get("buyer_squares", buyers),
            "other_squares": non_buyer_weight**2 * self.totals.get("other_squares", non_buyers),
        }
        if "value" in self.totals:
            corrected["value"] = buyer_weight * self.totals["value"]
            corrected["value_squares"] = buyer_weight**2 * self.totals["value_squares"]
        return replace(self, totals=corrected, sample_rate=self.sample_rate or self.response_rate)

    def table(self, bins: int | None = 10, ties: TieRule = "together") -> pd.DataFrame:
        """Build the lift and gains table, with one row per bin, best first.

        Parameters
        ----------
        bins : int or None, default 10
            The number of bins: 10 for deciles. None gives one row per group of tied customers.
        ties : {"together", "split"}, default "together"
            "together" keeps equal scores in one bin, so bins differ in size and some may be
            absent. "split" gives equal bins.

        Returns
        -------
        pandas.DataFrame
            customers, buyers, response_rate, lift (100 is average) and gain (the share of all
            buyers). Columns that start with cum_ cover that bin and all above it; cum_share is
            the depth. Rates and shares are fractions. A curve built with `value=` adds value.

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
        >>> curve.table(bins=None)["lift"].tolist()  # 15% and 2.5%, against 5%
        [300.0, 50.0]
        """
        index, edges = compute_bin_edges(self.line.x, self.row_count, bins, ties)
        buyers_at_edges = self.line.y if bins is None else self.line.interpolate_y(edges)
        customers = np.diff(edges)
        buyers = np.diff(buyers_at_edges)
        cum_customers = edges[1:]
        cum_buyers = buyers_at_edges[1:]
        response_rates = buyers / customers
        cum_response_rates = cum_buyers / cum_customers
        table = {
            "customers": downcast_counts(customers),
            "cum_customers": downcast_counts(cum_customers),
            "cum_share": cum_customers / cum_customers[-1],
            "buyers": downcast_counts(buyers),
            "cum_buyers": downcast_counts(cum_buyers),
            "response_rate": response_rates,
            "lift": snap_to_integer(100 * response_rates / self.response_rate),
            "cum_response_rate": cum_response_rates,
            "cum_lift": snap_to_integer(100 * cum_response_rates / self.response_rate),
            "gain": buyers / cum_buyers[-1],
            "cum_gain": cum_buyers / cum_buyers[-1],
        }
        if self.value_line is not None:
            value_at_edges = self.value_line.interpolate_y(edges)
            table["value"] = np.diff(value_at_edges)
            table["cum_value"] = value_at_edges[1:]
        return columns.mark_simulated(pd.DataFrame(table, index=index, copy=False), self.simulated)

    def __repr__(self) -> str:
        parts = [
            format_quantity(self.customers, "customer"),
            format_quantity(self.buyers, "buyer"),
            f"response rate {format_rate(self.response_rate)}",
        ]
        if self.sample_rate:
            parts.append("corrected for oversampling")
        if self.simulated:
            parts.append("simulated")
        return f"GainCurve({', '.join(parts)})"


def require_gain_curve(curve: object) -> None:
    """Require that `curve` is a `GainCurve`."""
    if not isinstance(curve, GainCurve):
        raise InputError(
            f"Expected a gain curve, not a {type(curve).__name__}.", hint=_CONSTRUCTOR_HINT
        )


def get_value_line(curve: GainCurve) -> Polyline:
    """Return `curve.value_line`, which must have a positive total for its shares to be defined."""
    if curve.value_line is None or curve.value_line.y[-1] <= 0:
        raise InputError(
            "Shares of value need what each buyer earned, with a total above 0.",
            error_code="money",
            hint="Build the curve with value=.",
        )
    return curve.value_line


def convert_lift_to_rate(lift: Any, overall_rate: float) -> Any:
    """Return the response rate of a group whose lift index is `lift`."""
    return lift / 100 * overall_rate


def compute_roc_points(curve: GainCurve) -> tuple[FloatArray, FloatArray]:
    """Return the false positive rates and true positive rates for plotting the ROC curve."""
    _require_non_buyers(curve, "A ROC curve")
    cum_customers, cum_buyers = curve.line.get_plot_points()
    cum_non_buyers = cum_customers - cum_buyers
    return cum_non_buyers / cum_non_buyers[-1], cum_buyers / cum_buyers[-1]


def downcast_counts(values: FloatArray) -> np.ndarray:
    """Copy a column of counts, as int64 unless weights or split ties make any fractional."""
    if values.max() < _MAX_EXACT_INTEGER:
        integers = values.astype(np.int64)
        if (integers == values).all():
            return integers
    return values.copy()


def _downcast_total(total: float) -> float:
    return int(total) if float(total).is_integer() else float(total)


def _compute_cumulative_share(line: Polyline, depth: Numbers) -> Numbers:
    mailed = snap_to_integer(arguments.check_fractions(depth, "depth") * line.x[-1])
    return unwrap_scalar(line.interpolate_y(mailed) / line.y[-1])


def _require_non_buyers(curve: GainCurve, purpose: str) -> None:
    if curve.response_rate >= 1:
        raise InputError(f"{purpose} needs some non-buyers, and here every customer bought.")
