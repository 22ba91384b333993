"""Read a user's customer file: CSV, TSV, Excel, OpenDocument or Parquet.

The format readers are imported on first use, so that `import liftlab` does not wait for them.
"""

from __future__ import annotations

import gzip
import io
import os
import re
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple, get_args

import pandas as pd

from liftlab.io import size_limit
from liftlab.io.parsed_values import attach_parsed_values
from liftlab.io.saving import parse_path
from liftlab.validation.arguments import check_choice
from liftlab.validation.column_kinds import ColumnKind
from liftlab.validation.columns import require_columns
from liftlab.validation.errors import InputError

if TYPE_CHECKING:
    from liftlab.io.raw_columns import RawColumn, WarningCallback
    from liftlab.io.row_selection import RowOptions

_PARQUET_SUFFIXES = (".parquet", ".pq")
_SPREADSHEET_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".gz", "")
_DELIMITER_PATTERN = r"[\t !#-~]"  # a tab, or a printable ASCII character other than the quote
# Excel saves with semicolons in the locales that have a decimal comma.
_DECIMAL_BY_DELIMITER = {",": ".", ";": ","}


@dataclass(frozen=True)
class CustomerFile:
    """A parsed file: `table` is typed, for calculations, and `raw_table` is for exports."""

    table: pd.DataFrame
    kinds: dict[str, ColumnKind]
    warnings: list[str]
    sheet_names: list[str]  # only those that hold a table
    _load_raw_table: Callable[[], pd.DataFrame]

    @cached_property
    def raw_table(self) -> pd.DataFrame:
        """The rows and columns of `table`, with each cell as the file has it."""
        raw_table = self._load_raw_table()
        attach_parsed_values(raw_table, self.table)
        return raw_table


class _RawTable(NamedTuple):
    columns: dict[str, RawColumn]
    default_decimal: str | None
    sheet_names: list[str]


def read_customers(
    path: str | os.PathLike[str] | IO[bytes],
    *,
    encoding: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    delimiter: str | None = None,
    day_first: bool | None = None,
    header: int | None = None,
    kinds: Mapping[str, ColumnKind] | None = None,
    keep_rows: Collection[int] = (),
    drop_rows: Collection[int] = (),
    include_hidden: bool | None = None,
    as_written: bool = False,
    tell: Callable[[str], object] = print,
) -> pd.DataFrame:
    """Read a CSV, TSV, gzipped CSV, Excel or Parquet file with one row per customer.

    Most files need only `path`. If a file is ambiguous, the error says which option to add.

    Parameters
    ----------
    path : str, Path or binary file
        The file name in quotes, with its directory if it is not beside the notebook.
    encoding : str, optional
        The text encoding, such as "cp1250". UTF-8, UTF-16 and Windows-1252 are detected.
    decimal : {".", ","}, optional
        The decimal separator, for numbers such as 1,234 that could be read either way.
    sheet : str, optional
        The name of the sheet to read, if several sheets of a workbook hold a table.
    delimiter : str, optional
        The character between columns, such as ";". " " means any number of spaces.
    day_first : bool, optional
        True if 01/02/2025 is 1 February, and False if it is 2 January.
    header : int, optional
        The number of the row with the column names, counting from 1. 0 if there is none.
    kinds : dict, optional
        The kind of some columns, as in {"age": "number"}: "number", "date", "label" or "id".
        A cell that cannot be read as the declared number or date becomes missing.
    keep_rows : list of int, optional
        The numbers of rows to read as customers, even if they look like totals or notes.
        Rows count from 1 at the top of the file, as in a spreadsheet and in the warnings.
    drop_rows : list of int, optional
        The numbers of rows to leave out.
    include_hidden : bool, optional
        True to read the rows that a sheet hides, as a filter does, and False to leave them out.
    as_written : bool, default False
        If True, return the same rows with each cell as the file has it, for a list to save.
    tell : callable, default print
        Called with a warning about each thing that was left out, or left as text.

    Returns
    -------
    pandas.DataFrame
        One row per customer. Amounts such as $1,200 become numbers, and ids such as 007 stay text.

    Examples
    --------
    >>> saved = ll.save_list(ll.datasets.thirty_rows(), "thirty.csv", overwrite=True)
    >>> customers = ll.read_customers("thirty.csv")
    >>> len(customers)
    30
    """
    file_name, data = read_file_bytes(path)
    file = parse_customer_file(
        file_name,
        data,
        encoding=encoding,
        decimal=decimal,
        sheet=sheet,
        delimiter=delimiter,
        day_first=day_first,
        header=header,
        kinds=kinds,
        keep_rows=keep_rows,
        drop_rows=drop_rows,
        include_hidden=include_hidden,
    )
    for warning in file.warnings:
        tell(warning)
    return file.raw_table if as_written else file.table


