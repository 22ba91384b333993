"""Questions of lesson 8: RFM and scoring."""

from collections.abc import Callable
from itertools import permutations

import pandas as pd

from liftlab import datasets
from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.formula_graph import Given, Node, Step
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.calc.models.rfm import RFM, RFMMethod
from liftlab.calc.models.scoring import ScoringModel
from liftlab.course.train_holdout import TrainHoldoutSplit, split_by_position

load_rows = datasets.bookbinders
_RFM_PREDICTORS = ["last", "purch", "total"]
_ALL_PREDICTORS = [
    "last",
    "total",
    "gender",
    "child",
    "youth",
    "cook",
    "do_it",
    "reference",
    "art",
    "geog",
]
_MAILING_COST = 0.5
_MARGIN = 6
_BREAK_EVEN_RATE = _MAILING_COST / _MARGIN


def load_data(halves: TrainHoldoutSplit | None = None) -> TrainHoldoutSplit:
    return halves or split_by_position(load_rows())


def _fit_rfm(customers: pd.DataFrame, bins: int = 5, method: RFMMethod = "independent") -> RFM:
    return RFM.from_frame(
        customers,
        "buyer",
        recency="last",
        frequency="purch",
        monetary="total",
        bins=bins,
        method=method,
    )


def _build_cell_rate_key(halves: TrainHoldoutSplit) -> Working:
    train, holdout = halves
    alternatives = {
        "the sequential cells": _fit_rfm(train, method="sequential").table(),
        "cells learnt on the holdout": _fit_rfm(holdout).table(),
        "cells learnt on all the customers": _fit_rfm(pd.concat(halves)).table(),
    }
    digit_order_advice = "The digits are recency, frequency and monetary, in that order."
    permuted_labels = ["".join(digits) for digits in permutations("213")]
    wrong_labels = [label for label in permuted_labels if label != "213"]
    return Working(
        0.004,
        table=Given("the table of rfm", _fit_rfm(train).table(), instead=alternatives),
        recency=Given("recency bin", 2, "row"),
        frequency=Given("frequency bin", 1, "row"),
        monetary=Given("monetary bin", 3, "row"),
        cell=Step(
            "the cell",
            lambda table, recency, frequency, monetary: table.loc[
                f"{recency}{frequency}{monetary}"
            ],
        ),
        overall=Given("the response rate of the whole of train", train["buyer"].mean(), "share"),
        example=Step(
            "the rate of the lesson's cell, 111", "table['response_rate']['111']", "share"
        ),
        break_even=Given("the break-even rate", _BREAK_EVEN_RATE, "share"),
        in_cell=Step("the number of customers in the cell", "cell['customers']", "count"),
        cell_buyers=Step("the number of buyers in the cell", "cell['buyers']", "count"),
        rate=Step(
            "the cell's response rate",
            "cell['response_rate']",
            "share",
            slips={
                f"That is cell {label}. {digit_order_advice}": (
                    f"table.loc['{label}', 'response_rate']"
                )
                for label in wrong_labels
            },
            how="its label is the three bins in that order, as text in quotes. Look it up with "
            "rfm.table().loc, as the lesson does for cell 111, or read the heat map",
            shown=lambda cell: f"{cell['buyers']:,.0f} ÷ {cell['customers']:,.0f}",
        ),
    )


def _build_training_profit_step(
    model_name: str, train: pd.DataFrame, fit_model: Callable[[], RFM | ScoringModel]
) -> Step:
    """Build the step for a model's in-sample profit. `fit_model` runs only if it is evaluated."""

    def compute_training_profit() -> float:
        customer_profits = _MARGIN * train["buyer"] - _MAILING_COST
        is_mailed = fit_model().score(train) > _BREAK_EVEN_RATE
        return customer_profits[is_mailed].sum()

    return Step(f"the training profit from {model_name}", compute_training_profit, "money")


