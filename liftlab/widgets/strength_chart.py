"""The gain chart of a simulated model, with sliders for its AUC and the response rate."""

import numpy as np

from liftlab.calc.curves.binormal import make_binormal_curve
from liftlab.calc.curves.gain import GainCurve
from liftlab.charts.gain_chart import draw_gain
from liftlab.charts.rendering import style
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_number, format_percent, format_share
from liftlab.validation import arguments
from liftlab.widgets.controls.slider import Slider
from liftlab.widgets.interactive_chart import InteractiveChart
from liftlab.widgets.reading import MODEL_AND_RANDOM_HEADINGS, Reading

_MARKED_DEPTH = 0.2


def strength(response_rate: float = 0.1) -> InteractiveChart:
    """Move a simulated model from useless to perfect, and watch its gain chart bend.

    Parameters
    ----------
    response_rate : float, default 0.1
        The share of all customers who buy at the start, as a fraction: 0.1 is 10%.

    Returns
    -------
    InteractiveChart
        Its `.set` takes `auc` (from 0.5, no better than random, to 1, perfect) and
        `response_rate` (a fraction). The reading holds the AUC, the area under the curve, and the
        cumulative gain and lift at a depth of 20%, beside random mailing.

    Examples
    --------
    >>> chart = ll.widgets.strength(response_rate=0.1)  # simulated
    >>> chart.set(auc=1).rows[2]  # a perfect model has found every buyer by then
    ('Cum. gain at 20%', '100.0%', '20.0%')
    """
    default_rate = arguments.check_open_fraction(response_rate, "response_rate")
    auc_slider = Slider("Strength (AUC)", 0.7, track_end=1, minimum=0.5, min_step=0.01)
    rate_slider = Slider(
        "Response rate",
        default_rate,
        track_end=max(0.9, default_rate),
        minimum=min(0.01, default_rate),
        min_step=0.01,
        percent=True,
    )

    def draw(canvas: Canvas) -> Reading:
        curve = make_binormal_curve(auc_slider.value, rate_slider.value)
        draw_gain(canvas, {"Model": curve}, _MARKED_DEPTH, perfect=True)
        depths = curve.line.x / curve.customers
        gains = curve.line.y / curve.buyers
        canvas.draw_band(depths, np.zeros(len(depths)), gains, style.BLUE)
        return _build_reading(curve, auc_slider.value)

    controls = {"auc": auc_slider, "response_rate": rate_slider}
    return InteractiveChart(controls, draw, ["From useless to perfect"], simulated=True)


def _build_reading(curve: GainCurve, auc: float) -> Reading:
    auc_decimals = 2 if round(auc, 2) == auc else 3
    gain = curve.gain_at(_MARKED_DEPTH)
    rows = [
        ("AUC", format_number(auc, auc_decimals), "0.50"),
        ("Area (shaded)", format_number(curve.area, 2), "0.50"),
        (f"Cum. gain at {_MARKED_DEPTH:.0%}", format_percent(gain), f"{_MARKED_DEPTH:.1%}"),
        (f"Cum. lift at {_MARKED_DEPTH:.0%}", format_number(curve.lift_at(_MARKED_DEPTH)), "100"),
    ]
    sentence = (
        "Pick a buyer and a non-buyer at random: the buyer has the better score "
        f"{format_share(auc)} of the time."
    )
    return Reading(MODEL_AND_RANDOM_HEADINGS, rows, sentence)
