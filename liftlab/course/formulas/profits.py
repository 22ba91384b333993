"""Answer keys for break-even and profit, shared by lesson 7 and the profit assignment.

In the formulas, `sizes` and `sales` are arrays of each decile's customers and buyers.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from liftlab.assessment.formula_graph import Formula, Given, Step
from liftlab.assessment.working import Working
from liftlab.course.formulas.nodes import NodesBySymbol

_NO_MAILING_COST_MESSAGE = "That is the margin earned. The mailings must be paid for too."
_BUYERS_ONLY_MESSAGE = "That pays for the buyers' mailings only. Every mailing costs money."
_RANDOM_MAILING_MESSAGE = (
    "That is what mailing at random would bring. The best customers respond more."
)
_NON_BUYERS_ONLY_MESSAGE = "That pays for the non-buyers' mailings only. Buyers were mailed too."
_OFF_BY_ONE_TEMPLATE = (
    "That plan stops a decile {}. Mail each one that beats break-even, and no other."
)
_BUDGET_BUYERS_MISTAKES = {
    _RANDOM_MAILING_MESSAGE: "afforded * overall",
    "That has the top decile's rate hold all the way. Response falls as you go deeper.": (
        "afforded * sales[0] / sizes[0]"
    ),
    "That scales up from the whole deciles. The next one responds less, so use its own rate.": (
        "afforded * whole_buyers / whole_size"
    ),
    "That uses the last decile's rate for everyone. Those above it respond more.": (
        "afforded * next_rate"
    ),
    "That uses the average rate of a deeper plan. The best customers come first.": (
        "afforded * sales[:whole + 1].sum() / sizes[:whole + 1].sum()"
    ),
    "That scales the best plan down in proportion. The best customers come first, and earn "
    "more.": "afforded * sales[sales / sizes > break_even].sum()"
    " / sizes[sales / sizes > break_even].sum()",
}


def build_offer_nodes(
    table: pd.DataFrame, price: float, wholesale: float, shipping: float, cost: float
) -> NodesBySymbol:
    """Build the nodes that every key here shares. `cost` is per mailing; the rest are per sale."""
    return {
        "sizes": Given("each decile's customers", table["customers"].to_numpy()),
        "sales": Given("each decile's buyers", table["buyers"].to_numpy()),
        "price": Given("the price", price, "money"),
        "wholesale": Given("the wholesale cost", wholesale, "money"),
        "shipping": Given("the shipping", shipping, "money"),
        "cost": Given("the cost of a mailing", cost, "money"),
        "margin": Step(
            "the margin on a sale",
            "price - wholesale - shipping",
            "money",
            slips={
                "Shipping is missing. It is paid on every sale.": "price - wholesale",
                "That uses the price. A sale earns only its margin.": "price",
                "The book's wholesale cost is missing from the margin.": "price - shipping",
                "That counts the mailing twice. Leave it out of the margin.": (
                    "price - wholesale - shipping - cost"
                ),
                "That takes what a sale costs you. Its margin is what is left of the price.": (
                    "wholesale + shipping"
                ),
            },
        ),
        "customers": _build_total_step("the number of customers on the list", "sizes"),
        "all_buyers": _build_total_step("the number of buyers on the list", "sales"),
        "overall": Step("the overall response rate", "all_buyers / customers", "share"),
        "break_even": Step(
            "the break-even rate",
            "cost / margin",
            "share",
            slips={
                "That counts shipping as a cost of every mailing. Only buyers are sent a book.": (
                    "(cost + shipping) / (price - wholesale)"
                ),
                "That is the mailings that one sale pays for. Turn it upside down to get a rate.": (
                    "margin / cost"
                ),
            },
        ),
    }


def _build_total_step(
    name: str,
    array_symbol: str,
    count_symbol: str = "",
    mistakes: Mapping[str, Formula] | None = None,
) -> Step:
    """Build the step that sums the first `count_symbol` deciles of an array, or all of them."""
    selection = f"{array_symbol}[:{count_symbol}]"
    quantity = "customers" if array_symbol == "sizes" else "buyers"
    scope = "those deciles" if count_symbol else "every decile"
    return Step(
        name,
        f"{selection}.sum()",
        "count",
        slips=mistakes or {},
        how=f"add up the {quantity} of {scope}",
        shown=f"' + '.join([f'{{count:,.0f}}' for count in {selection}])",
    )


def build_break_even_key(offer_nodes: NodesBySymbol) -> Working:
    return Working(0.0005, **offer_nodes)


def build_profit_column_key(offer_nodes: NodesBySymbol) -> Working:
    decile_profits = "margin * sales - cost * sizes"
    mistakes = {
        "That is the running total. Give each decile's own profit.": f"({decile_profits}).cumsum()",
        _NO_MAILING_COST_MESSAGE: "margin * sales",
        _BUYERS_ONLY_MESSAGE: "(margin - cost) * sales",
        _NON_BUYERS_ONLY_MESSAGE: "margin * sales - cost * (sizes - sales)",
        "That is the profit on one mailing. Multiply by the decile's customers.": (
            f"({decile_profits}) / sizes"
        ),
        "That takes the deciles as equal in size. Use each one's own customers.": (
            "margin * sales - cost * sizes.mean()"
        ),
    }
    first_row_arithmetic = "f'${margin:g} × {sales[0]:,.0f} − ${cost:.2f} × {sizes[0]:,.0f}'"
    profit_step = Step(
        "each decile's profit", decile_profits, "money", slips=mistakes, shown=first_row_arithmetic
    )
    return Working(1, **offer_nodes, profits=profit_step)


def _build_profit_nodes(
    prefix: str,
    name: str,
    buyers_symbol: str,
    mailings_symbol: str,
    extra_mistakes: Mapping[str, Formula] | None = None,
) -> NodesBySymbol:
    """Build a plan's `{prefix}_earned`, `{prefix}_spend` and `{prefix}_profit` steps."""
    earned_symbol = f"{prefix}_earned"
    spend_symbol = f"{prefix}_spend"
    spend_mistakes = {
        _BUYERS_ONLY_MESSAGE: f"{buyers_symbol} * cost",
        _NON_BUYERS_ONLY_MESSAGE: f"({mailings_symbol} - {buyers_symbol}) * cost",
    }
    profit_mistakes = {
        _NO_MAILING_COST_MESSAGE: earned_symbol,
        "That is the revenue. Take off the books, the shipping and the mailings.": (
            f"{buyers_symbol} * price"
        ),
        **(extra_mistakes or {}),
    }
    return {
        earned_symbol: Step("the margin earned", f"{buyers_symbol} * margin", "money"),
        spend_symbol: Step(
            "the spend on mailings", f"{mailings_symbol} * cost", "money", slips=spend_mistakes
        ),
        f"{prefix}_profit": Step(
            name, f"{earned_symbol} - {spend_symbol}", "money", slips=profit_mistakes
        ),
    }


