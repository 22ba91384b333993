"""The RFM chart: a heat map of each cell's response rate."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from liftlab.calc.models.rfm import RFM
from liftlab.charts.chart import Chart, render_static
from liftlab.charts.rendering import style
from liftlab.charts.rendering.canvas import Canvas
from liftlab.charts.rendering.primitives import make_rectangle
from liftlab.charts.rendering.scales import Scale
from liftlab.formats import format_number, format_rate
from liftlab.validation import arguments
from liftlab.validation.columns import FloatArray
from liftlab.validation.errors import InputError

# In data units, in which cell centres are 1 apart.
_BLOCK_GAP = 0.6
_LEFT_PADDING = 0.2
_CELL_HALF_WIDTH = 0.46
_CELL_HALF_HEIGHT = 0.47

# As multiples of the grid's height. The blocks' headings are above the grid.
_HEADING_CENTER = 1.06
_HEADING_TOP = 1.12

# Beyond these limits, the text does not fit.
_MAX_LABELED_COLUMNS = 25
_MAX_LABELED_ROWS = 10
_MAX_BLOCKS_WITH_FULL_HEADING = 6

# The darkest cell is light enough for dark text.
_MIN_OPACITY = 0.05
_OPACITY_RANGE = 0.6
_CELL_FONT_SIZE = 10.5
_SEPARATOR_STROKE = style.Stroke(style.GREY, width=1)
_PROFITABLE_CELL_STROKE = style.Stroke(style.TEXT_COLOR, width=1.2)


class _Grid(NamedTuple):
    """A block for each recency bin, with frequency bins as columns and monetary bins as rows."""

    block_count: int
    columns_per_block: int
    row_count: int

    @property
    def block_lefts(self) -> FloatArray:
        block_indices = np.arange(self.block_count, dtype=np.float64)
        return block_indices * (self.columns_per_block + _BLOCK_GAP)

    @property
    def has_cell_labels(self) -> bool:
        column_count = self.block_count * self.columns_per_block
        return column_count <= _MAX_LABELED_COLUMNS and self.row_count <= _MAX_LABELED_ROWS


def rfm(
    model: RFM,
    break_even: float | None = None,
    *,
    title: str = "Response rate of each RFM cell, in per cent",
    ax: Axes | None = None,
) -> Chart:
    """Draw the response rate of each RFM cell as a heat map. Darker cells respond more.

    Parameters
    ----------
    model : RFM
        The cells, from `ll.RFM.from_frame`.
    break_even : float, optional
        The response rate at which a mailing pays for itself, as a fraction: 0.08 is 8%. Cells
        above it are outlined. By default, none is.
    title : str, optional
        The heading above the chart.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on, as from `fig, ax = plt.subplots()`. By default, a new figure.

    Returns
    -------
    Chart
        A block for each recency bin, with frequency in columns and monetary value in rows.

    Examples
    --------
    >>> import pandas as pd
    >>> past = pd.DataFrame({"r": [1, 9], "f": [5, 1], "m": [80, 10], "buyer": [1, 0]})
    >>> model = ll.RFM.from_frame(past, "buyer", recency="r", frequency="f", monetary="m", bins=2)
    >>> ll.charts.rfm(model).sentence
    'The 2 cells respond at rates from 0.00% (cell 222) to 100.00% (cell 111).'
    """
    if not isinstance(model, RFM):
        raise InputError(
            f"Expected an RFM model, not a {type(model).__name__}.",
            hint="Build one with ll.RFM.from_frame.",
        )
    if model.buyer_counts is None:
        raise InputError(
            "The chart shows response rates, but model was fitted without an outcome.",
            hint="Give ll.RFM.from_frame an outcome, or list the cells with model.table().",
        )
    if break_even is not None:
        arguments.check_open_fraction(break_even, "break_even")
    grid = _Grid(*model.customer_counts.shape)
    cell_rates = model.table()["response_rate"]
    # The non-empty cells, in the order of the table's rows.
    recency, frequency, monetary = np.nonzero(model.customer_counts)
    cell_x = grid.block_lefts[recency] + frequency + 0.5
    cell_y = grid.row_count - monetary - 0.5

    def draw(canvas: Canvas) -> str:
        column_labels = {}
        if grid.has_cell_labels:
            column_labels = {
                float(x): str(index + 1) for x, index in zip(cell_x, frequency, strict=True)
            }
        canvas.set_scales(_make_frequency_scale(grid, column_labels), _make_monetary_scale(grid))
        _draw_block_headings(canvas, grid)
        max_rate = cell_rates.max() or 1
        for x, y, cell_rate in zip(cell_x, cell_y, cell_rates, strict=True):
            opacity = _MIN_OPACITY + _OPACITY_RANGE * cell_rate / max_rate
            is_profitable = break_even is not None and cell_rate > break_even
            _draw_cell(canvas, x, y, opacity, is_profitable)
            if grid.has_cell_labels:
                label = format_number(100 * cell_rate)
                canvas.draw_text(x, y, label, font_size=_CELL_FONT_SIZE, halo=False)
        return _describe_cells(cell_rates, break_even)

    chart = render_static(draw, title, model.simulated, ax)
    chart.ax.grid(False)
    return chart


def _make_frequency_scale(grid: _Grid, column_labels: dict[float, str]) -> Scale:
    return Scale(
        "Frequency bin, within each recency bin (1 is the best)",
        low=-_LEFT_PADDING,
        high=grid.block_lefts[-1] + grid.columns_per_block,
        format_tick=lambda x: column_labels.get(x, ""),
        ticks=tuple(sorted(column_labels)),
    )


def _make_monetary_scale(grid: _Grid) -> Scale:
    return Scale(
        "Monetary bin",
        low=0,
        high=grid.row_count * _HEADING_TOP,
        format_tick=lambda y: format_number(grid.row_count - y + 0.5),  # bin 1 is the top row
        ticks=tuple(np.arange(grid.row_count) + 0.5),
    )


def _draw_block_headings(canvas: Canvas, grid: _Grid) -> None:
    """Draw each block's heading, and a separator between blocks."""
    prefix = "Recency " if grid.block_count <= _MAX_BLOCKS_WITH_FULL_HEADING else ""
    for recency_bin, left in enumerate(grid.block_lefts, start=1):
        center = left + grid.columns_per_block / 2
        canvas.draw_text(center, grid.row_count * _HEADING_CENTER, f"{prefix}{recency_bin}")
        if recency_bin > 1:
            x = left - _BLOCK_GAP / 2
            canvas.draw_line([x, x], [0, canvas.y_scale.high], _SEPARATOR_STROKE, is_obstacle=False)


def _draw_cell(canvas: Canvas, x: float, y: float, opacity: float, is_profitable: bool) -> None:
    vertices = make_rectangle(
        x - _CELL_HALF_WIDTH, x + _CELL_HALF_WIDTH, y - _CELL_HALF_HEIGHT, y + _CELL_HALF_HEIGHT
    )
    canvas.draw_polygons([vertices], style.BLUE, opacity)
    if is_profitable:
        outline_x, outline_y = np.transpose([*vertices, vertices[0]])
        canvas.draw_line(outline_x, outline_y, _PROFITABLE_CELL_STROKE, is_obstacle=False)


def _describe_cells(cell_rates: pd.Series, break_even: float | None) -> str:
    lowest = f"{format_rate(cell_rates.min())} (cell {cell_rates.idxmin()})"
    highest = f"{format_rate(cell_rates.max())} (cell {cell_rates.idxmax()})"
    sentence = f"The {len(cell_rates):,} cells respond at rates from {lowest} to {highest}."
    if break_even is not None:
        profitable_count = (cell_rates > break_even).sum()
        sentence += f" Boxed cells beat break-even: there are {profitable_count:,}."
    return sentence
