"""One student's variant of an assignment. It records answers in cell outputs, ungraded."""

import math
import time
from functools import cached_property
from typing import Any

from liftlab.assessment.answer_cells import register_input_transformer
from liftlab.assessment.answer_keys import AnswerKey
from liftlab.assessment.answers import (
    UNREADABLE_ANSWER,
    Answer,
    UnreadableAnswerError,
    normalize_answer,
)
from liftlab.assessment.feedback import AMBER, GREEN, Feedback
from liftlab.assessment.formula_graph import Given
from liftlab.assessment.question import Question, get_question_index
from liftlab.assessment.working import Working
from liftlab.homework.assignment import Assignment
from liftlab.homework.id_changes import VariantSession, get_running_cell_source
from liftlab.homework.variant_id import VariantId
from liftlab.homework.variant_outputs import BriefFeedback, RecordFeedback
from liftlab.tables import MAX_DISPLAYED_ROWS, show
from liftlab.validation.columns import Frame, is_simulated
from liftlab.validation.errors import InputError

RECORD_MIME_TYPE = "application/vnd.liftlab.answer+json"
RECORD_FORMAT_VERSION = 1
_PREVIEW_ROW_COUNT = 10
_ENTER_ID_MESSAGE = "Type your student id between the quotes in the first cell, and run that cell."


class AnswerSheet(VariantSession):
    """One student's variant of `assignment`. Without a student id, every number is NaN.

    In a notebook, running `hw = Homework(...)` again with another id or course code updates the
    tables that came from `hw.table`, and invalidates the outputs on the screen.
    """

    def __init__(self, assignment: Assignment, student: str | int = "", course: str = "") -> None:
        variant = VariantId.from_user_input(assignment.name, student, course)
        variant_data = assignment.get_variant_data(variant)
        super().__init__(variant, variant_data if variant.student else variant_data.mask_values())
        self.name = variant.homework
        self.student = variant.student
        self.course = variant.course
        self.questions = assignment.questions
        self.is_simulated = is_simulated(variant_data.table)
        self._assignment = assignment
        register_input_transformer()

    @property
    def table(self) -> Frame:
        """A fresh copy of your own table. Without a student id, its cells are empty."""
        return self._issue_table_copy()

    @cached_property
    def _keys(self) -> list[AnswerKey]:
        variant_data = self._assignment.get_variant_data(self.variant)  # unmasked, unlike self.case
        keys: list[AnswerKey] = []
        prior_examples: list[tuple[str, Working]] = []  # the most recent first
        for number, question in enumerate(self.questions, 1):
            key = question.key(variant_data)
            if isinstance(key, Working) and not self.student:
                # Keep the size and the unit, which parsing an answer needs.
                key = Working(0, answer=Given("the answer", key.expected * math.nan, key.unit))
            elif isinstance(key, Working):
                key = key.with_prior_examples(prior_examples)
                prior_examples.insert(0, (f"question {number}", key))
            keys.append(key)
        return keys

    def get_key(self, number: int) -> AnswerKey:
        return self._keys[get_question_index(self.questions, number)]

    def brief(self) -> Feedback:
        """Show the numbers that your questions are about.

        Returns
        -------
        Feedback
            Your own numbers and table, or a reminder to enter your student id.

        Examples
        --------
        >>> demo = ll.exercises.Homework("bookbinders", student="example")
        >>> demo.brief().heading
        'Simulated numbers for example.'
        """
        if not self.student:
            return BriefFeedback(
                "No numbers yet.", _ENTER_ID_MESSAGE, AMBER, variant_hash=self.variant.short_hash
            )
        table = self.case.table
        title = f"The table for {self.variant.display_name}"
        if len(table) > MAX_DISPLAYED_ROWS:
            title += f": the first {_PREVIEW_ROW_COUNT} of {len(table):,} rows"
            table = table.head(_PREVIEW_ROW_COUNT)
        subject = "Simulated numbers" if self.is_simulated else "Numbers"
        return BriefFeedback(
            f"{subject} for {self.variant.display_name}.",
            f"\n{self.case.brief}",
            GREEN,
            variant_hash=self.variant.short_hash,
            table=show(table, title),
        )

    def record(self, number: int, *answer: object) -> Feedback:
        """Record an answer in the cell's output, where grading reads it. Then save the notebook.

        Parameters
        ----------
        number : int
            The question's number, counted from 1.
        *answer : number, list or str
            What the question asks for, such as a number, a list, or text in quotes like "12%".
            To change it, run the cell again with the new answer.

        Returns
        -------
        Feedback
            Whether the answer was recorded. It does not say whether the answer is correct.

        Examples
        --------
        >>> demo = ll.exercises.Homework("bookbinders", student="example")
        >>> demo.record(1, 123).heading
        'Recorded.'
        """
        try:
            index = get_question_index(self.questions, number)
        except InputError as error:
            return Feedback("Not recorded.", str(error), AMBER)
        stored_answer, format_error = self._normalize_and_check(number, answer)
        data = {RECORD_MIME_TYPE: self._build_record(self.questions[index], stored_answer)}

        if not self.student:
            if stored_answer is None:
                return Feedback("Not attempted.", "Enter your student id at the top first.")
            advice = f"{_ENTER_ID_MESSAGE} Then run every cell again."
            return RecordFeedback("Not recorded.", advice, AMBER, data=data)
        if format_error:
            return RecordFeedback("This cannot be marked.", format_error, AMBER, data=data)
        if stored_answer is None:
            return Feedback("Not attempted.", "Put your answer in place of the dots.", data=data)

        self._answers[int(number)] = stored_answer
        text = f"Question {number}, for {self.student}: {format_answer(stored_answer)}"
        for variant, earlier_answers in self._earlier_answers.items():
            if earlier_answers.get(number) == stored_answer:
                text += (
                    f"\nYou gave the same answer for {variant.display_name}, whose numbers differ."
                )
                return RecordFeedback("Recorded, but check it.", text, AMBER, data=data)
        return RecordFeedback("Recorded.", text, GREEN, data=data)

    def _normalize_and_check(
        self, number: int, arguments: tuple[object, ...]
    ) -> tuple[Answer, str]:
        """Return the answer to store, and an error message if its format does not fit the key."""
        try:
            answer = normalize_answer(*arguments)
        except UnreadableAnswerError as error:
            return UNREADABLE_ANSWER, str(error)
        if answer is not None:
            try:
                self.get_key(number).parse_answer(answer)
            except UnreadableAnswerError as error:
                return answer, str(error)
        return answer, ""

    def _build_record(self, question: Question, answer: Answer) -> dict[str, Any]:
        """Build the stored record. Grading reads these keys from students' saved notebooks."""
        record: dict[str, Any] = {
            "format": RECORD_FORMAT_VERSION,
            "homework": self.name,
            "student": self.student,
            "course": self.course,
            "question": question.id,
            "answer": answer,
            "time": time.time(),  # if a cell was copied, the one that ran last is graded
        }
        cell_source = get_running_cell_source()
        if cell_source:
            record["source"] = cell_source
        if self._earlier_answers:
            record["earlier"] = [
                [variant.student, variant.course] for variant in self._earlier_answers
            ]
        return record

    def __repr__(self) -> str:
        return f"Homework {self.name!r} for {self.student or 'no one yet'}"


def format_answer(answer: Answer) -> str:
    if isinstance(answer, list):
        return "; ".join(map(format_answer, answer))
    return f"{answer:,.10g}" if isinstance(answer, float) else str(answer)
