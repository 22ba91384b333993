"""The Bayesian bootstrap of a test mailing, on grouped counts instead of rows.

Each customer's weight is resampled, so a group's total is one gamma draw. Half a buyer is added
at each end of the ranking (Jeffreys' prior). Without that, a small test with every buyer in its
top half would give an interval of zero width.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from liftlab.calc.curves.gain import GainCurve
from liftlab.calc.rng import make_rng
from liftlab.validation.columns import FloatArray
from liftlab.validation.errors import InputError

DRAW_COUNT = 4000
JEFFREYS_PRIOR = 0.5
# Steps of 1%, and finer ones at the top of the ranking, where small mailings are evaluated.
FINE_DEPTHS = np.union1d(np.linspace(0, 1, 101), np.geomspace(1e-5, 0.05, 20))
COARSE_DEPTHS = np.linspace(0, 1, 21)

# Gamma shapes are rounded so that floating-point error cannot change the rejection sampler's path.
_SHAPE_DECIMALS = 6


def find_nearest_vertices(cum_customers: FloatArray, depths: FloatArray) -> NDArray[np.intp]:
    """Return the distinct indices of the vertices nearest to `depths`, so that no tie is split."""
    targets = depths * cum_customers[-1]
    upper = cum_customers.searchsorted(targets).clip(1, len(cum_customers) - 1)
    lower = upper - 1
    is_lower_nearer = targets - cum_customers[lower] < cum_customers[upper] - targets
    return np.unique(np.where(is_lower_nearer, lower, upper))


@dataclass(frozen=True, eq=False)
class Samples:
    """Group totals of several samples: a row for each sample, a column for each group."""

    buyers: FloatArray
    non_buyers: FloatArray
    value: FloatArray | None = None

    @cached_property
    def _sizes_and_edges(self) -> tuple[FloatArray, FloatArray]:
        """Each sample's number of customers, and the depths of its group edges plus an offset.

        Row i is offset by 2 * i. That makes the flattened edges increasing, so one call to
        `np.interp` evaluates every sample.
        """
        edges = accumulate_rows(self.buyers + self.non_buyers)
        sizes = edges[:, -1:].copy()
        edges /= sizes
        edges += 2 * np.arange(len(edges))[:, None]
        return sizes, edges

    def compute_total_per_customer(self, amounts: FloatArray, depths: FloatArray) -> FloatArray:
        """Return each sample's cumulative `amounts` at `depths`, divided by the sample's size."""
        sizes, edges = self._sizes_and_edges
        offsets = edges[:, :1]
        totals = np.interp(depths + offsets, edges.ravel(), accumulate_rows(amounts).ravel())
        return totals / sizes

    def compute_gain(self, depths: FloatArray, use_value: bool = False) -> FloatArray:
        """Return each sample's cumulative share of its buyers, or of its value, at `depths`."""
        amounts = self.value if use_value and self.value is not None else self.buyers
        totals = self.compute_total_per_customer(amounts, np.append(depths, 1))
        return totals[:, :-1] / totals[:, -1:]


