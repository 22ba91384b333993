"""`liftlab build`: validate an instructor's homework file, and write the students' notebook."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

from liftlab.formats import format_quantity
from liftlab.io.saving import atomic_write
from liftlab.validation.errors import InputError

if TYPE_CHECKING:
    from liftlab.homework.loader import HomeworkFile

# Validation tolerates a failure for 5% of the student ids, which is one id in 20.
_MIN_ID_COUNT = 20


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    summary = "check your homework file, and write the notebook to hand out"
    parser = subparsers.add_parser("build", help=summary, description=summary)
    parser.add_argument("file", metavar="FILE.py", type=Path)
    parser.add_argument("--out", type=Path, help="the notebook to write (default: FILE.ipynb)")
    parser.add_argument(
        "--ids", type=int, default=200, help="how many student ids to check (default: 200)"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace the notebook")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    import nbformat

    from liftlab.homework import assignment_validation, loader
    from liftlab.homework.student_notebook import build_student_notebook

    if args.out and args.out.suffix != ".ipynb":
        raise InputError(
            f"--out must end in .ipynb, but it is {args.out}.", hint="Write --out week3.ipynb."
        )
    if args.ids < _MIN_ID_COUNT:
        raise InputError(f"--ids must be at least {_MIN_ID_COUNT}, but it is {args.ids}.")
    homework_file = loader.load_homework_file(args.file)
    report = assignment_validation.validate_assignment(homework_file, args.ids)
    for warning in report.warnings:
        print(f"Note. {warning}")
    if report.errors:
        heading = f"No notebook was written. Fix these errors in {args.file}:"
        raise InputError("\n- ".join([heading, *report.errors]))

    output_path = args.out or args.file.with_suffix(".ipynb")
    if output_path.exists() and not args.overwrite:
        raise _make_overwrite_error(output_path, homework_file.assignment.name)
    with atomic_write(output_path, overwrite=args.overwrite) as temporary_path:
        nbformat.write(build_student_notebook(homework_file, report.answer_formats), temporary_path)

    _print_summary(homework_file, args.ids)
    print(
        f"Wrote {output_path}, as {homework_file.assignment.name}. Hand it out, and keep "
        f"{args.file} private."
    )
    return 0


def _print_summary(homework_file: HomeworkFile, id_count: int) -> None:
    """Print what was checked, and which data and code the students can read."""
    assignment = homework_file.assignment
    source = homework_file.source
    questions = format_quantity(len(assignment.questions), "question")
    print(f"Checked {questions} on {id_count} ids. Points: {assignment.points:g}.")
    if source.parquet:
        columns = ", ".join(map(str, source.data.columns))
        print(f"Students can read all {len(source.data):,} rows of these columns: {columns}")
    if source.code:
        print(f"Students can read this code:\n{indent(source.code, '    ')}")


def _make_overwrite_error(notebook_path: Path, assignment_name: str) -> InputError:
    message = f"The checks passed, but {notebook_path} already exists."
    try:
        previous_name = json.loads(notebook_path.read_bytes())["metadata"]["liftlab"]["handout"]
    except (ValueError, LookupError, TypeError):  # not a notebook that this command wrote
        previous_name = assignment_name
    if previous_name != assignment_name:
        message += (
            f" It is {previous_name}, and your file now gives other numbers, as {assignment_name}. "
            "If students have that notebook, undo your change to the data, or it cannot be graded."
        )
    return InputError(message, hint="To replace it, add --overwrite.")
