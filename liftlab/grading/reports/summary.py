"""summary.html: the class's results on each question, and the notes for the instructor."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from liftlab.assessment.answer_keys import GradeResult, Open
from liftlab.formats import format_number, format_percent, format_quantity, format_share
from liftlab.grading.records import GradedFile, ScoredHomework
from liftlab.grading.reports.html_page import (
    format_points,
    render_element,
    render_figure,
    render_list,
    render_markdown,
    render_page,
    render_section,
)

if TYPE_CHECKING:
    from liftlab.charts.rendering.canvas import Canvas

SUMMARY_FILE = "summary.html"

# By status, the label of an answer that is not right and matches no known mistake.
_FALLBACK_LABELS = {
    "wrong": "(no known slip)",
    "unreadable": "(unreadable)",
    "not attempted": "(blank)",
}
_AXIS_HEADROOM = 1.1  # leaves space for the label above the tallest bar
_LABEL_OFFSET = 10  # above the bar
_TOTAL_LABEL_SIZE = 140  # divided by the bar count, the largest font size without overlap


def write_summary(
    files: Sequence[GradedFile], notes: Sequence[str], output_directory: Path
) -> None:
    (output_directory / SUMMARY_FILE).write_text(render_summary(files, notes), encoding="utf-8")


def render_summary(files: Sequence[GradedFile], notes: Sequence[str] = ()) -> str:
    """Render the page. Its statistics omit excluded, flagged and overridden files."""
    files_by_homework = defaultdict(list)
    overridden_count = 0
    for file in files:
        if file.review.score_override is not None:
            overridden_count += 1
        elif file.scored.homework and file.is_counted and not file.needs_review:
            files_by_homework[file.scored.homework.name].append(file)

    fragments: list[str] = []
    for name in sorted(files_by_homework):
        fragments += _render_homework(name, files_by_homework[name])
    if overridden_count:
        scores = format_quantity(overridden_count, "score")
        fragments.append(render_element("p", f"The figures leave out {scores} that you set."))
    if not fragments:
        fragments.append(render_element("p", "No homework has a score."))
    if notes:
        fragments += [render_element("h2", "Files to look at, and notes"), render_list(notes)]
    return render_page("Class summary", fragments)


def _render_homework(name: str, files: Sequence[GradedFile]) -> Iterator[str]:
    homeworks = [file.scored.homework for file in files if file.scored.homework]
    points_by_file = [file.question_points for file in files]
    sections = []
    earned_shares = {}
    for number, question in enumerate(homeworks[0].questions, 1):
        question_points = [points[number - 1] for points in points_by_file]
        graded_points = [points for points in question_points if points is not None]
        ungraded_count = len(question_points) - len(graded_points)
        if ungraded_count:
            # No mean yet: it would be biased by the blank answers, which get their 0 at once.
            annotation = f"{ungraded_count} to mark"
        else:
            mean = fmean(graded_points)
            annotation = f"mean {format_number(mean, 2)} of {format_points(question.points)}"
            earned_shares[number] = mean / question.points if question.points else 0
        fragments = [render_markdown(question.prompt), *_render_outcomes(homeworks, number)]
        sections.append(render_section(f"Question {number}", annotation, fragments))

    yield render_element("h2", _format_heading(name, files))
    draw = partial(draw_earned_shares, earned_shares, len(sections))
    yield render_figure(draw, "Each question's results")
    yield from sections


def _format_heading(name: str, files: Sequence[GradedFile]) -> str:
    mean = format_number(fmean(file.provisional_score for file in files), 1)
    statistics = f"mean score {mean} of {format_points(files[0].max_points)}"
    pending_count = sum(file.status == "to mark" for file in files)
    if pending_count:
        statistics = f"{pending_count} to mark, {statistics} so far"
    return f"Homework {name}: {len(files) - pending_count} graded, {statistics}"


def _render_outcomes(homeworks: Sequence[ScoredHomework], number: int) -> list[str]:
    results: list[GradeResult] = [homework.grade_results[number - 1] for homework in homeworks]
    status_counts = Counter(result.status for result in results)
    if isinstance(homeworks[0].submission.answer_keys[number - 1], Open):
        return [
            render_element("p", f"{status_counts['written']} of {len(results)} wrote an answer")
        ]

    carried_count = sum(number in homework.carried_from for homework in homeworks)
    text = f"{status_counts['right'] - carried_count} of {len(results)} correct"
    if carried_count:
        text += f", and {carried_count} more followed from an earlier slip"
    mistake_counts = Counter(
        _get_mistake_label(result) for result in results if result.status != "right"
    )
    mistakes = [f"{count} × {mistake}" for mistake, count in mistake_counts.most_common()]
    return [render_element("p", text), render_list(mistakes)]


def _get_mistake_label(result: GradeResult) -> str:
    return result.mistake_message or _FALLBACK_LABELS[result.status]


def draw_earned_shares(shares: Mapping[int, float], question_count: int, canvas: Canvas) -> str:
    """Draw a bar for each graded question's share of points earned, and return the caption.

    `shares` is keyed by question number.
    """
    from liftlab.charts.rendering import scales, style

    y_max = _AXIS_HEADROOM * max([1, *shares.values()])
    canvas.set_scales(
        scales.make_bin_scale(question_count, "Question"),
        scales.make_percent_scale("Points earned", 0, y_max),
    )
    canvas.draw_bars(shares, shares.values(), style.BLUE)
    font_size = min(style.FONT_SIZE, _TOTAL_LABEL_SIZE / question_count)
    for number in range(1, question_count + 1):
        label = format_percent(shares[number], 0) if number in shares else "to mark"
        canvas.draw_text(
            number, shares.get(number, 0), label, y_offset=_LABEL_OFFSET, font_size=font_size
        )
    return _describe_hardest_questions(shares)


def _describe_hardest_questions(shares: Mapping[int, float]) -> str:
    if not shares:
        return "No question is fully marked yet."
    min_share = min(shares.values())
    hardest = [str(number) for number, share in shares.items() if share == min_share]
    if len(hardest) == len(shares):
        return f"The class earned {format_share(min_share)} of the points on each marked question."
    noun = "question" if len(hardest) == 1 else "questions"
    return (
        f"The class did worst on {noun} {', '.join(hardest)}, "
        f"with {format_share(min_share)} of the points."
    )
