"""The as-of slider in Chromium, against pandas."""

from sklearn.metrics import roc_auc_score

import liftlab as ll
from tests.browser.interactive_chart_page import InteractiveChartPage
from tests.browser.jupyterlab import (
    drag_slider,
    requires_chromium,
    run_cells,
    start_workbook,
)

pytestmark = requires_chromium

CELL_SOURCE = """
import liftlab as ll
names = ("customer", "date", "amount")
ll.widgets.as_of(ll.datasets.orders(), *names, as_of="2025-09-30", until="2025-12-31")
"""


def format_expected_auc(as_of_date):
    """Compute the AUC of recency as of `as_of_date`, formatted as on the page."""
    orders = ll.datasets.orders().query("amount >= 0")
    dates = orders.groupby("customer")["date"]
    bought = (dates.max() > "2025-09-30")[dates.min() <= "2025-09-30"]
    last_order_dates = orders[orders["date"] <= as_of_date].groupby("customer")["date"].max()
    recency_ranks = last_order_dates.rank().reindex(bought.index, fill_value=0)
    return f"{roc_auc_score(bought, recency_ranks):.3f}"


def test_as_of_date_can_be_typed_dragged_and_reset(tmp_path):
    with start_workbook(tmp_path) as page:
        run_cells(page, tmp_path, "orders.ipynb", [CELL_SOURCE])
        chart = InteractiveChartPage(page.locator(".liftlab").first)
        label = "Move date by (days)"
        chart.expect_table_value("AUC", format_expected_auc("2025-09-30"))
        for text, as_of_date in ("-17", "2025-09-13"), ("33", "2025-11-02"):
            chart.type_text(label, text)
            chart.expect_text(as_of_date)
            chart.expect_table_value("AUC", format_expected_auc(as_of_date))
        chart.type_text(label, "200")
        chart.expect_text("runs from −92 to 92", "2025-11-02")
        chart.click_button("Reset")
        chart.expect_table_value("AUC", format_expected_auc("2025-09-30"))
        drag_slider(page, chart.widget, 1)
        chart.expect_text("seen 92 days")
