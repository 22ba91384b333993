"""The immutable records that the pipeline's stages pass on. Each holds what is known by then.

    find_submissions        SubmittedFile   the file's bytes
    score_files             ScoredFile      its answers and their automatic grades
    match_students          MatchedFile     its owner
    select_submissions      SelectedFile    whether it counts
    apply_manual_grades     GradedFile      the instructor's entries, and so its score
    render_feedback_pages   ReportedFile    its feedback page

A record's `findings` are cumulative: those of the earlier stages, then those of its own.
Records pass between processes, so they hold no functions, except inside an `Assignment`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from liftlab.assessment.answer_keys import GradeResult
from liftlab.assessment.question import Question
from liftlab.grading.contest import GameSubmission
from liftlab.grading.lms.file_names import Sender
from liftlab.grading.lms.roster import Student
from liftlab.grading.submission import Submission

# The values of the gradebook's status column. "check" is a file that needs review.
FileStatus = Literal["graded", "check", "to mark", "not counted", "game"]


@dataclass(frozen=True)
class Finding:
    """A message about a file, for the instructor.

    One with a `review_reason`, which the student reads, withholds the score until it is reviewed.
    """

    message: str
    review_reason: str | None = None


def flag_for_review(message: str, student_message: str = "") -> Finding:
    """Return a finding that withholds the score. `student_message` defaults to `message`."""
    return Finding(message, review_reason=student_message or message)


def list_review_reasons(findings: Sequence[Finding]) -> list[str]:
    return [finding.review_reason for finding in findings if finding.review_reason is not None]


@dataclass(frozen=True)
class ScoredHomework:
    """A homework submission, with the automatic grade of each answer."""

    submission: Submission
    grade_results: Sequence[GradeResult]  # in question order
    # For each question that earned its points by an error carried forward, the source questions.
    carried_from: Mapping[int, tuple[int, ...]]

    @property
    def name(self) -> str:
        return self.submission.variant.homework

    @property
    def questions(self) -> Sequence[Question]:
        return self.submission.assignment.questions


@dataclass(frozen=True)
class ScoredFile:
    """The result of scoring one file alone. With neither `homework` nor `game`, it is flagged."""

    name: str
    digest: str
    findings: tuple[Finding, ...] = ()
    typed_id: str = ""  # the student id in the notebook, which anyone can type
    homework: ScoredHomework | None = None
    is_game: bool = False
    game: GameSubmission | None = None  # None also for a game that cannot be ranked

    @property
    def review_reasons(self) -> list[str]:
        """Why the file needs review, as the student reads it."""
        return list_review_reasons(self.findings)

    @property
    def grade_results(self) -> Sequence[GradeResult]:
        """The grade of each answer. Empty unless the file is a homework."""
        return self.homework.grade_results if self.homework else ()


@dataclass(frozen=True)
class Owner:
    """The student and the LMS sender to whom a file is attributed."""

    sender: Sender | None = None  # parsed from the name that the LMS gave the file
    student: Student | None = None  # from the roster
    is_verified: bool = False  # whether `student` comes from the LMS and not from the typed id
    sender_id: str = ""  # set only if the typed id is not known to be the sender's

    @property
    def lateness(self) -> str:
        """The LMS's own wording, or "". Canvas has it in file names, and Moodle in the roster."""
        if self.sender and self.sender.is_late:
            return "late"
        return self.student.lateness if self.student else ""


@dataclass(frozen=True)
class MatchedFile:
    scored: ScoredFile
    owner: Owner
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class SelectedFile:
    scored: ScoredFile
    owner: Owner
    findings: tuple[Finding, ...]
    exclusion_reason: str = ""  # why the file does not count, or "" if it does


@dataclass(frozen=True)
class ManualEntry:
    """What the instructor typed in one row of written.csv or held.csv."""

    value: str = ""
    comment: str = ""
    location: str = ""  # the row and the path, for error messages


@dataclass(frozen=True)
class WrittenAnswer:
    """A free-text answer, and the instructor's grade for it."""

    text: str
    max_points: float
    row_code: str  # identifies its row in written.csv
    entry: ManualEntry
    points: float | None  # None until the instructor grades it


@dataclass(frozen=True)
class Review:
    """The instructor's decision about a whole file."""

    row_code: str  # identifies its row in held.csv
    entry: ManualEntry
    score_override: float | None = None


@dataclass(frozen=True)
class GradedFile:
    """A file with its automatic and manual grades, from which its status and score follow."""

    scored: ScoredFile
    owner: Owner
    findings: tuple[Finding, ...]
    exclusion_reason: str
    written_answers: Mapping[int, WrittenAnswer]  # by question number
    review: Review
    max_points: float  # 0 only if there is no assignment, as when the class submitted the game

    @property
    def is_counted(self) -> bool:
        return not self.exclusion_reason

    @property
    def review_reasons(self) -> list[str]:
        """Why the score still waits for the instructor's decision, as the student reads it."""
        if not self.is_counted or self.review.entry.value:
            return []
        return list_review_reasons(self.findings)

    @property
    def needs_review(self) -> bool:
        return bool(self.review_reasons)

    @property
    def messages(self) -> list[str]:
        """Everything that the instructor is told about the file."""
        messages = [finding.message for finding in self.findings]
        return messages if self.is_counted else [*messages, self.exclusion_reason]

    @property
    def question_points(self) -> list[float | None]:
        """The points earned by each question: None for a written answer without a grade."""
        homework = self.scored.homework
        if not homework:
            return []
        points: list[float | None] = []
        for number, question in enumerate(homework.questions, 1):
            if number in self.written_answers:
                points.append(self.written_answers[number].points)
            elif homework.grade_results[number - 1].status == "right":
                points.append(question.points)
            else:
                points.append(0)
        return points

    @property
    def ungraded_answers(self) -> list[WrittenAnswer]:
        return [answer for answer in self.written_answers.values() if answer.points is None]

    @property
    def provisional_score(self) -> float:
        """The points so far, whether or not the score is final."""
        if self.review.score_override is not None:
            return self.review.score_override
        return sum(points for points in self.question_points if points is not None)

    @property
    def status(self) -> FileStatus:
        if not self.is_counted:
            return "not counted"
        if self.needs_review:
            return "check"
        if self.review.score_override is not None:
            return "graded"
        if self.scored.is_game:
            return "game"
        return "to mark" if self.ungraded_answers else "graded"

    @property
    def final_score(self) -> float | None:
        """The score, or None unless the status is "graded"."""
        return self.provisional_score if self.status == "graded" else None

    @property
    def student_label(self) -> str:
        """The student's name and id from the roster, or else the typed id."""
        return self.owner.student.label if self.owner.student else self.scored.typed_id


@dataclass(frozen=True)
class FeedbackPage:
    path: str  # relative to the output directory, with forward slashes
    html: str


@dataclass(frozen=True)
class ReportedFile:
    graded: GradedFile
    feedback: FeedbackPage | None  # None if there is nothing to tell the student
    delivery_note: str = ""  # set if the LMS cannot return the page

    @property
    def messages(self) -> list[str]:
        messages = self.graded.messages
        return [*messages, self.delivery_note] if self.delivery_note else messages
