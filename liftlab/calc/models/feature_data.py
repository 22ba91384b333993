"""The predictor columns of a table, converted to one array for each feature."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from liftlab.calc.models.column_conversion import Array
from liftlab.calc.models.features import CategoricalFeature, Feature, fit_feature
from liftlab.calc.models.table_checks import check_customer_table
from liftlab.validation.errors import InputError

MAX_PREDICTORS = 100


@dataclass(frozen=True, eq=False)
class FeatureData:
    """Rows of customers. `arrays[i]` holds the floats or category codes of `features[i]`."""

    features: Sequence[Feature]
    arrays: Sequence[Array]

    @classmethod
    def from_training_frame(
        cls, customers: pd.DataFrame, predictors: Sequence[Any], as_of: int | None
    ) -> Self:
        """Fit a feature to each column in `predictors`. Column types are inferred only here."""
        check_customer_table(customers, *predictors)
        if not 0 < len(predictors) <= MAX_PREDICTORS:
            raise InputError(
                f"Choose from 1 to {MAX_PREDICTORS} predictors. You gave {len(predictors)}."
            )
        fitted = [fit_feature(customers[name], as_of) for name in dict.fromkeys(predictors)]
        features, arrays = zip(*fitted, strict=True)
        return cls(features, arrays)

    @classmethod
    def from_scoring_frame(
        cls, customers: pd.DataFrame, features: Sequence[Feature], as_of: int | None = None
    ) -> Self:
        """Convert `customers` with fitted `features`, and check each column for drift."""
        check_customer_table(customers, *(feature.name for feature in features))
        arrays = [feature.transform(customers[feature.name], as_of) for feature in features]
        return cls(features, arrays)

    def __len__(self) -> int:
        return len(self.arrays[0])

    def __getitem__(self, rows: slice | Array) -> Self:
        return type(self)(self.features, [array[rows] for array in self.arrays])

    def hash_rows(self) -> Array:
        """Return a hash of each row's values, independent of its position and index label."""
        hashable_columns: dict[int, Any] = {}
        for index, (feature, array) in enumerate(zip(self.features, self.arrays, strict=True)):
            if isinstance(feature, CategoricalFeature):
                hashable_columns[index] = pd.Categorical.from_codes(array, feature.categories)
            else:
                # CSV readers differ in the last digit of a float64, which must not change folds.
                hashable_columns[index] = array.astype(np.float32)
        frame = pd.DataFrame(hashable_columns, copy=False)
        return pd.util.hash_pandas_object(frame, index=False).to_numpy()
