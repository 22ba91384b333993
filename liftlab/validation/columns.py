"""Validate in-memory columns and convert them to NumPy arrays.

A `name` parameter is what error messages call the column, such as "score" or "weight".
"""

from collections.abc import Hashable, Iterable
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from liftlab.formats import format_list
from liftlab.validation import column_rules, number_parser
from liftlab.validation.column_rules import ColumnRole, ContentType
from liftlab.validation.errors import InputError

# No static type covers the columns and tables of every library, so mypy sees `Any`. At run time
# these are placeholder classes, so that Shift+Tab shows a descriptive name in signatures.
if TYPE_CHECKING:
    Column: TypeAlias = Any  # a list, an array, or a pandas or Polars series
    Frame: TypeAlias = Any  # a pandas, Polars, DuckDB, PyArrow or Spark table
    Numbers: TypeAlias = Any  # a scalar or an array-like
else:
    Column = type("column", (), {"__module__": "builtins"})
    Frame = type("table", (), {"__module__": "builtins"})
    Numbers = type("number_or_list", (), {"__module__": "builtins"})
FloatArray = NDArray[np.float64]
BoolArray = NDArray[np.bool_]

NO_ROWS_MESSAGE = "There are no rows. Check that a filter has not removed every customer."
_MAX_LISTED_COLUMNS = 30


def is_simulated(data: object) -> bool:
    """Return whether a DataFrame or Series is marked as simulated, which titles then state."""
    return isinstance(data, pd.DataFrame | pd.Series) and data.attrs.get("simulated") is True


def mark_simulated(frame: pd.DataFrame, simulated: bool = True) -> pd.DataFrame:
    """Mark `frame` as simulated in place if `simulated` is true, and return it."""
    if simulated:
        frame.attrs["simulated"] = True
    return frame


