"""Read a Parquet file, whose columns keep their stored types unless the user declares others."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from liftlab.io.raw_columns import RawColumn, WarningCallback, format_cell
from liftlab.io.size_limit import check_file_size
from liftlab.io.type_inference import InferenceOptions, convert_columns
from liftlab.validation.column_kinds import ColumnKind, infer_column_kind
from liftlab.validation.errors import InputError

# Parquet compresses well, so the size limit applies to an estimate of the same table as CSV.
_MIN_CSV_BYTES_PER_CELL = 2  # one character and a delimiter


def read_parquet(data: bytes) -> pd.DataFrame:
    """Return the stored table, with any named index as columns."""
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        cell_count = file.metadata.num_rows * file.metadata.num_columns
        check_file_size(cell_count * _MIN_CSV_BYTES_PER_CELL)
        # integer_object_nulls keeps 1001 from becoming 1001.0 in a column with nulls.
        table = file.read().to_pandas(integer_object_nulls=True)
        return table.reset_index(drop=not any(table.index.names))
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"The file cannot be read as Parquet: {error}") from None


def convert_parquet_columns(
    raw_table: pd.DataFrame, options: InferenceOptions, on_warning: WarningCallback
) -> tuple[pd.DataFrame, dict[str, ColumnKind]]:
    """Return a typed copy of `raw_table`, and the kind of each column."""
    table = raw_table.copy()
    kinds: dict[str, ColumnKind] = {}
    for name in raw_table.columns:
        series = raw_table[name]
        if name in options.declared_kinds:
            converted, _ = convert_columns({name: _make_raw_column(series)}, options, on_warning)
            table[name] = converted[name]
            kinds[name] = options.declared_kinds[name]
            continue
        try:
            kinds[name] = infer_column_kind(series)
        except InputError:  # text that resembles numbers or dates stays text
            kinds[name] = "label"
        if kinds[name] == "number" and pd.api.types.infer_dtype(series) == "integer":
            table[name] = pd.to_numeric(series)
    return table, kinds


def _make_raw_column(series: pd.Series) -> RawColumn:
    values = series.astype(object).where(series.notna(), None).to_numpy()
    text = pa.array([format_cell(value) or None for value in values], pa.string())
    return RawColumn(text, values)
