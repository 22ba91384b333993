"""Questions of lesson 3: comparing models."""

from dataclasses import replace

import pandas as pd

from liftlab import datasets
from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.formula_graph import Formula, Given, Step
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.calc.curves.gain import GainCurve
from liftlab.course.case_studies import load_bookbinders_curve
from liftlab.course.formulas.lookups import build_gain_step

CurvesByModel = dict[str, GainCurve]


def load_data() -> CurvesByModel:
    return {model: load_bookbinders_curve(model) for model in ("recency", "frequency", "monetary")}


def build_worked_examples(curves: CurvesByModel) -> list[Working]:
    return [
        Working(
            0.005,
            depth=Given("the depth", depth, "share"),
            curve=Given(f"{model}'s curve", curve),
            gain=build_gain_step(f"{model}'s gain"),
        )
        for depth in (0.3, 0.2, 0.1)
        for model, curve in curves.items()
    ]


def _build_curve_input(curves: CurvesByModel, model: str) -> Given:
    """Build `model`'s curve, with the other models and coarser slider bins as alternatives."""
    alternatives = {f"{name}'s curve": curve for name, curve in curves.items() if name != model}
    for bin_count in 2, 3, 4, 5:
        table = curves[model].table(bin_count)
        binned_curve = GainCurve.from_counts(table["customers"], table["buyers"])
        alternatives[f"the slider with only {bin_count} bins"] = binned_curve
    return Given(f"{model}'s curve", curves[model], instead=alternatives)


def _build_ranking_curves(rows: pd.DataFrame, *columns: str) -> CurvesByModel:
    """Build a gain curve for each of `columns`, ranked descending and ascending."""
    return {
        f"the ranking by {column}, {best}est first": GainCurve.from_frame(
            rows, "buyer", column, best=best
        )
        for column in columns
        for best in ("high", "low")
    }


def _build_frequency_gain_key(curves: CurvesByModel) -> Working:
    return Working(
        0.0015,
        curve=_build_curve_input(curves, "frequency"),
        depth=Given(
            "the depth",
            0.45,
            "share",
            instead={f"{percent}%": percent / 100 for percent in (40, 50, 55, 4.5)},
        ),
        buyers=Step("the number of buyers found", "curve.buyers_at(depth)", "count"),
        gain=replace(
            build_gain_step("the cumulative gain"),
            how="set the slider's Depth, with 10 bins or more, or give the depth to .gain_at",
        ),
    )


def _build_more_buyers_key(curves: CurvesByModel) -> Working:
    gap_mistakes: dict[str, Formula] = {
        "That uses the gap in lift. Use the gap in gain.": "(gain - rival_gain) / depth",
        "That uses the gap in response rate. Use the gap in gain.": (
            "(gain - rival_gain) / depth * all_buyers / customers"
        ),
        "That compares decile 4 with decile 4. They end at different depths, so read both curves "
        "at the same depth.": lambda curve, rival: (
            curve.table(None)["cum_gain"][4] - rival.table(None)["cum_gain"][4]
        ),
    }
    return Working(
        5,
        curve=_build_curve_input(curves, "recency"),
        rival=_build_curve_input(curves, "monetary"),
        depth=Given("the depth", 0.4, "share"),
        customers=Given("the size of the list", curves["recency"].customers, "count"),
        all_buyers=Given("all the buyers", curves["recency"].buyers, "count"),
        mailed=Step("the number of customers mailed", "depth * customers", "count"),
        random_buyers=Step("what random mailing finds", "depth * all_buyers", "count"),
        gain=replace(build_gain_step("recency's gain"), how="give the depth to recency.gain_at"),
        rival_gain=replace(
            build_gain_step("monetary's gain", "rival"), how="give the depth to monetary.gain_at"
        ),
        buyers=Step("what recency finds", "gain * all_buyers", "count"),
        rival_buyers=Step("what monetary finds", "rival_gain * all_buyers", "count"),
        rival_extra=Step(
            "monetary's lead over random mailing", "rival_buyers - random_buyers", "count"
        ),
        lift_gap=Step("the gap in lift", "(gain - rival_gain) / depth * 100", "index"),
        gap=Step("the gap in gain", "gain - rival_gain", "share", slips=gap_mistakes),
        more=Step(
            "recency's lead in buyers",
            "gap * all_buyers",
            "count",
            slips={
                "That multiplies by the depth as well. The gains already allow for it.": (
                    "gap * all_buyers * depth"
                ),
                "That is the gap in gain. Multiply it by all the buyers.": "100 * gap",
                "That compares recency with random mailing, not with monetary.": (
                    "buyers - random_buyers"
                ),
                "That applies the gap to the customers mailed. Gain is a share of all the "
                "buyers.": "gap * mailed",
            },
        ),
    )


