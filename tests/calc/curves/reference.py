"""Sample generators, and a naive exact implementation to compare the optimised code with."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st


class Sample(NamedTuple):
    """Three columns of equal length."""

    bought: tuple[bool, ...]
    scores: tuple[float, ...]
    weights: tuple[int, ...]

    @property
    def row_count(self):
        return len(self.bought)


def make_samples(max_weight):
    """Return a strategy for small samples with many ties, and both buyers and non-buyers."""
    scores = st.integers(-6, 6) | st.floats(-3, 3)
    row = st.tuples(st.booleans(), scores, st.integers(1, max_weight))
    tables = st.lists(row, min_size=2, max_size=40)
    samples = tables.map(lambda rows: Sample(*zip(*rows, strict=True)))
    return samples.filter(lambda sample: len(set(sample.bought)) == 2)


UNWEIGHTED_SAMPLES = make_samples(max_weight=1)
WEIGHTED_SAMPLES = make_samples(max_weight=5)
DIRECTIONS = st.sampled_from(["high", "low"])


def count_buyers_naively(sample, contacts, best="high"):
    """Return the buyers among the best `contacts` as a Fraction, pro rata within a tie."""
    rows = list(zip(*sample, strict=True))
    buyers = Fraction(0)
    remaining_contacts = contacts
    for tie_score in sorted(set(sample.scores), reverse=best == "high"):
        tie = [(bought, weight) for bought, score, weight in rows if score == tie_score]
        tie_customers = sum(weight for _, weight in tie)
        tie_buyers = sum(weight for bought, weight in tie if bought)
        tie_contacts = min(remaining_contacts, tie_customers)
        buyers += Fraction(tie_contacts) / tie_customers * tie_buyers
        remaining_contacts -= tie_contacts
    return buyers


def make_tied_probabilities():
    """Return the outcomes and scores of 400 customers. The scores are multiples of 0.05."""
    rng = np.random.RandomState(0)
    scores = rng.randint(0, 21, 400) / 20
    return rng.random_sample(400) < scores / 2, scores
