from liftlab.exercises import Homework
from liftlab.homework.answer_sheet import RECORD_MIME_TYPE


def test_student_id_is_normalized_and_course_code_changes_numbers():
    table = Homework("profit", "ab123").table
    assert Homework("profit", " AB 123").table.equals(table)
    assert not Homework("profit", "ab123", "spring").table.equals(table)


def test_record_does_not_reveal_whether_answer_is_correct():
    homework = Homework("targeting", "ab123")
    correct = homework.record(1, homework.get_key(1).expected)
    incorrect = homework.record(1, 5)
    assert (correct.heading, correct.color) == (incorrect.heading, incorrect.color)
    assert incorrect.data[RECORD_MIME_TYPE]["answer"] == 5


def test_record_reports_unreadable_answer_and_missing_id():
    assert Homework("targeting", "ab123").record(1, "some").heading == "This cannot be marked."
    assert Homework("targeting").record(1, 5).heading == "Not recorded."


def test_named_numbers_are_offered_for_tab_completion():
    assert {"table", "decile", "depth"} <= set(dir(Homework("bookbinders", "ab123").case))
