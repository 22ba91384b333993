"""Formats values and formulas for students: with the nodes' names, or with their values."""

import ast
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from liftlab.assessment.formula_graph import FormulaGraph, Step
from liftlab.formats import format_number

# The displayed character and the precedence of each operator.
_OPERATORS: dict[type, tuple[str, int]] = {
    ast.Add: ("+", 1),
    ast.Sub: ("−", 1),
    ast.Mult: ("×", 2),
    ast.Div: ("÷", 2),
}
_POWER_PRECEDENCE = 3


def format_value(value: Any, unit: str | None) -> str:
    """Format `value` precisely enough to use in the next step. A column lists every row."""
    if np.ndim(value):
        return "; ".join(format_value(item, unit) for item in np.ravel(value))
    magnitude = abs(100 * value if unit == "share" else value)
    digits = format_number(magnitude, _choose_decimals(magnitude, unit))
    digits = _strip_trailing_zeros(digits, keep_cents=unit == "money")
    sign = "−" if value < 0 else ""
    if unit == "share":
        return f"{sign}{digits}%"
    if unit == "money":
        return f"{sign}${digits}"
    return f"{sign}{digits}"


def _choose_decimals(magnitude: float, unit: str | None) -> int:
    """Keep about four significant digits, and show ordinary amounts of money to the cent."""
    if magnitude >= 10_000:
        return 0
    if unit == "money" and magnitude >= 1:
        return 2
    if magnitude >= 100:
        return 1
    if magnitude >= 10:
        return 2
    return 3


def _strip_trailing_zeros(digits: str, keep_cents: bool) -> str:
    integer_digits, _, decimals = digits.partition(".")
    decimals = decimals.rstrip("0")
    if not decimals:
        return integer_digits
    if keep_cents:
        decimals = decimals.ljust(2, "0")
    return f"{integer_digits}.{decimals}"


def _format_expression(
    expression: ast.expr, format_symbol: Callable[[str], str | None], outer_precedence: int = 0
) -> str | None:
    """Return None unless `expression` is plain arithmetic and `format_symbol` handles its names."""
    match expression:
        case ast.Constant(int() | float() as value):
            return format_value(value, None)
        case ast.Name(symbol):
            return format_symbol(symbol)
        case ast.BinOp(base, ast.Pow(), ast.Constant(2)):
            base_text = _format_expression(base, format_symbol, _POWER_PRECEDENCE)
            return f"{base_text}²" if base_text else None
        case ast.Call(ast.Name("ceil" | "floor" as function), [argument]):
            argument_text = _format_expression(argument, format_symbol)
            direction = "up" if function == "ceil" else "down"
            return f"{argument_text}, rounded {direction}" if argument_text else None
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            character, precedence = _OPERATORS[type(operator)]
            left_text = _format_expression(left, format_symbol, precedence)
            right_text = _format_expression(right, format_symbol, precedence + 1)
            if left_text and right_text:
                text = f"{left_text} {character} {right_text}"
                return f"({text})" if precedence < outer_precedence else text
    return None


def parse_formula(step: Step) -> ast.expr | None:
    """Return the syntax tree of the step's formula, or None if the formula is a function."""
    return _parse_expression(step.formula) if isinstance(step.formula, str) else None


@cache
def _parse_expression(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body


def describe_expression(graph: FormulaGraph, expression: ast.expr | None) -> str | None:
    """Format `expression` with the nodes' names, as in "the price − the shipping"."""
    if expression is None:
        return None
    return _format_expression(expression, lambda symbol: graph.nodes[symbol].name)


def format_solution_line(graph: FormulaGraph, symbol: str) -> str:
    """Format one step with its values, as in "The margin: $24 − $11 − $3 = $10"."""
    step = graph.nodes[symbol]
    assert isinstance(step, Step)

    def format_first_row(operand: str) -> str | None:
        unit = graph.nodes[operand].unit
        return format_value(np.ravel(graph[operand])[0], unit) if unit else None

    expression = parse_formula(step)
    if step.shown:
        arithmetic = graph.evaluate_formula(step.shown)
    elif expression is not None:
        arithmetic = _format_expression(expression, format_first_row)
    else:
        arithmetic = None

    label = step.name[0].upper() + step.name[1:]
    result = format_value(graph[symbol], step.unit)
    if not arithmetic or arithmetic == result:
        return f"{label}: {result}"
    if np.ndim(graph[symbol]):
        first_row = format_first_row(symbol)
        return f"{label}: {arithmetic} = {first_row} in the first row. In all: {result}"
    return f"{label}: {arithmetic} = {result}"
