"""Checks for drift: scoring data whose scale, missing values or labels differ from training."""

import warnings
from collections.abc import Hashable

import numpy as np

from liftlab.formats import format_quantity
from liftlab.validation.columns import FloatArray
from liftlab.validation.errors import InputError

DRIFT_TOLERANCE = 0.02  # the share of rows that may differ from training without a warning
ALPHA = 1e-6  # significance level: low, since a false positive stops or misleads the user
MIN_ROWS_PER_LEVEL = 10  # rows needed to estimate the effect of one label, or of missing values

_MISSING_TOLERANCE = 0.25  # replaces DRIFT_TOLERANCE if the effect of missing values was fitted
_MAX_SCALE_RATIO = 20  # below the 100 of cents for dollars, and above that of a selected segment
_MIN_SCALE_ROWS = 20  # the median of fewer values is too noisy to compare
_SCALE_SAMPLE_SIZE = 10_000
_Z_THRESHOLD = 4  # standard deviations of a count that are attributed to sampling


def estimate_scale(values: FloatArray) -> float:
    """Return the median absolute non-zero value, or NaN if there are too few such values."""
    stride = len(values) // _SCALE_SAMPLE_SIZE + 1
    magnitudes = np.abs(values[::stride].astype(float))
    magnitudes = magnitudes[magnitudes > 0]
    if len(magnitudes) < _MIN_SCALE_ROWS:
        return np.nan
    return float(np.median(magnitudes))


def check_scale(column_name: Hashable, values: FloatArray, training_scale: float) -> None:
    """Raise InputError on a change of unit, which would give every customer an extreme score."""
    scale = estimate_scale(values)
    if scale > _MAX_SCALE_RATIO * training_scale or training_scale > _MAX_SCALE_RATIO * scale:
        raise InputError(
            f"The column {column_name!r} was typically {training_scale:,.4g} in training, and now "
            f"it is {scale:,.4g}. Give it in the same unit, or leave it out of the predictors.",
            error_code="scale",
        )


def compute_excess_count(
    count: int, row_count: int, expected_rate: float, training_row_count: int
) -> float:
    """Return how far `count` exceeds the upper prediction limit for `row_count` rows."""
    # The lower bound applies because a rate of 0 in a small sample is not exactly 0.
    row_variance = max(expected_rate * (1 - expected_rate), 1 / training_row_count)
    standard_deviation = np.sqrt(row_count * row_variance * (1 + row_count / training_row_count))
    return float(count - row_count * expected_rate - _Z_THRESHOLD * standard_deviation)


def check_missing_rate(
    column_name: Hashable,
    *,
    missing_count: int,
    row_count: int,
    training_missing_count: int,
    training_row_count: int,
) -> None:
    """Warn if more values are missing than in training, and raise InputError if far more are."""
    training_rate = training_missing_count / training_row_count
    excess_count = compute_excess_count(missing_count, row_count, training_rate, training_row_count)
    tolerated_count = DRIFT_TOLERANCE * row_count
    was_complete = training_missing_count == 0
    is_all_missing = missing_count == row_count

    # In a column that was complete, every missing value counts as drift.
    drift_count = missing_count if was_complete else excess_count
    if drift_count <= tolerated_count:
        return

    message = (
        f"The column {column_name!r} is blank in {missing_count:,} of "
        f"{format_quantity(row_count, 'row')}. In training it was blank in "
        f"{training_missing_count:,} of {training_row_count:,}."
    )
    if training_missing_count >= MIN_ROWS_PER_LEVEL:
        tolerated_count = _MISSING_TOLERANCE * row_count
    is_emptied = is_all_missing and (was_complete or (row_count > 1 and excess_count > 0))
    if is_emptied or excess_count > max(1, tolerated_count):
        raise InputError(
            f"{message} Fill it in, or leave it out of the predictors.", error_code="blank"
        )
    warnings.warn(f"{message} Those rows' scores are less sure.", stacklevel=2)
