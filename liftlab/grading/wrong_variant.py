"""Detection of answers that were computed from another variant's numbers than the student's."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from liftlab.assessment.answer_keys import AnswerKey, GradeResult, NumericKey, grade_answer
from liftlab.assessment.answers import Answer, UnreadableAnswerError
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.grading.submission import Submission
from liftlab.homework.variant_id import VariantId

# Variants' answers differ by about this share, so a wrong answer may match another by chance.
_VARIANT_SPREAD = 0.03
# A file is flagged if its matches have a lower probability than this of being a coincidence.
_MAX_COINCIDENCE_PROBABILITY = 1e-5
# Weaker evidence suffices if the other variant explains every answer, and there are several.
_MAX_COINCIDENCE_PROBABILITY_IF_ALL_MATCH = 0.02
_MIN_ANSWERS_IF_ALL_MATCH = 3
# An answer may be typed as a percentage, as it is, as a lift ratio, or with a thousands point.
_UNIT_FACTORS = (0.01, 1, 100, 1000)
# Rounding moves a value by a quarter of its last digit's unit on average.
_MEAN_ROUNDING_ERROR = 0.25
_MIN_SIGNIFICANT_DIGITS = 3  # students are asked for these, so 5,000 is taken as 5.00e3


@dataclass(frozen=True)
class _GradedAnswer:
    question: Question
    answer: Answer
    result: GradeResult  # on the student's own variant

    @property
    def is_wrong(self) -> bool:
        return self.result.status == "wrong"


def detect_wrong_variant(
    submission: Submission, grade_results: Sequence[GradeResult], course: str
) -> str:
    """Describe the other variant that the answers match too well for chance, or return "".

    `course` is the course code that the instructor expects.
    """
    answers = []
    for question, result in zip(submission.assignment.questions, grade_results, strict=True):
        answer = submission.answers.get(question.id)
        if result.status in ("right", "wrong") and answer is not None:
            answers.append(_GradedAnswer(question, answer, result))

    own_data = submission.assignment.get_variant_data(submission.variant)
    unexplained = [
        graded for graded in answers if graded.is_wrong and not _is_known_mistake(graded, own_data)
    ]
    if not unexplained:
        return ""

    for description, data in _generate_candidate_variants(submission, course):
        # The search for mistakes is slow, so it waits until this variant explains some answer.
        explains_any = any(
            _is_accepted(graded.question.key(data), graded.answer) for graded in unexplained
        )
        if explains_any and _is_significant_match(answers, data):
            return description
    return ""


def _generate_candidate_variants(submission: Submission, course: str) -> Iterator[tuple[str, Any]]:
    """Yield the description and data of each other variant that the student may have seen."""
    own = submission.variant
    samples = [VariantId(own.homework, "", code) for code in ("", own.course, course)]
    without_course = VariantId(own.homework, own.student, "")
    for variant in dict.fromkeys([*samples, without_course, *submission.earlier_variants]):
        if variant == own:
            continue
        description = (
            f"the numbers for {variant.display_name}" if variant.student else "the sample numbers"
        )
        own_data = submission.assignment.get_variant_data(own)
        other_data = submission.assignment.get_variant_data(variant)
        yield description, other_data
        # A notebook may show the brief and the table in two cells, and either can be stale.
        yield description, replace(own_data, table=other_data.table)
        yield description, replace(other_data, table=own_data.table)


def _is_known_mistake(graded: _GradedAnswer, own_data: Any) -> bool:
    """A key has so many mistakes that one may be near by chance, so its digits must match."""
    key = graded.question.key(own_data)
    if isinstance(key, Working) and graded.result.mistaken_nodes:
        # Raised for a percentage given for an amount, and recognized as an intermediate step.
        with suppress(UnreadableAnswerError):
            mistaken_key = key.with_nodes(graded.result.mistaken_nodes)
            _, matching_digits = mistaken_key.measure_deviation(graded.answer)
            return matching_digits > 0
    return bool(graded.result.mistake_message)


def _is_significant_match(answers: Sequence[_GradedAnswer], data: Any) -> bool:
    keyed_answers = [(graded.question.key(data), graded) for graded in answers]
    probability = math.prod(
        _estimate_coincidence_probability(key, graded.answer)
        for key, graded in keyed_answers
        if graded.is_wrong and _is_accepted(key, graded.answer)
    )
    if probability < _MAX_COINCIDENCE_PROBABILITY:
        return True
    return (
        probability < _MAX_COINCIDENCE_PROBABILITY_IF_ALL_MATCH
        and len(answers) >= _MIN_ANSWERS_IF_ALL_MATCH
        and all(_is_explained_by(key, graded) for key, graded in keyed_answers)
    )


def _is_accepted(key: AnswerKey, answer: Answer) -> bool:
    if isinstance(key, NumericKey):
        return key.accepts_answer(answer)
    return grade_answer(key, answer).status == "right"


def _is_explained_by(key: AnswerKey, graded: _GradedAnswer) -> bool:
    """Whether the answer is right by `key`, or is wrong and one of its known mistakes."""
    if _is_accepted(key, graded.answer):
        return True
    return graded.is_wrong and bool(grade_answer(key, graded.answer).mistake_message)


def _estimate_coincidence_probability(key: AnswerKey, answer: Answer) -> float:
    """Estimate how often a wrong answer would be as near to `key` as `answer` is."""
    if not isinstance(key, NumericKey):
        return 1.0
    probability = 1.0
    for typed, expected in zip(key.parse_answer(answer), np.ravel(key.expected), strict=True):
        error = min(abs(typed.value * factor / expected - 1) for factor in _UNIT_FACTORS)
        # A match counts as no closer than the precision to which the answer was typed.
        error = max(error, _estimate_relative_rounding_error(typed.value))
        probability *= min(1, error / _VARIANT_SPREAD)
    return probability


def _estimate_relative_rounding_error(value: float) -> float:
    mantissa, _, _ = f"{abs(value):.9e}".partition("e")
    digits = mantissa.replace(".", "").rstrip("0")
    if not digits:
        return math.inf
    return _MEAN_ROUNDING_ERROR / int(digits.ljust(_MIN_SIGNIFICANT_DIGITS, "0"))
