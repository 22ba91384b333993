"""Normalizes a student's answer to text or numbers that can be stored and graded."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real

import numpy as np
import pandas as pd

from liftlab.calc.campaigns.plan import Plan
from liftlab.tables import Table
from liftlab.validation.errors import InputError

# None means that the question was not attempted.
Answer = str | float | list[str | float] | None
UNREADABLE_ANSWER = "(unreadable)"  # recorded instead of an answer that cannot be normalized

# Answers are stored in the notebook, so their size is limited.
MAX_COLUMN_LENGTH = 200
MAX_TEXT_LENGTH = 5000
MAX_COLUMN_ITEM_LENGTH = 60


class UnreadableAnswerError(InputError):
    """The answer's format does not fit the question, so it is neither correct nor incorrect."""


@dataclass(frozen=True)
class CellFailure:
    """Passed instead of the answer when an answer cell raised an exception."""

    message: str


def normalize_answer(*arguments: object) -> Answer:
    """Convert the arguments of `check` or `record` to an `Answer`.

    A number typed with commas, as in `check(1, 3,800)`, arrives as several arguments.
    Raises `UnreadableAnswerError` if the value cannot be stored.
    """
    if not arguments:
        return None
    answer = arguments[0] if len(arguments) == 1 else arguments
    if answer is None or answer is Ellipsis:
        return None
    if isinstance(answer, CellFailure):
        raise UnreadableAnswerError(answer.message)
    if isinstance(answer, str):
        return _normalize_text(answer)
    if isinstance(answer, tuple) and _is_comma_separated_number(answer):
        return _join_digit_groups(answer)
    if isinstance(answer, Table):
        answer = _get_only_column(answer.data, example='ll.show(table["lift"])')
    elif isinstance(answer, pd.DataFrame):
        answer = _get_only_column(answer, example='table["lift"]')
    elif isinstance(answer, np.ndarray):
        answer = answer.ravel()
    if not isinstance(answer, list | tuple | range | np.ndarray | pd.Series | pd.Index):
        return _convert_to_float(answer)

    if not 0 < len(answer) <= MAX_COLUMN_LENGTH:
        raise UnreadableAnswerError(
            f"That has {len(answer):,} entries, which is not what is asked for."
        )
    items = [
        item[:MAX_COLUMN_ITEM_LENGTH] if isinstance(item, str) else _convert_to_float(item)
        for item in answer
    ]
    return items[0] if len(items) == 1 else items


def _normalize_text(text: str) -> str | None:
    if len(text) > MAX_TEXT_LENGTH:
        raise UnreadableAnswerError(
            f"That is too long. Keep it under {MAX_TEXT_LENGTH:,} characters."
        )
    is_placeholder = not text.strip(" .…\n")
    return None if is_placeholder else text.strip()


def _get_only_column(frame: pd.DataFrame, example: str) -> pd.Series:
    if frame.shape[1] != 1:
        raise UnreadableAnswerError(f"That is a whole table. Pick one column, as in {example}.")
    return frame.iloc[:, 0]


def _is_comma_separated_number(items: tuple[object, ...]) -> bool:
    """Python parses 54,000 as the tuple (54, 0), and 8,33 as (8, 33)."""
    return (
        len(items) in (2, 3)
        and type(items[0]) is int
        and all(type(item) in (int, float) for item in items)
    )


def _join_digit_groups(items: tuple[object, ...]) -> str:
    first_group, *other_groups = map(str, items)
    return ",".join([first_group, *("000" if group == "0" else group for group in other_groups)])


def _convert_to_float(value: object) -> float:
    if isinstance(value, Real | Decimal) and not isinstance(value, bool):
        with suppress(OverflowError):
            if math.isfinite(value):
                return float(value)
        raise UnreadableAnswerError(
            "That is missing or infinite. Look for a division by zero, or 20% written as 20."
        )
    if isinstance(value, Plan):
        raise UnreadableAnswerError(
            "That is a whole plan. Pick one figure from it, as in plan.buyers."
        )
    if hasattr(value, "estimate"):
        raise UnreadableAnswerError(
            "That is a difference with its interval. Add .estimate for the number."
        )
    if callable(value):
        raise UnreadableAnswerError(
            "That is a function, not its result. Add brackets, as in .sum()."
        )
    if isinstance(value, Mapping):
        description = "a dictionary"
    else:
        description = f"a value of type {type(value).__name__}"
    raise UnreadableAnswerError(
        f"That is {description}. Give a number, a column, or a letter in quotes."
    )
