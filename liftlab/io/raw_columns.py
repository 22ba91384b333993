"""Columns before type inference, and the definitions that the file readers share."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

WarningCallback = Callable[[str], object]
Rows = list[list[str]]

NO_CUSTOMERS_MESSAGE = (
    "The file has no customers. It needs a header row of column names, then one row per customer."
)
_INT64_LIMIT = 2**63

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class RawColumn:
    """The cells of one column as strings and, if the file format has types, as stored values."""

    text: pa.Array
    stored_values: np.ndarray | None = None

    @cached_property
    def stored_numbers(self) -> pa.Array:
        """The cells that the file stores as numbers, with null for the others."""
        values = () if self.stored_values is None else self.stored_values
        # Not isinstance, because bool is a subclass of int.
        numbers = [float(value) if type(value) in (int, float) else None for value in values]
        return pa.array(numbers, pa.float64())

    def filter_rows(self, mask: np.ndarray) -> "RawColumn":
        stored_values = None if self.stored_values is None else self.stored_values[mask]
        return RawColumn(self.text.filter(mask), stored_values)

    def to_series(self) -> pd.Series:
        """Return the cells as the file has them, without type inference."""
        values = self.stored_values
        if values is None or all(isinstance(value, str | None) for value in values):
            return self.text.to_pandas()
        series = pd.Series(values, dtype=object)
        # With a missing value, infer_objects would turn 1001 into 1001.0.
        return series if series.hasnans else series.infer_objects()


def normalize_cell(value: object) -> object:
    """Convert an integral float to int, and an empty string to None."""
    if isinstance(value, float) and value.is_integer() and abs(value) < _INT64_LIMIT:
        return int(value)
    return None if value == "" else value


def format_cell(value: object) -> str:
    """Return a stored value as text: ISO 8601 for a date, and "" for an empty cell."""
    if isinstance(value, date):
        return value.isoformat()
    if value is None or value == "":
        return ""
    return str(normalize_cell(value))


def map_in_threads(function: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    """Apply `function` to `items` on all cores, which works because PyArrow releases the GIL."""
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(function, items))
