from pathlib import Path

import pandas as pd

from tests.widgets.wizard.sample_data import FAIR_SAMPLE, OUTCOME, PAST_MAILING, RANK_BY_RECENCY
from tests.widgets.wizard.simulated_user import SimulatedUser

OVERSAMPLED = {"Is it a fair sample?": "No", "True response rate": "2%"}


def assert_sample_question_is_unanswered(user):
    user.fill_in(OUTCOME)
    assert user.controls["Is it a fair sample?"].value is None
    assert "True response rate" not in user.controls


def test_answers_do_not_apply_to_another_file_with_the_same_name():
    Path("spring").mkdir()
    Path("autumn").mkdir()
    user = SimulatedUser()
    user.open_table("past", PAST_MAILING.head(700), "spring/export.csv")
    user.fill_in(OUTCOME, OVERSAMPLED)
    user.open_table("past", PAST_MAILING.tail(700), "autumn/export.csv")
    assert_sample_question_is_unanswered(user)

    user.open_table("past", PAST_MAILING.head(700), "renamed.csv")
    assert user.controls["True response rate"].value == 0.02


def test_answers_do_not_apply_to_another_sheet():
    with pd.ExcelWriter("book.xlsx") as workbook:
        PAST_MAILING.head(300).to_excel(workbook, sheet_name="Spring", index=False)
        PAST_MAILING.tail(300).to_excel(workbook, sheet_name="Autumn", index=False)
    user = SimulatedUser()
    user.open_path("past", "book.xlsx")
    user.fill_in({"Sheet": "Spring"}, OUTCOME, OVERSAMPLED)
    user.fill_in({"Sheet": "Autumn"})
    assert_sample_question_is_unanswered(user)


def test_read_options_do_not_apply_to_another_sheet_or_file():
    def write_workbook(row_count):
        with pd.ExcelWriter("book.xlsx") as workbook:
            for sheet_name in ("Spring", "Autumn"):
                PAST_MAILING.head(row_count).to_excel(workbook, sheet_name=sheet_name, index=False)

    write_workbook(100)
    user = SimulatedUser()
    user.open_path("past", "book.xlsx")
    user.fill_in({"Sheet": "Spring", "Correct a column": "art", "It holds": "A label"})
    user.fill_in({"Sheet": "Autumn"})
    assert user.controls["It holds"].value == "number"
    user.fill_in({"Sheet": "Spring"})
    assert user.controls["It holds"].value == "label"

    write_workbook(200)
    user.open_path("past", "book.xlsx")
    assert user.controls["Sheet"].value is None


def test_column_choices_do_not_apply_to_another_file(user):
    user.fill_in(FAIR_SAMPLE, {"Each buyer's margin": "paid", "Of which you keep": "40"})
    user.fill_in(RANK_BY_RECENCY)
    user.open_table("past", PAST_MAILING.tail(700), "autumn.csv")
    assert user.controls["Outcome"].value is None
    user.fill_in(OUTCOME, FAIR_SAMPLE)
    assert user.controls["Each buyer's margin"].value is None
    assert user.controls["Score"].value is None
    user.fill_in({"Score": "last"})
    assert user.controls["Score: order"].value is None