def read_file_bytes(source: str | os.PathLike[str] | IO[bytes]) -> tuple[str, bytes]:
    """Return the file name and the bytes of a path or an open binary file."""
    if isinstance(source, io.BufferedIOBase):
        file_name = str(getattr(source, "name", ""))
        data = source.read(size_limit.MAX_FILE_BYTES + 1)
    else:
        # Windows' "Copy as path" adds quotes.
        path = parse_path(source.strip().strip('"') if isinstance(source, str) else source)
        file_name = path.name
        data = _read_path(path)
    size_limit.check_file_size(len(data))
    if not data:
        raise InputError("The file is empty.")
    return file_name, data


def _read_path(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InputError(f"There is no file {path.absolute()}. Check its name and directory.")
        size_limit.check_file_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{path} could not be opened: {error.strerror}. If it is open in Excel, close it."
        ) from None


def parse_customer_file(
    file_name: str,
    data: bytes,
    *,
    encoding: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    delimiter: str | None = None,
    day_first: bool | None = None,
    header: int | None = None,
    kinds: Mapping[str, ColumnKind] | None = None,
    keep_rows: Collection[int] = (),
    drop_rows: Collection[int] = (),
    include_hidden: bool | None = None,
) -> CustomerFile:
    """Parse `data` in the format that the suffix of `file_name` gives.

    The options are those of `read_customers`. An ambiguous file raises an InputError whose
    `error_code` is the option that resolves it, or "rows" for `keep_rows` and `drop_rows`.
    """
    from liftlab.io.row_selection import RowOptions
    from liftlab.io.type_inference import InferenceOptions, convert_columns

    _check_options(decimal, delimiter, day_first, header, kinds)
    _check_row_options(keep_rows, drop_rows, include_hidden)
    row_options = RowOptions(keep_rows, drop_rows, include_hidden)
    declared_kinds = kinds or {}
    warnings: list[str] = []
    suffix = Path(file_name).suffix.lower()
    if suffix in _PARQUET_SUFFIXES:
        from liftlab.io.parquet_reader import convert_parquet_columns, read_parquet

        if len(drop_rows):
            raise InputError(
                f"drop_rows is {drop_rows!r:.60}, but a Parquet file has no row numbers.",
                hint="Filter the returned DataFrame instead.",
            )
        stored_table = read_parquet(data)
        _check_declared_columns(stored_table.columns, declared_kinds)
        options = InferenceOptions(declared_kinds, decimal, day_first, default_decimal=".")
        table, column_kinds = convert_parquet_columns(stored_table, options, warnings.append)
        return CustomerFile(table, column_kinds, warnings, [], lambda: stored_table)

    if suffix in _SPREADSHEET_SUFFIXES:
        read_table = partial(_read_spreadsheet_table, data, sheet, header, row_options)
    elif suffix in _TEXT_SUFFIXES:
        read_table = partial(
            _read_text_table, data, suffix == ".gz", encoding, delimiter, header, row_options
        )
    else:
        raise InputError(
            f"{file_name} is not a CSV, TSV, Excel or Parquet file. Save it as one of those."
        )

    def load_raw_table() -> pd.DataFrame:
        # Parsed again on demand, because the text of every cell takes more memory than the file.
        columns = read_table(on_warning=lambda _: None).columns
        return pd.DataFrame({label: column.to_series() for label, column in columns.items()})

    columns, default_decimal, sheet_names = read_table(on_warning=warnings.append)
    _check_declared_columns(columns, declared_kinds)
    options = InferenceOptions(declared_kinds, decimal, day_first, default_decimal)
    table, column_kinds = convert_columns(columns, options, warnings.append)
    return CustomerFile(table, column_kinds, warnings, sheet_names, load_raw_table)


