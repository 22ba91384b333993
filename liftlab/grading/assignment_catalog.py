"""The assignments that a run can grade, and the choice of the one that the class was given."""

from collections import Counter
from collections.abc import Sequence

from liftlab.course.assignments import ASSIGNMENTS
from liftlab.course.catalog import load_assignment
from liftlab.grading.records import ScoredFile
from liftlab.homework.assignment import Assignment

_GAME = ""  # in place of an assignment's name


class AssignmentCatalog:
    """The shipped assignments, plus the one that `homework` names: a name, a .py file or ""."""

    def __init__(self, homework: str) -> None:
        self._homework = homework
        self.requested: Assignment | None = load_assignment(homework) if homework else None
        self.by_name: dict[str, Assignment] = {
            assignment.name: assignment for assignment in ASSIGNMENTS.values()
        }
        if self.requested:
            self.by_name[self.requested.name] = self.requested

    def __reduce__(self) -> tuple[type, tuple[str]]:
        # An assignment's functions cannot be pickled, so another process loads them again.
        return AssignmentCatalog, (self._homework,)


def choose_assignment(files: Sequence[ScoredFile], catalog: AssignmentCatalog) -> Assignment | None:
    """Return the requested assignment, or else the one that most student ids answered.

    Return None if more files are games, or if no file is readable.
    """
    if catalog.requested:
        return catalog.requested
    votes = set()
    for file in files:
        if file.homework:
            votes.add((file.homework.name, file.typed_id))
        elif file.is_game:
            votes.add((_GAME, file.name))
    if not votes:
        return None
    # The order breaks ties: deterministically, and for a homework over the game.
    vote_counts = Counter(name for name, _ in sorted(votes, reverse=True))
    name, _ = vote_counts.most_common(1)[0]
    return None if name == _GAME else catalog.by_name[name]
