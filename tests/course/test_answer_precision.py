"""Homework keys are displayed with the precision that their prompts ask for."""

import re

import pytest

from liftlab.assessment.working import Working
from liftlab.course.assignments import ASSIGNMENTS
from liftlab.exercises import Homework

TWO_DECIMAL_QUESTIONS = [
    (name, number)
    for name, assignment in ASSIGNMENTS.items()
    for number, question in enumerate(assignment.questions, 1)
    if re.search("decimal|to the cent", question.prompt)
]


@pytest.mark.parametrize(("name", "number"), TWO_DECIMAL_QUESTIONS)
def test_key_is_displayed_with_two_decimals(name, number):
    for student_id in range(30):
        key: Working = Homework(name, student_id).get_key(number)
        # A whole number of dollars is displayed without decimals: $8, not $8.00.
        match = re.fullmatch(r"\$?(\d+\.\d\d|\d+$)(%?)", str(key))
        assert match, str(key)
        digits, percent_sign = match.groups()
        expected = 100 * key.expected if percent_sign else key.expected
        assert float(digits) == pytest.approx(expected, abs=0.00501)
