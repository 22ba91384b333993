"""Ask which rows of the past mailing are buyers, and whether buyers were oversampled."""

from typing import Any

import pandas as pd

from liftlab.formats import format_quantity, format_rate
from liftlab.validation import outcomes
from liftlab.validation.errors import InputError
from liftlab.widgets.wizard.code_generation import format_call, format_column
from liftlab.widgets.wizard.form import Form, InputRequired
from liftlab.widgets.wizard.id_detection import find_id_column, find_repeated_rows
from liftlab.widgets.wizard.loaded_file import LoadedFile
from liftlab.widgets.wizard.training_data import TrainingData

_MAX_LABEL_OPTIONS = 20  # a column with more labels is unlikely to be an outcome
_MAX_INSPECTED_LABELS = 1_000  # bounds the work on a column of amounts or ids


def ask_for_outcome(form: Form, file: LoadedFile) -> TrainingData:
    if file.aggregation_options:
        return form.memoize("training data", file, lambda: _build_from_orders(file))

    _ask_about_duplicate_ids(form, file)
    column = form.require_choice(
        file.make_key("outcome"),
        "Outcome",
        file.list_columns("number", "label"),
        "Choose the column that says who bought.",
    )
    positive = _ask_for_positive_label(form, file, column)
    customers = file.parsed.table
    outcome_dependencies = (file, column, positive)
    bought = form.memoize(
        "bought",
        outcome_dependencies,
        lambda: outcomes.who_bought(customers[column], positive=positive),
    )
    missing_count = form.memoize(
        "missing outcome count", outcome_dependencies, lambda: int(bought.isna().sum())
    )
    fill_missing = False
    if missing_count:
        fill_missing = _ask_to_fill_missing(form, file, column, missing_count)

    def build_rows() -> pd.DataFrame:
        outcome_values = bought.fillna(0) if fill_missing else bought
        return customers.assign(**{column: outcome_values}).dropna(subset=column)

    row_dependencies = (*outcome_dependencies, fill_missing)
    rows = form.memoize("training rows", row_dependencies, build_rows)
    sample_rate = form.memoize("sample rate", row_dependencies, rows[column].mean)
    true_rate = _ask_for_true_rate(form, file.make_key(f"{column} is {positive}"), sample_rate)

    code_lines = _build_code_lines(file, column, positive, missing_count, fill_missing)
    notes = _build_notes(file, column, positive, missing_count, fill_missing)
    return form.memoize(
        "training data",
        (row_dependencies, true_rate),
        lambda: TrainingData(file, rows, column, true_rate, code_lines, notes),
    )


def _build_from_orders(file: LoadedFile) -> TrainingData:
    options = file.aggregation_options
    assert options is not None
    note = (
        f"The past is the orders in {file.source.name} up to {options['as_of']}. Its buyers "
        f"ordered after that, up to {options['until']}, whether or not they were mailed."
    )
    return TrainingData(
        file,
        file.parsed.table,
        outcome_column="bought",
        true_rate=None,
        code_lines=[f"past = {file.format_read_call()}"],
        notes=[note, *file.describe_guest_exclusions()],
    )


def _ask_about_duplicate_ids(form: Form, file: LoadedFile) -> None:
    id_summary = form.memoize("training id", file, lambda: find_id_column(file))
    if id_summary is None:
        return
    id_column = id_summary.column
    duplicate_index = form.memoize(
        "duplicate training ids", file, lambda: find_repeated_rows(file.parsed.table[id_column])
    )
    if len(duplicate_index):
        form.require_choice(
            file.make_key("duplicate ids"),
            "Repeated ids",
            ["Each row is a mailing of its own", "That column is not a customer id"],
            f"“{id_column}” repeats an earlier customer in "
            f"{file.describe_rows(duplicate_index)}. If the rows are orders, say so above. "
            "Otherwise, unless they were mailed that many times, keep one row for each and open "
            "the file again.",
        )


