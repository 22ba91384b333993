"""The estimator for each `method`: regression, or scikit-learn's gradient-boosted trees.

Imports are lazy, so that `import liftlab` loads neither scikit-learn nor SciPy.
"""

from typing import TYPE_CHECKING, Any, Literal

from liftlab.calc.models.feature_data import FeatureData
from liftlab.calc.models.feature_encoder import FeatureEncoder
from liftlab.validation.columns import BoolArray, FloatArray

if TYPE_CHECKING:
    from liftlab.calc.models.design_matrix import DesignMatrix

RegressionMethod = Literal["linear", "trees"]

MIN_ROWS_FOR_TREES = 50  # a split needs 20 rows on each side; without one, all scores are equal

_TREE_PARAMETERS = {"max_depth": 4, "early_stopping": False, "random_state": 0}


def fit_classifier(
    method: str, encoder: FeatureEncoder, data: FeatureData, bought: BoolArray
) -> Any:
    """Return a fitted estimator whose `predict_proba` takes rows encoded by `encoder`."""
    if method != "trees":
        from liftlab.calc.models.regression import fit_logistic

        return fit_logistic(_build_design_matrix(encoder, data), bought)
    from sklearn.ensemble import HistGradientBoostingClassifier

    return HistGradientBoostingClassifier(**_TREE_PARAMETERS).fit(encoder.transform(data), bought)


def fit_regressor(
    method: str, encoder: FeatureEncoder, data: FeatureData, amounts: FloatArray
) -> Any:
    """Return a fitted estimator whose `predict` takes rows encoded by `encoder`."""
    if method != "trees":
        from liftlab.calc.models.regression import fit_linear

        return fit_linear(_build_design_matrix(encoder, data), amounts)
    from sklearn.ensemble import HistGradientBoostingRegressor

    return HistGradientBoostingRegressor(**_TREE_PARAMETERS).fit(encoder.transform(data), amounts)


def _build_design_matrix(encoder: FeatureEncoder, data: FeatureData) -> "DesignMatrix":
    from liftlab.calc.models.design_matrix import DesignMatrix

    return DesignMatrix.from_columns(
        list(encoder.iter_numeric_columns(data)),
        encoder.encode_one_hot(data),
        list(encoder.baseline_columns.values()),
    )
