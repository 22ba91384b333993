import numpy as np
import pandas as pd
import pytest
from pytest import approx

import liftlab as ll
from tests.calc.models.support import RFM_COLUMNS, fit_rfm

CUSTOMERS = ll.datasets.bookbinders().head(5_000)


def assign_quintiles(values):
    return np.floor(values.rank() * 5 / (len(values) + 1)).astype(int) + 1


def convert_recency_to_dates(customers):
    elapsed = pd.to_timedelta(30 * customers["last"], "D")
    return customers.assign(last=pd.Timestamp("2026-01-01") - elapsed)


@pytest.mark.parametrize("method", ["independent", "sequential"])
def test_cells_and_scores_match_pandas(method):
    expected_cells = pd.Series("", CUSTOMERS.index)
    for values in CUSTOMERS["last"], -CUSTOMERS["purch"], -CUSTOMERS["total"]:
        if method == "independent":
            bins = assign_quintiles(values)
        else:
            bins = values.groupby(expected_cells).transform(assign_quintiles)
        expected_cells = expected_cells + bins.astype(str)
    expected_scores = CUSTOMERS["buyer"].groupby(expected_cells).transform("mean")

    model = fit_rfm(CUSTOMERS, method=method)
    assert model.cells(CUSTOMERS).tolist() == expected_cells.tolist()
    assert model.score(CUSTOMERS).tolist() == approx(expected_scores.tolist())
    assert model.table()["customers"].to_dict() == expected_cells.value_counts().to_dict()


def test_empty_cell_takes_its_parent_cells_rate():
    train = pd.DataFrame({"last": [1, 1, 9, 9], "purch": [5, 5, 1, 1], "total": [90, 90, 10, 10]})
    model = fit_rfm(train.assign(buyer=[1, 0, 0, 0]), bins=2)
    prospects = pd.DataFrame({"last": [0, 0, 99], "purch": [99, 0, 99], "total": [0, 0, 999]})
    assert model.cells(prospects).tolist() == ["112", "122", "211"]
    assert model.score(prospects).tolist() == [0.5, 0.5, 0]


def test_later_date_is_more_recent():
    dated = convert_recency_to_dates(CUSTOMERS)
    assert fit_rfm(dated).cells(dated).equals(fit_rfm(CUSTOMERS).cells(CUSTOMERS))


def test_dates_are_rejected_after_training_on_numbers():
    for model in fit_rfm(CUSTOMERS), ll.ScoringModel.from_frame(CUSTOMERS, "buyer", ["last"]):
        with pytest.raises(ll.InputError, match="held numbers in training"):
            model.score(convert_recency_to_dates(CUSTOMERS))


def test_missing_values_are_counted_in_the_error():
    with pytest.raises(ll.InputError, match="monetary column is missing in 1 row"):
        fit_rfm(CUSTOMERS.assign(total=CUSTOMERS["total"].shift()))


@pytest.mark.parametrize("id_column", ["customer_id", "Customer No", "customer"])
def test_duplicate_customer_ids_are_rejected(id_column):
    orders = CUSTOMERS.assign(**{id_column: CUSTOMERS.index // 3})
    for table in orders, orders.set_index(id_column):
        with pytest.raises(ll.InputError, match="a row for each order"):
            fit_rfm(table)
    with pytest.raises(ll.InputError, match="a row for each order"):
        fit_rfm(CUSTOMERS).score(orders)


def test_postcodes_flags_and_missing_ids_may_repeat():
    customers = CUSTOMERS.assign(
        zip=2134, customer=CUSTOMERS["buyer"], id=CUSTOMERS["customer"].where(CUSTOMERS.index > 9)
    )
    assert fit_rfm(customers).table()["customers"].sum() == len(CUSTOMERS)


def test_cells_need_no_outcome_but_scores_do():
    model = ll.RFM.from_frame(CUSTOMERS.drop(columns="buyer"), **RFM_COLUMNS)
    expected_model = fit_rfm(CUSTOMERS)
    assert model.cells(CUSTOMERS).equals(expected_model.cells(CUSTOMERS))
    assert model.table().equals(expected_model.table()[["customers"]])
    with pytest.raises(ll.InputError, match="needs an outcome"):
        model.score(CUSTOMERS)
    with pytest.raises(ll.InputError, match="without an outcome"):
        ll.charts.rfm(model)
