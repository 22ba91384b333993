"""Tables and form answers that the wizard tests share."""

import numpy as np
import pandas as pd

import liftlab as ll

CUSTOMERS = ll.datasets.bookbinders().head(1_500)
PAST_MAILING = CUSTOMERS[["last", "art", "gender", "total"]].assign(
    customer_id=CUSTOMERS["customer"].map("{:05}".format),
    result=CUSTOMERS["buyer"].map({1: "<b>sold", 0: "passed"}),
    paid=18 * CUSTOMERS["buyer"],  # leaks the outcome
)
# "score" collides with the wizard's output column. "ref" changes if it is saved as a number.
PROSPECTS = (
    PAST_MAILING.drop(columns=["result", "paid"])
    .head(1_000)
    .assign(score="mine", ref=["12.10", "12.1"] * 500)
)

OUTCOME = {"Outcome": "result", "Label for “bought”": "<b>sold"}
FAIR_SAMPLE = {"Is it a fair sample?": "Yes"}
CONFIRM_ID = {"Is that right?": "Yes"}
RANK_BY_RECENCY = {"Score": "last", "Score: order": "Low"}
COST_AND_MARGIN = {"Cost of a mailing": "$0,50", "Margin on a sale": "6"}


def simulate_contacts(row_count):
    """Return distinct people, with a postcode that about a fifth of them share with another."""
    rng = np.random.default_rng(0)
    numbers = pd.Series(rng.permutation(row_count))
    return pd.DataFrame(
        {
            "Zip": pd.Series(rng.integers(2 * row_count, size=row_count)).map("{:05}".format),
            "Account": 700_000 + 7 * numbers,
            "Email": numbers.map("person{}@shop.example".format),
            "last": rng.integers(1, 36, row_count),
        }
    )
