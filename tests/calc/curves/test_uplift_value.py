"""An uplift curve with values: its estimates, its profit and the optimism of its best depth."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import liftlab as ll

# Mean spend of the treated and the control group: $40 and $10 in the first half, then $5 and $15.
CUSTOMERS = pd.DataFrame(
    {
        "bought": [1, 1, 1, 0, 1, 0, 1, 0],
        "score": [2, 2, 2, 2, 1, 1, 1, 1],
        "treated": [1, 1, 0, 0, 1, 1, 0, 0],
        "value": [50, 30, 20, np.nan, 10, 999, 30, 0],  # a non-buyer's value is ignored
    }
)
VALUE_CURVE = ll.UpliftCurve.from_scores(**CUSTOMERS)
BUYER_CURVE = ll.UpliftCurve.from_scores(**CUSTOMERS.drop(columns="value"))


@pytest.mark.parametrize("customers", [CUSTOMERS, CUSTOMERS.iloc[::-1]])
def test_uplift_and_profit_match_a_worked_example(customers):
    curve = ll.UpliftCurve.from_scores(**customers)
    assert curve.uplift_at([0.5, 1], count="value") == approx([30, 10])
    assert curve.uplift_at(0.5) == 0.5
    assert curve.table(2)["uplift_value"].tolist() == approx([30, -10])
    assert curve.random().uplift_at(0.5, count="value") == approx(10)
    assert curve.profit_at(0.5, customers=100, cost=2) == approx(50 * (30 - 2))
    assert curve.profit_at(0.5, customers=100, cost=2, margin_rate=0.1) == approx(50 * (3 - 2))


def test_compare_reports_uplift_qini_and_qini_area():
    table = ll.compare({"Model": VALUE_CURVE, "Random": VALUE_CURVE.random()}, 0.5, count="value")
    assert table.to_numpy() == approx(np.array([[0.5, 30, 60, 20], [0.5, 10, 20, 0]]))
    assert ll.compare(BUYER_CURVE, 0.5).iloc[0].to_dict() == approx(
        {"depth": 0.5, "uplift": 0.5, "qini": 1, "qini_area": 0.25}
    )


def test_compare_rejects_a_mix_of_uplift_and_gain_curves():
    with pytest.raises(ll.InputError, match="mixes uplift curves"):
        ll.compare({"a": VALUE_CURVE, "b": ll.GainCurve.from_counts([2], [1])})


@pytest.mark.parametrize(
    ("curve", "options", "expected_message"),
    [
        (VALUE_CURVE, {"margin": 0.3}, "margin_rate=0.3"),
        (VALUE_CURVE, {"margin_rate": 30}, "margin_rate"),
        (BUYER_CURVE, {}, "margin="),
    ],
)
def test_best_depth_rejects_an_invalid_margin(curve, options, expected_message):
    with pytest.raises(ll.InputError, match=expected_message):
        curve.best_depth(cost=1, **options)


def test_best_depth_reports_the_optimism_that_honest_profit_subtracts():
    best_depth = VALUE_CURVE.best_depth(cost=2)
    assert best_depth == 0.5
    assert f"{best_depth}" == "0.5"
    assert "the test shows 112, of which about" in repr(best_depth)
    corrected_profit = ll.honest_profit(VALUE_CURVE, customers=80, cost=2)
    assert corrected_profit == approx(10 * (112 - best_depth.optimism))


def test_widget_reports_optimism_only_at_the_best_depth():
    explorer = ll.widgets.uplift(VALUE_CURVE, customers=80, cost=2)
    assert "luck" not in explorer.reading.sentence
    assert "luck" in explorer.set(depth=0.5).sentence