def require_dataframe(frame: object) -> None:
    """Require that `frame` is a pandas DataFrame."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"Expected a table of customers (a pandas DataFrame), not a {type(frame).__name__}."
        )


def require_not_none(**arguments: object) -> None:
    """Require a value for each keyword, which is the name of a parameter that takes a column."""
    for name, argument in arguments.items():
        if argument is None:
            raise InputError(f"{name} is None, but it is required.", hint=f"Pass {name}=.")


def require_columns(available: Iterable[Hashable], *required: Hashable | None) -> None:
    """Require that each name in `required`, except None, occurs exactly once in `available`."""
    column_names = list(available)
    for name in required:
        if name is None:
            continue
        if not isinstance(name, str | int | tuple):
            raise InputError(
                f"A column must be given by its name, not as a {type(name).__name__}.",
                hint='Put the name in quotes, as in score="last".',
            )
        if column_names.count(name) > 1:
            raise InputError(f"Several columns are called {name!r}. Rename all but one.")
        if name not in column_names:
            raise _make_unknown_column_error(name, column_names)


def _make_unknown_column_error(name: Hashable, column_names: list[Hashable]) -> InputError:
    name_by_casefold = {str(column).casefold(): column for column in column_names}
    matches = get_close_matches(str(name).casefold(), name_by_casefold, n=1)
    suggestion = f" Did you mean {name_by_casefold[matches[0]]!r}?" if matches else ""
    names_text = format_list(column_names, _MAX_LISTED_COLUMNS)
    return InputError(f"There is no column {name!r}.{suggestion} The columns are {names_text}.")


def check_aligned_columns(**columns: Column) -> list[Any]:
    """Return the columns as 1-D array-likes, in order. None passes through.

    The columns must be non-empty and of equal length, and pandas Series must have equal indexes.
    Each keyword is that column's name in error messages.
    """
    present = {
        name: _to_one_dimension(column, name)
        for name, column in columns.items()
        if column is not None
    }
    lengths = {name: len(column) for name, column in present.items()}
    if len(set(lengths.values())) > 1:
        lengths_text = ", ".join(f"{name} has {length:,}" for name, length in lengths.items())
        raise InputError(
            f"The columns differ in length: {lengths_text}. Take them from the same table."
        )
    if not any(lengths.values()):
        raise InputError(NO_ROWS_MESSAGE)
    _require_equal_indexes(present)
    return [present.get(name) for name in columns]


def _require_equal_indexes(columns: dict[str, Any]) -> None:
    series_names = [name for name, column in columns.items() if isinstance(column, pd.Series)]
    for name in series_names[1:]:
        first_name = series_names[0]
        if not columns[name].index.equals(columns[first_name].index):
            raise InputError(
                f"The {first_name} and the {name} have different indexes (row labels), so they "
                "may not describe the same customers in the same order.",
                hint="Take both from one table, or add .to_numpy() to one of them to pair the "
                "rows by position.",
            )


def _to_one_dimension(values: Column, name: str) -> Any:
    """Return a 1-D pandas or NumPy array-like. A single-column table is accepted."""
    if isinstance(values, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return values
    if isinstance(values, str | set | dict) or not hasattr(values, "__len__"):
        raise InputError(
            f"The {name} must be a column with one entry per customer, but it is {values!r:.60}.",
            hint=f'Pass a column such as customers["{name}"].',
        )
    if not isinstance(values, pd.DataFrame):
        values = _to_ndarray(values, name)
        if values.ndim == 1:
            return values
    if values.shape[1:] == (1,):
        return values.iloc[:, 0] if isinstance(values, pd.DataFrame) else values[:, 0]

    hint = "Pass one of them."
    if name == "score":
        hint = (
            "Pass only the probability of buying. From scikit-learn that is the second column: "
            "model.predict_proba(X)[:, 1]."
        )
    column_count = int(np.prod(values.shape[1:]))
    raise InputError(f"The {name} has {column_count} columns, and one is needed.", hint=hint)


def _to_ndarray(values: Column, name: str) -> NDArray[Any]:
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        raise column_rules.make_missing_error(name, int(np.ma.count_masked(values)))
    try:
        array = np.asarray(values)
    except ValueError as error:  # nested sequences of unequal length
        raise InputError(
            f"The {name} must have one entry per customer, but it is {values!r:.60}."
        ) from error
    if array.dtype.kind in "US":
        # A string dtype would turn the NaN in ["yes", nan] into the text "nan".
        return np.asarray(values, dtype=object)
    return array


def has_numeric_numpy_dtype(values: Any) -> bool:
    """Return whether the dtype is a NumPy bool, integer or float, which needs no conversion."""
    return isinstance(values.dtype, np.dtype) and values.dtype.kind in "biuf"


def is_ordered_categorical(values: Any) -> bool:
    dtype = getattr(values, "dtype", None)
    return isinstance(dtype, pd.CategoricalDtype) and bool(dtype.ordered)


def is_date_column(values: Any) -> bool:
    """Return whether a column holds dates or timestamps, in a datetime or object dtype."""
    return values.dtype.kind in "OM" and pd.api.types.infer_dtype(values).startswith("date")


def infer_content_type(values: Any) -> ContentType:
    """Infer a column's content type from its dtype or, for the object dtype, from its values."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.dtype.categories
    if values.dtype.kind in "biuf":
        return "numbers"
    if values.dtype.kind == "M":
        return "dates"
    if values.dtype.kind == "m":
        return "durations"

    inferred_type = pd.api.types.infer_dtype(values)
    if inferred_type.startswith("date"):
        return "dates"
    if inferred_type.startswith("timedelta"):
        return "durations"
    if inferred_type in ("mixed", "unknown-array") and any(map(pd.api.types.is_list_like, values)):
        return "lists"
    return "text" if inferred_type == "string" else "numbers"


def require_training_type(values: Any, name: str, *, trained_on_dates: bool) -> None:
    """Require dates if the training column held dates, and numbers otherwise.

    Dates are converted to day counts, which must never be compared with other numbers.
    """
    if is_date_column(values) == trained_on_dates or not pd.notna(values).any():
        return
    expected = "dates" if trained_on_dates else "numbers"
    actual = "does not" if trained_on_dates else "holds dates"
    raise InputError(
        f"The {name} held {expected} in training, and now it {actual}. Give it {expected}."
    )


