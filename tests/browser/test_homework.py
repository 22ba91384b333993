"""A homework notebook in Chromium."""

from pathlib import Path

import nbformat
from playwright.sync_api import expect

from liftlab.exercises import Homework
from liftlab.grading import discovery, scoring
from tests.browser.jupyterlab import (
    execute_command,
    open_notebook,
    requires_chromium,
    start_workbook,
)

FORMAT_1_NOTEBOOK = Path(__file__).parents[1] / "grading" / "submission_format_1.json"
# Cell indexes in that notebook.
SETUP_CELL = 1
TABLE_CELL = 3
ANSWER_1_CELL = 5
ANSWER_2_CELL = 7


def select_cell(page, cell_index, source=None):
    page.evaluate(
        """([index, source]) => {
            const notebook = jupyterapp.shell.currentWidget.content
            notebook.activeCellIndex = index
            if (source) notebook.activeCell.model.sharedModel.setSource(source)
        }""",
        [cell_index, source],
    )


def run_cell(page, cell_index, source=None):
    select_cell(page, cell_index, source)
    execute_command(page, "notebook:run-cell")


def build_setup_source(student_id):
    return (
        "import liftlab as ll\n"
        f'hw = ll.exercises.Homework("bookbinders", "{student_id}")\n'
        "hw.brief()"
    )


def format_counts(counts):
    return [f"{count:,}" for count in counts]


@requires_chromium
def test_format_1_notebook_handles_a_late_and_a_corrected_student_id(tmp_path):
    ab1_buyers = Homework("bookbinders", "ab1").table["buyers"]
    ab2_buyers = Homework("bookbinders", "ab2").table["buyers"]
    with start_workbook(tmp_path) as page:
        path = tmp_path / "lessons" / "old.ipynb"
        nbformat.write(nbformat.read(FORMAT_1_NOTEBOOK, 4), path)
        cells = open_notebook(page, path.name).locator(".jp-Cell")
        brief, table, answer = (
            cells.nth(cell_index).locator(".jp-OutputArea")
            for cell_index in (SETUP_CELL, TABLE_CELL, ANSWER_1_CELL)
        )

        # Running the setup cell hides the table that was saved in the file.
        expect(table.locator("table")).to_be_visible()
        run_cell(page, SETUP_CELL, build_setup_source(""))
        expect(brief).to_contain_text("No numbers yet")
        expect(table.locator("table")).to_be_hidden()
        execute_command(page, "notebook:run-all-cells")
        expect(cells.nth(-2)).to_contain_text("Enter your student id")
        expect(table.locator("td")).to_have_text(["–"] * 20)

        run_cell(page, SETUP_CELL, build_setup_source("ab1"))
        expect(brief.locator("td:last-child")).to_have_text(format_counts(ab1_buyers))
        expect(table).to_contain_text("Out of date")
        total_source = 'buyers = deciles["buyers"]\nanswer = buyers.sum()\nhw.record(1, answer)'
        run_cell(page, ANSWER_1_CELL, total_source)
        expect(answer).to_contain_text(f"for ab1: {ab1_buyers.sum():,}")
        run_cell(page, TABLE_CELL)
        expect(table.locator("table")).to_be_visible()

        run_cell(page, SETUP_CELL, build_setup_source("ab2"))
        expect(brief).to_contain_text("Work out these questions again: 1.")
        expect(table.locator("table")).to_have_count(0)
        expect(answer).to_contain_text("Answered for ab1")
        run_cell(page, ANSWER_1_CELL, "hw.record(1, buyers.count())")
        expect(answer).to_contain_text("for ab2: 0")
        run_cell(page, ANSWER_1_CELL, f"hw.record(1, {ab1_buyers.sum()})")
        expect(answer).to_contain_text("You gave the same answer for ab1")
        run_cell(page, ANSWER_1_CELL, total_source)
        expect(answer).to_contain_text(f"for ab2: {ab2_buyers.sum():,}")

        # A second Homework with another id, as an instructor might open, does not affect `hw`.
        run_cell(
            page,
            ANSWER_2_CELL,
            'other = ll.exercises.Homework("bookbinders", "ab3")\nother.brief()',
        )
        expect(cells.nth(ANSWER_2_CELL).locator("table")).to_be_visible()
        run_cell(page, ANSWER_2_CELL, 'hw.record(2, deciles["buyers"])')
        expect(cells.nth(ANSWER_2_CELL)).to_contain_text(f"for ab2: {ab2_buyers[1]};")
        expect(brief.locator("table")).to_be_visible()

        execute_command(page, "notebook:run-all-cells")
        expect(cells.nth(-2)).to_contain_text("in place of the dots")
        expect(table.locator("td:last-child")).to_have_text(format_counts(ab2_buyers))
        expect(page.locator("[data-mime-type$=stderr]")).to_have_count(0)
        select_cell(page, ANSWER_2_CELL, 'answer = deciles["customers"]\nhw.record(2, answer)')
        execute_command(page, "docmanager:save")
    result = scoring.score_file(discovery.SubmittedFile(path.name, path.read_bytes()))
    assert result.review_reasons == ["Question 2 was typed or changed, and its cell not run since."]
