"""A three-question homework, and a builder of its graded files, for the tests of the reports."""

from dataclasses import dataclass

import pandas as pd

from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.formula_graph import Given, Step
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.grading.error_carried_forward import grade_answer_sequence
from liftlab.grading.records import (
    GradedFile,
    ManualEntry,
    Owner,
    Review,
    ScoredFile,
    ScoredHomework,
    WrittenAnswer,
    flag_for_review,
)
from liftlab.grading.submission import Submission
from liftlab.homework.assignment import Assignment
from liftlab.homework.variant_id import VariantId
from liftlab.validation.columns import mark_simulated

ANSWER_WITH_MARKUP = "I think <b>lift</b> & **gain**\ndiffer <script>x</script>"
_MARGIN_KEY = Working(
    0.01,
    price=Given("the price", 90, "money"),
    cost=Given("the cost", 50, "money"),
    margin=Step("the margin", "price - cost", "money"),
)
_QUESTIONS = [
    Question(
        "margin",
        "What is the **margin**?",
        lambda _: _MARGIN_KEY,
        "A sale leaves this much.",
        "answer = 90 - 50",
        points=2.5,
    ),
    Question("mail", "Mail?", lambda _: Choice("a", {"Yes": "", "No": "It pays."}), "It pays."),
    Question("memo", "Say why.", lambda _: Open(), "Because margin beats cost.", points=4),
]


@dataclass
class _ShopData:
    table: pd.DataFrame
    brief: str = "Our own shop."


def make_graded_file(
    margin,
    choice,
    memo,
    *,
    memo_points=None,
    memo_comment="",
    review_reason="",
    student="ab1",
    is_simulated=False,
):
    """Grade three answers. The first two are correct as 40.0 and "a"."""
    table = mark_simulated(pd.DataFrame({"customers": [1200], "buyers": [34]}), is_simulated)
    assignment = Assignment("shop", lambda _: _ShopData(table), _QUESTIONS)
    answers = {"margin": margin, "mail": choice, "memo": memo}
    submission = Submission(assignment, VariantId("shop", student, ""), answers, {}, [], [], [])
    homework = ScoredHomework(
        submission, *grade_answer_sequence(submission.answer_keys, [margin, choice, memo])
    )
    written_answers = {}
    if memo:
        entry = ManualEntry(comment=memo_comment)
        written_answers[3] = WrittenAnswer(memo, _QUESTIONS[2].points, "", entry, memo_points)
    return GradedFile(
        scored=ScoredFile(f"{student}.ipynb", "", typed_id=student, homework=homework),
        owner=Owner(),
        findings=(flag_for_review(review_reason),) if review_reason else (),
        exclusion_reason="",
        written_answers=written_answers,
        review=Review("", ManualEntry()),
        max_points=assignment.points,
    )


def get_section_annotations(page):
    return [span.text for span in page.select("h3 span")]
