import numpy as np
import pandas as pd
import pytest

import liftlab as ll
from tests.calc.models.offers.support import ARM_OPTIONS, TRAIN


def test_effects_are_differences_of_means_with_welch_standard_errors():
    customers = pd.DataFrame(
        {
            "offer": ["no offer"] * 40 + ["a"] * 30 + ["A "] * 30 + ["b"] * 50,
            "earned": [10] * 10 + [0] * 30 + [20] * 30 + [0] * 30 + [5] * 50,
        }
    )
    offer_test = ll.OfferTest.from_frame(customers, "earned", **ARM_OPTIONS)
    table = offer_test.table()
    assert table["effect"].to_dict() == {"no offer": 0, "a": 7.5, "b": 2.5}
    # The sum of squared deviations is 750 in the control group, and 6,000 in a.
    expected_error = np.sqrt(750 / 39 / 40 + 6_000 / 59 / 60)
    assert table.loc["a", "standard_error"] == pytest.approx(expected_error)
    assert offer_test.difference("a", "b").is_clear
    net_difference = offer_test.difference("a", "b", {"a": 5, "b": 1})
    assert net_difference.estimate == 1
    assert not net_difference.is_clear


@pytest.mark.parametrize(
    ("labels", "positive"), [((0, 1), None), (("No", "yes"), None), ((1, 2), 2)]
)
def test_binary_outcome_is_multiplied_by_margin(labels, positive):
    customers = TRAIN.assign(sale=np.array(labels)[TRAIN["buyer"]])
    offer_test = ll.OfferTest.from_frame(
        customers, "sale", margin=40, positive=positive, **ARM_OPTIONS
    )
    expected = 40 * customers.groupby("offer")["buyer"].mean()
    assert offer_test.table()["earned"].to_dict() == pytest.approx(expected.to_dict())


def test_binary_outcome_without_margin_is_rejected():
    with pytest.raises(ll.InputError, match="margin=40"):
        ll.OfferTest.from_frame(TRAIN, "buyer", **ARM_OPTIONS)
