"""A piecewise-linear running total as a function of customers mailed, and float helpers for it.

Lookups are binary searches, so they are about as fast on ten million rows as on ten.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from liftlab.validation.columns import FloatArray

# Relative differences below this are floating-point error, and must never decide a result.
RELATIVE_TOLERANCE = 1e-12

# `find_optimal_contacts` evaluates a coarse grid, and then skips whole blocks of vertices.
_COARSE_GRID_SIZE = 257
_BLOCK_SIZE = 256


def snap_to_integer(value: Any) -> Any:
    """Round the values that are within `RELATIVE_TOLERANCE` of an integer, and keep the rest."""
    nearest = np.rint(value)
    is_near_integer = np.abs(value - nearest) <= RELATIVE_TOLERANCE * np.abs(nearest)
    return np.where(is_near_integer, nearest, value)[()]  # [()] turns a 0-d array into a scalar


def unwrap_scalar(value: Any) -> Any:
    """Convert a NumPy scalar to a float, so that notebooks print 0.38, not np.float64(0.38)."""
    return float(value) if np.ndim(value) == 0 else value


@dataclass(frozen=True, eq=False)
class Polyline:
    """Vertices (x, y) joined by straight segments, starting at (0, 0), with x increasing.

    If `max_slope` is given, the y of each vertex is capped at `max_slope * x`.
    """

    x: FloatArray
    y: FloatArray
    max_slope: float | None = None

    def interpolate_y(self, x: Any) -> Any:
        """Return y at `x`. Inside a group of tied customers, this gives a pro-rata share."""
        x_range, y_range = self._get_segment(self.x.searchsorted(x))
        return _map_linearly(x, x_range, y_range)

    def find_first_x(self, y: Any) -> Any:
        """Return the smallest x at which the line reaches `y`. The line must not decrease."""
        target = y * (1 - RELATIVE_TOLERANCE)
        end_index = self.y.searchsorted(target)
        if self.max_slope is not None:
            end_index = np.maximum(end_index, self.x.searchsorted(target / self.max_slope))
        x_range, y_range = self._get_segment(end_index)
        return _map_linearly(y, y_range, x_range)

    def get_plot_points(self, max_segments: int = 500) -> tuple[FloatArray, FloatArray]:
        """Return x and y for plotting: all vertices, or at most `max_segments` equal steps."""
        if len(self.x) <= max_segments + 1:
            return self.x, self._get_capped_y(slice(None))
        x = np.linspace(0, self.x[-1], max_segments + 1)
        return x, self.interpolate_y(x)

    @cached_property
    def area(self) -> float:
        """The area under the line, by the trapezoidal rule."""
        widths = np.diff(self.x)
        y = self._get_capped_y(slice(None))
        # Two dot products avoid a temporary array for y[1:] + y[:-1].
        return float(np.einsum("i,i", widths, y[1:]) + np.einsum("i,i", widths, y[:-1])) / 2

    def find_optimal_contacts(
        self, unit_margin: float, cost: float, customers: int, limit: int
    ) -> int:
        """Return the smallest number of contacts, up to `limit`, that maximises profit.

        The whole line corresponds to `customers` contacts. Each contact costs `cost`, and each
        unit of y earns `unit_margin`.
        """
        x_per_contact = self.x[-1] / customers
        tolerance = RELATIVE_TOLERANCE * (
            unit_margin * np.abs(self._block_maxima).max() + cost * customers
        )

        def compute_profits(contacts: FloatArray) -> FloatArray:
            return unit_margin * self.interpolate_y(contacts * x_per_contact) - cost * contacts

        # Branch and bound: a block whose upper bound is below the best grid point is never read.
        candidates = np.rint(np.linspace(0, limit, _COARSE_GRID_SIZE))
        lower_bound = compute_profits(candidates).max() - tolerance
        block_starts = self.x[::_BLOCK_SIZE] / x_per_contact
        upper_bounds = unit_margin * self._block_maxima - cost * block_starts
        blocks = np.flatnonzero((upper_bounds >= lower_bound) & (block_starts <= limit))
        if len(blocks):
            vertices = slice(blocks[0] * _BLOCK_SIZE, (blocks[-1] + 1) * _BLOCK_SIZE)
            vertex_contacts = self.x[vertices] / x_per_contact
            vertex_profits = unit_margin * self._get_capped_y(vertices) - cost * vertex_contacts
            peaks = vertex_contacts[vertex_profits >= lower_bound]
            # Profit is linear between vertices, so the best integer is next to one or is `limit`.
            candidates = np.concatenate([candidates, np.floor(peaks), np.ceil(peaks)])

        candidates = np.minimum(candidates, limit)
        profits = compute_profits(candidates)
        return int(candidates[profits >= profits.max() - tolerance].min())

    @cached_property
    def _block_maxima(self) -> FloatArray:
        """The largest y in each block of `_BLOCK_SIZE` vertices."""
        return np.maximum.reduceat(self.y, np.arange(0, len(self.y), _BLOCK_SIZE))

    def _get_capped_y(self, indices: Any) -> Any:
        if self.max_slope is None:
            return self.y[indices]
        return np.minimum(self.y[indices], self.max_slope * self.x[indices])

    def _get_segment(self, end_index: Any) -> tuple[tuple[Any, Any], tuple[Any, Any]]:
        """Return the x range and the y range of the segment that ends at vertex `end_index`."""
        end_index = np.minimum(np.maximum(end_index, 1), len(self.x) - 1)
        x_range = self.x[end_index - 1], self.x[end_index]
        y_range = self._get_capped_y(end_index - 1), self._get_capped_y(end_index)
        return x_range, y_range


def _map_linearly(value: Any, source_range: tuple[Any, Any], target_range: tuple[Any, Any]) -> Any:
    """Map `value` from `source_range` to `target_range`, without passing the target's end."""
    source_start, source_end = source_range
    target_start, target_end = target_range
    width = source_end - source_start
    fraction = np.minimum((value - source_start) / np.where(width > 0, width, 1), 1)
    return target_start + fraction * (target_end - target_start)
