"""The committed notebooks and their stored outputs. nbval executes them separately."""

import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from liftlab.cli.lesson_edition import compute_edition
from liftlab_jupyter import WIDGET_VIEW_MIME_TYPE

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_notebook_is_readable_without_a_kernel(path):
    notebook = nbformat.read(path, 4)
    assert notebook.metadata.liftlab.edition == compute_edition(notebook), "run: liftlab refresh"
    assert "widgets" not in notebook.metadata
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            unescaped_text = cell.source.replace(r"<span>\$</span>", "")
            assert "$" not in unescaped_text, "An unescaped $ starts a MathJax formula."
            continue
        assert cell.execution_count
        assert "def " not in cell.source
        bundles = [output.get("data", {}) for output in cell.outputs]
        assert not any(WIDGET_VIEW_MIME_TYPE in bundle for bundle in bundles)
        if "ll.widgets." in cell.source or "ll.charts." in cell.source:
            assert any("image/png" in bundle for bundle in bundles)


def find_code_cell(notebook, text):
    return next(cell for cell in notebook.cells if cell.cell_type == "code" and text in cell.source)


def corrupt_output(cell, mime_type, number_text):
    bundle = cell.outputs[0].data
    assert number_text in bundle[mime_type]
    bundle[mime_type] = bundle[mime_type].replace(number_text, "1")


def test_nbval_detects_a_changed_number_in_a_table_and_in_a_widget(tmp_path):
    notebook = nbformat.read(ROOT / "notebooks" / "06_budget_and_goal.ipynb", 4)
    table_cell = find_code_cell(notebook, "ll.show(groups")
    widget_cell = find_code_cell(notebook, "ll.widgets.budget")
    notebook.cells = notebook.cells[: notebook.cells.index(widget_cell) + 1]
    corrupt_output(table_cell, "text/html", "38.0%")
    corrupt_output(widget_cell, "text/plain", "1,900")
    nbformat.write(notebook, tmp_path / "changed.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "changed.ipynb"]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert b"2 failed" in process.stdout
