"""`show`: format a DataFrame or plans for display, and keep the unrounded numbers."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any

import pandas as pd

from liftlab.calc.campaigns.plan import Plan
from liftlab.formats import (
    UNDEFINED,
    format_count,
    format_money,
    format_number,
    format_percent,
    format_rate,
)
from liftlab.validation import columns
from liftlab.validation.errors import InputError

Formatter = Callable[[Any], str]

# CSS classes that stop MathJax from parsing the text between two dollar signs as a formula.
NO_MATHJAX_CLASSES = "tex2jax_ignore mathjax_ignore"
MAX_DISPLAYED_ROWS = 60

_CUMULATIVE_PREFIX = "cum_"
_COUNT_COLUMNS = (
    "customers",
    "buyers",
    "contacts",
    "extra_buyers",
    "buyers_missed",
    "contacts_saved",
    "treated",
    "control",
    "qini",
)
_SHARE_COLUMNS = (
    "share",
    "gain",
    "depth",
    "market_share",
    "rome",
    "recall",
    "accuracy",
    "value_gain",
)
_RATE_COLUMNS = (
    "response_rate",
    "treated_rate",
    "control_rate",
    "uplift",
    "predicted",
    "precision",
)
_LIFT_COLUMNS = ("lift", "value_lift")
_DECIMAL_COLUMNS = ("auc", "odds_ratio", "importance")
_MONEY_COLUMNS = ("profit", "spend", "value", "uplift_value", "qini_value", "qini_area_value")
_ADDITIVE_COLUMNS = ("customers", "buyers", "gain", "treated", "control")
# An interval's bounds have no formatter of their own: they use that of the preceding column.
_INTERVAL_COLUMNS = ("low", "high")

_FORMATTERS: dict[str, Formatter] = {
    **dict.fromkeys(_COUNT_COLUMNS, format_count),
    **dict.fromkeys(_SHARE_COLUMNS, format_percent),
    **dict.fromkeys(_RATE_COLUMNS, format_rate),
    **dict.fromkeys(_LIFT_COLUMNS, format_number),
    **dict.fromkeys(_DECIMAL_COLUMNS, partial(format_number, decimals=3)),
}
_HEADINGS = {
    "auc": "AUC",
    "rome": "ROME",
    "market_share": "share of all buyers",
    "value_gain": "gain in value",
    "uplift_value": "uplift in value",
    "value_lift": "lift in value",
    "qini_value": "Qini in value",
    "qini_area": "Qini area",
    "qini_area_value": "Qini area in value",
    "standard_error": "standard error",
    "cut_off": "cut-off",  # it has the score's unit, so it has no fixed formatter
    "compared_with": "compared with",
}
_KNOWN_COLUMNS = {*_FORMATTERS, *_MONEY_COLUMNS, *_INTERVAL_COLUMNS, *_HEADINGS}
_PLAN_FIELDS = (
    "contacts",
    "depth",
    "buyers",
    "response_rate",
    "market_share",
    "extra_buyers",
    "buyers_missed",
    "contacts_saved",
    "spend",
)

# A browser narrows the cells of a table with more columns than this, to fit the page.
_MAX_COLUMNS_WITHOUT_WRAPPING = 6
_NEGATIVE_MONEY_PATTERN = re.compile(r"−\D")
_CAPTION_CSS = "caption-side:top;text-align:left;font-weight:bold;color:inherit"
_MAX_DECIMALS = 12


@dataclass(frozen=True, eq=False)
class Table:
    """A formatted table, as `show` returns it.

    Attributes
    ----------
    data : pandas.DataFrame
        The unrounded numbers. Use these for calculations.
    cells : pandas.DataFrame
        The text displayed in each cell.
    title : str
        The caption above the table.

    Examples
    --------
    >>> import pandas as pd
    >>> table = ll.show(pd.DataFrame({"profit": [1234.56]}))
    >>> table.data["profit"].tolist(), table.cells["Profit"].tolist()
    ([1234.56], ['$1,235'])
    """

    data: pd.DataFrame
    cells: pd.DataFrame
    title: str

    def __repr__(self) -> str:
        rows = self._get_text_rows()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.rjust, row, widths)) for row in rows]
        return "\n".join([self.title, *lines] if self.title else lines)

    def _repr_html_(self) -> str:
        return self.to_html()

    def to_html(self) -> str:
        """Render the table as HTML, to include in a web page.

        Returns
        -------
        str
            A `<table>` element. The text of every cell is escaped.

        Examples
        --------
        >>> import pandas as pd
        >>> "<td>$1,200</td>" in ll.show(pd.DataFrame({"profit": [1200]})).to_html()
        True
        """
        # pandas' own HTML differs between versions, which would fail nbval's comparison.
        header, *body = ([escape(cell) for cell in row] for row in self._get_text_rows())
        caption = ""
        if self.title:
            caption = f'<caption style="{_CAPTION_CSS}">{escape(self.title)}</caption>'
        header_cells = "".join(f"<th>{cell}</th>" for cell in header)
        return "\n".join(
            [
                f'<table class="{NO_MATHJAX_CLASSES}" style="margin-left:0;table-layout:auto">',
                caption,
                f"<thead><tr>{header_cells}</tr></thead><tbody>",
                *(_render_html_row(label, cells) for label, *cells in body),
                "</tbody></table>",
            ]
        )

    def _get_text_rows(self) -> list[list[str]]:
        """Return the header and then the body. The index is the first column."""
        index_heading = ", ".join(str(name) for name in self.cells.index.names if name is not None)
        header = [index_heading, *map(str, self.cells.columns)]
        body = [list(map(str, row)) for row in self.cells.itertuples()]
        return [header, *body]


def _render_html_row(label: str, cells: list[str]) -> str:
    is_wide = len(cells) > _MAX_COLUMNS_WITHOUT_WRAPPING
    elements = []
    for cell in cells:
        # In a narrow cell, a browser would wrap between the minus sign and the currency symbol.
        if is_wide and _NEGATIVE_MONEY_PATTERN.match(cell):
            elements.append(f'<td style="white-space:nowrap">{cell}</td>')
        else:
            elements.append(f"<td>{cell}</td>")
    return f"<tr><th>{label}</th>{''.join(elements)}</tr>"


def show(
    data: pd.DataFrame | pd.Series | Plan | Mapping[str, Plan],
    title: str = "",
    *,
    total: bool = False,
    percent: Iterable[str] = (),
    money: Iterable[str] = (),
    currency: str = "$",
    plain: bool = False,
) -> Table:
    """Display a table or a plan, with counts, percentages and money formatted for reading.

    Parameters
    ----------
    data : pandas.DataFrame, pandas.Series, Plan, or dict of str to Plan
        What to display. Several plans are shown side by side. liftlab's own columns, such as
        `gain` and `profit`, are formatted according to their names.
    title : str, optional
        A caption above the table.
    total : bool, default False
        True adds a row of totals to a table.
    percent : list of str, optional
        The names of other columns to show as percentages: 0.25 becomes 25.00%.
    money : list of str, optional
        The names of other columns to show as money.
    currency : str, default "$"
        The currency symbol for a table. A plan has its own.
    plain : bool, default False
        True treats no column as one of liftlab's own, whatever its name.

    Returns
    -------
    Table
        It displays the first 60 rows. Its `.data` holds every number, unrounded.

    Examples
    --------
    >>> import pandas as pd
    >>> towns = pd.DataFrame({"opened": [0.25], "sales": [1200]}, index=["Leeds"])
    >>> ll.show(towns, percent=["opened"], money=["sales"])
           opened   sales
    Leeds  25.00%  $1,200
    """
    if isinstance(data, Plan):
        data = {"Plan": data}
    if isinstance(data, Mapping) and data and all(isinstance(plan, Plan) for plan in data.values()):
        return _build_plan_table(data, title)
    frame = data.to_frame() if isinstance(data, pd.Series) else data
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"data must be a table or a plan, not a {type(data).__name__}.",
            hint="For a curve or a campaign, write ll.show(curve.table()).",
        )
    overrides: dict[Any, Formatter] = {
        **dict.fromkeys(_to_name_list(percent), format_rate),
        **dict.fromkeys(_to_name_list(money), partial(format_money, currency=currency)),
    }
    columns.require_columns(frame.columns, *overrides)

    cells = _format_cells(frame, overrides, currency, add_totals=total, ignore_names=plain)
    if len(frame) > MAX_DISPLAYED_ROWS:
        title = f"{title} (the first {MAX_DISPLAYED_ROWS} of {len(frame):,} rows)".strip()
    return Table(frame, cells, add_simulated_notice(title, columns.is_simulated(frame)))


def format_column_heading(name: object) -> str:
    """Return a column's heading, such as "Cum. lift" for `cum_lift`. Unknown names are kept."""
    base_name = str(name).removeprefix(_CUMULATIVE_PREFIX)
    if base_name not in _KNOWN_COLUMNS:
        return str(name)
    text = _HEADINGS.get(base_name, base_name.replace("_", " "))
    if base_name != name:
        return f"Cum. {text}"
    return text[0].upper() + text[1:]


