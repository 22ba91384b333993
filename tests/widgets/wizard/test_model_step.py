import numpy as np
import pandas as pd

import liftlab as ll
from tests.widgets.wizard.sample_data import (
    COST_AND_MARGIN,
    CUSTOMERS,
    FAIR_SAMPLE,
    OUTCOME,
    PAST_MAILING,
    PROSPECTS,
    simulate_contacts,
)


def convert_recency_to_dates(table, as_of):
    """Replace the months in "last" with dates before `as_of`."""
    dates = pd.Timestamp(as_of) - pd.to_timedelta(30 * table["last"], "D")
    return table.assign(last=dates.dt.strftime("%Y-%m-%d"))


def test_a_suspected_leak_blocks_fitting_until_the_user_decides(user):
    user.fill_in(FAIR_SAMPLE, {"Ranking": "Fit"})
    assert "decide on 'paid'" in user.page_text
    assert "Fit the score" not in user.buttons

    predictors = ["last", "art", "gender"]
    user.fill_in({"paid": "Leave", "Predictors": predictors})
    user.click_button("Fit the score")
    user.open_table("prospects", PROSPECTS)
    user.fill_in(COST_AND_MARGIN, {"Show": "Profit"})
    mailing_list = user.save_and_verify().mailing_list
    assert 0 < len(mailing_list) < len(PROSPECTS)
    assert set(mailing_list["score"]) == {"mine"}
    probabilities = ll.ScoringModel.from_frame(CUSTOMERS, "buyer", predictors).score(PROSPECTS)
    np.testing.assert_allclose(
        mailing_list["new_score"].astype(float), probabilities.nlargest(len(mailing_list))
    )

    user.fill_in({"Model": "Boosted"})
    assert "Save the list" not in user.buttons  # the previous model's results are discarded


def test_an_excluded_leak_cannot_be_the_amount_column(user):
    user.fill_in(FAIR_SAMPLE, {"Ranking": "Fit", "paid": "Use", "Multiply the chance by": "paid"})
    user.fill_in({"paid": "Leave"})
    user.click_button("Fit the score")
    assert "paid" not in user.controls["Multiply the chance by"].menu.options
    assert "cross-validated" in user.page_text
    assert "times “paid”" not in user.page_text


def test_scores_use_the_amount_column_and_each_files_as_of_date(user):
    user.open_table("past", convert_recency_to_dates(PAST_MAILING, "2024-01-01"))
    user.fill_in(OUTCOME, FAIR_SAMPLE, {"Each buyer's margin": "paid", "Ranking": "Fit"})
    user.fill_in({"Predictors": ["last"], "Multiply the chance by": "total"})
    user.fill_in({"The file describes": "2024-01-01"})
    user.click_button("Fit the score")
    user.open_table("prospects", convert_recency_to_dates(PROSPECTS, "2025-01-01"))
    user.fill_in({"The file describes": "2025-01-01", "Cost of a mailing": "1", "Show": "Budget"})

    mailing_list, report_html = user.save_and_verify()
    probabilities = ll.ScoringModel.from_frame(CUSTOMERS, "buyer", ["last"]).score(PROSPECTS)
    expected_scores = (probabilities * PROSPECTS["total"]).nlargest(100)
    np.testing.assert_allclose(mailing_list["new_score"].astype(float), expected_scores, rtol=1e-4)
    assert "a sale earns $18 on average" in report_html


def test_names_addresses_and_ids_are_not_predictors_by_default(user):
    rng = np.random.default_rng(0)

    def draw_labels(prefix, label_count):
        return [f"{prefix} {number}" for number in rng.integers(label_count, size=len(CUSTOMERS))]

    personal_columns = simulate_contacts(len(CUSTOMERS))[["Account", "Email"]].assign(
        Vorname=draw_labels("Name", 200), Anschrift=draw_labels("High Street", 5_000)
    )
    past_mailing = PAST_MAILING.join(personal_columns).assign(
        state=draw_labels("State", 50), income=rng.integers(20_000, 99_000, len(CUSTOMERS))
    )
    user.open_table("past", past_mailing, "contacts.csv")
    user.fill_in(OUTCOME, FAIR_SAMPLE, {"Ranking": "Fit", "paid": "Leave"})
    user.click_button("Fit the score")
    assert "on 'last', 'art', 'gender', 'total', 'state', 'income'. " in user.page_text
    offered_columns = list(user.controls["Look like names or ids"].checkboxes)
    assert offered_columns == ["Account", "Vorname", "Anschrift"]  # "Email" is read as an id

    user.fill_in({"Look like names or ids": ["Vorname"]})
    user.click_button("Fit the score")
    assert "'total', 'Vorname', 'state'" in user.page_text
