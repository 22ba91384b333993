"""Rank by a column of labels, such as grades from A to E, in an order that the user gives."""

from typing import NamedTuple

import pandas as pd

from liftlab.formats import format_list
from liftlab.validation.columns import infer_content_type
from liftlab.validation.errors import InputError
from liftlab.widgets.wizard.code_generation import Expression, format_column
from liftlab.widgets.wizard.form import Form
from liftlab.widgets.wizard.training_data import TrainingData

_MAX_GRADES = 26
_CUSTOM_ORDER = "Another order"


class GradeOrder(NamedTuple):
    """The labels of `column`, best first."""

    column: str
    grades: tuple[str, ...]

    @property
    def ranks_by_grade(self) -> dict[str, int]:
        return {grade: rank for rank, grade in enumerate(self.grades, start=1)}

    def compute_ranks(self, rows: pd.DataFrame) -> pd.Series:
        """Return each row's rank, where 1 is best. A label outside `grades` is an error."""
        labels = rows[self.column].astype(object)
        ranks = labels.map(self.ranks_by_grade)
        if ranks.isna().any():
            raise InputError(
                f"“{self.column}” holds {format_list(labels[ranks.isna()].unique().tolist())}, "
                f"but the past mailing has only {format_list(self.grades, _MAX_GRADES)}. "
                "Write them alike in both files."
            )
        return ranks

    def format_ranks(self, rows_variable: str) -> Expression:
        """Return the code that is equivalent to `compute_ranks`."""
        column_code = format_column(rows_variable, self.column)
        return Expression(f"{column_code}.astype(object).map({self.ranks_by_grade!r})")


def find_grade_columns(training_data: TrainingData) -> dict[str, list[str]]:
    """Map each text column with few enough labels to its labels, in alphabetical order."""
    grades_by_column = {}
    for name in training_data.list_feature_columns("label"):
        column = training_data.rows[name]
        if infer_content_type(column) != "text" or not 1 < column.nunique() <= _MAX_GRADES:
            continue
        labels = column.dropna().unique().tolist()
        # Numbers with a few words among them need their kind corrected, not an order.
        if 2 * pd.to_numeric(pd.Series(labels), errors="coerce").count() <= len(labels):
            grades_by_column[name] = sorted(labels, key=_make_sort_key)
    return grades_by_column


def _make_sort_key(grade: str) -> tuple[str, int]:
    """Sort alphabetically, with A+ before A and A- after it."""
    return grade.rstrip("+-").casefold(), grade.count("-") - grade.count("+")


def ask_for_grade_order(
    form: Form, key: str, label: str, column: str, grades: list[str]
) -> GradeOrder:
    """Offer `grades` in both directions, or ask for them one at a time."""
    orders = (grades, grades[::-1])
    captions = [f"{order[0]} is best: {', '.join(order)}" for order in orders]
    prompt = f"Say which labels of “{column}” hold the best customers."
    caption = form.require_choice(key, f"{label}: order", [*captions, _CUSTOM_ORDER], prompt)
    if caption != _CUSTOM_ORDER:
        return GradeOrder(column, tuple(orders[captions.index(caption)]))

    ordered_grades = []
    remaining_grades = list(grades)
    for rank in range(1, len(grades)):
        grade = form.require_choice(
            f"{key}: rank {rank}", f"{label}: rank {rank}", remaining_grades, prompt
        )
        ordered_grades.append(grade)
        remaining_grades.remove(grade)
    return GradeOrder(column, (*ordered_grades, *remaining_grades))
