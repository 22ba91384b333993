"""Unpenalized linear and logistic regression by scikit-learn's solvers, with standard errors."""

import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse, special
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge

from liftlab.calc.models.design_matrix import (
    OUTLIER_THRESHOLD,
    DesignMatrix,
    Matrix,
    compute_gram,
    invert_gram,
    normalize_columns,
)
from liftlab.calc.models.separation import Separation, find_separation
from liftlab.validation.columns import BoolArray, FloatArray
from liftlab.validation.errors import InputError

_TOL = 1e-8
_MAX_ITER = 100
_MAX_GAIN = 0.01  # in log likelihood, from another Newton step after convergence
_MAX_FIRTH_ITER = 10
# In robust scales. Skewed amounts stay below it, which spares a copy of the matrix.
_MAX_UNSCALED_VALUE = 500
_LEVERAGE_TOL = 0.3  # relative change, in total
_WARM_START_TOL = 1e-4
_WARM_START_STRIDE = 16
# A warm-start sample must have enough rows of its smaller class to estimate every weight.
_WARM_START_BASE_ROWS = 100
_WARM_START_ROWS_PER_WEIGHT = 5


@dataclass(frozen=True, eq=False)
class LinearModel:
    """Coefficients of the unscaled encoded columns. A baseline category's is 0."""

    coefficients: FloatArray
    intercept: float

    def predict(self, matrix: FloatArray) -> FloatArray:
        return matrix @ self.coefficients + self.intercept


@dataclass(frozen=True, eq=False)
class LogisticModel:
    log_odds: LinearModel
    standard_errors: FloatArray  # Wald: 0 for a baseline category, NaN for a collinear column
    interval_centers: FloatArray  # the coefficients, except under separation
    divergence: FloatArray  # positive or negative where the likelihood is highest at that infinity

    def predict_proba(self, matrix: FloatArray) -> FloatArray:
        probabilities = special.expit(self.log_odds.predict(matrix))
        return np.array([1 - probabilities, probabilities]).T

    def compute_intervals(self, z_value: float) -> tuple[FloatArray, FloatArray]:
        """Return each coefficient's limits. They are NaN for a baseline or collinear column."""
        half_widths = z_value * np.where(self.standard_errors > 0, self.standard_errors, np.nan)
        return (
            np.where(self.divergence < 0, -np.inf, self.interval_centers - half_widths),
            np.where(self.divergence > 0, np.inf, self.interval_centers + half_widths),
        )


class _Fit(NamedTuple):
    """Where the solver stopped."""

    weights: FloatArray
    covariance: FloatArray  # the inverse of the Fisher information
    next_step: FloatArray  # the change in `weights` that another Newton step would make
    has_converged: bool


def fit_linear(design: DesignMatrix, amounts: FloatArray) -> LinearModel:
    # LinearRegression solves a sparse matrix only approximately. Ridge with alpha=0 is exact.
    solver = Ridge(alpha=0, solver="cholesky", fit_intercept=False, copy_X=False)
    matrix, scales = normalize_columns(design.matrix, np.ones(len(amounts)))
    mean = float(amounts.mean())
    coefficients, intercept = design.unscale_weights(
        solver.fit(matrix, amounts - mean).coef_ / scales
    )
    return LinearModel(coefficients, intercept + mean)


def fit_logistic(design: DesignMatrix, bought: BoolArray) -> LogisticModel:
    """Fit by maximum likelihood. Under separation, pseudo-observations keep the fit finite."""
    warm_start = _find_warm_start(design, bought)
    fit = _maximize_likelihood(design.matrix, bought, None, warm_start)
    interval_fit = fit
    interval_centers = fit.weights
    divergence = np.zeros(len(fit.weights))
    separation = find_separation(design, bought, fit.weights, fit.next_step)
    if separation is not None:
        diverged_weights = fit.weights
        fit, interval_fit = _fit_separated(design.matrix, bought, separation, warm_start)
        interval_centers = np.where(separation.is_unbounded, interval_fit.weights, fit.weights)
        divergence = np.where(separation.is_unbounded, diverged_weights - fit.weights, 0)
    if not (fit.has_converged and interval_fit.has_converged):
        raise InputError(
            "Logistic regression did not converge. Look for extreme values in the predictors, "
            "such as 999999999 for a blank."
        )
    return LogisticModel(
        LinearModel(*design.unscale_weights(fit.weights)),
        standard_errors=design.unscale_statistics(np.sqrt(interval_fit.covariance.diagonal())),
        interval_centers=design.unscale_statistics(interval_centers),
        divergence=design.unscale_statistics(divergence),
    )


