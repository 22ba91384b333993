"""Every chart, table and report leads with the same expected profit."""

from dataclasses import replace

import numpy as np
import pytest

import liftlab as ll
from liftlab.charts.profit_sentences import IN_SAMPLE_NOTICE, describe_recommendation
from liftlab.formats import format_money

# Break-even is 1 in 6. The first two groups have 61 buyers in 200: $3,660 less $2,000, scaled up.
CURVE = ll.GainCurve.from_counts([100, 100, 200], [40, 21, 19])
CAMPAIGN = ll.Campaign(CURVE, 4_000, cost=1, margin=6)
EXPECTED_TEXT = format_money(CAMPAIGN.best().expected_profit)
# The fixed cost leaves $10 of the peak, which is less than its optimism.
MARGINAL_CAMPAIGN = CAMPAIGN.assume(fixed_cost=1_650)
IN_SAMPLE_CAMPAIGN = ll.Campaign(replace(CURVE, in_sample=True), 4_000, cost=1, margin=6)


def test_chart_and_slider_lead_with_the_expected_profit():
    assert CAMPAIGN.best().expected_profit < 1_659
    expected = (
        f"The best plan mails 2,000 customers and should earn {EXPECTED_TEXT}. The test shows "
        "$1,660, against $400 at random, but part of any peak is luck."
    )
    reading = ll.widgets.profit(CAMPAIGN).reading
    assert reading.sentence == expected
    assert ("Expected profit", EXPECTED_TEXT) in reading.rows
    assert ("Profit in the test", "$1,660", "$400") in reading.rows
    for plan in None, CAMPAIGN.best(), 2_000:
        assert ll.charts.profit(CAMPAIGN, plan).sentence == expected


@pytest.mark.parametrize("plan", [None, CAMPAIGN.best(), 2_000])
def test_several_campaigns_lead_with_the_expected_profit(plan):
    sentence = ll.charts.profit({"A": CAMPAIGN, "B": CAMPAIGN.assume(cost=2)}, plan).sentence
    assert f"A should earn {EXPECTED_TEXT} from 2,000 mailings (the test shows $1,660)" in sentence


def test_plan_table_separates_the_profits_only_for_a_best_plan():
    cells = ll.show({"Best": CAMPAIGN.best(), "Fixed": CAMPAIGN.contact(1_000)}).cells
    assert cells.loc["Expected profit"].tolist() == [EXPECTED_TEXT, "$1,400"]
    assert cells.loc["Profit in the test"].tolist() == ["$1,660", "$1,400"]
    assert list(ll.show(CAMPAIGN.contact(1_000)).cells.index[-3:]) == ["Spend", "Profit", "ROME"]


def test_uncertainty_slider_is_centred_on_the_expected_profit():
    rows = ll.widgets.uncertainty(CAMPAIGN, CAMPAIGN.best()).reading.rows
    assert rows[1] == ("Forecast", "610", EXPECTED_TEXT)


def test_uplift_slider_leads_with_the_expected_profit_at_the_peak():
    rng = np.random.RandomState(0)
    score = rng.rand(2_000)
    treated = np.arange(2_000) % 2
    curve = ll.UpliftCurve.from_scores(rng.rand(2_000) < 0.3 * score * treated, score, treated)
    settings = {"customers": 10_000, "cost": 1, "margin": 6}
    best_depth = float(curve.best_depth(cost=1, margin=6))
    sentence = ll.widgets.uplift(curve, **settings).set(depth=best_depth).sentence
    expected_text = format_money(ll.honest_profit(curve, **settings))
    assert sentence.startswith(f"Model peaks here, and should earn {expected_text}.")


def test_peak_smaller_than_its_optimism_recommends_no_mailing():
    sentence = ll.charts.profit(MARGINAL_CAMPAIGN).sentence
    assert sentence.startswith("The best plan is to mail no one. Mailing the best 2,000 customers")
    assert "should lose" in sentence
    assert "The test shows a profit of $10" in sentence


@pytest.mark.parametrize(
    ("campaign", "contacts", "expected_text"),
    [
        (CAMPAIGN, 1_000, "they would earn $200."),
        (CAMPAIGN, 2_000, f"as the test's peak, it should earn {EXPECTED_TEXT}."),
        (MARGINAL_CAMPAIGN, 1_000, "is not recommended, as it is not expected to pay."),
        (MARGINAL_CAMPAIGN, 1_990, "even the depth that did best in the test should lose"),
    ],
)
def test_recommendation_for_a_depth_that_the_user_chose(campaign, contacts, expected_text):
    assert expected_text in describe_recommendation(campaign, campaign.contact(contacts))


@pytest.mark.parametrize(
    "get_sentence",
    [
        lambda campaign: ll.charts.profit(campaign, band=True).sentence,
        lambda campaign: ll.charts.profit({"A": campaign, "B": campaign}).sentence,
        lambda campaign: ll.charts.buyers(campaign, band=True).sentence,
        lambda campaign: ll.widgets.profit(campaign).reading.sentence,
        lambda campaign: ll.widgets.budget(campaign).reading.sentence,
        lambda campaign: ll.widgets.goal(campaign).reading.sentence,
        lambda campaign: ll.widgets.uncertainty(campaign, campaign.best()).reading.sentence,
    ],
)
def test_in_sample_chart_makes_no_forecast(get_sentence):
    sentence = get_sentence(IN_SAMPLE_CAMPAIGN)
    assert IN_SAMPLE_NOTICE in sentence
    assert "should" not in sentence


def test_in_sample_plan_table_has_no_expected_profit():
    cells = ll.show(IN_SAMPLE_CAMPAIGN.best()).cells
    assert list(cells.index[-3:]) == ["Spend", "Profit in the test", "ROME"]
