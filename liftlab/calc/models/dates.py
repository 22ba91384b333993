"""Date parsing, and alignment of date columns to each table's `as_of` date.

A day number is a count of days since 1970-01-01. Its fraction is the time of day.
"""

import datetime
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from liftlab.calc.models.drift import ALPHA, DRIFT_TOLERANCE
from liftlab.formats import format_quantity
from liftlab.validation import columns
from liftlab.validation.columns import FloatArray
from liftlab.validation.errors import InputError

DateLike = datetime.date | str

_EPOCH = datetime.date(1970, 1, 1)
_SECONDS_PER_DAY = 86_400
_DAY_DECIMALS = 8  # about a millisecond: equal times stay tied after a shift
_TAIL_SIZE = 20  # how many of the latest training dates estimate the variation of the maximum
_AS_OF_HINT = 'Give each file\'s own date, as in as_of="2025-03-31", to both from_frame and score.'


def parse_date(value: object) -> datetime.date | None:
    """Return `value` as a date, or None. Text must be ISO 8601, which is unambiguous."""
    if isinstance(value, str | np.datetime64):
        try:
            return datetime.datetime.fromisoformat(str(value).strip()).date()
        except ValueError:
            return None
    if isinstance(value, datetime.date) and pd.notna(value):
        return datetime.date(value.year, value.month, value.day)
    return None


def parse_as_of(as_of: object) -> int | None:
    """Validate the `as_of` argument and return its day number, or None if it is None."""
    if as_of is None:
        return None
    date = parse_date(as_of)
    if date is None:
        raise InputError(
            f"The as-of date must be a day, with the year first, but it is {as_of!r:.60}.",
            error_code="as_of",
            hint='Write it as in as_of="2025-03-31".',
        )
    return (date - _EPOCH).days


def to_day_numbers(dates: pd.Series, *, allow_any_year: bool = False) -> FloatArray:
    """Convert dates with no missing values to day numbers, in their local time.

    `allow_any_year` accepts dates such as 9999-12-31, for a caller that checks for placeholders.
    """
    if isinstance(dates.dtype, pd.DatetimeTZDtype):
        dates = dates.dt.tz_localize(None)
    try:
        return columns.to_score_array(dates).round(_DAY_DECIMALS)
    except InputError as error:
        if allow_any_year:
            return dates.to_numpy("datetime64[s]").astype(np.int64) / _SECONDS_PER_DAY
        raise InputError(
            f"The column {dates.name!r} has dates outside the supported range, "
            f"{pd.Timestamp.min.year + 1} to {pd.Timestamp.max.year - 1}. "
            "Correct them, or leave those rows out."
        ) from error


def format_day(day: float) -> str:
    return str(np.datetime64(int(np.floor(day)), "D"))


def check_no_future_dates(days: FloatArray, as_of: int | None, column_name: Hashable) -> None:
    """Raise InputError if any of `days` is after the end of the day `as_of`."""
    if as_of is None:
        return
    future_count = int(np.sum(days >= as_of + 1))
    if future_count:
        raise InputError(
            f"The as-of date is {format_day(as_of)}, but {column_name!r} is later in "
            f"{format_quantity(future_count, 'row')}, up to {format_day(np.nanmax(days))}.",
            error_code="as_of",
            hint="Correct as_of, or those dates.",
        )


@dataclass(frozen=True, eq=False)
class DateAligner:
    """Shifts the dates of scoring data into the period of one training column."""

    column_name: Hashable
    training_days: FloatArray  # descending, with no NaN
    training_as_of: int | None

    @classmethod
    def from_days(cls, column_name: Hashable, days: FloatArray, as_of: int | None) -> Self:
        return cls(column_name, np.sort(days[~np.isnan(days)])[::-1], as_of)

    def align_days(self, days: FloatArray, as_of: int | None) -> FloatArray:
        """Shift `days` so that they precede `training_as_of` by as much as they did `as_of`."""
        present_days = days[~np.isnan(days)]
        if not len(present_days) or not len(self.training_days):
            return days
        if as_of is None:
            self._check_same_period(present_days)
            return days
        if self.training_as_of is None:
            raise InputError(
                f"To count back the dates in {self.column_name!r}, the model also needs the "
                "as-of date of the file of past customers.",
                error_code="as_of",
                hint=_AS_OF_HINT,
            )
        # A column such as a renewal date has future dates in training too.
        if self.training_days[0] < self.training_as_of + 1:
            check_no_future_dates(present_days, as_of, self.column_name)
        offset = as_of - self.training_as_of
        return (days - offset).round(_DAY_DECIMALS)

    def _check_same_period(self, days: FloatArray) -> None:
        if self._is_later_period(days) or self._is_earlier_period(days):
            raise InputError(
                f"The dates in {self.column_name!r} run to {format_day(days.max())}, and in "
                f"training they ran to {format_day(self.training_days[0])}. To tell how long "
                "ago each was, the model needs the day that each file describes.",
                error_code="as_of",
                hint=_AS_OF_HINT,
            )

    def _is_later_period(self, days: FloatArray) -> bool:
        # A random holdout can exceed the training maximum by about the range of the tail.
        latest_day = self.training_days[0]
        tail_index = min(_TAIL_SIZE, len(self.training_days) // 2)
        tail_range = latest_day - self.training_days[tail_index]
        return bool(np.mean(days >= latest_day + tail_range + 1) > DRIFT_TOLERANCE)

    def _is_earlier_period(self, days: FloatArray) -> bool:
        training_count = len(self.training_days)
        later_count = np.count_nonzero(self.training_days >= days.max() + 1)
        if later_count <= DRIFT_TOLERANCE * training_count:
            return False
        # The probability that a random split puts all the later dates in the training set.
        remaining_counts = training_count - np.arange(later_count)
        p_value = np.prod(remaining_counts / (remaining_counts + len(days)))
        return bool(p_value < ALPHA)
