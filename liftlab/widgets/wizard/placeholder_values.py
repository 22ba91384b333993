"""Offer to treat a placeholder, such as -999, as blank when a model rejects it."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from liftlab.validation.errors import InputError
from liftlab.widgets.error_reporting import format_input_error
from liftlab.widgets.wizard.code_generation import format_column
from liftlab.widgets.wizard.form import Form
from liftlab.widgets.wizard.loaded_file import LoadedFile

T = TypeVar("T")


class Placeholder(NamedTuple):
    column: str
    value: float | str  # pandas compares a date or a duration with its text

    def mask_rows(self, rows: pd.DataFrame) -> pd.DataFrame:
        column = rows[self.column]
        return rows.assign(**{self.column: column.mask(column == self.value)})

    def format_masking(self, rows_variable: str) -> str:
        """Return the code that is equivalent to `mask_rows`."""
        column_code = format_column(rows_variable, self.column)
        return f"{column_code} = {column_code}.mask({column_code} == {self.value!r})"

    def format_note(self, file: LoadedFile) -> str:
        return f"In {file.source.name}, {self.value} under “{self.column}” counts as blank."


def retry_without_placeholders(
    form: Form,
    file: LoadedFile,
    dependencies: object,
    compute: Callable[[Sequence[Placeholder]], T],
    required_columns: Collection[str],
    progress_text: str = "",
) -> T:
    """Memoize `compute`, and retry it with each placeholder that the user agrees to mask.

    A placeholder in `required_columns`, which allow no missing value, remains an error.
    """
    placeholders: tuple[Placeholder, ...] = ()
    while True:
        try:
            return form.memoize(
                (file.role, "result with placeholders", len(placeholders)),
                (dependencies, placeholders),
                partial(compute, placeholders),
                progress_text,
            )
        except InputError as error:
            if error.error_code != "placeholder" or not error.choices:
                raise
            placeholder = _parse_placeholder(error.choices[0])
            if placeholder in placeholders or placeholder.column in required_columns:
                raise
            form.require_choice(
                file.make_key(f"placeholder {placeholder.value} in {placeholder.column}"),
                f"{placeholder.column} of {placeholder.value}",
                {"Treat it as blank": True},
                format_input_error(error),
            )
            placeholders += (placeholder,)


def _parse_placeholder(choice: Any) -> Placeholder:
    """Convert a (column, cell) pair, so that the cell's `repr` needs no import."""
    column, cell = choice
    value = cell.item() if isinstance(cell, np.generic) else cell
    return Placeholder(column, value if isinstance(value, int | float) else str(value))
