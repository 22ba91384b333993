"""The response to an answer, displayed as a small box in the notebook."""

from dataclasses import dataclass
from html import escape
from typing import Any

from liftlab.tables import NO_MATHJAX_CLASSES

GREEN = "#1B9E77"
AMBER = "#E69F00"
GREY = "#999999"


@dataclass(frozen=True, repr=False)
class Feedback:
    """A bold `heading`, then `text` and a block of `code`, with a border in `color`."""

    heading: str
    text: str = ""
    color: str = GREY
    code: str = ""
    data: dict[str, Any] | None = None  # extra output, by MIME type

    def __repr__(self) -> str:
        return f"{self.heading} {self.text}\n{self.code}".strip()

    def to_html(self) -> str:
        code = f'<pre style="margin:8px 0 0">{escape(self.code)}</pre>' if self.code else ""
        html = (
            f'<div class="{NO_MATHJAX_CLASSES}" '
            f'style="border-left:4px solid {self.color};padding:4px 10px;'
            f'max-width:46em;white-space:pre-line"><b>{escape(self.heading)}</b> '
            f"{escape(self.text)}{code}</div>"
        )
        # A word joiner prevents a line break after the minus sign.
        return html.replace("−$", "−&#8288;$")

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {"text/html": self.to_html(), "text/plain": repr(self), **(self.data or {})}
