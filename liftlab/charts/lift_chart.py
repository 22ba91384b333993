"""The lift chart: cumulative lift against depth, for one model or several."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from liftlab.calc.curves.comparison import GainModels, to_named_curves
from liftlab.calc.curves.count_unit import CountUnit, is_value_unit, select_count_unit
from liftlab.calc.curves.gain import GainCurve
from liftlab.calc.uncertainty.intervals import Interval, lift_interval
from liftlab.charts.chart import Chart, render_static
from liftlab.charts.named_curves import DEFAULT_DEPTH, NamedCurves, has_simulated_curve
from liftlab.charts.rendering import scales, style
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_number, format_share
from liftlab.validation import arguments
from liftlab.validation.columns import FloatArray, Numbers

_RANDOM_LIFT = 100
# Steps of 0.5%, from 2%: the lift of a long list's first few customers is mostly noise.
_LINE_DEPTHS = np.linspace(0.02, 1, 197)
# A curve with no more vertices than this is also evaluated at each of them.
_MAX_EXACT_VERTICES = 50


class _LiftSeries(NamedTuple):
    depths: FloatArray
    lifts: Numbers
    interval: Interval | None
    marked_lift: float


def lift(
    models: GainModels,
    depth: float | None = None,
    *,
    band: bool = False,
    count: CountUnit = "buyers",
    title: str = "Cumulative lift",
    ax: Axes | None = None,
) -> Chart:
    """Draw the lift chart: how much better than average the best customers respond, at each depth.

    Parameters
    ----------
    models : GainCurve or dict of str to GainCurve
        One curve, or several by name, as in {"Recency": first, "Monetary": second}.
    depth : float, optional
        The share of customers mailed to mark, as a fraction: 0.2 is the best 20%. By default
        nothing is marked, and the sentence describes the best 20%.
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
        Lift is an index: 100 is random mailing, and 300 is three times its response rate.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
    >>> ll.charts.lift(curve, depth=0.2).sentence
    'The best 20% of customers respond at 3.00 times the average rate: a cumulative lift of 300.'
    """
    curves = to_named_curves(models)

    def draw(canvas: Canvas) -> str:
        draw_lift(canvas, curves, depth, band, count)
        return _describe_lift(curves, DEFAULT_DEPTH if depth is None else depth, count)

    return render_static(draw, title, has_simulated_curve(curves), ax)


def draw_lift(
    canvas: Canvas,
    curves: NamedCurves,
    depth: float | None,
    band: bool = False,
    count: CountUnit = "buyers",
) -> None:
    all_series = [_compute_series(curve, depth, band, count) for curve in curves.values()]
    y_values = [
        np.append(series.interval or series.lifts, series.marked_lift) for series in all_series
    ]
    y_label = "Cumulative lift in money" if is_value_unit(count) else "Cumulative lift"
    canvas.set_scales(
        scales.DEPTH_SCALE,
        scales.make_number_scale(y_label, *scales.compute_limits(np.concatenate(y_values))),
    )

    canvas.draw_line([0, 1], [_RANDOM_LIFT, _RANDOM_LIFT], style.BASELINE_STROKE, "Random")
    for name, series, stroke in zip(
        curves, all_series, style.get_series_strokes(len(curves)), strict=True
    ):
        if series.interval is not None:
            canvas.draw_band(series.depths, series.interval.low, series.interval.high, stroke.color)
        canvas.draw_line(series.depths, series.lifts, stroke, str(name))
        if depth is not None:
            canvas.draw_point_with_guides(depth, series.marked_lift, stroke.color)
    if depth is not None:
        canvas.draw_point(depth, _RANDOM_LIFT, style.GREY, hollow=True)


def _compute_series(
    curve: GainCurve, depth: float | None, band: bool, count: CountUnit
) -> _LiftSeries:
    counted_curve = select_count_unit(curve, count)
    cum_customers = counted_curve.line.x
    depths = _LINE_DEPTHS
    if len(cum_customers) <= _MAX_EXACT_VERTICES:
        depths = np.union1d(depths, cum_customers / cum_customers[-1])
    interval = lift_interval(curve, depths, count=count) if band else None
    marked_lift: float = _RANDOM_LIFT
    if depth is not None:
        marked_lift = counted_curve.lift_at(arguments.check_non_negative(depth, "depth"))
    return _LiftSeries(depths, counted_curve.lift_at(depths), interval, marked_lift)


def _describe_lift(curves: NamedCurves, depth: float, count: CountUnit) -> str:
    depth_text = format_share(depth)
    lifts = {name: select_count_unit(curve, count).lift_at(depth) for name, curve in curves.items()}
    if len(curves) == 1:
        (lift_value,) = lifts.values()
        ratio_text = format_number(lift_value / _RANDOM_LIFT, 2)
        if is_value_unit(count):
            predicate = f"bring {ratio_text} times the average money a customer"
        else:
            predicate = f"respond at {ratio_text} times the average rate"
        return (
            f"The best {depth_text} of customers {predicate}: a cumulative lift of "
            f"{format_number(lift_value)}."
        )
    prefix = "Cumulative lift in money, for" if is_value_unit(count) else "Cumulative lift in"
    lifts_text = "; ".join(f"{name} {format_number(value)}" for name, value in lifts.items())
    return f"{prefix} the best {depth_text} of customers: {lifts_text}; random {_RANDOM_LIFT}."
