"""Display components that multi-step widgets share: status text, buttons and tables."""

from collections.abc import Callable
from html import escape

import ipywidgets as ui

from liftlab.tables import NO_MATHJAX_CLASSES

WARNING_SIGN = "⚠"


class StatusText(ui.HTML):
    """A paragraph of escaped text after an optional bold heading. It is hidden while empty."""

    def __init__(self, text: str = "", heading: str = "") -> None:
        super().__init__()
        self.set_text(text, heading)

    def set_text(self, text: str = "", heading: str = "") -> None:
        self.text = f"{heading} {text}".strip()
        css = "line-height:1.4;max-width:56em;margin:4px 0;white-space:pre-line"
        content = f"<b>{escape(heading)}</b> {escape(text)}".strip()
        self.value = (
            f'<div role="status" class="{NO_MATHJAX_CLASSES}" style="{css}">{content}</div>'
        )
        self.layout.display = None if self.text else "none"

    def set_warning(self, text: str) -> None:
        """Show `text` after a warning sign. An empty `text` hides the paragraph."""
        self.set_text(text, WARNING_SIGN if text else "")

    def clear_text(self) -> None:
        self.set_text("")


def create_primary_button(label: str, on_click: Callable[[], object]) -> ui.Button:
    layout = {"width": "auto", "align_self": "flex-start"}
    button = ui.Button(description=label, button_style="primary", layout=layout)
    button.on_click(lambda _: on_click())
    return button


def create_table_widget(html: str) -> ui.HTML:
    """Wrap the HTML of an `ll.show` table in a widget that is styled like cell output."""
    # Only JupyterLab defines jp-RenderedHTMLCommon. Other front ends need the padding rule.
    return ui.HTML(
        f'<div class="jp-RenderedHTMLCommon liftlab-table" style="line-height:1.3">{html}</div>'
        "<style>.liftlab-table :is(td, th) {padding:0.5em;text-align:right}</style>"
    )
