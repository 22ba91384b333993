"""A parsed customer file, with the options that it was read with."""

from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from liftlab.formats import format_quantity
from liftlab.io.customers import CustomerFile
from liftlab.widgets.wizard.code_generation import Expression, format_call
from liftlab.widgets.wizard.file_picker import SourceFile

FileRole = Literal["past", "prospects"]  # the training data, or the customers to score

_MAX_LISTED_ROWS = 3


@dataclass(frozen=True, eq=False)
class LoadedFile:
    """Compared by identity, so that it is a cheap dependency for `Form.memoize`."""

    role: FileRole
    source: SourceFile
    read_options: dict[str, Any]  # keyword arguments of `read_customers`
    parsed: CustomerFile
    # Keyword arguments of `customers_from_orders`, if `parsed` was aggregated from orders.
    aggregation_options: dict[str, Any] | None = None

    @property
    def table_key(self) -> str:
        """Identifies the file's content and sheet, whatever its name and role."""
        return self.source.make_table_key(self.read_options.get("sheet"))

    def make_key(self, name: str) -> str:
        """Return a form-state key for this table, so that its value never applies to another."""
        return f"{self.table_key} as {self.role}: {name}"

    def list_columns(self, *column_types: str) -> list[str]:
        """Return the names of the columns that have one of `column_types`."""
        return [
            name for name, column_type in self.parsed.kinds.items() if column_type in column_types
        ]

    def describe_rows(self, row_index: pd.Index) -> str:
        """Count the rows, and identify the first few by position and by their first cell."""
        first_column = self.parsed.table.iloc[:, 0]
        listed_index = row_index[:_MAX_LISTED_ROWS]
        descriptions = []
        for position, cell in zip(listed_index, first_column.loc[listed_index], strict=True):
            description = f"customer {position + 1:,}"
            cell_text = format_parsed_cell(cell)
            if cell_text:
                description += f" ({first_column.name}: {cell_text:.30})"
            descriptions.append(description)
        if len(row_index) > _MAX_LISTED_ROWS:
            descriptions.append("…")
        return f"{format_quantity(len(row_index), 'row')}: {', '.join(descriptions)}"

    def describe_guest_exclusions(self) -> list[str]:
        """Return a note for each kind of guest order that the aggregation dropped."""
        options = self.aggregation_options or {}
        descriptions = [f"the guest id {guest_id!r}" for guest_id in options.get("guest_ids", ())]
        if options.get("drop_guests"):
            descriptions.append("no customer id")
        return [f"Orders in {self.source.name} with {text} are left out." for text in descriptions]

    def format_read_call(self, **extra_options: object) -> Expression:
        """Return code that loads this table. `extra_options` do not apply to aggregated orders."""
        path = self.source.path or self.source.name
        if self.aggregation_options is None:
            return format_call("ll.read_customers", path, **self.read_options, **extra_options)
        orders = format_call("ll.read_customers", path, **self.read_options)
        return format_call("ll.customers_from_orders", orders, **self.aggregation_options)


def format_parsed_cell(cell: Any) -> str | None:
    """Format a cell's parsed value. Getting its original text would need a second read."""
    if pd.isna(cell) is True:  # `isna` returns an array for a cell that holds a list
        return None
    if type(cell) is float:
        return str(cell).removesuffix(".0")
    if type(cell) is pd.Timestamp:
        return str(cell).removesuffix(" 00:00:00")
    return str(cell)
