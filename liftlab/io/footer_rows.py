"""Detect totals, subtotals and notes from a table's structure, in any language.

The evidence is a gap above a row, empty cells in columns that other rows fill, a label in a column
of ids, and numbers that summarise the rows above. A row with an id, a date or an e-mail address in
its usual column is a record however sparse it is, which protects order lines and guest orders.
"""

import re
from collections import Counter
from functools import reduce
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from liftlab.io.header_detection import classify_cell
from liftlab.io.summary_rows import NumericColumns, SumMatch
from liftlab.validation.number_parser import parse_number

_MAX_FOOTER_ROWS = 20
_MAX_STATISTIC_ROWS = 5  # the final rows in which a total may look like a record
_SAMPLE_ROW_COUNT = 60  # the rows from which each column's format is inferred
_MAX_EXCESS_MISMATCHES = 30  # the search for subtotals stops when mismatches lead by this many
# A record does not equal the sum of this many non-zero terms by coincidence.
_CONCLUSIVE_TERM_COUNT = 8
_MIN_TERM_COUNT = 3  # a sum of two terms, as in 10, 20, 30, is common among records
# A stale or rounded total in a table of names has a record's structure, so only its label shows it.
_TOTAL_LABEL = re.compile(r"(?i)(grand )?(totals?|totaal|totale|gesamt|gesamtergebnis|summe):?")
_NOTE_PUNCTUATION = re.compile(r"^\*+ |©|: ")  # as in "Source: CRM", and in no name


class FooterRows(NamedTuple):
    """Row indices."""

    totals: list[int]
    notes: list[int]
    ambiguous: list[int]  # either records or part of a footer


class _Row(NamedTuple):
    filled_columns: tuple[int, ...]
    is_record: bool  # has an id, a date or an e-mail address in a column of those
    has_label: bool  # its first non-empty cell lacks the format of its column
    has_attribute: bool  # has text in a text column other than the first

    @property
    def is_named(self) -> bool:
        return self.has_label or 0 in self.filled_columns


def find_footer_rows(columns: list[pa.Array], gap_indices: np.ndarray) -> FooterRows:
    """Classify the rows of `columns`, of which none is empty.

    `gap_indices` are the rows that follow an empty row in the file, in ascending order.
    """
    table = _Table(columns)
    totals, ambiguous = _find_totals(table)
    if not totals:
        totals, uncertain_subtotals = _find_full_subtotals(table)
        ambiguous += uncertain_subtotals
    if full_total := _find_full_total(table, totals):
        row_index, is_conclusive = full_total
        (totals if is_conclusive else ambiguous).append(row_index)
    gap_start = _find_footer_below_gap(table, gap_indices)
    footer = _classify_trailing_rows(table, totals, gap_start)
    totals = sorted({*totals, *footer.totals})
    for row_index in _find_total_labels(table, totals):
        is_sum = table.numeric_columns.match_sums(row_index, 0, totals).term_count > 1
        (totals if is_sum else ambiguous).append(row_index)
    ambiguous = sorted({*ambiguous, *footer.ambiguous} - {*totals, *footer.notes})
    return FooterRows(sorted(totals), footer.notes, ambiguous)


