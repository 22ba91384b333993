"""`liftlab show`: present a lesson in Voila, with live sliders and no code."""

import argparse
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from liftlab.datasets import resources
from liftlab.validation.errors import InputError

_MAX_PORT = 65535


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    summary = "show a lesson to a class, with live sliders and no code"
    parser = subparsers.add_parser("show", help=summary, description=summary)
    parser.add_argument("lesson", metavar="LESSON", help="a number, a name or a notebook's path")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--port", type=int, default=8866, help="default: 8866, or one near it")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from liftlab.cli.server.presentation import write_presentation
    from liftlab.cli.server.voila_server import serve_notebooks

    if not 1 <= args.port <= _MAX_PORT:
        raise InputError(f"--port must be from 1 to {_MAX_PORT}, but it is {args.port}.")
    lesson_paths = sorted(resources.get_resource_directory("notebooks").glob("[0-9][0-9]_*.ipynb"))
    selected_path = find_lesson(args.lesson, lesson_paths)
    # Voila serves neither hidden files nor other suffixes, such as a browser adds to a download.
    selected_name = f"{selected_path.stem.lstrip('.')}.ipynb"
    # All the lessons are served, so that the links between them work.
    sources_by_name = {path.name: path for path in lesson_paths}
    sources_by_name[selected_name] = selected_path

    with tempfile.TemporaryDirectory(prefix="liftlab-") as temporary_directory:
        root_directory = Path(temporary_directory, "lessons")
        root_directory.mkdir()
        for name, source in sources_by_name.items():
            working_directory = Path.cwd() if source in lesson_paths else source.parent
            write_presentation(source, root_directory / name, sources_by_name, working_directory)
        serve_notebooks(root_directory / selected_name, args.port, open_browser=not args.no_browser)
    return 0


def find_lesson(query: str, lesson_paths: Sequence[Path]) -> Path:
    """Return the notebook at the path `query`, or the one lesson with that number or name."""
    path = Path(query).expanduser()
    if path.is_file():
        return path.resolve()
    if path.name != query:
        raise InputError(f"There is no notebook at {path.resolve()}.")
    # Spell the query as in a file name: "Lesson 7" becomes "07", and "own data" "own_data".
    slug = re.sub(r"[\s_-]+", "_", query.strip().lower().removesuffix(".ipynb"))
    slug = re.sub(r"^(?:lesson_?)?(\d+)", lambda match: match[1].zfill(2), slug)
    matches = [lesson for lesson in lesson_paths if f"_{slug}_" in f"_{lesson.stem}_"]
    if len(matches) == 1:
        return matches[0]
    problem = "matches several lessons" if matches else "is neither a lesson nor a file"
    names = "".join(f"\n    {lesson.stem}" for lesson in matches or lesson_paths)
    raise InputError(f"{query!r} {problem}.", hint=f"Give the number of one of these:{names}")
