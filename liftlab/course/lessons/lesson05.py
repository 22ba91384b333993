"""Questions of lesson 5: scoring the database."""

from dataclasses import dataclass

import pandas as pd

from liftlab import datasets
from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.formula_graph import Given, Step
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.calc.campaigns.campaign import Campaign
from liftlab.calc.campaigns.mailing_list import mailing_list
from liftlab.calc.curves.gain import GainCurve
from liftlab.course.formulas import budgets
from liftlab.course.formulas.lookups import build_gain_step
from liftlab.course.formulas.nodes import NodesBySymbol, build_answer_key


@dataclass(frozen=True)
class ScoredDatabase:
    """The scored database, the test sample's gain curve, and the database's own."""

    database: pd.DataFrame
    test_curve: GainCurve
    actual_curve: GainCurve


def load_data() -> ScoredDatabase:
    # Imported here so that `import liftlab` does not load scikit-learn.
    from sklearn.linear_model import LogisticRegression

    rows = datasets.targeting()
    features = rows[["children", "wages"]].assign(
        man=rows["title"] == "Mr", insured=rows["insurance"] == "Yes"
    )
    is_train = rows["sample"] == "train"
    model = LogisticRegression(solver="newton-cholesky").fit(
        features[is_train], rows["buyer"][is_train]
    )
    rows["score"] = model.predict_proba(features)[:, 1]
    test_rows = rows[rows["sample"] == "test"]
    database = rows[rows["sample"] == "database"]
    return ScoredDatabase(
        database,
        test_curve=GainCurve.from_frame(test_rows, "buyer", "score"),
        actual_curve=GainCurve.from_frame(database, "buyer", "score"),
    )


def _build_forecast_nodes(scored: ScoredDatabase, mailings: int) -> NodesBySymbol:
    curve_input = Given(
        "the test half's curve",
        scored.test_curve,
        instead={"the database's actual curve": scored.actual_curve},
    )
    campaign = Campaign(scored.test_curve, len(scored.database))
    database_nodes = budgets.build_database_nodes(campaign) | {"curve": curve_input}
    return budgets.build_budget_nodes(database_nodes, mailings) | {
        "real_total": Given(
            "the database's real total of buyers", scored.actual_curve.buyers, "count"
        )
    }


def build_worked_examples(scored: ScoredDatabase) -> list[Working]:
    forecast_nodes = _build_forecast_nodes(scored, 40_000)
    return [
        build_answer_key("buyers", forecast_nodes),
        build_answer_key("gain", forecast_nodes),
        _build_actual_buyers_key(scored, 40_000),
    ]


def _build_test_gain_key(scored: ScoredDatabase) -> Working:
    nodes = _build_forecast_nodes(scored, 70_000) | {"depth": Given("the depth", 0.35, "share")}
    return build_answer_key("gain", nodes, tolerance=0.005)


def _build_average_wages_key(scored: ScoredDatabase) -> Working:
    rows = scored.database
    contact_count = 10_000
    selected_rows = mailing_list(rows, "score", contact_count)
    alternatives = {
        "the lesson's list of 40,000": mailing_list(rows, "score", 40_000),
        "the whole database": rows,
        "the first rows of the unsorted database": rows.head(contact_count),
        "the lowest scores": rows.nsmallest(contact_count, "score"),
        "the highest earners": rows.nlargest(contact_count, "wages"),
        "the customers left off the list": rows.drop(selected_rows.index),
        "only the five rows that head() shows": selected_rows.head(),
    }
    return Working(
        2,
        listed=Given(
            f"the mailing list of the best {contact_count:,}", selected_rows, instead=alternatives
        ),
        total=Step("the total of their wages", "listed['wages'].sum()", "count"),
        median=Step("their median wage", "listed['wages'].median()", "count"),
        highest=Step("their highest wage", "listed['wages'].max()", "count"),
        score=Step("their average score", "listed['score'].mean()", "share"),
        wages=Step(
            "the list's average wage",
            "listed['wages'].mean()",
            "count",
            how="copy the lesson's ll.mailing_list line, and change contacts. Then take "
            '["wages"].mean() of the list',
            shown="f'{total:,.0f} ÷ {len(listed):,}'",
        ),
    )


