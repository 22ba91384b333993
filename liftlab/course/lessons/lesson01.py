"""Questions of lesson 1: lift."""

import pandas as pd

from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.formula_graph import Given, Step
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.course.case_studies import load_bookbinders_curve
from liftlab.course.formulas import deciles
from liftlab.course.formulas.lookups import build_table_lookup_step
from liftlab.course.formulas.nodes import build_answer_key, rename_nodes

TablesByModel = dict[str, pd.DataFrame]


def load_data() -> TablesByModel:
    return {model: load_bookbinders_curve(model).table() for model in ("recency", "monetary")}


def build_worked_examples(tables: TablesByModel) -> list[Working]:
    nodes = deciles.build_cumulative_nodes(_build_recency_table_input(tables), 2)
    return [build_answer_key(symbol, nodes) for symbol in ("overall", "cum_rate", "cum_lift")]


def _build_recency_table_input(tables: TablesByModel) -> Given:
    alternatives = {"the table by money spent": tables["monetary"]}
    return Given("the recency table", tables["recency"], instead=alternatives)


def _build_read_lift_key(tables: TablesByModel) -> Working:
    return Working(
        1,
        table=_build_recency_table_input(tables),
        decile=Given("decile", 8, "row"),
        own_rate=build_table_lookup_step("the decile's response rate", "response_rate", "share"),
        own_gain=build_table_lookup_step("the decile's gain", "gain", "share"),
        cum_rate=build_table_lookup_step(
            "the cumulative response rate", "cum_response_rate", "share"
        ),
        cum_gain=build_table_lookup_step("the cumulative gain", "cum_gain", "share"),
        cum_share=build_table_lookup_step("the share of customers mailed", "cum_share", "share"),
        own_buyers=build_table_lookup_step("the decile's number of buyers", "buyers", "count"),
        eighth=Step("the cumulative lift in the eighth row", "table.cum_lift.iloc[7]", "index"),
        own_lift=build_table_lookup_step("the decile's own lift", "lift", "index"),
    )


def _build_lift_column_key(tables: TablesByModel) -> Working:
    table = Given("the table by money spent", tables["monetary"])
    return build_answer_key("lifts", deciles.build_column_nodes(table), tolerance=1)


def _build_pooled_rate_key(tables: TablesByModel) -> Working:
    total_hint = "add up the rows of deciles 7 to 10"
    return Working(
        0.0005,
        **deciles.build_total_nodes(_build_recency_table_input(tables)),
        first=Given(
            "the rows from decile 7",
            7,
            instead={"the rows from decile 8": 8, "the rows from decile 5": 5},
        ),
        last=Given("those down to decile 10", 10, instead={"the rows down to decile 9 only": 9}),
        lost=deciles.build_column_total_step(
            "the number of buyers skipped", "buyers", total_hint, "last", "first"
        ),
        skipped=deciles.build_column_total_step(
            "the number of customers skipped", "customers", total_hint, "last", "first"
        ),
        skipped_rate=Step(
            "the response rate of those skipped",
            "lost / skipped",
            "share",
            slips={
                deciles.UNWEIGHTED_MEAN_MESSAGE: (
                    lambda table, first: deciles.compute_response_rates(table).loc[first:].mean()
                ),
                f"That adds four rates. {deciles.POOLING_ADVICE}": (
                    lambda table, first: deciles.compute_response_rates(table).loc[first:].sum()
                ),
                "That averages the cumulative rates, which include the deciles above. Use the "
                "four deciles' own counts.": "table.cum_response_rate.loc[first:].mean()",
                "That is their share of all buyers. A rate divides by customers.": (
                    "lost / all_buyers"
                ),
                "That is their share of all customers. A rate is buyers over customers.": (
                    "skipped / all_customers"
                ),
                "That is the rate of the deciles that you mail. The question asks about those "
                "you skip.": "(all_buyers - lost) / (all_customers - skipped)",
                "That divides by those who did not buy. Divide by all of their customers.": (
                    "lost / (skipped - lost)"
                ),
                "That is their lift. The question asks for their response rate.": (
                    "lost / skipped / overall"
                ),
                "That is the first of the four deciles alone. Pool all four.": (
                    "table.response_rate[first]"
                ),
            },
        ),
    )


def _build_cumulative_lift_key(_: TablesByModel) -> Working:
    table = pd.DataFrame({"customers": [600, 1700, 900], "buyers": [90, 136, 54]}, index=[1, 2, 3])
    nodes = deciles.build_cumulative_nodes(Given("the counts in the question", table), 2)
    top_three_rate = table["buyers"].sum() / table["customers"].sum()
    alternatives = {"the rate of the top three deciles": top_three_rate}
    nodes["overall"] = Given("the overall response rate", 0.04, "share", instead=alternatives)
    nodes = rename_nodes(
        nodes,
        all_buyers="the buyers of all three deciles",
        all_customers="the customers of all three deciles",
        cum_gain="the share of those three deciles' buyers",
        cum_share="the share of those three deciles' customers",
    )
    return build_answer_key("cum_lift", nodes, tolerance=1)


