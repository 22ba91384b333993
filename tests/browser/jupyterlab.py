"""Start `liftlab start` and drive it in Chromium, for browser tests and the slider benchmark."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM_PATH = shutil.which("chromium") or shutil.which("google-chrome")
requires_chromium = pytest.mark.skipif(
    not CHROMIUM_PATH and not os.environ.get("CI"), reason="Chromium is not installed"
)
BROWSER_TIMEOUT_MS = 60_000
expect.set_options(timeout=BROWSER_TIMEOUT_MS)

_SERVER_START_TIMEOUT_SECONDS = 90
_JUPYTER_DIRECTORY_VARIABLES = (
    "JUPYTER_CONFIG_DIR",
    "JUPYTER_DATA_DIR",
    "JUPYTER_RUNTIME_DIR",
    "IPYTHONDIR",
)
# Delays every message from the kernel by `window.latencyMs`, if that is set.
_LATENCY_SCRIPT = """
const {set} = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage")
Object.defineProperty(WebSocket.prototype, "onmessage", {set(handler) {
    const delayedHandler = message => window.latencyMs
        ? setTimeout(handler, window.latencyMs, message)
        : handler(message)
    set.call(this, handler && delayedHandler)
}})
"""


def find_free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def build_isolated_environment(home):
    """Return environment variables that keep Jupyter's configuration and state under `home`."""
    return os.environ | dict.fromkeys(_JUPYTER_DIRECTORY_VARIABLES, str(home / "jupyter"))


@contextmanager
def start_server(command, log_path, ready_text, **popen_options):
    """Run `command` for the duration of the block, which starts once it logs `ready_text`."""
    with log_path.open("wb") as log_file:
        server = subprocess.Popen(command, stdout=log_file, stderr=log_file, **popen_options)
        try:
            deadline = time.monotonic() + _SERVER_START_TIMEOUT_SECONDS
            while ready_text.encode() not in log_path.read_bytes():
                assert server.poll() is None, log_path.read_bytes()
                assert time.monotonic() < deadline, log_path.read_bytes()
                time.sleep(0.1)
            yield
        finally:
            server.terminate()
            server.wait()


@contextmanager
def start_workbook(home):
    """Yield a page at the URL that `liftlab start` prints. The lessons are in `home`/lessons."""
    command = [
        *(sys.executable, "-m", "liftlab", "start", home / "lessons"),
        "--no-browser",
        f"--port={find_free_port()}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    log_path = home / "log.txt"
    environment = build_isolated_environment(home)
    with (
        sync_playwright() as playwright,
        start_server(command, log_path, "Leave this window open", env=environment),
    ):
        browser = playwright.chromium.launch(executable_path=CHROMIUM_PATH)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(BROWSER_TIMEOUT_MS)
        page.add_init_script(_LATENCY_SCRIPT)
        url_match = re.search(rb"http://127\.0\.0\.1:\S+token=\w+", log_path.read_bytes())
        page.goto(url_match[0].decode())
        _wait_for_kernel(page, "00_start_here.ipynb")
        hide_notifications(page)
        yield page


def hide_notifications(page):
    """Hide JupyterLab's pop-up notifications, which can cover a slider."""
    page.add_style_tag(content=".Toastify { display: none }")


def add_kernel_latency(page, milliseconds=150):
    page.evaluate("milliseconds => { window.latencyMs = milliseconds }", milliseconds)


def execute_command(page, command_id, **arguments):
    script = "async ([id, args]) => { await jupyterapp.commands.execute(id, args) }"
    page.evaluate(script, [command_id, arguments])


def _wait_for_kernel(page, notebook_name):
    page.wait_for_function(
        """name => {
            const panel = window.jupyterapp?.shell.currentWidget
            return panel?.context?.path == name
                && panel.sessionContext.session?.kernel?.status == "idle"
        }""",
        arg=notebook_name,
    )


def open_notebook(page, notebook_name):
    """Open a notebook, wait for its kernel, and return its locator."""
    execute_command(page, "docmanager:open", path=notebook_name)
    _wait_for_kernel(page, notebook_name)
    # Disable windowing, so that locators also find the cells outside the viewport.
    page.evaluate(
        """() => {
            const notebook = jupyterapp.shell.currentWidget.content
            notebook.notebookConfig = {...notebook.notebookConfig, windowingMode: "none"}
        }"""
    )
    panel_id = page.evaluate("jupyterapp.shell.currentWidget.id")
    return page.locator(f"#{panel_id}")


def write_notebook(path, cell_sources):
    cells = [nbformat.v4.new_code_cell(source) for source in cell_sources]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), path)


def run_cells(page, home, notebook_name, cell_sources):
    """Run `cell_sources` as a new notebook, and return the locator of its cells."""
    write_notebook(home / "lessons" / notebook_name, cell_sources)
    notebook = open_notebook(page, notebook_name)
    execute_command(page, "notebook:run-all-cells")
    return notebook.locator(".jp-CodeCell")


def drag_slider(page, widget, fraction, slider_index=0):
    """Drag one of `widget`'s sliders to `fraction` of its track."""
    widget.scroll_into_view_if_needed()
    widget.locator(".noUi-handle").nth(slider_index).hover()
    track = widget.locator(".noUi-base").nth(slider_index).bounding_box()
    page.mouse.down()
    page.mouse.move(track["x"] + fraction * track["width"], track["y"], steps=8)
    page.mouse.up()
