"""The three kinds of answer key (numeric, multiple-choice, written), and how each grades."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal, DecimalTuple
from string import ascii_lowercase
from typing import Any, Literal, NamedTuple

import numpy as np

from liftlab.assessment.answers import Answer, UnreadableAnswerError
from liftlab.assessment.formula_graph import Node, Unit
from liftlab.formats import format_money, format_number, format_percent, format_quantity
from liftlab.validation.number_parser import ParsedNumber, parse_number

GradeStatus = Literal["right", "wrong", "unreadable", "not attempted", "written"]

AMOUNT_UNITS = ("count", "money")
# `Deviation.matching_digits` of an answer that was not rounded. Answers are read to this precision.
EXACT_MATCH_DIGITS = 10
# A smaller relative error is floating-point error, or the last digit of a calculator's display.
_EXACT_MATCH_MAX_ERROR = 1e-6
# Rounding moves a value by up to half a unit of its last digit. The excess is for float error.
_ROUNDING_MAX_LAST_DIGIT_UNITS = 0.501
# Beyond this relative error, as with 1 for 1.4, an answer is another value and not a rounded one.
_ROUNDING_MAX_ERROR = 0.2
# One digit often matches by chance, so it counts as rounding only below this relative error.
_ONE_DIGIT_ROUNDING_MAX_ERROR = 0.05
# Floating-point error must not fail an answer that lies exactly on the tolerance.
_TOLERANCE_FACTOR = 1 + 1e-9
_MIN_WRITTEN_ANSWER_WORDS = 5

_WRONG_SIGN_MESSAGE = "The size is right, but not the sign. Check which figure is taken from which."
_OVER_ROUNDED_MESSAGE = (
    "That is close, but rounded too far. Give at least three significant figures."
)
_THOUSANDS_POINT = re.compile(r"[^\d.]*[1-9]\d{0,2}\.\d{3}[^\dkK]*")  # 6.043, but not 6 or 6.04
_DECIMAL_COMMA = re.compile(r"[^\d.,]*[1-9]\d?,\d{3}\s*(?P<unit>[^\d.,kK]*)")  # 3,125%


class GradeResult(NamedTuple):
    """The result of grading one answer."""

    status: GradeStatus
    message: str = ""
    mistake_message: str = ""  # the message of the known mistake that explains the answer, if any
    mistaken_nodes: Mapping[str, Node] = {}  # the nodes that it changes, with their wrong values


class Deviation(NamedTuple):
    """How far an answer is from the expected value."""

    relative_error: float
    matching_digits: int  # its significant digits if it is the expected value rounded, otherwise 0


class _Interpretation(NamedTuple):
    """One value that an answer may mean, converted to the key's unit."""

    values: np.ndarray
    message: str = ""  # tells the student about the conversion


