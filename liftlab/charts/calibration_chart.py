"""The calibration chart: actual response rate against predicted probability."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from liftlab.charts.chart import Chart, render_static
from liftlab.charts.rendering import scales, style
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_list, format_rate
from liftlab.validation import columns
from liftlab.validation.errors import InputError

_RATE_COLUMNS = ["predicted", "response_rate"]
_REQUIRED_COLUMNS = {"customers", *_RATE_COLUMNS}


def calibration(
    tables: pd.DataFrame | Mapping[str, pd.DataFrame],
    *,
    title: str = "Calibration",
    ax: Axes | None = None,
) -> Chart:
    """Draw each bin's actual response rate against the probability that the model predicted.

    Parameters
    ----------
    tables : pandas.DataFrame or dict of str to pandas.DataFrame
        A table from `ll.calibration`, or several by name, as in {"Ours": one, "Theirs": two}.
    title : str, optional
        The heading above the chart.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on, as from `fig, ax = plt.subplots()`. By default, a new figure.

    Returns
    -------
    Chart
        A point below the diagonal is a bin for which the model predicted too high a rate.

    Examples
    --------
    >>> table = ll.calibration([1, 0, 0, 0], [0.75, 0.5, 0.25, 0.25], bins=2)
    >>> ll.charts.calibration(table).sentence
    'Model: 43.75% predicted and 25.00% actual overall. The widest gap is in bin 2, with 25.00%
    predicted and 0.00% actual.'
    """
    named_tables = dict(tables) if isinstance(tables, Mapping) else {"Model": tables}
    if not named_tables or not all(map(_is_calibration_table, named_tables.values())):
        raise InputError(
            "tables must be a calibration table, or a dictionary of them: at least one row, with "
            f"the columns {format_list(sorted(_REQUIRED_COLUMNS))}.",
            hint="Write ll.charts.calibration(ll.calibration(bought, chance)).",
        )

    def draw(canvas: Canvas) -> str:
        _draw_calibration(canvas, named_tables)
        return " ".join(
            f"{name}: {_describe_calibration(table)}" for name, table in named_tables.items()
        )

    return render_static(draw, title, any(map(columns.is_simulated, named_tables.values())), ax)


def _is_calibration_table(table: object) -> bool:
    return isinstance(table, pd.DataFrame) and len(table) > 0 and _REQUIRED_COLUMNS.issubset(table)


def _draw_calibration(canvas: Canvas, tables: Mapping[str, pd.DataFrame]) -> None:
    _, padded_max_rate = scales.compute_limits(
        table[_RATE_COLUMNS].to_numpy().max() for table in tables.values()
    )
    limit = min(padded_max_rate, 1 + scales.TOP_PADDING)
    canvas.set_scales(
        scales.make_percent_scale("Predicted chance of buying", 0, limit),
        scales.make_percent_scale("Actual response rate", 0, limit),
    )
    canvas.draw_line([0, limit], [0, limit], style.BASELINE_STROKE, "Calibrated")
    for (name, table), stroke in zip(
        tables.items(), style.get_series_strokes(len(tables)), strict=True
    ):
        predicted, actual = table[_RATE_COLUMNS].to_numpy().T
        canvas.draw_line(predicted, actual, stroke, str(name))
        for x, y in zip(predicted, actual, strict=True):
            canvas.draw_point(x, y, stroke.color)


def _describe_calibration(table: pd.DataFrame) -> str:
    rate_pairs = table[_RATE_COLUMNS].to_numpy()
    overall_pair = np.average(rate_pairs, axis=0, weights=table["customers"])
    worst_index = int(np.abs(np.diff(rate_pairs)).argmax())
    return (
        f"{_describe_rates(*overall_pair)} overall. The widest gap is in bin "
        f"{table.index[worst_index]}, with {_describe_rates(*rate_pairs[worst_index])}."
    )


def _describe_rates(predicted: float, actual: float) -> str:
    return f"{format_rate(predicted)} predicted and {format_rate(actual)} actual"
