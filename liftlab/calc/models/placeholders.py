"""Detection of placeholders: numbers or dates that mean "unknown", such as -999 or 1900-01-01.

A placeholder is recognized by the gap between it and the rest of its column. A heavy tail has wide
gaps too, but does not repeat a value across one, so the more rows hold a value, the smaller the gap
that is required. Every threshold is a ratio of that gap to the spread of the other values.
"""

import datetime
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from liftlab.calc.models.column_conversion import Array, Unit
from liftlab.calc.models.dates import format_day
from liftlab.formats import format_quantity
from liftlab.validation.columns import FloatArray
from liftlab.validation.errors import InputError

_MAX_CANDIDATES = 3  # at each end of a column, as in the survey codes 997, 998 and 999
_REFERENCE_SIZE = 100  # distinct training values that are kept, to compare scoring data with
_SAMPLE_SIZE = 20_000
_MIN_DISTINCT_TO_SAMPLE = 1_000

# A value in any number of rows. Amounts have heavy tails, and dates do not.
_SINGLE_NUMBER_RATIO = 500
_SINGLE_DATE_RATIO = 5
_MIN_DATE_SPREAD = 4 * 365  # days: a column that spans a week does not make last year an outlier

# A repeated value. With fewer other values, the column may be a list of price tiers.
_REPEATED_RATIO = 10
_REPEATED_MIN_ROWS = 3
_REPEATED_MIN_DISTINCT = 5

# A point mass: a frequent value beyond the end of a nearly continuous column.
_POINT_MASS_RATIO = 1
_POINT_MASS_MIN_ROWS = 10
_POINT_MASS_MIN_DISTINCT = 20
_POINT_MASS_CONTRAST = 25  # how far its gap or its row count must exceed its neighbor's


class _Placeholder(NamedTuple):
    value: float
    nearest_value: float  # on the other side of the gap


@dataclass(frozen=True, eq=False)
class PlaceholderDetector:
    """Checks one predictor for placeholders, in training data and then in scoring data."""

    unit: Unit
    reference_values: FloatArray  # distinct and ascending, including the minimum and the maximum

    @classmethod
    def fit(cls, column: pd.Series, values: FloatArray, unit: Unit) -> Self:
        """Raise InputError if `values`, the floats of a training column, include a placeholder."""
        distinct_values, counts = _count_distinct_values(values)
        # A number in most rows is the column's baseline, like the 0 of a zero-inflated count.
        is_baseline = (counts > np.count_nonzero(~np.isnan(values)) / 2) & (unit != "dates")
        placeholder = _find_placeholder(distinct_values, np.where(is_baseline, 1, counts), unit)
        if placeholder:
            raise _make_placeholder_error(column, values, placeholder, unit)
        reference_size = min(len(distinct_values), _REFERENCE_SIZE)
        indices = np.linspace(0, len(distinct_values) - 1, reference_size).round().astype(int)
        return cls(unit, distinct_values[indices])

    def check_scoring_column(self, column: pd.Series, values: FloatArray) -> None:
        """Raise InputError if `values` include a placeholder outside the training range."""
        if not len(self.reference_values):
            return
        distinct_values, counts = _count_values_outside(values, self.reference_values)
        placeholder = _find_placeholder(distinct_values, counts, self.unit)
        if placeholder:
            raise _make_placeholder_error(column, values, placeholder, self.unit)


def _count_distinct_values(values: FloatArray) -> tuple[FloatArray, Array]:
    """Return ascending distinct values and their row counts, which are exact at both ends."""
    stride = len(values) // _SAMPLE_SIZE + 1
    sample = np.unique(values[::stride])
    sample = sample[~np.isnan(sample)]
    if stride == 1 or len(sample) < _MIN_DISTINCT_TO_SAMPLE:
        return np.unique(values[~np.isnan(values)], return_counts=True)
    # Sorting a long continuous column is slow, so a sample represents its middle.
    tail_size = _MAX_CANDIDATES + 2  # a candidate is compared with two neighbors
    return _count_values_outside(values, sample[tail_size:-tail_size])


def _count_values_outside(values: FloatArray, reference: FloatArray) -> tuple[FloatArray, Array]:
    """Extend ascending `reference`, with counts of 0, by the distinct `values` beyond its ends."""
    low_values, low_counts = np.unique(values[values < reference[0]], return_counts=True)
    high_values, high_counts = np.unique(values[values > reference[-1]], return_counts=True)
    return (
        np.concatenate([low_values, reference, high_values]),
        np.concatenate([low_counts, np.zeros(len(reference), dtype=int), high_counts]),
    )


