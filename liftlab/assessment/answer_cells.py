"""Runs a notebook's answer cells, so that an exception in one affects only its own question."""

import ast
import re
import sys
import traceback
from typing import Any, NamedTuple

from liftlab.assessment.answer_keys import Choice
from liftlab.assessment.answers import CellFailure, UnreadableAnswerError
from liftlab.assessment.input_transformer import (
    find_ambiguous_comma_line,
    is_valid_python,
    mask_strings_and_comments,
    rewrite_as_python,
)
from liftlab.assessment.question import QuestionSet

Namespace = dict[str, Any]

_ANSWER_CALL = re.compile(r"(?<![\w.])(\w+)\.(check|record|step)\(\s*(\d{1,9})\b")
_MAGIC_LINE = re.compile(r"^\s*[%!]\w", re.MULTILINE)  # such as %time
_CELL_FILENAME = "<answer cell>"
# The first matching type applies, so subclasses come first.
_ADVICE_BY_EXCEPTION: dict[type[BaseException], str] = {
    IndentationError: "Remove the spaces at the start of the line.",
    SyntaxError: "Look for a missing quote, bracket or sign. Words go between quotes.",
    NameError: "Check the spelling, and run the cells above. Words go between quotes.",
    ZeroDivisionError: "Check the figure that you divide by.",
    KeyError: "Check the name of the column or row, and whether it needs quotes.",
    BaseException: "Check that line.",
}


class _AnswerCall(NamedTuple):
    """A call such as `ex.check(1, ...)`."""

    variable: str
    method: str
    question_number: int


class _AnswerOrigin:
    """Remembers which cell set the variable `answer`, so that no other cell submits its value."""

    def __init__(self) -> None:
        self._value: object = None
        self._calls: list[_AnswerCall] | None = None

    def record_cell(self, calls: list[_AnswerCall], namespace: Namespace) -> None:
        self._value = namespace.get("answer")
        self._calls = calls

    def is_other_cell(self, calls: list[_AnswerCall], namespace: Namespace) -> bool:
        if self._calls is None or self._calls == calls:
            return False
        return self._value is namespace.get("answer")


_answer_origin = _AnswerOrigin()


def register_input_transformer() -> None:
    """Make IPython pass each answer cell to `run_answer_cell`. Other cells are not affected."""
    shell = _get_shell()
    if shell and _redirect_answer_cell not in shell.input_transformers_cleanup:
        shell.input_transformers_cleanup.append(_redirect_answer_cell)


