"""The answers recorded in a submitted notebook, which is read as data. None of its code runs."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from liftlab.assessment.answer_keys import AnswerKey
from liftlab.assessment.answers import UNREADABLE_ANSWER, Answer
from liftlab.course.assignments import ASSIGNMENTS
from liftlab.grading.cell_source import (
    could_record_answer,
    find_answered_questions,
    find_declared_variants,
    is_same_code,
    normalize_recorded_answer,
)
from liftlab.homework.answer_sheet import RECORD_FORMAT_VERSION, RECORD_MIME_TYPE, AnswerSheet
from liftlab.homework.assignment import Assignment
from liftlab.homework.bundle import strip_bundle
from liftlab.homework.variant_id import VariantId
from liftlab.validation.errors import InputError

_DAMAGED_NOTEBOOK = "It is damaged, and cannot be read as a notebook."
# What reading untrusted JSON raises if its structure or its values are not as expected.
_MALFORMED_JSON_ERRORS = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    RecursionError,
    OverflowError,
)

# The JSON that `Homework.record` stores in a cell's output. It is unvalidated.
_AnswerRecord = Any


@dataclass(frozen=True)
class Submission:
    """One student's answers to one homework."""

    assignment: Assignment
    variant: VariantId  # of the answer that was recorded last
    answers: Mapping[str, Answer]  # by question id; None if not attempted
    other_variant_answers: Mapping[str, Mapping[VariantId, Answer]]  # by question id
    earlier_variants: Sequence[VariantId]  # whose numbers the notebook has also shown
    review_reasons: Sequence[str]  # each is a reason to withhold the score until it is reviewed
    notes: Sequence[str]
    recorded_at: float = 0  # the Unix time of the last answer

    @cached_property
    def answer_sheet(self) -> AnswerSheet:
        return AnswerSheet(self.assignment, self.variant.student, self.variant.course)

    @cached_property
    def answer_keys(self) -> list[AnswerKey]:
        question_count = len(self.assignment.questions)
        return [self.answer_sheet.get_key(number) for number in range(1, question_count + 1)]

    def __getstate__(self) -> dict[str, Any]:
        # The cached properties hold functions, which cannot be pickled.
        return {field.name: getattr(self, field.name) for field in fields(self)}


@dataclass(frozen=True)
class _CodeCell:
    source: str
    records: Sequence[_AnswerRecord]
    has_error: bool


@dataclass(frozen=True)
class _QuestionResponse:
    """What a notebook holds for one question."""

    answer: Answer
    other_variant_answers: Mapping[VariantId, Answer]
    review_reason: str
    notes: Sequence[str]


def parse_notebook(data: bytes) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        raise InputError(_DAMAGED_NOTEBOOK) from None


def read_submission(
    notebook: Any, assignments: Mapping[str, Assignment] = ASSIGNMENTS
) -> Submission:
    """Read the answers in `notebook`, or raise InputError with why it cannot be graded."""
    try:
        cells = _read_code_cells(notebook)
        records = [record for cell in cells for record in cell.records]
        records.sort(key=lambda record: float(record["time"]))
        format_versions = {record["format"] for record in records}
    except _MALFORMED_JSON_ERRORS:
        raise InputError(_DAMAGED_NOTEBOOK) from None
    if not records:
        raise InputError(
            "It records no answer. Its outputs were cleared, it was saved before it was run, "
            "or it is not a homework."
        )
    if format_versions != {RECORD_FORMAT_VERSION}:
        raise InputError("Its answers come from a newer liftlab. Upgrade, and grade again.")
    try:
        return _build_submission(cells, records, assignments)
    except InputError:
        raise
    except _MALFORMED_JSON_ERRORS:
        raise InputError("Its recorded answers are damaged.") from None


def _read_code_cells(notebook: Any) -> list[_CodeCell]:
    cells = []
    for cell in notebook["cells"]:
        if cell.get("cell_type", "code") != "code":
            continue
        outputs = cell.get("outputs", [])
        source = strip_bundle("".join(cell.get("source", "")))
        records = [
            output["data"][RECORD_MIME_TYPE]
            for output in outputs
            if RECORD_MIME_TYPE in output.get("data", {})
        ]
        has_error = any(output.get("output_type") == "error" for output in outputs)
        cells.append(_CodeCell(source, records, has_error))
    return cells


