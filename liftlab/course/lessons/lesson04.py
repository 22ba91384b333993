"""Questions of lesson 4: building a gain chart."""

import numpy as np
import pandas as pd

from liftlab import datasets
from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.formula_graph import Formula, Given, Step
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.calc.curves.gain import GainCurve


def load_data() -> GainCurve:
    return GainCurve.from_frame(datasets.thirty_rows(), "buyer", "score")


def build_worked_examples(curve: GainCurve) -> list[Working]:
    auc_example = Working(0.005, auc=Given("the AUC", curve.auc, "share"))
    gain_examples = [_build_gain_at_row_key(curve, row) for row in (12, 7, 5, 15)]
    return [*gain_examples, auc_example]


def _build_gain_at_row_key(curve: GainCurve, row: int) -> Working:
    return Working(
        0.005,
        curve=Given("the ranked table", curve),
        row=Given("row", row, "row"),
        customers=Given("all the customers", curve.customers, "count"),
        all_buyers=Given("all the buyers", curve.buyers, "count"),
        depth=Step("the depth", "row / customers", "share"),
        lift=Step("the lift", "curve.lift_at(depth)", "index"),
        buyers=Step(
            "the number of buyers found",
            "curve.buyers_at(row / curve.customers)",
            "count",
            slips={
                "That takes the number of rows as a percentage. The depth is the rows mailed ÷ "
                "all the rows.": "curve.buyers_at(row / 100)",
                "That counts every customer mailed. Count only those who bought.": "row",
                "That counts those mailed who did not buy.": "row - curve.buyers_at(depth)",
                "That is the depth, which is also the gain of random mailing. Count the buyers in "
                "these rows.": "depth * all_buyers",
                "That counts every buyer. Count only those in the rows mailed.": "all_buyers",
            },
            how="count the ones in the column buyer, down to that row, or use the first slider",
        ),
        gain=Step(
            "the cumulative gain",
            "buyers / all_buyers",
            "share",
            slips={
                "That is the response rate. Gain divides by all the buyers.": "buyers / row",
                "That divides by all 30 rows. Divide by the 15 buyers.": "buyers / customers",
                "That is only the gain beyond random mailing. Count all of it.": (
                    "buyers / all_buyers - depth"
                ),
            },
        ),
    )


def _build_gain_column_key(_: GainCurve) -> Working:
    table = pd.DataFrame(
        {"score": [35, 90, 10, 55, 70, 20, 45, 80], "buyer": [0, 1, 0, 1, 0, 1, 0, 1]}
    )
    ranked_outcomes = table.sort_values("score", ascending=False)["buyer"]
    ranked_scores = table["score"][ranked_outcomes.index]
    sort_order_mistakes: dict[str, Formula] = {
        "Those rows are still in their first order. Sort by score first.": (
            lambda: table["buyer"].cumsum().to_numpy()
        ),
        "That is sorted worst first. Add ascending=False.": (
            lambda: ranked_outcomes[::-1].cumsum().to_numpy()
        ),
        "That is sorted by who bought, which no one knows beforehand. Sort by score.": (
            lambda: ranked_outcomes.sort_values(ascending=False).cumsum().to_numpy()
        ),
        "Those are back in the table's first order. Give them best score first.": (
            lambda: ranked_outcomes.cumsum().sort_index().to_numpy()
        ),
        "That takes each row alone. Keep a running total with .cumsum().": "bought",
    }
    return Working(
        0.005,
        bought=Given("the table small", ranked_outcomes.to_numpy()),
        customers=Given("all the customers", len(table), "count"),
        mailed=Given("the number of customers mailed", np.arange(1, len(table) + 1), "count"),
        depths=Step("the depth", "mailed / customers", "share"),
        all_buyers=Given("all its buyers", ranked_outcomes.sum(), "count"),
        cum_buyers=Step(
            "the running total of buyers",
            "bought.cumsum()",
            "count",
            slips=sort_order_mistakes,
            how='rank with small.sort_values("score", ascending=False), then use .cumsum() on the '
            "column buyer",
        ),
        gains=Step(
            "the cumulative gain",
            "cum_buyers / all_buyers",
            "share",
            slips={
                "That divides by the lesson's 15 buyers. This table has its own.": (
                    "cum_buyers / 15"
                ),
                "That is the response rate. Gain divides by all the buyers.": "cum_buyers / mailed",
                "Those are running totals in the first order. Sort by score, and divide by all "
                "the buyers.": lambda: table["buyer"].cumsum().to_numpy(),
                "That adds up the scores. They only set the order: add up the buyers.": (
                    lambda: (ranked_scores.cumsum() / ranked_scores.sum()).to_numpy()
                ),
            },
        ),
    )


