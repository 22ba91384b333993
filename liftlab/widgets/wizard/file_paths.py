"""Choose paths for the files that the wizard and its script write, without replacing any."""

import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from liftlab.io.saving import atomic_write, parse_path
from liftlab.validation.errors import InputError

UPLOAD_DIRECTORY = Path("uploads")  # relative to the notebook


def find_unused_name(file_name: str) -> str:
    """Return `file_name`, with a number appended to its stem if that file exists."""
    try:
        if not os.path.isfile(parse_path(file_name)):  # noqa: PTH113 (see `_is_unused`)
            return file_name
    except InputError:  # reported when the file is saved
        return file_name
    candidates = _generate_numbered_paths(Path(file_name))
    return next(path for path in candidates if _is_unused(parse_path(path))).as_posix()


def store_upload(file_name: str, content: bytes) -> str:
    """Return the path of a file with `content`, which is written to `UPLOAD_DIRECTORY` if needed.

    The result is empty if the file cannot be written.
    """
    local_path = Path(Path(file_name).name)
    if has_content(local_path, content):
        return local_path.as_posix()
    candidates = _generate_numbered_paths(UPLOAD_DIRECTORY / local_path)
    path = next(path for path in candidates if _is_unused(path) or has_content(path, content))
    if _is_unused(path):
        try:
            UPLOAD_DIRECTORY.mkdir(exist_ok=True)
            with atomic_write(path) as temporary_path:
                temporary_path.write_bytes(content)
        except (OSError, InputError):
            return ""
    return path.as_posix()


def has_content(path: Path, content: bytes) -> bool:
    """Return whether `path` is a readable file that contains exactly `content`."""
    try:
        return path.stat().st_size == len(content) and path.read_bytes() == content
    except OSError:
        return False


def get_modified_time(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None


def _is_unused(path: Path) -> bool:
    # Unlike `Path.exists`, this does not raise for a name that is too long.
    return not os.path.lexists(path)


def _generate_numbered_paths(path: Path) -> Iterator[Path]:
    """Yield list.csv, list_2.csv, list_3.csv and so on, for `path` list.csv."""
    yield path
    for number in count(2):
        yield path.with_stem(f"{path.stem}_{number}")
