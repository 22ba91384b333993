import pytest

import liftlab as ll


def test_an_argument_of_another_type_is_an_input_error():
    with pytest.raises(ll.InputError, match=r"valuation must be a Valuation.* dict") as caught:
        ll.widgets.offers({"voucher": 2})
    assert "model.value" in caught.value.hint
