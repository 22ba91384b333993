"""Loads a homework file: an instructor's own, or one that ships with liftlab."""

import base64
import math
import re
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import decode_source
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd

from liftlab.assessment.question import Question
from liftlab.calc.rng import make_rng
from liftlab.homework.assignment import Assignment
from liftlab.homework.data_source import DataSource, DrawFunction, serialize_numbers
from liftlab.homework.generator_source import extract_generator_source
from liftlab.io.customers import read_customers
from liftlab.validation.columns import require_columns
from liftlab.validation.errors import InputError

MAX_DATA_BYTES = 1_000_000  # after compression; every submitted notebook contains the data
_REPEATABILITY_SEED_COUNT = 3
_HOMEWORK_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,29}")
_QUESTION_ID = re.compile(r"[A-Za-z0-9_-]{1,50}")


@dataclass(frozen=True)
class HomeworkFile:
    path: Path
    name: str  # without the version
    title: str
    intro: str
    source: DataSource
    assignment: Assignment


def load_homework_file(path: Path, *, versioned: bool = True) -> HomeworkFile:
    """Run the file at `path` and validate what it defines, or raise `InputError`.

    If `versioned`, the assignment's name ends in a hash of its numbers.
    """
    if not path.is_file():
        raise InputError(
            f"There is no file {path}.", hint=f"To start one: liftlab new-homework {path}"
        )
    try:
        return _read_homework_file(path, versioned)
    except InputError as error:
        raise InputError(
            f"{path}: {error.message}", hint=error.hint, error_code=error.error_code
        ) from None


def _read_homework_file(path: Path, versioned: bool) -> HomeworkFile:
    namespace: dict[str, Any] = {"__name__": "__homework__", "__file__": str(path)}
    with _convert_errors(path):
        text = decode_source(path.read_bytes())
        exec(compile(text, str(path), "exec"), namespace)

    name = _check_name(namespace.get("NAME"))
    questions = _check_questions(namespace.get("QUESTIONS"))
    source = _build_data_source(namespace, extract_generator_source(text), path)
    with _convert_errors(path):  # both calls run the file's `draw`
        _check_repeatable(source, namespace.get("draw"))
        assignment = source.build_assignment(name, questions, versioned=versioned)

    title = str(namespace.get("TITLE", name))
    intro = str(namespace.get("INTRO", ""))
    return HomeworkFile(path, name, title, intro, source, assignment)


@contextmanager
def _convert_errors(path: Path) -> Iterator[None]:
    """Convert any exception from the instructor's code or data to an `InputError`."""
    try:
        yield
    except Exception as error:
        raise InputError(describe_error(error, path)) from None


def describe_error(error: Exception, path: Path) -> str:
    """Describe `error`, with the line of the homework file at `path` that raised it."""
    if isinstance(error, SyntaxError) and error.filename == str(path):
        return f"Python cannot read line {error.lineno}: {error.msg}."
    is_self_explanatory = isinstance(error, InputError) or type(error) is ValueError
    cause = str(error) if is_self_explanatory else repr(error)
    frames = traceback.extract_tb(error.__traceback__)
    file_frames = [frame for frame in frames if frame.filename == str(path)]
    return f"Line {file_frames[-1].lineno} stopped with {cause}" if file_frames else cause


def _check_name(name: object) -> str:
    if not isinstance(name, str) or not _HOMEWORK_NAME.fullmatch(name):
        raise InputError(
            f"NAME must be 1 to 30 lowercase letters, digits and dashes, but it is {name!r:.60}.",
            hint='For example: NAME = "week-3".',
        )
    return name


def _check_questions(questions: object) -> Sequence[Question]:
    if not isinstance(questions, list | tuple) or not questions:
        raise InputError(
            f"QUESTIONS must be a list of at least one question, but it is {questions!r:.60}.",
            hint="Write each as Question(id, prompt, key, why).",
        )
    seen_ids = set()
    for number, question in enumerate(questions, 1):
        _check_question(question, number)
        if question.id in seen_ids:
            raise InputError(
                f"Two questions have the id {question.id!r}.", hint="Give each its own."
            )
        seen_ids.add(question.id)
    return questions


