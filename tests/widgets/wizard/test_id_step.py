import pandas as pd
import pytest

from tests.widgets.wizard.sample_data import (
    CONFIRM_ID,
    FAIR_SAMPLE,
    PAST_MAILING,
    RANK_BY_RECENCY,
    simulate_contacts,
)

CONTACTS = simulate_contacts(900)
REPEATED_CONTACTS = pd.concat([CONTACTS, CONTACTS[:300]], ignore_index=True).drop(columns="Email")
KEEP_FIRST_AND_MAIL_ALL = {"Repeated ids": "Keep", "Show": "Budget", "Budget, in mailings": "900"}


@pytest.fixture
def user(user):
    user.auto_confirm_id = False
    user.fill_in(FAIR_SAMPLE, RANK_BY_RECENCY)
    return user


@pytest.mark.parametrize(
    "prospects",
    [
        REPEATED_CONTACTS,
        REPEATED_CONTACTS.reset_index(names="Line"),
        REPEATED_CONTACTS.assign(Account="K" + REPEATED_CONTACTS["Account"].astype(str)),
        pd.concat([CONTACTS] * 3),
    ],
    ids=["numbers", "with a row counter", "text", "three copies"],
)
def test_repeated_rows_are_mailed_once(user, prospects):
    user.open_table("prospects", prospects)
    assert f"gives 900 different people in {len(prospects):,} rows" in user.page_text
    user.fill_in(CONFIRM_ID, KEEP_FIRST_AND_MAIL_ALL)
    accounts = user.save_and_verify().mailing_list["Account"]
    assert sorted(accounts) == sorted(set(prospects["Account"].astype(str)))


def test_a_postcode_is_not_the_id_and_each_choice_needs_confirmation(user):
    user.open_table("prospects", simulate_contacts(9_000))
    assert "“Email” gives 9,000 different people" in user.page_text
    assert "still repeats" not in user.page_text
    assert "Show" not in user.controls
    user.fill_in(CONFIRM_ID)
    assert "these 9,000 prospects" in user.page_text

    user.fill_in({"Customer id": "Zip"})
    assert "may be other people" in user.page_text
    assert "Show" not in user.controls


def test_there_is_no_default_if_many_repeats_differ_in_other_columns(user):
    user.open_table("prospects", CONTACTS[["Zip", "last"]])
    assert user.controls["Customer id"].value is None
    user.fill_in({"Customer id": "(there is none)"}, CONFIRM_ID)
    assert "these 900 prospects" in user.page_text


def test_the_score_column_is_not_the_default_id(user):
    user.open_table("prospects", REPEATED_CONTACTS.assign(last=range(0, 2_400, 2)))
    assert user.controls["Customer id"].value != "last"


def test_email_addresses_repeat_in_any_letter_case_and_are_saved_as_written(user):
    contacts = CONTACTS[["Email", "last"]].assign(Email=CONTACTS["Email"].str.title())
    repeats = contacts[:50].assign(Email=contacts["Email"].str.upper())
    user.open_table("prospects", pd.concat([contacts, repeats]))
    assert "“Email” gives 900 different people in 950 rows" in user.page_text
    user.fill_in(CONFIRM_ID, KEEP_FIRST_AND_MAIL_ALL)
    assert sorted(user.save_and_verify().mailing_list["Email"]) == sorted(contacts["Email"])


def test_a_unique_record_id_does_not_mask_a_repeated_customer_id(user):
    prospects = REPEATED_CONTACTS.rename(columns={"Account": "customer_id"})
    user.open_table("prospects", prospects.assign(record=prospects.index.map("R{}".format)))
    assert "“customer_id” gives 900 different people in 1,200 rows" in user.page_text


def test_a_unique_order_id_does_not_mask_repeats_in_the_past_mailing(user):
    orders = pd.concat([PAST_MAILING.head(300)] * 3, ignore_index=True)
    user.open_table("past", orders.assign(order_id=orders.index.map("R{}".format)), "orders.csv")
    assert "“customer_id” repeats an earlier customer in 600 rows" in user.page_text


def test_email_addresses_that_repeat_under_different_ids_are_reported(user):
    repeats = CONTACTS[:50].assign(Account=range(50), Email=CONTACTS["Email"].str.upper())
    user.open_table("prospects", pd.concat([CONTACTS, repeats]))
    user.fill_in({"Customer id": "Account"})
    assert "“Account” gives 950 different people" in user.page_text
    assert "“Email” still repeats in 50 rows" in user.page_text


def test_rows_that_differ_only_in_the_id_are_reported(user):
    records = REPEATED_CONTACTS.index.map("R{}".format)
    user.open_table("prospects", REPEATED_CONTACTS.assign(Record=records))
    assert "“Account” still repeats in 300 rows" in user.page_text
    user.fill_in({"Customer id": "Account"})
    assert "still repeats" not in user.page_text
