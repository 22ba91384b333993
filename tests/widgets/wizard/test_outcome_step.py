import numpy as np
import pandas as pd
import pytest

from tests.widgets.wizard.sample_data import (
    CUSTOMERS,
    FAIR_SAMPLE,
    OUTCOME,
    PAST_MAILING,
    PROSPECTS,
    RANK_BY_RECENCY,
)
from tests.widgets.wizard.simulated_user import SimulatedUser


def compute_expected_mailings(true_rate, goal):
    """Return the number of `PROSPECTS`, ranked by "art", to mail for `goal` buyers."""
    bought = CUSTOMERS["buyer"]
    sample_rate = bought.mean()
    weights = np.where(bought, true_rate / sample_rate, (1 - true_rate) / (1 - sample_rate))
    weighted = pd.DataFrame({"customers": weights, "buyers": weights * bought})
    cumulative = weighted.groupby(-CUSTOMERS["art"]).sum().cumsum() * len(PROSPECTS) / len(bought)
    return np.ceil(np.interp(goal, [0, *cumulative["buyers"]], [0, *cumulative["customers"]]))


def test_an_ambiguous_positive_label_is_not_guessed():
    user = SimulatedUser()
    user.open_table("past", PAST_MAILING)
    user.fill_in({"Outcome": "result"})
    assert "Choose the label" in user.page_text


def test_oversampling_is_corrected_and_the_true_rate_applies_to_one_file(user):
    user.fill_in({"Is it a fair sample?": "No"})
    assert "Score" not in user.controls

    user.fill_in({"True response rate": "1"}, {"Score": "art", "Score: order": "High"})
    user.open_table("prospects", PROSPECTS)
    user.fill_in({"Show": "Goal", "Goal, in buyers": "3"})
    mailing_list = user.save_and_verify().mailing_list
    assert len(mailing_list) == compute_expected_mailings(true_rate=0.01, goal=3)

    user.open_table("past", PAST_MAILING[:700], "other.csv")
    user.fill_in(OUTCOME)
    assert "fair sample" in user.page_text
    assert "Save the list" not in user.buttons


@pytest.mark.parametrize(
    ("missing_choice", "negative_label", "expected_count"),
    [("Means", "", 1_500), ("Is unknown", "o", 1_498)],
)
def test_missing_outcomes_are_filled_or_dropped(
    user, missing_choice, negative_label, expected_count
):
    labels = CUSTOMERS["buyer"].map({1: "x", 0: negative_label})
    non_buyer_index = labels.index[labels != "x"]
    labels[non_buyer_index[:2]] = ""
    user.open_table("past", PAST_MAILING.assign(result=labels), "labels.csv")
    user.fill_in({"Outcome": "result", "Label for “bought”": "x"})
    user.fill_in({"A blank outcome": missing_choice})
    assert f"{CUSTOMERS['buyer'].sum() / expected_count:.2%} bought" in user.page_text

    user.fill_in(FAIR_SAMPLE, RANK_BY_RECENCY)
    user.open_table("prospects", PROSPECTS)
    user.fill_in({"Show": "Budget"})
    mailing_list, report_html = user.save_and_verify()
    assert len(mailing_list) == 100
    assert f"the {expected_count:,} in the past" in report_html


def test_duplicate_ids_need_confirmation(user):
    user.open_table("past", pd.concat([PAST_MAILING, PAST_MAILING[:2]]))
    assert "2 rows: customer 1,501" in user.page_text
    assert "Outcome" not in user.controls
    user.fill_in({"Repeated ids": "Each"}, OUTCOME)
    user.fill_in(FAIR_SAMPLE, {"Ranking": "Fit", "paid": "Leave"})
    user.click_button("Fit the score")
    assert "cross-validated" in user.page_text
