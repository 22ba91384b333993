"""Whole runs of `liftlab grade`, on simulated classes."""

import json
import zipfile
from pathlib import Path

import nbformat
import pytest

from liftlab.cli import main
from liftlab.cli.refresh import refresh_notebook
from liftlab.exercises import Homework
from tests.grading.builders import (
    LATE_STUDENT,
    make_lms_name,
    make_notebook,
    make_roster_rows,
    make_zip,
    read_csv_rows,
    read_gradebook,
    read_page_text,
    read_sheet,
    save_like_excel,
)

NOTEBOOK_DIRECTORY = Path(__file__).parents[2] / "notebooks"


def test_a_notebook_executed_in_a_kernel_is_graded(tmp_path, grade_directory):
    notebook = nbformat.read(NOTEBOOK_DIRECTORY / "homework_targeting.ipynb", 4)
    homework = Homework("targeting", "s42", "mk101")
    solutions = {question.id: question.code for question in homework.questions}
    solutions["extra-buyers"] = solutions["budget-buyers"]
    solutions["market-share"] = f'answer = "{homework.get_key(4)}"'
    for cell in notebook.cells:
        solution = solutions.get(cell.id.removeprefix("answer-"), "")
        cell.source = cell.source.replace('student="", course=""', 'student="S42", course="MK101"')
        cell.source = cell.source.replace("answer = ...", solution)
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    refresh_notebook(tmp_path / "mine.ipynb")

    row = grade_directory({}, "--course", "mk101").loc["mine.ipynb"]

    assert (row["student"], row["score"], row["q3"]) == ("s42", "5", "wrong")
    for name in row["feedback"], "summary.html":
        assert "Those are all the buyers" in read_page_text(tmp_path / "grades" / name)


def test_earlier_results_are_not_overwritten(grade_directory, tmp_path):
    first_gradebook = grade_directory({"a.ipynb": make_notebook()})
    assert grade_directory({"b.ipynb": make_notebook("b")}).equals(first_gradebook)
    assert len(read_gradebook(tmp_path / "grades-2")) == 2
    assert main(["grade", str(tmp_path), "--out", str(tmp_path / "grades")]) == 1


def test_the_key_command_prints_a_students_answers(capsys):
    assert main(["key", "profit", "AB1", "--course", "x"]) == 0
    assert str(Homework("profit", "ab1", "x").get_key(4)) in capsys.readouterr().out
    assert main(["key", "profit", " "]) == 1
    assert main(["key", "history", "ab1"]) == 1


def make_class_download(lms):
    """Student n gets the first n % 3 questions wrong, but for the special cases below."""

    def make_submission(number):
        wrong_answers = dict.fromkeys(range(1, number % 3 + 1), -7)
        return make_notebook(f"S{number}", answers=wrong_answers)

    files = {
        make_lms_name(lms, number): make_submission(number)
        for number in range(1, 31)
        if number not in (4, 5, 6)  # 6 submits nothing
    }
    files[make_lms_name(lms, 4, "homework.ipynb.json")] = make_submission(4)
    files[make_lms_name(lms, 5, "mine.zip")] = make_zip(
        {"../../a.ipynb": make_submission(5), "a.txt": b"", ".x": b""}
    )
    files[make_lms_name(lms, 7)] = make_notebook("s8")
    files[make_lms_name(lms, 9)] = make_notebook("typo")
    files[make_lms_name(lms, 10, "final.ipynb")] = make_notebook("s10")
    files[make_lms_name(lms, 11, "notes.pdf")] = b"%PDF"
    files[make_lms_name(lms, 12)]["cells"][5]["outputs"] = [{"output_type": "error"}]
    files[make_lms_name(lms, 13)] = b'{"cells": ['
    files[make_lms_name(lms, 14)] = make_notebook("s14", name="profit")
    files[make_lms_name(lms, 99)] = make_notebook("s15")
    return files


@pytest.mark.parametrize("lms", ["Canvas", "Moodle 3", "Moodle 4"])
def test_round_trip_of_thirty_students(lms, grade_download, tmp_path, capsys):
    roster_rows = make_roster_rows(lms, range(1, 31))
    header_row_count = len(roster_rows) - 30
    grade_column = 6 if lms == "Canvas" else 4
    roster_rows[-1][grade_column] = "3"  # student 30 already has a grade
    scores = {number: 6 - number % 3 for number in range(1, 30) if number not in (6, 7, 9, 13, 14)}
    scores |= {10: 6, 12: 5}

    def assert_upload_has_scores(output_directory):
        expected_rows = [list(row) for row in roster_rows]
        for number, score in scores.items():  # 6 points are scaled to 12
            expected_rows[header_row_count + number - 1][grade_column] = f"{2 * score:g}"
        assert read_csv_rows(output_directory / "upload-grades.csv") == expected_rows

    assert grade_download(make_class_download(lms), roster_rows) == 0

    output_directory = tmp_path / "in-grades"
    assert_upload_has_scores(output_directory)
    stdout = capsys.readouterr().out
    assert "keeps the grade 3" in stdout
    assert "scaled to" in stdout
    assert "No work found" in stdout
    gradebook = read_gradebook(output_directory)
    assert gradebook.loc["", ["status", "score"]].tolist() == ["missing", ""]
    assert "6" in gradebook.loc["", "name"]
    assert gradebook.index[gradebook["late"] != ""].tolist() == [make_lms_name(lms, LATE_STUDENT)]
    expected_problems = {
        make_lms_name(lms, 7): "belongs to",
        make_lms_name(lms, 9): "not on the roster",
        make_lms_name(lms, 10): "Not counted",
        make_lms_name(lms, 10, "final.ipynb"): "latest of this student's 2",
        make_lms_name(lms, 12): "Question 6's cell failed",
        make_lms_name(lms, 14): "answers profit, not targeting",
    }
    for name, problem in expected_problems.items():
        assert problem in gradebook.loc[name, "problems"]

    with zipfile.ZipFile(output_directory / "upload-feedback.zip") as archive:
        member_names = {get_student_number(name): name for name in archive.namelist()}
        feedback = archive.read(member_names[2]).decode()
    assert set(member_names) == {*scores, 30}
    assert "Score: 4 of 6" in feedback
    if lms == "Canvas":
        assert member_names[3] == "nezoe_LATE_103_9003_feedback.ipynb"
        nbformat.validate(json.loads(feedback))
    else:
        assert member_names[3] == make_lms_name(lms, 3, "feedback.html")
    assert {path.name for path in tmp_path.iterdir()} == {"in.zip", "list.csv", "in-grades"}

    review_sheet = read_sheet(output_directory / "held.csv").set_index("file")
    assert len(review_sheet) == 5
    for number, decision in {9: "Accept ", 13: "2,5", 7: "0", 99: "ignore"}.items():
        review_sheet.loc[make_lms_name(lms, number), "decision"] = decision
    save_like_excel(review_sheet.reset_index(), output_directory / "held.csv")
    scores |= {9: 6, 13: 2.5, 7: 0}
    assert grade_download() == 0
    assert_upload_has_scores(tmp_path / "in-grades-2")

    (output_directory / "held.csv").unlink()  # the second run copied its decisions
    assert grade_download() == 0
    assert_upload_has_scores(tmp_path / "in-grades-3")


def get_student_number(member_name):
    """Both LMSs take the first number between underscores as the student's id."""
    lms_id = next(filter(str.isdigit, member_name.split("_")))
    return int(lms_id) - 100
