"""Name and trim the columns of a file, and drop the rows that are not customers."""

from collections.abc import Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from liftlab.formats import format_quantity
from liftlab.io.cell_search import NULL_STRING, iter_data_buffers, may_contain
from liftlab.io.escaped_cells import unescape_cells
from liftlab.io.raw_columns import RawColumn, Rows, WarningCallback, map_in_threads
from liftlab.io.row_selection import RowOptions, RowSelector
from liftlab.validation.errors import InputError

_ASCII_WHITESPACE = " \t\r\n"
_UNICODE_WHITESPACE = "\xa0\u200b\u202f\ufeff"  # no-break and zero-width spaces


def clean_table(
    leading_rows: Rows,
    columns: list[RawColumn],
    row_options: RowOptions,
    on_warning: WarningCallback,
    hidden_rows: Sequence[int] = (),
    malformed_rows: Mapping[int, str] | None = None,
) -> dict[str, RawColumn]:
    """Return the customer rows of `columns` by name, trimmed, with null for an empty cell.

    `leading_rows` are the title rows and then the header, or empty if there is no header.
    The list `columns` is emptied, so that each untrimmed column can be freed.
    """
    column_count = len(columns)
    names = _extract_column_names(leading_rows, on_warning) if leading_rows else [""] * column_count
    if any(names[column_count:]):
        raise InputError(
            f"There are {len(names)} column names, but the rows have {column_count} cells."
        )
    untrimmed_columns = (columns.pop(0) for _ in range(column_count))
    table = _name_columns(names, map_in_threads(_trim_column, untrimmed_columns))
    selector = RowSelector(table, len(leading_rows) + 1, row_options, on_warning)
    selector.drop_non_data_rows(hidden_rows, malformed_rows or {})
    return table


def _extract_column_names(leading_rows: Rows, on_warning: WarningCallback) -> list[str]:
    """Return the last of `leading_rows`, and warn about the title rows above it."""
    *title_rows, names = [[" ".join(cell.split()) for cell in row] for row in leading_rows]
    title_rows = [row for row in title_rows if any(row)]
    if title_rows:
        example = " ".join(filter(None, title_rows[0]))
        on_warning(
            f"Left out {format_quantity(len(title_rows), 'row')} above the column names: "
            f"{example!r:.60}."
        )
    return names


def _trim_column(column: RawColumn) -> RawColumn:
    cells = column.text
    if may_contain(cells, _ASCII_WHITESPACE) or not all(
        buffer.isascii() for buffer in iter_data_buffers(cells)
    ):
        cells = pc.utf8_trim(cells, _ASCII_WHITESPACE + _UNICODE_WHITESPACE)
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.combine_chunks()
    if column.stored_values is None:  # a workbook stores text as text, with no escapes
        cells = unescape_cells(cells)
    is_empty = pc.equal(cells, "")
    if is_empty.true_count:
        cells = pc.if_else(is_empty, NULL_STRING, cells)
    return RawColumn(cells, column.stored_values)


def _name_columns(names: list[str], columns: list[RawColumn]) -> dict[str, RawColumn]:
    """Pair `columns` with `names`. A column with neither a name nor a value is dropped."""
    table: dict[str, RawColumn] = {}
    for index, column in enumerate(columns):
        name = names[index] if index < len(names) else ""
        if name in table:
            raise InputError(f"Two columns are called {name!r}. Rename one of them.")
        if not name and column.text.null_count == len(column.text):
            continue
        if index >= len(names):
            raise InputError(
                f"The rows have more cells than the {len(names)} column names. Look for a "
                "missing name, or for commas inside unquoted numbers or text."
            )
        table[name or f"column {index + 1}"] = column
    return table
