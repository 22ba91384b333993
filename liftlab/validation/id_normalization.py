"""The one rule for when two ids name the same customer.

narwhals is imported on first use, because it would slow down `import liftlab`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from liftlab.validation.errors import InputError
from liftlab.validation.outcomes import MISSING_LABELS

if TYPE_CHECKING:
    import narwhals.stable.v2 as nw

# First names and user names that differ from the labels NA, NaN and NaT only in letter case.
_NAMES_LIKE_MISSING_LABELS = ("Na", "Nan", "Nat", "nat")


def normalize_ids(ids: pd.Series) -> pd.Series:
    """Return customer ids in the form in which liftlab compares them.

    Text is stripped of surrounding spaces, e-mail addresses are lowercased, and blanks and labels
    such as NULL become missing. Other ids keep their letter case, which some systems use to tell
    customers apart.

    Parameters
    ----------
    ids : Series
        A column of customer ids.

    Returns
    -------
    Series
        The ids, with the same index and name. Numeric and binary ids are unchanged.

    Examples
    --------
    >>> import pandas as pd
    >>> import liftlab as ll
    >>> ids = pd.Series(["Jo@x.test", "jo@x.test ", "C17", "NULL"])
    >>> ll.normalize_ids(ids).dropna().unique().tolist()
    ['jo@x.test', 'C17']
    """
    import narwhals.stable.v2 as nw

    if not isinstance(ids, pd.Series):
        raise InputError(
            f"ids must be one column of a pandas table, but its type is {type(ids).__name__}.",
            hint='Pass a column, as in customers["email"], or convert it with pd.Series(ids).',
        )
    if ids.dtype.kind in "biufM" or pd.api.types.infer_dtype(ids) == "bytes":
        return ids
    frame = nw.from_native(pd.DataFrame({"id": ids.astype("string[pyarrow]").array}))
    normalized = frame.select(id=normalize_text_ids(nw.col("id"))).to_native()["id"]
    return pd.Series(normalized.array, index=ids.index, name=ids.name)


def normalize_text_ids(ids: nw.Expr) -> nw.Expr:
    """Return the expression for `normalize_ids` on a text column of any dataframe engine."""
    import narwhals.stable.v2 as nw

    stripped = ids.str.strip_chars()
    lowercase = stripped.str.to_lowercase()
    normalized = nw.when(stripped.str.contains("@", literal=True)).then(lowercase)
    is_missing = lowercase.is_in(MISSING_LABELS) & ~stripped.is_in(_NAMES_LIKE_MISSING_LABELS)
    return nw.when(~is_missing).then(normalized.otherwise(stripped))
