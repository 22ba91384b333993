"""A simulated test mailing in which each customer's true probability of buying is known."""

import numpy as np
import pandas as pd

from liftlab.calc.curves.oversampling import correct_probabilities
from liftlab.calc.rng import make_rng
from liftlab.validation.columns import mark_simulated

_MEMBER_COUNT = 10_000


def wine_club() -> pd.DataFrame:
    """Load a simulated test mailing to 10,000 members of a wine club, scored in two ways.

    Returns
    -------
    pandas.DataFrame
        One row per member, indexed by member number, with these columns:

        - chance: the true probability of buying, from which `buyer` was drawn. It averages
          about 8%.
        - agency: the same ranking, as scored by a model trained on a sample of half buyers.
        - buyer: 1 if they bought.

    Examples
    --------
    >>> members = ll.datasets.wine_club()  # simulated
    >>> len(members)
    10000
    """
    rng = make_rng("wine club")
    log_odds = rng.normal(loc=-2.9, scale=1.1, size=_MEMBER_COUNT)
    probabilities = (1 / (1 + np.exp(-log_odds))).round(3)
    # The correction in reverse: from the population's response rate to that of a balanced sample.
    oversampled = correct_probabilities(probabilities, sample_rate=0.08, true_rate=0.5)
    is_buyer = rng.random_sample(_MEMBER_COUNT) < probabilities
    members = pd.DataFrame(
        {
            "chance": probabilities,
            "agency": np.round(oversampled, 4),
            "buyer": is_buyer.astype(np.int64),
        },
        index=pd.RangeIndex(1, _MEMBER_COUNT + 1, name="member"),
    )
    return mark_simulated(members)
