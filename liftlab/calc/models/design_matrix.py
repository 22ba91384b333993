"""The standardized, full-rank matrix that a regression is fitted on, and its linear algebra."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from scipy import linalg, sparse

from liftlab.calc.models.column_conversion import Array
from liftlab.validation.columns import BoolArray, FloatArray

Matrix: TypeAlias = Any  # a NumPy array or a SciPy CSR array

_MAX_SPARSE_DENSITY = 0.2  # above this share of non-zero cells, dense products are faster
OUTLIER_THRESHOLD = 30  # in robust scales from the median
_SCALE_SAMPLE_SIZE = 1_000
_CONSTANT_TOL = 1e-12  # values with a smaller relative difference are equal
_RANK_TOL = 1e-12  # smaller eigenvalues of a unit-diagonal Gram matrix count as 0
_LOADING_TOL = 1e-5  # smaller components of a unit eigenvector count as 0
_ROWS_PER_BLOCK = 2**13


@dataclass(frozen=True, eq=False)
class NullSpace:
    """The linear dependencies among a matrix's columns."""

    basis: FloatArray  # orthonormal columns, for the matrix divided by `column_norms`
    column_norms: FloatArray

    @classmethod
    def from_matrix(cls, matrix: Matrix, row_weights: FloatArray) -> Self:
        gram, column_norms = _normalize_gram(compute_gram(matrix, row_weights))
        eigenvalues, eigenvectors = np.linalg.eigh(gram)
        return cls(eigenvectors[:, eigenvalues < _RANK_TOL], column_norms)

    @property
    def is_dependent(self) -> BoolArray:
        """Whether each column takes part in a dependency."""
        return np.linalg.norm(self.basis, axis=1) > _LOADING_TOL

    def select_independent_columns(self) -> Array:
        """Return the indices of the columns that remain when one is dropped for each dependency."""
        column_count, dependency_count = self.basis.shape
        if not dependency_count:
            return np.arange(column_count)
        _, pivots = linalg.qr(self.basis.T, mode="r", pivoting=True)
        return np.sort(pivots[dependency_count:])

    def minimize_norm(self, weights: FloatArray) -> FloatArray:
        """Return the smallest weights with the same fitted values, whichever column was dropped."""
        scaled_weights = weights * self.column_norms
        return weights - self.basis @ (scaled_weights @ self.basis) / self.column_norms


