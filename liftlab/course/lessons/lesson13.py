"""Questions of lesson 13: cut-offs."""

from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.formula_graph import Given, Step
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.calc.curves.cut_offs import CutOffs
from liftlab.course.formulas.nodes import NodesBySymbol
from liftlab.datasets.wine import wine_club

_MAILING_COST = 3
_MARGIN = 25


def load_data() -> CutOffs:
    members = wine_club()
    return CutOffs.from_scores(members["buyer"], members["chance"])


def _build_confusion_nodes(cut_offs: CutOffs, cut_off: float) -> NodesBySymbol:
    matrix = cut_offs.confusion_at(cut_off)
    return {
        "hits": Given("the buyers who are mailed", matrix.true_positives, "count"),
        "wasted": Given("the non-buyers who are mailed", matrix.false_positives, "count"),
        "missed": Given("the buyers who are not mailed", matrix.false_negatives, "count"),
        "spared": Given("the non-buyers who are not mailed", matrix.true_negatives, "count"),
        "mailed": Step("the number of members mailed", "hits + wasted", "count"),
        "buyers": Step("the number of all buyers", "hits + missed", "count"),
        "others": Step("the number of all non-buyers", "wasted + spared", "count"),
        "members": Step("the number of all members", "buyers + others", "count"),
    }


def _build_precision_key(cut_offs: CutOffs, cut_off: float = 0.2) -> Working:
    mistakes = {"That is recall. Precision divides by the members who are mailed.": "hits / buyers"}
    answer_step = Step("the precision", "hits / mailed", "share", slips=mistakes)
    return Working(0.002, **_build_confusion_nodes(cut_offs, cut_off), precision=answer_step)


def _build_accuracy_key(cut_offs: CutOffs, cut_off: float = 0.2) -> Working:
    mistakes = {"Leaving a non-buyer alone is a right call too.": "hits"}
    return Working(
        0.002,
        **_build_confusion_nodes(cut_offs, cut_off),
        right=Step("the number of right calls", "hits + spared", "count", slips=mistakes),
        accuracy=Step("the accuracy", "right / members", "share"),
    )


def _build_false_positive_rate_key(cut_offs: CutOffs) -> Working:
    mistakes = {
        "That divides by the members mailed. Divide by all the non-buyers.": "wasted / mailed",
        "That is the depth, which the gain chart uses. Count non-buyers only.": "mailed / members",
        "That is the point's height, its recall. Give how far across it lies.": "hits / buyers",
    }
    answer_step = Step("the false positive rate", "wasted / others", "share", slips=mistakes)
    return Working(0.001, **_build_confusion_nodes(cut_offs, 0.2), across=answer_step)


def _build_profit_key(cut_offs: CutOffs, cost: float = 4) -> Working:
    spend_mistakes = {
        "That pays for the wasted mailings only. Buyers were mailed too.": "wasted * cost"
    }
    old_matrix = cut_offs.confusion_at(_MAILING_COST / _MARGIN)
    profit_mistakes = {
        "That keeps the old cut-off. A dearer mailing has a higher break-even.": (
            f"{old_matrix.true_positives} * margin - {old_matrix.mailed} * cost"
        )
    }
    return Working(
        1,
        **_build_confusion_nodes(cut_offs, cost / _MARGIN),
        cost=Given("the cost of a mailing", cost, "money"),
        margin=Given("the margin on a sale", _MARGIN, "money"),
        earned=Step("the margin earned at the break-even cut-off", "hits * margin", "money"),
        spend=Step("the spend on mailings", "mailed * cost", "money", slips=spend_mistakes),
        profit=Step("the profit", "earned - spend", "money", slips=profit_mistakes),
    )


def _build_calibration_shortfall_key(_: CutOffs) -> Working:
    return Working(
        1,
        size=Given("the members in the bin", 1_500, "count"),
        predicted=Given("their mean predicted chance", 0.3, "share"),
        bought=Given("the buyers among them", 135, "count"),
        promised=Step("the number of buyers that the model promised", "size * predicted", "count"),
        shortfall=Step("the shortfall in buyers", "promised - bought", "count"),
    )


