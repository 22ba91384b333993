"""Discovery of the submitted files in a directory or a zip. Every skipped file is reported."""

import hashlib
import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from liftlab.grading.file_conventions import FEEDBACK_DIRECTORY, RUN_MARKER, is_notebook_name
from liftlab.grading.reports.html_page import replace_unprintable
from liftlab.validation.errors import InputError


@dataclass(frozen=True)
class ZipLimits:
    max_files: int
    max_bytes: int  # both compressed and uncompressed


MAX_NOTEBOOK_BYTES = 20_000_000
DOWNLOAD_LIMITS = ZipLimits(max_files=20_000, max_bytes=1_000_000_000)
STUDENT_ZIP_LIMITS = ZipLimits(max_files=1_000, max_bytes=100_000_000)

_BYTES_PER_MB = 10**6
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)
# Only with these methods does decompression stop at the size that the zip declares.
_SAFE_COMPRESSION_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# Any suffix matches, since the instructor may save a sheet as .xlsx. "~$" is Excel's lock file.
_RESULT_PATTERNS = (
    "gradebook.csv",
    "summary.*",
    "written.*",
    "held.*",
    "upload-*.*",
    "leaderboard.*",
    RUN_MARKER,
    "~$*",
)
_SYSTEM_FILES = "hidden files and automatic copies"


@dataclass(frozen=True)
class SubmittedFile:
    """A submitted file: its bytes, or why they were not read."""

    name: str  # its path in the directory or zip; displayed, and never opened
    data: bytes = b""
    read_error: str = ""
    checksum: str = ""  # of an unread file, to distinguish it from another of the same name

    @property
    def digest(self) -> str:
        return self.checksum or hashlib.sha256(self.data).hexdigest()


class _UnreadableZipError(Exception):
    """A zip is damaged or exceeds its limits. The message completes "It was not read: "."""


def find_submissions(
    source: Path, roster_path: Path | None = None
) -> tuple[list[SubmittedFile], list[str]]:
    """Return the files to grade in `source`, and a note for each reason to skip others.

    Zips are read in memory, and never extracted to disk.
    """
    finder = _SubmissionFinder()
    if source.is_dir():
        files = list(finder.scan_directory(source, roster_path))
    elif source.suffix.lower() == ".zip" and source.is_file():
        try:
            files = list(finder.scan_download(source))
        except _UnreadableZipError as error:
            raise InputError(f"{source} was not read: {error}.") from None
    else:
        raise InputError(f"{source} is not a directory or a zip.", hint="Put the notebooks in one.")

    skip_notes = finder.list_skip_notes()
    if not files:
        lines = [f"There are no files to grade in {source}.", *map(replace_unprintable, skip_notes)]
        raise InputError("\n".join(lines))
    return files, skip_notes


class _SubmissionFinder:
    """One search, with the files that it skipped and the bytes that it may still decompress."""

    def __init__(self) -> None:
        self._skipped_names: dict[str, list[str]] = {}  # by reason
        self._remaining_bytes = DOWNLOAD_LIMITS.max_bytes  # for all students' zips together

    def list_skip_notes(self) -> list[str]:
        return [
            f"Skipped as {reason}: {', '.join(dict.fromkeys(names))}"
            for reason, names in self._skipped_names.items()
        ]

    def scan_directory(self, directory: Path, roster_path: Path | None) -> Iterator[SubmittedFile]:
        for path in _list_paths(directory):
            name = path.relative_to(directory).as_posix()
            if _is_earlier_result(path):
                if path.parent.name == FEEDBACK_DIRECTORY:  # one pattern for all of its pages
                    name = f"{name.rpartition('/')[0]}/*{path.suffix}"
                self._skip_file(name, "earlier results")
            elif _is_system_file(name):
                self._skip_file(name, _SYSTEM_FILES)
            elif not path.is_file():
                yield SubmittedFile(
                    name, read_error="It is a link, a locked folder, or not an ordinary file."
                )
            elif roster_path and path.samefile(roster_path):
                self._skip_file(name, "the roster")
            elif path.suffix.lower() == ".zip":
                yield from self._scan_student_zip(path, name, _compute_file_checksum(path))
            else:
                yield _read_notebook_file(path, name)

    def scan_download(self, path: Path) -> Iterator[SubmittedFile]:
        """Yield the files of the class's zip, and of the students' zips in it."""
        with _open_zip(path, DOWNLOAD_LIMITS) as archive:
            for name, member in self._list_members(archive, prefix=""):
                if not name.lower().endswith(".zip"):
                    yield _read_notebook_member(archive, member, name)
                    continue
                file = _read_member(archive, member, name)
                if file.read_error:
                    yield file
                else:
                    checksum = _get_member_checksum(member)
                    yield from self._scan_student_zip(io.BytesIO(file.data), name, checksum)

    def _scan_student_zip(
        self, source: Path | io.BytesIO, zip_name: str, checksum: str
    ) -> list[SubmittedFile]:
        """Return the files of one student's zip. A zip nested in it is not opened."""
        max_bytes = min(STUDENT_ZIP_LIMITS.max_bytes, self._remaining_bytes)
        try:
            archive = _open_zip(source, replace(STUDENT_ZIP_LIMITS, max_bytes=max_bytes))
        except _UnreadableZipError as error:
            return [_make_unread_file(zip_name, str(error), checksum)]
        with archive:
            self._remaining_bytes -= sum(
                member.file_size for member in archive.infolist() if not member.is_dir()
            )
            files = [
                _read_notebook_member(archive, member, name)
                for name, member in self._list_members(archive, prefix=f"{zip_name}/")
            ]
        return files or [_make_unread_file(zip_name, "it is empty")]

    def _list_members(
        self, archive: zipfile.ZipFile, prefix: str
    ) -> Iterator[tuple[str, zipfile.ZipInfo]]:
        """Yield each member with its name, in sorted order, skipping system files."""
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if member.is_dir():
                continue
            name = prefix + member.filename.replace("\\", "/")
            if _is_system_file(name):
                self._skip_file(name, _SYSTEM_FILES)
            else:
                yield name, member

    def _skip_file(self, name: str, reason: str) -> None:
        self._skipped_names.setdefault(reason, []).append(name)


