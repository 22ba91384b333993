"""Looks up a lesson's exercises by number, and an assignment by name or path."""

from collections.abc import Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import Any

from liftlab.assessment.lesson_exercises import Exercises
from liftlab.course import lessons
from liftlab.course.assignments import ASSIGNMENTS
from liftlab.course.train_holdout import TrainHoldoutSplit
from liftlab.homework.answer_sheet import AnswerSheet
from liftlab.homework.assignment import Assignment
from liftlab.homework.loader import load_homework_file
from liftlab.validation.arguments import check_choice, check_integer
from liftlab.validation.errors import InputError

LESSON_NUMBERS = sorted(
    int(module.name.removeprefix("lesson")) for module in iter_modules(lessons.__path__)
)


def check_lesson_number(number: object) -> int:
    lesson_number = check_integer(number, "The lesson's number")
    if lesson_number not in LESSON_NUMBERS:
        raise InputError(
            f"The lessons run from {LESSON_NUMBERS[0]} to {LESSON_NUMBERS[-1]}, not to {number}."
        )
    return lesson_number


def import_lesson(number: int) -> ModuleType:
    return import_module(f"{lessons.__name__}.lesson{number:02}")


def create_exercises(number: int, halves: TrainHoldoutSplit | None = None) -> Exercises:
    """Create the exercises of lesson `number`, with no progress."""
    module = import_lesson(number)
    load_data = module.load_data if halves is None else partial(module.load_data, halves)
    build_examples = getattr(module, "build_worked_examples", lambda _: ())
    return Exercises(f"lesson {number}", module.QUESTIONS, load_data, build_examples)


def get_shipped_assignment(name: str) -> Assignment:
    check_choice(name, "The homework", ASSIGNMENTS)
    return ASSIGNMENTS[name]


def load_assignment(name_or_path: str) -> Assignment:
    """Return a shipped assignment by name, or run an instructor's homework file."""
    if name_or_path in ASSIGNMENTS:
        return ASSIGNMENTS[name_or_path]
    path = Path(name_or_path)
    if path.suffix.lower() != ".py":
        raise InputError(
            f"The homework must be one of {', '.join(ASSIGNMENTS)}, or your own .py file. "
            f"It is {name_or_path!r}."
        )
    return load_homework_file(path).assignment


def get_notebook_questions(notebook: Mapping[str, Any]) -> Exercises | AnswerSheet | None:
    """Return the questions of the lesson or homework that the notebook's metadata names."""
    metadata = notebook["metadata"].get("liftlab", {})
    if "homework" in metadata:
        return AnswerSheet(get_shipped_assignment(metadata["homework"]))
    if "lesson" in metadata:
        return create_exercises(check_lesson_number(metadata["lesson"]))
    return None
