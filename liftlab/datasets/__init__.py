"""The data sets of the workbook. Each call returns a new pandas DataFrame."""

from liftlab.datasets.charity_donors import charity
from liftlab.datasets.offer_experiment import offer_test
from liftlab.datasets.published_cases import (
    bookbinders_tally,
    recency_deciles,
    targeting_groups,
    thirty_rows,
)
from liftlab.datasets.simulated_cases import bookbinders, bookbinders_later, targeting
from liftlab.datasets.tea_shop import orders
from liftlab.datasets.uplift_experiment import uplift_test
from liftlab.datasets.wine import wine_club

__all__ = [
    "bookbinders",
    "bookbinders_later",
    "bookbinders_tally",
    "charity",
    "offer_test",
    "orders",
    "recency_deciles",
    "targeting",
    "targeting_groups",
    "thirty_rows",
    "uplift_test",
    "wine_club",
]
