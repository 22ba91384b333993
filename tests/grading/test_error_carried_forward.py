"""The students' answers here are computed independently, from the figures in the brief."""

import numpy as np
import pytest

from liftlab.assessment.formula_graph import Given, Step
from liftlab.assessment.working import Working
from liftlab.exercises import Homework
from liftlab.grading.error_carried_forward import grade_answer_sequence
from tests.course import calculator


def get_answer_keys(name, student):
    homework = Homework(name, student)
    return [homework.get_key(number) for number in range(1, 7)]


def compute_profit_answers(student, **mistakes):
    return calculator.solve_profit_exactly(Homework("profit", student).case, **mistakes)


def grade_profit_answers(student, answers):
    """Return each question's points, the errors carried forward, and each question's message."""
    results, carried_from = grade_answer_sequence(get_answer_keys("profit", student), answers)
    points = [int(result.status == "right") for result in results]
    return points, carried_from, [result.message for result in results]


def test_forgetting_shipping_costs_one_point():
    for student in range(25):
        exact_answers = compute_profit_answers(student, shipping=0)
        rounded_answers = [calculator.round_to_3_digits(answer) for answer in exact_answers]
        for answers in exact_answers, rounded_answers:
            points, carried_from, messages = grade_profit_answers(student, answers)
            assert points == [0, 1, 1, 1, 1, 1], student
            assert "Shipping is missing" in messages[0]
            assert {2, 4, 5, 6} <= carried_from.keys()
            assert set(carried_from.values()) == {(1,)}


def test_true_answers_stay_correct_after_a_mistake():
    answers = compute_profit_answers("ab1")
    answers[0] = compute_profit_answers("ab1", shipping=0)[0]
    points, carried_from, _ = grade_profit_answers("ab1", answers)
    assert points == [0, 1, 1, 1, 1, 1]
    assert carried_from == {}


def test_two_mistakes_are_carried_at_once():
    answers = compute_profit_answers("ab1", shipping=0, last_decile=1)
    points, carried_from, messages = grade_profit_answers("ab1", answers)
    assert points == [0, 1, 0, 1, 1, 1]
    assert carried_from == {2: (1,), 4: (1, 3), 5: (1, 3), 6: (1,)}
    assert messages[3] == "That follows from your slips in questions 1 and 3."


@pytest.mark.parametrize("first_answer", [None, 0.777])
def test_a_blank_or_an_unknown_mistake_is_not_carried(first_answer):
    answers = compute_profit_answers("ab1", shipping=0)
    answers[0] = first_answer
    points, carried_from, _ = grade_profit_answers("ab1", answers)
    assert points[:2] == [0, 0]
    assert carried_from[4] == (2,)


def test_a_repeated_value_earns_nothing():
    answers = compute_profit_answers("ab1", last_decile=10)
    answers[3] = round(answers[3])
    points, _, messages = grade_profit_answers("ab1", answers)
    assert points == [1, 1, 0, 0, 1, 1]
    assert "same figure again" in messages[3]


@pytest.mark.parametrize("answer", [0.0, 0.4, 3.0])
def test_a_zero_earns_nothing(answer):
    nodes = {
        "random": Given("the buyers at random", 40, "count"),
        "found": Step("the buyers found", "random * 3", "count", {"At random.": "random"}),
    }
    extra_key = Working(5, **nodes, extra=Step("the extra buyers", "found - random", "count"))
    results, carried_from = grade_answer_sequence([Working(1, **nodes), extra_key], [40.0, answer])
    assert [result.status for result in results] == ["wrong", "wrong"]
    assert not carried_from


def list_candidate_answers(key):
    """List the value of each known mistake of `key`, and three answers that match none."""
    mistaken_keys = [mistaken_key for _, mistaken_key in key.iter_mistakes()]
    assert mistaken_keys
    values = [np.asarray(mistaken_key.expected, float).tolist() for mistaken_key in mistaken_keys]
    return [*values, "12%", "x", None]


@pytest.mark.parametrize("name", ["bookbinders", "targeting", "profit"])
def test_any_mix_of_mistakes_is_graded_and_only_known_ones_are_carried(name):
    keys = get_answer_keys(name, "ab1")
    candidates_by_question = [list_candidate_answers(key) for key in keys]
    rng = np.random.RandomState(0)
    for _ in range(8):
        answers = [
            candidates[rng.randint(len(candidates))] for candidates in candidates_by_question
        ]
        results, carried_from = grade_answer_sequence(keys, answers)
        assert len(results) == len(keys)
        for source_numbers in carried_from.values():
            assert all(results[number - 1].mistaken_nodes for number in source_numbers)


@pytest.mark.parametrize("spend", [4000, 3997])
def test_a_true_answer_near_zero_does_not_inflate_the_tolerance(spend):
    nodes = {
        "buyers": Given("the buyers", 400, "count"),
        "earned": Step("the margin earned", "buyers * 10", "money", {"The price.": "buyers * 25"}),
    }
    profit = Step("the profit", f"earned - {spend}", "money")
    keys = [Working(1, **nodes), Working(50, **nodes, profit=profit)]
    expected_statuses = {10_000.0 - spend: "right", 777.0: "wrong", 7777.0: "wrong"}
    for answer, expected_status in expected_statuses.items():
        results, _ = grade_answer_sequence(keys, [10_000.0, answer])
        assert results[1].status == expected_status
