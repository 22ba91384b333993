"""Typed text and file cells parse alike, and the patterns match alike in every regex engine."""

import io
import re

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest

import liftlab as ll
from liftlab.validation import number_parser

# None means that the text is not a number.
VALUE_BY_TEXT = {
    "1,234.50": 1234.5,
    "1.234,50": 1234.5,
    "1\u202f234,5": 1234.5,
    "CHF 1’234.50": 1234.5,
    "₹1,23,456": 123456,
    "12,5 kr": 12.5,
    "$–5": -5,
    "−5": -5,
    "($5)": -5,
    "+1.5e3": 1500,
    "12%": 0.12,
    "12 per cent": 0.12,
    "1 2": None,
    "0.5 100": None,
    "1,2,3": None,
}


def collect_public_patterns():
    constants = [
        value
        for name, value in vars(number_parser).items()
        if name.isupper() and not name.startswith("_") and isinstance(value, str)
    ]
    return [*constants, *number_parser.PATTERN_BY_DECIMAL_SEPARATOR.values()]


@pytest.mark.parametrize(("text", "expected"), VALUE_BY_TEXT.items())
def test_typed_text_is_parsed(text, expected):
    parsed = number_parser.parse_number(text)
    if expected is None:
        assert parsed is None
    else:
        assert parsed.value / (100 if parsed.is_percent else 1) == expected


@pytest.mark.parametrize(("text", "expected"), VALUE_BY_TEXT.items())
def test_file_cell_is_parsed_or_kept_as_text(text, expected):
    table = ll.read_customers(io.BytesIO(f"a;b\n{text};x\n".encode()))
    assert table["a"][0] == (text if expected is None else expected)


@pytest.mark.parametrize("pattern", collect_public_patterns())
def test_pattern_matches_identically_in_every_engine(pattern):
    texts = [*VALUE_BY_TEXT, "-inf", "12", "٣"]
    expected = [bool(re.search(pattern, text)) for text in texts]
    assert any(expected)
    assert pc.match_substring_regex(pa.array(texts), pattern).to_pylist() == expected
    assert pl.Series(texts).str.contains(pattern).to_list() == expected
    query = "SELECT regexp_matches(unnest(?), ?)"
    assert [row[0] for row in duckdb.execute(query, [texts, pattern]).fetchall()] == expected
