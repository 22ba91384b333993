"""Exercises with instant feedback, and personal homework."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from liftlab.exercises.homework import Homework
    from liftlab.exercises.lessons import lesson, practice

__all__ = ["Homework", "lesson", "practice"]


def __getattr__(name: str) -> object:
    # Lazy, so that a homework file can import `authoring` without loading the course.
    if name == "Homework":
        from liftlab.exercises import homework

        return homework.Homework
    if name in ("lesson", "practice"):
        from liftlab.exercises import lessons

        return getattr(lessons, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
