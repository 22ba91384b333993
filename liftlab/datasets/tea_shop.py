"""The simulated order history of a tea shop, whose customers churn without being observed."""

import numpy as np
import pandas as pd
from numpy.random import RandomState
from numpy.typing import NDArray

from liftlab.calc.rng import make_rng
from liftlab.validation.columns import FloatArray, mark_simulated

_CUSTOMER_COUNT = 12_000
_START_DATE = np.datetime64("2024-01-01")
_DAY_COUNT = 731  # 2024 and 2025
_MEAN_LIFETIME_DAYS = 400
_FIRST_ORDER_NUMBER = 10_001
_REFUND_PROBABILITY = 0.03  # per order line
_MIN_REFUND_DELAY_DAYS = 3
_MAX_REFUND_DELAY_DAYS = 21


def orders() -> pd.DataFrame:
    """Load two years of a simulated tea shop's orders, 2024 and 2025.

    Each customer has an order rate, a typical order size, and a day on which they leave. The
    three are independent, and the shop observes none of them.

    Returns
    -------
    pandas.DataFrame
        One row per order line, in date order, with these columns:

        - order, customer: their numbers.
        - date: the day of the order, or of the refund.
        - amount: dollars. A refund is negative, and has the number of its order.

    Examples
    --------
    >>> orders = ll.datasets.orders()  # simulated
    >>> list(orders.columns), orders["customer"].nunique()
    (['order', 'customer', 'date', 'amount'], 12000)
    """
    rng = make_rng("tea shop")
    first_days = np.sort(rng.randint(0, _DAY_COUNT, _CUSTOMER_COUNT, dtype=np.int64))
    lifetimes = rng.exponential(_MEAN_LIFETIME_DAYS, _CUSTOMER_COUNT)
    active_days = np.minimum(lifetimes, _DAY_COUNT - first_days)
    orders_per_day = rng.gamma(shape=1.2, scale=1 / 140, size=_CUSTOMER_COUNT)
    typical_line_amounts = rng.lognormal(mean=3, sigma=0.8, size=_CUSTOMER_COUNT)

    customer_indices, days = _draw_orders(rng, first_days, active_days, orders_per_day)
    lines = _draw_order_lines(rng, customer_indices, days, typical_line_amounts)
    refunds = _draw_refunds(rng, lines)
    history = pd.concat([lines, refunds]).sort_values("date", kind="stable", ignore_index=True)
    history["date"] = _START_DATE + history["date"].to_numpy()
    return mark_simulated(history)


def _draw_orders(
    rng: RandomState,
    first_days: NDArray[np.int64],
    active_days: FloatArray,
    orders_per_day: FloatArray,
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return each order's customer index and day, sorted by day.

    A customer orders on their first day, and then by a Poisson process while they are active.
    """
    all_customers = np.arange(_CUSTOMER_COUNT)
    repeat_customers = np.repeat(all_customers, rng.poisson(orders_per_day * active_days))
    delays = rng.random_sample(len(repeat_customers)) * active_days[repeat_customers]
    repeat_days = first_days[repeat_customers] + delays.astype(np.int64)

    customer_indices = np.concatenate([all_customers, repeat_customers])
    days = np.concatenate([first_days, repeat_days])
    date_order = np.argsort(days, kind="stable")
    return customer_indices[date_order], days[date_order]


def _draw_order_lines(
    rng: RandomState,
    customer_indices: NDArray[np.int64],
    days: NDArray[np.int64],
    typical_line_amounts: FloatArray,
) -> pd.DataFrame:
    """Draw one to three lines per order. "date" holds days since `_START_DATE`."""
    order_count = len(days)
    line_counts = 1 + rng.binomial(2, 0.2, order_count)
    order_indices = np.repeat(np.arange(order_count), line_counts)
    line_customers = customer_indices[order_indices]
    amount_factors = rng.lognormal(mean=0, sigma=0.3, size=len(order_indices))
    return pd.DataFrame(
        {
            "order": order_indices + _FIRST_ORDER_NUMBER,
            "customer": line_customers + 1,
            "date": days[order_indices],
            "amount": (typical_line_amounts[line_customers] * amount_factors).round(2),
        }
    )


def _draw_refunds(rng: RandomState, lines: pd.DataFrame) -> pd.DataFrame:
    refunded_lines = lines[rng.random_sample(len(lines)) < _REFUND_PROBABILITY]
    delays = rng.randint(
        _MIN_REFUND_DELAY_DAYS, _MAX_REFUND_DELAY_DAYS + 1, len(refunded_lines), dtype=np.int64
    )
    refunds = refunded_lines.assign(
        date=refunded_lines["date"] + delays, amount=-refunded_lines["amount"]
    )
    return refunds[refunds["date"] < _DAY_COUNT]