class _Table:
    """The columns, with the format that each has in the leading rows."""

    def __init__(self, columns: list[pa.Array]) -> None:
        self.columns = columns
        self.row_count = len(columns[0])
        self.formats = [self._infer_format(cells) for cells in columns]
        self.numeric_columns = NumericColumns(
            [cells for cells, kind in zip(columns, self.formats, strict=True) if kind == "number"]
        )

    def _infer_format(self, cells: pa.Array) -> str:
        sample = cells[: min(_SAMPLE_ROW_COUNT, max(self.row_count - 1, 1))].drop_null().to_pylist()
        counts = Counter(map(_get_cell_format, sample))
        # A footer or subtotals can be most of a short table, but are not its first row.
        if sample and 3 * counts[first_format := _get_cell_format(sample[0])] >= len(sample):
            return first_format
        return counts.most_common(1)[0][0] if counts else "text"

    def get_first_cell(self, row_index: int) -> str:
        """Return the first non-empty cell of a row."""
        return next(cells[row_index].as_py() for cells in self.columns if cells[row_index].is_valid)

    def describe_row(self, row_index: int) -> _Row:
        cell_formats = {
            index: _get_cell_format(cells[row_index].as_py())
            for index, cells in enumerate(self.columns)
            if cells[row_index].is_valid
        }
        matching = {
            index: kind for index, kind in cell_formats.items() if kind == self.formats[index]
        }
        first_index = min(cell_formats)
        return _Row(
            filled_columns=tuple(cell_formats),
            is_record=matching.get(0) == "number"
            or not {"code", "date", "email"}.isdisjoint(matching.values()),
            has_label=cell_formats[first_index] == "text" and first_index not in matching,
            has_attribute=any(index > 0 and kind == "text" for index, kind in matching.items()),
        )

    def find_run_start(self, row_index: int) -> int:
        """Return the first of the consecutive rows that have the same shape as `row_index`."""
        row = self.describe_row(row_index)
        start = row_index
        while start > max(row_index - _MAX_FOOTER_ROWS, 1) and self.describe_row(start - 1) == row:
            start -= 1
        return start

    def has_precedent(self, row_index: int, stop: int, excluded: list[int]) -> bool:
        """Return whether a row before `stop` has a label too, or the same empty cells."""
        row = self.describe_row(row_index)
        if row.has_label:
            # In a column such as user names, some ordinary ids have no digit.
            sample = set(range(min(stop, row_index, _SAMPLE_ROW_COUNT))) - set(excluded)
            if any(self.describe_row(index) == row for index in sample):
                return True
            cells = self.columns[row.filled_columns[0]]
            masks = [pc.equal(cells[:stop], cells[row_index])]
        else:
            masks = [
                cells[:stop].is_valid() if index in row.filled_columns else cells[:stop].is_null()
                for index, cells in enumerate(self.columns)
            ]
        mask = reduce(pc.and_, masks)
        return mask.true_count > sum(
            bool(mask[index].as_py()) for index in excluded if index < stop
        )


def _get_cell_format(cell: str) -> str:
    if parse_number(cell):
        return "number"
    cell_format = classify_cell(cell)
    if cell_format in ("date", "email"):
        return cell_format
    return "code" if " " not in cell and any(map(str.isdigit, cell)) else "text"


def _find_total_candidates(table: _Table) -> np.ndarray:
    """Return the rows that lack an id or, in a table with no ids, that have an empty cell."""
    first_column = table.columns[0]
    if table.formats[0] in ("number", "code", "date"):
        last_characters = pc.binary_slice(first_column.cast(pa.binary()), -1).view(pa.string())
        mask = pc.invert(pc.ascii_is_decimal(last_characters)).fill_null(True)
    else:
        mask = reduce(pc.or_, (cells.is_null() for cells in table.columns))
    return pc.indices_nonzero(mask).to_numpy()


def _find_totals(table: _Table) -> tuple[list[int], list[int]]:
    """Return the rows that are sums of the rows above, and those that may be by coincidence."""
    matches: dict[int, SumMatch] = {}
    mismatch_count = 0
    candidates = _find_total_candidates(table)
    footer_start = max(table.row_count - _MAX_FOOTER_ROWS, 0)
    for row_index in map(int, candidates[candidates < footer_start]):
        if match := _match_total(table, row_index, list(matches)):
            matches[row_index] = match
        elif (mismatch_count := mismatch_count + 1) > len(matches) + _MAX_EXCESS_MISMATCHES:
            break
    trailing_candidates = set(candidates[candidates >= footer_start].tolist())
    for row_index in range(footer_start, table.row_count):
        if row_index not in trailing_candidates and not table.describe_row(row_index).has_label:
            continue
        if match := _match_total(table, row_index, list(matches)):
            matches[row_index] = match
        elif table.numeric_columns.count_numbers(row_index):
            mismatch_count += 1

    # Short sums count only together: subtotals are most of the rows that look like them.
    long_sums = [index for index, match in matches.items() if match.term_count > 1]
    if not long_sums:
        return [], []
    if len(matches) >= mismatch_count and len(long_sums) > 2:
        return list(matches), []
    totals: list[int] = []
    ambiguous = []
    for row_index, match in matches.items():
        row = table.describe_row(row_index)
        is_isolated = not table.has_precedent(row_index, table.row_count, list(matches))
        is_named_footer = row.is_named and row_index >= footer_start
        is_probable = row.has_label or (is_named_footer and match.term_count >= _MIN_TERM_COUNT)
        if _is_conclusive(table, row_index, match, totals) or (is_isolated and is_probable):
            totals.append(row_index)
        elif row.is_named:
            if is_isolated or (len(matches) >= mismatch_count and not row.has_label):
                ambiguous.append(row_index)
        elif is_isolated and row_index == table.row_count - 1:
            ambiguous.append(row_index)  # anywhere else, it is a guest or a continuation line
    return totals, ambiguous


