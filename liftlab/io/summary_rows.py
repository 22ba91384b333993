"""Compare the numbers in a row with the sums and means of the rows above it."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from liftlab.io.cell_search import NULL_STRING, PROBE_CELL_COUNT, any_match, match_pattern
from liftlab.validation.number_parser import FLOAT_PATTERN, MINUS_PATTERN, parse_number

# A comma that cannot separate thousands, or a point that must.
_DECIMAL_COMMA_PATTERN = r",(\d{1,2}|\d{4,})\D*$|\.\d{3}[.,]"
_MAX_SEARCHED_COLUMNS = 3
_MAX_FIRST_GROUP_ROWS = 5_000
_MIN_LAST_SUM_INDEX = 7  # in earlier rows, small integers match by coincidence


class SumMatch(NamedTuple):
    """How well a row matches the sums of the rows above it."""

    term_count: int  # non-zero terms of the longest sum that it matches, or 0 if none
    is_complete: bool  # whether each of its numbers is a sum


class NumericColumns:
    """The numeric columns of a table. Cells are parsed only as far as a comparison needs them."""

    def __init__(self, columns: list[pa.Array]) -> None:
        self._columns = [(cells, _detect_decimal_separator(cells)) for cells in columns]

    def count_numbers(self, row_index: int) -> int:
        return len(self._get_numbers(row_index))

    def match_sums(self, row_index: int, start: int, excluded: Sequence[int] = ()) -> SumMatch:
        """Compare a row with the rows from `start` up to it, except for those in `excluded`."""
        term_counts = []
        is_complete = True
        for cells, decimal, number in self._get_numbers(row_index):
            probe_start = max(start, row_index - PROBE_CELL_COUNT)
            terms = _parse_range(cells, decimal, probe_start, row_index, excluded)
            # The nearest rows alone exceed an ordinary row's number, which saves parsing the rest.
            if probe_start > start and terms.sum() <= abs(number) + _sum_negative_terms(terms):
                terms = _parse_range(cells, decimal, start, row_index, excluded)
            if np.isclose(terms.sum(), number, rtol=1e-9, atol=0):
                term_counts.append(int(np.count_nonzero(terms)))
            else:
                is_complete = False
        return SumMatch(max(term_counts, default=0), is_complete)

    def match_means(self, row_index: int, stop: int, excluded: Sequence[int]) -> bool:
        """Return whether a number is the rounded mean of the rows before `stop`, if those vary."""
        for cells, decimal, number in self._get_numbers(row_index):
            terms = _parse_range(cells, decimal, 0, stop, excluded)
            decimals = re.search(rf"[{decimal}](\d+)", cells[row_index].as_py())
            tolerance = 0.5 * 10.0 ** -(len(decimals[1]) if decimals else 0)
            is_mean = len(terms) > 1 and abs(terms.mean() - number) <= tolerance + 1e-9
            # In a column of small integers, the rounded mean is also an ordinary value.
            if is_mean and number not in terms:
                return True
        return False

    def find_running_sums(self) -> list[int]:
        """Return the rows that each sum two or more rows since the last, in one column."""
        for cells, decimal in self._columns[:_MAX_SEARCHED_COLUMNS]:
            leading_values = np.nan_to_num(_parse_cells(cells[:_MAX_FIRST_GROUP_ROWS], decimal))
            # Only a sum of several terms justifies parsing the whole column.
            indices = _find_running_sums(leading_values)
            if not indices or indices[-1] <= _MIN_LAST_SUM_INDEX:
                continue
            # Small counts, as in 1, 2, 3, are sums by coincidence, and recur in other rows.
            is_recurring = np.isin(leading_values[indices], np.delete(leading_values, indices))
            if 2 * is_recurring.sum() < len(indices):
                return _find_running_sums(np.nan_to_num(_parse_cells(cells, decimal)))
        return []

    def _get_numbers(self, row_index: int) -> list[tuple[pa.Array, str, float]]:
        """Return the column, its decimal separator and the value of each number in a row."""
        return [
            (cells, decimal, float(value))
            for cells, decimal in self._columns
            if parse_number(cells[row_index].as_py() or "")
            for value in _parse_range(cells, decimal, row_index, row_index + 1)
        ]


def _find_running_sums(values: np.ndarray) -> list[int]:
    indices = []
    running_sum = 0.0
    term_count = 0
    for index, value in enumerate(values.tolist()):
        if term_count > 1 and value != 0 and math.isclose(value, running_sum):
            indices.append(index)
            running_sum = 0.0
            term_count = 0
        else:
            running_sum += value
            term_count += value != 0
    return indices


def _sum_negative_terms(terms: np.ndarray) -> float:
    """Return the magnitude of the negative terms, by which earlier rows might offset the sum."""
    return float(-terms[terms < 0].sum())


def _detect_decimal_separator(cells: pa.Array) -> str:
    samples = (cells[:PROBE_CELL_COUNT], cells[-PROBE_CELL_COUNT:])
    return "," if any(any_match(sample, _DECIMAL_COMMA_PATTERN) for sample in samples) else "."


def _parse_range(
    cells: pa.Array, decimal: str, start: int, stop: int, excluded: Sequence[int] = ()
) -> np.ndarray:
    """Return the finite numbers in `cells[start:stop]`, without the rows in `excluded`."""
    values = _parse_cells(cells[start:stop], decimal)
    values = np.delete(values, [index - start for index in excluded if start <= index < stop])
    return values[np.isfinite(values)]


def _parse_cells(text: pa.Array, decimal: str) -> np.ndarray:
    """Return a number or NaN for each cell."""
    try:
        numbers = text.cast(pa.float64()) if decimal == "." else _parse_formatted(text, decimal)
    except pa.ArrowInvalid:
        numbers = _parse_formatted(text, decimal)
    return numbers.to_numpy(zero_copy_only=False)


def _parse_formatted(text: pa.Array, decimal: str) -> pa.Array:
    """Parse amounts, ignoring units and grouping. Unlike type inference, this rejects nothing."""
    text = pc.replace_substring_regex(text, rf"^\(|{MINUS_PATTERN}", "-")
    text = pc.replace_substring_regex(text, rf"[^-0-9{decimal}]", "")
    text = pc.replace_substring(text, decimal, ".")
    return pc.if_else(match_pattern(text, FLOAT_PATTERN), text, NULL_STRING).cast(pa.float64())
