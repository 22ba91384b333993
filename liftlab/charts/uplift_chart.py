"""The uplift chart: a bar for each bin's uplift in response rate."""

from matplotlib.axes import Axes

from liftlab.calc.curves.bins import TieRule
from liftlab.calc.curves.uplift import UpliftCurve, require_uplift_curve
from liftlab.charts.chart import Chart, render_static
from liftlab.charts.rendering.bin_bars import draw_bin_bars, get_bin_noun
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_quantity, format_rate


def uplift(
    curve: UpliftCurve,
    bins: int | None = 10,
    ties: TieRule = "together",
    *,
    title: str = "",
    ax: Axes | None = None,
) -> Chart:
    """Draw each bin's uplift: the response rate of those mailed less that of the control group.

    Parameters
    ----------
    curve : UpliftCurve
        An uplift curve, from `ll.UpliftCurve.from_scores`.
    bins : int or None, default 10
        The number of bins, best first: 10 gives deciles. None gives a bar for each score.
    ties : {"together", "split"}, default "together"
        "together" keeps customers with the same score in one bin. "split" divides them between
        bins, so that all bins are the same size.
    title : str, optional
        The heading above the chart. By default it names the bins: "Uplift by decile".
    ax : matplotlib.axes.Axes, optional
        The axes to draw on, as from `fig, ax = plt.subplots()`. By default, a new figure.

    Returns
    -------
    Chart
        A bar below zero is a bin where those mailed bought less often than the control group.

    Examples
    --------
    >>> bought, score, treated = [1, 0, 0, 0], [2, 2, 1, 1], [1, 0, 1, 0]
    >>> curve = ll.UpliftCurve.from_scores(bought, score, treated)
    >>> ll.charts.uplift(curve, bins=2).sentence
    'Uplift is 100.00% in bin 1 and 0.00% in bin 2. It is below zero in 0 bins.'
    """
    require_uplift_curve(curve)
    uplifts = curve.table(bins, ties)["uplift"]
    noun = get_bin_noun(bins)

    def draw(canvas: Canvas) -> str:
        reference = {"Average": curve.uplift_at(1)}
        draw_bin_bars(canvas, uplifts, reference, bins, y_label="Uplift in response rate")
        return (
            f"Uplift is {format_rate(uplifts.iloc[0])} in {noun} {uplifts.index[0]} and "
            f"{format_rate(uplifts.iloc[-1])} in {noun} {uplifts.index[-1]}. "
            f"It is below zero in {format_quantity((uplifts < 0).sum(), noun)}."
        )

    return render_static(draw, title or f"Uplift by {noun}", curve.simulated, ax)
