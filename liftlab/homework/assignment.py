"""An assignment: its questions, and the function that draws each student's numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from liftlab.assessment.question import Question
from liftlab.calc.rng import make_rng
from liftlab.homework.variant_data import VariantData
from liftlab.homework.variant_id import VariantId


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str  # recorded with every answer, and part of each variant's seed
    draw: Callable[[np.random.RandomState], VariantData]
    questions: Sequence[Question]

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    def get_variant_data(self, variant: VariantId) -> VariantData:
        """Return the numbers of `variant`. The empty id gives the sample in older notebooks."""
        return _draw_variant_data(self, variant.student, variant.course)


@lru_cache(maxsize=8)
def _draw_variant_data(assignment: Assignment, student: str, course: str) -> VariantData:
    return assignment.draw(make_rng("homework", assignment.name, course, student))