def _read_spreadsheet_table(
    data: bytes,
    sheet_name: str | None,
    header: int | None,
    row_options: RowOptions,
    on_warning: WarningCallback,
) -> _RawTable:
    from liftlab.io.spreadsheet_reader import read_spreadsheet
    from liftlab.io.table_cleaning import clean_table

    contents = read_spreadsheet(data, sheet_name, header)
    columns = clean_table(
        contents.leading_rows,
        contents.columns,
        row_options,
        on_warning,
        hidden_rows=contents.hidden_rows,
    )
    return _RawTable(columns, default_decimal=None, sheet_names=contents.sheet_names)


def _read_text_table(
    data: bytes,
    is_gzipped: bool,
    encoding: str | None,
    delimiter: str | None,
    header: int | None,
    row_options: RowOptions,
    on_warning: WarningCallback,
) -> _RawTable:
    from liftlab.io.csv_reader import read_csv
    from liftlab.io.escaped_cells import unescape_cell
    from liftlab.io.table_cleaning import clean_table

    if is_gzipped:
        data = _decompress_gzip(data)
    contents = read_csv(data, encoding, delimiter, header, on_warning)
    columns = clean_table(
        [list(map(unescape_cell, row)) for row in contents.leading_rows],
        contents.columns,
        row_options,
        on_warning,
        malformed_rows=contents.malformed_rows,
    )
    return _RawTable(columns, _DECIMAL_BY_DELIMITER.get(contents.delimiter), sheet_names=[])


def _decompress_gzip(data: bytes) -> bytes:
    try:
        decompressed = gzip.GzipFile(fileobj=io.BytesIO(data)).read(size_limit.MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"The file cannot be decompressed: {error}. Get a fresh copy.") from None
    size_limit.check_file_size(len(decompressed))
    return decompressed


def _check_options(
    decimal: object, delimiter: object, day_first: object, header: object, kinds: object
) -> None:
    if decimal is not None:
        check_choice(decimal, "decimal", (".", ","))
    is_valid_delimiter = isinstance(delimiter, str) and re.fullmatch(_DELIMITER_PATTERN, delimiter)
    if delimiter is not None and not is_valid_delimiter:
        raise InputError(
            f'delimiter must be one ASCII character, such as ";", but it is {delimiter!r:.60}.'
        )
    if day_first not in (None, True, False):
        raise InputError(f"day_first must be True or False, but it is {day_first!r:.60}.")
    if header is not None and (type(header) is not int or header < 0):
        raise InputError(f"header must be a row number or 0, but it is {header!r:.60}.")
    if kinds is None:
        return
    if not isinstance(kinds, Mapping):
        raise InputError(
            f"kinds must map column names to kinds, but it is {kinds!r:.60}.",
            hint='Pass a dict, as in kinds={"age": "number"}.',
        )
    for column_name, kind in kinds.items():
        check_choice(kind, f"The kind of {column_name!r}", get_args(ColumnKind))


def _check_row_options(
    keep_rows: Collection[int], drop_rows: Collection[int], include_hidden: object
) -> None:
    for option, numbers in {"keep_rows": keep_rows, "drop_rows": drop_rows}.items():
        if not isinstance(numbers, Collection) or not all(map(pd.api.types.is_integer, numbers)):
            raise InputError(
                f"{option} must be a list of row numbers, but it is {numbers!r:.60}.",
                hint=f"Pass a list, as in {option}=[12].",
            )
    if conflicts := set(keep_rows) & set(drop_rows):
        raise InputError(
            f"Row {min(conflicts)} cannot be both kept and left out.",
            hint="Remove it from keep_rows or from drop_rows.",
            error_code="rows",
        )
    if include_hidden not in (None, True, False):
        raise InputError(f"include_hidden must be True or False, but it is {include_hidden!r:.60}.")


def _check_declared_columns(names: Iterable[str], declared_kinds: Mapping[str, ColumnKind]) -> None:
    try:
        require_columns(names, *declared_kinds)
    except InputError as error:
        raise InputError(error.message, hint=error.hint, error_code="kind") from None
