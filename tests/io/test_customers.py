import gzip

import pandas as pd
import pytest

import liftlab as ll
from liftlab.io import size_limit
from liftlab.validation.errors import InputError
from tests.io.builders import CLEAN_CSV, EXPECTED_COLUMNS, GERMAN_CSV, build_workbook, parse_csv

FORMAT_VARIANTS = {
    "clean": CLEAN_CSV,
    "semicolons": GERMAN_CSV,
    "thousands": GERMAN_CSV.replace("1251,46", "1.251,46 €"),
    "tabs": CLEAN_CSV.replace(",", "\t"),
    "windows": CLEAN_CSV.replace("\n", "\r\n").encode("cp1252"),
    "byte-order mark": CLEAN_CSV.encode("utf-8-sig"),
    "utf-16": CLEAN_CSV.replace(",", "\t").encode("utf-16"),
    "empty rows": CLEAN_CSV.replace("\n", "\n\n,,,,\n  \n"),
    "spaces": CLEAN_CSV.replace(",", " , "),
    "case": CLEAN_CSV.replace("yes", "YES").replace("no\n", "No\n"),
    "percent": CLEAN_CSV.replace("0.33", "33%").replace("0.07", "7 %").replace("0.35", "35%"),
    "dollars": CLEAN_CSV.replace("1251.46", '"$1,251.46"').replace("-20.5", "($20.50)"),
    "full width": CLEAN_CSV.replace("488.16", "４８８．１６"),
}
EXTRA_ROW_VARIANTS = {
    "title": "Customers, spring, final\nExported:,today\n\n" + CLEAN_CSV,
    "padded title": "Customers;;;;\n;;;;\n" + GERMAN_CSV,
    "sep declaration": "sep=;\n" + GERMAN_CSV,
    "totals": CLEAN_CSV + "Total,,1719.12,,\n",
    "full totals": CLEAN_CSV + "Total,3,1719.12,0.75,1\n",
    "subtotals": CLEAN_CSV.replace("00111", "Subtotal,,1739.62,,\n00111"),
    "units": CLEAN_CSV.replace("bought\n", "bought\n,,(EUR),%,\n"),
    "repeated header": CLEAN_CSV.replace("00111", CLEAN_CSV.splitlines()[0] + "\n00111"),
}


@pytest.mark.parametrize("variant", FORMAT_VARIANTS)
def test_format_variants_give_the_same_table(read_content, variant, capsys):
    assert read_content(FORMAT_VARIANTS[variant]).to_dict("list") == EXPECTED_COLUMNS
    assert "Left out" not in capsys.readouterr().out


@pytest.mark.parametrize("variant", EXTRA_ROW_VARIANTS)
def test_extra_rows_are_dropped_with_a_warning(read_content, variant, capsys):
    assert read_content(EXTRA_ROW_VARIANTS[variant]).to_dict("list") == EXPECTED_COLUMNS
    assert "Left out" in capsys.readouterr().out


def test_gzipped_csv_is_read(read_content):
    table = read_content(gzip.compress(GERMAN_CSV.encode()), "customers.csv.gz")
    assert table.to_dict("list") == EXPECTED_COLUMNS


def test_named_parquet_index_becomes_a_column(read_content):
    data = pd.DataFrame(EXPECTED_COLUMNS).set_index("customer_id").to_parquet()
    assert read_content(data, "customers.parquet").to_dict("list") == EXPECTED_COLUMNS


@pytest.mark.parametrize(
    ("text", "option", "value", "expected_first_cell"),
    [
        ("a,b / 01/02/2025,x", "day_first", True, pd.Timestamp("2025-02-01")),
        ("a,b / 01/02/2025,x", "day_first", False, pd.Timestamp("2025-01-02")),
        ("a;b / 1.125;1,2", "decimal", ".", 1.125),
        ("a\tb / 1.125\t1,2", "decimal", ",", 1125),
        ("Score, model;Umsatz, EUR / 0,5;12,50", "delimiter", ";", 0.5),
        ('name town / "Ann Lee"  York', "delimiter", " ", "Ann Lee"),
        ("C001,ann@x.test,Leeds,12,yes / C002,bo@x.test,York,3,no", "header", 0, "C001"),
        ("Ann,ann@x.test / Bo,bo@x.test", "header", 0, "Ann"),
        ("2001,Ann / 2002,Bo", "header", 0, 2001),
        ("name,1,2 / Ann,5,6", "header", 1, "Ann"),
    ],
)
def test_ambiguity_error_names_the_option_that_resolves_it(
    text, option, value, expected_first_cell
):
    with pytest.raises(InputError) as raised:
        parse_csv(text)
    assert raised.value.error_code == option
    assert value in raised.value.choices
    assert parse_csv(text, **{option: value}).table.iloc[0, 0] == expected_first_cell


