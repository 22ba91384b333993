"""The no-code wizard in Chromium, with revised inputs and kernel latency."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import liftlab as ll
from tests.browser.jupyterlab import (
    add_kernel_latency,
    requires_chromium,
    run_cells,
    start_workbook,
)
from tests.browser.wizard_page import WIZARD_CELLS, WizardPage

pytestmark = requires_chromium


def test_uploaded_file_produces_a_downloadable_list_and_report(tmp_path):
    rows = ll.datasets.bookbinders()  # Simulated, with the case study's counts.
    rows = rows.assign(customer_id=rows.pop("customer").map("{:06}".format))
    training_path = tmp_path / "past.csv"
    rows.assign(note="x" * 220).to_csv(training_path, index=False)
    assert training_path.stat().st_size > 10 * 2**20  # Above Jupyter's WebSocket message limit.
    with start_workbook(tmp_path) as page:
        rows.drop(columns="buyer").to_csv(tmp_path / "lessons" / "new.csv", index=False)
        rows[["customer_id", "art"]].to_csv(tmp_path / "lessons" / "wrong.csv", index=False)
        run_cells(page, tmp_path, "wizard.ipynb", WIZARD_CELLS)
        wizard = WizardPage(page)
        add_kernel_latency(page)
        wizard.upload_file(training_path)
        wizard.expect_text("past.csv has 50,000 rows")
        wizard.select_option("Outcome", "gender")
        wizard.expect_text("Choose the label")
        wizard.select_option("Outcome", "buyer")
        wizard.expect_text("9.04% bought")
        wizard.select_option("Is it a fair sample?", "Yes")
        wizard.select_option("Score", "last")
        wizard.select_option("Score: order", "Low")
        wizard.submit_path("new.csv", picker_index=1)
        wizard.expect_text("these 50,000 prospects")
        wizard.type_text("Cost of a mailing", "0.45")
        wizard.type_text("Margin on a sale", "6")
        wizard.click_button("Profit")
        wizard.expect_text("The best plan mails 33,633")
        wizard.type_text("Cost of a mailing", "0.50")
        wizard.type_text("Fixed cost", "374")
        wizard.expect_text("mails 27,404 customers and should earn", "The test shows $6,000")
        wizard.click_button("Budget")
        wizard.type_text("Budget, in mailings", "11,172")
        wizard.expect_text("should find 1,728 buyers", "$4,408")
        expect(wizard.get_input("Fixed cost")).to_have_value("374")

        wizard.open_file("wrong.csv", picker_index=1)
        wizard.expect_text("no column 'last'")
        expect(wizard.widget.get_by_role("button", name="Save the list")).to_have_count(0)
        wizard.open_file("new.csv", picker_index=1)
        wizard.type_text("List (.xlsx or .csv)", "list.csv")
        wizard.click_button("Save the list", click_count=2)
        wizard.expect_text("Saved 11,172 customers")
        saved_list = pd.read_csv(wizard.download_file("list.csv"), dtype={"customer_id": str})
        assert np.array_equal(
            np.sort(saved_list["customer_id"]), np.sort(rows["customer_id"][rows["last"] <= 5])
        )
        wizard.click_button("Save the report")
        assert "$4,408" in wizard.download_file("report.html").read_text(encoding="utf-8")
        expect(wizard.widget).not_to_contain_text("⚠")
        expect(page.locator("[data-mime-type$=stderr], mjx-container")).to_have_count(0)
