"""Homework on lift and gains, from a decile table like BookBinders'."""

from typing import Any

import numpy as np

from liftlab.assessment.formula_graph import Given, Step
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.calc.curves.gain import GainCurve
from liftlab.course.assignments.decile_table import draw_decile_table
from liftlab.course.formulas import deciles, lookups
from liftlab.course.formulas.nodes import NodesBySymbol, build_answer_key
from liftlab.homework.variant_data import VariantData

NAME = "bookbinders"
TITLE = "Homework: lift and gains"
INTRO = (
    "A book club like BookBinders has mailed an offer to its whole list. Your table shows the "
    "results, best decile first."
)


def draw(rng: np.random.RandomState) -> dict[str, Any]:
    table = draw_decile_table(rng)
    decile = (2, 3, 4)[rng.randint(3)]
    depth_percent = (28, 38, 39, 40, 50, 51, 52)[rng.randint(7)]
    brief = f"Your decile is {decile}.\nYour depth is {depth_percent}% of the list."
    return {"table": table, "brief": brief, "decile": decile, "depth": depth_percent}


def _build_table_node(case: VariantData) -> Given:
    return Given("your table", case.table)


def _build_cumulative_nodes(case: VariantData) -> NodesBySymbol:
    return deciles.build_cumulative_nodes(_build_table_node(case), case.decile)


def _build_gain_at_depth_key(case: VariantData) -> Working:
    curve = GainCurve.from_counts(case.table["customers"], case.table["buyers"])
    equal_deciles_curve = GainCurve.from_counts([curve.customers / 10] * 10, case.table["buyers"])
    cumulative_gain = build_answer_key("cum_gain", _build_cumulative_nodes(case)).expected
    return Working(
        0.008,
        cum_gain=Given("the gain down to your decile", cumulative_gain, "share"),
        curve=Given(
            "your table's curve", curve, instead={"deciles of 10% each": equal_deciles_curve}
        ),
        depth=Given("your depth", case.depth / 100, "share"),
        found_there=Step(
            "the number of buyers found", "curve.gain_at(depth) * curve.buyers", "count"
        ),
        gain=lookups.build_gain_step("the share of buyers found"),
    )


# Each tolerance is slightly above the worst error from rounding to three significant digits.
QUESTIONS = [
    Question(
        "overall-rate",
        "What is the response rate of the whole list?",
        lambda case: build_answer_key(
            "overall", deciles.build_total_nodes(_build_table_node(case)), 0.0009
        ),
        "The overall rate is all buyers over all customers.",
        'answer = deciles["buyers"].sum() / deciles["customers"].sum()',
    ),
    Question(
        "lift-column",
        "Work out the **lift** of each of the ten deciles. Give the whole column.",
        lambda case: build_answer_key(
            "lifts", deciles.build_column_nodes(_build_table_node(case)), 3.2
        ),
        "Each decile's response rate is divided by the overall rate, and multiplied by 100.",
        'overall = deciles["buyers"].sum() / deciles["customers"].sum()\n'
        'answer = 100 * deciles["buyers"] / deciles["customers"] / overall',
    ),
    Question(
        "cum-rate",
        "You mail from decile 1 down to your decile. What is the **cumulative response rate**?",
        lambda case: build_answer_key("cum_rate", _build_cumulative_nodes(case), 0.0022),
        "Pool the buyers and pool the customers, and only then divide.",
        "top = deciles.loc[1 : hw.case.decile]\n"
        'answer = top["buyers"].sum() / top["customers"].sum()',
    ),
    Question(
        "cum-lift",
        "What is the **cumulative lift** down to your decile?",
        lambda case: build_answer_key("cum_lift", _build_cumulative_nodes(case), 3.2),
        "Cumulative lift is the cumulative response rate over the overall rate, times 100.",
        "top = deciles.loc[1 : hw.case.decile]\n"
        'overall = deciles["buyers"].sum() / deciles["customers"].sum()\n'
        'answer = 100 * top["buyers"].sum() / top["customers"].sum() / overall',
    ),
    Question(
        "cum-gain",
        "What is the **cumulative gain** down to your decile?",
        lambda case: build_answer_key("cum_gain", _build_cumulative_nodes(case), 0.0055),
        "Cumulative gain is the buyers found so far, over all the buyers.",
        'answer = deciles.loc[1 : hw.case.decile, "buyers"].sum() / deciles["buyers"].sum()',
    ),
    Question(
        "gain-at-depth",
        "You mail the best customers, down to exactly your depth. What share of the buyers do "
        "you expect to find?",
        _build_gain_at_depth_key,
        "The cut falls inside a decile, which gives up its buyers in proportion.",
        'curve = ll.GainCurve.from_counts(deciles["customers"], deciles["buyers"])\n'
        "answer = curve.gain_at(hw.case.depth / 100)",
    ),
]
