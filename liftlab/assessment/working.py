"""The key of a numeric question. Its answer, hints, solution and mistakes come from its graph."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import takewhile
from typing import Any

import numpy as np

from liftlab.assessment.answer_keys import AMOUNT_UNITS, EXACT_MATCH_DIGITS, GradeResult, NumericKey
from liftlab.assessment.answers import Answer, UnreadableAnswerError
from liftlab.assessment.formula_graph import FormulaGraph, Given, Node, Step
from liftlab.assessment.formula_text import (
    describe_expression,
    format_solution_line,
    format_value,
    parse_formula,
)
from liftlab.assessment.mistake_matching import MistakeMatch, MistakeMatcher
from liftlab.assessment.mistakes import Mistake, PriorExample, derive_mistakes

__all__ = ["Given", "Step", "Working"]

# The largest relative error of an intermediate result rounded to three significant digits.
_STEP_RELATIVE_TOLERANCE = 0.005
# A mistake's result that differs from the expected value by less is equal to it, up to float error.
_FLOAT_RELATIVE_TOLERANCE = 1e-9
_FLOAT_ABSOLUTE_TOLERANCE = 1e-8
# An amount of at least this size whose units digit is not 0 has four or more significant digits,
# which is enough to identify a mistake.
_MIN_UNROUNDED_AMOUNT = 1000
# Rounding each term of a sum to whole units can move an otherwise exact amount by this much.
_UNROUNDED_AMOUNT_MAX_ERROR = 2
# A mistake can make a formula invalid, for example by selecting a row that is not in the table.
_FORMULA_ERRORS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class Working(NumericKey):
    """The key of a numeric question: named inputs, then named steps. The last step is the answer.

    Hints, the solution and feedback on common mistakes are all derived from it. Use one symbol
    for one quantity throughout a lesson or a homework: that is how a reused value is detected,
    and how an error is carried forward to later questions.

    Parameters
    ----------
    within : float
        The absolute tolerance: how far off an answer may be, in the unit of the last step.
    **parts : Given or Step
        The inputs and steps. Each keyword is the symbol by which formulas refer to it. One that
        the answer does not depend on is a distractor, which a student might use by mistake.

    Examples
    --------
    >>> from liftlab.exercises.authoring import Given, Step, Working
    >>> key = Working(
    ...     0.0005,
    ...     cost=Given("the cost of a catalogue", 2, "money"),
    ...     margin=Given("the margin", 40, "money"),
    ...     break_even=Step("the break-even rate", "cost / margin", "share"),
    ... )
    >>> print(key)
    5.00%
    """

    def __init__(self, within: float, /, **parts: Node) -> None:
        self.graph = FormulaGraph(parts)
        self.answer_symbol = list(parts)[-1]
        self.tolerance = within
        self._prior_examples: Sequence[PriorExample] = ()

    @property
    def expected(self) -> Any:
        return self.graph[self.answer_symbol]

    @property
    def unit(self) -> Any:
        return self.graph.nodes[self.answer_symbol].unit

    @property
    def step_symbols(self) -> list[str]:
        """The symbols of the steps that have a numeric result, in order. The last is the answer."""
        nodes = self.graph.nodes
        return [
            symbol
            for symbol in self.graph.get_evaluation_order(self.answer_symbol)
            if isinstance(nodes[symbol], Step) and nodes[symbol].unit
        ]

    # Modified copies

    def with_tolerance(self, tolerance: float) -> "Working":
        key = copy(self)
        key.tolerance = tolerance
        return key

    def with_prior_examples(self, examples: Sequence[tuple[str, "Working"]]) -> "Working":
        """Return a copy that detects values reused from `examples`, each a (label, key) pair."""
        key = copy(self)
        key._prior_examples = [
            PriorExample(label, example.graph, example.answer_symbol) for label, example in examples
        ]
        return key

    def with_nodes(self, nodes: Mapping[str, Node]) -> "Working":
        """Return a copy with `nodes` replaced, as when an error is carried forward.

        Symbols that this key does not have are ignored.
        """
        replacements = {
            symbol: node for symbol, node in nodes.items() if symbol in self.graph.nodes
        }
        return self._with_graph(self.graph.with_nodes(replacements))

    def truncate_to_step(self, symbol: str) -> "Working":
        """Return a key whose answer is the intermediate step `symbol`."""
        key = copy(self)
        key.answer_symbol = symbol
        key.tolerance = _STEP_RELATIVE_TOLERANCE * np.abs(self.graph[symbol]).max()
        return key

    def _with_graph(self, graph: FormulaGraph) -> "Working":
        key = copy(self)
        key.graph = graph
        return key

    # Mistakes

    def iter_mistakes(self, authored_only: bool = False) -> Iterator[tuple[Mistake, "Working"]]:
        """Yield each mistake that changes the answer, and the key with that mistake applied."""
        return self.apply_mistakes(self.iter_candidate_mistakes(authored_only))

    def iter_candidate_mistakes(self, authored_only: bool = False) -> Iterator[Mistake]:
        """Yield the mistakes without evaluating them, the likeliest first."""
        mistakes = derive_mistakes(self.graph, self.answer_symbol, self._prior_examples)
        if authored_only:
            return takewhile(lambda mistake: mistake.is_authored, mistakes)
        return mistakes

    def apply_mistakes(
        self,
        mistakes: Iterable[Mistake],
        is_relevant: Callable[[Mistake, float], bool] | None = None,
    ) -> Iterator[tuple[Mistake, "Working"]]:
        """Yield the `mistakes` that give a valid but different answer, each with its key.

        `is_relevant` takes a mistake and the first row of its result. It rejects most mistakes
        before the slower checks run.
        """
        expected = np.ravel(self.expected).astype(float)
        float_error = _FLOAT_RELATIVE_TOLERANCE * abs(expected) + _FLOAT_ABSOLUTE_TOLERANCE
        for mistake in mistakes:
            graph = self.graph.with_nodes(mistake.replacements)
            try:
                with np.errstate(all="ignore"):
                    result = np.asarray(graph[self.answer_symbol], dtype=float).ravel()
            except _FORMULA_ERRORS:
                continue
            if result.size != expected.size:
                continue
            if is_relevant and not is_relevant(mistake, result.item(0)):
                continue
            if np.isfinite(result).all() and (abs(result - expected) > float_error).any():
                yield mistake, self._with_graph(graph)

    # Grading

    def grade_answer(self, answer: Answer) -> GradeResult:
        """Grade `answer`, and name the mistake that explains it if there is one."""
        try:
            result = super().grade_answer(answer)
        except UnreadableAnswerError:
            # A percentage given for a count may be an intermediate result.
            is_percentage = isinstance(answer, str) and "%" in answer
            matches = MistakeMatcher(self, answer).find_matches() if is_percentage else []
            if not matches:
                raise
            return _build_mistake_result(matches)

        if result.status != "right":
            matches = MistakeMatcher(self, answer).find_matches()
        elif self._is_unrounded_but_inexact(answer):
            matches = MistakeMatcher(self, answer).find_overruling_matches()
        else:
            matches = []
        if not matches:
            return result

        # A wrong sign or over-rounding is a better explanation than an inexact derived mistake.
        best_match = matches[0]
        is_exact = best_match.matching_digits >= EXACT_MATCH_DIGITS
        if result.mistake_message and not (best_match.mistake.is_authored or is_exact):
            return result
        return _build_mistake_result(matches)

    def _is_unrounded_but_inexact(self, answer: Answer) -> bool:
        """Near the peak profit, a wrong plan is within the tolerance. Its digits identify it."""
        if self.unit not in AMOUNT_UNITS or np.size(self.expected) != 1:
            return False
        amount = self.parse_answer(answer)[0].value
        is_unrounded = abs(amount) >= _MIN_UNROUNDED_AMOUNT and round(amount) % 10 != 0
        return is_unrounded and abs(amount - self.expected) > _UNROUNDED_AMOUNT_MAX_ERROR

    # Hints and the solution

    def describe_step(self, symbol: str) -> str:
        """Describe a step without its values, as in "the margin: the price − the shipping."."""
        step = self.graph.nodes[symbol]
        assert isinstance(step, Step)
        method = step.how or describe_expression(self.graph, parse_formula(step))
        return f"{step.name}: {method.rstrip('.')}." if method else f"{step.name}."

    def describe_inputs(self) -> str:
        """List the inputs that the answer depends on, as in "the price ($31) and your table"."""
        nodes = [
            self.graph.nodes[symbol]
            for symbol in self.graph.get_evaluation_order(self.answer_symbol)
        ]
        descriptions = [_describe_input(node) for node in nodes if isinstance(node, Given)]
        if not descriptions:
            return "the lesson"
        *others, last = descriptions
        return f"{', '.join(others)} and {last}" if others else last

    def build_hints(self) -> list[str]:
        """Return a hint for the inputs, then one for each step with the previous step's result."""
        hints = [f"You need {self.describe_inputs()}."]
        previous_symbol = None
        for symbol in self.step_symbols:
            if previous_symbol is None:
                opening = "Find" if symbol == self.answer_symbol else "First find"
            elif self._reveals_answer(self.graph[previous_symbol]):
                opening = "Now find"
            else:
                unit = self.graph.nodes[previous_symbol].unit
                opening = f"That gives {format_value(self.graph[previous_symbol], unit)}. Now find"
            hints.append(f"{opening} {self.describe_step(symbol)}")
            previous_symbol = symbol
        return hints

    def _reveals_answer(self, value: Any) -> bool:
        """Check whether `value` is the answer, as it is or converted to or from per cent."""
        if np.size(value) != np.size(self.expected):
            return False
        factors = (1, 100, 0.01)
        return any(self.is_within_tolerance(np.multiply(value, factor)) for factor in factors)

    def format_solution(self) -> list[str]:
        """Return the solution: one line of arithmetic for each step."""
        return [format_solution_line(self.graph, symbol) for symbol in self.step_symbols]


def _build_mistake_result(matches: Sequence[MistakeMatch]) -> GradeResult:
    best_match, *equivalent_matches = matches
    mistake = best_match.mistake
    message = mistake.message
    for match in equivalent_matches:
        message += f" Another slip gives the same figure: {match.mistake.message}"
    wrong_nodes = {
        symbol: Given(node.name, best_match.mistaken_key.graph[symbol], node.unit)
        for symbol, node in mistake.replacements.items()
    }
    return GradeResult("wrong", message, mistake.message, wrong_nodes)


def _describe_input(node: Given) -> str:
    if node.unit == "row":
        return f"{node.name} {node.value}"
    if node.unit and np.ndim(node.value) == 0:
        return f"{node.name} ({format_value(node.value, node.unit)})"
    return node.name
