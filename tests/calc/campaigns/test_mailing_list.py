import numpy as np
import pandas as pd
import pytest

import liftlab as ll
from liftlab.calc.campaigns.tie_breaking import break_ties

CUSTOMERS = ll.datasets.bookbinders()
RECENCY_CURVE = ll.GainCurve.from_frame(CUSTOMERS, "buyer", "last", best="low")
CAMPAIGN = ll.Campaign(RECENCY_CURVE, cost=0.5, margin=6)


def test_list_uses_the_direction_of_its_plan():
    selected = ll.mailing_list(CUSTOMERS, "last", CAMPAIGN.best())
    buyer_count = selected["buyer"].sum()
    assert buyer_count == 3_346
    assert 6 * buyer_count - 0.5 * len(selected) == 6_374


def test_direction_that_contradicts_the_plan_is_rejected():
    with pytest.raises(ll.InputError, match="mails low scores first, but best is 'high'"):
        ll.mailing_list(CUSTOMERS, "last", CAMPAIGN.best(), best="high")


def test_plan_from_groups_requires_a_direction():
    plan = ll.Campaign(ll.GainCurve.from_counts([1, 2], [1, 0])).contact(1)
    customers = pd.DataFrame({"last": [5, 1, 9]})
    with pytest.raises(ll.InputError, match='best="low"'):
        ll.mailing_list(customers, "last", plan)
    assert ll.mailing_list(customers, "last", plan, best="low")["last"].tolist() == [1]


def test_plan_for_another_database_size_is_rejected():
    plan = CAMPAIGN.assume(customers=5_000).best()
    with pytest.raises(ll.InputError, match=r"5,000 customers.*assume\(customers=45000\)"):
        ll.mailing_list(CUSTOMERS.tail(45_000), "last", plan)


@pytest.mark.parametrize(("depth", "contact_count"), [(1.0, 50_000), (0.4, 20_000)])
def test_depth_as_contacts_is_rejected_with_the_equivalent_count(depth, contact_count):
    expected_message = f"looks like a depth.*contacts={contact_count}"
    with pytest.raises(ll.InputError, match=expected_message):
        ll.mailing_list(CUSTOMERS, "last", depth)
    with pytest.raises(ll.InputError, match=expected_message):
        CAMPAIGN.contact(depth)


@pytest.mark.parametrize("contacts", [0.0, 1, 2.0])
def test_unambiguous_contact_count_is_accepted(contacts):
    assert len(ll.mailing_list(CUSTOMERS, "last", contacts)) == contacts
    assert CAMPAIGN.contact(contacts).contacts == contacts


@pytest.mark.parametrize(
    ("ids", "expected_message"),
    [
        (["ann@shop.example", " Ann@Shop.example"], "repeats 'ann@shop.example'"),
        (["A1", "A1 "], "repeats 'A1'"),
        (["NULL", ""], "missing in 2 rows"),
    ],
)
def test_ids_that_may_name_one_customer_are_rejected(ids, expected_message):
    with pytest.raises(ll.InputError, match=expected_message):
        ll.mailing_list(pd.DataFrame({"id": ids, "score": 1}), "score", 1, id="id")


def test_ids_that_differ_in_case_are_distinct_and_returned_unchanged():
    customers = pd.DataFrame({"id": ["aB1 ", "Ab1"], "score": [2, 1]})
    assert ll.mailing_list(customers, "score", 2, id="id").equals(customers)


def draw_tied_rows(ids):
    customers = pd.DataFrame({"id": ids, "score": 1})
    return ll.mailing_list(customers, "score", 10, id="id").index.tolist()


@pytest.mark.parametrize("dtype", [None, object, "category"])
@pytest.mark.parametrize("values", [range(50), [f"C{number}" for number in range(50)]])
def test_normal_ids_are_hashed_as_given(values, dtype):
    ids = pd.Series(values, dtype=dtype)
    expected = break_ties(np.arange(50), np.zeros(50), ids.to_frame(), seed=0)[:10]
    assert draw_tied_rows(ids) == expected.tolist()


def test_the_spelling_of_an_email_address_does_not_change_the_draw():
    addresses = pd.Series([f"person{number}@shop.example" for number in range(50)])
    assert draw_tied_rows(" " + addresses.str.upper()) == draw_tied_rows(addresses)
