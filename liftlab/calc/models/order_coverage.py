"""Checks that a table of orders covers the requested dates, from its row count on each day."""

import datetime

import numpy as np
import pandas as pd

from liftlab.formats import format_quantity
from liftlab.validation.errors import InputError

_RATE_WINDOW_DAYS = 365  # older rows, such as a placeholder date in 1900, do not affect the rate
_MIN_MISSING_ROWS = 10  # fewer can be absent by chance
_OUTLIER_ROW_WEIGHT = 20  # rows are outliers if the rate predicts this many times as many
_WEEKEND_DAYS = 2
_USUAL_GAP_QUANTILE = 0.9


def check_date_coverage(
    daily_counts: pd.Series,
    as_of: datetime.date,
    until: datetime.date | None,
    assume_complete: bool,
) -> None:
    """Raise InputError unless the orders start by `as_of` and cover the outcome period."""
    if daily_counts.empty:
        raise InputError(
            "There are no orders. Check that a filter has not removed them all, and that "
            "purchases have positive amounts: a negative amount is a refund."
        )
    first_date = daily_counts.index.min().date()
    last_date = daily_counts.index.max().date()
    if as_of < first_date:
        raise InputError(
            f"No one had ordered by {as_of}. The orders run from {first_date} to {last_date}.",
            error_code="as_of",
            hint="Give a later as_of.",
        )
    if until is None:
        return
    stop_date = None if assume_complete else find_stop_date(daily_counts, until)
    if as_of >= last_date:
        raise InputError(
            f"The orders end on {last_date}, so they cannot say who bought after {as_of}.",
            error_code="as_of",
            hint="Give an earlier as_of, or leave out until.",
        )
    if stop_date is None:
        return
    later_count = count_later_rows(daily_counts, stop_date)
    exception = f", apart from {format_quantity(later_count, 'later row')}" if later_count else ""
    correction = f'until="{stop_date}"' if stop_date > as_of else "an earlier as_of and until"
    raise InputError(
        f"The orders stop on {stop_date}{exception}, so the file seems to lack those up to "
        f"{until}, and too few would count as buyers.",
        error_code="assume_complete",
        hint=f"Give {correction}, or a complete file. If no orders are missing, give "
        "assume_complete=True.",
    )


def find_stop_date(daily_counts: pd.Series, until: datetime.date) -> datetime.date | None:
    """Return the day on which the orders stop, apart from outliers, if that is before `until`.

    `daily_counts` has a DatetimeIndex of the days that have rows.
    """
    daily_counts = daily_counts.sort_index()
    days = daily_counts.index.to_numpy().astype("datetime64[D]").astype(np.int64)
    counts = daily_counts.to_numpy(np.int64)
    cumulative_counts = counts.cumsum()

    # For each day as a candidate, extrapolate the rate of the year before it up to `until`.
    window_starts = np.searchsorted(days, days - _RATE_WINDOW_DAYS)
    window_counts = cumulative_counts - (cumulative_counts - counts)[window_starts]
    daily_rates = window_counts / (days - days[window_starts] + 1)
    remaining_days = np.datetime64(until, "D").astype(np.int64) - days
    expected_counts = np.minimum(daily_rates * remaining_days, window_counts)
    later_counts = cumulative_counts[-1] - cumulative_counts
    shortfalls = expected_counts - _OUTLIER_ROW_WEIGHT * later_counts

    stop_index = int(shortfalls.argmax())
    if shortfalls[stop_index] < _MIN_MISSING_ROWS:
        return None
    gaps = np.diff(days[window_starts[stop_index] : stop_index + 1])
    usual_gap = np.quantile(gaps, _USUAL_GAP_QUANTILE) if len(gaps) else 0
    if remaining_days[stop_index] <= max(_WEEKEND_DAYS, usual_gap):
        return None
    return daily_counts.index[stop_index].date()


def count_later_rows(daily_counts: pd.Series, date: datetime.date) -> int:
    return int(daily_counts[daily_counts.index > pd.Timestamp(date)].sum())
