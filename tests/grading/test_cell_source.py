"""A cell that was edited after it was executed flags its file for review."""

import pytest

from tests.grading.builders import get_answer_record, make_notebook

# The recorded answer, the source stored with it, the cell's source, and whether it is flagged.
EDIT_CASES = [
    (..., None, "answer = 6,043", True),
    (..., None, "answer = groups.buyers.sum()", True),
    (..., None, "answer = ... # later", False),
    (6043, None, "answer = 6044", True),
    (6043, None, "answer = ...", True),
    (6043, None, "answer = 6043 +", True),
    (6043, None, "x = 6000\nanswer = x + 44", True),
    (6043, None, "x = 6000\nanswer = round(x + 86 / 2)", False),
    (6043, None, "answer = 6000\nanswer += 43", False),
    (6043, None, "answer = 1\nfor x in y:\n    answer = x", False),
    (6043, None, "%time 1\nanswer = 9**9**9**9", False),
    ((6, 843), None, "answer = 6,843", False),
    ([1, 2], None, "answer = [1]\nanswer.append(2)", False),
    ([1, 2], None, "answer = [1, 3]", True),
    (6043, "answer = f(1)", "answer = f(2)", True),
    (6043, "answer = f(1)", "# mine\nanswer=f( 1 )", False),
    ("$6,043", "answer = $6,043", "answer = $6,043 # sure", False),
]


def test_an_answer_edited_after_execution_is_flagged(grade_directory):
    files = {}
    for index, (answer, executed_source, source, _) in enumerate(EDIT_CASES):
        notebook = make_notebook(f"s{index}", answers={1: answer})
        cell = notebook["cells"][0]
        cell["source"] = f"{source}\nhw.record(1, answer)"
        if executed_source:
            get_answer_record(cell)["source"] = f"{executed_source}\nhw.record(1, answer)"
        files[f"{index}.ipynb"] = notebook

    gradebook = grade_directory(files)

    for index, (_, _, source, is_flagged) in enumerate(EDIT_CASES):
        expected_status = "check" if is_flagged else "graded"
        assert gradebook.loc[f"{index}.ipynb", "status"] == expected_status, source


def test_an_answer_in_a_copied_cell_that_never_ran_is_flagged(grade_directory):
    notebook = make_notebook()
    notebook["cells"].append({"source": "hw.record(1, 7)"})
    row = grade_directory({"a.ipynb": notebook}).loc["a.ipynb"]
    assert "Question 1 was typed or changed" in row["problems"]


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ('hw = Homework("targeting", student="ab2")', "names ab2, but"),
        ('hw = Homework("targeting", "ab1", "x")', "names ab1, course x, but"),
        ('me = "ab2"\nhw = Homework("targeting", me)', "names ab2, but"),
        ('hw = Homework("targeting", student=ab2)', "has an error"),
        ('hw = Homework("targeting", student="ab2)', "has an error"),
        ('hw = Homework("targeting", student="AB 1")', ""),
        ('hw = Homework("targeting", student=input())', ""),
    ],
)
def test_an_id_edited_after_execution_is_flagged(grade_directory, source, problem):
    notebook = make_notebook()
    notebook["cells"][-1]["source"] = source
    row = grade_directory({"a.ipynb": notebook}).loc["a.ipynb"]
    assert problem in row["problems"]
    assert row["score"] == ("" if problem else "6")
