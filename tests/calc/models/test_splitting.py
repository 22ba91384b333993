import numpy as np
import pandas as pd
import pytest

from liftlab.calc.models.splitting import split
from liftlab.validation.errors import InputError

# Sorted by day, with every buyer at the end.
CUSTOMERS = pd.DataFrame({"town": ["a", None, "b", "c"] * 250, "day": range(1000)})
CUSTOMERS["buyer"] = np.where(CUSTOMERS["day"] >= 900, "yes", "no")


def get_training_days(customers, **options):
    train, _ = split(customers, "buyer", **options)
    return set(train["day"])


@pytest.mark.parametrize(("share", "row_count", "buyer_count"), [(0.5, 500, 50), (0.7, 700, 70)])
def test_split_is_a_stratified_random_partition(share, row_count, buyer_count):
    train, holdout = split(CUSTOMERS, "buyer", share=share)
    assert len(train) == row_count
    assert (train["buyer"] == "yes").sum() == buyer_count
    pd.testing.assert_frame_equal(pd.concat([train, holdout]).sort_index(), CUSTOMERS)
    assert abs(train["day"].mean() - holdout["day"].mean()) < 60  # three standard errors


def test_split_depends_on_seed_but_not_on_row_order_or_appended_columns():
    days = get_training_days(CUSTOMERS)
    shuffled = CUSTOMERS.sample(frac=1, random_state=1).reset_index(drop=True)
    assert get_training_days(shuffled.assign(score=np.arange(1000))) == days
    assert 200 < len(days & get_training_days(CUSTOMERS, seed=1)) < 300


@pytest.mark.parametrize(
    ("row_count", "options", "message"),
    [(901, {}, "1 buyer, too few"), (1000, {"share": 70}, "fraction"), (0, {}, "no rows")],
)
def test_impossible_split_raises_input_error(row_count, options, message):
    with pytest.raises(InputError, match=message):
        split(CUSTOMERS.head(row_count), "buyer", **options)


ORDERS = pd.DataFrame({"day": range(1500), "customer_id": np.tile(np.arange(500), 3)})
ORDERS["buyer"] = ORDERS["day"] < 100  # one of the three rows of 100 customers


@pytest.mark.parametrize("orders", [ORDERS, ORDERS.set_index("customer_id")])
def test_rows_of_one_customer_stay_in_one_part(orders):
    train, holdout = (part.reset_index() for part in split(orders, "buyer", share=0.7))
    assert set(train["customer_id"]).isdisjoint(holdout["customer_id"])
    assert (len(train), len(holdout), train["buyer"].sum()) == (1050, 450, 70)


def test_split_by_customer_is_independent_of_row_order():
    assert get_training_days(ORDERS.sample(frac=1, random_state=0)) == get_training_days(ORDERS)


def test_no_id_of_several_id_columns_is_in_both_parts():
    orders = ORDERS.assign(household_id=(ORDERS["day"] // 2).where(ORDERS["day"] < 500))
    train, holdout = split(orders, "buyer")
    for name in ["customer_id", "household_id"]:
        assert set(train[name].dropna()).isdisjoint(holdout[name].dropna())


@pytest.mark.parametrize("blank_id", [None, "", " ", "NULL"])
def test_rows_with_blank_ids_are_separate_customers(blank_id):
    assert get_training_days(CUSTOMERS.assign(customer_id=blank_id)) == get_training_days(CUSTOMERS)


@pytest.mark.parametrize(
    ("guest_id", "guest_row_count"), [("0", 600), ("guest", 600), ("guest", 1500)]
)
def test_id_in_a_large_share_of_rows_raises_input_error(guest_id, guest_row_count):
    ids = ORDERS["day"].astype(str).mask(ORDERS["day"] < guest_row_count, guest_id)
    message = f"'customer_id' is '{guest_id}' in {guest_row_count:,} of 1,500 rows"
    with pytest.raises(InputError, match=message):
        split(ORDERS.assign(customer_id=ids), "buyer")


@pytest.mark.parametrize("name", ["customer_id", "Email", "Kontakt"])
def test_spellings_of_one_email_address_stay_in_one_part(name):
    templates = np.repeat(["U{}@x.test", "u{}@x.test", " u{}@X.test"], 500)
    emails = list(map(str.format, templates, ORDERS["customer_id"]))
    orders = ORDERS[["day", "buyer"]].assign(**{name: emails})
    train, holdout = split(orders, "buyer")
    assert set(train["day"] % 500).isdisjoint(holdout["day"] % 500)
    assert (len(train), train["buyer"].sum()) == (750, 50)


def test_flag_and_shared_staff_addresses_do_not_link_rows():
    parity = CUSTOMERS.index % 2
    customers = CUSTOMERS.assign(has_account_number=parity, agent=parity.map("a{}@x.test".format))
    assert get_training_days(customers) == get_training_days(CUSTOMERS)


def test_few_customers_with_equal_row_counts_can_be_split():
    orders = pd.DataFrame({"customer_id": np.repeat(range(4), 20)})
    train, holdout = split(orders.assign(buyer=orders["customer_id"] < 2), "buyer")
    assert len(train) == len(holdout) == 40
