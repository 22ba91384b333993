"""Detection of target leakage: columns that were probably recorded after the outcome."""

import re

import numpy as np
import pandas as pd

from liftlab.calc.curves.gain import GainCurve
from liftlab.calc.models.column_conversion import MISSING_CODE, Array, to_categorical
from liftlab.calc.models.drift import ALPHA
from liftlab.formats import format_share
from liftlab.validation import column_kinds, columns, outcomes
from liftlab.validation.columns import BoolArray, FloatArray
from liftlab.validation.errors import InputError

_SUSPICIOUS_AUC = 0.8  # one legitimate column seldom reaches it alone
_LEAK_AUC = 0.95  # from here, the reason no longer suggests that the column may be legitimate
_AUC_DECIMALS = 10  # equal AUCs stay tied in the sort, despite rounding error
_MIN_LEAK_RESPONSE_RATE = 0.98  # below 1, to allow for refunds and data-entry errors
_MIN_CATEGORY_SIZE = 20  # smaller categories are pooled, or a column of ids would have an AUC of 1
_MIN_COUNTER_LENGTH = 20  # fewer distinct integers could be real measurements
_MIN_MONOTONIC_STEP_SHARE = 0.8  # a random order has 0.5; below 1 for a file sorted by group
_RANK_NAME_PATTERN = "(?i)rank|score"
_EPSILON = 1e-12  # keeps the logarithms of rates finite
_NUMERIC_INFERRED_TYPES = ("integer", "floating", "mixed-integer-float", "decimal", "boolean")
_LEAK_CONCLUSION = "so it was probably filled in after they answered."


def find_leaks(customers: pd.DataFrame, outcome: str, *, positive: object = None) -> pd.DataFrame:
    """Find columns that may leak the outcome, since they predict it suspiciously well.

    Such a column was often filled in after the customer had answered. The data alone cannot
    confirm that, so check where each one came from.

    Parameters
    ----------
    customers : DataFrame
        Past customers, one in each row.
    outcome : str
        The name of the column that says who bought.
    positive : label, optional
        The label that means bought, if it is not 1, True or "yes".

    Returns
    -------
    DataFrame
        A row for each suspect column, with its own `auc` and a `reason`, the highest AUC first.
        It lists columns with an AUC of 0.8 or more, those filled in for buyers only, and row
        counters.

    Examples
    --------
    >>> import pandas as pd
    >>> past = pd.DataFrame({"age": [30, 30, 60, 60], "paid": [9, 0, 9, 0], "buyer": [1, 0, 1, 0]})
    >>> ll.find_leaks(past, "buyer")["auc"].to_dict()
    {'paid': 1.0}
    """
    columns.require_dataframe(customers)
    columns.require_columns(customers.columns, outcome)
    bought = outcomes.to_positive_mask(customers[outcome], positive)
    suspects = []
    for name, column in customers.items():
        if name == outcome:
            continue
        values, is_categorical = _encode_column(column)
        auc = round(_compute_auc(values, is_categorical, bought), _AUC_DECIMALS)
        reason = (
            _detect_row_counter(column)
            or _detect_separation(values, is_categorical, bought)
            or _detect_high_auc(auc)
        )
        if reason:
            suspects.append((name, auc, reason))
    table = pd.DataFrame(suspects, columns=["column", "auc", "reason"]).astype({"auc": float})
    table = table.set_index("column").sort_values("auc", ascending=False, kind="stable")
    return columns.mark_simulated(table, columns.is_simulated(customers))


def _encode_column(column: pd.Series) -> tuple[FloatArray, bool]:
    """Return any column as floats with NaN for missing, and whether they are category codes."""
    if columns.infer_content_type(column) == "lists" or column.dtype.kind == "V":
        column = pd.Series([_to_scalar(cell) for cell in column], dtype=object)
    values = _parse_ordinal_values(column)
    if values is not None:
        return values, False
    codes = to_categorical(column, sort=False).codes
    return np.where(codes == MISSING_CODE, np.nan, codes.astype(float)), True


def _to_scalar(cell: object) -> object:
    """Return a list or mapping as text, or as None if it is empty."""
    if not pd.api.types.is_list_like(cell):
        return cell
    return str(cell) if len(cell) else None  # type: ignore[arg-type]


def _parse_ordinal_values(column: pd.Series) -> FloatArray | None:
    """Return numbers, dates or durations as floats, or None if `column` is categorical."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return None
    is_temporal = columns.infer_content_type(column) in ("dates", "durations")
    if not is_temporal:
        numbers = _parse_numbers(column)
        if numbers is None:
            return None
        column = numbers
    is_present = column.notna().to_numpy()
    values = np.full(len(column), np.nan)
    try:
        values[is_present] = columns.to_score_array(column[is_present])
    except InputError:
        return None  # a date out of range, such as 9999-12-31
    return values


def _parse_numbers(column: pd.Series) -> pd.Series | None:
    """Return `column` as numbers, with NaN for unparseable text, or None if it is mostly text."""
    if column.dtype.kind in "biuf":
        return column
    inferred_type = pd.api.types.infer_dtype(column)
    if inferred_type not in _NUMERIC_INFERRED_TYPES:
        text = column if inferred_type == "string" else column.dropna().astype(str)
        if not column_kinds.detect_text_kind(text):
            return None
    numbers = pd.to_numeric(column.dropna(), errors="coerce")
    if numbers.to_numpy().dtype.kind not in "biuf" or numbers.count() <= column.count() / 2:
        return None
    values = np.full(len(column), np.nan)
    values[column.notna().to_numpy()] = numbers.to_numpy(float, na_value=np.nan)
    return pd.Series(values)


def _compute_auc(values: FloatArray, is_categorical: bool, bought: BoolArray) -> float:
    """Return the AUC of one column, in whichever direction is better."""
    is_missing = np.isnan(values)
    if is_categorical:
        candidate_scores = [_encode_response_rates(values, bought)]
    elif is_missing.any():
        # Missing values may be informative too, at either end of the ranking.
        candidate_scores = [np.where(is_missing, end, values) for end in (-np.inf, np.inf)]
    else:
        candidate_scores = [values]
    aucs = [GainCurve.from_scores(bought, scores).auc for scores in candidate_scores]
    return max(0.5 + abs(auc - 0.5) for auc in aucs)


def _encode_response_rates(values: FloatArray, bought: BoolArray) -> FloatArray:
    """Target encoding: replace each category code with that category's response rate."""
    codes = np.nan_to_num(values).astype(np.intp)
    is_rare = np.bincount(codes)[codes] < _MIN_CATEGORY_SIZE
    pooled_codes = np.where(is_rare, 0, codes + 1)
    response_rates = np.bincount(pooled_codes, bought) / np.bincount(pooled_codes).clip(1)
    return response_rates[pooled_codes]


