import pandas as pd
import pytest

import liftlab as ll
from tests.io.builders import parse_csv


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("24-Jun-22", "2022-06-24"),
        ("Jun 24, 2022", "2022-06-24"),
        ("Friday, June 24th, 2022", "2022-06-24"),
        ("03JUN2022", "2022-06-03"),
        ("03-Jun-05", "2005-06-03"),
        ("2022/6/3", "2022-06-03"),
        ("20220603", "2022-06-03"),
        ("1/31/2025 2:30 PM", "2025-01-31 14:30"),
        ("2024-03-01 23:30:00 -0500", "2024-03-01 23:30"),
        ("2024-03-01T23:30:00.5Z", "2024-03-01 23:30:00.5"),
    ],
)
def test_date_formats_are_parsed(text, expected):
    file = parse_csv(f"n;date / 1;{text} / 2;")
    assert file.table["date"].tolist() == [pd.Timestamp(expected), pd.NaT]
    assert file.kinds["date"] == "date"
    assert file.raw_table["date"][0] == text


def test_one_unambiguous_date_sets_the_order_for_its_column():
    table = parse_csv("when,n / 31.01.2025,1 / 01.02.2025,2").table
    assert table["when"][1] == pd.Timestamp("2025-02-01")


def test_day_and_month_are_never_swapped_within_a_column():
    assert parse_csv("a,b / 13/01/2025,x / 01/13/2025,y").kinds["a"] == "label"


def test_two_digit_years_in_the_future_stay_text():
    file = parse_csv("born,n / 25/12/65,1 / 14/01/85,2")
    assert file.table["born"].tolist() == ["25/12/65", "14/01/85"]
    assert "'born' is left as text" in file.warnings[0]


@pytest.mark.parametrize(
    ("other_cell", "expected"),
    [
        ("45658.75", pd.Timestamp("2025-01-01 18:00")),
        ("31/01/2025", pd.Timestamp("2025-01-31")),
        ("20250131", pd.Timestamp("2025-01-31")),
        ("2024", pd.NaT),
        ("99999", pd.NaT),
    ],
)
def test_excel_serial_number_is_a_date_in_a_declared_column(tmp_path, other_cell, expected):
    path = tmp_path / "customers.csv"
    path.write_text(f"name,joined\nAnn,45658\nBo,{other_cell}\n")
    dates = ll.read_customers(path, kinds={"joined": "date"})["joined"]
    assert dates.tolist() == [pd.Timestamp("2025-01-01"), expected]