class NumericKey:
    """The base class of `Working`: an `expected` number or column, with an absolute `tolerance`."""

    tolerance: float

    @property
    def expected(self) -> Any:
        raise NotImplementedError

    @property
    def unit(self) -> Unit:
        raise NotImplementedError

    def parse_answer(self, answer: Answer) -> list[ParsedNumber]:
        """Parse one number for each expected row, or raise `UnreadableAnswerError`."""
        numbers = []
        for item in self._split_rows(answer):
            number = parse_answer_item(item)
            if number is None:
                raise UnreadableAnswerError(
                    'That cannot be read as a number. Write it like 0.25, "25%" or 2500, '
                    "with no quotes round a sum."
                )
            numbers.append(number)
        if self.unit in AMOUNT_UNITS and any(number.is_percent for number in numbers):
            expected_kind = "a count" if self.unit == "count" else "an amount of money"
            raise UnreadableAnswerError(
                f"That is a percentage, and the question asks for {expected_kind}."
            )
        return numbers

    def _split_rows(self, answer: Answer) -> Sequence[str | float | None]:
        row_count = np.size(self.expected)
        items: Sequence[str | float | None] = answer if isinstance(answer, list) else [answer]
        if isinstance(answer, str) and row_count > 1 and answer.count(",") == row_count - 1:
            items = answer.split(",")  # a column typed as 198,158,140
        if len(items) == row_count:
            return items
        if row_count == 1:
            request = "one number."
        else:
            request = f"a column of {row_count}, one for each row. Check which table it names."
        raise UnreadableAnswerError(
            f"That is {format_quantity(len(items), 'value')}, and the question asks for {request}"
        )

    def _iter_interpretations(self, answer: Answer) -> Iterator[_Interpretation]:
        """Yield the literal value of `answer`, then its value in other units and locales."""
        numbers = self.parse_answer(answer)
        values = np.array([number.value for number in numbers])
        is_percent = np.array([number.is_percent for number in numbers])
        yield _Interpretation(np.where(is_percent, values / 100, values))

        if self.unit == "share" and not is_percent.any():
            message = "Read as per cent. In Python a share is a fraction: 0.25 for 25%."
            yield _Interpretation(values / 100, message)
        if self.unit == "index":
            message = "This workbook writes lift as an index, where 100 is average."
            yield _Interpretation(values if is_percent.any() else values * 100, message)
        if values.size > 1:
            return

        text = str(answer)
        if self.unit in AMOUNT_UNITS:
            if _THOUSANDS_POINT.fullmatch(text):
                yield _Interpretation(values * 1000, "The point was read as marking thousands.")
            return
        # Without a unit, 1,835 may be a lift of 183.5 off by a factor of ten, or a count given
        # for a rate. Neither must pass as 1.835.
        comma_match = _DECIMAL_COMMA.fullmatch(text)
        if comma_match and (comma_match["unit"] or self.unit == "plain"):
            yield from self._iter_interpretations(text.replace(",", "."))

    def grade_answer(self, answer: Answer) -> GradeResult:
        interpretations = list(self._iter_interpretations(answer))
        for values, message in interpretations:
            if self.is_within_tolerance(values):
                return GradeResult("right", message)
        if np.size(self.expected) > 1:
            return GradeResult("wrong", self._describe_wrong_rows(interpretations))
        if self.is_within_tolerance(-interpretations[0].values):
            return GradeResult("wrong", _WRONG_SIGN_MESSAGE, _WRONG_SIGN_MESSAGE)
        if self._is_expected_value_rounded(answer):
            return GradeResult("wrong", _OVER_ROUNDED_MESSAGE, _OVER_ROUNDED_MESSAGE)
        return GradeResult("wrong")

    def _describe_wrong_rows(self, interpretations: Sequence[_Interpretation]) -> str:
        masks = [~self._compare_rows(values) for values, _ in interpretations]
        is_wrong = min(masks, key=np.sum)
        return (
            f"The column is off in {is_wrong.sum()} of the {is_wrong.size} rows, "
            f"first in row {is_wrong.argmax() + 1}."
        )

    def accepts_answer(self, answer: Answer) -> bool:
        """Check the tolerance only. Faster than `grade_answer`, which searches for a mistake."""
        try:
            interpretations = self._iter_interpretations(answer)
            return any(self.is_within_tolerance(values) for values, _ in interpretations)
        except UnreadableAnswerError:
            return False

    def measure_deviation(self, answer: Answer) -> Deviation:
        """Return the deviation of the interpretation of `answer` that is closest to `expected`."""
        expected = np.ravel(self.expected)
        magnitudes = np.abs(expected)
        deviations = []
        for values, _ in self._iter_interpretations(answer):
            errors = np.abs(values - expected)
            last_digit_units = np.array([_get_last_digit_unit(value) for value in values])
            max_rounding_errors = np.minimum(
                _ROUNDING_MAX_LAST_DIGIT_UNITS * last_digit_units, _ROUNDING_MAX_ERROR * magnitudes
            )
            if (errors <= _EXACT_MATCH_MAX_ERROR * magnitudes).all():
                matching_digits = EXACT_MATCH_DIGITS
            elif (errors <= max_rounding_errors).all():
                matching_digits = self.count_answer_digits(answer)
            else:
                matching_digits = 0
            relative_error = float(errors.max() / (magnitudes.max() or 1))
            deviations.append(Deviation(relative_error, matching_digits))
        return min(deviations)

    def count_answer_digits(self, answer: Answer) -> int:
        """Count the significant digits of `answer`, or of its most precise row."""
        return max(count_significant_digits(number.value) for number in self.parse_answer(answer))

    def _is_expected_value_rounded(self, answer: Answer) -> bool:
        relative_error, matching_digits = self.measure_deviation(answer)
        if matching_digits == 1:
            return relative_error < _ONE_DIGIT_ROUNDING_MAX_ERROR
        return matching_digits > 1

    def _compare_rows(self, values: Any) -> np.ndarray:
        """Return a mask of the rows of `values` that are within `tolerance` of `expected`."""
        errors = np.abs(np.ravel(values) - np.ravel(self.expected))
        return errors <= self.tolerance * _TOLERANCE_FACTOR

    def is_within_tolerance(self, values: Any) -> bool:
        return bool(self._compare_rows(values).all())

    def __str__(self) -> str:
        return "; ".join(map(self._format_expected_value, np.ravel(self.expected)))

    def _format_expected_value(self, value: float) -> str:
        """Show enough decimals that the displayed value is itself within `tolerance`."""
        if self.unit == "share":
            return format_percent(value, 1 if self.tolerance >= 0.001 else 2)
        if self.unit == "money":
            return format_money(value)
        if self.unit == "plain":
            return format_number(value, 3).rstrip("0").rstrip(".")
        return format_number(value, 1 if self.tolerance < 0.5 else 0)


