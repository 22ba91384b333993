import pandas as pd
import pytest

from tests.widgets.wizard.sample_data import FAIR_SAMPLE, PROSPECTS, RANK_BY_RECENCY


@pytest.fixture
def user_with_model(user):
    user.fill_in(FAIR_SAMPLE, {"Ranking": "Fit", "paid": "Leave"})
    user.click_button("Fit the score")
    return user


def test_rejected_or_removed_prospects_leave_no_stale_list(user):
    user.fill_in(FAIR_SAMPLE, RANK_BY_RECENCY)
    user.open_table("prospects", PROSPECTS)
    user.fill_in({"Show": "Budget"})
    assert "Save the list" in user.buttons

    user.open_table("prospects", PROSPECTS[["art", "ref"]], "b.csv")
    assert "no column 'last'" in user.page_text
    assert "Save the list" not in user.buttons

    user.open_path("prospects", "<i>.csv")
    assert "no file" in user.page_text
    assert "Save the list" not in user.buttons

    user.controls["prospects"].remove_button.click()
    assert "Save the list" not in user.buttons
    assert "Save the report" in user.buttons


def test_missing_scores_and_duplicate_ids_are_listed_and_dropped_on_confirmation(user):
    user.fill_in(FAIR_SAMPLE, RANK_BY_RECENCY)
    prospects = pd.concat([PROSPECTS[:50].astype({"last": str}), PROSPECTS[:5]], ignore_index=True)
    prospects.loc[7, "last"] = ""
    user.open_table("prospects", prospects)
    assert "1 row: customer 8. " in user.page_text  # no first cell is quoted: it is the missing one

    user.fill_in({"Rows with a blank": "Leave"})
    assert "5 rows: customer 51" in user.page_text

    user.fill_in({"Repeated ids": "Keep", "Show": "Budget", "Budget, in mailings": "500"})
    expected_ids = sorted(PROSPECTS["customer_id"][:50].drop(7))
    assert sorted(user.save_and_verify().mailing_list["customer_id"]) == expected_ids


@pytest.mark.parametrize(
    ("changed_columns", "expected_text"),
    [
        ({"gender": PROSPECTS["gender"].map({"M": "Male", "F": "Female"})}, "never saw"),
        ({"total": 100 * PROSPECTS["total"]}, "same unit"),
    ],
)
def test_drift_from_the_training_data_blocks_the_plan(
    user_with_model, changed_columns, expected_text
):
    user_with_model.open_table("prospects", PROSPECTS.assign(**changed_columns))
    assert expected_text in user_with_model.page_text
    assert "Show" not in user_with_model.controls


def test_model_warnings_are_displayed(user_with_model):
    incomplete_column = PROSPECTS["art"].where(PROSPECTS.index >= 21)
    user_with_model.open_table("prospects", PROSPECTS.assign(art=incomplete_column))
    assert "'art' is blank in 21 of 1,000 rows" in user_with_model.page_text


def test_renamed_columns_are_mapped_and_saved_under_their_own_names(user_with_model):
    renamed = PROSPECTS.rename(columns={"total": "Total $", "customer_id": "Kunde"})
    user_with_model.open_table("prospects", renamed)
    user_with_model.fill_in({"total is called": "Total $", "Show": "Budget"})
    assert user_with_model.controls["Customer id"].value == "Kunde"
    user_with_model.fill_in({"Currency sign": "kr", "Cost of a mailing": "2 kr"})
    assert "Total $" in user_with_model.save_and_verify().mailing_list
