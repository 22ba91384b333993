"""Write a table as an .xlsx file in which no value changes and no text runs as a formula."""

from __future__ import annotations

import io
import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from liftlab.io.excel_number_formats import infer_number_format
from liftlab.io.parsed_values import get_parsed_values
from liftlab.validation.errors import InputError
from liftlab.validation.number_parser import EXPONENT_PATTERN

if TYPE_CHECKING:
    from xlsxwriter import Workbook
    from xlsxwriter.format import Format

# Excel's limits.
_MAX_DATA_ROWS = 1_048_575  # below the header
_MAX_COLUMNS = 16_384
_MAX_CELL_CHARACTERS = 32_767
_MAX_DIGITS = 15
_MIN_YEAR = 1900
_MIN_SCIENTIFIC_NOTATION = 1e11  # the General format displays 12 digits as 2.79583E+11

_EPOCH = datetime(1899, 12, 31)
_FALSE_LEAP_DAY_SERIAL = 60  # Excel counts a 29 February 1900, which did not exist
_DATE_FORMAT = "yyyy-mm-dd"
_DATETIME_FORMAT = "yyyy-mm-dd hh:mm:ss"

# Column widths, in characters.
_MIN_WIDTH = 12
_MAX_WIDTH = 40
_WIDTH_PADDING = 2
_WIDTH_SAMPLE_SIZE = 100

_NumericCell = tuple[float, str | None]  # the number, and its format unless that is General


def write_excel(table: pd.DataFrame, path: Path) -> None:
    """Write the columns of `table`, without its index, to one sheet.

    Text that `read_customers` parsed as a number or date is stored as that value.
    """
    import xlsxwriter

    row_count, column_count = table.shape
    if row_count > _MAX_DATA_ROWS or column_count > _MAX_COLUMNS:
        raise InputError(
            f"Excel holds {_MAX_DATA_ROWS:,} rows of {_MAX_COLUMNS:,} columns, but the table has "
            f"{row_count:,} rows of {column_count:,}. Save it as .csv."
        )
    # Built in memory, because XlsxWriter leaves its temporary files behind on a full disk.
    buffer = io.BytesIO()
    workbook = xlsxwriter.Workbook(buffer, {"nan_inf_to_errors": True, "in_memory": True})
    writer = _SheetWriter(workbook)
    for column_index, (name, values) in enumerate(table.items()):
        parsed_cells = _convert_parsed_values(get_parsed_values(table, column_index))
        writer.write_header(column_index, name, _compute_width(name, values, parsed_cells))
        writer.write_values(column_index, values, parsed_cells)
    workbook.close()
    path.write_bytes(buffer.getbuffer())


class _RoundTripFloat(float):
    """A float that keeps its 17th significant digit, which XlsxWriter's format would round."""

    __slots__ = ()

    def __format__(self, format_spec: str) -> str:
        return repr(self).removesuffix(".0").upper()


class _SheetWriter:
    """Adds a sheet to `workbook`, and writes each value with the matching Excel type."""

    def __init__(self, workbook: Workbook) -> None:
        self._workbook = workbook
        self._formats: dict[str | None, Format | None] = {None: None}
        self._sheet = workbook.add_worksheet("Mailing list")
        self._sheet.freeze_panes(1, 0)

    def write_header(self, column_index: int, name: object, width: int) -> None:
        self._write_text(0, column_index, str(name))
        self._sheet.set_column(column_index, column_index, width)

    def write_values(
        self, column_index: int, values: pd.Series, parsed_cells: dict[str, _NumericCell]
    ) -> None:
        cells = zip(values, values.notna(), strict=True)
        for row_index, (value, is_present) in enumerate(cells, start=1):
            if not is_present:
                continue
            if isinstance(value, bool | np.bool_):
                self._sheet.write_boolean(row_index, column_index, bool(value))
                continue
            cell = parsed_cells.get(value) if isinstance(value, str) else _convert_value(value)
            if cell is None:
                self._write_text(row_index, column_index, str(value))
            else:
                self._write_number(row_index, column_index, *cell)

    def _write_number(
        self, row_index: int, column_index: int, number: float, number_format: str | None
    ) -> None:
        if number_format not in self._formats:
            self._formats[number_format] = self._workbook.add_format({"num_format": number_format})
        self._sheet.write_number(row_index, column_index, number, self._formats[number_format])

    def _write_text(self, row_index: int, column_index: int, text: str) -> None:
        if len(text) > _MAX_CELL_CHARACTERS:
            raise InputError(
                f"Row {row_index:,} has a cell of {len(text):,} characters, but Excel holds "
                f"{_MAX_CELL_CHARACTERS:,}. Save the table as .csv."
            )
        if text.startswith("<r>"):
            # XlsxWriter would write this as raw XML. It escapes the fragments of a rich string.
            self._sheet.write_rich_string(row_index, column_index, text[0], text[1], text[2:])
        else:
            self._sheet.write_string(row_index, column_index, text)


def _compute_width(name: object, values: pd.Series, parsed_cells: dict[str, _NumericCell]) -> int:
    # Every parsed cell counts, because Excel displays a number that does not fit as ####.
    samples = [name, *values.iloc[:_WIDTH_SAMPLE_SIZE], *parsed_cells]
    if any(number_format == _DATETIME_FORMAT for _, number_format in parsed_cells.values()):
        samples.append(_DATETIME_FORMAT)
    max_length = max(len(str(cell)) for cell in samples)
    return min(max(max_length + _WIDTH_PADDING, _MIN_WIDTH), _MAX_WIDTH)


def _convert_parsed_values(values_by_text: dict[str, Any]) -> dict[str, _NumericCell]:
    """Return the cell for each text whose parsed value Excel can hold."""
    cells = {}
    for text, value in values_by_text.items():
        cell = _convert_value(value)
        if cell is None:
            continue
        if isinstance(value, date):
            cells[text] = cell
        elif abs(value) < 10**_MAX_DIGITS or re.search(EXPONENT_PATTERN, text):
            # A larger number that is written in full would lose digits.
            number, default_format = cell
            cells[text] = number, infer_number_format(text, value) or default_format
    return cells


def _convert_value(value: Any) -> _NumericCell | None:
    """Return the cell for a number or date, or None if `value` must be stored as text."""
    if _is_excel_number(value):
        is_large = _MIN_SCIENTIFIC_NOTATION <= abs(value) < 10**_MAX_DIGITS
        return _RoundTripFloat(value), "0" if is_large and value == int(value) else None
    if isinstance(value, date) and value.year >= _MIN_YEAR:
        time_of_day = value.time() if isinstance(value, datetime) else time.min
        serial = _compute_date_serial(datetime.combine(value, time_of_day))
        return serial, _DATE_FORMAT if time_of_day == time.min else _DATETIME_FORMAT
    return None


def _compute_date_serial(timestamp: datetime) -> float:
    days = (timestamp - _EPOCH) / timedelta(days=1)
    return days + 1 if days >= _FALSE_LEAP_DAY_SERIAL else days


def _is_excel_number(value: object) -> bool:
    """Return whether `value` is a float, or an exact number that loses no digit in Excel."""
    if isinstance(value, Decimal):
        digit_count = len(value.as_tuple().digits)
        return digit_count <= _MAX_DIGITS or Decimal(f"{value:.{_MAX_DIGITS}g}") == value
    if isinstance(value, int | np.integer):
        return abs(int(value)) < 10**_MAX_DIGITS
    return isinstance(value, float | np.floating)
