"""The bar chart of response rate by bin, with a slider for the last bin mailed."""

from typing import Any

from liftlab.calc.curves.gain import GainCurve, require_gain_curve
from liftlab.charts.rendering.bin_bars import draw_bin_bars, get_bin_noun
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_count, format_number, format_rate
from liftlab.widgets.controls.slider import Slider
from liftlab.widgets.interactive_chart import InteractiveChart
from liftlab.widgets.reading import MODEL_AND_RANDOM_HEADINGS, Reading


def deciles(curve: GainCurve, bins: int = 10) -> InteractiveChart:
    """Mail down to a decile, and read the cumulative response rate and lift.

    Parameters
    ----------
    curve : GainCurve
        A gain curve, from `ll.GainCurve`.
    bins : int, default 10
        How many groups to cut the list into, best first. The default gives deciles.

    Returns
    -------
    InteractiveChart
        Its `.set` takes `mailed` (the number of the last bin mailed, where 1 is the best). The
        reading holds customers mailed, buyers, cumulative response rate and cumulative lift,
        beside random mailing.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
    >>> ll.widgets.deciles(curve, bins=5).set(mailed=1).sentence
    'Down to bin 1, 30.00% of customers buy, against 10.00% of the whole list: a cumulative lift of
    300.'
    """
    require_gain_curve(curve)
    bin_table = curve.table(bins)
    noun = get_bin_noun(bins)
    response_rates = bin_table["response_rate"]
    bin_rows: list[Any] = list(bin_table.itertuples())
    first_bin = bin_table.index[0]
    bin_slider = Slider(
        f"Mail down to {noun}", first_bin, track_end=bins, minimum=first_bin, integer=True
    )

    def draw(canvas: Canvas) -> Reading:
        last_bin = bin_slider.value
        draw_bin_bars(
            canvas, response_rates, {"Average": curve.response_rate}, bins, last_mailed_bin=last_bin
        )
        # A tie can absorb a whole bin, so `last_bin` may have no row.
        bin_row = next(row for row in reversed(bin_rows) if row.Index <= last_bin)
        return _build_reading(curve, bin_row, last_bin, noun)

    return InteractiveChart(
        {"mailed": bin_slider}, draw, [f"Response rate by {noun}"], curve.simulated
    )


def _build_reading(curve: GainCurve, bin_row: Any, last_bin: int, noun: str) -> Reading:
    """`bin_row` is the last mailed row of `curve.table()`, as a named tuple."""
    mailed = format_count(bin_row.cum_customers)
    random_buyers = curve.random().buyers_at(bin_row.cum_share)
    response_rate = format_rate(bin_row.cum_response_rate)
    overall_rate = format_rate(curve.response_rate)
    lift = format_number(bin_row.cum_lift)
    rows = [
        ("Customers mailed", mailed, mailed),
        ("Buyers", format_count(bin_row.cum_buyers), format_count(random_buyers)),
        ("Cum. response rate", response_rate, overall_rate),
        ("Cum. lift", lift, "100"),
    ]
    sentence = (
        f"Down to {noun} {last_bin}, {response_rate} of customers buy, against {overall_rate} of "
        f"the whole list: a cumulative lift of {lift}."
    )
    if bin_row.Index != last_bin:
        sentence += f" There is no {noun} {last_bin}, so it adds no one."
    return Reading(MODEL_AND_RANDOM_HEADINGS, rows, sentence)
