"""Parse a column of dates in any format that dateutil knows. Time zones are ignored."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from liftlab.io.cell_search import NULL_STRING, all_match, match_pattern
from liftlab.validation.column_kinds import DATE_PATTERN
from liftlab.validation.errors import InputError

_TIMESTAMP_TYPE = pa.timestamp("us")
_DATE_COLUMN_NAME = re.compile(r"(?i)(?<![a-z])(date|datum)|(?-i:Date)")
# 19970101 is also a number, so it is a date only in a column that is named or declared as one.
_COMPACT_DATE_PATTERN = r"^(19|20)\d\d[01]\d[0-3]\d$"
_DATE_AND_TIME_PATTERN = r"(?s)^(?P<date>.*?)(?:[ T,]+(?P<time>\d\d?:\d\d.*))?$"
# Excel's days since its epoch, from 1927 to 2091. This omits a bare year, and 99999 for "unknown".
_SERIAL_DATE_PATTERN = r"^[1-6]\d{4}([.,]\d+)?$"
_SERIAL_DATE_EPOCH = datetime(1899, 12, 30)
_SECONDS_PER_DAY = 86_400
_MIDNIGHT = datetime(2000, 1, 1)  # of an arbitrary day


def parse_dates(
    column_name: str, cells: pa.Array, day_first: bool | None, *, is_declared: bool
) -> pa.Array | None:
    """Return `cells` as timestamps, or None unless all of them are dates.

    If the user declared the column as dates (`is_declared`), Excel's serial numbers such as 45658
    are dates too, and other cells become null.
    """
    if is_declared:
        serial_cells = pc.if_else(match_pattern(cells, _SERIAL_DATE_PATTERN), cells, NULL_STRING)
        cells = pc.coalesce(_map_distinct(_convert_serial_to_iso, serial_cells, pa.string()), cells)
    pattern = DATE_PATTERN
    if is_declared or _DATE_COLUMN_NAME.search(column_name):
        pattern = f"{DATE_PATTERN}|{_COMPACT_DATE_PATTERN}"
    if is_declared:
        cells = pc.if_else(match_pattern(cells, pattern), cells, NULL_STRING)
    elif cells.null_count == len(cells) or not all_match(cells, pattern):
        return None
    with suppress(pa.ArrowInvalid):
        return cells.cast(_TIMESTAMP_TYPE)  # ISO 8601 only, but many times faster than dateutil

    date_parts, time_parts = pc.extract_regex(cells, _DATE_AND_TIME_PATTERN).flatten()
    times = _map_distinct(_parse_time, time_parts, pa.duration("us"))
    candidates = []
    for is_day_first in (True, False) if day_first is None else (day_first,):
        parse_date = partial(_parse_date, day_first=is_day_first, assume_past=is_declared)
        candidates.append(pc.add(_map_distinct(parse_date, date_parts, _TIMESTAMP_TYPE), times))
    best_candidate = min(candidates, key=lambda timestamps: timestamps.null_count)
    if best_candidate.null_count > cells.null_count and not is_declared:
        return None
    if day_first is None:
        _check_unambiguous(column_name, cells, *candidates)
    return best_candidate


def _check_unambiguous(
    column_name: str, cells: pa.Array, day_first_dates: pa.Array, month_first_dates: pa.Array
) -> None:
    """Raise if both orders parse equally many cells, with different results."""
    if day_first_dates.null_count != month_first_dates.null_count:
        return
    if day_first_dates.equals(month_first_dates):
        return
    # Nulls are filled, so that a cell that parses in only one order counts as different.
    is_different = pc.not_equal(
        day_first_dates.cast(pa.int64()).fill_null(0),
        month_first_dates.cast(pa.int64()).fill_null(0),
    )
    example = cells.filter(is_different)[0].as_py()
    raise InputError(
        f"In column {column_name!r}, {example!r} could have the day or the month first.",
        error_code="day_first",
        hint="Pass day_first=True or day_first=False.",
        choices=(True, False),
    )


def _map_distinct(
    function: Callable[[str], object], cells: pa.Array, result_type: pa.DataType
) -> pa.Array:
    """Map `function` over `cells`, calling it once for each distinct value."""
    encoded = cells.dictionary_encode()
    results = pa.array(map(function, encoded.dictionary.to_pylist()), result_type)
    return results.take(encoded.indices)


def _convert_serial_to_iso(serial: str) -> str:
    seconds = round(float(serial.replace(",", ".")) * _SECONDS_PER_DAY)
    return (_SERIAL_DATE_EPOCH + timedelta(seconds=seconds)).isoformat()


def _parse_date(text: str, *, day_first: bool, assume_past: bool) -> datetime | None:
    is_year_first = re.match(r"\d{4}", text) is not None
    try:
        date = parser.parse(text, dayfirst=day_first and not is_year_first)
    except (ValueError, OverflowError):
        return None
    # dateutil silently swaps the day and the month in a cell that does not fit `day_first`.
    leading_number = re.match(r"(\d\d?)[-/.]\d", text)
    if leading_number and int(leading_number[1]) != (date.day if day_first else date.month):
        return None
    # The year 65 could be a birth in 1965 or an expiry in 2065.
    has_two_digit_year = re.search(r"\d{4}", text) is None
    if date > datetime.now() and has_two_digit_year:
        return date.replace(year=date.year - 100) if assume_past else None
    return date


def _parse_time(text: str) -> timedelta | None:
    """Return the time since midnight, which is zero for empty `text`."""
    try:
        return parser.parse(text or "0:00", default=_MIDNIGHT, ignoretz=True) - _MIDNIGHT
    except (ValueError, OverflowError):
        return None