def _ask_for_positive_label(form: Form, file: LoadedFile, column: str) -> Any:
    options, default = form.memoize(
        "label options", (file, column), lambda: _list_label_options(file.parsed.table[column])
    )
    key = file.make_key(f"{column}: positive label")
    positive = form.ask_choice(key, "Label for “bought”", options, default)
    if positive is None:
        raise InputRequired("Choose the label that means bought.")
    return positive


def _list_label_options(outcome_values: pd.Series) -> tuple[dict[str, Any], Any]:
    """Return the candidate positive labels by caption, and the default if it is unambiguous."""
    distinct_values = outcome_values.dropna().unique().tolist()
    labels_by_meaning = {
        outcomes.normalize_label(label): label for label in distinct_values[:_MAX_INSPECTED_LABELS]
    }
    labels_by_meaning.pop("", None)
    if set(labels_by_meaning) <= {0, 1} and 1 in labels_by_meaning:
        return {str(label): label for label in labels_by_meaning.values()}, labels_by_meaning[1]

    options = {str(label): label for label in sorted(labels_by_meaning.values(), key=str)}
    if len(options) > _MAX_LABEL_OPTIONS:
        options = {}
    is_numeric = outcome_values.dtype.kind in "iuf"
    if is_numeric and 0 in labels_by_meaning:
        options = {outcomes.MORE_THAN_0: outcomes.MORE_THAN_0, **options}
    if not options:
        raise InputError(
            f"That column has {format_quantity(len(distinct_values), 'different value')}. "
            "The outcome is the column that says who bought, with labels such as yes and no."
        )
    return options, None


def _ask_to_fill_missing(form: Form, file: LoadedFile, column: str, missing_count: int) -> bool:
    """Return True if a missing outcome means 0, and False if its row is to be dropped."""
    return form.require_choice(
        file.make_key(f"{column}: missing outcomes"),
        "A blank outcome",
        {"Means “did not buy”": True, "Is unknown: leave the row out": False},
        f"“{column}” is blank in {format_quantity(missing_count, 'row')}. Say what that means.",
    )


def _ask_for_true_rate(form: Form, key_prefix: str, sample_rate: float) -> float | None:
    """Return the population's response rate, or None if the sample is representative."""
    form.add_text("sample rate", f"In this file, {format_rate(sample_rate)} bought.")
    is_representative = form.require_choice(
        f"{key_prefix}: is representative",
        "Is it a fair sample?",
        {"Yes: that is how the mailing went": True, "No: extra buyers were picked": False},
        "Say whether the file is a fair sample of those who were mailed. Some files keep every "
        "buyer and only a few of the others.",
    )
    if is_representative:
        return None
    rate_box = form.add_number_box(
        f"{key_prefix}: true rate", "True response rate", maximum=1, percent=True, example=0.05
    )
    if rate_box.error or not rate_box.value:
        raise InputRequired(rate_box.error or "Type the share of all those mailed who bought.")
    return rate_box.value


def _build_code_lines(
    file: LoadedFile, column: str, positive: Any, missing_count: int, fill_missing: bool
) -> list[str]:
    column_code = format_column("past", column)
    bought_code: str = format_call("ll.who_bought", column_code, positive=positive)
    if fill_missing:
        bought_code += ".fillna(0)"
    code_lines = [f"past = {file.format_read_call()}", f"{column_code} = {bought_code}"]
    if missing_count and not fill_missing:
        code_lines.append(f"past = {format_call('past.dropna', subset=column)}")
    return code_lines


def _build_notes(
    file: LoadedFile, column: str, positive: Any, missing_count: int, fill_missing: bool
) -> list[str]:
    notes = [
        f"The past mailing is {file.source.name}. Its buyers have {positive} under “{column}”."
    ]
    if missing_count:
        treatment = "did not buy" if fill_missing else "is left out"
        notes.append(f"A blank outcome, in {format_quantity(missing_count, 'row')}, {treatment}.")
    return notes
