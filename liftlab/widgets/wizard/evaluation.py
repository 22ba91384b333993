"""Evaluate a ranking on the training data: its gain curve, with its code and report notes."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from liftlab.calc.curves.gain import GainCurve
from liftlab.formats import format_share
from liftlab.validation.arguments import ScoreDirection
from liftlab.widgets.wizard.code_generation import Expression, format_call, format_column
from liftlab.widgets.wizard.grades import GradeOrder
from liftlab.widgets.wizard.scorer import Scorer
from liftlab.widgets.wizard.training_data import TrainingData


class BuyerMargin(NamedTuple):
    """Each buyer's margin is `share` times their value in `column`, which may hold revenue."""

    column: str | None
    share: float = 1


class CurveResult(NamedTuple):
    curve: GainCurve
    code_lines: list[str]  # assign `curve` to the variable `curve`
    notes: list[str]


@dataclass(frozen=True, eq=False)
class Ranking:
    """An order of customers: by a fitted `scorer`, or else by one column of the file."""

    curve: GainCurve
    best: ScoreDirection
    # No prospect may have a missing value in these. With no `scorer`, the only one is the score.
    required_columns: list[str]
    code_lines: list[str]
    notes: list[str]
    leak_warnings: list[str]  # the `notes` that the page displays as warnings
    scorer: Scorer | None = None
    grade_order: GradeOrder | None = None  # set if the score column holds labels


def evaluate_scores(
    training_data: TrainingData,
    margin: BuyerMargin,
    scores: pd.Series,
    scores_code: Expression,
    best: ScoreDirection,
) -> CurveResult:
    """Build the gain curve of `scores`, corrected for oversampling if there is a true rate."""
    values = None
    values_code = None
    notes = []
    if margin.column:
        values = training_data.rows[margin.column] * margin.share
        values_code = format_column("past", margin.column)
        if margin.share != 1:
            values_code = Expression(f"{values_code} * {margin.share!r}")
            notes.append(f"A buyer earns {format_share(margin.share)} of their “{margin.column}”.")

    bought = training_data.rows[training_data.outcome_column]
    bought_code = format_column("past", training_data.outcome_column)
    curve = GainCurve.from_scores(bought, scores, best=best, value=values)
    curve_code = format_call(
        "ll.GainCurve.from_scores", bought_code, scores_code, best=best, value=values_code
    )
    code_lines = [f"curve = {curve_code}"]

    true_rate = training_data.true_rate
    if true_rate is not None:
        curve = curve.correct_oversampling(true_rate)
        code_lines.append(f"curve = {format_call('curve.correct_oversampling', true_rate)}")
    return CurveResult(curve, code_lines, notes)
