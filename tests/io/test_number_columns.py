import pytest

from liftlab.validation.errors import InputError
from tests.io.builders import parse_csv


def test_decimal_option_resolves_an_ambiguous_number():
    assert parse_csv("a;b / 1.234;x", decimal=",").table["a"][0] == 1234


def test_point_is_decimal_in_a_comma_separated_file():
    assert parse_csv("a,b / 1.234,x").table["a"][0] == 1.234


def test_decimal_comma_in_one_column_does_not_rescale_another():
    table = parse_csv('id,stores,score / 1,"1,2",1.125 / 2,3,2.250').table
    assert table["score"].tolist() == [1.125, 2.25]


def test_comma_in_dollar_amounts_separates_thousands():
    assert parse_csv('name,paid / Ann,"$1,200" / Ben,$850').table["paid"].tolist() == [1200, 850]
    long_text = " / ".join(["name,paid", *["Ann,0"] * 200, 'Ben,"$1,200"'])
    assert parse_csv(long_text).table["paid"].sum() == 1200


@pytest.mark.parametrize(
    "text", ["name;paid / Ann;$1,200 / Ben;$850", 'name,paid / Ann,"€1,659" / Ben,€2']
)
def test_comma_is_ambiguous_with_semicolons_or_euros(text):
    with pytest.raises(InputError, match="a decimal or thousands"):
        parse_csv(text)


def test_accounting_dash_is_zero():
    table = parse_csv('paid,name / " $1,205.00 ",Ann /  $-   ,Bo').table
    assert table["paid"].tolist() == [1205, 0]


@pytest.mark.parametrize("codes", [["12E3", "15E2"], ["1234567890123456789", "1"]])
def test_numeric_codes_stay_text(codes):
    table = parse_csv(f"sku,name / {codes[0]},Ann / {codes[1]},Bo").table
    assert table["sku"].tolist() == codes
