"""Convert each raw column to its kind: the declared one, or else the one that all its cells fit."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from liftlab.formats import format_quantity
from liftlab.io.cell_search import NULL_STRING, all_match
from liftlab.io.date_columns import parse_dates
from liftlab.io.number_columns import NumericColumn, has_numeric_codes, has_truncated_ids
from liftlab.io.raw_columns import RawColumn, WarningCallback, map_in_threads
from liftlab.validation.column_kinds import (
    ColumnKind,
    detect_text_kind,
    get_sample_slice,
    is_id_column,
)
from liftlab.validation.outcomes import MISSING_LABELS

# These mean "missing" only among numbers and dates. Among labels, NA may be Namibia.
_MISSING_MARKERS = pa.array(MISSING_LABELS)
_BOOLEAN_PATTERN = "(?i)^(yes|no|true|false)$"
_SAMPLE_SIZE = 20_000
# With more distinct values than this in the sample, dictionary encoding costs more than it saves.
_MAX_DISTINCT_IN_SAMPLE = 15_000


@dataclass(frozen=True)
class InferenceOptions:
    """What the user and the file format say about the columns."""

    declared_kinds: Mapping[str, ColumnKind]
    decimal: str | None
    day_first: bool | None
    default_decimal: str | None  # the decimal separator that the file format suggests


def convert_columns(
    columns: dict[str, RawColumn], options: InferenceOptions, on_warning: WarningCallback
) -> tuple[pd.DataFrame, dict[str, ColumnKind]]:
    """Return the typed table, and the kind of each column.

    The dict `columns` is emptied along the way, so that a file is never in memory twice.
    """
    results = map_in_threads(
        lambda name: _convert_column(name, columns.pop(name), options), list(columns)
    )
    # Warnings were buffered, so that their order does not depend on the threads.
    for result in results:
        for warning in result.warnings:
            on_warning(warning)

    known_separators = {result.decimal_separator for result in results if result.decimal_separator}
    series_by_name = {}
    for result in results:
        if isinstance(result.data, _AmbiguousColumn):
            numbers = result.data.numbers
            separator = numbers.resolve_decimal_separator(
                options.default_decimal, known_separators, on_warning
            )
            series = result.data.builder.build_numeric_series(numbers, separator, on_warning)
        else:
            series = result.data
        series_by_name[result.name] = series
    kinds = {result.name: result.kind for result in results}
    return pd.DataFrame(series_by_name, copy=False), kinds


@dataclass(frozen=True)
class _SeriesBuilder:
    """Builds a column's Series from the values that were parsed from `source`."""

    name: str
    declared_kind: ColumnKind | None
    source: RawColumn
    indices: pa.Array | None = None  # into `source` for each row, if it has only distinct cells

    def build_series(self, values: pa.Array, on_warning: WarningCallback) -> pd.Series:
        if self.declared_kind in ("number", "date"):
            self._warn_about_unparsed_cells(values, on_warning)
        series = self._expand_to_rows(values).to_pandas()
        if self.declared_kind == "label":
            return series.astype("category")
        return series.copy()  # PyArrow's memory is read-only

    def build_numeric_series(
        self, numbers: NumericColumn, decimal_separator: str, on_warning: WarningCallback
    ) -> pd.Series:
        values = numbers.to_floats(decimal_separator)
        if self.source.stored_values is not None:
            # A number that the file stores as a number is never parsed again from text.
            values = pc.coalesce(self.source.stored_numbers, values)
        return self.build_series(_cast_to_integers_if_exact(values), on_warning)

    def _expand_to_rows(self, values: pa.Array) -> pa.Array:
        return values if self.indices is None else values.take(self.indices)

    def _warn_about_unparsed_cells(self, values: pa.Array, on_warning: WarningCallback) -> None:
        is_unparsed = pc.and_(pc.is_valid(self.source.text), pc.is_null(values))
        unparsed_count = self._expand_to_rows(is_unparsed).true_count
        if unparsed_count:
            example = self.source.text.filter(is_unparsed)[0].as_py()
            on_warning(
                f"In column {self.name!r}, "
                f"{format_quantity(unparsed_count, 'cell')} cannot be read as a "
                f"{self.declared_kind} and count as missing, such as {example!r:.40}."
            )


@dataclass(frozen=True)
class _AmbiguousColumn:
    """Numbers such as 1,234, which are parsed once the other columns' separators are known."""

    numbers: NumericColumn
    builder: _SeriesBuilder


@dataclass(frozen=True)
class _ConversionResult:
    name: str
    kind: ColumnKind
    data: pd.Series | _AmbiguousColumn
    warnings: list[str]
    decimal_separator: str | None = None  # if only one fits the column


