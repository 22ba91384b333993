"""The base class of controls, and the store for their state.

User input is stored once, in a `FormState`. A control writes to it when the user acts, and
otherwise only displays it. Derived values are never written there.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import ipywidgets as ui

from liftlab.validation.errors import InputError


class ControlState(NamedTuple):
    """What the user entered in one control."""

    value: Any  # the last valid value
    text: str | None = None  # the verbatim input, if it was typed
    error: str = ""  # why `text` is invalid


FormState = dict[str, ControlState]


class Control:
    """One input. Its value is `default` until the user sets another."""

    widget: ui.Widget

    def __init__(self, label: str, default: Any) -> None:
        self.label = label
        self.default = default
        self.edit_count = 0
        self._form_state: FormState = {}
        self._key = ""
        self._listeners: list[Callable[[], object]] = []

    def bind_state(self, form_state: FormState, key: str) -> None:
        """Store this control's state in `form_state[key]`, which may outlive the control."""
        self._form_state = form_state
        self._key = key
        if self.is_set and not self.accepts_stored_value(self.state.value):
            self.clear_value()

    def accepts_stored_value(self, value: Any) -> bool:
        """Return whether this control can display `value`, which may come from an edited file."""
        return True

    def add_listener(self, listener: Callable[[], object]) -> None:
        """Call `listener` after each change by the user."""
        self._listeners.append(listener)

    @property
    def is_set(self) -> bool:
        """Whether the user has overridden `default`."""
        return self._key in self._form_state

    @property
    def state(self) -> ControlState:
        return self._form_state.get(self._key, ControlState(self.default))

    @property
    def value(self) -> Any:
        return self.state.value

    @property
    def error(self) -> str:
        return self.state.error

    def parse_value(self, value: Any) -> Any:
        """Convert `value` to a valid value of this control, or raise `InputError`."""
        raise NotImplementedError

    def set_value(self, value: Any, *, text: str | None = None, error: str = "") -> None:
        """Store user input, notify the listeners and update the widget."""
        self._form_state[self._key] = ControlState(value, text, error)
        self.edit_count += 1
        for listener in self._listeners:
            listener()
        self.update_widget()

    def clear_value(self) -> None:
        """Revert to `default`, without notifying the listeners."""
        self._form_state.pop(self._key, None)

    def update_widget(self) -> None:
        """Copy the stored state to the widget."""
        raise NotImplementedError


def join_errors(controls: Iterable[Control]) -> str:
    """Join the validation errors of `controls`. The result is empty if all are valid."""
    return " ".join(control.error for control in controls if control.error)


def check_controls_valid(controls: Iterable[Control]) -> None:
    """Raise `InputError` if any control contains invalid text.

    Such a control keeps its last valid value, which a save or a commit must not use.
    """
    errors = join_errors(controls)
    if errors:
        raise InputError(errors)
