import pandas as pd
import pytest

from liftlab import InputError, normalize_ids


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_spaces_are_stripped_and_only_email_addresses_are_lowercased(dtype):
    ids = pd.Series([" Ann@Shop.example\xa0", "aB1 ", "Ab1", "007"], [5, 3, 3, 1], dtype, "id")
    normalized = normalize_ids(ids)
    assert normalized.tolist() == ["ann@shop.example", "aB1", "Ab1", "007"]
    assert normalized.index.equals(ids.index)
    assert normalized.name == "id"


def test_blanks_and_missing_labels_are_missing():
    assert normalize_ids(pd.Series(["", "  ", "NULL", " n/a", None])).isna().all()


@pytest.mark.parametrize("values", [[2**60, 2**60 + 1], [1.5, None], [b"\xff", b"\xfe"]])
def test_numeric_and_binary_ids_are_unchanged(values):
    assert normalize_ids(pd.Series(values)).equals(pd.Series(values))


def test_names_that_resemble_missing_labels_are_present():
    ids = pd.Series(["Nat", "Nan", "Na", "NaT", "NaN", "nan", "NA"])
    assert normalize_ids(ids).dropna().tolist() == ["Nat", "Nan", "Na"]


def test_list_is_rejected():
    with pytest.raises(InputError, match="its type is list"):
        normalize_ids(["a@x.test"])