def _build_actual_buyers_key(scored: ScoredDatabase, mailings: int) -> Working:
    mistakes = {
        "That is the forecast. Use actual_curve.": "buyers",
        "That uses the buyers that we expected. Use the real total, actual_curve.buyers.": (
            "real_gain * all_buyers"
        ),
        "That uses the test half's gain. Read it off actual_curve.": "gain * real_total",
    }
    nodes: NodesBySymbol = {
        **_build_forecast_nodes(scored, mailings),
        "real_curve": Given("actual_curve", scored.actual_curve),
        "real_gain": budgets.append_code_hint(
            build_gain_step("the actual gain at that depth", "real_curve"), "actual_curve.gain_at"
        ),
        "real_buyers": Step(
            "the number who really bought", "real_gain * real_total", "count", slips=mistakes
        ),
        "real_missed": Step("the number really missed", "real_total - real_buyers", "count"),
        "real_extra": Step(
            "the real number of extra buyers", "real_buyers - depth * real_total", "count"
        ),
        "error": Step("the forecast's error", "buyers - real_buyers", "count"),
    }
    return build_answer_key("real_buyers", nodes, tolerance=15)


QUESTIONS = [
    Question(
        "test-gain",
        "What is the **cumulative gain** of the test half at a depth of 35%?",
        _build_test_gain_key,
        why="This is the reading that you would have had before the big mailing.",
        code="answer = test_curve.gain_at(0.35)",
    ),
    Question(
        "forecast",
        "Use the test half to forecast the **buyers** from mailing the best 70,000 of the 200,000.",
        lambda scored: build_answer_key(
            "buyers", _build_forecast_nodes(scored, 70_000), tolerance=30
        ),
        why="70,000 is 35% of the database, which should hold about 10,000 buyers.",
        code="answer = campaign.contact(70_000).buyers",
    ),
    Question(
        "listed-wages",
        "Make a mailing list of the best 10,000 customers in `database`. What are their "
        "**average wages**?",
        _build_average_wages_key,
        why="The top of the list earns far more than the average customer. Always look at whom a "
        "score picks.",
        code='answer = ll.mailing_list(database, score="score", contacts=10_000)["wages"].mean()',
    ),
    Question(
        "what-happened",
        "`actual_curve` shows what really happened in the database. How many **buyers** were among "
        "the best 70,000?",
        lambda scored: _build_actual_buyers_key(scored, 70_000),
        why="Compare this with your forecast. A test with 50 buyers gives only a rough one.",
        code="answer = actual_curve.gain_at(0.35) * actual_curve.buyers",
    ),
    Question(
        "who-to-test",
        "To save money, a colleague suggests sending the next test mailing only to customers who "
        "look promising. What is the trouble?",
        lambda _: Choice(
            "b",
            {
                "There is none: more buyers make a better test": "The forecast scales the test up "
                "to the whole database. Would this test be like the database?",
                "The test would no longer stand for the database": "",
                "The model would have too many buyers to learn from": "More buyers help a model. "
                "Think about the forecast.",
            },
        ),
        why="Its response rate would be too high, and it would say nothing of the customers left "
        "out.",
        code='answer = "b"',
        hints=["Which two figures did we carry from the test to the database?"],
    ),
    Question(
        "explain",
        "Why did we draw the gain chart from the test half, and not from the half that the model "
        "learnt from?",
        lambda _: Open(),
        why="A model fits the accidents of its training rows as well as the real pattern, so on "
        "average it looks better there than it is. The customers in the database are new to it. "
        "Only other new customers, the test half, can give a fair forecast for them.",
        hints=["Would you judge students on questions whose answers they had seen?"],
    ),
]
