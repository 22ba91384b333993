"""The gain chart: cumulative gain against depth, for one model or several."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from liftlab.calc.curves.comparison import GainModels, to_named_curves
from liftlab.calc.curves.count_unit import (
    COUNT_UNIT_LABELS,
    CountUnit,
    is_value_unit,
    select_count_unit,
)
from liftlab.calc.curves.gain import GainCurve
from liftlab.calc.uncertainty.intervals import Interval, gain_interval
from liftlab.charts.chart import Chart, render_static
from liftlab.charts.named_curves import DEFAULT_DEPTH, NamedCurves, has_simulated_curve
from liftlab.charts.rendering import scales, style
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_interval, format_share
from liftlab.validation import arguments
from liftlab.validation.columns import FloatArray
from liftlab.validation.errors import InputError

_BAND_DEPTHS = np.linspace(0, 1, 101)
_PERFECT_STROKE = style.Stroke(style.TEXT_COLOR, dashes=(6, 2, 1, 2), width=1.4)


def gain(
    models: GainModels,
    depth: float | None = None,
    *,
    perfect: bool = False,
    band: bool = False,
    count: CountUnit = "buyers",
    title: str = "Cumulative gain",
    ax: Axes | None = None,
) -> Chart:
    """Draw the gain chart: the share of all buyers found, against the share of customers mailed.

    Parameters
    ----------
    models : GainCurve or dict of str to GainCurve
        One curve, or several by name, as in {"Recency": first, "Monetary": second}.
    depth : float, optional
        The share of customers mailed to mark, as a fraction: 0.2 is the best 20%. By default
        nothing is marked, and the sentence describes the best 20%.
    perfect : bool, default False
        True adds the line of a model that ranks every buyer first.
    band : bool, default False
        True shades a 95% interval, which shows how far sampling error could move the line.
    count : {"buyers", "value"}, default "buyers"
        "value" counts money, for curves built with `value=`.
    title : str, optional
        The heading above the chart.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on, as from `fig, ax = plt.subplots()`. By default, a new figure.

    Returns
    -------
    Chart
        The further a line is above that of random mailing, the better the model.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
    >>> ll.charts.gain(curve, depth=0.1).sentence
    'The best 10% of customers hold 30% of the buyers. Chosen at random, they would hold 10%.'
    """
    curves = to_named_curves(models)

    def draw(canvas: Canvas) -> str:
        draw_gain(canvas, curves, depth, perfect=perfect, band=band, count=count)
        return describe_gain(curves, DEFAULT_DEPTH if depth is None else depth, band, count)

    return render_static(draw, title, has_simulated_curve(curves), ax)


def draw_gain(
    canvas: Canvas,
    curves: NamedCurves,
    depth: float | None,
    *,
    perfect: bool = False,
    band: bool = False,
    count: CountUnit = "buyers",
    strokes: list[style.Stroke] | None = None,
) -> None:
    if perfect and is_value_unit(count):
        raise InputError(
            "The perfect line ranks every buyer first, so it applies only to a chart of buyers, "
            f"but count is {count!r}.",
            hint='Omit perfect=True, or omit count="value".',
        )
    counted_curves = [select_count_unit(curve, count) for curve in curves.values()]
    lines = [_compute_gain_line(curve) for curve in counted_curves]
    intervals = []
    if band:
        intervals = [gain_interval(curve, _BAND_DEPTHS, count=count) for curve in curves.values()]
    y_scale = (
        _make_value_gain_scale(lines, intervals) if is_value_unit(count) else scales.GAIN_SCALE
    )
    canvas.set_scales(scales.DEPTH_SCALE, y_scale)

    canvas.draw_line([0, 1], [0, 1], style.BASELINE_STROKE, "Random")
    if perfect:
        response_rate = next(iter(curves.values())).response_rate
        canvas.draw_line([0, response_rate, 1], [0, 1, 1], _PERFECT_STROKE, "Perfect")
    line_strokes = strokes or style.get_series_strokes(len(curves))
    for name, curve, (x, y), stroke in zip(
        curves, counted_curves, lines, line_strokes, strict=True
    ):
        canvas.draw_line(x, y, stroke, str(name))
        if depth is not None:
            canvas.draw_point_with_guides(
                depth, curve.gain_at(arguments.check_non_negative(depth, "depth")), stroke.color
            )
    if depth is not None:
        canvas.draw_point(depth, depth, style.GREY, hollow=True)
    for interval, stroke in zip(intervals, line_strokes, strict=False):
        canvas.draw_band(_BAND_DEPTHS, interval.low, interval.high, stroke.color)


def _compute_gain_line(curve: GainCurve) -> tuple[FloatArray, FloatArray]:
    """Return the (depths, gains) of the vertices to draw."""
    cum_customers, cum_buyers = curve.line.get_plot_points()
    return cum_customers / cum_customers[-1], cum_buyers / cum_buyers[-1]


def _make_value_gain_scale(
    lines: Sequence[tuple[FloatArray, FloatArray]], intervals: Sequence[Interval]
) -> scales.Scale:
    """Fit the scale to the data, since refunds can take a share of money below 0 or above 1."""
    series = [gains for _, gains in lines] + [np.ravel(interval) for interval in intervals]
    shares = np.concatenate([[1], *series])
    limits = scales.compute_limits([shares.min(), shares.max()], padding=scales.TOP_PADDING)
    return scales.make_percent_scale("Money found", *limits)


def describe_gain(
    curves: NamedCurves, depth: float, band: bool = False, count: CountUnit = "buyers"
) -> str:
    def format_gain(curve: GainCurve) -> str:
        interval = gain_interval(curve, depth, count=count) if band else None
        estimate = select_count_unit(curve, count).gain_at(depth)
        return format_share(estimate) + format_interval(interval, format_share)

    depth_text = format_share(depth)
    if len(curves) == 1:
        (curve,) = curves.values()
        return (
            f"The best {depth_text} of customers hold {format_gain(curve)} of the "
            f"{COUNT_UNIT_LABELS[count]}. Chosen at random, they would hold {depth_text}."
        )
    gains_text = "; ".join(f"{name} {format_gain(curve)}" for name, curve in curves.items())
    return (
        f"Share of {COUNT_UNIT_LABELS[count]} in the best {depth_text} of customers: {gains_text}; "
        f"random {depth_text}."
    )
