"""Drop rows that have missing values, once the user confirms it."""

import pandas as pd

from liftlab.formats import format_list, format_quantity
from liftlab.widgets.wizard.code_generation import format_call, format_column
from liftlab.widgets.wizard.form import Form
from liftlab.widgets.wizard.loaded_file import LoadedFile
from liftlab.widgets.wizard.training_data import TrainingData


def drop_incomplete_rows(
    form: Form, file: LoadedFile, rows: pd.DataFrame, column_names: list[str], dependencies: object
) -> pd.DataFrame:
    """Return the `rows` that have a value in all of `column_names`.

    `dependencies` are the values that `rows` was computed from.
    """

    def split_rows() -> tuple[pd.DataFrame, pd.Index, list[str]]:
        is_missing = rows[column_names].isna()
        is_incomplete = is_missing.any(axis=1)
        incomplete_columns = [name for name in column_names if is_missing[name].any()]
        complete_rows = rows[~is_incomplete] if incomplete_columns else rows  # avoids a copy
        return complete_rows, rows.index[is_incomplete], incomplete_columns

    complete_rows, dropped_index, incomplete_columns = form.memoize(
        (file.role, "complete rows"), (dependencies, column_names), split_rows
    )
    if incomplete_columns:
        quoted_columns = " or ".join(map(repr, incomplete_columns))
        form.require_choice(
            file.make_key(f"missing values in {incomplete_columns}"),
            "Rows with a blank",
            {"Leave them out": True},
            f"{quoted_columns} is blank in {file.describe_rows(dropped_index)}. "
            "Leave those out, or fill them in and open the file again.",
        )
    return complete_rows


def drop_incomplete_training_rows(
    form: Form, training_data: TrainingData, column_names: list[str]
) -> TrainingData:
    """Apply `drop_incomplete_rows`, and record it in the code and the notes."""
    rows = drop_incomplete_rows(
        form, training_data.file, training_data.rows, column_names, dependencies=training_data
    )
    dropped_count = len(training_data.rows) - len(rows)
    if not dropped_count:
        return training_data
    code_line = f"past = {format_call('past.dropna', subset=column_names)}"
    note = (
        f"Left out for a blank in {format_list(column_names)}: "
        f"{format_quantity(dropped_count, 'row')}."
    )
    return form.memoize(
        "complete training data",
        (training_data, column_names),
        lambda: training_data.replace_rows(rows, code_line, note),
    )


def drop_buyers_without_value(
    form: Form, training_data: TrainingData, value_column: str
) -> TrainingData:
    """Drop the buyers whose `value_column` is missing. A non-buyer's value is never read."""
    rows = training_data.rows
    outcome_column = training_data.outcome_column

    def drop_rows() -> tuple[TrainingData, pd.Index]:
        dropped_index = rows.index[rows[value_column].isna() & (rows[outcome_column] == 1)]
        if dropped_index.empty:
            return training_data, dropped_index
        code_line = (
            f"past = past[{format_column('past', value_column)}.notna() "
            f"| ({format_column('past', outcome_column)} == 0)]"
        )
        note = (
            f"Left out for a blank in “{value_column}”: "
            f"{format_quantity(len(dropped_index), 'buyer')}."
        )
        return training_data.replace_rows(rows.drop(dropped_index), code_line, note), dropped_index

    complete_data, dropped_index = form.memoize(
        "buyers with a value", (training_data, value_column), drop_rows
    )
    if len(dropped_index):
        form.require_choice(
            training_data.make_key(f"buyers without {value_column}"),
            "Buyers with a blank",
            {"Leave them out": True},
            f"“{value_column}” is blank for a buyer in "
            f"{training_data.file.describe_rows(dropped_index)}. Leave those out, which counts "
            "fewer buyers, or fill them in and open the file again.",
        )
    return complete_data
