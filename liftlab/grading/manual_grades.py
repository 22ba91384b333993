"""The instructor's manual grades: points in written.csv, and decisions in held.csv.

Each row has a code, which is a hash of the graded content and its owner. So an entry follows its
answer into later runs, whatever a spreadsheet does to the other cells, and never applies to a
changed answer or to another student.
"""

import hashlib
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from liftlab.grading.file_conventions import RUN_MARKER
from liftlab.grading.records import (
    Finding,
    GradedFile,
    ManualEntry,
    Review,
    ScoredFile,
    SelectedFile,
    WrittenAnswer,
)
from liftlab.grading.text_table import read_text_table
from liftlab.homework.answer_sheet import format_answer
from liftlab.homework.assignment import Assignment
from liftlab.io.saving import unescape_formula
from liftlab.validation.errors import InputError
from liftlab.validation.number_parser import parse_number

WRITTEN_ANSWERS_FILE = "written.csv"
REVIEW_FILE = "held.csv"
# By file name, the column that the instructor fills in.
_VALUE_COLUMNS = {WRITTEN_ANSWERS_FILE: "mark", REVIEW_FILE: "decision"}
_ROW_CODE_HEX_DIGITS = 14

ManualEntries = Mapping[str, ManualEntry]  # by row code


@dataclass(frozen=True)
class _SheetRow:
    code: str
    entry: ManualEntry
    saved_at: float  # the sheet's mtime


def read_manual_entries(directories: Iterable[Path]) -> ManualEntries:
    """Read the sheets of the results directories at or directly under `directories`.

    The newest run's entry takes precedence. An older run's counts only if its sheet was saved
    after the newer run, and raises InputError if the two values conflict.
    """
    entries: dict[str, ManualEntry] = {}
    newest_run_times: dict[str, float] = {}  # by row code
    for run_time, results_directory in sorted(_find_runs(directories), reverse=True):
        for row in _read_run_sheets(results_directory):
            if row.code not in entries:
                entries[row.code] = row.entry
                newest_run_times[row.code] = run_time
            elif row.saved_at > newest_run_times[row.code]:
                entries[row.code] = _merge_entries(newer=entries[row.code], older=row.entry)
    return entries


def _find_runs(directories: Iterable[Path]) -> Iterator[tuple[float, Path]]:
    """Yield the time and the results directory of each earlier run."""
    markers: set[Path] = set()
    for directory in directories:
        for pattern in RUN_MARKER, f"*/{RUN_MARKER}":
            markers.update(marker.resolve() for marker in directory.glob(pattern))
    for marker in markers:
        try:
            run_time = float(marker.read_text(encoding="utf-8"))
        except ValueError:
            raise InputError(
                f"{marker} does not hold the time of a grading run.",
                hint="Move its directory elsewhere, and grade again.",
            ) from None
        yield run_time, marker.parent


def _read_run_sheets(results_directory: Path) -> Iterator[_SheetRow]:
    for file_name, value_column in _VALUE_COLUMNS.items():
        csv_path = results_directory / file_name
        for path in csv_path.with_suffix(".xlsx"), csv_path:
            if path.is_file():
                yield from _read_sheet(path, value_column)


def _read_sheet(path: Path, value_column: str) -> Iterator[_SheetRow]:
    table = read_text_table(path)
    header_index = table.find_header_row(lambda header: {"code", value_column} <= set(header))
    if header_index is None:
        raise InputError(
            f"{path} has no header row with the columns code and {value_column}.",
            hint="Restore the header row.",
        )
    header = table.get_header(header_index)
    saved_at = path.stat().st_mtime
    for row_index in range(header_index + 1, len(table.rows)):
        cells = dict(zip(header, map(str.strip, table.rows[row_index]), strict=True))
        comment = unescape_formula(cells.get("comment", ""))
        entry = ManualEntry(cells[value_column], comment, f"Row {row_index + 1} of {path}")
        if entry.value and not cells["code"]:
            raise InputError(
                f"{entry.location} has the {value_column} {entry.value!r:.40}, but no code.",
                hint="Restore its cell in the column code.",
            )
        yield _SheetRow(cells["code"], entry, saved_at)


def _merge_entries(newer: ManualEntry, older: ManualEntry) -> ManualEntry:
    """Merge an entry from an older run's sheet, which was edited after the newer run."""
    if newer.value and older.value and not _is_same_value(newer.value, older.value):
        raise InputError(
            f"{older.location} says {older.value!r}, and {newer.location} says {newer.value!r}.",
            hint="Make them agree, and grade again.",
        )
    value_source = newer if newer.value else older
    return replace(value_source, comment=older.comment or newer.comment)


def _is_same_value(text: str, other_text: str) -> bool:
    number = parse_number(text)
    other_number = parse_number(other_text)
    if number or other_number:
        return number == other_number
    return text.casefold() == other_text.casefold()


