"""Validation of the table and the column names that a model is given."""

from collections.abc import Hashable, Iterable
from typing import Any

import pandas as pd

from liftlab.validation import columns
from liftlab.validation.errors import InputError


def check_customer_table(customers: pd.DataFrame, *column_names: Hashable) -> None:
    """Raise InputError unless `customers` is a DataFrame with these columns and some rows."""
    columns.require_dataframe(customers)
    columns.require_columns(customers.columns, *column_names)
    if customers.empty:
        raise InputError(columns.NO_ROWS_MESSAGE)


def check_predictor_names(
    customers: pd.DataFrame, outcome: str, predictors: Iterable[str]
) -> list[str]:
    """Return `predictors` as a list of columns of `customers` that excludes `outcome`."""
    is_collection = isinstance(predictors, Iterable) and not isinstance(predictors, str)
    names: list[Any] = list(predictors) if is_collection else [predictors]
    columns.require_dataframe(customers)
    columns.require_columns(customers.columns, outcome, *names)
    if outcome in names:
        raise InputError(
            f"{outcome!r} is the outcome, so it cannot be a predictor too.",
            hint="Remove it from predictors.",
        )
    return names
