import subprocess
import sys

import pytest

from liftlab.cli import key, main, start
from tests.grading.builders import encode_content, make_notebook, read_scores


def run_in_subprocess(*arguments):
    """Run `python -m liftlab` with `arguments`, assert that it exits with 0, and return stdout."""
    command = [sys.executable, "-X", "utf8", "-m", "liftlab", *arguments]
    process = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert process.returncode == 0, process.stderr
    return process.stdout


def test_grade_and_key_run_in_a_subprocess(tmp_path):
    # In this process, modules that are already imported can hide a circular import.
    (tmp_path / "ab1.ipynb").write_bytes(encode_content(make_notebook("ab1")))

    assert "Graded 1 file." in run_in_subprocess("grade", tmp_path)
    assert read_scores(tmp_path / "grades") == ["6"]
    assert run_in_subprocess("key", "profit", "ab1").startswith("Homework profit for ab1")


@pytest.mark.parametrize("arguments", [[], ["work"], ["./grade"], ["--port", "9999"]])
def test_default_command_receives_arguments_that_name_no_command(arguments, monkeypatch):
    monkeypatch.setattr(start, "run", lambda args: args.arguments)
    assert main(arguments, default_command="start") == arguments


def test_input_error_is_printed_with_its_hint(capsys):
    assert main(["key", "profit", ""]) == 1
    error_output = capsys.readouterr().err
    assert error_output.startswith("liftlab: STUDENT_ID is ''")
    assert error_output.endswith("Give the student's id.\n")


def test_other_value_errors_propagate(monkeypatch):
    def raise_value_error(_):
        raise ValueError("a bug")

    monkeypatch.setattr(key, "run", raise_value_error)
    with pytest.raises(ValueError, match="a bug"):
        main(["key", "profit", "ab1"])
