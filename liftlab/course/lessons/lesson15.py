"""Questions of lesson 15: which offer."""

from liftlab import datasets
from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.formula_graph import Given, Step
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.calc.models.offers.model import OfferModel
from liftlab.calc.models.offers.valuation import Valuation
from liftlab.calc.models.splitting import split
from liftlab.course.formulas.nodes import NodesBySymbol


def load_data() -> Valuation:
    """Fit the lesson's offer model, and evaluate it on the holdout."""
    train, holdout = split(datasets.offer_test(), "buyer")
    model = OfferModel.from_frame(
        train, "earned", ["orders", "visits"], offer="offer", control="no offer"
    )
    return model.value(holdout, {"catalogue": 2, "voucher": 1.5})


_GIFT_EFFECT_NODES: NodesBySymbol = {
    "treated": Given("the number sent the gift", 4_000, "count"),
    "treated_total": Given("all that the gift group earned", 26_000, "money"),
    "control": Given("the size of the control group", 1_000, "count"),
    "control_total": Given("all that the control group earned", 3_700, "money"),
    "treated_mean": Step("the gift group's average", "treated_total / treated", "money"),
    "control_mean": Step("the control group's average", "control_total / control", "money"),
    "effect": Step(
        "the effect",
        "treated_mean - control_mean",
        "money",
        slips={
            "The groups differ in size. Take each one's average first, and then subtract.": (
                "(treated_total - control_total) / treated"
            )
        },
    ),
}


def _build_extra_profit_key(_: Valuation) -> Working:
    return Working(
        1,
        **_GIFT_EFFECT_NODES,
        cost=Given("the cost of a gift", 1.9, "money"),
        customers=Given("the size of the list", 50_000, "count"),
        net=Step("the net effect", "effect - cost", "money"),
        profit=Step("the extra profit", "net * customers", "money"),
    )


def _build_lower_bound_key(_: Valuation) -> Working:
    return Working(
        0.015,  # Also accepts 2 standard errors in place of 1.96, as lesson 9 teaches.
        gap=Given("the difference", 0.45, "money"),
        error=Given("the standard error", 0.35, "money"),
        reach=Step("the interval's reach on each side", "1.96 * error", "money"),
        low=Step("the low end", "gap - reach", "money"),
    )


def _build_personalisation_key(valuation: Valuation) -> Working:
    new_costs = {"catalogue": 3, "voucher": 2.5}
    return Working(
        600,
        value=Given("the valuation", valuation),
        costs=Given(
            "the new costs", new_costs, instead={"the lesson's own costs": valuation.costs}
        ),
        personalised=Step(
            "the personalised net effect",
            lambda value, costs: value.assume(costs).table["net_effect"].iloc[0],
            "money",
            how="value the model on the holdout at the new costs, and read the first row",
        ),
        single=Step(
            "the best single offer's net effect",
            lambda value, costs: value.assume(costs).table["net_effect"].iloc[1:].max(),
            "money",
            how="take the highest net effect among the other rows",
        ),
        lead=Step("the lead for each customer", "personalised - single", "money"),
        customers=Given("the size of the list", 50_000, "count"),
        worth=Step("what personalising adds", "lead * customers", "money"),
    )


QUESTIONS = [
    Question(
        "effect",
        "In another test, 4,000 customers were sent a small gift, and earned the shop $26,000 in "
        "all. The 1,000 in the control group earned it $3,700. What is the gift's **effect**, in "
        "dollars a customer?",
        lambda _: Working(0.005, **_GIFT_EFFECT_NODES),
        why="Averages can be compared when the groups differ in size. Totals cannot.",
        code="answer = 26_000 / 4_000 - 3_700 / 1_000",
    ),
    Question(
        "for-all",
        "That gift costs $1.90 to send. How much **extra profit** should it bring, if it goes to "
        "all of a list of 50,000?",
        _build_extra_profit_key,
        why="The cost is paid for everyone, and only the effect is owed to the gift.",
        code="answer = (26_000 / 4_000 - 3_700 / 1_000 - 1.90) * 50_000",
    ),
    Question(
        "low-end",
        "In a third test, free delivery beat a discount by $0.45 a customer, with a standard error "
        "of $0.35. What is the **low end** of the 95% interval for that difference?",
        _build_lower_bound_key,
        why="The interval takes in 0, so this test cannot say which offer is better.",
        code="answer = 0.45 - 1.96 * 0.35",
    ),
    Question(
        "one-customer",
        "For one customer, the model puts the catalogue's effect at $1.90 and the voucher's at "
        "$1.20. A catalogue costs $2 and a voucher $1.50. What should she get?",
        lambda _: Choice(
            "d",
            {
                "The catalogue": "Its effect is the larger, but does it cover its cost?",
                "The voucher": "It is the cheaper, but does its effect cover its cost?",
                "Both": "The test gave no one both, so it cannot say what both would do.",
                "No offer": "",
            },
        ),
        why="The catalogue would lose 10 cents, and the voucher 30. No offer loses nothing.",
        code='answer = "d" if max(1.90 - 2, 1.20 - 1.50) < 0 else "a"',
        hints=["Take each offer's cost from its effect. What is the net effect of no offer?"],
    ),
    Question(
        "lead",
        "Postage rises: a catalogue now costs $3 and a voucher $2.50. Use `model` and `holdout`. "
        "On a list of 50,000, how many dollars does **personalising add** to the best single "
        "offer for all?",
        _build_personalisation_key,
        why="The fair rival is the best simple plan. Against no offer, the model would take the "
        "credit for what any voucher earns.",
        code='dearer = model.value(holdout, {"catalogue": 3, "voucher": 2.50})\n'
        "answer = dearer.difference.estimate * 50_000",
    ),
    Question(
        "same-rows",
        "A colleague wants to value the model on `train`, “since it has just as many rows”. What "
        "is wrong with that?",
        lambda _: Choice(
            "b",
            {
                "Nothing: the offers there were random too": "They were, but which rows did the "
                "model study when it made its choices?",
                "The luck that the model learnt would be counted as profit": "",
                "The value would come out too low": "The model picks whichever offer did best in "
                "those very rows. Which way does that push?",
                "It has no control group": "Both halves hold all three groups.",
            },
        ),
        why="The model picks the offers that did well in those rows, partly by luck. Only fresh "
        "rows can tell luck from effect.",
        code='answer = "b"',
        hints=["Think of sitting an exam whose answers you have seen."],
    ),
    Question(
        "explain",
        "A supplier offers to choose each customer's offer by region, for a fee. Both offers cost "
        "$2. Advise the director in two or three sentences, using the figures of `by_region`.",
        lambda _: Open(),
        why="On the holdout, choosing by region earns about 6 cents a customer more than the "
        "voucher for all, and the interval runs from 23 cents less to 34 more. That is no evidence "
        "of any gain, so do not pay for it. Choosing by orders and visits does clearly pay.",
        hints=["What is the best simple plan? Does the interval for the difference take in 0?"],
    ),
]
