"""`Campaign`: a gain curve scaled to a customer database, with costs and margins."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from liftlab.calc.campaigns.expected_profit import estimate_best_plan_profit, require_holdout
from liftlab.calc.campaigns.forecast import Forecast
from liftlab.calc.campaigns.plan import Plan
from liftlab.calc.curves.bins import TieRule, compute_bin_edges
from liftlab.calc.curves.gain import GainCurve, downcast_counts, require_gain_curve
from liftlab.calc.curves.polyline import RELATIVE_TOLERANCE, snap_to_integer
from liftlab.formats import format_money, format_quantity
from liftlab.validation import arguments, columns
from liftlab.validation.errors import InputError

# A plan belongs to a campaign if the campaign reproduces these fields for the same contacts.
_COMPARED_PLAN_FIELDS = ("buyers", "random_buyers", "spend", "profit", "random_profit", "currency")


class Campaign:
    """Plans for mailing a database whose customers behave like those behind a gain curve.

    Get a plan from `contact`, `spend`, `reach` or `best`. A campaign is immutable: `assume`
    returns a copy with other settings.

    Parameters
    ----------
    curve : GainCurve
        The gain curve of your test mailing.
    customers : int, optional
        The number of customers in the database. By default, the number in the curve.
    cost : float, optional
        The cost of one contact.
    margin : float, optional
        What one buyer earns you, before the cost of contacts. Omit it if the curve was built
        with `value=`: each buyer then earns their own value.
    fixed_cost : float, default 0
        A cost that is paid once, and only if anyone is mailed.
    response_rate : float, optional
        The rate that you expect from the whole database (0.04 for 4%). By default, the test's
        rate. It scales the number of buyers and does not change the curve's shape.
    currency : str, default "$"
        The symbol shown before amounts.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
    >>> campaign = ll.Campaign(curve, customers=10_000, cost=1, margin=20)
    >>> campaign.contact(2_000).profit  # 300 buyers at $20, less $2,000
    4000.0
    """

    curve: GainCurve
    customers: int
    cost: float | None
    margin: float | None
    fixed_cost: float
    response_rate: float
    currency: str
    buyers: float  # expected in the whole database
    _settings: dict[str, Any]  # the constructor's arguments, before defaults are resolved
    _forecast: Forecast

    def __init__(
        self,
        curve: GainCurve,
        customers: int | None = None,
        *,
        cost: float | None = None,
        margin: float | None = None,
        fixed_cost: float = 0,
        response_rate: float | None = None,
        currency: str = "$",
    ) -> None:
        require_gain_curve(curve)
        settings = {
            "customers": customers,
            "cost": cost,
            "margin": margin,
            "fixed_cost": fixed_cost,
            "response_rate": response_rate,
            "currency": currency,
        }
        if customers is None:
            customers = _infer_customer_count(curve)
        customers = arguments.check_integer(customers, "customers", minimum=1)
        margin = _resolve_margin(curve, margin)
        response_rate = _resolve_response_rate(curve, response_rate)
        if cost is not None:
            cost = arguments.check_non_negative(cost, "cost")
        fixed_cost = arguments.check_non_negative(fixed_cost, "fixed_cost")
        forecast = Forecast.from_curve(curve, customers, response_rate, cost, margin, fixed_cost)
        # __setattr__ rejects every assignment, so write to the instance dictionary.
        vars(self).update(
            curve=curve,
            customers=customers,
            cost=cost,
            margin=margin,
            fixed_cost=fixed_cost,
            response_rate=response_rate,
            currency=str(currency),
            buyers=float(snap_to_integer(customers * response_rate)),
            _settings=settings,
            _forecast=forecast,
        )

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(
            f"Cannot set {name}: a Campaign is immutable. Write campaign.assume({name}={value!r})."
        )

    def assume(self, **changes: float | str | None) -> "Campaign":
        """Copy the campaign with some settings changed, to answer a what-if question.

        Parameters
        ----------
        **changes : float, str or None
            New values for any of `customers`, `cost`, `margin`, `fixed_cost`, `response_rate`
            and `currency`, as in `assume(cost=2)`.

        Returns
        -------
        Campaign
            A new campaign. This one is unchanged.

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
        >>> campaign = ll.Campaign(curve, cost=1, margin=20)
        >>> campaign.assume(cost=2).break_even  # $2 over $20
        0.1
        """
        for name in changes:
            arguments.check_choice(name, "The setting", self._settings)
        settings: dict[str, Any] = self._settings | changes
        return Campaign(self.curve, **settings)

    def contact(self, contacts: int) -> Plan:
        """Mail a given number of the best customers.

        Parameters
        ----------
        contacts : int
            The number of customers to mail: a count, not a share.

        Returns
        -------
        Plan
            The expected buyers and profit, and what random mailing would give.

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
        >>> campaign = ll.Campaign(curve, cost=1, margin=20)
        >>> campaign.contact(200).profit  # 30 buyers at $20, less $200
        400.0
        """
        return self._build_plan(arguments.check_contact_count(contacts, self.customers))

    def spend(self, budget: float) -> Plan:
        """Mail as many of the best customers as a budget pays for.

        Parameters
        ----------
        budget : float
            The money to spend, including any fixed cost. The campaign needs a `cost`.

        Returns
        -------
        Plan
            A plan that uses the budget even where that loses money. To stop at the most
            profitable depth, use `best`.

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
        >>> ll.Campaign(curve, cost=0.50, fixed_cost=20).spend(120).contacts  # $100 at $0.50 each
        200
        """
        plan = self._build_plan(self._count_affordable_contacts(budget))
        return replace(plan, budget=float(budget))

    def reach(self, buyers: float) -> Plan:
        """Mail just enough of the best customers to meet a goal.

        Parameters
        ----------
        buyers : float
            The goal: a number of buyers, not a share.

        Returns
        -------
        Plan
            The plan with the fewest contacts that is expected to meet the goal.

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
        >>> plan = ll.Campaign(curve).reach(30)
        >>> plan.contacts, plan.contacts_saved  # at random, 30 buyers take 600 contacts
        (200, 400)
        """
        goal = arguments.check_non_negative(buyers, "buyers")
        if goal > self.buyers * (1 + RELATIVE_TOLERANCE):
            raise InputError(
                f"A goal of {goal:,.12g} buyers is out of reach. The most that can be reached is "
                f"{math.floor(self.buyers):,}, from mailing all {self.customers:,} customers."
            )
        contacts = self._round_up_contacts(self._forecast.find_contacts_for_goal(goal))
        return self._build_plan(contacts, goal)

    def best(self, budget: float | None = None) -> Plan:
        """Mail the number of customers that maximises profit. It needs a cost and a margin.

        Parameters
        ----------
        budget : float, optional
            The most that you may spend, including any fixed cost. By default, no limit.

        Returns
        -------
        Plan
            The plan that is most profitable in the test. It may be to mail no one. Its `profit` is
            what the test shows, and its `expected_profit` is the forecast.

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
        >>> campaign = ll.Campaign(curve, cost=1, margin=20)
        >>> campaign.best().contacts  # the other 800 respond at 2.5%, and break-even is 5%
        200
        """
        self._forecast.require_cost_and_margin("the best plan")
        max_contacts = self.customers
        if budget is not None:
            max_contacts = self._count_affordable_contacts(budget)
            budget = float(budget)
        plan = self._build_plan(self._forecast.find_most_profitable_contacts(max_contacts))
        # The correction needs the size of the test, which ambiguous weights do not give.
        has_forecast = plan.has_forecast and not self.curve.weights_may_be_counts
        return replace(plan, budget=budget, most_profitable=True, has_forecast=has_forecast)

    @property
    def break_even(self) -> float:
        """The response rate at which a contact just pays for itself: cost divided by margin.

        It is a fraction: $1 a contact and $20 a buyer give 0.05, or 5%.
        """
        cost, margin = self._forecast.require_cost_and_margin("the break-even rate")
        if margin > 0:
            return cost / margin
        if cost == 0 and margin == 0:
            return 0.0
        return math.inf

    def table(self, bins: int | None = 10, ties: TieRule = "together") -> pd.DataFrame:
        """Tabulate buyers and profit for each bin of the database, and cumulatively.

        Parameters
        ----------
        bins : int or None, default 10
            The number of bins: 10 for deciles. None gives a row for each group of tied customers.
        ties : {"together", "split"}, default "together"
            "together" keeps equal scores in one bin, so bins differ in size and some may be
            absent. "split" gives equal bins.

        Returns
        -------
        pandas.DataFrame
            `customers`, `buyers` and `response_rate` (a fraction). With a cost and a margin, also
            `profit`, `cum_spend` and `cum_rome` (profit divided by spend). Columns that start
            with `cum_` cover that bin and all above it. Only those include the fixed cost.

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
        >>> campaign = ll.Campaign(curve, cost=1, margin=20)
        >>> campaign.table(bins=None)["profit"].tolist()  # $600 less $200, and $400 less $800
        [400.0, -400.0]
        """
        index, edges = compute_bin_edges(
            self._forecast.buyer_line.x, self.curve.row_count, bins, ties
        )
        # A bin that rounds to zero customers repeats an edge, and is dropped.
        rounded_edges = np.rint(edges * self.customers / edges[-1])
        contacts, edge_indices = np.unique(rounded_edges, return_index=True)
        index = index[edge_indices[1:] - 1]

        buyers = self._forecast.compute_buyers(contacts)
        table = {
            "customers": downcast_counts(np.diff(contacts)),
            "cum_customers": downcast_counts(contacts[1:]),
            "buyers": downcast_counts(np.diff(buyers)),
            "cum_buyers": downcast_counts(buyers[1:]),
            "response_rate": np.diff(buyers) / np.diff(contacts),
            "cum_response_rate": buyers[1:] / contacts[1:],
        }
        if self.has_money:
            cum_spend = self._forecast.compute_spend(contacts[1:])
            cum_profit = self._forecast.compute_profit(contacts[1:])
            table |= {
                "profit": np.diff(cum_profit, prepend=-self.fixed_cost),
                "cum_spend": cum_spend,
                "cum_profit": cum_profit,
                "cum_rome": cum_profit / np.where(cum_spend > 0, cum_spend, np.nan),
            }
        return columns.mark_simulated(pd.DataFrame(table, index=index), self.curve.simulated)

    @property
    def has_money(self) -> bool:
        """Whether the campaign has both a cost and a margin, so that profit can be calculated."""
        return self.cost is not None and self.margin is not None

    def _count_affordable_contacts(self, budget: float) -> int:
        budget = arguments.check_non_negative(budget, "budget")
        if self.cost is None:
            raise InputError(
                f"To spend a budget of {budget:,.12g}, the campaign needs the cost of a contact.",
                error_code="money",
                hint="Pass cost, as in ll.Campaign(curve, cost=1). "
                "For a budget in mailings, use contact() instead.",
            )
        return self._forecast.count_affordable_contacts(budget)

    def _round_up_contacts(self, contacts: float) -> int:
        return min(math.ceil(snap_to_integer(contacts)), self.customers)

    def _build_plan(self, contacts: int, goal: float | None = None) -> Plan:
        buyers = self._forecast.compute_buyers(contacts)
        random_buyers = float(snap_to_integer(contacts * self.response_rate))

        target_buyers = buyers if goal is None else goal
        random_contacts = 0
        if target_buyers:
            random_contacts = self._round_up_contacts(target_buyers / self.response_rate)

        spend = profit = rome = random_profit = random_rome = None
        if self.cost is not None:
            spend = float(snap_to_integer(self._forecast.compute_spend(contacts)))
        if self.has_money:
            profit = self._forecast.compute_profit(contacts)
            rome = _divide_or_nan(profit, spend)
            random_profit = self._forecast.compute_random_profit(contacts)
            random_rome = _divide_or_nan(random_profit, spend)

        return Plan(
            contacts=contacts,
            depth=contacts / self.customers,
            buyers=buyers,
            response_rate=_divide_or_nan(buyers, contacts),
            market_share=_divide_or_nan(buyers, self.buyers),
            buyers_missed=self.buyers - buyers,
            spend=spend,
            profit=profit,
            rome=rome,
            random_buyers=random_buyers,
            random_profit=random_profit,
            random_rome=random_rome,
            random_buyers_missed=self.buyers - random_buyers,
            random_contacts=random_contacts,
            currency=self.currency,
            simulated=self.curve.simulated,
            customers=self.customers,
            best=self.curve.best,
            goal=goal,
            has_forecast=self.has_money and not self.curve.in_sample,
            _estimate_profit=self._estimate_expected_profit if self.has_money else None,
        )

    def _estimate_expected_profit(self, plan: Plan) -> float:
        require_holdout(self.curve)
        profit: float = self._forecast.compute_profit(plan.contacts)
        if not (plan.most_profitable and plan.contacts):
            return profit
        max_contacts = self.customers
        if plan.budget is not None:
            max_contacts = self._count_affordable_contacts(plan.budget)
        estimate = estimate_best_plan_profit(self.curve, self._forecast, max_contacts)
        # The estimate is noisy, and a mailing cannot lose more than it spends.
        return min(max(estimate, -self._forecast.compute_spend(plan.contacts)), profit)

    def __repr__(self) -> str:
        parts = [
            format_quantity(self.customers, "customer"),
            f"{format_quantity(self.buyers, 'buyer')} expected",
        ]
        amounts = {"cost": self.cost, "margin": self.margin, "fixed cost": self.fixed_cost or None}
        for label, amount in amounts.items():
            if amount is not None:
                parts.append(f"{label} {format_money(amount, self.currency)}")
        if self.curve.simulated:
            parts.append("simulated")
        return f"Campaign({', '.join(parts)})"


def _divide_or_nan(numerator: float, denominator: float | None) -> float:
    return numerator / denominator if denominator else math.nan


def _infer_customer_count(curve: GainCurve) -> int:
    """Return the curve's number of customers, unless weights make it meaningless as a count."""
    customer_count = round(curve.customers)
    is_weighted = customer_count < curve.row_count or not math.isclose(
        curve.customers, customer_count
    )
    if curve.sample_rate or is_weighted:
        raise InputError(
            "The number of customers is required: this curve's customers are weighted, so they "
            "do not give the size of the database.",
            error_code="customers",
            hint="Pass customers, as in ll.Campaign(curve, customers=200_000).",
        )
    return customer_count


