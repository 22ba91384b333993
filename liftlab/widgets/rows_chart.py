"""A gain chart that is built one row at a time, with a slider for the number of rows mailed."""

import numpy as np

from liftlab.calc.curves.gain import GainCurve, require_gain_curve
from liftlab.charts.rendering import scales, style
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_count, format_number, format_percent
from liftlab.widgets.controls.slider import Slider
from liftlab.widgets.interactive_chart import InteractiveChart
from liftlab.widgets.reading import MODEL_AND_RANDOM_HEADINGS, Reading

_DEFAULT_ROW_COUNT = 5
_Y_AXIS_PADDING = 1.06  # keeps the end of the curve below the top edge


def rows(curve: GainCurve) -> InteractiveChart:
    """Draw a short list's gain chart one customer at a time.

    Parameters
    ----------
    curve : GainCurve
        A gain curve, from `ll.GainCurve`. A few dozen customers are easiest to follow.

    Returns
    -------
    InteractiveChart
        Its `.set` takes `rows` (how many customers are mailed, best score first). The reading
        holds the depth, the buyers and the cumulative gain, beside random mailing.

    Examples
    --------
    >>> curve = ll.GainCurve.from_scores(bought=[1, 0, 1, 0], score=[9, 7, 4, 2])
    >>> ll.widgets.rows(curve).set(rows=3).sentence
    'Row 3 bought, so the line climbs by one buyer.'
    """
    require_gain_curve(curve)
    row_count = round(curve.customers)
    rows_slider = Slider(
        "Rows mailed", min(_DEFAULT_ROW_COUNT, row_count), track_end=row_count, integer=True
    )
    curve_x, curve_y = curve.line.get_plot_points()

    def draw(canvas: Canvas) -> Reading:
        mailed = min(rows_slider.value, curve.customers)
        buyers = curve.line.interpolate_y(mailed)
        random_buyers = curve.random().line.interpolate_y(mailed)
        canvas.set_scales(
            scales.make_number_scale("Rows mailed, best score first", 0, curve.customers),
            scales.make_number_scale("Buyers found", 0, _Y_AXIS_PADDING * curve.buyers),
        )
        canvas.draw_line([0, curve.customers], [0, curve.buyers], style.BASELINE_STROKE, "Random")
        canvas.draw_line(curve_x, curve_y, style.Stroke(style.PALE_BLUE, (), 2))
        canvas.add_obstacle(curve_x, curve_y, "Model", style.BLUE)
        mailed_x = np.append(curve_x[curve_x < mailed], mailed)
        canvas.draw_line(
            mailed_x,
            curve.line.interpolate_y(mailed_x),
            style.Stroke(style.BLUE, (), 3),
            is_obstacle=False,
        )
        canvas.draw_point_with_guides(mailed, buyers, style.BLUE)
        canvas.draw_point(mailed, random_buyers, style.GREY, hollow=True)

        depth = mailed / curve.customers
        table_rows = [
            ("Depth", format_percent(depth), format_percent(depth)),
            ("Buyers", format_count(buyers), format_count(random_buyers)),
            ("Cum. gain", format_percent(curve.gain_at(depth)), format_percent(depth)),
        ]
        added_buyers = buyers - curve.line.interpolate_y(max(mailed - 1, 0))
        return Reading(MODEL_AND_RANDOM_HEADINGS, table_rows, _describe_row(mailed, added_buyers))

    return InteractiveChart(
        {"rows": rows_slider}, draw, ["A gain chart, row by row"], curve.simulated
    )


def _describe_row(row_number: float, added_buyers: float) -> str:
    if row_number == 0:
        return "Every gain chart starts here: no one mailed, and no buyer found."
    if np.isclose(added_buyers, 1):
        return f"Row {row_number:,g} bought, so the line climbs by one buyer."
    if np.isclose(added_buyers, 0):
        return f"Row {row_number:,g} did not buy, so the line stays level."
    return (
        f"Row {row_number:,g} is in a tie, so it counts as its share of the tie's buyers: "
        f"{format_number(added_buyers, 2)}."
    )
