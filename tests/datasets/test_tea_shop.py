"""The simulated tea shop's order history."""

import pytest

import liftlab as ll


@pytest.fixture(scope="module")
def orders():
    return ll.datasets.orders()


def test_orders_are_reproducible_and_marked_as_simulated(orders):
    assert orders.equals(ll.datasets.orders())
    assert orders.attrs["simulated"]


def test_orders_are_sorted_by_date_and_span_two_years(orders):
    assert orders["date"].is_monotonic_increasing
    assert set(orders["date"].dt.year) == {2024, 2025}


def test_refund_follows_its_order_and_never_exceeds_it(orders):
    lines_by_order = orders.groupby("order")
    assert (lines_by_order["customer"].nunique() == 1).all()
    assert (lines_by_order["amount"].sum().round(2) >= 0).all()

    is_refund = orders["amount"] < 0
    is_after_order_date = orders["date"] > lines_by_order["date"].transform("min")
    assert is_refund.any()
    assert (is_refund == is_after_order_date).all()
