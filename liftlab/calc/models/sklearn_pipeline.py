"""A scoring model exported as a scikit-learn pipeline, which can be cloned and refitted."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from liftlab.calc.models.column_conversion import Array
from liftlab.calc.models.design_matrix import DesignMatrix
from liftlab.calc.models.feature_data import FeatureData
from liftlab.calc.models.feature_encoder import FeatureEncoder
from liftlab.calc.models.features import Feature
from liftlab.calc.models.regression import LogisticModel, fit_logistic
from liftlab.validation.columns import FloatArray
from liftlab.validation.errors import InputError


class LogisticClassifier(ClassifierMixin, BaseEstimator):
    """liftlab's logistic regression, for a matrix of numeric columns and then one-hot columns.

    Unlike `LogisticRegression`, it fixes the coefficients of `baseline_columns` at 0, and handles
    collinearity and separation without a penalty.
    """

    def __init__(self, numeric_count: int, baseline_columns: Sequence[int]) -> None:
        self.numeric_count = numeric_count
        self.baseline_columns = baseline_columns

    def fit(self, X: FloatArray, y: Any) -> Self:
        classes, codes = np.unique(y, return_inverse=True)
        if len(classes) != 2:
            raise InputError(f"y must have 2 distinct labels, but it has {len(classes):,}.")
        matrix = np.asarray(X)  # a DataFrame, after set_output(transform="pandas")
        design = DesignMatrix.from_columns(
            list(matrix[:, : self.numeric_count].T),
            sparse.csr_array(matrix[:, self.numeric_count :]),
            self.baseline_columns,
        )
        return self._set_model(fit_logistic(design, codes == 1), classes)

    def _set_model(self, model: LogisticModel, classes: Array) -> Self:
        self._model = model
        self.classes_ = classes
        self.coef_ = model.log_odds.coefficients[None, :]
        self.intercept_ = np.array([model.log_odds.intercept])
        self.n_features_in_ = self.coef_.shape[1]
        return self

    def decision_function(self, X: FloatArray) -> FloatArray:
        return self._model.log_odds.predict(np.asarray(X))

    def predict_proba(self, X: FloatArray) -> FloatArray:
        return self._model.predict_proba(np.asarray(X))

    def predict_log_proba(self, X: FloatArray) -> FloatArray:
        return np.log(self.predict_proba(X))

    def predict(self, X: FloatArray) -> Array:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


@dataclass(frozen=True, eq=False)
class _FrameEncoder:
    """The first step's callbacks. They are methods, not closures, so that it can be pickled."""

    features: Sequence[Feature]
    encoder: FeatureEncoder

    def encode_frame(self, customers: pd.DataFrame) -> FloatArray:
        return self.encoder.transform(FeatureData.from_scoring_frame(customers, self.features))

    def get_column_names(self, *_: object) -> list[str]:
        return self.encoder.column_names


def build_pipeline(
    features: Sequence[Feature], encoder: FeatureEncoder, classifier: Any
) -> Pipeline:
    """Return a fitted pipeline that shares no state with the arguments."""
    frame_encoder = _FrameEncoder(features, encoder)
    transformer = FunctionTransformer(
        frame_encoder.encode_frame, feature_names_out=frame_encoder.get_column_names
    )
    if isinstance(classifier, LogisticModel):
        unfitted = LogisticClassifier(encoder.numeric_count, [*encoder.baseline_columns.values()])
        classifier = unfitted._set_model(classifier, np.array([False, True]))
    return deepcopy(make_pipeline(transformer, classifier))
