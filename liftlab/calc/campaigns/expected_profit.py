"""The expected profit of a campaign's best plan: its profit in the test, less the optimism."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from liftlab.calc.campaigns.forecast import Forecast
from liftlab.calc.curves.gain import GainCurve
from liftlab.calc.curves.optimism import HOLDOUT_SHARE, estimate_holdout_profit
from liftlab.calc.curves.resampling import (
    DRAW_COUNT,
    GroupedCurve,
    accumulate_rows,
    compute_effective_size,
)
from liftlab.calc.curves.sorting import compute_running_totals
from liftlab.calc.rng import make_rng
from liftlab.validation.columns import FloatArray
from liftlab.validation.errors import InputError


class _HoldoutDeviations(NamedTuple):
    """How each holdout's cumulative totals, scaled up, differ from the whole test's.

    There is a row for each split and a column for each of `depths`, on the curve's scale.
    """

    depths: FloatArray
    earnings: FloatArray  # value, or buyers if the curve has no values
    customers: FloatArray


# The splits do not depend on costs or margins, so a slider reuses them at every position.
_deviations_by_curve: WeakKeyDictionary[GainCurve, _HoldoutDeviations] = WeakKeyDictionary()


def require_holdout(curve: GainCurve) -> None:
    if curve.in_sample:
        raise InputError(
            "The scores come from a model that was fitted to these same customers, so their "
            "profit is overstated. A forecast needs a holdout: customers the model has not seen.",
            error_code="holdout",
            hint="Set some aside with ll.split, or score with ll.cross_validated_scores.",
        )


def estimate_best_plan_profit(curve: GainCurve, forecast: Forecast, max_contacts: int) -> float:
    """Return the expected profit of the most profitable plan of up to `max_contacts`."""
    if curve not in _deviations_by_curve:
        _deviations_by_curve[curve] = _draw_holdout_deviations(curve)
    deviations = _deviations_by_curve[curve]

    cost, _ = forecast.require_cost_and_margin("profit")
    spend_per_customer = cost * forecast.customers / curve.customers
    profit_deviations = (
        forecast.earnings_per_unit * deviations.earnings - spend_per_customer * deviations.customers
    )

    # The candidates are the group edges within the budget, and the budget's own limit.
    edges = deviations.depths * forecast.customers
    last = min(int(edges.searchsorted(max_contacts)), len(edges) - 1)
    mailed_share = (max_contacts - edges[last - 1]) / (edges[last] - edges[last - 1])
    last_group_deviations = profit_deviations[:, last] - profit_deviations[:, last - 1]
    profit_deviations[:, last] -= (1 - mailed_share) * last_group_deviations
    profits = forecast.compute_profit(np.append(edges[:last], max_contacts))
    return estimate_holdout_profit(profits, profit_deviations[:, : last + 1])


def _draw_holdout_deviations(curve: GainCurve) -> _HoldoutDeviations:
    groups = GroupedCurve.from_curve(curve)
    rng = make_rng("optimism")
    if groups.value is None or groups.squared_values is None:
        earnings, squared_earnings = groups.buyers, groups.buyer_squared_weights
    else:  # one large order then counts as one row, however many small ones its group has
        earnings, squared_earnings = groups.value, groups.squared_values
    buyer_factors = _draw_relative_deviations(rng, earnings, squared_earnings)
    non_buyer_factors = _draw_relative_deviations(
        rng, groups.non_buyers, groups.non_buyer_squared_weights
    )
    if groups.is_rate_fixed:
        # Every part is corrected to the same response rate, so its totals do not vary.
        buyer_factors -= np.average(buyer_factors, 1, groups.buyers, keepdims=True)
        non_buyer_factors -= np.average(non_buyer_factors, 1, groups.non_buyers, keepdims=True)

    customers = buyer_factors * groups.buyers + non_buyer_factors * groups.non_buyers
    edges = compute_running_totals(groups.buyers + groups.non_buyers)
    return _HoldoutDeviations(
        edges / edges[-1], accumulate_rows(buyer_factors * earnings), accumulate_rows(customers)
    )


def _draw_relative_deviations(
    rng: np.random.RandomState, totals: FloatArray, squared_weights: FloatArray
) -> FloatArray:
    """Draw each group's share in the holdout, relative to `HOLDOUT_SHARE`, less 1."""
    row_counts = np.rint(compute_effective_size(totals, squared_weights)).astype(np.int64).clip(1)
    holdout_counts = rng.binomial(row_counts, HOLDOUT_SHARE, (DRAW_COUNT, len(row_counts)))
    return holdout_counts / (HOLDOUT_SHARE * row_counts) - 1
