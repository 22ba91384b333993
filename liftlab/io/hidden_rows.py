"""Find the rows that a sheet hides, by a filter or by hand. Calamine does not report them."""

import io
import re
import zipfile
from pathlib import PurePosixPath
from typing import IO
from xml.etree import ElementTree

_XLSX_WORKBOOK = "xl/workbook.xml"
_XLSX_RELATIONSHIPS = "xl/_rels/workbook.xml.rels"
_ODS_CONTENT = "content.xml"
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# A prefilter, because parsing a sheet's XML in Python takes longer than reading the sheet.
_HIDDEN_ATTRIBUTES = (re.compile(rb"hidden=.[1t]"), re.compile(rb"table:visibility=.[fc]"))
_BLOCK_BYTES = 2**20
_OVERLAP_BYTES = 20  # so that an attribute that spans two blocks is still matched


def find_hidden_rows(data: bytes, sheet_name: str, row_count: int) -> list[int]:
    """Return the 1-based numbers, up to `row_count`, of an .xlsx or .ods sheet's hidden rows."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return []
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        member = _find_sheet_member(archive, sheet_name)
        if member is None:
            return []
        with archive.open(member) as xml:
            if not _has_hidden_attribute(xml):
                return []
        with archive.open(member) as xml:
            if member == _ODS_CONTENT:
                return _parse_ods_rows(xml, sheet_name, row_count)
            return [number for number in _parse_xlsx_rows(xml) if number <= row_count]


def _find_sheet_member(archive: zipfile.ZipFile, sheet_name: str) -> str | None:
    members = archive.namelist()
    if _XLSX_WORKBOOK not in members:
        return _ODS_CONTENT if _ODS_CONTENT in members else None
    relationships = ElementTree.fromstring(archive.read(_XLSX_RELATIONSHIPS))
    targets = {item.get("Id"): item.get("Target", "") for item in relationships}
    for sheet in ElementTree.fromstring(archive.read(_XLSX_WORKBOOK)).iterfind(".//{*}sheet"):
        if sheet.get("name") == sheet_name:
            sheet_id = next(value for key, value in sheet.items() if key.endswith("}id"))
            member = str(PurePosixPath("/xl") / targets[sheet_id]).lstrip("/")
            return member if member in members else None
    return None


def _has_hidden_attribute(xml: IO[bytes]) -> bool:
    overlap = b""
    while block := xml.read(_BLOCK_BYTES):
        if any(pattern.search(overlap + block) for pattern in _HIDDEN_ATTRIBUTES):
            return True
        overlap = block[-_OVERLAP_BYTES:]
    return False


def _parse_xlsx_rows(xml: IO[bytes]) -> list[int]:
    hidden_rows = []
    row_number = 0
    for _, element in ElementTree.iterparse(xml):
        if element.tag.endswith("}row"):
            row_number = int(element.get("r", row_number + 1))
            if element.get("hidden") in ("1", "true"):
                hidden_rows.append(row_number)
            element.clear()
    return hidden_rows


def _parse_ods_rows(xml: IO[bytes], sheet_name: str, row_count: int) -> list[int]:
    hidden_rows: list[int] = []
    row_number = 1
    for _, element in ElementTree.iterparse(xml):
        if element.tag == f"{_ODS_TABLE}table-row":
            stop = row_number + int(element.get(f"{_ODS_TABLE}number-rows-repeated", 1))
            if element.get(f"{_ODS_TABLE}visibility") in ("filter", "collapse"):
                hidden_rows.extend(range(row_number, min(stop, row_count + 1)))
            row_number = stop
            element.clear()
        elif element.tag == f"{_ODS_TABLE}table":
            if element.get(f"{_ODS_TABLE}name") == sheet_name:
                return hidden_rows
            hidden_rows = []
            row_number = 1
    return []