def _build_holdout_profit_key(
    halves: TrainHoldoutSplit, tolerance: float, fitting_hint: str, **model_nodes: Node
) -> Working:
    """Build the key for a model's profit on the holdout.

    `model_nodes` must end with the node `model`, which depends on `train`. `fitting_hint` tells the
    student how to fit that model.
    """
    train, holdout = halves
    pooled_alternative = {"all the customers": pd.concat(halves)}
    return Working(
        tolerance,
        train=Given(
            "train (to learn from)", train, instead={"the holdout": holdout} | pooled_alternative
        ),
        holdout=Given("the holdout (to judge on)", holdout, instead=pooled_alternative),
        **model_nodes,
        cost=Given("the cost of a mailing", _MAILING_COST, "money"),
        margin=Given("the margin on a sale", _MARGIN, "money"),
        customers=Given("the size of the holdout", len(holdout), "count"),
        all_buyers=Given("all the holdout's buyers", holdout["buyer"].sum(), "count"),
        break_even=Step(
            "the break-even rate",
            "cost / margin",
            "share",
            slips={"That mails everyone. Mail only those whose score beats break-even.": "-1"},
        ),
        scores=Step("the scores", "model.score(holdout)"),
        mailed=Step(
            "the customers mailed",
            "holdout[scores > break_even]",
            slips={
                "That mails the training half. Judge on the holdout.": (
                    "train[model.score(train) > break_even]"
                ),
                "That mails those below break-even. Mail those above it.": (
                    "holdout[scores < break_even]"
                ),
                "That mails those who beat the average response rate. Use break-even.": (
                    "holdout[scores > train['buyer'].mean()]"
                ),
            },
        ),
        mailings=Step(
            "the number of mailings",
            "len(mailed)",
            "count",
            how=f"{fitting_hint}. Copy the lesson's line that starts with mailed =, put in your "
            "new model, and take len(mailed)",
        ),
        buyers=Step(
            "the number of buyers among those mailed",
            "mailed['buyer'].sum()",
            "count",
            slips={"That adds up the scores. Count the real buyers.": "scores[mailed.index].sum()"},
            how='use mailed["buyer"].sum()',
        ),
        earned=Step("the margin on all the sales", "buyers * margin", "money"),
        spend=Step("the cost of all the mailings", "mailings * cost", "money"),
        on_slider=_build_training_profit_step(
            "the slider", train, lambda: _fit_rfm(train, 3, "sequential")
        ),
        of_rfm=_build_training_profit_step(
            "the lesson's RFM cells", train, lambda: _fit_rfm(train)
        ),
        of_logistic=_build_training_profit_step(
            "the lesson's regression",
            train,
            lambda: ScoringModel.from_frame(train, "buyer", _ALL_PREDICTORS),
        ),
        at_random=Step(
            "the profit of mailing as many at random",
            "mailings * all_buyers / customers * margin - spend",
            "money",
        ),
        profit=Step("the holdout profit", "earned - spend", "money"),
    )


def _build_rfm_profit_key(
    halves: TrainHoldoutSplit, bins: int, method: RFMMethod = "independent"
) -> Working:
    return _build_holdout_profit_key(
        halves,
        1,
        f"give ll.RFM.from_frame bins={bins}",
        bins=Given("the bins for each measure", bins, "plain", instead={"2 bins": 2, "4 bins": 4}),
        method=Given(f"{method} cells", method),
        model=Step(
            "the RFM cells",
            lambda train, bins, method: _fit_rfm(train, bins, method),
            slips={
                "That is sequential RFM, as on the slider. Use independent cells.": (
                    lambda train, bins: _fit_rfm(train, bins, "sequential")
                ),
                "That has five bins. Set bins=3, and score with the new cells.": (
                    lambda train: _fit_rfm(train)
                ),
            },
        ),
    )


def _build_logistic_profit_key(halves: TrainHoldoutSplit, predictors: list[str]) -> Working:
    alternatives = {
        f"a list without {omitted}": [name for name in _RFM_PREDICTORS if name != omitted]
        for omitted in _RFM_PREDICTORS
    }
    return _build_holdout_profit_key(
        halves,
        1,
        "give ll.ScoringModel.from_frame the shorter list",
        predictors=Given("the question's list of predictors", predictors, instead=alternatives),
        model=Step(
            "the logistic regression",
            lambda train, predictors: ScoringModel.from_frame(train, "buyer", predictors),
            slips={
                "That is the RFM cells' profit. Score with a new ScoringModel.": (
                    lambda train: _fit_rfm(train)
                ),
                "That has the lesson's ten predictors. Use only the three.": (
                    lambda train: ScoringModel.from_frame(train, "buyer", _ALL_PREDICTORS)
                ),
            },
        ),
    )


