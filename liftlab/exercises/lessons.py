"""The public functions `ll.exercises.lesson` and `ll.exercises.practice`."""

from typing import TYPE_CHECKING

import pandas as pd

from liftlab.assessment.answer_cells import register_input_transformer
from liftlab.assessment.lesson_exercises import Exercises
from liftlab.course.catalog import (
    check_lesson_number,
    create_exercises,
    get_shipped_assignment,
    import_lesson,
)
from liftlab.course.train_holdout import hash_split, validate_split
from liftlab.formats import format_list
from liftlab.validation.arguments import check_integer
from liftlab.validation.errors import InputError

if TYPE_CHECKING:
    from liftlab.homework.practice_widget import PracticeWidget

_PRACTICE_ASSIGNMENT_BY_LESSON = {2: "bookbinders", 6: "targeting", 7: "profit"}

# By lesson number and hash of the halves, so that running the cell again keeps the progress.
_open_exercises: dict[tuple[int, tuple[int, ...]], Exercises] = {}


def lesson(number: int, *, halves: tuple[pd.DataFrame, pd.DataFrame] | None = None) -> Exercises:
    """Open the exercises of a lesson. Opening them again loses no progress.

    Parameters
    ----------
    number : int
        The lesson's number, as in its notebook's name: 3 for lesson 03.
    halves : tuple of two DataFrames, optional
        In lessons 8 and 10, the `(train, holdout)` that your answers come from. Without it, the
        questions use the first and the last half of the data set, at its default size.

    Returns
    -------
    Exercises
        The exercises, with `.check(number, answer)`, `.hint(number)`, `.solution(number)` and
        `.progress()`.

    Examples
    --------
    >>> ex = ll.exercises.lesson(1)
    >>> ex.check(1, ...).heading  # your answer goes in place of the dots
    'Not attempted.'
    """
    number = check_lesson_number(number)
    if halves is not None:
        module = import_lesson(number)
        if not hasattr(module, "load_rows"):
            raise InputError(
                f"Lesson {number} takes no halves.", hint=f"Write ll.exercises.lesson({number})."
            )
        halves = validate_split(halves, module.load_rows())
    register_input_transformer()
    cache_key = (number, hash_split(halves))
    if cache_key not in _open_exercises:
        _open_exercises[cache_key] = create_exercises(number, halves)
    return _open_exercises[cache_key]


def clear_progress() -> None:
    """Discard the progress in every lesson, as restarting the kernel does."""
    _open_exercises.clear()


def practice(lesson: int) -> "PracticeWidget":
    """Practise a lesson's kind of question on fresh numbers, as often as you like.

    Parameters
    ----------
    lesson : int
        2 (lift and gains), 6 (budget and goal) or 7 (profit).

    Returns
    -------
    PracticeWidget
        A widget that asks six questions and checks each answer at once. **New numbers** starts
        again. The numbers are simulated, and are never those of a homework.

    Examples
    --------
    >>> more = ll.exercises.practice(6)  # as the last line of a cell, it shows itself
    """
    from liftlab.homework.practice_widget import PracticeWidget  # imports ipywidgets, which is slow

    number = check_integer(lesson, "The lesson's number")
    if number not in _PRACTICE_ASSIGNMENT_BY_LESSON:
        available = format_list(_PRACTICE_ASSIGNMENT_BY_LESSON)
        raise InputError(f"There is practice for lessons {available}, not for {lesson}.")
    return PracticeWidget(get_shipped_assignment(_PRACTICE_ASSIGNMENT_BY_LESSON[number]))
