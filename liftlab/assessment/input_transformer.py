"""Rewrites the numbers in an answer cell, as people type them, to valid Python. It runs no code."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from liftlab.validation.number_parser import parse_number

# A comment or a string literal. The last three groups match the contents of typographic quotes.
_STRING_OR_COMMENT = re.compile(
    r"(?P<comment>#[^\n]*)"
    r'''|"""(?:\\.|[^\\])*?"""|\'\'\'(?:\\.|[^\\])*?\'\'\''''
    r"""|"(?:\\.|[^\\"\n])*"|(?<!\d)'(?:\\.|[^\\'\n])*'"""
    r'|[“”„]{3}(?P<triple>.*?)[“”"]{3}'
    r"""|[“”„"](?P<double>[^“”"\n]*)[“”"]|(?<!\d)[‘’'](?P<single>[^‘’'\n]*)[‘’']""",
    re.DOTALL,
)
_ASSIGNMENT = re.compile(r"\s*(?P<name>\w+) *=(?!=)\s*(?P<value>\S(?:.*\S)?)\s*", re.DOTALL)
_ANSWER_CALL = re.compile(
    r"\s*\w+\.(?:check|record)\(\s*\d+\s*,\s*(?P<value>\S.*?)[\s,]*\)\s*", re.DOTALL
)
_BRACKET_OR_STATEMENT_END = re.compile(r"[][(){};]|(?<!\\)\n")
# An opening parenthesis is matched with the preceding character if that makes it a call.
_BRACKET = re.compile(r"[\w\]]?\(|[][){}]")
# A number in an expression. A % counts as per cent only where it cannot be the modulo operator.
_NUMBER = re.compile(
    r"(?<![\w.])(?<!\d,)(?P<currency>[$€£¥] ?)?"
    r"(?:[1-9]\d{0,2}(?P<groups>(?:[, ]\d{3}){1,3})(?!,?\d)|\d[\d_]*|(?=\.\d))(?:\.\d+)?(?![\w.])"
    r"(?P<percent> ?%(?=\s*(?:[*/),\]]|$))|%(?= [-+]|[-+][\d.]+%))?"
)
_DIGITS_BEFORE_COMMA = re.compile(r"(?<![\w.])[\d.]+,(?=\d| \d{3}\b)")
_BINARY_OPERATOR = re.compile(r"[\w)\]] *[-+*/]")
_LETTER_X_AS_TIMES = re.compile(r"(?<=[\d%)]) [xX] (?=[\d$€£(])")
_THREE_DECIMALS_ENDING_IN_ZERO = re.compile(r"-?[1-9]\d{0,2}\.\d\d0")
_TO_ASCII = str.maketrans("×÷−–\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}", "*/--  ")
_MAX_VALUE_LENGTH = 2000  # a longer value was pasted, not typed, and is left unchanged


class _ValueSpan(NamedTuple):
    """The right side of an assignment, or the answer argument of `check` or `record`."""

    start: int
    end: int
    masked_text: str
    is_answer: bool


def rewrite_as_python(source: str) -> str:
    """Rewrite `answer = 6,043` to `answer = '6,043'`, and `5% * 1,200` to `0.05 * 1200`.

    Line numbers are preserved. Text that cannot be parsed is left unchanged.
    """
    source = _STRING_OR_COMMENT.sub(_straighten_quotes, source)
    if not is_valid_python(source):
        source = source.lstrip(" \t")
        for match in _LETTER_X_AS_TIMES.finditer(mask_strings_and_comments(source)):
            source = _replace_span(source, match.start(), match.end(), " * ")
    source = _preserve_trailing_zero(source)
    # Last span first, so that a replacement does not shift the offsets of those still to come.
    for span in reversed(list(_iter_value_spans(source))):
        text = source[span.start : span.end]
        if span.is_answer and _needs_quotes(text):
            replacement = repr(text)
        else:
            replacement = _normalize_expression(text, span.masked_text)
        source = _replace_span(source, span.start, span.end, replacement)
    return source


def find_ambiguous_comma_line(source: str) -> int | None:
    """Return the first line number where a comma may be inside one number or between two."""
    for span in _iter_value_spans(source):
        for match in _DIGITS_BEFORE_COMMA.finditer(span.masked_text):
            if _is_ambiguous_comma(span.masked_text, match):
                return source.count("\n", 0, span.start + match.start()) + 1
    return None


def _is_ambiguous_comma(expression: str, match: re.Match[str]) -> bool:
    if not _is_inside_list(expression, match.start()):
        return bool(_BINARY_OPERATOR.search(expression))  # 0,5 * 200 or 1, 728 * 2
    if not re.match(r"[1-9]\d{0,2},\d{3}\b", expression[match.start() :]):
        return False
    has_spaced_commas = re.search(r"\d, +\d", expression)  # sum([1,728, 2,500])
    is_operand = re.match(r"\d{3} *[*/]", expression[match.end() :])  # round(1,728 / 3)
    return bool(has_spaced_commas or is_operand)


