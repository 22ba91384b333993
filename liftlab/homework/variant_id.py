"""The homework name, student id and course code that together determine a student's numbers."""

import hashlib
import unicodedata
from typing import NamedTuple

from liftlab.validation.errors import InputError

MAX_ID_LENGTH = 100


class VariantId(NamedTuple):
    homework: str
    student: str
    course: str

    @classmethod
    def from_user_input(
        cls, homework: str, student: object = "", course: object = ""
    ) -> "VariantId":
        """Build an id from a `student` and a `course` that are not yet normalized."""
        return cls(
            homework, normalize_id(student, "student id"), normalize_id(course, "course code")
        )

    @property
    def display_name(self) -> str:
        """The student and the course for messages, as in "ab123, course spring"."""
        student = self.student or "no id"
        return f"{student}, course {self.course}" if self.course else student

    @property
    def short_hash(self) -> str:
        """A short hash that is safe in a file name or a CSS class."""
        return hashlib.sha256(ascii(tuple(self)).encode()).hexdigest()[:8]


def normalize_id(value: object, description: str) -> str:
    """Normalize the case, whitespace and Unicode form of a student id or a course code.

    `description` names the value in the error message.
    """
    if value is None or value is Ellipsis:
        return ""
    if not isinstance(value, str | int) or len(str(value)) > MAX_ID_LENGTH:
        raise InputError(
            f"The {description} must be text of at most {MAX_ID_LENGTH} characters, "
            f"but it is {value!r:.40}.",
            hint='Write it in quotes, as in "ab123".',
        )
    text = unicodedata.normalize("NFKC", str(value))
    visible_characters = (
        character for character in text if character.isprintable() and not character.isspace()
    )
    return "".join(visible_characters).casefold()
