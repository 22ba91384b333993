import numpy as np
import pandas as pd
import pytest

from liftlab.calc.models.amounts import AmountModel, cross_validated_amounts
from liftlab.calc.rng import make_rng
from liftlab.validation.errors import InputError


def simulate_buyers(row_count):
    rng = make_rng("amounts")
    x = rng.uniform(1, 9, row_count)
    town = rng.choice(["a", "b"], row_count)
    spent = 20 * x + 30 * (town == "b") + rng.uniform(0, 9, row_count)
    return pd.DataFrame({"x": x, "town": town, "spent": spent})


BUYERS = simulate_buyers(200)


def test_linear_amounts_equal_least_squares():
    matrix = np.column_stack([np.ones(200), BUYERS["x"], BUYERS["town"] == "b"])
    expected = matrix @ np.linalg.lstsq(matrix, BUYERS["spent"], rcond=None)[0]
    model = AmountModel.from_frame(BUYERS, "spent", ["x", "town"])
    np.testing.assert_allclose(model.score(BUYERS), expected, atol=1e-3)


@pytest.mark.parametrize(("refund", "expected_negative"), [(0, False), (100, True)])
def test_prediction_is_negative_only_if_a_training_amount_was(refund, expected_negative):
    model = AmountModel.from_frame(BUYERS.assign(spent=BUYERS["spent"] - refund), "spent", ["x"])
    assert (model.score(pd.DataFrame({"x": [-9]})).item() < 0) == expected_negative


@pytest.mark.parametrize(("non_buyer_amount", "problem"), [(0, "0"), (np.nan, "blank")])
def test_non_buyers_are_rejected_unless_zeros_are_kept(non_buyer_amount, problem):
    customers = BUYERS.assign(spent=BUYERS["spent"].mask(BUYERS.index < 40, non_buyer_amount))
    message = rf"is {problem} in 40 of 200 rows\. Are those customers who did not buy"
    with pytest.raises(InputError, match=message):
        AmountModel.from_frame(customers, "spent", ["x"])
    model = AmountModel.from_frame(customers.fillna(0), "spent", ["x"], keep_zeros=True)
    assert model.score(customers).mean() == pytest.approx(customers["spent"].sum() / 200)


def test_cross_validated_amounts_do_not_overfit_and_ignore_row_order():
    noise = BUYERS.assign(spent=make_rng("noise").uniform(50, 150, 200) * (BUYERS.index >= 40))
    buyers = noise[40:]
    in_sample = AmountModel.from_frame(buyers, "spent", ["x"], method="trees").score(buyers)
    out_of_fold = cross_validated_amounts(noise, "spent", ["x"], method="trees")
    assert out_of_fold.corr(buyers["spent"]) < 0.16 < in_sample.corr(buyers["spent"])
    assert out_of_fold[:40].mean() == pytest.approx(100, abs=8)
    from_reversed = cross_validated_amounts(noise[::-1], "spent", ["x"], method="trees")
    pd.testing.assert_series_equal(from_reversed[::-1], out_of_fold)
