import pytest

import liftlab as ll
from tests.calc.models.offers.support import (
    COSTS,
    HOLDOUT,
    TRAIN,
    TRUE_EARNINGS_COLUMNS,
    fit_offer_model,
)


@pytest.mark.parametrize(("method", "min_correlation"), [("linear", 0.9), ("trees", 0.5)])
def test_effects_correlate_with_true_effects_and_ignore_row_order(method, min_correlation):
    effects = fit_offer_model(TRAIN, method=method).effects(HOLDOUT)
    for offer in COSTS:
        true_effects = HOLDOUT[TRUE_EARNINGS_COLUMNS[offer]] - HOLDOUT["if_left_alone"]
        assert effects[offer].corr(true_effects) > min_correlation
    assert effects.equals(fit_offer_model(TRAIN[::-1], method=method).effects(HOLDOUT))


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ({"catalogue": 1}, "no cost for 'voucher'"),
        (COSTS | {"coupon": 1}, "no offer 'coupon'"),
        (COSTS | {"no offer": 1}, "costs nothing"),
        (COSTS | {"Voucher": 1}, "'voucher' twice"),
        ([2, 1], "its offer's name"),
    ],
)
def test_invalid_costs_raise_input_error(model, costs, message):
    with pytest.raises(ll.InputError, match=message):
        model.choose(HOLDOUT, costs)


@pytest.mark.parametrize(
    ("customers", "predictors", "message"),
    [
        (TRAIN.replace("no offer", "held out"), ["orders"], "as control="),
        (TRAIN.replace("no offer", None), ["orders"], "blank in"),
        (TRAIN.head(60), ["orders"], "each needs 30"),
        (TRAIN, ["offer"], "is the offer"),
    ],
)
def test_invalid_training_data_raises_input_error(customers, predictors, message):
    with pytest.raises(ll.InputError, match=message):
        fit_offer_model(customers, predictors)


def test_holdout_with_other_arms_is_rejected(model):
    with pytest.raises(ll.InputError, match="from one test"):
        model.value(HOLDOUT.query("offer != 'voucher'"), COSTS)
