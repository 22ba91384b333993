import numpy as np
import pytest

import liftlab as ll
from liftlab.cli.server.value_formatter import format_value


@pytest.mark.parametrize(
    ("value", "code", "expected"),
    [
        (1800.0, "plan.extra_buyers", "**Extra buyers:** 1,800"),
        (np.float64(0.1788), "round(894 / 5_000, 4)", "894 ÷ 5,000 = 0.1788"),
        (68, "ll.customers_to_test(curve)", "**Customers to test:** 68"),
        (3, "first - second.buyers", "**Result:** 3"),
        (3, "%time count", "**Result:** 3"),
    ],
)
def test_number_is_labelled_from_its_code(value, code, expected):
    assert format_value(value, code) == expected


def test_liftlab_object_is_labelled_with_its_class():
    curve = ll.GainCurve.from_counts([100, 100], [15, 5])
    assert format_value(curve, "curve").startswith("**Gain curve:** 200 customers, 20")


def test_data_frame_keeps_its_default_display():
    assert format_value(ll.datasets.targeting_groups(), "groups") is None
