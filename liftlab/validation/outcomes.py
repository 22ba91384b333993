"""Convert outcome and treatment labels to booleans. The positive label is never guessed."""

import re
from collections.abc import Sequence
from decimal import Decimal
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from liftlab.formats import format_list
from liftlab.validation import arguments, column_rules, columns, number_parser
from liftlab.validation.columns import BoolArray, Column
from liftlab.validation.errors import InputError

MORE_THAN_0 = "more than 0"  # the value of `positive` for a column of orders or of money spent
MISSING_LABELS = ("", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "<na>", "nat", *"-–—?.")

_NORMALIZED_MISSING = ""
_NORMALIZED_LABELS: dict[str, object] = {
    **dict.fromkeys(["yes", "y", "true", "1", "1.0"], 1),
    **dict.fromkeys(["no", "n", "false", "0", "0.0"], 0),
    **dict.fromkeys(MISSING_LABELS, _NORMALIZED_MISSING),
}
_MISSING_CODE = -1  # as in `pandas.factorize`


def who_bought(outcome: Column, *, positive: object = None) -> pd.Series:
    """Convert a column that says who bought to 1 and 0, and keep missing values missing.

    Parameters
    ----------
    outcome : array-like
        The column. 1, True, "yes" and "Y" mean bought. Blanks, "n/a", "NULL" and similar
        values are missing.
    positive : label or list of labels, optional
        The label that means bought, if it is another. For a column of orders or of money spent,
        write "more than 0".

    Returns
    -------
    pandas.Series
        1.0, 0.0 and NaN (missing), with the row labels of `outcome`. If a missing value means
        "did not buy", add `.fillna(0)`.

    Examples
    --------
    >>> ll.who_bought(["x", "", "x"], positive="x").fillna(0).tolist()
    [1.0, 0.0, 1.0]
    >>> ll.who_bought([0, 3, 1], positive="more than 0").tolist()
    [0.0, 1.0, 1.0]
    """
    (values,) = columns.check_aligned_columns(outcome=outcome)
    column = pd.Series(values)
    codes, labels = _factorize_labels(column, "outcome")
    is_positive = classify_labels(labels, positive) if labels else []
    value_by_code = np.array([*is_positive, np.nan])  # `_MISSING_CODE` selects the last item
    result = pd.Series(value_by_code[codes], index=column.index, name=column.name)
    if columns.is_simulated(outcome):
        result.attrs["simulated"] = True
    return result


def to_positive_mask(
    values: Any, positive: object = None, name: str = "outcome", parameter_name: str = "positive"
) -> BoolArray:
    """Return a mask of the rows whose label is positive. No label may be missing.

    Error messages call the column `name`, and the caller's `positive` parameter `parameter_name`.
    """
    if values is None:
        raise InputError(f"The {name} is None.", hint="Pass a column with one entry per customer.")
    if columns.has_numeric_numpy_dtype(values):
        mask = _mask_numeric_labels(np.asarray(values), positive)
        if mask is not None:
            return mask
    codes, labels = _factorize_labels(values, name)
    if codes.min() == _MISSING_CODE:
        raise column_rules.make_missing_error(name, int((codes == _MISSING_CODE).sum()))
    return np.array(classify_labels(labels, positive, name, parameter_name))[codes]


def classify_labels(
    labels: Sequence[object],
    positive: object,
    name: str = "outcome",
    parameter_name: str = "positive",
) -> list[bool]:
    """Return whether each of a column's distinct `labels` is positive."""
    normalized = [normalize_label(label) for label in labels]
    numbers = _parse_numeric_labels(normalized)
    if is_more_than_0(positive) and numbers is not None:
        return [number > 0 for number in numbers]

    choices = sorted(map(_normalize_number, labels), key=str)
    labels_text = format_list(choices)
    if name == "outcome" and numbers is not None and _may_be_amounts(numbers, positive):
        raise InputError(
            f"The outcome has the numbers {labels_text}. They may be orders or money spent, and "
            "then everyone with more than 0 bought.",
            error_code="positive",
            hint=f'If so, write positive="{MORE_THAN_0}". If they are codes, list those that mean '
            "bought, as in positive=[1].",
            choices=[MORE_THAN_0, *choices],
        )
    if positive is None:
        if set(normalized) <= {0, 1}:
            return [label == 1 for label in normalized]
        raise InputError(
            f"The {name} has the labels {labels_text}. Only 1/0, True/False, yes/no and Y/N are "
            "recognised automatically.",
            error_code="positive",
            hint=f"Specify the label that means yes with {parameter_name}=…, "
            "or check that this is the right column.",
            choices=choices,
        )

    positive_labels = positive if isinstance(positive, list) else [positive]
    for label in positive_labels:
        if normalize_label(label) not in normalized:
            raise InputError(
                f"The label {label!r} never occurs in the {name}. It has {labels_text}.",
                error_code="positive",
                hint=f"Pass one of those as {parameter_name}=….",
                choices=choices,
            )
    normalized_positives = set(map(normalize_label, positive_labels))
    return [label in normalized_positives for label in normalized]


