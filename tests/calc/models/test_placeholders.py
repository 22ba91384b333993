"""Placeholder numbers and dates are errors, and heavy tails are not."""

import datetime
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import liftlab as ll
from liftlab.calc.models.features import fit_feature
from tests.calc.models.support import get_error_code

ROW_COUNT = 2_000
LATEST_DATE = pd.Timestamp("2025-03-31")


def simulate_dates(rng, day_count, size=ROW_COUNT):
    dates = LATEST_DATE - pd.to_timedelta(rng.integers(0, day_count, size), unit="D")
    return dates.as_unit("s")


COLUMNS = {
    "orders": lambda rng: rng.poisson(3, ROW_COUNT),
    "flag": lambda rng: rng.integers(0, 2, ROW_COUNT),
    "rating": lambda rng: rng.integers(1, 6, ROW_COUNT),
    "age": lambda rng: rng.integers(18, 90, ROW_COUNT),
    "days": lambda rng: rng.integers(0, 365, ROW_COUNT),
    "birth year": lambda rng: rng.integers(1940, 2005, ROW_COUNT),
    "spend": lambda rng: rng.lognormal(4, 1, ROW_COUNT),
    "dates": lambda rng: simulate_dates(rng, 730),
    "zoned dates": lambda rng: simulate_dates(rng, 730).tz_localize("Asia/Tokyo"),
    "date objects": lambda rng: simulate_dates(rng, 3_650).date,
    "durations": lambda rng: LATEST_DATE - simulate_dates(rng, 730),
}
PLACEHOLDER_CASES = [
    ("orders", 999_999_999, 1, "999999999"),
    ("orders", 999_999_999, 1_200, "999999999"),
    ("orders", 31_415, 1, "31415"),
    ("orders", -999, 3, "-999"),
    ("flag", -999, 40, "-999"),
    ("rating", 99, 40, "99"),
    ("age", 999, 40, "999"),
    ("days", 999, 40, "999"),
    ("birth year", 0, 40, "0"),
    ("spend", -999, 40, "-999"),
    ("spend", 99_999, 40, "99999"),
    ("dates", pd.Timestamp("1900-01-01"), 40, "1900-01-01"),
    ("dates", pd.Timestamp("1900-01-01"), 1_200, "1900-01-01"),
    ("dates", pd.Timestamp("1970-01-01"), 1, "1970-01-01"),
    ("dates", np.datetime64("9999-12-31", "s"), 40, "9999-12-31"),
    ("zoned dates", pd.Timestamp("1970-01-01", tz="Asia/Tokyo"), 40, "1970-01-01"),
    ("date objects", datetime.date(1970, 1, 1), 1, "1970-01-01"),
    ("date objects", datetime.date.min, 40, "0001-01-01"),
    ("date objects", datetime.date.max, 1, "9999-12-31"),
    ("durations", pd.Timedelta(days=45_000), 40, "45000 days"),
]
HEAVY_TAILS = {
    "lognormal": lambda rng, size: rng.lognormal(3, 2, size),
    "Pareto": lambda rng, size: np.ceil(rng.pareto(1.5, size)),
    "wholesaler": lambda rng, size: np.append(rng.lognormal(4, 1, size), 50_000),
    "wholesaler's orders": lambda rng, size: np.append(rng.poisson(3, size), 800),
    "zero-inflated counts": lambda rng, size: rng.geometric(0.05, size) * (rng.random(size) < 0.1),
    "minimum order": lambda rng, size: rng.uniform(90, 110, size) * (rng.random(size) < 0.7),
    "top-coded": lambda rng, size: rng.lognormal(4, 1.5, size).clip(max=2_000),
    "price tiers": lambda rng, size: rng.choice([0, 5, 10, 199], size),
    "round gifts": lambda rng, size: rng.choice([*range(1, 26), 50, 100, 200, 250, 1_000], size),
    "majority value": lambda rng, size: np.where(rng.random(size) < 0.9, 999, np.arange(size) % 28),
    "one early date": lambda rng, size: simulate_dates(rng, 7, size).insert(0, "2015-01-01"),
}


def simulate_column(name):
    return pd.Series(COLUMNS[name](np.random.default_rng(0)), name="x")


def catch_placeholder_error(function, *arguments):
    with pytest.raises(ll.InputError) as caught:
        function(*arguments)
    assert caught.value.error_code == "placeholder"
    return caught.value


