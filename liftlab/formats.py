"""Number formatting. Messages, tables, charts and sliders all round through these functions."""

import math
from collections.abc import Callable, Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import islice

UNDEFINED = "–"  # displayed for None, NaN and infinity

_MINUS_SIGN = "−"
# The precision covers the 309 integer digits of the largest float, so `quantize` cannot fail.
_ROUNDING_CONTEXT = Context(prec=400, rounding=ROUND_HALF_UP)
# Counts and amounts of money below this magnitude keep their decimals.
_SMALL_VALUE_LIMIT = 100
# A price has no decimals or at least two: "$149.50", never "$149.5".
_PRICE_DECIMALS = (0, 2, 3, 4, 5, 6, 7, 8)
_NON_TERMINATING_PRICE_DECIMALS = 4


def format_number(value: float | None, decimals: int = 0) -> str:
    """Format with thousands separators, rounding half up as a calculator does: "3,800"."""
    if value is None or not math.isfinite(value):
        return UNDEFINED
    # Rounding to 14 significant digits first stops floating-point error from deciding a tie.
    decimal_value = Decimal(f"{value:.14g}")
    rounded = _ROUNDING_CONTEXT.quantize(decimal_value, Decimal(10) ** -decimals)
    return f"{rounded:z,f}".replace("-", _MINUS_SIGN)


def format_count(value: float | None) -> str:
    """Format a number of customers or buyers. A small expected count keeps one decimal."""
    decimals = 1 if _is_small(value) else 0
    return format_number(value, decimals).removesuffix(".0")


def format_quantity(value: float, noun: str) -> str:
    """Format a count with `noun` in the singular or plural: "1 row", "2,000 rows"."""
    text = format_count(value)
    return f"{text} {noun}" if text == "1" else f"{text} {noun}s"


def format_percent(fraction: float | None, decimals: int = 1) -> str:
    """Format a fraction as a percentage: 0.095 as "9.5%"."""
    if fraction is None:
        return UNDEFINED
    text = format_number(100 * fraction, decimals)
    return text if text == UNDEFINED else f"{text}%"


def format_share(value: float | None) -> str:
    """Format a fraction as a percentage without a trailing zero, for prose: "38%", "22.3%"."""
    return format_percent(value).replace(".0%", "%")


def format_rate(value: float | None) -> str:
    """Format a response rate with the two decimals needed to compare it with break-even."""
    return format_percent(value, 2)


def format_money(amount: float | None, currency: str = "$") -> str:
    """Format a computed amount. Only a small amount keeps its cents: "$6,374", "−$0.50"."""
    decimals = 2 if _is_small(amount) else 0
    text = format_number(amount, decimals).removesuffix(".00")
    return _add_currency(text, currency)


def format_price(amount: float | None, currency: str = "$") -> str:
    """Format an amount that the user entered, with all its decimals: "$0.004", "$149.50"."""
    if amount is None:
        return UNDEFINED
    text = format_number(amount, _count_price_decimals(amount))
    return _add_currency(text, currency)


def format_interval(
    bounds: Iterable[float] | None, formatter: Callable[[float], str], qualifier: str = ""
) -> str:
    """Format the suffix of an estimate: " (95% interval: 12 to 30)", or "" if `bounds` is None.

    `formatter` formats each bound, and `qualifier` is inserted after the word "interval".
    """
    if bounds is None:
        return ""
    bounds_text = " to ".join(map(formatter, bounds))
    return f" (95% interval{qualifier}: {bounds_text})"


def format_list(items: Iterable[object], max_items: int = 12) -> str:
    """Join the `repr` of the first `max_items` items, for an error message."""
    item_texts = [repr(item) for item in islice(items, max_items + 1)]
    if len(item_texts) > max_items:
        item_texts[-1] = "…"
    return ", ".join(item_texts)


def _is_small(value: float | None) -> bool:
    return value is not None and abs(value) < _SMALL_VALUE_LIMIT


def _count_price_decimals(amount: float) -> int:
    """Return the fewest decimals that represent `amount` up to floating-point error."""
    for decimals in _PRICE_DECIMALS:
        if math.isclose(round(amount, decimals), amount, rel_tol=1e-13):
            return decimals
    return _NON_TERMINATING_PRICE_DECIMALS


def _add_currency(text: str, currency: str) -> str:
    if text == UNDEFINED:
        return text
    if text.startswith(_MINUS_SIGN):
        return _MINUS_SIGN + currency + text.removeprefix(_MINUS_SIGN)
    return currency + text