@dataclass(frozen=True, eq=False)
class DesignMatrix:
    """An intercept, standardized numeric columns and one-hot columns, less the redundant ones.

    A solver's `weights` apply to `matrix`. `coefficients` apply to the encoder's columns.
    """

    matrix: Matrix
    # 1, or less for a row with an outlier, which would otherwise dominate a test of rank.
    row_weights: FloatArray
    _null_space: NullSpace
    _independent_columns: Array
    _encoded_columns: Array  # the encoder's index of each column after the intercept
    _centers: FloatArray  # of the encoder's columns
    _scales: FloatArray

    @classmethod
    def from_columns(
        cls, numeric_columns: Sequence[Array], one_hot: Matrix, baseline_columns: Sequence[int]
    ) -> Self:
        """`baseline_columns` index the encoder's columns: `numeric_columns`, then `one_hot`."""
        row_count, one_hot_count = one_hot.shape
        numeric_count = len(numeric_columns)
        centers = np.zeros(numeric_count + one_hot_count)
        scales = np.ones(len(centers))
        encoded_columns = np.setdiff1d(np.arange(len(centers)), baseline_columns)
        one_hot = one_hot[:, encoded_columns[numeric_count:] - numeric_count]
        dense_count = 1 + numeric_count
        column_count = 1 + len(encoded_columns)
        is_sparse = dense_count + one_hot.nnz / row_count < _MAX_SPARSE_DENSITY * column_count

        for index, values in enumerate(numeric_columns):
            centers[index], scales[index] = _estimate_center_and_scale(values)

        matrix: Matrix = np.empty((row_count, dense_count if is_sparse else column_count))
        row_weights = np.empty(row_count)
        for rows in _iter_row_blocks(row_count):
            block = np.ones((dense_count, rows.stop - rows.start))  # transposed, to fill it quickly
            for index, values in enumerate(numeric_columns):
                block[1 + index] = (values[rows] - centers[index]) / scales[index]
            matrix[rows, :dense_count] = block.T
            max_deviations = np.abs(block).max(axis=0, initial=OUTLIER_THRESHOLD)
            row_weights[rows] = (OUTLIER_THRESHOLD / max_deviations) ** 2
        if is_sparse:
            matrix = sparse.hstack([sparse.csr_array(matrix), one_hot], format="csr")
        else:
            matrix[:, dense_count:] = one_hot.toarray()

        null_space = NullSpace.from_matrix(matrix, row_weights)
        independent_columns = null_space.select_independent_columns()
        if len(independent_columns) < column_count:
            matrix = matrix[:, independent_columns]
        return cls(
            matrix, row_weights, null_space, independent_columns, encoded_columns, centers, scales
        )

    def unscale_weights(self, weights: FloatArray) -> tuple[FloatArray, float]:
        """Return the coefficients and the intercept. A baseline category's coefficient is 0."""
        all_weights = self._null_space.minimize_norm(self._restore_dropped_columns(weights))
        coefficients = self._unscale(all_weights)
        return coefficients, float(all_weights[0] - coefficients @ self._centers)

    def unscale_statistics(self, values: FloatArray) -> FloatArray:
        """Convert a statistic of each weight to its coefficient's unit. NaN if it is collinear."""
        all_values = self._restore_dropped_columns(values)
        all_values[self._null_space.is_dependent] = np.nan
        return self._unscale(all_values)

    def _restore_dropped_columns(self, values: FloatArray) -> FloatArray:
        all_values = np.zeros(1 + len(self._encoded_columns))
        all_values[self._independent_columns] = values
        return all_values

    def _unscale(self, all_values: FloatArray) -> FloatArray:
        encoded_values = np.zeros(len(self._scales))
        encoded_values[self._encoded_columns] = all_values[1:]
        return encoded_values / self._scales


def compute_gram(matrix: Matrix, row_weights: FloatArray) -> FloatArray:
    """Return `matrix.T @ diag(row_weights) @ matrix`, without a copy of all rows."""
    gram = np.zeros((matrix.shape[1], matrix.shape[1]))
    for rows in _iter_row_blocks(len(row_weights)):
        block = matrix[rows] * np.sqrt(row_weights[rows, None])
        gram += block.T @ block
    return gram


def invert_gram(gram: FloatArray) -> FloatArray:
    """Return a generalized inverse whose accuracy does not depend on the columns' scales."""
    normalized_gram, norms = _normalize_gram(gram)
    return np.linalg.pinv(normalized_gram, hermitian=True) / np.outer(norms, norms)


def normalize_columns(matrix: Matrix, row_weights: FloatArray) -> tuple[Matrix, FloatArray]:
    """Return `matrix` with each column divided by its weighted root mean square, and those."""
    scales = np.sqrt(row_weights @ matrix**2 / len(row_weights))
    scales[scales == 0] = 1
    return matrix * (1 / scales), scales


def _iter_row_blocks(row_count: int) -> Iterator[slice]:
    for start in range(0, row_count, _ROWS_PER_BLOCK):
        yield slice(start, min(start + _ROWS_PER_BLOCK, row_count))


def _normalize_gram(gram: FloatArray) -> tuple[FloatArray, FloatArray]:
    norms = np.sqrt(gram.diagonal())
    norms[norms == 0] = 1
    return gram / np.outer(norms, norms), norms


def _estimate_center_and_scale(values: Array) -> tuple[float, float]:
    """Return a sample's median, and the 90th percentile of the non-zero deviations from it.

    A constant column has an infinite scale, which makes it 0.
    """
    sample = values[:: len(values) // _SCALE_SAMPLE_SIZE + 1].astype(float)
    median = float(np.quantile(sample, 0.5, method="lower"))
    for candidates in sample, values:  # the sample can miss a rare flag
        deviations = np.abs(candidates - median)
        deviations = deviations[deviations > _CONSTANT_TOL * abs(median)]
        if len(deviations):
            return median, float(np.quantile(deviations, 0.9, method="lower"))
    return median, np.inf
