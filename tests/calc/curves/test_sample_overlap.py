from itertools import combinations

import numpy as np
import pytest

from liftlab.calc.curves.sample_overlap import estimate_overlap


def test_count_is_exact_without_ties():
    assert estimate_overlap(np.arange(300), np.arange(200, 900)).row_count == 100


def test_count_is_estimated_with_ties():
    values = np.random.default_rng(0).integers(500, size=2400)
    overlap = estimate_overlap(values[:2000], values[400:])
    assert overlap.row_count == pytest.approx(1600, rel=0.1)


@pytest.mark.parametrize("value_count", [1, 2, 10, 300, 100_000])
@pytest.mark.parametrize("first_size", [20, 200, 380])
def test_disjoint_samples_have_no_significant_overlap(value_count, first_size):
    rng = np.random.default_rng(0)
    for _ in range(20):
        values = rng.integers(value_count, size=400)
        assert estimate_overlap(values[:first_size], values[first_size:]).p_value > 1e-4


def test_p_value_is_valid_over_all_splits():
    values = np.repeat(np.arange(5), 2)
    p_values = np.array(
        [
            estimate_overlap(values[list(rows)], np.delete(values, rows)).p_value
            for rows in combinations(range(10), 5)
        ]
    )
    assert p_values.min() == pytest.approx(32 / 252)  # the splits that divide all five pairs
    assert all(np.mean(p_values <= level) <= level + 1e-9 for level in p_values)
