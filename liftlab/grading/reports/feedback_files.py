"""The feedback directory: which files get a page, and under what name."""

import unicodedata
from collections.abc import Collection, Sequence
from pathlib import Path

from liftlab.grading.assignment_catalog import AssignmentCatalog
from liftlab.grading.file_conventions import FEEDBACK_DIRECTORY
from liftlab.grading.parallel import map_in_processes
from liftlab.grading.records import FeedbackPage, GradedFile, ReportedFile
from liftlab.grading.reports.feedback import render_feedback
from liftlab.homework.variant_id import VariantId

_MAX_ID_LENGTH = 50  # at four UTF-8 bytes a character, well within a file name's 255 bytes
_SAFE_PUNCTUATION = "@_-"
_SAFE_UNICODE_CATEGORIES = ("L", "M", "N")  # letters, combining marks and digits, in any script


def render_feedback_pages(
    files: Sequence[GradedFile], catalog: AssignmentCatalog
) -> list[ReportedFile]:
    """Render a page for each counted file that has graded answers or a comment."""
    indexes = [
        index
        for index, file in enumerate(files)
        if file.is_counted and (file.scored.homework or file.review.entry.comment)
    ]
    html_pages = map_in_processes(render_feedback, [files[index] for index in indexes], catalog)
    pages = {}
    used_paths: set[str] = set()
    for index, html in zip(indexes, html_pages, strict=True):
        path = _choose_page_path(files[index], used_paths)
        used_paths.add(path)
        pages[index] = FeedbackPage(path, html)
    return [ReportedFile(file, pages.get(index)) for index, file in enumerate(files)]


def write_feedback_pages(files: Sequence[ReportedFile], output_directory: Path) -> None:
    (output_directory / FEEDBACK_DIRECTORY).mkdir()
    for file in files:
        if file.feedback:
            (output_directory / file.feedback.path).write_text(file.feedback.html, encoding="utf-8")


def _choose_page_path(file: GradedFile, used_paths: Collection[str]) -> str:
    stem = f"{FEEDBACK_DIRECTORY}/{_build_file_stem(_get_addressee(file))}"
    path = f"{stem}.html"
    copy_number = 1
    while path in used_paths:
        copy_number += 1
        path = f"{stem}-{copy_number}.html"
    return path


def _get_addressee(file: GradedFile) -> VariantId:
    """Return whom the page is named for: the sender, even if they typed a classmate's id."""
    homework = file.scored.homework
    if homework:
        student_id = file.owner.sender_id.casefold() or file.scored.typed_id
        return VariantId(homework.name, student_id, homework.submission.variant.course)
    student_id = file.owner.student.id if file.owner.student else file.scored.name
    return VariantId("comment", student_id.casefold(), "")


def _build_file_stem(addressee: VariantId) -> str:
    safe_id = "".join(
        character if _is_safe_character(character) else "_"
        for character in addressee.student[:_MAX_ID_LENGTH]
    )
    if safe_id == addressee.student:
        return f"{addressee.homework}-{safe_id}"
    # Different ids may be sanitized to the same text, so a hash tells them apart.
    return f"{addressee.homework}-{safe_id}-{addressee.short_hash}"


def _is_safe_character(character: str) -> bool:
    category = unicodedata.category(character)
    return character in _SAFE_PUNCTUATION or category.startswith(_SAFE_UNICODE_CATEGORIES)
