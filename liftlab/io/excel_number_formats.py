"""Derive the Excel number format that displays a parsed number like the text it came from."""

import math
import re
from functools import lru_cache

from liftlab.validation.number_parser import (
    GROUP_SPACE_PATTERN,
    MINUS_PATTERN,
    PERCENT_PATTERN,
)

_NUMBER_PARTS = re.compile(
    rf"(?P<prefix>\D*?)(?P<digits>(?:(?<!kr)[.,])?\d(?:(?:[.,]|{GROUP_SPACE_PATTERN})?\d)*)"
    r"[.,]?(?P<suffix>\D*)"
)
_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d*[1-9])?")
_PERCENT = re.compile(PERCENT_PATTERN)
_NEGATIVE_SIGN = re.compile(rf"{MINUS_PATTERN}|[()]")
_DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)
_MAX_DECIMALS = 30  # Excel's limit


def infer_number_format(text: str, value: float) -> str | None:
    """Return a format with the currency, unit, grouping and decimals of `text`.

    `value` is the number that was parsed from `text`. None stands for Excel's General format.
    """
    parts = None if _PLAIN_NUMBER.fullmatch(text) else _NUMBER_PARTS.fullmatch(text)
    if parts is None:  # also for an exponent, and for "$ -"
        return None
    prefix, digits, suffix = parts.groups()
    displayed_value = abs(value) * (100 if _PERCENT.search(suffix) else 1)
    # The separator in 1,234 marks thousands if the digits alone give the value.
    is_integer = value != 0 and math.isclose(float(re.sub(r"\D", "", digits)), displayed_value)
    return _build_format(prefix, digits.translate(_DIGITS_TO_ZERO), suffix, is_integer)


@lru_cache(maxsize=1024)
def _build_format(prefix: str, digits: str, suffix: str, is_integer: bool) -> str:
    decimal_parts = None if is_integer else re.fullmatch(r"(.*)[.,](\d+)", digits)
    integer_digits, decimals = decimal_parts.groups() if decimal_parts else (digits, "")
    if re.search(GROUP_SPACE_PATTERN, integer_digits):
        # Literal spaces, because 612 345 678 may be a phone number.
        digit_format = re.sub(r"(\D)", r"\\\1", integer_digits[:-1]).replace("0", "#") + "0"
    else:
        digit_format = "#,##0" if re.search("[.,]", integer_digits) else "0"
    if decimals:
        digit_format += "." + "0" * min(len(decimals), _MAX_DECIMALS)
    suffix_format = "%" if _PERCENT.search(suffix) else _quote_literal(suffix)
    return _quote_literal(prefix) + digit_format + suffix_format


def _quote_literal(text: str) -> str:
    """Quote a currency or unit, without a negative sign, which Excel adds itself."""
    literal = _NEGATIVE_SIGN.sub("", text)
    return f'"{literal}"' if literal.strip() else ""
