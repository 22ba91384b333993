"""Updates or invalidates a homework notebook's tables and outputs when the student id changes."""

import math
from functools import cache
from typing import Any, NamedTuple

import pandas as pd

from liftlab.assessment.answers import Answer
from liftlab.assessment.feedback import AMBER, Feedback
from liftlab.homework.variant_data import VariantData
from liftlab.homework.variant_id import VariantId
from liftlab.homework.variant_outputs import (
    STALE_OUTPUT_MESSAGE,
    BriefFeedback,
    RecordFeedback,
    label_html_output,
)
from liftlab.tables import Table

# The key of the variant's hash in `DataFrame.attrs`, which pandas copies to derived tables.
_VARIANT_HASH_ATTR = "homework"


class VariantSession:
    """The table copies issued and the answers recorded for one variant in this kernel."""

    def __init__(self, variant: VariantId, variant_data: VariantData) -> None:
        self.variant = variant
        self.case = variant_data
        self._issued_tables: list[pd.DataFrame] = []
        self._answers: dict[int, Answer] = {}  # by question number
        self._earlier_answers: dict[VariantId, dict[int, Answer]] = {}
        tracker = _get_notebook_tracker()
        if tracker:
            tracker.latest_variant = variant

    def _issue_table_copy(self) -> pd.DataFrame:
        table = self.case.table.copy()
        table.attrs[_VARIANT_HASH_ATTR] = self.variant.short_hash
        self._issued_tables.append(table)
        return table

    def _inherit_state(self, previous: "VariantSession") -> None:
        """Take the answers and tables of the session that this one replaces."""
        self._issued_tables += previous._issued_tables
        self._earlier_answers = dict(previous._earlier_answers)
        if previous.variant.student:
            self._earlier_answers[previous.variant] = previous._answers
        self._answers = self._earlier_answers.pop(self.variant, {}) | self._answers
        if previous.variant == self.variant:
            return

        # Refill the tables in place. If the rows differ that is impossible, and they become NaN,
        # as does any column that the student added.
        has_same_rows = self.case.table.index.equals(previous.case.table.index)
        for table in previous._issued_tables:
            for column in table:
                can_refill = has_same_rows and column in self.case.table
                table[column] = self.case.table[column] if can_refill else math.nan
            table.attrs[_VARIANT_HASH_ATTR] = self.variant.short_hash


class _TrackedOutput(NamedTuple):
    variant_hash: str
    value: object
    display_handle: Any


class _NotebookTracker:
    """Hooks into an IPython shell to detect a change of id, and to replace the stale outputs."""

    latest_variant: VariantId

    def __init__(self, shell: Any) -> None:
        self.cell_source = ""
        self._shell = shell
        self._sessions: dict[str, VariantSession] = {}  # by variable name
        self._outputs: list[_TrackedOutput] = []
        shell.events.register("pre_run_cell", self._on_pre_run_cell)
        shell.events.register("post_run_cell", self._on_post_run_cell)
        formatter = shell.display_formatter.ipython_display_formatter
        for value_type in Table, pd.DataFrame, pd.Series, RecordFeedback, BriefFeedback:
            formatter.for_type(value_type, self._display_and_track)

    def _display_and_track(self, value: object) -> None:
        """Display `value` as usual, and keep the handle that can replace the output."""
        from IPython.display import display

        mime_bundle = self._build_mime_bundle(value)
        if isinstance(value, BriefFeedback):
            variant_hash = value.variant_hash
        else:
            variant_hash = self.latest_variant.short_hash
            if mime_bundle.get("text/html"):
                current_hashes = {session.variant.short_hash for session in self._sessions.values()}
                current_hashes.add(variant_hash)
                html = mime_bundle["text/html"]
                mime_bundle["text/html"] = label_html_output(html, current_hashes)
        display_handle = display(mime_bundle, raw=True, display_id=True)
        self._outputs.append(_TrackedOutput(variant_hash, value, display_handle))

    def _build_mime_bundle(self, value: object) -> dict[str, Any]:
        if isinstance(value, Feedback):
            return value._repr_mimebundle_()
        mime_bundle = {}
        for mime_type in "text/plain", "text/html":
            representation = self._shell.display_formatter.formatters[mime_type](value)
            if representation:
                mime_bundle[mime_type] = representation
        return mime_bundle

    def _on_pre_run_cell(self, execution_info: Any) -> None:
        self.cell_source = execution_info.raw_cell

    def _on_post_run_cell(self, _result: Any) -> None:
        previous_sessions = self._sessions
        self._sessions = {
            name: value
            for name, value in self._shell.user_ns.items()
            if isinstance(value, VariantSession) and not name.startswith("_")
        }
        # Only rebinding a variable is a change of id: an instructor may have several variants open.
        for name, session in self._sessions.items():
            previous = previous_sessions.get(name, session)
            if previous is session or previous.variant.homework != session.variant.homework:
                continue
            session._inherit_state(previous)
            if previous.variant != session.variant:
                self._clear_derived_tables(previous.variant)
                self._replace_stale_outputs(previous.variant)
                _display_id_change_warning(previous)

        open_variants = [session.variant for session in self._sessions.values()]
        if open_variants and self.latest_variant not in open_variants:
            self.latest_variant = open_variants[-1]

    def _clear_derived_tables(self, stale_variant: VariantId) -> None:
        """Fill with NaN every table or column that was computed from the stale variant's table."""
        namespace = self._shell.user_ns
        for name, value in list(namespace.items()):
            if not isinstance(value, pd.DataFrame | pd.Series):
                continue
            if value.attrs.get(_VARIANT_HASH_ATTR) == stale_variant.short_hash:
                namespace[name] = value.map(lambda _: math.nan)

    def _replace_stale_outputs(self, stale_variant: VariantId) -> None:
        current_outputs = []
        for output in self._outputs:
            if output.variant_hash != stale_variant.short_hash:
                current_outputs.append(output)
            elif isinstance(output.value, RecordFeedback):
                warning = Feedback(
                    f"Answered for {stale_variant.display_name}.",
                    "Work it out from your own numbers, and run this cell again.",
                    AMBER,
                    data=output.value.data,
                )
                output.display_handle.update(warning)
            else:
                output.display_handle.update(Feedback("", STALE_OUTPUT_MESSAGE, AMBER))
        self._outputs = current_outputs


def _display_id_change_warning(previous: VariantSession) -> None:
    from IPython.display import display

    if not previous.variant.student:
        return
    if previous._answers:
        question_numbers = ", ".join(map(str, sorted(previous._answers)))
        advice = f"Work out these questions again: {question_numbers}. Then run every cell."
    else:
        advice = "Choose Run → Run All Cells."
    heading = f"Your numbers have changed from those for {previous.variant.display_name}."
    display(Feedback(heading, advice, AMBER))


@cache
def _get_tracker_for_shell(shell: Any) -> _NotebookTracker:
    return _NotebookTracker(shell)


def _get_notebook_tracker() -> _NotebookTracker | None:
    from IPython.core.getipython import get_ipython

    shell = get_ipython()
    return _get_tracker_for_shell(shell) if shell else None


def get_running_cell_source() -> str:
    """Return the source of the running cell, or "" outside a notebook."""
    tracker = _get_notebook_tracker()
    return tracker.cell_source if tracker else ""
