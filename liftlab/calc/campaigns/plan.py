"""`Plan`: the forecast for one mailing."""

from collections.abc import Callable
from dataclasses import InitVar, dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING

from liftlab.formats import format_money, format_quantity, format_rate, format_share
from liftlab.validation.arguments import ScoreDirection


@dataclass(frozen=True)
class Plan:
    """The forecast for mailing the best customers, compared with random mailing.

    Get one from a campaign's `contact`, `spend`, `reach` or `best`. Amounts of money are None if
    the campaign lacks the cost or the margin. A ratio whose denominator is zero, such as the
    response rate of no contacts, is NaN (not a number).

    Attributes
    ----------
    contacts : int
        The number of customers mailed.
    depth : float
        Contacts as a fraction of the database: 0.2 is 20%.
    buyers : float
        The expected number of buyers among those mailed. It need not be an integer.
    response_rate : float
        Buyers divided by contacts, as a fraction.
    market_share : float
        Buyers as a fraction of all buyers in the database. Tables label it "Share of all buyers".
    buyers_missed : float
        The expected number of buyers among those who are not mailed.
    spend : float or None
        The cost of the contacts, plus any fixed cost.
    profit : float or None
        What the buyers earn you, less the spend, if the database responds exactly as the test did.
    expected_profit : float or None
        The forecast. It equals `profit` for a depth that was fixed beforehand. If `best` chose the
        depth, it is corrected for optimism: part of any peak in a test is chance.
    has_forecast : bool
        Whether `expected_profit` is a number. It needs a cost, a margin and a holdout.
    rome : float or None
        Return on marketing expenditure, which is profit divided by spend: 2.0 is 200%, or $2 of
        profit for each $1 spent. At 0 the mailing breaks even.
    random_buyers, random_profit, random_rome, random_buyers_missed : float or None
        The same figures for the same number of contacts, chosen at random.
    random_contacts : int
        The contacts that random mailing needs to find as many buyers, or to meet the goal if
        there is one.
    extra_buyers : float
        `buyers` less `random_buyers`.
    contacts_saved : int
        `random_contacts` less `contacts`.
    currency : str
        The symbol shown before amounts.
    simulated : bool
        Whether the curve came from simulated customers.
    customers : int
        The size of the database that the plan is for.
    best : {"high", "low"} or None
        Which scores are mailed first. None if the curve came from groups.
    goal : float or None
        The buyers passed to `reach`, and otherwise None.
    budget : float or None
        The budget passed to `spend` or `best`, and otherwise None.
    most_profitable : bool
        Whether `best` chose the depth.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
    >>> plan = ll.Campaign(curve, cost=1, margin=20).contact(200)
    >>> plan.buyers, plan.spend, plan.profit, plan.rome
    (30.0, 200.0, 400.0, 2.0)
    """

    contacts: int
    depth: float
    buyers: float
    response_rate: float
    market_share: float
    buyers_missed: float
    spend: float | None
    profit: float | None
    rome: float | None
    random_buyers: float
    random_profit: float | None
    random_rome: float | None
    random_buyers_missed: float
    random_contacts: int
    currency: str
    simulated: bool
    customers: int
    best: ScoreDirection | None
    goal: float | None = field(default=None, compare=False)
    budget: float | None = field(default=None, compare=False)
    most_profitable: bool = field(default=False, compare=False)
    has_forecast: bool = field(default=False, compare=False, repr=False)
    # Called on first use, since the correction takes far longer than the rest of a plan.
    # It is not a field, so that `asdict` and `pd.DataFrame(plans)` do not copy the campaign.
    _estimate_profit: InitVar[Callable[["Plan"], float] | None] = None

    def __post_init__(self, _estimate_profit: Callable[["Plan"], float] | None) -> None:
        vars(self)["_estimate_profit"] = _estimate_profit  # `replace` reads it by this name

    @cached_property
    def expected_profit(self) -> float | None:
        """The profit to expect: `profit`, less the optimism if `best` chose the depth."""
        estimate_profit = vars(self)["_estimate_profit"]
        return None if estimate_profit is None else estimate_profit(self)

    @property
    def extra_buyers(self) -> float:
        """Buyers beyond what the same contacts would find at random."""
        return self.buyers - self.random_buyers

    @property
    def contacts_saved(self) -> int:
        """How many more contacts random mailing needs to find as many buyers."""
        return self.random_contacts - self.contacts

    if not TYPE_CHECKING:  # with __getattr__, a type checker would accept any attribute

        def __getattr__(self, name: str) -> None:
            attribute_names = [each for each in dir(self) if not each.startswith("_")]
            # The lessons say "mailings" where the attributes say "contacts".
            matches = get_close_matches(name.replace("mailing", "contact"), attribute_names, n=1)
            suggestion = f" Did you mean {matches[0]}?" if matches else ""
            raise AttributeError(f"Plan has no attribute {name!r}.{suggestion}")

    def __repr__(self) -> str:
        parts = [
            format_quantity(self.contacts, "contact"),
            format_quantity(self.buyers, "buyer"),
            f"response rate {format_rate(self.response_rate)}",
            f"share of all buyers {format_share(self.market_share)}",
        ]
        if self.profit is not None:
            parts.append(self._describe_profit())
        if self.simulated:
            parts.append("simulated")
        return f"Plan({', '.join(parts)})"

    def _describe_profit(self) -> str:
        test_text = format_money(self.profit, self.currency)
        if not self.has_forecast:
            return f"the test shows {test_text}, which is no forecast"
        expected_text = format_money(self.expected_profit, self.currency)
        if expected_text == test_text:
            return f"profit {test_text}"
        return f"expected profit {expected_text}, the test shows {test_text}"