def _match_total(table: _Table, row_index: int, total_indices: list[int]) -> SumMatch | None:
    """Compare a row with the rows since the last of `total_indices`, and then with all rows."""
    row = table.describe_row(row_index)
    if row.is_record:
        return None
    min_term_count = 1 if row.has_label or (row.is_named and total_indices) else 2
    ranges: list[tuple[int, list[int]]] = [(total_indices[-1] + 1, [])] if total_indices else []
    ranges.append((0, total_indices))
    if row_index >= table.row_count - _MAX_FOOTER_ROWS and row.is_named:
        # Other statistics, such as a mean, may be directly above the total.
        statistic_indices = range(table.find_run_start(row_index), row_index)
        ranges.append((0, [*total_indices, *statistic_indices]))
    for start, excluded in ranges:
        match = table.numeric_columns.match_sums(row_index, start, excluded)
        if match.term_count >= _CONCLUSIVE_TERM_COUNT:
            return match
        is_plausible = (row.has_label or match.is_complete) and not row.has_attribute
        if is_plausible and match.term_count >= (min_term_count if match.is_complete else 2):
            return match
    return None


def _find_total_labels(table: _Table, totals: list[int]) -> list[int]:
    """Return the first and final rows, apart from `totals`, that have a label such as Total."""
    final_indices = range(max(table.row_count - _MAX_STATISTIC_ROWS, 0), table.row_count)
    return [
        row_index
        for row_index in sorted({0, *final_indices} - set(totals))
        if _TOTAL_LABEL.fullmatch(table.get_first_cell(row_index))
        and not table.describe_row(row_index).is_record
        and not table.describe_row(row_index).has_attribute
    ]


def _find_footer_below_gap(table: _Table, gap_indices: np.ndarray) -> int | None:
    """Return the first row after a gap below which no row is a complete record."""
    if len(gap_indices) > 1 and np.array_equal(gap_indices[:2], [1, 2]):
        return None  # the file is double-spaced
    for start in map(int, gap_indices[gap_indices >= table.row_count - _MAX_FOOTER_ROWS]):
        rows = [table.describe_row(index) for index in range(start, table.row_count)]
        usual_width = sum(2 * cells[:start].null_count <= start for cells in table.columns)
        # A line of a footer can be one date or number, which looks like an id.
        max_record_width = 1 if usual_width > 1 else 0
        if not rows[0].is_record and all(
            len(row.filled_columns) <= max_record_width
            if row.is_record
            else row.has_label or len(row.filled_columns) < usual_width
            for row in rows
        ):
            return start
    return None


