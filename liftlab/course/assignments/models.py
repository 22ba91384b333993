"""Homework on RFM, scoring and uplift. It has the form of an instructor's own homework file."""

from typing import Any

import numpy as np
import pandas as pd

from liftlab.exercises.authoring import Given, Open, Question, Step, Working

NAME = "models"
TITLE = "Homework: RFM, scoring and uplift"
INTRO = (
    "A shop cut its customers into eight RFM cells. A cell's three digits are for recency, "
    "frequency and money: 1 is the better half, and 2 the other. In each cell, it mailed some "
    "customers and left a random control group alone. `buyers` are those who bought among the "
    "`mailed`, and `control_buyers` those who bought among the `control`."
)


def draw(rng: np.random.RandomState) -> dict[str, Any]:
    # Buyers per thousand customers in each cell: without a mailing, and added by one.
    control_rates = np.array([120, 85, 40, 30, 22, 14, 8, 4]) + rng.randint(0, 8, 8)
    min_uplifts = np.array([8, 12, 75, 62, 56, 9, 6, 3])
    uplifts = min_uplifts + rng.randint(0, [8, 8, 30, 25, 20, 6, 6, 6])
    mailed = rng.randint(3000, 5000, 8)
    control = rng.randint(1200, 1800, 8)
    table = pd.DataFrame(
        {
            "mailed": mailed,
            "buyers": mailed * (control_rates + uplifts) // 1000,
            "control": control,
            "control_buyers": control * control_rates // 1000,
        },
        index=pd.Index([111, 112, 121, 122, 211, 212, 221, 222], name="cell"),
        dtype=np.int64,
    )
    cell = (121, 122, 211)[rng.randint(3)]
    margin = rng.randint(20, 31)
    break_even_per_thousand = rng.randint(40, 47)
    cost_in_cents = margin * break_even_per_thousand // 10
    cost = cost_in_cents / 100
    probability_percent = rng.randint(15, 31)
    odds_ratio = rng.randint(150, 241) / 100
    brief = (
        f"Your cell is {cell}. A sale earns a margin of ${margin}. A mailing costs ${cost:.2f}.\n"
        f"A scoring model gives Ana a {probability_percent}% chance of buying if she is mailed. "
        f"Its odds ratio for holding the shop's card is {odds_ratio:.2f}."
    )
    return {
        "table": table,
        "brief": brief,
        "cell": cell,
        "margin": margin,
        "cost": cost,
        "chance": probability_percent / 100,
        "odds_ratio": odds_ratio,
    }


def _build_offer_nodes(case: Any) -> dict[str, Given]:
    return {
        "margin": Given("the margin", case.margin, "money"),
        "cost": Given("the cost of a mailing", case.cost, "money"),
    }


def _build_cell_nodes(case: Any) -> dict[str, Given | Step]:
    row = case.table.loc[case.cell]
    return {
        "mailed": Given("the number mailed in your cell", row["mailed"], "count"),
        "buyers": Given("the buyers among them", row["buyers"], "count"),
        "control": Given("your cell's control group", row["control"], "count"),
        "control_buyers": Given("the buyers in that group", row["control_buyers"], "count"),
        "rate": Step("your cell's response rate when mailed", "buyers / mailed", "share"),
    }


def _build_cell_lift_key(case: Any) -> Working:
    return Working(
        2,
        **_build_cell_nodes(case),
        all_mailed=Given("the number mailed in all cells", case.table["mailed"].sum(), "count"),
        all_buyers=Given("the buyers among all of them", case.table["buyers"].sum(), "count"),
        overall=Step("the overall response rate", "all_buyers / all_mailed", "share"),
        lift=Step("the lift", "100 * rate / overall", "index"),
    )


def _build_profitable_cells_key(case: Any) -> Working:
    return Working(
        900,
        table=Given("your table", case.table),
        **_build_offer_nodes(case),
        break_even=Step("the break-even rate", "cost / margin", "share"),
        paying=Step(
            "the cells that beat break-even",
            "table[table.buyers / table.mailed > break_even]",
            slips={"That mails every cell. Leave out those below break-even.": "table"},
        ),
        sales=Step("the buyers in the cells that beat it", "paying.buyers.sum()", "count"),
        mailings=Step("the number mailed in those cells", "paying.mailed.sum()", "count"),
        earned=Step("the margin earned", "sales * margin", "money"),
        spent=Step("the cost of the mailings", "mailings * cost", "money"),
        profit=Step("the profit", "earned - spent", "money"),
    )


def _build_probability_nodes(case: Any) -> dict[str, Given | Step]:
    return {
        "chance": Given("Ana's chance", case.chance, "share"),
        "ratio": Given("the odds ratio", case.odds_ratio, "plain"),
        "odds": Step(
            "Ana's odds",
            "chance / (1 - chance)",
            "plain",
            {"That takes the chance for the odds. Turn it into odds first.": "chance"},
        ),
        "new_odds": Step("Ben's odds", "odds * ratio", "plain"),
        "new_chance": Step(
            "Ben's chance",
            "new_odds / (1 + new_odds)",
            "share",
            {"That multiplies the chance. An odds ratio multiplies the odds.": "chance * ratio"},
        ),
    }


