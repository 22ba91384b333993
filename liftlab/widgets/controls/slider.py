"""A number box with a slider, which the user can drag or step with the arrow keys.

The handle's position is an integer in a fixed range. The browser therefore never rounds or clamps
it and sends it back, which would be mistaken for user input.
"""

import math
from typing import Any

import ipywidgets as ui

from liftlab.validation.arguments import check_non_negative
from liftlab.widgets.controls.labels import LABEL_STYLE, escape_label
from liftlab.widgets.controls.number_box import NumberBox

_MAX_STEP_COUNT = 125  # leaves each step a few pixels of the track
_FALLBACK_SPAN = 100  # an empty track still needs positions, because `track_end` may grow
_MAX_ROUNDING_RATIO = 2.5  # the most that `_round_step_up` enlarges a step: from 2 to 5
_EPSILON = 1e-9  # absorbs floating-point error in a ratio that should be an integer
_VALUE_DECIMALS = 10  # drops floating-point error from position * step


class Slider(NumberBox):
    """The track runs from `minimum` to `track_end`, which a chart may change while it draws.

    The box also accepts values between steps, and beyond the track up to `maximum`. With
    `allow_unlimited`, one extra position at the right end means "No limit".
    """

    def __init__(
        self,
        label: str,
        default: float,
        track_end: float,
        *,
        minimum: float = 0,
        maximum: float | None = None,
        min_step: float = 0,
        integer: bool = False,
        percent: bool = False,
        currency: str = "",
        allow_unlimited: bool = False,
    ) -> None:
        self.track_end = track_end
        if default != math.inf:
            self.track_end = max(track_end, check_non_negative(default, label))
        self._initial_span = (self.track_end - minimum) or _FALLBACK_SPAN
        self._step = max(min_step, _round_step_up(self._initial_span / _MAX_STEP_COUNT))
        if integer:
            self._step = max(self._step, 1)
        self._first_position = math.floor(minimum / self._step + _EPSILON)
        self._last_position = math.ceil((minimum + self._initial_span) / self._step - _EPSILON)
        middle_position = (self._first_position + self._last_position) // 2
        super().__init__(
            label,
            default,
            minimum=minimum,
            maximum=track_end if maximum is None else maximum,
            integer=integer,
            percent=percent,
            currency=currency,
            allow_unlimited=allow_unlimited,
            example=middle_position * self._step,
        )
        self.handle.observe(self._handle_drag, "value")

    def _create_widget(self) -> ui.Widget:
        self.handle = ui.IntSlider(
            min=self._first_position,
            max=self._unlimited_position if self.allow_unlimited else self._last_position,
            description=escape_label(self.label),
            readout=False,
            style=LABEL_STYLE,
            layout={"flex": "100 1 280px", "width": "auto", "max_width": "508px"},
        )
        return ui.HBox([self.handle, self.box, self._annotation], layout={"flex_flow": "wrap"})

    @property
    def _unlimited_position(self) -> int:
        return self._last_position + 1

    @property
    def _scale_factor(self) -> float:
        """The track's current span over its initial span."""
        return (self.track_end - self.minimum) / self._initial_span

    def get_value_at(self, position: int) -> float:
        """Return the value that a position of the handle represents."""
        if position >= self._unlimited_position:
            return math.inf
        if position == self._last_position:
            value = self.track_end
        else:
            value = self._rescale_value(position * self._step)
        value = max(round(value, _VALUE_DECIMALS), self.minimum)
        value = min(value, self.track_end, self.maximum)
        return round(value) if self.integer else value

    def _rescale_value(self, value: float) -> float:
        """Map `value` from the initial track to a round number on the current track."""
        if self._scale_factor == 1:
            return value
        # No coarser than the scaled step, so that adjacent positions keep distinct values.
        step = _round_step_up(self._step * self._scale_factor / _MAX_ROUNDING_RATIO)
        scaled = self.minimum + (value - self.minimum) * self._scale_factor
        return step * round(scaled / step)

    def _find_position(self) -> int:
        """Return the position of the handle that is nearest to the current value."""
        if self.get_value_at(self.handle.value) == self.value:
            return self.handle.value
        if self.value == math.inf:
            return self._unlimited_position
        if self.value >= self.track_end:
            return self._last_position
        unscaled = self.minimum + (self.value - self.minimum) / self._scale_factor
        return round(unscaled / self._step)

    def update_widget(self) -> None:
        if self.widget.layout.display == "none":  # each message to the browser delays the chart
            return
        self._displayed_position = self._find_position()
        self.handle.value = self._displayed_position
        super().update_widget()

    def _handle_drag(self, change: Any) -> None:
        if change.new != self._displayed_position:
            self.set_value(self.get_value_at(change.new))


def _round_step_up(min_step: float) -> float:
    """Round `min_step` up to 1, 2 or 5 times a power of ten."""
    if min_step <= 0:
        return 1
    power = 10.0 ** math.floor(math.log10(min_step))
    for multiple in (1, 2, 5):
        if multiple * power >= min_step * (1 - _EPSILON):
            return multiple * power
    return 10 * power


def create_depth_slider(default: float) -> Slider:
    return Slider("Depth", default, track_end=1, min_step=0.01, percent=True)


def round_track_end(value: float) -> float:
    """Round `value` to one significant digit."""
    return float(f"{value:.1g}")
