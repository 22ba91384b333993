"""The toggle between counting buyers and counting money, and the chart that has one."""

from collections.abc import Callable, Mapping, Sequence

from liftlab.calc.curves.count_unit import COUNT_UNIT_LABELS, CountUnit, is_value_unit
from liftlab.validation.arguments import check_choice
from liftlab.widgets.controls.base import Control
from liftlab.widgets.controls.selection import ToggleGroup
from liftlab.widgets.interactive_chart import InteractiveChart
from liftlab.widgets.reading import Reading


class CountToggle(ToggleGroup):
    """Buttons labelled Buyers and Money, whose values are those of the `count` parameter."""

    def __init__(self, default: CountUnit, *, is_available: bool) -> None:
        check_choice(default, "count", tuple(COUNT_UNIT_LABELS))
        captions = [noun.capitalize() for noun in COUNT_UNIT_LABELS.values()]
        super().__init__("Count", list(COUNT_UNIT_LABELS), captions)
        self.default = default
        self.is_available = is_available


class _CountToggleChart(InteractiveChart):
    """Renders the background again when `count` changes, because it contains the axis labels."""

    _background_count: CountUnit | None = None

    def _redraw_chart(self) -> None:
        count = self.controls["count"].value
        if self._background_count is not None and self._background_count != count:
            self._background.value = self._render_background()
        self._background_count = count
        super()._redraw_chart()


def create_chart_with_toggle(
    count_toggle: CountToggle,
    controls: Mapping[str, Control],
    draw: Callable[..., Reading],
    titles: Sequence[str],
    simulated: bool,
) -> InteractiveChart:
    """Create an `InteractiveChart` that includes `count_toggle` if it is available."""
    if not count_toggle.is_available:
        return InteractiveChart(controls, draw, titles, simulated)
    return _CountToggleChart({**controls, "count": count_toggle}, draw, titles, simulated)


def get_gain_and_lift_labels(count: CountUnit) -> tuple[str, str]:
    return ("Money gain", "Money lift") if is_value_unit(count) else ("Cum. gain", "Cum. lift")
