"""The no-code wizard in Chromium, across a page reload and a kernel restart."""

from playwright.sync_api import expect

from tests.browser.jupyterlab import (
    execute_command,
    open_notebook,
    requires_chromium,
    run_cells,
    start_workbook,
)
from tests.browser.wizard_page import WIZARD_CELLS, WizardPage
from tests.widgets.wizard.sample_data import CUSTOMERS

pytestmark = requires_chromium


def test_answers_survive_a_reload_and_a_restart(tmp_path):
    with start_workbook(tmp_path) as page:
        CUSTOMERS.to_csv(tmp_path / "lessons" / "past.csv", index=False)
        run_cells(page, tmp_path, "wizard.ipynb", WIZARD_CELLS)
        wizard = WizardPage(page)
        wizard.open_file("past.csv", picker_index=0)
        wizard.select_option("Outcome", "buyer")
        wizard.select_option("Is it a fair sample?", "Yes")
        wizard.select_option("Score", "last")
        wizard.select_option("Score: order", "Low")
        wizard.click_button("Budget")
        wizard.type_text("Budget, in mailings", "123")
        wizard.expect_text("best 123 customers")

        execute_command(page, "docmanager:save")
        page.reload()
        page.wait_for_function("window.jupyterapp?.shell.currentWidget?.context")
        open_notebook(page, "wizard.ipynb")
        execute_command(page, "notebook:run-all-cells")
        wizard.expect_text("Your earlier answers for past.csv", "best 123 customers")
        wizard.type_text("Budget, in mailings", "321")
        wizard.expect_text("best 321 customers")

        execute_command(page, "notebook:clear-all-cell-outputs")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        open_notebook(page, "wizard.ipynb")
        execute_command(page, "notebook:run-all-cells")
        wizard.expect_text("Your earlier answers for past.csv", "best 321 customers")

        wizard.click_button("Start afresh")
        expect(wizard.widget).not_to_contain_text("past.csv has")
        expect(page.locator("[data-mime-type$=stderr]")).to_have_count(0)
