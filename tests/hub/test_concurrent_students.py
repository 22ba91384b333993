"""Students drag a slider in lesson 6 and save, concurrently.

LIFTLAB_HUB is the number of students: see docs/hub.md.
"""

import json
import os
import re
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from liftlab_jupyter import WIDGET_VIEW_MIME_TYPE
from tests.browser.jupyterlab import (
    CHROMIUM_PATH,
    drag_slider,
    execute_command,
    hide_notifications,
    open_notebook,
    write_notebook,
)
from tests.browser.wizard_page import WIZARD_CELLS, WizardPage
from tests.hub.hub_server import find_processes, find_runtime_directories, start_hub
from tests.hub.student_client import LESSON_PATH, StudentClient

STUDENT_COUNT = int(os.environ.get("LIFTLAB_HUB") or 0)
pytestmark = pytest.mark.skipif(not STUDENT_COUNT, reason="LIFTLAB_HUB is not set")
SLIDER_POSITIONS = range(25, 55)
MAILINGS_PER_POSITION = 2_000


def format_expected_buyers(mailings):
    gain_percent = np.interp(mailings, [0, 40_000, 54_000, 100_000, 200_000], [0, 38, 50, 80, 100])
    return f"{100 * gain_percent:,.0f}"


def run_lesson_in_client(hub_url, username, password):
    client = StudentClient(hub_url, username, password)
    client.run_lesson()
    return client


def run_lesson_in_browser(page, hub_url, username, password):
    """Log in, run the lesson, and return the locator of its budget chart."""
    page.set_default_timeout(400_000)
    page.goto(hub_url)
    page.fill("#username_input", username)
    page.fill("#password_input", password)
    page.click("#login_submit")
    page.locator(".jp-Notebook h1", has_text="Start here").wait_for()
    hide_notifications(page)
    lesson = open_notebook(page, LESSON_PATH)
    execute_command(page, "notebook:run-all-cells")
    lesson.locator(".liftlab .noUi-handle").nth(1).wait_for(state="attached")
    page.wait_for_function(
        """() => [...jupyterapp.shell.currentWidget.model.cells]
            .every(cell => cell.type != "code" || cell.executionCount)"""
    )
    return lesson.locator(".liftlab").first


def print_report(usernames, moves, startup_seconds, cpu_seconds):
    memory = [process.memory_full_info() for process in find_processes(usernames)]
    pss_mb = sum(usage.pss for usage in memory) / len(usernames) / 1e6
    rss_mb = sum(usage.rss for usage in memory) / len(usernames) / 1e6
    latencies_ms = [1000 * move.latency_seconds for move in moves]
    p50, p95, maximum = np.percentile(latencies_ms, [50, 95, 100])
    cpu_ms_per_move = 1000 * cpu_seconds / len(moves)
    print(f"\n{STUDENT_COUNT} students logged in and ran the lesson in {startup_seconds:.0f} s.")
    print(f"Memory each: {pss_mb:.0f} MB PSS, {rss_mb:.0f} MB RSS.")
    print(f"Latency of {len(moves)} moves: p50 {p50:.0f}, p95 {p95:.0f}, max {maximum:.0f} ms.")
    print(f"CPU: {cpu_ms_per_move:.0f} ms a move. Load: {os.getloadavg()[0]:.1f}.")


def get_cpu_seconds(usernames):
    cpu_times = [process.cpu_times() for process in find_processes(usernames)]
    return sum(times.user + times.system for times in cpu_times)


def assert_chart_is_saved_as_image(notebook_json):
    cells = json.loads(notebook_json)["cells"]
    (chart_cell,) = (cell for cell in cells if "widgets.budget" in "".join(cell["source"]))
    assert "image/png" in chart_cell["outputs"][0]["data"]
    assert WIDGET_VIEW_MIME_TYPE not in notebook_json


def assert_files_are_private(home, username):
    connection_file = next(find_runtime_directories(username)[0].glob("kernel-*.json"))
    assert json.loads(connection_file.read_bytes())["transport"] == "ipc"
    for path in home / LESSON_PATH, home / "my-lessons", connection_file.parent:
        assert path.stat().st_mode & 0o077 == 0


def assert_large_upload_is_rejected(page, home, upload_path):
    page.set_default_timeout(45_000)
    write_notebook(home / "wizard.ipynb", WIZARD_CELLS)
    open_notebook(page, "wizard.ipynb")
    execute_command(page, "notebook:run-all-cells")
    upload_path.write_bytes(b"1,0\n" * 27_000_000)
    wizard = WizardPage(page)
    wizard.upload_file(upload_path)
    wizard.expect_text("larger than the 100 MB")


def test_students_drag_and_save_concurrently(tmp_path):
    assert STUDENT_COUNT > 1, f"LIFTLAB_HUB={STUDENT_COUNT} must be at least 2: one uses a browser."
    with (
        start_hub(STUDENT_COUNT, tmp_path / "hub.log") as (hub_url, passwords, home_root),
        ThreadPoolExecutor(STUDENT_COUNT) as pool,
        sync_playwright() as playwright,
    ):
        browser_user, *client_users = passwords
        start_time = time.monotonic()
        pending_clients = pool.map(
            lambda username: run_lesson_in_client(hub_url, username, passwords[username]),
            client_users,
        )
        page = playwright.chromium.launch(executable_path=CHROMIUM_PATH).new_page()
        budget_chart = run_lesson_in_browser(page, hub_url, browser_user, passwords[browser_user])
        clients = list(pending_clients)
        startup_seconds = time.monotonic() - start_time
        startup_cpu_seconds = get_cpu_seconds(client_users)

        pending_drags = pool.map(lambda client: client.drag_slider(SLIDER_POSITIONS), clients)
        drag_slider(page, budget_chart, 0.6)
        moves_by_client = list(pending_drags)
        drag_cpu_seconds = get_cpu_seconds(client_users) - startup_cpu_seconds
        all_moves = [move for moves in moves_by_client for move in moves]
        print_report(client_users, all_moves, startup_seconds, drag_cpu_seconds)
        for moves in moves_by_client:
            for position, move in zip(SLIDER_POSITIONS, moves, strict=True):
                expected = format_expected_buyers(MAILINGS_PER_POSITION * position)
                assert re.search(rf"\b{expected}\b", move.reply_text)
        expect(budget_chart).to_contain_text(format_expected_buyers(120_000))
        page.screenshot(path=tmp_path / "dragged.png")

        # Each client appends its own username, so that a save to the wrong file is detected.
        earliest_save_time = time.time() - 1
        pending_saves = pool.map(StudentClient.save_notebook, clients, client_users)
        execute_command(page, "docmanager:save")
        list(pending_saves)
        for username in passwords:
            notebook_path = home_root / username / LESSON_PATH
            notebook_json = notebook_path.read_text("utf-8")
            assert notebook_path.stat().st_mtime > earliest_save_time
            assert_chart_is_saved_as_image(notebook_json)
            appended_names = [name for name in client_users if name in notebook_json]
            assert appended_names == ([] if username == browser_user else [username])
            assert_files_are_private(home_root / username, username)
        other_users_url = f"{hub_url}/user/{browser_user}/files/{LESSON_PATH}"
        assert clients[0].http_session.get(other_users_url).status_code == 403

        assert_large_upload_is_rejected(page, home_root / browser_user, tmp_path / "large.csv")
