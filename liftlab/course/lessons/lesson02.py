"""Questions of lesson 2: gains."""

from dataclasses import replace

from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.formula_graph import Given, Step
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.calc.curves.gain import GainCurve
from liftlab.course.case_studies import load_bookbinders_curve
from liftlab.course.formulas import deciles
from liftlab.course.formulas.lookups import (
    build_depth_step,
    build_gain_step,
    build_table_lookup_step,
)
from liftlab.course.formulas.nodes import build_answer_key

CurvesByModel = dict[str, GainCurve]


def load_data() -> CurvesByModel:
    return {model: load_bookbinders_curve(model) for model in ("recency", "monetary")}


def build_worked_examples(curves: CurvesByModel) -> list[Working]:
    curve = Given("the recency curve", curves["recency"])
    gain_examples = [
        Working(0, curve=curve, depth=Given("the depth", depth, "share"), gain=build_gain_step())
        for depth in (0.4, 0.3)
    ]
    target_gain = Given("the gain", 0.8, "share")
    lift_step = Step("the cumulative lift", "curve.lift_at(depth)", "index")
    return [
        *gain_examples,
        Working(0, curve=curve, depth=Given("the depth", 0.4, "share"), recency_lift=lift_step),
        Working(0, curve=curve, gain=target_gain, depth=build_depth_step()),
        _build_lift_from_gain_key(gain_examples[0].expected, 0.4),
    ]


def _build_read_gain_key(curves: CurvesByModel) -> Working:
    alternatives = {"the table by money spent": curves["monetary"].table()}
    return Working(
        0.0055,
        table=Given("the recency table", curves["recency"].table(), instead=alternatives),
        decile=Given("decile", 7, "row"),
        found=build_table_lookup_step("the number of buyers found", "cum_buyers", "count"),
        own_buyers=build_table_lookup_step("that decile's own buyers", "buyers", "count"),
        own_lift=build_table_lookup_step("that decile's own lift", "lift", "index"),
        lift_there=build_table_lookup_step("the cumulative lift", "cum_lift", "index"),
        tenths=Step("the share that random mailing finds in seven tenths", "decile / 10", "share"),
        of_list=Step(
            "the buyers found over all customers", "found / table.customers.sum()", "share"
        ),
        lead=Step(
            "the gain beyond random mailing", "(table.cum_gain - table.cum_share)[decile]", "share"
        ),
        cum_gain=build_table_lookup_step("the share of all buyers found", "cum_gain", "share"),
    )


def _build_gain_column_key(curves: CurvesByModel) -> Working:
    table = Given("the table by money spent", curves["monetary"].table())
    return build_answer_key("running_gains", deciles.build_column_nodes(table), tolerance=0.005)


def _build_lift_from_gain_key(gain: float, depth: float) -> Working:
    return Working(
        1,
        gain=Given("the gain", gain, "share"),
        depth=Given("the depth", depth, "share"),
        cum_lift=Step(
            "the cumulative lift",
            "gain / depth * 100",
            "index",
            slips={
                "That is upside down. The gain goes above the line.": "depth / gain * 100",
                "That is the gap between the two shares. Lift is their ratio.": (
                    "(gain - depth) * 100"
                ),
                "That adds the gap between the two shares to 100. Lift is their ratio.": (
                    "100 + (gain - depth) * 100"
                ),
                "That is how far the model is above random mailing. A lift of 100 is random, so "
                "take nothing away.": "(gain / depth - 1) * 100",
                "That compares the buyers missed with the customers skipped. Use those found "
                "and mailed.": "(1 - gain) / (1 - depth) * 100",
            },
        ),
    )


def _build_gain_from_lift_key(curves: CurvesByModel) -> Working:
    return Working(
        0.005,
        depth=Given("the depth", 0.25, "share"),
        cum_lift=Given("the cumulative lift", 180, "index"),
        recency=Step(
            "recency's gain at that depth", lambda depth: curves["recency"].gain_at(depth), "share"
        ),
        times=Step(
            "the lift as a multiple",
            "cum_lift / 100",
            "plain",
            slips={
                "That is only the gain beyond random mailing. Add the rest.": "cum_lift / 100 - 1",
                "A lift of 180 is 1.8 times random mailing, not 180% on top of it.": (
                    "cum_lift / 100 + 1"
                ),
            },
        ),
        gain=Step(
            "the cumulative gain",
            "depth * times",
            "share",
            slips={
                "That divides the depth by the lift. A better model finds more.": "depth / times",
                "That divides the lift by the depth. Multiply them to get the gain back.": (
                    "times / depth / 100"
                ),
            },
        ),
    )


