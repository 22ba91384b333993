"""Display a cell's value with a label, because `liftlab show` hides the code that computed it."""

import ast
import numbers
import os
import re
from typing import Any

_RICH_DISPLAY_METHODS = (
    "_repr_html_",
    "_repr_markdown_",
    "_repr_mimebundle_",
    "_repr_png_",
    "savefig",
)
_CONVERSION_FUNCTIONS = ("round", "int", "float")  # these say nothing about a value's meaning
_CONSTRUCTOR_REPR = re.compile(r"(?P<class_name>\w+)\((?P<contents>.*)\)")
_ARITHMETIC = re.compile(r"[\d.() ]+( [-+*/] [\d.() ]+)+")
_INTEGER_PART = re.compile(r"(?<![\d.])\d+")
# The last part of a dotted name, without the suffix of methods such as gain_at.
_FINAL_NAME = re.compile(r"(?:\S+\.)?(?P<name>[a-z][a-z_]{2,}?)(?:_at)?")
_DEFAULT_LABEL = "**Result:**"


def set_up_kernel(working_directory: str) -> None:
    """Register `format_value` with IPython, and change to `working_directory`.

    The first cell of every presentation notebook calls this.
    """
    from IPython.core.getipython import get_ipython

    from liftlab.homework.question_cells import escape_dollar_signs

    shell: Any = get_ipython()
    current_code = ""

    def record_code(execution_info: Any) -> None:
        nonlocal current_code
        current_code = execution_info.raw_cell

    def format_markdown(value: object) -> str | None:
        markdown = format_value(value, current_code)
        return escape_dollar_signs(markdown) if markdown else None

    shell.events.register("pre_run_cell", record_code)
    shell.display_formatter.formatters["text/markdown"].for_type(object, format_markdown)
    os.chdir(working_directory)


def format_value(value: object, code: str) -> str | None:
    """Return Markdown for the `value` of a cell of `code`, or None to keep its default display."""
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return f"{_derive_label(code)} {_format_number(float(value))}"
    is_liftlab_object = type(value).__module__.startswith("liftlab.")
    if not is_liftlab_object or any(hasattr(value, method) for method in _RICH_DISPLAY_METHODS):
        return None
    match = _CONSTRUCTOR_REPR.fullmatch(repr(value))
    if match:
        # "GainCurve" becomes "Gain curve".
        label = re.sub(r"\B([A-Z][a-z])", r" \1", match["class_name"]).capitalize()
        return f"**{label}:** {match['contents']}"
    return repr(value).replace("\n", "  \n")  # two trailing spaces are a Markdown line break


def _format_number(number: float) -> str:
    if abs(number) >= 1:
        return f"{number:,.2f}".removesuffix(".00")
    return f"{number:.4g}"


def _derive_label(code: str) -> str:
    """Return the arithmetic that `code` ends with, or the name of its last attribute or call."""
    expression = _extract_last_expression(code)
    if _ARITHMETIC.fullmatch(expression):
        expression = _INTEGER_PART.sub(lambda match: f"{int(match[0]):,}", expression)
        return expression.translate(str.maketrans("*/-", "×÷−")) + " ="
    match = _FINAL_NAME.fullmatch(expression)
    if match:
        return f"**{match['name'].replace('_', ' ').capitalize()}:**"
    return _DEFAULT_LABEL


def _extract_last_expression(code: str) -> str:
    """Return the last expression of `code` without conversions or call arguments, or ""."""
    try:
        statement: Any = ast.parse(code).body[-1]
        node = statement.value
        while isinstance(node, ast.Call) and ast.unparse(node.func) in _CONVERSION_FUNCTIONS:
            node = node.args[0]
        return ast.unparse(node.func if isinstance(node, ast.Call) else node)
    except (SyntaxError, IndexError, AttributeError):  # IPython syntax, or no final expression
        return ""
