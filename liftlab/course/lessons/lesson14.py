"""Questions of lesson 14: from orders to customers."""

from typing import NamedTuple

import pandas as pd

from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.formula_graph import Given, Step
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.calc.curves.gain import GainCurve
from liftlab.calc.models.amounts import AmountModel
from liftlab.calc.models.orders import customers_from_orders
from liftlab.calc.models.scoring import ScoringModel
from liftlab.calc.models.splitting import split
from liftlab.datasets.tea_shop import orders


class ShopData(NamedTuple):
    """The holdout's gain curves, and the customer tables named by their outcome period."""

    by_probability: GainCurve
    by_spend: GainCurve
    autumn: pd.DataFrame
    summer: pd.DataFrame
    half_year: pd.DataFrame


def load_data() -> ShopData:
    order_lines = orders()

    def build_customer_table(as_of: str, until: str) -> pd.DataFrame:
        return customers_from_orders(
            order_lines, "customer", "date", "amount", as_of=as_of, until=until, order="order"
        )

    autumn = build_customer_table("2025-09-30", "2025-12-31")
    autumn["average_order"] = autumn["monetary"] / autumn["frequency"]
    train, holdout = split(autumn, "bought")
    response_model = ScoringModel.from_frame(train, "bought", ["recency", "frequency"])
    buyers = train[train["bought"] == 1]
    amount_model = AmountModel.from_frame(buyers, "spent", ["average_order", "frequency"])
    probability = response_model.score(holdout)
    expected_spend = probability * amount_model.score(holdout)
    bought = holdout["bought"]
    return ShopData(
        by_probability=GainCurve.from_scores(bought, probability, value=holdout["spent"]),
        by_spend=GainCurve.from_scores(bought, expected_spend, value=holdout["spent"]),
        autumn=autumn,
        summer=build_customer_table("2025-06-30", "2025-09-30"),
        half_year=build_customer_table("2025-06-30", "2025-12-31"),
    )


def _build_recency_key(_: ShopData) -> Working:
    return Working(
        0.1,
        july=Given("the days left in July after the order", 31 - 22, "count"),
        august=Given("the days in August", 31, "count"),
        september=Given("the days in September", 30, "count"),
        recency=Step(
            "the recency",
            "july + august + september",
            "count",
            slips={
                "That counts from the refund. A refund is not an order.": "august - 5 + september",
                "That counts from the first order. Use the latest.": (
                    "21 + 30 + 31 + 30 + 31 + august + september"
                ),
                "That counts the day of the order too. An order on the as-of date has a recency "
                "of 0.": "july + august + september + 1",
                "That uses October's order, which you could not have known of.": "14",
                "That counts to the end of the year. Stop at the as-of date.": (
                    "july + august + september + 92"
                ),
            },
        ),
    )


def _build_average_order_key(_: ShopData) -> Working:
    return Working(
        0.05,
        march=Given("March's order", 44, "money"),
        lines=Given("July's two lines together", 30 + 26, "money"),
        refund=Given("the refund", 26, "money"),
        october=Given("October's order", 85, "money"),
        frequency=Given("the frequency", 2, "count"),
        monetary=Step(
            "the monetary value",
            "march + lines - refund",
            "money",
            slips={
                "That includes October's order, which comes after the as-of date.": (
                    "march + lines - refund + october"
                )
            },
        ),
        average=Step(
            "the average order",
            "monetary / frequency",
            "money",
            slips={
                f"That divides by {divisor}. An order counts once, and only up to the as-of date. "
                "A refund is not an order.": f"monetary / {divisor}"
                for divisor in (3, 4)
            },
        ),
    )


def _build_summer_rate_key(shop: ShopData) -> Working:
    return Working(
        0.0015,
        table=Given("the customers as of 30 June", shop.summer),
        everyone=Given("all the customers of both years", 12_000, "count"),
        known=Step(
            "the number of customers",
            lambda table: len(table),
            "count",
            how="call ll.customers_from_orders with the new as_of and until, and count its rows",
        ),
        buyers=Step(
            "the number of buyers",
            lambda table: int(table["bought"].sum()),
            "count",
            how="add up the column bought",
        ),
        rate=Step(
            "the response rate",
            "buyers / known",
            "share",
            slips={
                "That is the lesson's table. Move both as_of and until back a quarter.": (
                    lambda: shop.autumn["bought"].mean()
                ),
                "That outcome runs to 31 December. Move until back too.": (
                    lambda: shop.half_year["bought"].mean()
                ),
            },
        ),
    )


