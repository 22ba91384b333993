"""The notebook outputs that belong to one variant, and become stale when the id changes."""

from dataclasses import dataclass
from typing import Any

from liftlab.assessment.feedback import AMBER, Feedback
from liftlab.tables import Table

STALE_OUTPUT_MESSAGE = (
    "Out of date. Your own numbers are under the first cell. Run this cell again."
)


class RecordFeedback(Feedback):
    """The output of `hw.record`. It is replaced with a warning when the id changes."""


@dataclass(frozen=True, repr=False)
class BriefFeedback(Feedback):
    """The output of `hw.brief`: the numbers and the table together, so they cannot disagree."""

    variant_hash: str = ""
    table: Table | None = None

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n{self.table or ''}".strip()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        mime_bundle = super()._repr_mimebundle_()
        table_html = self.table.to_html() if self.table else ""
        mime_bundle["text/html"] = (
            f'<div class="liftlab-brief brief-{self.variant_hash}">'
            f"{mime_bundle['text/html']}{table_html}</div>"
            f"<style>{self._build_stale_output_css()}</style>"
        )
        return mime_bundle

    def _build_stale_output_css(self) -> str:
        """A kernel cannot update outputs that were loaded from the file, but CSS can hide them."""
        selector = (
            f".jp-Notebook:has(.brief-{self.variant_hash}) .jp-OutputArea-output"
            ":has(table.mathjax_ignore, table.dataframe, .liftlab-for)"
            f":not(:has(.for-{self.variant_hash}, .liftlab-brief))"
        )
        return (
            f"{selector} table {{display:none}} "
            f"{selector}::before {{content:'{STALE_OUTPUT_MESSAGE}';"
            f"display:block;border-left:4px solid {AMBER};padding:4px 10px}}"
        )


def label_html_output(html: str, variant_hashes: set[str]) -> str:
    """Wrap `html` in the CSS classes by which a `BriefFeedback` recognizes it as current."""
    classes = " ".join(f"for-{variant_hash}" for variant_hash in sorted(variant_hashes))
    return f'<div class="liftlab-for {classes}">{html}</div>'
