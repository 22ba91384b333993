"""Validators for single arguments, such as a depth, a cost or a number of bins.

Each takes the value and the parameter's `name`, and raises `InputError` if the value is invalid.
"""

import math
import sys
from collections.abc import Collection
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from liftlab.formats import format_list
from liftlab.validation.errors import InputError

ScoreDirection = Literal["high", "low"]  # which end of a score ranks first

# Accepts the floating-point error in a computed argument, such as 0.27 * 200_000.
_TOLERANCE = 1e-12


def check_non_negative(value: Any, name: str) -> float:
    """Return `value` as a float. It must be a finite number, zero or more."""
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise InputError(
            f"{name} must be a number, but it is {value!r:.60}.", hint=_get_literal_hint(value)
        )
    number = to_float(value, name)
    if not 0 <= number < math.inf:
        raise InputError(f"{name} must be a finite number, zero or more, but it is {value}.")
    return number


def to_float(value: Any, name: str) -> float:
    """Return `value` as a float. An int or a Fraction may be too large for one."""
    try:
        return float(value)
    except OverflowError as error:
        raise InputError(f"{name} is out of range: it is {_format_value(value)}.") from error


def check_integer(value: Any, name: str, minimum: int = 0) -> int:
    """Return `value` as an int of at least `minimum`, tolerating floating-point error."""
    number = check_non_negative(value, name)
    nearest_integer = round(number)
    if not math.isclose(number, nearest_integer, rel_tol=_TOLERANCE):
        raise InputError(f"{name} must be a whole number, but it is {value}.")
    if nearest_integer < minimum:
        raise InputError(f"{name} must be at least {minimum}, but it is {value}.")
    return nearest_integer


def check_contact_count(value: Any, customer_count: int) -> int:
    """Return the argument `contacts` as an int of at most `customer_count`."""
    number = check_non_negative(value, "contacts")
    # The float 1.0 is ambiguous: as a depth it is every customer, and as a count it is one.
    if 0 < number <= 1 + _TOLERANCE and not isinstance(value, Integral):
        raise InputError(
            f"contacts must be a whole number of customers, but it is {value}, which looks like "
            "a depth (a share of the customers).",
            hint=f"For that share of the {customer_count:,} customers, write "
            f"contacts={round(number * customer_count)}. For one customer, write contacts=1.",
        )
    contact_count = check_integer(value, "contacts")
    if contact_count > customer_count:
        raise InputError(
            f"contacts is {contact_count:,}, which is too many: there are "
            f"{customer_count:,} customers."
        )
    return contact_count


def check_fractions(values: Any, name: str) -> NDArray[np.float64]:
    """Return a scalar or array-like as floats in the closed interval [0, 1]."""
    requirement = f"{name} is a fraction from 0 to 1, such as 0.2 for 20%"
    try:
        array = np.asarray(values)
    except ValueError as error:  # nested sequences of unequal length
        raise InputError(f"{requirement}, but it is {values!r:.60}.") from error
    if array.dtype.kind not in "iuf":
        raise InputError(
            f"{requirement}, but it is {_format_value(values)}.", hint=_get_literal_hint(values)
        )
    in_range = (array >= -_TOLERANCE) & (array <= 1 + _TOLERANCE)
    if not in_range.all():
        first_invalid = array[~in_range].flat[0]
        raise InputError(f"{requirement}, but it is {first_invalid:g}.")
    return np.minimum(np.maximum(array, 0.0, dtype=float), 1.0)


def check_open_fraction(value: Any, name: str) -> float:
    """Return `value` as a float in the open interval (0, 1), as for a confidence level."""
    number = check_non_negative(value, name)
    if not 0 < number < 1:
        raise InputError(
            f"{name} is a fraction above 0 and below 1, such as 0.05 for 5%, but it is {value}."
        )
    return number


def check_choice(value: object, name: str, options: Collection[str]) -> None:
    """Require that `value` is one of the strings in `options`."""
    if not isinstance(value, str) or value not in options:
        raise InputError(f"{name} must be one of {format_list(options)}, but it is {value!r:.60}.")


def check_score_direction(best: object) -> None:
    """Require that `best` is a `ScoreDirection`."""
    check_choice(best, "best", ("high", "low"))


def _format_value(value: object) -> str:
    """Return a short repr. A truncated integer would misstate its magnitude."""
    if isinstance(value, int) and abs(value) > sys.maxsize:
        return f"{Decimal(value):.3g}"
    return f"{value!r:.60}"


def _get_literal_hint(value: object) -> str:
    """Return a hint for a miswritten number literal: "40%" is a str, and 40,000 a tuple."""
    if isinstance(value, str | tuple):
        return "Write it without quotes, commas or symbols."
    return ""
