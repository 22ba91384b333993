"""Derives the mistakes that a student might make in a formula graph, the likeliest first.

No message contains a result, so feedback never reveals the answer.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from liftlab.assessment.formula_graph import Formula, FormulaGraph, Given, Node, Step
from liftlab.assessment.formula_text import describe_expression, parse_formula

ROUNDING_MESSAGE_PREFIX = "That is close."

_ROW_OFFSETS = (1, -1, 2, -2)
_DECIMAL_SHIFT_FACTORS = (10, 0.1, 100, 0.01, 1000, 0.001)
# The decimals to which students commonly round an intermediate result, by its unit.
_EARLY_ROUNDING_DECIMALS: dict[str | None, tuple[int, int]] = {"share": (3, 2), "plain": (2, 1)}
_DEFAULT_EARLY_ROUNDING_DECIMALS = (1, 0)

_OPERATOR_VERBS: dict[type, str] = {
    ast.Add: "adds",
    ast.Sub: "takes away",
    ast.Mult: "multiplies by",
    ast.Div: "divides by",
}
_INVERSE_OPERATORS: dict[type, type] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
}


class Mistake(NamedTuple):
    message: str
    replacements: Mapping[str, Node]  # the nodes as the student had them
    is_authored: bool = False  # listed in `Step.slips` by the question's author, not derived


class PriorExample(NamedTuple):
    """A calculation that the student has already seen, in the lesson or an earlier question."""

    label: str  # such as "exercise 2"
    graph: FormulaGraph
    answer_symbol: str


class _Mutation(NamedTuple):
    """A wrong replacement for one subexpression of a formula."""

    description: str
    expression: ast.expr


def derive_mistakes(
    graph: FormulaGraph, answer_symbol: str, prior_examples: Sequence[PriorExample]
) -> Iterator[Mistake]:
    """Yield candidate mistakes lazily. The authored ones come first."""
    generator = _MistakeGenerator(graph, answer_symbol, prior_examples)
    return chain(
        generator.iter_authored_mistakes(),
        generator.iter_other_quantities(),
        generator.iter_wrong_inputs(),
        generator.iter_reused_answers(),
        generator.iter_reused_values(),
        generator.iter_reused_input_sets(),
        generator.iter_adjacent_rows(),
        generator.iter_formula_mutations(),
        generator.iter_proportional_scalings(),
        generator.iter_wrong_data_sets(),
        generator.iter_misread_shares(),
        generator.iter_decimal_shifts(),
        generator.iter_early_roundings(),
    )


class _MistakeGenerator:
    """Has one `iter_…` method for each kind of mistake."""

    def __init__(
        self, graph: FormulaGraph, answer_symbol: str, prior_examples: Sequence[PriorExample]
    ) -> None:
        self.graph = graph
        self.answer_symbol = answer_symbol
        self.prior_examples = prior_examples
        self.answer_name = graph.nodes[answer_symbol].name
        # The answer and its dependencies, from the last to the first.
        self.used_nodes = {
            symbol: graph.nodes[symbol]
            for symbol in reversed(graph.get_evaluation_order(answer_symbol))
        }
        self.used_steps = {
            symbol: node for symbol, node in self.used_nodes.items() if isinstance(node, Step)
        }
        self.used_inputs = {
            symbol: node for symbol, node in self.used_nodes.items() if isinstance(node, Given)
        }
        # This includes the distractors, on which the answer does not depend.
        self.numeric_nodes = {
            symbol: node for symbol, node in graph.nodes.items() if node.unit not in (None, "row")
        }

    def _replace_formula(self, symbol: str, formula: Formula) -> dict[str, Node]:
        return {symbol: self.used_steps[symbol].with_formula(formula)}

    def _replace_value(self, symbol: str, value: Any) -> dict[str, Node]:
        node = self.graph.nodes[symbol]
        return {symbol: Given(node.name, value, node.unit)}

    def _replace_answer(self, graph: FormulaGraph, symbol: str) -> dict[str, Node]:
        """Replace the answer with the value of `symbol` in `graph`."""
        node = graph.nodes[symbol]
        return {self.answer_symbol: Given(node.name, graph[symbol], node.unit)}

    def _differs_from(self, example: PriorExample, symbol: str) -> bool:
        """A homework's questions share most node objects, and reusing those is no mistake."""
        return any(
            example.graph.nodes.get(dependency) is not self.used_nodes[dependency]
            for dependency in self.graph.get_evaluation_order(symbol)
        )

    def iter_authored_mistakes(self) -> Iterator[Mistake]:
        for symbol, step in self.used_steps.items():
            for message, formula in step.slips.items():
                yield Mistake(message, self._replace_formula(symbol, formula), is_authored=True)

    def iter_other_quantities(self) -> Iterator[Mistake]:
        """The student gave an intermediate result, an input or a distractor as the answer."""
        for symbol in dict.fromkeys([*self.used_steps, *self.numeric_nodes]):
            if symbol == self.answer_symbol or symbol not in self.numeric_nodes:
                continue
            description = self.numeric_nodes[symbol].name
            if symbol in self.used_steps:
                description += ", which is a step on the way"
            message = f"That is {description}. The question asks for {self.answer_name}."
            yield Mistake(message, self._replace_answer(self.graph, symbol))

    def iter_wrong_inputs(self) -> Iterator[Mistake]:
        for symbol, node in self.used_inputs.items():
            for name, value in node.instead.items():
                message = f"That uses {name}, in place of {node.name}."
                yield Mistake(message, self._replace_value(symbol, value))

    def iter_reused_answers(self) -> Iterator[Mistake]:
        for example in self.prior_examples:
            name = example.graph.nodes[example.answer_symbol].name
            message = f"That is {name} from {example.label}. This question has its own answer."
            yield Mistake(message, self._replace_answer(example.graph, example.answer_symbol))

    def iter_reused_values(self) -> Iterator[Mistake]:
        """The student took one input or intermediate result from a prior example."""
        for example in self.prior_examples:
            for symbol, node in reversed(self.used_nodes.items()):
                if symbol == self.answer_symbol or symbol not in example.graph.nodes:
                    continue
                if not self._differs_from(example, symbol):
                    continue
                name = example.graph.nodes[symbol].name
                if node.unit == "row":
                    name = f"the {name}"
                message = f"That uses {name} from {example.label}. This question has its own."
                yield Mistake(message, self._replace_value(symbol, example.graph[symbol]))

    def iter_reused_input_sets(self) -> Iterator[Mistake]:
        """The student took every input from a prior example."""
        for example in self.prior_examples:
            replacements: dict[str, Node] = {}
            for symbol in self.used_inputs:
                if symbol in example.graph.nodes:
                    replacements |= self._replace_value(symbol, example.graph[symbol])
            message = f"That uses the figures from {example.label}. This question has its own."
            yield Mistake(message, replacements)

    def iter_adjacent_rows(self) -> Iterator[Mistake]:
        for symbol, node in self.used_nodes.items():
            if node.unit != "row":
                continue
            row = self.graph[symbol]
            for offset in _ROW_OFFSETS:
                message = f"That reads {node.name} {row + offset}, and not {node.name} {row}."
                yield Mistake(message, self._replace_value(symbol, row + offset))

    def iter_formula_mutations(self) -> Iterator[Mistake]:
        """One change to one formula: an omitted operand, a wrong operator or a wrong operand."""
        for mutate in self._omit_operand, self._change_operator, self._substitute_operand:
            for symbol, step in self.used_steps.items():
                for expression in _walk_formula(step):
                    for mutation in mutate(symbol, expression):
                        formula = _replace_subexpression(step, expression, mutation.expression)
                        message = f"In working out {step.name}, that {mutation.description}."
                        yield Mistake(message, self._replace_formula(symbol, formula))

    def _omit_operand(self, _symbol: str, expression: ast.expr) -> Iterator[_Mutation]:
        if not isinstance(expression, ast.BinOp) or type(expression.op) not in _OPERATOR_VERBS:
            return
        right_text = describe_expression(self.graph, expression.right)
        if right_text:
            verb = _OPERATOR_VERBS[type(expression.op)]
            yield _Mutation(f"never {verb} {right_text}", expression.left)
        if isinstance(expression.op, ast.Add | ast.Mult):
            left_text = describe_expression(self.graph, expression.left)
            if left_text:
                yield _Mutation(f"leaves out {left_text}", expression.right)

    def _change_operator(self, _symbol: str, expression: ast.expr) -> Iterator[_Mutation]:
        if not isinstance(expression, ast.BinOp) or type(expression.op) not in _OPERATOR_VERBS:
            return
        left, right = expression.left, expression.right
        right_text = describe_expression(self.graph, right)
        if not right_text:
            return

        operator = type(expression.op)
        if operator is ast.Div:
            description = f"is upside down: {right_text} goes below the line"
            yield _Mutation(description, ast.BinOp(right, ast.Div(), left))
            description = f"takes away {right_text}. A ratio divides by it"
            yield _Mutation(description, ast.BinOp(left, ast.Sub(), right))
        if operator is ast.Sub:
            yield _Mutation("subtracts the wrong way round", ast.BinOp(right, ast.Sub(), left))
            description = f"divides by {right_text}. A gap takes it away"
            yield _Mutation(description, ast.BinOp(left, ast.Div(), right))

        inverse = _INVERSE_OPERATORS[operator]
        correction = "takes it away" if operator is ast.Sub else f"{_OPERATOR_VERBS[operator]} it"
        yield _Mutation(
            f"{_OPERATOR_VERBS[inverse]} {right_text}, where the right working {correction}",
            ast.BinOp(left, inverse(), right),
        )
        if operator is ast.Mult:
            left_text = describe_expression(self.graph, left)
            if left_text:
                description = f"divides by {left_text}, where the right working multiplies by it"
                yield _Mutation(description, ast.BinOp(right, ast.Div(), left))

    def _substitute_operand(self, symbol: str, expression: ast.expr) -> Iterator[_Mutation]:
        """A wrong denominator or baseline: any other node with the same unit."""
        if not isinstance(expression, ast.Name) or expression.id not in self.numeric_nodes:
            return
        operand = self.numeric_nodes[expression.id]
        for substitute_symbol, substitute in self.numeric_nodes.items():
            if substitute_symbol == expression.id or substitute.unit != operand.unit:
                continue
            creates_cycle = symbol in self.graph.get_evaluation_order(substitute_symbol)
            if not creates_cycle:
                description = f"uses {substitute.name}, in place of {operand.name}"
                yield _Mutation(description, ast.Name(substitute_symbol))

    def iter_proportional_scalings(self) -> Iterator[Mistake]:
        """The student scaled the answer of a prior example that differs in exactly one input."""
        if self.answer_symbol not in self.used_steps:
            return
        for example in self.prior_examples:
            if self.answer_symbol not in example.graph.nodes:
                continue
            for symbol in example.graph.get_evaluation_order(self.answer_symbol)[:-1]:
                if not (self._is_numeric_input(symbol) and self._differs_from(example, symbol)):
                    continue
                message = (
                    f"That takes {self.answer_name} from {example.label}, and scales it in "
                    f"proportion to {self.used_inputs[symbol].name}. The two do not move in step, "
                    "so work it out afresh."
                )
                for exponent in 1, -1:
                    formula = self._make_scaling_formula(example.graph, symbol, exponent)
                    yield Mistake(message, self._replace_formula(self.answer_symbol, formula))

    def _is_numeric_input(self, symbol: str) -> bool:
        return symbol in self.used_inputs and symbol in self.numeric_nodes

    def _make_scaling_formula(
        self, prior_graph: FormulaGraph, symbol: str, exponent: int
    ) -> Formula:
        def scale_prior_answer() -> Any:
            updated_graph = prior_graph.with_nodes(self._replace_value(symbol, self.graph[symbol]))
            if not np.allclose(updated_graph[self.answer_symbol], self.graph[self.answer_symbol]):
                return np.nan  # another input differs too
            ratio = self.graph[symbol] / prior_graph[symbol]
            return prior_graph[self.answer_symbol] * ratio**exponent

        return scale_prior_answer

    def iter_wrong_data_sets(self) -> Iterator[Mistake]:
        """The student applied this question's numeric inputs to a prior table or curve."""
        for example in self.prior_examples:
            inputs = {
                symbol: self.used_inputs[symbol]
                for symbol in example.graph.get_evaluation_order(example.answer_symbol)[:-1]
                if self._is_numeric_input(symbol)
            }
            step = example.graph.nodes[example.answer_symbol]
            if not inputs or not isinstance(step, Step):
                continue
            formula = _make_lookup_formula(example.graph.with_nodes(inputs), example.answer_symbol)
            message = f"That is {step.name} for the data in {example.label}, not this question's."
            yield Mistake(message, {self.answer_symbol: step.with_formula(formula)})

    def iter_misread_shares(self) -> Iterator[Mistake]:
        """The student used a share's complement, or used 25 for 25%."""
        for symbol, node in self.used_nodes.items():
            if node.unit != "share":
                continue
            message = f"That takes 100% less {node.name}, which is the other part of the whole."
            yield Mistake(message, self._replace_value(symbol, 1 - self.graph[symbol]))
            if symbol != self.answer_symbol:
                message = f"That takes {node.name} as a whole number. In a sum, 25% is 0.25."
                yield Mistake(message, self._replace_value(symbol, 100 * self.graph[symbol]))

    def iter_decimal_shifts(self) -> Iterator[Mistake]:
        message = "Check the decimal point, and the number of zeros in each figure."
        for factor in _DECIMAL_SHIFT_FACTORS:
            shifted_value = factor * self.graph[self.answer_symbol]
            yield Mistake(message, self._replace_value(self.answer_symbol, shifted_value))

    def iter_early_roundings(self) -> Iterator[Mistake]:
        for symbol, step in self.used_steps.items():
            if symbol == self.answer_symbol or symbol not in self.numeric_nodes:
                continue
            message = (
                f"{ROUNDING_MESSAGE_PREFIX} Rounding {step.name} has moved it. "
                "Round only at the end."
            )
            precisions = _EARLY_ROUNDING_DECIMALS.get(step.unit, _DEFAULT_EARLY_ROUNDING_DECIMALS)
            for decimals in precisions:
                rounded_value = np.round(self.graph[symbol], decimals)
                yield Mistake(message, self._replace_value(symbol, rounded_value))


def _make_lookup_formula(graph: FormulaGraph, symbol: str) -> Formula:
    """Defer the evaluation, which may raise, until the mistake is applied."""
    return lambda: graph[symbol]


def _walk_formula(step: Step) -> list[ast.expr]:
    tree = parse_formula(step)
    if tree is None:
        return []
    return [node for node in ast.walk(tree) if isinstance(node, ast.expr)]


def _replace_subexpression(step: Step, old: ast.expr, new: ast.expr) -> str:
    formula = str(step.formula)
    new_source = new.id if isinstance(new, ast.Name) else ast.unparse(new)  # unparse is slow
    return f"{formula[: old.col_offset]}({new_source}){formula[old.end_col_offset :]}"
