"""Questions of lesson 6: budget and goal."""

from dataclasses import replace

from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.formula_graph import Given, Step
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.calc.campaigns.campaign import Campaign
from liftlab.course.case_studies import load_targeting_campaign
from liftlab.course.formulas.budgets import (
    build_budget_nodes,
    build_database_nodes,
    build_goal_nodes,
    build_money_budget_nodes,
)
from liftlab.course.formulas.nodes import build_answer_key


def load_data() -> Campaign:
    return load_targeting_campaign()


def build_worked_examples(campaign: Campaign) -> list[Working]:
    database_nodes = build_database_nodes(campaign)
    low_rate_nodes = build_database_nodes(campaign.assume(response_rate=0.04))
    small_database_nodes = build_database_nodes(campaign.assume(customers=100_000))
    return [
        build_answer_key("buyers", build_budget_nodes(database_nodes, 40_000)),
        build_answer_key("extra_buyers", build_budget_nodes(database_nodes, 40_000)),
        build_answer_key("goal_mailings", build_goal_nodes(database_nodes, 5_000)),
        build_answer_key("saved", build_goal_nodes(database_nodes, 5_000)),
        build_answer_key("buyers", build_money_budget_nodes(database_nodes, 40_000, 0.8)),
        build_answer_key("buyers", build_budget_nodes(database_nodes, 100_000)),
        build_answer_key("buyers", build_budget_nodes(database_nodes, 80_000)),
        build_answer_key("buyers", build_budget_nodes(low_rate_nodes, 40_000)),
        build_answer_key("buyers", build_budget_nodes(small_database_nodes, 40_000)),
    ]


def _build_money_budget_key(campaign: Campaign) -> Working:
    nodes = build_money_budget_nodes(build_database_nodes(campaign), 24_000, 0.75)
    nodes["cost"] = Given(
        "the new cost of a mailing", 0.75, "money", instead={"the slider's $1": 1}
    )
    nodes["at_a_dollar"] = Step("random mailing at the slider's $1", "money * rate", "count")
    return build_answer_key("buyers", nodes, tolerance=10)


def _build_weaker_market_key(campaign: Campaign) -> Working:
    nodes = build_goal_nodes(build_database_nodes(campaign.assume(response_rate=0.04)), 5_000)
    original_plan = campaign.reach(5_000)
    mailings_step = nodes["goal_mailings"]
    assert isinstance(mailings_step, Step)
    mistakes = {
        "That is the answer at 5%. At 4% the database holds fewer buyers.": lambda: (
            original_plan.contacts
        ),
        "That only scales the old answer up. The goal is now a larger share of the buyers, and "
        "the extra customers respond less.": lambda: original_plan.contacts * 5 / 4,
        "That adds a fifth to the old answer. Start again, from the buyers that the database now "
        "holds.": lambda: original_plan.contacts * 6 / 5,
        "That scales the old answer down. A weaker market takes more mailings.": (
            lambda: original_plan.contacts * 4 / 5
        ),
        "That is random mailing at the old 5%. Use the model, at 4%.": (
            lambda: original_plan.random_contacts
        ),
    }
    nodes["goal_mailings"] = replace(mailings_step, slips={**mistakes, **mailings_step.slips})
    return build_answer_key("goal_mailings", nodes, tolerance=300)


QUESTIONS = [
    Question(
        "budget-buyers",
        "Your budget is 70,000 mailings. How many **buyers** do you expect? Keep the database at "
        "200,000 and the response rate at 5% until you are told otherwise.",
        lambda campaign: build_answer_key(
            "buyers", build_budget_nodes(build_database_nodes(campaign), 70_000), tolerance=30
        ),
        why="70,000 is a depth of 35%, where the gain is a little over 60%.",
        code="answer = campaign.contact(70_000).buyers",
    ),
    Question(
        "extra-buyers",
        "With a budget of 120,000 mailings, how many **extra buyers** does the model bring?",
        lambda campaign: build_answer_key(
            "extra_buyers",
            build_budget_nodes(build_database_nodes(campaign), 120_000),
            tolerance=20,
        ),
        why="The model finds 8,400 and random mailing 6,000. Past half the list, the lead shrinks.",
        code="answer = campaign.contact(120_000).extra_buyers",
    ),
    Question(
        "mailings-saved",
        "The goal is 6,500 buyers. How many **mailings does the model save**?",
        lambda campaign: build_answer_key(
            "saved", build_goal_nodes(build_database_nodes(campaign), 6_500), tolerance=385
        ),
        why="The model needs 77,000 mailings, and random mailing 130,000.",
        code="answer = campaign.reach(6_500).contacts_saved",
    ),
    Question(
        "money-budget",
        "Postage falls to $0.75 a mailing, and you have $24,000. How many "
        "**buyers** do you expect?",
        _build_money_budget_key,
        why="The money pays for 32,000 mailings, which respond at 9.5%.",
        code="answer = campaign.assume(cost=0.75).spend(24_000).buyers",
    ),
    Question(
        "weaker-market",
        "You now expect only 4% of the database to respond. How many **mailings** does the goal of "
        "5,000 buyers take?",
        _build_weaker_market_key,
        why="The database now holds 8,000 buyers, so the goal is 62.5% of them.",
        code="answer = campaign.assume(response_rate=0.04).reach(5_000).contacts",
    ),
    Question(
        "double",
        "Back at 5%, your director says: “54,000 mailings bring 5,000 buyers, so send 108,000 and "
        "bring me 10,000.” What should you expect from 108,000?",
        lambda _: Choice(
            "b",
            {
                "About 10,000 buyers": "The second 54,000 are weaker customers than the first.",
                "About 8,200 buyers": "",
                "About 5,400 buyers": "That is random mailing. You still mail the best first.",
            },
        ),
        why="The best customers are used up first. All 10,000 buyers would take all 200,000 "
        "mailings.",
        code='answer = "b" if round(campaign.contact(108_000).buyers, -2) == 8_200 else "a"',
        hints=["Set the budget slider to 108,000."],
    ),
    Question(
        "explain",
        "Write two sentences for your director on what the model is worth with a budget of 40,000 "
        "mailings, and one on what could make the forecast wrong.",
        lambda _: Open(),
        why="With 40,000 mailings we expect 3,800 buyers, against 2,000 if we picked names at "
        "random. To find as many at random we would have to pay for 76,000 mailings. The forecast "
        "rests on a test with only 50 buyers, and assumes that the database responds as the test "
        "did.",
        hints=["Give the buyers, the comparison with random mailing, and one assumption."],
    ),
]
