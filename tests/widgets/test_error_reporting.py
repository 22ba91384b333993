"""An `InputError` is shown as advice. Any other exception, even a `ValueError`, is a bug."""

import pytest

import liftlab as ll
from tests.widgets.game_helpers import run_market_test
from tests.widgets.wizard.sample_data import FAIR_SAMPLE, PROSPECTS, RANK_BY_RECENCY
from tests.widgets.wizard.simulated_user import start_with_outcome

UNEXPECTED_TEXT = "⚠ Something unexpected went wrong: ValueError('shape mismatch')"


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def raise_value_error(*args, **kwargs):
    raise ValueError("shape mismatch")


def raise_input_error(*args, **kwargs):
    raise ll.InputError("A score is missing.", hint="Call dropna().", error_code="missing")


def test_wizard_shows_an_input_error_with_its_no_code_hint(monkeypatch):
    user = start_with_outcome()
    monkeypatch.setattr(ll.GainCurve, "from_scores", raise_input_error)
    user.fill_in(FAIR_SAMPLE, RANK_BY_RECENCY)
    assert user.status.text == (
        "⚠ A score is missing. Fill in what is missing, or take those rows out of the file."
    )


def test_wizard_reports_a_value_error_from_a_calculation_as_unexpected(monkeypatch):
    user = start_with_outcome()
    user.fill_in(FAIR_SAMPLE)
    with monkeypatch.context() as patch:
        patch.setattr(ll.GainCurve, "from_scores", raise_value_error)
        with pytest.raises(ValueError, match="shape mismatch"):
            user.fill_in(RANK_BY_RECENCY)
    assert user.status.text == UNEXPECTED_TEXT

    user.fill_in({"Correct a column": "art"})  # rebuilds the page; the failure was not cached
    assert "Customers are ranked by “last”" in user.page_text


def test_wizard_reports_a_value_error_while_saving_as_unexpected(monkeypatch):
    user = start_with_outcome()
    user.fill_in(FAIR_SAMPLE, RANK_BY_RECENCY)
    user.open_table("prospects", PROSPECTS)
    user.fill_in({"Show": "Budget"})
    monkeypatch.setattr("liftlab.widgets.wizard.save_step.mailing_list", raise_value_error)
    user.click_button("Save the list")  # ipywidgets logs exceptions from click handlers
    assert user.status.text == UNEXPECTED_TEXT


def test_game_reports_a_value_error_from_a_calculation_as_unexpected(monkeypatch):
    board = ll.widgets.game("class")
    monkeypatch.setattr(ll.Game, "test", raise_value_error)
    run_market_test(board, "50")
    assert board.status.text == UNEXPECTED_TEXT
    assert not board.test_button.disabled
