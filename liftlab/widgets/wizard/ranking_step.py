"""Choose the ranking: a score column of the file, or a fitted model."""

from typing import NamedTuple

from liftlab.validation.arguments import ScoreDirection
from liftlab.widgets.compare_chart import compare
from liftlab.widgets.components import WARNING_SIGN
from liftlab.widgets.wizard.code_generation import format_column
from liftlab.widgets.wizard.evaluation import BuyerMargin, Ranking, evaluate_scores
from liftlab.widgets.wizard.form import Form, InputRequired
from liftlab.widgets.wizard.grades import GradeOrder, ask_for_grade_order, find_grade_columns
from liftlab.widgets.wizard.leakage import find_leak_reasons, format_leak_warnings
from liftlab.widgets.wizard.loaded_file import LoadedFile
from liftlab.widgets.wizard.missing_values import (
    drop_buyers_without_value,
    drop_incomplete_training_rows,
)
from liftlab.widgets.wizard.model_step import ask_for_model_ranking
from liftlab.widgets.wizard.training_data import TrainingData

_USE_COLUMNS = "Use scores that are in the file"
_FIT_MODEL = "Fit a score from predictors"
_SCORE_LABELS = ("Score", "Second score", "Third score")
_DIRECTIONS_BY_CAPTION = {"High is best": "high", "Low is best": "low"}


class _ScoreSelection(NamedTuple):
    column: str
    best: ScoreDirection
    grade_order: GradeOrder | None = None  # converts labels to ranks, so `best` is "low"

    @property
    def name(self) -> str:
        if self.grade_order:
            return f"{self.column} ({', '.join(self.grade_order.grades)})"
        return self.column if self.best == "high" else f"{self.column} (low first)"


def ask_for_ranking(form: Form, training_data: TrainingData) -> Ranking:
    margin = _ask_for_margin(form, training_data)
    if margin.column:
        training_data = drop_buyers_without_value(form, training_data, margin.column)
    mode = form.ask_choice("ranking mode", "Ranking", [_USE_COLUMNS, _FIT_MODEL], _USE_COLUMNS)
    if mode == _FIT_MODEL:
        ranking = ask_for_model_ranking(form, training_data, margin)
    else:
        ranking = _ask_for_column_ranking(form, training_data, margin)
    notes = [note for note in ranking.notes if note not in ranking.leak_warnings]
    form.add_text("ranking notes", " ".join(notes))
    warning_text = " ".join(ranking.leak_warnings)
    form.add_text("leak warnings", warning_text, WARNING_SIGN if warning_text else "")
    return ranking


def _ask_for_margin(form: Form, training_data: TrainingData) -> BuyerMargin:
    numeric_columns = training_data.list_columns("number")
    column = form.ask_choice(
        training_data.file.make_key("margin column"), "Each buyer's margin", numeric_columns
    )
    if column is None:
        return BuyerMargin(None)
    share_key = training_data.make_key(f"margin share of {column}")
    share_box = form.add_number_box(share_key, "Of which you keep", 1, maximum=1, percent=True)
    return BuyerMargin(column, share_box.value)


def _ask_for_column_ranking(
    form: Form, training_data: TrainingData, margin: BuyerMargin
) -> Ranking:
    feature_columns = training_data.list_feature_columns("number", "date")
    grades_by_column = form.memoize(
        "grade columns", training_data, lambda: find_grade_columns(training_data)
    )
    candidates = [name for name in [*feature_columns, *grades_by_column] if name != margin.column]
    selections = _ask_for_score_columns(form, training_data.file, candidates, grades_by_column)
    score_columns = list(dict.fromkeys(selection.column for selection in selections))
    leak_reasons = find_leak_reasons(form, training_data, "scores", score_columns)
    training_data = drop_incomplete_training_rows(form, training_data, score_columns)

    def build_rankings() -> dict[str, Ranking]:
        return {
            selection.name: _build_ranking(training_data, margin, selection, leak_reasons)
            for selection in selections
        }

    rankings = form.memoize("column rankings", (training_data, margin, selections), build_rankings)
    names = list(rankings)
    if len(names) == 1:
        return rankings[names[0]]
    curves = {name: ranking.curve for name, ranking in rankings.items()}
    form.add_chart("comparison", curves, lambda: compare(curves), {"depth": "depth"})
    selection_key = training_data.file.make_key("selected ranking")
    selected_name = form.ask_choice(selection_key, "Plan with", names, names[0])
    return rankings[selected_name]


def _ask_for_score_columns(
    form: Form, file: LoadedFile, candidates: list[str], grades_by_column: dict[str, list[str]]
) -> list[_ScoreSelection]:
    """Return each selected column, with the end of it that holds the best customers."""
    selections = []
    for label in _SCORE_LABELS:
        column = form.ask_choice(file.make_key(label), label, candidates)
        if column is None:
            break
        key = file.make_key(f"{label} {column}")
        if column in grades_by_column:
            grade_order = ask_for_grade_order(form, key, label, column, grades_by_column[column])
            selections.append(_ScoreSelection(column, "low", grade_order))
            continue
        best = form.require_choice(
            key,
            f"{label}: order",
            _DIRECTIONS_BY_CAPTION,
            f"Say which end of “{column}” holds the best customers.",
        )
        selections.append(_ScoreSelection(column, best))
    if not selections:
        raise InputRequired("Choose a score, or have one fitted from predictors.")
    return selections


def _build_ranking(
    training_data: TrainingData,
    margin: BuyerMargin,
    selection: _ScoreSelection,
    leak_reasons: dict[str, str],
) -> Ranking:
    column, best, grade_order = selection
    if grade_order:
        scores = grade_order.compute_ranks(training_data.rows)
        scores_code = grade_order.format_ranks("past")
        order_text = f"in the order {', '.join(grade_order.grades)}"
    else:
        scores = training_data.rows[column]
        scores_code = format_column("past", column)
        order_text = f"{best} first"
    curve_result = evaluate_scores(training_data, margin, scores, scores_code, best)
    leak_warnings = format_leak_warnings([column], leak_reasons)
    return Ranking(
        curve_result.curve,
        best,
        required_columns=[column],
        code_lines=[*training_data.code_lines, *curve_result.code_lines],
        notes=[
            *leak_warnings,
            *training_data.notes,
            *curve_result.notes,
            f"Customers are ranked by “{column}”, {order_text}.",
        ],
        leak_warnings=leak_warnings,
        grade_order=grade_order,
    )
