import pytest

from tests.io.builders import parse_csv

TWO_CUSTOMERS = "name,town,spent / Ann,York,10 / Bo,Hull,20"


@pytest.mark.parametrize(
    "footer",
    [
        "East Total,,30",
        "Total (2 customers),,30",
        "Total (2 customers)",
        "East,Total,30",
        "Sum,,30",
        ",,30",
        "Source: CRM export,,",
        " / Source: CRM export",
        "© 2025 Acme, Inc.",
        "Figures are shown before tax and returns,, / All rights reserved,,",
    ],
)
def test_totals_and_footnotes_are_dropped(footer):
    file = parse_csv(f"{TWO_CUSTOMERS} / {footer}")
    assert len(file.table) == len(file.raw_table) == 2
    assert any("Left out" in warning for warning in file.warnings)


@pytest.mark.parametrize(
    "row",
    [",,12", "Sum,,12", "Sum,Leeds,", "Total Wine,,12", "Total,Paris,12", "Maria de la Cruz,,"],
)
def test_customers_that_resemble_footers_are_kept(row):
    file = parse_csv(f"{TWO_CUSTOMERS} / {row}")
    assert len(file.table) == len(file.raw_table) == 3
    assert not any("Left out" in warning for warning in file.warnings)


def test_subtotals_as_wide_as_the_table_are_dropped():
    table = parse_csv("id,n / 1,5 / East Total,5 / 2,7 / West Total,7 / Grand Total,12").table
    assert table["n"].tolist() == [5, 7]