def _build_forecast_key(_: TrainHoldoutSplit) -> Working:
    return Working(
        1,
        a_training=Given("A's training profit", 9_000, "money"),
        a_holdout=Given("A's holdout profit", 4_100, "money"),
        b_training=Given("B's training profit", 5_600, "money"),
        b_holdout=Given("B's holdout profit", 5_400, "money"),
        times=Given(
            "the database's size in holdouts",
            20,
            "plain",
            instead={"the size in both samples together": 10, "one holdout fewer": 19},
        ),
        better=Step(
            "the better model's profit on new customers",
            "max(a_holdout, b_holdout)",
            "money",
            slips={
                "That trusts A's training profit. A has fitted accidents.": "a_training",
                "That uses A's holdout profit. Is A the better model?": "a_holdout",
                "The right model, but that uses its training profit.": "b_training",
                "That averages B's two profits. Only the holdout describes new customers.": (
                    "(b_training + b_holdout) / 2"
                ),
                "That averages A's two profits. Only the holdout describes new customers.": (
                    "(a_training + a_holdout) / 2"
                ),
                "That adds B's two profits. Only the holdout describes new customers.": (
                    "b_training + b_holdout"
                ),
                "That averages the two models. You would use only one.": (
                    "(a_holdout + b_holdout) / 2"
                ),
                "That uses the gap between the models. Forecast the whole profit.": (
                    "b_holdout - a_holdout"
                ),
            },
            how="take the higher of the two holdout profits",
        ),
        forecast=Step("the forecast for the database", "better * times", "money"),
    )


def _build_odds_ratio_key(halves: TrainHoldoutSplit) -> Working:
    train, _ = halves
    odds_ratios = ScoringModel.from_frame(train, "buyer", _ALL_PREDICTORS).table()["odds_ratio"]
    return Working(
        0.002,
        chance=Given("the first customer's chance", 0.3, "share"),
        ratio=Given(
            "the odds ratio of geog",
            odds_ratios["geog"],
            "plain",
            instead={"that of art": odds_ratios["art"]},
        ),
        odds=Step(
            "the first customer's odds",
            "chance / (1 - chance)",
            "plain",
            slips={"That takes the chance for the odds. Turn it into odds first.": "chance"},
        ),
        new_odds=Step("the second customer's odds", "odds * ratio", "plain"),
        new_chance=Step(
            "the second customer's chance",
            "new_odds / (1 + new_odds)",
            "share",
            slips={
                "That multiplies the chance. An odds ratio multiplies the odds.": "chance * ratio"
            },
        ),
    )


def _build_importance_key(halves: TrainHoldoutSplit) -> Working:
    train, holdout = halves
    reduced_model = ScoringModel.from_frame(train, "buyer", _RFM_PREDICTORS)
    full_model = ScoringModel.from_frame(train, "buyer", _ALL_PREDICTORS)
    alternatives = {
        "importance measured on train": reduced_model.importance(train, "buyer"),
        "the lesson's model of ten predictors": full_model.importance(holdout, "buyer"),
    }
    return Working(
        0.0006,
        table=Given(
            "the new model's importance on the holdout",
            reduced_model.importance(holdout, "buyer"),
            instead=alternatives,
        ),
        lost=Step(
            "the importance of purch",
            "table.loc['purch', 'importance']",
            "plain",
            slips={
                f"That is the importance of {name}. Read the row for purch.": (
                    f"table.loc['{name}', 'importance']"
                )
                for name in ("last", "total")
            },
            how="fit the model as in exercise 4, give its .importance the holdout and the "
            "outcome's name, and read the row for purch",
        ),
    )


def build_worked_examples(halves: TrainHoldoutSplit) -> list[Working]:
    return [
        _build_rfm_profit_key(halves, 5),
        _build_rfm_profit_key(halves, 5, "sequential"),
        _build_rfm_profit_key(halves, 3, "sequential"),
    ]


_HOLDOUT_PROFIT_CODE = (
    "mailed = holdout[model.score(holdout) > 0.50 / 6]\n"
    'answer = 6 * mailed["buyer"].sum() - 0.50 * len(mailed)'
)

