"""The ROC chart: true positive rate against false positive rate."""

from matplotlib.axes import Axes

from liftlab.calc.curves.comparison import GainModels, to_named_curves
from liftlab.calc.curves.gain import GainCurve, compute_roc_points
from liftlab.charts.chart import Chart, render_static
from liftlab.charts.named_curves import NamedCurves, has_simulated_curve
from liftlab.charts.rendering import scales, style
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_number, format_share


def roc(
    models: GainModels,
    depth: float | None = None,
    *,
    title: str = "ROC curve",
    ax: Axes | None = None,
) -> Chart:
    """Draw the ROC chart: the share of buyers mailed, against the share of non-buyers mailed.

    Parameters
    ----------
    models : GainCurve or dict of str to GainCurve
        One curve, or several by name, as in {"Recency": first, "Monetary": second}.
    depth : float, optional
        The share of customers mailed to mark, as a fraction. For a cut-off, pass
        `cut_offs.depth_at(cut_off)`. By default, nothing is marked.
    title : str, optional
        The heading above the chart.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on, as from `fig, ax = plt.subplots()`. By default, a new figure.

    Returns
    -------
    Chart
        The area under each line is that model's AUC.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
    >>> ll.charts.roc(curve, depth=0.2).sentence
    'AUC is 0.722. Mailing the best 20% of customers reaches 60% of the buyers and 15.6% of the
    non-buyers.'
    """
    curves = to_named_curves(models)

    def draw(canvas: Canvas) -> str:
        sentences = []
        for name, curve in curves.items():
            prefix = f"{name}: " if len(curves) > 1 else ""
            sentences.append(prefix + _describe_roc(curve, depth))
        draw_roc(canvas, curves, depth)
        return " ".join(sentences)

    return render_static(draw, title, has_simulated_curve(curves), ax)


def draw_roc(canvas: Canvas, curves: NamedCurves, depth: float | None) -> None:
    canvas.set_scales(scales.make_percent_scale("Non-buyers mailed", 0, 1), scales.GAIN_SCALE)
    canvas.draw_line([0, 1], [0, 1], style.BASELINE_STROKE, "Random")
    for (name, curve), stroke in zip(
        curves.items(), style.get_series_strokes(len(curves)), strict=True
    ):
        canvas.draw_line(*compute_roc_points(curve), stroke, str(name))
        if depth is not None:
            confusion = curve.confusion_at(depth)
            canvas.draw_point_with_guides(
                confusion.false_positive_rate, confusion.recall, stroke.color
            )


def _describe_roc(curve: GainCurve, depth: float | None) -> str:
    auc_sentence = f"AUC is {format_number(curve.auc, 3)}."
    if depth is None:
        return auc_sentence
    confusion = curve.confusion_at(depth)
    return (
        f"{auc_sentence} Mailing the best {format_share(depth)} of customers reaches "
        f"{format_share(confusion.recall)} of the buyers and "
        f"{format_share(confusion.false_positive_rate)} of the non-buyers."
    )
