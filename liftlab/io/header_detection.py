"""Find the header row of a table that may have title rows above it."""

import re
from collections import Counter

from liftlab.io.raw_columns import NO_CUSTOMERS_MESSAGE, Rows
from liftlab.validation.column_kinds import DATE_PATTERN
from liftlab.validation.errors import InputError
from liftlab.validation.number_parser import parse_number

HEADER_SEARCH_ROW_COUNT = 200  # the leading rows that a reader passes to find_header_row
_MAX_TITLE_ROWS = 10  # wide rows that may precede the header
_COMPARISON_ROW_COUNT = 20  # data rows that a candidate header is compared with
_MAX_SPLIT_ROW_SHARE = 0.25
_EMAIL_HEADER_PATTERN = "(?i)e-?mail([ _]?address)?"
_YEAR_PATTERN = r"\s*(19|20)\d\d\s*"


def find_header_row(rows: Rows, header: int | None) -> int:
    """Return the 1-based number of the header row, or the user's `header` if it is not None.

    The header is the first row that has about as many non-empty cells as the rows below it.
    """
    if header is not None:
        if header >= len(rows):
            raise InputError(f"There are no customers under row {header:,}.", error_code="header")
        return header

    nonempty_cells = {}
    for index, row in enumerate(rows):
        cells = [cell for cell in row if cell.strip()]
        if cells:
            nonempty_cells[index] = cells
    # A comma in a title or a footer can split a few rows of a single column.
    wide_count = sum(len(rows[index]) > 1 for index in nonempty_cells)
    is_single_column = wide_count < _MAX_SPLIT_ROW_SHARE * len(nonempty_cells)
    if is_single_column and (email_header := _find_email_header(nonempty_cells)) is not None:
        return email_header
    if len(nonempty_cells) < 2:
        raise InputError(NO_CUSTOMERS_MESSAGE)

    header_index = min(nonempty_cells) if is_single_column else _find_first_full_row(nonempty_cells)
    header_row = rows[header_index]
    row_number = header_index + 1
    data_rows = [
        rows[index]
        for index in nonempty_cells
        if index > header_index and rows[index] != header_row
    ]
    if _is_data_row(header_row, data_rows[:_COMPARISON_ROW_COUNT]):
        raise InputError(
            f"Row {row_number} should name the columns, but it looks like a customer: "
            f"{', '.join(nonempty_cells[header_index]):.80}.",
            error_code="header",
            hint="If the file has no header row, pass header=0. If this row is the header, pass "
            f"header={row_number}.",
            choices=(0, row_number),
        )
    return row_number


def _find_email_header(nonempty_cells: dict[int, list[str]]) -> int | None:
    """Return the header's row number in a list of e-mail addresses, or None for another list.

    The header is the row above the first address, and the number is 0 if there is no such row.
    """
    row_number = 0
    is_named = False  # the rows below a header such as "Email" are mistyped addresses
    for index, cells in nonempty_cells.items():
        if classify_cell(cells[0]) == "email":
            return row_number
        if not is_named:
            row_number = index + 1
            is_named = re.fullmatch(_EMAIL_HEADER_PATTERN, cells[0].strip()) is not None
        if index >= _MAX_TITLE_ROWS:
            break
    return None


def _find_first_full_row(nonempty_cells: dict[int, list[str]]) -> int:
    """Return the index of the first row that is nearly as full as the typical row."""
    widths = {index: len(cells) for index, cells in nonempty_cells.items()}
    # Reversed, so that the lower rows win a tie against the titles.
    width_counts = Counter(width for width in reversed(widths.values()) if width > 1)
    typical_width = width_counts.most_common(1)[0][0] if width_counts else 1
    best_index, *candidates = [
        index for index, width in widths.items() if width > typical_width / 2
    ]
    # A title that contains commas can be nearly as wide as the table.
    for index in candidates[:_MAX_TITLE_ROWS]:
        if widths[best_index] >= typical_width:
            break
        has_numbers = any(map(_is_non_year_number, nonempty_cells[index]))
        if widths[index] > widths[best_index] and not has_numbers:
            best_index = index
    return best_index


def _is_non_year_number(cell: str) -> bool:
    """Years are excluded because they are plausible column names."""
    return parse_number(cell) is not None and not re.fullmatch(_YEAR_PATTERN, cell)


def classify_cell(cell: str) -> str | None:
    """Return a format that `cell` would share with others in its column, or None for free text."""
    cell = cell.strip().lower()
    if _is_non_year_number(cell):
        return "number"
    if re.match(DATE_PATTERN, cell):
        return "date"
    if cell in ("yes", "no", "true", "false"):
        return "boolean"
    if re.fullmatch(r"\S+@\S+", cell):
        return "email"
    if re.fullmatch(r"[a-z]+-?\d\d+", cell):
        return re.sub(r"\d", "0", cell)  # the shape of an id: c017 gives c000
    return None


def _is_data_row(row: list[str], rows_below: Rows) -> bool:
    """Return whether `row` resembles `rows_below` too closely to be their header."""
    cells_and_columns = []
    for index, cell in enumerate(row):
        if cell.strip():
            column = [other[index] for other in rows_below if index < len(other)]
            cells_and_columns.append((cell, column))

    for cell, column in cells_and_columns:
        cell_format = classify_cell(cell)
        if cell_format and cell_format in map(classify_cell, column):
            return True
    # Ids that count up from 2001 look like years, which classify_cell ignores.
    first_cell, first_column = cells_and_columns[0]
    if all(map(parse_number, [first_cell, *first_column])):
        return True
    repeated_count = sum(cell in column for cell, column in cells_and_columns)
    return repeated_count > 1
