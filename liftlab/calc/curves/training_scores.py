"""Detect in-sample scores: a liftlab model's scores on the rows that it was fitted on.

A column of scores loses its metadata when it is assigned or converted, so detection uses its
values. Each fitted model records training scores by outcome, and no other data. A curve is
in-sample if it repeats those scores more closely than a holdout could by chance.

Only the latest models fitted in this process are recorded. Rounded or rescaled scores are not
detected, nor are samples with too few buyers or distinct scores to rule out chance.
"""

from collections import deque
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from liftlab.calc.curves.sample_overlap import estimate_overlap
from liftlab.validation.columns import BoolArray, FloatArray

ScoreKind = Literal["probability", "amount"]

_MAX_RECORDS = 100
_MAX_FACTORS = 3  # the latest models of each kind, whose products are recorded
_MIN_TRAINING_SHARE = 0.25  # of a curve's buyers
_PROBE_SIZE = 256
_SIGNIFICANCE_LEVEL = 1e-6  # low, since a false positive stops the user
_BUYER_SIGNIFICANCE_LEVEL = 0.01


class _Record(NamedTuple):
    buyer_scores: NDArray[np.float32]
    non_buyer_scores: NDArray[np.float32]  # may be empty


class TrainingScoreRegistry:
    """The training scores of recent models. A record outlives its model, as scores do."""

    def __init__(self) -> None:
        self._records: deque[_Record] = deque(maxlen=_MAX_RECORDS)
        self._sorted_scores = np.empty(0, dtype=np.float32)  # of all records' buyers
        self._factors: dict[ScoreKind, deque[FloatArray]] = {
            "probability": deque(maxlen=_MAX_FACTORS),
            "amount": deque(maxlen=_MAX_FACTORS),
        }

    def record_model(
        self, kind: ScoreKind, buyer_scores: FloatArray, non_buyer_scores: ArrayLike = ()
    ) -> None:
        """Record a model's scores for its training buyers, in the row order of its table.

        `non_buyer_scores` adds evidence for a model with few distinct scores.
        """
        # Expected spend is probability times amount. Models with equally many buyers are paired
        # by position: if their buyers differ, the product matches no curve.
        factors = self._factors["amount" if kind == "probability" else "probability"]
        products = [buyer_scores * factor for factor in factors if len(factor) == len(buyer_scores)]
        self._factors[kind].append(buyer_scores)
        self._records.append(_Record(_to_float32(buyer_scores), _to_float32(non_buyer_scores)))
        self._records.extend(_Record(_to_float32(scores), _to_float32(())) for scores in products)
        self._sorted_scores = np.concatenate([record.buyer_scores for record in self._records])
        self._sorted_scores.sort()

    def is_in_sample(self, scores: NDArray[Any], is_buyer: BoolArray) -> bool:
        """Return whether `_MIN_TRAINING_SHARE` of the buyers are one model's training buyers."""
        if scores.dtype.kind != "f" or not len(self._sorted_scores) or not is_buyer.any():
            return False
        buyer_rows = np.flatnonzero(is_buyer)
        # Fast path: a systematic sample of the buyers rules out scores from any other source.
        probe = _to_float32(scores[buyer_rows[:: 1 + len(buyer_rows) // _PROBE_SIZE]])
        indices = self._sorted_scores.searchsorted(probe)
        if not _is_frequent(self._sorted_scores.take(indices, mode="clip") == probe):
            return False

        sample = _Record(_to_float32(scores[is_buyer]), _to_float32(scores[~is_buyer]))
        return any(
            _is_frequent(np.isin(probe, record.buyer_scores)) and _shares_rows(record, sample)
            for record in reversed(self._records)
        )


def _shares_rows(training: _Record, sample: _Record) -> bool:
    """Return whether `sample` repeats enough rows of `training`, with their outcomes.

    A later mailing to the training customers repeats their scores, but not their outcomes. So the
    buyers must overlap by themselves, and must not recur as non-buyers.
    """
    buyers = estimate_overlap(training.buyer_scores, sample.buyer_scores)
    min_buyer_count = _MIN_TRAINING_SHARE * len(sample.buyer_scores)
    if buyers.row_count < min_buyer_count or buyers.p_value > _BUYER_SIGNIFICANCE_LEVEL:
        return False
    non_buyers = estimate_overlap(training.non_buyer_scores, sample.non_buyer_scores)
    changed_outcomes = estimate_overlap(training.buyer_scores, sample.non_buyer_scores)
    return buyers.p_value * non_buyers.p_value < _SIGNIFICANCE_LEVEL < changed_outcomes.p_value


def _is_frequent(is_match: BoolArray) -> bool:
    """Return whether a probe has enough matches, with a margin for its sampling error."""
    return int(np.count_nonzero(is_match)) >= len(is_match) * _MIN_TRAINING_SHARE / 2


def _to_float32(scores: ArrayLike) -> NDArray[np.float32]:
    """Drop the last digits, which matrix products and CSV readers do not reproduce."""
    with np.errstate(over="ignore"):
        return np.asarray(scores, dtype=np.float32)


TRAINING_SCORES = TrainingScoreRegistry()
