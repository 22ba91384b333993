"""Questions of lesson 12: your own data."""

from dataclasses import replace
from typing import NamedTuple

from liftlab import datasets
from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.formula_graph import Formula, Given, Step
from liftlab.assessment.formula_text import format_value
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.calc.campaigns.campaign import Campaign
from liftlab.calc.curves.gain import GainCurve
from liftlab.calc.models.scoring import cross_validated_scores
from liftlab.course.formulas.lookups import build_gain_step

# Guilders take the unit "plain" or "count", since "money" is shown in dollars.
_LETTER_COST_INPUT = Given("the cost of a letter", 4, "plain")


class DonorCurves(NamedTuple):
    """The donors' gain curves, ranked by probability of giving and by expected gift."""

    by_probability: GainCurve
    by_value: GainCurve


def load_data() -> DonorCurves:
    donors = datasets.charity()
    predictors = ["resplast", "weekslast", "propresp", "mailsyear"]
    probability = cross_validated_scores(donors, "respond", predictors)
    expected_gift = probability * donors["avggift"]
    return DonorCurves(
        by_probability=GainCurve.from_scores(donors["respond"], probability, value=donors["gift"]),
        by_value=GainCurve.from_scores(donors["respond"], expected_gift, value=donors["gift"]),
    )


def build_worked_examples(curves: DonorCurves) -> list[Working]:
    depth = Given("the depth", 0.2, "share")
    lift_examples = [
        Working(1, depth=depth, lift=Given("a lift at 20%", curve.lift_at(0.2), "index"))
        for curve in curves
    ]
    money_share = curves.by_probability.value_gain_at(0.2)
    plan = Campaign(curves.by_probability, cost=_LETTER_COST_INPUT.value).best(budget=4_000)
    return [
        _build_money_share_key(curves, 0.2),
        Working(0.005, share=Given("by_chance's share of the money", money_share, "share")),
        _build_budget_profit_key(curves, 4_000),
        Working(30, profit=Given("by_chance's profit", plan.profit, "count")),
        *lift_examples,
    ]


def _build_ranking_curve(column: str) -> GainCurve:
    donors = datasets.charity()
    return GainCurve.from_scores(donors["respond"], donors[column], value=donors["gift"])


def _build_value_curve_input(curves: DonorCurves) -> Given:
    alternatives = {"the curve by_chance": curves.by_probability}
    for column in "gift", "avggift", "propresp":
        alternatives[f"the ranking by {column}"] = _build_ranking_curve(column)
    return Given("the curve by_value", curves.by_value, instead=alternatives)


def _build_expected_profit_key(_: DonorCurves) -> Working:
    return Working(
        0.05,
        chance=Given("the chance of a gift", 0.15, "share"),
        gift=Given("the usual gift", 60, "plain"),
        cost=_LETTER_COST_INPUT,
        expected=Step(
            "the expected gift",
            "chance * gift",
            "plain",
            slips={"That assumes that they give.": "gift"},
        ),
        profit=Step(
            "the expected profit",
            "expected - cost",
            "plain",
            slips={
                "That is the expected gift. Take off the letter.": "expected",
                "That pays for the letter only if they give. It is paid either way.": (
                    "chance * (gift - cost)"
                ),
                "That pays for the letter only if they do not give. It is paid either way.": (
                    "expected - (1 - chance) * cost"
                ),
                "That pays for a giver's letter twice. Take it off once.": (
                    "chance * (gift - cost) - cost"
                ),
                "That is the profit for each guilder spent. The question asks for guilders.": (
                    "(expected - cost) / cost"
                ),
            },
        ),
    )


