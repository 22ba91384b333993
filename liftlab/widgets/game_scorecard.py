"""The game's attempts as ordinary cell output, which a saved notebook shows without a kernel."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from liftlab.formats import format_count, format_money
from liftlab.io.game_attempts import GAME_MIME_TYPE, Attempt, serialize_attempts
from liftlab.tables import Table, show

_EMPTY_TEXT = "Each try will be listed here."


def build_scorecard(attempts: Sequence[Attempt], student: str = "") -> dict[str, Any]:
    """Build a MIME bundle: a table for each market code, and a JSON record for grading."""
    attempts_by_code: dict[str, list[Attempt]] = {}
    for attempt in attempts:
        attempts_by_code.setdefault(attempt.code, []).append(attempt)
    tables = [_build_table(code, group) for code, group in attempts_by_code.items()]
    return {
        "text/html": "\n".join(table.to_html() for table in tables) or _EMPTY_TEXT,
        "text/plain": "\n\n".join(map(repr, tables)) or _EMPTY_TEXT,
        GAME_MIME_TYPE: serialize_attempts(attempts, student),
    }


def _build_table(code: str, attempts: Sequence[Attempt]) -> Table:
    columns = [_build_column(attempt) for attempt in attempts]
    title = f"Your tries in simulated market “{code}”"
    return show(pd.concat(columns, axis=1, sort=False), title, plain=True)


def _build_column(attempt: Attempt) -> pd.Series:
    heading = f"Try {attempt.number}"
    if attempt.student:
        heading += f", {attempt.student}"
    cells = {
        "Margin on a sale": format_money(attempt.margin),
        "Customers tested": format_count(attempt.tested),
        "Buyers in the test": format_count(attempt.buyers),
        "Model": attempt.model or "Not yet committed",
    }
    if attempt.debrief is not None:
        cells["Depth"] = format_depth(attempt)
        for label, profit in attempt.debrief.table()["profit"].items():
            cells[str(label)] = format_money(profit)
    return pd.Series(cells, name=heading)


def format_depth(attempt: Attempt) -> str:
    """Format the depth with every decimal that was entered, so that it can be reproduced."""
    return f"{100 * (attempt.depth or 0):.12g}%"