def _check_question(question: object, number: int) -> None:
    if not isinstance(question, Question) or not callable(question.key):
        raise InputError(
            f"Question {number} must be a Question whose key is a function of the student's "
            f"numbers, but it is {question!r:.60}.",
            hint="For example: Question(id, prompt, lambda case: Open(), why).",
        )
    if not isinstance(question.id, str) or not _QUESTION_ID.fullmatch(question.id):
        raise InputError(
            f"Question {number} needs a short id with no spaces, but it has {question.id!r:.60}.",
            hint='For example: "lift".',
        )
    if not isinstance(question.points, Real) or not 0 < float(question.points) < math.inf:
        raise InputError(
            f"Question {number} needs points above zero, but it has {question.points!r:.60}.",
            hint="For example: points=2.",
        )


def _build_data_source(namespace: Mapping[str, Any], generator_code: str, path: Path) -> DataSource:
    simulated = namespace.get("SIMULATED")
    if simulated not in (None, True, False):
        raise InputError(
            f"SIMULATED must be True or False, but it is {simulated!r:.60}.",
            hint="Write it without quotes.",
        )
    if "DATA" in namespace:
        with _convert_errors(path):  # DATA, READ and COLUMNS may hold any value
            table = read_customers(path.parent / namespace["DATA"], **namespace.get("READ", {}))
            table = _select_columns(table, namespace.get("COLUMNS"))
            sample_size = _check_sample_size(namespace.get("ROWS"), len(table))
            return DataSource(generator_code, bool(simulated), sample_size, _encode_table(table))

    if not generator_code:
        raise InputError(
            "It has no data: it defines neither draw nor DATA.",
            hint="Write a function draw(rng), or name a file as DATA.",
        )
    # Some of liftlab's data sets are real, so a table from one of them keeps its own label.
    if simulated is None and "datasets" not in generator_code:
        simulated = True
    return DataSource(generator_code, simulated)


def _select_columns(table: pd.DataFrame, columns: object) -> pd.DataFrame:
    if not isinstance(columns, list) or not columns:
        raise InputError(
            f"COLUMNS must list the columns that students may see, but it is {columns!r:.60}.",
            hint=f"Choose from {list(table.columns)}.",
        )
    require_columns(table.columns, *columns)
    selection = table[columns].reset_index(drop=True)
    selection.attrs.clear()
    return selection


def _check_sample_size(sample_size: object, row_count: int) -> int:
    if type(sample_size) is not int or not 0 < sample_size < row_count:
        raise InputError(
            f"ROWS must be a whole number from 1 to below the file's {row_count:,} rows, "
            f"but it is {sample_size!r:.60}.",
            hint="Set it to the size of each student's sample.",
        )
    return sample_size


def _encode_table(table: pd.DataFrame) -> str:
    parquet = table.to_parquet(compression="gzip")
    if len(parquet) > MAX_DATA_BYTES:
        raise InputError(
            f"The data takes {len(parquet) / 1e6:.1f} MB compressed, and a notebook holds "
            f"{MAX_DATA_BYTES / 1e6:.0f} MB.",
            hint="Name fewer COLUMNS, or use a file of fewer rows.",
        )
    return base64.b64encode(parquet).decode()


def _check_repeatable(source: DataSource, original_draw: DrawFunction | None) -> None:
    """Check that `original_draw` is deterministic, and that the extracted copy agrees with it."""
    for seed in range(_REPEATABILITY_SEED_COUNT):
        expected = serialize_numbers(source.draw(make_rng(seed), original_draw))
        if serialize_numbers(source.draw(make_rng(seed), original_draw)) != expected:
            raise InputError(
                "draw gives other numbers each time, so no answer could be graded.",
                hint="Take all that is random from rng, as in rng.randint(5, 9) or "
                "table.sample(9, random_state=rng).",
            )
        try:
            extracted = serialize_numbers(source.draw(make_rng(seed)))
        except Exception:  # the extracted code lacks something that the rest of the file sets
            extracted = None
        if extracted != expected:
            raise InputError(
                "draw does not give the same numbers apart from the rest of the file.",
                hint="Set each thing that it uses in one statement, outside any if or for, or "
                "build it inside draw.",
            )
