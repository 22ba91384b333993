from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.widgets.wizard.sample_data import (
    CUSTOMERS,
    FAIR_SAMPLE,
    OUTCOME,
    PAST_MAILING,
    PROSPECTS,
    RANK_BY_RECENCY,
)


def add_grades(table, grades):
    """Add a column of five `grades`, of which the first holds the most recent customers."""
    return table.assign(grade=pd.cut(table["last"], [0, 4, 8, 12, 20, np.inf], labels=grades))


def test_a_score_column_that_leaks_the_outcome_gets_a_warning(user):
    user.fill_in(FAIR_SAMPLE, RANK_BY_RECENCY)
    assert "⚠" not in user.page_text
    user.fill_in({"Score": "paid", "Score: order": "High"})
    expected_warning = "Warning: “paid” may give the outcome away"
    assert f"⚠ {expected_warning}" in user.normalized_page_text
    user.fill_in({"Show": "Budget"})
    user.click_button("Save the report")
    assert expected_warning in Path("report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("grades", "answers"),
    [
        (list("ABCDE"), {"Score: order": "A is best"}),
        (list("EDCBA"), {"Score: order": "E is best"}),
        (["A+", "A", "A-", "B+", "B"], {"Score: order": "A+ is best"}),
        (
            ["Gold", "Silver", "Bronze", "Tin", "Lead"],
            {
                "Score: order": "Another",
                "Score: rank 1": "Gold",
                "Score: rank 2": "Silver",
                "Score: rank 3": "Bronze",
                "Score: rank 4": "Tin",
            },
        ),
    ],
)
def test_grades_rank_customers_in_the_order_that_the_user_gives(user, grades, answers):
    user.open_table("past", add_grades(PAST_MAILING, grades), "graded.csv")
    user.fill_in(OUTCOME, FAIR_SAMPLE, {"Score": "grade"})
    assert "Say which labels of “grade”" in user.page_text
    user.fill_in(answers)
    prospects = add_grades(PROSPECTS, grades)
    user.open_table("prospects", prospects)
    user.fill_in({"Show": "Budget", "Budget, in mailings": "900"})
    expected_grades = prospects["grade"].sort_values()[:900].tolist()
    assert user.save_and_verify().mailing_list["grade"].tolist() == expected_grades

    user.open_table("prospects", PROSPECTS.assign(grade="Z"), "other.csv")
    assert "“grade” holds 'Z'" in user.page_text


def test_buyers_without_a_value_are_listed_and_dropped_on_confirmation(user):
    is_buyer = CUSTOMERS["buyer"] == 1
    blank_index = CUSTOMERS.index[is_buyer][:2]
    values = PAST_MAILING["paid"].where(is_buyer).drop(blank_index)
    user.open_table("past", PAST_MAILING.assign(paid=values), "values.csv")
    user.fill_in(OUTCOME, FAIR_SAMPLE, {"Each buyer's margin": "paid"})
    assert f"2 rows: customer {blank_index[0] + 1} " in user.page_text

    user.fill_in({"Buyers with a blank": "Leave"}, RANK_BY_RECENCY)
    user.open_table("prospects", PROSPECTS)
    user.fill_in({"Show": "Budget"})
    report_html = user.save_and_verify().report_html
    assert "the 1,498 in the past" in report_html
