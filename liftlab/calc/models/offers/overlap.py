"""Detect training rows in a holdout, even if the rows were renumbered."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from liftlab.calc.models.column_conversion import Array
from liftlab.calc.models.feature_data import FeatureData
from liftlab.calc.models.offers.experiment import Experiment
from liftlab.validation.errors import InputError

_Z_THRESHOLD = 5  # standard errors: high, since a false positive stops the user
_MIN_IDENTICAL_SHARE = 0.95  # of rows with a shared label; fewer can match by coincidence
_MIN_SHARED_IDS = 20  # a column of measurements can be unique, and share a few values by chance
# A split that is stratified on the predictors has matching frequencies too, but in few cells.
_MIN_DEGREES_OF_FREEDOM = 30


@dataclass(frozen=True, eq=False)
class RowHashes:
    """A hash of each row's contents, of its index label, and of its value in each id column."""

    contents: Array
    labels: Array
    ids: dict[Hashable, Array]  # keyed by the name of each column whose values are unique

    @classmethod
    def from_rows(cls, customers: pd.DataFrame, data: FeatureData, experiment: Experiment) -> Self:
        rows = pd.DataFrame(
            {
                "features": data.hash_rows(),
                "arm": experiment.arms,
                "earnings": experiment.earnings.astype(np.float32),
            }
        )
        return cls(
            contents=pd.util.hash_pandas_object(rows, index=False).to_numpy(),
            labels=pd.util.hash_pandas_object(customers.index).to_numpy(),
            ids={
                name: pd.util.hash_pandas_object(column, index=False).to_numpy()
                for name, column in customers.items()
                if _is_id_column(column)
            },
        )


def check_disjoint_rows(holdout: RowHashes, training: RowHashes) -> None:
    """Raise InputError if `holdout` contains rows of `training`."""
    detectors = (_overlaps_by_label, _overlaps_by_contents, _overlaps_by_frequency)
    if any(overlaps(holdout, training) for overlaps in detectors):
        raise InputError(
            "The model was fitted on some or all of the rows of holdout, so its value would be "
            "overestimated.",
            hint="Split the test with train, holdout = ll.split(...). Fit on train, "
            "and value on holdout.",
        )


def _overlaps_by_label(holdout: RowHashes, training: RowHashes) -> bool:
    """Two tables may both number their rows from 0, so the contents must match as well."""

    def has_identical_rows(holdout_labels: Array, training_labels: Array, min_count: int) -> bool:
        shared_label_count = pd.Index(holdout_labels).isin(training_labels).sum()
        holdout_rows = pd.Index(holdout_labels ^ holdout.contents)
        identical_count = holdout_rows.isin(training_labels ^ training.contents).sum()
        return bool(
            identical_count >= min_count
            and identical_count > _MIN_IDENTICAL_SHARE * shared_label_count
        )

    return has_identical_rows(holdout.labels, training.labels, 1) or any(
        has_identical_rows(holdout.ids[name], training.ids[name], _MIN_SHARED_IDS)
        for name in holdout.ids.keys() & training.ids.keys()
    )


def _overlaps_by_contents(holdout: RowHashes, training: RowHashes) -> bool:
    """Detect reindexed rows. Frequent rows recur by chance, so only unique rows are counted."""
    if np.array_equal(np.sort(holdout.contents), np.sort(training.contents)):
        return True
    unique_hashes, counts = np.unique(training.contents, return_counts=True)
    match_count = pd.Index(holdout.contents).isin(unique_hashes[counts == 1]).sum()
    # Good-Turing estimate: new rows match those seen once about as often as rows were seen twice.
    size_ratio = len(holdout.contents) / len(training.contents)
    expected_count = 2 * (np.sum(counts == 2) + 1) * size_ratio
    standard_error = np.sqrt((expected_count + 1) * (1 + 3 * size_ratio))
    return bool(match_count > expected_count + _Z_THRESHOLD * standard_error)


def _overlaps_by_frequency(holdout: RowHashes, training: RowHashes) -> bool:
    """Detect frequent rows whose counts in the two tables agree more closely than chance allows.

    This is the lower tail of Pearson's chi-squared test of homogeneity.
    """
    codes, _ = pd.factorize(np.concatenate([holdout.contents, training.contents]))
    totals = np.bincount(codes)
    holdout_counts = np.bincount(codes[: len(holdout.contents)], minlength=len(totals))
    holdout_counts, totals = holdout_counts[totals > 1], totals[totals > 1]
    if not 0 < holdout_counts.sum() < totals.sum():
        return False
    holdout_share = holdout_counts.sum() / totals.sum()
    row_variance = holdout_share * (1 - holdout_share)
    mean_term = np.mean((holdout_counts - totals * holdout_share) ** 2 / (totals * row_variance))

    # In disjoint tables each count is binomial, so each term has mean 1 and this variance. Small
    # counts have few possible values, so they never count for more than a normal variable.
    term_variances = np.maximum(2 + (1 - 6 * row_variance) / (totals * row_variance), 2)
    degrees_of_freedom = 2 * len(totals) / term_variances.mean() - 1
    if degrees_of_freedom < _MIN_DEGREES_OF_FREEDOM:
        return False
    cube_root_variance = 2 / (9 * degrees_of_freedom)  # the Wilson-Hilferty approximation
    z = (np.cbrt(mean_term) - 1 + cube_root_variance) / np.sqrt(cube_root_variance)
    return bool(z < -_Z_THRESHOLD)


def _is_id_column(column: pd.Series) -> bool:
    try:
        return column.is_unique and pd.api.types.is_scalar(column.iloc[0])
    except (TypeError, NotImplementedError):  # unhashable values, such as lists
        return False
