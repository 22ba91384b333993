"""Questions of lesson 10: uplift."""

from typing import NamedTuple

import pandas as pd

from liftlab import datasets
from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.formula_graph import Given, Step
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.calc.curves.uplift import UpliftCurve
from liftlab.calc.models.scoring import ScoringModel
from liftlab.course.formulas.nodes import NodesBySymbol
from liftlab.course.train_holdout import TrainHoldoutSplit, split_by_position

# Notebook copies that pass no `halves=` show the default 60,000 rows, not the lesson's 600,000.
load_rows = datasets.uplift_test


class HoldoutCurves(NamedTuple):
    """The holdout's uplift curves, ranked by predicted uplift and by predicted response."""

    by_uplift: UpliftCurve
    by_response: UpliftCurve
    test_size: int  # the rows of both halves


def load_data(halves: TrainHoldoutSplit | None = None) -> HoldoutCurves:
    train, holdout = halves or split_by_position(load_rows())

    def predict_response(mailed: int) -> pd.Series:
        group = train[train["mailed"] == mailed]
        model = ScoringModel.from_frame(group, "buyer", ["orders", "visits", "complaints"])
        return model.score(holdout)

    def build_curve(score: pd.Series) -> UpliftCurve:
        return UpliftCurve.from_scores(holdout["buyer"], score, holdout["mailed"])

    treated_probability = predict_response(mailed=1)
    control_probability = predict_response(mailed=0)
    return HoldoutCurves(
        by_uplift=build_curve(treated_probability - control_probability),
        by_response=build_curve(treated_probability),
        test_size=len(train) + len(holdout),
    )


_SEGMENT_NODES: NodesBySymbol = {
    "treated": Given("the number mailed", 2_000, "count"),
    "treated_buyers": Given("the buyers among those mailed", 220, "count"),
    "control": Given("the number left alone", 500, "count"),
    "control_buyers": Given("the buyers among those left alone", 35, "count"),
    "segment": Step("the size of both groups together", "treated + control", "count"),
    "all_buyers": Step("the buyers of both groups", "treated_buyers + control_buyers", "count"),
    "overall": Step("the response rate of both groups together", "all_buyers / segment", "share"),
    "treated_rate": Step("the treated rate", "treated_buyers / treated", "share"),
    "control_rate": Step("the control rate", "control_buyers / control", "share"),
}
_UNEQUAL_GROUPS_MESSAGE = (
    "That subtracts counts from groups of different sizes. Use each group's rate."
)
_UPLIFT_STEP = Step(
    "the uplift",
    "treated_rate - control_rate",
    "share",
    slips={
        "That is the treated rate. Take away what happens with no mailing.": "treated_rate",
        _UNEQUAL_GROUPS_MESSAGE: "(treated_buyers - control_buyers) / treated",
        f"{_UNEQUAL_GROUPS_MESSAGE} Do not pool the groups.": (
            "(treated_buyers - control_buyers) / segment"
        ),
        f"{_UNEQUAL_GROUPS_MESSAGE} Divide first, and then subtract.": (
            "(treated_buyers - control_buyers) / (treated - control)"
        ),
        "That subtracts the counts of buyers. Uplift is a gap between two rates.": (
            "treated_buyers - control_buyers"
        ),
        "That is the ratio of the two rates. Uplift is their difference.": (
            "treated_rate / control_rate"
        ),
        "That is the rise as a share of the control rate. Uplift is the plain difference.": (
            "treated_rate / control_rate - 1"
        ),
        "That is the rise as a share of the treated rate. Uplift is the plain difference.": (
            "1 - control_rate / treated_rate"
        ),
    },
)
_ALL_SALES_MESSAGE = "That credits the mailing with every sale. Some would have bought anyway."
_INCREMENTAL_BUYERS_NODES = _SEGMENT_NODES | {
    "uplift": _UPLIFT_STEP,
    "anyway": Step(
        "the number of those mailed who would have bought anyway", "control_rate * treated", "count"
    ),
    "caused": Step(
        "the number of buyers caused",
        "treated_buyers - anyway",
        "count",
        slips={
            _ALL_SALES_MESSAGE: "treated_buyers",
            "The control group is smaller. Scale its buyers up to the number mailed first.": (
                "treated_buyers - control_buyers"
            ),
            "That applies the uplift to the control group. Use the number mailed.": (
                "uplift * control"
            ),
            "That applies the uplift to both groups. Use only the number mailed.": (
                "uplift * segment"
            ),
            "That applies the uplift to the buyers. It is a share of everyone mailed.": (
                "uplift * treated_buyers"
            ),
        },
    ),
}


def _build_profit_nodes(mailings_symbol: str, cost: float) -> NodesBySymbol:
    """Build the nodes that lead from `caused`, the incremental buyers, to the profit."""
    return {
        "cost": Given("the cost of a mailing", cost, "money"),
        "margin": Given("the margin on a sale", 40, "money"),
        "earned": Step("the margin on the sales caused", "caused * margin", "money"),
        "spend": Step("the cost of all the mailings", f"{mailings_symbol} * cost", "money"),
        "profit": Step("the incremental profit", "earned - spend", "money"),
    }


