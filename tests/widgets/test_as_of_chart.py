import pandas as pd
import pytest

import liftlab as ll

# Ann and Bo buy in the outcome period. Eve's first order is in it, so she is never counted.
ORDERS = pd.DataFrame(
    [
        ("Ann", "2025-09-29"),
        ("Ann", "2025-10-20"),
        ("Bo", "2025-09-10"),
        ("Bo", "2025-10-05"),
        ("Cy", "2025-09-20"),
        ("Di", "2025-09-15"),
        ("Eve", "2025-10-06"),
    ],
    columns=["id", "day"],
).assign(paid=10)


@pytest.fixture
def chart():
    return ll.widgets.as_of(ORDERS, "id", "day", "paid", as_of="2025-09-30", until="2025-10-31")


@pytest.mark.parametrize(
    ("offset_days", "expected_buyers", "expected_auc", "expected_text"),
    [
        (0, "1", "0.500", "as of 2025-09-30"),  # ranking: Ann, Cy, Di, Bo
        (4, "1", "0.500", "seen 4 days"),
        (5, "2", "1.000", "as of 2025-10-05"),  # Bo, Ann, Cy, Di
        (-2, "0", "0.000", "2 days out of date"),  # Cy, Di, Bo, then Ann, who has no order yet
        (-20, "1.3", "0.750", "as of 2025-09-10"),  # Bo, then a tie of three
    ],
)
def test_offset_changes_the_ranking_but_not_the_outcome(
    chart, offset_days, expected_buyers, expected_auc, expected_text
):
    reading = chart.set(days=offset_days, depth=0.5)
    assert reading.rows[0] == ("Buyers", expected_buyers, "1")
    assert reading.rows[2] == ("AUC", expected_auc, "0.500")
    assert expected_text in reading.sentence


def test_offset_is_bounded_by_the_first_order_and_the_end_of_the_outcome_period(chart):
    with pytest.raises(ll.InputError, match="runs from −20 to 31"):
        chart.set(days=-21)
