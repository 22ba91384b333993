"""The homework files that ship with liftlab. They have the form of an instructor's file.

Grading draws each student's numbers again from the id. So a `draw` must never change its results,
and it uses integer arithmetic only, which is the same on every machine.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path

from liftlab.homework.assignment import Assignment
from liftlab.homework.loader import load_homework_file


class _ShippedAssignments(Mapping[str, Assignment]):
    """Assignments by name. Each is loaded on first use, from the file of that name."""

    def __init__(self, *names: str) -> None:
        self._paths = {name: Path(__file__).with_name(f"{name}.py") for name in names}
        self._assignments: dict[str, Assignment] = {}

    def __getitem__(self, name: str) -> Assignment:
        if name not in self._assignments:
            # Students' recorded answers hold these names without a version.
            homework_file = load_homework_file(self._paths[name], versioned=False)
            self._assignments[name] = homework_file.assignment
        return self._assignments[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


ASSIGNMENTS: Mapping[str, Assignment] = _ShippedAssignments(
    "bookbinders", "targeting", "profit", "models"
)
