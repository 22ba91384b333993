import pandas as pd
import pytest

import liftlab as ll
from tests.calc.models.support import fit_rfm

CUSTOMERS = pd.DataFrame(
    {
        "last": [1, 2, 3, 6, 7, 9],
        "purch": [1, 2, 3, 9, 1, 2],
        "total": [0.1 + 0.2, 0.31, 5, 6, 7, 8],  # the first exceeds 0.3 by rounding error
        "buyer": [1, 0, 1, 0, 0, 0],
    }
)
BREAKS = {"recency": [2, 6], "frequency": [1, 2], "monetary": [0.3]}
EXPECTED_CELLS = ["132", "121", "211", "211", "331", "321"]


def test_breaks_are_inclusive_upper_edges_and_bin_1_is_the_best():
    assert fit_rfm(CUSTOMERS, breaks=BREAKS).cells(CUSTOMERS).tolist() == EXPECTED_CELLS


def test_breaks_and_bins_combine_across_measures():
    breaks = {"recency": [2, 6], "frequency": [1, 2]}
    model = fit_rfm(CUSTOMERS, breaks=breaks, bins={"monetary": 1})
    assert model.cells(CUSTOMERS).tolist() == ["131", "121", "211", "211", "331", "321"]
    assert model.table().loc["211"].tolist() == [2, 1, 0.5]


def test_breaks_for_dates_are_days_before_as_of():
    dates = pd.Timestamp("2025-03-31 15:00") - pd.to_timedelta(CUSTOMERS["last"], "D")
    customers = CUSTOMERS.assign(last=dates)
    model = fit_rfm(customers, breaks=BREAKS, as_of="2025-03-31")
    assert model.cells(customers).tolist() == EXPECTED_CELLS
    with pytest.raises(ll.InputError, match="as_of"):
        fit_rfm(customers, breaks=BREAKS)


def test_empty_recency_bin_takes_the_overall_rate():
    model = fit_rfm(CUSTOMERS, breaks={"recency": [9]}, bins=2, method="sequential")
    assert model.score(CUSTOMERS.assign(last=10)).tolist() == [2 / 6] * 6


def test_bin_counts_per_measure_shape_the_cells_and_the_heat_map():
    model = fit_rfm(CUSTOMERS, bins={"recency": 2, "frequency": 1, "monetary": 3})
    assert model.cells(CUSTOMERS).tolist() == ["113", "113", "112", "212", "211", "211"]
    labels = {text.get_position(): text.get_text() for text in ll.charts.rfm(model).ax.texts}
    rate_labels = {position: label for position, label in labels.items() if label.isdigit()}
    assert rate_labels == {(0.5, 0.5): "50", (0.5, 1.5): "100", (2.1, 1.5): "0", (2.1, 2.5): "0"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"breaks": {"purch": [1]}}, "must name the measures"),
        ({"bins": (5, 3, 4)}, "must name the measures"),
        ({"breaks": {"frequency": [2, 1]}}, "increasing numbers"),
        ({"breaks": {"frequency": "1, 2"}}, "increasing numbers"),
        ({"breaks": {"frequency": [1, [2, 3]]}}, "increasing numbers"),
        ({"breaks": {"monetary": range(20)}}, "at most 20"),
        ({"breaks": BREAKS, "bins": {"recency": 2}}, "not both"),
    ],
)
def test_invalid_bins_or_breaks_raise_input_error(options, message):
    with pytest.raises(ll.InputError, match=message):
        fit_rfm(CUSTOMERS, **options)
