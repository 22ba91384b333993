"""One student's feedback page: the points, and a worked solution for each missed question."""

import re
from collections.abc import Iterator

from liftlab.assessment.answer_keys import AnswerKey, Choice, GradeResult, Open
from liftlab.assessment.answers import Answer
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.formats import format_quantity
from liftlab.grading.records import GradedFile, ScoredHomework
from liftlab.grading.reports.html_page import (
    format_points,
    render_element,
    render_labeled_paragraph,
    render_list,
    render_markdown,
    render_page,
    render_scrollable,
    render_section,
    replace_unprintable,
)
from liftlab.homework.answer_sheet import AnswerSheet, format_answer
from liftlab.tables import show
from liftlab.validation.columns import is_simulated

_STATUS_LABELS = {
    "right": "Correct.",
    "wrong": "Not correct.",
    "unreadable": "Could not be marked.",
    "not attempted": "Not attempted.",
    "written": "Your instructor has yet to mark this.",
}


def render_feedback(file: GradedFile) -> str:
    """Render the page. For a file without graded answers, it has only the instructor's review."""
    fragments = list(_render_overview(file))
    homework = file.scored.homework
    if not homework:
        base_name = file.scored.name.rpartition("/")[2]
        return render_page(f"About {base_name}", fragments)

    sheet: AnswerSheet = homework.submission.answer_sheet
    fragments += [render_element("p", note) for note in homework.submission.notes]
    fragments += [
        render_element("h2", "Your numbers"),
        render_markdown(sheet.case.brief),
        render_scrollable(show(sheet.case.table).to_html()),
        render_element("h2", "Your answers"),
    ]
    for number, earned_points in enumerate(file.question_points, 1):
        fragments.append(_render_question(file, homework, number, earned_points))
    return render_page(format_homework_title(sheet, file.owner.sender_id), fragments)


def format_homework_title(sheet: AnswerSheet, sender_id: str = "") -> str:
    """Return a homework's title. `sender_id` names a sender who used another id's numbers."""
    sender = f"{sender_id}, on the numbers for " if sender_id else ""
    suffix = " (simulated numbers)" if is_simulated(sheet.case.table) else ""
    return f"Homework {sheet.name} for {sender}{sheet.variant.display_name}{suffix}"


def strip_markdown(markdown: str) -> str:
    """Remove the bold and inline code markers from `markdown`."""
    return re.sub(r"\*\*|`", "", markdown)


def _render_overview(file: GradedFile) -> Iterator[str]:
    is_overridden = file.review.score_override is not None
    if file.scored.homework or is_overridden:
        yield render_element("h2", _format_score(file))
    if file.needs_review:
        yield render_element("p", "This file is held for your instructor to look at:")
        yield render_list(file.review_reasons)
    if is_overridden:
        yield render_element("p", "Your instructor set the score.")
    if file.review.entry.comment:
        yield render_element("p", f"Your instructor says: {file.review.entry.comment}")


def _format_score(file: GradedFile) -> str:
    text = f"Score: {format_points(file.provisional_score)}"
    if file.max_points:
        text += f" of {format_points(file.max_points)}"
    if file.ungraded_answers and file.review.score_override is None:
        pending = format_quantity(len(file.ungraded_answers), "written answer")
        text += f" so far, with {pending} still to be marked"
    if file.needs_review:
        text += ", to be confirmed"
    return text


def _render_question(
    file: GradedFile, homework: ScoredHomework, number: int, earned_points: float | None
) -> str:
    question: Question = homework.questions[number - 1]
    key = homework.submission.answer_keys[number - 1]
    result: GradeResult = homework.grade_results[number - 1]

    fragments = [render_markdown(question.prompt)]
    if isinstance(key, Choice):
        options = zip(key.letters, key.options, strict=False)
        fragments.append(
            render_list(f"{letter}. {strip_markdown(option)}" for letter, option in options)
        )
    fragments += _render_answers(homework, question, key)
    fragments.append(_render_outcome(file, homework, number))
    if isinstance(key, Open):
        if question.why and earned_points is not None:
            label = render_labeled_paragraph("A model answer:")
            fragments.append(label + render_markdown(question.why))
    elif result.status != "right" or number in homework.carried_from:
        fragments += _render_solution(question, key, result)

    noun = "point" if question.points == 1 else "points"
    available = f"{format_points(question.points)} {noun}"
    if earned_points is None:
        return render_section(f"Question {number}", f"{available}, not yet marked", fragments)
    annotation = f"{format_points(earned_points)} of {available}"
    css_class = "good" if earned_points >= question.points else "poor"
    return render_section(f"Question {number}", annotation, fragments, css_class)


def _render_answers(homework: ScoredHomework, question: Question, key: AnswerKey) -> Iterator[str]:
    submission = homework.submission
    answer = submission.answers.get(question.id)
    if answer is not None:
        yield _render_answer("Your answer:", answer, key)
    for variant, other_answer in submission.other_variant_answers.get(question.id, {}).items():
        yield _render_answer(f"Your answer for {variant.display_name}:", other_answer, key)


def _render_answer(label: str, answer: Answer, key: AnswerKey) -> str:
    text = format_answer(answer)
    if isinstance(key, Open):
        return render_labeled_paragraph(label) + render_element("blockquote", text.strip())
    return render_labeled_paragraph(label, replace_unprintable(text))


def _render_outcome(file: GradedFile, homework: ScoredHomework, number: int) -> str:
    written_answer = file.written_answers.get(number)
    if written_answer and written_answer.points is not None:
        return render_labeled_paragraph("Marked by your instructor.", written_answer.entry.comment)

    question: Question = homework.questions[number - 1]
    result: GradeResult = homework.grade_results[number - 1]
    has_own_answer = homework.submission.answers.get(question.id) is not None
    if number in homework.carried_from:
        label = "Point earned." if question.points == 1 else "Points earned."
    elif homework.submission.other_variant_answers.get(question.id) and not has_own_answer:
        label = "Not marked."
    else:
        label = _STATUS_LABELS[result.status]
    return render_labeled_paragraph(label, result.message)


def _render_solution(question: Question, key: AnswerKey, result: GradeResult) -> Iterator[str]:
    if isinstance(key, Working) and result.status == "wrong" and not result.mistake_message:
        yield render_element("p", _suggest_first_step(key))
    yield render_labeled_paragraph("Right answer:", str(key))
    yield render_markdown(question.why)
    if isinstance(key, Working):
        yield render_list(key.format_solution())
    if question.code:
        yield render_element("p", "In Python:") + render_element("pre", question.code)


def _suggest_first_step(key: Working) -> str:
    first_step_name = key.graph.nodes[key.step_symbols[0]].name
    return (
        f"Set your working beside the steps below, starting with {first_step_name}. "
        "The first figure that differs is where it went wrong."
    )
