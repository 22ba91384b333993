"""A gain chart that demonstrates leakage: a slider moves the as-of date into the outcome period."""

from functools import cache

from liftlab.calc.curves.gain import GainCurve
from liftlab.calc.models.dates import DateLike
from liftlab.calc.models.recency_curves import RecencyCurves
from liftlab.charts.rendering import scales, style
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import (
    format_count,
    format_number,
    format_percent,
    format_quantity,
    format_share,
)
from liftlab.validation.columns import Frame
from liftlab.widgets.controls.slider import Slider, create_depth_slider
from liftlab.widgets.interactive_chart import InteractiveChart
from liftlab.widgets.reading import Reading

_SEGMENT_COUNT = 200  # enough for a curve to look smooth
_PLOTTED_DEPTHS = [index / _SEGMENT_COUNT for index in range(_SEGMENT_COUNT + 1)]


def as_of(
    orders: Frame,
    customer: str,
    date: str,
    amount: str,
    *,
    as_of: DateLike,
    until: DateLike,
    order: str | None = None,
    **options: object,
) -> InteractiveChart:
    """Move the day on which recency is measured, while the outcome period stays where it is.

    Parameters
    ----------
    orders : DataFrame
        A table of orders, as for `ll.customers_from_orders`.
    customer, date, amount : str
        The names of the columns that say who ordered, when, and for how much.
    as_of : str or date
        The day before the outcome period starts, such as "2025-09-30".
    until : str or date
        The last day of the outcome period.
    order : str, optional
        The name of a column of order numbers, if one order can take several rows.
    **options : optional
        Other arguments of `ll.customers_from_orders`, such as `drop_guests`.

    Returns
    -------
    InteractiveChart
        Its `.set` takes `days` (after `as_of`, or before it if negative) and `depth`. The reading
        holds the buyers, gain and AUC, as of the moved day and as of `as_of`.

    Examples
    --------
    >>> ll.widgets.as_of(
    ...     ll.datasets.orders(), "customer", "date", "amount", order="order",
    ...     as_of="2025-09-30", until="2025-12-31",
    ... ).set(days=92).rows[-1][:2]  # simulated: recency now leaks the outcome
    ('AUC', '1.000')
    """
    recency_curves = RecencyCurves(
        orders, as_of, until, customer=customer, date=date, amount=amount, order=order, **options
    )
    offset_slider = Slider(
        "Move date by (days)",
        0,
        track_end=recency_curves.max_shift,
        minimum=recency_curves.min_shift,
        integer=True,
    )
    depth_slider = create_depth_slider(0.2)

    @cache
    def get_curve(offset_days: int) -> GainCurve:
        return recency_curves.compute_curve(offset_days)

    def draw(canvas: Canvas) -> Reading:
        offset_days = offset_slider.value
        depth = depth_slider.value
        shifted_curve = get_curve(offset_days)
        baseline_curve = get_curve(0)
        shifted_date = recency_curves.get_shifted_date(offset_days)
        shifted_gain = shifted_curve.gain_at(depth)

        canvas.set_scales(scales.DEPTH_SCALE, scales.GAIN_SCALE)
        canvas.draw_line([0, 1], [0, 1], style.BASELINE_STROKE, "Random")
        shifted_stroke, baseline_stroke = style.get_series_strokes(2)
        if offset_days:
            baseline_gains = baseline_curve.gain_at(_PLOTTED_DEPTHS)
            canvas.draw_line(
                _PLOTTED_DEPTHS, baseline_gains, baseline_stroke, f"As of {recency_curves.as_of}"
            )
        shifted_gains = shifted_curve.gain_at(_PLOTTED_DEPTHS)
        canvas.draw_line(_PLOTTED_DEPTHS, shifted_gains, shifted_stroke, f"As of {shifted_date}")
        canvas.draw_point_with_guides(depth, shifted_gain, shifted_stroke.color)

        rows = _build_rows([shifted_curve, baseline_curve], depth)
        sentence = _build_sentence(shifted_date, offset_days, depth, shifted_gain)
        return Reading(("Moved", "Not moved"), rows, sentence)

    controls = {"days": offset_slider, "depth": depth_slider}
    outcome_start = recency_curves.get_shifted_date(1)
    outcome_end = recency_curves.get_shifted_date(recency_curves.max_shift)
    title = f"Who buys from {outcome_start} to {outcome_end}?"
    return InteractiveChart(controls, draw, [title], get_curve(0).simulated)


def _build_rows(curves: list[GainCurve], depth: float) -> list[tuple[str, ...]]:
    return [
        ("Buyers", *(format_count(curve.buyers_at(depth)) for curve in curves)),
        ("Cum. gain", *(format_percent(curve.gain_at(depth)) for curve in curves)),
        ("AUC", *(format_number(curve.auc, 3) for curve in curves)),
    ]


def _build_sentence(shifted_date: DateLike, offset_days: int, depth: float, gain: float) -> str:
    verb = "seem to hold" if offset_days > 0 else "hold"
    sentence = (
        f"By recency as of {shifted_date}, the best {format_share(depth)} of customers "
        f"{verb} {format_percent(gain)} of the buyers."
    )
    if offset_days > 0:
        sentence += f" The ranking has seen {format_quantity(offset_days, 'day')} of the outcome."
    elif offset_days < 0:
        sentence += f" The ranking is {format_quantity(-offset_days, 'day')} out of date."
    return sentence
