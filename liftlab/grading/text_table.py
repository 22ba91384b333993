"""A roster or a sheet of manual grades as rows of strings: no type inference, no rows dropped."""

import csv
import io
import re
import zipfile
from codecs import BOM_UTF8
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from liftlab.io.delimited import decode_text, detect_delimiter
from liftlab.validation.errors import InputError

MAX_TABLE_BYTES = 50_000_000
_HEADER_SEARCH_ROWS = 20  # leaves room for title rows above the header
_SAVE_AS_CSV = 'Save it as "CSV UTF-8".'


@dataclass(frozen=True)
class TextTable:
    """A table that keeps its source text, so that it can be written back with few changes."""

    rows: Sequence[Sequence[str]]  # padded to equal length
    raw_rows: Sequence[str]  # each row's source text, with its line ending
    delimiter: str
    has_utf8_bom: bool

    def get_header(self, row_index: int) -> list[str]:
        """Return a row's cells, normalized as column names."""
        return [normalize_header_cell(cell) for cell in self.rows[row_index]]

    def find_header_row(self, is_header: Callable[[list[str]], bool]) -> int | None:
        """Return the index of the first row near the top whose normalized cells match."""
        for row_index in range(min(len(self.rows), _HEADER_SEARCH_ROWS)):
            if is_header(self.get_header(row_index)):
                return row_index
        return None

    def encode_with_cells(
        self, first_row_index: int, column_index: int, new_cells: Mapping[int, str]
    ) -> bytes:
        """Encode the rows from `first_row_index` as UTF-8, unchanged but for `new_cells`.

        `new_cells` has the new text of the column `column_index`, by row index.
        """
        raw_rows = list(self.raw_rows)
        for row_index, text in new_cells.items():
            raw_rows[row_index] = self._replace_cell(raw_rows[row_index], column_index, text)
        bom = BOM_UTF8 if self.has_utf8_bom else b""
        return bom + "".join(raw_rows[first_row_index:]).encode()

    def _replace_cell(self, raw_row: str, column_index: int, text: str) -> str:
        # An optional quoted part, then anything up to the delimiter, as `csv.reader` parses it.
        cell = rf'(?> *"(?:[^"]|"")*")?+[^{self.delimiter}\r\n]*+'
        target_cell = re.compile(rf"(?:{cell}[{self.delimiter}]){{{column_index}}}({cell})")
        content = raw_row.rstrip("\r\n")
        line_ending = raw_row.removeprefix(content)
        while (match := target_cell.match(content)) is None:
            content += self.delimiter  # the row is too short
        if self.delimiter in text or '"' in match[1]:
            text = f'"{text}"'
        return content[: match.start(1)] + text + content[match.end(1) :] + line_ending


def read_text_table(path: Path) -> TextTable:
    """Read a delimited text file, or the first sheet of an .xlsx file."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise InputError(f"{path} is larger than {MAX_TABLE_BYTES // 10**6} MB.")
    try:
        return _read_xlsx(path) if path.suffix.lower() == ".xlsx" else _read_delimited(path)
    except csv.Error as error:
        raise InputError(f"{path} cannot be read ({error}).", hint=_SAVE_AS_CSV) from None


def normalize_header_cell(cell: str) -> str:
    return " ".join(cell.replace("_", " ").split()).casefold()


def _read_xlsx(path: Path) -> TextTable:
    try:
        sheet = pd.read_excel(path, header=None, dtype=str, na_filter=False, engine="openpyxl")
    except (zipfile.BadZipFile, KeyError, ValueError) as error:
        raise InputError(f"{path} cannot be read ({error}).", hint=_SAVE_AS_CSV) from None
    text = sheet.to_csv(header=False, index=False, lineterminator="\r\n")
    return _parse_table(text, ",", has_utf8_bom=False)


def _read_delimited(path: Path) -> TextTable:
    data = path.read_bytes()
    try:
        # `liftlab grade` has no encoding option. A wrong guess garbles names, but not ASCII ids.
        text = decode_text(data, strict=False)
    except InputError:
        raise InputError(f"{path} cannot be read as text.", hint=_SAVE_AS_CSV) from None
    # A single column is split at tabs, which no id contains.
    delimiter = detect_delimiter(text, fallback="\t")
    return _parse_table(text, delimiter, has_utf8_bom=data.startswith(BOM_UTF8))


def _parse_table(text: str, delimiter: str, has_utf8_bom: bool) -> TextTable:
    stream = io.StringIO(text, newline="")
    rows = []
    raw_rows = []
    start = 0
    for row in csv.reader(stream, delimiter=delimiter, skipinitialspace=True):
        end = stream.tell()
        rows.append(row)
        raw_rows.append(text[start:end])
        start = end
    column_count = max(map(len, rows), default=0)
    padded_rows = [row + [""] * (column_count - len(row)) for row in rows]
    return TextTable(padded_rows, raw_rows, delimiter, has_utf8_bom)
