"""The cut-off slider in Chromium. Expected values are computed from the members' rows."""

from liftlab.datasets.wine import wine_club
from tests.browser.interactive_chart_page import format_dollars, run_lesson_charts
from tests.browser.jupyterlab import (
    requires_chromium,
    start_workbook,
)

pytestmark = requires_chromium


def test_cut_off_updates_confusion_matrix_roc_point_and_profit(tmp_path):
    members = wine_club()
    buyer_count = members["buyer"].sum()
    non_buyer_count = 10_000 - buyer_count
    with start_workbook(tmp_path) as page:
        (chart,) = run_lesson_charts(page, "13_cut_offs.ipynb", chart_count=1)
        for text, cut_off in ("12.3%", 0.123), ("0", 0), ("7.77", 0.0777):
            chart.type_text("Cut-off", text)
            mailed_outcomes = members["buyer"][members["chance"] >= cut_off]
            true_positives = mailed_outcomes.sum()
            false_positives = len(mailed_outcomes) - true_positives
            profit = 25 * true_positives - 3 * len(mailed_outcomes)
            chart.expect_table_value("Mailed", str(true_positives))
            chart.expect_table_value("Profit", format_dollars(profit))
            roc_point = (false_positives / non_buyer_count, true_positives / buyer_count)
            chart.assert_drawn("marker", roc_point)
        chart.type_text("Cut-off", "100%")
        chart.expect_text("No mailing, so no profit.")
        chart.click_button("Reset")
        chart.expect_table_value("Profit", "$351")
