"""The data of a randomized experiment: each customer's arm and earnings.

An arm is the control group, which has index 0, or the group that received one offer.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from liftlab.calc.curves.assignment import CONTROL_ARM, Assignment
from liftlab.calc.models.column_conversion import Array, to_categorical
from liftlab.calc.models.table_checks import check_customer_table
from liftlab.formats import format_list, format_quantity
from liftlab.validation import arguments, columns, outcomes
from liftlab.validation.columns import FloatArray
from liftlab.validation.errors import InputError

MAX_OFFERS = 12
MIN_ARM_SIZE = 30  # for the normal approximation of an arm's mean

Costs = Mapping[Hashable, float] | float


@dataclass(frozen=True, eq=False)
class Experiment:
    """Each customer's arm and stratum, and their outcome in money."""

    assignment: Assignment
    earnings: FloatArray
    simulated: bool

    @classmethod
    def from_frame(
        cls,
        customers: pd.DataFrame,
        outcome: str,
        offer: str,
        control: Hashable,
        margin: float | None,
        positive: object,
        strata: str | None,
    ) -> Self:
        """Validate and convert the arguments of `OfferTest.from_frame`."""
        check_customer_table(customers, outcome, offer)
        columns.require_columns(customers.columns, optional=[strata])
        arm_names, arms = _read_arms(customers[offer], control)
        earnings = _read_earnings(customers[outcome], margin, positive)
        strata_column = None if strata is None else customers[strata]
        assignment = Assignment.from_column(arm_names, arms, strata_column)
        return cls(assignment, earnings, columns.is_simulated(customers))

    @property
    def arm_names(self) -> list[Hashable]:
        return self.assignment.arm_names

    @property
    def arms(self) -> Array:
        """Each customer's index into `arm_names`."""
        return self.assignment.arms

    def rename_arms(self, arm_names: list[Hashable]) -> Self:
        return replace(self, assignment=replace(self.assignment, arm_names=arm_names))

    def has_arms(self, arm_names: Sequence[Hashable]) -> bool:
        """Return whether the arms are `arm_names`, in that order, ignoring spelling."""
        return _match_labels(self.arm_names, arm_names).tolist() == list(range(len(arm_names)))


def _match_labels(labels: Sequence[object], arm_names: Sequence[Hashable]) -> Array:
    """Return the index of each of `labels` in `arm_names` after normalization, or -1."""

    def normalize_labels(values: Sequence[object]) -> pd.Index:
        return pd.Index(list(to_categorical(pd.Series(list(values), dtype=object))))

    return normalize_labels(arm_names).get_indexer(normalize_labels(labels))


def _read_arms(column: pd.Series, control: Hashable) -> tuple[list[Hashable], Array]:
    """Return the arm names, with `control` first, and each row's arm index."""
    labels = to_categorical(column)
    missing_count = int(np.sum(labels == ""))
    if missing_count:
        raise InputError(
            f"The column {column.name!r} is blank in {format_quantity(missing_count, 'row')}.",
            hint='If they are the control group, name it with .fillna("no offer").',
        )
    codes = labels.remove_unused_categories().codes
    arm_count = int(codes.max()) + 1
    if not 1 <= arm_count - 1 <= MAX_OFFERS:
        raise InputError(
            f"The column {column.name!r} names {format_quantity(arm_count, 'group')}. It should "
            f"name a control group and from 1 to {MAX_OFFERS} offers."
        )
    arm_names = [_choose_spelling(column[codes == code]) for code in range(arm_count)]
    control_code = _match_labels([control], arm_names)[0]
    if control_code < 0:
        raise InputError(
            f"No customer has {control!r} in the column {column.name!r}. "
            f"It holds {format_list(arm_names)}.",
            hint="Give the one that means no offer as control=.",
        )

    # Move the control group to the front, which shifts the arms before it up by one.
    arm_names.insert(CONTROL_ARM, arm_names.pop(control_code))
    shifted_codes = np.where(codes < control_code, codes + 1, codes)
    arms = np.where(codes == control_code, CONTROL_ARM, shifted_codes)
    arm_sizes = np.bincount(arms)
    if arm_sizes.min() < MIN_ARM_SIZE:
        raise InputError(
            f"The group {arm_names[arm_sizes.argmin()]!r} has "
            f"{format_quantity(arm_sizes.min(), 'customer')}, and each needs {MIN_ARM_SIZE}.",
            hint="Check its spelling, or leave its rows out.",
        )
    return arm_names, arms


