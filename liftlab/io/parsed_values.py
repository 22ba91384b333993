"""The numbers and dates that were parsed from a raw table's text, kept in its `attrs`."""

from typing import Any, Self

import pandas as pd

_ATTRIBUTE_KEY = "parsed_values"
_PARSED_DTYPE_KINDS = "iufM"  # numbers and dates


class _ParsedColumns(list[str]):
    """The names of the parsed columns, with their text and values as an attribute.

    It is a list because `to_parquet` serializes `attrs` as JSON, which then has only the names.
    """

    def __init__(self, columns: dict[str, tuple[pd.Series, pd.Series]]) -> None:
        super().__init__(columns)
        self.columns = columns

    def __deepcopy__(self, memo: object) -> Self:
        return self  # pandas deep-copies `attrs` in every operation

    def __eq__(self, other: object) -> bool:
        # `pd.concat` keeps equal `attrs`, but 01/02/2025 may be another date in another file.
        return self is other


def attach_parsed_values(raw_table: pd.DataFrame, table: pd.DataFrame) -> None:
    """Record in `raw_table` the numbers and dates of `table`, which has the same rows."""
    raw_table.attrs[_ATTRIBUTE_KEY] = _ParsedColumns(
        {
            name: (raw_table[name].copy(), table[name].copy())
            for name in table.columns
            if table[name].dtype.kind in _PARSED_DTYPE_KINDS and raw_table[name].dtype.kind == "O"
        }
    )


def get_parsed_values(table: pd.DataFrame, column_index: int) -> dict[str, Any]:
    """Return the number or date of each text in a column of `table` that was parsed as one.

    The lookup is by text, so the rows may have been filtered, sorted, reindexed or edited.
    """
    parsed = table.attrs.get(_ATTRIBUTE_KEY)
    name = table.columns[column_index]
    if not isinstance(parsed, _ParsedColumns) or name not in parsed.columns:
        return {}
    cells, values = parsed.columns[name]
    # Hashing as objects, because `isin` on PyArrow strings loops over its argument in Python.
    is_used = cells.astype(object).isin(table.iloc[:, column_index].astype(object))
    mask = is_used.to_numpy() & values.notna().to_numpy()
    pairs = zip(cells[mask].tolist(), values[mask].tolist(), strict=True)
    return {cell: value for cell, value in pairs if isinstance(cell, str)}
