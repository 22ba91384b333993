"""The random decile table that the `bookbinders` and `profit` homework files share."""

import numpy as np
import pandas as pd

_TYPICAL_CUSTOMERS = np.array([2700, 5300, 3900, 4400, 6200, 5900, 5600, 5400, 5300, 5200])
# In basis points: by how much each decile's response rate at least exceeds that of the next.
_MIN_RATE_DECREMENTS = np.array([550, 280, 220, 170, 140, 120, 110, 110, 110, 120])


def draw_decile_table(rng: np.random.RandomState) -> pd.DataFrame:
    """Draw deciles of unequal size, as ties make them, with a falling response rate."""
    customers = _TYPICAL_CUSTOMERS + rng.randint(-250, 251, 10, dtype=np.int32)
    rate_decrements = _MIN_RATE_DECREMENTS + rng.randint(0, 70, 10, dtype=np.int32)
    rates_in_basis_points = rate_decrements[::-1].cumsum()[::-1]
    return pd.DataFrame(
        {"customers": customers, "buyers": customers * rates_in_basis_points // 10_000},
        index=pd.RangeIndex(1, 11, name="decile"),
        dtype=np.int64,
    )
