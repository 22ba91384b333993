"""The `liftlab` command. Each subcommand is a module with `add_parser(subparsers)` and `run(args)`.

Subcommands import their heavy dependencies inside `run`, so that the parser is quick to build.
"""

import argparse
import importlib
import io
import pkgutil
import sys
from collections.abc import Sequence

from liftlab.validation.errors import InputError

_INTERRUPTED_EXIT_STATUS = 130  # 128 + SIGINT, as shells report it


def main(argv: Sequence[str] | None = None, default_command: str | None = None) -> int:
    """Run the subcommand that `argv` names, or else `default_command`. Return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # The console's encoding may lack some characters of a student's or a file's name.
            stream.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(
        prog="liftlab", description="A workbook on lift, gains and campaign profitability."
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module_info in pkgutil.iter_modules(__path__):
        module = importlib.import_module(f"{__name__}.{module_info.name}")
        if hasattr(module, "add_parser"):
            module.add_parser(subparsers)

    arguments = list(sys.argv[1:] if argv is None else argv)
    has_command = bool(arguments) and arguments[0] in subparsers.choices
    if default_command and not has_command:
        arguments.insert(0, default_command)
    args = parser.parse_args(arguments)
    try:
        return args.run(args)
    except (InputError, OSError) as error:
        print(f"liftlab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED_EXIT_STATUS