def _build_single_column_lift_key(curves: DonorCurves) -> Working:
    reversed_curve = GainCurve.from_frame(datasets.charity(), "respond", "propresp", best="low")
    alternatives = {
        "the curve by_chance": curves.by_probability,
        "the curve by_value": curves.by_value,
        **{
            f"the ranking by {column}": _build_ranking_curve(column)
            for column in ("gift", "resplast")
        },
    }
    mistakes: dict[str, Formula] = {
        "That mails the least loyal first. High is best here.": (
            lambda depth: reversed_curve.lift_at(depth)
        ),
        "That is a gain, with the least loyal first. High is best here, and the question asks for "
        "the lift.": lambda depth: 100 * reversed_curve.gain_at(depth),
        "That counts money. Lift counts the donors who gave.": (
            "curve.value_gain_at(depth) / depth * 100"
        ),
        "That is only how far the lift is above average. An index counts the first 100 too.": (
            "gain / depth * 100 - 100"
        ),
    }
    return Working(
        1,
        curve=Given(
            "the ranking by propresp", _build_ranking_curve("propresp"), instead=alternatives
        ),
        depth=Given("the depth", 0.3, "share", instead={"3%": 0.03}),
        overall=Step("the overall response rate", "curve.response_rate", "share"),
        gifts=Step("the number of gifts", "curve.buyers_at(depth)", "count"),
        rate=Step("the response rate of those mailed", "curve.response_rate_at(depth)", "share"),
        gain=replace(
            build_gain_step("the cumulative gain"),
            how="use ll.GainCurve.from_frame, with respond as the outcome, and then .gain_at",
        ),
        lift=Step("the cumulative lift", "gain / depth * 100", "index", slips=mistakes),
    )


def _build_money_share_key(curves: DonorCurves, depth: float = 0.35) -> Working:
    mistakes: dict[str, Formula] = {
        "That is the share of the gifts, not of the money.": "curve.gain_at(depth)",
        "That counts gifts, and ranks by chance. Count the money, with by_value.": (
            lambda depth: curves.by_probability.gain_at(depth)
        ),
        "That is only the share beyond random mailing. Count all of it.": (
            "curve.value_gain_at(depth) - depth"
        ),
        "That divides by the depth, as a lift does. The question asks for the share itself.": (
            "curve.value_gain_at(depth) / depth"
        ),
    }
    return Working(
        0.005,
        curve=_build_value_curve_input(curves),
        depth=Given(
            "the depth",
            depth,
            "share",
            instead={f"{percent}%": percent / 100 for percent in (40, 65, 3.5)},
        ),
        lift=Step("the lift", "curve.lift_at(depth)", "index"),
        rate=Step("the response rate of those mailed", "curve.response_rate_at(depth)", "share"),
        raised=Step(
            "the money raised", "curve.value_line.interpolate_y(depth * curve.customers)", "count"
        ),
        share=Step(
            "the share of the money",
            "curve.value_gain_at(depth)",
            "share",
            slips=mistakes,
            how="give the depth to .value_gain_at, which counts money where .gain_at counts gifts",
        ),
    )


