"""Show exceptions in a widget. Jupyter sends those from a callback to a log that users miss."""

from collections.abc import Iterator
from contextlib import contextmanager

from liftlab.validation.errors import InputError
from liftlab.widgets.components import StatusText

# `InputError.hint` is about Python code. These hints refer to the wizard's controls instead.
_HINTS_BY_ERROR_CODE = {
    "as_of": "Correct the day above. Write it as in 2025-03-31.",
    "day_first": "Above, under “change how it is read”, say which comes first.",
    "decimal": "Choose the decimal sign above.",
    "delimiter": "Choose above what stands between the columns.",
    "encoding": "Save it as “CSV UTF-8”, or name its encoding above.",
    "header": "Add a row of names to the file, or type above which row holds them.",
    "holdout": "In step 2, let the tool fit the score, or choose one that was made without this "
    "file's outcomes.",
    "include_hidden": "Choose above whether to read the hidden rows.",
    "kind": "Mend the file, or say what the column holds under “Correct a column”.",
    "missing": "Fill in what is missing, or take those rows out of the file.",
    "money": "Type them in step 4.",
    "overwrite": "Choose another name, or tick Replace.",
    "placeholder": "Empty those cells in the file, or untick that column in step 2.",
    "positive": "Choose another label for “bought”.",
    "repeats": "Keep one row for each customer.",
    "rows": "Type row numbers above, under “Rows to keep” or “Rows to leave out”.",
    "sheet": "Choose the sheet above.",
    "until": "Correct the day under “Who bought up to”.",
    "too large": "Export fewer columns, or a random sample of the rows.",
}


def format_input_error(error: InputError) -> str:
    """Return `error.message`, then the no-code hint for `error.error_code` if there is one."""
    hint = _HINTS_BY_ERROR_CODE.get(error.error_code, "")
    return f"{error.message} {hint}".strip()


@contextmanager
def report_errors(status: StatusText) -> Iterator[None]:
    """Show an exception from the block in `status`.

    An `InputError` is shown as advice and suppressed. Any other exception is a bug: it is labelled
    as unexpected and re-raised, so that its traceback is logged.
    """
    try:
        yield
    except InputError as error:
        status.set_warning(format_input_error(error))
    except Exception as error:
        status.set_warning(f"Something unexpected went wrong: {error!r:.300}")
        raise
