"""The `halves=` argument of `ll.exercises.lesson`."""

import re

import pytest

import liftlab as ll
from liftlab.assessment.lesson_exercises import Exercises
from tests.course.lesson_notebooks import run_lesson


def rewrite_to_positional_split(source):
    """Rewrite a cell as it stands in the notebook copies that do not pass `halves=`."""
    head_and_tail = r"\1.head(len(\1) // 2), \1.tail(len(\1) // 2)"
    source = re.sub(r'll\.split\((\w+), "buyer"\)', head_and_tail, source)
    return source.replace(", halves=(train, holdout)", "")


def test_lesson_8_copies_with_a_positional_split_are_graded_correct():
    namespace = run_lesson(8, rewrite_to_positional_split)
    assert namespace["train"].index.max() < namespace["holdout"].index.min()
    exercises: Exercises = namespace["ex"]
    for number, question in enumerate(exercises.questions[:5], start=1):
        exec(question.code, namespace)
        assert exercises.check(number, namespace["answer"]).heading == "✓ Correct.", question.id


def test_progress_is_kept_only_for_the_same_split():
    train, holdout = ll.split(ll.datasets.uplift_test(), "buyer")
    exercises = ll.exercises.lesson(10, halves=(train, holdout))
    assert ll.exercises.lesson(10, halves=(train, holdout.assign(score=1))) is exercises
    assert ll.exercises.lesson(10, halves=(holdout, train)) is not exercises


@pytest.mark.parametrize(
    ("lesson_number", "build_halves", "expected_message"),
    [
        (10, lambda rows: rows, "halves .* It is a DataFrame"),
        (10, lambda rows: (rows, rows.head(0)), "halves .* holdout table has 0 rows"),
        (10, lambda rows: (rows.drop(columns="buyer"), rows), "train table has no column 'buyer'"),
        (8, lambda rows: (rows, rows), "halves .* has no column"),
        (7, lambda rows: (rows, rows), "halves"),
    ],
    ids=["one table", "empty table", "missing column", "another lesson's data", "no split"],
)
def test_invalid_split_is_rejected(lesson_number, build_halves, expected_message):
    halves = build_halves(ll.datasets.uplift_test())
    with pytest.raises(ll.InputError, match=expected_message):
        ll.exercises.lesson(lesson_number, halves=halves)
