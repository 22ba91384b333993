"""Each offer's average treatment effect, and the difference between two offers."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from liftlab.calc.curves.assignment import CONTROL_ARM
from liftlab.calc.curves.confidence import DifferenceMixin
from liftlab.calc.curves.confounders import check_confounders
from liftlab.calc.models.offers.experiment import (
    Costs,
    Experiment,
    get_arm_index,
    parse_costs,
)
from liftlab.calc.models.offers.policies import (
    PolicyDifference,
    compare_policies,
    make_uniform_policy,
)
from liftlab.formats import format_number, format_quantity, format_share
from liftlab.validation import columns
from liftlab.validation.columns import FloatArray


@dataclass(frozen=True)
class OfferDifference(DifferenceMixin):
    """What one way of making offers earns over another, in money for each customer.

    Attributes
    ----------
    first, second : str
        The names of the two.
    estimate : float
        The first minus the second, in this test.
    standard_error : float
        The standard error of `estimate`.
    low, high : float
        The confidence interval: the range that is likely to hold the true difference.
    level : float
        The confidence level, as a fraction.

    Examples
    --------
    >>> trial = ll.datasets.offer_test()  # simulated
    >>> test = ll.OfferTest.from_frame(trial, "earned", offer="offer", control="no offer")
    >>> test.difference("voucher", "no offer").is_clear
    True
    """

    first: str
    second: str
    estimate: float
    standard_error: float
    low: float
    high: float
    level: float

    def __repr__(self) -> str:
        if self.is_clear:
            conclusion = f"{self.first if self.low > 0 else self.second} earns more"
        elif self.standard_error == 0 and self.low == 0:
            conclusion = "they are the same"
        else:
            conclusion = "too close to call"
        estimate, low, high = (
            format_number(value, 3) for value in (self.estimate, self.low, self.high)
        )
        return (
            f"{self.first} against {self.second}: {estimate} a customer "
            f"({format_share(self.level)} interval {low} to {high}): {conclusion}"
        )


@dataclass(frozen=True, eq=False)
class OfferTest:
    """A test in which each customer got one of several offers, or none, at random.

    Build one with `OfferTest.from_frame`.

    Examples
    --------
    >>> trial = ll.datasets.offer_test()  # simulated
    >>> ll.OfferTest.from_frame(trial, "earned", offer="offer", control="no offer")
    OfferTest(60,000 customers, 2 offers)
    """

    _experiment: Experiment

    @classmethod
    def from_frame(
        cls,
        customers: pd.DataFrame,
        outcome: str,
        *,
        offer: str,
        control: Hashable,
        margin: float | None = None,
        positive: object = None,
        strata: str | None = None,
    ) -> Self:
        """Read a randomised test. Its groups may differ in size, and each needs 30 customers.

        It is an error if the groups' shares differ between the segments in another column of
        `customers`, enough to change an effect, unless that column is given as `strata`.

        Parameters
        ----------
        customers : DataFrame
            The customers in the test, one in each row.
        outcome : str
            The name of the column of money earned, with 0 for those who bought nothing.
            With `margin`, it may be money spent, or say who bought.
        offer : str
            The name of the column that says which offer each customer got.
        control : label
            The label in that column that means no offer.
        margin : float, optional
            What 1 of the outcome earns: 40 for $40 a sale, or 0.3 for 30% of money spent.
        positive : label, optional
            The label that means bought, if it is not 1, True or "yes".
        strata : str, optional
            The name of the column of segments, if each was given the offers at random in its own
            shares. Every result is then weighted to the segments' sizes.

        Returns
        -------
        OfferTest
            The test, with its `.table()` and `.difference(first, second)`.

        Examples
        --------
        >>> trial = ll.datasets.offer_test()  # simulated
        >>> ll.OfferTest.from_frame(trial, "buyer", offer="offer", control="no offer", margin=40)
        OfferTest(60,000 customers, 2 offers)
        """
        experiment = Experiment.from_frame(
            customers, outcome, offer, control, margin, positive, strata
        )
        used_names = {outcome, offer, strata}
        check_confounders(customers, used_names, experiment.assignment, experiment.earnings)
        return cls(experiment)

    def table(self, level: float = 0.95) -> pd.DataFrame:
        """Measure each offer against the control group, before its cost.

        Parameters
        ----------
        level : float, default 0.95
            The confidence level of the intervals, as a fraction.

        Returns
        -------
        DataFrame
            A row for each group: its `customers`, what they `earned` on average, its `effect`
            (that minus the control group's), and the effect's `standard_error`, `low` and `high`.

        Examples
        --------
        >>> trial = ll.datasets.offer_test()  # simulated
        >>> test = ll.OfferTest.from_frame(trial, "earned", offer="offer", control="no offer")
        >>> test.table()["customers"].to_dict()
        {'no offer': 12000, 'catalogue': 24000, 'voucher': 24000}
        """
        experiment = self._experiment
        arm_count = len(experiment.arm_names)
        zero_costs = np.zeros(arm_count)
        effects = pd.DataFrame(
            [self._compare_arms(arm, CONTROL_ARM, zero_costs, level) for arm in range(arm_count)]
        )
        mean_earnings = experiment.assignment.compute_arm_means(experiment.earnings)
        table = pd.DataFrame({"customers": np.bincount(experiment.arms), "earned": mean_earnings})
        table = table.join(effects.rename(columns={"estimate": "effect"}))
        table.index = pd.Index(experiment.arm_names, name="offer")
        return columns.mark_simulated(table, experiment.simulated)

    def difference(
        self, first: Hashable, second: Hashable, costs: Costs = 0, level: float = 0.95
    ) -> OfferDifference:
        """Test whether one offer earns more than another.

        Parameters
        ----------
        first, second : label
            The two offers' labels. One may be the control group's.
        costs : dict or float, default 0
            Each offer's cost for one customer, as in {"catalogue": 2, "voucher": 1.5}.
            By default the offers are compared before their costs.
        level : float, default 0.95
            The confidence level of the interval, as a fraction.

        Returns
        -------
        OfferDifference
            The first minus the second, in money for each customer: its `.estimate`, the interval
            from `.low` to `.high`, and `.is_clear`, which is True if that interval excludes 0.

        Examples
        --------
        >>> trial = ll.datasets.offer_test()  # simulated
        >>> test = ll.OfferTest.from_frame(trial, "earned", offer="offer", control="no offer")
        >>> test.difference("voucher", "catalogue", {"catalogue": 5, "voucher": 1}).low > 0
        True
        """
        arm_names = self._experiment.arm_names
        first_arm = get_arm_index(first, arm_names)
        second_arm = get_arm_index(second, arm_names)
        difference = self._compare_arms(first_arm, second_arm, parse_costs(costs, arm_names), level)
        return OfferDifference(
            str(arm_names[first_arm]), str(arm_names[second_arm]), *difference, level
        )

    def _compare_arms(
        self, first_arm: int, second_arm: int, arm_costs: FloatArray, level: float
    ) -> PolicyDifference:
        first_policy = make_uniform_policy(self._experiment, first_arm)
        second_policy = make_uniform_policy(self._experiment, second_arm)
        return compare_policies(self._experiment, first_policy, second_policy, arm_costs, level)

    def __repr__(self) -> str:
        customers = format_quantity(len(self._experiment.arms), "customer")
        offers = format_quantity(len(self._experiment.arm_names) - 1, "offer")
        return f"OfferTest({customers}, {offers})"
