import sys
from pathlib import Path

import pandas as pd
import pytest

import liftlab as ll
from liftlab.formats import format_money
from tests.widgets.wizard.sample_data import (
    COST_AND_MARGIN,
    FAIR_SAMPLE,
    PAST_MAILING,
    PROSPECTS,
    RANK_BY_RECENCY,
)
from tests.widgets.wizard.simulated_user import start_with_outcome


def plan_mailing(user, budget_text):
    user.fill_in(FAIR_SAMPLE, RANK_BY_RECENCY)
    user.open_table("prospects", PROSPECTS)
    assert "Save the list" not in user.buttons  # there is no plan yet
    user.fill_in({"Show": "Budget", "Budget, in mailings": budget_text}, COST_AND_MARGIN)


def test_list_has_the_best_rows_with_their_original_text(user):
    plan_mailing(user, "150")
    mailing_list, report_html = user.save_and_verify()
    assert mailing_list["last"].astype(int).tolist() == sorted(PROSPECTS["last"])[:150]
    prospects_by_id = PROSPECTS.astype(str).set_index("customer_id", drop=False)
    expected = prospects_by_id.loc[mailing_list["customer_id"]].reset_index(drop=True)
    assert mailing_list.equals(expected)
    assert "best 150 customers" in report_html


def test_unprofitable_best_plan_has_a_report_but_no_list(user):
    plan_mailing(user, "150")
    user.fill_in({"Show": "Profit"})
    rows = PAST_MAILING.assign(bought=PAST_MAILING["result"] == "<b>sold")
    curve = ll.GainCurve.from_frame(rows, "bought", "last", best="low")
    campaign = ll.Campaign(curve, len(PROSPECTS), cost=0.5, margin=6)
    fixed_cost = int(campaign.best().profit) - 1  # leaves a peak of under $2
    user.fill_in({"Fixed cost": str(fixed_cost)})
    assert "No mailing is recommended" in user.page_text
    assert "Save the list" not in user.buttons
    assert "ll.mailing_list" not in user.page_text
    user.click_button("Save the report")
    expected_loss = -campaign.assume(fixed_cost=fixed_cost).best().expected_profit
    for text in user.page_text, Path("report.html").read_text(encoding="utf-8"):
        assert "The best plan is to mail no one" in text
        assert f"should lose {format_money(expected_loss)}" in text

    Path("report.html").unlink()
    user.fill_in({"Show": "Budget", "Budget, in mailings": "10"})
    assert "Mailing the best 10 customers should lose" in user.page_text
    assert "This mailing is not recommended" in user.save_and_verify().report_html


def test_invalid_input_blocks_saving(user):
    plan_mailing(user, "lots")
    user.click_button("Save the list")
    assert not Path("mailing_list.xlsx").exists()

    user.fill_in({"Budget, in mailings": "10"})
    user.click_button("Save the list")
    assert Path("mailing_list.xlsx").exists()


def test_an_existing_file_is_an_error_except_on_a_double_click(user):
    plan_mailing(user, "10")
    user.click_button("Save the list")
    user.click_button("Save the list")
    assert "Saved 10 customers" in user.page_text
    assert "⚠" not in user.page_text

    user.fill_in({"Budget, in mailings": "20"})
    assert "Saved" not in user.page_text
    user.click_button("Save the list")
    assert "Choose another name, or tick Replace" in user.page_text
    assert "overwrite" not in user.page_text


def test_an_input_file_is_never_overwritten(user):
    plan_mailing(user, "10")
    expected_content = Path("prospects.csv").read_bytes()
    user.fill_in({"If the name is taken": ["Replace that file"]})
    user.fill_in({"List (.xlsx or .csv)": "./prospects.csv"})
    user.click_button("Save the list")
    assert "have open" in user.page_text
    assert Path("prospects.csv").read_bytes() == expected_content


def test_a_file_name_that_the_system_rejects_is_an_input_error(user):
    plan_mailing(user, "10")
    user.fill_in({"List (.xlsx or .csv)": "x" * 300 + ".csv"})
    user.click_button("Save the list")
    assert "could not be saved" in user.page_text
    assert "unexpected" not in user.page_text


@pytest.mark.parametrize("is_colab", [False, True])
def test_widgets_contain_customer_data_only_outside_colab(is_colab, monkeypatch):
    if is_colab:
        monkeypatch.setitem(sys.modules, "google.colab", object())
    user = start_with_outcome()
    plan_mailing(user, "150")
    user.click_button("Save the list")
    assert "Saved 150 customers" in user.page_text
    has_preview_rows = PAST_MAILING["customer_id"].iloc[0] in user.page_text
    has_download_link = "Download mailing_list.xlsx" in user.page_text
    assert has_preview_rows == has_download_link == (not is_colab)


def test_excel_list_has_numbers_and_dates_after_a_column_is_renamed(user):
    prospects = PROSPECTS.rename(columns={"last": "months"}).assign(
        balance="$1,200.50", joined="31/01/2025"
    )
    user.fill_in(FAIR_SAMPLE, {"Ranking": "Fit", "paid": "Leave"})
    user.click_button("Fit the score")
    user.open_table("prospects", prospects)
    user.fill_in({"last is called": "months", "Show": "Budget"})
    user.click_button("Save the list")
    exec(user.script, {})
    for file_name in ("mailing_list.xlsx", "mailing_list_2.xlsx"):
        first_row = pd.read_excel(file_name, dtype=object, engine="openpyxl").iloc[0]
        assert first_row["balance"] == 1200.5
        assert first_row["joined"] == pd.Timestamp("2025-01-31")
        assert isinstance(first_row["months"], int)
