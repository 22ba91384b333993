"""The assignment of a randomised experiment: each row's arm and stratum, and the weights.

A stratum is a segment within which every customer had the same probability of each arm.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from liftlab.calc.curves.sorting import IndexArray
from liftlab.formats import format_quantity
from liftlab.validation import column_rules
from liftlab.validation.columns import BoolArray, Column, FloatArray
from liftlab.validation.errors import InputError

CONTROL_ARM = 0
MIN_CELL_SIZE = 2  # rows of each arm in each stratum: a variance needs two


@dataclass(frozen=True, eq=False)
class Assignment:
    """`arms[i]` is row i's index into `arm_names`, and `strata[i]` is its stratum's index.

    A cell is the rows of one arm in one stratum.
    """

    arm_names: list[Hashable]
    arms: IndexArray
    strata: IndexArray

    @classmethod
    def from_column(cls, arm_names: list[Hashable], arms: IndexArray, strata: Column) -> Self:
        """Validate the column `strata` of labels. None puts all rows in one stratum."""
        if strata is None:
            return cls(arm_names, arms, np.zeros(len(arms), dtype=np.intp))
        labels = pd.Series(strata)
        codes, normalized_labels = encode_labels(labels)
        if "" in normalized_labels:
            missing_count = int(np.sum(codes == normalized_labels.index("")))
            raise column_rules.make_missing_error("stratum", missing_count)

        assignment = cls(arm_names, arms, codes)
        sizes = assignment.cell_sizes
        if sizes.min() < MIN_CELL_SIZE:
            stratum, arm = divmod(int(sizes.argmin()), len(arm_names))
            raise InputError(
                f"The stratum {labels[codes == stratum].tolist()[0]!r} has "
                f"{format_quantity(sizes.min(), 'customer')} in the group {arm_names[arm]!r}. "
                f"Each stratum needs {MIN_CELL_SIZE} in every group.",
                hint="Pass as strata= the segments within which customers were assigned at "
                "random. Leave out the rows of a segment that lacks a group.",
            )
        return assignment

    def __getitem__(self, rows: IndexArray | BoolArray) -> Self:
        return replace(self, arms=self.arms[rows], strata=self.strata[rows])

    @cached_property
    def cells(self) -> IndexArray:
        """Each row's index into the flattened `cell_sizes`."""
        return self.strata * len(self.arm_names) + self.arms

    @cached_property
    def cell_sizes(self) -> IndexArray:
        """The row counts, with shape (strata, arms)."""
        shape = (int(self.strata.max()) + 1, len(self.arm_names))
        return np.bincount(self.cells, minlength=shape[0] * shape[1]).reshape(shape)

    @cached_property
    def weights(self) -> FloatArray:
        """Each row's inverse-propensity weight. Each arm's weights sum to the row count."""
        stratum_sizes = self.cell_sizes.sum(axis=1)
        return stratum_sizes[self.strata] / self.cell_sizes.ravel()[self.cells]

    def compute_arm_means(self, values: FloatArray) -> FloatArray:
        """Return each arm's mean of `values`, weighted to the strata's shares of all rows."""
        return np.bincount(self.arms, self.weights * values) / len(values)


def encode_labels(column: pd.Series) -> tuple[IndexArray, list[str]]:
    """Return each row's code and the distinct normalized labels, where "" means missing."""
    codes, labels = pd.factorize(column, use_na_sentinel=False)
    # Words such as "NA" and "none" are kept, since they can name a region or a loyalty tier.
    normalized = ["" if pd.isna(label) else str(label).strip().casefold() for label in labels]
    merged_codes, merged_labels = pd.factorize(np.array(normalized, dtype=object))
    return merged_codes[codes], merged_labels.tolist()
