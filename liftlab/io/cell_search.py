"""Searches of PyArrow string arrays that return early, because most columns pass most checks."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

NULL_STRING = pa.scalar(None, pa.string())
# This many leading cells rule out most types, before a whole column is scanned.
PROBE_CELL_COUNT = 100
_DATA_BUFFER_INDEX = 2  # after the validity bitmap and the offsets


def iter_data_buffers(cells: pa.Array | pa.ChunkedArray) -> Iterator[bytes]:
    """Yield the concatenated UTF-8 bytes of each chunk of `cells`.

    One search of the buffer is much faster than a PyArrow search of each cell: it nearly halves
    the CPU time of `read_customers` on a clean file. The buffer of a sliced array also holds the
    cells outside the slice, so a match can be a false positive.
    """
    chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
    for chunk in chunks:
        buffer = chunk.buffers()[_DATA_BUFFER_INDEX]
        if buffer:
            yield buffer.to_pybytes()


def may_contain(cells: pa.Array | pa.ChunkedArray, characters: str) -> bool:
    """Return False only if no cell contains any of `characters`."""
    return any(
        character.encode() in buffer
        for buffer in iter_data_buffers(cells)
        for character in characters
    )


def match_pattern(cells: pa.Array, pattern: str) -> pa.Array:
    """Return a boolean mask of the cells that contain a match of the regex `pattern`."""
    return pc.match_substring_regex(cells, pattern)


def any_match(cells: pa.Array, pattern: str) -> bool:
    return match_pattern(cells, pattern).true_count > 0


def all_match(cells: pa.Array, pattern: str) -> bool:
    """Return whether every non-null cell matches `pattern`."""
    parts = (cells[:PROBE_CELL_COUNT], cells[PROBE_CELL_COUNT:])
    return all(match_pattern(part, pattern).false_count == 0 for part in parts)