def to_score_array(values: Any, name: str = "score") -> NDArray[Any]:
    """Convert numbers, dates, durations or ordered categories to numbers in the same order."""
    dtype = getattr(values, "dtype", None)
    if is_ordered_categorical(values):
        codes = pd.Categorical(values).codes
        values = np.where(codes < 0, np.nan, codes)
    elif dtype is not None and dtype.kind in "OMm":
        values = _convert_times_to_days(values, name)
    return _to_numeric_array(values, "score", name)


def to_amount_array(values: Any, name: str, *, allow_negative: bool = False) -> FloatArray:
    """Convert weights, counts or, with `allow_negative`, money to finite floats."""
    array = _to_numeric_array(values, "amount", name).astype(np.float64, copy=False)
    is_invalid = column_rules.is_invalid_amount(
        array, np.isfinite(array), allow_negative=allow_negative
    )
    if is_invalid.any():
        raise column_rules.make_invalid_amount_error(
            name, int(is_invalid.sum()), allow_negative=allow_negative
        )
    return array


def _convert_times_to_days(values: Any, name: str) -> Any:
    """Convert dates to days since 1970 and durations to days. Return other values unchanged."""
    inferred_type = pd.api.types.infer_dtype(values)
    if not inferred_type.startswith(("date", "timedelta")):
        return values
    try:
        if inferred_type.startswith("date"):
            values = pd.to_datetime(pd.Series(values), utc=True) - pd.Timestamp(0, tz="UTC")
        return pd.to_timedelta(pd.Series(values)) / pd.Timedelta(days=1)
    except (pd.errors.OutOfBoundsDatetime, pd.errors.OutOfBoundsTimedelta) as error:
        raise InputError(f"The {name} has a date or duration out of range: {error}") from error


def _to_numeric_array(values: Any, role: ColumnRole, name: str) -> NDArray[Any]:
    """Convert to numbers with none missing. Integers stay integers: floats could tie large ones."""
    if values is None:
        raise InputError(f"The {name} is None.", hint="Pass a column with one number per customer.")
    if has_numeric_numpy_dtype(values):
        array = np.asarray(values)
    else:
        array = _convert_series(pd.Series(values), role, name)
    # `min` propagates NaN without allocating a mask.
    if array.dtype.kind == "f" and array.size and np.isnan(array.min()):
        raise column_rules.make_missing_error(name, int(np.isnan(array).sum()))
    return array.view(np.uint8) if array.dtype.kind == "b" else array


def _convert_series(series: pd.Series, role: ColumnRole, name: str) -> NDArray[Any]:
    """Convert a column with an object, string or extension dtype to numbers."""
    content_type = infer_content_type(series)
    column_rules.require_role(content_type, role, name)
    missing_count = int(series.isna().sum())
    if missing_count:
        raise column_rules.make_missing_error(name, missing_count)
    if content_type == "text":
        return _parse_text(series, role, name)

    array = pd.to_numeric(series, errors="coerce").to_numpy()
    if array.dtype.kind not in "biuf" or pd.isna(array).any():
        invalid = series[pd.isna(array)] if array.dtype.kind == "f" else series
        raise column_rules.make_parse_error(name, len(invalid), invalid.iloc[0])
    return array


def _parse_text(series: pd.Series, role: ColumnRole, name: str) -> NDArray[Any]:
    text = series.astype("string[pyarrow]").str.strip().str.lower()
    is_numeric = text.str.contains(column_rules.NUMERIC_TEXT_PATTERN).to_numpy(bool)
    invalid = series[~is_numeric]
    if len(invalid):
        raise column_rules.make_parse_error(name, len(invalid), invalid.iloc[0])

    array = text.astype("float64[pyarrow]").to_numpy(np.float64)
    if role == "score" and text.str.contains(number_parser.INTEGER_PATTERN).all():
        column_rules.require_int64_range(np.abs(array).max(initial=0), name)
        return text.str.lstrip("+").astype("int64[pyarrow]").to_numpy(np.int64)
    return array
