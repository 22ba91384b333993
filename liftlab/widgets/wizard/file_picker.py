"""The control that gets a file's bytes, from an upload or from a path."""

import os
from dataclasses import astuple, dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any

import ipywidgets as ui

from liftlab.io.customers import read_file_bytes
from liftlab.validation.errors import InputError
from liftlab.widgets.compatibility import is_colab, pop_uploaded_file
from liftlab.widgets.components import create_primary_button
from liftlab.widgets.controls.base import Control, ControlState, FormState
from liftlab.widgets.error_reporting import format_input_error
from liftlab.widgets.wizard.file_paths import UPLOAD_DIRECTORY, store_upload
from liftlab_jupyter import uploads

_JUPYTER_MAX_UPLOAD_MB = 10  # applies unless liftlab's server extension has raised the limit
_MAX_UPLOAD_MB = (
    uploads.MAX_UPLOAD_MB
    if os.environ.get(uploads.LARGE_UPLOADS_VARIABLE)
    else _JUPYTER_MAX_UPLOAD_MB
)
_BYTES_PER_MB = 2**20
_HASH_LENGTH = 16  # hexadecimal digits


@dataclass(frozen=True, eq=False)
class SourceFile:
    """A snapshot of a file from when the user opened it, or the error that prevented that."""

    name: str
    content: bytes = field(default=b"", repr=False)
    path: str = ""  # empty for an upload that could not be stored
    error: str = ""

    @cached_property
    def content_hash(self) -> str:
        return sha256(self.content).hexdigest()[:_HASH_LENGTH]

    def make_table_key(self, sheet_name: str | None) -> str:
        """Identify a table by content and sheet, because different files can share a name."""
        return f"{self.content_hash} [{sheet_name or ''}]"


class FilePicker(Control):
    """Its value is the `SourceFile` that was last uploaded or opened, or None.

    The file's path has its own form-state entry. That entry is a plain string with no customer
    data, so it can be stored on disk, and it is enough to reopen the file.
    """

    def __init__(self, label: str) -> None:
        super().__init__(label, None)
        self.upload_button = ui.FileUpload(description="Upload")
        self.upload_button.observe(self._handle_upload, "value")
        self.path_box = ui.Text(
            placeholder="or a path, such as customers.csv", continuous_update=False
        )
        self.path_box.tooltip = "Path"
        self.path_box.observe(self._handle_path_change, "value")
        self.path_box.on_msg(self._handle_path_message)
        self.open_button = create_primary_button("Open", self._open_path)
        self.remove_button = ui.Button(description="Remove", layout={"width": "auto"})
        self.remove_button.on_click(lambda _: self._set_source(None))
        self.widget = ui.HBox(
            [self.upload_button, self.path_box, self.open_button, self.remove_button],
            layout={"flex_flow": "row wrap"},
        )

    @property
    def _path_key(self) -> str:
        return f"{self._key} path"

    def bind_state(self, form_state: FormState, key: str) -> None:
        """Also reopen the file, if `form_state` has its path but not its content."""
        super().bind_state(form_state, key)
        path_state = form_state.get(self._path_key)
        if path_state is None or not isinstance(path_state.value, str):
            return
        if self.value is None:
            form_state[key] = ControlState(_read_source_file(path_state.value))

    def _set_source(self, source: SourceFile | None) -> None:
        if source and source.path:
            self._form_state[self._path_key] = ControlState(source.path)
        else:
            self._form_state.pop(self._path_key, None)
        self.set_value(source)

    def _get_open_path(self) -> str:
        return self.value.path if self.value else ""

    def update_widget(self) -> None:
        self.remove_button.layout.display = None if self.value else "none"
        self.path_box.value = self._get_open_path()

    def _handle_upload(self, change: Any) -> None:
        if not change.new:  # cleared by `pop_uploaded_file`
            return
        name, content = pop_uploaded_file(self.upload_button)
        if len(content) <= _MAX_UPLOAD_MB * _BYTES_PER_MB:
            content = bytes(content)
            # The generated script, and a restored form, read the file from disk.
            source = SourceFile(name, content, store_upload(name, content))
        else:
            message = (
                f"{name} is larger than the {_MAX_UPLOAD_MB} MB that Upload takes. "
                "Type its path, and press Open."
            )
            source = SourceFile(name, error=message)
        self._set_source(source)

    def _handle_path_change(self, change: Any) -> None:
        if change.new != self._get_open_path():
            self._open_path()

    def _handle_path_message(self, _widget: ui.Text, message: Any, _buffers: Any) -> None:
        # Enter changes no value if the text is unchanged, as when retrying a missing file.
        if message.get("event") == "submit" and self.value and self.value.error:
            self._set_source_if_changed(self._get_open_path())

    def _open_path(self) -> None:
        path = self.path_box.value.strip().strip('"')  # Windows' "Copy as path" adds quotes
        self._set_source_if_changed(path)

    def _set_source_if_changed(self, path: str) -> None:
        """Read `path`. A click on Open also follows a change of value, so avoid a second parse."""
        if not path:
            return
        source = _read_source_file(path)
        if self.value is None or astuple(source) != astuple(self.value):
            self._set_source(source)


def _read_source_file(path: str) -> SourceFile:
    try:
        name, content = read_file_bytes(path)
    except InputError as error:
        return SourceFile(path, path=path, error=format_input_error(error))
    return SourceFile(name, content, path)


def describe_upload_limit() -> str:
    copy_notice = f"A copy of each upload is kept in “{UPLOAD_DIRECTORY}”, beside this notebook."
    if is_colab():  # it is reported to drop a larger upload with no error
        return (
            "In Colab, Upload is for files under 1 MB. Drag a larger file into the Files panel "
            f"on the left, type its name here, and press Open. {copy_notice}"
        )
    return (
        f"Upload takes up to {_MAX_UPLOAD_MB} MB. For a larger file, up to 1 GB, type its "
        f"path, or put it in the lessons folder and type its name. {copy_notice}"
    )
