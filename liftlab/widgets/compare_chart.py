"""Several models on one gain chart, with controls for depth, visibility and binning."""

from dataclasses import replace
from functools import cache

from liftlab.calc.curves.comparison import GainModels, to_named_curves
from liftlab.calc.curves.count_unit import CountUnit, has_positive_value, select_count_unit
from liftlab.calc.curves.gain import GainCurve
from liftlab.calc.curves.sorting import compute_running_totals
from liftlab.charts.gain_chart import describe_gain, draw_gain
from liftlab.charts.named_curves import has_simulated_curve
from liftlab.charts.rendering import style
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_number, format_percent
from liftlab.widgets.controls.base import Control
from liftlab.widgets.controls.selection import CheckboxGroup
from liftlab.widgets.controls.slider import Slider, create_depth_slider
from liftlab.widgets.count_toggle import (
    CountToggle,
    create_chart_with_toggle,
    get_gain_and_lift_labels,
)
from liftlab.widgets.interactive_chart import InteractiveChart
from liftlab.widgets.reading import Reading

_BINS_TRACK_END = 50  # more bins look the same as the full curve
_MAX_TYPED_BINS = 10_000


def compare(
    models: GainModels, depth: float = 0.2, bins: int | None = None, *, count: CountUnit = "buyers"
) -> InteractiveChart:
    """Move the depth, and compare several models on one gain chart.

    Parameters
    ----------
    models : GainCurve or dict of str to GainCurve
        A gain curve, or several by name, as in {"Recency": first, "Monetary": second}.
    depth : float, default 0.2
        The share of customers mailed at the start, as a fraction: 0.2 is the best 20%.
    bins : int, optional
        Adds a slider, starting at this number, that redraws the curves from that many bins. By
        default they are drawn in full.
    count : {"buyers", "value"}, default "buyers"
        Use "value" to start by counting money. If every curve was built with `value=`, buttons
        switch between the two, and `.set` takes `count`.

    Returns
    -------
    InteractiveChart
        Its `.set` takes `depth` (the share of customers mailed, 0 to 1), `models` (a list of the
        names to show) and, if you gave it, `bins`. The reading holds each model's cumulative gain
        and lift.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
    >>> weak = ll.GainCurve.from_counts(customers=[50, 50], buyers=[7, 3])
    >>> ll.widgets.compare({"Strong": curve, "Weak": weak}).set(depth=0.1).sentence
    'Share of buyers in the best 10% of customers: Strong 30%; Weak 14%; random 10%.'
    """
    curves = to_named_curves(models)
    strokes_by_name = dict(zip(curves, style.get_series_strokes(len(curves)), strict=True))
    depth_slider = create_depth_slider(depth)
    model_checkboxes = CheckboxGroup("Show", list(curves))
    count_toggle = CountToggle(count, is_available=all(map(has_positive_value, curves.values())))
    controls: dict[str, Control] = {"models": model_checkboxes, "depth": depth_slider}
    if bins is not None:
        row_count = min(int(curve.row_count) for curve in curves.values())
        controls["bins"] = _create_bins_slider(bins, row_count)

    @cache
    def get_curve(name: str, bin_count: int | None) -> GainCurve:
        return curves[name] if bin_count is None else _bin_curve(curves[name], bin_count)

    def draw(canvas: Canvas) -> Reading:
        current_depth = depth_slider.value
        current_count = count_toggle.value
        bin_count = None if bins is None else controls["bins"].value
        visible_curves = {
            name: get_curve(name, bin_count) for name in curves if name in model_checkboxes.value
        }
        visible_strokes = [strokes_by_name[name] for name in visible_curves]
        draw_gain(
            canvas, visible_curves, current_depth, count=current_count, strokes=visible_strokes
        )
        return _build_reading(visible_curves, current_depth, current_count)

    return create_chart_with_toggle(
        count_toggle, controls, draw, ["Cumulative gain"], has_simulated_curve(curves)
    )


def _create_bins_slider(default: int, row_count: int) -> Slider:
    max_bins = min(_MAX_TYPED_BINS, row_count)
    return Slider(
        "Number of bins",
        min(default, max_bins),
        track_end=min(_BINS_TRACK_END, max_bins),
        minimum=1,
        maximum=max_bins,
        integer=True,
    )


def _bin_curve(curve: GainCurve, bin_count: int) -> GainCurve:
    """Return `curve` with one straight segment for each bin."""
    bin_table = curve.table(bin_count)
    column_names = bin_table.columns.intersection(["customers", "buyers", "value"])
    totals = {name: compute_running_totals(bin_table[name].to_numpy()) for name in column_names}
    return replace(curve, totals=totals)


def _build_reading(curves: dict[str, GainCurve], depth: float, count: CountUnit) -> Reading:
    rows = []
    for name, curve in curves.items():
        counted_curve = select_count_unit(curve, count)
        lift = counted_curve.lift_at(depth) if depth else None
        rows.append((str(name), format_percent(counted_curve.gain_at(depth)), format_number(lift)))
    rows.append(("Random", format_percent(depth), "100"))
    sentence = describe_gain(curves, depth, count=count) if curves else "Tick a model to show it."
    return Reading(get_gain_and_lift_labels(count), rows, sentence)
