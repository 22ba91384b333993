"""The Qini chart: incremental buyers against depth."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from liftlab.calc.curves.comparison import to_named_curves
from liftlab.calc.curves.count_unit import COUNT_UNIT_LABELS, CountUnit
from liftlab.calc.curves.uplift import DEPTH_GRID, UpliftCurve, require_uplift_curve
from liftlab.calc.uncertainty.uplift_intervals import compute_qini_interval
from liftlab.charts.chart import Chart, render_static
from liftlab.charts.named_curves import DEFAULT_DEPTH, NamedUpliftCurves, has_simulated_curve
from liftlab.charts.rendering import scales, style
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_count, format_interval, format_share
from liftlab.validation import arguments


def qini(
    models: UpliftCurve | Mapping[str, UpliftCurve],
    depth: float | None = None,
    *,
    band: bool = False,
    count: CountUnit = "buyers",
    title: str = "Qini curve",
    ax: Axes | None = None,
) -> Chart:
    """Draw the Qini chart: the buyers that the mailing caused in a test, against depth.

    Parameters
    ----------
    models : UpliftCurve or dict of str to UpliftCurve
        One curve, or several from one test by name, as in {"Age": age, "Visits": visits}.
    depth : float, optional
        The share of the test's customers to mark, mailed or not, as a fraction: 0.2 is the best
        20%. By default nothing is marked, and the sentence describes the best 20%.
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
        A line's height is the buyers among those mailed (the treated), less those who would have
        bought anyway, as estimated from the control group.

    Examples
    --------
    >>> bought, score, treated = [1, 0, 0, 0], [2, 2, 1, 1], [1, 0, 1, 0]
    >>> curve = ll.UpliftCurve.from_scores(bought, score, treated)
    >>> ll.charts.qini(curve, depth=0.5).sentence
    'Buyers caused among the treated in the best 50% of the test: Model 1; random 0.5.'
    """
    curves = to_named_curves(models, require_uplift_curve)

    def draw(canvas: Canvas) -> str:
        draw_qini(canvas, curves, depth, band, count)
        return describe_qini(curves, DEFAULT_DEPTH if depth is None else depth, band, count)

    return render_static(draw, title, has_simulated_curve(curves), ax)


def draw_qini(
    canvas: Canvas,
    curves: NamedUpliftCurves,
    depth: float | None,
    band: bool = False,
    count: CountUnit = "buyers",
) -> None:
    lines = {name: curve.qini_at(DEPTH_GRID, count=count) for name, curve in curves.items()}
    bands = {}
    if band:
        bands = {
            name: np.array(compute_qini_interval(curve, DEPTH_GRID, count))
            for name, curve in curves.items()
        }
    y_values = np.concatenate([*lines.values(), *map(np.ravel, bands.values())])
    canvas.set_scales(
        scales.DEPTH_SCALE,
        scales.make_number_scale(_get_y_label(count), *scales.compute_limits(y_values)),
    )

    # Curves from one test all end at the same point.
    total_qini = next(iter(lines.values()))[-1]
    canvas.draw_line([0, 1], [0, total_qini], style.BASELINE_STROKE, "Random")
    for (name, curve), stroke in zip(
        curves.items(), style.get_series_strokes(len(curves)), strict=True
    ):
        if band:
            low, high = bands[name]
            is_defined = np.isfinite(low)
            canvas.draw_band(
                DEPTH_GRID[is_defined], low[is_defined], high[is_defined], stroke.color
            )
        canvas.draw_line(DEPTH_GRID, lines[name], stroke, str(name))
        if depth is not None:
            marked_qini = curve.qini_at(arguments.check_non_negative(depth, "depth"), count=count)
            canvas.draw_point_with_guides(depth, marked_qini, stroke.color)
    if depth is not None:
        canvas.draw_point(depth, depth * total_qini, style.GREY, hollow=True)


def describe_qini(
    curves: NamedUpliftCurves, depth: float, band: bool = False, count: CountUnit = "buyers"
) -> str:
    def format_qini(curve: UpliftCurve) -> str:
        interval = compute_qini_interval(curve, depth, count) if band else None
        estimate = curve.qini_at(depth, count=count)
        return format_count(estimate) + format_interval(interval, format_count)

    models_text = "; ".join(f"{name} {format_qini(curve)}" for name, curve in curves.items())
    random_curve = next(iter(curves.values())).random()
    random_text = format_count(random_curve.qini_at(depth, count=count))
    return (
        f"{_get_y_label(count)} in the best {format_share(depth)} of the test: "
        f"{models_text}; random {random_text}."
    )


def _get_y_label(count: CountUnit) -> str:
    return f"{COUNT_UNIT_LABELS[count].capitalize()} caused among the treated"
