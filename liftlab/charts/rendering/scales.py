"""Axis scales: the limits, label and ticks of an axis of shares, counts, money or bins."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import FixedLocator, Locator, MaxNLocator

from liftlab.formats import format_number, format_percent

# Numbers of seven digits or more do not fit beside the axis, so they are abbreviated.
_MAGNITUDE_SUFFIXES = ((1e12, "tn"), (1e9, "bn"), (1e6, "m"))
# A narrower range has too few integers for ticks.
_MIN_INTEGER_TICK_RANGE = 5
_MAX_BINS_WITH_OWN_TICK = 20
# Space above 100%, as a fraction, so that the axes do not clip a line along the top.
TOP_PADDING = 0.03


class Scale(NamedTuple):
    """One axis of a chart, in data units."""

    label: str
    low: float
    high: float
    format_tick: Callable[[float], str]
    ticks: tuple[float, ...] | None = None  # fixed positions; by default, round numbers
    integer_ticks: bool = False

    def make_tick_locator(self, max_intervals: int) -> Locator:
        if self.ticks is not None:
            return FixedLocator(self.ticks)
        return MaxNLocator(max(max_intervals, 2), steps=[1, 2, 5, 10], integer=self.integer_ticks)


def _strip_trailing_zeros(decimal_text: str) -> str:
    return decimal_text.rstrip("0").removesuffix(".")


def _format_percent_tick(share: float) -> str:
    return _strip_trailing_zeros(format_percent(share, 3).removesuffix("%")) + "%"


def _format_compact_number(value: float) -> str:
    for magnitude, suffix in _MAGNITUDE_SUFFIXES:
        if abs(value) >= magnitude:
            return _strip_trailing_zeros(format_number(value / magnitude, 3)) + suffix
    return _strip_trailing_zeros(format_number(value, 3))


DEPTH_SCALE = Scale("Customers mailed, best first", 0, 1, _format_percent_tick)
GAIN_SCALE = Scale("Buyers found", 0, 1 + TOP_PADDING, _format_percent_tick)


def compute_limits(values: Iterable[float], padding: float = 0.1) -> tuple[float, float]:
    """Return limits that include 0 and `values`, extended by `padding` times their range."""
    values_with_zero = np.array([0, *values], dtype=float)
    low = np.nanmin(values_with_zero)
    high = np.nanmax(values_with_zero)
    margin = padding * (high - low) or 1
    return (low - margin if low < 0 else 0), high + margin


def make_percent_scale(label: str, low: float, high: float) -> Scale:
    return Scale(label, low, high, _format_percent_tick)


def make_number_scale(label: str, low: float, high: float) -> Scale:
    integer_ticks = high - low >= _MIN_INTEGER_TICK_RANGE
    return Scale(label, low, high, _format_compact_number, integer_ticks=integer_ticks)


def make_money_scale(label: str, low: float, high: float, currency: str) -> Scale:
    def format_amount(amount: float) -> str:
        sign = "−" if amount < 0 else ""
        return sign + currency + _format_compact_number(abs(amount))

    return Scale(label, low, high, format_amount)


def make_bin_scale(bin_count: int, label: str) -> Scale:
    """Return a scale for bars at 1 to `bin_count`."""
    ticks = tuple(range(1, bin_count + 1)) if bin_count <= _MAX_BINS_WITH_OWN_TICK else None
    return Scale(label, 0.4, bin_count + 0.6, format_number, ticks, integer_ticks=True)


def make_contacts_scale(customer_count: int) -> Scale:
    return make_number_scale(DEPTH_SCALE.label, 0, customer_count)
