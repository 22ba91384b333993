"""The formulas behind `Campaign`: buyers, spend and profit as functions of contacts.

`contacts` may be a scalar or an array. Callers validate the arguments.
"""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from liftlab.calc.curves.gain import GainCurve
from liftlab.calc.curves.polyline import (
    RELATIVE_TOLERANCE,
    Polyline,
    snap_to_integer,
    unwrap_scalar,
)
from liftlab.validation.errors import InputError


@dataclass(frozen=True, eq=False)
class Forecast:
    """A gain curve's cumulative totals, with the settings that scale them to a database."""

    buyer_line: Polyline  # cumulative buyers, on the curve's scale
    value_line: Polyline | None  # cumulative value, on the curve's scale
    scale_factor: float  # buyers in the database per buyer in the curve
    customers: int
    response_rate: float
    cost: float | None
    margin: float | None
    fixed_cost: float

    @classmethod
    def from_curve(
        cls,
        curve: GainCurve,
        customers: int,
        response_rate: float,
        cost: float | None,
        margin: float | None,
        fixed_cost: float,
    ) -> Self:
        buyer_line = curve.line
        value_line = curve.value_line
        rate_ratio = response_rate / curve.response_rate
        if rate_ratio > 1:
            # Cap the line wherever scaling it up would give more buyers than contacts.
            buyer_line = Polyline(buyer_line.x, buyer_line.y, max_slope=1 / rate_ratio)
            if value_line is not None:
                # The cap moves buyers to a greater depth, and their value moves with them.
                capped_buyers = np.minimum(buyer_line.y, buyer_line.x / rate_ratio)
                capped_value = np.interp(capped_buyers, buyer_line.y, value_line.y)
                value_line = Polyline(buyer_line.x, capped_value)
        scale_factor = float(snap_to_integer(customers * response_rate)) / curve.buyers
        return cls(
            buyer_line, value_line, scale_factor, customers, response_rate, cost, margin, fixed_cost
        )

    def require_cost_and_margin(self, purpose: str) -> tuple[float, float]:
        """Return (cost, margin), or raise an InputError that says `purpose` needs both."""
        if self.cost is None or self.margin is None:
            raise InputError(
                f"To calculate {purpose}, the campaign needs the cost of a contact and the margin "
                "on a sale.",
                error_code="money",
                hint="Pass cost and margin, as in ll.Campaign(curve, cost=1, margin=20).",
            )
        return self.cost, self.margin

    def compute_buyers(self, contacts: Any) -> Any:
        return unwrap_scalar(
            snap_to_integer(self.scale_factor * self._interpolate_line(self.buyer_line, contacts))
        )

    def compute_spend(self, contacts: Any) -> Any:
        is_mailed = contacts > 0  # the fixed cost is paid only if anyone is mailed
        return contacts * (self.cost or 0) + is_mailed * self.fixed_cost

    def compute_earnings(self, contacts: Any) -> Any:
        """Return the total margin from buyers, before the spend is subtracted."""
        return snap_to_integer(
            self.earnings_per_unit * self._interpolate_line(self._earnings_line, contacts)
        )

    def compute_profit(self, contacts: Any) -> Any:
        return unwrap_scalar(
            self.compute_earnings(contacts) - snap_to_integer(self.compute_spend(contacts))
        )

    def compute_random_profit(self, contacts: Any) -> Any:
        """Return the profit from mailing `contacts` customers chosen at random."""
        _, margin = self.require_cost_and_margin("profit")
        return unwrap_scalar(
            snap_to_integer(contacts * self.response_rate * margin)
            - snap_to_integer(self.compute_spend(contacts))
        )

    def count_affordable_contacts(self, budget: float) -> int:
        variable_budget = budget * (1 + RELATIVE_TOLERANCE) - self.fixed_cost
        if variable_budget < 0:
            return 0
        if not self.cost:
            return self.customers
        return math.floor(min(variable_budget / self.cost, self.customers))

    def find_contacts_for_goal(self, buyers: float) -> float:
        """Return the minimum number of contacts, unrounded, that is expected to give `buyers`."""
        if not buyers:
            return 0.0
        curve_customers = self.buyer_line.find_first_x(snap_to_integer(buyers / self.scale_factor))
        return curve_customers * self.customers / self.buyer_line.x[-1]

    def find_most_profitable_contacts(self, max_contacts: int) -> int:
        """Return the contacts, up to `max_contacts`, with the most profit; 0 if none has any."""
        cost, _ = self.require_cost_and_margin("the best plan")
        contacts = self._earnings_line.find_optimal_contacts(
            self.earnings_per_unit, cost, self.customers, max_contacts
        )
        is_profitable = self.compute_profit(contacts) > RELATIVE_TOLERANCE * self.fixed_cost
        return contacts if is_profitable else 0

    def _interpolate_line(self, line: Polyline, contacts: Any) -> Any:
        """Evaluate `line` at the depth that `contacts` has in the database."""
        return line.interpolate_y(contacts * line.x[-1] / self.customers)

    @property
    def _earnings_line(self) -> Polyline:
        return self.value_line or self.buyer_line

    @property
    def earnings_per_unit(self) -> float:
        """The database's earnings for each unit of `_earnings_line`."""
        _, margin = self.require_cost_and_margin("profit")
        if self.value_line is not None:
            return self.scale_factor
        return self.scale_factor * margin
