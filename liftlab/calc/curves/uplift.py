"""The uplift (Qini) curve: incremental buyers and profit, measured against a control group."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from liftlab.calc.curves.arms import Arm, make_random_arms
from liftlab.calc.curves.bins import TieRule, compute_bin_edges
from liftlab.calc.curves.confounders import check_confounders
from liftlab.calc.curves.count_unit import CountUnit, is_value_unit
from liftlab.calc.curves.gain import downcast_counts
from liftlab.calc.curves.polyline import (
    RELATIVE_TOLERANCE,
    Polyline,
    snap_to_integer,
    unwrap_scalar,
)
from liftlab.calc.curves.uplift_optimism import BestDepth, find_best_depth
from liftlab.calc.curves.uplift_rows import UpliftRows
from liftlab.formats import format_count, format_rate
from liftlab.validation import arguments, columns
from liftlab.validation.arguments import ScoreDirection
from liftlab.validation.columns import Column, FloatArray, Numbers
from liftlab.validation.errors import InputError

DEPTH_GRID = np.arange(101) / 100  # 0, 0.01, ..., 1

# An arm with less than this share of a group is absent. The factor allows for cancellation when
# the group's size is the difference of two large running totals.
_MIN_ARM_SHARE = 1000 * RELATIVE_TOLERANCE


class _ArmTotals(NamedTuple):
    """Each arm's customers and total (buyers or value), in one group of customers or in several."""

    treated_size: FloatArray
    treated_total: FloatArray
    control_size: FloatArray
    control_total: FloatArray

    @property
    def treated_rate(self) -> FloatArray:
        return self._compute_rate(self.treated_total, self.treated_size)

    @property
    def control_rate(self) -> FloatArray:
        return self._compute_rate(self.control_total, self.control_size)

    @property
    def uplift(self) -> FloatArray:
        return self.treated_rate - self.control_rate

    @property
    def qini(self) -> FloatArray:
        incremental_total = self.treated_total - self.treated_size * self.control_rate
        return np.where(self.treated_size > 0, incremental_total, 0)

    def compute_differences(self) -> "_ArmTotals":
        """Convert running totals at bin edges to the totals within each bin."""
        return _ArmTotals(*(np.diff(running_total) for running_total in self))

    def _compute_rate(self, arm_total: FloatArray, arm_size: FloatArray) -> FloatArray:
        """Return the arm's total per customer, or NaN where the arm is absent."""
        is_present = arm_size > _MIN_ARM_SHARE * (self.treated_size + self.control_size)
        return arm_total / np.where(is_present, arm_size, np.nan)


