"""Safe file output: path validation, atomic writes, and CSV with formulas escaped."""

import errno
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from liftlab.validation.errors import InputError

_WINDOWS_DEVICE_NAME = re.compile(r"(?i)(con|prn|aux|nul|com[1-9]|lpt[1-9]) *(\.|$)")

_LAST_WHITESPACE_CODE_POINT = 0x3000
_WHITESPACE = "".join(filter(str.isspace, map(chr, range(_LAST_WHITESPACE_CODE_POINT + 1))))
# A spreadsheet runs a cell that starts like this, unless it is a negative number. The pattern has
# no flags and spells out Unicode whitespace, so that pandas passes it to PyArrow, which is faster.
_FORMULA_PATTERN = f"^[{_WHITESPACE}]*[=+@-](?:.|\n)"
_SPACES_PATTERN = "[ \t\n\f\r]*"  # \s has more characters in Python than in PyArrow
_NEGATIVE_NUMBER_PATTERN = (
    rf"{_SPACES_PATTERN}-[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?{_SPACES_PATTERN}"
)
# A spreadsheet that splits at semicolons or tabs ignores the quotes around a comma-separated cell,
# so a new cell can start after any of these characters.
_CELL_BREAKS = ";\t\r\n"
_INLINE_WHITESPACE = "".join(char for char in _WHITESPACE if char not in _CELL_BREAKS)
# The escape inside a cell. Unlike ', it does not occur before a sign in ordinary text, such as a
# line that starts with '=' in quotes. Windows-1252 has it, so it survives Excel's plain CSV.
_INNER_ESCAPE = "’"
_INNER_FORMULA_PATTERN = f'{_INNER_ESCAPE}*[{_INLINE_WHITESPACE}"]*[=+@-]'
_ESCAPE_PREFIX_PATTERN = f"^{_INNER_ESCAPE}*'"
_DISK_FULL_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NON_TEXT_DTYPE_KINDS = "biufmM"  # booleans, numbers, durations and dates
_MIN_SCIENTIFIC_NOTATION = 1e10  # PyArrow writes floats from here up as 1.2e+10


def parse_path(path: object, *suffixes: str) -> Path:
    """Validate a user's `path` and expand its "~". It must have one of `suffixes`, if any."""
    if not isinstance(path, str | os.PathLike) or not str(path).strip() or "\0" in str(path):
        raise InputError(
            f"path must be a file name, but it is {path!r:.60}.",
            hint='Put the name in quotes, as in "customers.csv".',
        )
    result = Path(path)
    # Windows would expand ~list.csv to the home directory of a user called list.csv.
    if os.name != "nt" or result.parts[:1] == ("~",):
        result = Path(os.path.expanduser(result))  # noqa: PTH111 (pathlib's fails on ~list.csv)
    if suffixes and result.suffix.lower() not in suffixes:
        raise InputError(f"The file name {result.name!r} must end in {' or '.join(suffixes)}.")
    return result


@contextmanager
def atomic_write(path: str | os.PathLike[str], overwrite: bool = False) -> Iterator[Path]:
    """Yield a temporary path to write to, which is renamed to `path` if the block succeeds.

    An OSError, also from inside the block, is raised as InputError.
    """
    output_path = parse_path(path)
    temporary_path = output_path.parent / f".draft-{secrets.token_hex(6)}{output_path.suffix}"
    try:
        _check_output_path(output_path, overwrite)
        try:
            yield temporary_path
            _move_file(temporary_path, output_path, overwrite)
        finally:
            temporary_path.unlink(missing_ok=True)
    except FileExistsError:
        raise InputError(
            f"{output_path} already exists.",
            error_code="overwrite",
            hint="Choose another name, or replace it with overwrite=True.",
        ) from None
    except Exception as error:
        if disk_error := _find_disk_full_error(error):
            raise InputError(
                f"{output_path} could not be saved: {disk_error.strerror}. Free some disk space, "
                "or choose a directory on another disk."
            ) from None
        if not isinstance(error, OSError):
            raise
        raise InputError(
            f"{output_path} could not be saved: {error.strerror or error}. If it is open in "
            "another program, close it there. Otherwise choose another name or directory."
        ) from None


def _find_disk_full_error(error: BaseException | None) -> OSError | None:
    """Search the exception chain, because matplotlib's PDF cleanup raises a second error."""
    while error is not None:
        if isinstance(error, OSError) and error.errno in _DISK_FULL_ERRNOS:
            return error
        error = error.__context__
    return None


def _check_output_path(path: Path, overwrite: bool) -> None:
    if _WINDOWS_DEVICE_NAME.match(path.name):
        raise InputError(f"{path.name} is a reserved file name on Windows. Choose another name.")
    if path.is_dir():
        raise InputError(f"{path} is a directory. Add a file name.")
    if not path.parent.is_dir():
        raise InputError(f"There is no directory {path.parent}. Create it, or choose another.")
    if path.exists() and not overwrite:
        raise FileExistsError(path)


def _move_file(source: Path, destination: Path, overwrite: bool) -> None:
    if overwrite:
        if destination.exists():
            source.chmod(destination.stat().st_mode)  # a private file stays private
        source.replace(destination)
        return
    # Exclusive creation fails if another process has created the file since the first check.
    destination.touch(exist_ok=False)
    try:
        source.replace(destination)
    except BaseException:
        destination.unlink(missing_ok=True)
        raise


