"""A directed acyclic graph of named inputs and calculation steps, evaluated lazily."""

import ast
import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from types import CodeType
from typing import Any, Literal

import numpy as np

Unit = Literal["share", "index", "count", "money", "plain"]
# A Python expression over the symbols of other nodes, or a function with them as parameters.
Formula = str | Callable[..., Any]

_NOISE_DECIMALS = 6  # floating-point error must not decide the direction of ceil and floor
_FORMULA_FUNCTIONS = {
    "ceil": lambda value: math.ceil(round(value, _NOISE_DECIMALS)),
    "floor": lambda value: math.floor(round(value, _NOISE_DECIMALS)),
    "sqrt": math.sqrt,
}


@dataclass(frozen=True, eq=False)
class Given:
    """An input of a `Working`.

    Parameters
    ----------
    name : str
        What hints and feedback call it, such as "the cost of a mailing". For the unit "row", use
        a bare noun, such as "decile".
    value : object
        A number, a column, a table or a curve.
    unit : {"share", "index", "count", "money", "plain", "row"}, optional
        How the value is formatted. "row" is a row's number. A table or a curve has no unit.
    instead : dict, optional
        Other values that a student might use by mistake, by their names.

    Examples
    --------
    >>> from liftlab.exercises.authoring import Given
    >>> Given("the margin", 6, "money", instead={"the price": 18}).value
    6
    """

    name: str
    value: Any
    unit: Unit | Literal["row"] | None = None
    instead: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Step:
    """One calculation of a `Working`.

    Keep the formula to one or two operators, so that feedback can describe a mistake in it.

    Parameters
    ----------
    name : str
        What hints and feedback call the result, such as "the response rate".
    formula : str or callable
        A Python expression over the symbols of the other inputs and steps, or a function whose
        parameters are those symbols. An expression may call `ceil`, `floor` and `sqrt`.
    unit : {"share", "index", "count", "money", "plain"}, optional
        How the result is formatted. Leave it out if the result is a table or a curve.
    slips : dict, optional
        Known mistakes, as `{message: wrong formula}`. Common mistakes are derived from `formula`,
        so add one only where your message teaches more.
    how : str, optional
        The step in words, for hints. It is needed only if `formula` is not plain arithmetic.
    shown : str or callable, optional
        A formula that returns the step's arithmetic as text, for the solution. It too is needed
        only if `formula` is not plain arithmetic.

    Examples
    --------
    >>> from liftlab.exercises.authoring import Step
    >>> slips = {"That pays for the buyers' catalogues only.": "buyers * cost"}
    >>> Step("the cost of the mailing", "customers * cost", "money", slips).unit
    'money'
    """

    name: str
    formula: Formula
    unit: Unit | None = None
    slips: Mapping[str, Formula] = field(default_factory=dict)
    how: str = ""
    shown: Formula | None = None

    def with_formula(self, formula: Formula) -> "Step":
        return Step(self.name, formula, self.unit, self.slips, self.how, self.shown)


Node = Given | Step


class FormulaGraph:
    """Nodes by symbol. `graph[symbol]` evaluates a node on first use and caches its value."""

    def __init__(self, nodes: Mapping[str, Node]) -> None:
        self.nodes = dict(nodes)
        self._values: dict[str, Any] = {}
        self._evaluation_orders: dict[str, list[str]] = {}
        self._dependents: dict[str, list[str]] = {}

    def __getitem__(self, symbol: str) -> Any:
        if symbol not in self._values:
            node = self.nodes[symbol]
            value = node.value if isinstance(node, Given) else self.evaluate_formula(node.formula)
            if node.unit and type(value) is list:
                value = np.array(value)
            self._values[symbol] = value
        return self._values[symbol]

    def evaluate_formula(self, formula: Formula) -> Any:
        # Hot path: matching a mistake calls this hundreds of times, so read the cache directly.
        cached_values = self._values
        arguments = {
            symbol: cached_values[symbol] if symbol in cached_values else self[symbol]
            for symbol in _find_names(formula)
            if symbol in self.nodes
        }
        if callable(formula):
            return formula(**arguments)
        return eval(_compile_formula(formula), _FORMULA_FUNCTIONS | arguments)

    def get_evaluation_order(self, symbol: str) -> list[str]:
        """Return the transitive dependencies of `symbol` in definition order, then `symbol`."""
        if symbol not in self._evaluation_orders:
            node = self.nodes[symbol]
            dependencies: set[str] = set()
            if isinstance(node, Step):
                for name in _find_names(node.formula):
                    if name in self.nodes:
                        dependencies.update(self.get_evaluation_order(name))
            ordered = [name for name in self.nodes if name in dependencies]
            self._evaluation_orders[symbol] = [*ordered, symbol]
        return self._evaluation_orders[symbol]

    def with_nodes(self, replacements: Mapping[str, Node]) -> "FormulaGraph":
        """Return a copy with some nodes replaced. Unaffected values stay cached."""
        graph = FormulaGraph(self.nodes)
        graph.nodes.update(replacements)
        graph._values = self._values.copy()
        for symbol in replacements:
            for dependent in self._get_dependents(symbol):
                graph._values.pop(dependent, None)
        return graph

    def _get_dependents(self, symbol: str) -> list[str]:
        """Return `symbol` and every symbol that depends on it."""
        if symbol not in self._dependents:
            self._dependents[symbol] = [
                name for name in self.nodes if symbol in self.get_evaluation_order(name)
            ]
        return self._dependents[symbol]


@cache
def _compile_formula(formula: str) -> CodeType:
    return compile(formula, "<step>", "eval")


@lru_cache(maxsize=10_000)
def _find_names(formula: Formula) -> list[str]:
    if callable(formula):
        return list(inspect.signature(formula).parameters)
    return [node.id for node in ast.walk(ast.parse(formula)) if isinstance(node, ast.Name)]
