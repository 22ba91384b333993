"""The campaign game in Chromium."""

import json

from playwright.sync_api import expect

from liftlab.calc.game.market import Market
from tests.browser.interactive_chart_page import format_dollars
from tests.browser.jupyterlab import (
    execute_command,
    open_notebook,
    requires_chromium,
    start_workbook,
)

BOARD_SELECTOR = "div.liftlab-game"
ATTEMPTS_SELECTOR = "table:has(caption:has-text('Your tries'))"
GAME_MIME_TYPE = "application/vnd.liftlab.game+json"
LESSON_NAME = "11_run_a_campaign.ipynb"
MARKET = Market.from_code("classcode")
# After a reload, JupyterLab renders a cell only once it enters the viewport.
SCROLL_TO_GAME_SCRIPT = """async () => {
    const notebook = jupyterapp.shell.currentWidget.content
    const isGame = cell => cell.model.sharedModel.getSource().includes("widgets.game")
    await notebook.scrollToItem(notebook.widgets.findIndex(isGame), "start")
}"""


def format_expected_profit(test_size, depth):
    """Compute the profit of mailing by recency, formatted as on the page."""
    untested = MARKET.customers.iloc[test_size:].sort_values("last", kind="stable").index
    mailed = untested[: round(depth * len(untested))]
    sale_count = MARKET.would_buy[:test_size].sum() + MARKET.would_buy[mailed].sum()
    return format_dollars(MARKET.margin * sale_count - 2 * test_size - len(mailed))


@requires_chromium
def test_attempts_persist_across_page_reload_and_kernel_restart(tmp_path):
    def click_button(name, text=None):
        # Until the button appears, the input is still that of the previous step.
        page.get_by_role("button", name=name).wait_for()
        if text:
            # No Enter: the click alone must commit the text.
            page.locator(f"{BOARD_SELECTOR} input").first.fill(text)
        page.get_by_role("button", name=name).click()

    def expect_row(label, expected_texts):
        cells = page.locator(f"{ATTEMPTS_SELECTOR} tr:has(th:text-is('{label}')) td")
        expect(cells).to_have_text(expected_texts)

    with start_workbook(tmp_path) as page:
        open_notebook(page, LESSON_NAME)
        execute_command(page, "notebook:run-all-cells")
        click_button("Run the test", "5%")
        expect(page.locator(BOARD_SELECTOR)).to_contain_text("⚠")
        assert not (tmp_path / "lessons" / "game_tries.json").exists()
        click_button("Run the test", "1,250")
        expect_row("Model", ["Not yet committed"])
        click_button("Commit and mail", "30,000")
        expect(page.locator(f"{BOARD_SELECTOR} > :last-child")).to_contain_text("Depth")
        expect(page.get_by_text(f"A sale earns ${MARKET.margin}.")).to_be_in_viewport()
        click_button("Commit and mail", "22.5%")
        expect_row("Your profit", [format_expected_profit(1_250, 0.225)])
        click_button("Play again")
        expect(page.locator(BOARD_SELECTOR)).to_contain_text("This test costs")
        click_button("Run the test", "100")
        expect_row("Customers tested", ["1,250", "100"])

        execute_command(page, "docmanager:save")
        page.reload()
        page.wait_for_function("window.jupyterapp")
        page.evaluate("async () => { await jupyterapp.restored }")
        execute_command(page, "docmanager:open", path=LESSON_NAME)
        page.get_by_role("heading", name="11. Run a campaign").wait_for()
        page.evaluate(SCROLL_TO_GAME_SCRIPT)
        expect_row("Your profit", [format_expected_profit(1_250, 0.225), "–"])

        open_notebook(page, LESSON_NAME)
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        execute_command(page, "notebook:run-all-cells")
        expect(page.locator(BOARD_SELECTOR)).to_contain_text("Your test of 100 customers")
        click_button("Commit and mail", "60%")
        expect_row(
            "Your profit", [format_expected_profit(1_250, 0.225), format_expected_profit(100, 0.6)]
        )
        expect(page.locator("[data-mime-type$=stderr], mjx-container")).to_have_count(0)
        execute_command(page, "docmanager:save")

    cells = json.loads((tmp_path / "lessons" / LESSON_NAME).read_bytes())["cells"]
    bundles = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    (record,) = (bundle[GAME_MIME_TYPE] for bundle in bundles if GAME_MIME_TYPE in bundle)
    fields = ("code", "number", "tested", "model", "depth")
    assert record["format"] == 1
    assert [[attempt[name] for name in fields] for attempt in record["tries"]] == [
        ["classcode", 1, 1_250, "Recency", 0.225],
        ["classcode", 2, 100, "Recency", 0.6],
    ]
