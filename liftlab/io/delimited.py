"""Detect the encoding and the delimiter of delimited text, such as CSV or TSV."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby, islice
from typing import TYPE_CHECKING, NamedTuple

from bs4.dammit import UnicodeDammit

from liftlab.io.raw_columns import Rows, WarningCallback
from liftlab.validation.errors import InputError
from liftlab.validation.number_parser import parse_number

if TYPE_CHECKING:
    from _csv import Reader

BYTE_ORDER_MARK = "\ufeff"
SAMPLE_LENGTH = 2_000_000  # of the leading text in which the delimiter and the header are found
_SAMPLE_ROW_COUNT = 60  # the rows that each delimiter is scored on

# ISO-8859-1 decodes any bytes, so as the last candidate it means "none of the others", and stops
# Beautiful Soup from guessing with whichever detector is installed.
_SENTINEL_ENCODING = "iso-8859-1"
_ENCODINGS = ["utf-8", "windows-1252", _SENTINEL_ENCODING]  # a byte-order mark takes precedence
_EMPTY_TEXTS = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

_DELIMITER_NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_TIE_BREAK_ORDER = "\t;|,"  # commas come last, because names and decimals contain them too


class _DelimiterScore(NamedTuple):
    row_count: int  # rows of equal width
    longest_run: int  # consecutive ones among them, which a title is seldom part of


def decode_text(
    data: bytes,
    encoding: str | None = None,
    on_warning: WarningCallback | None = None,
    *,
    strict: bool = True,
) -> str:
    """Decode `data` as `encoding`, or else as UTF-8, UTF-16 or Windows-1252.

    The result has no byte-order mark. `on_warning` is called if Windows-1252 is assumed.
    Raises InputError with error_code "encoding" if `data` is not such text. If `strict` is
    False, text in another encoding is accepted, and only its ASCII characters are reliable.
    """
    return (
        transcode_to_utf8(data, encoding, on_warning, strict=strict)
        .decode()
        .lstrip(BYTE_ORDER_MARK)
    )


def transcode_to_utf8(
    data: bytes,
    encoding: str | None = None,
    on_warning: WarningCallback | None = None,
    *,
    strict: bool = True,
) -> bytes:
    """Like `decode_text`, but return UTF-8 bytes, which may start with a byte-order mark."""
    if encoding:
        try:
            return data.decode(encoding).encode()
        except (LookupError, ValueError):  # an unknown codec, or bytes that are invalid in it
            raise _make_encoding_error(f"The file cannot be decoded as {encoding!r}.") from None
    if data in _EMPTY_TEXTS:  # UnicodeDammit treats empty text as a failure to decode
        return b""
    detection = UnicodeDammit(data, user_encodings=_ENCODINGS)
    text = detection.unicode_markup or ""
    if (strict and detection.original_encoding == _SENTINEL_ENCODING) or "\0" in text:
        raise _make_encoding_error("The file is not text in UTF-8, UTF-16 or Windows-1252.")
    if detection.original_encoding == "windows-1252" and on_warning:
        on_warning('Read as Windows-1252. Do accented letters look wrong? Save it as "CSV UTF-8".')
    return data if detection.original_encoding == "utf-8" else text.encode()


def _make_encoding_error(message: str) -> InputError:
    hint = 'Save it as "CSV UTF-8", or pass its encoding, as in encoding="cp1250".'
    return InputError(message, error_code="encoding", hint=hint)


def split_lines(text: str) -> list[str]:
    """Split `text` at CR, LF and CRLF only, keeping line endings but no byte-order mark."""
    return io.StringIO(text.lstrip(BYTE_ORDER_MARK), newline="").readlines()


def make_row_reader(lines: Iterable[str], delimiter: str) -> "Reader":
    """Return a `csv.reader` that accepts a cell as long as the whole sample."""
    csv.field_size_limit(max(csv.field_size_limit(), SAMPLE_LENGTH))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def detect_delimiter(text: str, *, fallback: str | None = None) -> str:
    """Return the delimiter that splits the most rows of `text` into equally many cells.

    Without `fallback`, the result is " " for space-separated columns and "," for a single
    column, and a tie raises InputError. With `fallback`, nothing is raised: a single column gives
    `fallback`, and a tie goes to the delimiter that gives the most columns.
    """
    lines = split_lines(text[:SAMPLE_LENGTH])
    if lines and lines[0].startswith("sep="):  # Excel's declaration, as in "sep=;"
        declared_delimiter = lines[0].removeprefix("sep=")[:1]
        if declared_delimiter in _DELIMITER_NAMES:
            return declared_delimiter

    scores = {delimiter: _score_delimiter(lines, delimiter) for delimiter in _DELIMITER_NAMES}
    best_score = max(scores.values())
    if fallback is not None:
        return _choose_widest_delimiter(lines, scores) if best_score.row_count else fallback
    candidates = [delimiter for delimiter, score in scores.items() if score == best_score]
    # Spaces also separate words, so they count only if no other delimiter splits two rows.
    if best_score.row_count <= 1 and _is_space_separated(lines):
        return " "
    if best_score.row_count <= 1 and _is_single_column(lines):
        return ","
    if best_score.row_count == 0:
        raise InputError(
            f"No columns could be found. The file starts with {''.join(lines).lstrip()[:60]!r}.",
            error_code="delimiter",
            hint='Pass the delimiter between the columns, as in delimiter=" ".',
            choices=[*_DELIMITER_NAMES, " "],
        )
    if len(candidates) > 1:
        first, second = candidates[:2]
        raise InputError(
            f"The columns could be separated by {_DELIMITER_NAMES[first]} or by "
            f"{_DELIMITER_NAMES[second]}.",
            error_code="delimiter",
            hint=f"Pass delimiter={first!r} or delimiter={second!r}.",
            choices=candidates,
        )
    return candidates[0]


def _read_sample_rows(lines: list[str], delimiter: str) -> Rows:
    nonempty_rows = (row for row in make_row_reader(lines, delimiter) if "".join(row).strip())
    return list(islice(nonempty_rows, _SAMPLE_ROW_COUNT))


def _score_delimiter(lines: list[str], delimiter: str) -> _DelimiterScore:
    rows = _read_sample_rows(lines, delimiter)
    best_score = _DelimiterScore(0, 0)
    for width in {len(row) for row in rows} - {1}:
        # A trailing delimiter adds one empty cell.
        has_width = (len(row) == width or row[width:] == [""] for row in rows)
        run_lengths = [len(list(run)) for matches, run in groupby(has_width) if matches]
        best_score = max(best_score, _DelimiterScore(sum(run_lengths), max(run_lengths)))
    return best_score


def _choose_widest_delimiter(lines: list[str], scores: dict[str, _DelimiterScore]) -> str:
    """Of the delimiters that split the most rows, return the one that gives the most columns."""

    def count_columns(delimiter: str) -> int:
        rows = _read_sample_rows(lines, delimiter)
        width_counts = Counter(len(row) for row in rows if len(row) > 1)
        return max(width_counts, key=lambda width: (width_counts[width], width))

    # longest_run is ignored: one short row in a roster would let the commas in its names win.
    max_row_count = max(score.row_count for score in scores.values())
    candidates = [
        delimiter for delimiter in _TIE_BREAK_ORDER if scores[delimiter].row_count == max_row_count
    ]
    return max(candidates, key=count_columns)


def _is_single_column(lines: list[str]) -> bool:
    """Return whether the first line, or most lines, have no character that might be a delimiter."""
    is_single_cell = [
        re.search(r"[\s,;|:~^]", line.strip()) is None
        for line in lines[:_SAMPLE_ROW_COUNT]
        if line.strip()
    ]
    return any(is_single_cell[:1]) or 2 * sum(is_single_cell) >= len(is_single_cell) > 0


def _is_space_separated(lines: list[str]) -> bool:
    """Return whether the lines have equally many words, and the last includes a number."""
    rows = [line.split() for line in lines[:_SAMPLE_ROW_COUNT] if line.strip()]
    if len(rows) < 2 or len(rows[0]) < 2:
        return False
    has_equal_widths = all(len(row) == len(rows[0]) for row in rows)
    return has_equal_widths and any(map(parse_number, rows[-1]))