def _build_submission(
    cells: Sequence[_CodeCell],
    records: Sequence[_AnswerRecord],
    assignments: Mapping[str, Assignment],
) -> Submission:
    """Build the submission from `records`, which are sorted by time."""
    variant = _get_record_variant(records[-1])
    if variant.homework not in assignments:
        raise InputError(
            f"It answers a homework that this liftlab lacks: {variant.homework!r:.40}. "
            "If it is your own, give --homework its file, with the data as it was handed out."
        )
    assignment = assignments[variant.homework]
    review_reasons = _find_id_edits(cells, variant)
    if not variant.student:
        raise InputError(
            " ".join(["It has no student id in its recorded answers.", *review_reasons])
        )
    earlier_variants = _list_earlier_variants(records, variant.homework)

    answers = {}
    other_variant_answers = {}
    notes: list[str] = []
    for number, question in enumerate(assignment.questions, 1):
        response = _read_response(number, question.id, variant, cells, records)
        answers[question.id] = response.answer
        other_variant_answers[question.id] = response.other_variant_answers
        notes += response.notes
        if response.review_reason:
            review_reasons.append(response.review_reason)

    recorded_at = float(records[-1]["time"])
    return Submission(
        assignment,
        variant,
        answers,
        other_variant_answers,
        earlier_variants,
        review_reasons,
        notes,
        recorded_at,
    )


def _get_record_variant(record: _AnswerRecord) -> VariantId:
    return VariantId.from_user_input(record["homework"], record["student"], record["course"])


def _list_earlier_variants(records: Sequence[_AnswerRecord], homework: str) -> list[VariantId]:
    variants = [_get_record_variant(record) for record in records if record["homework"] == homework]
    for student_and_course in records[-1].get("earlier", []):
        variants.append(VariantId.from_user_input(homework, *student_and_course))
    return list(dict.fromkeys(variants))


def _read_response(
    number: int,
    question_id: str,
    variant: VariantId,
    cells: Sequence[_CodeCell],
    records: Sequence[_AnswerRecord],
) -> _QuestionResponse:
    question_records = [record for record in records if record["question"] == question_id]
    own_answers: list[Answer] = []  # oldest first, blanks included
    other_answers: dict[VariantId, Answer] = {}
    for record in question_records:
        record_variant = _get_record_variant(record)
        recorded_answer = normalize_recorded_answer(record["answer"])
        if record_variant == variant:
            own_answers.append(recorded_answer)
        elif recorded_answer is not None:
            other_answers[record_variant] = recorded_answer
    attempts = [attempt for attempt in own_answers if attempt is not None]
    answer = attempts[-1] if attempts else None

    review_reason = ""
    notes = []
    if (question_records and not own_answers) or (other_answers and not attempts):
        review_reason = f"Question {number} was answered under another id or course code."
    elif not question_records and _has_failed_cell(cells, number):
        answer = UNREADABLE_ANSWER
    elif not question_records:
        review_reason = f"Question {number} recorded nothing: its cell was not run, or is gone."
    elif any(_has_unrecorded_answer(cell, number, question_id, answer) for cell in cells):
        review_reason = f"Question {number} was typed or changed, and its cell not run since."
    elif any(attempt != answer for attempt in attempts):
        notes.append(f"Question {number} has several answers. The one run last was marked.")
    if answer == UNREADABLE_ANSWER:
        notes.append(
            f"Question {number}'s cell failed, or gave nothing to mark. It costs that question."
        )
    return _QuestionResponse(answer, other_answers, review_reason, notes)


def _has_failed_cell(cells: Sequence[_CodeCell], number: int) -> bool:
    return any(cell.has_error and number in find_answered_questions(cell.source) for cell in cells)


def _find_id_edits(cells: Sequence[_CodeCell], recorded: VariantId) -> list[str]:
    """Return a review reason for each id in the cells' source that is not the recorded one."""
    declared = find_declared_variants([cell.source for cell in cells], recorded)
    if None in declared:
        return [f"The cell with the id has an error. The answers are for {recorded.display_name}."]
    reasons = []
    for variant in dict.fromkeys(declared):
        if variant is None or variant == recorded:
            continue
        # A call without an id is harmless if another call has the recorded one.
        if variant.student or recorded not in declared:
            reasons.append(
                f"Its text names {variant.display_name}, "
                f"but the answers were recorded for {recorded.display_name}."
            )
    return reasons


def _has_unrecorded_answer(
    cell: _CodeCell, number: int, question_id: str, graded_answer: Answer
) -> bool:
    """Whether the source of `cell` gives an answer to this question that was never recorded."""
    source = cell.source.strip()
    if source and cell.records and _get_executed_source(cell.records[-1]).strip() == source:
        return False

    records = [record for record in cell.records if record["question"] == question_id]
    if not records:
        # A copied cell that was never run is harmless if it repeats the graded answer literally.
        return number in find_answered_questions(cell.source) and not could_record_answer(
            cell.source, number, graded_answer, allow_dynamic=False
        )
    record = records[-1]
    if "source" in record:
        return not is_same_code(cell.source, _get_executed_source(record))
    # "source" is optional in format 1. Without it, only the recorded value can be compared.
    recorded_answer = normalize_recorded_answer(record["answer"])
    return not could_record_answer(cell.source, number, recorded_answer, allow_dynamic=True)


def _get_executed_source(record: _AnswerRecord) -> str:
    return strip_bundle(record.get("source", ""))
