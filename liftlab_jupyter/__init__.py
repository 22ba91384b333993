"""A Jupyter server extension that saves widgets as images, which avoids "model not found".

It is outside the `liftlab` package, whose import would load pandas into every server on a hub.
"""

import re
from collections.abc import Collection, Mapping
from typing import Any

WIDGET_VIEW_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
_WIDGET_STATE_MIME_TYPE = "application/vnd.jupyter.widget-state+json"
_LIFTLAB_IMPORT = re.compile(r"^\s*(from|import( +[\w. ]+,)*) +liftlab\b", re.MULTILINE)


def drop_widget_views(notebook: Mapping[str, Any], keep_model_ids: Collection[str] = ()) -> None:
    """Remove live widget views, which need the kernel. Their image and text fallbacks remain."""
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            view = output.get("data", {}).get(WIDGET_VIEW_MIME_TYPE)
            if view is not None and view.get("model_id") not in keep_model_ids:
                del output["data"][WIDGET_VIEW_MIME_TYPE]


def run_pre_save_hook(model: Mapping[str, Any], **_: object) -> None:
    """Drop the widget views of the contents `model`, if it is a notebook that uses liftlab."""
    notebook = model.get("content")
    if model.get("type") != "notebook" or not notebook:
        return
    metadata = notebook.get("metadata", {})
    if "liftlab" in metadata:
        drop_widget_views(notebook)
    elif _imports_liftlab(notebook):
        # In the user's own notebook, a widget whose state was saved can reopen.
        widget_state = metadata.get("widgets", {}).get(_WIDGET_STATE_MIME_TYPE, {})
        drop_widget_views(notebook, keep_model_ids=widget_state.get("state", {}))


def _imports_liftlab(notebook: Mapping[str, Any]) -> bool:
    code_cells = (cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    return any(_LIFTLAB_IMPORT.search("".join(cell["source"])) for cell in code_cells)


def register_save_hook(server: Any) -> None:
    """Add the pre-save hook to those that `server` has. Registering it twice is harmless."""
    server.contents_manager.register_pre_save_hook(run_pre_save_hook)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


_load_jupyter_server_extension = register_save_hook
