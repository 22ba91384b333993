import numpy as np

import liftlab as ll
from tests.widgets.wizard.sample_data import (
    CUSTOMERS,
    FAIR_SAMPLE,
    OUTCOME,
    PAST_MAILING,
    PROSPECTS,
)


def replace_some_totals(table, value):
    return table.assign(total=table["total"].mask(table.index % 20 == 0, value))


def test_a_placeholder_is_masked_in_each_file_on_confirmation(user):
    user.open_table("past", replace_some_totals(PAST_MAILING, -99_999), "coded.csv")
    user.fill_in(OUTCOME, FAIR_SAMPLE, {"Ranking": "Fit", "paid": "Leave"})
    user.fill_in({"Predictors": ["total"]})
    user.click_button("Fit the score")
    assert "is -99999 in 75 rows" in user.page_text
    user.fill_in({"total of -99999": "Treat"})
    user.open_table("prospects", replace_some_totals(PROSPECTS, -99_999))
    assert "is -99999 in 50 rows" in user.page_text
    user.fill_in({"total of -99999": "Treat", "Show": "Budget"})

    model = ll.ScoringModel.from_frame(replace_some_totals(CUSTOMERS, np.nan), "buyer", ["total"])
    expected_scores = model.score(replace_some_totals(PROSPECTS, np.nan)).nlargest(100)
    mailing_list = user.save_and_verify().mailing_list
    np.testing.assert_allclose(mailing_list["new_score"].astype(float), expected_scores)
