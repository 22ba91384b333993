"""The rules for the contents of a column, and the errors for violating them.

In-memory columns and query-engine tables are validated by separate code. Both use these rules,
so they accept the same data and raise the same errors.
"""

from typing import Any, Literal

from liftlab.formats import format_quantity
from liftlab.validation import number_parser
from liftlab.validation.errors import InputError

ContentType = Literal["numbers", "text", "dates", "durations", "lists"]
# An "amount" column is summed: a weight, a count or a value.
ColumnRole = Literal["outcome", "score", "amount"]

_ALLOWED_CONTENT_TYPES: dict[ColumnRole, tuple[ContentType, ...]] = {
    "outcome": ("numbers", "text"),
    "score": ("numbers", "text", "dates", "durations"),
    "amount": ("numbers", "text"),
}
_INT64_LIMIT = 2.0**63

# Text in a numeric column must match this after it is stripped and lowercased.
NUMERIC_TEXT_PATTERN = "|".join([number_parser.FLOAT_PATTERN, number_parser.INFINITY_PATTERN])


def require_role(content_type: ContentType, role: ColumnRole, name: str) -> None:
    """Require that a column with this `content_type` can serve as `role`."""
    if content_type == "lists":
        raise InputError(f"The {name} holds several entries in each row, and one is needed.")
    if content_type not in _ALLOWED_CONTENT_TYPES[role]:
        requirement = "say who bought" if role == "outcome" else "be numbers"
        raise InputError(
            f"The {name} must {requirement}, but it holds {content_type}. Choose another column."
        )


def is_invalid_amount(amounts: Any, is_finite: Any, *, allow_negative: bool) -> Any:
    """Return a mask of the amounts that cannot be summed, for arrays or narwhals expressions."""
    if allow_negative:
        return ~is_finite
    return ~is_finite | (amounts < 0)


def require_int64_range(max_magnitude: float, name: str) -> None:
    """Require that integer scores given as text fit in int64, where rounding cannot tie them."""
    if max_magnitude >= _INT64_LIMIT:
        raise InputError(
            f"The {name} has whole numbers too long to rank exactly, such as {max_magnitude:.3g}. "
            "Check that it is not an id."
        )


def make_missing_error(name: str, row_count: int) -> InputError:
    """Build the error for a column with missing values in `row_count` rows."""
    rows_text = format_quantity(row_count, "row")
    return InputError(
        f"The {name} is missing in {rows_text}.",
        error_code="missing",
        hint="Fill in the missing values, or remove those rows first, for example with dropna().",
    )


def make_parse_error(name: str, row_count: int, example: object) -> InputError:
    """Build the error for a numeric column in which `row_count` rows cannot be parsed."""
    rows_text = format_quantity(row_count, "row")
    return InputError(
        f"The {name} must be numbers, but {rows_text} cannot be read as "
        f"one, such as {example!r:.60}. Correct them, or choose another column."
    )


def make_invalid_amount_error(name: str, row_count: int, *, allow_negative: bool) -> InputError:
    """Build the error for a column in which `row_count` rows satisfy `is_invalid_amount`."""
    violation = "infinite" if allow_negative else "negative or infinite"
    rows_text = format_quantity(row_count, "row")
    return InputError(
        f"The {name} is {violation} in {rows_text}. Correct it, or leave those rows out."
    )
