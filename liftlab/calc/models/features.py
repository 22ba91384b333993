"""Features: what each predictor column held in training, and how scoring data is converted.

A column is converted once, to floats with NaN for missing values or to integer category codes.
Scoring data is checked for drift against the training data.
"""

import warnings
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from liftlab.calc.models import drift
from liftlab.calc.models.column_conversion import (
    MISSING_CODE,
    Array,
    Unit,
    check_unit,
    infer_unit,
    to_categorical,
    to_floats,
)
from liftlab.calc.models.dates import DateAligner
from liftlab.calc.models.placeholders import PlaceholderDetector
from liftlab.formats import format_list, format_quantity
from liftlab.validation import column_kinds, columns
from liftlab.validation.errors import InputError

UNSEEN_CODE = -1  # the category code of a label that the training data lacks

_MAX_LABELS_SHOWN = 6


@dataclass(frozen=True, eq=False)
class NumericFeature:
    """A predictor of numbers, dates or durations, with its training statistics."""

    name: Hashable
    unit: Unit
    missing_count: int
    row_count: int
    scale: float
    date_aligner: DateAligner | None
    placeholder_detector: PlaceholderDetector

    def transform(self, column: pd.Series, as_of: int | None) -> Array:
        """Convert a column of scoring data to floats."""
        check_unit(column, self.unit)
        try:
            values = to_floats(column)
        except InputError as error:
            # With this error_code, the no-code tool offers to change the column's type.
            raise InputError(error.message, hint=error.hint, error_code="kind") from None
        drift.check_missing_rate(
            self.name,
            missing_count=int(np.isnan(values).sum()),
            row_count=len(values),
            training_missing_count=self.missing_count,
            training_row_count=self.row_count,
        )
        self.placeholder_detector.check_scoring_column(column, values)
        if self.date_aligner:
            return self.date_aligner.align_days(values, as_of)
        drift.check_scale(self.name, values, self.scale)
        return values


@dataclass(frozen=True, eq=False)
class CategoricalFeature:
    """A predictor of labels. Its fields other than `name` are indexed by category code."""

    name: Hashable
    categories: pd.Index  # normalized and sorted, so "" is at MISSING_CODE
    counts: Array  # training rows
    display_labels: list[str]  # as first spelled in the training data

    def transform(self, column: pd.Series, as_of: int | None) -> Array:
        """Convert a column of scoring data to category codes. `as_of` is unused."""
        if columns.infer_content_type(column) == "lists":
            raise InputError(
                f"The column {self.name!r} held labels in training, and now it holds lists.",
                error_code="kind",
                hint="Give it one label in each row.",
            )
        labels = to_categorical(column)
        code_dtype = np.min_scalar_type(-len(self.categories))
        training_codes = self.categories.get_indexer(labels.categories).astype(code_dtype)
        codes = training_codes[labels.codes]
        drift.check_missing_rate(
            self.name,
            missing_count=int(np.sum(codes == MISSING_CODE)),
            row_count=len(codes),
            training_missing_count=self.counts[MISSING_CODE],
            training_row_count=int(self.counts.sum()),
        )
        self._check_unseen_rate(column, codes == UNSEEN_CODE)
        return codes

    def _check_unseen_rate(self, column: pd.Series, is_unseen: Array) -> None:
        """Warn if many labels are unseen, and raise InputError if training cannot explain it."""
        row_count = len(column)
        unseen_count = int(is_unseen.sum())
        tolerated_count = drift.DRIFT_TOLERANCE * row_count
        if unseen_count <= tolerated_count:
            return

        unseen_labels = column[is_unseen].astype(str).value_counts().index.tolist()
        training_labels = (
            self.display_labels[code]
            for code in np.argsort(-self.counts, kind="stable")
            if code != MISSING_CODE
        )
        message = (
            f"In {unseen_count:,} of {format_quantity(row_count, 'row')}, "
            f"{self.name!r} has labels that the model never saw: "
            f"{format_list(unseen_labels, _MAX_LABELS_SHOWN)}. "
            f"It learnt {format_list(training_labels, _MAX_LABELS_SHOWN)}."
        )

        # Good-Turing estimate: unseen labels are about as frequent as labels seen exactly once.
        training_row_count = int(self.counts.sum())
        singleton_count = np.count_nonzero(np.delete(self.counts, MISSING_CODE) == 1)
        expected_rate = singleton_count / training_row_count
        excess_count = drift.compute_excess_count(
            unseen_count, row_count, expected_rate, training_row_count
        )
        is_relabeled = unseen_count == row_count and expected_rate < drift.DRIFT_TOLERANCE
        if is_relabeled or excess_count > max(1, tolerated_count):
            raise InputError(
                f"{message} Write them alike in both files, or leave it out of the predictors.",
                error_code="labels",
                choices=unseen_labels,
            )
        warnings.warn(f"{message} The new ones are scored as other.", stacklevel=3)


Feature = NumericFeature | CategoricalFeature


def fit_feature(column: pd.Series, as_of: int | None) -> tuple[Feature, Array]:
    """Infer the kind of a training column. Return its feature and its converted values."""
    column_kind = column_kinds.infer_column_kind(column)
    content = columns.infer_content_type(column)
    if column_kind == "id" and content == "text" and not column_kinds.detect_text_kind(column):
        column_kind = "label"  # a store_id of "Leeds" or "York" can only be categorical
    if column_kind == "id" or content == "lists":
        description = "ids or codes" if column_kind == "id" else "lists"
        raise InputError(
            f"The column {column.name!r} holds {description}, which cannot be used as a predictor.",
            error_code="kind",
            hint='Leave it out. For labels, use .astype("category"). For amounts, '
            "rename the column.",
        )
    if column_kind == "label":
        return _fit_categorical_feature(column)

    values = to_floats(column)
    is_date = column_kind == "date"
    unit = infer_unit(column)
    feature = NumericFeature(
        name=column.name,
        unit=unit,
        missing_count=int(np.isnan(values).sum()),
        row_count=len(values),
        scale=drift.estimate_scale(values),
        date_aligner=DateAligner.from_days(column.name, values, as_of) if is_date else None,
        placeholder_detector=PlaceholderDetector.fit(column, values, unit),
    )
    return feature, values


def _fit_categorical_feature(column: pd.Series) -> tuple[CategoricalFeature, Array]:
    labels = to_categorical(column)
    codes = labels.codes
    category_count = len(labels.categories)
    # The last assignment to an index wins, so assigning in reverse keeps each code's first row.
    first_rows = np.zeros(category_count, dtype=np.intp)
    first_rows[codes[::-1]] = np.arange(len(codes))[::-1]
    feature = CategoricalFeature(
        name=column.name,
        categories=labels.categories,
        counts=np.bincount(codes, minlength=category_count),
        display_labels=["blank", *map(str, column.iloc[first_rows[1:]])],
    )
    return feature, codes
