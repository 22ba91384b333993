"""Record a fitted model's training scores, from which `GainCurve.in_sample` is detected."""

import numpy as np

from liftlab.calc.curves.training_scores import TRAINING_SCORES, ScoreKind
from liftlab.calc.models.training import PredictFunction, TrainingSet


def record_training_scores(
    kind: ScoreKind, training_set: TrainingSet, predict: PredictFunction
) -> None:
    """Record the predictions for the buyers in `training_set`, in the row order of its input."""
    rows = np.argsort(training_set.source_rows)
    if kind == "probability":  # an amount model's rows are all buyers
        rows = rows[training_set.target[rows]]
    TRAINING_SCORES.record_model(kind, predict(training_set.data[rows]))
