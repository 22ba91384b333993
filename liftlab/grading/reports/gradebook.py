"""gradebook.csv: a row for each file, then one for each missing student."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from liftlab.grading.lms.roster import Student
from liftlab.grading.records import ReportedFile
from liftlab.io.saving import write_csv

GRADEBOOK_FILE = "gradebook.csv"
# Other columns follow in order of first appearance, and only if some row has them.
_LEADING_COLUMNS = (
    "student",
    "homework",
    "score",
    "out_of",
    "status",
    "file",
    "problems",
    "feedback",
)


def write_gradebook(
    files: Sequence[ReportedFile], missing_students: Sequence[Student], output_directory: Path
) -> None:
    rows = [_build_file_row(file) for file in files]
    rows += [_build_missing_row(student) for student in missing_students]
    write_csv(pd.DataFrame(rows, dtype=object), output_directory / GRADEBOOK_FILE)


def _build_file_row(file: ReportedFile) -> dict[str, object]:
    graded = file.graded
    row: dict[str, object] = dict.fromkeys(_LEADING_COLUMNS)
    row["student"] = graded.scored.typed_id
    row["status"] = graded.status
    row["file"] = graded.scored.name
    row["problems"] = " ".join(file.messages)
    row["feedback"] = file.feedback.path if file.feedback else ""
    if graded.final_score is not None:
        row["score"] = f"{graded.final_score:g}"
        row["out_of"] = f"{graded.max_points:g}" if graded.max_points else None

    homework = graded.scored.homework
    if homework:
        row["homework"] = homework.name
        row["out_of"] = f"{graded.max_points:g}"
        for number, result in enumerate(homework.grade_results, 1):
            row[f"q{number}"] = result.status
        for number, answer in graded.written_answers.items():
            if answer.points is not None:
                row[f"q{number}"] = f"{answer.points:g}"
        row["followed"] = _format_carried_errors(homework.carried_from)

    if graded.owner.student:
        row["student"] = graded.owner.student.id
        row["name"] = graded.owner.student.name
        row["typed_id"] = graded.scored.typed_id
    if graded.owner.sender:
        row["late"] = graded.owner.lateness
    return row


def _build_missing_row(student: Student) -> dict[str, object]:
    row: dict[str, object] = dict.fromkeys(_LEADING_COLUMNS)
    return row | {"student": student.id, "name": student.name, "status": "missing"}


def _format_carried_errors(carried_from: Mapping[int, Sequence[int]]) -> str:
    """Format as "q2 from q1; q4 from q1 and q3"."""
    descriptions = []
    for number, source_numbers in carried_from.items():
        sources = " and ".join(f"q{source}" for source in source_numbers)
        descriptions.append(f"q{number} from {sources}")
    return "; ".join(descriptions)
