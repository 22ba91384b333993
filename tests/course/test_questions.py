"""Every question of every lesson."""

import re
from pathlib import Path

import nbformat
import numpy as np
import pytest

from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.answers import normalize_answer
from liftlab.assessment.lesson_exercises import Exercises
from liftlab.assessment.working import Working
from liftlab.course.catalog import LESSON_NUMBERS, create_exercises, get_notebook_questions
from liftlab.homework import question_cells
from tests.course.lesson_notebooks import NOTEBOOK_DIRECTORY, read_lesson, run_lesson

INVALID_ANSWERS = (object(), print, {}, float("nan"), "eh?", [[1, 2]], True, 10**400)
FREE_TEXT_ANSWER = "Mail the best customers first, and stop at break-even."


def check_blank_and_invalid_answers(exercises: Exercises, number):
    for blank_answer in ..., "...":
        assert exercises.check(number, blank_answer).heading == "Not attempted."
    for invalid_answer in INVALID_ANSWERS:
        assert exercises.check(number, invalid_answer).heading == "? Not marked.", number


def check_numeric_key(exercises: Exercises, number, key: Working):
    assert exercises.check(number, str(key).split("; ")).heading == "✓ Correct."
    assert not exercises.questions[number - 1].hints, "Numeric hints come from the formula graph."

    unrelated_answer = np.multiply(key.expected, 1.37) + 777.77
    messages = [*key.build_hints(), exercises.check(number, unrelated_answer).text]
    for mistake, mistaken_key in key.iter_mistakes():
        messages.append(mistake.message)
        if mistake.is_authored:
            mistaken_answer = normalize_answer(mistaken_key.expected)
            if not key.accepts_answer(mistaken_answer):
                assert key.grade_answer(mistaken_answer).mistake_message, mistake.message

    # No hint or feedback may reveal the answer. A match inside a longer number does not count.
    answer_pattern = re.compile(rf"(?<![\d.,]){re.escape(str(key))}(?![\d%]|[.,]\d)")
    assert [message for message in messages if answer_pattern.search(message)] == []

    for symbol in key.step_symbols[:-1]:
        assert exercises.step(number, key.graph[symbol]).heading == "✓ Right so far.", symbol


def check_choice_key(exercises: Exercises, number, key: Choice):
    wrong_letters_by_feedback = {
        feedback: letter
        for letter, feedback in zip(key.letters, key.options.values(), strict=True)
        if letter != key.right
    }
    assert len(wrong_letters_by_feedback) == len(key.letters) - 1, "Feedback must be distinct."
    for feedback, letter in wrong_letters_by_feedback.items():
        assert feedback, (number, letter)
        assert exercises.check(number, letter).text.startswith(feedback), (number, letter)


@pytest.mark.parametrize("lesson_number", LESSON_NUMBERS)
def test_solutions_pass_and_mistakes_get_specific_feedback(lesson_number):
    namespace = run_lesson(lesson_number)
    exercises: Exercises = namespace["ex"]
    question_count = len(exercises.questions)
    keys = [exercises.get_key(number) for number in range(1, question_count + 1)]
    if lesson_number > 0:  # Lesson 0 is a short introduction.
        assert question_count >= 6
        assert sum(isinstance(key, Open) for key in keys) == 1

    for number, question in enumerate(exercises.questions, start=1):
        check_blank_and_invalid_answers(exercises, number)
        assert exercises.hint(number).heading.startswith("Hint 1 of")
        assert question.why in exercises.solution(number).text

        key = keys[number - 1]
        if isinstance(key, Working):
            check_numeric_key(exercises, number, key)
        elif isinstance(key, Choice):
            check_choice_key(exercises, number, key)

        # A free-text question has no solution code, so it keeps this answer.
        solution_namespace = namespace | {"answer": FREE_TEXT_ANSWER}
        exec(question.code, solution_namespace)
        feedback = exercises.check(number, solution_namespace["answer"])
        assert feedback.heading.startswith("✓"), question.id
    assert exercises.progress().heading == f"{question_count} of {question_count} done."


@pytest.mark.parametrize(
    "path", sorted(NOTEBOOK_DIRECTORY.glob("*.ipynb")), ids=lambda path: path.stem
)
def test_question_cells_match_the_question_definitions(path):
    notebook = nbformat.read(path, 4)
    question_cells.sync_question_cells(notebook, get_notebook_questions(notebook))
    assert notebook == nbformat.read(path, 4), "run: liftlab refresh"


@pytest.mark.parametrize("lesson_number", LESSON_NUMBERS)
def test_prompts_refer_to_tables_by_title(lesson_number):
    """The table just above an exercise is seldom the one that it asks about."""
    cells = read_lesson(lesson_number).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    for question in create_exercises(lesson_number).questions:
        assert not re.search(r"(table|chart|slider) (above|below)", question.prompt)
        for title in re.findall("table “(.+?)”", question.prompt):
            assert f'"{title}"' in code


def test_syncing_question_cells_keeps_student_answers():
    notebook = read_lesson(1)
    (answer_cell,) = (cell for cell in notebook.cells if cell.id == "answer-read-lift")
    answer_cell.source = "answer = 70"
    question_cells.sync_question_cells(notebook, get_notebook_questions(notebook))
    assert answer_cell in notebook.cells
    assert answer_cell.source == "answer = 70"


def test_released_questions_keep_their_numbers():
    """Students' copies refer to questions by number, so new questions must be appended."""
    released = Path(__file__).with_name("released_questions.txt").read_text(encoding="utf-8")
    for line in released.splitlines():
        lesson_number, *released_ids = line.split()
        current_ids = [question.id for question in create_exercises(int(lesson_number)).questions]
        assert current_ids[: len(released_ids)] == released_ids
