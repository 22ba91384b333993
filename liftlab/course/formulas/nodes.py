"""Operations on formula graph nodes, which several questions can share."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from liftlab.assessment.formula_graph import Formula, Node
from liftlab.assessment.working import Working

# Formula graph nodes, keyed by symbol.
NodesBySymbol = dict[str, Node]


def build_answer_key(answer_symbol: str, nodes: NodesBySymbol, tolerance: float = 0) -> Working:
    """Build the answer key whose answer is the node `answer_symbol`.

    Nodes that the answer does not depend on stay in the graph, so that feedback can name them when
    a student gives one by mistake.
    """
    other_nodes = {symbol: node for symbol, node in nodes.items() if symbol != answer_symbol}
    return Working(tolerance, **other_nodes, **{answer_symbol: nodes[answer_symbol]})


def rename_nodes(nodes: NodesBySymbol, **names: str) -> NodesBySymbol:
    """Return a copy of `nodes` with the display names in `names`, which is keyed by symbol."""
    return nodes | {symbol: replace(nodes[symbol], name=name) for symbol, name in names.items()}


def bind_symbols(function: Callable[..., Any], *symbols: str) -> Formula:
    """Return a formula that calls `function` with the values of `symbols`, in that order."""

    def evaluate_formula(**values: Any) -> Any:
        return function(*(values[symbol] for symbol in symbols))

    # The formula graph reads a callable's dependencies from its parameter names.
    parameters = [inspect.Parameter(symbol, inspect.Parameter.KEYWORD_ONLY) for symbol in symbols]
    vars(evaluate_formula)["__signature__"] = inspect.Signature(parameters)
    return evaluate_formula
