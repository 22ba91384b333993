"""Have the user confirm the id column of the prospects, and the number of people it gives."""

from collections.abc import Collection

from liftlab.formats import format_quantity
from liftlab.widgets.wizard.form import Form, InputRequired
from liftlab.widgets.wizard.id_detection import (
    IdSummary,
    count_remaining_repeats,
    find_id_column,
    summarize_ids,
)
from liftlab.widgets.wizard.loaded_file import LoadedFile

_NO_ID = ""


def ask_for_id_column(
    form: Form, file: LoadedFile, ranking_columns: Collection[str], renamed_columns: Collection[str]
) -> str | None:
    """Return the confirmed id column, or None if the user confirms that `file` has none.

    `ranking_columns` are never the default, and `renamed_columns` are not offered.
    """
    if file.aggregation_options:
        return file.aggregation_options["customer"]

    detected = form.memoize(
        "detected id", (file, ranking_columns), lambda: find_id_column(file, ranking_columns)
    )
    default: str | None = _NO_ID
    if detected:
        default = None if detected.is_ambiguous else detected.column
    names = [name for name in file.parsed.kinds if name not in renamed_columns]
    options = {"(there is none)": _NO_ID, **{name: name for name in names}}
    id_column = form.ask_choice(file.make_key("id column"), "Customer id", options, default)
    if id_column is None:
        assert detected is not None
        raise InputRequired(f"Choose the column that tells people apart. {_describe_ids(detected)}")

    def describe_choice() -> str:
        table = file.parsed.table
        if id_column == _NO_ID:
            return f"With no id, each of {format_quantity(len(table), 'row')} counts as a person."
        if detected and detected.column == id_column:
            return _describe_ids(detected)
        return _describe_ids(summarize_ids(table, id_column))

    form.add_text("id summary", form.memoize("id summary", (file, id_column), describe_choice))
    repeat_counts = form.memoize(
        "remaining repeats",
        (file, id_column, ranking_columns),
        lambda: count_remaining_repeats(file, id_column or None, ranking_columns),
    )
    form.add_text("remaining repeats").set_warning(_describe_remaining_repeats(repeat_counts))
    form.require_choice(
        file.make_key(f"confirmed id {id_column}"),
        "Is that right?",
        {"Yes": True},
        "Confirm the number of people, or choose another customer id, so that each is mailed once.",
    )
    return id_column or None


def _describe_remaining_repeats(repeat_counts: dict[str, int]) -> str:
    return " ".join(
        f"“{name}” still repeats in {format_quantity(count, 'row')}. If those are the same "
        "people, choose it as the customer id, or they may be mailed twice."
        for name, count in repeat_counts.items()
    )


def _describe_ids(summary: IdSummary) -> str:
    people = "person" if summary.distinct_count == 1 else "different people"
    text = (
        f"“{summary.column}” gives {summary.distinct_count:,} {people} in "
        f"{format_quantity(summary.row_count, 'row')}."
    )
    if summary.conflict_count:
        text += (
            f" In {format_quantity(summary.conflict_count, 'row')}, it repeats while other cells "
            "differ, so those may be other people."
        )
    return text
