"""Finds the known mistake that explains a numeric answer.

A matched mistake decides grades: it can fail an answer that is within the tolerance, and it lets
later answers earn their points as errors carried forward.
"""

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from liftlab.assessment.answer_keys import count_significant_digits, parse_answer_item
from liftlab.assessment.answers import Answer, UnreadableAnswerError
from liftlab.assessment.formula_graph import Step
from liftlab.assessment.mistakes import ROUNDING_MESSAGE_PREFIX, Mistake

if TYPE_CHECKING:
    from liftlab.assessment.working import Working

# Students are told to keep three significant digits, and that many rarely match by coincidence.
_CONCLUSIVE_MATCH_DIGITS = 3
# Failing an answer that is within the tolerance takes stronger evidence: one more digit.
_OVERRULING_MATCH_DIGITS = 4
# Two digits often match by coincidence, so they count only if no mistake matches conclusively.
_WEAK_MATCH_DIGITS = 2
# The relative error that rounding intermediate results on a calculator typically adds. A larger
# limit would match unrelated mistakes.
_MAX_CALCULATOR_DRIFT = 0.003
# Rounding to two digits moves a value by up to 5%. A question has hundreds of derived mistakes,
# so one of them matches on two digits only if it is also within this relative error.
_WEAK_MATCH_MAX_ERROR = 3 * _MAX_CALCULATOR_DRIFT
# The feedback for early rounding says "That is close", which is false above this relative error.
_EARLY_ROUNDING_MAX_ERROR = 0.05

# A cheap filter skips the mistakes whose result is far from the answer in any unit: as typed, per
# cent for a share, a ratio for an index, or with a point as the thousands separator.
_UNIT_FACTORS = (1, 0.01, 100, 1000)
# Its relative tolerances. Rounding moves a value by up to 0.5% at three digits, and 5% at two.
_PRECISE_ANSWER_FILTER_TOLERANCE = 0.01
_COARSE_ANSWER_FILTER_TOLERANCE = 0.06


class MistakeMatch(NamedTuple):
    """A mistake, and the `Deviation` of the answer from that mistake's result."""

    mistake: Mistake
    mistaken_key: "Working"
    relative_error: float
    matching_digits: int


class MistakeMatcher:
    """Compares one `answer` with the results of the mistakes of `key`."""

    def __init__(self, key: "Working", answer: Answer) -> None:
        self._key = key
        self._answer = answer

        first_number = parse_answer_item(answer[0] if isinstance(answer, list) else answer)
        self._filter_values: list[float] = []  # empty for a column, which is not filtered
        self._filter_tolerance = _COARSE_ANSWER_FILTER_TOLERANCE
        if first_number is not None and np.size(key.expected) == 1:
            self._filter_values = [first_number.value * factor for factor in _UNIT_FACTORS]
            if count_significant_digits(first_number.value) > _WEAK_MATCH_DIGITS:
                self._filter_tolerance = _PRECISE_ANSWER_FILTER_TOLERANCE

    def find_matches(self) -> list[MistakeMatch]:
        """Return the likeliest conclusive match or, if there is none, the closest plausible one.

        A conclusive match may be followed by a second that cannot be told apart from it.
        """
        plausible_matches = []
        for match in self._compare_mistakes(self._key.iter_candidate_mistakes()):
            if match.matching_digits >= _CONCLUSIVE_MATCH_DIGITS:
                return self._add_equivalent_match(match)
            if self._is_plausible(match):
                plausible_matches.append(match)
        if not plausible_matches:
            return []
        return [min(plausible_matches, key=lambda match: match.relative_error)]

    def find_overruling_matches(self) -> list[MistakeMatch]:
        """Like `find_matches`, for an answer within the tolerance: only authored mistakes count."""
        for match in self._compare_mistakes(self._key.iter_candidate_mistakes(authored_only=True)):
            if match.matching_digits >= _OVERRULING_MATCH_DIGITS:
                return self._add_equivalent_match(match)
        return []

    def _is_plausible(self, match: MistakeMatch) -> bool:
        is_weak_match = match.matching_digits == _WEAK_MATCH_DIGITS
        is_within_drift = match.relative_error <= _MAX_CALCULATOR_DRIFT
        if match.mistake.is_authored:
            return (
                is_within_drift or is_weak_match or match.mistaken_key.accepts_answer(self._answer)
            )
        # This raises UnreadableAnswerError for a percentage given for an amount, so an
        # inconclusive derived mistake never explains one.
        has_extra_digits = self._key.count_answer_digits(self._answer) > _CONCLUSIVE_MATCH_DIGITS
        # An answer with few digits must be the result rounded. Only extra digits allow drift.
        if is_weak_match:
            return match.relative_error <= _WEAK_MATCH_MAX_ERROR
        return has_extra_digits and is_within_drift

    def _compare_mistakes(self, mistakes: Iterable[Mistake]) -> Iterator[MistakeMatch]:
        for mistake, mistaken_key in self._key.apply_mistakes(mistakes, self._is_near_answer):
            try:
                if self._is_too_far_for_rounding(mistake):
                    continue
                deviation = mistaken_key.measure_deviation(self._answer)
            except UnreadableAnswerError:  # such as a percentage, where this mistake gives a count
                continue
            yield MistakeMatch(mistake, mistaken_key, *deviation)

    def _is_near_answer(self, mistake: Mistake, result: float) -> bool:
        if not self._filter_values:
            return True
        # Only an authored mistake gets the key's full tolerance.
        absolute_tolerance = self._key.tolerance
        if not mistake.is_authored:
            absolute_tolerance = min(absolute_tolerance, _MAX_CALCULATOR_DRIFT)
        return any(
            math.isclose(result, value, rel_tol=self._filter_tolerance, abs_tol=absolute_tolerance)
            for value in self._filter_values
        )

    def _is_too_far_for_rounding(self, mistake: Mistake) -> bool:
        if not mistake.message.startswith(ROUNDING_MESSAGE_PREFIX):
            return False
        return self._key.measure_deviation(self._answer).relative_error > _EARLY_ROUNDING_MAX_ERROR

    def _add_equivalent_match(self, match: MistakeMatch) -> list[MistakeMatch]:
        """If one wrong input explains the answer, a different wrong input may do so as well."""
        input_symbol = self._get_replaced_input(match.mistake)
        if input_symbol is None:
            return [match]
        other_input_mistakes = (
            mistake
            for mistake in self._key.iter_candidate_mistakes()
            if self._get_replaced_input(mistake) not in (None, input_symbol)
        )
        for other_match in self._compare_mistakes(other_input_mistakes):
            if other_match.matching_digits >= match.matching_digits:
                return [match, other_match]
        return [match]

    def _get_replaced_input(self, mistake: Mistake) -> str | None:
        """Return the symbol that `mistake` replaces, if it replaces one input and nothing else."""
        if len(mistake.replacements) != 1:
            return None
        (symbol,) = mistake.replacements
        return None if isinstance(self._key.graph.nodes[symbol], Step) else symbol