def _build_budget_profit_key(curves: DonorCurves, budget: float = 2_000) -> Working:
    probability_campaign = Campaign(curves.by_probability, cost=_LETTER_COST_INPUT.value)
    return Working(
        30,
        curve=_build_value_curve_input(curves),
        budget=Given("the budget", budget, "count"),
        cost=_LETTER_COST_INPUT,
        letters=Step(
            "the number of letters",
            "budget / cost",
            "count",
        ),
        gifts=Step("the number of gifts", "curve.line.interpolate_y(letters)", "count"),
        raised=Step(
            "the money raised",
            "curve.value_line.interpolate_y(letters)",
            "count",
            slips={
                "That mails at random. Write to the best donors first.": (
                    "curve.value_line.interpolate_y(curve.customers) * letters / curve.customers"
                ),
                "That gives every giver the average gift. These donors give more.": (
                    "curve.value_line.interpolate_y(curve.customers) * gifts / curve.buyers"
                ),
            },
            how='multiply .value_gain_at, at the depth of those letters, by donors["gift"].sum(). '
            "Or go straight to the profit with a campaign's .best(budget=...)",
            shown=_format_money_raised,
        ),
        profit=Step(
            "the profit",
            "raised - budget",
            "count",
            slips={
                "That is the money raised. Take off the letters.": "raised",
                "That mails 2,000 donors. The budget is in guilders.": (
                    "curve.value_line.interpolate_y(budget) - cost * budget"
                ),
                "That takes off the letters twice. A plan's profit already allows for them.": (
                    "raised - 2 * budget"
                ),
                "That pays for the givers' letters only. Every letter costs money.": (
                    "raised - gifts * cost"
                ),
                "That is the money raised when ranking by chance. Use by_value, and take off the "
                "letters.": lambda budget: (
                    (probability_campaign.best(budget=budget).profit or 0) + budget
                ),
                "That is the peak of the curve, which costs more than the budget. Give .best the "
                "budget.": lambda curve, cost: Campaign(curve, cost=cost).best().profit,
                "That is the peak when ranking by chance. Use by_value, and give .best the "
                "budget.": lambda: probability_campaign.best().profit,
                "That mails every donor. Give .best the budget.": (
                    "curve.value_line.interpolate_y(curve.customers) - cost * curve.customers"
                ),
            },
        ),
    )


def _format_money_raised(curve: GainCurve, letters: float) -> str:
    """Format the arithmetic of the step `raised`. The parameters are formula symbols."""
    share = curve.value_gain_at(letters / curve.customers)
    total = datasets.charity()["gift"].sum()
    return f"{format_value(share, 'share')} × {format_value(total, 'count')}"


QUESTIONS = [
    Question(
        "expected-gift",
        "A donor has a 15% chance of giving, and usually gives 60 guilders. A letter costs 4. What "
        "is the **expected profit** from writing to them, in guilders?",
        _build_expected_profit_key,
        why="An unlikely donor can be well worth a letter.",
        code="answer = 0.15 * 60 - 4",
    ),
    Question(
        "simple-score",
        "Rank `donors` by the single column `propresp`, with no model. What is the **cumulative "
        "lift** at a depth of 30%?",
        _build_single_column_lift_key,
        why="One well-chosen column does most of the work of a model.",
        code='answer = ll.GainCurve.from_frame(donors, "respond", "propresp").lift_at(0.3)',
    ),
    Question(
        "money-share",
        "Ranked by expected gift (`by_value`), what **share of the money** do the best 35% of "
        "donors give?",
        _build_money_share_key,
        why="About a third of the letters bring most of the money.",
        code="answer = by_value.value_gain_at(0.35)",
    ),
    Question(
        "budget",
        "The charity has 2,000 guilders for letters, at 4 each. What is the most **profit** that "
        "the test shows from these donors, in guilders?",
        _build_budget_profit_key,
        why="With only 500 letters, it matters greatly who gets them.",
        code="answer = ll.Campaign(by_value, cost=4).best(budget=2_000).profit",
    ),
    Question(
        "spot-the-leak",
        "You are predicting who will take out a loan after a sales call. Which column must you "
        "leave out?",
        lambda _: Choice(
            "c",
            {
                "Whether they took out a loan last year": "That may predict well, and it is known "
                "before the call.",
                "Their age": "That is known before the call.",
                "How long the call lasted": "",
            },
        ),
        why="Interested customers talk for longer, but you learn that only by calling them.",
        code='answer = "c"',
        hints=["Which would you not yet know on the day you choose whom to call?"],
    ),
    Question(
        "explain",
        "A company's file holds only last year's mailing, which went to its most recent customers. "
        "It wants a forecast for its whole database. What do you warn it about?",
        lambda _: Open(),
        why="The file is not a random sample of the database. Its response rate will be too high "
        "for the rest, and it says nothing about customers who were never mailed. The forecast "
        "holds only for customers like those in the file; for the others, send a small random "
        "test.",
        hints=["Which two assumptions carry a test over to a database?"],
    ),
]