def build_mail_all_profit_key(offer_nodes: NodesBySymbol) -> Working:
    profit_nodes = _build_profit_nodes(
        "list", "the profit from mailing everyone", "all_buyers", "customers"
    )
    peak_formula = "(margin * sales - cost * sizes).clip(0).sum()"
    peak_step = Step("the profit from only the deciles that pay", peak_formula, "money")
    return Working(1, **offer_nodes, peak=peak_step, **profit_nodes)


def _interpolate_buyers(mailings: float, sizes: Any, sales: Any) -> Any:
    """Interpolate the buyers among the top `mailings`. The parameters are formula symbols."""
    return np.interp(mailings, np.append(0, sizes.cumsum()), np.append(0, sales.cumsum()))


def _build_best_plan_nodes(offer_nodes: NodesBySymbol) -> NodesBySymbol:
    profitable_decile_count = "(sales / sizes > break_even).sum()"
    stopping_rule_mistakes = {
        "That compares the cumulative rate with break-even, so good deciles hide bad ones. "
        "Judge each decile on its own rate.": (
            "(sales.cumsum() / sizes.cumsum() > break_even).sum()"
        ),
        "That stops where lift falls below 100. What matters is break-even, not the average.": (
            "(sales / sizes > overall).sum()"
        ),
        "That plan has the best ROME, not the most profit. Later deciles still add money.": (
            "(sales.cumsum() / sizes.cumsum()).argmax() + 1"
        ),
        _OFF_BY_ONE_TEMPLATE.format("early"): f"{profitable_decile_count} - 1",
        _OFF_BY_ONE_TEMPLATE.format("late"): f"{profitable_decile_count} + 1",
    }
    decile_count_hint = "count the deciles whose own buyers ÷ customers is above break-even"
    mailing_count_mistakes = {
        "That takes the deciles as equal in size. Add up their own customers.": (
            "last * sizes.mean()"
        ),
        "That is the last paying decile alone. Add the deciles above it.": "sizes[last - 1]",
        "Those are the customers who are left out. Count those who are mailed.": (
            "sizes[last:].sum()"
        ),
    }
    return offer_nodes | {
        "last": Step(
            "the number of deciles that pay",
            profitable_decile_count,
            "plain",
            slips=stopping_rule_mistakes,
            how=decile_count_hint,
        ),
        "mailings": _build_total_step(
            "the number of customers that the plan mails", "sizes", "last", mailing_count_mistakes
        ),
        # Depends on `mailings`, not `last`, so that an error in `mailings` is carried forward.
        "buyers": Step(
            "the number of buyers that the plan finds",
            _interpolate_buyers,
            "count",
            slips={_RANDOM_MAILING_MESSAGE: "mailings * overall"},
            how="add up the buyers of those deciles",
            shown=_build_total_step("", "sales", "last").shown,
        ),
    }


