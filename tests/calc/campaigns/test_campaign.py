import copy
import json
import pickle
from dataclasses import asdict

import pandas as pd
import pytest
from pytest import approx

import liftlab as ll

CURVE = ll.GainCurve.from_counts([200, 800], [30, 20])
CAMPAIGN = ll.Campaign(CURVE, 10_000, cost=1, margin=20)


@pytest.mark.parametrize("changes", [{"customers": 5_000}, {"cost": 0.4}])
def test_plan_from_another_campaign_is_rejected(changes):
    with pytest.raises(ll.InputError, match="another campaign"):
        ll.profit_interval(CAMPAIGN, CAMPAIGN.assume(**changes).best())


def test_plan_from_an_equal_campaign_is_accepted():
    plan = CAMPAIGN.best()
    assert ll.profit_interval(CAMPAIGN.assume(), plan) == ll.profit_interval(CAMPAIGN, 2_000)


def test_plan_fields_are_plain_data():
    assert json.loads(json.dumps(asdict(CAMPAIGN.best())))["contacts"] == 2_000


def test_copied_and_pickled_plans_keep_their_expected_profit():
    plan = CAMPAIGN.best()
    for duplicate in (copy.copy(plan), copy.deepcopy(plan), pickle.loads(pickle.dumps(plan))):
        assert duplicate.expected_profit == plan.expected_profit


def test_value_is_capped_with_buyers_when_the_response_rate_is_raised():
    # Doubling the rate would make the best tenth respond at 160%.
    bought = [1] * 8 + [0] * 2 + [1] * 2 + [0] * 88
    score = [1] * 10 + [0] * 90
    settings = {"customers": 1_000, "cost": 1, "response_rate": 0.2}
    with_values = ll.Campaign(ll.GainCurve.from_scores(bought, score, value=[10] * 100), **settings)
    with_margin = ll.Campaign(ll.GainCurve.from_scores(bought, score), margin=10, **settings)

    assert with_values.contact(100).profit == 900
    pd.testing.assert_frame_equal(with_values.table(), with_margin.table())
    assert with_values.best().contacts == with_margin.best().contacts
    assert ll.profit_interval(with_values, 100) == approx(ll.profit_interval(with_margin, 100))


def test_too_many_contacts_is_an_error_that_names_the_parameter_and_value():
    with pytest.raises(ll.InputError, match=r"contacts is 10,001.* 10,000 customers"):
        CAMPAIGN.contact(10_001)


def test_wrong_type_error_has_python_code_only_in_its_hint():
    with pytest.raises(ll.InputError) as raised:
        ll.buyers_interval(CURVE, 100)
    assert raised.value.message == "Expected a campaign, not a GainCurve."
    assert "ll.Campaign(" in raised.value.hint
