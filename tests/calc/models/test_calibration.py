"""The calibration table, against a pandas groupby."""

import pandas as pd
import pytest

import liftlab as ll
from tests.calc.curves.reference import make_tied_probabilities

BOUGHT, PROBABILITIES = make_tied_probabilities()


def test_table_has_mean_prediction_and_response_per_bin():
    rows = pd.DataFrame({"predicted": PROBABILITIES, "response_rate": BOUGHT})
    expected = rows.groupby(ll.Bins.from_scores(PROBABILITIES).assign(PROBABILITIES)).mean()
    table = ll.calibration(BOUGHT, PROBABILITIES)
    pd.testing.assert_frame_equal(table[list(rows)], expected)


def test_table_is_independent_of_row_order():
    table = ll.calibration(BOUGHT, PROBABILITIES)
    assert table.equals(ll.calibration(BOUGHT[::-1], PROBABILITIES[::-1]))


def test_percentages_are_rejected():
    with pytest.raises(ll.InputError, match="from 0 to 100"):
        ll.calibration(BOUGHT, 100 * PROBABILITIES)
