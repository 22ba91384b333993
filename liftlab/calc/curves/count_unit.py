"""The `count` parameter, which selects the unit of a curve: buyers, or their value in money."""

from dataclasses import replace
from typing import Literal

from liftlab.calc.curves.gain import GainCurve, get_value_line
from liftlab.validation.arguments import check_choice

CountUnit = Literal["buyers", "value"]
# The display name of each unit, in charts and sentences.
COUNT_UNIT_LABELS = {"buyers": "buyers", "value": "money"}


def is_value_unit(count: CountUnit) -> bool:
    """Validate `count`, and return whether it selects money."""
    check_choice(count, "count", tuple(COUNT_UNIT_LABELS))
    return count == "value"


def has_positive_value(curve: GainCurve) -> bool:
    """Return whether `curve` has values with a positive total, as `count="value"` requires."""
    return curve.value_line is not None and bool(curve.value_line.y[-1] > 0)


def select_count_unit(curve: GainCurve, count: CountUnit) -> GainCurve:
    """Return a curve whose gain and lift are in the unit `count`: for "value", money as buyers."""
    if not is_value_unit(count):
        return curve
    value_line = get_value_line(curve)
    return replace(curve, totals={"customers": value_line.x, "buyers": value_line.y})
