"""Odds ratios and permutation importance, against a 2 x 2 table computed by hand."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import liftlab as ll

# 40 of 100 members buy, and 20 of 200 others: an odds ratio of 6.
CUSTOMERS = pd.DataFrame(
    {"member": [1] * 100 + [0] * 200, "buyer": [1] * 40 + [0] * 60 + [1] * 20 + [0] * 180}
)
# Woolf's 95% interval for the log odds ratio.
HALF_WIDTH = 1.959964 * np.sqrt(1 / 40 + 1 / 60 + 1 / 20 + 1 / 180)


@pytest.mark.parametrize(
    ("column", "row_label", "scale"),
    [
        (CUSTOMERS["member"], "x", 1),
        (CUSTOMERS["member"] * 50, "x", 50),
        (CUSTOMERS["member"].map({1: "gold", 0: "plain"}), "x: gold", 1),
    ],
)
def test_odds_ratios_are_per_unit_of_the_predictor(column, row_label, scale):
    table = ll.ScoringModel.from_frame(CUSTOMERS.assign(x=column), "buyer", ["x"]).table()
    expected = (6 * np.exp([0, -HALF_WIDTH, HALF_WIDTH])) ** (1 / scale)
    actual = table.loc[row_label, ["odds_ratio", "low", "high"]].tolist()
    assert actual == approx(expected, rel=1e-3)


def test_collinear_predictors_have_no_odds_ratio():
    customers = CUSTOMERS.assign(duplicate=CUSTOMERS["member"])
    table = ll.ScoringModel.from_frame(customers, "buyer", ["member", "duplicate"]).table()
    assert table["odds_ratio"].isna().all()


@pytest.mark.parametrize("method", ["logistic", "trees"])
def test_importance_is_the_auc_decrease_and_the_chart_draws_it(method):
    customers = pd.concat([CUSTOMERS] * 20, ignore_index=True)
    customers["noise"] = customers.index // len(CUSTOMERS) % 2
    model = ll.ScoringModel.from_frame(customers, "buyer", ["noise", "member"], method=method)
    table = model.importance(customers, "buyer")
    auc = (1 + 40 / 60 - 60 / 240) / 2
    assert table["importance"].to_dict() == approx({"member": auc - 0.5, "noise": 0}, abs=0.015)
    bar_lengths = [bar.get_path().vertices[2, 0] for bar in ll.charts.importance(table).ax.patches]
    assert bar_lengths == approx(table["importance"].tolist())
