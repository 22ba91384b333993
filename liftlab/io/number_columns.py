"""Parse a column of numbers as spreadsheets format them: 1,234.50 or 1.234,50, 12% or ($5)."""

from dataclasses import dataclass
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from liftlab.io.cell_search import (
    NULL_STRING,
    PROBE_CELL_COUNT,
    all_match,
    any_match,
    match_pattern,
    may_contain,
)
from liftlab.io.raw_columns import WarningCallback
from liftlab.validation.errors import InputError
from liftlab.validation.number_parser import (
    CURRENCY_PATTERN,
    DIGITS_PATTERN,
    EXPONENT_PATTERN,
    FLOAT_PATTERN,
    GROUP_SPACE_PATTERN,
    MINUS_PATTERN,
    PATTERN_BY_DECIMAL_SEPARATOR,
    PERCENT_PATTERN,
    SIGN_PATTERN,
    THOUSANDS_SEPARATORS,
)

# Digits with an optional sign, currency, percent sign or accounting parentheses.
_FORMATTED_NUMBER_PATTERN = (
    rf"^(\(|{SIGN_PATTERN})?{GROUP_SPACE_PATTERN}?{CURRENCY_PATTERN}?{GROUP_SPACE_PATTERN}?"
    rf"(\(|{MINUS_PATTERN})?{DIGITS_PATTERN}"
    rf"({EXPONENT_PATTERN}|{GROUP_SPACE_PATTERN}?({PERCENT_PATTERN}|{CURRENCY_PATTERN}))?[)\-]?$"
)
_SYMBOL_PATTERN = r"[^-\d.,eE]|-$"  # anything that _strip_symbols removes or moves
# A leading zero, a phone number, more digits than a float holds, or a product code such as 12E3.
_CODE_PATTERN = r"^(0\d+|\+\d{8,}|\d{16,}|\d+E\d+)$"
_TRUNCATED_ID_PATTERN = r"^\d[.,]\d{1,5}E\+1[1-9]$"  # how Excel saves a long id: 1.23457E+15
_TRUNCATED_ID_SAMPLE_SIZE = 1000


