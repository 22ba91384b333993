"""Steps that look up a value on a gain curve or in a table, with their common mistakes.

A `*_symbol` parameter is the symbol of the node that the step reads.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from liftlab.assessment.formula_graph import Formula, Step, Unit
from liftlab.assessment.formula_text import format_value
from liftlab.calc.curves.gain import GainCurve
from liftlab.course.formulas.nodes import bind_symbols
from liftlab.tables import format_column_heading

# A student cannot distinguish more points than this on a chart, so does not interpolate by hand.
_MAX_READABLE_POINT_COUNT = 60
# An x that exceeds a point only by rounding error belongs to the segment that ends at that point.
_ROUNDING_TOLERANCE = 1e-12
# The columns of a gains table that a student could confuse, because they have the same unit.
_COLUMNS_BY_UNIT: dict[Unit, tuple[str, ...]] = {
    "count": ("customers", "cum_customers", "buyers", "cum_buyers"),
    "share": ("response_rate", "cum_response_rate", "gain", "cum_gain", "cum_share"),
    "index": ("lift", "cum_lift"),
}

# Takes a curve and x, and returns y. Here x is the depth and y the gain, or the reverse if
# `is_inverse`.
_CurveLookup = Callable[[GainCurve, float], Any]


class _Segment(NamedTuple):
    """Two adjacent points of a curve."""

    x0: float
    x1: float
    y0: float
    y1: float


_INTERPOLATION_MISTAKES: dict[str, Callable[..., float]] = {
    "That stops at the point before. Add a share of the step to the next point.": (
        lambda x, x0, x1, y0, y1: y0
    ),
    "That goes all the way to the next point. Take only a share of that step.": (
        lambda x, x0, x1, y0, y1: y1
    ),
    "That goes halfway between two points. Work out how far along you really are.": (
        lambda x, x0, x1, y0, y1: (y0 + y1) / 2
    ),
    "That is only the part past the point before. Add that point's own figure.": (
        lambda x, x0, x1, y0, y1: (x - x0) / (x1 - x0) * (y1 - y0)
    ),
    "That measures the share of the step from its far end.": (
        lambda x, x0, x1, y0, y1: y0 + (x1 - x) / (x1 - x0) * (y1 - y0)
    ),
    "That scales up from the point before, in proportion. Response falls as you go deeper, "
    "so read between the two points.": lambda x, x0, x1, y0, y1: x * y0 / x0,
    "That scales down from the next point, in proportion. The best customers come first, so "
    "read between the two points.": lambda x, x0, x1, y0, y1: x * y1 / x1,
}


def build_gain_step(
    name: str = "the gain at that depth", curve_symbol: str = "curve", depth_symbol: str = "depth"
) -> Step:
    """Build the step that looks up the cumulative gain at a depth."""
    mistakes: dict[str, _CurveLookup] = {
        "That is random mailing, where the gain equals the depth.": lambda _, depth: depth,
        "That reads the chart the wrong way round. Start from the depth, along the bottom, and "
        "go up to the curve.": GainCurve.depth_for,
        "That uses the lift. The gain is the share of all buyers.": (
            lambda curve, depth: curve.lift_at(depth) / 100
        ),
        "That uses the response rate of those mailed. The gain is their share of all the "
        "buyers.": GainCurve.response_rate_at,
        "That uses only the gain beyond random mailing. Count all of it.": (
            lambda curve, depth: curve.gain_at(depth) - depth
        ),
    }
    formula = f"{curve_symbol}.gain_at({depth_symbol})"
    return _build_curve_step(name, formula, curve_symbol, depth_symbol, mistakes, is_inverse=False)


def build_depth_step(
    name: str = "the depth for that gain", curve_symbol: str = "curve", gain_symbol: str = "gain"
) -> Step:
    """Build the step that looks up the depth at which a cumulative gain is reached."""
    mistakes: dict[str, _CurveLookup] = {
        "That is random mailing, where the depth equals the gain.": lambda _, gain: gain,
        "That reads the chart the wrong way round. Start from the gain, on the upright axis, and "
        "go across to the curve.": GainCurve.gain_at,
    }
    formula = f"{curve_symbol}.depth_for({gain_symbol})"
    return _build_curve_step(name, formula, curve_symbol, gain_symbol, mistakes, is_inverse=True)


def _build_curve_step(
    name: str,
    formula: str,
    curve_symbol: str,
    x_symbol: str,
    mistakes: dict[str, _CurveLookup],
    is_inverse: bool,
) -> Step:
    all_mistakes = mistakes | _build_interpolation_mistakes(is_inverse)
    return Step(
        name,
        formula,
        "share",
        slips={
            message: bind_symbols(lookup, curve_symbol, x_symbol)
            for message, lookup in all_mistakes.items()
        },
        how="read it off the curve. Between two points, go the same share of the way on both axes",
        shown=bind_symbols(
            lambda curve, x: _format_interpolation(curve, x, is_inverse), curve_symbol, x_symbol
        ),
    )


def _build_interpolation_mistakes(is_inverse: bool) -> dict[str, _CurveLookup]:
    """Build the mistakes of interpolating by hand. Each gives NaN on a curve with many points."""

    def build_lookup(interpolate: Callable[..., float]) -> _CurveLookup:
        def look_up_y(curve: GainCurve, x: float) -> float:
            if not _has_readable_points(curve):
                return np.nan
            return interpolate(x, *_find_segment(curve, x, is_inverse))

        return look_up_y

    def extrapolate_first_segment(curve: GainCurve, x: float) -> float:
        if not _has_readable_points(curve):
            return np.nan
        x_values, y_values = _compute_points(curve, is_inverse)
        return x * y_values[1] / x_values[1]

    mistakes = {
        message: build_lookup(interpolate)
        for message, interpolate in _INTERPOLATION_MISTAKES.items()
    }
    return mistakes | {
        "That has the top group's rate hold all the way. Response falls as you go deeper.": (
            extrapolate_first_segment
        )
    }


def _has_readable_points(curve: GainCurve) -> bool:
    return len(curve.line.x) <= _MAX_READABLE_POINT_COUNT


def _compute_points(curve: GainCurve, is_inverse: bool) -> tuple[Any, Any]:
    """Return the x values and the y values of the curve's points, as shares."""
    depths = curve.line.x / curve.line.x[-1]
    gains = curve.gain_at(depths)
    return (gains, depths) if is_inverse else (depths, gains)


