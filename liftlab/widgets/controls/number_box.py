"""A numeric text input. The typed text is never rewritten: the parsed value is shown beside it."""

import math
import re
from decimal import Decimal
from html import escape
from numbers import Real
from typing import Any

import ipywidgets as ui

from liftlab.formats import format_number
from liftlab.tables import NO_MATHJAX_CLASSES
from liftlab.validation.arguments import check_non_negative
from liftlab.validation.errors import InputError
from liftlab.validation.number_parser import parse_number
from liftlab.widgets.controls.base import Control
from liftlab.widgets.controls.labels import create_labeled_row

MAX_VALUE = 1e12  # the maximum of a quantity that has no natural upper bound

_UNLIMITED_TEXT = "No limit"
# The last alternative matches an empty box.
_UNLIMITED_PATTERN = re.compile(r"no[ -]?(limit|cap|budget)?|none|unlimited|inf(inity)?|∞|")
_POINT_GROUPED_INTEGER_PATTERN = re.compile(r"[1-9]\d?\d?\.\d{3}")  # such as 40.000
_INTEGER_TOLERANCE = 1e-12  # relative; admits floating-point error, as in 0.27 * 200_000
# A value with more decimals was computed rather than typed, so it is displayed rounded.
_MAX_TYPED_DECIMALS = 8
_ROUNDED_DECIMALS = 3


class NumberBox(Control):
    """Accepts a number from `minimum` to `maximum`.

    With `allow_unlimited`, it also accepts "No limit", whose value is `math.inf`. With no
    `default`, the box may be empty, and its value is then None. Error messages suggest `example`.
    """

    def __init__(
        self,
        label: str,
        default: float | None = None,
        *,
        minimum: float = 0,
        maximum: float = MAX_VALUE,
        integer: bool = False,
        percent: bool = False,
        currency: str = "",
        allow_unlimited: bool = False,
        example: float = 5,
    ) -> None:
        super().__init__(label, default)
        self.minimum = minimum
        self.maximum = maximum
        self.integer = integer
        self.percent = percent
        self.currency = currency
        self.allow_unlimited = allow_unlimited
        self._example = example
        if default is not None:
            self.default = self.parse_value(default)

        self.box = ui.Text(continuous_update=False, layout={"flex": "0 0 104px", "width": "104px"})
        self.box.tooltip = label  # not a constructor argument in ipywidgets 7
        self._annotation = ui.HTML(layout={"flex": "1 1 180px", "margin": "0 2px"})
        self.widget = self._create_widget()
        self.update_widget()
        self.box.observe(self._handle_text_change, "value")

    def _create_widget(self) -> ui.Widget:
        return create_labeled_row(self.label, [self.box, self._annotation])

    def accepts_stored_value(self, value: Any) -> bool:
        return isinstance(value, Real) or (value is None and self.default is None)

    def parse_value(self, value: Any) -> float | None:
        if isinstance(value, str):
            if self.default is None and not value.strip():
                return None
            number = self._parse_text(value)
        elif isinstance(value, Real) and not isinstance(value, bool):
            number = float(value)
        else:
            # Converts a Decimal, and rejects other types.
            number = check_non_negative(value, self.label)
        self._check_number(number)
        return round(number) if self.integer else number

    def _parse_text(self, text: str) -> float:
        stripped = text.replace(self.currency, "").strip()
        if self.allow_unlimited and _UNLIMITED_PATTERN.fullmatch(stripped.casefold()):
            return math.inf
        if self.integer and _POINT_GROUPED_INTEGER_PATTERN.fullmatch(stripped):
            # An integer has no decimals, so the point is a thousands separator.
            stripped = stripped.replace(".", "")

        parsed = parse_number(stripped)
        if parsed is None or (parsed.is_percent and not self.percent):
            reason = f"cannot be “{text.strip():.30}”" if text.strip() else "is empty"
            example = self.format_value(self._example)
            if self.allow_unlimited:
                example += f", or {_UNLIMITED_TEXT}"
            raise InputError(f"“{self.label}” {reason}. Type a number such as {example}.")
        if self.percent:
            # Decimal division gives the float nearest to what was typed.
            return float(Decimal(repr(parsed.value)) / 100)
        return parsed.value

    def _check_number(self, number: float) -> None:
        if number < 0 and self.minimum == 0 and self.maximum == MAX_VALUE:
            raise InputError(f"“{self.label}” cannot be negative.")
        is_unlimited = self.allow_unlimited and number == math.inf
        if not (self.minimum <= number <= self.maximum or is_unlimited):
            bounds = f"{self.format_value(self.minimum)} to {self.format_value(self.maximum)}"
            raise InputError(
                f"“{self.label}” runs from {bounds}, so it cannot be {self.format_value(number)}."
            )
        if self.integer and not math.isclose(number, round(number), rel_tol=_INTEGER_TOLERANCE):
            raise InputError(f"“{self.label}” is a whole number, so it cannot be {number:,.12g}.")

    def format_value(self, value: float | None) -> str:
        """Format `value` with its unit, keeping every decimal that a user would type."""
        if value is None:
            return ""
        if value == math.inf:
            return _UNLIMITED_TEXT
        magnitude = abs(100 * value if self.percent else value)
        decimal_count = _count_decimals(magnitude)
        if decimal_count > _MAX_TYPED_DECIMALS:
            decimal_count = _ROUNDED_DECIMALS
        elif self.currency and decimal_count == 1:
            decimal_count = 2  # $0.50, not $0.5
        digits = format_number(magnitude, decimal_count)
        sign = "−" if value < 0 else ""
        return f"{sign}{digits}%" if self.percent else f"{sign}{self.currency}{digits}"

    def update_widget(self) -> None:
        self.box.value = self._get_box_text()
        annotation = self._format_annotation()
        self._annotation.value = (
            f'<span class="{NO_MATHJAX_CLASSES}">{annotation}</span>' if annotation else ""
        )

    def _get_box_text(self) -> str:
        typed_text = self.state.text
        return self.format_value(self.value) if typed_text is None else typed_text

    def _format_annotation(self) -> str:
        """Return HTML that states the value in effect, if the box's text differs from it."""
        formatted = self.format_value(self.value)
        if self.error:
            suffix = f" (still {escape(formatted)})" if formatted else ""
            return f"<b>⚠ Not used</b>{suffix}"
        if self.box.value.strip() == formatted:
            return ""
        return f"= {escape(formatted)}"

    def _handle_text_change(self, change: Any) -> None:
        if change.new == self._get_box_text():  # set by `update_widget`, not by the user
            return
        try:
            value = self.parse_value(change.new)
        except InputError as error:
            self.set_value(self.value, text=change.new, error=error.message)
        else:
            self.set_value(value, text=change.new)


def _count_decimals(number: float) -> int:
    rounded = Decimal(f"{number:.14g}")  # 14 significant digits drop floating-point error
    _, _, decimals = f"{rounded:f}".partition(".")
    return len(decimals)
