"""Write the two simulated BookBinders mailings: python data/simulate_bookbinders.py

The case's own rows are not used. Customers are drawn from a model based on the case's summary
statistics, and then adjusted by quantile mapping to reproduce its counts exactly.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import RandomState
from numpy.typing import ArrayLike, NDArray

from liftlab.calc.rng import make_rng
from liftlab.datasets import bookbinders_tally

# The mean number of books bought per category, and each category's effect on the log odds.
CATEGORIES = pd.DataFrame(
    {
        "non_buyer_mean": [0.85, 0.39, 0.93, 0.47, 0.30, 0.33, 0.50],
        "buyer_mean": [0.94, 0.44, 0.96, 0.43, 0.45, 0.99, 0.99],
        "coefficient": [-0.186, -0.113, -0.270, -0.539, 0.235, 1.156, 0.574],
    },
    index=["child", "youth", "cook", "do_it", "reference", "art", "geog"],
)
GENDER = pd.DataFrame({"customers": [33_302, 16_698], "buyers": [2_389, 2_133]}, index=["F", "M"])
RECENCY = bookbinders_tally("recency")
FREQUENCY = bookbinders_tally("frequency").sort_index()
MONETARY = bookbinders_tally("monetary").sort_values("spent_from")

# Twice the case's size, so that the pool can fill every cell of `FREQUENCY`.
POOL_SIZE = 100_000


def draw_group_labels(rng: RandomState, tally: pd.DataFrame, size: int) -> NDArray:
    """Draw from the index of `tally`, in proportion to its customers."""
    return rng.choice(tally.index, size, p=tally["customers"] / tally["customers"].sum())


def draw_books_by_category(rng: RandomState, book_counts: NDArray) -> pd.DataFrame:
    """Distribute each customer's books over the categories, in the case's overall proportions."""
    response_rate = RECENCY["buyers"].sum() / RECENCY["customers"].sum()
    mean_books = (
        response_rate * CATEGORIES["buyer_mean"]
        + (1 - response_rate) * CATEGORIES["non_buyer_mean"]
    )
    shares = mean_books / mean_books.sum()
    category_indices = rng.choice(len(CATEGORIES), book_counts.sum(), p=shares)
    customer_indices = np.repeat(np.arange(len(book_counts)), book_counts)
    books = np.zeros((len(book_counts), len(CATEGORIES)), dtype=int)
    np.add.at(books, (customer_indices, category_indices), 1)
    return pd.DataFrame(books, columns=CATEGORIES.index)


def draw_customers(rng: RandomState, size: int) -> pd.DataFrame:
    """Draw customers like the case's. Only `total` and the categories depend on `purch`."""
    book_counts = draw_group_labels(rng, FREQUENCY, size)
    # $15 per book plus other spending gives the case's rank correlation with `purch`.
    spending = 15 * book_counts + rng.randint(0, 300, size)
    books_by_category = draw_books_by_category(rng, book_counts)
    customers = pd.DataFrame(
        {
            "last": draw_group_labels(rng, RECENCY, size),
            "purch": book_counts,
            "total": spending,
            "gender": draw_group_labels(rng, GENDER, size),
        }
    )
    return customers.join(books_by_category)


def draw_mailing(
    rng: RandomState, size: int, intercept: float = -2.361, recency_coefficient: float = -0.095
) -> pd.DataFrame:
    """Draw customers and their responses. The defaults are the case's logistic regression."""
    customers = draw_customers(rng, size)
    log_odds = (
        intercept
        + recency_coefficient * customers["last"]
        + 0.0011 * customers["total"]
        + 0.761 * (customers["gender"] == "M")
        + customers[CATEGORIES.index] @ CATEGORIES["coefficient"]
    )
    is_buyer = rng.logistic(size=size) < log_odds
    return customers.assign(buyer=is_buyer.astype(int))


def get_target_counts(tally: pd.DataFrame, is_buyer: bool) -> pd.Series:
    """Return the number of buyers, or of non-buyers, in each group of `tally`."""
    return tally["buyers"] if is_buyer else tally["customers"] - tally["buyers"]