def _find_segment(curve: GainCurve, x: float, is_inverse: bool) -> _Segment:
    x_values, y_values = _compute_points(curve, is_inverse)
    end = int(np.clip(x_values.searchsorted(x - _ROUNDING_TOLERANCE), 1, len(x_values) - 1))
    return _Segment(x_values[end - 1], x_values[end], y_values[end - 1], y_values[end])


def _format_interpolation(curve: GainCurve, x: float, is_inverse: bool) -> str:
    """Return the arithmetic for a solution, or "" if a student would not interpolate."""
    segment = _find_segment(curve, x, is_inverse)
    if not _has_readable_points(curve) or np.isclose(x, segment.x1):
        return ""
    x0, x1, y0, y1 = (format_value(coordinate, "share") for coordinate in segment)
    return f"{y0} + ({format_value(x, 'share')} − {x0}) ÷ ({x1} − {x0}) × ({y1} − {y0})"


def build_table_lookup_step(
    name: str, column: str, unit: Unit, table_symbol: str = "table", row_symbol: str = "decile"
) -> Step:
    """Build the step that looks up one cell of a gains table.

    Its mistakes are another column with the same `unit`, and selecting the row by position.
    """

    def build_column_formula(other_column: str) -> Formula:
        def get_cell(table: pd.DataFrame, row_label: Any) -> Any:
            return table.loc[row_label, other_column]

        return bind_symbols(get_cell, table_symbol, row_symbol)

    def get_cell_by_position(table: pd.DataFrame, row_number: int) -> Any:
        return table[column].iloc[row_number - 1]

    mistakes = {
        f"That reads the column “{format_column_heading(other_column)}”. "
        f"You need “{format_column_heading(column)}”.": build_column_formula(other_column)
        for other_column in _COLUMNS_BY_UNIT[unit]
        if other_column != column
    }
    mistakes["That counts the rows from the top. Go by the number at the start of the row."] = (
        bind_symbols(get_cell_by_position, table_symbol, row_symbol)
    )
    return Step(
        name,
        f"{table_symbol}.loc[{row_symbol}, {column!r}]",
        unit,
        slips=mistakes,
        how=f"look in the column “{format_column_heading(column)}”",
    )
