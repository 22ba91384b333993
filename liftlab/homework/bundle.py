"""The `handout` string in a student's notebook: an assignment without its answer keys."""

import base64
import json
import math
import zlib
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from liftlab.assessment.answer_keys import AnswerKey, Choice, NumericKey, Open
from liftlab.assessment.formula_graph import Given
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.homework.assignment import Assignment
from liftlab.homework.data_source import DataSource
from liftlab.validation.errors import InputError

BUNDLE_PREFIX = "handout1:"
# The size and unit of a numeric answer, the options of a choice, or nothing for a written answer.
AnswerFormat = dict[str, Any]


@dataclass(frozen=True)
class AssignmentBundle:
    """Everything that students get of an instructor's homework file, apart from its prose."""

    name: str  # without the version
    source: DataSource
    answer_formats: dict[str, AnswerFormat]  # by question id

    @classmethod
    def from_string(cls, text: str) -> "AssignmentBundle":
        try:
            compressed = base64.b64decode(text.removeprefix(BUNDLE_PREFIX))
            payload = json.loads(zlib.decompress(compressed))
        except (ValueError, zlib.error):
            raise InputError(
                "The long line that starts with handout = has been changed.",
                hint="Undo the change, or copy that line from a fresh copy of the homework.",
            ) from None
        return cls(payload["name"], DataSource(**payload["source"]), payload["forms"])

    def to_string(self) -> str:
        payload = {"name": self.name, "source": asdict(self.source), "forms": self.answer_formats}
        compressed = zlib.compress(json.dumps(payload).encode())
        return BUNDLE_PREFIX + base64.b64encode(compressed).decode()

    def build_assignment(self) -> Assignment:
        """This runs the bundled code, as the student's notebook does. Grading must not call it."""
        questions = [
            _build_placeholder_question(question_id, answer_format)
            for question_id, answer_format in self.answer_formats.items()
        ]
        return self.source.build_assignment(self.name, questions)


@lru_cache(maxsize=2)
def load_bundled_assignment(text: str) -> Assignment:
    """Cached, because students run the notebook's first cell repeatedly."""
    return AssignmentBundle.from_string(text).build_assignment()


def get_answer_format(key: AnswerKey) -> AnswerFormat:
    if isinstance(key, NumericKey):
        return {"size": int(np.size(key.expected)), "unit": key.unit}
    if isinstance(key, Choice):
        return {"options": list(key.options)}
    return {}


def _build_placeholder_question(question_id: str, answer_format: AnswerFormat) -> Question:
    """Build a question whose key can parse an answer, but has no expected value."""
    key: AnswerKey
    if "size" in answer_format:
        values = [math.nan] * answer_format["size"]
        key = Working(0, answer=Given("the answer", values, answer_format["unit"]))
    elif "options" in answer_format:
        key = Choice("", dict.fromkeys(answer_format["options"], ""))
    else:
        key = Open()
    return Question(question_id, prompt="", key=lambda _: key, why="")


def strip_bundle(cell_source: str) -> str:
    """Empty the bundle's string literal, which may be a megabyte long and is slow to parse."""
    opening_quote = cell_source.find(f'"{BUNDLE_PREFIX}')
    if opening_quote < 0:
        return cell_source
    start = opening_quote + 1
    end = cell_source.find('"', start)
    if end < 0 or "\n" in cell_source[start:end]:  # the literal is not terminated
        return cell_source
    return cell_source[:start] + cell_source[end:]
