"""The shipped homework files. `test_models_assignment.py` has more on the `models` file."""

import hashlib
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import liftlab as ll
from liftlab.assessment.working import Working
from liftlab.calc.rng import make_rng
from liftlab.course import assignments
from liftlab.course.assignments import ASSIGNMENTS
from liftlab.exercises import Homework
from liftlab.grading import wrong_variant
from liftlab.grading.submission import Submission
from liftlab.homework.data_source import serialize_numbers
from liftlab.homework.loader import load_homework_file
from liftlab.homework.variant_id import VariantId
from tests.course import calculator

# Submissions are graded on these numbers, so their hashes must never change.
RELEASED_HASHES = {
    "bookbinders": "2a289e2f6eae8e69",
    "targeting": "10e6c8408c0f485a",
    "profit": "9a7d3299542ddb06",
}
SOLVERS = {
    "bookbinders": calculator.solve_bookbinders,
    "targeting": calculator.solve_targeting,
    "profit": calculator.solve_profit,
}


def get_expected_answer(key: Working):
    return np.asarray(key.expected, float).tolist()


def list_authored_mistake_answers(key: Working):
    return [
        get_expected_answer(mistaken_key)
        for _, mistaken_key in key.iter_mistakes(authored_only=True)
    ]


def list_keys(homework: Homework):
    return [homework.get_key(number) for number in range(1, len(homework.questions) + 1)]


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_shipped_file_loads_as_instructor_file_but_keeps_unversioned_name(name):
    file = load_homework_file(Path(assignments.__file__).with_name(f"{name}.py"))
    assert file.name == ASSIGNMENTS[name].name == name
    expected = serialize_numbers(file.assignment.draw(make_rng(0)))
    assert serialize_numbers(ASSIGNMENTS[name].draw(make_rng(0))) == expected


@pytest.mark.parametrize("name", RELEASED_HASHES)
def test_variants_are_distinct_and_unchanged_since_release(name):
    variants = []
    for student in range(500):
        case = Homework(name, student).case
        variants.append(f"{case.brief}{case.table.to_numpy().tolist()}")
    assert len(set(variants)) == 500
    assert hashlib.sha256("".join(variants).encode()).hexdigest()[:16] == RELEASED_HASHES[name]


@pytest.mark.parametrize("name", SOLVERS)
def test_rounding_to_three_significant_digits_is_accepted(name):
    for student in range(500):
        homework = Homework(name, student)
        for sum_method in calculator.SUM_METHODS:
            solutions = SOLVERS[name](homework.case, sum_method)
            for key, answers in zip(list_keys(homework), solutions, strict=True):
                assert np.min(key.expected) > 0
                for answer in answers:
                    assert key.grade_answer(answer).status == "right", (student, str(key), answer)


@pytest.mark.parametrize("name", SOLVERS)
def test_authored_mistake_outside_tolerance_is_identified(name):
    for student in range(20):
        for key in list_keys(Homework(name, student)):
            for answer in list_authored_mistake_answers(key):
                if not key.accepts_answer(answer):
                    assert key.grade_answer(answer).mistake_message, (student, str(key), answer)


@pytest.mark.parametrize("name", SOLVERS)
def test_solution_code_gives_expected_value(name):
    for student in range(10):
        homework = Homework(name, student)
        for question, key in zip(homework.questions, list_keys(homework), strict=True):
            table = homework.table
            namespace = {"ll": ll, "hw": homework, "deciles": table, "groups": table}
            exec(question.code, namespace)
            np.testing.assert_allclose(namespace["answer"], key.expected)


def test_plan_that_is_one_decile_off_is_not_accepted_as_rounding():
    homework = Homework("profit", "ab1")
    case = homework.case
    margin = case.price - case.wholesale - case.shipping
    profits = (case.table["buyers"] * margin - case.table["customers"] * case.cost).cumsum()
    key = homework.get_key(4)
    statuses = [key.grade_answer(float(round(profits[decile]))).status for decile in (6, 7, 8)]
    assert statuses == ["wrong", "right", "wrong"]


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_every_number_is_masked_without_student_id(name):
    homework = Homework(name, "", "spring")
    assert not re.search(r"\d", repr(homework.brief()) + homework.case.brief)
    assert homework.case.numbers and np.isnan(list(homework.case.numbers.values())).all()
    assert homework.table.isna().all(axis=None)
    assert np.isnan(homework.get_key(1).expected)


def find_other_variant(homework: Homework, answers):
    """Return grading's description of the other numbers that `answers` fit, or ""."""
    question_ids = [question.id for question in homework.questions]
    answers_by_id = dict(zip(question_ids, answers, strict=True))
    results = [
        key.grade_answer(answer) for key, answer in zip(list_keys(homework), answers, strict=True)
    ]
    assignment = ASSIGNMENTS[homework.name]
    submission = Submission(assignment, homework.variant, answers_by_id, {}, [], [], [])
    return wrong_variant.detect_wrong_variant(submission, results, homework.course)


@pytest.mark.parametrize("name", SOLVERS)
def test_answers_for_sample_variant_are_flagged(name):
    for student in range(20):
        homework = Homework(name, student, "spring")
        sample = ASSIGNMENTS[name].get_variant_data(
            VariantId(name, "", "spring" if student % 2 else "")
        )
        if sample.table.equals(homework.case.table):
            continue
        for case in sample, replace(homework.case, table=sample.table):
            answers = [get_expected_answer(question.key(case)) for question in homework.questions]
            assert find_other_variant(homework, answers) == "the sample numbers", student


@pytest.mark.parametrize("name", SOLVERS)
def test_wrong_answers_for_own_variant_are_not_flagged(name):
    rng = np.random.RandomState(0)
    for student in range(20):
        homework = Homework(name, student, "spring")
        mistaken_answers = []
        noisy_answers = []
        for key in list_keys(homework):
            tenfold_answer = np.multiply(key.expected, 10).tolist()
            authored_answers = list_authored_mistake_answers(key)
            mistaken_answers.append(authored_answers[-1] if authored_answers else tenfold_answer)
            noisy_answers.append(np.multiply(key.expected, rng.normal(1, 0.05)).tolist())
        assert find_other_variant(homework, mistaken_answers) == "", student
        assert find_other_variant(homework, noisy_answers) == "", student