def _build_depth_for_gain_key(curves: CurvesByModel) -> Working:
    alternatives = {"the recency curve": curves["recency"]}
    depth_step = build_depth_step("the share of customers to mail")
    return Working(
        0.005,
        curve=Given("money_curve", curves["monetary"], instead=alternatives),
        gain=Given("the share of buyers wanted", 0.6, "share"),
        mailed=Step(
            "the number of customers to mail", "curve.depth_for(gain) * curve.customers", "count"
        ),
        target_buyers=Step("the number of buyers wanted", "gain * curve.buyers", "count"),
        backwards=Step(
            "recency's gain at a depth of 60%",
            lambda gain: curves["recency"].gain_at(gain),
            "share",
        ),
        depth=replace(
            depth_step,
            how="read between two rows of your cumulative gain column, or use "
            "money_curve.depth_for(...), as the lesson did with curve",
        ),
    )


QUESTIONS = [
    Question(
        "read-gain",
        "Scroll up to the table “Gains by recency decile”. You mail down to decile 7. What "
        "**share of all buyers** do you find?",
        _build_read_gain_key,
        why="Deciles 1 to 7 hold 3,820 of the 4,522 buyers.",
        code='answer = curve.table().loc[7, "cum_gain"]',
    ),
    Question(
        "gain-column",
        "The table `money` ranks the same customers by the money they have spent. Work out the "
        "**cumulative gain** of every decile. Give the whole column.",
        _build_gain_column_key,
        why="The column climbs to 100%, but at any one depth it is below recency's.",
        code='answer = money["buyers"].cumsum() / money["buyers"].sum()',
    ),
    Question(
        "lift-from-gain",
        "A model finds 56% of the buyers in the best 35% of customers. What is its "
        "**cumulative lift** there?",
        lambda _: _build_lift_from_gain_key(0.56, 0.35),
        why="Cumulative lift is gain over depth, times 100.",
        code="answer = 100 * 0.56 / 0.35",
    ),
    Question(
        "gain-from-lift",
        "Another model has a cumulative lift of 180 at a depth of 25%. What is its "
        "**cumulative gain** there?",
        _build_gain_from_lift_key,
        why="The model finds 1.8 times the 25% that random mailing would find.",
        code="answer = 0.25 * 180 / 100",
    ),
    Question(
        "depth-for",
        "`money_curve` is the gain curve of `money`. What **share of the customers** must you mail "
        "to find 60% of the buyers?",
        _build_depth_for_gain_key,
        why="By money spent, it takes about half the list to find 60% of the buyers.",
        code="answer = money_curve.depth_for(0.6)",
    ),
    Question(
        "impossible",
        "A vendor claims a cumulative lift of 250 at a depth of 50%. What do you reply?",
        lambda _: Choice(
            "c",
            {
                "That is a strong model, so let us buy it": "First work out the gain it implies.",
                "It depends on our overall response rate": "Gain follows from "
                "lift and depth alone.",
                "That cannot be true": "",
            },
        ),
        why="It would mean finding 125% of the buyers. At a depth of 50%, lift cannot pass 200.",
        code='gain = 0.5 * 250 / 100\nanswer = "c" if gain > 1 else "a"',
        hints=["What share of the buyers would that be?"],
    ),
    Question(
        "explain",
        "As you mail deeper, cumulative gain rises while cumulative lift falls. Is mailing deeper "
        "better or worse? Explain in two or three sentences.",
        lambda _: Open(),
        why="Each further customer may buy, so the share of buyers found can only rise. But those "
        "customers respond less than the ones before them, which pulls the average rate, and so "
        "the lift, down. Gain measures reach and lift measures efficiency: only costs and margins "
        "can say where to stop.",
        hints=["Think about what the next thousand customers add to each measure."],
    ),
]
