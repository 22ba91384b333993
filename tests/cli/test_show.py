from pathlib import Path

import pytest

from liftlab.cli import main
from liftlab.cli.show import find_lesson

LESSON_PATHS = sorted((Path(__file__).parents[2] / "notebooks").glob("[0-9][0-9]_*.ipynb"))


@pytest.mark.parametrize("query", ["7", "07", "Profit", "lesson 7", "07_profit.ipynb"])
def test_lesson_is_found_by_number_or_name(query):
    assert find_lesson(query, LESSON_PATHS).name == "07_profit.ipynb"


@pytest.mark.parametrize(
    ("query", "expected_message"),
    [
        ("99", "neither a lesson"),
        ("scoring", "several"),
        ("missing/07_profit.ipynb", "no notebook"),
    ],
)
def test_unknown_or_ambiguous_lesson_is_rejected(query, expected_message, capsys):
    assert main(["show", query]) == 1
    assert expected_message in capsys.readouterr().err
