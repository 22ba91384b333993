"""The running totals of one arm of a randomised experiment: the treated or the control group."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from liftlab.calc.curves.assignment import Assignment
from liftlab.calc.curves.polyline import Polyline
from liftlab.calc.curves.sorting import compute_running_counts, compute_running_totals, rank_rows
from liftlab.validation.arguments import ScoreDirection
from liftlab.validation.columns import BoolArray, FloatArray


class Arm(NamedTuple):
    """Running totals of one arm. On each line, x counts the customers of both arms, best first.

    A customer has the outcome y and the weight w, which is 1 unless the experiment has strata.
    The last three lines give the variance of the arm's mean.
    """

    size: Polyline  # sum of w: customers in this arm
    total: Polyline  # sum of w y: their buyers, or their value
    squared_weight_size: Polyline  # sum of w²
    squared_weight_total: Polyline  # sum of w² y
    sum_of_squares: Polyline  # sum of w² y²


def count_arms(
    is_treated: BoolArray, is_buyer: BoolArray, score: NDArray[Any], best: ScoreDirection
) -> tuple[Arm, Arm]:
    """Return the treated and the control arm, counting unweighted buyers. It needs no argsort."""
    cum_rows, (cum_treated, cum_treated_buyers, cum_control_buyers) = compute_running_counts(
        score, [is_treated, is_treated & is_buyer, ~is_treated & is_buyer], best
    )

    def make_arm(cum_size: FloatArray, cum_buyers: FloatArray) -> Arm:
        size, buyers = Polyline(cum_rows, cum_size), Polyline(cum_rows, cum_buyers)
        # Outcomes are 0 or 1, so the sum of their squares equals their sum.
        return Arm(size, buyers, size, buyers, buyers)

    return (
        make_arm(cum_treated, cum_treated_buyers),
        make_arm(cum_rows - cum_treated, cum_control_buyers),
    )


def sum_arms(
    assignment: Assignment, outcome: FloatArray, score: NDArray[Any], best: ScoreDirection
) -> tuple[Arm, Arm]:
    """Return the treated and the control arm, summing `outcome`. Each keeps its overall size."""
    order, group_starts = rank_rows(score, best)
    row_count = len(order)
    starts = np.arange(row_count) if group_starts is None else group_starts
    cum_rows = np.append(starts, row_count).astype(float)
    outcome = outcome[order]
    has_strata = len(assignment.cell_sizes) > 1

    def accumulate(terms: FloatArray) -> Polyline:
        group_sums = terms if group_starts is None else np.add.reduceat(terms, group_starts)
        return Polyline(cum_rows, compute_running_totals(group_sums))

    def make_arm(arm: int) -> Arm:
        in_arm = assignment.arms[order] == arm
        weights = in_arm.astype(float)
        if has_strata:
            weights *= assignment.weights[order] * in_arm.mean()
        terms = weights * outcome
        size, total, squares = accumulate(weights), accumulate(terms), accumulate(terms**2)
        if not has_strata:
            return Arm(size, total, size, total, squares)
        return Arm(size, total, accumulate(weights**2), accumulate(weights * terms), squares)

    return make_arm(1), make_arm(0)


def make_random_arms(arms: tuple[Arm, Arm]) -> tuple[Arm, Arm]:
    """Return the arms expected under a random ranking, in which every line is straight."""
    treated, control = arms
    return Arm(*map(_join_end_points, treated)), Arm(*map(_join_end_points, control))


def _join_end_points(line: Polyline) -> Polyline:
    return Polyline(line.x[[0, -1]], line.y[[0, -1]])
