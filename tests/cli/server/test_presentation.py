import re
from pathlib import Path

import nbformat
import pytest

from liftlab.cli.server.presentation import write_presentation

LESSON_PATHS = sorted((Path(__file__).parents[3] / "notebooks").glob("[0-9][0-9]_*.ipynb"))


@pytest.mark.parametrize("lesson_path", LESSON_PATHS, ids=lambda path: path.stem)
def test_presentation_has_no_exercises_or_broken_links(lesson_path, tmp_path):
    served_names = {path.name for path in LESSON_PATHS}
    output_path = tmp_path / "presentation.ipynb"
    write_presentation(lesson_path, output_path, served_names, tmp_path)
    text = "\n".join(cell.source for cell in nbformat.read(output_path, as_version=4).cells)
    assert not re.search(r"\bex\.\w+\(|# Exercise|Stuck, or finished|More practice", text)
    assert set(re.findall(r"\]\((?!https:)(.*?)\)", text)) <= served_names
    assert "## Take-aways" in text or "## Where the cases come from" in text


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("Spend it all. In code:", "Spend it all."),
        ("A gap. In code, `a.b` is 0.4. It has `c`. Now drag it.", "A gap. Now drag it."),
        ("In code, as on paper, check it.", "In code, as on paper, check it."),
    ],
)
def test_remarks_on_code_are_removed(markdown, expected, tmp_path):
    path = tmp_path / "lesson.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(markdown)]), path)
    write_presentation(path, path, [], tmp_path)
    assert nbformat.read(path, as_version=4).cells[-1].source == expected
