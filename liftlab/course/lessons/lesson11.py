"""Questions of lesson 11: run a campaign."""

from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.formula_graph import Given, Step
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.calc.game.rules import Game

_MAILING_COST_INPUT = Given("the cost of a main mailing", 1, "money")
_TEST_COST_INPUT = Given("the cost of a test mailing", 2, "money")
_LOSS_NAMES_BY_SYMBOL = {
    "testing": "testing",
    "weaker": "a weaker model",
    "wrong_depth": "the wrong depth",
}


def load_data() -> Game:
    return Game("practice")


def build_worked_examples(game: Game) -> list[Working]:
    """Build the examples of the practice round, whose test finds 88 buyers, and the class game."""
    return [
        _build_break_even_key(game.margin),
        _build_test_profit_key(game.margin, 2_000, 88 / 2_000),
        _build_break_even_key(Game("class code").margin),
    ]


def _build_break_even_key(margin: float) -> Working:
    return Working(
        0.0005,
        margin=Given("the margin on a sale", margin, "money"),
        cost=_MAILING_COST_INPUT,
        test_cost=_TEST_COST_INPUT,
        break_even=Step(
            "the break-even rate",
            "cost / margin",
            "share",
            slips={
                "That is break-even for the test. The main mailing is cheaper.": (
                    "test_cost / margin"
                ),
                "That counts the mailing twice. Leave it out of the margin.": (
                    "cost / (margin - cost)"
                ),
                "That takes a test mailing off the margin. Leave mailings out of the margin.": (
                    "cost / (margin - test_cost)"
                ),
                "That uses the test's cost, and counts it twice. Use the main mailing's cost, and "
                "leave it out of the margin.": "test_cost / (margin - test_cost)",
                "That is upside down: it is the mailings that one sale pays for.": "margin / cost",
                "That is upside down, and uses the test's cost. The main mailing's cost goes "
                "above the line.": "margin / test_cost",
                "That adds the mailing to the margin. Divide by the margin alone.": (
                    "cost / (margin + cost)"
                ),
                "That adds the two costs. No one gets both mailings.": (
                    "(cost + test_cost) / margin"
                ),
                "That averages the two costs. Only the main mailing's counts here.": (
                    "(cost + test_cost) / 2 / margin"
                ),
            },
        ),
    )


def _build_test_profit_key(margin: float, test_size: int, response_rate: float) -> Working:
    return Working(
        1,
        margin=Given("the margin on a sale", margin, "money"),
        cost=_MAILING_COST_INPUT,
        test_cost=_TEST_COST_INPUT,
        tested=Given("the size of the test", test_size, "count"),
        rate=Given(
            "the response rate",
            response_rate,
            "share",
            instead={"a rate ten times as high": 10 * response_rate},
        ),
        break_even=Step("the break-even rate", "cost / margin", "share"),
        buyers=Step("the number of buyers", "tested * rate", "count"),
        earned=Step(
            "what the sales earn",
            "buyers * margin",
            "money",
            slips={
                "That is the cost alone. You keep the test's sales.": "0",
                "That pays for the buyers' mailings twice. Leave them out of the margin.": (
                    "buyers * (margin - test_cost)"
                ),
                "That takes a main mailing off the margin. Leave mailings out of the margin.": (
                    "buyers * (margin - cost)"
                ),
            },
        ),
        spend=Step(
            "what the test's mailings cost",
            "tested * test_cost",
            "money",
            slips={
                "That uses $1 a mailing. Test mailings cost $2.": "tested * cost",
                "That adds the two costs. A test mailing costs $2 in all.": (
                    "tested * (cost + test_cost)"
                ),
                "That pays for the buyers' mailings only. Every mailing costs money.": (
                    "buyers * test_cost"
                ),
                "That pays for the non-buyers' mailings only. Every mailing costs money.": (
                    "(tested - buyers) * test_cost"
                ),
            },
        ),
        profit=Step(
            "the test's profit",
            "earned - spend",
            "money",
            slips={
                "The size is right. Is it a profit or a loss?": "spend - earned",
                "Test mailings cost $2, not $1. Check the sign too: a loss is negative.": (
                    "tested * cost - earned"
                ),
                "That is the profit on one customer. Count the whole test.": (
                    "(earned - spend) / tested"
                ),
            },
        ),
    )


