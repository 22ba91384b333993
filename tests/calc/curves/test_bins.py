"""Bins follow Mason's mean-rank rule, in a gains table and in `Bins`."""

from fractions import Fraction
from math import floor

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from liftlab import Bins, GainCurve, InputError
from tests.calc.curves.reference import DIRECTIONS, UNWEIGHTED_SAMPLES


@given(UNWEIGHTED_SAMPLES, st.integers(1, 10), DIRECTIONS)
def test_bins_match_mean_rank_formula(sample, bin_count, best):
    bin_count = min(bin_count, sample.row_count)
    mean_ranks = pd.Series(sample.scores, dtype=float).rank(ascending=best == "low")
    expected_bins = pd.Series(
        [floor(Fraction(rank) * bin_count / (sample.row_count + 1)) + 1 for rank in mean_ranks]
    )
    expected_buyers = pd.Series(sample.bought).groupby(expected_bins).sum()

    table = GainCurve.from_scores(sample.bought, sample.scores, best=best).table(bin_count)
    assert table["buyers"].to_dict() == expected_buyers.to_dict()
    bins = Bins.from_scores(sample.scores, bin_count, best=best)
    assert bins.assign(sample.scores).tolist() == expected_bins.tolist()


def test_tie_stays_in_one_bin_unless_split():
    scores = [9, 7, 4, 4, 4, 4, 4, 4, 2, 1]
    assert Bins.from_scores(scores, 5).assign(scores).tolist() == [1, 1, 3, 3, 3, 3, 3, 3, 5, 5]
    curve = GainCurve.from_scores([1] + [0] * 9, scores)
    assert curve.table(5)["customers"].to_dict() == {1: 2, 3: 6, 5: 2}
    assert curve.table(5, ties="split")["customers"].tolist() == [2] * 5


def test_scores_outside_fitted_range_go_to_end_bins():
    assert Bins.from_scores([10, 20, 30, 40], 2).assign([99, 1]).tolist() == [1, 2]


@pytest.mark.parametrize("weights", [None, [50, 50]])
def test_more_bins_than_rows_is_rejected_whatever_the_weights(weights):
    curve = GainCurve.from_scores([1, 0], [2, 1], weights=weights)
    with pytest.raises(InputError, match="fewer customers than bins: 2 rows"):
        curve.table()


def test_bins_fitted_on_dates_reject_numbers():
    bins = Bins.from_scores(pd.date_range("2026-01-01", periods=4), 2)
    with pytest.raises(InputError, match="held dates"):
        bins.assign([1, 300])
