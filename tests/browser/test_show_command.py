"""`liftlab show` in Chromium."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.jupyterlab import (
    CHROMIUM_PATH,
    drag_slider,
    requires_chromium,
)

LESSON_PATH = Path(__file__).parents[2] / "notebooks" / "06_budget_and_goal.ipynb"


@requires_chromium
def test_show_serves_live_sliders_and_hides_code_and_other_files(tmp_path):
    notebook_copy = Path(shutil.copy(LESSON_PATH, tmp_path / "my copy.ipynb"))
    (tmp_path / "private.png").write_text("private")
    command = [sys.executable, "-m", "liftlab", "show", notebook_copy, "--no-browser"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        url = next(line.strip() for line in server.stdout if "token=" in line)
        origin = re.match(r"http://127\.0\.0\.1:\d+", url)[0]
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=CHROMIUM_PATH).new_page()
            page.route(re.compile("^https:"), lambda route: route.abort())
            assert "/login" in page.request.get(url.split("?")[0]).url
            page.goto(url, timeout=90_000)
            expect(page.get_by_text("Extra buyers: 1,800").first).to_be_visible()
            widget = page.locator(".jp-OutputArea-output:has(.noUi-handle)").first
            initial_text = widget.inner_text()
            drag_slider(page, widget, 0.8)
            expect(widget).not_to_have_text(initial_text, use_inner_text=True)
            text = page.inner_text("body")
            assert not re.search(r"1800\.0|Plan\(|Not attempted|import liftlab", text)
            assert not page.request.get(f"{origin}/voila/files/private.png").ok
            # Without this cookie, a closed page cannot shut down its kernel.
            assert "_xsrf" in {cookie["name"] for cookie in page.context.cookies()}
            page.locator("a[href*='07_profit']").last.click(timeout=90_000)
            expect(page.locator("h1").first).to_contain_text(re.compile("profit", re.I))
    finally:
        server.terminate()
        server.communicate()
    assert notebook_copy.read_bytes() == LESSON_PATH.read_bytes()