@dataclass(frozen=True, eq=False)
class UpliftCurve:
    """The Qini curve of a randomised test: the buyers that mailing causes, best score first.

    Build one with `from_scores` or `from_frame`. Depth is a share of all the test's customers,
    treated (mailed) or not. A cut inside a tie takes a pro-rata share. Where the treated or the
    control group is absent there is no comparison, and the result is NaN (not a number).

    With `strata=`, counts of treated and control customers and of their buyers are weighted, as
    if every stratum had the whole test's treated share.

    Attributes
    ----------
    arms : tuple
        The running totals of the treated group and of the control group, counting buyers.
    value_arms : tuple or None
        The same, counting money, if the curve was built with `value=`.
    simulated : bool
        Whether the data is marked as simulated.

    Examples
    --------
    >>> bought, score, treated = [1, 0, 0, 0], [9, 9, 2, 2], [1, 0, 1, 0]
    >>> curve = ll.UpliftCurve.from_scores(bought, score, treated)
    >>> curve.uplift_at(1)  # half of the treated bought, and none of the control group
    0.5
    """

    arms: tuple[Arm, Arm]
    value_arms: tuple[Arm, Arm] | None = None
    simulated: bool = False

    @classmethod
    def from_scores(
        cls,
        bought: Column,
        score: Column,
        treated: Column,
        *,
        positive: object = None,
        treatment: object = None,
        best: ScoreDirection = "high",
        value: Column = None,
        strata: Column = None,
    ) -> Self:
        """Build the curve from a test that mailed a random part of the customers.

        It is an error if the treated share differs along the score by more than chance explains.

        Parameters
        ----------
        bought : array-like
            A column that says who bought: 1, True and "yes" mean that they did.
        score : array-like
            A column that ranks the same customers, such as their predicted uplift.
        treated : array-like
            A column that says who was mailed: 1, True and "yes" mean that they were.
        positive : label or list of labels, optional
            The label that means bought, if it is not 1, True or "yes".
        treatment : label, optional
            The label that means mailed, if it is not 1, True or "yes".
        best : {"high", "low"}, default "high"
            "high" if large scores come first; "low" if small ones do, as with recency.
        value : array-like, optional
            A column of the money that each buyer spent or earned you, treated or not. It is
            ignored for non-buyers.
        strata : array-like, optional
            A column of each customer's segment, if segments held out different shares at random.

        Returns
        -------
        UpliftCurve

        Examples
        --------
        >>> bought, score, treated = [1, 0, 0, 0], [9, 9, 2, 2], [1, 0, 1, 0]
        >>> curve = ll.UpliftCurve.from_scores(bought, score, treated)
        >>> curve.customers
        4
        """
        experiment = UpliftRows.from_columns(
            bought,
            score,
            treated,
            strata=strata,
            value=value,
            positive=positive,
            treatment=treatment,
        )
        arms = experiment.build_buyer_arms(best)
        return cls(arms, experiment.build_value_arms(best), columns.is_simulated(bought))

    @classmethod
    def from_frame(
        cls,
        rows: pd.DataFrame,
        outcome: str,
        score: str,
        treated: str,
        strata: str | None = None,
        value: str | None = None,
        *,
        positive: object = None,
        treatment: object = None,
        best: ScoreDirection = "high",
    ) -> Self:
        """Build the curve from the table of a test that mailed a random part of the customers.

        It is an error if the treated share differs along the score, or between the segments in
        another column of `rows`, by more than chance explains.

        Parameters
        ----------
        rows : DataFrame
            The customers in the test, one in each row.
        outcome : str
            The name of the column that says who bought.
        score : str
            The name of the column that ranks the customers.
        treated : str
            The name of the column that says who was mailed.
        strata : str, optional
            The name of the column of segments, if they held out different shares at random.
        value : str, optional
            The name of a column of the money that each buyer spent or earned you.
        positive : label or list of labels, optional
            The label that means bought, if it is not 1, True or "yes".
        treatment : label, optional
            The label that means mailed, if it is not 1, True or "yes".
        best : {"high", "low"}, default "high"
            "high" if large scores come first; "low" if small ones do, as with recency.

        Returns
        -------
        UpliftCurve

        Examples
        --------
        >>> trial = ll.datasets.uplift_test()  # simulated
        >>> ll.UpliftCurve.from_frame(trial, "buyer", "visits", "mailed").customers == len(trial)
        True
        """
        columns.require_dataframe(rows)
        columns.require_columns(rows.columns, outcome, score, treated, optional=[strata, value])
        experiment = UpliftRows.from_columns(
            rows[outcome],
            rows[score],
            rows[treated],
            strata=None if strata is None else rows[strata],
            value=None if value is None else rows[value],
            positive=positive,
            treatment=treatment,
        )
        for amounts in (experiment.is_buyer.astype(float), experiment.value):
            if amounts is not None:
                used_names = {outcome, treated, strata, value}
                check_confounders(rows, used_names, experiment.assignment, amounts)
        arms = experiment.build_buyer_arms(best)
        return cls(arms, experiment.build_value_arms(best), columns.is_simulated(rows))

    @property
    def customers(self) -> int:
        """The number of customers in the test, treated or not."""
        return int(self.arms[0].size.x[-1])

    def qini_at(self, depth: Numbers, *, count: CountUnit = "buyers") -> Numbers:
        """Estimate the buyers that the test's own mailing caused, in the best part of the list.

        Parameters
        ----------
        depth : float or list of float
            The share of the list to mail, best first: 0.2 for 20%.
        count : {"buyers", "value"}, default "buyers"
            "value" counts money, for a curve built with `value=`.

        Returns
        -------
        float or numpy.ndarray
            Buyers (or money) among the treated, minus the control group's, scaled to the number
            treated.

        Examples
        --------
        >>> bought, score, treated = [1, 0, 0, 0], [9, 9, 2, 2], [1, 0, 1, 0]
        >>> curve = ll.UpliftCurve.from_scores(bought, score, treated)
        >>> curve.qini_at(0.5)  # one treated buyer, and no control buyer
        1.0
        """
        return unwrap_scalar(self._compute_totals_at_depth(depth, count).qini)

    def uplift_at(self, depth: Numbers, *, count: CountUnit = "buyers") -> Numbers:
        """Estimate how much mailing raises the response rate, in the best part of the list.

        Parameters
        ----------
        depth : float or list of float
            The share of the list to mail, best first: 0.2 for 20%.
        count : {"buyers", "value"}, default "buyers"
            "value" counts money, for a curve built with `value=`.

        Returns
        -------
        float or numpy.ndarray
            The treated group's rate minus the control group's: 0.03 is 3 percentage points.
            Counting money, it is the difference in money per customer, buyer or not.

        Examples
        --------
        >>> bought, score, treated = [1, 0, 0, 0], [9, 9, 2, 2], [1, 0, 1, 0]
        >>> curve = ll.UpliftCurve.from_scores(bought, score, treated)
        >>> curve.uplift_at(1)  # 1 of 2 treated, minus 0 of 2 in the control group
        0.5
        """
        return unwrap_scalar(self._compute_totals_at_depth(depth, count).uplift)

    def qini_area(self, *, count: CountUnit = "buyers") -> float:
        """Summarise the whole ranking by the area between the Qini curve and random mailing.

        Parameters
        ----------
        count : {"buyers", "value"}, default "buyers"
            "value" counts money, for a curve built with `value=`.

        Returns
        -------
        float
            The curve's average lead over random mailing, in buyers caused (or money). 0 is no
            better than random. It grows with the size of the test, so compare scores on one test.

        Examples
        --------
        >>> bought, score, treated = [1, 0, 0, 0], [9, 9, 2, 2], [1, 0, 1, 0]
        >>> curve = ll.UpliftCurve.from_scores(bought, score, treated)
        >>> round(curve.qini_area(), 2)  # a triangle, whose top is half a buyer above random
        0.25
        """
        qini = self._compute_totals_at_depth(DEPTH_GRID, count).qini
        lead_over_random = qini - DEPTH_GRID * qini[-1]
        is_defined = np.isfinite(qini)
        return Polyline(DEPTH_GRID[is_defined], lead_over_random[is_defined]).area

    def extra_buyers_at(self, depth: Numbers, *, customers: int) -> Numbers:
        """Estimate the buyers caused by mailing the best part of a database.

        Parameters
        ----------
        depth : float or list of float
            The share of the list to mail, best first: 0.2 for 20%.
        customers : int
            The number of customers in the database.

        Returns
        -------
        float or numpy.ndarray
            Contacts times uplift: the buyers who would not have bought without the mailing.

        Examples
        --------
        >>> bought, score, treated = [1, 0, 0, 0], [9, 9, 2, 2], [1, 0, 1, 0]
        >>> curve = ll.UpliftCurve.from_scores(bought, score, treated)
        >>> curve.extra_buyers_at(1, customers=100)  # 100 contacts at an uplift of 0.5
        50.0
        """
        return unwrap_scalar(self._compute_incremental_total(depth, customers, "buyers"))

    def profit_at(
        self,
        depth: Numbers,
        *,
        customers: int,
        cost: float,
        margin: float | None = None,
        margin_rate: float | None = None,
    ) -> Numbers:
        """Estimate the incremental profit from mailing the best part of a database.

        Parameters
        ----------
        depth : float or list of float
            The share of the list to mail, best first: 0.2 for 20%.
        customers : int
            The number of customers in the database.
        cost : float
            The cost of one contact.
        margin : float, optional
            The money that one buyer earns you, before the cost of contacts. Leave it out if the
            curve was built with `value=`.
        margin_rate : float, optional
            With `value=`, the share of that money that you keep: 0.3 for 30%. By default, all.

        Returns
        -------
        float or numpy.ndarray
            The margin on the buyers caused, minus the cost of all the contacts. At a depth that
            was chosen on this same test, it is optimistic: see `ll.honest_profit`.

        Examples
        --------
        >>> bought, score, treated = [1, 0, 0, 0], [9, 9, 2, 2], [1, 0, 1, 0]
        >>> curve = ll.UpliftCurve.from_scores(bought, score, treated)
        >>> curve.profit_at(1, customers=100, cost=1, margin=6)  # 50 buyers caused × $6 − $100
        200.0
        """
        count, unit_margin = self._resolve_margin(margin, margin_rate)
        total_margin = unit_margin * self._compute_incremental_total(depth, customers, count)
        total_cost = _count_contacts(depth, customers) * arguments.check_non_negative(cost, "cost")
        return unwrap_scalar(total_margin - total_cost)

    def best_depth(
        self, *, cost: float, margin: float | None = None, margin_rate: float | None = None
    ) -> BestDepth:
        """Find the share of the list to mail for the highest incremental profit.

        Parameters
        ----------
        cost : float
            The cost of one contact.
        margin : float, optional
            The money that one buyer earns you, before the cost of contacts. Leave it out if the
            curve was built with `value=`.
        margin_rate : float, optional
            With `value=`, the share of that money that you keep: 0.3 for 30%. By default, all.

        Returns
        -------
        float
            A fraction of the list, in steps of 0.01, or 0 if no mailing is profitable. Even a
            useless score peaks somewhere, so when displayed, the number also reports how much of
            its profit is optimism (luck).

        Examples
        --------
        >>> bought, score, treated = [1, 0, 0, 0], [9, 9, 2, 2], [1, 0, 1, 0]
        >>> curve = ll.UpliftCurve.from_scores(bought, score, treated)
        >>> print(curve.best_depth(cost=1, margin=6))  # mailing changes nothing in the second half
        0.5
        """
        profits = self.profit_at(
            DEPTH_GRID, customers=self.customers, cost=cost, margin=margin, margin_rate=margin_rate
        )
        count, unit_margin = self._resolve_margin(margin, margin_rate)
        return find_best_depth(DEPTH_GRID, np.asarray(profits), get_arms(self, count), unit_margin)

    def random(self) -> "UpliftCurve":
        """Build the curve of the same test with no model: a straight line.

        Returns
        -------
        UpliftCurve
            A curve with the whole test's uplift at every depth.

        Examples
        --------
        >>> bought, score, treated = [1, 0, 0, 0], [9, 9, 2, 2], [1, 0, 1, 0]
        >>> curve = ll.UpliftCurve.from_scores(bought, score, treated)
        >>> curve.random().uplift_at(0.5)
        0.5
        """
        value_arms = None if self.value_arms is None else make_random_arms(self.value_arms)
        return replace(self, arms=make_random_arms(self.arms), value_arms=value_arms)

    def table(self, bins: int | None = 10, ties: TieRule = "together") -> pd.DataFrame:
        """Build the uplift table, with one row per bin, best first.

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
            treated and control count the bin's customers; treated_rate and control_rate are
            their response rates, as fractions, and uplift is the difference. cum_share (the
            depth) and qini (the buyers caused) cover that bin and all above it. With `value=`,
            uplift_value is the bin's uplift in money per customer.

        Examples
        --------
        >>> bought, score, treated = [1, 0, 0, 0], [9, 9, 2, 2], [1, 0, 1, 0]
        >>> curve = ll.UpliftCurve.from_scores(bought, score, treated)
        >>> curve.table(bins=2)["uplift"].tolist()
        [1.0, 0.0]
        """
        index, edges = compute_bin_edges(self.arms[0].size.x, self.customers, bins, ties)
        cumulative = self._interpolate_totals(edges, "buyers")
        per_bin = cumulative.compute_differences()
        table = {
            "treated": downcast_counts(per_bin.treated_size),
            "control": downcast_counts(per_bin.control_size),
            "cum_share": edges[1:] / edges[-1],
            "treated_rate": per_bin.treated_rate,
            "control_rate": per_bin.control_rate,
            "uplift": per_bin.uplift,
            "qini": cumulative.qini[1:],
        }
        if self.value_arms is not None:
            value_per_bin = self._interpolate_totals(edges, "value").compute_differences()
            table["uplift_value"] = value_per_bin.uplift
        return columns.mark_simulated(pd.DataFrame(table, index=index), self.simulated)

    def __repr__(self) -> str:
        overall = self._compute_totals_at_depth(1, "buyers")
        treated_text = format_count(float(overall.treated_size))
        control_text = format_count(float(overall.control_size))
        uplift_text = format_rate(float(overall.uplift))
        return f"UpliftCurve({treated_text} treated, {control_text} control, uplift {uplift_text})"

    def _interpolate_totals(self, cum_customers: Any, count: CountUnit) -> _ArmTotals:
        """Return both arms' totals among the best `cum_customers` of the experiment."""
        treated, control = get_arms(self, count)
        return _ArmTotals(
            treated_size=treated.size.interpolate_y(cum_customers),
            treated_total=treated.total.interpolate_y(cum_customers),
            control_size=control.size.interpolate_y(cum_customers),
            control_total=control.total.interpolate_y(cum_customers),
        )

    def _compute_totals_at_depth(self, depth: Numbers, count: CountUnit) -> _ArmTotals:
        cum_customers = snap_to_integer(arguments.check_fractions(depth, "depth") * self.customers)
        return self._interpolate_totals(cum_customers, count)

    def _compute_incremental_total(
        self, depth: Numbers, customers: int, count: CountUnit
    ) -> FloatArray:
        contacts = _count_contacts(depth, customers)
        # Uplift is NaN at depth 0.
        return np.where(contacts > 0, contacts * self.uplift_at(depth, count=count), 0)

    def _resolve_margin(
        self, margin: float | None, margin_rate: float | None
    ) -> tuple[CountUnit, float]:
        """Return the unit that profit is based on, and the margin per unit."""
        if self.value_arms is None:
            if margin is None or margin_rate is not None:
                raise InputError(
                    "Profit needs the margin per buyer, because this curve holds no amounts.",
                    hint="Pass margin= alone, or build the curve with value=.",
                )
            return "buyers", arguments.check_non_negative(margin, "margin")
        if margin is not None:
            raise InputError(
                "This curve already holds each buyer's amount, so it takes no margin, but margin "
                f"is {margin!r}.",
                hint="Leave out margin=. If you keep 30% of each amount, pass margin_rate=0.3.",
            )
        if margin_rate is None:
            return "value", 1.0
        margin_rate = arguments.check_non_negative(margin_rate, "margin_rate")  # rejects an array
        return "value", float(arguments.check_fractions(margin_rate, "margin_rate"))


def require_uplift_curve(curve: object) -> None:
    """Require that `curve` is an `UpliftCurve`."""
    if not isinstance(curve, UpliftCurve):
        raise InputError(
            f"Expected an uplift curve, not a {type(curve).__name__}.",
            hint="Build one with ll.UpliftCurve.from_scores(bought, score, treated).",
        )


def get_arms(curve: UpliftCurve, count: CountUnit) -> tuple[Arm, Arm]:
    """Return the treated arm and the control arm, with totals in the unit `count`."""
    if not is_value_unit(count):
        return curve.arms
    if curve.value_arms is None:
        raise InputError(
            "Uplift in money needs what each buyer spent.",
            error_code="money",
            hint="Build the curve with value=.",
        )
    return curve.value_arms


def _count_contacts(depth: Numbers, customers: int) -> FloatArray:
    depths = arguments.check_fractions(depth, "depth")
    return depths * arguments.check_integer(customers, "customers", minimum=1)