def is_valid_python(source: str) -> bool:
    try:
        ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def mask_strings_and_comments(source: str) -> str:
    """Overwrite comments with spaces and strings with quote characters. Offsets are preserved."""

    def mask_match(match: re.Match[str]) -> str:
        character = " " if match["comment"] else '"'
        return character * len(match[0])

    return _STRING_OR_COMMENT.sub(mask_match, source)


def _replace_span(text: str, start: int, end: int, replacement: str) -> str:
    return text[:start] + replacement + text[end:]


def _straighten_quotes(match: re.Match[str]) -> str:
    if match.lastgroup is None or match.lastgroup == "comment":
        return match[0]
    contents = match[match.lastgroup]
    return repr(contents) + "\n" * contents.count("\n")  # repr escapes the line breaks


def _iter_statement_bounds(masked_source: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end offset of each statement that ends in a semicolon or line break."""
    start = 0
    bracket_depth = 0
    for match in _BRACKET_OR_STATEMENT_END.finditer(masked_source):
        if match[0] in "([{":
            bracket_depth += 1
        elif match[0] in ")]}":
            bracket_depth = max(0, bracket_depth - 1)
        elif bracket_depth == 0:
            yield start, match.start()
            start = match.end()


def _iter_value_spans(source: str) -> Iterator[_ValueSpan]:
    masked_source = mask_strings_and_comments(source).translate(_TO_ASCII) + "\n"
    for start, end in _iter_statement_bounds(masked_source):
        call = _ANSWER_CALL.fullmatch(masked_source, start, end)
        match = call or _ASSIGNMENT.fullmatch(masked_source, start, end)
        if match and len(match["value"]) <= _MAX_VALUE_LENGTH:
            is_answer = call is not None or match["name"] == "answer"
            yield _ValueSpan(match.start("value"), match.end("value"), match["value"], is_answer)


def _preserve_trailing_zero(source: str) -> str:
    """Pass a literal such as 3.040 to `check` or `record` as text.

    It may mean 3,040, which the float 3.04 does not. The variable `answer` stays a number.
    """
    masked_source = mask_strings_and_comments(source)
    # More than the assignment and the call means that other code may have changed the variable.
    is_answer_reused = len(re.findall(r"\banswer\b", masked_source)) > 2
    assigned_text = ""
    for span in _iter_value_spans(source):
        if not span.is_answer:
            continue
        if masked_source[: span.start].rstrip().endswith("="):
            assigned_text = span.masked_text
            continue
        argument_text = span.masked_text
        if argument_text == "answer" and not is_answer_reused:
            argument_text = assigned_text
        if _THREE_DECIMALS_ENDING_IN_ZERO.fullmatch(argument_text):
            return _replace_span(source, span.start, span.end, repr(argument_text))
    return source


def _needs_quotes(text: str) -> bool:
    """Check whether `text` is an option's letter or a number that Python would misread."""
    if re.fullmatch(r"[a-zA-Z][.)]", text):
        return True
    if re.fullmatch(r"\([-\d,. ]*\)", text):  # Python's parentheses, not an accounting negative
        return False
    # Python accepts the guilder sign as the first letter of an identifier.
    is_python_value = is_valid_python(text) and "," not in text and not text.startswith("ƒ")
    return parse_number(text) is not None and not is_python_value


def _normalize_expression(text: str, masked_text: str) -> str:
    """Convert typographic operators to ASCII, and formatted numbers to Python literals."""
    text = "".join(
        character if mask == '"' else character.translate(_TO_ASCII)
        for character, mask in zip(text, masked_text, strict=True)
    )
    for match in reversed(list(_NUMBER.finditer(masked_text))):
        is_formatted = match["groups"] or match["currency"] or match["percent"]
        if not is_formatted or _may_be_list_items(masked_text, match):
            continue
        number = parse_number(match[0])
        if number is not None:
            value = number.value / 100 if number.is_percent else number.value
            text = _replace_span(text, match.start(), match.end(), f"{value:.15g}")
    return text


def _may_be_list_items(expression: str, match: re.Match[str]) -> bool:
    """A list may be written [198,158] or (198,158), but never [40,000] or [$1,200]."""
    digit_groups = match["groups"] or ""
    if "," not in digit_groups or ",0" in digit_groups or match["currency"]:
        return False
    is_tuple = expression.startswith("(") and not _BINARY_OPERATOR.search(expression)
    return is_tuple or _is_inside_list(expression, match.start())


def _is_inside_list(expression: str, offset: int) -> bool:
    """Check whether commas separate items at `offset`, as in a list, a subscript or a call."""
    open_brackets: list[str] = []
    for bracket in _BRACKET.findall(expression[:offset]):
        if bracket[0] in ")]}" and open_brackets:  # this includes "](", which also opens a call
            open_brackets.pop()
        if bracket[-1] in "([{":
            open_brackets.append(bracket)
    return any(bracket != "(" for bracket in open_brackets)
