"""liftlab reproduces the published results of the two case studies."""

import numpy as np
import pytest
from pytest import approx

import liftlab as ll
from liftlab.course.case_studies import load_bookbinders_curve, load_targeting_campaign

# Mason's Exhibits 1, 2 and 4, as printed.
EXHIBIT = np.array(
    [
        [1, 3748, 670, 7.5, 17.88, 198, 17.88, 198, 15, 15],
        [2, 7424, 1058, 22.3, 14.25, 158, 15.47, 171, 23, 38],
        [3, 3820, 459, 30.0, 12.02, 133, 14.59, 161, 10, 48],
        [4, 6254, 638, 42.5, 10.20, 113, 13.30, 147, 14, 62],
        [5, 6158, 521, 54.8, 8.46, 94, 12.21, 135, 12, 74],
        [7, 6229, 474, 67.3, 7.61, 84, 11.36, 126, 10, 84],
        [8, 6184, 389, 79.6, 6.29, 70, 10.57, 117, 9, 93],
        [9, 5346, 203, 90.3, 3.80, 42, 9.77, 108, 4, 98],
        [10, 4837, 110, 100.0, 2.27, 25, 9.04, 100, 2, 100],
    ]
)
# For each column of `EXHIBIT`: the scale factor (100 for a percentage), and the decimals printed.
COLUMN_FORMATS = {
    "bin": (1, 0),
    "customers": (1, 0),
    "buyers": (1, 0),
    "cum_share": (100, 1),
    "response_rate": (100, 2),
    "lift": (1, 0),
    "cum_response_rate": (100, 2),
    "cum_lift": (1, 0),
    "gain": (100, 0),
    "cum_gain": (100, 0),
}


@pytest.mark.parametrize("source", ["tally", "rows"])
def test_decile_table_matches_masons_exhibits(source):
    if source == "tally":
        curve = load_bookbinders_curve("recency")
    else:
        curve = ll.GainCurve.from_frame(ll.datasets.bookbinders(), "buyer", "last", best="low")
    table = curve.table().reset_index()
    for expected, name in zip(EXHIBIT.T, COLUMN_FORMATS, strict=True):
        factor, decimals = COLUMN_FORMATS[name]
        assert (table[name] * factor).round(decimals).tolist() == approx(expected), name


@pytest.mark.parametrize(
    ("model", "expected_auc"), [("recency", 0.652), ("frequency", 0.609), ("monetary", 0.576)]
)
def test_bookbinders_auc_matches_case(model, expected_auc):
    assert load_bookbinders_curve(model).auc == approx(expected_auc, abs=0.0005)


def test_bookbinders_profit_matches_case():
    campaign = ll.Campaign(load_bookbinders_curve("recency"), cost=0.5, margin=6)
    best = campaign.best()
    assert campaign.break_even == approx(0.0833, abs=5e-5)
    assert (best.contacts, best.buyers, best.profit) == (27_404, 3_346, 6_374)
    assert best.rome == approx(6_374 / 13_702)
    profits = [campaign.contact(contacts).profit for contacts in (3_748, 21_246, 50_000)]
    assert profits == [2_146, 6_327, 2_132]
    assert campaign.table().loc[5, "profit"] == 47


def test_targeting_half_database_plan_matches_case():
    plan = load_targeting_campaign().contact(100_000)
    assert (plan.buyers, plan.random_buyers) == (8_000, 5_000)


def test_targeting_budget_plan_matches_case():
    plan = load_targeting_campaign().contact(40_000)
    assert (plan.buyers, plan.extra_buyers, plan.buyers_missed) == (3_800, 1_800, 6_200)
    assert (plan.response_rate, plan.market_share) == approx((0.095, 0.38))


def test_targeting_goal_plan_matches_case():
    plan = load_targeting_campaign().reach(5_000)
    assert (plan.contacts, plan.contacts_saved, plan.market_share) == (54_000, 46_000, 0.5)
    assert plan.response_rate == approx(0.0926, abs=5e-5)


def test_targeting_profit_matches_case():
    campaign = load_targeting_campaign()
    assert (campaign.best().contacts, campaign.best().profit) == (100_000, 60_000)
    assert campaign.contact(200_000).profit == 0


def test_unknown_plan_attribute_suggests_closest_name():
    with pytest.raises(AttributeError, match="Did you mean contacts_saved"):
        _ = load_targeting_campaign().reach(5_000).mailings_saved


def test_thirty_rows_gains_match_case():
    curve = ll.GainCurve.from_frame(ll.datasets.thirty_rows(), "buyer", "score")
    gain_by_contacts = {1: 0.067, 6: 0.4, 7: 0.433, 8: 0.467, 14: 0.867, 16: 0.933, 21: 1}
    depths = np.array(list(gain_by_contacts)) / 30
    assert curve.gain_at(depths) == approx(list(gain_by_contacts.values()), abs=5e-4)
    assert curve.perfect().depth_for(1) == 0.5
