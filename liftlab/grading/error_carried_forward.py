"""Error carried forward: a known mistake costs only its own question.

Later questions are recomputed with the mistake in them, and an answer that matches earns credit.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from liftlab.assessment.answer_keys import AnswerKey, GradeResult, grade_answer
from liftlab.assessment.answers import Answer, UnreadableAnswerError
from liftlab.assessment.formula_graph import Given, Node
from liftlab.assessment.working import Working

# A recomputed answer this small, relative to the true one, is zero but for floating-point error.
_ZERO_RELATIVE_TOLERANCE = 1e-9
# A mistake on the true numbers that gives the answer within this relative error (about four
# significant digits) explains it fully. No second explanation with carried errors is sought.
_EXACT_MATCH_RELATIVE_ERROR = 1e-4
# The tolerance is scaled by recomputed answer / true answer, which explodes if the true answer is
# near zero. So it is not scaled up past this share of the recomputed answer. Nor is it scaled down
# below this share, which leaves room for rounding.
_TOLERANCE_SHARE_LIMIT = 0.05

# What a formula can raise on inputs that a mistake put out of range.
_EVALUATION_ERRORS = (ArithmeticError, LookupError, TypeError, ValueError)

# Nodes of a formula graph that a mistake replaces, by symbol.
_Substitution = Mapping[str, Node]
# By question number, each way in which a student may have reused that question's mistake.
_Mistakes = Mapping[int, Sequence[_Substitution]]


@dataclass(frozen=True)
class _CarriedKey:
    """An answer key, recomputed with the mistakes of `source_questions`. With none, it is true."""

    key: Working
    source_questions: tuple[int, ...] = ()

    @property
    def source_description(self) -> str:
        *others, last = map(str, self.source_questions)
        if others:
            return f"your slips in questions {', '.join(others)} and {last}"
        return f"your slip in question {last}"


def grade_answer_sequence(
    keys: Sequence[AnswerKey], answers: Sequence[Answer]
) -> tuple[list[GradeResult], dict[int, tuple[int, ...]]]:
    """Grade `answers` in order, carrying each known mistake into the later questions.

    Return the grades and, for each question that earned credit by an error carried forward, the
    numbers of the questions whose mistakes it carried.
    """
    grade_results: list[GradeResult] = []
    carried_from: dict[int, tuple[int, ...]] = {}
    mistakes: dict[int, list[_Substitution]] = {}
    student_values: list[Any] = []  # the unrounded results so far, as the student computed them
    for number, (key, answer) in enumerate(zip(keys, answers, strict=True), 1):
        if not isinstance(key, Working) or answer is None:
            grade_results.append(grade_answer(key, answer))
            continue

        result, carried = _find_best_explanation(key, answer, mistakes)
        source = carried.source_description if carried.source_questions else ""
        if source and result.status == "right":
            is_repeated = answer in answers[: number - 1] or _contains_value(
                student_values, carried.key.expected
            )
            if is_repeated or _is_zero(carried.key, key):
                result = _reject_trivial_answer(source)
            else:
                result = GradeResult("right", f"That follows from {source}.")
                carried_from[number] = carried.source_questions
        elif source and result.mistake_message:
            message = f"{result.message} It also carries {source}."
            result = GradeResult(
                result.status, message, result.mistake_message, result.mistaken_nodes
            )
        grade_results.append(result)

        student_value = carried.key.with_nodes(result.mistaken_nodes).expected
        student_values.append(student_value)
        if result.mistaken_nodes:
            # The student may repeat the faulty step, or reuse only its result.
            result_only = {key.answer_symbol: Given("your answer", student_value, key.unit)}
            mistakes[number] = [result.mistaken_nodes, result_only]
    return grade_results, carried_from


def _reject_trivial_answer(source_description: str) -> GradeResult:
    message = (
        f"That follows from {source_description}. A zero, or the same figure again, earns no point."
    )
    mistake = "That follows from an earlier slip, which leaves nothing to work out."
    return GradeResult("wrong", message, mistake)


def _find_best_explanation(
    key: Working, answer: Answer, mistakes: _Mistakes
) -> tuple[GradeResult, _CarriedKey]:
    """Return the grade of `answer`, and the true or recomputed key that gave it."""
    true_key = _CarriedKey(key)
    if key.accepts_answer(answer):
        result = grade_answer(key, answer)
        if result.status == "right":
            return result, true_key

    carried_keys = list(_generate_carried_keys(key, mistakes))
    for carried in carried_keys:
        if (
            carried.key.accepts_answer(answer)
            and _grade_carried(carried.key, answer).status == "right"
        ):
            return GradeResult("right"), carried

    result = grade_answer(key, answer)
    if not carried_keys:
        return result, true_key
    error = _compute_mistake_error(key, result, answer)
    if error > _EXACT_MATCH_RELATIVE_ERROR:
        # Try a new mistake on top of as many carried ones as possible. The closer match wins.
        carried = max(carried_keys, key=lambda candidate: len(candidate.source_questions))
        carried_result = _grade_carried(carried.key, answer)
        if _compute_mistake_error(carried.key, carried_result, answer) < error:
            return carried_result, carried
    return result, true_key


def _grade_carried(key: Working, answer: Answer) -> GradeResult:
    """Grade against a recomputed key, in which another node may be invalid: a gain of 500%."""
    try:
        return grade_answer(key, answer)
    except _EVALUATION_ERRORS:
        return GradeResult("right" if key.accepts_answer(answer) else "wrong")


def _compute_mistake_error(key: Working, result: GradeResult, answer: Answer) -> float:
    """Return the relative error between `answer` and the value of the mistake in `result`."""
    if not result.mistaken_nodes:
        return np.inf
    try:
        relative_error, _ = key.with_nodes(result.mistaken_nodes).measure_deviation(answer)
    except UnreadableAnswerError:  # a percentage for an amount, recognized as an intermediate step
        return 0
    return relative_error


def _generate_carried_keys(key: Working, mistakes: _Mistakes) -> Iterator[_CarriedKey]:
    """Yield `key` recomputed with each combination of `mistakes` that gives a new value."""
    seen_values = [key.expected]
    for combination in _combine_mistakes(key, mistakes):
        nodes: dict[str, Node] = {}
        for substitution in combination.values():
            nodes.update(substitution)
        recomputed = key.with_nodes(nodes)
        try:
            with np.errstate(all="ignore"):
                value = np.asarray(recomputed.expected, dtype=float)
        except _EVALUATION_ERRORS:
            continue  # such as a depth past the end of the list
        is_valid = value.size == np.size(key.expected) and np.isfinite(value).all()
        if is_valid and not _contains_value(seen_values, value):
            seen_values.append(value)
            tolerance = _scale_tolerance(key, value)
            yield _CarriedKey(recomputed.with_tolerance(tolerance), tuple(combination))


def _combine_mistakes(key: Working, mistakes: _Mistakes) -> list[dict[int, _Substitution]]:
    """Return each choice of at most one substitution per question, shortest first."""
    used_symbols = set(key.graph.get_evaluation_order(key.answer_symbol))
    options_by_question = []
    for substitutions in mistakes.values():
        relevant = [nodes for nodes in substitutions if not used_symbols.isdisjoint(nodes)]
        options_by_question.append([*relevant, None])  # None leaves the question's mistake out

    combinations = []
    for options in product(*options_by_question):
        chosen = {number: nodes for number, nodes in zip(mistakes, options, strict=True) if nodes}
        if chosen:
            combinations.append(chosen)
    return sorted(combinations, key=len)


def _scale_tolerance(key: Working, recomputed_value: np.ndarray) -> float:
    """Return the tolerance of `key`, scaled in proportion to `recomputed_value` within limits."""
    magnitude = np.abs(recomputed_value).max()
    true_magnitude = np.abs(key.expected).max()
    proportional = key.tolerance * magnitude / true_magnitude if true_magnitude else np.inf
    lower, upper = sorted([key.tolerance, magnitude * _TOLERANCE_SHARE_LIMIT])
    return np.clip(proportional, lower, upper)


def _is_zero(carried_key: Working, true_key: Working) -> bool:
    threshold = _ZERO_RELATIVE_TOLERANCE * np.abs(true_key.expected).max()
    return bool(np.abs(carried_key.expected).max() <= threshold)


def _contains_value(values: Sequence[Any], value: Any) -> bool:
    return any(np.size(other) == np.size(value) and np.allclose(other, value) for other in values)
