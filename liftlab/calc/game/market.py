"""The game's simulated market, generated deterministically from a class code.

Changing the order or the parameters of any random draw changes every class's market.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from liftlab.calc.rng import make_rng
from liftlab.validation.columns import BoolArray, FloatArray, mark_simulated

MARKET_SIZE = 100_000

# Orders and spend are skewed, so their z-scores are capped to limit the effect of outliers.
_MAX_Z_SCORE = 3
# The range of each term's coefficient in the log-odds of buying.
_COEFFICIENT_RANGES = {
    "last": (-0.6, -0.1),
    "orders": (0, 0.4),
    "spent": (0, 0.3),
    "age": (-0.7, 0.7),
    "newsletter": (0.1, 0.7),
    "middle_age": (0, 0.6),
}
_MEAN_ODDS_RANGE = (0.03, 0.06)
# The mean earnings from a $1 mailing. Mailing everyone about breaks even, so targeting matters.
_EARNINGS_PER_MAILING_RANGE = (0.8, 1.05)


@dataclass(frozen=True, eq=False)
class Market:
    """Customers in random order, with the ground truth that the player cannot see."""

    customers: pd.DataFrame  # the predictors, which the player sees
    purchase_probability: FloatArray  # the true probability of buying if mailed
    would_buy: BoolArray  # the outcome if mailed
    margin: int

    @classmethod
    def from_code(cls, code: str) -> Self:
        rng = make_rng("market", code)
        customers = _generate_customers(rng)
        probabilities = _generate_purchase_probabilities(rng, customers)
        margin = round(rng.uniform(*_EARNINGS_PER_MAILING_RANGE) / probabilities.mean())
        outcomes = rng.random_sample(MARKET_SIZE) < probabilities
        return cls(mark_simulated(customers), probabilities, outcomes, margin)


def _generate_customers(rng: np.random.RandomState) -> pd.DataFrame:
    order_rates = rng.gamma(shape=1.2, scale=2.5, size=MARKET_SIZE)
    order_counts = 1 + rng.poisson(order_rates)
    months_since_last_order = rng.randint(1, 37, MARKET_SIZE, dtype=np.int32)
    order_values = rng.lognormal(mean=3.3, sigma=0.5, size=MARKET_SIZE)
    ages = rng.randint(18, 81, MARKET_SIZE, dtype=np.int32)
    is_subscriber = rng.random_sample(MARKET_SIZE) < 0.35
    return pd.DataFrame(
        {
            "last": months_since_last_order,
            "orders": order_counts,
            "spent": np.rint(order_counts * order_values).astype(np.int64),
            "age": ages,
            "newsletter": is_subscriber.astype(np.int64),
        }
    )


def _generate_purchase_probabilities(
    rng: np.random.RandomState, customers: pd.DataFrame
) -> FloatArray:
    """Draw the coefficients of a logistic model, and evaluate it for each customer."""
    z_scores = (customers - customers.mean()) / customers.std()
    terms = {
        "last": z_scores["last"],
        "orders": np.minimum(z_scores["orders"], _MAX_Z_SCORE),
        "spent": np.minimum(z_scores["spent"], _MAX_Z_SCORE),
        "age": z_scores["age"],
        "newsletter": z_scores["newsletter"],
        "middle_age": -(z_scores["age"] ** 2),  # a linear model cannot fit this term
    }
    lows, highs = np.transpose([_COEFFICIENT_RANGES[name] for name in terms])
    coefficients = rng.uniform(lows, highs)
    relative_odds = np.exp(coefficients @ np.array(list(terms.values())))
    mean_odds = rng.uniform(*_MEAN_ODDS_RANGE)
    odds = mean_odds * relative_odds / relative_odds.mean()
    return odds / (1 + odds)
