"""Static analysis of a submitted cell, to compare its source with the answer that it recorded.

The source is parsed, and never executed.
"""

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from liftlab.assessment.answers import (
    UNREADABLE_ANSWER,
    Answer,
    UnreadableAnswerError,
    normalize_answer,
)
from liftlab.assessment.input_transformer import rewrite_as_python
from liftlab.homework.variant_id import VariantId

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: math.pow,
}
_PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)
_DYNAMIC = object()  # a value that only executing the cell would determine
_DYNAMIC_QUESTION = 0  # in place of a question number that is not an integer constant
_HOMEWORK_PARAMETERS = ("name", "student", "course")

_IPYTHON_COMMAND = re.compile(r"^[%!].*", re.MULTILINE)
# Fallbacks for source that does not parse.
_RECORD_CALL = re.compile(r"^\w+\.record\( *(\d{1,3})\b", re.MULTILINE)
_HOMEWORK_CALL = re.compile(r"^[^#\n]*Homework\(", re.MULTILINE)

_Variables = dict[str, Any]  # each variable's constant value, or _DYNAMIC


def normalize_recorded_answer(*arguments: object) -> Answer:
    """Return the answer that `Homework.record(number, *arguments)` stores."""
    try:
        return normalize_answer(*arguments)
    except UnreadableAnswerError:
        return UNREADABLE_ANSWER


def is_same_code(source: str, other_source: str) -> bool:
    """Whether the two sources are equal but for comments and whitespace."""
    try:
        tree = _parse_source(rewrite_as_python(source))
        other_tree = _parse_source(rewrite_as_python(other_source))
        return ast.dump(tree) == ast.dump(other_tree)
    except _PARSE_ERRORS:
        return source.split() == other_source.split()


@lru_cache(maxsize=256)  # called on each cell once for every question
def find_answered_questions(source: str) -> set[int]:
    """Return the numbers of the questions that `source` answers with anything but `...`."""
    try:
        record_calls = _find_record_calls(rewrite_as_python(source))
        return {number for number, answer in record_calls if answer is not None}
    except _PARSE_ERRORS:
        return set(map(int, _RECORD_CALL.findall(source)))


def could_record_answer(source: str, number: int, recorded: Answer, *, allow_dynamic: bool) -> bool:
    """Whether executing `source` could record the answer `recorded` for question `number`.

    With `allow_dynamic`, an expression that is not constant could give any answer but a blank.
    """
    for candidate in source, rewrite_as_python(source):  # without and with the input transformer
        with suppress(*_PARSE_ERRORS):
            for question_number, answer in _find_record_calls(candidate):
                if question_number not in (number, _DYNAMIC_QUESTION):
                    continue
                if answer is _DYNAMIC:
                    if allow_dynamic and recorded is not None:
                        return True
                elif _is_same_answer(answer, recorded):
                    return True
    return False


def find_declared_variants(sources: Sequence[str], recorded: VariantId) -> list[VariantId | None]:
    """Return the variant of each `Homework(...)` call, or None for one that cannot have run.

    A student id or course code that is not constant is assumed to be that of `recorded`.
    """
    variants: list[VariantId | None] = []
    variables: _Variables = {}
    for source in sources:
        try:
            for call in _find_calls(_parse_source(source), "Homework", variables):
                variants.append(_evaluate_homework_call(call, variables, recorded))
        except (*_PARSE_ERRORS, NameError):
            if _HOMEWORK_CALL.search(source):
                variants.append(None)
    return variants


def _evaluate_homework_call(
    call: ast.Call, variables: _Variables, recorded: VariantId
) -> VariantId:
    arguments = dict(zip(_HOMEWORK_PARAMETERS, call.args, strict=False))
    arguments |= {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}

    def evaluate_argument(parameter: str, recorded_value: str) -> object:
        if parameter not in arguments:
            return ""
        node = arguments[parameter]
        if isinstance(node, ast.Name) and node.id not in variables:
            raise NameError(node.id)  # as executing it would: the id's quotes are missing
        value = _evaluate_constant(node, variables)
        return recorded_value if value is _DYNAMIC else value

    student = evaluate_argument("student", recorded.student)
    course = evaluate_argument("course", recorded.course)
    return VariantId.from_user_input(recorded.homework, student, course)