def _build_expected_profit_key(_: ShopData) -> Working:
    return Working(
        0.005,
        chance=Given("the chance of buying", 0.08, "share"),
        amount=Given("the amount if they buy", 150, "money"),
        kept=Given("the share of sales that the shop keeps", 0.4, "share"),
        cost=Given("the cost of a catalogue", 2, "money"),
        spend=Step(
            "the expected spend",
            "chance * amount",
            "money",
            slips={"That assumes they buy.": "amount"},
        ),
        margin=Step("the expected margin", "kept * spend", "money"),
        profit=Step(
            "the expected profit",
            "margin - cost",
            "money",
            slips={"The catalogue is paid for whether or not they buy.": "margin - chance * cost"},
        ),
    )


def _build_money_share_key(shop: ShopData, depth: float = 0.3) -> Working:
    return Working(
        0.005,
        curve=Given(
            "the curve by_spend",
            shop.by_spend,
            instead={"the curve by_chance": shop.by_probability},
        ),
        depth=Given("the depth", depth, "share"),
        share=Step(
            "the share of the money",
            "curve.value_gain_at(depth)",
            "share",
            slips={
                "That is the share of the buyers. Count money.": "curve.gain_at(depth)",
                "That is what random mailing would find.": "depth",
            },
            how="set the slider to that depth and count money, or use .value_gain_at",
        ),
    )


def build_worked_examples(shop: ShopData) -> list[Working]:
    return [_build_money_share_key(shop, 0.2)]


QUESTIONS = [
    Question(
        "recency",
        "A customer's rows, all in 2025: $44 on 10 March; one order of two lines, $30 and $26, on "
        "22 July; a refund of $26 on 5 August; $85 on 14 October. As of 30 September, what is "
        "their **recency**, in days?",
        _build_recency_key,
        why="The last order that you could have known of was on 22 July. A refund is not an order.",
        code="answer = 9 + 31 + 30",
    ),
    Question(
        "average-order",
        "As of the same day, what is that customer's **average order**: monetary ÷ frequency?",
        _build_average_order_key,
        why="Two orders came to $74 after the refund. October belongs to the outcome.",
        code="answer = (44 + 30 + 26 - 26) / 2",
    ),
    Question(
        "summer",
        "Go back a quarter. From `orders`, build the customers as of 30 June 2025, with the "
        "outcome up to 30 September. What is their **response rate**: the share who bought?",
        _build_summer_rate_key,
        why="One list of orders gives a table for any day, so you can check a model on another "
        "season.",
        code="summer = ll.customers_from_orders(\n"
        '    orders, "customer", "date", "amount", order="order",\n'
        '    as_of="2025-06-30", until="2025-09-30",\n'
        ")\n"
        'answer = summer["bought"].mean()',
    ),
    Question(
        "expected-profit",
        "A customer has an 8% chance of buying, and would spend $150. The shop keeps 40% of "
        "sales, and a catalogue costs $2. What is the **expected profit** on this customer?",
        _build_expected_profit_key,
        why="An unlikely buyer is worth a catalogue if the order would be large.",
        code="answer = 0.08 * 150 * 0.40 - 2",
    ),
    Question(
        "money-share",
        "Ranked by expected spend (`by_spend`), what **share of the money** do the best 30% of "
        "the holdout bring?",
        _build_money_share_key,
        why="They hold a much smaller share of the buyers. The ones left out place small orders.",
        code="answer = by_spend.value_gain_at(0.30)",
    ),
    Question(
        "spot-the-overlap",
        "You are predicting who orders from October to December. In January, a colleague offers "
        "you four more columns. Which one is **safe** to use?",
        lambda _: Choice(
            "b",
            {
                "Total spent in 2025": "That total includes October to December.",
                "Refunds received up to 30 September": "",
                "Loyalty tier, as it stands today": "Autumn's orders may have raised the tier.",
                "Whether September's order was ever refunded": "The order was in September, but "
                "the refund may have come in October.",
            },
        ),
        why="Only that column could have been filled in on 30 September.",
        code='answer = "b"',
        hints=[
            "For each column, ask: could I have written it down on the evening of 30 September?"
        ],
    ),
    Question(
        "explain",
        "An analyst takes recency from today's database, and shows that it picks out last "
        "quarter's buyers almost perfectly. The owner wants to budget on that. Reply in two or "
        "three sentences.",
        lambda _: Open(),
        why="Last quarter's buyers look recent because they bought last quarter, so the chart only "
        "repeats the outcome. Work out recency as of the day before that quarter began. On our "
        "orders the best 20% then hold 47% of the buyers, not 97%, and that is the figure to "
        "budget on.",
        hints=["What made those customers recent? What did the as-of slider show at 0 and at 92?"],
    ),
]
