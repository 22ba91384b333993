"""Find, from their values, the columns that identify people."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import pandas as pd

from liftlab.calc.models.feature_encoder import MAX_CATEGORIES
from liftlab.validation.column_kinds import is_customer_id_name
from liftlab.validation.columns import infer_content_type
from liftlab.validation.id_normalization import normalize_ids
from liftlab.widgets.wizard.loaded_file import LoadedFile

_MIN_DISTINCT_SHARE = 0.5  # a column that repeats more often identifies groups, not customers
_MIN_DISTINCT_SHARE_WITH_COPIES = 0.2  # applies if every repeat is a copy of a whole row
_MAX_CONFLICT_SHARE = 0.05
_MIN_CODE_DIGITS = 5  # shorter numbers of one length are often years or amounts
_TEXT_SAMPLE_SIZE = 10_000


class IdSummary(NamedTuple):
    """The result of treating `column` as the customer id."""

    column: str
    row_count: int
    distinct_count: int
    copy_count: int  # rows that repeat an earlier row, in the id and in the other columns
    conflict_count: int  # rows that repeat an earlier id, but differ in another column

    @property
    def is_ambiguous(self) -> bool:
        """Whether so many rows conflict that the column may identify groups, such as postcodes."""
        return self.conflict_count > _MAX_CONFLICT_SHARE * self.row_count


def find_id_column(file: LoadedFile, excluded_columns: Collection[str] = ()) -> IdSummary | None:
    """Summarize the column that identifies the most rows, or return None if there is none.

    A column that is named as a customer id comes first if it repeats, because a unique order id or
    record id has more distinct values and would mask those repeats.
    """
    table = file.parsed.table
    for name in file.list_columns("id"):
        if is_customer_id_name(name) and name not in excluded_columns:
            summary = summarize_ids(table, name)
            if summary.copy_count or summary.conflict_count:
                return summary

    candidates = _generate_id_candidates(table, _list_possible_ids(file, excluded_columns))
    best = next(candidates, None)
    if best and _is_row_counter(table[best.column]):
        # A row counter is distinct even where the rest of the row is a copy.
        runner_up = next(candidates, None)
        if runner_up and runner_up.copy_count > runner_up.conflict_count:
            return runner_up
    return best


def summarize_ids(table: pd.DataFrame, id_column: str) -> IdSummary:
    ids = normalize_ids(table[id_column]).dropna()
    distinct_count = ids.nunique()
    repeat_count = len(ids) - distinct_count
    copy_count = 0
    if repeat_count:
        repeated_ids = ids[ids.duplicated(keep=False)]
        compared_columns = {
            name: normalize_ids(column.loc[repeated_ids.index])
            for name, column in table.items()
            if infer_content_type(column) != "lists" and not _is_row_counter(column)
        }
        copy_count = int(pd.DataFrame(compared_columns).duplicated().sum())
    return IdSummary(id_column, len(table), distinct_count, copy_count, repeat_count - copy_count)


def find_repeated_rows(ids: pd.Series) -> pd.Index:
    """Return the index of the rows that repeat an earlier id. A missing id repeats none."""
    present_ids = normalize_ids(ids).dropna()
    return present_ids.index[present_ids.duplicated()]


def count_remaining_repeats(
    file: LoadedFile, id_column: str | None, excluded_columns: Collection[str]
) -> dict[str, int]:
    """Count, by column, the rows that may still repeat a person after deduplication by `id_column`.

    Such a row repeats an e-mail address, or copies an earlier row in all but `id_column`.
    """
    table = file.parsed.table
    if id_column:
        table = table.drop(index=find_repeated_rows(table[id_column]), columns=id_column)
    names = [name for name in _list_possible_ids(file, excluded_columns) if name != id_column]
    repeat_counts = {
        name: len(find_repeated_rows(table[name]))
        for name in names
        if _is_email_column(table[name])
    }
    other_id = next(_generate_id_candidates(table, names), None)
    if other_id and other_id.copy_count > other_id.conflict_count:
        repeat_counts[other_id.column] = other_id.copy_count + other_id.conflict_count
    return {name: count for name, count in repeat_counts.items() if count}


def find_personal_columns(table: pd.DataFrame, column_names: list[str]) -> list[str]:
    """Return those of `column_names` that hold names, addresses, e-mail addresses or ids."""
    return [
        name
        for name in column_names
        if _is_personal_text(table[name]) or _is_numeric_id(table, name)
    ]


def _list_possible_ids(file: LoadedFile, excluded_columns: Collection[str]) -> list[str]:
    names = [*file.list_columns("id"), *file.list_columns("label", "number")]  # in order of ties
    return [name for name in names if name not in excluded_columns]


def _generate_id_candidates(table: pd.DataFrame, names: list[str]) -> Iterator[IdSummary]:
    """Summarize those of `names` that identify rows, with the most distinct first."""
    distinct_counts = {name: table[name].nunique() for name in names if _has_id_type(table[name])}
    summaries = (
        summarize_ids(table, name)
        for name in sorted(distinct_counts, key=distinct_counts.__getitem__, reverse=True)
        if distinct_counts[name] >= _MIN_DISTINCT_SHARE_WITH_COPIES * len(table)
    )
    return (summary for summary in summaries if _identifies_rows(summary, table))


def _is_email_column(column: pd.Series) -> bool:
    sample = column.dropna().head(_TEXT_SAMPLE_SIZE).tolist()
    return 2 * sum(isinstance(cell, str) and "@" in cell for cell in sample) > len(sample)


def _has_id_type(column: pd.Series) -> bool:
    """Return whether `column` holds text or non-negative integers."""
    if column.dtype.kind not in "iuf":
        return infer_content_type(column) == "text"
    values = column.dropna()
    return len(values) > 0 and bool(((values >= 0) & (values == values.round())).all())


def _identifies_rows(summary: IdSummary, table: pd.DataFrame) -> bool:
    if summary.distinct_count <= _MIN_DISTINCT_SHARE * summary.row_count:
        return summary.distinct_count > MAX_CATEGORIES and not summary.conflict_count
    column = table[summary.column]
    if column.dtype.kind not in "iuf" or summary.conflict_count <= summary.copy_count:
        return True
    # Amounts also repeat in rows that differ, but they seldom fill their range.
    return _is_dense(column, summary.distinct_count) and not summary.is_ambiguous


def _is_dense(numbers: pd.Series, distinct_count: int) -> bool:
    """Return whether `numbers` include over half of the integers in their range."""
    return bool(numbers.max() - numbers.min() < 2 * distinct_count)


def _is_row_counter(column: pd.Series) -> bool:
    return column.dtype.kind in "iu" and bool((column.diff().iloc[1:] == 1).all())


def _is_personal_text(column: pd.Series) -> bool:
    """Return whether `column` is text whose values are too rare for a model to learn from."""
    if infer_content_type(column) != "text":
        return False
    values = column.dropna()
    sample = values.iloc[:: max(1, len(values) // _TEXT_SAMPLE_SIZE)]
    row_counts = normalize_ids(sample).value_counts()
    frequent_counts = row_counts[row_counts > 1].head(MAX_CATEGORIES)
    return bool(2 * frequent_counts.sum() < row_counts.sum())


def _is_numeric_id(table: pd.DataFrame, name: str) -> bool:
    """Return whether column `name` holds serial numbers or fixed-length codes, one per customer."""
    column = table[name]
    if column.dtype.kind not in "iuf" or not _has_id_type(column):
        return False
    distinct_count = column.nunique()
    if distinct_count <= _MIN_DISTINCT_SHARE * len(table):
        return False
    min_digits, max_digits = (len(f"{value:.0f}") for value in (column.min(), column.max()))
    is_code = min_digits == max_digits >= _MIN_CODE_DIGITS
    if not is_code and not _is_dense(column, distinct_count):
        return False
    return _identifies_rows(summarize_ids(table, name), table)
