"""Formula nodes for a decile table, shared by lessons 1 and 2 and the bookbinders assignment.

A `table` has the columns `customers` and `buyers`, and is indexed by decile.
"""

import pandas as pd

from liftlab.assessment.formula_graph import Given, Step
from liftlab.assessment.formula_text import format_value
from liftlab.course.formulas.nodes import NodesBySymbol, bind_symbols

POOLING_ADVICE = "Add up their buyers and their customers first, then divide."
UNWEIGHTED_MEAN_MESSAGE = (
    f"That averages the deciles as if they were the same size. {POOLING_ADVICE}"
)
_EQUAL_DECILES_MESSAGE = (
    "That takes each decile as 10% of the customers. They differ in size, so use the counts."
)


def build_column_total_step(name: str, column: str, how: str, *bound_symbols: str) -> Step:
    """Build the step that sums `column` over a range of deciles.

    `bound_symbols` holds the symbol of the last decile and then that of the first. An omitted
    bound defaults to that end of the table. `how` is the step's hint.
    """

    def compute_total(table: pd.DataFrame, *bounds: int) -> float:
        return _select_deciles(table, *bounds)[column].sum()

    def format_total(table: pd.DataFrame, *bounds: int) -> str:
        counts = _select_deciles(table, *bounds)[column]
        return " + ".join(format_value(count, "count") for count in counts)

    return Step(
        name,
        bind_symbols(compute_total, "table", *bound_symbols),
        "count",
        how=how,
        shown=bind_symbols(format_total, "table", *bound_symbols),
    )


def _select_deciles(table: pd.DataFrame, last: int | None = None, first: int = 1) -> pd.DataFrame:
    # Ties can leave a decile empty, and the mistake search tries the neighbouring deciles.
    if last is not None and last not in table.index:
        raise LookupError(f"Decile last={last} is not in the table's index.")
    return table.loc[first:last]


def compute_response_rates(table: pd.DataFrame) -> pd.Series:
    return table["buyers"] / table["customers"]


def build_total_nodes(table: Given) -> NodesBySymbol:
    """Build the nodes for the column totals and the overall response rate."""
    return {
        "table": table,
        "all_buyers": build_column_total_step(
            "the total of all buyers", "buyers", "add up every row"
        ),
        "all_customers": build_column_total_step(
            "the total of all customers", "customers", "add up every row"
        ),
        "overall": Step(
            "the overall response rate",
            "all_buyers / all_customers",
            "share",
            slips={
                "That takes the overall rate as the average of the deciles' rates. "
                f"{POOLING_ADVICE}": lambda table: compute_response_rates(table).mean(),
                "That takes the overall rate as the sum of the deciles' rates. "
                f"{POOLING_ADVICE}": lambda table: compute_response_rates(table).sum(),
                "That takes the top decile's rate for the whole list's.": (
                    lambda table: compute_response_rates(table).iloc[0]
                ),
                "That divides all the buyers by those who did not buy. Divide by all the "
                "customers.": "all_buyers / (all_customers - all_buyers)",
            },
        ),
    }


