"""Read the columns of an Excel or OpenDocument sheet."""

import io
import re
import warnings
import zipfile
from itertools import zip_longest
from typing import IO, NamedTuple
from xml.etree.ElementTree import ParseError

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from liftlab.formats import format_list
from liftlab.io import size_limit
from liftlab.io.header_detection import HEADER_SEARCH_ROW_COUNT, find_header_row
from liftlab.io.hidden_rows import find_hidden_rows
from liftlab.io.raw_columns import (
    NO_CUSTOMERS_MESSAGE,
    RawColumn,
    Rows,
    format_cell,
    normalize_cell,
)
from liftlab.validation.column_kinds import is_id_name
from liftlab.validation.errors import InputError

_MAX_CELL_COUNT = 50_000_000
_STYLES_MEMBER = "xl/styles.xml"
_XML_BLOCK_BYTES = 2**20
_XML_OVERLAP_BYTES = 200  # so that a tag that spans two blocks is still matched
# The column letters and the row number in the opening tag of a non-empty cell.
_CELL_TAG = re.compile(rb'[<:]c (?:[^>]* )?r="([A-Z]+)([0-9]+)"[^>/]*>')

# A number format that only pads digits, such as 00000 or 000-00-0000.
_PADDING_FORMAT = re.compile(r'(\[<=\d+\]|[-\\ ;()]|"[A-Z-]+"(?=0)|0)*00')
# A prefilter on styles.xml, which saves opening most workbooks a second time with openpyxl.
_PADDING_FORMAT_CODE = re.compile(rb'formatCode="[^".#]*00')
_MIN_ID_FORMAT_DIGITS = 4  # a shorter format, such as 00, also pads ordinary numbers


class SheetContents(NamedTuple):
    leading_rows: Rows  # the title rows, then the header
    columns: list[RawColumn]
    sheet_names: list[str]  # of all the sheets that hold a table
    hidden_rows: list[int]  # 1-based row numbers


