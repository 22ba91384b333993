"""Fit a scoring model on the predictors that the user selects."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from liftlab.calc.models.dates import parse_as_of
from liftlab.calc.models.scoring import ScoringMethod, ScoringModel, cross_validated_scores
from liftlab.formats import format_list, format_quantity
from liftlab.widgets.components import WARNING_SIGN
from liftlab.widgets.controls.base import ControlState
from liftlab.widgets.wizard.code_generation import Expression, format_call
from liftlab.widgets.wizard.evaluation import BuyerMargin, Ranking, evaluate_scores
from liftlab.widgets.wizard.form import Form, InputRequired
from liftlab.widgets.wizard.id_detection import find_personal_columns
from liftlab.widgets.wizard.leakage import find_leak_reasons, format_leak_warnings
from liftlab.widgets.wizard.loaded_file import LoadedFile
from liftlab.widgets.wizard.missing_values import drop_incomplete_training_rows
from liftlab.widgets.wizard.placeholder_values import Placeholder, retry_without_placeholders
from liftlab.widgets.wizard.scorer import Scorer
from liftlab.widgets.wizard.training_data import TrainingData

_METHODS_BY_CAPTION = {"Logistic regression": "logistic", "Boosted trees": "trees"}
_CAPTIONS_BY_METHOD = {method: caption for caption, method in _METHODS_BY_CAPTION.items()}
_LEAK_CHOICES = {"Leave it out": False, "Use it: it was known before the mailing": True}
_MAX_LISTED_PREDICTORS = 25
_CONFIRMED_FIT_KEY = "confirmed fit"


class _ModelSettings(NamedTuple):
    predictors: list[str]
    method: ScoringMethod
    as_of: str | None


class _FitResult(NamedTuple):
    settings: _ModelSettings
    cross_validated_probabilities: pd.Series
    model: ScoringModel
    placeholders: Sequence[Placeholder]  # were masked before fitting


def ask_for_model_ranking(form: Form, training_data: TrainingData, margin: BuyerMargin) -> Ranking:
    feature_columns = training_data.list_feature_columns("number", "date", "label")
    leak_reasons = find_leak_reasons(form, training_data, "predictors", feature_columns)
    candidates = [name for name in feature_columns if name != margin.column]
    settings, amount_column = _ask_for_settings(form, training_data, candidates, leak_reasons)
    required_columns = [amount_column] if amount_column else []
    training_data = drop_incomplete_training_rows(form, training_data, required_columns)

    # The margin and the true rate are not among these, so changing them does not refit.
    fit_dependencies = (training_data.file, training_data.code_lines, settings)
    _require_fit_confirmation(form, fit_dependencies)
    fit_result = retry_without_placeholders(
        form,
        training_data.file,
        fit_dependencies,
        lambda placeholders: _fit_model(form, training_data, settings, placeholders),
        required_columns,
        "Fitting…",
    )
    return form.memoize(
        "model ranking",
        (fit_dependencies, training_data, margin, amount_column),
        lambda: _build_ranking(fit_result, training_data, margin, amount_column, leak_reasons),
    )


def ask_for_as_of(form: Form, file: LoadedFile) -> str:
    """Return the date that `file` describes, which its date columns are measured from."""
    as_of = form.ask_text(
        file.make_key("as of"), "The file describes", placeholder="a day, such as 2025-03-31"
    )
    if not as_of:
        raise InputRequired(
            f"Dates count back from the day that {file.source.name} describes. Type that day, "
            "with the year first, as in 2025-03-31."
        )
    parse_as_of(as_of)  # raises InputError for an invalid date
    return as_of


def _ask_for_settings(
    form: Form, training_data: TrainingData, candidates: list[str], leak_reasons: dict[str, str]
) -> tuple[_ModelSettings, str | None]:
    """Return the model's settings, and the column to multiply its probabilities by, if any."""
    file = training_data.file
    personal_columns = form.memoize(
        "personal columns",
        (file, candidates),
        lambda: find_personal_columns(file.parsed.table, candidates),
    )
    other_columns = [name for name in candidates if name not in personal_columns]
    safe_columns = [name for name in other_columns if name not in leak_reasons]
    suspect_columns = [name for name in other_columns if name in leak_reasons]
    checked_columns = form.ask_multiple_choice(
        training_data.make_key("predictors"), "Predictors", safe_columns
    )
    if personal_columns:
        checked_columns += form.ask_multiple_choice(
            training_data.make_key("personal predictors"),
            "Look like names or ids",
            personal_columns,
            checked=False,
        )
    is_approved: dict[str, bool | None] = {}  # None until the user decides
    for name in suspect_columns:
        form.add_text(("leak", name), leak_reasons[name], f"{WARNING_SIGN} “{name}”:")
        key = training_data.make_key(f"use {name}")
        is_approved[name] = form.ask_choice(key, name, _LEAK_CHOICES)

    method = form.ask_choice("method", "Model", _METHODS_BY_CAPTION, "logistic")
    amount_options = [
        name
        for name in training_data.list_columns("number")
        if name in safe_columns or name in checked_columns or is_approved.get(name)
    ]
    amount_column = form.ask_choice(
        file.make_key("amount column"), "Multiply the chance by", amount_options
    )

    undecided_columns = [name for name in suspect_columns if is_approved[name] is None]
    if undecided_columns:
        raise InputRequired(f"Before fitting, decide on {format_list(undecided_columns)}.")
    predictors = [name for name in candidates if name in checked_columns or is_approved.get(name)]
    has_date_predictor = any(name in predictors for name in training_data.list_columns("date"))
    as_of = ask_for_as_of(form, file) if has_date_predictor else None
    return _ModelSettings(predictors, method, as_of), amount_column


