import pytest

from liftlab.course.assignments import ASSIGNMENTS
from liftlab.exercises import Homework
from liftlab.grading.reports.feedback import render_feedback
from liftlab.homework.variant_id import VariantId
from tests.course import calculator
from tests.grading.builders import make_notebook, parse_html, read_page_text
from tests.grading.reports.shop_homework import (
    ANSWER_WITH_MARKUP,
    get_section_annotations,
    make_graded_file,
)


def test_the_page_shows_points_and_the_solution_of_a_missed_question():
    page = parse_html(render_feedback(make_graded_file(77.0, "a", ANSWER_WITH_MARKUP)))
    expected_annotations = ["0 of 2.5 points", "1 of 1 point", "4 points, not yet marked"]
    assert get_section_annotations(page) == expected_annotations
    assert page.h2.text == "Score: 1 of 7.5 so far, with 1 written answer still to be marked"
    for text in "1,200", "Right answer: $40", "$90 − $50 = $40", "answer = 90 - 50", "b. No":
        assert text in page.text
    assert "margin beats cost" not in page.text


def test_a_graded_written_answer_shows_the_comment_and_the_model_answer():
    comment = "Name the <i>cost</i>."
    file = make_graded_file(77.0, "a", ANSWER_WITH_MARKUP, memo_points=3.25, memo_comment=comment)
    page = parse_html(render_feedback(file))
    assert page.h2.text == "Score: 4.25 of 7.5"
    assert get_section_annotations(page)[2] == "3.25 of 4 points"
    assert comment in page.text
    assert "margin beats cost" in page.text


def test_a_students_text_is_escaped():
    file = make_graded_file(
        "<img src=x>\ud83d", "b", ANSWER_WITH_MARKUP, student="<img>", review_reason="<img> is held"
    )
    page = parse_html(render_feedback(file).encode())
    assert page.blockquote.text == ANSWER_WITH_MARKUP
    assert "to be confirmed" in page.h2.text
    assert "<img> is held" in page.text
    assert not page.select("img, script")


@pytest.mark.parametrize("is_simulated", [True, False])
def test_only_simulated_numbers_are_labeled_simulated(is_simulated):
    html = render_feedback(make_graded_file(40.0, "a", None, is_simulated=is_simulated))
    assert ("simulated" in html.lower()) == is_simulated


def test_a_flagged_files_page_gives_the_reason(grade_directory, tmp_path):
    old_id_cells = make_notebook("old", answers={1: 4321})["cells"][:1]
    assignment = ASSIGNMENTS["targeting"]
    sample_data = assignment.get_variant_data(VariantId("targeting", "", ""))
    sample_answers = {
        number: float(question.key(sample_data).expected)
        for number, question in enumerate(assignment.questions, 1)
    }
    files = {
        "changed.ipynb": {"cells": old_id_cells + make_notebook("new")["cells"][1:]},
        "sample.ipynb": make_notebook("s", answers=sample_answers),
    }

    paths = grade_directory(files)["feedback"]

    changed_page = read_page_text(tmp_path / "grades" / paths["changed.ipynb"])
    assert "Question 1 was answered under another id" in changed_page
    assert "Your answer for old: 4,321" in changed_page
    sample_page = read_page_text(tmp_path / "grades" / paths["sample.ipynb"])
    assert "Its answers fit the sample numbers" in sample_page


def test_the_reports_show_an_error_carried_forward(grade_directory, tmp_path):
    data = Homework("profit", "ab1").case
    answers = dict(enumerate(calculator.solve_profit_exactly(data, shipping=0), 1))
    files = {
        "carried.ipynb": make_notebook(answers=answers, name="profit"),
        "unknown.ipynb": make_notebook("b", answers={2: 777_123}, name="profit"),
    }

    gradebook = grade_directory(files)

    assert gradebook["score"].tolist() == ["5", "5"]
    assert gradebook.loc["carried.ipynb", "followed"].startswith("q2 from q1; ")
    assert gradebook.loc["unknown.ipynb", "followed"] == ""
    output_directory = tmp_path / "grades"
    carried_page = read_page_text(output_directory / gradebook.loc["carried.ipynb", "feedback"])
    assert "Point earned. That follows from your slip in question 1." in carried_page
    arithmetic = f"${data.price} − ${data.wholesale} − ${data.shipping} = $"
    assert carried_page.index(arithmetic) < carried_page.index("answer = campaign.break_even")
    unknown_page = read_page_text(output_directory / gradebook.loc["unknown.ipynb", "feedback"])
    assert "Set your working beside the steps below" in unknown_page
    summary = read_page_text(output_directory / "summary.html")
    assert "1 of 2 correct, and 1 more followed from an earlier slip" in summary
