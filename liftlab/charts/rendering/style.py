"""Colours, sizes and margins shared by every chart. It changes no global matplotlib setting."""

from itertools import cycle, islice
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

# Okabe and Ito's palette for colour-blind readers, darkened so that text in it is legible.
BLUE = "#0072B2"
ORANGE = "#C45100"
GREEN = "#007A5A"
PINK = "#A8457F"
GOLD = "#8A6500"

TEXT_COLOR = "#1A1A1A"
GREY = "#636363"
PALE_BLUE = "#C4D4DE"
GRID_COLOR = "#E4E4E4"

DPI = 72  # one point is then one pixel, the unit of every size below
FIGURE_WIDTH = 620
FIGURE_HEIGHT = 340
FONT_SIZE = 12
TITLE_FONT_SIZE = 14
VALUE_LABEL_FONT_SIZE = 11

_BOTTOM_MARGIN = 48
_TOP_MARGIN = 36
_SINGLE_PANEL_SIDE_MARGINS = (88, 30)
_MULTI_PANEL_SIDE_MARGINS = (62, 20)


class Stroke(NamedTuple):
    """A line style."""

    color: str
    dashes: tuple[float, ...] = ()  # on and off lengths, in line widths; empty for a solid line
    width: float = 2.4


BASELINE_STROKE = Stroke(GREY, dashes=(4, 3), width=1.4)
GUIDE_STROKE = Stroke(GREY, dashes=(1, 2), width=1.2)

# Dashes vary too, so that colour is never the only difference between two series.
_SERIES_COLORS = (BLUE, ORANGE, GREEN, PINK, GOLD)
_SERIES_DASHES = ((), (5, 1.5), (1, 1.2), (5, 1.2, 1, 1.2))


def get_series_strokes(series_count: int) -> list[Stroke]:
    all_strokes = map(Stroke, cycle(_SERIES_COLORS), cycle(_SERIES_DASHES))
    return list(islice(all_strokes, series_count))


def create_axes(panel_count: int = 1, extra_width: int = 0) -> list[Axes]:
    """Create a figure of side-by-side panels, with `extra_width` empty pixels on the right.

    The margins are fixed, which renders faster than an automatic layout.
    """
    figure_width = FIGURE_WIDTH + extra_width
    figure = Figure((figure_width / DPI, FIGURE_HEIGHT / DPI), dpi=DPI, facecolor="white")
    FigureCanvasAgg(figure)  # attaches itself to the figure

    left_margin, right_margin = (
        _SINGLE_PANEL_SIDE_MARGINS if panel_count == 1 else _MULTI_PANEL_SIDE_MARGINS
    )
    panel_width = FIGURE_WIDTH / panel_count
    bottom = _BOTTOM_MARGIN / FIGURE_HEIGHT
    width = (panel_width - left_margin - right_margin) / figure_width
    height = (FIGURE_HEIGHT - _BOTTOM_MARGIN - _TOP_MARGIN) / FIGURE_HEIGHT
    axes = []
    for panel_index in range(panel_count):
        left = (panel_index * panel_width + left_margin) / figure_width
        axes.append(figure.add_axes((left, bottom, width, height)))
    return axes


def apply_axes_style(ax: Axes) -> None:
    ax.set_facecolor("white")
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)
    ax.tick_params(length=0, pad=6, labelsize=FONT_SIZE, colors=TEXT_COLOR)
    ax.grid(axis="y", color=GRID_COLOR, linewidth=1)
    ax.set_axisbelow(True)


def truncate_text(text: object, max_length: int = 26) -> str:
    """Collapse whitespace, and cut to `max_length` characters with an ellipsis."""
    collapsed = " ".join(str(text).split())
    if len(collapsed) <= max_length:
        return collapsed
    return collapsed[: max_length - 1] + "…"