def read_spreadsheet(data: bytes, sheet_name: str | None, header: int | None) -> SheetContents:
    """Read the sheet `sheet_name` of a workbook, or else its only sheet that holds a table."""
    try:
        styles_xml = _check_archive_and_read_styles(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet, sheet_names = _select_sheet(workbook, sheet_name)
        _check_cell_count((sheet.total_height + 1) * (sheet.total_width + 1))
        rows = sheet.to_python(skip_empty_area=False)
        hidden_rows = find_hidden_rows(data, sheet.name, len(rows))
    except (CalamineError, zipfile.BadZipFile, ParseError) as error:
        raise _make_workbook_error(error) from None
    sheet_name = sheet.name
    del workbook, sheet  # free Calamine's copy of the cells

    sample_size = HEADER_SEARCH_ROW_COUNT + (header or 0)
    sample_rows = [list(map(format_cell, row)) for row in rows[:sample_size]]
    header = find_header_row(sample_rows, header)
    padding_formats = {}
    if _PADDING_FORMAT_CODE.search(styles_xml):
        padding_formats = _read_padding_formats(data, sheet_name, first_row=header + 1)

    columns = []
    for index, cells in enumerate(zip_longest(*rows[header:], fillvalue="")):
        values = [normalize_cell(cell) for cell in cells]
        # An id can be stored as 37 and only displayed as 00037.
        number_format = padding_formats.get(index)
        if number_format:
            has_id_name = header > 0 and is_id_name(sample_rows[header - 1][index])
            if has_id_name or number_format.count("0") >= _MIN_ID_FORMAT_DIGITS:
                values = [_apply_padding_format(value, number_format) for value in values]
        text = pa.array(map(format_cell, values), pa.string())
        columns.append(RawColumn(text, np.array(values, dtype=object)))
    return SheetContents(sample_rows[:header], columns, sheet_names, hidden_rows)


def _make_workbook_error(cause: Exception) -> InputError:
    return InputError(
        f"The file cannot be read as a workbook ({cause}). Open it in Excel, remove any "
        "password, and save it again as .xlsx."
    )


def _check_archive_and_read_styles(data: bytes) -> bytes:
    """Check the size of a zipped workbook. Return its styles.xml, or b"" if it has none."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return b""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > size_limit.MAX_FILE_BYTES:
            raise InputError(
                f"The workbook is too large: over {size_limit.MAX_FILE_BYTES / 1e9:g} GB "
                "uncompressed. Save the customers' sheet as CSV."
            )
        member_names = archive.namelist()
        for name in member_names:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                # Calamine allocates every cell up to the farthest, so check before it loads.
                with archive.open(name) as sheet_xml:
                    _check_cell_count(_count_spanned_cells(sheet_xml))
        return archive.read(_STYLES_MEMBER) if _STYLES_MEMBER in member_names else b""


def _count_spanned_cells(sheet_xml: IO[bytes]) -> int:
    """Return the size of the range from A1 to the last non-empty row and column."""
    from openpyxl.utils import column_index_from_string

    row_count = 0
    column_count = 0
    overlap = b""
    while block := sheet_xml.read(_XML_BLOCK_BYTES):
        references = _CELL_TAG.findall(overlap + block)
        overlap = block[-_XML_OVERLAP_BYTES:]
        if not references:
            continue
        _, last_row_number = references[-1]
        try:
            row_count = max(row_count, int(last_row_number))
            for letters in {letters for letters, _ in references}:
                column_count = max(column_count, column_index_from_string(letters.decode()))
        except ValueError as error:  # a cell reference outside any sheet
            raise _make_workbook_error(error) from None
    return row_count * column_count


def _check_cell_count(cell_count: int) -> None:
    if cell_count > _MAX_CELL_COUNT:
        raise InputError(
            f"A sheet spans more than {_MAX_CELL_COUNT:,} cells. Delete any stray cell far from "
            "the table, or save the customers' sheet as CSV."
        )


def _select_sheet(
    workbook: CalamineWorkbook, sheet_name: str | None
) -> tuple[CalamineSheet, list[str]]:
    """Return the sheet to read, and the names of all the sheets that hold a table."""
    if sheet_name is not None and sheet_name not in workbook.sheet_names:
        raise InputError(
            f"There is no sheet {sheet_name!r}. "
            f"The sheets are {format_list(workbook.sheet_names)}.",
            error_code="sheet",
            choices=workbook.sheet_names,
        )
    sheets = {}
    for metadata in workbook.sheets_metadata:
        if metadata.visible != SheetVisibleEnum.Visible and metadata.name != sheet_name:
            continue
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*load_merged_cells")  # merged ranges are not used
            sheet = workbook.get_sheet_by_name(metadata.name)
        if sheet.height > 1:
            sheets[metadata.name] = sheet
    # Beside a wider table, a single column is usually notes, so it is read only on request.
    table_sheet_names = [
        name for name, sheet in sheets.items() if sheet.width > 1 or name == sheet_name
    ] or list(sheets)
    if sheet_name is None and len(table_sheet_names) > 1:
        raise InputError(
            f"Several sheets hold a table: {format_list(table_sheet_names)}.",
            error_code="sheet",
            hint=f"Pass the one with the customers, as in sheet={table_sheet_names[0]!r}.",
            choices=table_sheet_names,
        )
    selected_sheet = sheets.get(sheet_name or next(iter(table_sheet_names), ""))
    if selected_sheet is None:
        raise InputError(NO_CUSTOMERS_MESSAGE)
    return selected_sheet, table_sheet_names


def _read_padding_formats(data: bytes, sheet_name: str, first_row: int) -> dict[int, str]:
    """Return the zero-padding number formats by column index. Calamine does not read formats."""
    import openpyxl

    try:
        sheet = openpyxl.load_workbook(io.BytesIO(data), read_only=True)[sheet_name]
        return {
            index: cell.number_format
            for row in sheet.iter_rows(first_row, first_row + HEADER_SEARCH_ROW_COUNT)
            for index, cell in enumerate(row)
            if _PADDING_FORMAT.fullmatch(cell.number_format or "")
        }
    except ValueError as error:  # openpyxl rejects some XML that Calamine accepts
        raise _make_workbook_error(error) from None


def _apply_padding_format(value: object, number_format: str) -> object:
    """Return a non-negative integer as Excel displays it, and any other `value` unchanged."""
    if type(value) is not int or value < 0:
        return value
    # The first section whose condition holds applies, as in [<=99999]00000;00000-0000.
    for section in number_format.split(";"):
        condition = re.match(r"\[<=(\d+)\]", section)
        if not condition or value <= int(condition[1]):
            break
    template = re.sub(r'\[.*?\]|[\\"]', "", section)
    prefix, *literals = template.split("0")  # one literal, usually "", follows each digit
    digits = str(value).zfill(len(literals))
    overflow_count = len(digits) - len(literals)
    pairs = zip(digits[overflow_count:], literals, strict=True)
    return prefix + digits[:overflow_count] + "".join(digit + literal for digit, literal in pairs)