def _fit_separated(
    matrix: Matrix, bought: BoolArray, separation: Separation, initial_weights: FloatArray
) -> tuple[_Fit, _Fit]:
    """Apply Firth's correction to the separated rows. Return the fits for scores and intervals."""
    leverages = separation.compute_leverages(0)
    weights = initial_weights
    for _ in range(_MAX_FIRTH_ITER):
        augmented = separation.add_pseudo_observations(matrix, bought, leverages, prior_rate=0.5)
        interval_fit = _maximize_likelihood(*augmented, weights)
        weights = interval_fit.weights
        previous_leverages = leverages
        leverages = separation.compute_leverages(matrix[separation.rows] @ weights)
        if np.abs(leverages - previous_leverages).sum() < _LEVERAGE_TOL * leverages.sum():
            break
    # Scores shrink to the overall rate, or a small category with no buyers would rank above it.
    augmented = separation.add_pseudo_observations(matrix, bought, leverages, float(bought.mean()))
    return _maximize_likelihood(*augmented, weights), interval_fit


def _find_warm_start(design: DesignMatrix, bought: BoolArray) -> FloatArray:
    """Return weights fitted on a sample without outliers, or zeros if that would not help.

    They save passes over many rows. They also keep an outlier from stalling the solver.
    """
    column_count = design.matrix.shape[1]
    is_outlier = design.row_weights < 1
    rows = np.flatnonzero(~is_outlier)
    required_count = _WARM_START_BASE_ROWS + _WARM_START_ROWS_PER_WEIGHT * column_count
    is_large = min(bought.sum(), (~bought).sum()) > _WARM_START_STRIDE * required_count
    if is_large:
        rows = rows[::_WARM_START_STRIDE]
    if not (is_large or is_outlier.any()) or len(np.unique(bought[rows])) < 2:
        return np.zeros(column_count)
    # The sample can be collinear or separated, so this fit alone has a penalty.
    weights = _run_solver(
        _create_solver(C=1, tol=_WARM_START_TOL), design.matrix[rows], bought[rows]
    )

    # An outlier that contradicts the sample holds its column's weight near 0.
    outliers = sparse.csr_array(design.matrix[is_outlier])
    is_contradicting = (outliers @ weights > 0) != bought[is_outlier]
    cells = outliers[is_contradicting].tocoo()
    weights[cells.col[np.abs(cells.data) > OUTLIER_THRESHOLD]] = 0
    return weights


def _maximize_likelihood(
    matrix: Matrix,
    bought: BoolArray,
    sample_weights: FloatArray | None,
    initial_weights: FloatArray,
) -> _Fit:
    scaled_matrix = matrix
    scales = np.ones(len(initial_weights))
    if max(matrix.max(), -matrix.min()) > _MAX_UNSCALED_VALUE:
        # Without rescaling, an outlier makes the Hessian numerically singular.
        probabilities = special.expit(matrix @ initial_weights)
        scaled_matrix, scales = normalize_columns(matrix, probabilities * (1 - probabilities))
    solver = _create_solver(C=np.inf, tol=_TOL)
    solver.coef_ = np.array([initial_weights * scales])
    weights = _run_solver(solver, scaled_matrix, bought, sample_weights) / scales
    fit = _evaluate_fit(matrix, bought, sample_weights, weights)
    if fit.has_converged or not initial_weights.any():
        return fit
    # A warm start fails if it predicts some row's opposite outcome with near certainty.
    return _maximize_likelihood(matrix, bought, sample_weights, np.zeros(len(weights)))


def _create_solver(**parameters: float) -> LogisticRegression:
    return LogisticRegression(
        solver="newton-cholesky",
        fit_intercept=False,
        warm_start=True,
        max_iter=_MAX_ITER,
        **parameters,
    )


def _run_solver(
    solver: LogisticRegression,
    matrix: Matrix,
    bought: BoolArray,
    sample_weights: FloatArray | None = None,
) -> FloatArray:
    # The matrix is known to be finite, and checking again takes a pass over all rows.
    with warnings.catch_warnings(), config_context(assume_finite=True):
        # Separation raises both. `fit_logistic` tests for it, and for convergence.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.simplefilter("ignore", linalg.LinAlgWarning)
        # scikit-learn 1.8 takes its own recommended C=inf for the deprecated penalty=None.
        warnings.filterwarnings("ignore", "Setting penalty=None", UserWarning)
        # scikit-learn 1.6's fallback solver passes options that later SciPy versions deprecate.
        warnings.filterwarnings("ignore", "scipy.optimize: The `disp`", DeprecationWarning)
        return solver.fit(matrix, bought, sample_weights).coef_[0]


def _evaluate_fit(
    matrix: Matrix, bought: BoolArray, sample_weights: FloatArray | None, weights: FloatArray
) -> _Fit:
    counts = 1 if sample_weights is None else sample_weights
    probabilities = special.expit(matrix @ weights)
    covariance = invert_gram(compute_gram(matrix, counts * probabilities * (1 - probabilities)))
    gradient = (counts * (bought - probabilities)) @ matrix
    next_step = covariance @ gradient
    return _Fit(weights, covariance, next_step, bool(gradient @ next_step / 2 < _MAX_GAIN))