def _build_test_size_key(_: Game) -> Working:
    return Working(
        1,
        target_buyers=Given("the number of buyers wanted", 120, "count"),
        rate=Given("the response rate", 0.03, "share", instead={"30%": 0.3, "6%": 0.06}),
        tested=Step(
            "the size of the test",
            "target_buyers / rate",
            "count",
            slips={
                "That multiplies by the rate. Divide by it.": "target_buyers * rate",
                "That multiplies by 3. Divide by the rate, as a fraction.": (
                    "target_buyers * rate * 100"
                ),
                "That adds the rate on. The buyers are only a small share of those tested.": (
                    "target_buyers * (1 + rate)"
                ),
                "Those are the non-buyers alone. The buyers are tested too.": (
                    "target_buyers / rate - target_buyers"
                ),
                "That adds the buyers again. They are among those tested.": (
                    "target_buyers / rate + target_buyers"
                ),
                "That is the cost of the test. The question asks for customers.": (
                    "2 * target_buyers / rate"
                ),
                "That is the buyers in the whole market. Work back from the buyers that you "
                "want.": "100_000 * rate",
            },
        ),
    )


def _build_random_variation_key(_: Game) -> Working:
    return Working(
        1,
        best=Given("the best possible", 30_000, "money"),
        testing=Given("the loss from testing", 4_000, "money"),
        weaker=Given("the loss from a weaker model", 3_500, "money"),
        wrong_depth=Given("the loss from the wrong depth", 500, "money"),
        actual=Given("your profit", 20_800, "money"),
        shortfall=Step("the whole shortfall", "best - actual", "money"),
        losses=Step("the total of the three losses", "testing + weaker + wrong_depth", "money"),
        deserved=Step("what your decisions deserved", "best - losses", "money"),
        random_variation=Step(
            "the luck",
            "actual - deserved",
            "money",
            slips={
                "The size is right. Did you earn more or less than your plan deserved?": (
                    "deserved - actual"
                ),
                "That is the whole shortfall. Part of it came from your decisions.": "-shortfall",
                "That is what your decisions lost. Luck is the rest of the shortfall.": "-losses",
                "That adds the losses to the shortfall. They are a part of it.": (
                    "shortfall + losses"
                ),
                "That takes the losses from your profit. Take them from the best possible.": (
                    "actual - losses"
                ),
                **{
                    f"That leaves out the loss from {loss_name}. Check the sign too: bad luck is "
                    "negative.": f"deserved + {symbol} - actual"
                    for symbol, loss_name in _LOSS_NAMES_BY_SYMBOL.items()
                },
            },
        ),
    )


QUESTIONS = [
    Question(
        "break-even",
        "In one market, a sale earns $32. A mailing costs $1, or $2 in the test. What **response "
        "rate** must a group reach to be worth including in the main mailing?",
        lambda _: _build_break_even_key(32),
        why="One sale pays for 32 mailings.",
        code="answer = 1 / 32",
    ),
    Question(
        "test-cost",
        "In that market you test 5,000 customers, and 2.8% buy. What is the test's own **profit**? "
        "A loss is a negative number.",
        lambda _: _build_test_profit_key(32, 5_000, 0.028),
        why="That loss is most of the price of what the test teaches you.",
        code="answer = 5000 * 0.028 * 32 - 5000 * 2",
    ),
    Question(
        "test-size",
        "You want about 120 buyers for a model to learn from, and expect a response rate of 3%. "
        "How many **customers** must you test?",
        _build_test_size_key,
        why="A model learns from buyers, so the rarer they are, the larger the test must be.",
        code="answer = 120 / 0.03",
    ),
    Question(
        "luck",
        "A debrief says: best possible $30,000; given up by testing $4,000; weaker model $3,500; "
        "wrong depth $500; your profit $20,800. How much was **luck**? Bad luck is negative.",
        _build_random_variation_key,
        why="The decisions deserved $22,000 on average. Judge them by that.",
        code="answer = 20_800 - (30_000 - 4_000 - 3_500 - 500)",
    ),
    Question(
        "next-time",
        "A classmate's debrief says: given up by testing $26,000; weaker model $900; wrong depth "
        "$100. What should they change?",
        lambda _: Choice(
            "a",
            {
                "Test fewer customers": "",
                "Test more customers": "Their model is nearly perfect already. What did that cost?",
                "Mail deeper": "The depth cost them almost nothing.",
            },
        ),
        why="They paid $26,000 for knowledge that a much smaller test would mostly have given.",
        code='answer = "a"',
        hints=["Which loss is the largest?"],
    ),
    Question(
        "memo",
        "**The memo.** Write to your director about your own game, in five or six sentences. Say "
        "what you tested and why; which model and depth you chose; what you earned, beside mailing "
        "everyone; what the debrief blames; and what you would do differently.",
        lambda _: Open(),
        why="A good memo leads with the result beside mailing everyone. It justifies the test by "
        "the buyers it was meant to find, and the depth by break-even. It keeps decisions apart "
        "from luck, and proposes one change, aimed at the largest loss in the debrief, while "
        "noting that a smaller test would also mean a weaker model.",
        hints=["Lead with the result. Then give one sentence to each decision."],
    ),
]
