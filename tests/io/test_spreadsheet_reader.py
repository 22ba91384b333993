import io
import zipfile

import pytest

from liftlab.io import spreadsheet_reader
from liftlab.io.customers import parse_customer_file
from liftlab.validation.errors import InputError
from tests.io.builders import (
    EXPECTED_COLUMNS,
    build_workbook,
    export_excel_rows,
    serialize_workbook,
)


def parse_workbook(workbook, **options):
    return parse_customer_file("customers.xlsx", serialize_workbook(workbook), **options)


@pytest.fixture
def workbook():
    """The sample customers under a title, with a zero-padded id and an amount stored as text."""
    rows = zip(*EXPECTED_COLUMNS.values(), strict=True)
    workbook = build_workbook([["Spring mailing"], [], list(EXPECTED_COLUMNS), *rows])
    workbook.active["A4"] = 37
    workbook.active["A4"].number_format = "00000"
    workbook.active["C5"] = "$1,251.46"
    return workbook


def test_only_sheet_is_read(workbook):
    file = parse_workbook(workbook)
    assert file.table.to_dict("list") == EXPECTED_COLUMNS
    assert file.sheet_names == ["Sheet"]


def test_several_sheets_need_the_sheet_option(workbook):
    workbook.copy_worksheet(workbook.active)
    with pytest.raises(InputError, match="Several sheets"):
        parse_workbook(workbook)
    assert parse_workbook(workbook, sheet="Sheet").table.to_dict("list") == EXPECTED_COLUMNS


@pytest.mark.parametrize("decimal", [None, ","])
def test_stored_numbers_are_not_parsed_from_text(decimal):
    workbook = build_workbook([["a", "b"], [1.234, "12,50"], ["n/a", "1,5"], [2.125, 1.125]])
    file = parse_workbook(workbook, decimal=decimal)
    assert file.table.fillna(0).to_dict("list") == {"a": [1.234, 0, 2.125], "b": [12.5, 1.5, 1.125]}
    assert file.raw_table["a"].tolist() == [1.234, "n/a", 2.125]


def test_zero_padding_formats_apply_only_to_ids(tmp_path):
    rows = [["months", "postcode"], [7, 2134], [12, 21341234]]
    file = parse_workbook(build_workbook(rows, A="00", B=r"[<=99999]00000;00000\-0000"))
    assert file.table["months"].sum() == 19
    assert export_excel_rows(file.raw_table, tmp_path) == [(7, "02134"), (12, "02134-1234")]


def test_distant_cell_is_rejected_before_the_sheet_is_loaded(workbook, monkeypatch):
    workbook.active["BZ1000000"] = 1
    monkeypatch.setattr(spreadsheet_reader, "CalamineWorkbook", None)  # loading would now fail
    with pytest.raises(InputError, match="spans more than"):
        parse_workbook(workbook)


def test_invalid_cell_reference_is_an_input_error():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", '<c r="AAAAA1"><v>1</v></c>')
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        parse_customer_file("customers.xlsx", buffer.getvalue())
