"""`liftlab hand-out`: copy the lessons to a directory, without changing any existing file."""

import argparse
import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from liftlab.cli.lesson_edition import INSTALL_CELL_ID, read_edition
from liftlab.datasets import resources
from liftlab.formats import format_quantity
from liftlab.io.saving import atomic_write
from liftlab.validation.errors import InputError

FIRST_LESSON_FILE_NAME = "00_start_here.ipynb"
DEFAULT_DIRECTORY_NAME = "my-lessons"
_OWNER_ONLY_MODE = 0o700  # classmates may share the machine
# A pip option, or a character that IPython or the shell interprets even inside double quotes.
_UNSAFE_REQUIREMENT = re.compile(r'^\s*-|["`$\\{}\x00-\x1f]')


@dataclass
class _CopyReport:
    """File names by outcome. `outdated` and `unreadable` are subsets of `existing`."""

    copied: list[str] = field(default_factory=list)
    existing: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "hand-out",
        help="copy the lessons to a directory, without opening them",
        description="Copy the lessons that DIRECTORY lacks. No file is ever overwritten.",
    )
    parser.add_argument(
        "directory", metavar="DIRECTORY", nargs="?", help=f"default: ./{DEFAULT_DIRECTORY_NAME}"
    )
    parser.add_argument(
        "--install",
        metavar="ADDRESS",
        help="for Colab: begin each notebook with a cell that installs liftlab from ADDRESS",
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    messages = copy_lessons(resolve_lesson_directory(args.directory), args.install)
    print(*messages, sep="\n")
    return 0


def resolve_lesson_directory(argument: str | None) -> Path:
    """Return the absolute path for the DIRECTORY `argument`, or the default if it is empty."""
    # Inside the default directory, a nested copy would look as if the student's work were lost.
    default = "." if Path.cwd().name == DEFAULT_DIRECTORY_NAME else DEFAULT_DIRECTORY_NAME
    return Path(argument or default).expanduser().resolve()


def copy_lessons(directory: Path, requirement: str | None = None) -> list[str]:
    """Copy the lessons that `directory` lacks, and return the lines to print.

    With a pip `requirement`, each copy starts with a cell that installs it.
    """
    install_cell = None if requirement is None else _make_install_cell(requirement)
    source_directory = resources.get_resource_directory("notebooks")
    if not (source_directory / FIRST_LESSON_FILE_NAME).is_file():
        raise InputError(
            f"The lessons are missing from {source_directory}.", hint="Install liftlab again."
        )
    try:
        directory.mkdir(_OWNER_ONLY_MODE, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"The directory {directory} cannot be created: {error.strerror}.",
            hint="Name another, such as Documents/my-lessons",
        ) from None

    report = _CopyReport()
    for lesson_path in sorted(source_directory.glob("*.ipynb")):
        name = lesson_path.name
        copy_path = directory / name
        if not os.path.lexists(copy_path):
            with atomic_write(copy_path) as temporary_path:
                temporary_path.write_bytes(_make_student_copy(lesson_path, install_cell))
            report.copied.append(name)
            continue
        report.existing.append(name)
        try:
            copy_edition = read_edition(copy_path)
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            report.unreadable.append(name)
            continue
        if copy_edition is not None and copy_edition != read_edition(lesson_path):
            report.outdated.append(name)
    return _format_report(report, directory, has_install_cell=install_cell is not None)


def _format_report(report: _CopyReport, directory: Path, has_install_cell: bool) -> list[str]:
    lines = [f"Your lessons are in {directory}"]
    if report.copied:
        lines.append(f"Copied {format_quantity(len(report.copied), 'notebook')} there.")
    if has_install_cell and report.existing:
        lines.append(
            f"No install cell was added or changed in the {len(report.existing)} already there. "
            "For a full set with this address, name a new directory."
        )
    for heading, names in (
        ("These lessons have a newer edition than your copy:", report.outdated),
        ("These files cannot be read as notebooks:", report.unreadable),
    ):
        if names:
            lines += ["", heading, *(f"    {name}" for name in names)]
    if report.outdated or report.unreadable:
        lines += [
            "Your files were left as they are. To get a fresh copy of a lesson, rename yours",
            "(it keeps your work), then stop and start the workbook again.",
        ]
    return lines


def _make_install_cell(requirement: str) -> dict[str, object]:
    if not requirement.strip() or _UNSAFE_REQUIREMENT.search(requirement):
        raise InputError(
            f"--install must be one address that pip can install, but it is {requirement!r}.",
            hint="Give one such as https://example.edu/liftlab.zip. It cannot start with a dash, "
            'or contain a line break or any of " ` $ \\ { }.',
        )
    return {
        "cell_type": "code",
        "execution_count": None,
        "id": INSTALL_CELL_ID,
        "metadata": {},
        "outputs": [],
        "source": [
            "# Run this cell first. It installs liftlab.\n",
            f'%pip install --quiet "{requirement.strip()}"',
        ],
    }


def _make_student_copy(lesson_path: Path, install_cell: dict[str, object] | None) -> bytes:
    """Return the notebook without outputs, which would reveal what the student must predict."""
    notebook = json.loads(lesson_path.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    if install_cell:
        notebook["cells"].insert(0, install_cell)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()
