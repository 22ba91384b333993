"""Feedback, hints and solutions derived from a `Working`. Expected values are independent."""

import pytest

import liftlab as ll
from liftlab.assessment.formula_graph import Given, Step
from liftlab.assessment.lesson_exercises import Exercises
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.course.formulas import lookups

CURVE = ll.GainCurve.from_counts([200, 70, 230, 500], [19, 6, 15, 10])


def build_profit_key(mailings, cost=0.8):
    return Working(
        5,
        curve=Given("the curve", CURVE),
        customers=Given("the database's size", 100_000, "count"),
        all_buyers=Given("all the buyers", 5_000, "count"),
        mailings=Given("the mailings", mailings, "count"),
        price=Given("the price", 31, "money"),
        shipping=Given("the shipping", 4, "money"),
        cost=Given("the cost of a mailing", cost, "money"),
        depth=Step("the depth", "mailings / customers", "share"),
        gain=lookups.build_gain_step(),
        buyers=Step("the buyers found", "gain * all_buyers", "count"),
        margin=Step("the margin", "price - shipping", "money"),
        profit=Step("the profit", "buyers * margin - mailings * cost", "money"),
    )


@pytest.fixture
def exercises():
    # A depth of 73% has a gain of 89.2%: 4,460 buyers at $27, less $58,400.
    questions = [Question("q", "", lambda _: build_profit_key(73_000), "")]
    return Exercises(
        "a test",
        questions,
        lambda: None,
        lambda _: [build_profit_key(20_000, cost=1.1), build_profit_key(40_000)],
    )


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (62_020, "Correct"),
        (4_460, "the buyers found, which is a step on the way"),
        ("89.2%", "the gain at that depth, which is a step"),
        (120_420, "never takes away the mailings × the cost of a mailing"),
        (79_860, "never takes away the shipping"),
        (40_120, "uses the cost of a mailing from the lesson"),
        (29_300, "is the profit from the lesson"),
        (49_600, "stops at the point before"),
        (
            round(73 / 40 * (27 * 5_000 * (0.5 + 0.3 * 13 / 23) - 32_000)),
            "in proportion to the mailings",
        ),
        (40_420, "uses the database's size, in place of the mailings"),
        (61_750, "That is close. Rounding the gain"),
        (62_000, "That is close, but rounded"),
        (-62_020, "wrong way round"),
    ],
)
def test_mistakes_are_derived_from_formula_graph(exercises, answer, expected_text):
    assert expected_text in repr(exercises.check(1, answer))


def test_unknown_mistake_starts_step_mode(exercises):
    feedback = exercises.check(1, 61_111).text
    assert "Work out the depth, and run ex.step(1" in feedback and "close" not in feedback
    assert "Work out the gain" in exercises.step(1, "73%").text
    assert "halfway" in exercises.step(1, 0.9).text
    assert "Work out the margin" in exercises.step(1, 4_460).text
    assert "The last step is the profit" in exercises.step(1, 27).text


def test_hints_and_solution_use_question_values(exercises):
    hints = [exercises.hint(1).text for _ in range(6)]
    assert "First find the depth: the mailings ÷ the database's size." in hints[1]
    assert "89.2%" not in hints[2] and "That gives 89.2%" in hints[3]
    assert "62,020" not in hints[-1]
    assert exercises.solution(1).text.strip().splitlines() == [
        "The depth: 73,000 ÷ 100,000 = 73%",
        "The gain at that depth: 80% + (73% − 50%) ÷ (100% − 50%) × (100% − 80%) = 89.2%",
        "The buyers found: 89.2% × 5,000 = 4,460",
        "The margin: $31 − $4 = $27",
        "The profit: 4,460 × $27 − 73,000 × $0.80 = $62,020",
    ]


def test_adjacent_row_or_column_is_detected():
    key = Working(
        0.001,
        table=Given("the table", CURVE.table(None)),
        decile=Given("group", 2, "row"),
        gain=lookups.build_table_lookup_step("the cumulative gain", "cum_gain", "share"),
    )
    assert key.grade_answer(0.8).mistake_message == "That reads group 3, and not group 2."
    assert "“Gain”" in key.grade_answer("12%").mistake_message
