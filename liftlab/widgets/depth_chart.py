"""The gain and lift charts side by side, with a slider for depth."""

from liftlab.calc.curves.count_unit import CountUnit, has_positive_value, select_count_unit
from liftlab.calc.curves.gain import GainCurve, require_gain_curve
from liftlab.charts.gain_chart import describe_gain, draw_gain
from liftlab.charts.lift_chart import draw_lift
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_count, format_number, format_percent, format_rate
from liftlab.widgets.controls.slider import create_depth_slider
from liftlab.widgets.count_toggle import (
    CountToggle,
    create_chart_with_toggle,
    get_gain_and_lift_labels,
)
from liftlab.widgets.interactive_chart import InteractiveChart
from liftlab.widgets.reading import MODEL_AND_RANDOM_HEADINGS, Reading


def depth(curve: GainCurve, depth: float = 0.1, *, count: CountUnit = "buyers") -> InteractiveChart:
    """Move the depth, and read it on the gain chart and the lift chart at once.

    Parameters
    ----------
    curve : GainCurve
        A gain curve, from `ll.GainCurve`.
    depth : float, default 0.1
        The share of customers mailed at the start, as a fraction: 0.1 is the best 10%.
    count : {"buyers", "value"}, default "buyers"
        Use "value" to start by counting money. If the curve was built with `value=`, buttons
        switch between the two, and `.set` takes `count`.

    Returns
    -------
    InteractiveChart
        Its `.set` takes `depth` (the share of customers mailed, 0 to 1). The reading holds
        customers mailed, buyers, and cumulative gain, lift and response rate, beside random
        mailing.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
    >>> ll.widgets.depth(curve).set(depth=0.2).sentence
    'The best 20% of customers hold 60% of the buyers. Chosen at random, they would hold 20%.'
    """
    require_gain_curve(curve)
    curves = {"Model": curve}
    depth_slider = create_depth_slider(depth)
    count_toggle = CountToggle(count, is_available=has_positive_value(curve))

    def draw(gain_canvas: Canvas, lift_canvas: Canvas) -> Reading:
        current_depth = depth_slider.value
        current_count = count_toggle.value
        draw_gain(gain_canvas, curves, current_depth, count=current_count)
        draw_lift(lift_canvas, curves, current_depth, count=current_count)
        rows = _build_rows(curve, current_depth, current_count)
        sentence = describe_gain(curves, current_depth, count=current_count)
        return Reading(MODEL_AND_RANDOM_HEADINGS, rows, sentence)

    controls = {"depth": depth_slider}
    return create_chart_with_toggle(count_toggle, controls, draw, ["Gain", "Lift"], curve.simulated)


def _build_rows(curve: GainCurve, depth: float, count: CountUnit) -> list[tuple[str, ...]]:
    labels = ("Customers mailed", "Buyers", *get_gain_and_lift_labels(count), "Cum. response rate")
    model_column = _format_column(curve, depth, count)
    random_column = _format_column(curve.random(), depth, count)
    mailed = format_count(depth * curve.customers)
    return list(zip(labels, [mailed, *model_column], [mailed, *random_column], strict=True))


def _format_column(curve: GainCurve, depth: float, count: CountUnit) -> list[str]:
    """Format buyers, gain, lift and response rate. The last two are undefined at `depth` 0."""
    counted_curve = select_count_unit(curve, count)
    return [
        format_count(curve.buyers_at(depth)),
        format_percent(counted_curve.gain_at(depth)),
        format_number(counted_curve.lift_at(depth) if depth else None),
        format_rate(curve.response_rate_at(depth) if depth else None),
    ]