QUESTIONS = [
    Question(
        "cell-rate",
        "In the independent cells `rfm`, what is the **response rate** of the customers in "
        "recency bin 2, frequency bin 1 and monetary bin 3?",
        _build_cell_rate_key,
        why="They are cell 213. Not being the most recent is made up for by buying often.",
        code='answer = rfm.table().loc["213", "response_rate"]',
    ),
    Question(
        "tiny-cell",
        "A cell holds 8 customers, and one of them bought: a rate of 12.5%, well above break-even. "
        "What do you conclude?",
        lambda _: Choice(
            "b",
            {
                "Its customers are clearly worth mailing": "What would its rate be if that one "
                "customer had not bought?",
                "Almost nothing: the cell is too small": "",
                "The data must be wrong": "There is nothing odd about it. Think about luck.",
            },
        ),
        why="Even at a true rate of 5%, one such cell in three would show a buyer or more.",
        code='chance_of_a_buyer = 1 - 0.95**8\nanswer = "b" if chance_of_a_buyer > 0.3 else "a"',
        hints=["Which rates can a cell of 8 show at all?"],
    ),
    Question(
        "three-bins",
        "Learn **independent** RFM cells on `train`, with 3 bins for each "
        "measure. Mail the holdout "
        "customers whose cell beats break-even. What is the **profit**?",
        lambda halves: _build_rfm_profit_key(halves, 3),
        why="Far fewer cells earn nearly as much, and are easier to explain.",
        code="model = ll.RFM.from_frame(\n"
        '    train, "buyer", recency="last", frequency="purch", monetary="total", bins=3\n'
        ")\n" + _HOLDOUT_PROFIT_CODE,
    ),
    Question(
        "rfm-logistic",
        'Fit a logistic regression on `train` with only `["last", "purch", "total"]`. Mail the '
        "holdout customers who score above break-even. What is the **profit**?",
        lambda halves: _build_logistic_profit_key(halves, _RFM_PREDICTORS),
        why="With RFM's three columns it earns about what RFM does. Its lead came from knowing "
        "more.",
        code='model = ll.ScoringModel.from_frame(train, "buyer", ["last", "purch", "total"])\n'
        + _HOLDOUT_PROFIT_CODE,
    ),
    Question(
        "pick-a-model",
        "Model A earns $9,000 on its training sample and $4,100 on an equally large holdout. Model "
        "B earns $5,600 and $5,400. Your database is 20 times the holdout. What **profit** do you "
        "forecast for the model that you would use?",
        _build_forecast_key,
        why="Choose on the holdout, and forecast from the holdout.",
        code="answer = 20 * 5_400",
    ),
    Question(
        "explain",
        "A consultant says that boosted trees are “state of the art”, and shows a training profit "
        "well above your logistic regression's. What do you ask, and what would persuade you?",
        lambda _: Open(),
        why="I would ask for the profit of both models on the same holdout, which neither has "
        "seen. A flexible model can always fit its training sample better, so that figure proves "
        "nothing. I would switch if the holdout lead were larger than chance, and worth a model "
        "that is harder to explain.",
        hints=["Look at the Training and Holdout columns of the four models' profits."],
    ),
    Question(
        "odds-ratio",
        "The model `logistic` gives a customer a 30% chance of buying. A second customer is the "
        "same in every predictor, but has bought one more geography book (`geog`). What is the "
        "second customer's **chance** of buying?",
        _build_odds_ratio_key,
        why="An odds ratio multiplies the odds, so the chance rises by less than the ratio "
        "suggests.",
        code='odds = 0.30 / 0.70 * logistic.table().loc["geog", "odds_ratio"]\n'
        "answer = odds / (1 + odds)",
    ),
    Question(
        "importance",
        'Fit a logistic regression on `train` with only `["last", "purch", "total"]`. What is the '
        "**importance** of `purch` on the holdout, to three decimals?",
        _build_importance_key,
        why="Importance belongs to a model. Here the number of books stands in for their kinds, "
        "which this model cannot see.",
        code='model = ll.ScoringModel.from_frame(train, "buyer", ["last", "purch", "total"])\n'
        'answer = model.importance(holdout, "buyer").loc["purch", "importance"]',
    ),
]