def build_worked_examples(cut_offs: CutOffs) -> list[Working]:
    return [
        _build_precision_key(cut_offs, 0.5),
        _build_accuracy_key(cut_offs, 0.5),
        _build_profit_key(cut_offs, _MAILING_COST),
    ]


_CONFUSION_MATRIX_CODE = "at_20 = cut_offs.confusion_at(0.20)\n"

QUESTIONS = [
    Question(
        "precision",
        "The club mails every member whose `chance` is 20% or more. Get the confusion matrix from "
        "`cut_offs`. What is the **precision**?",
        _build_precision_key,
        why="Precision is the response rate of those mailed. It is well above the cut-off, which "
        "only the weakest of them sit at.",
        code=_CONFUSION_MATRIX_CODE + "answer = at_20.precision",
    ),
    Question(
        "accuracy",
        "What is the **accuracy** at that cut-off of 20%?",
        _build_accuracy_key,
        why="That is less accurate than mailing no one, and yet it earns $4,226.",
        code=_CONFUSION_MATRIX_CODE + "answer = at_20.accuracy",
    ),
    Question(
        "roc-point",
        "How far across the ROC chart does the cut-off of 20% lie? Give its **false positive "
        "rate**.",
        _build_false_positive_rate_key,
        why="It is a little less than the depth, because the buyers are left out of both counts.",
        code=_CONFUSION_MATRIX_CODE + "answer = at_20.false_positive_rate",
    ),
    Question(
        "dearer",
        "A mailing now costs $4, and the margin is still $25. Move the cut-off on `chance` to the "
        "new break-even rate. What **profit** does it earn on the 10,000 members?",
        _build_profit_key,
        why="Break-even rises to 16%, so fewer members are worth mailing.",
        code="dearer = cut_offs.confusion_at(4 / 25)\n"
        "answer = 25 * dearer.true_positives - 4 * dearer.mailed",
    ),
    Question(
        "promised",
        "In another club's calibration table, a bin has 1,500 members and a predicted chance of "
        "30%. Of these members, 135 bought. **How many fewer buyers** is that than the model "
        "promised?",
        _build_calibration_shortfall_key,
        why="Chances add up to expected buyers. The bin responded at 9%, far short of 30%.",
        code="answer = 1_500 * 0.30 - 135",
    ),
    Question(
        "halved",
        "By mistake, someone halves every member's `chance`. What changes?",
        lambda _: Choice(
            "c",
            {
                "The AUC": "AUC depends on the order of the members alone. Has that changed?",
                "Who is in the best 20% of the list": "Does halving let anyone overtake another?",
                "Who is at or above break-even": "",
                "Nothing": "Think of a member whose chance was 20%. Are they still mailed?",
            },
        ),
        why="The order stays, and with it the gain chart and the ROC curve. But a member now needs "
        "a true chance of 24% to reach the cut-off of 12%.",
        code='halved = ll.CutOffs.from_scores(members["buyer"], members["chance"] / 2)\n'
        'answer = "c" if halved.depth_at(0.12) < cut_offs.depth_at(0.12) else "d"',
        hints=["Which of these use the score's size, and which only its order?"],
    ),
    Question(
        "explain",
        "The club's director objects: “Your cut-off is right only 80% of the time, and the "
        "software's is right 92% of the time.” Reply in two or three sentences, with figures.",
        lambda _: Open(),
        why="Mailing no one is also right 92% of the time, because so few members buy. Accuracy "
        "counts both mistakes alike, but a wasted mailing costs $3 and a missed buyer $22. Our "
        "cut-off earns $5,446 on the test, and the software's earns $351.",
        hints=["How accurate is mailing no one? What does each kind of mistake cost?"],
    ),
]
