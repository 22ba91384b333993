"""The importance chart: a horizontal bar for each predictor's permutation importance."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from liftlab.charts.chart import Chart, render_static
from liftlab.charts.rendering import scales, style
from liftlab.charts.rendering.canvas import Canvas
from liftlab.charts.rendering.primitives import make_rectangle
from liftlab.formats import format_number
from liftlab.validation import columns
from liftlab.validation.errors import InputError

MAX_PREDICTORS = 15
_BAR_HALF_HEIGHT = 0.35
_VALUE_LABEL_OFFSET = 0.045  # as a fraction of the x axis
# As fractions of the figure's width.
_TICK_LABEL_PADDING = 0.03
_MAX_LEFT_MARGIN = 0.5


def importance(
    table: pd.DataFrame, *, title: str = "Importance of each predictor", ax: Axes | None = None
) -> Chart:
    """Draw how much AUC a model loses when each predictor is shuffled, the largest loss first.

    Parameters
    ----------
    table : pandas.DataFrame
        The result of `model.importance(holdout, outcome)`. Its top 15 rows are drawn.
    title : str, optional
        The heading above the chart.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on, as from `fig, ax = plt.subplots()`. By default, a new figure.

    Returns
    -------
    Chart
        Its sentence names the most important predictor.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"importance": [0.12, 0.03]}, index=["art", "last"])
    >>> ll.charts.importance(table).sentence
    'The model leans most on art: shuffling it lowers the AUC by 0.120.'
    """
    if not isinstance(table, pd.DataFrame) or "importance" not in table or table.empty:
        raise InputError(
            "Expected a table with at least one row and the column 'importance'.",
            hint='Make one with model.importance(holdout, "buyer").',
        )
    auc_losses = table["importance"].nlargest(MAX_PREDICTORS)

    def draw(canvas: Canvas) -> str:
        _draw_importance(canvas, auc_losses)
        return _describe_importance(auc_losses, predictor_count=len(table))

    chart = render_static(draw, title, columns.is_simulated(table), ax)
    chart.ax.grid(False)
    if chart.owns_figure:
        _fit_left_margin(chart.ax)
    return chart


def _draw_importance(canvas: Canvas, auc_losses: pd.Series) -> None:
    bar_count = len(auc_losses)
    positions = np.arange(bar_count, 0, -1, dtype=float)
    tick_labels = dict(zip(positions, map(str, auc_losses.index), strict=True))
    x_scale = scales.make_number_scale(
        "AUC lost when the predictor is shuffled", *scales.compute_limits(auc_losses)
    )
    y_scale = scales.Scale(
        "",
        low=0.4,
        high=bar_count + 0.6,
        format_tick=lambda y: tick_labels.get(y, ""),
        ticks=tuple(positions),
    )
    canvas.set_scales(x_scale, y_scale)
    label_offset = _VALUE_LABEL_OFFSET * (x_scale.high - x_scale.low)
    for y, auc_loss in zip(positions, auc_losses, strict=True):
        bar = make_rectangle(0, auc_loss, y - _BAR_HALF_HEIGHT, y + _BAR_HALF_HEIGHT)
        canvas.draw_polygons([bar], style.BLUE)
        label_x = max(auc_loss, 0) + label_offset
        canvas.draw_text(
            label_x, y, format_number(auc_loss, 3), font_size=style.VALUE_LABEL_FONT_SIZE
        )


def _describe_importance(auc_losses: pd.Series, predictor_count: int) -> str:
    if auc_losses.iloc[0] > 0:
        sentence = (
            f"The model leans most on {auc_losses.index[0]}: shuffling it lowers the AUC by "
            f"{format_number(auc_losses.iloc[0], 3)}."
        )
    else:
        sentence = "Shuffling a predictor never lowers the AUC, so none of them helps here."
    if predictor_count > MAX_PREDICTORS:
        sentence += f" These are the top {MAX_PREDICTORS} of {predictor_count} predictors."
    return sentence


def _fit_left_margin(ax: Axes) -> None:
    """Widen the left margin to fit the longest predictor name."""
    max_label_width = max(label.get_window_extent().width for label in ax.get_yticklabels())
    required_margin = max_label_width / ax.figure.bbox.width + _TICK_LABEL_PADDING
    position = ax.get_position()
    left = min(max(position.x0, required_margin), _MAX_LEFT_MARGIN)
    ax.set_position((left, position.y0, position.x1 - left, position.height))
