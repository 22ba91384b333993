"""The JSON file that stores the wizard's answers beside the notebook.

Its layout, with the most recently changed entry of each object last:

    {"format": 1,
     "notebooks": {notebook name: {key: answer}},
     "files": {content hash: {key: answer}}}

An answer has the fields of `ControlState`.
"""

import json
import math
import os
import stat
from pathlib import Path
from typing import Any, Literal, NamedTuple

from liftlab.io.saving import atomic_write
from liftlab.validation.errors import InputError
from liftlab.widgets.controls.base import ControlState, FormState

ANSWER_FILE_NAME = "own_data_answers.json"
MAX_RECORD_COUNT = 50  # in each section
MAX_ANSWER_COUNT = 500  # in each record

_FORMAT_VERSION = 1
_Section = Literal["notebooks", "files"]
_SECTIONS: tuple[_Section, ...] = ("notebooks", "files")
_INFINITY = {"number": "infinity"}  # the value of "No limit", for which JSON has no literal


class RecordId(NamedTuple):
    section: _Section
    name: str


Records = dict[RecordId, FormState]


def is_serializable(value: object) -> bool:
    """Return whether the file can store `value`. That excludes every table and file content."""
    if isinstance(value, list):
        return all(_is_json_scalar(item) for item in value)
    return _is_json_scalar(value) or (isinstance(value, float) and value == math.inf)


def _is_json_scalar(value: object) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    return value is None or isinstance(value, str | int)


def read_records(path: Path) -> Records:
    """Return the records in the file at `path`, or {} if it does not exist."""
    try:
        document = json.loads(path.read_bytes())
        if document["format"] == _FORMAT_VERSION:
            return {
                RecordId(section, name): _deserialize_record(record)
                for section in _SECTIONS
                for name, record in document[section].items()
            }
        reason = "was written by another version of liftlab"
    except FileNotFoundError:
        return {}
    except OSError as error:
        reason = f"cannot be read ({error.strerror})"
    except (ValueError, LookupError, TypeError, AttributeError):
        reason = "is damaged"
    raise InputError(
        f"{path.name}, beside this notebook, {reason}. It has been left as it is. "
        "Give it another name, and a new one is started."
    )


def update_records(path: Path, records: Records, base_records: Records) -> None:
    """Write the differences between `records` and `base_records` to the file at `path`.

    The file is read again, so that what another wizard has stored in it is kept. If it no longer
    exists, `records` are written in full.
    """
    stored_records = read_records(path)
    merged_records = dict(stored_records)
    for record_id, record in records.items():
        base_record = base_records.get(record_id, {})
        if record == base_record and stored_records:
            continue
        stored_record = merged_records.pop(record_id, None)
        if record and stored_record:
            merged_records[record_id] = _merge_record(stored_record, record, base_record)
        elif record:
            merged_records[record_id] = record
    if merged_records != stored_records:
        _write_records(path, merged_records)


def _merge_record(stored_record: FormState, record: FormState, base_record: FormState) -> FormState:
    """Apply to `stored_record` the changes from `base_record` to `record`."""
    changed = {key: answer for key, answer in record.items() if answer != base_record.get(key)}
    stale_keys = changed.keys() | (base_record.keys() - record.keys())
    return {key: answer for key, answer in stored_record.items() if key not in stale_keys} | changed


def _write_records(path: Path, records: Records) -> None:
    """Replace the file, without the least recently changed entries that exceed the limits."""
    document: dict[str, Any] = {"format": _FORMAT_VERSION}
    for section in _SECTIONS:
        record_ids = [record_id for record_id in records if record_id.section == section]
        document[section] = {
            record_id.name: _serialize_record(records[record_id])
            for record_id in record_ids[-MAX_RECORD_COUNT:]
        }
    # `atomic_write` renames over the file, which its permissions would not prevent.
    if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise InputError(f"{path.name}, beside this notebook, is read-only.")
    try:
        with atomic_write(path, overwrite=True) as temporary_path:
            temporary_path.write_text(json.dumps(document, indent=1) + "\n", encoding="utf-8")
    except InputError:
        # Its advice is to choose another name, which the user cannot do here.
        raise InputError(
            f"{path.name} cannot be written. This notebook's directory may be read-only or full."
        ) from None


def _serialize_record(answers: FormState) -> dict[str, Any]:
    record = {}
    for key, answer in list(answers.items())[-MAX_ANSWER_COUNT:]:
        fields = {"value": _INFINITY if answer.value == math.inf else answer.value}
        if answer.text is not None:
            fields["text"] = answer.text
        if answer.error:
            fields["error"] = answer.error
        record[key] = fields
    return record


def _deserialize_record(record: Any) -> FormState:
    answers = {}
    for key, fields in record.items():
        answer = ControlState(**fields)
        if answer.value == _INFINITY:
            answer = answer._replace(value=math.inf)
        has_valid_text = isinstance(answer.text, str | None) and isinstance(answer.error, str)
        if not (has_valid_text and is_serializable(answer.value)):
            raise TypeError(f"The answer {key!r} has a field of the wrong type: {fields!r}")
        answers[key] = answer
    return answers