def _resolve_margin(curve: GainCurve, margin: float | None) -> float | None:
    """Return the validated `margin`, or the mean value per buyer if the curve has values."""
    if curve.value_line is None:
        return None if margin is None else arguments.check_non_negative(margin, "margin")
    if margin is not None:
        raise InputError(
            f"margin is {margin}, but this curve already has each buyer's value, so it takes no "
            "margin.",
            error_code="money",
            hint="With value=, omit margin. "
            "If the values are sales, multiply them by your margin rate first.",
        )
    return float(curve.value_line.y[-1]) / curve.buyers


def _resolve_response_rate(curve: GainCurve, response_rate: float | None) -> float:
    if response_rate is None:
        return curve.response_rate
    scalar_rate = arguments.check_non_negative(response_rate, "response_rate")
    return float(arguments.check_fractions(scalar_rate, "response_rate"))


def get_forecast(campaign: Campaign) -> Forecast:
    """Return the campaign's vectorised, unvalidated formulas, for charts and intervals."""
    return campaign._forecast


def resolve_plan(campaign: Campaign, plan: Plan | int) -> Plan:
    """Return `plan` if it belongs to `campaign`, or build the plan for a number of contacts."""
    if not isinstance(plan, Plan):
        return campaign.contact(plan)
    if plan.customers == campaign.customers:
        expected = campaign.contact(plan.contacts)
        if all(getattr(plan, name) == getattr(expected, name) for name in _COMPARED_PLAN_FIELDS):
            return plan
    raise InputError(
        f"The plan for {plan.contacts:,} contacts comes from another campaign, so its figures do "
        "not apply to this one.",
        error_code="plan",
        hint="Pass the campaign that made it. To mail as many customers in this campaign, pass "
        "plan.contacts.",
    )


def require_campaign(campaign: object) -> None:
    if not isinstance(campaign, Campaign):
        raise InputError(
            f"Expected a campaign, not a {type(campaign).__name__}.",
            hint="Build one with ll.Campaign(curve, customers=200_000).",
        )
