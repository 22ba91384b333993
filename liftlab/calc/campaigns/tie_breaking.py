"""Random tie-breaking by hashing, independent of row order and of the pandas version."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.util import hash_array, hash_pandas_object

_NANOSECONDS_PER_UNIT = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}


def break_ties(
    ranked_rows: NDArray[np.intp], sort_keys: NDArray[Any], customers: pd.DataFrame, seed: int
) -> NDArray[np.intp]:
    """Reorder each run of equal keys in `ranked_rows` by a seeded hash of the customers' rows.

    `ranked_rows` holds row indices into `sort_keys` and `customers`, in ascending order of key.
    """
    equals_next = sort_keys[ranked_rows[1:]] == sort_keys[ranked_rows[:-1]]
    is_tied = np.append(equals_next, False) | np.append(False, equals_next)
    if not is_tied.any():
        return ranked_rows
    tied_rows = ranked_rows[is_tied]
    shuffled_rows = tied_rows[np.argsort(_hash_rows(customers.iloc[tied_rows], seed))]
    reordered_rows = ranked_rows.copy()
    reordered_rows[is_tied] = shuffled_rows[np.argsort(sort_keys[shuffled_rows], kind="stable")]
    return reordered_rows


def _hash_rows(rows: pd.DataFrame, seed: int) -> NDArray[np.uint64]:
    """Return a pseudorandom integer for each row, from its cells and `seed`."""
    normalized_columns = {
        column_index: _normalize_column(column).array
        for column_index, (_, column) in enumerate(rows.items())
    }
    normalized_rows = pd.DataFrame(normalized_columns, copy=False)
    content_hashes = hash_pandas_object(normalized_rows, index=False, categorize=False).to_numpy()

    # Identical rows need distinct hashes, or they would be selected or rejected as a block.
    duplicate_numbers = np.zeros(len(content_hashes), dtype=np.uint64)
    if not pd.Index(content_hashes).is_unique:
        order = np.argsort(hash_pandas_object(rows.index).to_numpy())
        duplicate_groups = pd.Series(order).groupby(content_hashes[order], sort=False)
        duplicate_numbers[order] = duplicate_groups.cumcount()

    seed_hash = hash_array(np.array([seed + 1], dtype=np.uint64))
    return hash_array(hash_array(content_hashes ^ seed_hash) + duplicate_numbers)


def _normalize_column(column: pd.Series) -> pd.Series:
    """Remove what varies with the pandas version: the time unit, and the missing-text value."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = pd.Series(np.asarray(column))
    if column.dtype.kind in "biuf":
        return column
    if column.dtype.kind in "Mm":
        return _convert_to_nanoseconds(column)
    if pd.api.types.infer_dtype(column) not in ("string", "bytes"):
        column = column.astype(object).map(_serialize_cell, na_action="ignore")
    return column.astype(object).where(column.notna(), "nan")


def _convert_to_nanoseconds(column: pd.Series) -> pd.Series:
    """Convert datetimes or timedeltas to integers. NaT keeps its sentinel value."""
    index_type = pd.DatetimeIndex if column.dtype.kind == "M" else pd.TimedeltaIndex
    times: Any = index_type(column)
    nanoseconds = times.asi8 * _NANOSECONDS_PER_UNIT[times.unit]
    return pd.Series(np.where(times.isna(), times.asi8, nanoseconds))


def _serialize_cell(cell: Any) -> str:
    """Return the same string for equal contents, whichever container type holds them."""
    if isinstance(cell, dict):
        cell = list(cell.items())
    if isinstance(cell, set | frozenset):
        cell = sorted(map(_serialize_cell, cell))
    if pd.api.types.is_list_like(cell):
        return f"[{', '.join(map(_serialize_cell, cell))}]"
    return str(cell)