def build_column_nodes(table: Given) -> NodesBySymbol:
    """Build a node for each column of a lift and gains table."""
    return build_total_nodes(table) | {
        "buyers": Given("each decile's buyers", table.value["buyers"], "count"),
        "customers": Given("each decile's customers", table.value["customers"], "count"),
        "running_buyers": Step(
            "the running total of buyers",
            "buyers.cumsum()",
            "count",
            slips={
                "That is each decile's own gain. Make it a running total, with .cumsum().": (
                    "buyers"
                ),
                "That runs from the bottom up. Start at decile 1.": "buyers[::-1].cumsum()",
                "That is the share of buyers in each decile and those below it. Add from the "
                "top down.": "buyers[::-1].cumsum()[::-1]",
                "That stops one row short. Each total includes its own decile.": (
                    "buyers.cumsum() - buyers"
                ),
            },
            how="add each decile's buyers to those above it, as .cumsum() does",
        ),
        "running_customers": Step("the running total of customers", "customers.cumsum()", "count"),
        "rates": Step(
            "each decile's response rate",
            "buyers / customers",
            "share",
            slips={
                "That is cumulative lift. Each decile's own lift uses its own rate.": (
                    "running_buyers / running_customers"
                ),
                "That divides each decile's buyers by those who did not buy. Divide by all of "
                "its customers.": "buyers / (customers - buyers)",
            },
        ),
        "running_rates": Step(
            "the cumulative response rate", "running_buyers / running_customers", "share"
        ),
        "gains": Step("each decile's own gain", "buyers / all_buyers", "share"),
        "shares": Step("each decile's share of customers", "customers / all_customers", "share"),
        "depths": Step("the share of customers mailed", "shares.cumsum()", "share"),
        "lifts": Step(
            "each decile's lift",
            "rates / overall * 100",
            "index",
            slips={
                "That is upside down. Divide by the overall rate.": "overall / rates * 100",
                _EQUAL_DECILES_MESSAGE: "gains * 1000",
                "That is how far each decile is above the average. A lift of 100 is average, so "
                "take nothing away.": "(rates / overall - 1) * 100",
            },
        ),
        "running_lifts": Step("the cumulative lift", "running_rates / overall * 100", "index"),
        "running_gains": Step(
            "each decile's cumulative gain",
            "running_buyers / all_buyers",
            "share",
            slips={
                "That adds up response rates. Gain is a share of all the buyers.": "rates.cumsum()",
                "That divides by the sum of the running totals, which counts buyers many times. "
                "Divide by all the buyers.": "running_buyers / running_buyers.sum()",
            },
        ),
    }


def build_cumulative_nodes(table: Given, decile: int) -> NodesBySymbol:
    """Build the nodes for mailing deciles 1 to `decile`, inclusive."""
    total_hint = "add up the rows from decile 1 down to that decile"
    return build_total_nodes(table) | {
        "decile": Given("decile", decile, "row"),
        "own_buyers": Step("the decile's own buyers", "table.buyers[decile]", "count"),
        "own_customers": Step("the decile's own customers", "table.customers[decile]", "count"),
        "own_rate": Step("the decile's own response rate", "own_buyers / own_customers", "share"),
        "own_lift": Step("the decile's own lift", "own_rate / overall * 100", "index"),
        "own_gain": Step("the decile's own gain", "own_buyers / all_buyers", "share"),
        "mean_rate": Step(
            "a plain average of the deciles' rates",
            lambda table, decile: compute_response_rates(_select_deciles(table, decile)).mean(),
            "share",
        ),
        "found": build_column_total_step(
            "the number of buyers found", "buyers", total_hint, "decile"
        ),
        "mailed": build_column_total_step(
            "the number of customers mailed", "customers", total_hint, "decile"
        ),
        "cum_share": Step("the share of customers mailed", "mailed / all_customers", "share"),
        "cum_rate": Step(
            "the cumulative response rate",
            "found / mailed",
            "share",
            slips={
                "That is the last decile alone. A cumulative figure pools every decile down to "
                "it.": "own_rate",
                "That is the top decile alone. Pool every decile that is mailed.": (
                    lambda table: compute_response_rates(table).iloc[0]
                ),
                UNWEIGHTED_MEAN_MESSAGE: "mean_rate",
                f"That adds up the deciles' own rates or lifts. {POOLING_ADVICE}": (
                    lambda table, decile: compute_response_rates(table).loc[:decile].sum()
                ),
                "That divides by those who did not buy. Divide by everyone mailed.": (
                    "found / (mailed - found)"
                ),
            },
        ),
        "cum_gain": Step(
            "the cumulative gain",
            "found / all_buyers",
            "share",
            slips={
                "That is the last decile alone. Cumulative gain pools every decile down to it.": (
                    "own_gain"
                ),
                "That is a response rate. Gain divides by all the buyers, not by the customers "
                "mailed.": "cum_rate",
                "That is the share of customers mailed. Gain is the share of buyers.": "cum_share",
                "That is only the gain beyond random mailing. Count all of it.": (
                    "found / all_buyers - cum_share"
                ),
                "That counts tenths of the list. Gain counts the buyers in them.": "decile / 10",
            },
        ),
        "cum_lift": Step(
            "the cumulative lift",
            "cum_rate / overall * 100",
            "index",
            slips={
                "That is upside down. Divide by the overall rate.": "overall / cum_rate * 100",
                _EQUAL_DECILES_MESSAGE: "1000 * cum_gain / decile",
                "That is how far the mailing is above the average. A lift of 100 is average, so "
                "take nothing away.": "(cum_rate / overall - 1) * 100",
            },
        ),
    }
