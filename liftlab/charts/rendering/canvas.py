"""`Canvas` collects a chart's primitives, to be rendered to matplotlib axes or to SVG."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter

from liftlab.charts.rendering import style
from liftlab.charts.rendering.label_placement import Placement, position_labels
from liftlab.charts.rendering.primitives import (
    Label,
    Line,
    Point,
    Polygons,
    Primitive,
    make_rectangle,
)
from liftlab.charts.rendering.scales import Scale
from liftlab.charts.rendering.style import Stroke
from liftlab.validation.columns import FloatArray

_MIN_X_TICK_SPACING = 80  # pixels
_MAX_Y_TICK_INTERVALS = 7
_BAND_OPACITY = 0.18
_BAR_HALF_WIDTH = 0.4
_MAX_OFFSET_WITHOUT_LEADER = 10  # pixels from a line to its label
_LEADER_WIDTH = 0.8
# Estimates, in font sizes. Measuring text with matplotlib would be too slow for a slider.
_CHARACTER_WIDTH = 0.6
_LINE_HEIGHT = 1.1


class _Obstacle(NamedTuple):
    """A line that labels must avoid, with its own label if it has one."""

    pixel_bytes: bytes  # the vertices; unlike an array, bytes can be a cache key
    label: str
    color: str


class Canvas:
    """Collects the primitives of one `Axes`, in data coordinates. Call `set_scales` first.

    If `interactive`, labels ignore guide lines, so that a slider does not reposition them.
    """

    def __init__(self, ax: Axes, interactive: bool = False) -> None:
        self.ax = ax
        self._is_interactive = interactive
        self._primitives: list[Primitive] = []
        self._obstacles: list[_Obstacle] = []
        # (left, bottom, right, top) in pixels at style.DPI, whatever the figure's own resolution.
        self.pixel_bounds = tuple(
            float(edge) * style.DPI / ax.figure.dpi for edge in ax.bbox.extents
        )
        left, _, right, _ = self.pixel_bounds
        self.max_x_tick_intervals = int((right - left) // _MIN_X_TICK_SPACING)
        self.max_y_tick_intervals = _MAX_Y_TICK_INTERVALS

    def set_scales(self, x_scale: Scale, y_scale: Scale) -> None:
        self.x_scale = x_scale
        self.y_scale = y_scale
        left, bottom, right, top = self.pixel_bounds
        data_ranges = np.array([x_scale.high - x_scale.low, y_scale.high - y_scale.low])
        self.units_per_pixel = data_ranges / (right - left, top - bottom)
        self._data_at_origin = (x_scale.low, y_scale.low) - self.units_per_pixel * (left, bottom)

    def to_pixels(self, points: Any) -> FloatArray:
        """Convert (x, y) data points to pixels from the figure's lower left corner."""
        return (points - self._data_at_origin) / self.units_per_pixel

    def _to_data(self, pixels: FloatArray) -> FloatArray:
        return self._data_at_origin + self.units_per_pixel * pixels

    def draw_line(
        self, x: Any, y: Any, stroke: Stroke, label: str = "", *, is_obstacle: bool = True
    ) -> None:
        """Draw a line. If `is_obstacle`, labels avoid it, and its own `label` is drawn nearby."""
        self._primitives.append(Line(np.array([x, y], dtype=float).T, stroke, label))
        if is_obstacle:
            self.add_obstacle(x, y, label, stroke.color)

    def add_obstacle(self, x: Any, y: Any, label: str = "", color: str = style.TEXT_COLOR) -> None:
        """Make labels avoid a line, and draw its `label` nearby, without drawing the line."""
        pixels = self.to_pixels(np.array([x, y], dtype=float).T)
        pixels = pixels[np.isfinite(pixels).all(axis=1)]
        if len(pixels):
            obstacle = _Obstacle(pixels.round(1).tobytes(), style.truncate_text(label), color)
            self._obstacles.append(obstacle)

    def draw_point(self, x: float, y: float, color: str, *, hollow: bool = False) -> None:
        self._primitives.append(Point(x, y, color, "white" if hollow else color))

    def draw_point_with_guides(
        self, x: float, y: float, color: str, *, is_obstacle: bool = False
    ) -> None:
        """Draw a point with guide lines to both axes.

        If `is_obstacle`, labels avoid the guide lines even on an interactive canvas.
        """
        left = self.x_scale.low
        bottom = self.y_scale.low
        self.draw_line([x, x, left], [bottom, y, y], style.GUIDE_STROKE, is_obstacle=False)
        if is_obstacle or not self._is_interactive:
            self.add_obstacle([x, x], [bottom, y])
            self.add_obstacle([left, x], [y, y])
        self.draw_point(x, y, color)

    def draw_polygons(self, polygons: Any, color: str, opacity: float = 1) -> None:
        """Draw filled polygons, each a list of the same number of (x, y) vertices."""
        if len(polygons):
            self._primitives.append(Polygons(np.asarray(polygons, dtype=float), color, opacity))

    def draw_band(self, x: Any, low: Any, high: Any, color: str) -> None:
        """Shade the area between the lines `low` and `high`."""
        outline = np.column_stack([np.r_[x, x[::-1]], np.r_[low, high[::-1]]])
        self.draw_polygons([outline], color, _BAND_OPACITY)

    def draw_bars(self, x: Iterable[float], heights: Iterable[float], color: str) -> None:
        rectangles = [
            make_rectangle(center - _BAR_HALF_WIDTH, center + _BAR_HALF_WIDTH, 0, height)
            for center, height in zip(x, heights, strict=True)
        ]
        self.draw_polygons(rectangles, color)

    def draw_text(
        self,
        x: float,
        y: float,
        content: str,
        color: str = style.TEXT_COLOR,
        *,
        y_offset: float = 0,
        font_size: float = style.FONT_SIZE,
        halo: bool = True,
    ) -> None:
        """Draw `content` centred `y_offset` pixels above (x, y). It is never parsed as TeX."""
        center_y = y + y_offset * self.units_per_pixel[1]
        self._primitives.append(Label(x, center_y, content, color, font_size, halo))

    def finalize_primitives(self) -> list[Primitive]:
        """Add the lines' labels, and return all primitives. Call it once, after drawing."""
        placements = _position_obstacle_labels(tuple(self._obstacles), self.pixel_bounds)
        for obstacle, placement in zip(self._obstacles, placements, strict=True):
            if placement is not None:
                self._draw_line_label(obstacle, placement)
        return self._primitives

    def _draw_line_label(self, obstacle: _Obstacle, placement: Placement) -> None:
        center, leader_start, leader_end = placement
        if np.hypot(*(leader_end - leader_start)) > _MAX_OFFSET_WITHOUT_LEADER:
            x, y = self._to_data(np.array([leader_start, leader_end])).T
            self.draw_line(x, y, Stroke(obstacle.color, width=_LEADER_WIDTH), is_obstacle=False)
        center_x, center_y = self._to_data(center)
        self.draw_text(center_x, center_y, obstacle.label, obstacle.color)

    def configure_axes(self) -> None:
        """Apply the style and the scales' limits, labels and ticks to the matplotlib axes."""
        style.apply_axes_style(self.ax)
        self.ax.set_xlim(self.x_scale.low, self.x_scale.high)
        self.ax.set_ylim(self.y_scale.low, self.y_scale.high)
        for axis, scale, max_intervals in (
            (self.ax.xaxis, self.x_scale, self.max_x_tick_intervals),
            (self.ax.yaxis, self.y_scale, self.max_y_tick_intervals),
        ):
            axis.set_label_text(
                scale.label, size=style.FONT_SIZE, color=style.TEXT_COLOR, parse_math=False
            )
            axis.set_major_locator(scale.make_tick_locator(max_intervals))
            axis.set_major_formatter(_make_tick_formatter(scale))

    def render_to_axes(self) -> None:
        """Configure the matplotlib axes, and add an artist for each primitive."""
        self.configure_axes()
        for primitive in self.finalize_primitives():
            artist = primitive.to_artist()
            if isinstance(artist, Line2D):
                self.ax.add_line(artist)
            else:
                self.ax.add_artist(artist)


def _make_tick_formatter(scale: Scale) -> FuncFormatter:
    # matplotlib parses the text between unescaped dollar signs as TeX.
    return FuncFormatter(lambda value, _: scale.format_tick(value).replace("$", r"\$"))


@lru_cache(maxsize=64)  # most slider moves do not change the lines
def _position_obstacle_labels(
    obstacles: tuple[_Obstacle, ...], pixel_bounds: tuple[float, ...]
) -> list[Placement | None]:
    if not any(obstacle.label for obstacle in obstacles):
        return [None] * len(obstacles)
    lines = [np.frombuffer(obstacle.pixel_bytes).reshape(-1, 2) for obstacle in obstacles]
    label_sizes = [
        _estimate_label_size(obstacle.label) if obstacle.label else None for obstacle in obstacles
    ]
    return position_labels(lines, label_sizes, np.reshape(pixel_bounds, (2, 2)))


def _estimate_label_size(label: str) -> FloatArray:
    return np.array([_CHARACTER_WIDTH * len(label), _LINE_HEIGHT]) * style.FONT_SIZE
