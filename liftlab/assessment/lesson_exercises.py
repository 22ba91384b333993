"""A lesson's exercises: check an answer, get a hint, see the solution."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from liftlab.assessment.answer_keys import AnswerKey, GradeResult, GradeStatus, grade_answer
from liftlab.assessment.answers import UnreadableAnswerError, normalize_answer
from liftlab.assessment.feedback import AMBER, GREEN, GREY, Feedback
from liftlab.assessment.question import Question, get_question_index
from liftlab.assessment.working import Working
from liftlab.validation.errors import InputError

_STATUS_LABELS: dict[GradeStatus, str] = {
    "right": "✓ correct",
    "written": "✓ written",
    "wrong": "✗ not yet",
    "unreadable": "? could not be read",
    "not attempted": "not attempted",
}


class Exercises:
    """The questions of one lesson, and your progress since the kernel started.

    Open them with `ll.exercises.lesson(number)`.

    Examples
    --------
    >>> ex = ll.exercises.lesson(1)
    >>> ex.check(1, ...).heading  # your answer goes in place of the dots
    'Not attempted.'
    """

    # The practice widget overrides these, because it has buttons instead of calls.
    HINT_INSTRUCTION = "For help, run ex.hint({number})."
    STEP_INSTRUCTION = "and run ex.step({number}, ...) with it in place of the dots"
    NEXT_HINT_INSTRUCTION = "Run this again for another."
    SOLUTION_INSTRUCTION = "ex.solution({number}) shows it all."

    def __init__(
        self,
        title: str,
        questions: Sequence[Question],
        load_data: Callable[[], Any],
        build_examples: Callable[[Any], Sequence[Working]] = lambda _: (),
    ) -> None:
        # `build_examples` returns the lesson's worked examples, whose values a student may reuse
        # by mistake. Both callbacks may be slow, so they run on first use.
        self.questions = questions
        self._title = title
        self._load_data = load_data
        self._build_examples = build_examples
        # All of these are keyed by the question's index.
        self._keys: dict[int, AnswerKey] = {}
        self._statuses: dict[int, GradeStatus] = {}
        self._hint_counts: Counter[int] = Counter()
        self._completed_step_counts: dict[int, int] = {}  # only for questions in step mode

    @cached_property
    def _data(self) -> Any:
        return self._load_data()

    @cached_property
    def _examples(self) -> Sequence[Working]:
        return self._build_examples(self._data)

    def _get_base_key(self, index: int) -> AnswerKey:
        if index not in self._keys:
            self._keys[index] = self.questions[index].key(self._data)
        return self._keys[index]

    def get_key(self, number: int) -> AnswerKey:
        """Return the key of question `number`, with the preceding examples attached."""
        index = get_question_index(self.questions, number)
        key = self._get_base_key(index)
        if not isinstance(key, Working):
            return key
        examples = [("the lesson", example) for example in self._examples]
        for earlier_index in reversed(range(index)):
            earlier_key = self._get_base_key(earlier_index)
            if isinstance(earlier_key, Working):
                examples.append((f"exercise {earlier_index + 1}", earlier_key))
        return key.with_prior_examples(examples)

    def check(self, number: int, *answer: object) -> Feedback:
        """Check your answer to a question. Try as often as you like.

        Parameters
        ----------
        number : int
            The question's number, counted from 1.
        *answer : number, list or str
            What the question asks for, such as a number, a list, or text in quotes like "12%".

        Returns
        -------
        Feedback
            Whether the answer is correct and, if it is a known mistake, what went wrong.

        Examples
        --------
        >>> ex = ll.exercises.lesson(1)
        >>> ex.check(1, "99%").heading
        '✗ Not yet.'
        """
        try:
            index = get_question_index(self.questions, number)
        except InputError as error:
            return Feedback("Which question?", str(error), AMBER)
        result = self._grade_arguments(number, answer)
        self._statuses[index] = result.status
        self._completed_step_counts.pop(index, None)

        explanation = self.questions[index].why
        match result.status:
            case "right":
                return Feedback("✓ Correct.", f"{explanation} {result.message}".strip(), GREEN)
            case "written":
                text = f"Compare it with this model answer. {explanation}"
                return Feedback("✓ Written.", text, GREEN)
            case "wrong":
                key = self.get_key(number)
                advice = self.HINT_INSTRUCTION.format(number=number)
                if isinstance(key, Working) and not result.mistake_message:
                    self._completed_step_counts[index] = 0
                    prompt = self._format_step_prompt(key, 0, number)
                    advice = f"Let us find where it went wrong. {prompt}"
                return Feedback("✗ Not yet.", f"{result.message} {advice}".strip(), AMBER)
            case "unreadable":
                return Feedback("? Not marked.", result.message, AMBER)
        return Feedback(
            "Not attempted.", "Put your answer in place of the dots, and run the cell again."
        )

    def _grade_arguments(self, number: int, arguments: tuple[object, ...]) -> GradeResult:
        try:
            answer = normalize_answer(*arguments)
        except UnreadableAnswerError as error:
            return GradeResult("unreadable", str(error))
        if answer is None:  # skip building the key, so that an unanswered notebook runs quickly
            return GradeResult("not attempted")
        result = grade_answer(self.get_key(number), answer)
        was_split_at_commas = len(arguments) > 1 or type(arguments[0]) is tuple
        if result.status == "right" and was_split_at_commas and isinstance(answer, str):
            return result._replace(message="In Python, leave commas out of numbers.")
        return result

    def step(self, number: int, *result: object) -> Feedback:
        """Check one step of your working, to find where an answer went wrong.

        Parameters
        ----------
        number : int
            The question's number, counted from 1.
        *result : number, list or str
            What you got for the step that was asked for. Leave it out to be told which step.

        Returns
        -------
        Feedback
            Whether that step is correct, and what to work out next.

        Examples
        --------
        >>> ex = ll.exercises.lesson(1)
        >>> ex.step(4).heading  # run ex.step(4) alone to read it
        'Step by step.'
        """
        index = get_question_index(self.questions, number)
        key = self.get_key(number)
        if not isinstance(key, Working):
            return Feedback("Step by step.", f"This question has no steps. Try ex.hint({number}).")
        try:
            answer = normalize_answer(*result)
        except UnreadableAnswerError as error:
            return Feedback("? Not marked.", str(error), AMBER)
        completed_count = self._completed_step_counts.get(index, 0)
        if answer is None:
            return Feedback("Step by step.", self._format_step_prompt(key, completed_count, number))

        remaining_symbols = key.step_symbols[completed_count:-1]
        if not remaining_symbols:
            return self.check(number, *result)
        step_results = [
            grade_answer(key.truncate_to_step(symbol), answer) for symbol in remaining_symbols
        ]
        current_result = step_results[0]
        if current_result.status != "right" and grade_answer(key, answer).status == "right":
            return self.check(number, *result)

        # The student may have skipped ahead, so any remaining step counts.
        for symbol, step_result in zip(remaining_symbols, step_results, strict=True):
            if step_result.status == "right":
                completed_count = key.step_symbols.index(symbol) + 1
                self._completed_step_counts[index] = completed_count
                prompt = self._format_step_prompt(key, completed_count, number)
                text = f"That is {key.graph.nodes[symbol].name}. {prompt}"
                return Feedback("✓ Right so far.", text, GREEN)
        if current_result.status == "unreadable":
            return Feedback("? Not marked.", current_result.message, AMBER)
        advice = f"{current_result.message} Find {key.describe_step(remaining_symbols[0])}"
        return Feedback("✗ This step is off.", advice.strip(), AMBER)

    def is_in_step_mode(self, number: int) -> bool:
        """Check whether the last feedback on question `number` asked for an intermediate step."""
        return get_question_index(self.questions, number) in self._completed_step_counts

    def _format_step_prompt(self, key: Working, completed_count: int, number: int) -> str:
        symbol = key.step_symbols[completed_count]
        if symbol != key.answer_symbol:
            name = key.graph.nodes[symbol].name
            return f"Work out {name}, {self.STEP_INSTRUCTION.format(number=number)}."
        last_step = key.describe_step(symbol)
        if completed_count:
            return f"The last step is {last_step} Check that as your answer."
        return f"Check each thing that you used: {key.describe_inputs()}. Then find {last_step}"

    def hint(self, number: int) -> Feedback:
        """Get a hint. Run it again for the next one.

        Parameters
        ----------
        number : int
            The question's number, counted from 1.

        Returns
        -------
        Feedback
            The hints so far.

        Examples
        --------
        >>> ex = ll.exercises.lesson(1)
        >>> ex.hint(1).heading.startswith("Hint")  # run ex.hint(1) alone to read it
        True
        """
        index = get_question_index(self.questions, number)
        self._hint_counts[index] += 1
        key = self.get_key(number)
        hints = key.build_hints() if isinstance(key, Working) else self.questions[index].hints
        visible_hints = hints[: self._hint_counts[index]]
        if len(visible_hints) < len(hints):
            instruction = self.NEXT_HINT_INSTRUCTION
        else:
            instruction = self.SOLUTION_INSTRUCTION.format(number=number)
        heading = f"Hint {len(visible_hints)} of {len(hints)}."
        return Feedback(heading, "\n".join([*visible_hints, instruction]))

    def solution(self, number: int) -> Feedback:
        """See how a question is solved.

        Parameters
        ----------
        number : int
            The question's number, counted from 1.

        Returns
        -------
        Feedback
            The answer, the reason and the working.

        Examples
        --------
        >>> ex = ll.exercises.lesson(1)
        >>> ex.solution(1).heading.startswith("Answer")  # run ex.solution(1) alone to read it
        True
        """
        question = self.questions[get_question_index(self.questions, number)]
        key = self.get_key(number)
        answer_text = str(key)
        heading = f"Answer: {answer_text.rstrip('.')}." if answer_text else "A model answer."
        lines = key.format_solution() if isinstance(key, Working) else []
        return Feedback(heading, "\n".join([question.why, *lines]), code=question.code)

    def progress(self) -> Feedback:
        """See the status of each question. Restarting the kernel clears this.

        Returns
        -------
        Feedback
            The number of questions done, and a line for each question.

        Examples
        --------
        >>> ex = ll.exercises.lesson(1)
        >>> ex.progress().heading.endswith("done.")  # run ex.progress() alone to read it
        True
        """
        question_count = len(self.questions)
        statuses = [self._statuses.get(index, "not attempted") for index in range(question_count)]
        done_count = sum(status in ("right", "written") for status in statuses)
        text = "".join(
            f"\n{number}. {_STATUS_LABELS[status]}" for number, status in enumerate(statuses, 1)
        )
        color = GREEN if done_count == question_count else GREY
        return Feedback(f"{done_count} of {question_count} done.", text, color)

    def __repr__(self) -> str:
        return f"The {len(self.questions)} exercises of {self._title}"