def _detect_row_counter(column: pd.Series) -> str | None:
    """Return a reason if `column` only numbers the rows."""
    if column.dtype.kind not in "iuf":
        return None
    column = column.dropna()
    values = column.to_numpy(float)
    if len(values) < _MIN_COUNTER_LENGTH or not np.isfinite(values).all():
        return None
    # Unique integers that fill over half of their range, which allows for a filtered table.
    is_dense = np.ptp(values) < 2 * len(values)
    if not is_dense or (values % 1).any() or not pd.Index(values).is_unique:
        return None
    # A rank has the same values, but not in row order. An integer index keeps the file's row
    # order when pandas sorts or shuffles a table.
    orderings = [values]
    if column.index.dtype.kind in "iu":
        orderings.append(values[column.index.argsort()])
    if not any(map(_is_nearly_monotonic, orderings)):
        return None
    # In a file sorted by customer id or by rank, only the name tells those from a counter.
    name = str(column.name)
    if column_kinds.is_customer_id_name(name) or re.search(_RANK_NAME_PATTERN, name):
        return None
    return "It only numbers the rows of this file, so it says nothing about a new customer."


def _is_nearly_monotonic(values: FloatArray) -> bool:
    ascending_share = float(np.mean(np.diff(values) > 0))
    return max(ascending_share, 1 - ascending_share) >= _MIN_MONOTONIC_STEP_SHARE


def _detect_separation(values: FloatArray, is_categorical: bool, bought: BoolArray) -> str | None:
    """Return a reason if some values occur only for buyers, or only for non-buyers.

    Such a leak has a low AUC if it affects few rows.
    """
    is_present = ~np.isnan(values)
    if not is_present.any():
        return None
    base_rate = bought.mean()
    codes = pd.factorize(values[is_present])[0]
    row_counts = np.bincount(codes)
    buyer_counts = np.bincount(codes, bought[is_present])

    present_rows = row_counts.sum()
    present_buyers = buyer_counts.sum()
    if _is_buyers_only(present_rows, present_buyers, base_rate):
        return _describe_buyers(present_rows, present_buyers, "who have anything in it")
    if present_buyers == 0 and (1 - base_rate) ** present_rows < ALPHA:
        return (
            f"None of the {present_rows:,} customers who have anything in it bought, "
            f"{_LEAK_CONCLUSION}"
        )

    # The non-buyers' most frequent value is a placeholder, such as 0, "none" or 999.
    placeholder_code = (row_counts - buyer_counts).argmax()
    other_rows = present_rows - row_counts[placeholder_code]
    other_buyers = present_buyers - buyer_counts[placeholder_code]
    if _is_buyers_only(other_rows, other_buyers, base_rate):
        return _describe_buyers(other_rows, other_buyers, "who differ from its usual value")

    if is_categorical:
        is_buyers_only = _is_buyers_only(row_counts, buyer_counts, base_rate)
        if is_buyers_only.any():
            code = np.where(is_buyers_only, row_counts, 0).argmax()
            return _describe_buyers(row_counts[code], buyer_counts[code], "with one of its labels")
    return None


def _is_buyers_only(row_counts: Array, buyer_counts: Array, base_rate: float) -> Array:
    """Return whether nearly all of each group bought, and significantly more than `base_rate`."""
    rates = np.clip(buyer_counts / np.maximum(row_counts, 1), _EPSILON, 1 - _EPSILON)
    buyer_term = rates * np.log(rates / base_rate)
    non_buyer_term = (1 - rates) * np.log((1 - rates) / (1 - base_rate))
    # Chernoff bound: the p-value is at most exp(-row_count * Kullback-Leibler divergence).
    is_significant = row_counts * (buyer_term + non_buyer_term) > -np.log(ALPHA)
    return (rates >= max(_MIN_LEAK_RESPONSE_RATE, base_rate)) & is_significant


def _describe_buyers(row_count: int, buyer_count: int, condition: str) -> str:
    quantifier = "All" if buyer_count == row_count else "Nearly all"
    return f"{quantifier} of the {row_count:,} customers {condition} bought, {_LEAK_CONCLUSION}"


def _detect_high_auc(auc: float) -> str | None:
    """Return a reason if `auc` is suspiciously high for one column."""
    if auc < _SUSPICIOUS_AUC:
        return None
    finding = f"Alone, it tells a buyer from a non-buyer {format_share(round(auc, 2))} of the time"
    if auc >= _LEAK_AUC:
        return f"{finding}, {_LEAK_CONCLUSION}"
    return f"{finding}, which may be honest, but only if you knew it before you contacted them."
