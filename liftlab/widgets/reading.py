"""An interactive chart's result at its current control values: a table and a sentence."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from matplotlib.figure import Figure

from liftlab.calc.campaigns.campaign import Campaign
from liftlab.calc.campaigns.plan import Plan
from liftlab.charts.rendering import style
from liftlab.tables import escape_sentence

MODEL_AND_RANDOM_HEADINGS = ("Model", "Random")

_MAX_HTML_HEADING_LENGTH = 14
_TABLE_CSS = "border-collapse:collapse;font-variant-numeric:tabular-nums;width:100%"
_CELL_CSS = "text-align:right;padding:2px 0 2px 12px;white-space:nowrap;"

# The table beside a static chart. Distances are in pixels, and lengths in characters.
STATIC_TABLE_WIDTH = 290
_STATIC_COLUMN_WIDTH = 76
_STATIC_ROW_HEIGHT = 22
_STATIC_TOP_MARGIN = 44
_STATIC_RIGHT_MARGIN = 8
_MAX_STATIC_HEADING_LENGTH = 12
_MAX_STATIC_CELL_LENGTH = 20


class Reading(NamedTuple):
    """Each row is a label and formatted values. A row may have fewer values than `headings`."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    sentence: str
    campaign: Campaign | None = None  # with the controls' values applied
    plan: Plan | None = None
    plan_code: str = ""  # the method call on `campaign` that returns `plan`, such as "best()"
    footer_row_count: int = 0  # the number of final rows that `headings` do not apply to

    def __repr__(self) -> str:
        return self.format_text()

    def format_text(self) -> str:
        lines = [self.sentence]
        for label, *values in self.rows:
            if len(values) > 1:
                pairs = zip(self.headings, values, strict=False)
                values = [f"{heading} {value}" for heading, value in pairs]
            lines.append(f"{label}: {', '.join(values)}")
        return "\n".join(lines)

    def format_sentence_html(self) -> str:
        return escape_sentence(self.sentence)

    def format_table_html(self) -> str:
        html_rows = [_format_heading_row(self.headings)] if self.headings else []
        html_rows += [_format_body_row(row) for row in self.rows]
        footer_index = len(html_rows) - self.footer_row_count
        body = _format_table(html_rows[:footer_index], _TABLE_CSS)
        footer = _format_table(html_rows[footer_index:], f"{_TABLE_CSS};margin-top:16px")
        return body + footer

    def draw_table(self, figure: Figure) -> None:
        """Draw the table to the right of the chart in a static `figure`."""
        headings = [style.truncate_text(text, _MAX_STATIC_HEADING_LENGTH) for text in self.headings]
        rows = [["", *headings], *self.rows]
        if self.footer_row_count:
            rows.insert(-self.footer_row_count, [""])
        column_count = max(map(len, rows))
        figure_width = style.FIGURE_WIDTH + STATIC_TABLE_WIDTH
        for column_index in range(column_count):
            is_label_column = column_index == 0
            if is_label_column:
                x = style.FIGURE_WIDTH
            else:
                columns_to_right = column_count - 1 - column_index
                x = figure_width - _STATIC_RIGHT_MARGIN - _STATIC_COLUMN_WIDTH * columns_to_right
            for row_index, row in enumerate(rows):
                cell = row[column_index] if column_index < len(row) else ""
                y_from_top = _STATIC_TOP_MARGIN + _STATIC_ROW_HEIGHT * row_index
                figure.text(
                    x / figure_width,
                    1 - y_from_top / style.FIGURE_HEIGHT,
                    style.truncate_text(cell, _MAX_STATIC_CELL_LENGTH),
                    size=style.FONT_SIZE - 1,
                    ha="left" if is_label_column else "right",
                    color=style.TEXT_COLOR,
                    parse_math=False,
                )


def _format_cell(text: str, extra_css: str = "") -> str:
    return f'<td style="{_CELL_CSS}{extra_css}">{escape(text)}</td>'


def _format_heading_row(headings: Sequence[str]) -> str:
    cells = [_format_cell(style.truncate_text(text, _MAX_HTML_HEADING_LENGTH)) for text in headings]
    return f"<tr><td></td>{''.join(cells)}</tr>"


def _format_body_row(row: Sequence[str]) -> str:
    label, first_value, *other_values = row
    cells = [
        f"<td>{escape(style.truncate_text(label))}</td>",
        _format_cell(first_value, "font-weight:bold"),
        *map(_format_cell, other_values),
    ]
    return f'<tr style="border-top:1px solid #8884">{"".join(cells)}</tr>'


def _format_table(html_rows: Sequence[str], css: str) -> str:
    return f'<table style="{css}">{"".join(html_rows)}</table>' if html_rows else ""
