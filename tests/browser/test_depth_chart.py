"""The depth chart's toggle between buyers and money, in Chromium."""

from playwright.sync_api import expect

from tests.browser.interactive_chart_page import InteractiveChartPage
from tests.browser.jupyterlab import (
    requires_chromium,
    run_cells,
    start_workbook,
)

pytestmark = requires_chromium

CELL_SOURCE = """import liftlab as ll
curve = ll.GainCurve.from_scores([1, 0, 1, 0], [4, 3, 2, 1], value=[10, 0, 90, 0])
ll.widgets.depth(curve, 0.25)"""


def test_money_toggle_keeps_the_depth_and_redraws_the_axes(tmp_path):
    with start_workbook(tmp_path) as page:
        cells = run_cells(page, tmp_path, "money.ipynb", [CELL_SOURCE])
        chart = InteractiveChartPage(cells.locator(".liftlab"))
        chart.expect_text("50% of the buyers")
        background = chart.widget.locator("img")
        initial_source = background.get_attribute("src")
        chart.type_text("Depth", "62.5%")
        chart.click_button("Money")
        chart.expect_text("55% of the money")  # $10, and half of the third customer's $90
        expect(background).not_to_have_attribute("src", initial_source)
        chart.click_button("Reset")
        chart.expect_text("25% of customers hold 50% of the buyers")
