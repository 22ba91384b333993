"""Selection of the columns of an order table, renamed to their roles, from any dataframe engine.

This module imports narwhals, so import it lazily.
"""

import datetime
import uuid
from typing import Any

import narwhals.stable.v2 as nw
import pandas as pd
import pyarrow as pa

from liftlab.validation import columns, engine_frames
from liftlab.validation.engine_frames import LazyTable
from liftlab.validation.errors import InputError

_NATIVE_OBJECT_TYPES = ("string", "date", "decimal")  # results of `infer_dtype` that Arrow keeps


def select_order_columns(orders: Any, names_by_role: dict[str, str]) -> LazyTable:
    """Select the columns under their role names, with categories and UUIDs cast to strings."""
    frame: Any
    if isinstance(orders, pd.DataFrame):
        columns.require_columns(orders.columns, *names_by_role.values())
        # Arrow groups faster than pandas, and has a date type.
        arrays = {role: _convert_to_arrow(orders[name]) for role, name in names_by_role.items()}
        frame = nw.from_native(pa.table(arrays))
    else:
        frame = engine_frames.select_columns(orders, names_by_role)
        if isinstance(frame, nw.DataFrame):
            frame = _convert_object_columns(frame, names_by_role)
    return frame.lazy().select(
        nw.col(role).cast(nw.String)
        if engine_frames.get_content_type(dtype) == "text"
        else nw.col(role)
        for role, dtype in frame.collect_schema().items()
    )


def _convert_object_columns(frame: Any, names_by_role: dict[str, str]) -> Any:
    """Convert Polars objects and Arrow extension types, which their engines cannot cast."""
    for role, dtype in frame.schema.items():
        if dtype in (nw.Object, nw.Unknown):
            values = pd.Series(frame[role].to_list(), dtype=object, name=names_by_role[role])
            converted = pa.table({role: _convert_to_arrow(values)})
            frame = frame.with_columns(nw.from_arrow(converted, backend=frame.implementation)[role])
    return frame


def _convert_to_arrow(column: pd.Series) -> Any:
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.categories.dtype == object:
        column = column.astype(object)
    if isinstance(column.dtype, pd.DatetimeTZDtype):  # PyArrow on Windows may lack time zone data
        column = column.dt.tz_localize(None)
    if column.dtype == object and pd.api.types.infer_dtype(column) not in _NATIVE_OBJECT_TYPES:
        # `Series.map` would turn large integers into floats if any value is missing.
        values = [_convert_object(value) for value in column]
        column = pd.Series(values, dtype=object, name=column.name)
    try:
        array = pa.array(column)
    except (pa.ArrowInvalid, pa.ArrowTypeError, OverflowError):
        raise InputError(
            f"The column {column.name!r} mixes types of value, such as numbers and text.",
            hint="Convert them to one type, or open the file with ll.read_customers.",
        ) from None
    return array.cast(array.type.value_type) if pa.types.is_dictionary(array.type) else array


def _convert_object(value: object) -> Any:
    if isinstance(value, uuid.UUID):
        return str(value)
    if isinstance(value, datetime.datetime):
        return value.replace(tzinfo=None)  # Arrow would shift every value to the first's offset
    return value