def _build_lift_to_rate_key(tables: TablesByModel) -> Working:
    alternatives = {"the art book's top lift": tables["recency"]["lift"][1]}
    return Working(
        0.0005,
        overall=Given("the overall response rate", 0.03, "share"),
        top_lift=Given("the top decile's lift", 240, "index", instead=alternatives),
        times=Step(
            "the lift as a multiple",
            "top_lift / 100",
            "plain",
            slips={
                "A lift of 240 is 2.4 times the average, not 240% on top of it.": (
                    "top_lift / 100 + 1"
                ),
                "That is only the part above the average. Add the average back.": (
                    "top_lift / 100 - 1"
                ),
            },
        ),
        top_rate=Step(
            "the top decile's response rate",
            "overall * times",
            "share",
            slips={
                "That divides by the lift. A lift above 100 raises the rate.": "overall / times",
                "That adds the lift as points of a per cent. Lift multiplies the rate.": (
                    "overall + times / 100"
                ),
                "That is the top decile's share of the buyers, if it holds a tenth of the list. "
                "Its response rate starts from the overall rate.": "times / 10",
            },
        ),
    )


_OVERALL_RATE_CODE = 'overall = money["buyers"].sum() / money["customers"].sum()\n'

QUESTIONS = [
    Question(
        "read-lift",
        "Scroll up to the table “Lift by recency decile”. "
        "What is the **lift** of decile 8, taken alone?",
        _build_read_lift_key,
        why="Decile 8 responds at about seven tenths of the average rate.",
        code='answer = curve.table().loc[8, "lift"]',
    ),
    Question(
        "lift-column",
        "Now use the table `money`, which ranks the same customers by the money they have spent. "
        "Work out the **lift** of every decile. Give the whole column as your answer.",
        _build_lift_column_key,
        why="Past spending picks out a good top decile, and then says rather little.",
        code=_OVERALL_RATE_CODE + 'answer = 100 * money["buyers"] / money["customers"] / overall',
    ),
    Question(
        "pooled-rate",
        "Back in the recency table `deciles`, suppose that you skip deciles 7 to 10. What is the "
        "**response rate** of those four deciles taken together? Give two decimals of a per cent.",
        _build_pooled_rate_key,
        why="They hold 1,176 buyers among 22,596 customers.",
        code="skipped = deciles.tail(4)  # the last four rows\n"
        'answer = skipped["buyers"].sum() / skipped["customers"].sum()',
    ),
    Question(
        "cum-lift",
        "Here is another company's list. Its top three deciles hold 600, 1,700 and 900 customers, "
        "of whom 90, 136 and 54 buy. Its whole list responds at 4%. What is the "
        "**cumulative lift** down to decile 2?",
        _build_cumulative_lift_key,
        why="Deciles 1 and 2 together respond at 226 / 2,300, or 9.83%, against 4%.",
        code="answer = 100 * (90 + 136) / (600 + 1700) / 0.04",
    ),
    Question(
        "lift-to-rate",
        "A cookery book is expected to sell to 3% of the whole list. The top decile has a lift of "
        "240. What **response rate** do you expect in that decile?",
        _build_lift_to_rate_key,
        why="A lift of 240 means 2.4 times the overall rate.",
        code="answer = 0.03 * 240 / 100",
    ),
    Question(
        "rent-a-list",
        "You can mail the top decile of one of two lists, at the same size and cost. List A "
        "responds at 2% overall, and its top decile has a lift of 400. List B responds at 9%, and "
        "its top decile has a lift of 150. Which mailing brings more buyers?",
        lambda _: Choice(
            "b",
            {
                "List A": "A has the higher lift, but lift is relative. Turn each into a rate.",
                "List B": "",
                "They are the same": "Multiply each list's overall rate by its lift, and compare.",
            },
        ),
        why="A's top decile responds at 8%, and B's at 13.5%. Lifts compare only within one list.",
        code='answer = "b"  # A: 0.02 * 4.0 = 0.08. B: 0.09 * 1.5 = 0.135.',
        hints=["Work out the response rate of each top decile."],
    ),
    Question(
        "explain",
        "Your manager asks what “a cumulative lift of 147 at decile 4” means. Answer in two "
        "sentences, with no jargon. Write between the triple quotes.",
        lambda _: Open(),
        why="If we mail the 42% of customers who bought most recently, they will buy at about one "
        "and a half times the rate of the whole list: 13.3% against 9.0%. So the same postage "
        "brings 47% more buyers than mailing at random.",
        hints=["Say who is mailed, and what their response is compared with."],
    ),
]