def map_quantiles(drawn_values: pd.Series, ascending_targets: ArrayLike) -> NDArray:
    """Replace each drawn value by the target value of the same rank."""
    ranks = drawn_values.rank(method="first").astype(int)
    return np.asarray(ascending_targets)[ranks - 1]


def compute_target_spending(is_buyer: bool) -> NDArray:
    """Return ascending dollar amounts that fill the range of each monetary decile.

    They follow a smooth density, which leaves enough ties at both ends of each range for Mason's
    rule to give the case's decile boundaries.
    """
    lower_bounds = MONETARY["spent_from"]
    upper_bounds = MONETARY["spent_to"]
    midpoints = (lower_bounds + upper_bounds) / 2
    decile_densities = MONETARY["customers"] / (upper_bounds - lower_bounds + 1)
    knots = [lower_bounds.min() - 1, *midpoints, upper_bounds.max() + 1]
    densities = [0, *decile_densities, 0]

    spending_by_decile = []
    target_counts = get_target_counts(MONETARY, is_buyer)
    for lower, upper, count in zip(lower_bounds, upper_bounds, target_counts, strict=True):
        amounts = np.arange(lower, upper + 1)
        cumulative_density = np.interp(amounts, knots, densities).cumsum()
        cdf = cumulative_density / cumulative_density[-1]
        spending_by_decile.append(amounts[cdf.searchsorted(np.linspace(0, 1, count))])
    return np.concatenate(spending_by_decile)


def shuffle_rows(rng: RandomState, table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[rng.permutation(len(table))]


def select_matching_customers(rng: RandomState, pool: pd.DataFrame, is_buyer: bool) -> pd.DataFrame:
    """Select the buyers, or the non-buyers, from `pool`, and adjust them to the case's counts."""
    candidates = pool[pool["buyer"] == int(is_buyer)]
    quotas = candidates["purch"].map(get_target_counts(FREQUENCY, is_buyer))
    customers = candidates[candidates.groupby("purch").cumcount() < quotas]
    targets_by_column: dict[str, ArrayLike] = {
        "last": RECENCY.index.repeat(get_target_counts(RECENCY, is_buyer)),
        "gender": GENDER.index.repeat(get_target_counts(GENDER, is_buyer)),
        "total": compute_target_spending(is_buyer),
    }
    for name, targets in targets_by_column.items():
        # Ties are ranked by row order, so reshuffling keeps the columns' adjustments independent.
        customers = shuffle_rows(rng, customers)
        customers = customers.assign(**{name: map_quantiles(customers[name], targets)})
    return customers


def assign_customer_ids(customers: pd.DataFrame, first_id: int) -> pd.DataFrame:
    return customers.set_axis(pd.RangeIndex(first_id, first_id + len(customers), name="customer"))


def simulate_first_mailing() -> pd.DataFrame:
    """Simulate 50,000 customers who reproduce the case's counts exactly."""
    rng = make_rng("bookbinders")
    pool = draw_mailing(rng, POOL_SIZE)
    non_buyers = select_matching_customers(rng, pool, is_buyer=False)
    buyers = select_matching_customers(rng, pool, is_buyer=True)
    customers = shuffle_rows(rng, pd.concat([non_buyers, buyers]))
    return assign_customer_ids(customers, first_id=1)


def simulate_later_mailing() -> pd.DataFrame:
    """Simulate 20,000 other customers, with a lower response and half the effect of recency."""
    rng = make_rng("bookbinders later")
    customers = draw_mailing(rng, 20_000, intercept=-3.2, recency_coefficient=-0.045)
    return assign_customer_ids(customers, first_id=50_001)


def main() -> None:
    mailings = {
        "bookbinders_simulated.csv": simulate_first_mailing(),
        "bookbinders_later_simulated.csv": simulate_later_mailing(),
    }
    for file_name, customers in mailings.items():
        path = Path(__file__).with_name(file_name)
        customers.to_csv(path, encoding="utf-8", lineterminator="\n")


if __name__ == "__main__":
    main()
