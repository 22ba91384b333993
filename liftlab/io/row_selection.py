"""Choose the rows of a file that are customers, and report or ask about the others."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from liftlab.formats import format_quantity
from liftlab.io.footer_rows import find_footer_rows
from liftlab.io.raw_columns import NO_CUSTOMERS_MESSAGE, RawColumn, WarningCallback
from liftlab.validation.errors import InputError

_UNIT_PATTERN = r"[(\[]\D+[)\]]|[-–%$€£]|USD|EUR|GBP"
_MAX_LISTED_ROWS = 5


@dataclass(frozen=True)
class RowOptions:
    """The options of `read_customers` that select rows."""

    keep_rows: Collection[int] = ()
    drop_rows: Collection[int] = ()
    include_hidden: bool | None = None


class RowSelector:
    """Drops rows from `table` in place, and tracks the file's 1-based number of each other row."""

    def __init__(
        self,
        table: dict[str, RawColumn],
        first_row_number: int,
        options: RowOptions,
        on_warning: WarningCallback,
    ) -> None:
        if not table:
            raise InputError(NO_CUSTOMERS_MESSAGE)
        self._table = table
        self._options = options
        self._on_warning = on_warning
        self._row_numbers = first_row_number + np.arange(len(self._get_columns()[0]))

    def drop_non_data_rows(
        self, hidden_rows: Sequence[int], malformed_rows: Mapping[int, str]
    ) -> None:
        """`malformed_rows` has the error message for each row number of the wrong width."""
        self._check_row_numbers()
        empty_indices = self._find_rows(lambda _, cells: pc.is_null(cells))
        rows_after_gap = self._row_numbers[empty_indices] + 1
        self._remove_rows(empty_indices)

        self._drop_rows(self._get_indices(self._options.drop_rows), "as requested")
        header_indices = self._find_rows(lambda name, cells: pc.equal(cells, name))
        self._drop_rows(header_indices, "with the column names again")
        first_row = [cells[0].as_py() for cells in self._get_columns() if cells[0].is_valid]
        if all(re.fullmatch(_UNIT_PATTERN, cell) for cell in first_row):
            self._drop_rows([0], "with units")

        # Hidden rows go last, because a total may include them.
        gap_indices = np.array([index for index in self._get_indices(rows_after_gap) if index > 0])
        footer = find_footer_rows(self._get_columns(), gap_indices)
        totals, notes, ambiguous = (self._row_numbers[indices].tolist() for indices in footer)
        self._drop_rows(self._get_indices(totals), "with totals")
        self._drop_rows(self._get_indices(notes), "with notes")
        self._resolve_hidden_rows(hidden_rows)
        self._reject_malformed_rows(malformed_rows)
        self._reject_ambiguous_rows(ambiguous)
        self._warn_about_unnamed_last_row()

    def _check_row_numbers(self) -> None:
        for option in ("keep_rows", "drop_rows"):
            numbers = getattr(self._options, option)
            unknown = set(numbers) - set(self._row_numbers[self._get_indices(numbers)].tolist())
            if unknown:
                raise InputError(
                    f"Row {min(unknown)} is not among the {len(self._row_numbers):,} rows below "
                    "the column names.",
                    hint=f"Correct {option}. To read a row above the column names, pass header=.",
                    error_code="rows",
                )

    def _resolve_hidden_rows(self, hidden_rows: Sequence[int]) -> None:
        indices = self._exclude_kept_rows(self._get_indices(hidden_rows))
        if not indices or self._options.include_hidden:
            return
        if self._options.include_hidden is None:
            raise InputError(
                f"The sheet hides {format_quantity(len(indices), 'row')}, by a filter or by hand: "
                f"{self._describe_rows(indices)}.",
                hint="Pass include_hidden=False to read only the visible rows, or "
                "include_hidden=True to read all.",
                error_code="include_hidden",
                choices=(False, True),
            )
        self._drop_rows(indices, "that the sheet hides")

    def _reject_malformed_rows(self, malformed_rows: Mapping[int, str]) -> None:
        indices = self._exclude_kept_rows(self._get_indices(malformed_rows))
        if indices:
            number = int(self._row_numbers[indices[0]])
            raise InputError(
                malformed_rows[number],
                hint=f"If it is not a customer, pass drop_rows=[{number}].",
                error_code="rows",
                choices=[number],
            )

    def _reject_ambiguous_rows(self, row_numbers: list[int]) -> None:
        indices = self._exclude_kept_rows(self._get_indices(row_numbers))
        if indices:
            numbers = self._row_numbers[indices].tolist()
            raise InputError(
                f"{format_quantity(len(indices), 'row')} could hold either customers, or totals "
                f"and notes: {self._describe_rows(indices)}.",
                hint=f"Pass keep_rows={sorted([*self._options.keep_rows, *numbers])} for "
                f"customers, or else drop_rows={sorted([*self._options.drop_rows, *numbers])}.",
                error_code="rows",
                choices=numbers,
            )

    def _warn_about_unnamed_last_row(self) -> None:
        first_name, first_column = next(iter(self._table.items()))
        if first_column.text.null_count == 1 and not first_column.text[-1].is_valid:
            self._on_warning(
                f"Row {self._row_numbers[-1]}, the last, alone has no {first_name!r}. If it holds "
                "totals, leave it out."
            )

    def _get_columns(self) -> list[pa.Array]:
        return [column.text for column in self._table.values()]

    def _get_indices(self, row_numbers: Collection[int]) -> list[int]:
        """Return the current indices of those of `row_numbers` that remain."""
        if len(row_numbers) == 0:
            return []
        return np.flatnonzero(np.isin(self._row_numbers, list(row_numbers))).tolist()

    def _exclude_kept_rows(self, indices: list[int]) -> list[int]:
        kept_indices = set(self._get_indices(self._options.keep_rows))
        return [index for index in indices if index not in kept_indices]

    def _describe_rows(self, indices: list[int]) -> str:
        """List the first rows by number and by first non-empty cell."""
        listed_indices = indices[:_MAX_LISTED_ROWS]
        labels = pc.coalesce(*(cells.take(listed_indices) for cells in self._get_columns()))
        descriptions = [
            f"row {self._row_numbers[index]} ({label[:60]!r})"
            for index, label in zip(listed_indices, labels.to_pylist(), strict=True)
        ]
        return ", ".join(descriptions + ["…"] * (len(indices) > _MAX_LISTED_ROWS))

    def _drop_rows(self, indices: list[int], reason: str) -> None:
        indices = self._exclude_kept_rows(indices)
        if indices:
            row_count = format_quantity(len(indices), "row")
            self._on_warning(f"Left out {row_count} {reason}: {self._describe_rows(indices)}.")
            self._remove_rows(indices)

    def _remove_rows(self, indices: list[int]) -> None:
        if len(indices) == len(self._row_numbers):
            raise InputError(NO_CUSTOMERS_MESSAGE)
        if not indices:
            return
        mask = np.ones(len(self._row_numbers), dtype=bool)
        mask[indices] = False
        self._row_numbers = self._row_numbers[mask]
        for name, column in self._table.items():
            self._table[name] = column.filter_rows(mask)

    def _find_rows(self, predicate: Callable[[str, pa.Array], pa.Array]) -> list[int]:
        """Return the indices of the rows where `predicate(name, cells)` holds in every column."""
        (first_name, first_column), *other_columns = self._table.items()
        indices = pc.indices_nonzero(predicate(first_name, first_column.text))
        # Each further column is tested only in the rows that still match.
        for name, column in other_columns:
            if len(indices) == 0:
                break
            matches = predicate(name, column.text.take(indices))
            indices = indices.take(pc.indices_nonzero(matches))
        return indices.to_pylist()
