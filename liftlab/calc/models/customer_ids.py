"""Find the customer ids that occur in several rows of a table."""

from collections.abc import Collection, Hashable, Iterator

import numpy as np
import pandas as pd

from liftlab.calc.models.feature_encoder import MAX_CATEGORIES
from liftlab.validation import column_kinds
from liftlab.validation.id_normalization import normalize_ids

# With more rows for each address, a column holds the addresses of staff or of branches.
_MAX_MEAN_ROWS_PER_EMAIL = 20


def iter_repeated_id_columns(
    customers: pd.DataFrame, excluded_names: Collection[Hashable]
) -> Iterator[pd.Series]:
    """Yield each column or index level of customer ids that has duplicates.

    Each is indexed by row position, has one spelling of each id, and omits missing ids.
    """
    for column in _iter_columns(customers):
        if column.name not in excluded_names and _is_customer_id(column):
            ids = _unify_spellings(column)
            if not ids.is_unique:
                yield ids


def iter_repeated_email_columns(customers: pd.DataFrame) -> Iterator[pd.Series]:
    """Like `iter_repeated_id_columns`, for customers' e-mail addresses under any column name."""
    for column in _iter_columns(customers):
        if column.dtype.kind in "biufmM":
            continue
        cells = [cell for value in _sample_values(column) if (cell := str(value).strip())]
        if column_kinds.most_match(cells, column_kinds.EMAIL_PATTERN):
            emails = _unify_spellings(column)
            if 1 < len(emails) / emails.nunique() <= _MAX_MEAN_ROWS_PER_EMAIL:
                yield emails


def _iter_columns(customers: pd.DataFrame) -> Iterator[pd.Series]:
    """Yield the columns, and then the named index levels."""
    yield from (column for _, column in customers.items())
    for level, name in enumerate(customers.index.names):
        if name:
            yield pd.Series(customers.index.get_level_values(level), name=name)


def _sample_values(column: pd.Series) -> pd.Series:
    return column.iloc[column_kinds.get_sample_slice(len(column))].dropna()


def _is_customer_id(column: pd.Series) -> bool:
    # Repeated codes could equally be products or postcodes, so the name breaks the tie.
    if column_kinds.is_customer_id_name(column.name):
        return column_kinds.is_id_column(column.name, _sample_values(column))
    # A column called just "customer" or "member" may instead be a flag or a segment.
    is_customer_noun = column_kinds.is_customer_id_name(f"{column.name} id")
    return is_customer_noun and column.nunique() > MAX_CATEGORIES


def _unify_spellings(column: pd.Series) -> pd.Series:
    """Return each present id as it is first spelled, so that an error can quote the table."""
    codes = pd.factorize(normalize_ids(column))[0]
    positions = np.flatnonzero(codes >= 0)
    first_positions = positions[np.unique(codes[positions], return_index=True)[1]]
    return column.iloc[first_positions[codes[positions]]].set_axis(pd.Index(positions))