def _build_art_gain_key(_: CurvesByModel) -> Working:
    alternatives = _build_ranking_curves(datasets.bookbinders(), "art", "last", "purch", "total")
    art_curve = alternatives.pop("the ranking by art, highest first")
    alternatives["the table later"] = GainCurve.from_frame(
        datasets.bookbinders_later(), "buyer", "art"
    )
    reversed_curve = alternatives.pop("the ranking by art, lowest first")
    gain_step = build_gain_step("the cumulative gain")
    mistakes: dict[str, Formula] = {
        'That puts those with the fewest art books first. Leave out best="low".': (
            lambda depth: reversed_curve.gain_at(depth)
        ),
        'That is the lift, with the fewest art books first. Leave out best="low", and read the '
        "gain.": lambda depth: reversed_curve.lift_at(depth) / 100,
    }
    return Working(
        0.005,
        curve=Given("the ranking by art", art_curve, instead=alternatives),
        depth=Given("the depth", 0.1, "share", instead={"1%": 0.01}),
        buyers=Step("the number of buyers found", "curve.buyers_at(depth)", "count"),
        gain=replace(
            gain_step,
            slips={**mistakes, **gain_step.slips},
            how="copy the lesson's from_frame line, change the score, and use .gain_at. Here high "
            "is best",
        ),
    )


def _build_later_lift_key(curves: CurvesByModel) -> Working:
    alternatives = _build_ranking_curves(datasets.bookbinders_later(), "purch", "last", "total")
    later_curve = alternatives.pop("the ranking by purch, highest first")
    alternatives |= {f"{model} in the first mailing": curve for model, curve in curves.items()}
    first_mailing_curve = curves["frequency"]
    mistakes: dict[str, Formula] = {
        "That is the first mailing. Use the table later.": lambda depth: (
            first_mailing_curve.lift_at(depth)
        ),
        "That is a gain from the first mailing. Use the table later, and find the lift.": (
            lambda depth: 100 * first_mailing_curve.gain_at(depth)
        ),
        "That compares with the first mailing's response rate. The later one has its own.": (
            lambda rate: 100 * rate / first_mailing_curve.response_rate
        ),
        "That is only how far the lift is above average. An index counts the first 100 too.": (
            "gain / depth * 100 - 100"
        ),
    }
    return Working(
        1,
        curve=Given("the later mailing's ranking by purch", later_curve, instead=alternatives),
        depth=Given("the depth", 0.3, "share", instead={"3%": 0.03}),
        buyers=Step("the number of buyers found", "curve.buyers_at(depth)", "count"),
        rate=Step("the response rate of those mailed", "curve.response_rate_at(depth)", "share"),
        gain=replace(
            build_gain_step("the cumulative gain"),
            how="build a curve from later with from_frame, and use .gain_at",
        ),
        lift=Step("the cumulative lift", "gain / depth * 100", "index", slips=mistakes),
    )


QUESTIONS = [
    Question(
        "frequency-gain",
        "Use the slider or the curve `frequency`. What is the **cumulative gain** of frequency at "
        "a depth of 45%?",
        _build_frequency_gain_key,
        why="Frequency lies between recency and monetary at this depth.",
        code="answer = frequency.gain_at(0.45)",
    ),
    Question(
        "more-buyers",
        "You can afford to mail 40% of the list, which holds 4,522 buyers in all. How many "
        "**more buyers** does `recency` find than `monetary`?",
        _build_more_buyers_key,
        why="The gap between two gains, times all the buyers, is a number of buyers.",
        code="answer = (recency.gain_at(0.4) - monetary.gain_at(0.4)) * 4522",
    ),
    Question(
        "art",
        "In the simulated table `customers`, the column `art` counts the art books that each "
        "customer has bought. Rank by it, most first. What is the **cumulative gain** at 10%?",
        _build_art_gain_key,
        why="For an art book, past art purchases beat recency at the top of the list.",
        code='answer = ll.GainCurve.from_frame(customers, outcome="buyer", score="art")'
        ".gain_at(0.1)",
    ),
    Question(
        "later-frequency",
        "In the simulated table `later`, rank by frequency (the column `purch`). What is the "
        "**cumulative lift** at a depth of 30%?",
        _build_later_lift_key,
        why="Frequency has kept its power: the rise from 154 is chance. One model can fade while "
        "another holds.",
        code='answer = ll.GainCurve.from_frame(later, outcome="buyer", score="purch").lift_at(0.3)',
    ),
    Question(
        "crossing",
        "Model A finds 35% of the buyers at a depth of 10%, and 70% at 50%. Model B finds 25% at "
        "10%, and 85% at 50%. Your budget covers 10% of the list. Which do you use?",
        lambda _: Choice(
            "a",
            {
                "Model A": "",
                "Model B": "B is ahead at 50%, but you will never mail that deep.",
                "Either, since the curves cross": "They differ at the one depth that you will use.",
            },
        ),
        why="When curves cross, the better model is the one that is higher at your depth.",
        code='answer = "a"',
        hints=["Only one depth matters here."],
    ),
    Question(
        "explain",
        "A colleague shows a gain chart from a mailing three years ago, and wants to reuse the "
        "model unchanged. What would you ask for first, and why?",
        lambda _: Open(),
        why="I would ask for a small test mailing to a random sample of today's customers, and "
        "draw the gain chart again. Customers, products and rivals change, so both the overall "
        "rate and the power of the score may have fallen. The old chart cannot show that.",
        hints=["What happened to recency in the later mailing?"],
    ),
]
