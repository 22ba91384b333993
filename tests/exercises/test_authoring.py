import doctest
import inspect
import re

import pytest

from liftlab.exercises import authoring


@pytest.mark.parametrize("name", authoring.__all__)
def test_docstring_documents_each_parameter_and_its_example_runs(name):
    authoring_class = getattr(authoring, name)
    docstring = inspect.getdoc(authoring_class)
    documented = re.findall(r"^\**(\w+) : ", docstring, re.MULTILINE)
    assert documented == list(inspect.signature(authoring_class).parameters)
    example = doctest.DocTestParser().get_doctest(docstring, {}, name, None, 0)
    result = doctest.DocTestRunner().run(example)
    assert result.attempted and not result.failed