def _escape_formulas(frame: pd.DataFrame, is_reversible: bool) -> pd.DataFrame:
    """Return a copy with an apostrophe before each formula in a cell or column name."""
    escaped = frame.copy(deep=False)
    for index, dtype in enumerate(frame.dtypes):
        if dtype.kind not in _NON_TEXT_DTYPE_KINDS:
            escaped.isetitem(index, _escape_series(frame.iloc[:, index], is_reversible).array)
    column_names = _escape_series(pd.Series(list(frame.columns), dtype=object), is_reversible)
    return escaped.set_axis(column_names.tolist(), axis=1)


def _escape_series(values: pd.Series, is_reversible: bool) -> pd.Series:
    text = values.astype("string[pyarrow]")
    if is_reversible:
        unprefixed = text.str.replace(_ESCAPE_PREFIX_PATTERN, "", regex=True)
        looks_escaped = text.str.contains(_ESCAPE_PREFIX_PATTERN, na=False)
        text = text.mask(looks_escaped & _match_formulas(unprefixed), _INNER_ESCAPE + text)
    is_formula = _match_formulas(text)
    if is_formula.any():
        text = text.mask(is_formula, "'" + text)
    if text.str.contains(f"[{_CELL_BREAKS}]{_INNER_FORMULA_PATTERN}", na=False).any():
        pattern = f"([{_CELL_BREAKS}])({_INNER_FORMULA_PATTERN})"
        text = text.str.replace(pattern, rf"\1{_INNER_ESCAPE}\2", regex=True)
    return text


def _match_formulas(text: pd.Series) -> pd.Series:
    has_formula_prefix = text.str.contains(_FORMULA_PATTERN, na=False)
    if not has_formula_prefix.any():
        return has_formula_prefix
    return has_formula_prefix & ~text.str.fullmatch(_NEGATIVE_NUMBER_PATTERN, na=False)


def unescape_formula(text: str) -> str:
    """Remove the apostrophes that `write_csv` puts before text that would run as a formula."""
    text = re.sub(f"([{_CELL_BREAKS}]){_INNER_ESCAPE}({_INNER_FORMULA_PATTERN})", r"\1\2", text)
    unprefixed, prefix_count = re.subn(_ESCAPE_PREFIX_PATTERN, "", text)
    has_formula_prefix = re.match(_FORMULA_PATTERN, unprefixed)
    is_number = re.fullmatch(_NEGATIVE_NUMBER_PATTERN, unprefixed)
    return text[1:] if prefix_count and has_formula_prefix and not is_number else text


def write_csv(frame: pd.DataFrame, path: Path, *, is_reversible: bool = True) -> None:
    """Write the columns of `frame`, without its index, as a CSV file that Excel opens correctly.

    If `is_reversible`, text that already starts with an escape, such as '=1, is escaped again,
    so that `unescape_formula` restores every cell.
    """
    import pyarrow as pa
    from pyarrow import csv

    escaped = _escape_formulas(frame, is_reversible)
    columns = [pa.array(_format_like_pandas(values)) for _, values in escaped.items()]
    if len(columns) == 1 and escaped.iloc[:, 0].replace("", None).hasnans:
        # Without quotes, an empty cell would be a blank line, which readers skip.
        columns = [columns[0].cast(pa.string()).fill_null("")]
        needs_quotes = True
    else:
        needs_quotes = _can_join_into_formula(escaped) or any(
            _has_special_characters(values) for _, values in escaped.items()
        )
    # With "\r\n" as the terminator, pandas quotes a name that contains either character.
    header = escaped.head(0).to_csv(index=False, lineterminator="\r\n").removesuffix("\r\n")
    options = csv.WriteOptions(
        include_header=False, quoting_style="needed" if needs_quotes else "none"
    )
    with path.open("wb") as file:
        file.write(f"{header}\n".encode("utf-8-sig"))  # Excel needs the byte-order mark for UTF-8
        csv.write_csv(pa.table(columns, names=[""] * len(columns)), file, options)


def _can_join_into_formula(frame: pd.DataFrame) -> bool:
    """Return whether an unquoted line could be a formula, as -5,1+1 is under a decimal comma."""
    if not any(isinstance(dtype, pd.StringDtype) for dtype in frame.dtypes.iloc[1:]):
        return False
    first_column = frame.iloc[:, 0]
    if isinstance(first_column.dtype, pd.StringDtype):
        return bool(first_column.str.contains(f"^[{_WHITESPACE}]*[=+@-]", na=False).any())
    return first_column.dtype.kind in "if" and bool((first_column < 0).any())


def _has_special_characters(values: pd.Series) -> bool:
    if not isinstance(values.dtype, pd.StringDtype):
        return False
    return bool(values.str.contains('[,"\r\n]', na=False).any())


def _format_like_pandas(values: pd.Series) -> pd.Series:
    """Convert to text the columns that PyArrow would write as true, nanoseconds or 1.2e+10."""
    dtype_kind = values.dtype.kind
    has_large_floats = dtype_kind == "f" and (values.abs() >= _MIN_SCIENTIFIC_NOTATION).any()
    if dtype_kind in "bmM" or has_large_floats:
        return values.astype(str).where(values.notna()).astype("string[pyarrow]")
    return values