def _build_tie_key(_: GainCurve) -> Working:
    return Working(
        0.4,
        top=Given("the size of the top group", 100, "count"),
        top_buyers=Given("the top group's buyers", 30, "count"),
        tied=Given("the size of the tie", 200, "count"),
        tie_buyers=Given("the tie's buyers", 40, "count"),
        mailed=Given("the number of customers mailed", 150, "count"),
        both=Step("the size of both groups", "top + tied", "count"),
        both_buyers=Step("the buyers of both groups", "top_buyers + tie_buyers", "count"),
        into_tie=Step("the number mailed from the tie", "mailed - top", "count"),
        part=Step("the share of the tie mailed", "into_tie / tied", "share"),
        from_tie=Step(
            "the number of buyers from the tie",
            "part * tie_buyers",
            "count",
            slips={
                "That leaves out the 50 tied customers whom you mail.": "0",
                "That counts the whole tie. You mail only a part of it.": "tie_buyers",
                "That uses the top group's rate for the tied customers too.": (
                    "into_tie * top_buyers / top"
                ),
                "That takes half of the tie's buyers, or counts the tied customers mailed. What "
                "share of the tie do you mail?": "tie_buyers / 2",
            },
        ),
        tie_gain=Step("the gain", "(top_buyers + from_tie) / both_buyers", "share"),
        expected=Step(
            "the number of buyers expected",
            "top_buyers + from_tie",
            "count",
            slips={
                "That is the tie's part alone. Add the best 100.": "from_tie",
                "That mails at random from both groups. The best 100 all come first.": (
                    "mailed * both_buyers / both"
                ),
                "That averages the two groups' rates. You mail more of one than of the other.": (
                    "mailed * (top_buyers / top + tie_buyers / tied) / 2"
                ),
                "That is the gain. The question asks for a number of buyers.": (
                    "100 * (top_buyers + from_tie) / both_buyers"
                ),
            },
        ),
    )


def _build_perfect_model_key(_: GainCurve) -> Working:
    return Working(
        0.005,
        rate=Given(
            "the response rate",
            0.08,
            "share",
            instead={
                "the lesson's rate of 50%": 0.5,
                "the slider's 10%": 0.1,
                "BookBinders' rate": 0.0904,
            },
        ),
        depth=Given("the depth", 0.02, "share"),
        in_hundred=Step("the number of buyers among 100 customers", "rate * 100", "count"),
        found=Step(
            "the number of buyers found",
            "depth * 100",
            "count",
            how="everyone whom a perfect model mails buys, so count how many of the 100 it mails",
        ),
        gain=Step(
            "the cumulative gain",
            "found / in_hundred",
            "share",
            slips={
                "Everyone mailed buys, but gain is a share of all the buyers. Even a perfect "
                "model cannot fit 8% of the list into 2% of it.": "1",
                "That is upside down. The buyers found go above the line.": "rate / depth",
                "That is random mailing.": "depth",
                "That has those mailed respond at the list's rate. With a perfect model, they all "
                "buy.": "depth * rate",
                "That is the lift. The question asks for the gain.": "1 / rate",
                "That takes one share from the other. Gain is the buyers found ÷ all the buyers.": (
                    "rate - depth"
                ),
            },
        ),
    )