def _convert_column(name: str, column: RawColumn, options: InferenceOptions) -> _ConversionResult:
    warnings: list[str] = []
    declared_kind = options.declared_kinds.get(name)
    source, indices = _deduplicate_cells(column)
    _warn_about_lost_data(name, source, warnings.append)
    kind, values = _infer_column_type(name, source, options, warnings.append)
    if values is source.text:  # unchanged text needs no expansion from the distinct cells
        series = _SeriesBuilder(name, declared_kind, column).build_series(
            column.text, warnings.append
        )
        return _ConversionResult(name, kind, series, warnings)

    builder = _SeriesBuilder(name, declared_kind, source, indices)
    if not isinstance(values, NumericColumn):
        series = builder.build_series(values, warnings.append)
        return _ConversionResult(name, kind, series, warnings)
    if options.decimal is None and values.ambiguous_cell is not None:
        return _ConversionResult(name, kind, _AmbiguousColumn(values, builder), warnings)
    series = builder.build_numeric_series(values, options.decimal or ".", warnings.append)
    separator = values.decimal_separators[0] if len(values.decimal_separators) == 1 else None
    return _ConversionResult(name, kind, series, warnings, separator)


def _deduplicate_cells(column: RawColumn) -> tuple[RawColumn, pa.Array | None]:
    """Return the distinct cells and each row's index into them, or else `column` and None.

    Most columns repeat a few values, which then need to be parsed only once.
    """
    cells = column.text
    if column.stored_values is not None or len(cells) < _SAMPLE_SIZE:
        return column, None
    if len(cells[:_SAMPLE_SIZE].unique()) > _MAX_DISTINCT_IN_SAMPLE:
        return column, None
    encoded = cells.dictionary_encode()
    return RawColumn(encoded.dictionary), encoded.indices


def _warn_about_lost_data(name: str, column: RawColumn, on_warning: WarningCallback) -> None:
    if column.text.null_count == len(column.text):
        on_warning(f"Column {name!r} is empty. If it holds formulas, open and save it in Excel.")
    if column.stored_values is None and has_truncated_ids(column.text):
        on_warning(
            f"Column {name!r} has numbers like 1.23457E+15. If they are ids, Excel has lost digits."
        )


def _infer_column_type(
    name: str, column: RawColumn, options: InferenceOptions, on_warning: WarningCallback
) -> tuple[ColumnKind, pa.Array | NumericColumn]:
    """Return the kind of `column` and its values, which are `column.text` if it stays text."""
    cells = column.text
    stored_values = column.stored_values
    declared_kind = options.declared_kinds.get(name)
    if declared_kind in ("id", "label"):
        return declared_kind, cells
    sample_cells = cells[get_sample_slice(len(cells))].drop_null()
    if not declared_kind and is_id_column(name, sample_cells.to_pylist()):
        return "id", cells

    plain_numbers = NumericColumn.from_plain_cells(name, cells) if stored_values is None else None
    present_cells = cells if plain_numbers else _replace_missing_markers(cells)
    if declared_kind != "number":
        is_declared = declared_kind == "date"
        dates = parse_dates(name, present_cells, options.day_first, is_declared=is_declared)
        if dates:
            return "date", dates
    if not declared_kind and present_cells.null_count == len(present_cells):
        return "label", cells

    cells_to_parse = present_cells
    if stored_values is not None:
        cells_to_parse = pc.if_else(pc.is_valid(column.stored_numbers), NULL_STRING, present_cells)
    if declared_kind:
        return "number", NumericColumn.from_declared_cells(name, cells_to_parse, options.decimal)
    if all_match(present_cells, _BOOLEAN_PATTERN):
        if stored_values is not None and all(type(value) is bool for value in stored_values):
            return "number", pa.array(stored_values, pa.bool_())
        return "label", pc.ascii_lower(present_cells)
    if has_numeric_codes(cells_to_parse, plain_numbers):
        return "id", cells
    numbers = plain_numbers or NumericColumn.from_cells(name, cells_to_parse)
    if numbers:
        return "number", numbers

    text_kind_match = detect_text_kind(present_cells[:_SAMPLE_SIZE].to_pandas())
    if text_kind_match:
        similar_kind, example = text_kind_match
        on_warning(
            f"Column {name!r} is left as text. It looks like {similar_kind}s, but {example!r:.40} "
            "cannot be read as one for sure."
        )
    return "label", cells


def _replace_missing_markers(cells: pa.Array) -> pa.Array:
    """Replace markers such as "n/a" with null."""
    is_missing = pc.is_in(pc.ascii_lower(cells), _MISSING_MARKERS)
    return pc.if_else(is_missing, NULL_STRING, cells) if is_missing.true_count else cells


def _cast_to_integers_if_exact(values: pa.Array) -> pa.Array:
    try:
        return values.cast(pa.int64())
    except pa.ArrowInvalid:
        return values
