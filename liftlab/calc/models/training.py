"""Training data in canonical row order, and cross-validated predictions from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from liftlab.calc.models.column_conversion import Array
from liftlab.calc.models.feature_data import FeatureData
from liftlab.validation.columns import BoolArray, FloatArray

FOLD_COUNT = 5

PredictFunction = Callable[[FeatureData], FloatArray]


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Features and target, sorted by row contents so that no result depends on input order."""

    data: FeatureData
    target: Array  # booleans for bought, or amounts with NaN for missing values
    source_rows: Array  # each row's position in the input

    @classmethod
    def from_unsorted(cls, data: FeatureData, target: Array) -> Self:
        order = np.lexsort((np.nan_to_num(target), data.hash_rows()))
        return cls(data[order], target[order], order)


def is_buyer(target: Array) -> BoolArray:
    """Return whether each target value is neither 0 (or False) nor missing."""
    return np.nan_to_num(target) != 0


def predict_out_of_fold(
    training_set: TrainingSet,
    fit: Callable[[FeatureData, Array], PredictFunction],
    on_progress: Callable[[float], object] | None = None,
) -> FloatArray:
    """Predict each row with a model fitted on the other folds. Return them in input order.

    Folds are stratified by `is_buyer`. `fit(data, target)` returns a model's predict function.
    `on_progress` is called after each fold with the fraction completed.
    """
    from sklearn.model_selection import StratifiedKFold

    data = training_set.data
    target = training_set.target
    strata = is_buyer(target)
    folds = StratifiedKFold(FOLD_COUNT, shuffle=True, random_state=0).split(strata, strata)
    predictions = np.empty(len(target))
    for fold_number, (train_rows, test_rows) in enumerate(folds, 1):
        predict = fit(data[train_rows], target[train_rows])
        predictions[training_set.source_rows[test_rows]] = predict(data[test_rows])
        if on_progress:
            on_progress(fold_number / FOLD_COUNT)
    return predictions