@dataclass(frozen=True)
class NumericColumn:
    """A column of numbers as text, whose decimal separator may still be ambiguous."""

    name: str
    digits: pa.Array  # the cells without symbols other than a minus sign, points and commas
    decimal_separators: tuple[str, ...]  # those that fit every cell
    is_percent: bool = False
    values: pa.Array | None = None  # if already parsed, with the first of decimal_separators
    has_dollars_or_pounds: bool = False  # these never have a decimal comma and three decimals

    @classmethod
    def from_plain_cells(cls, name: str, cells: pa.Array) -> Self | None:
        """The fast path: return None unless the cells have no symbols or thousands separators."""
        separator = "," if may_contain(cells, ",") and not may_contain(cells, ".") else "."
        try:
            _cast_to_float(cells[:PROBE_CELL_COUNT], separator)  # fails early on text
            values = _cast_to_float(cells, separator)
        except pa.ArrowInvalid:
            return None
        if pc.is_finite(values).false_count:  # PyArrow also parses "nan" and "inf"
            return None
        digits = pc.utf8_ltrim(cells, "+") if may_contain(cells, "+") else cells
        other_separator = THOUSANDS_SEPARATORS[separator]
        if may_contain(digits, separator) and not all_match(
            digits, PATTERN_BY_DECIMAL_SEPARATOR[other_separator]
        ):
            return cls(name, digits, (separator,), values=values)
        return cls(name, digits, (separator, other_separator), values=values)

    @classmethod
    def from_cells(cls, name: str, cells: pa.Array) -> Self | None:
        """Return None unless every cell is a number. Raises InputError for mixed formats."""
        cells = _normalize_digits(cells)
        plain_column = cls.from_plain_cells(name, cells)
        if plain_column:
            return plain_column
        if not all_match(cells, _FORMATTED_NUMBER_PATTERN):
            return None
        digits = cells
        is_percent = False
        if any_match(cells, _SYMBOL_PATTERN):
            digits, is_percent = _strip_symbols(name, cells)
        separators = tuple(
            separator
            for separator, pattern in PATTERN_BY_DECIMAL_SEPARATOR.items()
            if all_match(digits, pattern)
        )
        if not separators:
            _check_unmixed_separators(name, cells, digits)
            return None
        has_dollars_or_pounds = len(separators) > 1 and any_match(cells, r"^[-(]?(US)?[$£]")
        return cls(
            name, digits, separators, is_percent, has_dollars_or_pounds=has_dollars_or_pounds
        )

    @classmethod
    def from_declared_cells(cls, name: str, cells: pa.Array, decimal: str | None) -> Self:
        """For a column that the user declared as numbers: other cells become null."""
        cells = _strip_common_unit(_normalize_digits(cells))
        cells = pc.if_else(match_pattern(cells, _FORMATTED_NUMBER_PATTERN), cells, NULL_STRING)
        digits, _ = _strip_symbols(name, cells)
        pattern = (
            PATTERN_BY_DECIMAL_SEPARATOR[decimal]
            if decimal
            else "|".join(PATTERN_BY_DECIMAL_SEPARATOR.values())
        )
        is_valid = pc.or_(match_pattern(digits, pattern), match_pattern(digits, FLOAT_PATTERN))
        column = cls.from_cells(name, pc.if_else(is_valid, cells, NULL_STRING))
        return column or cls(name, digits, (".",))

    @property
    def ambiguous_cell(self) -> str | None:
        """A cell such as 1,234, if no other cell shows which separator is the decimal one."""
        if len(self.decimal_separators) == 1 or not may_contain(self.digits, ".,"):
            return None
        cells = self.digits.filter(match_pattern(self.digits, "[.,]"))
        return cells[0].as_py() if len(cells) else None

    def resolve_decimal_separator(
        self, default_separator: str | None, other_separators: set[str], on_warning: WarningCallback
    ) -> str:
        """Return the decimal separator of an ambiguous column, or raise InputError.

        `default_separator` is the one that the file format suggests. `other_separators` are those
        of the unambiguous columns, which may confirm the default but never turn 1.125 into 1125.
        """
        has_points = pc.match_substring(self.digits, ".").true_count > 0
        has_commas = pc.match_substring(self.digits, ",").true_count > 0
        if not has_commas:
            has_no_evidence = default_separator is None and not other_separators
            if default_separator == "." or other_separators == {"."} or has_no_evidence:
                return "."
        if not has_points:
            separator = default_separator or "."
            suggests_decimal_comma = "," in {default_separator, *other_separators}
            is_confirmed = other_separators == {separator}
            if is_confirmed or (self.has_dollars_or_pounds and not suggests_decimal_comma):
                meaning = "decimals" if separator == "," else "thousands"
                on_warning(
                    f"In column {self.name!r}, the comma in {self.ambiguous_cell!r} marks "
                    f"{meaning}."
                )
                return separator
        raise InputError(
            f"In column {self.name!r}, {self.ambiguous_cell!r} could be a decimal or thousands.",
            error_code="decimal",
            hint='Pass the decimal separator: decimal="." or decimal=",".',
            choices=(".", ","),
        )

    def to_floats(self, decimal_separator: str) -> pa.Array:
        """Parse the cells. `decimal_separator` is used only if both separators fit."""
        if len(self.decimal_separators) == 1:
            decimal_separator = self.decimal_separators[0]
        if self.values is not None and decimal_separator == self.decimal_separators[0]:
            return self.values
        digits = pc.replace_substring(self.digits, THOUSANDS_SEPARATORS[decimal_separator], "")
        if self.is_percent:
            # An exponent makes 7% exactly the float 0.07, which division by 100 may not.
            digits = pc.binary_join_element_wise(digits, "e-2", "")
        try:
            return _cast_to_float(digits, decimal_separator)
        except pa.ArrowInvalid as error:  # such as "0e3" among percentages
            raise _make_kind_error(
                self.name, f"Column {self.name!r} cannot be read as numbers ({error})."
            ) from None


def has_numeric_codes(cells: pa.Array, plain_column: NumericColumn | None) -> bool:
    """Return whether parsing `cells` as numbers would lose information, as with 007.

    `plain_column` is the parsed column, if any, which limits the search to integers.
    """
    if plain_column and plain_column.values is not None:
        cells = cells.filter(pc.equal(pc.floor(plain_column.values), plain_column.values))
    return any_match(cells, _CODE_PATTERN)


