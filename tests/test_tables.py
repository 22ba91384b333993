import pandas as pd
import pytest

import liftlab as ll
from liftlab.course.case_studies import load_bookbinders_curve

RECENCY_CURVE = load_bookbinders_curve("recency")


def test_values_are_rounded_only_for_display():
    table = ll.show(RECENCY_CURVE.table(), total=True)
    expected_cells = ["7,424", "11,172", "22.3%", "1,058", "1,728", "14.25%", "158"]
    assert table.cells.loc[2].tolist()[:7] == expected_cells
    assert table.cells.loc["Total", "Response rate"] == "9.04%"
    assert table.data.loc[2, "response_rate"] == 1058 / 7424


def test_title_reports_truncation_and_simulated_data():
    customers = ll.datasets.uplift_test().head(3_000)
    assert ll.show(customers).title == "(the first 60 of 3,000 rows) (simulated data)"


def test_small_values_keep_two_significant_digits():
    table = ll.show(pd.DataFrame({"probability": [0.00021, 0.00004], "score": [0.5, 0.0001]}))
    assert table.cells.to_numpy().tolist() == [["0.00021", "0.500"], ["0.00004", "0.000"]]


def test_text_column_has_no_total_and_cannot_be_a_percentage():
    frame = pd.DataFrame({"customers": ["Ann", "Bo"], "buyers": [1, 2]})
    assert ll.show(frame, total=True).cells.loc["Total"].tolist() == ["", "3"]
    with pytest.raises(ll.InputError, match="'customers' contains text"):
        ll.show(frame, percent=["customers"])


def test_negative_money_does_not_wrap_in_a_wide_table():
    table = ll.show(ll.Campaign(RECENCY_CURVE, cost=0.5, margin=6).table())
    assert '<td style="white-space:nowrap">−$1,759</td>' in table.to_html()


def test_user_text_is_escaped():
    markup = r"<b>$\oops$</b>"
    table_html = ll.show(pd.DataFrame({markup: [markup]}, index=[markup]), markup).to_html()
    assert "<b>" not in table_html
    assert table_html.count("&lt;b&gt;") == 4
