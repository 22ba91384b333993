import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("statement", "unexpected_module"),
    [
        ("ll.exercises", "liftlab.assessment"),
        ("import liftlab.exercises.authoring", "liftlab.course"),
        ("ll.exercises.lesson(1); ll.exercises.Homework('profit', 'ab1')", "ipywidgets"),
    ],
)
def test_module_is_not_imported_before_it_is_needed(statement, unexpected_module):
    code = f"import sys, liftlab as ll; {statement}; print(*sys.modules)"
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert unexpected_module not in process.stdout.decode().split()
