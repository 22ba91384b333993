"""Answer cells in Chromium, with input that is not valid Python."""

from playwright.sync_api import expect

from tests.browser.jupyterlab import (
    execute_command,
    open_notebook,
    requires_chromium,
    start_workbook,
)

RESTART_KERNEL_SCRIPT = "() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()"


@requires_chromium
def test_run_all_after_a_restart_continues_past_invalid_answer_cells(tmp_path):
    with start_workbook(tmp_path) as page:
        lesson = open_notebook(page, "01_lift.ipynb")
        execute_command(page, "notebook:run-all-cells")
        expect(lesson).to_contain_text("0 of 7 done.")

        def get_answer_cell(question_number):
            return lesson.locator(".jp-CodeCell", has_text=f"ex.check({question_number}, answer)")

        def submit_answer(question_number, text, expected_feedback):
            get_answer_cell(question_number).locator(".cm-line").first.click()
            for key in "Home", "Shift+End":
                page.keyboard.press(key)
            page.keyboard.insert_text(f"answer = {text}")
            page.keyboard.press("Shift+Enter")
            expect(get_answer_cell(question_number).locator(".jp-OutputArea")).to_contain_text(
                expected_feedback
            )

        submit_answer(1, "70 +", "stopped at line 1: answer = 70 +")
        lift_expression = 'll.show(100 * money["buyers"] / money["customers"] / overall)'
        submit_answer(2, lift_expression, "✓ Correct.")
        submit_answer(3, "rate / 2", "'rate' is not defined")
        submit_answer(4, "$1,050", "✗ Not yet.")
        submit_answer(4, "100 * (90 + 136) / 2,300 / 4%", "✓ Correct.")
        submit_answer(5, "7.2%  # 3% × 2.4", "✓ Correct.")
        submit_answer(6, "b", "✓ Correct.")

        page.evaluate(RESTART_KERNEL_SCRIPT)
        execute_command(page, "notebook:clear-all-cell-outputs")
        expect(lesson).not_to_contain_text("of 7 done.")
        execute_command(page, "notebook:run-all-cells")
        expect(lesson).to_contain_text("4 of 7 done.")
        expect(lesson).to_contain_text("3. ? could not be read")
        expect(get_answer_cell(5).locator(".cm-line").first).to_have_text(
            "answer = 7.2%  # 3% × 2.4"
        )
        expect(lesson.locator("[data-mime-type$=stderr], mjx-container")).to_have_count(0)