def add_simulated_notice(title: str, simulated: bool) -> str:
    """Append "(simulated data)" to `title` if `simulated`, unless it already says so."""
    if not simulated or "simulated" in str(title).lower():
        return str(title)
    return f"{title} (simulated data)" if title else "Simulated data"


def _to_name_list(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _format_cells(
    frame: pd.DataFrame,
    overrides: Mapping[Any, Formatter],
    currency: str,
    *,
    add_totals: bool,
    ignore_names: bool,
) -> pd.DataFrame:
    """Return the text of the displayed rows. `overrides` maps column names to formatters."""
    displayed = frame.head(MAX_DISPLAYED_ROWS)
    column_names = list(frame.columns)
    totals = _compute_totals(frame) if add_totals else {}
    cells = {}  # by column index, since names can repeat
    for column_index, (name, values) in enumerate(displayed.items()):
        if name in overrides:
            if any(isinstance(value, str) for value in values):
                raise InputError(
                    f"The column {name!r} contains text, so it cannot be shown as a percentage or "
                    "as money."
                )
            formatter = overrides[name]
        elif ignore_names:
            formatter = _infer_formatter(values)
        else:
            source_name = _find_format_source(column_names, column_index)
            formatter = overrides.get(source_name) or _get_formatter(source_name, values, currency)

        # pd.isna returns an array for a cell that holds a list.
        texts = [UNDEFINED if pd.isna(value) is True else formatter(value) for value in values]
        if add_totals:
            texts.append(formatter(totals[name]) if name in totals else "")
        cells[column_index] = texts

    index = displayed.index
    if add_totals:
        index = pd.Index([*index, "Total"], name=frame.index.name)
    headings = [str(name) if ignore_names else format_column_heading(name) for name in column_names]
    return pd.DataFrame(cells, index=index).set_axis(headings, axis=1)


def _find_format_source(column_names: list[Any], column_index: int) -> Any:
    """Return the column's own name or, for an interval's bound, the name of its estimate."""
    for low_index in (column_index, column_index - 1):
        if low_index > 0 and tuple(column_names[low_index : low_index + 2]) == _INTERVAL_COLUMNS:
            return column_names[low_index - 1]
    return column_names[column_index]


def _get_formatter(name: object, values: pd.Series, currency: str) -> Formatter:
    """Return the formatter for a known numeric column, or infer one from `values`."""
    if values.dtype.kind in "iuf":
        base_name = str(name).removeprefix(_CUMULATIVE_PREFIX)
        if base_name in _MONEY_COLUMNS:
            return partial(format_money, currency=currency)
        if base_name in _FORMATTERS:
            return _FORMATTERS[base_name]
    return _infer_formatter(values)


def _infer_formatter(values: pd.Series) -> Formatter:
    if values.dtype.kind != "f":
        return str  # an integer may be an id or a year, so it gets no thousands separator
    if (values.dropna() % 1 == 0).all():
        return format_number
    max_magnitude = values.abs().max()
    if max_magnitude >= 10:
        return partial(format_number, decimals=2)
    # Keep two significant digits of the largest value, or small probabilities would all be 0.000.
    decimals = max(3, 1 - math.floor(math.log10(max_magnitude)))
    return partial(format_number, decimals=min(decimals, _MAX_DECIMALS))


def _compute_totals(frame: pd.DataFrame) -> dict[object, float]:
    numeric = frame.select_dtypes(["number", "bool"])
    totals: dict[object, float] = {
        name: numeric[name].sum() for name in _ADDITIVE_COLUMNS if name in numeric
    }
    if totals.get("customers") and "buyers" in totals:
        totals["response_rate"] = totals["buyers"] / totals["customers"]
    return totals


def escape_sentence(sentence: str) -> str:
    """Escape `sentence` as HTML, and stop a browser from breaking the line after a minus sign."""
    return re.sub(r"−\S+", r'<span style="white-space:nowrap">\g<0></span>', escape(sentence))


def get_profit_labels(plans: Collection[Plan]) -> dict[str, str]:
    """Return the row label for each profit field that a table of `plans` shows, in order."""
    plans = [plan for plan in plans if plan.profit is not None]
    if not plans:
        return {}
    if all(plan.has_forecast and not plan.most_profitable for plan in plans):
        return {"profit": "Profit"}  # it equals expected_profit
    labels = {"profit": "Profit in the test"}
    if any(plan.has_forecast for plan in plans):
        return {"expected_profit": "Expected profit"} | labels
    return labels


def _build_plan_table(plans: Mapping[str, Plan], title: str) -> Table:
    """Return a column for each plan, and a row for each field that any of them has."""
    labels = {
        field: format_column_heading(field)
        for field in _PLAN_FIELDS
        if any(getattr(plan, field) is not None for plan in plans.values())
    }
    if profit_labels := get_profit_labels(plans.values()):
        labels |= profit_labels | {"rome": format_column_heading("rome")}
    fields = list(labels)
    values = {}
    cells = {}
    for name, plan in plans.items():
        values[name] = [_get_plan_field(plan, field) for field in fields]
        cells[name] = [_format_plan_field(plan, field) for field in fields]
    return Table(
        data=pd.DataFrame(values, index=fields, dtype=float),
        cells=pd.DataFrame(cells, index=list(labels.values())),
        title=add_simulated_notice(title, any(plan.simulated for plan in plans.values())),
    )


def _get_plan_field(plan: Plan, field: str) -> float | None:
    if field == "expected_profit" and not plan.has_forecast:
        return None
    value: float | None = getattr(plan, field)
    return value


def _format_plan_field(plan: Plan, field: str) -> str:
    value = _get_plan_field(plan, field)
    if field in (*_MONEY_COLUMNS, "expected_profit"):
        return format_money(value, plan.currency)
    return _FORMATTERS[field](value)