def _choose_spelling(labels: pd.Series) -> Hashable:
    """Return the shortest spelling of one label, independent of row order."""
    return min(labels.unique().tolist(), key=lambda label: (len(str(label)), str(label)))


def _read_earnings(column: pd.Series, margin: float | None, positive: object) -> FloatArray:
    """Convert an outcome column of amounts or of purchase labels to money."""
    if positive is not None or _is_binary_outcome(column):
        amounts = outcomes.to_positive_mask(column, positive).astype(float)
    else:
        amounts = columns.to_amount_array(column, f"column {column.name!r}", allow_negative=True)
    if np.ptp(amounts) == 0:
        raise InputError(
            f"The column {column.name!r} is the same for everyone.", hint="Choose another outcome."
        )
    if margin is None:
        if np.isin(amounts, (0, 1)).all():
            raise InputError(
                f"The column {column.name!r} says who bought, and offers are compared in money.",
                hint="Add what one sale earns, as in margin=40.",
            )
        return amounts.copy()  # it may be a view of the caller's table
    if arguments.check_non_negative(margin, "margin") == 0:
        raise InputError("margin is 0, so no offer can earn anything.", hint="Give one above 0.")
    return amounts * float(margin)


def _is_binary_outcome(column: pd.Series) -> bool:
    # Two values of which one is 0 are read as amounts, such as 0 and 40.
    if column.nunique() <= 2 and not (column == 0).any():
        return True
    is_text = columns.infer_content_type(column) == "text"
    return is_text and bool(column.map(outcomes.normalize_label).isin([0, 1]).all())


def get_arm_index(label: object, arm_names: Sequence[Hashable]) -> int:
    """Return the index of `label` in `arm_names`, ignoring spelling, or raise InputError."""
    arm = int(_match_labels([label], arm_names)[0])
    if arm < 0:
        raise InputError(
            f"There is no offer {label!r}. The test has {format_list(arm_names, MAX_OFFERS + 1)}."
        )
    return arm


def parse_costs(costs: Costs, arm_names: Sequence[Hashable]) -> FloatArray:
    """Validate `costs`, and return the cost of each arm. The control group's is 0."""
    offer_names = arm_names[1:]
    if not isinstance(costs, Mapping | pd.Series):
        if pd.api.types.is_list_like(costs):
            raise InputError(
                f"Each cost needs its offer's name, but costs is {costs!r:.60}.",
                hint=f"Write as in {dict.fromkeys(offer_names, 0.5)}.",
            )
        costs = dict.fromkeys(offer_names, costs)

    costs_by_arm: dict[int, float] = {}
    for name, cost in costs.items():
        arm = get_arm_index(name, arm_names)
        if arm in costs_by_arm:
            raise InputError(
                f"costs names the offer {arm_names[arm]!r} twice, under two spellings.",
                hint="Keep one.",
            )
        costs_by_arm[arm] = arguments.check_non_negative(cost, f"The cost of {name!r}")
    costs_by_arm.setdefault(CONTROL_ARM, 0.0)
    if costs_by_arm[CONTROL_ARM] != 0:
        raise InputError(
            f"{arm_names[CONTROL_ARM]!r} is the control group, which costs nothing.",
            hint="Leave it out of costs.",
        )
    missing_names = [name for arm, name in enumerate(arm_names) if arm not in costs_by_arm]
    if missing_names:
        raise InputError(
            f"There is no cost for {format_list(missing_names)}.", hint="If it is free, give 0."
        )
    return np.array([costs_by_arm[arm] for arm in range(len(arm_names))])
