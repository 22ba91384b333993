"""Questions of lesson 9: how sure are we."""

from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.formula_graph import Formula, Given, Step
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.calc.campaigns.campaign import Campaign
from liftlab.calc.uncertainty.intervals import (
    buyers_interval,
    customers_to_test,
    gain_interval,
    profit_interval,
)
from liftlab.course.case_studies import load_targeting_campaign
from liftlab.course.formulas import budgets
from liftlab.course.formulas.nodes import NodesBySymbol, build_answer_key


def load_data() -> Campaign:
    return load_targeting_campaign()


def build_worked_examples(campaign: Campaign) -> list[Working]:
    return [
        _build_gain_lower_bound_key(campaign, 0.2),
        _build_buyers_lower_bound_key(campaign, 40_000),
        _build_sample_size_key(campaign, 0.2, 0.05),
        _build_oversampling_key(0.95, 0.01),
    ]


def _build_gain_lower_bound_key(campaign: Campaign, depth: float) -> Working:
    mistakes = {
        "That is the rough formula, which is too hopeful at high gains. Use ll.gain_interval.": (
            "gain - 2 * error"
        ),
        "That takes off one standard error only. Use ll.gain_interval.": "gain - error",
        "That is the rough formula, with the test's customers in place of its buyers. Use "
        "ll.gain_interval.": "gain - 2 * sqrt(gain * (1 - gain) / curve.customers)",
    }
    return Working(
        0.005,
        curve=Given("the test's gain curve", campaign.curve),
        depth=Given("the depth", depth, "share"),
        gain=Step("the estimate itself", "curve.gain_at(depth)", "share"),
        error=Step("the standard error", "sqrt(gain * (1 - gain) / curve.buyers)", "share"),
        gains=Step("the interval", lambda curve, depth: gain_interval(curve, depth)),
        gain_high=Step("the high end", "gains.high", "share"),
        gain_width=Step("the interval's width", "gains.high - gains.low", "share"),
        gain_drop=Step("the distance down to the low end", "gain - gains.low", "share"),
        gain_low=Step(
            "the low end of the gain",
            "gains.low",
            "share",
            slips=mistakes,
            how="ll.gain_interval(curve, depth) gives both ends. Add .low for the first",
        ),
    )


def _build_buyers_lower_bound_key(campaign: Campaign, mailings: int) -> Working:
    gain_bounds = gain_interval(campaign.curve, mailings / campaign.customers)
    alternative_levels = {f"a confidence of {percent}%": percent / 100 for percent in (80, 90, 99)}
    mistakes: dict[str, Formula] = {
        "That is the forecast itself, which you would miss about half the time.": "buyers",
        "That allows for doubt about the gain, but not about the response rate. Use "
        "ll.buyers_interval.": lambda all_buyers: gain_bounds.low * all_buyers,
        "That is the rough formula, which leaves out the doubt about the response rate. Use "
        "ll.buyers_interval.": "(gain - 2 * sqrt(gain * (1 - gain) / test_buyers)) * all_buyers",
        "That applies the low end of the gain to the mailings. Use ll.buyers_interval.": (
            lambda: gain_bounds.low * mailings
        ),
    }
    nodes: NodesBySymbol = {
        **budgets.build_budget_nodes(budgets.build_database_nodes(campaign), mailings),
        "campaign": Given("the campaign", campaign),
        "level": Given("a confidence of 95%", 0.95, instead=alternative_levels),
        "ends": Step(
            "the interval",
            lambda campaign, mailings, level: buyers_interval(campaign, mailings, level),
        ),
        "high": Step("the high end", "ends.high", "count"),
        "width": Step("the interval's width", "ends.high - ends.low", "count"),
        "drop": Step("the distance down to the low end", "buyers - ends.low", "count"),
        "profit_low": Step(
            "the low end of the profit", lambda: profit_interval(campaign, mailings).low, "money"
        ),
        "low": Step(
            "the low end of the buyers",
            "ends.low",
            "count",
            slips=mistakes,
            how="ll.buyers_interval(campaign, mailings) gives both ends. Add .low for the first",
        ),
    }
    return build_answer_key("low", nodes, tolerance=50)


def _build_square_root_rule_key(_: Campaign) -> Working:
    return Working(
        100,
        tested=Given(
            "the size of the old test",
            3_000,
            "count",
            instead={"the lesson's test of 1,000": 1_000},
        ),
        old_points=Given("the old error in points", 6, "plain"),
        new_points=Given("the new error in points", 2, "plain"),
        narrower=Step("how many times narrower it must be", "old_points / new_points", "plain"),
        larger=Step(
            "how many times larger the test must be",
            "narrower ** 2",
            "plain",
            slips={
                "Three times the customers is not enough. Square the ratio.": "narrower",
                "Four times the customers only halves the interval.": "4",
                "That doubles the ratio. Square it: multiply it by itself.": "2 * narrower",
                "That takes the square root of the ratio. Square it instead.": "sqrt(narrower)",
                "That halves the interval twice, which is more than you need.": "16",
                "That quadruples the test, and then multiplies by the ratio. Square the ratio "
                "instead.": "4 * narrower",
                "That is a smaller test, which would be less precise.": "1 / narrower ** 2",
                "That divides by the ratio. More precision takes a larger test.": "1 / narrower",
            },
            how="half the width takes four times the customers, so square that ratio",
        ),
        added=Step("the number to add to the old test", "tested * (larger - 1)", "count"),
        new_test=Step("the size of the new test", "tested * larger", "count"),
    )


