import numpy as np
import pytest

import liftlab as ll


@pytest.fixture(autouse=True)
def fixed_seeds(monkeypatch):
    monkeypatch.setattr("secrets.token_hex", iter("abc").__next__)


@pytest.mark.parametrize("lesson", [2, 6, 7])
def test_new_numbers_button_draws_new_variant_and_grades_against_it(lesson):
    practice = ll.exercises.practice(lesson)
    previous_data = practice.variant_data
    practice.buttons["New numbers"].click()
    assert (practice.variant_data.brief, practice.variant_data.table.to_dict()) != (
        previous_data.brief,
        previous_data.table.to_dict(),
    )
    for number in range(1, 7):
        key = practice.exercises.get_key(number)
        practice.answer_input.value = "; ".join(["123456789"] * np.size(key.expected))
        assert "Not yet" in practice.feedback_html.value
        assert "ex." not in practice.feedback_html.value
        practice.answer_input.value = str(key)
        assert "Correct" in practice.feedback_html.value
        practice.buttons["Next"].click()


def test_answer_computed_from_table_is_correct_and_survives_navigation():
    practice = ll.exercises.practice(2)
    table = practice.variant_data.table
    answer_text = f"{table['buyers'].sum() / table['customers'].sum():.2%}"
    practice.answer_input.value = answer_text
    assert "Correct" in practice.feedback_html.value
    practice.buttons["Next"].click()
    assert practice.answer_input.value == practice.feedback_html.value == ""
    practice.buttons["Previous"].click()
    assert practice.answer_input.value == answer_text
