"""A single-line text input."""

from typing import Any

import ipywidgets as ui

from liftlab.widgets.controls.base import Control
from liftlab.widgets.controls.labels import FIELD_LAYOUT, LABEL_STYLE, escape_label


class TextBox(Control):
    """Its value changes on Enter or when it loses focus."""

    def __init__(self, label: str, default: str = "", placeholder: str = "") -> None:
        super().__init__(label, default)
        self.box = ui.Text(
            description=escape_label(label),
            placeholder=placeholder,
            continuous_update=False,
            style=LABEL_STYLE,
            layout=FIELD_LAYOUT,
        )
        self.widget = self.box
        self.box.observe(self._handle_change, "value")

    def accepts_stored_value(self, value: Any) -> bool:
        return isinstance(value, str)

    def update_widget(self) -> None:
        self.box.value = self.value

    def _handle_change(self, change: Any) -> None:
        if change.new != self.value:
            self.set_value(change.new)
