"""Load a file, preview it, and let the user correct how it is parsed."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import ipywidgets as ui
import pandas as pd

from liftlab.formats import format_quantity
from liftlab.io.customers import CustomerFile, parse_customer_file
from liftlab.tables import show
from liftlab.validation.errors import InputError
from liftlab.widgets.compatibility import is_colab
from liftlab.widgets.components import create_table_widget
from liftlab.widgets.wizard.file_picker import FilePicker, SourceFile, describe_upload_limit
from liftlab.widgets.wizard.form import Form
from liftlab.widgets.wizard.loaded_file import FileRole, LoadedFile, format_parsed_cell

_PREVIEW_ROW_COUNT = 3
_COLUMN_TYPES = {"A number": "number", "A date": "date", "A label": "label", "An id": "id"}
# The label and the choices of each `read_customers` option that has a dropdown.
_READ_OPTION_DROPDOWNS: dict[str, tuple[str, dict[str, Any]]] = {
    "delimiter": (
        "Between columns",
        {"Commas": ",", "Semicolons": ";", "Tabs": "\t", "Bars": "|", "Spaces": " "},
    ),
    "decimal": ("Decimal sign", {"A point: 1,234.50": ".", "A comma: 1.234,50": ","}),
    "day_first": ("01/02/2025 is", {"1 February": True, "January 2": False}),
    "include_hidden": ("Hidden rows", {"Leave them out": False, "Read them too": True}),
}
_ROW_OPTION_LABELS = {"keep_rows": "Rows to keep", "drop_rows": "Rows to leave out"}


def ask_for_file(
    form: Form, role: FileRole, inherited_types: Mapping[str, str] | None = None
) -> LoadedFile | None:
    """Return the loaded file, or None until the user picks one.

    `inherited_types` are column types that the user set for another file. They also apply to the
    columns of this file that have the same names.
    """
    source = form.add_control(role, None, lambda: FilePicker(role)).value
    if source is None:
        form.add_text((role, "upload limit"), describe_upload_limit())
        return None
    if source.error:
        raise InputError(source.error)

    # The controls for these are added after the file is read, so read their state directly.
    sheet_key = f"sheet of {role} {source.make_table_key(None)}"
    sheet_name = form.state[sheet_key].value if sheet_key in form.state else None
    table_key = source.make_table_key(sheet_name)
    option_prefix = f"read option of {role} {table_key}: "
    type_prefix = f"column type in {role} {table_key}: "
    read_options = _get_values_by_prefix(form, option_prefix)
    if sheet_name:
        read_options["sheet"] = sheet_name
    requested_types = {**(inherited_types or {}), **_get_values_by_prefix(form, type_prefix)}

    try:
        read_options = _parse_row_options(read_options)
        inferred_file = _load_file(form, "inferred types", role, source, read_options)
    except InputError as error:
        form.add_text((role, "summary"), f"{source.name} is not open yet.")
        sheet_names = error.choices if error.error_code == "sheet" else ()
        _ask_for_read_options(form, sheet_key, option_prefix, sheet_names, error.error_code)
        raise

    column_names = list(inferred_file.parsed.kinds)
    type_overrides = {
        name: column_type for name, column_type in requested_types.items() if name in column_names
    }
    loaded_file = inferred_file
    try:
        if type_overrides:
            options_with_types = {**read_options, "kinds": type_overrides}
            loaded_file = _load_file(form, "overridden types", role, source, options_with_types)
    finally:
        # Add these even if an override is rejected, so that the user can undo it.
        _add_preview(form, loaded_file)
        has_dropped_rows = any(text.startswith("Left out") for text in loaded_file.parsed.warnings)
        _ask_for_read_options(
            form,
            sheet_key,
            option_prefix,
            inferred_file.parsed.sheet_names,
            has_dropped_rows=has_dropped_rows,
        )
        column_name = form.ask_choice(f"{role} column", "Correct a column", column_names)
        if column_name:
            current_type = loaded_file.parsed.kinds[column_name]
            form.ask_choice(f"{type_prefix}{column_name}", "It holds", _COLUMN_TYPES, current_type)
    return loaded_file


def _get_values_by_prefix(form: Form, prefix: str) -> dict[str, Any]:
    """Return the non-empty values whose form-state keys start with `prefix`, by key suffix."""
    return {
        key.removeprefix(prefix): control_state.value
        for key, control_state in form.state.items()
        if key.startswith(prefix) and control_state.value not in (None, "")
    }


def _parse_row_options(read_options: dict[str, Any]) -> dict[str, Any]:
    """Return `read_options` with typed row numbers, such as "12, 14", converted to lists."""
    parsed_options = dict(read_options)
    for option, label in _ROW_OPTION_LABELS.items():
        text = parsed_options.pop(option, "")
        if not re.fullmatch(r"[0-9,;\s]*", text):
            raise InputError(
                f"“{label}” must be row numbers, such as 12, 14, but it is {text!r:.60}.",
                error_code="rows",
            )
        if row_numbers := [int(number) for number in re.findall("[0-9]+", text)]:
            parsed_options[option] = row_numbers
    return parsed_options


def _load_file(
    form: Form, cache_key: str, role: FileRole, source: SourceFile, read_options: dict[str, Any]
) -> LoadedFile:
    def parse_file() -> LoadedFile:
        parsed = parse_customer_file(source.name, source.content, **read_options)
        return LoadedFile(role, source, read_options, parsed)

    progress_text = f"Reading {source.name}…"
    return form.memoize((role, cache_key), (source, read_options), parse_file, progress_text)


def _add_preview(form: Form, loaded_file: LoadedFile) -> None:
    parsed = loaded_file.parsed
    rows = format_quantity(len(parsed.table), "row")
    columns = format_quantity(len(parsed.kinds), "column")
    lines = [f"{loaded_file.source.name} has {rows} and {columns}.", *parsed.warnings]
    form.add_text((loaded_file.role, "summary"), "\n".join(lines))
    form.add_widget((loaded_file.role, "preview"), loaded_file, lambda: _create_preview(parsed))


def _create_preview(parsed: CustomerFile) -> ui.Widget:
    type_row = pd.DataFrame([parsed.kinds], index=["Read as"])
    row_count = 0 if is_colab() else _PREVIEW_ROW_COUNT
    first_rows = parsed.table.head(row_count).astype(object).map(format_parsed_cell)
    first_rows = first_rows.set_axis(range(1, len(first_rows) + 1))
    preview_html = show(pd.concat([type_row, first_rows]), plain=True).to_html()
    return ui.Box([create_table_widget(preview_html)], layout={"overflow": "auto"})


def _ask_for_read_options(
    form: Form,
    sheet_key: str,
    key_prefix: str,
    sheet_names: Sequence[Any],
    error_code: str = "",
    has_dropped_rows: bool = False,
) -> None:
    """Add a control for each read option that is set, requested, or named by `error_code`."""
    if len(sheet_names) > 1 or sheet_key in form.state:
        # Remember the names: an error in one sheet does not list the others.
        known_sheet_names: list[str] = form.memoize(sheet_key, None, list)
        if sheet_names:
            known_sheet_names[:] = sheet_names
        form.ask_choice(sheet_key, "Sheet", known_sheet_names)

    show_all = form.ask_boolean(
        f"show every {key_prefix}", "", "The file looks wrong: change how it is read"
    )

    def is_visible(option: str) -> bool:
        return show_all or option == error_code or f"{key_prefix}{option}" in form.state

    for option, (label, choices) in _READ_OPTION_DROPDOWNS.items():
        if is_visible(option):
            form.ask_choice(f"{key_prefix}{option}", label, choices)
    for option, label in _ROW_OPTION_LABELS.items():
        if is_visible(option) or error_code == "rows" or has_dropped_rows:
            form.ask_text(f"{key_prefix}{option}", label, placeholder="such as 12, 14")
    if is_visible("header"):
        form.add_number_box(
            f"{key_prefix}header", "Row of column names", minimum=1, integer=True, example=1
        )
    if is_visible("encoding"):
        form.ask_text(f"{key_prefix}encoding", "Encoding", placeholder="such as cp1250")
