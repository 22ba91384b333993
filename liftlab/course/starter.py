"""A homework of your own. Keep this file from students, as it holds the keys.

`liftlab build` checks it and writes the notebook to hand out. See docs/own-homework.md.
"""

from typing import Any

import numpy as np
import pandas as pd

from liftlab.exercises.authoring import Choice, Given, Open, Question, Step, Working

NAME = "starter"
TITLE = "Homework: a catalogue test"
INTRO = "You mailed a catalogue to a test list, in five groups. Group 1 has the best scores."

# To give each student a sample of your own file, set these three. Then delete draw, or make it
# draw(rng, table), which is handed the sample.
# DATA = "customers.csv"
# COLUMNS = ["score", "buyer"]
# ROWS = 500


def draw(rng: np.random.RandomState) -> dict[str, Any]:
    """One student's numbers. Students get this code, so work out no answer in it."""
    customers = rng.randint(1800, 2200, 5)
    per_thousand = np.array([130, 80, 50, 25, 10]) + rng.randint(0, [60, 25, 15, 10, 10])
    table = pd.DataFrame(
        {"customers": customers, "buyers": customers * per_thousand // 1000},
        index=pd.RangeIndex(1, 6, name="group"),
    )
    margin, cost = rng.randint(20, 31), rng.randint(70, 100) / 100
    brief = f"A sale earns a margin of ${margin}. A catalogue costs ${cost:.2f}."
    return {"table": table, "brief": brief, "margin": margin, "cost": cost}


def top_lift(case: Any) -> Working:
    return Working(
        3,  # how far off an answer may be
        buyers=Given("group 1's buyers", case.table.loc[1, "buyers"], "count"),
        customers=Given("group 1's customers", case.table.loc[1, "customers"], "count"),
        all_buyers=Given("all the buyers", case.table["buyers"].sum(), "count"),
        everyone=Given("all the customers", case.table["customers"].sum(), "count"),
        rate=Step("group 1's response rate", "buyers / customers", "share"),
        overall=Step("the overall response rate", "all_buyers / everyone", "share"),
        lift=Step("the lift", "100 * rate / overall", "index"),  # the last step is the answer
    )


def top_profit(case: Any) -> Working:
    return Working(
        100,
        buyers=Given("group 1's buyers", case.table.loc[1, "buyers"], "count"),
        customers=Given("group 1's customers", case.table.loc[1, "customers"], "count"),
        margin=Given("the margin", case.margin, "money"),
        cost=Given("the cost of a catalogue", case.cost, "money"),
        earned=Step("the margin earned", "buyers * margin", "money"),
        spent=Step(
            "the cost of the mailing",
            "customers * cost",
            "money",
            slips={"That pays for the buyers' catalogues only.": "buyers * cost"},
        ),
        profit=Step("the profit", "earned - spent", "money"),
    )


def last_group(case: Any) -> Choice:
    """Each option has what is said to a student who picks it in error."""
    pays = case.table.loc[4, "buyers"] * case.margin > case.table.loc[4, "customers"] * case.cost
    return Choice(
        "a" if pays else "b",
        {"Yes": "Its sales do not cover its catalogues.", "No": "Its sales cover its catalogues."},
    )


QUESTIONS = [
    Question(
        "top-lift",
        "What is the **lift** of group 1?",
        top_lift,
        why="Lift is the group's response rate over the overall rate, times 100.",
        code='rates = table["buyers"] / table["customers"]\n'
        'answer = 100 * rates[1] / (table["buyers"].sum() / table["customers"].sum())',
    ),
    Question(
        "top-profit",
        "What **profit** did mailing group 1 make?",
        top_profit,
        why="Profit is the margin on every sale, less the cost of every catalogue.",
        code='answer = table["buyers"][1] * hw.case.margin - table["customers"][1] * hw.case.cost',
        points=2,
    ),
    Question(
        "group-four",
        "Did mailing group 4 make a profit?",
        last_group,
        why="A group pays if its response rate beats the cost over the margin.",
    ),
    Question(
        "advice",
        "Your manager wants to mail all five groups again. What do you advise, and why?",
        lambda case: Open(),  # you mark this one by hand
        why="Mail only the groups whose response rate beats break-even. The rest lose money.",
        points=2,
    ),
]
