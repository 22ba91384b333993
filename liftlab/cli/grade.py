"""`liftlab grade`: grade a directory or a zip file of homework submissions."""

import argparse
from collections import Counter
from pathlib import Path

from liftlab.formats import format_quantity
from liftlab.validation.errors import InputError


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    summary = "grade a directory or a zip of homework notebooks, without running them"
    parser = subparsers.add_parser("grade", help=summary, description=summary)
    parser.add_argument("source", metavar="DIRECTORY_OR_ZIP", type=Path)
    parser.add_argument("--course", default="", help="the course code that you gave the class")
    parser.add_argument(
        "--roster", type=Path, help="Canvas's or Moodle's export of grades, or a CSV of ids"
    )
    parser.add_argument(
        "--column", default="", help="a part of the assignment's name in Canvas's export"
    )
    parser.add_argument(
        "--homework", default="", metavar="FILE.py", help="your own homework, or a shipped name"
    )
    parser.add_argument(
        "--marks", type=Path, metavar="DIRECTORY", help="earlier results, if they are elsewhere"
    )
    parser.add_argument(
        "--out",
        type=Path,
        help="a new directory (default: DIRECTORY/grades, or NAME-grades beside a zip)",
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from liftlab.grading import manual_grades, pipeline

    if args.out and args.out.exists():
        raise InputError(
            f"--out {args.out} already exists.", hint="Name a new directory for the results."
        )
    if args.marks and not args.marks.is_dir():
        raise InputError(
            f"--marks {args.marks} is not a directory.",
            hint="Name the directory of earlier results.",
        )
    source = args.source
    if source.is_dir():
        default_directory = source / "grades"
    else:
        default_directory = source.parent / f"{source.stem}-grades"
    output_directory = args.out or _find_unused_path(default_directory)

    search_directories = [default_directory.parent, output_directory.parent]
    if args.marks:
        search_directories.append(args.marks)
    earlier_entries = manual_grades.read_manual_entries(search_directories)
    graded = pipeline.grade_class(source, args.roster, args.course, args.homework, earlier_entries)
    messages = pipeline.write_results(graded, output_directory, args.column)
    print(*messages, sep="\n")

    _print_summary(Counter(result.status for result in graded.graded_files))
    print(f"The gradebook, the summary and the feedback are in {output_directory}")
    return 0


def _find_unused_path(path: Path) -> Path:
    """Return the first of `path`, `path`-2, `path`-3 and so on that does not exist."""
    candidate = path
    number = 1
    while candidate.exists():
        number += 1
        candidate = path.with_name(f"{path.name}-{number}")
    return candidate


def _print_summary(status_counts: Counter[str]) -> None:
    from liftlab.grading import manual_grades

    print(f"Graded {format_quantity(status_counts['graded'], 'file')}.", end=" ")
    flagged_count = status_counts["check"]
    if flagged_count:
        verb = "needs" if flagged_count == 1 else "need"
        print(f"{flagged_count} more {verb} a look, with no score yet.", end=" ")
        print(f"Decide in {manual_grades.REVIEW_FILE}, and grade again.", end="")
    print()
    ungraded_count = status_counts["to mark"]
    if ungraded_count:
        print(
            f"Written answers keep {format_quantity(ungraded_count, 'file')} from a score.", end=" "
        )
        print(f"Mark them in {manual_grades.WRITTEN_ANSWERS_FILE}, and grade again.")
    game_count = status_counts["game"]
    if game_count:
        print(f"Replayed {format_quantity(game_count, 'game')} for the contest.")
