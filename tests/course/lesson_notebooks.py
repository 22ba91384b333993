"""Run a lesson's notebook in this process, without a kernel."""

import ast
from pathlib import Path

import nbformat

from liftlab.homework import question_cells

NOTEBOOK_DIRECTORY = Path(__file__).parents[2] / "notebooks"


def read_lesson(lesson_number):
    (path,) = NOTEBOOK_DIRECTORY.glob(f"{lesson_number:02}_*.ipynb")
    return nbformat.read(path, 4)


def run_lesson(lesson_number, transform_source=lambda source: source):
    """Run the cells up to the one that opens the exercises, and return their namespace."""
    namespace = {}
    for cell in read_lesson(lesson_number).cells:
        if cell.cell_type == "code":
            module = ast.parse(transform_source(cell.source))
            # Expression statements only display output, and are slow.
            module.body = [node for node in module.body if not isinstance(node, ast.Expr)]
            exec(compile(module, f"<lesson {lesson_number}>", "exec"), namespace)
        if cell.id == question_cells.EXERCISES_CELL_ID:
            return namespace
    raise LookupError(f"Lesson {lesson_number} has no cell {question_cells.EXERCISES_CELL_ID!r}.")
