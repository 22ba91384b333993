"""The size limit for a customer file."""

from liftlab.validation.errors import InputError

MAX_FILE_BYTES = 1_000_000_000  # both on disk and after decompression


def check_file_size(byte_count: int) -> None:
    if byte_count > MAX_FILE_BYTES:
        raise InputError(
            f"The file holds more than {MAX_FILE_BYTES / 1e9:g} GB.",
            error_code="too large",
            hint="Export fewer columns or a random sample of the rows, or pass a Polars or "
            "DuckDB table to GainCurve.from_frame.",
        )
