"""The offers chart in Chromium, on data simple enough to compute by hand."""

from tests.browser.interactive_chart_page import InteractiveChartPage
from tests.browser.jupyterlab import requires_chromium, run_cells, start_workbook

pytestmark = requires_chromium

# Half the customers earn $6 from a book, and the others $4 from a pen.
CELL_SOURCE = """
import liftlab as ll, pandas as pd
rows = pd.DataFrame({
    "reader": [1, 0] * 600,
    "offer": ["none", "none", "book", "book", "pen", "pen"] * 200,
    "earned": [0, 0, 6, 0, 0, 4] * 200,
})
model = ll.OfferModel.from_frame(rows[:900], "earned", ["reader"], offer="offer", control="none")
ll.widgets.offers(model.value(rows[900:], costs=1))
"""


def test_costs_update_the_chosen_offers_and_their_value(tmp_path):
    with start_workbook(tmp_path) as page:
        cells = run_cells(page, tmp_path, "offers.ipynb", [CELL_SOURCE])
        chart = InteractiveChartPage(cells.locator(".liftlab"))
        chart.expect_table_value("Personalised", "$4,000")
        chart.expect_text("Personalising pays. Against “book for all”, it earns $2,000 more")
        chart.type_text("Cost of book", "2.37")
        chart.expect_table_value("Personalised", "$3,315")
        chart.expect_table_value("book for all", "$630")
        chart.type_text("Cost of pen", "4.01")
        chart.expect_table_value("Given none", "50.0%")
        chart.type_text("Cost of book", "70")
        chart.expect_text("makes no offer to anyone")
        chart.click_button("Reset")
        chart.expect_table_value("Personalised", "$4,000")
