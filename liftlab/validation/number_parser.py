"""The regular expressions that define a number, and a parser for one typed number.

The public patterns must match identically in Python, RE2 (PyArrow, DuckDB), Polars and Spark.
They therefore use no lookaround, backreference or named group, and write digits as [0-9].
"""

import math
import re
import unicodedata
from typing import NamedTuple

MINUS_PATTERN = "[-−–]"
SIGN_PATTERN = "[-−–+]"
# Spaces and apostrophes, which separate thousands whatever the decimal separator is.
GROUP_SPACE_PATTERN = "[ \xa0\u202f\u2009'’]"
CURRENCY_PATTERN = (
    r"(?:(?:US|[ACR])?\$|[€£¥₹ƒ]|USD|EUR|GBP|CHF|PLN|SEK|NOK|DKK|CAD|AUD|zł|Kč|kr\.?)"
)
PERCENT_PATTERN = "(?:%|per ?cent)"
EXPONENT_PATTERN = "(?:[eE][-+]?[0-9]+)"

_LEADING_GROUP = "[1-9][0-9]{0,2}"
_SPACED_DIGITS = _LEADING_GROUP + "(?:" + GROUP_SPACE_PATTERN + "[0-9]{3})+(?:[.,][0-9]*)?"
# Digits with any separators, before the decimal separator is known.
DIGITS_PATTERN = f"(?:{_SPACED_DIGITS}|[.,]?[0-9][0-9.,]*)"

# These dictionaries are keyed by decimal separator. The point comes first, and takes precedence.
THOUSANDS_SEPARATORS = {".": ",", ",": "."}
_TRAILING_GROUPS = {
    ".": "(?:,[0-9]{2,3})*,[0-9]{3}",  # two digits for Indian grouping: 1,23,456
    ",": r"(?:\.[0-9]{3})+",
}
PATTERN_BY_DECIMAL_SEPARATOR = {
    decimal: f"^-?(?:[0-9]*|{_LEADING_GROUP}{groups})(?:[{decimal}][0-9]*)?{EXPONENT_PATTERN}?$"
    for decimal, groups in _TRAILING_GROUPS.items()
}

# Machine-written numbers, with no grouping or unit.
FLOAT_PATTERN = rf"^[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+){EXPONENT_PATTERN}?$"
INTEGER_PATTERN = "^[-+]?[0-9]+$"
INFINITY_PATTERN = "^[-+]?inf(?:inity)?$"

_IGNORED_UNIT = (
    rf"(?:{CURRENCY_PATTERN}|[×x]|times|dollars?|euros?|guilders?|points?|days?|months?|orders?"
    r"|(?:extra )?(?:buyers?|customers?|mailings?|contacts?|donors?|rows?))"
)
_TYPED_NUMBER = re.compile(
    rf"(?P<sign>{SIGN_PATTERN}?) ?{CURRENCY_PATTERN}? ?"
    rf"(?P<sign_after_currency>{MINUS_PATTERN}?) *"
    rf"(?P<digits>{DIGITS_PATTERN}(?<!,){EXPONENT_PATTERN}?) ?"
    rf"(?:(?P<percent>{PERCENT_PATTERN})|(?P<thousands>k\b))? ?"
    rf"{_IGNORED_UNIT}?",
    re.IGNORECASE,
)
# Longer text is prose, and is rejected without running the patterns.
_MAX_TEXT_LENGTH = 60


class ParsedNumber(NamedTuple):
    """The result of `parse_number`."""

    value: float  # not divided by 100: 38 for "38%"
    is_percent: bool


def parse_number(text: str) -> ParsedNumber | None:
    """Parse text such as "3,800", "$6,374", "38%", "0,38" or "40k", or return None.

    A single comma before three digits separates thousands. A single point is a decimal point.
    """
    text = unicodedata.normalize("NFKC", text).strip().lower()
    if len(text) > _MAX_TEXT_LENGTH:
        return None
    text = _normalize_digits(text)
    if text.startswith("(") and text.endswith(")"):  # accounting notation for a negative amount
        text = "-" + text[1:-1]

    match = _TYPED_NUMBER.fullmatch(text)
    if match is None:
        return None
    signs = match["sign"] + match["sign_after_currency"]
    value = _parse_digits(match["digits"])
    if value is None or len(signs) > 1:
        return None
    if re.match(MINUS_PATTERN, signs):
        value = -value
    if match["thousands"]:
        value *= 1000
    if not math.isfinite(value):
        return None
    return ParsedNumber(value, match["percent"] is not None)


def _normalize_digits(text: str) -> str:
    """Convert the digits of any script to ASCII, and remove the underscores in 1_000."""
    return re.sub(r"(\d)(?:_(?=\d))?", lambda match: str(int(match[1])), text)


def _parse_digits(digits: str) -> float | None:
    """Parse with the first decimal separator for which the grouping is valid, if any."""
    digits = re.sub(GROUP_SPACE_PATTERN, "", digits)
    for decimal, pattern in PATTERN_BY_DECIMAL_SEPARATOR.items():
        if re.match(pattern, digits):
            ungrouped = digits.replace(THOUSANDS_SEPARATORS[decimal], "")
            return float(ungrouped.replace(decimal, "."))
    return None