def _build_auc_key(_: GainCurve) -> Working:
    buyer_scores = [9, 5]
    non_buyer_scores = [7, 5, 2]
    curve = GainCurve.from_scores([1, 1, 0, 0, 0], buyer_scores + non_buyer_scores)
    return Working(
        0.005,
        leads=Given("the five scores", np.subtract.outer(buyer_scores, non_buyer_scores)),
        all_buyers=Given("the number of buyers", len(buyer_scores), "count"),
        non_buyers=Given("the number of non-buyers", len(non_buyer_scores), "count"),
        five=Step("the number of customers", "all_buyers + non_buyers", "count"),
        area=Given("the area under the gain curve", curve.area, "share"),
        pairs=Step(
            "the number of pairs",
            "all_buyers * non_buyers",
            "count",
            slips={
                "That divides by the customers. Divide by the pairs of one buyer and one "
                "non-buyer.": "five",
                "That pairs everyone with everyone. A pair is one buyer and one non-buyer.": (
                    "five * (five - 1) / 2"
                ),
            },
        ),
        wins=Step(
            "the number of pairs that the buyer wins",
            "(leads > 0).sum()",
            "count",
            slips={"That counts the pairs that the non-buyer wins.": "(leads < 0).sum()"},
            how="list every pair, and count those in which the buyer's score is higher",
        ),
        ties=Step(
            "the number of tied pairs",
            "(leads == 0).sum()",
            "count",
            how="count those with equal scores",
        ),
        points=Step(
            "the buyers' points",
            "wins + ties / 2",
            "plain",
            slips={
                "That counts the tie as a loss. It is worth half.": "wins",
                "That counts the tie as a win. It is worth half.": "wins + ties",
            },
        ),
        auc=Step(
            "the AUC",
            "points / pairs",
            "share",
            slips={
                "That leaves the tied pair out. It is one of the pairs, and is worth half.": (
                    "wins / (pairs - ties)"
                ),
                "That is the AUC of a perfect model. Does the buyer win every pair?": "1",
                "That is the AUC of a random model. Compare each buyer with each non-buyer.": "0.5",
            },
        ),
    )


QUESTIONS = [
    Question(
        "row-18",
        "Go back to the lesson's table `rows`. You mail the best 18 of its 30 customers. "
        "What is the **cumulative gain**?",
        lambda curve: _build_gain_at_row_key(curve, 18),
        why="The best 18 rows hold 14 of the 15 buyers.",
        code="answer = curve.gain_at(18 / 30)",
    ),
    Question(
        "small-column",
        "The table `small` holds eight made-up customers, in no order. Rank them, best score "
        "first, and work out the **cumulative gain** after each. Give the whole column.",
        _build_gain_column_key,
        why="Sort, keep a running total of buyers, and divide by all the buyers.",
        code='ranked = small.sort_values("score", ascending=False)\n'
        'answer = ranked["buyer"].cumsum() / ranked["buyer"].sum()',
    ),
    Question(
        "tie",
        "The best 100 customers of a list hold 30 buyers. The next 200 all have the same score, "
        "and hold 40 buyers. You mail 150 customers. How many **buyers** do you expect?",
        _build_tie_key,
        why="You mail a quarter of the tie, so you expect a quarter of its 40 buyers. Those 10 and "
        "the best customers' 30 happen to make 40 too.",
        code="answer = 30 + 40 * 50 / 200",
    ),
    Question(
        "perfect",
        "A list responds at 8%. What is the **cumulative gain** of a perfect model at a depth "
        "of 2%?",
        _build_perfect_model_key,
        why="Every customer mailed buys, and they are 2 of every 8 buyers.",
        code="answer = 0.02 / 0.08",
    ),
    Question(
        "auc",
        "Two buyers have scores of 9 and 5. Three non-buyers have scores of 7, 5 and 2. What is "
        "the **AUC**?",
        _build_auc_key,
        why="Of the six pairs, the buyer wins four and ties one: an AUC of 0.75.",
        code="answer = (4 + 0.5) / 6",
    ),
    Question(
        "rescale",
        "To make scores friendlier, IT multiplies each by 1,000 and adds 300. What happens to the "
        "gain chart?",
        lambda _: Choice(
            "c",
            {
                "It rises": "Does anyone change places in the ranking?",
                "It is no longer valid, as the scores are not probabilities": "A gain chart never "
                "uses the size of a score.",
                "Nothing": "",
            },
        ),
        why="The order of the customers is the same, and the chart uses nothing else.",
        code='answer = "c"',
        hints=["What does the chart take from the scores?"],
    ),
    Question(
        "explain",
        "An analyst's file has all the buyers at the top. The analyst gives everyone the same "
        "score, mails “the first 10%”, and reports a superb gain. What went wrong, and what should "
        "the chart look like?",
        lambda _: Open(),
        why="With one score for all, the whole list is a single tie, and the order of the file "
        "broke it. That order came from the outcome, which no one knows before mailing. Any 10% of "
        "a tie should get 10% of its buyers, so the true chart is the diagonal.",
        hints=["What decided who was in the first 10%?"],
    ),
]
