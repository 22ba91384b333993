"""Compare several gain or uplift curves at one depth."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from liftlab.calc.curves.count_unit import CountUnit, is_value_unit, select_count_unit
from liftlab.calc.curves.gain import GainCurve, require_gain_curve
from liftlab.calc.curves.uplift import UpliftCurve, require_uplift_curve
from liftlab.validation.columns import mark_simulated
from liftlab.validation.errors import InputError

GainModels = GainCurve | Mapping[str, GainCurve]
UpliftModels = UpliftCurve | Mapping[str, UpliftCurve]


def compare(
    models: GainModels | UpliftModels, depth: float = 0.2, *, count: CountUnit = "buyers"
) -> pd.DataFrame:
    """Compare several models side by side, at the same depth.

    Parameters
    ----------
    models : dict of curves, or one curve
        Gain curves by name, as in {"Recency": recency, "Monetary": monetary}, or uplift curves
        from one test.
    depth : float, default 0.2
        The share of the list to mail, best first: 0.2 for 20%.
    count : {"buyers", "value"}, default "buyers"
        "value" counts money, for curves built with `value=`.

    Returns
    -------
    pandas.DataFrame
        One row per model. Gain curves give depth, cum_gain and cum_response_rate as fractions,
        cum_lift (100 is random) and auc (0.5 is random, 1 is perfect); or, counting money, depth,
        cum_value_gain (the share of all the money) and cum_value_lift. Uplift curves give depth,
        uplift, qini and qini_area; or, counting money, uplift_value, qini_value and
        qini_area_value.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[200, 800], buyers=[30, 20])
    >>> ll.compare({"Model": curve, "Random": curve.random()}, depth=0.2)["cum_lift"].tolist()
    [300.0, 100.0]
    """
    curves = _to_dict(models)
    uplift_names = [name for name, curve in curves.items() if isinstance(curve, UpliftCurve)]
    if 0 < len(uplift_names) < len(curves):
        raise InputError(
            f"models mixes uplift curves, such as {uplift_names[0]!r}, with other curves.",
            hint="Compare uplift curves with uplift curves only, and gain curves separately.",
        )
    curves = to_named_curves(curves, require_uplift_curve if uplift_names else require_gain_curve)
    compute_metrics = _compute_uplift_metrics if uplift_names else _compute_gain_metrics
    rows = {
        name: {"depth": depth, **compute_metrics(curve, depth, count)}
        for name, curve in curves.items()
    }
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")
    return mark_simulated(table, any(curve.simulated for curve in curves.values()))


def to_named_curves(
    models: object, validator: Callable[[object], None] = require_gain_curve
) -> dict[str, Any]:
    """Convert one curve or a mapping of curves to a dict, and call `validator` on each curve."""
    curves = _to_dict(models)
    for curve in curves.values():
        validator(curve)
    return curves


def _to_dict(models: object) -> dict[str, Any]:
    curves = dict(models) if isinstance(models, Mapping) else {"Model": models}
    if not curves or isinstance(models, list | tuple):
        raise InputError(
            f"Expected one model or a dictionary of named models, not {models!r:.60}.",
            hint='Give each model a name, as in {"Recency": recency, "Monetary": monetary}.',
        )
    return curves


def _compute_gain_metrics(curve: GainCurve, depth: float, count: CountUnit) -> dict[str, Any]:
    if is_value_unit(count):
        value_curve = select_count_unit(curve, count)
        return {
            "cum_value_gain": value_curve.gain_at(depth),
            "cum_value_lift": value_curve.lift_at(depth),
        }
    return {
        "cum_gain": curve.gain_at(depth),
        "cum_lift": curve.lift_at(depth),
        "cum_response_rate": curve.response_rate_at(depth),
        "auc": curve.auc,
    }


def _compute_uplift_metrics(curve: UpliftCurve, depth: float, count: CountUnit) -> dict[str, Any]:
    suffix = "_value" if is_value_unit(count) else ""
    return {
        f"uplift{suffix}": curve.uplift_at(depth, count=count),
        f"qini{suffix}": curve.qini_at(depth, count=count),
        f"qini_area{suffix}": curve.qini_area(count=count),
    }
