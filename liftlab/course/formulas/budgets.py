"""Formula nodes that convert a budget into buyers, and a goal into mailings.

Each `*_nodes` function returns nodes by symbol, and `build_answer_key` makes any one of them the
answer. The remaining nodes are the values that a slider displays beside that answer.
"""

from dataclasses import replace

import numpy as np

from liftlab.assessment.formula_graph import Formula, Given, Step
from liftlab.calc.campaigns.campaign import Campaign
from liftlab.course.formulas.lookups import build_depth_step, build_gain_step
from liftlab.course.formulas.nodes import NodesBySymbol


def build_database_nodes(campaign: Campaign) -> NodesBySymbol:
    """Build the nodes of a database whose response rate is an input."""
    curve = campaign.curve
    return {
        "curve": Given("the test's gain curve", curve),
        "test_customers": Given("the number of customers in the test", curve.customers, "count"),
        "test_buyers": Given("the number of buyers in the test", curve.buyers, "count"),
        "customers": Given("the database's size", campaign.customers, "count"),
        "rate": Given("the overall response rate", campaign.response_rate, "share"),
        "all_buyers": Step("the number of buyers in the database", "rate * customers", "count"),
        "non_buyers": Step("the number who would not buy", "customers - all_buyers", "count"),
    }


def build_estimated_database_nodes(campaign: Campaign) -> NodesBySymbol:
    """Build the nodes of a database whose response rate is computed from the test's counts."""
    group_rates = np.diff(campaign.curve.line.y) / np.diff(campaign.curve.line.x)
    mistakes: dict[str, Formula] = {
        "That uses the top group's rate for everyone.": lambda: group_rates[0],
        "That averages the groups' rates as if the groups were the same size. Add up their buyers "
        "and their customers first, then divide.": lambda: group_rates.mean(),
        "That adds the groups' rates. Add up their buyers and their customers first, then "
        "divide.": lambda: group_rates.sum(),
        "That divides the buyers by the non-buyers. A rate divides by all the customers.": (
            "test_buyers / (test_customers - test_buyers)"
        ),
    }
    rate_step = Step(
        "the overall response rate", "test_buyers / test_customers", "share", slips=mistakes
    )
    return build_database_nodes(campaign) | {"rate": rate_step}


def build_budget_nodes(database_nodes: NodesBySymbol, mailing_count: int) -> NodesBySymbol:
    """Build the nodes that lead from a budget in mailings to the buyers found."""
    return {
        **database_nodes,
        "mailings": Given("the number of mailings", mailing_count, "count"),
        **_BUDGET_STEPS,
    }


def build_money_budget_nodes(
    database_nodes: NodesBySymbol, money: float, cost: float
) -> NodesBySymbol:
    """Build the nodes that lead from a budget of `money`, at `cost` a mailing, to the buyers."""
    mistakes = {"That multiplies by the cost. Divide the budget by it.": "money * cost"}
    return {
        **database_nodes,
        "money": Given("the budget", money, "money"),
        "cost": Given("the cost of a mailing", cost, "money"),
        "mailings": Step("the number of mailings", "money / cost", "count", slips=mistakes),
        **_BUDGET_STEPS,
    }


def build_goal_nodes(database_nodes: NodesBySymbol, buyer_count: int) -> NodesBySymbol:
    """Build the nodes that lead from a goal in buyers to the mailings needed."""
    return {**database_nodes, "goal": Given("the goal", buyer_count, "count"), **_GOAL_STEPS}


def append_code_hint(step: Step, method_name: str) -> Step:
    """Return a copy of `step` whose hint also names the method that computes it."""
    return replace(step, how=f"{step.how}. In code, use {method_name}")


_BUDGET_STEPS: NodesBySymbol = {
    "depth": Step(
        "the depth",
        "mailings / customers",
        "share",
        slips={
            "That reads the thousands of mailings as a percentage. Divide by the database's "
            "size.": "mailings / 100_000"
        },
    ),
    "gain": append_code_hint(build_gain_step(), "the curve's gain_at"),
    "buyers": Step(
        "the number of buyers that the model finds",
        "gain * all_buyers",
        "count",
        slips={
            "That is random mailing. The best customers respond more.": "mailings * rate",
            "That applies the gain to the mailings. Gain is a share of the database's buyers.": (
                "gain * mailings"
            ),
            "That applies the gain to all the customers. Gain is a share of the database's "
            "buyers.": "gain * customers",
            "That applies the gain to the buyers from random mailing. Gain is a share of all the "
            "database's buyers.": "gain * mailings * rate",
            "That counts buyers in the test. Scale up to the database.": "gain * test_buyers",
        },
    ),
    "random_buyers": Step("the number of buyers found at random", "mailings * rate", "count"),
    "extra_buyers": Step(
        "the number of extra buyers",
        "buyers - random_buyers",
        "count",
        slips={
            "Those are all the buyers found. Take away the ones that random mailing would find.": (
                "buyers"
            ),
            "That applies the lead in gain to the mailings. It is a share of the database's "
            "buyers.": "(gain - depth) * mailings",
            "That counts extra buyers in the test. Scale up to the database.": (
                "(gain - depth) * test_buyers"
            ),
        },
    ),
    "market_share": Step("the share of all buyers", "buyers / all_buyers", "share"),
    "mailed_rate": Step("the response rate of those mailed", "buyers / mailings", "share"),
    "lead": Step("the lead in gain over random mailing", "gain - depth", "share"),
    "missed": Step("the number of buyers missed", "all_buyers - buyers", "count"),
    "random_missed": Step(
        "the number of buyers missed at random", "all_buyers - random_buyers", "count"
    ),
    "wasted": Step("the number who are mailed and do not buy", "mailings - buyers", "count"),
}

_GOAL_STEPS: NodesBySymbol = {
    "goal_gain": Step("the goal's share of all buyers", "goal / all_buyers", "share"),
    "goal_depth": append_code_hint(
        build_depth_step(gain_symbol="goal_gain"), "the curve's depth_for"
    ),
    "goal_mailings": Step(
        "the number of mailings that the model needs",
        "ceil(goal_depth * customers)",
        "count",
        slips={
            "That uses what mailing at random needs. The model needs fewer.": "goal / rate",
            "That counts mailings in the test. Scale up to the database.": (
                "goal_depth * test_customers"
            ),
        },
    ),
    "random_mailings": Step(
        "the number of mailings needed at random",
        "ceil(goal / rate)",
        "count",
    ),
    "saved": Step(
        "the number of mailings saved",
        "random_mailings - goal_mailings",
        "count",
        slips={
            "Those are the mailings sent. How many fewer is that than at random?": "goal_mailings",
            "That compares with mailing everyone. Compare with reaching the same goal at random.": (
                "customers - goal_mailings"
            ),
        },
    ),
    "unmailed": Step("the number left unmailed", "customers - goal_mailings", "count"),
    "random_unmailed": Step(
        "the number left unmailed at random", "customers - random_mailings", "count"
    ),
    "goal_missed": Step("the number of buyers missed", "all_buyers - goal", "count"),
    "goal_extra": Step("the number of extra buyers", "goal - goal_mailings * rate", "count"),
    "share_saved": Step("the share of mailings saved", "saved / random_mailings", "share"),
    "depth_saved": Step("the depth saved", "goal_gain - goal_depth", "share"),
}
