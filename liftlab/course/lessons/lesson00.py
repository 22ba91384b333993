"""Questions of lesson 0: start here."""

from liftlab.assessment.answer_keys import Choice
from liftlab.assessment.formula_graph import Given, Step
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.calc.campaigns.campaign import Campaign
from liftlab.course.case_studies import load_targeting_campaign


def load_data() -> Campaign:
    return load_targeting_campaign()


def build_worked_examples(campaign: Campaign) -> list[Working]:
    return [_build_budget_slider_key(campaign, 40_000), _build_budget_slider_key(campaign, 20_000)]


def _build_response_rate_key(_: Campaign) -> Working:
    return Working(
        0.0005,
        bought=Given("the buyers", 30, "count"),
        mailed=Given("the customers mailed", 400, "count"),
        others=Step("those who did not buy", "mailed - bought", "count"),
        rate=Step(
            "the response rate",
            "bought / mailed",
            "share",
            slips={
                "That is upside down. Buyers go above the line.": "mailed / bought",
                "That is upside down. Put the buyers above the line.": "mailed / bought / 100",
                "That divides by those who did not buy. Divide by everyone mailed.": (
                    "bought / others"
                ),
                "That is the share who did not buy. Count those who did.": "others / mailed",
            },
            how="divide the buyers by the customers mailed. Python divides with a slash: 10 / 50",
        ),
    )


def _build_budget_slider_key(campaign: Campaign, mailings: int) -> Working:
    return Working(
        1,
        campaign=Given("the slider", campaign),
        mailings=Given(
            "the budget",
            mailings,
            "count",
            instead={"a budget with a zero missing": mailings // 10},
        ),
        plan=Step("the plan", "campaign.contact(mailings)"),
        all_buyers=Step("all the buyers in the database", "campaign.buyers", "count"),
        share=Step("the model's share of all buyers", "plan.market_share", "share"),
        depth=Step("the share of customers mailed", "plan.depth", "share"),
        model_rate=Step("the response rate of those mailed", "plan.response_rate", "share"),
        buyers=Step(
            "the model's number of buyers",
            "plan.buyers",
            "count",
            slips={
                "That is the Random column. Read the Model column. If you did, press Reset and "
                "set only the budget.": "plan.random_buyers",
                "That is the Extra buyers row. Read the Buyers row.": "plan.extra_buyers",
                "That adds the Model and Random columns. Read Model alone.": (
                    "plan.buyers + plan.random_buyers"
                ),
                "That applies the share of all buyers to the mailings. Read the Buyers row.": (
                    "share * mailings"
                ),
            },
            how=f"type {mailings} in the box beside the top slider, and press Enter. Read the "
            "Buyers row, in the Model column",
        ),
    )


QUESTIONS = [
    Question(
        "rate",
        "You mail 400 customers and 30 of them buy. What is the **response rate**? "
        "Try a wrong answer first, to see what happens.",
        _build_response_rate_key,
        why="A response rate is buyers over customers mailed.",
        code="answer = 30 / 400",
    ),
    Question(
        "first-slider",
        "Go back to the slider. With a budget of 150,000 mailings, how many **buyers** does the "
        "model find?",
        lambda campaign: _build_budget_slider_key(campaign, 150_000),
        why="Three quarters of the list hold nine tenths of the buyers.",
        code="answer = campaign.contact(150_000).buyers",
    ),
    Question(
        "letters",
        "For a question with options, put a letter between the quotes. A report says that a model "
        "has a *recall* of 60%. What is that called in this workbook?",
        lambda _: Choice(
            "b",
            {
                "Response rate": "Other tools call that precision. Look at the table of names.",
                "Cumulative gain": "",
                "Lift": "Lift compares two rates. Look at the table of names.",
            },
        ),
        why="Recall, market share and cumulative gain are all the share of buyers found.",
        code='answer = "b"',
        hints=["Look for recall in the last column of the table of names."],
    ),
]
