"""The response chart: a bar for each bin's response rate."""

from matplotlib.axes import Axes

from liftlab.calc.campaigns.campaign import Campaign
from liftlab.calc.curves.bins import TieRule
from liftlab.calc.curves.gain import GainCurve, require_gain_curve
from liftlab.charts.chart import Chart, render_static
from liftlab.charts.rendering.bin_bars import draw_bin_bars, get_bin_noun
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_rate


def response(
    source: GainCurve | Campaign,
    bins: int | None = 10,
    ties: TieRule = "together",
    *,
    title: str = "",
    ax: Axes | None = None,
) -> Chart:
    """Draw each bin's response rate as a bar, with a line for the average or break-even rate.

    Parameters
    ----------
    source : GainCurve or Campaign
        The data. The dashed line is the average response rate or, for a campaign whose margin
        covers its cost, the break-even rate.
    bins : int or None, default 10
        The number of bins, best first: 10 gives deciles. None gives a bar for each score.
    ties : {"together", "split"}, default "together"
        "together" keeps customers with the same score in one bin. "split" divides them between
        bins, so that all bins are the same size.
    title : str, optional
        The heading above the chart. By default it names the bins: "Response rate by decile".
    ax : matplotlib.axes.Axes, optional
        The axes to draw on, as from `fig, ax = plt.subplots()`. By default, a new figure.

    Returns
    -------
    Chart
        Its sentence gives the rates of the first and the last bin.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
    >>> ll.charts.response(curve, bins=None).sentence
    'Response runs from 30.00% in bin 1 to 5.00% in bin 2. Average is 10.00%.'
    """
    curve = source.curve if isinstance(source, Campaign) else source
    require_gain_curve(curve)
    bin_rates = source.table(bins, ties)["response_rate"]
    noun = get_bin_noun(bins)
    reference_label, reference_rate = _choose_reference_rate(source)

    def draw(canvas: Canvas) -> str:
        draw_bin_bars(canvas, bin_rates, {reference_label: reference_rate}, bins)
        first_bin = f"{format_rate(bin_rates.iloc[0])} in {noun} {bin_rates.index[0]}"
        last_bin = f"{format_rate(bin_rates.iloc[-1])} in {noun} {bin_rates.index[-1]}"
        return (
            f"Response runs from {first_bin} to {last_bin}. "
            f"{reference_label} is {format_rate(reference_rate)}."
        )

    return render_static(draw, title or f"Response rate by {noun}", curve.simulated, ax)


def _choose_reference_rate(source: GainCurve | Campaign) -> tuple[str, float]:
    if isinstance(source, Campaign) and source.has_money and source.break_even <= 1:
        return "Break-even", source.break_even
    return "Average", source.response_rate