def _parse_source(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # a SyntaxWarning about the student's code
        return ast.parse(_IPYTHON_COMMAND.sub("", source.strip()))


def _find_record_calls(source: str) -> Iterator[tuple[int, Any]]:
    """Yield the question number and the answer of each `record` call."""
    variables: _Variables = {}
    for call in _find_calls(_parse_source(source), "record", variables):
        if not call.args:
            continue
        number, *arguments = (_evaluate_constant(node, variables) for node in call.args)
        answer = _DYNAMIC if _DYNAMIC in arguments else normalize_recorded_answer(*arguments)
        yield (number if type(number) is int else _DYNAMIC_QUESTION), answer


def _find_calls(tree: ast.Module, function_name: str, variables: _Variables) -> Iterator[ast.Call]:
    """Yield the calls of a function or method, with `variables` updated by the lines above each."""
    for statement in tree.body:
        nodes = list(ast.walk(statement))
        name_nodes = [node for node in nodes if isinstance(node, ast.Name)]
        if not isinstance(statement, ast.Assign | ast.Expr):
            # Control flow is not followed, so any variable that the statement mentions may change.
            variables.update((node.id, _DYNAMIC) for node in name_nodes)
        for node in nodes:
            match node:
                case ast.Call(ast.Attribute(attr=name) | ast.Name(name)) if name == function_name:
                    yield node
        _update_variables(statement, name_nodes, variables)


def _update_variables(
    statement: ast.stmt, name_nodes: Sequence[ast.Name], variables: _Variables
) -> None:
    match statement:
        case ast.Assign([ast.Name(name)], value):
            variables[name] = _evaluate_constant(value, variables)
            if isinstance(value, ast.Name) and isinstance(variables[name], list):
                # The list is now aliased, and may be mutated through either name.
                variables[name] = variables[value.id] = _DYNAMIC
        case _:
            for node in name_nodes:
                may_be_mutated = isinstance(variables.get(node.id), list)
                if may_be_mutated or isinstance(node.ctx, ast.Store):
                    variables[node.id] = _DYNAMIC


def _evaluate_constant(node: ast.expr, variables: _Variables) -> Any:
    """Return the value of a literal or of arithmetic on constants, and otherwise `_DYNAMIC`."""
    with suppress(ArithmeticError, TypeError, ValueError):
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return variables.get(name, _DYNAMIC)
            case ast.List(elements) | ast.Tuple(elements):
                values = [_evaluate_constant(element, variables) for element in elements]
                if _DYNAMIC not in values:
                    return values if isinstance(node, ast.List) else tuple(values)
            case ast.UnaryOp(ast.USub(), operand):
                return -_evaluate_constant(operand, variables)
            case ast.BinOp(left, operator_node, right) if type(operator_node) in _OPERATORS:
                operation = _OPERATORS[type(operator_node)]
                return operation(
                    _evaluate_float(left, variables), _evaluate_float(right, variables)
                )
            case ast.Call(ast.Name("round"), [number, *digit_nodes], []):
                digits = [_evaluate_constant(digit_node, variables) for digit_node in digit_nodes]
                return round(_evaluate_float(number, variables), *digits)
    return _DYNAMIC


def _evaluate_float(node: ast.expr, variables: _Variables) -> float:
    """Evaluate an operand as a float, so that 9**9**9 overflows at once and does not hang."""
    return _evaluate_constant(node, variables) + 0.0  # unlike float(), a TypeError for a string


def _is_same_answer(answer: Any, recorded: Any) -> bool:
    if isinstance(answer, list) and isinstance(recorded, list):
        return len(answer) == len(recorded) and all(map(_is_same_answer, answer, recorded))
    if isinstance(answer, float) and isinstance(recorded, float):
        return math.isclose(answer, recorded)
    return bool(answer == recorded)