def _require_fit_confirmation(form: Form, fit_dependencies: object) -> None:
    """Stop the page until the Fit button has been clicked with the current `fit_dependencies`."""
    confirmation = ControlState(fit_dependencies)

    def confirm_fit() -> None:
        form.state[_CONFIRMED_FIT_KEY] = confirmation

    form.add_button("fit", "Fit the score", confirm_fit)
    if form.state.get(_CONFIRMED_FIT_KEY) != confirmation:
        raise InputRequired("Press “Fit the score” when your choices are made.")


def _fit_model(
    form: Form,
    training_data: TrainingData,
    settings: _ModelSettings,
    placeholders: Sequence[Placeholder],
) -> _FitResult:
    training_data = _mask_placeholders(training_data, placeholders)
    inputs = (training_data.rows, training_data.outcome_column, settings.predictors)
    probabilities = cross_validated_scores(
        *inputs,
        method=settings.method,
        as_of=settings.as_of,
        progress=lambda fraction: form.show_progress(f"Fitting… {fraction:.0%}"),
    )
    model = ScoringModel.from_frame(*inputs, method=settings.method, as_of=settings.as_of)
    return _FitResult(settings, probabilities, model, placeholders)


def _mask_placeholders(
    training_data: TrainingData, placeholders: Sequence[Placeholder]
) -> TrainingData:
    for placeholder in placeholders:
        training_data = training_data.replace_rows(
            placeholder.mask_rows(training_data.rows),
            placeholder.format_masking("past"),
            placeholder.format_note(training_data.file),
        )
    return training_data


def _build_ranking(
    fit_result: _FitResult,
    training_data: TrainingData,
    margin: BuyerMargin,
    amount_column: str | None,
    leak_reasons: dict[str, str],
) -> Ranking:
    settings = fit_result.settings
    training_data = _mask_placeholders(training_data, fit_result.placeholders)
    rows = training_data.rows
    scorer = Scorer(
        fit_result.model,
        settings.predictors,
        needs_as_of=settings.as_of is not None,
        sample_rate=float(rows[training_data.outcome_column].mean()),
        true_rate=training_data.true_rate,
        amount_column=amount_column,
    )
    scores = scorer.convert_probabilities(fit_result.cross_validated_probabilities, rows)
    scores_code = scorer.format_conversion(Expression("chance"), "past")
    curve_result = evaluate_scores(training_data, margin, scores, scores_code, "high")
    leak_warnings = format_leak_warnings(settings.predictors, leak_reasons)
    return Ranking(
        curve_result.curve,
        best="high",
        required_columns=[amount_column] if amount_column else [],
        code_lines=[
            *training_data.code_lines,
            *_build_code_lines(settings, training_data.outcome_column),
            *curve_result.code_lines,
        ],
        notes=[
            *leak_warnings,
            *training_data.notes,
            *curve_result.notes,
            *_build_notes(settings, rows, amount_column),
        ],
        leak_warnings=leak_warnings,
        scorer=scorer,
    )


def _build_code_lines(settings: _ModelSettings, outcome_column: str) -> list[str]:
    args = (Expression("past"), outcome_column, Expression("predictors"))
    kwargs = {"method": settings.method, "as_of": settings.as_of}
    return [
        f"predictors = {settings.predictors!r}",
        f"chance = {format_call('ll.cross_validated_scores', *args, **kwargs)}",
        f"model = {format_call('ll.ScoringModel.from_frame', *args, **kwargs)}",
    ]


def _build_notes(
    settings: _ModelSettings, rows: pd.DataFrame, amount_column: str | None
) -> list[str]:
    method_name = _CAPTIONS_BY_METHOD[settings.method].lower()
    description = f"{method_name} on {format_list(settings.predictors, _MAX_LISTED_PREDICTORS)}"
    if amount_column:
        description += f", times “{amount_column}”"
    notes = [f"Customers are ranked by {description}. The forecast is cross-validated."]
    incomplete_count = rows[settings.predictors].isna().any(axis=1).sum()
    if incomplete_count:
        notes.append(
            f"Blank predictors, in {format_quantity(incomplete_count, 'row')}, "
            "count as a sign of their own."
        )
    return notes