def _build_campaign_profit_key(curves: HoldoutCurves, depth: float, cost: float) -> Working:
    by_uplift, by_response, test_size = curves
    alternative_curves = {
        "the response score's curve": by_response,
        "random mailing": by_uplift.random(),
    }
    alternative_depths = {f"a depth of {other_depth:.0%}": other_depth for other_depth in (0.3, 1)}
    alternative_sizes = {
        "the size of the holdout": by_uplift.customers,
        "the size of the test": test_size,
    }
    return Working(
        150,
        curve=Given("the curve by_uplift", by_uplift, instead=alternative_curves),
        depth=Given("the depth", depth, "share", instead=alternative_depths),
        customers=Given("the database's size", 100_000, "count", instead=alternative_sizes),
        on_slider=Step(
            "the response score's profit on the slider, at the old postage",
            lambda depth: by_response.profit_at(depth, customers=100_000, cost=1, margin=40),
            "money",
        ),
        mailings=Step("the number of mailings", "depth * customers", "count"),
        qini=Step("the Qini, which counts only the test's buyers", "curve.qini_at(depth)", "count"),
        uplift=Step(
            "the uplift down to that depth",
            "curve.uplift_at(depth)",
            "share",
            slips={
                f"That uses the uplift of decile {decile} alone. Use that of everyone mailed.": (
                    f"curve.table().loc[{decile}, 'uplift']"
                )
                for decile in (1, 2, 3)
            },
            how="give by_uplift.uplift_at the depth, as a fraction",
        ),
        caused=Step("the number of buyers caused", "mailings * uplift", "count"),
        **_build_profit_nodes("mailings", cost),
    )


def build_worked_examples(curves: HoldoutCurves) -> list[Working]:
    return [
        _build_campaign_profit_key(curves, 0.2, cost=1),
        _build_campaign_profit_key(curves, 0.1, cost=1),
    ]


QUESTIONS = [
    Question(
        "uplift",
        "In one segment, 2,000 customers were mailed and 220 bought. Another 500 were left alone, "
        "and 35 bought. What is the **uplift**, as a share?",
        lambda _: Working(0.0005, **_SEGMENT_NODES, uplift=_UPLIFT_STEP),
        why="11% bought when mailed, and 7% bought anyway.",
        code="answer = 220 / 2000 - 35 / 500",
    ),
    Question(
        "qini",
        "In that segment, what is the number of **buyers caused** by the mailing, among the 2,000?",
        lambda _: Working(0.5, **_INCREMENTAL_BUYERS_NODES),
        why="Left alone, 2,000 such customers would have given 140 buyers.",
        code="answer = 220 - 35 * 2000 / 500",
    ),
    Question(
        "incremental-profit",
        "A mailing costs $2 and a sale earns $40. What was the **incremental profit** of mailing "
        "those 2,000? A loss is a negative number.",
        lambda _: Working(1, **_INCREMENTAL_BUYERS_NODES, **_build_profit_nodes("treated", cost=2)),
        why="It looks like a $4,800 profit, until you see the control group.",
        code="answer = 80 * 40 - 2000 * 2",
    ),
    Question(
        "curve-profit",
        "Use the curve `by_uplift`. Postage doubles to $2, and the margin stays "
        "at $40. What is the "
        "**incremental profit** from mailing the best 25% of 100,000 customers?",
        lambda curves: _build_campaign_profit_key(curves, 0.25, cost=2),
        why="It is 25,000 mailings, times the uplift, times $40, less $50,000.",
        code="answer = by_uplift.profit_at(0.25, customers=100_000, cost=2, margin=40)",
    ),
    Question(
        "which-segment",
        "You can mail one of three equally large segments. Which?",
        lambda _: Choice(
            "b",
            {
                "30% buy if mailed, and 29% if not": "They respond best, but "
                "would mostly buy anyway.",
                "8% buy if mailed, and 2% if not": "",
                "15% buy if mailed, and 20% if not": "The mailing drives these customers away.",
            },
        ),
        why="The segment with the lowest response rate has the highest uplift.",
        code='answer = "b"  # the uplifts are 0.01, 0.06 and -0.05',
        hints=["Work out the uplift of each."],
    ),
    Question(
        "explain",
        "A colleague wants to save the cost of a control group, and use “the customers we chose "
        "not to mail last time” instead. Why will that not do?",
        lambda _: Open(),
        why="Those customers were left out because they looked like poor prospects, so they would "
        "have bought less even if mailed. The gap between the groups would mix the mailing's "
        "effect with that difference. Only a random choice makes the two groups alike in "
        "everything but the mailing.",
        hints=["How did those customers come to be left out?"],
    ),
]
