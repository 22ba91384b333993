from pathlib import Path

import pandas as pd

from tests.widgets.wizard.sample_data import FAIR_SAMPLE, OUTCOME, PAST_MAILING, PROSPECTS


def test_user_can_select_a_sheet_and_override_a_column_type(user):
    mixed_types = PAST_MAILING.astype({"art": object}).replace({"art": {2: "two"}})
    with pd.ExcelWriter("book.xlsx") as workbook:
        PROSPECTS.to_excel(workbook, sheet_name="New", index=False)
        mixed_types.to_excel(workbook, sheet_name="Past", index=False)
    user.open_path("past", "book.xlsx")
    assert user.controls["Sheet"].menu.options == ("", "New", "Past")
    assert "sheet=" not in user.page_text

    user.fill_in({"Sheet": "Past"}, OUTCOME, FAIR_SAMPLE)
    assert "art" not in user.controls["Score"].menu.options

    user.fill_in({"Correct a column": "art", "It holds": "A number"})
    user.fill_in({"Score": "art", "Score: order": "High"})
    unparsed_count = (PAST_MAILING["art"] == 2).sum()
    assert f"blank in {unparsed_count} rows" in user.page_text


def test_preview_shows_parsed_values(user):
    columns = {"day": ["13/02/2025", "01/03/2025"], "paid": ["$1,200.00", ""], "id": ["007", "008"]}
    user.open_table("past", pd.DataFrame(columns))
    assert "1 2025-02-13 1200 007 2 2025-03-01 – 008" in user.normalized_page_text


def test_user_can_resolve_an_ambiguous_row_and_restore_a_dropped_row(user):
    Path("past.csv").write_text("id,spent\nC1,10\nC2,25\nC3,40\nTotal,999\n")
    user.open_path("past", "past.csv")
    assert "row 5 ('Total')" in user.page_text
    user.fill_in({"Rows to leave out": "five"})
    assert "must be row numbers" in user.page_text
    user.fill_in({"Rows to leave out": "5"})
    assert "has 3 rows" in user.page_text

    Path("other.csv").write_text("id,spent\nC1,10\nC2,25\nC3,40\nTotal,75\n")
    user.open_path("past", "other.csv")
    assert "has 3 rows" in user.page_text
    user.fill_in({"Rows to keep": "5"})
    assert "has 4 rows" in user.page_text


def test_user_chooses_whether_to_read_hidden_rows(user):
    with pd.ExcelWriter("book.xlsx", engine="openpyxl") as workbook:
        PAST_MAILING.head(10).to_excel(workbook, index=False)
        workbook.book.active.row_dimensions[3].hidden = True
    user.open_path("past", "book.xlsx")
    assert "hides 1 row" in user.page_text
    user.fill_in({"Hidden rows": "Leave"})
    assert "has 9 rows" in user.page_text
    user.fill_in({"Hidden rows": "Read"})
    assert "has 10 rows" in user.page_text
