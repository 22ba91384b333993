import subprocess
import sys
from types import SimpleNamespace

import nbformat
import pytest
from jupyter_server.services.contents.filemanager import FileContentsManager
from nbformat.v4 import new_code_cell, new_notebook, new_output

from liftlab_jupyter import WIDGET_VIEW_MIME_TYPE, register_save_hook

LESSON_METADATA = {"liftlab": {"lesson": 6}}
WIDGET_STATE = {"widgets": {"application/vnd.jupyter.widget-state+json": {"state": {"a": {}}}}}


@pytest.mark.parametrize(
    ("source", "metadata", "keeps_view"),
    [
        ("slider", LESSON_METADATA, False),
        ("slider", LESSON_METADATA | WIDGET_STATE, False),
        ("x = 1\nimport liftlab as ll", {}, False),
        ("import pandas as pd, liftlab", {}, False),
        ("from liftlab.widgets import budget", {}, False),
        ("import liftlab as ll", WIDGET_STATE, True),
        ("import ipywidgets  # not import liftlab", {}, True),
        ("import liftlabs", {}, True),
    ],
)
def test_only_liftlab_notebooks_change_and_other_hooks_still_run(
    tmp_path, monkeypatch, source, metadata, keeps_view
):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    other_hook_calls = []
    contents_manager = FileContentsManager(
        root_dir=str(tmp_path), pre_save_hook=lambda path, **_: other_hook_calls.append(path)
    )
    register_save_hook(SimpleNamespace(contents_manager=contents_manager))
    fallback = {"text/plain": "A chart"}
    mime_bundle = fallback | {WIDGET_VIEW_MIME_TYPE: {"model_id": "a"}}
    cell = new_code_cell(source, outputs=[new_output("display_data", dict(mime_bundle))])
    notebook = new_notebook(cells=[cell], metadata=metadata)

    contents_manager.save({"type": "notebook", "content": notebook}, "a.ipynb")

    saved_notebook = nbformat.read(tmp_path / "a.ipynb", as_version=4)
    assert saved_notebook.cells[0].outputs[0].data == (mime_bundle if keeps_view else fallback)
    assert other_hook_calls == ["a.ipynb"]


def test_extension_does_not_import_pandas():
    script = "import sys, liftlab_jupyter; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
