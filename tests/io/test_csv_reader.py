import pytest

import liftlab as ll
from liftlab.validation.errors import InputError
from tests.io.builders import parse_csv


def test_runs_of_spaces_separate_columns():
    table = parse_csv(" id  cds  paid /  001 1   11.77 /  002 12 3.00").table
    assert table.to_numpy().tolist() == [["001", 1, 11.77], ["002", 12, 3]]


def test_quoted_cell_with_delimiters_and_line_breaks_round_trips(tmp_path):
    table = parse_csv('id,address,bought / 1,"Flat 2, 3 High St\nYork, YO1 1AA",0').table
    assert table.to_numpy().tolist() == [["1", "Flat 2, 3 High St\nYork, YO1 1AA", 0]]
    assert ll.read_customers(ll.save_list(table, tmp_path / "list.csv")).equals(table)


def test_cell_may_exceed_the_default_field_size_limit():
    long_text = "x" * 200_000
    assert parse_csv(f'a,b / "{long_text}",1').table["a"].tolist() == [long_text]


def test_truncated_last_row_is_an_error_and_not_a_footnote():
    with pytest.raises(InputError, match="Row 4 has 2 cells"):
        parse_csv("name,town,spent / Ann,York,10 / Bo,Hull,20 / Cy,Leeds")


@pytest.mark.parametrize(
    "template",
    ["email / {}", "E-mail address / {}", "{}", "Opt-outs /  / email / {} /  / Confidential"],
)
@pytest.mark.parametrize("addresses", [["a@x.test"], ["a@x.test", "b@x.test", "c@x.test"]])
def test_single_column_of_email_addresses_is_read(template, addresses):
    table = parse_csv(template.format(" / ".join(addresses))).table
    assert table.to_numpy().tolist() == [[address] for address in addresses]


def test_comma_in_the_footer_of_a_single_column_is_no_delimiter():
    text = "email / a@x.test / b@x.test / c@x.test /  / Opt-outs / Copyright Acme, Inc."
    assert parse_csv(text).table["email"].tolist() == ["a@x.test", "b@x.test", "c@x.test"]


def test_mistyped_first_address_is_not_the_header():
    table = parse_csv("Opt-outs / Email / bob.x.test / a@x.test / b@x.test").table
    assert table["Email"].tolist() == ["bob.x.test", "a@x.test", "b@x.test"]


def test_single_column_of_ids_is_read():
    assert parse_csv("id / 007 / 008").table["id"].tolist() == ["007", "008"]