@dataclass(frozen=True, eq=False)
class GroupedCurve:
    """A gain curve aggregated into at most about 120 groups, best first."""

    buyers: FloatArray
    non_buyers: FloatArray
    buyer_squared_weights: FloatArray
    non_buyer_squared_weights: FloatArray
    value: FloatArray | None
    squared_values: FloatArray | None
    is_rate_fixed: bool  # the analyst set the response rate, to correct for oversampling

    @classmethod
    def from_curve(
        cls, curve: GainCurve, depths: FloatArray = FINE_DEPTHS, sample_size: float | None = None
    ) -> Self:
        """Group `curve` at `depths`. `sample_size` rescales it to a test of that many customers."""
        if curve.weights_may_be_counts:
            raise InputError(
                "The weights look like counts of customers, so it is ambiguous whether the test "
                f"had {curve.row_count:,.0f} customers or {curve.customers:,.0f}.",
                error_code="counts",
                hint="If each row is a group, build the curve with counts= in place of weights=. "
                "If each row is one sampled customer, keep weights= and add counts=, a column of "
                "1s.",
            )
        vertices = find_nearest_vertices(curve.line.x, depths)
        scale_factor = 1 if sample_size is None else sample_size / curve.row_count
        group_totals = {
            name: scale_factor * np.diff(cumulative[vertices])
            for name, cumulative in curve.totals.items()
        }
        buyers = group_totals["buyers"]
        non_buyers = np.maximum(group_totals["customers"] - buyers, 0)
        return cls(
            buyers=buyers,
            non_buyers=non_buyers,
            # In an unweighted curve every weight is 1, and so is its square.
            buyer_squared_weights=group_totals.get("buyer_squares", buyers),
            non_buyer_squared_weights=group_totals.get("other_squares", non_buyers),
            value=group_totals.get("value"),
            squared_values=group_totals.get("value_squares"),
            is_rate_fixed=curve.sample_rate is not None,
        )

    @property
    def size_biased_excess(self) -> float:
        """How far the size-biased mean value exceeds the mean. It grows with the skew."""
        assert self.value is not None and self.squared_values is not None
        total_value = np.abs(self.value).sum()
        if total_value == 0:
            return 0.0
        mean_weighted_value = (
            total_value * self.buyer_squared_weights.sum() / self.buyers.sum() ** 2
        )
        return max(self.squared_values.sum() / total_value - mean_weighted_value, 0.0)

    def build_samples(
        self, buyers: FloatArray, non_buyers: FloatArray, value: FloatArray | None = None
    ) -> Samples:
        """Wrap group totals as `Samples`. A fixed response rate is restored in every sample."""
        if self.is_rate_fixed:
            buyer_factor = self.buyers.sum() / buyers.sum(axis=-1, keepdims=True)
            buyers = buyers * buyer_factor
            if value is not None:
                value = value * buyer_factor
            non_buyers = non_buyers * self.non_buyers.sum() / non_buyers.sum(axis=-1, keepdims=True)
        return Samples(np.atleast_2d(buyers), np.atleast_2d(non_buyers), value)

    def get_observed_sample(self) -> Samples:
        value = None if self.value is None else self.value[None]
        return self.build_samples(self.buyers, self.non_buyers, value)

    def draw_bootstrap_samples(self) -> Samples:
        rng = make_rng("resampling")
        group_count = len(self.buyers)
        prior = np.zeros(group_count)
        prior[0] += JEFFREYS_PRIOR
        prior[-1] += JEFFREYS_PRIOR
        buyers = _draw_group_totals(rng, self.buyers, self.buyer_squared_weights, prior)
        non_buyers = _draw_group_totals(rng, self.non_buyers, self.non_buyer_squared_weights, prior)
        if self.value is None or self.squared_values is None:
            return self.build_samples(buyers, non_buyers)

        # A group without buyers takes the overall mean value.
        mean_value = np.full(group_count, self.value.sum() / self.buyers.sum())
        np.divide(self.value, self.buyers, out=mean_value, where=self.buyers > 0)
        variance = np.maximum(self.squared_values - mean_value**2 * self.buyer_squared_weights, 0)
        value = buyers * mean_value + np.sqrt(variance) * rng.standard_normal(buyers.shape)
        return self.build_samples(buyers, non_buyers, value)

    def draw_samples_with_value_prior(self) -> Samples:
        """Draw bootstrap samples in which the prior's buyers spend more than the mean.

        Amounts are skewed, and a test may miss a large one.
        """
        samples = self.draw_bootstrap_samples()
        if samples.value is None:
            return samples
        prior_buyers = make_rng("large buyers").standard_gamma(JEFFREYS_PRIOR, (2, DRAW_COUNT))
        samples.value[:, 0] += self.size_biased_excess * prior_buyers[0]
        samples.value[:, -1] += self.size_biased_excess * prior_buyers[1]
        return samples


def compute_effective_size(totals: FloatArray, squared_weights: FloatArray) -> FloatArray:
    """Return Kish's effective sample size of each group."""
    return np.divide(
        totals**2, squared_weights, out=np.zeros(len(totals)), where=squared_weights > 0
    )


def _draw_group_totals(
    rng: np.random.RandomState, totals: FloatArray, squared_weights: FloatArray, prior: FloatArray
) -> FloatArray:
    """Draw each group's total from a gamma distribution whose shape is its effective size."""
    # An empty group takes the overall weight.
    overall_weight = squared_weights.sum() / totals.sum() if totals.sum() else 1.0
    weights = np.full(len(totals), overall_weight)
    np.divide(squared_weights, totals, out=weights, where=(totals > 0) & (squared_weights > 0))
    shapes = np.round(compute_effective_size(totals, squared_weights) + prior, _SHAPE_DECIMALS)
    draws = rng.standard_gamma(shapes, (DRAW_COUNT, len(totals)))
    draws *= weights
    return draws


def accumulate_rows(amounts: FloatArray) -> FloatArray:
    """Return the cumulative sum along each row, with a leading column of zeros."""
    row_count, column_count = amounts.shape
    totals = np.zeros((row_count, column_count + 1))
    np.cumsum(amounts, axis=1, out=totals[:, 1:])
    return totals
