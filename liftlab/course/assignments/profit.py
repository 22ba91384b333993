"""Homework on break-even, profit and the best depth."""

from functools import lru_cache
from typing import Any

import numpy as np

from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.course.assignments.decile_table import draw_decile_table
from liftlab.course.formulas import profits
from liftlab.course.formulas.nodes import NodesBySymbol
from liftlab.formats import format_money
from liftlab.homework.variant_data import VariantData

NAME = "profit"
TITLE = "Homework: profit"
INTRO = (
    "Your book club expects the response in your table if it mails its whole list. The best "
    "decile is first."
)

# Slightly above the worst error from rounding to three significant digits, as a share of the
# margin earned. Profit is a difference, so its rounding error scales with that larger term.
_PROFIT_TOLERANCE_SHARE = 0.013


def draw(rng: np.random.RandomState) -> dict[str, Any]:
    table = draw_decile_table(rng)
    margin = int(rng.randint(7, 13))
    wholesale = int(rng.randint(8, 15))
    shipping = int(rng.randint(2, 5))
    price = margin + wholesale + shipping
    # Break-even falls midway between deciles 7 and 8, below the average rate.
    marginal_deciles = table.loc[7:8].sum()
    cost_in_cents = int(100 * margin * marginal_deciles["buyers"] // marginal_deciles["customers"])
    cost = cost_in_cents / 100
    affordable_mailings = 1000 * int(rng.randint(10, 14))
    budget = affordable_mailings * cost_in_cents // 100
    brief = (
        f"The book sells for {format_money(price)}. You pay {format_money(wholesale)} for it, "
        f"and {format_money(shipping)} to ship it.\nEach mailing costs {format_money(cost)}.\n"
        f"Your budget, for question 6 only, is {format_money(budget)}."
    )
    return {
        "table": table,
        "brief": brief,
        "price": price,
        "wholesale": wholesale,
        "shipping": shipping,
        "cost": cost,
        "budget": budget,
    }


@lru_cache(maxsize=16)
def _get_offer_nodes(case: VariantData) -> NodesBySymbol:
    """Cached, because mistake detection recognizes the nodes that questions share by identity."""
    return profits.build_offer_nodes(
        case.table, case.price, case.wholesale, case.shipping, case.cost
    )


def _with_profit_tolerance(key: Working, earned_symbol: str) -> Working:
    return key.with_tolerance(_PROFIT_TOLERANCE_SHARE * key.graph[earned_symbol])


_CAMPAIGN_CODE = (
    'curve = ll.GainCurve.from_counts(deciles["customers"], deciles["buyers"])\n'
    "margin = hw.case.price - hw.case.wholesale - hw.case.shipping\n"
    "campaign = ll.Campaign(curve, cost=hw.case.cost, margin=margin)\n"
)

QUESTIONS = [
    Question(
        "break-even",
        "What is the **break-even** response rate? Give it to two decimals of a per cent.",
        lambda case: profits.build_break_even_key(_get_offer_nodes(case)),
        "Break-even is the cost of a mailing over the margin on a sale.",
        _CAMPAIGN_CODE + "answer = campaign.break_even",
    ),
    Question(
        "everyone-profit",
        "What is the profit from mailing **everyone**?",
        lambda case: _with_profit_tolerance(
            profits.build_mail_all_profit_key(_get_offer_nodes(case)), "list_earned"
        ),
        "Profit is the margin on every sale, less the cost of every mailing.",
        _CAMPAIGN_CODE + "answer = campaign.contact(campaign.customers).profit",
    ),
    Question(
        "best-mailings",
        "How many customers does the most profitable plan mail?",
        lambda case: profits.build_best_mailings_key(_get_offer_nodes(case)).with_tolerance(250),
        "Mail each decile whose own response rate beats break-even.",
        _CAMPAIGN_CODE + "answer = campaign.best().contacts",
    ),
    Question(
        "best-profit",
        "What is the **profit** of that plan?",
        lambda case: _with_profit_tolerance(
            profits.build_best_profit_key(_get_offer_nodes(case)), "best_earned"
        ),
        "Add up the profit of the deciles that beat break-even.",
        _CAMPAIGN_CODE + "answer = campaign.best().profit",
    ),
    Question(
        "best-rome",
        "What is the **ROME** of that plan?",
        lambda case: profits.build_rome_key(_get_offer_nodes(case)).with_tolerance(0.037),
        "ROME is profit over what the mailings cost.",
        _CAMPAIGN_CODE + "answer = campaign.best().rome",
    ),
    Question(
        "budget-profit",
        "Now you may spend no more than your budget. What is the most profit that the table shows?",
        lambda case: _with_profit_tolerance(
            profits.build_budget_profit_key(_get_offer_nodes(case), case.budget), "capped_earned"
        ),
        "The budget runs out before the best depth, so all of it goes on the best customers.",
        _CAMPAIGN_CODE + "answer = campaign.best(budget=hw.case.budget).profit",
    ),
]
