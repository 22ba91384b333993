"""`liftlab start`: copy the lessons to the student's directory and open JupyterLab there."""

import argparse
import os
from collections.abc import Collection
from functools import partial
from pathlib import Path

import liftlab_jupyter
from liftlab.cli.hand_out import (
    DEFAULT_DIRECTORY_NAME,
    FIRST_LESSON_FILE_NAME,
    copy_lessons,
    resolve_lesson_directory,
)
from liftlab.validation.errors import InputError
from liftlab_jupyter import uploads

# Above any upload that a browser can send, so that the no-code tool can reject it with a message.
_MAX_BUFFER_BYTES = 2**31


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "start",
        help="copy the lessons to your own directory and open them",
        usage="liftlab start [DIRECTORY] [JupyterLab options]",
        description=f"Copy the lessons to DIRECTORY (default: ./{DEFAULT_DIRECTORY_NAME}) and "
        "open them in JupyterLab. No file is ever overwritten. Options such as --no-browser and "
        "--port 9999 go to JupyterLab.",
        # Only JupyterLab knows which of its options take a value, so argparse must see none.
        prefix_chars="\0",
        add_help=False,
    )
    parser.add_argument("arguments", nargs="*", help=argparse.SUPPRESS)
    parser.set_defaults(run=run, print_help=parser.print_help)


def run(args: argparse.Namespace) -> int:
    if "-h" in args.arguments or "--help" in args.arguments:
        args.print_help()
        return 0

    from jupyter_server.serverapp import flags as server_flags
    from jupyterlab.labapp import LabApp

    from liftlab.cli.server.kernel import open_private_transport

    directory, user_options = split_arguments(args.arguments, {*server_flags, *LabApp.flags})
    messages = copy_lessons(directory)
    messages += [
        "",
        "Leave this window open while you work. To stop, save, then press Ctrl+C here.",
    ]
    server = LabApp.initialize_server(argv=[*_build_lab_options(directory), *user_options])
    # Jupyter may not read this environment's configuration, which enables the extensions.
    liftlab_jupyter.register_save_hook(server)
    uploads.allow_large_uploads(server)
    # Printed once the server is running, or JupyterLab's log would scroll them off the screen.
    server.io_loop.add_callback(partial(print, "", *messages, "", sep="\n", flush=True))
    with open_private_transport() as (default_transport, connection_directory):
        # A transport in the user's own Jupyter configuration takes precedence.
        transport = server.config.KernelManager.setdefault("transport", default_transport)
        if transport == "ipc":
            server.kernel_manager.connection_dir = connection_directory
        server.start()
    return 0


def split_arguments(arguments: list[str], flags: Collection[str]) -> tuple[Path, list[str]]:
    """Return the lesson directory and JupyterLab's options. `flags` are those with no value."""
    positionals = []
    options = []
    expects_value = False
    for argument in arguments:
        is_option = argument.startswith("-")
        if is_option or expects_value:
            options.append(argument)
        else:
            positionals.append(argument)
        expects_value = is_option and "=" not in argument and argument.lstrip("-") not in flags
    if len(positionals) > 1:
        raise InputError(
            f"DIRECTORY must be one argument, but there are {len(positionals)}.",
            hint=f'If its name has spaces, put it in quotes: "{" ".join(positionals)}"\n'
            f"If {positionals[0]} was meant as a command, python workbook.py --help lists them.",
        )
    return resolve_lesson_directory(positionals[0] if positionals else None), options


def _build_lab_options(root_directory: Path) -> list[str]:
    from liftlab.cli.server.kernel import KERNEL_SPEC_MANAGER_CLASS

    options = [
        f"--ServerApp.root_dir={root_directory}",
        f"--LabApp.default_url=/lab/tree/{FIRST_LESSON_FILE_NAME}",
        f"--ServerApp.kernel_spec_manager_class={KERNEL_SPEC_MANAGER_CLASS}",
        f"--ServerApp.max_buffer_size={_MAX_BUFFER_BYTES}",
        "--ServerApp.answer_yes=True",  # one Ctrl+C stops the server, as on Windows
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--allow-root")
    return options
