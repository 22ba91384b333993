"""The bar chart of response rate by bin, with a slider for the overall response rate."""

import math

from liftlab.calc.curves.gain import GainCurve, convert_lift_to_rate, require_gain_curve
from liftlab.charts.rendering.bin_bars import draw_bin_bars, get_bin_noun
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_count, format_number, format_rate
from liftlab.widgets.controls.slider import Slider
from liftlab.widgets.interactive_chart import InteractiveChart
from liftlab.widgets.reading import Reading

_RATE_TRACK_END = 0.25  # the track covers realistic rates; a higher one can be typed


def base_rate(curve: GainCurve, bins: int = 10) -> InteractiveChart:
    """Move the overall response rate, while every decile keeps its lift.

    Parameters
    ----------
    curve : GainCurve
        A gain curve, from `ll.GainCurve`.
    bins : int, default 10
        How many groups to cut the list into, best first. The default gives deciles.

    Returns
    -------
    InteractiveChart
        Its `.set` takes `response_rate` (of the whole list, as a fraction: 0.02 is 2%). The
        reading holds the top bin's lift, response rate and buyers per 1,000, beside random
        mailing.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
    >>> ll.widgets.base_rate(curve, bins=5).set(response_rate=0.02).sentence
    'If 2.00% of the whole list buy, a lift of 300 means that 6.00% of the top bin buy.'
    """
    require_gain_curve(curve)
    lifts = curve.table(bins)["lift"]
    noun = get_bin_noun(bins)
    # The highest whole percentage at which no bin's response rate exceeds 100%.
    max_percent = math.floor(100 * 100 / lifts.max())
    max_rate = max(max_percent / 100, curve.response_rate)
    track_end = min(max_rate, max(_RATE_TRACK_END, curve.response_rate))
    y_max = convert_lift_to_rate(lifts.max(), track_end)
    rate_slider = Slider(
        "Overall response rate", curve.response_rate, track_end, maximum=max_rate, percent=True
    )

    def draw(canvas: Canvas) -> Reading:
        overall_rate = rate_slider.value
        bin_rates = convert_lift_to_rate(lifts, overall_rate)
        draw_bin_bars(canvas, bin_rates, {"Average": overall_rate}, bins, min_y_limit=y_max)
        return _build_reading(lifts.iloc[0], bin_rates.iloc[0], overall_rate, noun)

    title = "The same lifts at another response rate"
    return InteractiveChart({"response_rate": rate_slider}, draw, [title], curve.simulated)


def _build_reading(top_lift: float, top_rate: float, overall_rate: float, noun: str) -> Reading:
    rows = [
        ("Lift", format_number(top_lift), "100"),
        ("Response rate", format_rate(top_rate), format_rate(overall_rate)),
        ("Buyers per 1,000", format_count(1000 * top_rate), format_count(1000 * overall_rate)),
    ]
    sentence = (
        f"If {format_rate(overall_rate)} of the whole list buy, a lift of "
        f"{format_number(top_lift)} means that {format_rate(top_rate)} of the top {noun} buy."
    )
    return Reading((f"Top {noun}", "Random"), rows, sentence)
