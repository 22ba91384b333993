"""The shipped homework on RFM, scoring and uplift."""

import hashlib
from pathlib import Path

import pytest

from liftlab.course.assignments import ASSIGNMENTS, models
from liftlab.exercises import Homework
from liftlab.grading import error_carried_forward, wrong_variant
from liftlab.grading.submission import Submission
from liftlab.homework.assignment_validation import validate_assignment
from liftlab.homework.data_source import serialize_numbers
from liftlab.homework.loader import load_homework_file
from liftlab.homework.variant_id import VariantId
from tests.course import calculator

# Submissions are graded on these numbers, so their hash must never change.
RELEASED_HASH = "ea494c5abe3bf1de"


def solve_models(case, round_step=float):
    """Compute the six numeric answers without liftlab, applying `round_step` to every result."""
    cells = list(case.table.itertuples())
    total_buyers = round_step(sum(cell.buyers for cell in cells))
    total_mailed = round_step(sum(cell.mailed for cell in cells))
    overall_rate = round_step(total_buyers / total_mailed)

    break_even = round_step(case.cost / case.margin)
    profitable_cells = [
        cell for cell in cells if round_step(cell.buyers / cell.mailed) > break_even
    ]
    sales = round_step(sum(cell.buyers for cell in profitable_cells))
    mailings = round_step(sum(cell.mailed for cell in profitable_cells))

    odds = round_step(round_step(case.chance / (1 - case.chance)) * case.odds_ratio)
    probability = round_step(odds / round_step(1 + odds))

    mailed, buyers, control, control_buyers = case.table.loc[case.cell].tolist()
    cell_rate = round_step(buyers / mailed)
    uplift = round_step(cell_rate - round_step(control_buyers / control))
    return [
        round_step(100 * cell_rate / overall_rate),
        round_step(round_step(sales * case.margin) - round_step(mailings * case.cost)),
        probability,
        round_step(round_step(probability * case.margin) - case.cost),
        uplift,
        round_step(round_step(10_000 * uplift * case.margin) - 10_000 * case.cost),
    ]


def test_variants_are_unchanged_and_exact_and_rounded_answers_are_accepted():
    digest = hashlib.sha256()
    for student in range(300):
        homework = Homework("models", student)
        case = homework.case
        digest.update(serialize_numbers(case).encode())
        keys = [homework.get_key(number) for number in range(1, 7)]
        assert [key.expected for key in keys] == pytest.approx(solve_models(case))
        for key, answer in zip(keys, solve_models(case, calculator.round_to_3_digits), strict=True):
            assert key.grade_answer(answer).status == "right", (student, answer)
        # The written question's model answer holds for every variant.
        uplift = case.table.eval("buyers / mailed - control_buyers / control")
        assert list(uplift.index[uplift > case.cost / case.margin]) == [121, 122, 211]
    assert digest.hexdigest()[:16] == RELEASED_HASH


def test_file_passes_assignment_validation():
    report = validate_assignment(load_homework_file(Path(models.__file__)), 40)
    assert report.errors == report.warnings == []


def grade_numeric_answers(homework: Homework, answers):
    keys = [homework.get_key(number) for number in range(1, 8)]
    return error_carried_forward.grade_answer_sequence(keys, [*answers, None])


def test_odds_ratio_mistake_is_carried_forward():
    homework = Homework("models", "ab1")
    case = homework.case
    answers = solve_models(case)
    answers[2] = case.chance * case.odds_ratio
    answers[3] = answers[2] * case.margin - case.cost
    results, carried_from = grade_numeric_answers(homework, answers)
    assert "multiplies the chance" in results[2].message
    assert carried_from == {4: (3,)}


def test_answers_for_sample_variant_are_flagged():
    homework = Homework("models", "ab1")
    assignment = ASSIGNMENTS["models"]
    answers = solve_models(assignment.get_variant_data(VariantId("models", "", "")))
    question_ids = [question.id for question in homework.questions]
    answers_by_id = dict(zip(question_ids, answers, strict=False))  # none for the written question
    submission = Submission(assignment, homework.variant, answers_by_id, {}, [], [], [])
    results, _ = grade_numeric_answers(homework, answers)
    assert wrong_variant.detect_wrong_variant(submission, results, "") == "the sample numbers"
