"""`liftlab key`: print one student's data and expected answers."""

import argparse

from liftlab.validation.errors import InputError


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    summary = "print a student's answer key"
    parser = subparsers.add_parser("key", help=summary, description=summary)
    parser.add_argument(
        "homework", metavar="HOMEWORK", help="a homework's name, or your own FILE.py"
    )
    parser.add_argument("student", metavar="STUDENT_ID")
    parser.add_argument("--course", default="", help="the course code that you gave the class")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from liftlab.assessment.answer_keys import Open
    from liftlab.course.catalog import load_assignment
    from liftlab.grading.reports.feedback import format_homework_title, strip_markdown
    from liftlab.homework.answer_sheet import AnswerSheet

    homework = AnswerSheet(load_assignment(args.homework), args.student, args.course)
    if not homework.student:
        raise InputError(
            f"STUDENT_ID is {args.student!r}, and a homework has no numbers without an id.",
            hint="Give the student's id.",
        )
    lines = [
        format_homework_title(homework),
        "",
        homework.case.brief,
        homework.case.table.to_string(),
        "",
    ]
    for number, question in enumerate(homework.questions, start=1):
        answer_key = homework.get_key(number)
        if isinstance(answer_key, Open):
            answer = f"Marked by hand. {strip_markdown(question.why)}"
        else:
            answer = str(answer_key)
        lines += [f"{number}. {strip_markdown(question.prompt)}", f"   {answer}"]
    print(*lines, sep="\n")
    return 0
