"""Render a canvas as SVG, to overlay on a PNG of its empty axes.

SVG's y axis points down, and a canvas's points up.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape

import numpy as np

from liftlab.charts.rendering import style
from liftlab.charts.rendering.canvas import Canvas
from liftlab.charts.rendering.primitives import (
    HALO_WIDTH,
    POINT_DIAMETER,
    POINT_EDGE_WIDTH,
    Z_ORDER,
    Label,
    Line,
    Point,
    Polygons,
)
from liftlab.charts.rendering.scales import Scale
from liftlab.validation.columns import FloatArray

_HALO_ATTRIBUTES = (
    f' stroke="white" stroke-width="{HALO_WIDTH}" stroke-linejoin="round" paint-order="stroke"'
)
# Pixels from a tick to its label's anchor, which is on the text's baseline.
_X_TICK_LABEL_DY = 16
_Y_TICK_LABEL_DX = -6
_Y_TICK_LABEL_DY = 4
# Keeps a tick at either end of an axis despite floating-point error.
_TICK_TOLERANCE = 1e-9


def render_elements(canvases: Sequence[Canvas]) -> list[str]:
    """Return the SVG elements of each canvas, back to front."""
    rendered: list[str] = []
    for canvas in canvases:
        rendered.extend(_render_ticks(canvas))
        rendered.extend(_render_primitives(canvas))
    return rendered


def render_layer(svg_elements: Sequence[str], description: str = "") -> str:
    """Wrap `svg_elements` in an <svg>. Screen readers skip it unless it has a `description`."""
    aria = f'role="img" aria-label="{escape(description)}"' if description else 'aria-hidden="true"'
    return (
        f'<svg viewBox="0 0 {style.FIGURE_WIDTH} {style.FIGURE_HEIGHT}" {aria} '
        f'text-anchor="middle" font-size="{style.FONT_SIZE}" '
        'font-family="DejaVu Sans,Verdana,sans-serif" '
        f'style="flex:0 1 {style.FIGURE_WIDTH}px;min-width:0">{"".join(svg_elements)}</svg>'
    )


def _to_svg_coordinates(canvas: Canvas, points: object) -> FloatArray:
    return canvas.to_pixels(points) * (1, -1) + (0, style.FIGURE_HEIGHT)


def _render_ticks(canvas: Canvas) -> Iterator[str]:
    """Render tick labels and grid lines. They are not in the PNG, as sliders can rescale axes."""
    left, canvas_bottom, right, canvas_top = canvas.pixel_bounds
    bottom = style.FIGURE_HEIGHT - canvas_bottom
    top = style.FIGURE_HEIGHT - canvas_top
    for fraction, label in _compute_ticks(canvas.x_scale, canvas.max_x_tick_intervals):
        x = left + fraction * (right - left)
        yield (
            f'<text x="{x:.1f}" y="{bottom + _X_TICK_LABEL_DY:.1f}" '
            f'fill="{style.TEXT_COLOR}">{label}</text>'
        )
    for fraction, label in _compute_ticks(canvas.y_scale, canvas.max_y_tick_intervals):
        y = bottom + fraction * (top - bottom)
        if fraction > 0:  # a grid line at the bottom would cover the x axis
            yield f'<path d="M{left:.1f} {y:.1f}H{right:.1f}" stroke="{style.GRID_COLOR}"/>'
        yield (
            f'<text x="{left + _Y_TICK_LABEL_DX:.1f}" y="{y + _Y_TICK_LABEL_DY:.1f}" '
            f'text-anchor="end" fill="{style.TEXT_COLOR}">{label}</text>'
        )


@lru_cache(maxsize=64)  # most slider moves do not change the scales
def _compute_ticks(scale: Scale, max_intervals: int) -> list[tuple[float, str]]:
    """Return each tick's position, as a fraction of the axis, and its escaped label."""
    ticks = []
    for value in scale.make_tick_locator(max_intervals).tick_values(scale.low, scale.high):
        fraction = (value - scale.low) / (scale.high - scale.low)
        if -_TICK_TOLERANCE <= fraction <= 1 + _TICK_TOLERANCE:
            ticks.append((fraction, escape(scale.format_tick(value))))
    return ticks


def _render_primitives(canvas: Canvas) -> Iterator[str]:
    primitives = canvas.finalize_primitives()
    for primitive in sorted(primitives, key=lambda primitive: Z_ORDER.index(type(primitive))):
        match primitive:
            case Polygons():
                yield _render_polygons(canvas, primitive)
            case Line():
                yield _render_line(canvas, primitive)
            case Point() if np.isfinite(primitive.y):
                yield _render_point(canvas, primitive)
            case Label():
                yield _render_label(canvas, primitive)


def _render_polygons(canvas: Canvas, polygons: Polygons) -> str:
    # A NaN vertex after each polygon starts a new subpath.
    vertex_count = polygons.vertices.shape[1]
    vertices = np.insert(polygons.vertices, vertex_count, np.nan, axis=1).reshape(-1, 2)
    path_data = _format_path_data(_to_svg_coordinates(canvas, vertices))
    return f'<path d="{path_data}" fill="{polygons.color}" opacity="{polygons.opacity}"/>'


def _render_line(canvas: Canvas, line: Line) -> str:
    color, dashes, width = line.stroke
    path_data = _format_path_data(_to_svg_coordinates(canvas, line.vertices))
    dash_array = " ".join(f"{dash * width:g}" for dash in dashes)
    return (
        f'<path d="{path_data}" fill="none" stroke="{color}" stroke-width="{width}" '
        f'stroke-linejoin="round" stroke-dasharray="{dash_array}"/>'
    )


def _render_point(canvas: Canvas, point: Point) -> str:
    x, y = _to_svg_coordinates(canvas, (point.x, point.y))
    return (
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{POINT_DIAMETER / 2}" fill="{point.fill_color}" '
        f'stroke="{point.edge_color}" stroke-width="{POINT_EDGE_WIDTH}"/>'
    )


def _render_label(canvas: Canvas, label: Label) -> str:
    x, y = _to_svg_coordinates(canvas, (label.x, label.y))
    halo = _HALO_ATTRIBUTES if label.has_halo else ""
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" dy=".35em" fill="{label.color}" '
        f'font-size="{label.font_size}"{halo}>{escape(label.text)}</text>'
    )


def _format_path_data(points: FloatArray) -> str:
    """Return a path's `d` attribute. A non-finite point is skipped, and starts a new subpath."""
    is_finite = np.isfinite(points.sum(axis=1))
    is_previous_finite = np.concatenate([[False], is_finite[:-1]])
    commands = [
        "L%.1f %.1f" if is_connected else "M%.1f %.1f"
        for is_connected in is_previous_finite[is_finite].tolist()
    ]
    # One format call for the whole path is faster than one for each point.
    return "".join(commands) % tuple(points[is_finite].ravel().tolist())
