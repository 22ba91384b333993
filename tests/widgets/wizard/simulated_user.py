"""Operate the wizard through its widgets. tests/browser covers the same flow in Chromium."""

import html
import re
from pathlib import Path
from typing import NamedTuple

import ipywidgets as ui
import pandas as pd

import liftlab as ll
from liftlab.widgets.controls.selection import CheckboxGroup, Dropdown, ToggleGroup
from tests.widgets.wizard.sample_data import CONFIRM_ID, OUTCOME, PAST_MAILING


class SavedOutput(NamedTuple):
    mailing_list: pd.DataFrame  # every cell as text
    report_html: str


class SimulatedUser:
    """A page object for a new wizard. Files are read and written in the working directory.

    With `auto_confirm_id`, it accepts the prospects' id column whenever the wizard asks.
    """

    def __init__(self, auto_confirm_id=True):
        self.auto_confirm_id = auto_confirm_id
        self.wizard = ll.widgets.own_data()

    @property
    def controls(self):
        """The controls on the page, by label."""
        return self.wizard.form.controls

    @property
    def buttons(self):
        """The buttons on the page, by label."""
        children = self.wizard.children
        return {child.description: child for child in children if isinstance(child, ui.Button)}

    @property
    def status(self):
        return self.wizard.children[-1]

    @property
    def page_text(self):
        return html.unescape(re.sub("<[^>]*>", " ", collect_html(self.wizard)))

    @property
    def normalized_page_text(self):
        """`page_text` with each run of whitespace replaced by one space."""
        return " ".join(self.page_text.split())

    @property
    def script(self):
        return self.page_text[self.page_text.index("import liftlab") :].strip()

    def upload_table(self, role, table, file_name="export.csv"):
        """Send `table` as CSV, in the message that the browser sends."""
        content = table.to_csv(index=False).encode()
        metadata = {"name": file_name, "type": "text/csv", "size": len(content), "last_modified": 0}
        message = {"value": [metadata | {"content": memoryview(content)}]}
        self.controls[role].upload_button.set_state(message)

    def open_path(self, role, path):
        file_picker = self.controls[role]
        file_picker.path_box.value = path
        file_picker.open_button.click()
        self._confirm_id_if_asked()

    def open_table(self, role, table, file_name=None):
        """Write `table` to a CSV file, and open that."""
        file_name = file_name or f"{role}.csv"
        table.to_csv(file_name, index=False)
        self.open_path(role, file_name)

    def fill_in(self, *answer_groups):
        """Set controls by label, in order. A dropdown's option is matched by prefix."""
        for answers in answer_groups:
            for label, answer in answers.items():
                self._confirm_id_if_asked()
                set_control(self.controls[label], answer)
        self._confirm_id_if_asked()

    def click_button(self, label):
        self.buttons[label].click()
        self._confirm_id_if_asked()

    def _confirm_id_if_asked(self):
        for label, answer in CONFIRM_ID.items():
            if self.auto_confirm_id and label in self.controls:
                set_control(self.controls[label], answer)

    def save_and_verify(self):
        """Save the list, and assert that the displayed script writes an identical file."""
        list_path = Path("list.csv")
        report_path = Path("report.html")
        self.fill_in({"List (.xlsx or .csv)": list_path.name})
        self.click_button("Save the list")
        assert "Saved" in self.page_text
        wizard_list_path = list_path.rename("wizard-list.csv")
        self.wizard.form.rebuild_page()  # the script avoids the names of existing files

        exec(self.script, {})
        assert list_path.read_bytes() == wizard_list_path.read_bytes()

        report_html = html.unescape(report_path.read_text(encoding="utf-8"))
        list_path.unlink()
        report_path.unlink()
        mailing_list = pd.read_csv(wizard_list_path, dtype=str, keep_default_na=False)
        return SavedOutput(mailing_list, report_html)


def start_with_outcome():
    """Return a user who has opened `PAST_MAILING` and selected its outcome."""
    user = SimulatedUser()
    user.open_table("past", PAST_MAILING)
    user.fill_in(OUTCOME)
    return user


def set_control(control, answer):
    if isinstance(control, Dropdown):
        options = control.menu.options
        control.menu.value = next(option for option in options if option.startswith(answer))
    elif isinstance(control, ToggleGroup):
        control.buttons.value = answer
    elif isinstance(control, CheckboxGroup):
        for option, checkbox in control.checkboxes.items():
            checkbox.value = option in answer
    else:
        control.box.value = answer


def collect_html(widget):
    if isinstance(widget, ui.HTML):
        return widget.value
    return " ".join(collect_html(child) for child in getattr(widget, "children", ()))
