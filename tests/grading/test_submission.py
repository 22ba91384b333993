from pathlib import Path

from tests.grading.builders import get_answer_record, make_notebook, read_page_text

FORMAT_1_NOTEBOOK = Path(__file__).with_name("submission_format_1.json")


def test_answers_stored_in_format_1_are_graded(grade_directory):
    gradebook = grade_directory({"old.ipynb": FORMAT_1_NOTEBOOK.read_bytes()}, "--course", "spring")
    row = gradebook.loc["old.ipynb"]
    assert (row["status"], row["score"]) == ("graded", "3")
    expected_statuses = ["right", "right", "wrong", "right", "unreadable", "not attempted"]
    assert row["q1":"q6"].tolist() == expected_statuses


def test_the_latest_answer_counts_when_cells_are_moved_and_copied(grade_directory):
    notebook = make_notebook(answers={1: 5})
    corrected_cell = make_notebook()["cells"][0]
    get_answer_record(corrected_cell)["time"] += 1
    blank_cell = make_notebook(answers={2: None})["cells"][1]
    notebook["cells"] = [corrected_cell, *reversed(notebook["cells"]), blank_cell]

    row = grade_directory({"a.ipynb": notebook}).loc["a.ipynb"]

    assert row["score"] == "6"
    assert "several answers" in row["problems"]


def test_stored_grades_are_ignored_and_student_text_is_escaped(grade_directory, tmp_path):
    notebook = make_notebook("=1+1/../../x", answers={1: 5, 2: "no\nScore: 6 of 6"})
    get_answer_record(notebook["cells"][0]).update({"verdict": "right", "right": 5})

    row = grade_directory({"a.ipynb": notebook}).loc["a.ipynb"]

    assert (row["student"], row["score"]) == ("'=1+1/../../x", "4")
    (feedback_path,) = (tmp_path / "grades" / "feedback").iterdir()
    assert "\nScore: 6" not in read_page_text(feedback_path)
