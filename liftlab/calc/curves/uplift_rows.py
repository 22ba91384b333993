"""Validate the rows of a two-arm experiment, and compute the arms of its uplift curve."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from liftlab.calc.curves import balance
from liftlab.calc.curves.arms import Arm, count_arms, sum_arms
from liftlab.calc.curves.assignment import Assignment
from liftlab.calc.curves.totals import check_buyer_values
from liftlab.formats import format_list
from liftlab.validation import columns, outcomes
from liftlab.validation.arguments import ScoreDirection
from liftlab.validation.columns import BoolArray, Column, FloatArray
from liftlab.validation.errors import InputError

_ARM_NAMES: list[Hashable] = ["control", "treated"]


@dataclass(frozen=True, eq=False)
class UpliftRows:
    """The validated columns of `UpliftCurve.from_scores`."""

    is_buyer: BoolArray
    is_treated: BoolArray
    score: NDArray[Any]
    value: FloatArray | None
    assignment: Assignment
    has_strata: bool

    @classmethod
    def from_columns(
        cls,
        bought: Column,
        score: Column,
        treated: Column,
        *,
        strata: Column,
        value: Column,
        positive: object,
        treatment: object,
    ) -> Self:
        bought, score, treated, strata, value = columns.check_aligned_columns(
            outcome=bought, score=score, treatment=treated, stratum=strata, value=value
        )
        is_buyer = outcomes.to_positive_mask(bought, positive)
        is_treated = _check_treatment(treated, treatment)
        if not is_buyer.any():
            raise InputError("There are no buyers, so there is no uplift to measure.")
        return cls(
            is_buyer=is_buyer,
            is_treated=is_treated,
            score=columns.to_score_array(score),
            value=None if value is None else check_buyer_values(value, is_buyer),
            assignment=Assignment.from_column(_ARM_NAMES, is_treated.astype(np.intp), strata),
            has_strata=strata is not None,
        )

    def build_buyer_arms(self, best: ScoreDirection) -> tuple[Arm, Arm]:
        """Return the arms that count buyers. Raise InputError if the score is imbalanced."""
        if self.has_strata:
            arms = sum_arms(self.assignment, self.is_buyer.astype(float), self.score, best)
            counts = balance.count_levels(self.assignment, balance.bin_by_quantile(self.score))
        else:
            arms = count_arms(self.is_treated, self.is_buyer, self.score, best)
            counts = _count_score_levels(arms)
        if balance.find_imbalanced_arm(counts, is_ordered=True) is not None:
            scope = " within strata" if self.has_strata else ""
            raise InputError(
                f"The groups are not comparable: the treated share differs along the score{scope}, "
                "by more than chance explains, so uplift would appear where there is none.",
                error_code=balance.IMBALANCE_ERROR_CODE,
                hint="If each segment held out its own share at random, pass the column of "
                "segments as strata=. If the score uses anything measured after the treatment, "
                "rebuild it without that.",
            )
        return arms

    def build_value_arms(self, best: ScoreDirection) -> tuple[Arm, Arm] | None:
        """Return the arms that count money, or None if the rows have no values."""
        if self.value is None:
            return None
        return sum_arms(self.assignment, self.value, self.score, best)


def _count_score_levels(arms: tuple[Arm, Arm]) -> NDArray[Any]:
    """Read the balance check's counts from unweighted arms, which avoids a pass over the rows."""
    cum_rows = arms[0].size.x
    tie_ends = cum_rows.searchsorted(balance.QUANTILES * cum_rows[-1])
    vertices = np.unique(np.concatenate([[0, len(cum_rows) - 1], tie_ends - 1, tie_ends]))
    return np.array([[np.diff(arm.size.y[vertices]) for arm in arms]])


def _check_treatment(treated: Any, treatment: object) -> BoolArray:
    """Return a mask of the treated rows. The column must define exactly two arms."""
    is_treated = outcomes.to_positive_mask(treated, treatment, "treatment", "treatment")
    if treatment is not None:
        labels = pd.unique(treated).tolist()
        if len({outcomes.normalize_label(label) for label in labels}) > 2:
            labels_text = format_list(sorted(labels, key=str))
            raise InputError(
                f"The treatment has more than two groups: {labels_text}. Keep the rows of one "
                "treatment and of the control group, and leave out the rest."
            )
    if is_treated.all() or not is_treated.any():
        subject = "every customer" if is_treated.all() else "no one"
        raise InputError(
            f"Uplift needs a treated group and a control group, but {subject} was treated."
        )
    return is_treated
