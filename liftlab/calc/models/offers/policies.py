"""Policies and their comparison. A policy is an array with an arm index for each customer."""

from typing import NamedTuple, SupportsFloat

import numpy as np

from liftlab.calc.curves.assignment import Assignment
from liftlab.calc.curves.confidence import compute_z_value
from liftlab.calc.models.column_conversion import Array
from liftlab.calc.models.offers.experiment import Experiment
from liftlab.validation.columns import FloatArray

MONEY_DECIMALS = 10  # later digits depend on the order of the rows
_TIE_DECIMALS = 9  # net effects that agree to this precision are tied


class PolicyDifference(NamedTuple):
    """The difference between two policies' net earnings per customer, with its interval."""

    estimate: float
    standard_error: float
    low: float
    high: float


def make_uniform_policy(experiment: Experiment, arm: int) -> Array:
    """Return the policy that assigns `arm` to every customer."""
    return np.full(len(experiment.arms), arm)


def choose_best_policy(effects: FloatArray, arm_costs: FloatArray) -> Array:
    """Return each row's arm of highest net effect. Ties go to the cheaper, then the earlier arm."""
    arms_by_cost = np.argsort(arm_costs, kind="stable")
    net_effects = (effects - arm_costs)[:, arms_by_cost].round(_TIE_DECIMALS)
    return arms_by_cost[net_effects.argmax(axis=1)]


def compare_policies(
    experiment: Experiment, first: Array, second: Array, arm_costs: FloatArray, level: float
) -> PolicyDifference:
    """Estimate what policy `first` earns over `second`, by inverse-propensity weighting.

    A customer counts for a policy if the experiment assigned them that policy's arm, weighted to
    represent those in their stratum who were assigned another. A customer on whom the policies
    agree contributes 0.
    """
    z = compute_z_value(level)
    arms = experiment.arms
    earnings = experiment.earnings
    row_count = len(arms)
    assignment = experiment.assignment

    signs = (first == arms).astype(float) - (second == arms).astype(float)
    scores = signs * earnings * assignment.weights - (arm_costs[first] - arm_costs[second])
    estimate = scores.mean()

    variance = _estimate_variance(scores, assignment)

    # With few buyers the variance is underestimated, so the interval adds one pseudo-buyer to
    # each arm on which the policies disagree.
    buyer_squared_deviation = np.mean((earnings[earnings != 0] - earnings.mean()) ** 2)
    disagrees = first != second
    compared_arms = np.concatenate([first[disagrees], second[disagrees]])
    is_compared = np.bincount(compared_arms, minlength=len(arm_costs)) > 0
    mean_squared_weights = assignment.compute_arm_means(assignment.weights**2)
    correction = buyer_squared_deviation * mean_squared_weights[is_compared].sum() / row_count**2
    half_width = z * np.sqrt(variance + correction)

    return PolicyDifference(
        estimate=_round_money(estimate),
        standard_error=_round_money(np.sqrt(variance)),
        low=_round_money(estimate - half_width),
        high=_round_money(estimate + half_width),
    )


def _estimate_variance(scores: FloatArray, assignment: Assignment) -> float:
    """Return the variance of the mean score. The arms' shares of each stratum are fixed."""
    cells = assignment.cells
    cell_sizes = assignment.cell_sizes.ravel()
    cell_means = np.bincount(cells, scores) / cell_sizes
    cell_variances = np.bincount(cells, (scores - cell_means[cells]) ** 2) / (cell_sizes - 1)
    # The strata's sizes are a sample too, which matters where their effects differ.
    stratum_sizes = assignment.cell_sizes.sum(axis=1)
    stratum_means = np.bincount(assignment.strata, scores) / stratum_sizes
    between_strata = stratum_sizes @ (stratum_means - scores.mean()) ** 2
    return float(cell_sizes @ cell_variances + between_strata) / len(scores) ** 2


def _round_money(value: SupportsFloat) -> float:
    return round(float(value), MONEY_DECIMALS) + 0.0  # adding 0.0 turns -0.0 into 0.0
