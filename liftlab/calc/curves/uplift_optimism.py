"""Select an uplift curve's most profitable depth, and estimate the optimism of that selection.

Optimism is selection bias: the peak profit overstates what its depth will earn on new customers,
because the depth was chosen on the same data.
"""

import numpy as np

from liftlab.calc.curves.arms import Arm
from liftlab.calc.curves.optimism import HOLDOUT_SHARE, estimate_holdout_profit, find_peak_index
from liftlab.calc.curves.resampling import DRAW_COUNT
from liftlab.calc.rng import make_rng
from liftlab.formats import format_money
from liftlab.validation.columns import FloatArray

_SEED_KEY = "uplift luck"  # changing this changes the results


class BestDepth(float):
    """A depth whose `repr` also reports its profit and the optimism in that profit."""

    customers: int  # the size of the experiment, to which both amounts refer
    peak_profit: float
    optimism: float

    def __str__(self) -> str:
        return float.__repr__(self)

    def __repr__(self) -> str:
        if self == 0:
            return str(self)
        expected_text = format_money(self.peak_profit - self.optimism, "")
        peak_text = format_money(self.peak_profit, "")
        optimism_text = format_money(self.optimism, "")
        return (
            f"{self!s} (expect a profit of {expected_text} from {self.customers:,} customers: "
            f"the test shows {peak_text}, of which about {optimism_text} is luck)"
        )


def find_best_depth(
    depths: FloatArray, profits: FloatArray, arms: tuple[Arm, Arm], unit_margin: float
) -> BestDepth:
    """Return the depth with the highest profit. Each unit of `Arm.total` earns `unit_margin`."""
    peak_index = int(find_peak_index(profits))
    best_depth = BestDepth(depths[peak_index])
    best_depth.customers = int(arms[0].size.x[-1])
    best_depth.peak_profit = float(profits[peak_index])
    best_depth.optimism = 0.0
    if peak_index > 0:
        # A normal approximation to a holdout's deviation from the whole test (data fission).
        holdout_scale = np.sqrt((1 - HOLDOUT_SHARE) / HOLDOUT_SHARE)
        deviations = holdout_scale * _draw_profit_noise(depths, arms, unit_margin)
        holdout_profit = estimate_holdout_profit(profits, deviations)
        best_depth.optimism = max(best_depth.peak_profit - holdout_profit, 0)
    return best_depth


def _draw_profit_noise(depths: FloatArray, arms: tuple[Arm, Arm], unit_margin: float) -> FloatArray:
    """Simulate the sampling error of profit. The shape is (draws, depths)."""
    treated, control = arms
    rng = make_rng(_SEED_KEY)
    contacts = depths * int(treated.size.x[-1])
    treated_errors = _draw_mean_errors(treated, contacts, rng)
    control_errors = _draw_mean_errors(control, contacts, rng)
    return unit_margin * contacts * (treated_errors - control_errors)


def _draw_mean_errors(arm: Arm, contacts: FloatArray, rng: np.random.RandomState) -> FloatArray:
    """Simulate the sampling error of the arm's mean outcome among the first `contacts`."""
    x = arm.size.x
    # Segments start and end at vertices, so all the customers in a tie share one error.
    next_vertices = x.searchsorted(contacts).clip(1, len(x) - 1)
    vertices = np.union1d(next_vertices - 1, next_vertices)
    sizes, totals, squared_weight_sizes, squared_weight_totals, sums_of_squares = (
        np.diff(line.y[vertices]) for line in arm
    )

    mean = totals.sum() / sizes.sum()
    variances = np.maximum(
        sums_of_squares - 2 * mean * squared_weight_totals + mean**2 * squared_weight_sizes, 0
    )
    standard_deviations = np.sqrt(variances)

    # The share of each segment (rows) that each number of contacts (columns) includes.
    segment_starts = x[vertices[:-1], None]
    segment_widths = np.diff(x[vertices])[:, None]
    coverage = ((contacts - segment_starts) / segment_widths).clip(0, 1)

    draws = rng.standard_normal((DRAW_COUNT, len(sizes)))
    total_errors = draws @ (standard_deviations[:, None] * coverage)
    customer_counts = sizes @ coverage
    return total_errors / np.where(customer_counts > 0, customer_counts, np.inf)
