"""The definition of one question: its prompt, answer key and explanation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from liftlab.assessment.answer_keys import AnswerKey
from liftlab.validation.arguments import check_integer
from liftlab.validation.errors import InputError


@dataclass(frozen=True)
class Question:
    """One question of a lesson or a homework.

    Students' notebooks refer to a question by its number and its id, so change neither once the
    notebook is handed out.

    Parameters
    ----------
    id : str
        A short name with no spaces, such as "top-lift". It is unique within the homework.
    prompt : str
        The question, in Markdown.
    key : callable
        Takes the student's `case`, or a lesson's data, and returns a `Working`, a `Choice` or
        `Open()`.
    why : str
        The explanation shown with the solution. For `Open()`, it is the model answer.
    code : str, optional
        The solution in Python. It runs after the cell that opens the questions, and sets `answer`.
    hints : sequence of str, optional
        Hints for a `Choice` or `Open()` in a lesson. A `Working` derives its own.
    points : float, default 1
        What the question is worth in a homework.

    Examples
    --------
    >>> from liftlab.exercises.authoring import Open, Question
    >>> question = Question("advice", "What do you advise?", lambda case: Open(), "Mail group 1.")
    >>> question.points
    1
    """

    id: str
    prompt: str
    key: Callable[[Any], AnswerKey]
    why: str
    code: str = ""
    hints: Sequence[str] = ()
    points: float = 1


class QuestionSet(Protocol):
    """What `ex` and `hw` have in common: questions, and the key of each by its number."""

    questions: Sequence[Question]

    def get_key(self, number: int) -> AnswerKey: ...


def get_question_index(questions: Sequence[Question], number: object) -> int:
    """Convert a question's `number`, counted from 1, to its index in `questions`."""
    try:
        index = check_integer(number, "number") - 1
    except InputError:
        index = None
    if index is None or not 0 <= index < len(questions):
        raise InputError(
            f"Put the question's number first, from 1 to {len(questions)}. It is {number!r:.40}."
        )
    return index
