import io
import zipfile

import pytest

from liftlab.io.customers import parse_customer_file
from liftlab.io.hidden_rows import find_hidden_rows
from liftlab.validation.errors import InputError
from tests.io.builders import build_workbook, serialize_workbook

ADDRESSES = ["a@x.test", "b@x.test", "c@x.test"]


def parse_addresses(**options):
    """Read a workbook whose sheet "Filtered" hides row 3, and whose sheet "Sheet" hides none."""
    workbook = build_workbook([["email"], *([address] for address in ADDRESSES)])
    sheet = workbook.copy_worksheet(workbook.active)
    sheet.title = "Filtered"
    sheet.row_dimensions[3].hidden = True
    file = parse_customer_file("list.xlsx", serialize_workbook(workbook), **options)
    return file.raw_table["email"].tolist()


def test_hidden_rows_need_an_option():
    with pytest.raises(InputError, match=r"hides 1 row.*row 3 \('b@x.test'\)") as raised:
        parse_addresses(sheet="Filtered")
    assert raised.value.error_code == "include_hidden"
    assert parse_addresses(sheet="Filtered", include_hidden=False) == ["a@x.test", "c@x.test"]
    assert parse_addresses(sheet="Filtered", include_hidden=True) == ADDRESSES
    assert parse_addresses(sheet="Filtered", include_hidden=False, keep_rows=[3]) == ADDRESSES


def test_hidden_rows_of_another_sheet_are_ignored():
    assert parse_addresses(sheet="Sheet") == ADDRESSES


def test_repeated_opendocument_rows_are_counted():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(
            "content.xml",
            '<root xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0">'
            '<table:table table:name="A"><table:table-row table:visibility="filter"/></table:table>'
            '<table:table table:name="B"><table:table-row table:number-rows-repeated="2"/>'
            '<table:table-row table:visibility="filter" table:number-rows-repeated="999"/>'
            "</table:table></root>",
        )
    assert find_hidden_rows(buffer.getvalue(), "B", row_count=4) == [3, 4]
