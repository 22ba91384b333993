"""How weights, counts and an oversampling correction enter the bootstrap."""

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx

import liftlab as ll
from tests.benchmarks import intervals as simulation

CUSTOMERS = ll.datasets.bookbinders()
GROUPED_CUSTOMERS = CUSTOMERS.groupby(["last", "buyer"]).size().reset_index(name="n")
FRAME_CONVERTERS = {
    "pandas": pd.DataFrame,
    "polars": pl.from_pandas,
    "pyarrow": pa.table,
    "duckdb": lambda frame: duckdb.from_arrow(pa.table(frame)),
}


@pytest.fixture(params=FRAME_CONVERTERS)
def convert_frame(request):
    return FRAME_CONVERTERS[request.param]


def build_recency_curve(frame, **options):
    return ll.GainCurve.from_frame(frame, "buyer", "last", best="low", **options)


def test_interval_depends_on_the_variation_of_weights_but_not_their_scale():
    bought, score = simulation.simulate_test(np.random.RandomState(0), 1_000, "weak")

    def compute_interval(weights):
        return ll.gain_interval(ll.GainCurve.from_scores(bought, score, weights=weights), 0.3)

    unweighted = compute_interval(None)
    assert compute_interval(np.full(1_000, 250.0)) == approx(unweighted, abs=0.005)
    assert np.ptp(compute_interval(np.tile([1, 1, 1, 20], 250))) > 1.3 * np.ptp(unweighted)


@pytest.mark.parametrize("options", [{}, {"value": "last"}, {"weights": "last"}])
def test_grouped_counts_give_the_same_results_as_rows(convert_frame, options):
    from_groups = build_recency_curve(convert_frame(GROUPED_CUSTOMERS), counts="n", **options)
    # These weights look like counts, so a column of 1s declares them to be sampling weights.
    row_counts = "n" if "weights" in options else None
    from_rows = build_recency_curve(CUSTOMERS.assign(n=1), counts=row_counts, **options)

    assert (from_groups.row_count, from_groups.best) == (50_000, "low")
    pd.testing.assert_frame_equal(from_groups.table(), from_rows.table())
    assert ll.gain_interval(from_groups, 0.2) == approx(ll.gain_interval(from_rows, 0.2))
    settings = {"customers": 50_000, "cost": 0.5, "margin": None if "value" in options else 6}
    assert ll.honest_profit(ll.Campaign(from_groups, **settings)) == approx(
        ll.honest_profit(ll.Campaign(from_rows, **settings))
    )


def test_weights_that_look_like_counts_are_rejected(convert_frame):
    group_columns = ["last", "purch", "art", "buyer"]
    small_groups = CUSTOMERS.head(500).groupby(group_columns).size().reset_index(name="n")
    for frame in (GROUPED_CUSTOMERS, GROUPED_CUSTOMERS.head(4), small_groups):
        with pytest.raises(ll.InputError, match="counts= in place of weights="):
            ll.gain_interval(build_recency_curve(convert_frame(frame), weights="n"), 0.2)


def test_integer_sampling_weights_are_accepted(convert_frame):
    sample = CUSTOMERS[["buyer", "last"]].head(500)
    weighted_sample = sample.assign(weight=np.where(sample["buyer"], 1, 9))
    curve = build_recency_curve(convert_frame(weighted_sample), weights="weight")
    assert np.ptp(ll.gain_interval(curve, 0.2)) > 0.1


def test_fractional_counts_are_rejected(convert_frame):
    with pytest.raises(ll.InputError, match="whole number"):
        build_recency_curve(convert_frame(GROUPED_CUSTOMERS.assign(n=0.5)), counts="n")


def test_oversampling_correction_reweights_non_buyers_and_fixes_the_rate():
    assert ll.correct_probabilities(0.95, sample_rate=0.5, true_rate=0.01) == approx(190 / 1180)
    corrected = ll.GainCurve.from_counts([200, 800], [190, 310]).correct_oversampling(0.01)
    market = ll.GainCurve.from_counts([190 + 10 * 99, 310 + 490 * 99], [190, 310])
    assert corrected.gain_at([0.01, 0.2]) == approx(market.gain_at([0.01, 0.2]))

    # Only binomial variance remains: 1.96 * sqrt(1,000,000 * 0.01 * 0.99) is 195.
    interval = ll.buyers_interval(ll.Campaign(corrected, 1_000_000), 1_000_000)
    assert interval == approx((10_000 - 195, 10_000 + 195), abs=15)
