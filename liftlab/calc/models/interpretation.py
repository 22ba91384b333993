"""Interpretation of a scoring model: odds ratios and permutation importance."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from liftlab.calc.curves.confidence import compute_z_value
from liftlab.calc.curves.gain import GainCurve
from liftlab.calc.models.column_conversion import Array
from liftlab.calc.models.feature_data import FeatureData
from liftlab.calc.models.feature_encoder import FeatureEncoder
from liftlab.calc.models.features import Feature, NumericFeature
from liftlab.calc.models.training import PredictFunction, TrainingSet
from liftlab.calc.rng import make_rng
from liftlab.validation.columns import BoolArray

if TYPE_CHECKING:
    from liftlab.calc.models.regression import LogisticModel

_PERMUTATION_COUNT = 5
_REFERENCE_BY_UNIT = {"numbers": "one less", "dates": "a day earlier", "durations": "a day less"}


def compute_odds_ratios(
    model: "LogisticModel", encoder: FeatureEncoder, features: Sequence[Feature], level: float
) -> pd.DataFrame:
    """Return each encoded column's odds ratio, with a Wald interval at confidence `level`."""
    lows, highs = model.compute_intervals(compute_z_value(level))
    coefficients = np.where(np.isnan(model.standard_errors), np.nan, model.log_odds.coefficients)
    with np.errstate(over="ignore"):  # a predictor in a tiny unit has a huge coefficient
        table = {
            "odds_ratio": np.exp(coefficients),
            "low": np.exp(lows),
            "high": np.exp(highs),
            "compared_with": _describe_references(encoder, features),
        }
    return pd.DataFrame(table, index=pd.Index(encoder.column_names, name="predictor"))


def _describe_references(encoder: FeatureEncoder, features: Sequence[Feature]) -> list[str]:
    """Return the reference level of each encoded column's odds ratio."""
    references = [
        _REFERENCE_BY_UNIT[feature.unit]
        for feature in features
        if isinstance(feature, NumericFeature)
    ]
    references += ["the median value"] * len(encoder.features_with_missing)
    references += [""] * (len(encoder.column_names) - len(references))
    for index, baseline_column in encoder.baseline_columns.items():
        for column in encoder.columns_by_code[index]:
            references[column] = encoder.column_names[baseline_column]
        references[baseline_column] = "(the baseline)"
    return references


def compute_permutation_importance(
    predict: PredictFunction, data: FeatureData, bought: BoolArray
) -> pd.DataFrame:
    """Return the mean decrease in AUC when each feature is permuted, in descending order."""
    # Sorting first makes the permutations independent of the input's row order.
    sorted_rows = TrainingSet.from_unsorted(data, bought)
    permutations = [
        make_rng("importance", repeat).permutation(len(data))
        for repeat in range(_PERMUTATION_COUNT)
    ]

    def compute_auc(data: FeatureData) -> float:
        return GainCurve.from_scores(sorted_rows.target, predict(data)).auc

    baseline_auc = compute_auc(sorted_rows.data)
    importances = []
    for index in range(len(data.features)):
        decreases = [
            baseline_auc - compute_auc(_permute_feature(sorted_rows.data, index, permutation))
            for permutation in permutations
        ]
        importances.append(np.mean(decreases))
    names = pd.Index([feature.name for feature in data.features], name="predictor")
    table = pd.DataFrame({"importance": importances}, index=names)
    return table.sort_values("importance", ascending=False, kind="stable")


def _permute_feature(data: FeatureData, index: int, permutation: Array) -> FeatureData:
    arrays = list(data.arrays)
    arrays[index] = arrays[index][permutation]
    return FeatureData(data.features, arrays)