@pytest.mark.parametrize(
    ("content", "file_name", "expected_message"),
    [
        ("a;b\n1.234;x\n", "c.csv", "column 'a', '1.234' could be a decimal or thousands"),
        ("a;b\n1.5;x\n2,5;y\n", "c.csv", "'a' mixes decimal points"),
        ("a,b\n12%,x\n0.3,y\n", "c.csv", "'a' mixes per cent"),
        ("a,b\n12%,x\n0e0,y\n", "c.csv", "'a' cannot be read as numbers"),
        ("a,b\n$1,x\n€2,y\n", "c.csv", "'a' mixes currencies"),
        ("a,a\n1,2\n", "c.csv", "Two columns are called 'a'"),
        (CLEAN_CSV.replace("1251", "1,251"), "c.csv", "Row 3 has 6 cells"),
        (CLEAN_CSV.replace("0.33,no", '0.33,"no'), "c.csv", "quote"),
        (CLEAN_CSV.split("\n", 1)[1], "c.csv", "should name the columns"),
        ("id,,\n1,a,x\n2,b,y\n3,c,z\n", "c.csv", "should name the columns"),
        ("a,b\n", "c.csv", "no customers"),
        ("", "c.csv", "empty"),
        (b"\0\x81\x02" * 9, "c.csv", "not text"),
        (CLEAN_CSV, "c.csv.gz", "cannot be decompressed"),
        (CLEAN_CSV, "c.xlsx", "workbook"),
        (CLEAN_CSV, "c.parquet", "Parquet"),
        (CLEAN_CSV, "c.pdf", "not a CSV"),
    ],
)
def test_errors_name_the_cause(read_content, content, file_name, expected_message):
    with pytest.raises(InputError, match=expected_message):
        read_content(content, file_name)


@pytest.mark.parametrize(
    ("option", "value"),
    [("decimal", ";"), ("delimiter", ";;"), ("day_first", "yes"), ("header", -1), ("kinds", "id")],
)
def test_invalid_option_is_named_with_its_value(option, value):
    with pytest.raises(InputError) as raised:
        parse_csv(CLEAN_CSV, **{option: value})
    assert option in raised.value.message
    assert repr(value) in raised.value.message


def test_size_limit_applies_on_disk_and_after_decompression(read_content, monkeypatch):
    monkeypatch.setattr(size_limit, "MAX_FILE_BYTES", 500)
    data = CLEAN_CSV.encode() * 9
    with pytest.raises(InputError, match="holds more than"):
        read_content(data)
    with pytest.raises(InputError, match="holds more than"):
        read_content(gzip.compress(data), "customers.csv.gz")


def test_error_messages_contain_no_python(read_content, tmp_path, monkeypatch):
    workbook = build_workbook([["x", None], [None, "x"]])
    workbook.copy_worksheet(workbook.active)
    path = tmp_path / "customers.xlsx"
    workbook.save(path)
    monkeypatch.setattr(size_limit, "MAX_FILE_BYTES", 50_000)
    for expected_code, expected_choices, call in [
        ("missing", [], lambda: ll.GainCurve.from_scores([1, None], [2, 1])),
        ("positive", ["a", "b"], lambda: ll.GainCurve.from_scores(["b", "a"], [2, 1])),
        ("encoding", [], lambda: read_content(b"\x81,b")),
        ("decimal", [".", ","], lambda: read_content("a;b\n1.234;x\n")),
        ("sheet", ["Sheet", "Sheet Copy"], lambda: ll.read_customers(path)),
        ("overwrite", [], lambda: ll.save_list(pd.DataFrame(EXPECTED_COLUMNS), path)),
        ("too large", [], lambda: read_content(CLEAN_CSV * 500)),
    ]:
        with pytest.raises(InputError) as raised:
            call()
        error = raised.value
        assert error.error_code == expected_code
        assert list(error.choices) == expected_choices
        assert not any(code in error.message for code in ("=", "()", "GainCurve"))
