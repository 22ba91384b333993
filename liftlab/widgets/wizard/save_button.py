"""A button that saves a file, with its status message and download link."""

from base64 import b64encode
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import NamedTuple

from liftlab.io.saving import parse_path
from liftlab.tables import NO_MATHJAX_CLASSES
from liftlab.validation.errors import InputError
from liftlab.widgets.compatibility import is_colab
from liftlab.widgets.components import WARNING_SIGN
from liftlab.widgets.controls.base import check_controls_valid
from liftlab.widgets.error_reporting import format_input_error
from liftlab.widgets.wizard.file_paths import get_modified_time, has_content
from liftlab.widgets.wizard.file_picker import SourceFile
from liftlab.widgets.wizard.form import Form

_MAX_DOWNLOAD_BYTES = 50_000_000  # the link embeds the whole file in the page


class SavedFile(NamedTuple):
    path: Path
    description: str  # what was saved, such as "150 customers"


class _SaveResult(NamedTuple):
    message: str
    path: Path | None = None  # None if saving failed
    modified_time: int | None = None


def add_save_button(
    form: Form,
    label: str,
    file_name: str,
    write_file: Callable[[str], SavedFile],
    dependencies: object,
    input_files: list[SourceFile],
) -> None:
    """Add a button that calls `write_file(file_name)`, unless that is one of `input_files`.

    The result is shown only until `dependencies` change, so it always describes the current plan.
    """
    control_errors = [control.error for control in form.controls.values()]
    dependencies = (dependencies, file_name, control_errors)
    results: list[_SaveResult] = form.memoize((label, "results"), dependencies, list)

    def handle_click() -> None:
        if results and _is_file_unchanged(results[-1]):
            return  # the second click of a double click
        try:
            check_controls_valid(form.controls.values())
            _check_not_input_file(file_name, input_files)
            result_text.set_text(f"Saving {file_name}…")
            path, description = write_file(file_name)
        except InputError as error:
            results.append(_SaveResult(format_input_error(error)))
        else:
            message = f"Saved {description} in {path.absolute()}"
            results.append(_SaveResult(message, path, get_modified_time(path)))
        finally:
            result_text.clear_text()  # an interrupted save does not rebuild the page

    form.add_button(label, label, handle_click)
    result = results[-1] if results else _SaveResult("")
    has_failed = bool(results) and result.path is None
    heading = WARNING_SIGN if has_failed else ""
    result_text = form.add_text((label, "result"), result.message, heading)
    link_html = form.memoize(
        (label, "download link"),
        (dependencies, len(results)),
        lambda: _format_download_link(result.path) if result.path else "",
    )
    form.add_html((label, "download link"), link_html)


def _is_file_unchanged(result: _SaveResult) -> bool:
    return result.path is not None and get_modified_time(result.path) == result.modified_time


def _check_not_input_file(file_name: str, input_files: list[SourceFile]) -> None:
    name = parse_path(file_name).name
    if is_input_file(file_name, input_files):
        raise InputError(f"{name} is a file that you have open. Choose another name.")


def is_input_file(file_name: str, input_files: list[SourceFile]) -> bool:
    """Return whether `file_name` has the path or the content of one of `input_files`."""
    try:
        path = parse_path(file_name)
    except InputError:
        return False
    # The original of an upload has another path, so compare the content too.
    return any(
        _is_same_path(path, source) or has_content(path, source.content) for source in input_files
    )


def _is_same_path(path: Path, source: SourceFile) -> bool:
    try:
        return bool(source.path) and path.samefile(parse_path(source.path))
    except OSError:
        return False


def _format_download_link(path: Path) -> str:
    if is_colab() or path.stat().st_size > _MAX_DOWNLOAD_BYTES:
        return "To get a copy, right-click it in the file panel and choose Download."
    name = escape(path.name)
    encoded_content = b64encode(path.read_bytes()).decode()
    return (
        f'<a download="{name}" href="data:application/octet-stream;base64,{encoded_content}" '
        f'class="{NO_MATHJAX_CLASSES}" style="text-decoration:underline">Download {name}</a>'
    )
