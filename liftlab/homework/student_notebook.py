"""Builds the notebook that an instructor distributes to students."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from liftlab.homework.answer_sheet import AnswerSheet
from liftlab.homework.bundle import AnswerFormat, AssignmentBundle
from liftlab.homework.loader import HomeworkFile
from liftlab.homework.question_cells import (
    EXERCISES_CELL_ID,
    escape_dollar_signs,
    sync_question_cells,
)

_INSTRUCTIONS_TEMPLATE = """\
Everyone has the same questions, on their own {numbers}.

1. Type your student id between the quotes below, and the course code if your instructor gave one.
2. Run the cell to get your numbers. Answer each question in place of the dots, and run its cell. \
Use code, or a calculator. Keep at least three significant figures at every step.
3. Choose **Kernel → Restart Kernel and Run All Cells**. Check that every answer says **Recorded**.
4. Save, and hand in this file with its outputs.

“Recorded” means that your answer can be read, not that it is right. \
Marks and solutions come with your feedback."""
_SETUP_CODE_TEMPLATE = """\
import liftlab as ll

# The next line holds the homework's data. Leave it as it is.
handout = "{bundle}"

hw = ll.exercises.Homework(handout, student="", course="")
table = hw.table
hw.brief()"""
_SUBMISSION_INSTRUCTIONS = """\
## Before you hand in
Run everything once more, as in step 3, and save with **Ctrl+S** (**Cmd+S** on a Mac). \
You can get a copy with **File → Download**."""


def build_student_notebook(
    file: HomeworkFile, answer_formats: dict[str, AnswerFormat]
) -> nbformat.NotebookNode:
    """Build the notebook for `file`. `answer_formats` comes from its `ValidationReport`."""
    sheet = AnswerSheet(file.assignment)
    instructions = _INSTRUCTIONS_TEMPLATE.format(
        numbers="simulated numbers" if sheet.is_simulated else "numbers"
    )
    intro = f"{file.intro}\n\nIn code, your table is `table`.".strip()
    bundle = AssignmentBundle(file.name, file.source, answer_formats)
    notebook = new_notebook(
        cells=[
            new_markdown_cell(escape_dollar_signs(f"# {file.title}\n{instructions}"), id="title"),
            new_markdown_cell(escape_dollar_signs(intro), id="intro"),
            new_code_cell(
                _SETUP_CODE_TEMPLATE.format(bundle=bundle.to_string()), id=EXERCISES_CELL_ID
            ),
            new_markdown_cell(_SUBMISSION_INSTRUCTIONS, id="hand-in"),
        ],
        metadata={
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "liftlab": {"handout": file.assignment.name},
        },
    )
    sync_question_cells(notebook, sheet)
    return notebook
