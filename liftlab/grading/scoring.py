"""Automatic scoring of submitted files. Answer keys are recomputed, never read from a file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from tqdm import tqdm

from liftlab.assessment.answer_keys import GradeResult, NumericKey, Open
from liftlab.assessment.answers import UNREADABLE_ANSWER
from liftlab.course.assignments import ASSIGNMENTS
from liftlab.grading.assignment_catalog import AssignmentCatalog
from liftlab.grading.contest import is_game_notebook, read_game_submission
from liftlab.grading.discovery import SubmittedFile
from liftlab.grading.error_carried_forward import grade_answer_sequence
from liftlab.grading.parallel import map_in_processes
from liftlab.grading.records import Finding, ScoredFile, ScoredHomework, flag_for_review
from liftlab.grading.submission import Submission, parse_notebook, read_submission
from liftlab.grading.wrong_variant import detect_wrong_variant
from liftlab.homework.assignment import Assignment
from liftlab.homework.variant_id import normalize_id
from liftlab.validation.errors import InputError


def score_files(
    files: Sequence[SubmittedFile], course: str, catalog: AssignmentCatalog
) -> list[ScoredFile]:
    """Score each of `files`, with a progress bar if stderr is a terminal."""
    score = partial(score_file, course=course, assignments=catalog.by_name)
    scored_files = map_in_processes(score, files, catalog)
    return list(tqdm(scored_files, "Grading", len(files), unit=" files", leave=False, disable=None))


def score_file(
    file: SubmittedFile, course: str = "", assignments: Mapping[str, Assignment] = ASSIGNMENTS
) -> ScoredFile:
    """Score one file. One that cannot be scored is flagged for review, and raises nothing.

    `course` is the course code that the instructor expects.
    """
    if file.read_error:
        return ScoredFile(file.name, file.digest, (flag_for_review(file.read_error),))
    try:
        notebook = parse_notebook(file.data)
        if is_game_notebook(notebook):
            return _score_game_file(file, notebook, course)
        submission = read_submission(notebook, assignments)
    except InputError as error:
        return ScoredFile(file.name, file.digest, (flag_for_review(str(error)),))
    return _score_homework_file(file, submission, course)


def _score_game_file(file: SubmittedFile, notebook: Any, course: str) -> ScoredFile:
    try:
        game = read_game_submission(notebook, course)
    except InputError as error:
        return ScoredFile(file.name, file.digest, (flag_for_review(str(error)),), is_game=True)
    return ScoredFile(file.name, file.digest, typed_id=game.student_id, is_game=True, game=game)


def _score_homework_file(file: SubmittedFile, submission: Submission, course: str) -> ScoredFile:
    typed_id = submission.variant.student
    try:
        homework = _score_homework(submission)
        findings = tuple(_check_homework(homework, course))
    except Exception as error:  # both calls run the instructor's code, on this student's numbers
        flag = flag_for_review(
            f"The homework's key fails for {submission.variant.display_name}, with {error!r:.200}. "
            "Mend the key, or type a score.",
            "It could not be marked automatically, through no fault of yours.",
        )
        return ScoredFile(file.name, file.digest, (flag,), typed_id)
    return ScoredFile(file.name, file.digest, findings, typed_id, _drop_formula_nodes(homework))


def _score_homework(submission: Submission) -> ScoredHomework:
    keys = submission.answer_keys
    for number, key in enumerate(keys, 1):
        if isinstance(key, NumericKey) and not np.isfinite(np.asarray(key.expected, float)).all():
            raise InputError(f"question {number}'s answer is missing or infinite")
    answers = [submission.answers[question.id] for question in submission.assignment.questions]
    grade_results, carried_from = grade_answer_sequence(keys, answers)
    for index, (key, answer) in enumerate(zip(keys, answers, strict=True)):
        if isinstance(key, Open) and answer not in (None, UNREADABLE_ANSWER):
            # The instructor grades a written answer, even one too short for the key to accept.
            grade_results[index] = GradeResult("written")
    return ScoredHomework(submission, tuple(grade_results), carried_from)


def _drop_formula_nodes(homework: ScoredHomework) -> ScoredHomework:
    """Drop each mistake's nodes, which may not be picklable and which no later stage needs."""
    grade_results = tuple(
        GradeResult(result.status, result.message, result.mistake_message)
        for result in homework.grade_results
    )
    return replace(homework, grade_results=grade_results)


def _check_homework(homework: ScoredHomework, course: str) -> Iterator[Finding]:
    """Yield the notes about `homework`, and the reasons to withhold its score."""
    submission = homework.submission
    yield from map(Finding, submission.notes)
    yield from map(flag_for_review, submission.review_reasons)

    if all(answer is None for answer in submission.answers.values()):
        yield flag_for_review(
            "No answer was recorded." if submission.review_reasons else "No question was attempted."
        )

    expected_course = normalize_id(course, "course code")
    other_variant = detect_wrong_variant(
        submission, _revoke_carried_credit(homework), expected_course
    )
    if other_variant:
        yield flag_for_review(
            f"Its answers fit {other_variant}, not those for {submission.variant.display_name}."
        )

    if submission.variant.course != expected_course:
        yield _flag_course_mismatch(submission.variant.course, expected_course)


def _revoke_carried_credit(homework: ScoredHomework) -> list[GradeResult]:
    """Return the grades with each error carried forward as wrong, as it is on these numbers."""
    return [
        GradeResult("wrong", mistake_message=result.message)
        if number in homework.carried_from
        else result
        for number, result in enumerate(homework.grade_results, 1)
    ]


def _flag_course_mismatch(actual_course: str, expected_course: str) -> Finding:
    actual = f"the course code {actual_course!r}" if actual_course else "no course code"
    expected = repr(expected_course) if expected_course else "none (set one with --course)"
    return flag_for_review(
        f"It has {actual}, and you expect {expected}.",
        f"It has {actual}, which is not what your instructor set.",
    )
