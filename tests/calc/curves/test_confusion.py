"""Confusion matrices at a depth, against hand-computed tables."""

import math

from liftlab import GainCurve

CURVE = GainCurve.from_counts([200, 800], [30, 20])


def test_depth_inside_tie_takes_pro_rata_share():
    assert CURVE.confusion_at(0.6).table().to_numpy().tolist() == [[40, 560], [10, 390]]


def test_precision_is_nan_at_depth_zero():
    matrix = CURVE.confusion_at(0)
    assert matrix.accuracy == 0.95
    assert math.isnan(matrix.precision)