def _build_sample_size_key(campaign: Campaign, depth: float, margin_of_error: float) -> Working:
    mistakes = {
        "That is the rough formula, which counts buyers. The question asks for customers: use "
        "ll.customers_to_test.": "rough",
        "That is the rough formula. Use ll.customers_to_test.": "rough / curve.response_rate",
    }
    alternative_errors = {
        "twice the error": 2 * margin_of_error,
        "half the error": margin_of_error / 2,
        "an error of 30 points": 0.3,
    }
    return Working(
        300,
        curve=Given("the test's gain curve", campaign.curve),
        depth=Given("the depth", depth, "share"),
        within=Given(
            "the error that you accept", margin_of_error, "share", instead=alternative_errors
        ),
        gain=Step("the gain at that depth", "curve.gain_at(depth)", "share"),
        rough=Step("the rough formula's buyers", "4 * gain * (1 - gain) / within ** 2", "count"),
        their_buyers=Step(
            "the number of buyers in such a test", "to_test * curve.response_rate", "count"
        ),
        to_test=Step(
            "the number of customers to test",
            lambda curve, depth, within: customers_to_test(curve, depth, within),
            "count",
            slips=mistakes,
            how="use ll.customers_to_test, as in the lesson. Three points is within=0.03",
        ),
    )


def _build_oversampling_key(score: float, true_rate: float) -> Working:
    return Working(
        0.0006,
        score=Given("the score in the sample", score, "share"),
        true_rate=Given("the market's response rate", true_rate, "share"),
        stands_for=Step(
            "the number that each non-buyer stands for",
            "(1 - true_rate) / true_rate",
            "plain",
            slips={
                "That weighs each non-buyer by the market's customers per buyer. Use its "
                "non-buyers per buyer.": "1 / true_rate",
                "That swaps the sample's rate and the market's.": "true_rate / (1 - true_rate)",
            },
        ),
        bought=Step("the buyers among 100 with that score", "100 * score", "count"),
        others=Step(
            "the non-buyers beside them in the market", "(100 - bought) * stands_for", "count"
        ),
        chance=Step(
            "the real chance of buying",
            "bought / (bought + others)",
            "share",
            slips={
                "That is the score in the sample, where buyers were far too common.": "score",
                "That scales the buyers down, but still divides by the old total.": (
                    "score * true_rate / 0.5"
                ),
                "That multiplies the score by the market's rate. Scale up the non-buyers, and "
                "work out the rate afresh.": "score * true_rate",
                "That takes the gap between the two rates from the score. Scale up the non-buyers, "
                "and work out the rate afresh.": "score - (0.5 - true_rate)",
                "That divides by the non-buyers alone. A chance divides by everyone.": (
                    "bought / others"
                ),
            },
        ),
    )


QUESTIONS = [
    Question(
        "gain-low",
        "Use `ll.gain_interval` on `curve`. What is the **low end** of the 95% interval for the "
        "gain at a depth of 50%?",
        lambda campaign: _build_gain_lower_bound_key(campaign, 0.5),
        why="Even the low end is well above the 50% of random mailing.",
        code="answer = ll.gain_interval(curve, 0.5).low",
    ),
    Question(
        "promise",
        "You will mail the best 100,000, and want to promise a number of **buyers** that you are "
        "very likely to beat. Give the low end of the 95% interval.",
        lambda campaign: _build_buyers_lower_bound_key(campaign, 100_000),
        why="The forecast is 8,000, but a careful promise is far lower.",
        code="answer = ll.buyers_interval(campaign, 100_000).low",
    ),
    Question(
        "square-root",
        "A test of 3,000 customers measures a gain to within 6 points. How many **customers** "
        "would measure it to within 2 points?",
        _build_square_root_rule_key,
        why="Three times the precision takes nine times the customers.",
        code="answer = 3_000 * (6 / 2) ** 2",
    ),
    Question(
        "test-size",
        "Expecting a curve like `curve`, how many **customers** must you test to know the gain at "
        "a depth of 40% to within 3 points?",
        lambda campaign: _build_sample_size_key(campaign, 0.4, 0.03),
        why="Precision is dear. Ask whether a rougher figure would change your decision.",
        code="answer = ll.customers_to_test(curve, depth=0.4, within=0.03)",
    ),
    Question(
        "oversampled",
        "A model was trained on half buyers and half non-buyers. In the market, 2% buy. It gives "
        "a customer a score of 80%. What is their real **chance of buying**?",
        lambda _: _build_oversampling_key(0.8, 0.02),
        why="Of 100 such customers, 80 bought, and each of the other 20 stands for 49.",
        code="answer = ll.correct_probabilities(0.8, sample_rate=0.5, true_rate=0.02)",
    ),
    Question(
        "too-close",
        "A new model beats the old by 3 points of gain, with a 95% interval from −2 to 8. What "
        "does that show?",
        lambda _: Choice(
            "c",
            {
                "The new model is better": "Is 0 inside the interval?",
                "The two are equally good": "A lead of 8 points is inside the interval too.",
                "This test cannot tell which is better": "",
            },
        ),
        why="The data fit a small loss and a large win. A larger test would settle it.",
        code='answer = "c"',
        hints=["Which true differences does the interval leave open?"],
    ),
    Question(
        "explain",
        "Your director says: “Just give me one number for the profit.” Give a short reply that is "
        "both useful and honest, for the best plan of this lesson.",
        lambda _: Open(),
        why="Plan on a little under $60,000. The test had only 50 buyers, so anything from about "
        "$16,000 to $114,000 would not surprise me, but a loss is unlikely. If the range matters "
        "for your decision, a test four times as large would halve it.",
        hints=["Give a figure, a range, and what would narrow it."],
    ),
]
