"""Selection of the file that counts for each student, and detection of duplicate ids."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from liftlab.grading.file_conventions import is_notebook_name
from liftlab.grading.lms.roster import Student
from liftlab.grading.records import Finding, MatchedFile, ScoredFile, SelectedFile, flag_for_review
from liftlab.homework.assignment import Assignment


def select_submissions(
    files: Sequence[MatchedFile], ignored_indexes: Collection[int], assignment: Assignment | None
) -> list[SelectedFile]:
    """Exclude ignored and superseded files, and flag counted files that share a student id.

    The files at `ignored_indexes` are excluded first, so that an earlier upload can count.
    """
    selected_files = []
    for index, file in enumerate(files):
        exclusion_reason = "Not counted, as you decided." if index in ignored_indexes else ""
        selected_files.append(
            SelectedFile(file.scored, file.owner, file.findings, exclusion_reason)
        )
    return _flag_duplicate_ids(_exclude_superseded_files(selected_files, assignment))


def _exclude_superseded_files(
    files: Sequence[SelectedFile], assignment: Assignment | None
) -> list[SelectedFile]:
    """Count one file per student. Only the LMS can show that two files have the same sender."""
    indexes_by_student: dict[Student | None, list[int]] = defaultdict(list)
    for index, file in enumerate(files):
        if file.owner.is_verified and not file.exclusion_reason:
            indexes_by_student[file.owner.student].append(index)

    updated_files = list(files)
    for indexes in indexes_by_student.values():
        indexes.sort(key=lambda index: _get_priority(files[index], assignment))
        *other_indexes, latest_index = indexes
        latest = files[latest_index]
        superseded_files = []
        for index in other_indexes:
            if assignment and files[index].scored.game:
                continue  # a game that came with the homework still enters the contest
            exclusion_reason = f"Not counted: {latest.scored.name} counts instead."
            updated_files[index] = replace(files[index], exclusion_reason=exclusion_reason)
            superseded_files.append(files[index].scored)
        findings = _check_latest_file(latest.scored, superseded_files, assignment)
        updated_files[latest_index] = replace(latest, findings=(*latest.findings, *findings))
    return updated_files


def _get_priority(
    file: SelectedFile, assignment: Assignment | None
) -> tuple[bool, bool, float, bool, int]:
    """Return a sort key by which the file that counts is the greatest."""
    homework = file.scored.homework
    if homework:
        is_assigned = assignment is not None and homework.name == assignment.name
        has_answers = any(answer is not None for answer in homework.submission.answers.values())
        recorded_at = homework.submission.recorded_at
    else:
        is_assigned = assignment is None and file.scored.is_game
        has_answers = False
        recorded_at = 0
    upload_id = file.owner.sender.upload_id if file.owner.sender else 0
    return is_assigned, has_answers, recorded_at, is_notebook_name(file.scored.name), upload_id


def _check_latest_file(
    latest: ScoredFile, superseded_files: Sequence[ScoredFile], assignment: Assignment | None
) -> Iterator[Finding]:
    if latest.is_game and assignment:
        yield flag_for_review(f"It is the game, not the homework {assignment.name}.")

    readable_count = 1
    for file in superseded_files:
        is_in_zip = ".zip/" in file.name.lower()  # a zip may hold every lesson's notebook too
        if file.homework or file.is_game:
            readable_count += 1
        elif latest.homework and is_notebook_name(file.name) and not is_in_zip:
            yield flag_for_review(
                f"The same student's {file.name} may be later. {file.findings[0].message}",
                "Another of your notebooks could not be read.",
            )
    if readable_count > 1:
        yield Finding(f"It is the latest of this student's {readable_count} notebooks.")


def _flag_duplicate_ids(files: Sequence[SelectedFile]) -> list[SelectedFile]:
    """Flag counted files of one homework and one student.

    The roster's student takes precedence over the typed id, so with an LMS roster no one is
    flagged because a classmate typed their id.
    """
    indexes_by_identity: dict[tuple[str, Student | str], list[int]] = defaultdict(list)
    for index, file in enumerate(files):
        if file.scored.homework and not file.exclusion_reason:
            student = file.owner.student or file.scored.typed_id
            indexes_by_identity[file.scored.homework.name, student].append(index)

    updated_files = list(files)
    for indexes in indexes_by_identity.values():
        if len(indexes) == 1:
            continue
        for index in indexes:
            other_names = ", ".join(files[other].scored.name for other in indexes if other != index)
            flag = flag_for_review(
                f"It has the same student id as {other_names}.", "Another file has the same id."
            )
            updated_files[index] = replace(files[index], findings=(*files[index].findings, flag))
    return updated_files
