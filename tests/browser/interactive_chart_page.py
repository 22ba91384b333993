"""Page object for an interactive chart."""

import re

import numpy as np
from playwright.sync_api import expect

from tests.browser.jupyterlab import add_kernel_latency, open_notebook

# A y-axis label is drawn this many pixels below its tick, to centre it vertically.
_Y_LABEL_OFFSET_PIXELS = 4
# SVG coordinates are rounded, and the axis scale is fitted to rounded tick positions.
_TOLERANCE_PIXELS = 1.5
# JupyterLab keeps scrolling for a moment after an output appears.
_SCROLL_DURATION_MS = 600
_READ_ELEMENTS_SCRIPT = """elements => elements.map(element => ({
    tag: element.tagName,
    text: element.textContent,
    ...Object.fromEntries([...element.attributes].map(({name, value}) => [name, value])),
}))"""


def parse_number(text):
    """Parse a displayed amount, count or percentage. A percentage becomes a fraction."""
    number = float(re.sub(r"[$,%]", "", text).replace("−", "-"))
    return number / 100 if "%" in text else number


def format_dollars(amount):
    """Format whole dollars as the page does, independently of liftlab's formatter."""
    sign = "−" if amount < 0 else ""
    return f"{sign}${abs(amount):,}"


class InteractiveChartPage:
    def __init__(self, widget):
        self.widget = widget
        # What each input must still contain, by label: a redraw must never overwrite typed text.
        self.typed_text = {}

    def get_control(self, label):
        return self.widget.locator(f".widget-hbox:has(> .widget-slider > label:text-is('{label}'))")

    def type_text(self, label, text):
        """Type one key at a time, without waiting for the kernel to reply."""
        text_input = self.get_control(label).locator("input")
        text_input.select_text()
        text_input.press_sequentially(text, delay=15)
        text_input.press("Enter")
        self.typed_text[label] = text

    def press_slider_key(self, label, key):
        self.get_control(label).locator(".noUi-handle").press(key)
        self.typed_text.pop(label, None)

    def click_button(self, name):
        self.widget.get_by_role("button", name=name).click()
        if name == "Reset":
            self.typed_text.clear()

    def expect_input_value(self, label, text):
        expect(self.get_control(label).locator("input")).to_have_value(text)

    def expect_text(self, *phrases):
        for phrase in phrases:
            expect(self.widget).to_contain_text(phrase)
        self._expect_typed_text_unchanged()

    def expect_table_value(self, row_label, text):
        cells = self.widget.locator(f"tr:has(> td:first-child:text-is('{row_label}')) > td")
        expect(cells.nth(1)).to_have_text(text)
        self._expect_typed_text_unchanged()

    def _expect_typed_text_unchanged(self):
        for label, text in self.typed_text.items():
            self.expect_input_value(label, text)

    def get_primitives(self, kind):
        """Return the vertices of each "marker", "line" or "polygon", in data coordinates."""
        elements = self._read_svg_elements()
        return [_convert_to_data(elements, pixels) for pixels in _get_vertices(elements, kind)]

    def assert_drawn(self, kind, *points):
        """Assert that a single primitive of this `kind` has a vertex at each of `points`."""
        elements = self._read_svg_elements()
        origin, one_pixel = _convert_to_data(elements, [(0, 0), (1, 1)])
        tolerance = _TOLERANCE_PIXELS * np.abs(one_pixel - origin)

        def has_vertex(vertices, point):
            return (np.abs(vertices - point) < tolerance).all(axis=1).any()

        for pixels in _get_vertices(elements, kind):
            vertices = _convert_to_data(elements, pixels)
            if all(has_vertex(vertices, point) for point in points):
                return
        raise AssertionError(f"No {kind} has vertices at {points}.")

    def _read_svg_elements(self):
        elements = self.widget.locator("svg[viewBox='0 0 620 340'] > *")
        return elements.evaluate_all(_READ_ELEMENTS_SCRIPT)


def _get_vertices(elements, kind):
    """Return a flat list of pixel coordinates for each primitive of this `kind`."""
    if kind == "marker":
        return [
            [element["cx"], element["cy"]] for element in elements if element["tag"] == "circle"
        ]
    expects_fill = {"line": False, "polygon": True}[kind]
    vertices = []
    for element in elements:
        if element["tag"] != "path" or "fill" not in element:
            continue
        is_filled = element["fill"] != "none"
        if is_filled == expects_fill:
            subpaths = element["d"].split("M")[1:]
            vertices.extend(re.split("[L ]", subpath) for subpath in subpaths)
    return vertices


def _convert_to_data(elements, pixels):
    """Convert pixel coordinates to data coordinates, using the first panel's tick labels."""
    x_ticks = []
    y_ticks = []
    for element in elements:
        if element["tag"] != "text" or "dy" in element:
            continue
        value = parse_number(element["text"])
        if "text-anchor" in element:
            y_ticks.append((float(element["y"]) - _Y_LABEL_OFFSET_PIXELS, value))
        else:
            x_ticks.append((float(element["x"]), value))
    x, y = np.array(pixels, dtype=float).reshape(-1, 2).T
    return np.column_stack([_apply_axis_scale(x_ticks, x), _apply_axis_scale(y_ticks, y)])


def _apply_axis_scale(ticks, pixels):
    """Map `pixels` to data values by a linear fit to `ticks`, which are (pixel, value) pairs."""
    tick_pixels, tick_values = np.transpose(ticks)
    # The first decrease in value marks the start of the second panel's axis.
    decreases = np.flatnonzero(np.diff(tick_values) < 0)
    tick_count = decreases[0] + 1 if decreases.size else len(ticks)
    coefficients = np.polyfit(tick_pixels[:tick_count], tick_values[:tick_count], deg=1)
    return np.polyval(coefficients, pixels)


def run_lesson_charts(page, notebook_name, chart_count):
    """Run a lesson with Shift+Enter until `chart_count` charts are shown, and return them.

    Each chart's inputs must be in the viewport after its cell runs. Kernel latency is then added.
    """
    notebook = open_notebook(page, notebook_name)
    cell_sources = page.evaluate(
        "jupyterapp.shell.currentWidget.content.widgets.map(cell => cell.model.sharedModel.source)"
    )
    page.evaluate("jupyterapp.shell.currentWidget.content.activate()")
    charts = []
    for source in cell_sources:
        page.keyboard.press("Shift+Enter")
        if "ll.widgets." not in source:
            continue
        widget = notebook.locator(".liftlab").nth(len(charts))
        expect(widget.locator("svg[role=img]")).to_be_visible()
        page.wait_for_timeout(_SCROLL_DURATION_MS)
        for text_input in widget.locator("input:visible").all():
            expect(text_input).to_be_in_viewport(ratio=1, timeout=1_000)
        charts.append(InteractiveChartPage(widget))
        if len(charts) == chart_count:
            add_kernel_latency(page)
            return charts
    raise AssertionError(f"{notebook_name} has {len(charts)} charts, expected {chart_count}.")
