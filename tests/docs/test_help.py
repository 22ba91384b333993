"""The numpydoc docstring of every public object, which Shift+Tab shows."""

import doctest
import inspect
import re
from dataclasses import fields, is_dataclass

import pytest

import liftlab as ll
from tests.docs.public_api import PUBLIC_OBJECTS

# The classes whose constructor users call directly.
CONSTRUCTED_CLASSES = (ll.Campaign, ll.Game, ll.exercises.Homework)


def is_called_directly(public_object):
    return not inspect.isclass(public_object) or public_object in CONSTRUCTED_CLASSES


def get_required_names(public_object):
    """Return the parameters or dataclass fields that the docstring must describe."""
    if is_called_directly(public_object):
        return set(inspect.signature(public_object).parameters) - {"self"}
    has_factory_method = any(name.startswith("from_") for name in vars(public_object))
    if is_dataclass(public_object) and not has_factory_method:
        return {field.name for field in fields(public_object) if field.repr}
    return set()


def parse_documented_names(docstring):
    """Return the names on the `name : type` lines. One line may list several."""
    name_lists = re.findall(r"^([\w, *]+) : ", docstring, re.MULTILINE)
    return set(re.findall(r"\w+", " ".join(name_lists)))


@pytest.mark.parametrize("name", PUBLIC_OBJECTS)
def test_docstring_describes_each_parameter_and_has_a_passing_example(name, tmp_path, monkeypatch):
    public_object = PUBLIC_OBJECTS[name]
    docstring = inspect.getdoc(public_object)
    assert docstring
    assert "Any" not in docstring
    if isinstance(public_object, property) or not callable(public_object):
        return

    if is_called_directly(public_object):
        assert not re.search(r"\bAny\b", str(inspect.signature(public_object)))
    if not inspect.isclass(public_object):
        assert re.search(r"^Returns\n-+$", docstring, re.MULTILINE)
    assert get_required_names(public_object) <= parse_documented_names(docstring)

    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(docstring, {"ll": ll}, name, None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert results.attempted > 0
    assert results.failed == 0
