"""The notes for the instructor, which are printed and are listed in the summary."""

from collections.abc import Sequence

from liftlab.grading.lms.file_names import detect_lms
from liftlab.grading.lms.grade_upload import GradeUpload
from liftlab.grading.lms.roster import Roster, Student
from liftlab.grading.records import GradedFile, ReportedFile
from liftlab.grading.reports.html_page import replace_unprintable


def list_class_notes(
    files: Sequence[GradedFile], missing_students: Sequence[Student], roster: Roster | None
) -> list[str]:
    """List late work, missing work, and an LMS download that was graded without its roster."""
    notes = []
    late_labels = dict.fromkeys(
        file.owner.student.label if file.owner.student else file.scored.name
        for file in files
        if file.owner.lateness
    )
    if late_labels:
        notes.append(f"Late, with nothing taken off: {'; '.join(late_labels)}")

    if missing_students:
        missing_labels = "; ".join(student.label for student in missing_students)
        notes.append(f"No work found, and no grade given: {missing_labels}")

    lms = detect_lms(files[0].scored.name)
    if lms and not (roster and roster.lms):
        notes.append(
            f"The files are named as {lms} names them, but the typed ids decided whose they are. "
            "For grades to upload, give --roster the site's own export."
        )
    return notes


def list_instructor_notes(
    files: Sequence[ReportedFile], upload: GradeUpload | None, class_notes: Sequence[str]
) -> list[str]:
    """List all notes, one line each: on counted files, the upload, excluded files, the class."""
    counted_notes = []
    excluded_notes = []
    for file in files:
        name = file.graded.scored.name
        if not file.graded.is_counted:
            excluded_notes.append(f"{name}: {file.graded.exclusion_reason}")
        elif file.messages:
            counted_notes.append(f"{name}: {' '.join(file.messages)}")
    upload_notes = upload.notes if upload else ()
    notes = [*counted_notes, *upload_notes, *excluded_notes, *class_notes]
    return [replace_unprintable(note) for note in notes]