def normalize_label(label: object) -> object:
    """Return a label's canonical form: 1 for yes, 0 for no, "" for missing, or casefolded text."""
    text = _casefold_label(label)
    return _NORMALIZED_LABELS.get(text, text)


def is_missing_label(label: object) -> bool:
    return normalize_label(label) == _NORMALIZED_MISSING


def is_more_than_0(positive: object) -> bool:
    """Return whether `positive` is `MORE_THAN_0`, in any letter case."""
    return isinstance(positive, str) and _casefold_label(positive) == MORE_THAN_0


def _mask_numeric_labels(array: NDArray[Any], positive: object) -> BoolArray | None:
    """Fast path that avoids factorizing. Return None if `array` needs the general path."""
    if is_more_than_0(positive) and np.isfinite(array).all():
        return array > 0
    if positive is not None:
        return None
    if array.dtype.kind == "b":
        return array
    is_one = array == 1
    is_binary = np.count_nonzero(is_one) == np.count_nonzero(array)
    return is_one if is_binary else None


def _may_be_amounts(numbers: list[float], positive: object) -> bool:
    """Return whether numeric labels could be amounts, and `positive` does not rule that out.

    With order counts 0, 1 and 2, `positive=1` would silently treat repeat buyers as non-buyers.
    A list states that the labels are codes.
    """
    if len(set(numbers)) <= 2 or isinstance(positive, list):
        return False
    if positive is None:
        return True
    parsed = _parse_numeric_labels([normalize_label(positive)])
    return parsed is not None and parsed[0] > 0 and parsed[0] in numbers


def _factorize_labels(values: Any, name: str) -> tuple[NDArray[np.intp], list[object]]:
    """Like `pandas.factorize`, but every spelling of a missing value gets `_MISSING_CODE`."""
    # The groups of an experiment, unlike outcomes, may be labelled with dates or with "none".
    is_outcome = name == "outcome"
    if is_outcome:
        column_rules.require_role(columns.infer_content_type(values), "outcome", name)
    codes, distinct_values = pd.factorize(values)

    labels: list[object] = []
    new_codes = []
    for label in distinct_values.tolist():
        if is_missing_label(label) and (is_outcome or _casefold_label(label) != "none"):
            new_codes.append(_MISSING_CODE)
        else:
            new_codes.append(len(labels))
            labels.append(label)
    new_codes.append(_MISSING_CODE)  # selected by the rows that pandas found missing
    return np.array(new_codes, dtype=np.intp)[codes], labels


def _parse_numeric_labels(normalized_labels: Sequence[object]) -> list[float] | None:
    """Return the labels as floats, or None if any of them is not a number."""
    texts = [str(label) for label in normalized_labels]
    if all(re.match(number_parser.FLOAT_PATTERN, text) for text in texts):
        return [float(text) for text in texts]
    return None


def _casefold_label(label: object) -> str:
    if isinstance(label, Number | np.bool_):
        if isinstance(label, int):
            arguments.to_float(label, "A label")  # the format below converts to a float
        label = f"{_normalize_number(label):.17g}"  # 17 digits distinguish any two floats
    return str(label).strip().casefold()


def _normalize_number(label: object) -> object:
    """Convert a database's Decimal("1.00") to 1.0, and -0.0 to 0.0."""
    return float(label) + 0.0 if isinstance(label, Decimal | float) else label
