from pathlib import Path

import pytest

from liftlab.cli.start import split_arguments
from liftlab.validation.errors import InputError


@pytest.mark.parametrize(
    ("command_line", "expected_directory", "expected_options"),
    [
        ("", "my-lessons", ""),
        ("--port 9999 --no-browser work", "work", "--port 9999 --no-browser"),
        ("work --port=9999", "work", "--port=9999"),
    ],
)
def test_options_are_passed_to_jupyterlab(command_line, expected_directory, expected_options):
    directory, options = split_arguments(command_line.split(), {"no-browser"})
    assert directory == Path(expected_directory).resolve()
    assert options == expected_options.split()


def test_unquoted_directory_with_spaces_is_rejected():
    with pytest.raises(InputError, match='in quotes: "my class"'):
        split_arguments(["my", "class"], set())
