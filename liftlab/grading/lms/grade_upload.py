"""The grades file for Canvas or Moodle: its own export, with the empty grade cells filled in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from liftlab.formats import format_list
from liftlab.grading.lms.file_names import MOODLE
from liftlab.grading.lms.roster import Roster, Student, find_points_possible_row
from liftlab.grading.records import GradedFile
from liftlab.grading.text_table import normalize_header_cell
from liftlab.homework.assignment import Assignment
from liftlab.validation.errors import InputError
from liftlab.validation.number_parser import parse_number

GRADE_UPLOAD_FILE = "upload-grades.csv"

_GRADE_DECIMALS = 2
_MAX_LISTED_COLUMNS = 50
_VERSION_SUFFIX = re.compile(r"-[0-9a-f]{6}$")  # ends the name of an instructor's own homework
_CANVAS_ASSIGNMENT_HEADER = re.compile(r".* \(\d+\)")  # its name, then its id


@dataclass(frozen=True)
class GradeUpload:
    content: bytes
    notes: Sequence[str]  # for the instructor


def build_grade_upload(
    files: Sequence[GradedFile],
    roster: Roster | None,
    assignment: Assignment | None,
    column_name: str,
) -> GradeUpload | None:
    """Fill in the roster's grade column. Return None without an LMS roster or an assignment."""
    if not roster or not roster.lms or not assignment:
        return None
    column_index = _find_grade_column(roster, assignment.name, column_name)
    header_cell = roster.table.rows[roster.header_index][column_index]
    notes = [f"{GRADE_UPLOAD_FILE} has the grades in its column {header_cell!r}."]

    max_grade_text = _get_max_grade_text(roster, column_index)
    decimal_separator = "," if "," in max_grade_text else "."
    max_grade = _parse_grade(max_grade_text) or assignment.points
    if max_grade != assignment.points:
        notes.append(
            f"Scores out of {assignment.points:g} were scaled to "
            f"{roster.lms}'s {max_grade:g} points."
        )

    new_cells = {}
    # `assignment.points` is positive: `load_homework_file` rejects a question without points.
    for student, score in _collect_scores(files, assignment).items():
        grade = round(score * max_grade / assignment.points, _GRADE_DECIMALS)
        existing_text = roster.table.rows[student.row_index][column_index].strip()
        if not existing_text:
            new_cells[student.row_index] = f"{grade:g}".replace(".", decimal_separator)
        elif _parse_grade(existing_text) != grade:
            notes.append(
                f"{student.label} keeps the grade {existing_text} from {roster.path.name}. "
                f"For {grade:g} instead, empty that cell and grade again."
            )
    content = roster.table.encode_with_cells(roster.header_index, column_index, new_cells)
    return GradeUpload(content, notes)


def write_grade_upload(upload: GradeUpload, output_directory: Path) -> None:
    (output_directory / GRADE_UPLOAD_FILE).write_bytes(upload.content)


def _collect_scores(files: Sequence[GradedFile], assignment: Assignment) -> dict[Student, float]:
    """Return each student's final score, on the scale of `assignment`."""
    scores = {}
    for file in files:
        score = file.final_score
        if file.owner.student and score is not None:
            # An accepted file may answer another homework, which has another maximum.
            scores[file.owner.student] = score * assignment.points / file.max_points
    return scores


def _find_grade_column(roster: Roster, assignment_name: str, column_name: str) -> int:
    header = roster.table.get_header(roster.header_index)
    if roster.lms == MOODLE:
        return header.index("grade")

    header_cells = roster.table.rows[roster.header_index]
    candidates = [
        index
        for index, cell in enumerate(header_cells)
        if _CANVAS_ASSIGNMENT_HEADER.fullmatch(cell.strip())
    ]
    if not candidates:
        raise InputError(
            f"{roster.path} has no assignment column.",
            hint="Publish the assignment in Canvas, and export again.",
        )

    query = normalize_header_cell(column_name or _VERSION_SUFFIX.sub("", assignment_name))
    partial_matches = [index for index in candidates if query in header[index]]
    exact_matches = [
        index for index in partial_matches if header[index].rpartition(" (")[0] == query
    ]
    matches = exact_matches or partial_matches
    if not matches and not column_name:
        matches = candidates  # the only assignment is used, whatever its name
    if len(matches) == 1:
        return matches[0]
    names = format_list(
        [header_cells[index] for index in candidates], max_items=_MAX_LISTED_COLUMNS
    )
    raise InputError(
        f"{query!r} does not identify one assignment column of {roster.path}, which has {names}.",
        hint="Give --column a part of the column's name.",
    )


def _get_max_grade_text(roster: Roster, column_index: int) -> str:
    if roster.lms == MOODLE:
        max_grade_index = roster.table.get_header(roster.header_index).index("maximum grade")
        return roster.table.rows[roster.students[0].row_index][max_grade_index]
    points_possible = find_points_possible_row(roster.table)
    if not points_possible:
        raise InputError(f"{roster.path} has no row Points Possible.", hint="Export it again.")
    return points_possible[column_index]


def _parse_grade(text: str) -> float | None:
    number = parse_number(text)
    return number.value if number else None
