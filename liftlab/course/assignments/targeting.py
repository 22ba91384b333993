"""Homework on budgets and goals, from a test mailing like the 200,000-customer case's."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.calc.campaigns.campaign import Campaign
from liftlab.calc.curves.gain import GainCurve
from liftlab.course.formulas import budgets
from liftlab.course.formulas.nodes import NodesBySymbol, build_answer_key
from liftlab.homework.variant_data import VariantData

NAME = "targeting"
TITLE = "Homework: budget and goal"
INTRO = (
    "Your company has ranked a random test sample by its score. Your table shows the results, "
    "best group first. Take the gain chart to be straight within each group."
)


def draw(rng: np.random.RandomState) -> dict[str, Any]:
    group_sizes = [200, 200, 400, 1200]
    buyer_ranges = [(30, 39), (18, 25), (17, 25), (12, 20)]
    buyers = [int(rng.randint(low, high)) for low, high in buyer_ranges]
    table = pd.DataFrame(
        {"customers": group_sizes, "buyers": buyers}, index=pd.RangeIndex(1, 5, name="group")
    )
    customers = 10_000 * int(rng.randint(12, 40))
    budget_percent = int(rng.randint(23, 37))
    budget = customers * budget_percent // 100
    database_buyers = customers * sum(buyers) // sum(group_sizes)
    goal_percent = int(rng.randint(62, 70))
    goal = database_buyers * goal_percent // 100
    goal -= goal % 50  # a round number
    brief = (
        f"Your database holds {customers:,} customers who were not in the test.\n"
        f"Your budget pays for {budget:,} mailings.\nYour goal is {goal:,} buyers."
    )
    return {"table": table, "brief": brief, "customers": customers, "budget": budget, "goal": goal}


@lru_cache(maxsize=16)
def _get_nodes(case: VariantData) -> NodesBySymbol:
    """Cached, because mistake detection recognizes the nodes that questions share by identity."""
    curve = GainCurve.from_counts(case.table["customers"], case.table["buyers"])
    database_nodes = budgets.build_estimated_database_nodes(Campaign(curve, case.customers))
    budget_nodes = budgets.build_budget_nodes(database_nodes, case.budget)
    goal_nodes = budgets.build_goal_nodes(database_nodes, case.goal)
    return budget_nodes | goal_nodes


def _build_key(symbol: str, case: VariantData, relative_tolerance: float) -> Working:
    key = build_answer_key(symbol, _get_nodes(case))
    return key.with_tolerance(relative_tolerance * key.expected)


_CAMPAIGN_CODE = (
    'curve = ll.GainCurve.from_counts(groups["customers"], groups["buyers"])\n'
    "campaign = ll.Campaign(curve, customers=hw.case.customers)\n"
)

# Each tolerance allows for rounding to three significant digits: see tests/course/calculator.py.
QUESTIONS = [
    Question(
        "database-buyers",
        "How many buyers do you expect the whole database to hold?",
        lambda case: _build_key("all_buyers", case, relative_tolerance=0.009),
        "The database should respond at the test's overall rate.",
        _CAMPAIGN_CODE + "answer = campaign.buyers",
    ),
    Question(
        "budget-buyers",
        "You spend your whole budget on the best customers. How many **buyers** do you expect?",
        lambda case: _build_key("buyers", case, relative_tolerance=0.011),
        "Turn the budget into a depth, read the gain there, and multiply by all the buyers.",
        _CAMPAIGN_CODE + "answer = campaign.contact(hw.case.budget).buyers",
    ),
    Question(
        "extra-buyers",
        "How many of those are **extra buyers**, compared with as many mailings at random?",
        lambda case: _build_key("extra_buyers", case, relative_tolerance=0.02),
        "Extra buyers are the model's buyers less the buyers that random mailing finds.",
        _CAMPAIGN_CODE + "answer = campaign.contact(hw.case.budget).extra_buyers",
    ),
    Question(
        "market-share",
        "What **market share** does your budget win?",
        lambda case: build_answer_key("market_share", _get_nodes(case), 0.008),
        "Market share is the buyers found over all the buyers in the database.",
        _CAMPAIGN_CODE + "answer = campaign.contact(hw.case.budget).market_share",
    ),
    Question(
        "goal-mailings",
        "Forget the budget. How many **mailings** does your goal take?",
        lambda case: _build_key("goal_mailings", case, relative_tolerance=0.018),
        "Turn the goal into a gain, read the depth there, and multiply by the database's size.",
        _CAMPAIGN_CODE + "answer = campaign.reach(hw.case.goal).contacts",
    ),
    Question(
        "mailings-saved",
        "How many **mailings are saved**, compared with reaching your goal at random?",
        lambda case: _build_key("saved", case, relative_tolerance=0.022),
        "Mailings saved are those that random mailing needs, less those that the model needs.",
        _CAMPAIGN_CODE + "answer = campaign.reach(hw.case.goal).contacts_saved",
    ),
]
