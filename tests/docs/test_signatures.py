"""The calls in the tables of docs/api.md, against the actual signatures."""

import ast
import inspect
import re
from operator import attrgetter
from pathlib import Path

import pytest

import liftlab as ll
from tests.docs.public_api import PUBLIC_OBJECTS

API_PAGE = Path(__file__).parents[2] / "docs" / "api.md"


def find_candidates(name, module):
    """Return the functions that `name` may refer to. A `.method` may belong to any class."""
    if name.startswith("."):
        return [value for full_name, value in PUBLIC_OBJECTS.items() if full_name.endswith(name)]
    return [attrgetter(name)(module)]


def parse_documented_calls():
    module = ll
    for line in API_PAGE.read_text(encoding="utf-8").splitlines():
        if not line.startswith("|"):
            module = ll
            continue
        # A table whose header is `ll.charts` lists names in that module.
        header_match = re.match(r"\| `ll\.(\w+)` \|", line)
        if header_match:
            module = getattr(ll, header_match[1])
        for name, argument_text in re.findall(r"`([\w.]+)\((.*?)\)`", line):
            arguments = argument_text.split(", ") if argument_text else []
            candidates = find_candidates(name, module)
            yield pytest.param(candidates, arguments, id=f"{name}({argument_text})")


def matches_signature(function, arguments):
    """Each of `arguments` is "name" if it is positional, or else "name=" or "name=default"."""
    parameters = dict(inspect.signature(function).parameters)
    parameters.pop("self", None)
    documented_names = set()
    positional_names = []
    for argument in arguments:
        name, equals_sign, default_text = argument.lstrip("*").partition("=")
        if name not in parameters:
            return False
        if default_text and parameters[name].default != ast.literal_eval(default_text):
            return False
        documented_names.add(name)
        if not equals_sign:
            positional_names.append(name)
    required_names = {
        name
        for name, parameter in parameters.items()
        if parameter.default is parameter.empty and parameter.kind is not parameter.VAR_KEYWORD
    }
    is_in_order = positional_names == list(parameters)[: len(positional_names)]
    return is_in_order and required_names <= documented_names


@pytest.mark.parametrize(("candidates", "arguments"), list(parse_documented_calls()))
def test_documented_call_matches_parameter_names_order_and_defaults(candidates, arguments):
    assert any(matches_signature(function, arguments) for function in candidates)
