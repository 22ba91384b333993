import hashlib

import pytest

import liftlab as ll


def test_default_rows_match_the_released_ones():
    """Saved copies of lesson 10 show these rows. The digest is from liftlab 0.2.0."""
    csv_text = ll.datasets.uplift_test().to_csv(lineterminator="\n")
    expected_digest = "3e3733b5c7549809330845afa4cf22c6e63daf0f912870bf6a8ab2d4b8908a36"
    assert hashlib.sha256(csv_text.encode()).hexdigest() == expected_digest


def test_customers_sets_the_row_count():
    rows = ll.datasets.uplift_test(customers=1_000)
    assert (len(rows), rows["mailed"].sum()) == (1_000, 500)


@pytest.mark.parametrize("customers", [1, -5, 2.5, "many", None])
def test_invalid_customer_count_is_rejected(customers):
    with pytest.raises(ll.InputError, match="customers"):
        ll.datasets.uplift_test(customers=customers)
