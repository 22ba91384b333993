"""The sheets that the instructor fills in, written.csv and held.csv. `manual_grades` reads them."""

import time
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from liftlab.grading.file_conventions import RUN_MARKER
from liftlab.grading.manual_grades import REVIEW_FILE, WRITTEN_ANSWERS_FILE
from liftlab.grading.records import GradedFile
from liftlab.io.saving import write_csv

_Row = dict[str, object]


def write_manual_sheets(files: Sequence[GradedFile], output_directory: Path) -> None:
    """Write each sheet that has rows, with the entries so far, and then the run marker."""
    sheets = {
        WRITTEN_ANSWERS_FILE: _build_written_rows(files),
        REVIEW_FILE: _build_review_rows(files),
    }
    for file_name, rows in sheets.items():
        if rows:
            write_csv(pd.DataFrame(rows, dtype=object), output_directory / file_name)
    (output_directory / RUN_MARKER).write_text(repr(time.time()), encoding="utf-8")


def _build_written_rows(files: Sequence[GradedFile]) -> list[_Row]:
    """Return a row for each written answer, grouped by question."""
    rows_by_question: dict[int, dict[str, _Row]] = {}  # then by code, which must not repeat
    for file in files:
        if not file.scored.homework:
            continue
        for number, answer in file.written_answers.items():
            question = file.scored.homework.questions[number - 1]
            rows_by_question.setdefault(number, {})[answer.row_code] = {
                "question": number,
                "student": file.student_label,
                "answer": answer.text,
                "mark": answer.entry.value,
                "out_of": answer.max_points,
                "comment": answer.entry.comment,
                "asked": question.prompt,
                "model_answer": question.why,
                "file": file.scored.name,
                "code": answer.row_code,
            }
    return [row for number in sorted(rows_by_question) for row in rows_by_question[number].values()]


def _build_review_rows(files: Sequence[GradedFile]) -> list[_Row]:
    """Return a row for each file that needs a decision or has one."""
    rows_by_code: dict[str, _Row] = {}
    for file in files:
        if file.needs_review or file.review.entry.value:
            rows_by_code[file.review.row_code] = {
                "student": file.student_label,
                "file": file.scored.name,
                "problems": " ".join(file.messages),
                "decision": file.review.entry.value,
                "comment": file.review.entry.comment,
                "code": file.review.row_code,
            }
    return list(rows_by_code.values())
