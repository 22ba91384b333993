"""Undo the escapes that make a spreadsheet keep a CSV cell as text."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from liftlab.io.cell_search import match_pattern, may_contain
from liftlab.io.saving import unescape_formula

# Exporters write ="02134" so that Excel keeps the leading zero.
_STRING_FORMULA = re.compile(r'="((?:[^"]|"")*)"')
# A prefilter for both escapes, which skips an apostrophe within a word, as in O'Brien.
_CANDIDATE_PATTERN = r"""^="|['’][^\pL\d]"""


def unescape_cells(cells: pa.Array) -> pa.Array:
    """Convert ="02134" to 02134, and remove the apostrophes that `write_csv` adds."""
    if not may_contain(cells, "='’"):
        return cells
    is_candidate = match_pattern(cells, _CANDIDATE_PATTERN).fill_null(False)
    if not is_candidate.true_count:
        return cells
    unescaped = [unescape_cell(cell) for cell in cells.filter(is_candidate).to_pylist()]
    return pc.replace_with_mask(cells, is_candidate, pa.array(unescaped, cells.type))


def unescape_cell(cell: str) -> str:
    """Like `unescape_cells`, for one cell or column name."""
    string_formula = _STRING_FORMULA.fullmatch(cell)
    return string_formula[1].replace('""', '"') if string_formula else unescape_formula(cell)
