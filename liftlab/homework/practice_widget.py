"""A widget that asks an assignment's questions on fresh numbers, with immediate feedback."""

import re
import secrets
from collections.abc import Callable
from dataclasses import replace
from html import escape

import ipywidgets as ui
from matplotlib.figure import Figure

from liftlab.assessment.feedback import Feedback
from liftlab.assessment.lesson_exercises import Exercises
from liftlab.calc.rng import make_rng
from liftlab.homework.assignment import Assignment
from liftlab.tables import NO_MATHJAX_CLASSES, show
from liftlab.widgets import components
from liftlab.widgets.interactive_chart import WidgetWithPreview, render_placeholder

# Handles a click, and returns the feedback to display, or None to clear it.
_ButtonAction = Callable[[], Feedback | None]


class _PracticeExercises(Exercises):
    """Exercises whose feedback refers to the widget's buttons."""

    HINT_INSTRUCTION = "For help, press Hint."
    STEP_INSTRUCTION = "and check that"
    NEXT_HINT_INSTRUCTION = "Press Hint again for another."
    SOLUTION_INSTRUCTION = "Solution shows it all."


class PracticeWidget(WidgetWithPreview):
    """Shows one variant's numbers and one question at a time."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._last_check: Feedback | None = None
        self._brief_text = components.StatusText()
        self._table_container = ui.Box()
        self._prompt_html = ui.HTML()
        self.feedback_html = ui.HTML()
        self.answer_input = ui.Text(description="Your answer", continuous_update=False)
        self.answer_input.observe(self._on_answer_change, "value")

        actions: dict[str, _ButtonAction] = {
            # The input was already checked when it lost focus. A second check would skip a step.
            "Check": lambda: self._last_check or self._check_answer(),
            "Hint": lambda: self.exercises.hint(self.question_number),
            "Solution": lambda: replace(self.exercises.solution(self.question_number), code=""),
            "Previous": lambda: self._show_question(self.question_number - 1),
            "Next": lambda: self._show_question(self.question_number + 1),
            "New numbers": self._draw_new_variant,
        }
        self.buttons = {
            label: self._create_button(label, action) for label, action in actions.items()
        }
        self.buttons["Check"].button_style = "primary"
        button_row = ui.HBox(list(self.buttons.values()), layout={"flex_flow": "wrap"})

        super().__init__(
            [
                self._brief_text,
                self._table_container,
                self._prompt_html,
                self.answer_input,
                button_row,
                self.feedback_html,
            ]
        )
        self.add_class("liftlab-practice")
        self._draw_new_variant()

    def _create_button(self, label: str, action: _ButtonAction) -> ui.Button:
        button = ui.Button(description=label, layout={"width": "auto"})
        button.on_click(lambda _: self._show_feedback(action()))
        return button

    def _show_feedback(self, feedback: Feedback | None) -> None:
        if feedback is None:
            self.feedback_html.value = ""
        else:
            self.feedback_html.value = f'<div style="line-height:1.4">{feedback.to_html()}</div>'

    def _on_answer_change(self, change: dict[str, str]) -> None:
        if change["new"] == self._typed_answers.get(self.question_number, ""):
            return  # _show_question restored an earlier answer
        self._typed_answers[self.question_number] = change["new"]
        self._last_check = self._check_answer()
        self._show_feedback(self._last_check)

    def _check_answer(self) -> Feedback:
        # A column may be separated by semicolons, or by commas with spaces.
        text = self.answer_input.value.strip(" [];,")
        answer = re.split(r";|, ", text) if text else None
        if self.exercises.is_in_step_mode(self.question_number):
            return self.exercises.step(self.question_number, answer)
        return self.exercises.check(self.question_number, answer)

    def _draw_new_variant(self) -> None:
        # Homework seeds start with "homework", so these numbers are never a student's own.
        self.variant_data = self._assignment.draw(make_rng("practice", secrets.token_hex()))
        self.exercises = _PracticeExercises(
            "this practice", self._assignment.questions, lambda: self.variant_data
        )
        self._typed_answers: dict[int, str] = {}
        self._brief_text.set_text(self.variant_data.brief, "Simulated numbers.")
        for old_table in self._table_container.children:
            old_table.close()
        table_html = show(self.variant_data.table).to_html()
        self._table_container.children = [components.create_table_widget(table_html)]
        self._show_question(1)

    def _show_question(self, number: int) -> None:
        question_count = len(self.exercises.questions)
        self.question_number = min(max(number, 1), question_count)
        markdown = self.exercises.questions[self.question_number - 1].prompt
        prompt = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", escape(markdown))
        self._prompt_html.value = (
            f'<div class="{NO_MATHJAX_CLASSES}" style="line-height:1.4;max-width:56em">'
            f"<b>Question {self.question_number} of {question_count}.</b> {prompt}</div>"
        )
        self.answer_input.value = self._typed_answers.get(self.question_number, "")
        self._last_check = None
        self.buttons["Previous"].disabled = self.question_number == 1
        self.buttons["Next"].disabled = self.question_number == question_count

    def render_static(self) -> tuple[Figure, str]:
        return render_placeholder(["Run this cell to practise on fresh simulated numbers."])