def build_best_mailings_key(offer_nodes: NodesBySymbol) -> Working:
    return Working(1, **_build_best_plan_nodes(offer_nodes)).truncate_to_step("mailings")


def _build_best_profit_nodes(
    offer_nodes: NodesBySymbol, extra_mistakes: Mapping[str, Formula] | None = None
) -> NodesBySymbol:
    profit_nodes = _build_profit_nodes(
        "best", "the best plan's profit", "buyers", "mailings", extra_mistakes
    )
    return _build_best_plan_nodes(offer_nodes) | profit_nodes


def build_best_profit_key(
    offer_nodes: NodesBySymbol, extra_mistakes: Mapping[str, Formula] | None = None
) -> Working:
    mistakes = {
        **(extra_mistakes or {}),
        "That is the profit of a single decile. Add up all that pay.": (
            "(margin * sales - cost * sizes)[last - 1]"
        ),
        "That is the profit of the one decile that earns most. Add up all that pay.": (
            "(margin * sales - cost * sizes).max()"
        ),
        "That is the profit beyond mailing everyone. Give the plan's whole profit.": (
            "best_earned - best_spend - (all_buyers * margin - customers * cost)"
        ),
    }
    return Working(4, **_build_best_profit_nodes(offer_nodes, mistakes))


def build_rome_key(offer_nodes: NodesBySymbol) -> Working:
    """Build the key for the best plan's return on marketing expenditure (ROME)."""
    decile_romes = "(margin * sales / (cost * sizes) - 1)"
    mistakes = {
        "That divides the margin earned by the spend. ROME uses profit.": (
            "best_earned / best_spend"
        ),
        "That divides by the margin earned. ROME divides by the spend.": (
            "best_profit / best_earned"
        ),
        "That divides by the revenue. ROME divides by the spend.": "best_profit / (buyers * price)",
        "That is the profit on one mailing. Divide by dollars spent, not by customers.": (
            "best_profit / mailings"
        ),
        "That divides by the cost of mailing everyone. Use this plan's own spend.": (
            "best_profit / (customers * cost)"
        ),
        "That counts the books and shipping as spend. ROME divides by the mailings alone.": (
            "best_profit / (best_spend + buyers * (wholesale + shipping))"
        ),
        "That takes the spend off twice. The profit is already net of it.": (
            "best_profit / best_spend - 1"
        ),
        "That averages the deciles' own returns. Pool their profit and their spend first.": (
            f"{decile_romes}[:last].mean()"
        ),
    }
    rome_step = Step("the ROME", "best_profit / best_spend", "share", slips=mistakes)
    return Working(0.005, **_build_best_profit_nodes(offer_nodes), rome=rome_step)


