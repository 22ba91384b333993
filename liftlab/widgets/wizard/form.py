"""An immediate-mode form: its page is rebuilt from the form state after each user action.

A page is a function that adds controls in order and reads their values. It stops at the first
value that is missing or invalid, so nothing below that point can be stale. Widgets and slow results
are cached by `key`, and are reused while their `dependencies` compare equal.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import ipywidgets as ui

from liftlab.validation.errors import InputError
from liftlab.widgets.components import WARNING_SIGN, StatusText, create_primary_button
from liftlab.widgets.controls.base import Control, FormState, join_errors
from liftlab.widgets.controls.number_box import NumberBox
from liftlab.widgets.controls.selection import CheckboxGroup, Dropdown
from liftlab.widgets.controls.text_box import TextBox
from liftlab.widgets.error_reporting import report_errors
from liftlab.widgets.interactive_chart import InteractiveChart

T = TypeVar("T")
ControlT = TypeVar("ControlT", bound=Control)

_RETRY_LABEL = "Try again"


class InputRequired(Exception):
    """Stops the page until the user supplies a value. The message is the prompt."""


class _Interrupted(Exception):
    """Cached in place of a result whose computation the user interrupted."""


class _CacheEntry(NamedTuple):
    dependencies: object
    value: Any


class Form:
    """Fills `container` with the widgets that `build_page` adds, followed by a status line."""

    def __init__(self, container: ui.VBox, build_page: Callable[["Form"], None]) -> None:
        self.state: FormState = {}
        self._container = container
        self._build_page = build_page
        self._status = StatusText()
        self._widget_cache: dict[Hashable, _CacheEntry] = {}
        self._result_cache: dict[Hashable, _CacheEntry] = {}
        self._button_actions: dict[Hashable, Callable[[], object]] = {}
        self._clear_page()

    def _clear_page(self) -> None:
        self.controls: dict[str, Control] = {}  # by label, including those of charts
        self._added_controls: list[Control] = []
        self._rows: list[ui.Widget] = []
        self._used_widget_keys: set[Hashable] = set()

    def rebuild_page(self) -> None:
        self._clear_page()
        try:
            with report_errors(self._status):
                try:
                    self._build_page(self)
                except InputRequired as prompt:
                    self._status.set_text(str(prompt))
                except (_Interrupted, KeyboardInterrupt) as interruption:
                    self.add_button("retry", _RETRY_LABEL, lambda: None)
                    self._status.set_warning(_format_interruption(_RETRY_LABEL, str(interruption)))
                else:
                    self._status.clear_text()
        finally:
            for control in self._added_controls:
                control.update_widget()
            self._display_rows()
            for key in self._widget_cache.keys() - self._used_widget_keys:
                _close_widget(self._widget_cache.pop(key).value)

    def replace_state(self, state: FormState) -> None:
        """Replace every answer. Call this before adding the controls that it affects."""
        self.state.clear()
        self.state.update(state)
        # A chart reads the state only when it is bound or moved, so it must be created again.
        for key in self._widget_cache.keys() - self._used_widget_keys:
            _close_widget(self._widget_cache.pop(key).value)

    def _display_rows(self) -> None:
        self._container.children = [*self._rows, self._status]

    def show_progress(self, text: str) -> None:
        self._status.set_text(text)

    def memoize(
        self, key: Hashable, dependencies: object, compute: Callable[[], T], progress_text: str = ""
    ) -> T:
        """Return the cached result of `compute`, or raise its cached `InputError`.

        `progress_text` is shown while `compute` runs. If it is interrupted, it is not run again
        until `dependencies` change or the user clicks a button.
        """
        if not _is_cached(self._result_cache, key, dependencies):
            self._result_cache.pop(key, None)  # free the old result before computing the new one
            if progress_text:
                self._display_rows()
                self.show_progress(progress_text)
            try:
                self._result_cache[key] = _CacheEntry(dependencies, compute())
            except InputError as error:
                self._result_cache[key] = _CacheEntry(dependencies, error)
            except KeyboardInterrupt:
                self._result_cache[key] = _CacheEntry(dependencies, _Interrupted(progress_text))
        result = self._result_cache[key].value
        if isinstance(result, InputError | _Interrupted):
            raise result.with_traceback(None)
        return result

    def _get_or_create(self, key: Hashable, dependencies: object, create: Callable[[], T]) -> T:
        """Return a cached widget or control. It is closed when a rebuild no longer requests it."""
        self._used_widget_keys.add(key)
        if not _is_cached(self._widget_cache, key, dependencies):
            stale_entry = self._widget_cache.get(key)
            self._widget_cache[key] = _CacheEntry(dependencies, create())
            if stale_entry is not None:
                _close_widget(stale_entry.value)
        return self._widget_cache[key].value

    def add_widget(self, key: Hashable, dependencies: object, create: Callable[[], T]) -> T:
        widget = self._get_or_create(key, dependencies, create)
        self._rows.append(widget)
        return widget

    def add_text(self, key: Hashable, text: str = "", heading: str = "") -> StatusText:
        """Add a paragraph, even if empty: inserting a row later would re-render those below it."""
        paragraph = self.add_widget(("text", key), None, StatusText)
        paragraph.set_text(text, heading)
        return paragraph

    def add_html(self, key: Hashable, html: str) -> None:
        self.add_widget(("html", key), None, ui.HTML).value = html

    def add_control_errors(self) -> None:
        """Add a paragraph with the validation errors of the controls added so far."""
        errors = join_errors(self.controls.values())
        self.add_text("control errors", errors, WARNING_SIGN if errors else "")

    def bind_control(
        self, key: str, dependencies: object, create: Callable[[], ControlT]
    ) -> ControlT:
        """Return the control that stores its value in `state[key]`, without adding its row."""

        def create_bound_control() -> ControlT:
            control = create()
            control.bind_state(self.state, key)
            control.add_listener(self.rebuild_page)
            return control

        return self._get_or_create(("control", key), dependencies, create_bound_control)

    def add_control(
        self, key: str, dependencies: object, create: Callable[[], ControlT]
    ) -> ControlT:
        """Add a control that stores its value in `state[key]`."""
        control = self.bind_control(key, dependencies, create)
        self._added_controls.append(control)
        self._rows.append(control.widget)
        self.controls[control.label] = control
        return control

    def ask_choice(
        self, key: str, label: str, options: Mapping[str, Any] | Sequence[str], default: Any = None
    ) -> Any:
        """Add a dropdown, and return the selected value or None."""
        if isinstance(options, Mapping):
            values_by_caption = dict(options)
        else:
            values_by_caption = {option: option for option in options}
        dropdown = self.add_control(
            key,
            (label, values_by_caption, default),
            lambda: Dropdown(label, values_by_caption, default),
        )
        return dropdown.value

    def require_choice(
        self, key: str, label: str, options: Mapping[str, Any] | Sequence[str], prompt: str
    ) -> Any:
        """Add a dropdown with no default, and stop the page with `prompt` until it has a value."""
        value = self.ask_choice(key, label, options)
        if value is None:
            raise InputRequired(prompt)
        return value

    def ask_multiple_choice(
        self, key: str, label: str, options: Sequence[str], checked: bool = True
    ) -> list[str]:
        """Add a checkbox for each option, and return the checked options."""
        checkboxes = self.add_control(key, options, lambda: CheckboxGroup(label, options, checked))
        return [option for option in options if option in checkboxes.value]

    def ask_boolean(self, key: str, label: str, caption: str) -> bool:
        """Add one checkbox, initially unchecked, and return whether it is checked."""
        return bool(self.ask_multiple_choice(key, label, [caption], checked=False))

    def ask_text(self, key: str, label: str, default: str = "", placeholder: str = "") -> str:
        text_box = self.add_control(key, None, lambda: TextBox(label, default, placeholder))
        return text_box.value.strip()

    def add_number_box(
        self, key: str, label: str, default: float | None = None, currency: str = "", **options: Any
    ) -> NumberBox:
        """Add a `NumberBox`. `options` are its keyword arguments."""
        number_box = self.add_control(
            key, (default, options), lambda: NumberBox(label, default, **options)
        )
        # Not a dependency: replacing the box would take the focus from a user who is typing in it.
        number_box.currency = currency
        return number_box

    def add_chart(
        self,
        key: str,
        dependencies: object,
        create: Callable[[], InteractiveChart],
        state_keys: Mapping[str, str],
    ) -> InteractiveChart:
        """Add a chart. `state_keys` maps control names to keys of `state`; others are hidden."""

        def create_bound_chart() -> InteractiveChart:
            chart = create()
            chart.bind_state(self.state, state_keys)
            chart.add_listener(self.rebuild_page)
            return chart

        chart = self.add_widget(key, dependencies, create_bound_chart)
        for name, control in chart.controls.items():
            if name in state_keys:
                self.controls[control.label] = control
        return chart

    def add_button(self, key: Hashable, label: str, action: Callable[[], object]) -> None:
        """Add a button that runs `action` and rebuilds the page."""

        def handle_click() -> None:
            with report_errors(self._status):
                # The button is cached, so it looks up the action of the latest rebuild.
                try:
                    self._button_actions[key]()
                except KeyboardInterrupt:
                    self._status.set_warning(_format_interruption(label))
                    return
                self._result_cache = {
                    cache_key: entry
                    for cache_key, entry in self._result_cache.items()
                    if not isinstance(entry.value, _Interrupted)
                }
                self.rebuild_page()

        self._button_actions[key] = action
        self.add_widget(key, label, lambda: create_primary_button(label, handle_click))


def _format_interruption(button_label: str, progress_text: str = "") -> str:
    activity = progress_text.rstrip("…") or "That step"
    return f"{activity} was interrupted. To run it again, press “{button_label}”."


def _is_cached(cache: Mapping[Hashable, _CacheEntry], key: Hashable, dependencies: object) -> bool:
    return key in cache and cache[key].dependencies == dependencies


def _close_widget(widget: ui.Widget | Control) -> None:
    """Close recursively: `Widget.close` leaves children, layout and style open."""
    root = widget.widget if isinstance(widget, Control) else widget
    for child in getattr(root, "children", ()):
        _close_widget(child)
    root.layout.close()
    if hasattr(root, "style"):
        root.style.close()
    root.close()
