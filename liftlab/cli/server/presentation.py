"""Convert a lesson for `liftlab show`: remove its exercises, broken links and remarks on code."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from liftlab.cli.server import value_formatter
from liftlab.validation.errors import InputError

if TYPE_CHECKING:
    from nbformat import NotebookNode

_KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}
_SECTION_HEADING = re.compile(r"\s*##? +(?P<title>.*)")
_EXERCISE_CALL = re.compile(
    r"\bll\.exercises\.|\b(ex|hw)\.(check|progress|hint|solution|step|record)\("
)
_MARKDOWN_LINK = re.compile(r"(?<!!)\[(?P<text>[^\]]*)\]\((?:\./)?(?P<target>[^)]*)\)")
_NON_FILE_LINK_PREFIXES = ("http://", "https://", "mailto:", "#")

_PROSE = r"(?:[^.`\n]|\.(?=\S))*+"  # up to the end of a sentence, or to inline code
_SENTENCE_WITH_CODE = rf"{_PROSE}(?:`[^`\n]*`{_PROSE})++\.?"
# "In code:" at the end of a line, or "In code," and the following sentences that have inline code.
_CODE_REMARK = re.compile(
    rf"(?:^|(?<=[.?]) )In (?:code|Python)(?::$|,(?:{_SENTENCE_WITH_CODE})+)", re.MULTILINE
)


def write_presentation(
    source_path: Path, output_path: Path, served_names: Collection[str], working_directory: Path
) -> None:
    """Write the presentation copy of the notebook `source_path`, to run in `working_directory`.

    Links to files other than the notebooks in `served_names` become plain text.
    """
    import nbformat
    from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

    try:
        source = nbformat.reads(source_path.read_text(encoding="utf-8-sig"), as_version=4)
        source_cells = source.cells
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise InputError(f"{source_path} cannot be read as a notebook.") from None

    cells = [new_code_cell(_make_setup_code(working_directory))]
    for cell in _skip_exercises(source_cells):
        if cell.cell_type == "markdown":
            text = _CODE_REMARK.sub("", _remove_broken_links(cell.source, served_names))
            markdown_cell = new_markdown_cell(text)
            if "attachments" in cell:
                markdown_cell.attachments = cell.attachments
            cells.append(markdown_cell)
        elif cell.cell_type == "code":
            cells.append(new_code_cell(cell.source))
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": _KERNELSPEC}), output_path)


def _make_setup_code(working_directory: Path) -> str:
    module_name = value_formatter.__name__
    return f"import {module_name}\n{module_name}.set_up_kernel({str(working_directory)!r})"


def _skip_exercises(cells: list[NotebookNode]) -> Iterator[NotebookNode]:
    is_in_exercise_section = False
    for cell in cells:
        heading = _SECTION_HEADING.match(cell.source) if cell.cell_type == "markdown" else None
        if heading:
            is_in_exercise_section = heading["title"].strip() == "Exercises"
        # In an edited copy, a question may have been moved out of its section.
        is_prompt = cell.get("id", "").startswith("ask-")
        is_answer = cell.cell_type == "code" and _EXERCISE_CALL.search(cell.source)
        if not (is_in_exercise_section or is_prompt or is_answer):
            yield cell


def _remove_broken_links(markdown: str, served_names: Collection[str]) -> str:
    def replace_link(link: re.Match[str]) -> str:
        file_name = unquote(link["target"]).split("#")[0]
        if link["target"].startswith(_NON_FILE_LINK_PREFIXES) or file_name in served_names:
            return link[0]
        return link["text"]

    return _MARKDOWN_LINK.sub(replace_link, markdown)
