"""Caching of results and widgets across rebuilds of the page."""

import pytest

from tests.widgets.wizard.sample_data import (
    COST_AND_MARGIN,
    FAIR_SAMPLE,
    PROSPECTS,
    RANK_BY_RECENCY,
)

PROGRESS_TEXTS = {"Reading", "Looking for columns", "Fitting"}


def test_changing_money_or_rates_repeats_no_slow_step(user):
    started_steps = set()

    def record_progress(change):
        started_steps.update(text for text in PROGRESS_TEXTS if text in change.new)

    user.status.observe(record_progress, "value")
    user.fill_in({"Is it a fair sample?": "No", "True response rate": "5"})
    user.fill_in({"Each buyer's margin": "paid", "Ranking": "Fit"})
    user.click_button("Fit the score")
    user.open_table("prospects", PROSPECTS)
    assert started_steps == PROGRESS_TEXTS

    started_steps.clear()
    user.fill_in({"True response rate": "2", "Of which you keep": "50", "Cost of a mailing": "0.1"})
    user.fill_in({"Show": "Budget", "Budget, in mailings": "1,000"})
    assert "Profit $80 " in user.normalized_page_text  # 20 buyers at $9, less $100
    user.fill_in({"Budget, in mailings": "100"})
    assert len(user.save_and_verify().mailing_list) == 100
    assert not started_steps


@pytest.mark.parametrize(
    ("tab", "slider_label"),
    [("Budget", "Budget, in mailings"), ("Goal", "Goal, in buyers"), ("Profit", "Fixed cost")],
)
def test_dragging_a_slider_replaces_no_widget(user, tab, slider_label):
    user.fill_in(FAIR_SAMPLE, RANK_BY_RECENCY, COST_AND_MARGIN, {"Show": tab})
    widgets_before = user.wizard.children
    text_before = user.page_text
    user.controls[slider_label].handle.value = 40
    assert user.wizard.children == widgets_before
    assert user.page_text != text_before


@pytest.mark.parametrize("button_label", ["Try again", "Fit the score"])
def test_interrupted_fit_is_reported_and_can_be_run_again(user, button_label):
    def interrupt_fit(change):
        if "%" in change.new:  # the progress of cross-validation
            raise KeyboardInterrupt

    user.fill_in(FAIR_SAMPLE, {"Each buyer's margin": "paid", "Ranking": "Fit"})
    user.status.observe(interrupt_fit, "value")
    user.click_button("Fit the score")
    user.status.unobserve(interrupt_fit, "value")
    assert "Fitting was interrupted" in user.status.text

    user.fill_in({"Of which you keep": "50"})  # must not start the fit
    assert "Fitting was interrupted" in user.status.text
    user.click_button(button_label)
    assert "The forecast is cross-validated" in user.page_text
    assert "Try again" not in user.buttons