def build_budget_profit_key(
    offer_nodes: NodesBySymbol, budget: float, fixed_cost: float = 0
) -> Working:
    """Build the key for the profit when `budget` is exhausted before the best depth.

    `fixed_cost` is paid out of `budget`. Its formula symbol is `design`.
    """
    input_nodes: NodesBySymbol = {"budget": Given("the budget", budget, "money")}
    fixed_cost_term = ""
    if fixed_cost:
        input_nodes["design"] = Given("the design", fixed_cost, "money")
        fixed_cost_term = " - design"
    step_nodes: NodesBySymbol = {
        "afforded": Step(
            "the number of mailings that you can afford",
            f"(budget{fixed_cost_term}) / cost",
            "count",
            slips=_build_affordable_mailings_mistakes(fixed_cost_term),
        ),
        "whole": Step(
            "the number of whole deciles in them",
            "(sizes.cumsum()[:-1] <= afforded).sum()",
            "plain",
            how="add up customers from the top, and stop before you pass the mailings",
        ),
        "whole_size": _build_total_step(
            "the number of customers in the whole deciles", "sizes", "whole"
        ),
        "whole_buyers": _build_total_step(
            "the number of buyers in the whole deciles", "sales", "whole"
        ),
        "next_rate": Step(
            "the next decile's response rate",
            "sales[whole] / sizes[whole]",
            "share",
            how="its buyers ÷ its customers",
            shown="f'{sales[whole]:,.0f} ÷ {sizes[whole]:,.0f}'",
        ),
        "found": Step(
            "the number of buyers found",
            "whole_buyers + (afforded - whole_size) * next_rate",
            "count",
            slips=_BUDGET_BUYERS_MISTAKES,
            how="the whole deciles' buyers, plus the mailings left over × the next decile's rate",
        ),
        **_build_profit_nodes("capped", "", "found", "afforded"),
        "capped_profit": Step(
            "the profit within the budget",
            f"capped_earned - capped_spend{fixed_cost_term}",
            "money",
            slips=_build_budget_profit_mistakes(has_fixed_cost=bool(fixed_cost)),
        ),
    }
    return Working(10, **offer_nodes, **input_nodes, **step_nodes)


def _build_affordable_mailings_mistakes(fixed_cost_term: str) -> dict[str, Formula]:
    whole_decile_count = f"(sizes.cumsum() <= (budget{fixed_cost_term}) / cost).sum()"
    mistakes: dict[str, Formula] = {
        "That stops at the last whole decile. The rest of the budget mails part of the next.": (
            f"sizes[:{whole_decile_count}].sum()"
        ),
        "That mails the whole of the next decile, which costs more than the budget.": (
            f"sizes[:{whole_decile_count} + 1].sum()"
        ),
        "That plan costs more than the budget.": "sizes[sales / sizes > break_even].sum()",
    }
    if fixed_cost_term:
        mistakes["The design must come out of the budget too, which leaves less for mailings."] = (
            "budget / cost"
        )
    return mistakes


def _build_budget_profit_mistakes(has_fixed_cost: bool) -> dict[str, Formula]:
    mistakes: dict[str, Formula] = {
        _NO_MAILING_COST_MESSAGE: "capped_earned",
        "That pays the whole budget, but counts only the whole deciles' buyers.": (
            "whole_buyers * margin - budget"
        ),
    }
    if has_fixed_cost:
        mistakes |= {
            "That leaves out the design. It comes out of the budget, and off the profit.": (
                lambda sizes, sales, budget, cost, margin: (
                    _interpolate_buyers(budget / cost, sizes, sales) * margin - budget
                )
            ),
            "The design must come off the profit, as well as out of the budget.": (
                "capped_earned - capped_spend"
            ),
            "That stops at a whole decile, and leaves the design out of the profit.": (
                "whole_buyers * margin - whole_size * cost"
            ),
            "That mails past the budget, and leaves the design out of the profit.": (
                "(margin * sales - cost * sizes)[:whole + 1].sum()"
            ),
            "That takes the design off twice. It is part of the budget.": (
                "capped_earned - budget - design"
            ),
        }
    return mistakes
