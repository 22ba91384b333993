"""Execute the displayed script, and compare its files with those that the buttons save."""

from pathlib import Path

import pandas as pd
import pytest

from liftlab.validation.errors import InputError
from liftlab.widgets.wizard import save_step
from tests.widgets.wizard.sample_data import (
    COST_AND_MARGIN,
    FAIR_SAMPLE,
    OUTCOME,
    PAST_MAILING,
    PROSPECTS,
    RANK_BY_RECENCY,
)
from tests.widgets.wizard.simulated_user import SimulatedUser

BUDGET = {"Show": "Budget", "Budget, in mailings": "150"}
REPLACE = {"If the name is taken": ["Replace that file"]}


@pytest.fixture
def user_with_plan(user):
    user.fill_in(FAIR_SAMPLE, RANK_BY_RECENCY)
    user.open_table("prospects", PROSPECTS)
    user.fill_in(BUDGET, COST_AND_MARGIN)
    return user


def test_script_reproduces_both_files_after_uploads_and_saves():
    Path("export.csv").write_text("an unrelated file")
    user = SimulatedUser()
    user.upload_table("past", PAST_MAILING)
    user.fill_in(OUTCOME, FAIR_SAMPLE)
    user.fill_in({"Ranking": "Fit", "paid": "Leave"})
    user.click_button("Fit the score")
    user.upload_table("prospects", PROSPECTS.assign(art=PROSPECTS["art"].iloc[21:]))
    user.fill_in(BUDGET, COST_AND_MARGIN, {"List (.xlsx or .csv)": "list.csv"})
    user.click_button("Save the list")
    user.click_button("Save the report")

    with pytest.warns(UserWarning, match="blank in 21"):
        exec(user.script, {})
    assert Path("list_2.csv").read_bytes() == Path("list.csv").read_bytes()
    assert Path("report_2.html").read_bytes() == Path("report.html").read_bytes()
    assert "blank in 21 of 1,000 rows" in Path("report_2.html").read_text(encoding="utf-8")
    assert Path("export.csv").read_text() == "an unrelated file"


def test_repeated_uploads_of_one_file_share_a_copy():
    for _ in range(2):
        SimulatedUser().upload_table("past", PAST_MAILING)
    assert [path.name for path in Path("uploads").iterdir()] == ["export.csv"]


def test_an_upload_that_cannot_be_stored_is_usable_with_a_warning():
    Path("uploads").write_text("a file, so the directory cannot be created")
    user = SimulatedUser()
    user.upload_table("past", PAST_MAILING)
    user.fill_in(OUTCOME, FAIR_SAMPLE, RANK_BY_RECENCY, BUDGET)
    assert "No copy of export.csv could be kept" in user.page_text


def test_an_input_that_changed_on_disk_gets_a_warning(user_with_plan):
    assert "has changed" not in user_with_plan.page_text
    PROSPECTS.head(500).to_csv("prospects.csv", index=False)
    user_with_plan.click_button("Save the list")
    assert "prospects.csv has changed" in user_with_plan.page_text


def test_script_keeps_a_file_that_was_created_after_it_was_copied(user_with_plan):
    script = user_with_plan.script
    Path("mailing_list.xlsx").write_text("another list")
    with pytest.raises(InputError, match="already exists"):
        exec(script, {})
    assert Path("mailing_list.xlsx").read_text() == "another list"


def test_replace_applies_to_outputs_but_never_to_an_input_file(user_with_plan):
    expected_content = Path("prospects.csv").read_bytes()
    Path("report.html").write_text("an old report")
    user_with_plan.fill_in(REPLACE, {"List (.xlsx or .csv)": "./prospects.csv"})
    exec(user_with_plan.script, {})
    assert Path("prospects.csv").read_bytes() == expected_content
    assert len(pd.read_csv("prospects_2.csv")) == 150
    assert "best 150 customers" in Path("report.html").read_text(encoding="utf-8")


def test_progress_is_displayed_next_to_the_button(user_with_plan, monkeypatch):
    children = user_with_plan.wizard.children
    result_text = children[children.index(user_with_plan.buttons["Save the list"]) + 1]
    texts_while_saving = []

    def record_progress(*args, **kwargs):
        texts_while_saving.append(result_text.text)
        raise InputError("The disk is full.")

    monkeypatch.setattr(save_step, "save_list", record_progress)
    user_with_plan.click_button("Save the list")
    assert texts_while_saving == ["Saving mailing_list.xlsx…"]
    assert result_text.text == "⚠ The disk is full."
