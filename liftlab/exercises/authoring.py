"""What a homework file imports to write its questions. See docs/own-homework.md."""

from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.formula_graph import Given, Step
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working

__all__ = ["Choice", "Given", "Open", "Question", "Step", "Working"]
