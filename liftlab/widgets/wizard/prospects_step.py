"""Load, deduplicate and score the customers who may be mailed."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from liftlab.formats import format_quantity
from liftlab.validation.errors import InputError
from liftlab.validation.id_normalization import normalize_ids
from liftlab.widgets.wizard.code_generation import format_call, format_column
from liftlab.widgets.wizard.evaluation import Ranking
from liftlab.widgets.wizard.file_step import ask_for_file
from liftlab.widgets.wizard.form import Form
from liftlab.widgets.wizard.id_detection import find_repeated_rows
from liftlab.widgets.wizard.id_step import ask_for_id_column
from liftlab.widgets.wizard.loaded_file import LoadedFile
from liftlab.widgets.wizard.missing_values import drop_incomplete_rows
from liftlab.widgets.wizard.model_step import ask_for_as_of
from liftlab.widgets.wizard.orders_step import ask_to_aggregate_orders
from liftlab.widgets.wizard.placeholder_values import Placeholder, retry_without_placeholders
from liftlab.widgets.wizard.scorer import Scorer
from liftlab.widgets.wizard.training_data import TrainingData


@dataclass(frozen=True, eq=False)
class Prospects:
    """Compared by identity, so that it is a cheap dependency for `Form.memoize`."""

    file: LoadedFile
    rows: pd.DataFrame  # with the column names of the training data
    id_column: str | None
    code_lines: list[str]  # assign `rows` to the variable `prospects`
    notes: list[str]  # for the report
    score_column: str = ""  # set by the last stage of `ask_for_prospects`


def ask_for_prospects(
    form: Form, training_data: TrainingData, ranking: Ranking
) -> Prospects | None:
    """Return the scored prospects, or None until the user picks a file."""
    file = ask_for_file(form, "prospects", training_data.file.read_options.get("kinds"))
    if file is None:
        return None
    file = ask_to_aggregate_orders(form, file)
    scorer = ranking.scorer
    ranking_columns = [*ranking.required_columns, *(scorer.predictors if scorer else [])]
    file_columns = _ask_for_column_mapping(form, file, ranking_columns)
    renames = {old: new for new, old in file_columns.items() if old != new}
    id_column = ask_for_id_column(form, file, list(file_columns.values()), renames)
    unscored = _clean_rows(form, file, renames, ranking.required_columns, id_column)
    as_of = ask_for_as_of(form, file) if scorer and scorer.needs_as_of else None

    def attach_scores(placeholders: Sequence[Placeholder]) -> Prospects:
        if scorer:
            return _add_model_scores(_mask_placeholders(unscored, placeholders), scorer, as_of)
        if ranking.grade_order:
            ranks = ranking.grade_order.compute_ranks(unscored.rows)
            return _add_score_column(unscored, ranks, ranking.grade_order.format_ranks("prospects"))
        (score_column,) = ranking.required_columns
        training_type = training_data.file.parsed.kinds[score_column]
        if file.parsed.kinds[file_columns[score_column]] != training_type:
            raise InputError(
                f"“{score_column}” is read as a {training_type} in the past mailing, and here it "
                "is not. See the notes above, or correct the column."
            )
        return replace(unscored, score_column=score_column)

    prospects = retry_without_placeholders(
        form,
        file,
        (file, renames, ranking, id_column, as_of),
        attach_scores,
        ranking.required_columns,
    )
    summary = f"The plan is for these {format_quantity(len(prospects.rows), 'prospect')}."
    form.add_text("prospects", " ".join([summary, *prospects.notes]))
    return prospects


def _ask_for_column_mapping(
    form: Form, file: LoadedFile, training_columns: list[str]
) -> dict[str, str]:
    """Map each of `training_columns` to the name of the same column in `file`."""
    mapping = {name: name for name in training_columns if name in file.parsed.kinds}
    for name in training_columns:
        if name in mapping:
            continue
        unmapped_columns = [other for other in file.parsed.kinds if other not in mapping.values()]
        mapping[name] = form.require_choice(
            file.make_key(f"name of {name}"),
            f"{name} is called",
            unmapped_columns,
            f"There is no column {name!r}. Say what it is called here, or open another file.",
        )
    return mapping


def _clean_rows(
    form: Form,
    file: LoadedFile,
    renames: dict[str, str],
    required_columns: list[str],
    id_column: str | None,
) -> Prospects:
    """Rename columns and normalize ids, then drop incomplete and repeated rows on confirmation."""
    code_lines = [f"prospects = {file.format_read_call()}"]
    notes = file.describe_guest_exclusions()

    def prepare_rows() -> pd.DataFrame:
        rows = file.parsed.table.rename(columns=renames)
        return rows.assign(**{id_column: normalize_ids(rows[id_column])}) if id_column else rows

    dependencies = (file, renames, id_column)
    prepared_rows = form.memoize("prepared prospects", dependencies, prepare_rows)
    if renames:
        code_lines.append(f"prospects = {format_call('prospects.rename', columns=renames)}")

    if id_column:
        id_code = format_column("prospects", id_column)
        code_lines.append(f"{id_code} = {format_call('ll.normalize_ids', id_code)}")
        required_columns = list(dict.fromkeys([*required_columns, id_column]))
    complete_rows = drop_incomplete_rows(form, file, prepared_rows, required_columns, dependencies)
    incomplete_count = len(prepared_rows) - len(complete_rows)
    if incomplete_count:
        code_lines.append(f"prospects = {format_call('prospects.dropna', subset=required_columns)}")
        notes.append(f"Prospects left out for a blank: {incomplete_count:,}.")

    unique_rows, duplicate_index = form.memoize(
        "unique prospects",
        (dependencies, required_columns),
        lambda: _drop_duplicate_ids(complete_rows, id_column),
    )
    if len(duplicate_index):
        form.require_choice(
            file.make_key(f"duplicates of {id_column}"),
            "Repeated ids",
            {"Keep each customer's first row": True},
            f"“{id_column}” repeats an earlier customer in {file.describe_rows(duplicate_index)}, "
            "so they could be mailed twice. Keep the first row of each, or mend the file and open "
            "it again.",
        )
        code_lines.append(f"prospects = {format_call('prospects.drop_duplicates', id_column)}")
        notes.append(f"Rows left out for repeating a prospect: {len(duplicate_index):,}.")
    return Prospects(file, unique_rows, id_column, code_lines, notes)


def _drop_duplicate_ids(rows: pd.DataFrame, id_column: str | None) -> tuple[pd.DataFrame, pd.Index]:
    """Return the first row for each id, and the index of the dropped rows."""
    if id_column is None:
        return rows, pd.Index([])
    duplicate_index = find_repeated_rows(rows[id_column])
    unique_rows = rows.drop(duplicate_index) if len(duplicate_index) else rows  # avoids a copy
    return unique_rows, duplicate_index


def _mask_placeholders(prospects: Prospects, placeholders: Sequence[Placeholder]) -> Prospects:
    for placeholder in placeholders:
        prospects = replace(
            prospects,
            rows=placeholder.mask_rows(prospects.rows),
            code_lines=[*prospects.code_lines, placeholder.format_masking("prospects")],
            notes=[*prospects.notes, placeholder.format_note(prospects.file)],
        )
    return prospects


def _add_model_scores(prospects: Prospects, scorer: Scorer, as_of: str | None) -> Prospects:
    """Add the model's scores. Its warnings become notes."""
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        scores = scorer.score_prospects(prospects.rows, as_of)
    warning_texts = [str(warning.message) for warning in caught or ()]
    scored = _add_score_column(prospects, scores, scorer.format_prospect_scoring(as_of))
    return replace(scored, notes=[*prospects.notes, *warning_texts])


def _add_score_column(prospects: Prospects, scores: pd.Series, scores_code: str) -> Prospects:
    """Add `scores` under an unused column name."""
    score_column = "score"
    while score_column in prospects.rows or score_column in prospects.file.parsed.kinds:
        score_column = f"new_{score_column}"
    code_line = f"{format_column('prospects', score_column)} = {scores_code}"
    return replace(
        prospects,
        rows=prospects.rows.assign(**{score_column: scores}),
        score_column=score_column,
        code_lines=[*prospects.code_lines, code_line],
    )
