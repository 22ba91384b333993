"""Gain curves for one outcome period, with recency measured on a shifted as-of date.

A positive shift overlaps the outcome period, which demonstrates target leakage.
"""

import datetime
from typing import Any

from liftlab.calc.curves.gain import GainCurve
from liftlab.calc.models.dates import DateLike
from liftlab.calc.models.orders import customers_from_orders, parse_date_argument
from liftlab.validation.columns import Frame


class RecencyCurves:
    """Recency gain curves for a fixed set of customers and outcomes.

    `options` are the other arguments of `customers_from_orders`. A shift is a number of
    days after `as_of`, from `min_shift` to `max_shift`.
    """

    def __init__(self, orders: Frame, as_of: DateLike, until: DateLike, **options: Any) -> None:
        self._orders = orders
        self._options = options
        self.as_of = parse_date_argument(as_of, "as_of")
        self.max_shift = (parse_date_argument(until, "until") - self.as_of).days
        customers = customers_from_orders(orders, as_of=as_of, until=until, **options)
        self._customers = customers.set_index(options["customer"])
        # Before this shift, there may be no orders yet.
        self.min_shift = -min(self.max_shift, int(customers["recency"].max()))

    def get_shifted_date(self, shift: int) -> datetime.date:
        """Return the date `shift` days after `as_of`."""
        return self.as_of + datetime.timedelta(days=shift)

    def compute_curve(self, shift: int) -> GainCurve:
        """Rank by recency `shift` days after `as_of`. Customers with no order by then are last."""
        shifted = customers_from_orders(
            self._orders, as_of=self.get_shifted_date(shift), **self._options
        )
        recency = shifted.set_index(self._options["customer"])["recency"]
        scores = recency.reindex(self._customers.index, fill_value=recency.max() + 1)
        return GainCurve.from_scores(self._customers["bought"], scores, best="low")
