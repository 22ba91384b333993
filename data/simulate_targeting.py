"""Write the 202,000 simulated customers of the campaign: python data/simulate_targeting.py"""

from pathlib import Path

import numpy as np
import pandas as pd

from liftlab.calc.rng import make_rng
from liftlab.datasets.simulated_cases import compute_true_propensity

CUSTOMER_COUNT = 202_000
# The rows in each half of the test mailing, by the value of `buyer`.
SAMPLE_SIZE_BY_OUTCOME = {1: 50, 0: 950}


def simulate_customers() -> pd.DataFrame:
    """Simulate the rows as they are saved: `sample` is blank outside the test mailing."""
    rng = make_rng("targeting")
    customers = pd.DataFrame(
        {
            "title": rng.choice(["Mr", "Mrs"], CUSTOMER_COUNT, p=[0.4, 0.6]),
            "insurance": rng.choice(["Yes", "No"], CUSTOMER_COUNT, p=[0.3, 0.7]),
            "children": rng.choice(6, CUSTOMER_COUNT, p=[0.27, 0.27, 0.29, 0.11, 0.04, 0.02]),
            "wages": rng.lognormal(np.log(1650), 0.35, CUSTOMER_COUNT).round().astype(int),
        }
    )
    is_buyer = rng.random_sample(CUSTOMER_COUNT) < compute_true_propensity(customers)
    customers["buyer"] = is_buyer.astype(int)
    customers["sample"] = ""
    for outcome, sample_size in SAMPLE_SIZE_BY_OUTCOME.items():
        candidates = customers.index[customers["buyer"] == outcome]
        sampled = rng.choice(candidates, 2 * sample_size, replace=False)
        customers.loc[sampled[:sample_size], "sample"] = "train"
        customers.loc[sampled[sample_size:], "sample"] = "test"
    return customers


def main() -> None:
    path = Path(__file__).with_name("targeting_simulated.csv")
    simulate_customers().to_csv(path, index=False, encoding="utf-8", lineterminator="\n")


if __name__ == "__main__":
    main()