def parse_answer_item(item: str | float | None) -> ParsedNumber | None:
    """Parse one row of an answer. Return None for text that is not a number."""
    if isinstance(item, str):
        return parse_number(item)
    return ParsedNumber(item or 0, False)


def count_significant_digits(value: float) -> int:
    return len(_split_decimal(value).digits)


def _get_last_digit_unit(value: float) -> float:
    """Return the unit of the last significant digit: 0.01 for 3.14, and 100 for 2,500."""
    return 10.0 ** int(_split_decimal(value).exponent)


def _split_decimal(value: float) -> DecimalTuple:
    return Decimal(f"{value:.{EXACT_MATCH_DIGITS}g}").normalize().as_tuple()


@dataclass(frozen=True, eq=False)
class Choice:
    """The key of a multiple-choice question.

    Parameters
    ----------
    right : str
        The letter of the correct option: "a" for the first, "b" for the second, and so on.
    options : dict
        Each option's text, with the feedback for a student who picks it by mistake.

    Examples
    --------
    >>> from liftlab.exercises.authoring import Choice
    >>> print(Choice("b", {"Yes": "Its sales do not cover its catalogues.", "No": ""}))
    (b) No
    """

    right: str
    options: Mapping[str, str]

    @property
    def letters(self) -> Sequence[str]:
        return list(ascii_lowercase[: len(self.options)])

    def parse_answer(self, answer: Answer) -> str:
        """Return the chosen letter. `answer` may be the letter, the option's text, or both."""
        text = answer.strip().casefold() if isinstance(answer, str) else ""
        for letter, option in zip(self.letters, self.options, strict=True):
            option_pattern = re.escape(option.casefold().rstrip("."))
            letter_pattern = rf"(option )?\(?{letter}[.):]* ?({option_pattern})?"
            if re.fullmatch(rf"({letter_pattern}|{option_pattern})\.?", text):
                return letter
        raise UnreadableAnswerError(
            f'Answer with one letter in quotes, from "a" to "{self.letters[-1]}".'
        )

    def grade_answer(self, answer: Answer) -> GradeResult:
        letter = self.parse_answer(answer)
        if letter == self.right:
            return GradeResult("right")
        message = list(self.options.values())[self.letters.index(letter)]
        return GradeResult("wrong", message, message)

    def __str__(self) -> str:
        correct_option = list(self.options)[self.letters.index(self.right)]
        return f"({self.right}) {correct_option}"


@dataclass(frozen=True)
class Open:
    """The key of a question that is answered in words and graded by hand.

    The question's `why` is the model answer.

    Examples
    --------
    >>> from liftlab.exercises.authoring import Open, Question
    >>> question = Question("advice", "What do you advise?", lambda case: Open(), "Mail group 1.")
    >>> question.key(None)
    Open()
    """

    def parse_answer(self, answer: Answer) -> str:
        if not isinstance(answer, str) or len(answer.split()) < _MIN_WRITTEN_ANSWER_WORDS:
            raise UnreadableAnswerError("Write a sentence or two, between quotes.")
        return answer

    def grade_answer(self, answer: Answer) -> GradeResult:
        self.parse_answer(answer)
        return GradeResult("written")

    def __str__(self) -> str:
        return ""


AnswerKey = NumericKey | Choice | Open


def grade_answer(key: AnswerKey, answer: Answer) -> GradeResult:
    """Grade `answer` with `key`. A missing or unreadable answer is a status, not an exception."""
    if answer is None:
        return GradeResult("not attempted")
    try:
        return key.grade_answer(answer)
    except UnreadableAnswerError as error:
        return GradeResult("unreadable", str(error))
