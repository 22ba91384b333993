"""The roster: Canvas's gradebook export, Moodle's grading worksheet, or a plain list of ids."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from liftlab.grading.lms.file_names import CANVAS, MOODLE
from liftlab.grading.text_table import TextTable, normalize_header_cell, read_text_table
from liftlab.homework.variant_id import normalize_id
from liftlab.validation.errors import InputError

_ID_COLUMN = re.compile(
    r"(sis |student ?)?(user ?|login ?|net ?)?(ids?|id ?number|number|no\.?)"
    r"|user ?name|login|e-?mail( address)?"
)
_NAME_COLUMN = re.compile(r"(full ?|first ?|last ?|sur|student ?)?name|students?")
_STUDENT_COLUMNS = ("student", "students")  # these hold ids only if no other column does
_SCIENTIFIC_NOTATION = re.compile(r"\d[.,]\d+E\+\d+")
_MOODLE_PARTICIPANT_NUMBER = re.compile(r"\d+$")
_MOODLE_LATENESS = re.compile(r"(?:^|- )(\d[^-]* late)\b")  # "Submitted - 2 hours late"
_CANVAS_TEST_STUDENT = "Student, Test"
_MAX_ID_LENGTH = 100  # `normalize_id` rejects a longer one
_NO_HEADER = -1  # as a header index, so that the students start at row 0


@dataclass(frozen=True)
class Student:
    row_index: int
    key: str  # unique in the roster; the id in the LMS's file names
    id: str  # the id to display
    name: str
    accepted_ids: frozenset[str]  # each id that the student may type, in canonical form
    lateness: str = ""  # from Moodle's status column

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


@dataclass(frozen=True)
class Roster:
    path: Path
    lms: str  # CANVAS, MOODLE, or "" for a plain list
    table: TextTable
    header_index: int
    students: Sequence[Student]

    def find_students(self, typed_id: str) -> list[Student]:
        canonical_id = _canonicalize_id(typed_id)
        return [student for student in self.students if canonical_id in student.accepted_ids]


def read_roster(path: Path) -> Roster:
    table = read_text_table(path)
    header_index, header = _find_header(table, path)
    lms = _detect_roster_lms(table, header, path)
    students = _deduplicate_students(_read_students(table, header_index, header, lms), path)
    if not students:
        raise InputError(f"{path} lists no students.")
    return Roster(path, lms, table, header_index, students)


def find_points_possible_row(table: TextTable) -> Sequence[str] | None:
    """Return the row of a Canvas export that has each assignment's maximum grade."""
    for row in table.rows:
        if "points possible" in map(normalize_header_cell, row):
            return row
    return None


def _find_header(table: TextTable, path: Path) -> tuple[int, list[str]]:
    """Return the header row's index and normalized cells. A single column needs no header."""
    index = table.find_header_row(
        lambda header: "identifier" in header or any(map(_ID_COLUMN.fullmatch, header))
    )
    if index is not None:
        return index, table.get_header(index)

    index = table.find_header_row(lambda header: any(cell in _STUDENT_COLUMNS for cell in header))
    if index is not None:
        header = table.get_header(index)
        return index, ["id" if cell in _STUDENT_COLUMNS else cell for cell in header]

    has_other_columns = any(cell.strip() for row in table.rows for cell in row[1:])
    if has_other_columns:
        raise InputError(
            f"{path} has no column of ids.",
            hint="Name one column \"id\", or give Canvas's gradebook export or Moodle's grading "
            "worksheet, with its header row in English.",
        )
    return _NO_HEADER, ["id"]


def _detect_roster_lms(table: TextTable, header: Sequence[str], path: Path) -> str:
    columns = set(header)
    if {"id", "section"} <= columns and (
        "sis login id" in columns or find_points_possible_row(table)
    ):
        return CANVAS
    if {"identifier", "last modified (grade)"} <= columns:
        if not {"grade", "maximum grade"} <= columns:
            raise InputError(
                f"{path} has no column Maximum Grade.",
                hint="Set the assignment's grade type to points in Moodle, and export again.",
            )
        return MOODLE
    return ""


def _read_students(
    table: TextTable, header_index: int, header: list[str], lms: str
) -> Iterator[Student]:
    for row_index in range(header_index + 1, len(table.rows)):
        if table.get_header(row_index) == header:
            continue  # a repeated header row
        cells = dict(zip(header, map(str.strip, table.rows[row_index]), strict=False))
        student = _parse_student(row_index, cells, lms)
        if student:
            yield student


def _parse_student(row_index: int, cells: Mapping[str, str], lms: str) -> Student | None:
    """Parse one row's `cells`, which are keyed by column. Return None if it has no student."""
    ids = [text for column, text in cells.items() if text and _ID_COLUMN.fullmatch(column)]
    name = " ".join(text for column, text in cells.items() if _NAME_COLUMN.fullmatch(column))
    lateness = ""
    if lms == CANVAS:
        key = "" if name == _CANVAS_TEST_STUDENT else cells["id"]
    elif lms == MOODLE:
        key = "".join(_MOODLE_PARTICIPANT_NUMBER.findall(cells["identifier"]))
        lateness = "".join(_MOODLE_LATENESS.findall(cells.get("status", "")))
    else:
        key = ids[0] if ids else ""
    if not key:
        return None

    displayed_id = cells.get("sis login id") or (ids[0] if ids else key)
    email_local_parts = [student_id.partition("@")[0] for student_id in ids]
    accepted_ids = frozenset(map(_canonicalize_id, [key, *ids, *email_local_parts]))
    return Student(row_index, key, displayed_id, name, accepted_ids, lateness)


def _deduplicate_students(students: Iterable[Student], path: Path) -> list[Student]:
    """Keep each student's first row. Raise InputError for a key that cannot identify a student."""
    students_by_key: dict[str, Student] = {}
    for student in students:
        if _SCIENTIFIC_NOTATION.fullmatch(student.key):
            raise InputError(
                f"Row {student.row_index + 1} of {path} has the id {student.key}, which a "
                "spreadsheet has rounded.",
                hint="Export the list again, and do not open it.",
            )
        first = students_by_key.setdefault(_canonicalize_id(student.key), student)
        if first.name != student.name:
            raise InputError(
                f"Rows {first.row_index + 1} and {student.row_index + 1} of {path} have the same "
                f"id, {student.key}.",
                hint="Correct one of them.",
            )
    return list(students_by_key.values())


def _canonicalize_id(student_id: str) -> str:
    """Normalize an id, and drop the leading zeros of a number, as a spreadsheet does."""
    normalized = normalize_id(student_id[:_MAX_ID_LENGTH], "student id")
    return normalized.lstrip("0") if normalized.isdigit() else normalized
