"""Time each slider from mouse move to paint, in JupyterLab and Chromium."""

import tempfile
import time
from pathlib import Path
from statistics import median

from timing import print_comparison

from tests.browser.jupyterlab import add_kernel_latency, run_cells, start_workbook

SETUP_SOURCE = """
import ipywidgets as ui, matplotlib.pyplot as plt, numpy as np
import liftlab as ll

def build_curve(counts):
    return ll.GainCurve.from_counts(counts["customers"], counts["buyers"])

campaign = ll.Campaign(build_curve(ll.datasets.targeting_groups()), 200_000, cost=1, margin=20)
models = {
    name: build_curve(ll.datasets.bookbinders_tally(name))
    for name in ("recency", "frequency", "monetary")
}
recency = models["recency"]
rows = ll.datasets.bookbinders()
trial = ll.datasets.uplift_test()
uplift = ll.UpliftCurve.from_scores(trial["buyer"], trial["visits"], trial["mailed"])
rfm_options = dict(recency="last", frequency="purch", monetary="total", cost=0.5, margin=6)

def simulate_campaign(row_count):
    score, uniform = np.random.default_rng(0).random((2, row_count))
    return ll.Campaign(ll.GainCurve.from_scores(uniform < score / 10, score), cost=1, margin=20)

def build_html_baseline():
    slider = ui.IntSlider(layout={"width": "460px"}, readout=False)
    text = ui.HTML()
    slider.observe(lambda change: setattr(text, "value", f"<b>{change.new}</b>"), "value")
    return ui.VBox([slider, text])

def redraw_chart(percent):
    ll.charts.buyers(campaign, 2_000 * percent, ax=plt.subplots(figsize=(6.2, 3.4))[1])
    plt.show()
"""
BASELINE_NAMES = ("trivial HTML", "interact")
WIDGET_SOURCES = {
    "trivial HTML": "build_html_baseline()",
    "interact": 'ui.interact(redraw_chart, percent=ui.IntSlider(layout={"width": "460px"}));',
    "budget": "ll.widgets.budget(campaign)",
    "goal": "ll.widgets.goal(campaign)",
    "profit": "ll.widgets.profit(campaign)",
    "deciles": "ll.widgets.deciles(recency)",
    "base_rate": "ll.widgets.base_rate(recency)",
    "depth": "ll.widgets.depth(recency)",
    "compare": "ll.widgets.compare(models, bins=10)",
    "rows": 'll.widgets.rows(ll.GainCurve.from_frame(ll.datasets.thirty_rows(), "buyer", "score"))',
    "strength": "ll.widgets.strength()",
    "rfm_cells": 'll.widgets.rfm_cells(rows[:25_000], rows[25_000:], "buyer", **rfm_options)',
    "uncertainty": "ll.widgets.uncertainty(campaign)",
    "uplift": "ll.widgets.uplift(uplift, customers=100_000, cost=1, margin=40)",
    "budget on 1,000 rows": "ll.widgets.budget(simulate_campaign(1_000))",
    "budget on 10 million rows": "ll.widgets.budget(simulate_campaign(10_000_000))",
    "profit on 1,000 rows": "ll.widgets.profit(simulate_campaign(1_000))",
    "profit on 10 million rows": "ll.widgets.profit(simulate_campaign(10_000_000))",
}
# Resolves with the time from the next mouse move until the frame that shows its result is painted.
PAINT_LATENCY_SCRIPT = """output => {
    window.paintLatency = new Promise(resolve => {
        let start
        addEventListener("mousemove", () => start = performance.now(), {once: true, capture: true})
        new MutationObserver(async (changes, observer) => {
            const added = changes.flatMap(change => [...change.addedNodes])
            const result = added.map(node => node.matches?.("b, img") ? node
                : node.querySelector?.("svg[role=img], img")).find(Boolean)
            if (!result) return
            observer.disconnect()
            await result.decode?.()
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)))
        }).observe(output, {childList: true, subtree: true})
    })
}"""
# Records the time of the latest mouse move and of the latest change to the output.
TIMESTAMP_SCRIPT = """output => {
    addEventListener("mousemove", () => window.lastMoveTime = performance.now(), {capture: true})
    new MutationObserver(() => window.lastChangeTime = performance.now())
        .observe(output, {childList: true, subtree: true})
}"""


def press_slider_handle(page, cell):
    """Press the mouse on the cell's first slider, and return its track's bounding box."""
    cell.scroll_into_view_if_needed()
    cell.locator(".noUi-handle").first.hover()
    track = cell.locator(".noUi-base").first.bounding_box()
    page.mouse.down()
    return track


def move_mouse(page, track, fraction):
    page.mouse.move(track["x"] + fraction * track["width"], track["y"])


def measure_paint_latencies(page, cell, round_index):
    """Return the seconds from mouse move to paint, for eight moves."""
    # Alternate between the track's ends, and shift each move and round to a new value.
    fractions = [(0.75, 0.2)[step % 2] + 0.02 * step + 0.01 * round_index for step in range(9)]
    track = press_slider_handle(page, cell)
    # The first move is not timed: it only takes the handle to a known position.
    move_mouse(page, track, fractions[0])
    time.sleep(0.6)
    latencies = []
    for fraction in fractions[1:]:
        cell.evaluate(PAINT_LATENCY_SCRIPT)
        move_mouse(page, track, fraction)
        latencies.append(page.evaluate("paintLatency") / 1000)
        time.sleep(0.08)
    page.mouse.up()
    return latencies


def measure_settling_ms(page, cell):
    """Return the time from the end of a two-second drag to the chart's last change."""
    track = press_slider_handle(page, cell)
    cell.evaluate(TIMESTAMP_SCRIPT)
    for step in range(80):
        move_mouse(page, track, 0.1 + step / 100)
        time.sleep(0.015)
    time.sleep(2)
    settling_ms = page.evaluate("lastChangeTime - lastMoveTime")
    page.mouse.up()
    return settling_ms


def run():
    latencies = {name: [] for name in WIDGET_SOURCES}
    with tempfile.TemporaryDirectory() as home, start_workbook(Path(home)) as page:
        cells = run_cells(
            page, Path(home), "sliders.ipynb", (SETUP_SOURCE, *WIDGET_SOURCES.values())
        )
        cells_by_name = {
            name: cells.nth(index) for index, name in enumerate(WIDGET_SOURCES, start=1)
        }
        for round_index in range(4):
            for name, cell in cells_by_name.items():
                latencies[name] += measure_paint_latencies(page, cell, round_index)
        add_kernel_latency(page)
        for name, cell in cells_by_name.items():
            if name not in BASELINE_NAMES:
                print(f"Slider, {name}, settles in {measure_settling_ms(page, cell):.0f} ms")
    baselines = {name: median(latencies.pop(name)) for name in BASELINE_NAMES}
    for name, samples in latencies.items():
        print_comparison(f"Slider, {name}", {"liftlab": median(samples)} | baselines)
