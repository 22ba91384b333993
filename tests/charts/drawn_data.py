"""Read back the data that a chart has drawn on its matplotlib axes."""

import numpy as np
from pytest import approx


def approx_points(points, tolerance=1e-9):
    return approx(np.array(points), abs=tolerance)


def check_within_limits(chart, points):
    """Return `points` as (x, y) rows. They must be within the axes, which must not be inverted."""
    points = np.reshape(points, (-1, 2))
    limits = chart.ax.viewLim
    assert (points >= limits.p0 - 1e-9).all()
    assert (points <= limits.p1 + 1e-9).all()
    return points


def get_line_vertices(chart, label):
    (line,) = (line for line in chart.ax.lines if line.get_label() == label)
    assert line.get_visible()
    return check_within_limits(chart, line.get_xydata())


def interpolate_line(chart, label, x):
    return np.interp(x, *get_line_vertices(chart, label).T)


def get_marked_points(chart):
    points = [line.get_xydata()[0] for line in chart.ax.lines if line.get_marker() == "o"]
    return check_within_limits(chart, points)


def get_polygons(chart, patch):
    """Return the vertices of each polygon in `patch`, without the closing vertex."""
    assert patch.get_visible()
    assert get_opacity(patch) > 0
    path = patch.get_path()
    start_indices = np.flatnonzero(path.codes == path.MOVETO)
    subpaths = np.split(path.vertices, start_indices[1:])
    return [check_within_limits(chart, subpath[:-1]) for subpath in subpaths]


def get_opacity(patch):
    return patch.get_facecolor()[3]


def get_bars(chart):
    """Return the (x, height) of each bar. Each must have its base at zero."""
    bars = []
    for patch in chart.ax.patches:
        for vertices in get_polygons(chart, patch):
            x, y = vertices.T
            assert np.count_nonzero(y == 0) == 2
            bars.append((x.mean(), y.sum() / 2))
    return np.array(bars)


def get_reference_rate(chart):
    """Return the y value of a bar chart's only line, which must span the x axis."""
    (line,) = chart.ax.lines
    assert tuple(line.get_xdata()) == chart.ax.get_xlim()
    (rate,) = set(line.get_ydata())
    return rate


def interpolate_band(chart, x):
    """Return the (low, high) bounds of the chart's only band at `x`."""
    (patch,) = chart.ax.patches
    (outline,) = get_polygons(chart, patch)
    lower_edge, reversed_upper_edge = np.split(outline, 2)
    return np.array([np.interp(x, *lower_edge.T), np.interp(x, *reversed_upper_edge[::-1].T)])


def get_texts(chart):
    return [text.get_text() for text in chart.ax.texts]
