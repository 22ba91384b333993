"""Controls that select from a list of options.

An observer also fires when `update_widget` sets the widget. Each one therefore ignores a change
that matches the stored state.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import ipywidgets as ui

from liftlab.validation.arguments import check_choice
from liftlab.widgets.controls.base import Control
from liftlab.widgets.controls.labels import (
    FIELD_LAYOUT,
    LABEL_STYLE,
    create_labeled_row,
    escape_label,
)


class ToggleGroup(Control):
    """Buttons that select one option. `captions` are their labels, by default the options."""

    def __init__(self, label: str, options: Sequence[str], captions: Sequence[str] = ()) -> None:
        super().__init__(label, options[0])
        self.options = options
        self.buttons = ui.ToggleButtons(
            options=list(zip(captions or options, options, strict=True)),
            style={"button_width": "auto"},
        )
        self.widget = create_labeled_row(label, [self.buttons])
        self.buttons.observe(self._handle_change, "value")

    def accepts_stored_value(self, value: Any) -> bool:
        return value in self.options

    def parse_value(self, value: Any) -> str:
        check_choice(value, self.label, self.options)
        return value

    def update_widget(self) -> None:
        self.buttons.value = self.value

    def _handle_change(self, change: Any) -> None:
        if change.new != self.value:
            self.set_value(change.new)


class CheckboxGroup(Control):
    """A checkbox for each option. The value is the list of checked options."""

    def __init__(self, label: str, options: Sequence[Any], checked: bool = True) -> None:
        super().__init__(label, list(options) if checked else [])
        self.checkboxes = {
            option: ui.Checkbox(
                checked,
                description=escape_label(option),
                indent=False,
                layout={"width": "auto", "margin": "2px 16px 2px 2px"},
            )
            for option in options
        }
        self.widget = create_labeled_row(label, list(self.checkboxes.values()))
        for checkbox in self.checkboxes.values():
            checkbox.observe(self._handle_change, "value")

    def accepts_stored_value(self, value: Any) -> bool:
        return isinstance(value, list)

    def parse_value(self, value: Any) -> list[Any]:
        selected = [value] if isinstance(value, str) else list(value)
        option_names = [str(option) for option in self.checkboxes]
        for option in selected:
            check_choice(str(option), "Each choice", option_names)
        return [option for option in self.checkboxes if option in selected]

    def update_widget(self) -> None:
        for option, checkbox in self.checkboxes.items():
            checkbox.value = option in self.value

    def _handle_change(self, change: Any) -> None:
        stored = [option for option in self.checkboxes if option in self.value]
        selected = []
        for option, checkbox in self.checkboxes.items():
            is_checked = change.new if checkbox is change.owner else option in stored
            if is_checked:
                selected.append(option)
        if selected != stored:
            self.set_value(selected)


class Dropdown(Control):
    """A menu of `options`, which maps captions to values. Without a default, it starts blank.

    A stored value that is not among the options reads as `default`. It stays in the form state,
    and applies again once it is an option.
    """

    def __init__(self, label: str, options: Mapping[str, Any], default: Any = None) -> None:
        super().__init__(label, default)
        captions = list(options)
        self._values = list(options.values())
        if default is None:
            captions.insert(0, "")
            self._values.insert(0, None)
        self.menu = ui.Dropdown(
            options=captions,
            description=escape_label(label),
            style=LABEL_STYLE,
            layout=FIELD_LAYOUT,
        )
        self.widget = self.menu
        self.menu.observe(self._handle_change, "index")

    @property
    def value(self) -> Any:
        return self.state.value if self.state.value in self._values else self.default

    def update_widget(self) -> None:
        self.menu.index = self._values.index(self.value)

    def _handle_change(self, change: Any) -> None:
        if change.new != self._values.index(self.value):
            self.set_value(self._values[change.new])
