"""The train/holdout split that the answer keys of lessons 8 and 10 are computed from."""

import pandas as pd

from liftlab.validation.errors import InputError

TrainHoldoutSplit = tuple[pd.DataFrame, pd.DataFrame]


def split_by_position(rows: pd.DataFrame) -> TrainHoldoutSplit:
    """Split `rows` into its first and last half.

    Students keep copies of notebooks that split this way and do not pass `halves=`.
    """
    half_row_count = len(rows) // 2
    return rows.head(half_row_count), rows.tail(half_row_count)


def validate_split(halves: object, rows: pd.DataFrame) -> TrainHoldoutSplit:
    """Validate `halves`, and return a copy that has only the columns of `rows`.

    With a copy, a student's later edits to the two tables change no answer key.
    """
    match halves:
        case (pd.DataFrame() as train, pd.DataFrame() as holdout):
            _check_table(train, "train", rows.columns)
            _check_table(holdout, "holdout", rows.columns)
            return train[rows.columns].copy(), holdout[rows.columns].copy()
    raise _build_split_error(f"It is a {type(halves).__name__}, not a pair of DataFrames.")


def _check_table(table: pd.DataFrame, name: str, required_columns: pd.Index) -> None:
    missing_columns = [column for column in required_columns if column not in table.columns]
    if missing_columns:
        raise _build_split_error(f"The {name} table has no column {missing_columns[0]!r}.")
    if table.empty:
        raise _build_split_error(f"The {name} table has 0 rows.")


def _build_split_error(reason: str) -> InputError:
    return InputError(
        f"halves must be the lesson's two tables. {reason}",
        hint="Run the cell with ll.split again, and then pass halves=(train, holdout).",
    )


def hash_split(halves: TrainHoldoutSplit | None) -> tuple[int, ...]:
    """Hash each table's values, ignoring its index and row order."""
    if halves is None:
        return ()
    return tuple(int(pd.util.hash_pandas_object(table, index=False).sum()) for table in halves)
