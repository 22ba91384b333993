"""Select and classify the columns of a Polars, DuckDB, PyArrow or Spark table, via narwhals.

Import this module lazily, so that `import liftlab` does not load narwhals.
"""

from collections.abc import Mapping
from typing import Any

import narwhals.stable.v2 as nw

from liftlab.validation import columns
from liftlab.validation.column_rules import ContentType

LazyTable = nw.LazyFrame[Any]


def select_columns(native_table: Any, column_by_alias: Mapping[str, str]) -> Any:
    """Return a narwhals frame of the columns in `column_by_alias`, each renamed to its alias."""
    frame = nw.from_native(native_table, pass_through=True)
    if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
        columns.require_dataframe(native_table)
    columns.require_columns(frame.lazy().collect_schema().names(), *column_by_alias.values())

    # DuckDB and Spark parse an unquoted a.b as the field b of the struct a.
    if frame.implementation.is_duckdb():
        select_list = ", ".join(
            f"{_quote_identifier(name)} AS {_quote_identifier(alias)}"
            for alias, name in column_by_alias.items()
        )
        return nw.from_native(native_table.select(select_list))
    if frame.implementation.is_spark_like():
        column_by_alias = {
            alias: _quote_identifier(name, "`") for alias, name in column_by_alias.items()
        }
    return frame.select(**{alias: nw.col(name) for alias, name in column_by_alias.items()})


def get_content_type(dtype: Any) -> ContentType:
    """Return the content type of a narwhals dtype."""
    if dtype.is_nested():
        return "lists"
    if dtype in (nw.Date, nw.Datetime):
        return "dates"
    if dtype == nw.Duration:
        return "durations"
    if dtype.is_numeric() or dtype == nw.Boolean:
        return "numbers"
    return "text"


def _quote_identifier(name: str, quote: str = '"') -> str:
    escaped = name.replace(quote, 2 * quote)
    return quote + escaped + quote
