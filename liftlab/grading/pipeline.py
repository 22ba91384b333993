"""The grading pipeline: `grade_class`, then `write_results`.

Each stage takes the immutable records of the stage before it, and returns new ones (see `records`).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from liftlab.grading.assignment_catalog import AssignmentCatalog, choose_assignment
from liftlab.grading.discovery import find_submissions
from liftlab.grading.lms.feedback_upload import note_unreturnable_feedback, write_feedback_upload
from liftlab.grading.lms.grade_upload import build_grade_upload, write_grade_upload
from liftlab.grading.lms.roster import Roster, Student, read_roster
from liftlab.grading.manual_grades import ManualEntries, apply_manual_grades, find_ignored_indexes
from liftlab.grading.matching import find_missing_students, match_students
from liftlab.grading.records import GradedFile
from liftlab.grading.reports.feedback_files import render_feedback_pages, write_feedback_pages
from liftlab.grading.reports.gradebook import write_gradebook
from liftlab.grading.reports.leaderboard import write_leaderboard
from liftlab.grading.reports.manual_sheets import write_manual_sheets
from liftlab.grading.reports.notes import list_class_notes, list_instructor_notes
from liftlab.grading.reports.summary import write_summary
from liftlab.grading.scoring import score_files
from liftlab.grading.selection import select_submissions
from liftlab.homework.assignment import Assignment


@dataclass(frozen=True)
class ClassGrades:
    """The outcome of grading a class, before anything is written."""

    graded_files: Sequence[GradedFile]
    missing_students: Sequence[Student]
    roster: Roster | None
    assignment: Assignment | None  # None if the class submitted the game
    catalog: AssignmentCatalog
    notes: Sequence[str]  # for the instructor, about the class as a whole


def grade_class(
    source: Path,
    roster_path: Path | None,
    course: str,
    homework: str,
    manual_entries: ManualEntries,
) -> ClassGrades:
    """Grade the files in `source`, a directory or a zip.

    `homework` is a shipped homework's name, an instructor's .py file, or "" for the homework that
    most students answered.
    """
    catalog = AssignmentCatalog(homework)
    roster = read_roster(roster_path) if roster_path else None

    submitted_files, skip_notes = find_submissions(source, roster_path)
    scored_files = score_files(submitted_files, course, catalog)
    assignment = choose_assignment(scored_files, catalog)
    matched_files = match_students(scored_files, roster, assignment)
    ignored_indexes = find_ignored_indexes(scored_files, manual_entries)
    selected_files = select_submissions(matched_files, ignored_indexes, assignment)
    graded_files = apply_manual_grades(selected_files, manual_entries, assignment)

    missing_students = find_missing_students(matched_files, roster)
    notes = skip_notes + list_class_notes(graded_files, missing_students, roster)
    return ClassGrades(graded_files, missing_students, roster, assignment, catalog, notes)


def write_results(grades: ClassGrades, output_directory: Path, column_name: str) -> list[str]:
    """Create `output_directory`, write the results to it, and return notes for the instructor.

    `column_name` is a part of the assignment's name in a Canvas roster, or "".
    """
    graded_files = grades.graded_files
    # Built before the directory exists, so that an ambiguous `column_name` leaves nothing behind.
    upload = build_grade_upload(graded_files, grades.roster, grades.assignment, column_name)
    reported_files = render_feedback_pages(graded_files, grades.catalog)

    output_directory.mkdir(parents=True)
    write_manual_sheets(graded_files, output_directory)
    write_feedback_pages(reported_files, output_directory)
    if upload:
        reported_files = note_unreturnable_feedback(reported_files)
        write_grade_upload(upload, output_directory)
        write_feedback_upload(reported_files, output_directory)
    write_gradebook(reported_files, grades.missing_students, output_directory)
    write_leaderboard(graded_files, output_directory)

    notes = list_instructor_notes(reported_files, upload, grades.notes)
    write_summary(graded_files, notes, output_directory)
    return notes
