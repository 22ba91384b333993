"""Matching of each file to a student: by the LMS's file name, or else by the typed id."""

from collections.abc import Sequence

from liftlab.grading.lms.file_names import Sender, detect_lms, parse_sender
from liftlab.grading.lms.roster import Roster, Student
from liftlab.grading.records import MatchedFile, Owner, ScoredFile, flag_for_review
from liftlab.homework.assignment import Assignment
from liftlab.validation.errors import InputError


def match_students(
    files: Sequence[ScoredFile], roster: Roster | None, assignment: Assignment | None
) -> list[MatchedFile]:
    """Find each file's owner, and flag the files whose owner is uncertain."""
    if roster and roster.lms:
        return _match_by_lms(files, roster, assignment)
    return [_match_by_typed_id(file, roster) for file in files]


def find_missing_students(files: Sequence[MatchedFile], roster: Roster | None) -> list[Student]:
    if not roster:
        return []
    matched_students = {file.owner.student for file in files}
    return [student for student in roster.students if student not in matched_students]


def _match_by_typed_id(file: ScoredFile, roster: Roster | None) -> MatchedFile:
    sender = parse_sender(file.name, detect_lms(file.name))  # only for the gradebook's lateness
    if not roster or not file.typed_id:
        return MatchedFile(file, Owner(sender), file.findings)
    students = roster.find_students(file.typed_id)
    if len(students) == 1:
        return MatchedFile(file, Owner(sender, students[0]), file.findings)
    relation = "fits several students on" if students else "is not on"
    flag = flag_for_review(f"Its id {file.typed_id!r} {relation} the roster.")
    return MatchedFile(file, Owner(sender), (*file.findings, flag))


def _match_by_lms(
    files: Sequence[ScoredFile], roster: Roster, assignment: Assignment | None
) -> list[MatchedFile]:
    senders = [parse_sender(file.name, roster.lms) for file in files]
    if not any(senders):
        raise InputError(
            f"{roster.path} is from {roster.lms}, but no file is named as {roster.lms} names them.",
            hint=f"Grade the download from {roster.lms}, made without anonymous grading, or give "
            "a plain list of ids as the roster.",
        )
    students_by_key = {student.key: student for student in roster.students}
    matched_files = []
    for file, sender in zip(files, senders, strict=True):
        if sender and sender.student_key in students_by_key:
            student = students_by_key[sender.student_key]
            matched_files.append(_match_known_sender(file, sender, student, roster, assignment))
        else:
            matched_files.append(_flag_unknown_sender(file, sender, roster))
    return matched_files


def _flag_unknown_sender(file: ScoredFile, sender: Sender | None, roster: Roster) -> MatchedFile:
    sender_id = f"{roster.lms}-{sender.student_key}" if sender else ""
    flag = flag_for_review(f"Its name gives no one on the roster from {roster.lms}.")
    return MatchedFile(file, Owner(sender, sender_id=sender_id), (*file.findings, flag))


def _match_known_sender(
    file: ScoredFile,
    sender: Sender,
    student: Student,
    roster: Roster,
    assignment: Assignment | None,
) -> MatchedFile:
    """Give `file` to `student`, and flag it if it has another id or answers another homework."""
    findings = list(file.findings)
    sender_id = ""
    if file.homework:
        id_owners = roster.find_students(file.typed_id)
        if student not in id_owners:
            sender_id = student.id.partition("@")[0]
            relation = f"belongs to {id_owners[0].label}" if id_owners else "is not on the roster"
            findings.append(
                flag_for_review(
                    f"It came from {student.label}, but its id {file.typed_id!r} {relation}.",
                    f"Its id, {file.typed_id!r}, is not yours on the class list.",
                )
            )
        if not assignment or file.homework.name != assignment.name:
            expected = assignment.name if assignment else "the game"
            findings.append(flag_for_review(f"It answers {file.homework.name}, not {expected}."))
    owner = Owner(sender, student, is_verified=True, sender_id=sender_id)
    return MatchedFile(file, owner, tuple(findings))