def _find_placeholder(values: FloatArray, counts: Array, unit: Unit) -> _Placeholder | None:
    """Search both ends of distinct, ascending `values`. A value whose count is 0 is skipped."""
    # Most of the distinct values must remain on the other side of the gap.
    candidate_count = min(_MAX_CANDIDATES, (len(values) - 1) // 2)
    for step in (1, -1):
        ordered_values, ordered_counts = values[::step], counts[::step]
        for index in range(len(values) - candidate_count, len(values)):
            stop = index + 1
            if ordered_counts[index] and _is_last_value_isolated(
                ordered_values[:stop], ordered_counts[:stop], unit
            ):
                return _Placeholder(ordered_values[index], ordered_values[index - 1])
    return None


def _is_last_value_isolated(values: FloatArray, counts: Array, unit: Unit) -> bool:
    """Return whether the last of sorted, distinct `values` is too far from the others."""
    other_count = len(values) - 1
    second_nearest, nearest, candidate = values[-3:]
    nearest_row_count, row_count = counts[-2:]
    gap = abs(candidate - nearest)
    # Measured from the middle, so that a placeholder at the other end does not hide this one.
    half_range = abs(nearest - values[(other_count - 1) // 2])
    if unit == "dates":
        spread, single_ratio = max(half_range, _MIN_DATE_SPREAD), _SINGLE_DATE_RATIO
    else:
        # Amounts vary in proportion to their size, so 0 is not far from prices of 90 to 110.
        spread, single_ratio = max(half_range, abs(nearest)), _SINGLE_NUMBER_RATIO

    if gap > single_ratio * spread:
        return True
    is_repeated = row_count >= _REPEATED_MIN_ROWS and other_count >= _REPEATED_MIN_DISTINCT
    if is_repeated and gap > _REPEATED_RATIO * spread:
        return True
    if row_count < _POINT_MASS_MIN_ROWS or other_count < _POINT_MASS_MIN_DISTINCT:
        return False
    if candidate == 0 and unit != "dates":
        return bool(gap > _POINT_MASS_CONTRAST * half_range)  # as among years of birth
    # Round amounts, such as gifts of 200, 250 and 1,000, are all repeated and all far apart.
    has_contrast = (
        gap > _POINT_MASS_CONTRAST * abs(nearest - second_nearest)
        or row_count > _POINT_MASS_CONTRAST * nearest_row_count > 0
    )
    return bool(has_contrast and gap > _POINT_MASS_RATIO * spread)


def _make_placeholder_error(
    column: pd.Series, values: FloatArray, placeholder: _Placeholder, unit: Unit
) -> InputError:
    cells = column[values == placeholder.value]
    value_text, nearest_text = (_format_value(value, unit) for value in placeholder)
    column_code = f"customers[{column.name!r}]"
    mask_code = f"{column_code}.mask({column_code} == {_format_literal(cells.iloc[0])}"
    nearest_code = _format_literal(_convert_like(placeholder.nearest_value, cells.iloc[0], unit))
    return InputError(
        f"The column {column.name!r} is {value_text} in {format_quantity(len(cells), 'row')}, "
        f"and the nearest ordinary value is {nearest_text}. If it is a placeholder for an "
        f"unknown value, make it blank. If it is real, cap it at {nearest_text}, so that it "
        "does not distort the scores.",
        error_code="placeholder",
        hint=f"For a placeholder: {column_code} = {mask_code}). "
        f"For a real value: {column_code} = {mask_code}, {nearest_code}).",
        choices=[(column.name, cells.iloc[0])],  # the cells to mask
    )


def _format_value(value: float, unit: Unit) -> str:
    if unit == "dates":
        return format_day(value)
    return f"{value:.15g} days" if unit == "durations" else f"{value:.15g}"


def _convert_like(value: float, cell: Any, unit: Unit) -> Any:
    """Convert one of a column's floats back to the type of its `cell`, time zone included."""
    if unit == "numbers":
        return int(value) if value.is_integer() else value
    if unit == "durations":
        return pd.Timedelta(days=value).round("s")
    date = datetime.date.fromisoformat(format_day(value))
    return pd.Timestamp(date, tz=cell.tzinfo) if isinstance(cell, datetime.datetime) else date


def _format_literal(cell: object) -> str:
    """Return Python code for `cell`."""
    if isinstance(cell, pd.Timestamp | pd.Timedelta):
        return f"pd.{cell!r}"
    return repr(cell.item() if isinstance(cell, np.generic) else cell)