def has_truncated_ids(cells: pa.Array) -> bool:
    return any_match(cells[:_TRUNCATED_ID_SAMPLE_SIZE], _TRUNCATED_ID_PATTERN)


def _normalize_digits(cells: pa.Array) -> pa.Array:
    """Convert full-width digits to ASCII, and the "$ -" of Excel's Accounting format to 0."""
    if pc.string_is_ascii(cells).false_count and any_match(cells, "[０-９]"):
        cells = pc.utf8_normalize(cells, "NFKC")
    if pc.ends_with(cells, "-").true_count:
        cells = pc.replace_substring_regex(
            cells, rf"^({CURRENCY_PATTERN}){GROUP_SPACE_PATTERN}*-$", "0"
        )
    return cells


def _strip_common_unit(cells: pa.Array) -> pa.Array:
    """Remove a unit, as in "45 kg", if it is the only one and most cells have it."""
    units = pc.extract_regex(cells, r"\d (?P<unit>\pL{2,})$").flatten()[0].drop_null()
    nonempty_count = len(cells) - cells.null_count
    if len(units.unique()) == 1 and len(units) > nonempty_count / 2:
        return pc.replace_substring_regex(cells, f" {units[0].as_py()}$", "")
    return cells


def _strip_symbols(column_name: str, cells: pa.Array) -> tuple[pa.Array, bool]:
    """Return `cells` without currency or percent signs, and whether they are percentages."""
    is_percent = match_pattern(cells, PERCENT_PATTERN)
    is_nonzero_plain = pc.and_(pc.invert(is_percent), match_pattern(cells, "[1-9]"))
    if is_percent.true_count and is_nonzero_plain.true_count:
        raise _make_kind_error(
            column_name,
            f"Column {column_name!r} mixes per cent and plain numbers, as in "
            f"{_get_first_cell(cells, is_percent)!r} and "
            f"{_get_first_cell(cells, is_nonzero_plain)!r}. Use one or the other.",
        )
    currency_cells = pc.extract_regex(cells, f"(?P<currency>{CURRENCY_PATTERN})").flatten()[0]
    currencies = currency_cells.drop_null().unique().to_pylist()
    if len(currencies) > 1:
        raise _make_kind_error(
            column_name,
            f"Column {column_name!r} mixes currencies: {' and '.join(currencies)}. "
            "Convert them to one.",
        )
    digits = pc.replace_substring_regex(
        cells, rf"{CURRENCY_PATTERN}|{PERCENT_PATTERN}|{GROUP_SPACE_PATTERN}|\)|^\+", ""
    )
    # An opening parenthesis, or a leading or trailing minus, becomes one leading "-".
    digits = pc.replace_substring_regex(
        digits, rf"^(?:\(|{MINUS_PATTERN})+(.*?)-?$|^(.*)-$", r"-\1\2"
    )
    return digits, is_percent.true_count > 0


def _check_unmixed_separators(column_name: str, cells: pa.Array, digits: pa.Array) -> None:
    """Given that no decimal separator fits all of `digits`, raise if each cell fits one."""
    fits_point = match_pattern(digits, PATTERN_BY_DECIMAL_SEPARATOR["."])
    fits_comma = match_pattern(digits, PATTERN_BY_DECIMAL_SEPARATOR[","])
    if pc.or_(fits_point, fits_comma).false_count == 0:
        raise _make_kind_error(
            column_name,
            f"Column {column_name!r} mixes decimal points and decimal commas, as in "
            f"{_get_first_cell(cells, pc.invert(fits_comma))!r} and "
            f"{_get_first_cell(cells, pc.invert(fits_point))!r}. Use one or the other.",
        )


def _cast_to_float(digits: pa.Array, decimal_separator: str) -> pa.Array:
    if decimal_separator == ",":
        digits = pc.replace_substring(digits, ",", ".")
    return digits.cast(pa.float64())


def _get_first_cell(cells: pa.Array, mask: pa.Array) -> str:
    return cells.filter(mask)[0].as_py()


def _make_kind_error(column_name: str, message: str) -> InputError:
    return InputError(
        message,
        error_code="kind",
        hint=f'To keep it as text, pass kinds={{{column_name!r}: "label"}}.',
        choices=("label",),
    )
