"""`liftlab refresh`: execute lessons and store their outputs in the form that is committed."""

from __future__ import annotations

import argparse
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from liftlab.cli.lesson_edition import compute_edition
from liftlab.io.saving import atomic_write
from liftlab.validation.errors import InputError
from liftlab_jupyter import drop_widget_views

if TYPE_CHECKING:
    from nbformat import NotebookNode

_KERNELSPEC = {"display_name": "Python 3", "language": "python", "name": "python3"}
_LANGUAGE_INFO = {"name": "python", "pygments_lexer": "ipython3"}
_TRANSIENT_CELL_METADATA = ("execution", "ExecuteTime", "trusted", "vscode", "lines_to_next_cell")
_CELL_TIMEOUT_SECONDS = 600
_ANSI_COLOR_CODE = re.compile(r"\x1b\[[0-9;]*m")


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    summary = "run lessons and store their outputs, ready to commit"
    parser = subparsers.add_parser("refresh", help=summary, description=summary)
    parser.add_argument(
        "notebooks", metavar="NOTEBOOK", nargs="*", type=Path, help="default: all of ./notebooks"
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    paths = args.notebooks or sorted(Path("notebooks").glob("*.ipynb"))
    if not paths:
        raise InputError("There are no notebooks in ./notebooks.", hint="Name the ones to refresh.")
    exit_status = 0
    for path in paths:
        try:
            has_changed = refresh_notebook(path)
        except InputError as error:
            print(f"{path} was not modified. {error}", file=sys.stderr)
            exit_status = 1
        else:
            print(f"{path}: {'refreshed' if has_changed else 'unchanged'}", flush=True)
    return exit_status


def refresh_notebook(path: Path) -> bool:
    """Update a notebook's question cells, execute it and save it. Return whether it changed."""
    import nbformat

    from liftlab.course.catalog import get_notebook_questions
    from liftlab.homework.question_cells import sync_question_cells

    try:
        old_content = path.read_bytes()
        notebook = nbformat.reads(old_content.decode("utf-8-sig"), as_version=4)
        notebook = nbformat.v4.upgrade(notebook)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise InputError(f"It cannot be read as a notebook: {error}") from None
    question_set = get_notebook_questions(notebook)
    if question_set:
        sync_question_cells(notebook, question_set)
    _execute_notebook(notebook, path.parent)
    _check_no_stderr(notebook)
    _normalize_notebook(notebook)
    new_content = (nbformat.writes(notebook) + "\n").encode("utf-8")
    if new_content == old_content:
        return False
    with atomic_write(path, overwrite=True) as temporary_path:
        temporary_path.write_bytes(new_content)
    return True


def _execute_notebook(notebook: NotebookNode, working_directory: Path) -> None:
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

    from liftlab.cli.server.kernel import CurrentPythonKernelSpecManager, open_private_transport

    with open_private_transport() as (transport, connection_directory):
        kernel_manager = AsyncKernelManager(
            kernel_name="python3",
            kernel_spec_manager=CurrentPythonKernelSpecManager(),
            transport=transport,
            connection_file=str(Path(connection_directory, "kernel.json")),
        )
        client = NotebookClient(
            notebook,
            km=kernel_manager,
            resources={"metadata": {"path": str(working_directory)}},
            timeout=_CELL_TIMEOUT_SECONDS,
            extra_arguments=["--log-level=ERROR"],  # the kernel's own log, not the cells' output
            coalesce_streams=True,  # how a stream is split into outputs depends on timing
        )
        try:
            client.execute(cleanup_kc=True)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise InputError(_ANSI_COLOR_CODE.sub("", str(error)).strip()) from None


def _check_no_stderr(notebook: NotebookNode) -> None:
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise InputError(
                    "This cell wrote to stderr, which JupyterLab shows in red:\n\n"
                    f"{cell.source}\n\n{output.text}"
                )


def _normalize_notebook(notebook: NotebookNode) -> None:
    """Remove whatever differs between machines or runs, and store the edition."""
    drop_widget_views(notebook)
    for cell in notebook.cells:
        for key in _TRANSIENT_CELL_METADATA:
            cell.metadata.pop(key, None)
    notebook["metadata"] = {
        "kernelspec": _KERNELSPEC,
        "language_info": _LANGUAGE_INFO,
        "liftlab": {**notebook.metadata.get("liftlab", {}), "edition": compute_edition(notebook)},
    }
