"""Each customer's latest contact details, from the rows of their orders.

This module imports narwhals, so import it lazily.
"""

import datetime
from collections.abc import Sequence

import narwhals.stable.v2 as nw
import pandas as pd
import pyarrow as pa

from liftlab.validation.engine_frames import LazyTable

DETAIL_PREFIX = "detail_"


def assign_detail_roles(column_names: Sequence[str]) -> dict[str, str]:
    """Return `column_names` by role, so that none can collide with a working column."""
    return {f"{DETAIL_PREFIX}{index}": name for index, name in enumerate(column_names)}


def find_latest_details(lines: LazyTable, as_of: datetime.date) -> pd.DataFrame:
    """Return the detail columns, indexed by customer, from rows dated up to `as_of`."""
    schema = lines.collect_schema()
    roles = [role for role in schema if role.startswith(DETAIL_PREFIX)]
    time_columns = [role for role in ("date", "timestamp", "order") if role in schema]
    # Many exports have the details on an order's first line only, so its fullest line is used.
    value_count = nw.sum_horizontal((~nw.col(role).is_null()).cast(nw.Int64) for role in roles)
    # The engine reduces the rows to each customer's distinct versions of their details.
    versions = (
        lines.filter(nw.col("date") <= as_of)
        .group_by("customer", *roles)
        .agg(nw.col(time_columns).max())
        .collect()
        .with_columns(value_count=value_count)
        .sort(*time_columns, "value_count", *roles, descending=True, nulls_last=True)
        .select("customer", *roles)
        .to_arrow()
    )
    details = versions.select(roles).to_pandas(types_mapper=_map_integer_type)
    return _merge_versions(details.set_index(versions["customer"].to_pandas()))


def _map_integer_type(arrow_type: pa.DataType) -> pd.Int64Dtype | None:
    """Keep integers, such as postcodes, from becoming floats where some are missing."""
    return pd.Int64Dtype() if pa.types.is_integer(arrow_type) else None


def _merge_versions(versions: pd.DataFrame) -> pd.DataFrame:
    """Take each customer's first version, and fill its blanks from later rows that agree with it.

    Filling each column on its own would add an old flat number to a new street address.
    """
    merged = versions[~versions.index.duplicated()]
    while True:
        current = merged.reindex(versions.index)
        has_conflict = (versions.ne(current) & versions.notna() & current.notna()).any(axis=1)
        fills_blank = (versions.notna() & current.isna()).any(axis=1)
        versions = versions[(fills_blank & ~has_conflict).to_numpy(bool)]
        if versions.empty:
            return merged
        fill_values = versions[~versions.index.duplicated()].reindex(merged.index)
        merged = merged.where(merged.notna(), fill_values)
