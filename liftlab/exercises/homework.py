"""The public class `ll.exercises.Homework`."""

from liftlab.course.catalog import get_shipped_assignment
from liftlab.homework.answer_sheet import AnswerSheet
from liftlab.homework.bundle import BUNDLE_PREFIX, load_bundled_assignment


class Homework(AnswerSheet):
    """Your own version of a homework: the class's questions, on your own numbers.

    Read `.brief()`, work with `.table`, and give each answer to `.record(number, answer)`.

    Parameters
    ----------
    name : str
        Which homework it is: "bookbinders", "targeting", "profit" or "models". A notebook from
        your instructor has `handout` here. Leave that as it is.
    student : str or int, optional
        Your student id, in quotes. Without it there are no numbers.
    course : str, optional
        The course code, if your instructor gave one. It changes the numbers too.

    Examples
    --------
    >>> demo = ll.exercises.Homework("bookbinders", student="example")
    >>> demo.brief().heading
    'Simulated numbers for example.'
    """

    def __init__(self, name: str, student: str | int = "", course: str = "") -> None:
        if isinstance(name, str) and name.startswith(BUNDLE_PREFIX):
            assignment = load_bundled_assignment(name)
        else:
            assignment = get_shipped_assignment(name)
        super().__init__(assignment, student, course)
