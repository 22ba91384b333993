"""None as a required column name, through every public function that takes one."""

from functools import partial

import pandas as pd
import pyarrow as pa
import pytest

import liftlab as ll

ROWS = pd.DataFrame({"x": range(1, 41), "buyer": [0, 1] * 20, "date": "2025-01-01"})
CURVE_NAMES = {"outcome": "buyer", "score": "x"}
ORDER_NAMES = {"customer": "buyer", "date": "date", "amount": "x"}
MEASURE_NAMES = {"recency": "x", "frequency": "x", "monetary": "x"}
RFM_NAMES = {"outcome": "buyer", **MEASURE_NAMES}
MODEL_NAMES = {"outcome": "buyer", "predictors": ["x"]}
AMOUNT_NAMES = {"amount": "x", "predictors": ["buyer"]}


def compute_importance(outcome):
    return ll.ScoringModel.from_frame(ROWS, **MODEL_NAMES).importance(ROWS, outcome)


CALLS = [
    (partial(ll.GainCurve.from_frame, ROWS), CURVE_NAMES),
    (partial(ll.GainCurve.from_frame, pa.table(ROWS)), CURVE_NAMES),
    (partial(ll.customers_from_orders, ROWS, as_of="2025-01-01"), ORDER_NAMES),
    (partial(ll.customers_from_orders, pa.table(ROWS), as_of="2025-01-01"), ORDER_NAMES),
    (partial(ll.mailing_list, ROWS, contacts=2), {"score": "x"}),
    (partial(ll.split, ROWS), {"outcome": "buyer"}),
    (partial(ll.find_leaks, ROWS), {"outcome": "buyer"}),
    (compute_importance, {"outcome": "buyer"}),
    (partial(ll.RFM.from_frame, ROWS), MEASURE_NAMES),
    (partial(ll.ScoringModel.from_frame, ROWS), MODEL_NAMES),
    (partial(ll.cross_validated_scores, ROWS), MODEL_NAMES),
    (partial(ll.AmountModel.from_frame, ROWS), AMOUNT_NAMES),
    (partial(ll.cross_validated_amounts, ROWS), AMOUNT_NAMES),
    (partial(ll.widgets.rfm_cells, ROWS, ROWS, cost=1, margin=5), RFM_NAMES),
]


@pytest.mark.parametrize(("function", "column_names"), CALLS)
def test_none_as_a_required_column_name_is_rejected(function, column_names):
    for parameter in column_names:
        with pytest.raises(ll.InputError, match="by its name, but it is None"):
            function(**column_names | {parameter: None})
