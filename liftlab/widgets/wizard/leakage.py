"""Warn about columns that may leak the outcome."""

from typing import Any

from liftlab.calc.models.leaks import find_leaks
from liftlab.widgets.wizard.form import Form
from liftlab.widgets.wizard.training_data import TrainingData


def find_leak_reasons(
    form: Form, training_data: TrainingData, cache_key: str, column_names: list[str]
) -> dict[Any, str]:
    """Map each of `column_names` that may leak the outcome to the reason for suspecting it."""

    def compute_reasons() -> dict[Any, str]:
        outcome_column = training_data.outcome_column
        rows = training_data.rows[[outcome_column, *column_names]]
        return find_leaks(rows, outcome_column)["reason"].to_dict()

    return form.memoize(
        ("leaks", cache_key),
        # `code_lines` determine the rows. Unlike `training_data`, they ignore the true rate.
        (training_data.file, training_data.code_lines, column_names),
        compute_reasons,
        "Looking for columns that give the outcome away…",
    )


def format_leak_warnings(used_columns: list[str], leak_reasons: dict[str, str]) -> list[str]:
    return [
        f"Warning: “{name}” may give the outcome away. {leak_reasons[name]} Unless it was known "
        "before the mailing, the forecast is too high and the list will not earn it."
        for name in used_columns
        if name in leak_reasons
    ]
