"""Synchronizes a notebook's prompt cells and answer cells with the question definitions."""

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.question import QuestionSet
from liftlab.homework.answer_sheet import AnswerSheet
from liftlab.validation.errors import InputError

EXERCISES_CELL_ID = "exercises"  # the id of the cell that the questions follow


def sync_question_cells(notebook: NotebookNode, question_set: QuestionSet) -> None:
    """Rewrite the prompts and insert the cells of new questions. Answer cells are never changed."""
    cells = notebook["cells"]
    cell_ids = [cell.get("id") for cell in cells]
    if EXERCISES_CELL_ID not in cell_ids:
        raise InputError(
            f"It has questions, but no cell with the id {EXERCISES_CELL_ID!r} before them."
        )

    previous_id = EXERCISES_CELL_ID
    for number in range(1, len(question_set.questions) + 1):
        prompt_cell = _build_prompt_cell(question_set, number)
        answer_cell = _build_answer_cell(question_set, number)
        for cell in prompt_cell, answer_cell:
            if cell.id not in cell_ids:
                index = cell_ids.index(previous_id) + 1
                cells.insert(index, cell)
                cell_ids.insert(index, cell.id)
            elif cell is prompt_cell:
                cells[cell_ids.index(cell.id)]["source"] = cell.source
            previous_id = cell.id


def _build_prompt_cell(question_set: QuestionSet, number: int) -> NotebookNode:
    question = question_set.questions[number - 1]
    label = "Question" if isinstance(question_set, AnswerSheet) else "Exercise"
    heading = f"### {label} {number}"
    if any(other.points != 1 for other in question_set.questions):
        unit = "point" if question.points == 1 else "points"
        heading += f" ({question.points:g} {unit})"

    prompt = question.prompt
    key = question_set.get_key(number)
    if isinstance(key, Choice):
        options = zip(key.letters, key.options, strict=True)
        prompt += "\n\n" + "\n".join(f"- **{letter}.** {text}" for letter, text in options)
    return new_markdown_cell(f"{heading}\n{escape_dollar_signs(prompt)}", id=f"ask-{question.id}")


def _build_answer_cell(question_set: QuestionSet, number: int) -> NotebookNode:
    key = question_set.get_key(number)
    if isinstance(key, Choice):
        placeholder = '"..."'
    elif isinstance(key, Open):
        placeholder = '"""\n...\n"""'
    else:
        placeholder = "..."
    function = "hw.record" if isinstance(question_set, AnswerSheet) else "ex.check"
    question = question_set.questions[number - 1]
    return new_code_cell(
        f"answer = {placeholder}\n{function}({number}, answer)", id=f"answer-{question.id}"
    )


def escape_dollar_signs(markdown: str) -> str:
    """Escape dollar signs in the one way that neither JupyterLab nor GitHub renders as math."""
    return markdown.replace("$", r"<span>\$</span>")
