"""Split a CSV or TSV file into columns of strings."""

import csv
import io
from collections import Counter
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from liftlab.formats import format_quantity
from liftlab.io.cell_search import may_contain
from liftlab.io.delimited import (
    SAMPLE_LENGTH,
    detect_delimiter,
    make_row_reader,
    split_lines,
    transcode_to_utf8,
)
from liftlab.io.header_detection import HEADER_SEARCH_ROW_COUNT, find_header_row
from liftlab.io.raw_columns import (
    NO_CUSTOMERS_MESSAGE,
    RawColumn,
    Rows,
    WarningCallback,
)
from liftlab.validation.errors import InputError

_BLOCK_BYTES = 2**22  # PyArrow parses in blocks, and a row must fit in one
_DOS_END_OF_FILE = "\x1a"
_UNCLOSED_QUOTE_MESSAGE = (
    'A cell opens a quote (") and never closes it, which hides the rows below.'
)


class CsvContents(NamedTuple):
    leading_rows: Rows  # the title rows, then the header
    columns: list[RawColumn]
    delimiter: str
    malformed_rows: dict[int, str]  # an error message for each row number of the wrong width


class _Layout(NamedTuple):
    delimiter: str
    leading_rows: Rows
    column_count: int
    data_offset: int  # in bytes, of the first row below the header


def read_csv(
    data: bytes,
    encoding: str | None,
    delimiter: str | None,
    header: int | None,
    on_warning: WarningCallback,
) -> CsvContents:
    """Parse `data`, detecting each of `encoding`, `delimiter` and `header` that is None."""
    utf8 = transcode_to_utf8(data, encoding, on_warning)
    delimiter = delimiter or detect_delimiter(_decode_sample(utf8))
    if delimiter == " ":
        # PyArrow cannot treat a run of spaces as one delimiter.
        utf8 = _convert_spaces_to_tabs(utf8.decode()).encode()
    layout = _detect_layout(utf8, "\t" if delimiter == " " else delimiter, header)
    columns, malformed_rows = _read_columns(utf8, layout, on_warning)
    raw_columns = [RawColumn(cells) for cells in columns]
    return CsvContents(layout.leading_rows, raw_columns, delimiter, malformed_rows)


def _decode_sample(utf8: bytes) -> str:
    return utf8[:SAMPLE_LENGTH].decode(errors="ignore")  # the slice may end inside a character


def _convert_spaces_to_tabs(text: str) -> str:
    lines = (line.strip() + "\n" for line in split_lines(text))
    output = io.StringIO()
    try:
        csv.writer(output, delimiter="\t").writerows(make_row_reader(lines, " "))
    except csv.Error:
        raise InputError(_UNCLOSED_QUOTE_MESSAGE) from None
    return output.getvalue()


def _detect_layout(utf8: bytes, delimiter: str, header: int | None) -> _Layout:
    lines = split_lines(_decode_sample(utf8))
    reader = make_row_reader(lines, delimiter)
    rows = []
    line_counts = [0]  # item n counts the lines in the first n rows, as a cell can span lines
    for row in islice(reader, HEADER_SEARCH_ROW_COUNT + (header or 0)):
        rows.append(row)
        line_counts.append(reader.line_num)

    header = find_header_row(rows, header)
    leading_rows = rows[:header]
    width_counts = Counter(len(row) for row in rows[header:] if "".join(row).strip())
    if not width_counts:
        raise InputError(NO_CUSTOMERS_MESSAGE)
    if leading_rows and len(leading_rows[-1]) in width_counts:
        column_count = len(leading_rows[-1])
    else:
        # A trailing delimiter can give the data rows one cell more than the header.
        column_count = width_counts.most_common(1)[0][0]

    text_offset = utf8.index(lines[0].encode())  # after any byte-order mark
    leading_text = "".join(lines[: line_counts[header]])
    return _Layout(delimiter, leading_rows, column_count, text_offset + len(leading_text.encode()))


def _read_columns(
    utf8: bytes, layout: _Layout, on_warning: WarningCallback
) -> tuple[list[pa.ChunkedArray], dict[int, str]]:
    has_quotes = utf8.find(b'"', layout.data_offset) >= 0
    invalid_rows: list[pyarrow.csv.InvalidRow] = []

    def skip_row(row: pyarrow.csv.InvalidRow) -> str:
        invalid_rows.append(row)
        return "skip"

    try:
        columns = _parse_with_pyarrow(utf8, layout, has_quotes)
    except pa.ArrowInvalid:
        try:
            columns = _parse_with_pyarrow(utf8, layout, has_quotes, skip_row)
        except pa.ArrowInvalid:
            raise InputError(_UNCLOSED_QUOTE_MESSAGE) from None
        columns = _insert_invalid_rows(columns, invalid_rows, layout.delimiter)
    malformed_rows = _describe_invalid_rows(invalid_rows, layout)
    if not has_quotes:
        return columns, malformed_rows
    if _ends_inside_quotes(utf8, layout, columns[-1]):
        raise InputError(_UNCLOSED_QUOTE_MESSAGE)
    for cells in columns:
        _warn_about_merged_rows(cells, layout, on_warning)
    return [_strip_quotes(cells) for cells in columns], malformed_rows


