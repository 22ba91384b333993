"""The data drawn by the ROC chart and the calibration chart."""

import numpy as np
import pytest
from sklearn import metrics

import liftlab as ll
from tests.calc.curves.reference import make_tied_probabilities
from tests.charts.drawn_data import get_line_vertices

BOUGHT, SCORES = make_tied_probabilities()


def test_roc_chart_matches_scikit_learn():
    chart = ll.charts.roc(ll.GainCurve.from_scores(BOUGHT, SCORES))
    expected = metrics.roc_curve(BOUGHT, SCORES, drop_intermediate=False)[:2]
    np.testing.assert_allclose(get_line_vertices(chart, "Model").T, expected)
    assert chart.sentence == f"AUC is {metrics.roc_auc_score(BOUGHT, SCORES):.3f}."


def test_calibration_chart_plots_actual_against_predicted():
    table = ll.calibration([1, 0, 0, 0], [0.75, 0.5, 0.25, 0.25], bins=2)
    chart = ll.charts.calibration(table)
    assert get_line_vertices(chart, "Model").tolist() == [[0.625, 0.5], [0.25, 0]]


def test_calibration_chart_requires_calibration_table():
    with pytest.raises(ll.InputError, match="calibration table"):
        ll.charts.calibration(BOUGHT)
