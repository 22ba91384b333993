"""Conversion of a predictor column to floats or to normalized category labels."""

import re
from numbers import Integral, Number
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from liftlab.calc.models.dates import to_day_numbers
from liftlab.validation import columns
from liftlab.validation.columns import FloatArray
from liftlab.validation.errors import InputError

Array = NDArray[Any]
Unit = Literal["numbers", "dates", "durations"]

MISSING_CODE = 0  # the category code of missing and blank values

# Fewer synonyms than an outcome has: in a predictor, NA may be Namibia and N may be North.
_SYNONYMS = {"yes": "1", "true": "1", "no": "0", "false": "0"}


def _normalize_label(label: object) -> str:
    if not isinstance(label, str | Integral) and isinstance(label, Number):
        label = f"{label:.15g}"
    text = str(label).strip().casefold()
    if ".0" in text:
        text = re.sub(r"^(-?\d+)\.0+$", r"\1", text)
    return _SYNONYMS.get(text, text)


def to_categorical(column: pd.Series, *, sort: bool = True) -> pd.Categorical:
    """Normalize labels, so that "Yes" and "YES " are one category.

    Missing values become the category "", whose code is `MISSING_CODE`. `sort` orders the other
    categories, which is slow for a column of ids.
    """
    codes, labels = pd.factorize(column)
    normalized_labels = pd.Series(["", *map(_normalize_label, labels.tolist())])
    merged_codes, categories = pd.factorize(normalized_labels, sort=sort)
    # factorize gives missing values the code -1, so adding 1 selects "".
    return pd.Categorical.from_codes(merged_codes[codes + 1], categories)


def to_floats(column: pd.Series) -> FloatArray:
    """Convert to finite floats, with NaN for missing values. Dates and durations become days."""
    is_present = column.notna().to_numpy()
    if not is_present.all():
        values = np.full(len(column), np.nan)
        values[is_present] = to_floats(column[is_present])
        return values
    if column.empty:
        return np.empty(0)
    description = f"column {column.name!r}"
    if isinstance(column.dtype, pd.CategoricalDtype):  # use its values, not its codes
        column = column.astype(column.dtype.categories.dtype)
    if columns.is_date_column(column):
        numbers = to_day_numbers(column, allow_any_year=True)
    else:
        numbers = columns.to_score_array(column, description)
    return columns.to_amount_array(numbers, description, allow_negative=True)


def infer_unit(column: pd.Series) -> Unit:
    """Return what the floats of `column` measure. Days are not comparable with plain numbers."""
    content = columns.infer_content_type(column)
    if content == "dates" or content == "durations":
        return content
    return "numbers"


def check_unit(column: pd.Series, training_unit: Unit) -> None:
    """Raise InputError if `column` has values whose unit is not `training_unit`."""
    if infer_unit(column) != training_unit and column.notna().any():
        raise InputError(
            f"The column {column.name!r} held {training_unit} in training, and now it holds "
            f"{columns.infer_content_type(column)}. Give it {training_unit}.",
            error_code="kind",
        )
