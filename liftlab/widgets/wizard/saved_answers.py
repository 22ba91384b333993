"""Save the form state after each user action, and restore it when its file is opened again.

Every answer is stored under the content hash of the past mailing that was open, including those
whose keys name no file, such as the cost. Wizards on different files therefore share nothing.
"""

import os
from pathlib import Path

import ipywidgets as ui

from liftlab.validation.errors import InputError
from liftlab.widgets.controls.base import ControlState, FormState
from liftlab.widgets.wizard.answer_file import (
    ANSWER_FILE_NAME,
    RecordId,
    Records,
    is_serializable,
    read_records,
    update_records,
)
from liftlab.widgets.wizard.file_picker import FilePicker, SourceFile
from liftlab.widgets.wizard.form import Form

# The keys of each `FilePicker`: its `SourceFile`, and the path that it reopens.
_PAST_KEY, _PAST_PATH_KEY = _PAST_KEYS = ("past", "past path")
_PROSPECTS_KEY, _PROSPECTS_PATH_KEY = _PROSPECTS_KEYS = ("prospects", "prospects path")
_FILE_NAME_KEY = "past name"
# Permission to overwrite a file must not outlive the session in which it was given.
_UNSAVED_KEYS = ("overwrite", *_PAST_KEYS)


class SavedAnswers:
    """Keeps one form's state in the answer file of the working directory."""

    def __init__(self, form: Form) -> None:
        self._form = form
        self._path = Path(ANSWER_FILE_NAME).absolute()
        notebook_path = os.environ.get("JPY_SESSION_NAME", "")  # set by Jupyter for each kernel
        self._notebook_id = RecordId("notebooks", Path(notebook_path).name)
        self._file_id: RecordId | None = None  # of the past mailing that the state belongs to
        self._source: SourceFile | None = None
        # Only differences between these two are written, so another wizard's answers are kept.
        self._records: Records = {}
        self._stored_records: Records = {}
        self._notice = ""
        self._error = ""
        self._restore_notebook_record()

    def synchronize_answers(self) -> None:
        """Restore or save the answers, and add the rows that say so. Call it first on a page."""
        source = self._form.bind_control(_PAST_KEY, None, lambda: FilePicker(_PAST_KEY)).value
        if source is not self._source:
            self._change_source(source)
        if self._file_id:
            self._records[self._file_id] = _select_saved_answers(self._form.state)
        self._save_changes()

        self._form.add_text("saved answers", self._notice)
        warning = f"Your answers are not being saved. {self._error}" if self._error else ""
        self._form.add_text("saved answers error").set_warning(warning)
        button = self._form.add_widget("reset button", None, self._create_reset_button)
        button.layout.display = None if self._file_id else "none"

    def _read_record(self, record_id: RecordId) -> FormState:
        """Return this wizard's own copy of the record if it has one, or else the stored one."""
        if record_id not in self._records:
            try:
                record = read_records(self._path).get(record_id, {})
            except InputError as error:
                self._error = error.message
                record = {}
            for key in (_PAST_PATH_KEY, _PROSPECTS_PATH_KEY):
                if key in record and not isinstance(record[key].value, str):
                    del record[key]  # the file was edited
            self._records[record_id] = self._stored_records[record_id] = record
        return self._records[record_id]

    def _restore_notebook_record(self) -> None:
        record = self._read_record(self._notebook_id)
        # The path is empty for an upload of which no copy could be stored.
        if _PAST_PATH_KEY in record and record[_PAST_PATH_KEY].value:
            self._form.state[_PAST_PATH_KEY] = record[_PAST_PATH_KEY]
        elif _FILE_NAME_KEY in record:
            name = record[_FILE_NAME_KEY].value
            self._notice = f"Upload {name} again, and your answers for it come back."

    def _change_source(self, source: SourceFile | None) -> None:
        self._source = source
        self._notice = ""
        if source is None:
            self._records[self._notebook_id] = {}
            return
        if source.error:
            return
        self._records[self._notebook_id] = {
            _PAST_PATH_KEY: ControlState(source.path),
            _FILE_NAME_KEY: ControlState(source.name),
        }

        file_id = RecordId("files", source.content_hash)
        is_restored = file_id != self._file_id and self._switch_file(file_id)
        if is_restored:
            self._notice = f"Your earlier answers for {source.name} are filled in. Check them."
        else:
            self._notice = f"Your answers are kept in {ANSWER_FILE_NAME}, beside this notebook."

    def _switch_file(self, file_id: RecordId) -> bool:
        """Load the answers for `file_id` into the form, and return whether it had any."""
        state = self._form.state
        record = self._read_record(file_id)
        if record:
            kept_keys = list(_PAST_KEYS)
            # The record's prospects are reopened only if the user has no others open.
            if state.get(_PROSPECTS_KEY, ControlState(None)).value:
                kept_keys += _PROSPECTS_KEYS
            open_files = {key: state[key] for key in kept_keys if key in state}
            self._form.replace_state(_select_saved_answers(record) | open_files)
        elif self._file_id:
            # A new file, such as a corrected export, keeps the answers whose keys name no file.
            self._drop_answers_about(self._file_id.name)
        self._file_id = file_id
        return bool(record)

    def _drop_answers_about(self, content_hash: str) -> None:
        state = self._form.state
        prospects = state.get(_PROSPECTS_KEY, ControlState(None)).value
        if prospects and prospects.content_hash == content_hash:
            return  # the file is still open
        for key in [key for key in state if content_hash in key]:
            del state[key]

    def _save_changes(self) -> None:
        if self._records == self._stored_records:
            return
        try:
            update_records(self._path, self._records, self._stored_records)
        except InputError as error:
            self._error = error.message  # the next action tries again
        else:
            self._error = ""
            self._stored_records = dict(self._records)

    def _create_reset_button(self) -> ui.Button:
        button = ui.Button(
            description="Start afresh",
            tooltip="Close the files, and delete your answers for this past mailing",
            layout={"width": "auto", "align_self": "flex-start"},
        )
        button.on_click(lambda _: self._delete_answers())
        return button

    def _delete_answers(self) -> None:
        if self._file_id:
            self._records[self._file_id] = {}
        self._file_id = None
        self._form.state.clear()
        self._form.rebuild_page()


def _select_saved_answers(state: FormState) -> FormState:
    return {
        key: answer
        for key, answer in state.items()
        if key not in _UNSAVED_KEYS and is_serializable(answer.value)
    }
