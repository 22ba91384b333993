"""SVG coordinates, against values calculated from the figure's size and margins.

The figure is 620 by 340 pixels, and SVG measures y from the top. Its margins put the axes at
x = 88 to 590, and at y = 292 (bottom) to 36 (top). The scales here run from 0 to 100 and from
-10 to 30, so a data point (x, y) belongs at (88 + 5.02 * x, 228 - 6.4 * y).
"""

from xml.etree import ElementTree

import numpy as np
import pytest
from pytest import approx

from liftlab.charts.rendering import style, svg
from liftlab.charts.rendering.canvas import Canvas
from liftlab.charts.rendering.scales import Scale

X_SCALE = Scale("x", 0, 100, "x={:g}".format, ticks=(0, 10, 100, 120))
Y_SCALE = Scale("y", -10, 30, "y={:g}".format, ticks=(-10, 0, 30))
COLOR = "#123456"


def create_canvas(ax):
    new_canvas = Canvas(ax)
    new_canvas.set_scales(X_SCALE, Y_SCALE)
    return new_canvas


@pytest.fixture
def canvas():
    (ax,) = style.create_axes()
    return create_canvas(ax)


def render_svg(*canvases):
    return ElementTree.fromstring(svg.render_layer(svg.render_elements(canvases)))


def get_circle_center(circle):
    return float(circle.get("cx")), float(circle.get("cy"))


def get_text_positions(root, prefix):
    return {
        element.text: (float(element.get("x")), float(element.get("y")))
        for element in root.iter("text")
        if element.text.startswith(prefix)
    }


def test_point_with_a_larger_y_is_nearer_the_top(canvas):
    canvas.draw_point(10, 0, COLOR)
    canvas.draw_point(50, 20, COLOR)
    centers = [get_circle_center(circle) for circle in render_svg(canvas).iter("circle")]
    assert centers == [(138.2, 228), (339, 100)]


def test_line_runs_from_bottom_left_to_top_right(canvas):
    canvas.draw_line([0, 10, 100], [-10, 20, 30], style.Stroke(COLOR))
    path = render_svg(canvas).find(f"path[@stroke='{COLOR}']")
    assert path.get("d") == "M88.0 292.0L138.2 100.0L590.0 36.0"


def test_positive_bar_extends_up_from_zero_and_negative_bar_down(canvas):
    canvas.draw_bars([10, 50], [20, -10], COLOR)  # each is 0.8 wide, or 4 pixels
    path = render_svg(canvas).find(f"path[@fill='{COLOR}']")
    assert path.get("d") == (
        "M136.2 228.0L136.2 100.0L140.2 100.0L140.2 228.0"
        "M337.0 228.0L337.0 292.0L341.0 292.0L341.0 228.0"
    )


def test_text_offset_is_upward(canvas):
    canvas.draw_text(50, 20, "a < b", y_offset=10)
    assert get_text_positions(render_svg(canvas), "a") == {"a < b": (339, 100 - 10)}


def test_missing_value_splits_a_line_and_omits_a_point(canvas):
    canvas.draw_line([0, 10, 20, 50, 100], [0, 0, np.nan, 20, 20], style.Stroke(COLOR))
    canvas.draw_point(20, np.nan, COLOR)
    root = render_svg(canvas)
    path = root.find(f"path[@stroke='{COLOR}']")
    assert path.get("d") == "M88.0 228.0L138.2 228.0M339.0 100.0L590.0 100.0"
    assert root.find("circle") is None


def test_x_ticks_increase_to_the_right_within_the_axis(canvas):
    label_y = 292 + 16
    assert get_text_positions(render_svg(canvas), "x=") == {
        "x=0": (88, label_y),
        "x=10": (138.2, label_y),
        "x=100": (590, label_y),
    }


def test_y_ticks_and_grid_lines_increase_upward(canvas):
    root = render_svg(canvas)
    label_x = 88 - 6
    assert get_text_positions(root, "y=") == {
        "y=-10": (label_x, 292 + 4),
        "y=0": (label_x, 228 + 4),
        "y=30": (label_x, 36 + 4),
    }
    grid_lines = [path.get("d") for path in root.iter("path")]
    assert grid_lines == ["M88.0 228.0H590.0", "M88.0 36.0H590.0"]


@pytest.mark.parametrize("panel_count", [1, 2])
def test_points_align_with_the_matplotlib_axes_beneath(panel_count):
    canvases = [create_canvas(ax) for ax in style.create_axes(panel_count)]
    for panel in canvases:
        panel.draw_point(25, 22, COLOR)
        panel.configure_axes()
    for panel, circle in zip(canvases, render_svg(*canvases).iter("circle"), strict=True):
        x, y_from_bottom = panel.ax.transData.transform((25, 22))
        assert get_circle_center(circle) == approx((x, 340 - y_from_bottom), abs=0.06)
