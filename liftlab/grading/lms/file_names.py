"""The names that Canvas and Moodle give the files in a download of submissions."""

import re
from dataclasses import dataclass

# These strings are displayed, and are hashed into the row codes of written.csv.
CANVAS = "Canvas"
MOODLE = "Moodle"

# name_[LATE_]userid_fileid_original. A text or link that was typed into Canvas has no file id.
_CANVAS_NAME = re.compile(
    r"(?:^|/)(?P<prefix>[^/]*?_(?P<late>LATE_)?(?P<student_key>\d+)_)"
    r"(?:(?P<upload_id>\d{1,20})_(?P<original_name>[^/]*)|(?:text|link)\.html$)"
)
# Name_participant_assignsubmission_plugin, with a final "_" before Moodle 4.1.
_MOODLE_NAME = re.compile(
    r"(?:^|/)(?P<prefix>[^/]*?_(?P<student_key>\d+)_assignsubmission_[a-z]+_?)"
)


@dataclass(frozen=True)
class Sender:
    """The uploader of a file, according to its name."""

    lms: str
    student_key: str  # Canvas's user id, or Moodle's participant number
    name_prefix: str  # by which the LMS routes a feedback file back to the student
    is_late: bool = False
    upload_id: int = 0  # Canvas's file id, which increases with time
    original_name: str = ""  # the student's own name for the file, in Canvas


def parse_sender(file_name: str, lms: str) -> Sender | None:
    """Parse `file_name` as `lms` writes names, or return None.

    The outermost match counts, because a student can choose the names nested inside it.
    """
    if lms == MOODLE and (match := _MOODLE_NAME.search(file_name)):
        return Sender(lms, match["student_key"], match["prefix"])
    if lms == CANVAS and (match := _CANVAS_NAME.search(file_name)):
        return Sender(
            lms,
            match["student_key"],
            match["prefix"],
            is_late=bool(match["late"]),
            upload_id=int(match["upload_id"] or 0),
            original_name=match["original_name"] or "",
        )
    return None


def detect_lms(file_name: str) -> str:
    """Return the LMS whose pattern `file_name` matches, or ""."""
    for lms in MOODLE, CANVAS:  # the more specific pattern first
        if parse_sender(file_name, lms):
            return lms
    return ""
