"""Runs an assignment's questions on many student ids, to find what would be graded wrongly."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, get_args

import numpy as np

from liftlab.assessment.answer_keys import AnswerKey, Choice, Open, grade_answer
from liftlab.assessment.answers import normalize_answer
from liftlab.assessment.formula_graph import Formula, Given, Step, Unit
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.homework.answer_sheet import AnswerSheet, format_answer
from liftlab.homework.bundle import AnswerFormat, get_answer_format
from liftlab.homework.loader import HomeworkFile, describe_error
from liftlab.homework.variant_data import VariantData
from liftlab.homework.variant_id import VariantId
from liftlab.validation.errors import InputError

# On random numbers a mistake sometimes gives the expected value. A problem that affects at most
# this share of the ids is a warning, not an error.
_MAX_AFFECTED_SHARE = 0.05
_SOLUTION_CODE_ID_COUNT = 20  # solution code is slow, so it runs on the first ids only
_ANSWER_UNITS = get_args(Unit)
_NO_ID = ""


@dataclass
class ValidationReport:
    errors: list[str] = field(default_factory=list)  # any of these stops the build
    warnings: list[str] = field(default_factory=list)
    answer_formats: dict[str, AnswerFormat] = field(default_factory=dict)  # by question id


def validate_assignment(file: HomeworkFile, id_count: int) -> ValidationReport:
    """Validate every question on `id_count` generated student ids, and on the empty id."""
    report = ValidationReport()
    data_by_student = {}
    for student in [_NO_ID, *(f"test{number}" for number in range(1, id_count + 1))]:
        variant = VariantId(file.assignment.name, student, "")
        try:
            data_by_student[student] = file.assignment.get_variant_data(variant)
        except Exception as error:  # from the instructor's code
            cause = describe_error(error, file.path)
            report.errors.append(f"draw fails for {_describe_student(student)}. {cause}")
            return report
    for number, question in enumerate(file.assignment.questions, 1):
        _QuestionValidator(file, number, question, data_by_student, report).run_checks()
    return report


def _describe_student(student: str) -> str:
    return f"the id {student}" if student else "a notebook with no id yet"


class _QuestionValidator:
    """Checks one question on every id, and adds the problems to `report`."""

    def __init__(
        self,
        file: HomeworkFile,
        number: int,
        question: Question,
        data_by_student: Mapping[str, VariantData],
        report: ValidationReport,
    ) -> None:
        self._file = file
        self._question = question
        self._data_by_student = data_by_student
        self._students = [student for student in data_by_student if student != _NO_ID]
        self._report = report
        self._message_prefix = f"Question {number} ({question.id}): "

    def run_checks(self) -> None:
        keys = self._build_keys()
        if keys is None:
            return
        sample_key = keys.pop(_NO_ID)
        answer_format = get_answer_format(sample_key)
        self._report.answer_formats[self._question.id] = answer_format

        if any(get_answer_format(key) != answer_format for key in keys.values()):
            self._add_error(
                "Its options, its unit or its number of values differ between ids, and all get "
                "one notebook. Ask everyone for the same kind of answer."
            )
        elif isinstance(sample_key, Choice):
            self._check_letter_varies([key for key in keys.values() if isinstance(key, Choice)])
        elif isinstance(sample_key, Working):
            numeric_keys = {
                student: key for student, key in keys.items() if isinstance(key, Working)
            }
            self._check_answer_varies(list(numeric_keys.values()))
            self._check_answer_not_exposed(numeric_keys)
            self._check_mistakes(sample_key, numeric_keys)
            self._check_rounding_accepted(numeric_keys)
        if self._question.code and not isinstance(sample_key, Open):
            self._check_solution_code(keys)

    def _add_error(self, message: str) -> None:
        self._report.errors.append(self._message_prefix + message)

    def _add_warning(self, message: str) -> None:
        self._report.warnings.append(self._message_prefix + message)

    def _report_affected_students(self, students: Sequence[str], problem: str, advice: str) -> None:
        if not students:
            return
        id_count = len(self._students)
        message = (
            f"{problem} for {len(students)} of {id_count} ids, such as {students[0]}. {advice}"
        )
        if len(students) > _MAX_AFFECTED_SHARE * id_count:
            self._add_error(message)
        else:
            self._add_warning(message)

    def _build_keys(self) -> dict[str, AnswerKey] | None:
        """Return the key for each id, or report the first failure and return None."""
        keys = {}
        for student in [*self._students, _NO_ID]:  # a real id makes the clearer message
            try:
                keys[student] = _check_key(self._question.key(self._data_by_student[student]))
            except Exception as error:  # from the instructor's code
                cause = describe_error(error, self._file.path)
                self._add_error(f"Its key fails for {_describe_student(student)}. {cause}")
                return None
        return keys

    def _check_letter_varies(self, keys: Sequence[Choice]) -> None:
        if len({key.right for key in keys}) == 1:
            self._add_warning("Every id has the same letter, so students can pass it on.")

    def _check_answer_varies(self, keys: Sequence[Working]) -> None:
        expected_values = np.array([np.ravel(key.expected) for key in keys], dtype=float)
        tolerances = np.array([[key.tolerance] for key in keys])
        guesses = [np.median(expected_values, axis=0), *expected_values]
        max_pass_count = max(
            (abs(expected_values - guess) <= tolerances).all(axis=1).sum() for guess in guesses
        )
        advice = "Let its numbers vary more in draw, or allow a smaller error."
        if max_pass_count == len(keys):
            self._add_error(f"Everyone has the same answer, {keys[0]}. {advice}")
        elif max_pass_count > len(keys) / 2:
            self._add_warning(
                f"One answer passes for {max_pass_count} of {len(keys)} ids. {advice}"
            )

    def _check_answer_not_exposed(self, keys: Mapping[str, Working]) -> None:
        for name in self._data_by_student[_NO_ID].numbers:
            values = {
                student: self._data_by_student[student].numbers.get(name, np.nan)
                for student in keys
            }
            if all(np.array_equal(values[student], key.expected) for student, key in keys.items()):
                self._add_error(
                    f"draw returns its answer as {name!r}, which students can read. "
                    "Work it out in the question instead."
                )

    def _check_mistakes(self, sample_key: Working, keys: Mapping[str, Working]) -> None:
        try:
            list(sample_key.iter_mistakes())  # evaluates every node, as grading a wrong answer does
            outcomes = {student: _grade_authored_mistakes(key) for student, key in keys.items()}
        except Exception as error:  # from the instructor's formulas
            cause = describe_error(error, self._file.path)
            self._add_error(f"A slip or a spare step has a faulty formula. {cause}")
            return

        accepted_students: dict[str, list[str]] = defaultdict(list)
        evaluated_messages = set()
        for student, student_outcomes in outcomes.items():
            for message, is_accepted in student_outcomes:
                students = accepted_students[message]
                if is_accepted is not None:
                    evaluated_messages.add(message)
                if is_accepted:
                    students.append(student)
        for message, students in accepted_students.items():
            if message not in evaluated_messages:
                self._add_error(
                    f"The slip “{message}” cannot be worked out. Check the names in its formula."
                )
            self._report_affected_students(
                students,
                f"The slip “{message}” would be accepted",
                "Allow a smaller error, or draw numbers that keep the two apart.",
            )

    def _check_rounding_accepted(self, keys: Mapping[str, Working]) -> None:
        rejected_students = [
            student
            for student, key in keys.items()
            if not key.is_within_tolerance(_evaluate_with_rounding(key))
        ]
        self._report_affected_students(
            rejected_students,
            "Work that is rounded to three significant figures would be marked wrong",
            "Allow a larger error: it is the first number in Working.",
        )

    def _check_solution_code(self, keys: Mapping[str, AnswerKey]) -> None:
        for student in self._students[:_SOLUTION_CODE_ID_COUNT]:
            sheet = AnswerSheet(self._file.assignment, student)
            namespace = {"ll": import_module("liftlab"), "hw": sheet, "table": sheet.table}
            try:
                exec(self._question.code, namespace)
                answer = normalize_answer(namespace.get("answer"))
            except Exception as error:  # from the instructor's code
                self._add_error(
                    f"Its code fails for {_describe_student(student)} with {error!r}. "
                    "It may use ll, hw and table, and must set answer."
                )
                return
            key = keys[student]
            if grade_answer(key, answer).status != "right":
                outcome = "sets no answer" if answer is None else f"gives {format_answer(answer)}"
                self._add_error(
                    f"Its code {outcome} for {_describe_student(student)}, and its key {key}."
                )
                return


def _check_key(key: object) -> AnswerKey:
    """Return `key` if it can grade an answer and show a solution. Otherwise raise."""
    if isinstance(key, Working):
        if key.unit not in _ANSWER_UNITS or not key.step_symbols:
            raise InputError(
                f"The Working ends with {key.answer_symbol}, "
                "which is not a Step with a numeric unit.",
                hint=f"End it with a Step whose unit is one of {', '.join(_ANSWER_UNITS)}.",
            )
        with np.errstate(all="ignore"):
            is_finite = np.isfinite(np.asarray(key.expected, dtype=float)).all()
        if not is_finite:
            raise InputError(
                "The answer is missing or infinite.",
                hint="Look for an empty group, or a division by zero.",
            )
        normalize_answer(key.expected)  # raises if a column is too long to record
        key.format_solution()  # raises if the solution cannot be formatted
    elif isinstance(key, Choice):
        if key.right not in key.letters:
            raise InputError(
                f"The right letter must be one of {', '.join(key.letters)}, "
                f"but it is {key.right!r:.40}."
            )
    elif not isinstance(key, Open):
        raise InputError(f"It must return a Working, a Choice or Open(), not {key!r:.40}.")
    return key


def _grade_authored_mistakes(key: Working) -> list[tuple[str, bool | None]]:
    """Return the message of each mistake in `Step.slips`, and whether `key` accepts its result.

    None means that the mistake has no valid result.
    """
    results = {
        mistake.message: mistaken_key.expected
        for mistake, mistaken_key in key.iter_mistakes(authored_only=True)
    }
    outcomes: list[tuple[str, bool | None]] = []
    for symbol in key.graph.get_evaluation_order(key.answer_symbol):
        step = key.graph.nodes[symbol]
        if not isinstance(step, Step):
            continue
        for message, formula in step.slips.items():
            if message in results:
                grade_result = grade_answer(key, normalize_answer(results[message]))
                outcomes.append((message, grade_result.status == "right"))
            elif _gives_expected_value(key, symbol, formula):
                outcomes.append((message, True))
            else:
                outcomes.append((message, None))
    return outcomes


def _gives_expected_value(key: Working, symbol: str, formula: Formula) -> bool:
    try:
        with np.errstate(all="ignore"):
            return key.is_within_tolerance(key.with_nodes({symbol: Step("", formula)}).expected)
    except Exception:  # from the instructor's formula
        return False


def _evaluate_with_rounding(key: Working) -> Any:
    """Return the answer of a student who rounds every step to three significant digits."""
    for symbol in key.step_symbols:
        value = key.graph[symbol]
        rounded_items = [float(f"{item:.3g}") for item in np.ravel(value)]
        rounded_value = np.reshape(rounded_items, np.shape(value))[()]  # [()] unwraps a scalar
        # An unchanged integer must stay an integer, because it may be used as a row label.
        if not np.array_equal(rounded_value, value):
            key = key.with_nodes({symbol: Given("", rounded_value)})
    return key.expected
