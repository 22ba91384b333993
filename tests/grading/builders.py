"""Builders of submissions and LMS exports, and readers of grading's output."""

import csv
import io
import json
import zipfile

import pandas as pd
from bs4 import BeautifulSoup

import liftlab as ll
from liftlab.exercises import Homework
from liftlab.homework.answer_sheet import RECORD_MIME_TYPE, AnswerSheet
from liftlab.io.game_attempts import GAME_MIME_TYPE

# Worth 5 points: a numeric question, and a written one for 4.
CUSTOM_HOMEWORK_SOURCE = """
import pandas as pd
from liftlab.exercises.authoring import Given, Open, Question, Working

NAME = "own"
def draw(rng):
    return {"brief": "Some buyers.", "table": pd.DataFrame({"buyers": rng.randint(9, 99, 3)})}
def build_total_key(case):
    return Working(0.5, total=Given("the total", case.table["buyers"].sum(), "count"))
QUESTIONS = [
    Question("total", "How many?", build_total_key, why="Add them."),
    Question("memo", "Why?", lambda case: Open(), why="Because.", points=4),
]
"""

_CANVAS_HEADER_ROWS = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (7)", "Targeting (8)"],
    ["    Points Possible", "", "", "", "", "5.00", "12.00"],
]
_MOODLE_HEADER_ROW = [
    *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"),
    *("Last modified (grade)", "Feedback comments"),
]
LATE_STUDENT = 3
# Absurd values, which a replay must not use.
_STORED_OUTCOME = dict.fromkeys(vars(ll.Game("spring").commit("Recency", 0)), 999_999)


def make_notebook(student="ab1", course="", answers=None, name="targeting"):
    """Return an executed homework, correct but for `answers`. The id is in its last cell."""
    homework = Homework(name, student, course)
    correct_answers = {number: float(homework.get_key(number).expected) for number in range(1, 7)}
    cells = [
        {
            # Grading would exit if it executed the cell.
            "source": f"raise SystemExit\nanswer = {answer!r}\nhw.record({number}, answer)",
            "outputs": [{"data": homework.record(number, answer)._repr_mimebundle_()}],
        }
        for number, answer in (correct_answers | (answers or {})).items()
    ]
    id_source = f"hw = ll.exercises.Homework({name!r}, student={student!r}, course={course!r})"
    return {"cells": [*cells, {"source": id_source}]}


def make_models_notebook(student):
    """Return a `models` homework with 8 of 10 points, and a written answer for the other 2."""
    return make_notebook(student, answers={7: "No."}, name="models")


def make_custom_notebook(assignment, student, written_answer):
    """Return answers to CUSTOM_HOMEWORK_SOURCE, the first of which is correct."""
    sheet = AnswerSheet(assignment, student)
    answers = [float(sheet.get_key(1).expected), written_answer]
    cells = [
        {
            "source": f"hw.record({number}, {answer!r})",
            "outputs": [{"data": sheet.record(number, answer)._repr_mimebundle_()}],
        }
        for number, answer in enumerate(answers, 1)
    ]
    return {"cells": cells}


def get_answer_record(cell):
    return cell["outputs"][0]["data"][RECORD_MIME_TYPE]


def make_attempt(test_size=0, depth=0.25, **overrides):
    """Return one attempt at the game, in its stored format."""
    attempt = {
        "code": "spring",
        "number": 1,
        "margin": 999,
        "tested": test_size,
        "buyers": 999,
        "model": "Recency",
        "depth": depth,
        "debrief": _STORED_OUTCOME,
    }
    return attempt | overrides


def make_game_notebook(*attempts, **record_fields):
    record = {"format": 1, "tries": list(attempts), **record_fields}
    return {"cells": [{"outputs": [{"data": {GAME_MIME_TYPE: record}}]}]}


def make_roster_rows(lms, student_numbers):
    """Return an export in which student n has the login sn and the LMS id 100 + n."""
    if lms == "Canvas":
        rows = [list(row) for row in _CANVAS_HEADER_ROWS]
        for number in student_numbers:
            ids = [f"{100 + number}", f"00{number}", f"s{number}"]
            rows.append([f"Né{number}, Zoë", *ids, "A", "4.50", ""])
        return rows
    rows = [list(_MOODLE_HEADER_ROW)]
    for number in student_numbers:
        is_late = number == LATE_STUDENT
        status = "Submitted for grading - 2 hours 5 mins late" if is_late else "Submitted"
        identity = [f"Participant {100 + number}", f"Zoë Né{number}", f"s{number}@example.edu"]
        rows.append([*identity, status, "", "12.00", "-", "=a, b"])
    return rows


def make_lms_name(lms, student_number, original_name="homework.ipynb"):
    """Return a file's name in the download. `lms` is "Canvas", "Moodle 3" or "Moodle 4"."""
    lms_id = 100 + student_number
    if lms == "Canvas":
        late = "LATE_" if student_number == LATE_STUDENT else ""
        return f"nezoe_{late}{lms_id}_{9000 + student_number}_{original_name}"
    suffix = "_" if lms == "Moodle 3" else ""
    return f"Zoë Né{student_number}_{lms_id}_assignsubmission_file{suffix}/{original_name}"


def encode_content(content):
    """Return bytes as they are, a string as UTF-8, and anything else as JSON."""
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def make_zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, encode_content(content))
    return buffer.getvalue()


def save_like_excel(sheet, path):
    """Save as Excel does in a locale with decimal commas, with the rows sorted differently."""
    sheet[::-1].to_csv(path, sep=";", index=False, encoding="cp1252", lineterminator="\r\n")


def fill_sheet(path, **columns):
    save_like_excel(read_sheet(path).assign(**columns), path)


def read_sheet(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def read_gradebook(output_directory):
    return read_sheet(output_directory / "gradebook.csv").set_index("file")


def read_scores(output_directory):
    return read_gradebook(output_directory)["score"].tolist()


def read_csv_rows(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def parse_html(html):
    return BeautifulSoup(html, "html.parser")


def read_page_text(path):
    return parse_html(path.read_bytes()).get_text()
