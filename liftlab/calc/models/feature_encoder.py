"""Feature encoding: median imputation, missing-value indicators and one-hot encoding."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from liftlab.calc.models.column_conversion import Array
from liftlab.calc.models.drift import MIN_ROWS_PER_LEVEL
from liftlab.calc.models.feature_data import FeatureData
from liftlab.calc.models.features import CategoricalFeature, NumericFeature
from liftlab.validation.columns import FloatArray

MAX_CATEGORIES = 30  # one-hot columns for one feature, including the one that pools rare labels

_CELLS_PER_BLOCK = 2**18  # a block should fit in the CPU cache
_MIN_ROWS_PER_BLOCK = 2_000  # limits the per-block overhead of a wide matrix


@dataclass(frozen=True, eq=False)
class FeatureEncoder:
    """Encodes features as unscaled numeric columns, missing-value indicators, then one-hot columns.

    The dictionaries are keyed by the feature's index in `FeatureData.features`.
    """

    column_names: list[str]
    medians: dict[int, float]  # imputed for missing values
    features_with_missing: list[int]
    columns_by_code: dict[int, Array]  # each category's column; the last entry is for UNSEEN_CODE
    baseline_columns: dict[int, int]  # the column of the most frequent category

    @classmethod
    def fit(cls, data: FeatureData) -> Self:
        column_names = []
        medians = {}
        features_with_missing = []
        for index, (feature, values) in enumerate(zip(data.features, data.arrays, strict=True)):
            if isinstance(feature, NumericFeature):
                present_values = values[~np.isnan(values)]
                medians[index] = float(np.median(present_values)) if len(present_values) else 0.0
                suffix = "" if feature.unit == "numbers" else " (days)"
                column_names.append(f"{feature.name}{suffix}")
                if len(present_values) < len(values):
                    features_with_missing.append(index)
        column_names += [f"{data.features[index].name}: blank" for index in features_with_missing]

        columns_by_code = {}
        baseline_columns = {}
        for index, (feature, codes) in enumerate(zip(data.features, data.arrays, strict=True)):
            if isinstance(feature, CategoricalFeature):
                labels, offsets, baseline_code = _fit_one_hot(feature, codes)
                columns_by_code[index] = len(column_names) + offsets
                baseline_columns[index] = int(columns_by_code[index][baseline_code])
                column_names += [f"{feature.name}: {label}" for label in labels]
        return cls(column_names, medians, features_with_missing, columns_by_code, baseline_columns)

    @property
    def numeric_count(self) -> int:
        """The number of columns before the one-hot columns."""
        return len(self.medians) + len(self.features_with_missing)

    def transform(self, data: FeatureData) -> FloatArray:
        """Encode all rows in one row-major matrix, the layout that boosted trees need."""
        matrix = np.empty((len(data), len(self.column_names)))
        start = 0
        for block in self.iter_blocks(data):
            stop = start + len(block)
            matrix[start:stop] = block
            start = stop
        return matrix

    def iter_numeric_columns(self, data: FeatureData) -> Iterator[Array]:
        """Yield the values of each column before the one-hot columns."""
        for index, median in self.medians.items():
            values = data.arrays[index]
            is_missing = np.isnan(values)
            yield np.where(is_missing, median, values) if is_missing.any() else values
        for index in self.features_with_missing:
            yield np.isnan(data.arrays[index])

    def encode_one_hot(self, data: FeatureData) -> Any:
        """Return the one-hot columns as a SciPy CSR array."""
        from scipy import sparse

        indices = np.empty((len(data), len(self.columns_by_code)), dtype=np.int32)
        for position, (index, columns_by_code) in enumerate(self.columns_by_code.items()):
            indices[:, position] = (columns_by_code - self.numeric_count).take(data.arrays[index])
        row_starts = np.arange(len(data) + 1, dtype=np.int32) * indices.shape[1]
        shape = (len(data), len(self.column_names) - self.numeric_count)
        return sparse.csr_array((np.ones(indices.size), indices.ravel(), row_starts), shape=shape)

    def iter_blocks(self, data: FeatureData) -> Iterator[FloatArray]:
        """Yield the matrix in blocks of rows, so that memory does not grow with the row count."""
        column_count = len(self.column_names)
        block_size = max(_CELLS_PER_BLOCK // column_count, _MIN_ROWS_PER_BLOCK)
        for start in range(0, len(data), block_size):
            yield self._encode_block(data[start : start + block_size], column_count)

    def _encode_block(self, data: FeatureData, column_count: int) -> FloatArray:
        transposed = np.empty((column_count, len(data)))  # each column is filled contiguously
        for column, values in enumerate(self.iter_numeric_columns(data)):
            transposed[column] = values
        for index, columns_by_code in self.columns_by_code.items():
            start = columns_by_code.min()
            stop = columns_by_code.max() + 1
            one_hot_columns = np.arange(start, stop, dtype=np.int16)
            active_columns = columns_by_code.astype(np.int16).take(data.arrays[index])
            transposed[start:stop] = active_columns == one_hot_columns[:, None]
        return transposed.T


def _fit_one_hot(feature: CategoricalFeature, codes: Array) -> tuple[list[str], Array, int]:
    """Return the labels of the one-hot columns, each code's column offset and the modal code."""
    counts = np.bincount(codes, minlength=len(feature.categories))
    frequent_codes = np.argsort(counts, kind="stable")[-(MAX_CATEGORIES - 1) :]
    kept_codes = np.sort(frequent_codes[counts[frequent_codes] >= MIN_ROWS_PER_LEVEL])
    labels = [feature.display_labels[code] for code in kept_codes]
    if counts[kept_codes].sum() < len(codes):
        default_offset = len(labels)
        labels.append("(other)")
    else:
        # With no rare labels to fit on, an unseen label is encoded as the most frequent one.
        default_offset = int(counts[kept_codes].argmax())
    offsets = np.full(len(counts) + 1, default_offset)
    offsets[kept_codes] = np.arange(len(kept_codes))
    return labels, offsets, int(frequent_codes[-1])