def _classify_trailing_rows(table: _Table, totals: list[int], gap_start: int | None) -> FooterRows:
    """Classify the rows below the last record, apart from the known `totals`."""
    start = table.row_count if gap_start is None else gap_start
    # A mean in a table of two columns is as full as a record, so only its value shows it.
    if (
        totals
        and table.row_count - _MAX_FOOTER_ROWS <= totals[-1] < table.row_count - 1
        and table.numeric_columns.match_means(totals[-1] + 1, totals[-1], totals)
    ):
        start = min(start, totals[-1])
    while start > max(table.row_count - _MAX_FOOTER_ROWS, 1):
        is_below_total = any(start - _MAX_FOOTER_ROWS < index < start - 1 for index in totals[-1:])
        if start - 1 not in totals and not _is_irregular(table, start - 1, totals, is_below_total):
            break
        start -= 1

    footer = FooterRows([], [], [])
    first_total = min([index for index in totals if index >= start], default=None)
    rows = {index: table.describe_row(index) for index in range(start, table.row_count)}
    # Below a gap, one name alone or several partial records could be customers added by hand.
    line_count = sum(row.has_label or len(row.filled_columns) == 1 for row in rows.values())
    is_text_block = len(rows) > 1 and 2 * line_count >= len(rows)
    for row_index in sorted(rows.keys() - totals):
        row = rows[row_index]
        is_below_gap = gap_start is not None and row_index >= gap_start
        is_below_total = first_total is not None and row_index > first_total
        if row.is_record or not table.numeric_columns.count_numbers(row_index):
            is_note = (
                is_below_total
                or _NOTE_PUNCTUATION.search(table.get_first_cell(row_index))
                or (is_below_gap and is_text_block)
                # In a single column, a label may be a mistyped id.
                or (row.has_label and (is_below_gap or len(table.columns) > 1))
            )
            (footer.notes if is_note else footer.ambiguous).append(row_index)
        elif table.numeric_columns.match_means(row_index, start, totals):
            if row.has_label or is_below_gap or first_total is not None:
                footer.totals.append(row_index)
            elif row.is_named:
                footer.ambiguous.append(row_index)
        elif is_below_total and row.is_named and not row.has_attribute:
            footer.totals.append(row_index)  # another statistic, such as a count or a maximum
        elif not row.has_attribute and (
            row.has_label or is_below_total or (is_below_gap and row.is_named)
        ):
            footer.ambiguous.append(row_index)
    return footer


def _is_irregular(table: _Table, row_index: int, totals: list[int], is_below_total: bool) -> bool:
    """Return whether a row is no record, and has a label or empty cells that no record has."""
    row = table.describe_row(row_index)
    if row.is_record or (row.has_attribute and not is_below_total):
        return False
    if not row.has_label and len(row.filled_columns) == len(table.columns):
        return False
    if not row.is_named and not is_below_total:
        return False  # a continuation line or a guest order
    # The rows directly above may be footer lines of the same shape, so they are no precedent.
    return not table.has_precedent(row_index, table.find_run_start(row_index), totals)


def _is_conclusive(table: _Table, row_index: int, match: SumMatch, totals: list[int]) -> bool:
    """Return whether a sum is too long to be a coincidence, or is named and followed by a mean."""
    return match.term_count >= _CONCLUSIVE_TERM_COUNT or (
        table.row_count - _MAX_FOOTER_ROWS <= row_index < table.row_count - 1
        and table.describe_row(row_index).is_named
        and not table.describe_row(row_index + 1).is_record
        and table.columns[0][row_index] != table.columns[0][row_index + 1]  # not two guests
        and table.numeric_columns.match_means(row_index + 1, row_index, totals)
    )


def _find_full_subtotals(table: _Table) -> tuple[list[int], list[int]]:
    """Return the certain and the possible subtotals that have no empty cell, in a table of names.

    Only their numbers show them, so they must partition the whole table into groups.
    """
    indices = table.numeric_columns.find_running_sums() if table.formats[0] == "text" else []
    if len(indices) < 2 or indices[-1] < table.row_count - _MAX_STATISTIC_ROWS:
        return [], []
    if any(table.describe_row(index).is_record for index in indices[:_SAMPLE_ROW_COUNT]):
        return [], []
    return (indices, []) if len(indices) > 2 else ([], indices)


def _find_full_total(table: _Table, totals: list[int]) -> tuple[int, bool] | None:
    """Find a final row that looks like a record, except that each of its numbers is a sum.

    Return its index, and whether the match is conclusive.
    """
    stop = table.row_count
    while stop > max(table.row_count - _MAX_FOOTER_ROWS, 1):
        if table.numeric_columns.count_numbers(stop - 1):
            break
        stop -= 1
    for row_index in range(max(stop - _MAX_STATISTIC_ROWS, *totals[-1:], 0) + 1, stop):
        row = table.describe_row(row_index)
        is_full = len(row.filled_columns) == len(table.columns)
        if not is_full or (row.is_record and table.formats[0] != "number"):
            continue
        match = table.numeric_columns.match_sums(row_index, 0, totals)
        # A total may also have a rate or a mean, but then only a long sum is evidence.
        if match.term_count < (2 if match.is_complete else _CONCLUSIVE_TERM_COUNT):
            continue
        if _is_conclusive(table, row_index, match, totals):
            return row_index, match.is_complete or not row.is_record
        if match.term_count >= _MIN_TERM_COUNT and row_index == stop - 1:
            return row_index, False
    return None