def _parse_with_pyarrow(
    utf8: bytes,
    layout: _Layout,
    has_quotes: bool,
    on_invalid_row: Callable[[pyarrow.csv.InvalidRow], str] | None = None,
) -> list[pa.ChunkedArray]:
    names = [str(index) for index in range(layout.column_count)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(memoryview(utf8)[layout.data_offset :]),
        pyarrow.csv.ReadOptions(
            column_names=names,
            use_threads=on_invalid_row is None,  # row numbers are known only on one thread
            block_size=_BLOCK_BYTES,
        ),
        pyarrow.csv.ParseOptions(
            delimiter=layout.delimiter,
            newlines_in_values=has_quotes,
            ignore_empty_lines=False,
            invalid_row_handler=on_invalid_row,
        ),
        pyarrow.csv.ConvertOptions(
            check_utf8=False, column_types=dict.fromkeys(names, pa.string())
        ),
    )
    return table.columns


def _insert_invalid_rows(
    columns: list[pa.ChunkedArray], invalid_rows: list[pyarrow.csv.InvalidRow], delimiter: str
) -> list[pa.ChunkedArray]:
    """Insert the rows of the wrong width where the file has them, fitted to `columns`."""
    last_index = len(columns) - 1
    fitted_rows = []
    for row in invalid_rows:
        try:
            cells = next(make_row_reader([row.text.strip(_DOS_END_OF_FILE)], delimiter), [])
        except csv.Error:
            raise InputError(_UNCLOSED_QUOTE_MESSAGE) from None
        cells += [""] * (last_index - len(cells))
        fitted_rows.append(
            [*cells[:last_index], delimiter.join(cells[last_index:]).strip(delimiter)]
        )

    valid_count = len(columns[0])
    positions = [row.number - 1 - count for count, row in enumerate(invalid_rows)]
    order = np.insert(np.arange(valid_count), positions, valid_count + np.arange(len(positions)))
    return [
        pa.chunked_array([*cells.chunks, pa.array(new_cells, pa.string())]).take(order)
        for cells, new_cells in zip(columns, zip(*fitted_rows, strict=True), strict=True)
    ]


def _describe_invalid_rows(
    invalid_rows: list[pyarrow.csv.InvalidRow], layout: _Layout
) -> dict[int, str]:
    """Return an error message by row number, for use if the row is not part of a footer."""
    messages = {}
    for row in invalid_rows:
        row_number = row.number + len(layout.leading_rows)
        messages[row_number] = (
            f"Row {row_number:,} has {format_quantity(row.actual_columns, 'cell')} where "
            f"{row.expected_columns} are expected: {row.text[:80]!r}. Look for a stray "
            f"{layout.delimiter!r} or quote."
        )
        if row.text.count('"') % 2 == 1 and "\n" in row.text:
            raise InputError(messages[row_number])  # it has absorbed the rows below it
    return messages


def _ends_inside_quotes(utf8: bytes, layout: _Layout, last_column: pa.ChunkedArray) -> bool:
    """PyArrow accepts an unclosed quote in the last column, and reads the rest as one cell."""
    if len(last_column) == 0 or "\n" not in last_column[-1].as_py():
        return False
    has_unpaired_quote = utf8.count(b'"', layout.data_offset) % 2 == 1
    return has_unpaired_quote and not utf8.rstrip().endswith(b'"')


def _warn_about_merged_rows(
    cells: pa.ChunkedArray, layout: _Layout, on_warning: WarningCallback
) -> None:
    """Warn if two stray quotes seem to have merged several rows into one of `cells`."""
    if not may_contain(cells, "\n"):
        return
    # Such a cell contains exactly one row's delimiters for each line break.
    multiline_cells = cells.filter(pc.match_substring(cells, "\n"))
    line_break_counts = pc.count_substring(multiline_cells, "\n")
    delimiter_counts = pc.count_substring(multiline_cells, layout.delimiter)
    is_merged = pc.equal(delimiter_counts, pc.multiply(line_break_counts, layout.column_count - 1))
    merged_cells = multiline_cells.filter(is_merged)
    if len(merged_cells):
        on_warning(
            f"One cell has several lines: {merged_cells[0].as_py()!r:.80}. If they are "
            "customers, remove the stray quote before them."
        )


def _strip_quotes(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Remove quotes that follow a space, which PyArrow reads as part of the text."""
    if not may_contain(cells, '"'):
        return cells
    return pc.replace_substring_regex(cells, r'^ +"(.*)" *$', r"\1")
