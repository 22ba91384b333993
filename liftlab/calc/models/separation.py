"""Separation: rows that a logistic regression predicts perfectly, with infinite coefficients."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from liftlab.calc.models.column_conversion import Array
from liftlab.calc.models.design_matrix import (
    DesignMatrix,
    Matrix,
    NullSpace,
    compute_gram,
    invert_gram,
)
from liftlab.validation.columns import BoolArray, FloatArray

# Another Newton step adds about 1 to a separated row's log odds, and about 0 to any other's.
_MIN_DIVERGING_STEP = 0.5
_SATURATED_LOG_ODDS = 20  # beyond this, a row's effect on that step can be lost in rounding
_PSEUDO_COUNT = 0.5  # for each infinite coefficient, as in Firth's and Haldane's corrections


@dataclass(frozen=True, eq=False)
class Separation:
    rows: Array  # indices of the perfectly predicted rows
    is_unbounded: BoolArray  # for each column: whether its weight has no finite estimate
    _coordinates: FloatArray  # of `rows`, in the directions in which the weights are unbounded
    _row_weights: FloatArray

    def compute_leverages(self, log_odds: FloatArray | float) -> FloatArray:
        """Return the leverages of `rows`, which sum to 1 over a category in which all bought."""
        variances = self._row_weights * special.expit(log_odds) * special.expit(-log_odds)
        inverse_gram = invert_gram(compute_gram(self._coordinates, variances))
        leverages = variances * (self._coordinates @ inverse_gram * self._coordinates).sum(axis=1)
        # Weighting again keeps an outlier's pseudo-observation from flattening its column's slope.
        return leverages * self._row_weights

    def add_pseudo_observations(
        self, matrix: Matrix, bought: BoolArray, leverages: FloatArray, prior_rate: float
    ) -> tuple[Matrix, BoolArray, FloatArray]:
        """Return the matrix, outcomes and sample weights of a fit whose weights are finite.

        Each separated group gains half a customer of the opposite outcome, and enough of its own
        outcome that the added customers buy at `prior_rate`.
        """
        opposite_weights = _PSEUDO_COUNT * leverages
        prior_odds = prior_rate / (1 - prior_rate)
        own_odds = np.where(bought[self.rows], prior_odds, 1 / prior_odds)
        sample_weights = np.append(np.ones(len(bought)), opposite_weights)
        sample_weights[self.rows] += opposite_weights * own_odds
        stack = sparse.vstack if sparse.issparse(matrix) else np.vstack
        outcomes = np.append(bought, ~bought[self.rows])
        return stack([matrix, matrix[self.rows]]), outcomes, sample_weights


def find_separation(
    design: DesignMatrix, bought: BoolArray, weights: FloatArray, next_step: FloatArray
) -> Separation | None:
    """Find the separated rows, given a solver's last `weights` and its next Newton step."""
    matrix = design.matrix
    log_odds = matrix @ weights
    signs = 2.0 * bought - 1
    is_diverging = signs * (matrix @ next_step) > _MIN_DIVERGING_STEP
    is_candidate = is_diverging | (signs * log_odds > _SATURATED_LOG_ODDS)
    if not is_candidate.any():
        return None

    # The candidates are separated only in directions that the other rows leave undetermined.
    null_space = NullSpace.from_matrix(matrix, design.row_weights * ~is_candidate)
    if not null_space.basis.size:
        return None
    rows = np.flatnonzero(is_candidate)
    coordinates = matrix[rows] @ (null_space.basis / null_space.column_norms[:, None])
    return Separation(rows, null_space.is_dependent, coordinates, design.row_weights[rows])