def find_ignored_indexes(files: Sequence[ScoredFile], entries: ManualEntries) -> set[int]:
    """Return the indexes of the files whose decision is "ignore"."""
    return {
        index
        for index, file in enumerate(files)
        if entries.get(_compute_file_code(file), ManualEntry()).value.casefold() == "ignore"
    }


def apply_manual_grades(
    files: Sequence[SelectedFile], entries: ManualEntries, assignment: Assignment | None
) -> list[GradedFile]:
    """Add the instructor's entries to each file. An invalid entry raises InputError."""
    return [_grade_file(file, entries, assignment) for file in files]


def _grade_file(
    file: SelectedFile, entries: ManualEntries, assignment: Assignment | None
) -> GradedFile:
    if file.scored.homework:  # it may answer another assignment than the class's
        assignment = file.scored.homework.submission.assignment
    max_points = assignment.points if assignment else 0
    graded = GradedFile(
        scored=file.scored,
        owner=file.owner,
        findings=file.findings,
        exclusion_reason=file.exclusion_reason,
        written_answers=_grade_written_answers(file, entries),
        review=_read_review(file, entries, max_points),
        max_points=max_points,
    )
    note = _describe_review(graded)
    return replace(graded, findings=(*graded.findings, Finding(note))) if note else graded


def _grade_written_answers(file: SelectedFile, entries: ManualEntries) -> dict[int, WrittenAnswer]:
    homework = file.scored.homework
    if not homework or file.exclusion_reason:
        return {}
    variant = homework.submission.variant
    sender = file.owner.sender
    written_answers = {}
    for number, question in enumerate(homework.questions, 1):
        if homework.grade_results[number - 1].status != "written":
            continue
        text = format_answer(homework.submission.answers[question.id])
        content = (variant.homework, variant.student, variant.course, question.id, text)
        # Anyone can type an id, so an answer belongs to the LMS's sender, or else to its file.
        file_name_code = _compute_row_code(file.scored.name, *content)
        row_code = file_name_code
        if sender and file.owner.is_verified:
            row_code = _compute_row_code(sender.lms, sender.student_key, *content)
        # It may have been graded in a run without the LMS's roster.
        entry = entries.get(row_code, entries.get(file_name_code, ManualEntry()))
        points = _parse_points(entry, question.points, "a mark") if entry.value else None
        written_answers[number] = WrittenAnswer(text, question.points, row_code, entry, points)
    return written_answers


def _read_review(file: SelectedFile, entries: ManualEntries, max_points: float) -> Review:
    row_code = _compute_file_code(file.scored)
    entry = entries.get(row_code, ManualEntry())
    if file.exclusion_reason or not entry.value:
        return Review(row_code, entry)
    if entry.value.casefold() != "accept":
        expected = "accept, ignore, or a score" if file.scored.homework else "ignore, or a score"
        return Review(row_code, entry, score_override=_parse_points(entry, max_points, expected))
    if not file.scored.homework and not file.scored.game:
        raise InputError(
            f"{entry.location} accepts a file that has no answers to mark.",
            hint="Type a score, or ignore.",
        )
    return Review(row_code, entry)


def _describe_review(file: GradedFile) -> str:
    """Return the instructor's decision, or what "accept" would give, or ""."""
    if file.is_counted and file.review.entry.value:
        return f"You decided: {file.review.entry.value}."
    if not file.needs_review or not file.scored.homework:
        return ""
    score = f"{file.provisional_score:g} of {file.max_points:g}"
    pending_points = sum(answer.max_points for answer in file.ungraded_answers)
    if pending_points:
        noun = "point" if pending_points == 1 else "points"
        score += f", with {pending_points:g} written {noun} still to mark"
    return f"As it stands, it earns {score}."


def _parse_points(entry: ManualEntry, max_points: float, expected: str) -> float:
    """Parse `entry.value` as points. A `max_points` of 0 sets no upper limit."""
    number = parse_number(entry.value)
    if number and not number.is_percent and 0 <= number.value <= (max_points or math.inf):
        return number.value
    valid_range = f" from 0 to {max_points:g}" if max_points else ""
    raise InputError(
        f"{entry.location} says {entry.value!r:.40}.", hint=f"Type {expected}{valid_range}."
    )


def _compute_file_code(file: ScoredFile) -> str:
    return _compute_row_code(file.name, file.digest)


def _compute_row_code(*fields: str) -> str:
    """Hash `fields`. Saved sheets hold these codes, so the inputs and format must not change."""
    digest = hashlib.sha256(ascii(fields).encode()).hexdigest()
    return "k" + digest[:_ROW_CODE_HEX_DIGITS]  # the letter stops a spreadsheet reading a number
