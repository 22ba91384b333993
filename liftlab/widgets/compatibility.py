"""Differences between ipywidgets 7, which Colab uses, and ipywidgets 8."""

import sys
from html import escape

import ipywidgets as ui

_IS_IPYWIDGETS_7 = ui.__version__.startswith("7.")


def is_colab() -> bool:
    """Detect Colab, which can save widget state in the notebook.

    In Colab, no widget may contain customer data.
    """
    return "google.colab" in sys.modules


def escape_description(text: str) -> str:
    """Escape a widget's `description`, which version 7 renders as HTML and 8 as text."""
    return escape(text, quote=False) if _IS_IPYWIDGETS_7 else text


def pop_uploaded_file(upload: ui.FileUpload) -> tuple[str, bytes | memoryview]:
    """Return the file's name and content, and clear `upload` so that it accepts the file again."""
    if _IS_IPYWIDGETS_7:
        ((name, file),) = upload.value.items()
        upload.data = []
        upload.metadata = []
        upload._counter = 0
        return name, file["content"]
    (file,) = upload.value
    upload.value = ()
    return file["name"], file["content"]
