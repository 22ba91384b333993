"""Answer cells as students type them, run by IPython."""

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from liftlab.assessment.answer_cells import register_input_transformer
from liftlab.course.catalog import create_exercises


@pytest.fixture
def shell(tmp_path):
    config = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell.instance(config=config, ipython_dir=str(tmp_path))
    shell.user_ns["ex"] = create_exercises(0)
    register_input_transformer()
    yield shell
    InteractiveShell.clear_instance()


def run_cell(shell, source):
    result = shell.run_cell(source, store_history=True)
    assert result.success
    return repr(result.result)


@pytest.mark.parametrize(
    ("line", "expected_text"),
    [
        ("answer = 30 /", "line 1: answer = 30 /"),
        ("x = 0\nanswer = 30 / x", "line 2: answer = 30 / x"),
        ("answer = (30 / 400", "bracket"),
        ("answer = buyers / 400", "'buyers' is not defined"),
        ("answer = ???", "cannot read"),
        ("x = 1\n    y = 2\n  answer = 3", "Remove the spaces"),
        ("answer = 0,75 / 10", "two ways"),
        ("answer = sum([1,728, 2,500])", "two ways"),
        ("answer = 1, 728 * 2", "two ways"),
        ("anwser = 0.5", "no answer of its own"),
        ("answer = 1; raise SystemExit", "line 1"),
    ],
)
def test_failed_cell_affects_only_its_question_and_ignores_stale_answer(shell, line, expected_text):
    assert run_cell(shell, "answer = 9,000\nex.check(2, answer)").startswith("✓")
    feedback = run_cell(shell, f"{line}\nex.check(1, answer)")
    assert feedback.startswith("? Not marked.") and expected_text in feedback
    assert "1. ? could not be read\n2. ✓ correct" in run_cell(shell, "ex.progress()")


def test_trailing_zero_may_mean_thousands_and_variable_stays_numeric(shell):
    assert run_cell(shell, "ex.check(2, 9.000)").startswith("✓")
    assert run_cell(shell, "answer = 9.000  # buyers\nex.check(2, answer)").startswith("✓")
    assert run_cell(shell, "answer * 2") == "18.0"
    assert not run_cell(shell, "answer = 9.00\nex.check(2, answer)").startswith("✓")
    assert run_cell(shell, "answer = 3.750\nex.check(1, answer * 2)").startswith("✓")
    assert run_cell(shell, "answer = 7.500\nex.check(1, round(answer, 1))").startswith("✓")


def test_bare_letters_variables_and_magics_work_and_history_is_unchanged(shell):
    for source in (
        "answer = b\nex.check(3, answer)",
        "b = 30 / 400\nanswer = b\nex.check(1, answer)",
        "ex.check(3, b)",
        "%precision 3\nanswer = 7.5%\nex.check(1, answer)",
    ):
        assert run_cell(shell, source).startswith("✓"), source
        assert shell.history_manager.input_hist_raw[-1] == source
    shell.run_cell("answer = 9000")
    assert run_cell(shell, "ex.check(2, answer)").startswith("✓")


def test_other_cells_and_keyboard_interrupts_are_not_intercepted(shell):
    transformers_before = list(shell.input_transformers_cleanup)
    register_input_transformer()
    assert shell.input_transformers_cleanup == transformers_before
    assert run_cell(shell, "answer = 1,728\nanswer  # ex.check(1, answer)") == "(1, 728)"
    for source in "1 / 0", "other.check(1, 5%)", "raise KeyboardInterrupt\nex.check(1, 2)":
        assert not shell.run_cell(source).success
