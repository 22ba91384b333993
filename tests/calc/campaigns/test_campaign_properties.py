"""Plans and mailing lists, against exhaustive search, and their argument checks."""

from fractions import Fraction
from math import floor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import liftlab as ll
from liftlab.calc.campaigns.campaign import get_forecast
from tests.calc.curves.reference import UNWEIGHTED_SAMPLES, count_buyers_naively

SMALL_CURVE = ll.GainCurve.from_scores([1, 0, 1, 0], [4, 3, 2, 1])


def forecast_buyers_naively(sample, contacts, database_size):
    scale = Fraction(database_size, sample.row_count)
    return scale * count_buyers_naively(sample, contacts / scale)


@given(
    sample=UNWEIGHTED_SAMPLES,
    database_size=st.integers(1, 60),
    cost=st.integers(0, 8),
    margin=st.integers(0, 12),
    fixed_cost=st.integers(0, 20),
    budget=st.integers(0, 99),
)
def test_best_plan_matches_exhaustive_search(
    sample, database_size, cost, margin, fixed_cost, budget
):
    profit_by_contacts = {0: 0}
    for contacts in range(1, database_size + 1):
        spend = cost * contacts + fixed_cost
        if spend <= budget:
            buyers = forecast_buyers_naively(sample, contacts, database_size)
            profit_by_contacts[contacts] = margin * buyers - spend
    expected_contacts = max(profit_by_contacts, key=profit_by_contacts.get)  # the first of a tie

    curve = ll.GainCurve.from_scores(sample.bought, sample.scores)
    campaign = ll.Campaign(curve, database_size, cost=cost, margin=margin, fixed_cost=fixed_cost)
    plan = campaign.best(budget)
    assert plan.contacts == expected_contacts
    assert plan.profit == approx(float(profit_by_contacts[expected_contacts]))


def test_best_plan_matches_exhaustive_search_on_long_curve():
    """The curve is long enough for the search to skip blocks of vertices."""
    rng = np.random.RandomState(0)
    curve = ll.GainCurve.from_scores(rng.rand(50_000) < 0.3, rng.standard_normal(50_000).round(4))
    campaign = ll.Campaign(curve, cost=0.3, margin=1)
    profits = get_forecast(campaign).compute_profit(np.arange(50_001))
    assert campaign.best().profit == approx(profits.max())


@given(UNWEIGHTED_SAMPLES, st.integers(1, 200), st.data())
def test_reach_returns_minimum_contacts_for_goal(sample, database_size, data):
    total_buyers = forecast_buyers_naively(sample, database_size, database_size)
    goal = data.draw(st.integers(0, floor(total_buyers)))
    expected_contacts = next(
        contacts
        for contacts in range(database_size + 1)
        if forecast_buyers_naively(sample, contacts, database_size) >= goal
    )
    campaign = ll.Campaign(ll.GainCurve.from_scores(sample.bought, sample.scores), database_size)
    assert campaign.reach(goal).contacts == expected_contacts


def test_lower_response_rate_scales_buyers_and_value():
    curve = ll.GainCurve.from_scores([1, 0, 1, 0], [4, 3, 2, 1], value=[10, None, 30, None])
    campaign = ll.Campaign(curve, 400, cost=5)
    assert (campaign.best().contacts, campaign.best().profit) == (300, 4_000 - 1_500)
    plan = campaign.assume(response_rate=0.25).contact(300)
    assert (plan.buyers, plan.market_share, plan.profit) == (100, 1, 2_000 - 1_500)


@given(UNWEIGHTED_SAMPLES, st.floats(0, 1))
def test_buyers_never_exceed_contacts_at_any_response_rate(sample, response_rate):
    curve = ll.GainCurve.from_scores(sample.bought, sample.scores)
    campaign = ll.Campaign(curve, 100, cost=1, margin=3, response_rate=round(response_rate, 2))
    contacts = np.arange(101)
    buyers = get_forecast(campaign).compute_buyers(contacts)
    assert (buyers <= contacts + 1e-9).all()
    assert buyers[-1] == approx(campaign.buyers)

    goal = campaign.buyers // 2
    assert campaign.reach(goal).contacts == (buyers >= goal - 1e-9).argmax()
    assert campaign.best().profit == approx((3 * buyers - contacts).max())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda campaign: campaign.assume(costs=2), "'cost', 'margin'"),
        (lambda campaign: campaign.reach(51), "most that can be reached is 50"),
        (lambda campaign: campaign.contact(101), "there are 100"),
        (lambda campaign: campaign.contact("40,000"), "without quotes"),
        (lambda campaign: campaign.best(), "cost=1, margin=20"),
        (lambda campaign: campaign.spend(5), "cost"),
    ],
)
def test_campaign_rejects_invalid_request(call, message):
    with pytest.raises(ll.InputError, match=message):
        call(ll.Campaign(SMALL_CURVE, 100))


@given(UNWEIGHTED_SAMPLES, st.data())
def test_mailing_list_selects_top_scores_in_any_row_order(sample, data):
    row_ids = range(sample.row_count)
    customers = pd.DataFrame({"id": row_ids, "score": np.array(sample.scores, dtype=float)})
    contacts = data.draw(st.integers(0, sample.row_count))
    selected = ll.mailing_list(customers, "score", contacts)
    assert selected["score"].tolist() == sorted(customers["score"], reverse=True)[:contacts]

    shuffled = customers.iloc[data.draw(st.permutations(row_ids))].reset_index(drop=True)
    assert ll.mailing_list(shuffled, "score", contacts)["id"].tolist() == selected["id"].tolist()


def test_mailing_list_breaks_ties_without_bias_by_id():
    customers = pd.DataFrame({"id": range(10_000), "score": 1})
    selected = ll.mailing_list(customers, "score", 1_000, id="id")
    assert selected["id"].mean() == approx(5_000, abs=300)


def test_mailing_list_rejects_duplicate_ids():
    with pytest.raises(ll.InputError, match="repeats 7"):
        ll.mailing_list(pd.DataFrame({"id": [7, 7], "score": 1}), "score", 1, id="id")
