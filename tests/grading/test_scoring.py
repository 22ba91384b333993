import pytest

from liftlab.course.catalog import load_assignment
from liftlab.grading import discovery
from liftlab.homework.answer_sheet import AnswerSheet
from tests.grading.builders import (
    CUSTOM_HOMEWORK_SOURCE,
    get_answer_record,
    make_custom_notebook,
    make_notebook,
    read_gradebook,
)


def test_a_file_with_a_problem_is_flagged_and_never_gets_a_zero(
    grade_directory, capsys, monkeypatch
):
    monkeypatch.setattr(discovery, "MAX_NOTEBOOK_BYTES", 50_000)
    newer_format = make_notebook("n")
    get_answer_record(newer_format["cells"][0])["format"] = 2
    damaged_record = make_notebook("r")
    del get_answer_record(damaged_record["cells"][0])["answer"]
    two_ids = {"cells": make_notebook("old")["cells"][:2] + make_notebook("new")["cells"][2:]}
    blank = make_notebook("b", answers=dict.fromkeys(range(1, 7)))
    cases = {
        "corrupt.ipynb": ('{"cells": [', "damaged"),
        "nested.ipynb": ("[" * 40_000, "damaged"),
        "list.ipynb": ([1], "damaged"),
        "record.ipynb": (damaged_record, "recorded answers are damaged"),
        "large.ipynb": (" " * 50_001, "larger than"),
        "cleared.ipynb": ({"cells": [{"outputs": []}]}, "cleared"),
        "no-id.ipynb": (make_notebook(""), "no student id"),
        "course.ipynb": (make_notebook("c", "other"), "course code 'other'"),
        "duplicate-1.ipynb": (make_notebook("t"), "same student id as duplicate-2"),
        "duplicate-2.ipynb": (make_notebook("T "), "same student id as duplicate-1"),
        "deleted.ipynb": ({"cells": make_notebook("d")["cells"][1:]}, "earns 5 of 6"),
        "blank.ipynb": (blank, "No question"),
        "changed.ipynb": (two_ids, "another id"),
        "newer.ipynb": (newer_format, "newer liftlab"),
        "printed.pdf": ("%PDF", "not a notebook"),
    }
    files = {name: content for name, (content, _) in cases.items()}

    gradebook = grade_directory(files | {"valid.ipynb": make_notebook()})

    stdout = capsys.readouterr().out
    for name, (_, problem) in cases.items():
        assert gradebook.loc[name, ["score", "status"]].tolist() == ["", "check"]
        assert problem in gradebook.loc[name, "problems"]
        assert f"{name}: " in stdout
    assert gradebook.loc["valid.ipynb", "score"] == "6"


@pytest.mark.parametrize("faulty_expression", ['float("nan")', "[][0]"])
def test_a_key_that_fails_for_one_student_flags_only_their_file(
    faulty_expression, grade_download, custom_homework_path, tmp_path
):
    assignment = load_assignment(str(custom_homework_path))
    files = {
        f"{student}.ipynb": make_custom_notebook(assignment, student, None) for student in "ab"
    }
    buyers_of_b = AnswerSheet(assignment, "b").table["buyers"].tolist()
    total = 'case.table["buyers"].sum()'
    faulty_total = (
        f'{faulty_expression} if list(case.table["buyers"]) == {buyers_of_b} else {total}'
    )
    custom_homework_path.write_text(CUSTOM_HOMEWORK_SOURCE.replace(total, faulty_total))

    assert grade_download(files, [["a"], ["b"]], ["--homework", str(custom_homework_path)]) == 0

    gradebook = read_gradebook(tmp_path / "in-grades")
    assert gradebook["score"].tolist() == ["1", ""]
    assert "fails for b" in gradebook.loc["b.ipynb", "problems"]


def test_a_carried_error_that_makes_a_gain_invalid_is_still_graded(grade_directory):
    answers = dict(enumerate([0.048, 4753.0, 5330.0, 0.992, 74080.0, -10500.0], 1))
    gradebook = grade_directory({"a.ipynb": make_notebook("s132", answers=answers)})
    assert gradebook["status"].tolist() == ["graded"]
