import re

import pandas as pd
import pytest

import liftlab as ll
from liftlab.io.customers import parse_customer_file
from liftlab.validation.errors import InputError
from tests.io.builders import GERMAN_CSV, parse_csv


@pytest.mark.parametrize("file_format", ["csv", "parquet"])
def test_declared_kinds_override_inference(file_format):
    text = "a,b,c,d,e / 0045,45 kg,1,24-Jun-65,7 / unknown,5 kg,2,never,8"
    kinds = {"a": "number", "b": "number", "c": "label", "d": "date", "e": "id"}
    if file_format == "csv":
        file = parse_csv(text, kinds=kinds)
    else:
        file = parse_customer_file(
            "customers.parquet", parse_csv(text).raw_table.to_parquet(), kinds=kinds
        )
    assert file.table.iloc[0].tolist() == [45, 45, "1", pd.Timestamp("1965-06-24"), "7"]
    assert file.table.iloc[1].isna().tolist() == [True, False, False, True, False]
    assert file.kinds == kinds
    assert file.table["c"].dtype == "category"
    assert [re.findall(r"'(\w)', 1 cell", warning) for warning in file.warnings] == [["a"], ["d"]]


def test_declared_column_must_exist():
    with pytest.raises(InputError, match="no column 'z'") as raised:
        parse_csv("a,b / 1,2", kinds={"z": "id"})
    assert raised.value.error_code == "kind"


def test_declared_id_is_not_parsed_as_a_date():
    table = parse_csv("day,n / 01/02/2025,1 / 03/04/2025,2", kinds={"day": "id"}).table
    assert table["day"][0] == "01/02/2025"


def test_na_is_missing_among_numbers_but_not_among_labels():
    table = parse_csv("country,n / NA,1 / NL,NA").table
    assert table["country"][0] == "NA"
    assert pd.isna(table["n"][1])


@pytest.mark.parametrize(
    ("last_cell", "expected_kind", "expected_value"),
    [("007", "id", "007"), ("inf", "label", "inf"), (" 2.5 ", "number", 2.5), ("$3", "number", 3)],
)
def test_last_cell_of_a_long_column_affects_its_kind(last_cell, expected_kind, expected_value):
    file = parse_csv(" / ".join(["name,size", *["Ann,1.5"] * 500, f"Ben,{last_cell}"]))
    assert file.kinds["size"] == expected_kind
    assert file.table["size"].iloc[-1] == expected_value


def test_long_file_is_parsed_like_a_short_one(read_content):
    text = GERMAN_CSV.replace("1251,46", "1.251,46 €") + "00148;;n/a;;\n"
    header, rows = text.split("\n", 1)
    repeat_count = 6_000  # enough rows for the columns to be dictionary-encoded
    expected = pd.concat([read_content(text)] * repeat_count, ignore_index=True)
    pd.testing.assert_frame_equal(read_content(f"{header}\n{rows * repeat_count}"), expected)


def test_table_is_writable():
    table = parse_csv("name,n / Ann,1.5 / Bo,2").table
    table.loc[0, "n"] = 3
    assert table["n"].tolist() == [3, 2]


def test_flags_and_counts_with_id_names_are_not_read_as_ids(tmp_path):
    path = tmp_path / "customers.csv"
    path.write_text("zip,has_phone,valid_id,phone,by_phone\n90210,1,0,Yes,3\n10001,0,1,No,12\n")
    assert ll.read_customers(path).iloc[0].tolist() == ["90210", 1, 0, "yes", 3]