def _build_expected_profit_key(case: Any) -> Working:
    return Working(
        0.12,
        **_build_probability_nodes(case),
        **_build_offer_nodes(case),
        expected=Step("the margin that you expect from Ben", "new_chance * margin", "money"),
        worth=Step(
            "the expected profit",
            "expected - cost",
            "money",
            {"The mailing is paid for whether or not Ben buys.": "new_chance * (margin - cost)"},
        ),
    )


def _build_uplift_nodes(case: Any) -> dict[str, Given | Step]:
    return _build_cell_nodes(case) | {
        "rate_alone": Step(
            "its response rate when left alone", "control_buyers / control", "share"
        ),
        "uplift": Step(
            "the uplift",
            "rate - rate_alone",
            "share",
            {
                "The two groups differ in size. Compare their rates, not their buyers.": (
                    "(buyers - control_buyers) / mailed"
                )
            },
        ),
    }


def _build_incremental_profit_key(case: Any) -> Working:
    return Working(
        350,
        **_build_uplift_nodes(case),
        **_build_offer_nodes(case),
        rollout=Given("the number of new mailings", 10_000, "count"),
        extra=Step(
            "the extra buyers",
            "uplift * rollout",
            "count",
            {"That counts buyers who would have bought anyway.": "rate * rollout"},
        ),
        extra_earned=Step("the margin on their sales", "extra * margin", "money"),
        rollout_cost=Step("the cost of the new mailings", "rollout * cost", "money"),
        added=Step("the profit that the mailing adds", "extra_earned - rollout_cost", "money"),
    )


_RATES_CODE = 'rates = table["buyers"] / table["mailed"]\n'
_ODDS_CODE = "odds = hw.case.chance / (1 - hw.case.chance) * hw.case.odds_ratio\n"
_UPLIFTS_CODE = _RATES_CODE + 'uplifts = rates - table["control_buyers"] / table["control"]\n'

QUESTIONS = [
    Question(
        "cell-lift",
        "Among the customers who were mailed, what is the **lift** of your cell?",
        _build_cell_lift_key,
        "Lift is the cell's response rate over the rate of all who were mailed, times 100.",
        _RATES_CODE + 'overall = table["buyers"].sum() / table["mailed"].sum()\n'
        "answer = 100 * rates[hw.case.cell] / overall",
    ),
    Question(
        "paying-cells",
        "Ignore the control groups for now. What **profit** did the mailing make in the cells "
        "whose response rate beats break-even, taken together?",
        _build_profitable_cells_key,
        "RFM mails each cell whose response rate beats the cost over the margin.",
        _RATES_CODE + "paying = table[rates > hw.case.cost / hw.case.margin]\n"
        'answer = (paying["buyers"] * hw.case.margin - paying["mailed"] * hw.case.cost).sum()',
        points=2,
    ),
    Question(
        "odds-ratio",
        "Ana has no card. Ben holds one, and is like her in every other predictor. What is Ben's "
        "**chance** of buying if he is mailed?",
        lambda case: Working(0.003, **_build_probability_nodes(case)),
        "An odds ratio multiplies the odds, so the chance rises by less than the ratio suggests.",
        _ODDS_CODE + "answer = odds / (1 + odds)",
    ),
    Question(
        "expected-profit",
        "Suppose that Ben buys only if he is mailed. What **profit** do you expect from mailing "
        "him? Give it to the cent.",
        _build_expected_profit_key,
        "The margin comes only if he buys, and the mailing is paid for either way.",
        _ODDS_CODE + "answer = odds / (1 + odds) * hw.case.margin - hw.case.cost",
    ),
    Question(
        "cell-uplift",
        "Now use the control group. What is the **uplift** in your cell? Give it in percentage "
        'points, to two decimals, as in "1.23%".',
        # With a tolerance below 0.001, the key is displayed with two decimals.
        lambda case: Working(0.00099, **_build_uplift_nodes(case)),
        "Uplift is the response rate of those mailed, less that of those left alone.",
        _UPLIFTS_CODE + "answer = uplifts[hw.case.cell]",
    ),
    Question(
        "added-profit",
        "You can mail 10,000 more customers from your cell. How much **profit** would that add, "
        "compared with leaving them alone?",
        _build_incremental_profit_key,
        "A mailing earns only the sales that it causes, and every piece is paid for.",
        _UPLIFTS_CODE + "answer = 10_000 * (uplifts[hw.case.cell] * hw.case.margin - hw.case.cost)",
        points=2,
    ),
    Question(
        "best-cell",
        "Cell 111 responds well, so your manager wants to mail it again. Do you agree? Answer in "
        "two or three sentences, with figures from your table.",
        lambda case: Open(),
        "No. Most of cell 111's buyers would have bought anyway, as its control group shows. Its "
        "uplift is below break-even, so mailing it loses money. Mail cells 121, 122 and 211, "
        "whose uplift beats break-even.",
        points=2,
    ),
]
