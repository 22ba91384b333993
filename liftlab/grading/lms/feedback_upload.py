"""The zip of feedback files that Canvas or Moodle returns to the students."""

import io
import json
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from liftlab.grading.file_conventions import is_notebook_name
from liftlab.grading.lms.file_names import MOODLE, Sender
from liftlab.grading.records import ReportedFile

FEEDBACK_UPLOAD_FILE = "upload-feedback.zip"


def note_unreturnable_feedback(files: Sequence[ReportedFile]) -> list[ReportedFile]:
    """Add a delivery note to each file whose page the instructor must send in another way."""
    noted_files = []
    for file in files:
        recipient = _get_recipient(file)
        if file.feedback and recipient and not _can_return_feedback(recipient):
            note = f"Canvas cannot return a page. Send them {file.feedback.path}."
            file = replace(file, delivery_note=note)
        noted_files.append(file)
    return noted_files


def write_feedback_upload(files: Sequence[ReportedFile], output_directory: Path) -> None:
    """Write the zip, unless there is no page to return."""
    members = []
    for file in files:
        recipient = _get_recipient(file)
        if file.feedback and recipient and _can_return_feedback(recipient):
            members.append(_package_feedback(file.feedback.html, recipient))
    if not members:
        return
    path = output_directory / FEEDBACK_UPLOAD_FILE
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members:
            archive.writestr(name, data)


def _get_recipient(file: ReportedFile) -> Sender | None:
    """Only feedback with a final score, for a student on the roster, is returned."""
    if file.graded.owner.student and file.graded.final_score is not None:
        return file.graded.owner.sender
    return None


def _can_return_feedback(recipient: Sender) -> bool:
    """Canvas shows a returned file under the submitted name, so it must be of the same type."""
    return (
        recipient.lms == MOODLE
        or _is_zip_name(recipient.original_name)
        or is_notebook_name(recipient.original_name)
    )


def _is_zip_name(name: str) -> bool:
    return name.lower().endswith(".zip")


def _package_feedback(html: str, recipient: Sender) -> tuple[str, bytes]:
    """Return the name and content under which the LMS accepts the page `html`."""
    prefix = recipient.name_prefix.replace(":", "")  # Windows would read "a:" as a drive
    if recipient.lms == MOODLE:
        return f"{prefix}/feedback.html", html.encode()
    stem = f"{prefix}{recipient.upload_id}_feedback"
    if _is_zip_name(recipient.original_name):
        return f"{stem}.zip", _wrap_in_zip(html)
    return f"{stem}.ipynb", _wrap_in_notebook(html)


def _wrap_in_zip(html: str) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("feedback.html", html)
    return buffer.getvalue()


def _wrap_in_notebook(html: str) -> bytes:
    cell: dict[str, object] = {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "source": "",
        "outputs": [{"output_type": "display_data", "metadata": {}, "data": {"text/html": html}}],
    }
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]}
    return json.dumps(notebook).encode()
