"""A player's attempts at the game, stored in a JSON file from which none is ever removed."""

import json
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, replace
from pathlib import Path
from typing import Any

from liftlab.calc.game.rules import MAX_TEST_SIZE, Debrief
from liftlab.io.saving import atomic_write
from liftlab.validation.errors import InputError

ATTEMPTS_FILE_NAME = "game_tries.json"
GAME_MIME_TYPE = "application/vnd.liftlab.game+json"
_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Attempt:
    """One attempt at a market. `model`, `depth` and `debrief` are None until the player commits.

    The field names are the keys of the stored format.
    """

    code: str  # of the market
    number: int  # from 1, among the attempts with this code
    margin: int
    tested: int  # customers in the test mailing
    buyers: int  # in the test mailing
    model: str | None = None
    depth: float | None = None
    debrief: Debrief | None = None
    student: str = ""

    def matches_student(self, student: str) -> bool:
        """An empty id matches any other, because an id may be typed after the first attempt."""
        own_id = _normalize_student_id(self.student)
        other_id = _normalize_student_id(student)
        return not own_id or not other_id or own_id == other_id


def normalize_identifier(name: str) -> str:
    """Remove all whitespace from `name`, and fold its case."""
    return "".join(name.split()).casefold()


def _normalize_student_id(student_id: str) -> str:
    characters = unicodedata.normalize("NFKC", student_id)
    return normalize_identifier("".join(filter(str.isprintable, characters)))


def serialize_attempts(attempts: Sequence[Attempt], student: str = "") -> dict[str, Any]:
    """Return the JSON record of `attempts`. `student` owns the notebook that lists them."""
    serialized = [_drop_empty_student(asdict(attempt)) for attempt in attempts]
    return _drop_empty_student({"format": _FORMAT_VERSION, "student": student, "tries": serialized})


def _drop_empty_student(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key != "student" or value}


def deserialize_attempts(record: Any) -> list[Attempt]:
    """Invert `serialize_attempts`.

    For any other `record`, raise an InputError whose message is a clause for the caller to embed.
    """
    try:
        if record["format"] != _FORMAT_VERSION:
            raise InputError("another version of liftlab wrote it")
        return [_deserialize_attempt(fields) for fields in record["tries"]]
    except (KeyError, TypeError):
        raise InputError("it is not a list of tries") from None


def _deserialize_attempt(fields: dict[str, Any]) -> Attempt:
    attempt = Attempt(**fields)
    if attempt.debrief is not None:
        attempt = replace(attempt, debrief=Debrief(**fields["debrief"]))
    if not _is_valid_attempt(attempt):
        raise InputError("one of its tries has been changed")
    return attempt


def _is_valid_attempt(attempt: Attempt) -> bool:
    if not isinstance(attempt.code, str) or not attempt.code.strip():
        return False
    if not isinstance(attempt.student, str):
        return False
    integers = (attempt.number, attempt.margin, attempt.tested, attempt.buyers)
    if not all(isinstance(value, int) for value in integers):
        return False
    if not 0 <= attempt.tested <= MAX_TEST_SIZE:
        return False
    if attempt.debrief is None:
        return True
    numbers = (attempt.depth, *astuple(attempt.debrief))
    are_numbers = all(isinstance(value, int | float) for value in numbers)
    return are_numbers and isinstance(attempt.model, str)


def read_attempts(path: Path) -> list[Attempt]:
    """Return the attempts in the file at `path`, oldest first, or [] if it does not exist."""
    try:
        record = json.loads(path.read_bytes())
    except FileNotFoundError:
        return []
    except (OSError, ValueError) as error:  # ValueError: invalid JSON or UTF-8
        raise _make_unreadable_file_error(path, error) from None
    try:
        return deserialize_attempts(record)
    except InputError as error:
        raise _make_unreadable_file_error(path, error) from None


def _make_unreadable_file_error(path: Path, cause: Exception) -> InputError:
    return InputError(
        f"Your tries are kept in {path.name}, beside this notebook, but it cannot be read "
        f"({cause}). It has been left as it is. Give it another name, and you can play on."
    )


def save_attempt(path: Path, attempt: Attempt, unfinished: Attempt | None = None) -> Attempt:
    """Store `attempt` in place of `unfinished`, or else append it. Return it with its number."""
    attempts = read_attempts(path)  # another cell or notebook may have added some
    if unfinished is not None and unfinished in attempts:
        numbered_attempt = replace(attempt, number=unfinished.number)
        attempts[attempts.index(unfinished)] = numbered_attempt
    else:
        numbered_attempt = _assign_next_number(attempt, attempts)
        attempts.append(numbered_attempt)
    _write_attempts(path, attempts)
    return numbered_attempt


def restore_attempts(path: Path, notebook_path: Path) -> None:
    """Add to the file the attempts that only the saved notebook has, as after moving a notebook."""
    stored_attempts = read_attempts(path)
    merged_attempts = list(stored_attempts)
    unmatched = dict(enumerate(stored_attempts))
    for attempt in _read_notebook_attempts(notebook_path):
        matches = [index for index, other in unmatched.items() if _is_same_attempt(other, attempt)]
        if not matches:
            merged_attempts.append(_assign_next_number(attempt, merged_attempts))
            continue
        index = matches[0]
        stored_attempt = unmatched.pop(index)
        if attempt.debrief and not stored_attempt.debrief:
            merged_attempts[index] = replace(attempt, number=stored_attempt.number)
    if merged_attempts != stored_attempts:
        _write_attempts(path, merged_attempts)


def _read_notebook_attempts(notebook_path: Path) -> list[Attempt]:
    """Return the longest list of attempts in the notebook's saved outputs."""
    attempt_lists = []
    try:
        for cell in json.loads(notebook_path.read_bytes())["cells"]:
            for output in cell.get("outputs", []):
                mime_bundle = output.get("data", {})
                if GAME_MIME_TYPE in mime_bundle:
                    attempt_lists.append(deserialize_attempts(mime_bundle[GAME_MIME_TYPE]))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return []  # the notebook may have been renamed since its kernel started, or be a console
    return max(attempt_lists, key=len, default=[])


def _is_same_attempt(first: Attempt, second: Attempt) -> bool:
    """Plans are compared only if both have one, as either may be a copy from before the commit."""
    if (first.code, first.tested) != (second.code, second.tested):
        return False
    are_committed = first.debrief is not None and second.debrief is not None
    if are_committed and (first.model, first.depth) != (second.model, second.depth):
        return False
    return first.matches_student(second.student)


def _assign_next_number(attempt: Attempt, earlier_attempts: Sequence[Attempt]) -> Attempt:
    numbers = [other.number for other in earlier_attempts if other.code == attempt.code]
    return replace(attempt, number=max(numbers, default=0) + 1)


def _write_attempts(path: Path, attempts: Sequence[Attempt]) -> None:
    text = json.dumps(serialize_attempts(attempts), indent=1) + "\n"
    with atomic_write(path, overwrite=True) as temporary_path:
        temporary_path.write_text(text, encoding="utf-8")
