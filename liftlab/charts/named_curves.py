"""What the charts that compare several named curves have in common."""

from collections.abc import Mapping

from liftlab.calc.curves.gain import GainCurve
from liftlab.calc.curves.uplift import UpliftCurve

NamedCurves = Mapping[str, GainCurve]
NamedUpliftCurves = Mapping[str, UpliftCurve]

# The depth that a chart's sentence describes when the caller gives none.
DEFAULT_DEPTH = 0.2


def has_simulated_curve(curves: NamedCurves | NamedUpliftCurves) -> bool:
    return any(curve.simulated for curve in curves.values())
