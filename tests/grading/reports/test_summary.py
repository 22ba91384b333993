from functools import partial

from liftlab.charts.chart import render_static
from liftlab.grading.reports.summary import draw_earned_shares, render_summary
from tests.grading.builders import parse_html
from tests.grading.reports.shop_homework import (
    ANSWER_WITH_MARKUP,
    get_section_annotations,
    make_graded_file,
)


def render_class_summary(memo_points):
    files = [
        make_graded_file(40.0, "a", ANSWER_WITH_MARKUP, memo_points=memo_points),
        make_graded_file(77.0, "a", None),
        make_graded_file(40.0, "b", None, review_reason="It is flagged."),
    ]
    return parse_html(render_summary(files))


def test_statistics_omit_flagged_files_and_ungraded_questions():
    page = render_class_summary(memo_points=None)
    assert get_section_annotations(page) == ["mean 1.25 of 2.5", "mean 1.00 of 1", "1 to mark"]
    assert page.h2.text == "Homework shop: 1 graded, 1 to mark, mean score 2.3 of 7.5 so far"
    assert page.figcaption.text == "The class did worst on question 1, with 50% of the points."


def test_a_written_question_counts_once_every_answer_is_graded():
    assert "question 3, with 37.5%" in render_class_summary(memo_points=3).figcaption.text


def test_notes_are_escaped():
    page = parse_html(render_summary([], ["<img> is held", "<script>"]))
    assert "<img> is held" in page.text
    assert not page.select("img, script")


def test_the_chart_has_a_bar_for_each_graded_question():
    ax = render_static(partial(draw_earned_shares, {1: 0.5, 3: 0.25}, 3), "", False, None).ax
    (bars,) = ax.patches
    assert [bar[:, 1].max() for bar in bars.get_path().to_polygons()] == [0.5, 0.25]
    assert [text.get_text() for text in ax.texts] == ["50%", "to mark", "25%"]
