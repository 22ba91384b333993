import pytest

import liftlab as ll


def test_number_split_at_commas_is_accepted():
    assert ll.exercises.lesson(0).check(2, 9, 0).heading == "✓ Correct."


@pytest.mark.parametrize("number", [0.075, 0, -1, 4, "1"])
def test_invalid_question_number_gives_feedback(number):
    assert ll.exercises.lesson(0).check(number).heading == "Which question?"


def test_hints_advance_and_stop_at_the_last():
    exercises = ll.exercises.lesson(0)
    headings = [exercises.hint(1).heading for _ in range(3)]
    assert headings == ["Hint 1 of 2.", "Hint 2 of 2.", "Hint 2 of 2."]


def test_reopening_lesson_keeps_progress():
    ll.exercises.lesson(0).check(2, 9000)
    assert ll.exercises.lesson(0).progress().heading == "1 of 3 done."
