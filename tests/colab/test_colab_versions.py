"""liftlab on the package versions that Colab publishes. Colab's front end is not tested.

These install from the network, and run only with LIFTLAB_COLAB=1.
"""

import os
import secrets
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from liftlab.exercises import Homework
from liftlab.grading import discovery, scoring
from tests.browser.interactive_chart_page import InteractiveChartPage
from tests.browser.jupyterlab import (
    BROWSER_TIMEOUT_MS,
    CHROMIUM_PATH,
    build_isolated_environment,
    find_free_port,
    requires_chromium,
    start_server,
    write_notebook,
)
from tests.browser.wizard_page import WIZARD_CELLS, WizardPage

pytestmark = pytest.mark.skipif(
    os.environ.get("LIFTLAB_COLAB") != "1", reason="needs LIFTLAB_COLAB=1"
)

ROOT = Path(__file__).parents[2]
COLAB_REQUIREMENTS = {
    "ipykernel==6.17.1",
    "ipython==7.34.0",
    "ipywidgets==7.7.1",
    "jupyter-client==7.4.9",
    "notebook==6.5.7",
    "numpy==2.1.3",
    "pandas==2.2.3",
}


def run_module(python, *arguments):
    process = subprocess.run([python, "-m", *arguments], capture_output=True, text=True, cwd=ROOT)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """A virtual environment with Colab's packages, then liftlab installed without constraints."""
    home = tmp_path_factory.mktemp("colab")
    run_module(sys.executable, "venv", home)
    python = home / ("Scripts" if os.name == "nt" else "bin") / "python"
    run_module(
        python, "pip", "install", "--no-compile", *COLAB_REQUIREMENTS, "nbval", "pytest-xdist"
    )
    run_module(python, "pip", "install", "--no-compile", ROOT)
    return python


def test_install_keeps_colab_package_versions(python):
    assert set(run_module(python, "pip", "freeze").replace("_", "-").split()) >= COLAB_REQUIREMENTS


def test_notebooks_reproduce_their_stored_outputs(python, monkeypatch):
    monkeypatch.setenv("PATH", f"{python.parent}{os.pathsep}{os.environ['PATH']}")
    run_module(python, "pytest", "notebooks", "-q", "-p", "no:cacheprovider")


@pytest.fixture(scope="module")
def run_in_notebook_6(python, tmp_path_factory):
    """A function that runs cells in Jupyter Notebook 6, and returns the page and the file path."""
    home = tmp_path_factory.mktemp("notebook_6")
    token = secrets.token_hex()
    port = find_free_port()
    command = [python, "-m", "notebook", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += [f"--port={port}", f"--NotebookApp.token={token}"]
    environment = build_isolated_environment(home)
    environment["PATH"] = f"{python.parent}{os.pathsep}{environment['PATH']}"

    def run_new_notebook(name, *cell_sources):
        write_notebook(home / name, cell_sources)
        page = browser.new_page(viewport={"width": 1366, "height": 1100})
        page.set_default_timeout(BROWSER_TIMEOUT_MS)
        page.goto(f"http://127.0.0.1:{port}/notebooks/{name}?token={token}")
        page.wait_for_function(
            "window.Jupyter?.notebook?.kernel?.info_reply.status"
            " && Jupyter.notebook.kernel.widget_manager"
        )
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        return page, home / name

    with (
        sync_playwright() as playwright,
        start_server(command, home / "log.txt", "is running at", env=environment, cwd=home),
    ):
        browser = playwright.chromium.launch(executable_path=CHROMIUM_PATH)
        yield run_new_notebook


@requires_chromium
def test_slider_accepts_typing_and_dragging(run_in_notebook_6):
    page, path = run_in_notebook_6(
        "slider.ipynb",
        "import liftlab as ll\ncurve = ll.GainCurve.from_counts([20, 80], [6, 4])",
        "ll.widgets.depth(curve, depth=0.2)",
    )
    chart = InteractiveChartPage(page.locator(".liftlab"))
    chart.expect_text("The best 20% of customers hold 60%")
    chart.type_text("Depth", "60")
    chart.expect_text("The best 60% of customers hold 80%")  # 6 buyers, and half of the other 4
    page.screenshot(path=path.with_suffix(".png"))
    chart.widget.locator(".ui-slider-handle").hover()
    page.mouse.down()
    page.mouse.move(1300, 500, steps=8)
    page.mouse.up()
    chart.typed_text.clear()
    chart.expect_input_value("Depth", "100%")
    chart.click_button("Reset")
    chart.expect_text("The best 20% of customers hold 60%")
    expect(page.locator(".output_stderr, .output_error")).to_have_count(0)


@requires_chromium
def test_wizard_accepts_a_repeated_upload_and_escapes_column_names(run_in_notebook_6, tmp_path):
    rows = pd.DataFrame({"buyer": [1, 0, 0, 0] * 100, "<i>R&D</i>": [3, 1, 4, 1, 5] * 80})
    training_path = tmp_path / "past.csv"
    rows.assign(visits=rows.index % 7).to_csv(training_path, index=False)
    page, path = run_in_notebook_6("wizard.ipynb", *WIZARD_CELLS)
    wizard = WizardPage(page)
    wizard.upload_file(training_path)
    wizard.expect_text("past.csv has 400 rows")
    wizard.click_button("Remove")
    expect(wizard.widget).not_to_contain_text("400 rows")
    wizard.upload_file(training_path)
    wizard.select_option("Outcome", "buyer")
    wizard.expect_text("25.00% bought")
    wizard.select_option("Is it a fair sample?", "Yes")
    wizard.select_option("Ranking", "Fit")
    expect(wizard.widget.locator(".widget-checkbox", has_text="<i>R&D</i>")).to_be_visible()
    page.screenshot(path=path.with_suffix(".png"))
    expect(page.locator(".output_stderr, .output_error")).to_have_count(0)


@requires_chromium
def test_saved_homework_is_graded(run_in_notebook_6):
    table = Homework("bookbinders", "ab1").table
    rate = table["buyers"].sum() / table["customers"].sum()
    page, path = run_in_notebook_6(
        "homework.ipynb",
        'import liftlab as ll\nhw = ll.exercises.Homework("bookbinders", "ab1")\nhw.brief()',
        f"answer = {rate:.3%}\nhw.record(1, answer)",
        "answer = 1 / 0\nhw.record(2, answer)",
    )
    expect(page.locator(".output").last).to_contain_text("Check the figure that you divide by")
    page.screenshot(path=path.with_suffix(".png"))
    page.evaluate("async () => { await Jupyter.notebook.save_notebook() }")
    result = scoring.score_file(discovery.SubmittedFile(path.name, path.read_bytes()))
    assert [grade.status == "right" for grade in result.grade_results[:2]] == [True, False]
