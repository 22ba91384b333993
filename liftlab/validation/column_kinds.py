"""Infer whether a column holds ids, numbers, dates or labels.

File readers and models share this inference, so they cannot disagree about a column. The values
decide. A name only breaks a tie, as between five-digit postcodes and amounts.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal

import pandas as pd

from liftlab.validation.errors import InputError
from liftlab.validation.number_parser import (
    CURRENCY_PATTERN,
    DIGITS_PATTERN,
    EXPONENT_PATTERN,
    GROUP_SPACE_PATTERN,
)
from liftlab.validation.outcomes import MISSING_LABELS

ColumnKind = Literal["id", "number", "date", "label"]

# Patterns for column names, matched against the result of `_normalize_name`.
_CUSTOMER_NOUN = (
    "(customer|cust|client|account|acct|member|donor|subscriber|user|person|household|prospect)"
)
_ID_SUFFIX = "(no|nr|num|number|#|code|key|ref|reference)"
_CUSTOMER_ID_NAME = (
    rf"^(id|uuid)( ?{_ID_SUFFIX})?$"
    rf"|\b{_CUSTOMER_NOUN} ?(id( ?{_ID_SUFFIX})?|{_ID_SUFFIX})$"
    rf"|^id {_CUSTOMER_NOUN}$"
)
_KEY_NAME = (
    rf"\bid( ?(no|nr|number|#))?$|\b(order|invoice|card|policy|ref|reference) ?{_ID_SUFFIX}$"
)
_CONTACT_NAME = (
    r"\b(zip|(zip|post|postal) ?code|phone|telephone)( ?(no|nr|number|#))?$"
    rf"|\bmobile ?{_ID_SUFFIX}$"
)

# Patterns for cell values.
_DAY = "[0-9]{1,2}(?:st|nd|rd|th)?"
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_YEAR = "(?:[0-9]{2}|[0-9]{4})"
_SEPARATOR = "[-/., ]*"
_WEEKDAY = "(?:[a-z]+,? )"
_TIME = "(?:[ T,]+[0-9]{1,2}:[0-9]{2}.*)"
_DATE_FORMATS = (
    "[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}",  # 2025-03-31
    "[0-9]{1,2}[-/.][0-9]{1,2}[-/.]" + _YEAR,  # 31/03/25
    "[0-9]{4}" + _SEPARATOR + _MONTH + _SEPARATOR + _DAY,  # 2025 Mar 31
    f"{_WEEKDAY}?{_DAY}{_SEPARATOR}{_MONTH}{_SEPARATOR}{_YEAR}",  # Monday, 31 March 2025
    f"{_WEEKDAY}?{_MONTH}{_SEPARATOR}{_DAY}[-/., ]+{_YEAR}",  # March 31st, 2025
)
# This only detects the syntax of a date with an optional time. dateutil parses the value.
DATE_PATTERN = "(?i)^(?:" + "|".join(_DATE_FORMATS) + f"){_TIME}?$"

# One number, with an optional currency before it and an optional unit after it.
_AMOUNT_PREFIX = rf"[(\-−+]? ?(?:{CURRENCY_PATTERN}|[A-Z]{{3}} )? ?-?"
_AMOUNT_SUFFIX = rf"(?:{GROUP_SPACE_PATTERN}?(?:[%)]|{CURRENCY_PATTERN})| [^-+0-9 ]{{1,7}}|k|-)?"
_AMOUNT = f"^{_AMOUNT_PREFIX}{DIGITS_PATTERN}{EXPONENT_PATTERN}?{_AMOUNT_SUFFIX}$"

EMAIL_PATTERN = r"^[^@\s]+@[^@\s]+\.[^@\s]+$"
_FLAG_PATTERN = "(?i)^(0|1|y|n|yes|no|true|false)$"
_COUNT_PATTERN = "^[0-9]{1,2}$"
_FRACTION_OR_UNIT_PATTERN = r"^-?[0-9,]*[.,][0-9]+$|[%$€£¥]"
_CODE_PATTERN = r"^(?=.*[A-Za-z])(?=.*[0-9])[\w#/-]+$"  # such as C1042, or a UUID
_CONTACT_PATTERN = "^(?=.*[0-9]).{4,}$"  # a postcode or phone number is never shorter

_PATTERN_BY_KIND: dict[ColumnKind, str] = {"date": DATE_PATTERN, "number": _AMOUNT}
# Labels such as sizes may be numeric, but rarely have more distinct values than this.
_MAX_NUMERIC_LABELS = 10
_ID_SAMPLE_SIZE = 1000
_MIN_ID_COUNT = 20  # fewer distinct codes could be labels
_MIN_DISTINCT_ID_SHARE = 0.9  # below 1, because a file may list a customer twice
_MIN_COUNT_TAIL_RATIO = 3  # the frequency of a count's mode over that of its maximum
# Results of `pandas.api.types.infer_dtype`.
_NUMERIC_INFERRED_TYPES = (
    "integer",
    "floating",
    "mixed-integer-float",
    "decimal",
    "boolean",
    "timedelta",
)


def is_customer_id_name(name: object) -> bool:
    """Return whether a column name denotes a customer id, unlike a postcode or a phone number."""
    return re.search(_CUSTOMER_ID_NAME, _normalize_name(name)) is not None


def is_id_name(name: object) -> bool:
    """Return whether a column name suggests an identifier. `is_id_column` also checks values."""
    pattern = f"{_CUSTOMER_ID_NAME}|{_KEY_NAME}|{_CONTACT_NAME}"
    return re.search(pattern, _normalize_name(name)) is not None


def get_sample_slice(row_count: int) -> slice:
    """Return evenly spaced rows to infer a kind from, since a file may be sorted."""
    return slice(None, None, max(1, row_count // _ID_SAMPLE_SIZE))


def is_id_column(name: object, sample_values: Iterable[object]) -> bool:
    """Return whether `sample_values`, which has no nulls, comes from a column of identifiers."""
    texts = list(map(str, sample_values))
    # Fast path: under any other name, ids must be many distinct codes, which have letters.
    may_be_codes = len(set(texts)) >= _MIN_ID_COUNT and re.search("[A-Za-z@]", "".join(texts))
    if not (may_be_codes or is_id_name(name)):
        return False
    # pandas stores 1001 as 1001.0 in a column with a missing value.
    cells = [re.sub(r"\.0+$", "", text.strip()) for text in texts]
    cells = [cell for cell in cells if cell and cell.lower() not in MISSING_LABELS]
    if not cells:
        return is_id_name(name)
    # A single 1 could equally be the first id.
    if len(cells) > 1 and all(re.search(_FLAG_PATTERN, cell) for cell in cells):
        return False
    # Any other values could be customer ids, and parsing would merge the ids 7.1 and 7.10.
    if is_customer_id_name(name):
        return True
    if not is_id_name(name):
        return _are_distinct_codes(cells)
    if _are_counts(cells):
        return False
    cells = [cell for cell in cells if cell != "0"]  # a placeholder among ids and amounts alike
    if most_match(cells, DATE_PATTERN) or most_match(cells, _FRACTION_OR_UNIT_PATTERN):
        return False
    is_contact_name = re.search(_CONTACT_NAME, _normalize_name(name)) is not None
    return not is_contact_name or most_match(cells, _CONTACT_PATTERN)


def most_match(cells: list[str], pattern: str) -> bool:
    """Return whether over half of `cells` contain a match of the regex `pattern`."""
    return 2 * sum(map(bool, map(re.compile(pattern).search, cells))) > len(cells)


def _are_distinct_codes(cells: list[str]) -> bool:
    """Return whether `cells` are codes or e-mail addresses that identify their rows."""
    if len(set(cells)) < max(_MIN_ID_COUNT, _MIN_DISTINCT_ID_SHARE * len(cells)):
        return False
    is_code = most_match(cells, f"{EMAIL_PATTERN}|{_CODE_PATTERN}")
    return is_code and not detect_text_kind(pd.Series(cells))  # 31Mar2025 and 1e-05 also match


def _are_counts(cells: list[str]) -> bool:
    """Return whether `cells` are small integers that start at 0 and have a thin upper tail."""
    if not all(re.search(_COUNT_PATTERN, cell) for cell in cells):
        return False
    frequencies = Counter(map(int, cells))
    tail_ratio = max(frequencies.values()) / frequencies[max(frequencies)]
    return 0 in frequencies and tail_ratio >= _MIN_COUNT_TAIL_RATIO


def detect_text_kind(column: pd.Series) -> tuple[ColumnKind, str] | None:
    """Detect a text column that consists mostly of dates or of numbers.

    Returns the kind and an example value, or None for any other text. The example is a value
    that does not match the kind, if there is one, because it explains why the column is text.
    """
    value_counts = column.value_counts()
    # Fast path: both patterns require a digit.
    if not any(re.search("[0-9]", str(value)) for value in value_counts.index):
        return None
    values = pd.Series(value_counts.index.astype(str), dtype="string[pyarrow]").str.strip()
    row_counts = value_counts.to_numpy() * (values != "").to_numpy(bool)  # blanks do not count
    for kind, pattern in _PATTERN_BY_KIND.items():
        is_match = values.str.contains(pattern).to_numpy(bool)
        most_rows_match = 2 * row_counts[is_match].sum() > row_counts.sum()
        # Many distinct numbers are not labels, even if most rows say "unknown".
        many_values_match = is_match.sum() > max(_MAX_NUMERIC_LABELS, 2 * (~is_match).sum())
        if most_rows_match or many_values_match:
            mismatches = values[~is_match & (row_counts > 0)]
            examples = mismatches if len(mismatches) else values[is_match]
            return kind, examples.iloc[0]
    return None


def infer_column_kind(column: pd.Series) -> ColumnKind:
    """Infer a column's kind from its dtype and values.

    Raises `InputError` for text that looks like numbers or dates, because it is ambiguous.
    """
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "label"
    if is_id_column(column.name, column.iloc[get_sample_slice(len(column))].dropna()):
        return "id"
    inferred_type = pd.api.types.infer_dtype(column)
    if column.dtype.kind == "M" or inferred_type.startswith("date"):
        return "date"
    if column.dtype.kind in "biufm" or inferred_type in _NUMERIC_INFERRED_TYPES:
        return "number"
    text = column if inferred_type == "string" else column.dropna().astype(str)
    detected = detect_text_kind(text)
    if detected is not None:
        kind, example = detected
        raise _make_ambiguous_kind_error(column.name, kind, example)
    return "label"


def _make_ambiguous_kind_error(name: object, kind: ColumnKind, example: str) -> InputError:
    converter = "pd.to_numeric" if kind == "number" else "pd.to_datetime"
    return InputError(
        f"Column {name!r} looks like {kind}s, but it is text, such as {example!r:.40}.",
        error_code="kind",
        hint=f'Specify its kind: read the file with kinds={{{name!r}: "{kind}"}}, or convert it '
        f'with {converter}. For labels, use .astype("category").',
        choices=(kind, "label"),
    )


def _normalize_name(name: object) -> str:
    """Convert camelCase or snake_case to lowercase words: "CustomerID" to "customer id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z#])", " ", str(name))
    words = re.findall(r"[^\W_]+|#", spaced.lower())
    return " ".join(words)
