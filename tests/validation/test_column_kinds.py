from datetime import date
from decimal import Decimal

import pandas as pd
import pytest

from liftlab.validation.column_kinds import infer_column_kind, is_customer_id_name, is_id_name
from liftlab.validation.errors import InputError


@pytest.mark.parametrize(
    "name", ["Customer No", "Account number", "ID#", "customerID", "acctnum", "id"]
)
def test_customer_id_names(name):
    assert is_customer_id_name(name)
    assert is_id_name(name)


@pytest.mark.parametrize("name", ["zip", "Phone number", "postcode", "phone", "order_id"])
def test_other_id_names(name):
    assert is_id_name(name)
    assert not is_customer_id_name(name)


@pytest.mark.parametrize("name", ["sequence_number", "paid", "number_of_cds"])
def test_names_that_are_not_ids(name):
    assert not is_id_name(name)


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("zip_code", ["Urban", "Rural"], "label"),
        ("zip_code", [90210, 2134], "id"),
        ("has_phone", [0, 1, 1], "number"),
        ("valid_id", [0.0, 1.0, None], "number"),
        ("has_account_number", [True, False], "number"),
        ("phone", ["Yes", "No"], "label"),
        ("phone", [1, 2, 14], "number"),
        ("phone", ["iPhone", "Android"], "label"),
        ("phone", [2079460958, 0, 0], "id"),
        ("spent_by_phone", [1250.75, 310.25, 0], "number"),
        ("last_phone", [date(2024, 1, 1)], "date"),
        ("failed_id", [0, 0, 0, 1, 1, 2], "number"),
        ("store_id", [0, 1, 2, 0, 1, 2], "id"),
        ("postcode", ["N1 9GU", "SW1A 1AA"], "id"),
        ("income", [90210, 21340], "number"),
        ("Kunde", [f"K{number}" for number in range(30)], "id"),
        ("Kontakt", [f"u{number}@x.test" for number in range(30)], "id"),
        ("segment", ["A1", "B2"] * 15, "label"),
        ("x", [Decimal(1), None], "number"),
        ("x", [date(2024, 1, 1), None], "date"),
        ("x", pd.Categorical(["1", "2"]), "label"),
        ("x", ["18-25", "26-35", "65+"], "label"),
    ],
)
def test_kind_follows_from_name_and_values(name, values, expected):
    assert infer_column_kind(pd.Series(values, name=name)) == expected


@pytest.mark.parametrize(
    "values",
    [
        ["1", "2", "unknown"],
        [1, 2, "unknown"],
        ["0045", "0046"],
        ["45 zł", "5 zł"],
        ["01/02/2025", "03/04/2025"],
    ],
)
def test_text_that_resembles_numbers_or_dates_is_an_error(values):
    with pytest.raises(InputError, match="Column 'x' looks like"):
        infer_column_kind(pd.Series(values, name="x"))