def _get_shell() -> Any:
    """Return the running IPython shell or None, without importing IPython."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _redirect_answer_cell(lines: list[str]) -> list[str]:
    source = "".join(lines)
    if source.startswith("%%") or not _find_answer_calls(source, _get_shell().user_ns):
        return lines
    module = f"__import__('importlib').import_module({__name__!r})"
    return [f"{module}.{run_answer_cell.__name__}({source!r}, globals())\n"]


def _find_answer_calls(source: str, namespace: Namespace) -> list[_AnswerCall]:
    calls = []
    matches = _ANSWER_CALL.findall(mask_strings_and_comments(source))
    for variable, method, number in dict.fromkeys(matches):
        receiver = namespace.get(variable)
        if type(receiver).__module__.startswith("liftlab.") and hasattr(receiver, method):
            calls.append(_AnswerCall(variable, method, int(number)))
    return calls


def run_answer_cell(source: str, namespace: Namespace) -> Any:
    """Run a cell and return the value of its last line.

    If the cell raises, each of its questions gets a `CellFailure` as the answer.
    """
    calls = _find_answer_calls(source, namespace)
    try:
        tree = _parse_cell(source, calls, namespace)
        return _execute_cell(tree, calls, namespace)
    except (Exception, SystemExit) as error:  # the student's code may raise anything
        failure = CellFailure(_describe_error(error, source))

    _answer_origin.record_cell([], namespace)  # no cell may submit what a failed cell left behind
    outputs = []
    for call in calls:
        method = getattr(namespace[call.variable], call.method)
        outputs.append(method(call.question_number, failure))
    for output in outputs[:-1]:
        sys.displayhook(output)
    return outputs[-1]


def _parse_cell(source: str, calls: list[_AnswerCall], namespace: Namespace) -> ast.Module:
    python_source = rewrite_as_python(source)
    if not is_valid_python(python_source) and _MAGIC_LINE.search(python_source):
        from IPython.core.inputtransformer2 import TransformerManager

        python_source = TransformerManager().transform_cell(python_source)
    line_number = find_ambiguous_comma_line(python_source)
    if line_number is not None:
        raise UnreadableAnswerError(
            f"A comma in line {line_number} could be read in two ways. Write numbers without "
            "commas, as in 1728 or 0.5, and a list with brackets and spaces, as in [198, 158]."
        )
    tree = ast.parse(python_source, _CELL_FILENAME)
    if any(_is_multiple_choice(namespace[call.variable], call.question_number) for call in calls):
        _quote_option_letters(tree, namespace)
    return tree


def _is_multiple_choice(question_set: QuestionSet, number: int) -> bool:
    is_valid_number = 1 <= number <= len(question_set.questions)
    return is_valid_number and isinstance(question_set.get_key(number), Choice)


def _quote_option_letters(tree: ast.Module, namespace: Namespace) -> None:
    """Rewrite `answer = b` to `answer = "b"`, unless the cell assigns `b` or it holds a string."""
    assigned_names = _find_names(tree, ast.Store)

    def quote_letter(node: ast.expr) -> ast.expr:
        if not isinstance(node, ast.Name) or len(node.id) > 1:
            return node
        if node.id in assigned_names or isinstance(namespace.get(node.id), str):
            return node
        return ast.copy_location(ast.Constant(node.id), node)

    for statement in tree.body:
        match statement:
            case ast.Assign(targets=[ast.Name("answer")]):
                statement.value = quote_letter(statement.value)
            case ast.Expr(ast.Call(ast.Attribute(attr="check" | "record"), [_, _] as arguments)):
                arguments[1] = quote_letter(arguments[1])


def _find_names(tree: ast.Module, context: type[ast.expr_context]) -> set[str]:
    return {
        node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and isinstance(node.ctx, context)
    }


def _execute_cell(tree: ast.Module, calls: list[_AnswerCall], namespace: Namespace) -> Any:
    sets_answer = "answer" in _find_names(tree, ast.Store)
    reads_answer = "answer" in _find_names(tree, ast.Load)
    if reads_answer and not sets_answer and _answer_origin.is_other_cell(calls, namespace):
        raise UnreadableAnswerError(
            "This cell gives no answer of its own. Start a line with: answer ="
        )

    last_statement = tree.body[-1]
    statements = tree.body[:-1] if isinstance(last_statement, ast.Expr) else tree.body
    exec(compile(ast.Module(statements, []), _CELL_FILENAME, "exec"), namespace)
    if sets_answer:
        _answer_origin.record_cell(calls, namespace)
    if isinstance(last_statement, ast.Expr):
        expression = ast.Expression(last_statement.value)
        return eval(compile(expression, _CELL_FILENAME, "eval"), namespace)
    return None


def _describe_error(error: BaseException, source: str) -> str:
    if isinstance(error, UnreadableAnswerError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    cell_frames = [frame for frame in frames if frame.filename == _CELL_FILENAME]
    if isinstance(error, SyntaxError) and not cell_frames:
        line_number = error.lineno
        cause = "Python cannot read it"
    else:
        line_number = cell_frames[0].lineno if cell_frames else 1
        cause = f"{type(error).__name__}: {error!s:.400}".rstrip(".: ")
    lines = source.rstrip().split("\n")
    line_number = min(line_number or 1, len(lines))
    advice = next(
        text for error_type, text in _ADVICE_BY_EXCEPTION.items() if isinstance(error, error_type)
    )
    return (
        f"The cell stopped at line {line_number}: {lines[line_number - 1].strip():.120}\n"
        f"{cause}. {advice} Then run the cell again."
    )
