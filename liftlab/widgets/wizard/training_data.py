"""The past mailing with its outcome: the data that rankings are fitted and evaluated on."""

from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from liftlab.widgets.wizard.loaded_file import LoadedFile


@dataclass(frozen=True, eq=False)
class TrainingData:
    """Compared by identity, so that it is a cheap dependency for `Form.memoize`."""

    file: LoadedFile
    rows: pd.DataFrame
    outcome_column: str  # holds 1 or 0
    true_rate: float | None  # the population's response rate, if buyers were oversampled
    code_lines: list[str]  # assign `rows` to the variable `past`
    notes: list[str]  # for the report

    def make_key(self, name: str) -> str:
        """Return a form-state key for this file and outcome."""
        return self.file.make_key(f"{self.outcome_column}: {name}")

    def replace_rows(self, rows: pd.DataFrame, code_line: str, note: str) -> Self:
        """Return a copy with `rows`, which `code_line` computes and `note` describes."""
        return replace(
            self, rows=rows, code_lines=[*self.code_lines, code_line], notes=[*self.notes, note]
        )

    def list_columns(self, *column_types: str) -> list[str]:
        """Return the columns that have one of `column_types`, except the outcome."""
        names = self.file.list_columns(*column_types)
        return [name for name in names if name != self.outcome_column]

    def list_feature_columns(self, *column_types: str) -> list[str]:
        """Return the columns that have one of `column_types` and may be used to rank customers."""
        names = self.list_columns(*column_types)
        if self.file.aggregation_options:
            # `customers_from_orders` measures "spent" in the outcome period.
            return [name for name in names if name != "spent"]
        return names
