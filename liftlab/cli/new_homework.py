"""`liftlab new-homework`: write a copy of the starter homework file."""

import argparse
import re
from importlib.resources import files
from pathlib import Path

from liftlab.io.saving import atomic_write
from liftlab.validation.errors import InputError

_MAX_NAME_LENGTH = 30  # the homework loader's limit for NAME


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    summary = "write a working homework file, to change into your own"
    parser = subparsers.add_parser("new-homework", help=summary, description=summary)
    parser.add_argument("file", metavar="FILE.py", type=Path)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    path = args.file
    if path.suffix != ".py":
        raise InputError(f"The file name must end in .py, as in week3.py, but it is {path}.")
    if path.exists():
        raise InputError(f"{path} already exists.", hint="Choose another name.")
    slug = "-".join(re.findall(r"[a-z0-9]+", path.stem.lower()))
    homework_name = slug[:_MAX_NAME_LENGTH] or "homework"
    template = (files("liftlab") / "course" / "starter.py").read_text(encoding="utf-8")
    source = template.replace('"starter"', f'"{homework_name}"')
    with atomic_write(path) as temporary_path:
        temporary_path.write_text(source, encoding="utf-8")
    print(f"Wrote {path}. Edit it, and then run: liftlab build {path}")
    return 0
