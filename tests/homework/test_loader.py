import re

import pytest

import liftlab as ll
from liftlab.homework.loader import load_homework_file

VALID_SOURCE = """
from liftlab.exercises.authoring import Open, Question
NAME, DATA, COLUMNS, ROWS = "gifts", "gifts.csv", ["gift"], 2
QUESTIONS = [Question("advice", "Why?", lambda case: Open(), "Because.")]
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "gifts.csv").write_text("town,gift\nEly,5\nWells,7\nBath,9\n")
    return tmp_path / "gifts.py"


def test_name_ends_in_version_unless_unversioned(path):
    path.write_text(VALID_SOURCE)
    assert re.fullmatch("gifts-[0-9a-f]{6}", load_homework_file(path).assignment.name)
    assert load_homework_file(path, versioned=False).assignment.name == "gifts"


@pytest.mark.parametrize(
    ("extra_line", "expected_message"),
    [
        ("NAME = 'Week 3'", "NAME .* it is 'Week 3'"),
        ("QUESTIONS = []", r"QUESTIONS .* it is \[\]"),
        ("QUESTIONS = ['Why?']", "Question 1 must be a Question"),
        ("QUESTIONS = [Question(7, '', print, '')]", "Question 1 needs a short id .* has 7"),
        ("SIMULATED = 'no'", "SIMULATED .* it is 'no'"),
        ("COLUMNS = 'gift'", "COLUMNS .* it is 'gift'"),
        ("ROWS = 3", "ROWS .* it is 3"),
        ("READ = {'colour': 1}", "colour"),
        ("del DATA", "neither draw nor DATA"),
        ("def draw(rng, table): return [1]", r"draw must return .* returned \[1\]"),
        ("1 / 0", "Line 5 stopped with ZeroDivisionError"),
    ],
)
def test_invalid_file_is_input_error_naming_path_and_value(path, extra_line, expected_message):
    path.write_text(VALID_SOURCE + extra_line)
    with pytest.raises(ll.InputError, match=expected_message) as raised:
        load_homework_file(path)
    assert raised.value.message.startswith(str(path))