def _list_paths(directory: Path) -> list[Path]:
    """List the files under `directory`, plus unreadable and linked directories, to be flagged."""
    paths: list[Path] = []

    def add_unreadable_directory(error: OSError) -> None:
        paths.append(Path(error.filename))

    for parent, directory_names, file_names in os.walk(directory, onerror=add_unreadable_directory):
        paths += [Path(parent, name) for name in file_names]
        paths += [Path(parent, name) for name in directory_names if Path(parent, name).is_symlink()]
    return sorted(paths)


def _open_zip(source: Path | io.BytesIO, limits: ZipLimits) -> zipfile.ZipFile:
    too_large = _UnreadableZipError(f"it holds more than {limits.max_bytes // _BYTES_PER_MB:,} MB")
    if isinstance(source, Path) and source.stat().st_size > limits.max_bytes:
        raise too_large
    try:
        archive = zipfile.ZipFile(source)
    except _ZIP_ERRORS:
        raise _UnreadableZipError("it is damaged, or not a zip") from None
    members = archive.infolist()
    if len(members) > limits.max_files:
        archive.close()
        raise _UnreadableZipError(f"it holds more than {limits.max_files:,} files")
    if sum(member.file_size for member in members) > limits.max_bytes:
        archive.close()
        raise too_large
    return archive


def _read_notebook_file(path: Path, name: str) -> SubmittedFile:
    rejection = _get_rejection_reason(name, path.stat().st_size)
    if rejection:
        return SubmittedFile(name, read_error=rejection, checksum=_compute_file_checksum(path))
    try:
        return SubmittedFile(name, path.read_bytes())
    except OSError as error:
        return _make_unread_file(name, error.strerror or str(error))


def _read_notebook_member(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str
) -> SubmittedFile:
    rejection = _get_rejection_reason(name, member.file_size)
    if rejection:
        return SubmittedFile(name, read_error=rejection, checksum=_get_member_checksum(member))
    return _read_member(archive, member, name)


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> SubmittedFile:
    checksum = _get_member_checksum(member)
    if member.compress_type not in _SAFE_COMPRESSION_METHODS:
        return _make_unread_file(name, "it is packed by an unusual method", checksum)
    try:
        with archive.open(member) as stream:
            return SubmittedFile(name, stream.read(member.file_size))
    except _ZIP_ERRORS:
        return _make_unread_file(name, "it is damaged, or has a password", checksum)


def _make_unread_file(name: str, cause: str, checksum: str = "") -> SubmittedFile:
    return SubmittedFile(name, read_error=f"It was not read: {cause}.", checksum=checksum)


def _get_rejection_reason(name: str, byte_count: int) -> str:
    if not is_notebook_name(name):
        return "It is not a notebook (.ipynb). Ask for the notebook itself."
    if byte_count > MAX_NOTEBOOK_BYTES:
        return f"It was not read: it is larger than {MAX_NOTEBOOK_BYTES // _BYTES_PER_MB} MB."
    return ""


def _get_member_checksum(member: zipfile.ZipInfo) -> str:
    return f"{member.file_size} {member.CRC}"


def _compute_file_checksum(path: Path) -> str:
    """Return the size and CRC-32, as for a zip member. Of a huge file, only the start is read."""
    try:
        with path.open("rb") as stream:
            return f"{path.stat().st_size} {zlib.crc32(stream.read(MAX_NOTEBOOK_BYTES))}"
    except OSError:
        return ""


def _is_system_file(name: str) -> bool:
    """Whether `name` is a hidden file, macOS metadata or a Jupyter checkpoint."""
    path = PurePosixPath(name)
    if is_notebook_name(name):  # a student may submit a hidden notebook
        return path.name.startswith("._") or ".ipynb_checkpoints" in path.parts
    return any(part.startswith((".", "__MACOSX")) for part in path.parts)


def _is_earlier_result(path: Path) -> bool:
    """Whether an earlier run wrote `path`. The run marker rules out a student's gradebook.csv."""
    if is_notebook_name(path.name):
        return False
    if path.parent.name == FEEDBACK_DIRECTORY and path.suffix == ".html":
        return (path.parent.parent / RUN_MARKER).is_file()
    return any(map(path.match, _RESULT_PATTERNS)) and (path.parent / RUN_MARKER).is_file()
