import tracemalloc

import numpy as np
import pandas as pd
import pytest

import liftlab as ll
from liftlab.calc.rng import make_rng
from tests.calc.models.offers.support import COSTS, HOLDOUT, POPULATION, TRAIN, fit_offer_model

OVERLAP_MESSAGE = "fitted on some or all"


@pytest.mark.parametrize("predictors", [["region"], ["orders", "visits"]])
def test_holdout_is_rejected_only_if_it_has_training_rows(predictors):
    model = fit_offer_model(TRAIN.reset_index(drop=True), predictors)
    training_sample = TRAIN.sample(3_000, random_state=0)
    for overlapping in TRAIN, TRAIN[::-1], POPULATION, training_sample, POPULATION[15_000:]:
        for holdout in overlapping, overlapping.reset_index(drop=True):
            with pytest.raises(ll.InputError, match=OVERLAP_MESSAGE):
                model.value(holdout, COSTS)
    for disjoint in HOLDOUT, HOLDOUT.reset_index(drop=True), HOLDOUT.head(500):
        assert len(model.value(disjoint, COSTS).table) == 4
    with pytest.raises(ll.InputError, match=OVERLAP_MESSAGE):
        fit_offer_model(TRAIN, predictors).value(POPULATION[19_990:], COSTS)


def test_post_treatment_predictor_is_rejected():
    with pytest.raises(ll.InputError, match="measured after the offer"):
        fit_offer_model(TRAIN, ["orders", "buyer"])


def simulate_categorical_test(rng, row_count, predictor_count, level_count):
    """Return a test with no effect, in which many rows are identical."""
    labels = np.array([f"level {index}" for index in range(level_count)], dtype=object)
    predictors = {
        f"x{index}": labels[rng.randint(level_count, size=row_count)]
        for index in range(predictor_count)
    }
    offers = rng.choice(["no offer", "catalogue", "voucher"], row_count)
    earned = 40.0 * (rng.rand(row_count) < 0.1)
    return pd.DataFrame(predictors | {"offer": offers, "earned": earned}), list(predictors)


@pytest.mark.parametrize(
    ("predictor_count", "level_count", "has_ids"),
    [(1, 2, True), (2, 5, False), (3, 6, False), (5, 5, False)],
)
def test_renumbered_training_rows_are_rejected(predictor_count, level_count, has_ids):
    rng = make_rng("renumbered")
    rows, predictors = simulate_categorical_test(rng, 14_000, predictor_count, level_count)
    if has_ids:
        rows["customer_id"] = rows.index
    model = fit_offer_model(rows[:7_000], predictors)
    with pytest.raises(ll.InputError, match=OVERLAP_MESSAGE):
        model.value(rows[:10_000].sample(frac=1, random_state=0, ignore_index=True), COSTS)

    disjoint = rows[7_000:].reset_index(drop=True)
    if has_ids:
        disjoint["customer_id"] = disjoint.index  # a second file that also numbers from 0
    assert len(model.value(disjoint, COSTS).table) == 4


def test_categorical_predictors_are_not_expanded_in_memory():
    row_count, predictor_count, level_count = 50_000, 10, 30
    rows, predictors = simulate_categorical_test(
        make_rng("memory"), row_count, predictor_count, level_count
    )
    tracemalloc.start()
    try:
        fit_offer_model(rows, predictors)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    dense_matrix_bytes = 8 * row_count * predictor_count * level_count
    assert peak_bytes < dense_matrix_bytes
