"""Evaluation of a personalized policy on a holdout, against each single-offer policy."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from liftlab.calc.curves.assignment import CONTROL_ARM
from liftlab.calc.models.column_conversion import Array
from liftlab.calc.models.offers.effects import OfferDifference
from liftlab.calc.models.offers.experiment import Costs, Experiment, parse_costs
from liftlab.calc.models.offers.policies import (
    MONEY_DECIMALS,
    choose_best_policy,
    compare_policies,
    make_uniform_policy,
)
from liftlab.validation import columns
from liftlab.validation.columns import FloatArray

_PERSONALIZED_LABEL = "Personalised"


class Valuation:
    """A model's choice of offers, as `OfferModel.value` measures it on a holdout.

    Money is for each customer of the whole list, over making no offer.

    Attributes
    ----------
    table : DataFrame
        A row for the personalised choice, for each offer sent to all, and for no offer. It has
        the `effect`, the `cost`, the `net_effect`, and that one's `standard_error`, `low`, `high`.
    difference : OfferDifference
        The personalised choice minus the best of the other rows, on the same customers.
        It has `.estimate`, `.low`, `.high` and `.is_clear`.
    shares : Series
        The share of customers who get each offer, or none.
    costs : dict
        Each offer's cost.

    Examples
    --------
    >>> train, holdout = ll.split(ll.datasets.offer_test(), "buyer")  # simulated
    >>> model = ll.OfferModel.from_frame(
    ...     train, "earned", ["orders", "visits"], offer="offer", control="no offer"
    ... )
    >>> model.value(holdout, costs=2).table.index.tolist()
    ['Personalised', 'catalogue for all', 'voucher for all', 'No offer']
    """

    def __init__(
        self, experiment: Experiment, effects: FloatArray, costs: Costs, level: float
    ) -> None:
        self._experiment = experiment
        self._effects = effects
        self._level = level
        arm_names = experiment.arm_names
        self._arm_costs = parse_costs(costs, arm_names)
        policy = choose_best_policy(effects, self._arm_costs)
        uniform_policies = _build_uniform_policies(experiment)

        offer_costs = self._arm_costs[1:].tolist()
        self.costs: dict[Hashable, float] = dict(zip(arm_names[1:], offer_costs, strict=True))
        shares = np.bincount(policy, minlength=len(arm_names)) / len(policy)
        self.shares = pd.Series(shares, pd.Index(arm_names, name="offer"), name="share")
        self.shares.attrs["simulated"] = experiment.simulated
        self.table = self._build_table({_PERSONALIZED_LABEL: policy} | uniform_policies)
        self.difference = self._compare_with_best(policy, uniform_policies)

    def assume(self, costs: Costs) -> "Valuation":
        """Choose the offers again at other costs, and value them on the same holdout.

        Parameters
        ----------
        costs : dict or float
            Each offer's cost for one customer, or one cost for them all.

        Returns
        -------
        Valuation
            A new valuation.

        Examples
        --------
        >>> train, holdout = ll.split(ll.datasets.offer_test(), "buyer")  # simulated
        >>> model = ll.OfferModel.from_frame(
        ...     train, "earned", ["orders", "visits"], offer="offer", control="no offer"
        ... )
        >>> model.value(holdout, costs=2).assume(costs=500).shares.tolist()  # no offer pays
        [1.0, 0.0, 0.0]
        """
        return Valuation(self._experiment, self._effects, costs, self._level)

    def _build_table(self, policies: dict[str, Array]) -> pd.DataFrame:
        control_policy = make_uniform_policy(self._experiment, CONTROL_ARM)
        net_effects = [
            compare_policies(self._experiment, policy, control_policy, self._arm_costs, self._level)
            for policy in policies.values()
        ]
        mean_costs = [
            self._arm_costs[policy].mean().round(MONEY_DECIMALS) for policy in policies.values()
        ]
        table = pd.DataFrame(net_effects, index=list(policies))
        table = table.rename(columns={"estimate": "net_effect"})
        table.insert(0, "cost", mean_costs)
        table.insert(0, "effect", table["net_effect"] + table["cost"])
        return columns.mark_simulated(table, self._experiment.simulated)

    def _compare_with_best(self, policy: Array, alternatives: dict[str, Array]) -> OfferDifference:
        differences = {
            label: compare_policies(self._experiment, policy, other, self._arm_costs, self._level)
            for label, other in alternatives.items()
        }
        # The difference from the best alternative is the minimum difference. Each interval limit
        # is a minimum too, since sampling error affects which alternative appears best.
        best_label = min(differences, key=lambda label: differences[label].estimate)
        return OfferDifference(
            first=_PERSONALIZED_LABEL,
            second=best_label,
            estimate=differences[best_label].estimate,
            standard_error=differences[best_label].standard_error,
            low=min(difference.low for difference in differences.values()),
            high=min(difference.high for difference in differences.values()),
            level=self._level,
        )

    def __repr__(self) -> str:
        return repr(self.difference)


def _build_uniform_policies(experiment: Experiment) -> dict[str, Array]:
    """Return the policy of each offer for all, then of no offer, keyed by row label."""
    policies = {
        f"{name} for all": make_uniform_policy(experiment, arm)
        for arm, name in enumerate(experiment.arm_names)
        if arm != CONTROL_ARM
    }
    policies["No offer"] = make_uniform_policy(experiment, CONTROL_ARM)
    return policies
