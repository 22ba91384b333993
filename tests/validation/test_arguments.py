"""Validation of single arguments, through public calls."""

import pytest

import liftlab as ll

CURVE = ll.GainCurve.from_counts([200, 800], [30, 20])


@pytest.mark.parametrize("depth", [20, -0.1, "20%", [0.1, [0.2, 0.3]]], ids=repr)
def test_invalid_fraction_is_rejected_with_parameter_name(depth):
    with pytest.raises(ll.InputError, match=r"depth is a fraction.*0\.2 for 20%"):
        CURVE.gain_at(depth)


def test_quoted_number_error_has_separate_message_and_hint():
    with pytest.raises(ll.InputError) as caught:
        CURVE.table(bins="10")
    assert caught.value.message == "bins must be a number, but it is '10'."
    assert "without quotes" in caught.value.hint


@pytest.mark.parametrize(
    "function",
    [
        CURVE.gain_at,
        CURVE.confusion_at,
        CURVE.correct_oversampling,
        CURVE.table,
        ll.Campaign(CURVE).contact,
        ll.CutOffs.from_scores([1, 0], [0.9, 0.1]).depth_at,
    ],
    ids=lambda function: function.__name__,
)
@pytest.mark.parametrize("exponent", [400, 5000])
def test_integer_too_large_for_a_float_is_rejected(function, exponent):
    with pytest.raises(ll.InputError, match=rf"it is 1\.00e\+{exponent}"):
        function(10**exponent)