def apply_hint(error, customers, case):
    """Return a copy of `customers` after running the hint's code for `case`."""
    code = re.search(rf"For a {case}: (.*?\))\.( For|$)", error.hint)[1]
    namespace = {"customers": customers.copy(), "pd": pd, "datetime": datetime}
    exec(code, namespace)
    return namespace["customers"]


@pytest.mark.parametrize(("name", "value", "row_count", "expected_text"), PLACEHOLDER_CASES)
def test_placeholder_in_training_is_an_error_that_either_hint_resolves(
    name, value, row_count, expected_text
):
    column = simulate_column(name)
    column.iloc[:row_count] = value
    error = catch_placeholder_error(fit_feature, column, None)
    assert f"'x' is {expected_text} in {row_count:,} row" in error.message

    blanked = apply_hint(error, column.to_frame(), "placeholder")["x"]
    assert fit_feature(blanked, None)[0].missing_count == row_count
    capped = apply_hint(error, column.to_frame(), "real value")["x"]
    assert fit_feature(capped, None)[0].missing_count == 0
    ordinary = column.iloc[row_count:]
    assert (capped.min(), capped.max()) == (ordinary.min(), ordinary.max())


@pytest.mark.parametrize(("name", "value", "row_count", "expected_text"), PLACEHOLDER_CASES)
def test_placeholder_only_in_scoring_data_is_an_error(name, value, row_count, expected_text):
    column = simulate_column(name)
    feature, _ = fit_feature(column, None)
    column.iloc[:row_count] = value
    error = catch_placeholder_error(feature.transform, column, None)
    assert f"'x' is {expected_text} in {row_count:,} row" in error.message


def test_single_prospect_is_compared_with_the_training_values():
    feature, _ = fit_feature(simulate_column("orders"), None)
    prospect = pd.Series([999_999_999], name="x")
    assert get_error_code(feature.transform, prospect, None) == "placeholder"


@pytest.mark.parametrize(("value", "row_count"), [(999_999_999, 1), (-999, 40)])
def test_placeholder_is_found_in_a_column_long_enough_to_be_sampled(value, row_count):
    column = pd.Series(np.random.default_rng(0).lognormal(4, 1, 100_000), name="x")
    fit_feature(column, None)
    column.iloc[1 : row_count + 1] = value
    error = catch_placeholder_error(fit_feature, column, None)
    assert f"is {value} in {row_count} row" in error.message


@pytest.mark.parametrize("values", [(-999, 999), (997, 998, 999)])
def test_placeholders_do_not_hide_each_other(values):
    column = simulate_column("age")
    column.iloc[:60] = np.resize(values, 60)
    assert get_error_code(fit_feature, column, None) == "placeholder"


@pytest.mark.parametrize("row_count", [50, 5_000])
@pytest.mark.parametrize("name", HEAVY_TAILS)
def test_heavy_tail_is_accepted_in_training_and_scoring(name, row_count):
    rng = np.random.default_rng(row_count)
    for _ in range(5):
        feature, _ = fit_feature(pd.Series(HEAVY_TAILS[name](rng, row_count), name="x"), None)
        feature.transform(pd.Series(HEAVY_TAILS[name](rng, row_count), name="x"), None)


def test_blanking_placeholder_dates_recovers_the_true_ranking():
    rng = np.random.default_rng(0)
    dates = pd.Series(simulate_dates(rng, 730))
    true_rates = 1 / (1 + np.exp((LATEST_DATE - dates).dt.days / 120))
    customers = pd.DataFrame({"last": dates, "buyer": rng.random(ROW_COUNT) < true_rates})
    customers.loc[:39, "last"] = pd.Timestamp("1900-01-01")
    error = catch_placeholder_error(ll.ScoringModel.from_frame, customers, "buyer", ["last"])

    customers = apply_hint(error, customers, "placeholder")
    scores = ll.ScoringModel.from_frame(customers, "buyer", ["last"]).score(customers)
    expected_auc = roc_auc_score(customers["buyer"], true_rates)
    assert roc_auc_score(customers["buyer"], scores) == pytest.approx(expected_auc, abs=0.02)


def test_outlier_with_blanks_is_an_error_in_every_model():
    rng = np.random.default_rng(0)
    orders = pd.Series(rng.poisson(3, ROW_COUNT)).mask(rng.random(ROW_COUNT) < 0.05)
    customers = pd.DataFrame({"orders": orders, "target": rng.integers(0, 2, ROW_COUNT)})
    customers.loc[0] = [999_999_999, 1]
    for fit in (ll.ScoringModel.from_frame, ll.AmountModel.from_frame, ll.cross_validated_scores):
        assert get_error_code(fit, customers, "target", ["orders"]) == "placeholder"
