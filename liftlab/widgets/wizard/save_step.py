"""Save the mailing list and the report, and show the script that reproduces them."""

from typing import NamedTuple

from liftlab.calc.campaigns.mailing_list import mailing_list
from liftlab.calc.campaigns.plan import Plan
from liftlab.charts.profit_sentences import is_unprofitable_best_plan
from liftlab.charts.report import save_report
from liftlab.formats import format_quantity
from liftlab.io.list_writer import save_list
from liftlab.io.saving import parse_path
from liftlab.validation.errors import InputError
from liftlab.widgets.wizard.code_generation import (
    Expression,
    format_call,
    format_column,
    format_list_assignment,
    format_script_html,
)
from liftlab.widgets.wizard.evaluation import Ranking
from liftlab.widgets.wizard.file_paths import find_unused_name, get_modified_time, has_content
from liftlab.widgets.wizard.file_picker import SourceFile
from liftlab.widgets.wizard.form import Form
from liftlab.widgets.wizard.plan_step import PlanResult
from liftlab.widgets.wizard.prospects_step import Prospects
from liftlab.widgets.wizard.save_button import SavedFile, add_save_button, is_input_file
from liftlab.widgets.wizard.training_data import TrainingData


class _ScriptOutput(NamedTuple):
    """The arguments with which the script saves one file."""

    file_name: str
    overwrite: bool | None  # None omits the argument


def ask_to_save(
    form: Form,
    training_data: TrainingData,
    ranking: Ranking,
    prospects: Prospects | None,
    plan_result: PlanResult,
) -> None:
    input_files = [training_data.file.source]
    notes = list(ranking.notes)
    code_lines = ["import liftlab as ll", "", *ranking.code_lines]
    if prospects:
        input_files.append(prospects.file.source)
        notes += [note for note in prospects.notes if note not in ranking.notes]
        code_lines += prospects.code_lines
    code_lines += plan_result.code_lines

    overwrite = form.ask_boolean("overwrite", "If the name is taken", "Replace that file")
    dependencies = (ranking, prospects, plan_result.code_lines, overwrite)

    if is_unprofitable_best_plan(plan_result.plan):
        form.add_text(
            "no mailing",
            "The best plan in step 4 is not expected to earn a profit, so there is no list to "
            "save. The report says why. To mail anyway, choose Budget in step 4 and set your own.",
            heading="No mailing is recommended.",
        )
    elif prospects:
        list_name = form.ask_text("list name", "List (.xlsx or .csv)", "mailing_list.xlsx")
        add_save_button(
            form,
            "Save the list",
            list_name,
            lambda name: _write_list(name, prospects, ranking, plan_result.plan, overwrite),
            dependencies,
            input_files,
        )
        list_output = _choose_script_output(list_name, overwrite, input_files)
        code_lines += _build_list_code(list_output, prospects, ranking)
    else:
        form.add_text("no prospects", "For a mailing list, open a file of prospects in step 3.")

    report_name = form.ask_text("report name", "Report (.html)", "report.html")
    add_save_button(
        form,
        "Save the report",
        report_name,
        lambda name: _write_report(name, plan_result, notes, overwrite),
        dependencies,
        input_files,
    )
    report_output = _choose_script_output(report_name, overwrite, input_files)
    code_lines += _build_report_code(report_output, notes)

    form.add_text(
        "script",
        "Copy it into a cell to keep this analysis, or to repeat it. It replaces no file unless "
        "you tick Replace: if a name is taken, it uses a numbered one.",
        heading="The same in code.",
    )
    input_warnings = [_describe_unavailable_input(form, *item) for item in enumerate(input_files)]
    form.add_text("script inputs").set_warning(" ".join(filter(None, input_warnings)))
    form.add_html("script", format_script_html(code_lines))


def _choose_script_output(
    file_name: str, overwrite: bool, input_files: list[SourceFile]
) -> _ScriptOutput:
    """Avoid existing files, such as the one just saved, unless the user chose to replace them."""
    if overwrite and not is_input_file(file_name, input_files):
        return _ScriptOutput(file_name, overwrite=True)
    return _ScriptOutput(find_unused_name(file_name), overwrite=None)


def _describe_unavailable_input(form: Form, index: int, source: SourceFile) -> str:
    """Return a warning if the script would not read `source.content`, or else ""."""
    path = parse_path(source.path or source.name)
    is_available = form.memoize(
        ("script input", index),
        (source, get_modified_time(path)),
        lambda: has_content(path, source.content),
    )
    if is_available:
        return ""
    if not source.path:
        return f"No copy of {source.name} could be kept. For the code, put it beside the notebook."
    return (
        f"{source.path} has changed or gone since you opened it, so the code will not give these "
        "results. Open it again above."
    )


def _write_list(
    file_name: str, prospects: Prospects, ranking: Ranking, plan: Plan, overwrite: bool
) -> SavedFile:
    """Save the selected rows with the file's original cell text, plus any model score."""
    if not plan.contacts:
        raise InputError("That plan mails no one, so there is no list to save.")
    score_column = prospects.score_column
    selected_rows = mailing_list(
        prospects.rows, score_column, plan, best=ranking.best, id=prospects.id_column
    )
    output_rows = prospects.file.parsed.raw_table.loc[selected_rows.index]
    if ranking.scorer:
        output_rows = output_rows.assign(**{score_column: selected_rows[score_column]})
    path = save_list(output_rows, file_name, overwrite=overwrite)
    return SavedFile(path, format_quantity(len(output_rows), "customer"))


def _build_list_code(output: _ScriptOutput, prospects: Prospects, ranking: Ranking) -> list[str]:
    """Return the code that is equivalent to `_write_list`."""
    score_column = prospects.score_column
    selection_code = format_call(
        "ll.mailing_list",
        Expression("prospects"),
        score_column,
        Expression("plan"),
        best=ranking.best,
        id=prospects.id_column,
    )
    code_lines = [
        f"chosen = {selection_code}",
        f"cells = {prospects.file.format_read_call(as_written=True)}.loc[chosen.index]",
    ]
    if ranking.scorer:
        code_lines.append(
            f"{format_column('cells', score_column)} = {format_column('chosen', score_column)}"
        )
    code_lines.append(
        format_call(
            "ll.save_list", Expression("cells"), output.file_name, overwrite=output.overwrite
        )
    )
    return code_lines


def _write_report(
    file_name: str, plan_result: PlanResult, notes: list[str], overwrite: bool
) -> SavedFile:
    path = save_report(
        plan_result.campaign, plan_result.plan, file_name, notes=notes, overwrite=overwrite
    )
    return SavedFile(path, "the report")


def _build_report_code(output: _ScriptOutput, notes: list[str]) -> list[str]:
    """Return the code that is equivalent to `_write_report`."""
    save_code = format_call(
        "ll.charts.save_report",
        Expression("campaign"),
        Expression("plan"),
        output.file_name,
        notes=Expression("notes"),
        overwrite=output.overwrite,
    )
    return [
        "# These notes describe the files above. Revise them if you change the data.",
        *format_list_assignment("notes", notes),
        save_code,
    ]
