from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pandas as pd
import pytest

import liftlab as ll
from tests.io.builders import build_workbook, export_excel_rows, parse_csv


def test_values_keep_their_type(tmp_path):
    row = [pd.Timestamp("1900-01-01"), date(2024, 3, 1), Decimal("1.50"), 279583123456, 10**16]
    expected_row = (datetime(1900, 1, 1), datetime(2024, 3, 1), 1.5, 279583123456, str(10**16))
    assert export_excel_rows(pd.DataFrame([row]), tmp_path) == [expected_row]
    assert openpyxl.load_workbook(tmp_path / "list.xlsx").active["D2"].number_format == "0"


def test_text_is_never_stored_as_a_formula_link_or_number(tmp_path):
    texts = ["=1+1", "{=1+1}", "<r>x</r>", "http://a.example", "007"]
    path = ll.save_list(pd.DataFrame({"=name": texts}), tmp_path / "list.xlsx")
    cells = openpyxl.load_workbook(path).active["A"]
    assert [cell.value for cell in cells] == ["=name", *texts]
    assert {cell.data_type for cell in cells} == {"s"}


@pytest.mark.parametrize(
    ("text", "options", "expected_value", "expected_format"),
    [
        ("$1,234.50", {}, 1234.5, '"$"#,##0.00'),
        ("($5.00)", {}, -5, '"$"0.00'),
        ("$0.00", {}, 0, '"$"0.00'),
        ("1.234,50", {}, 1234.5, "#,##0.00"),
        ("1 234,50 €", {}, 1234.5, '#\\ ##0.00" €"'),
        ("kr.5", {}, 5, '"kr."0'),
        ("1,234", {"decimal": "."}, 1234, "#,##0"),
        ("1,234", {"decimal": ","}, 1.234, "0.000"),
        ("12%", {}, 0.12, "0%"),
        ("-7.5%", {}, -0.075, "0.0%"),
        ("12.10", {}, 12.1, "0.00"),
        ("1.5e-7", {}, 1.5e-7, "General"),
        ("0.30000000000000004", {}, 0.1 + 0.2, "General"),
        ("45 kg", {"kinds": {"x": "number"}}, 45, '0" kg"'),
        ("24-Jun-22", {}, datetime(2022, 6, 24), "yyyy-mm-dd"),
        ("01/02/2025", {"day_first": True}, datetime(2025, 2, 1), "yyyy-mm-dd"),
        ("01/02/2025", {"day_first": False}, datetime(2025, 1, 2), "yyyy-mm-dd"),
        ("13/2/2025 9:05", {}, datetime(2025, 2, 13, 9, 5), "yyyy-mm-dd hh:mm:ss"),
        ("00037", {}, "00037", "General"),
        ("24 Jun 1850", {}, "24 Jun 1850", "General"),
        ("12345678901234567", {"kinds": {"x": "number"}}, "12345678901234567", "General"),
    ],
)
def test_raw_cell_is_stored_as_its_parsed_value(
    tmp_path, text, options, expected_value, expected_format
):
    file = parse_csv(f"name|x / Ann|{text} / Bob|{text}", delimiter="|", header=1, **options)
    path = ll.save_list(file.raw_table, tmp_path / "list.xlsx")
    cell = openpyxl.load_workbook(path).active["B2"]
    assert (cell.value, cell.number_format) == (expected_value, expected_format)
    if not isinstance(expected_value, str):
        assert ll.read_customers(path)["x"][0] == expected_value


def test_parsed_values_follow_sorted_and_edited_rows(tmp_path):
    text = "name,spent / Ann,$1.50 / Bob,unknown / Cy, / Di,$4.00 / Ed,$3.00"
    raw_table = parse_csv(text, kinds={"spent": "number"}).raw_table
    raw_table.loc[3, "spent"] = "refunded"
    rows = export_excel_rows(raw_table.iloc[::-1].reset_index(drop=True), tmp_path)
    assert [spent for _, spent in rows] == [3, "refunded", None, "unknown", 1.5]


def test_text_among_a_workbooks_numbers_is_stored_as_a_number(tmp_path):
    cells = [["name", "spent"], ["Ann", 2.5], ["Bob", "$3.50"], ["Cy", "n/a"]]
    build_workbook(cells).save(tmp_path / "customers.xlsx")
    raw_table = ll.read_customers(tmp_path / "customers.xlsx", as_written=True)
    rows = export_excel_rows(raw_table, tmp_path)
    assert [spent for _, spent in rows] == [2.5, 3.5, "n/a"]


def test_one_files_date_order_is_not_applied_to_another(tmp_path):
    text = "name,date / Ann,01/02/2025"
    tables = [parse_csv(text, day_first=day_first).raw_table for day_first in (True, False)]
    assert export_excel_rows(pd.concat(tables), tmp_path) == [("Ann", "01/02/2025")] * 2
