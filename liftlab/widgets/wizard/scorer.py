"""Turn a fitted model's probabilities into the scores that rank customers."""

from dataclasses import dataclass

import pandas as pd

from liftlab.calc.curves.oversampling import correct_probabilities
from liftlab.calc.models.scoring import ScoringModel
from liftlab.widgets.wizard.code_generation import Expression, format_call, format_column


@dataclass(frozen=True, eq=False)
class Scorer:
    """A score is a probability, corrected to `true_rate` and times `amount_column` if they are set.

    Each `format_…` method returns the code that is equivalent to the method above it.
    """

    model: ScoringModel
    predictors: list[str]
    needs_as_of: bool  # whether a predictor is a date
    sample_rate: float
    true_rate: float | None
    amount_column: str | None

    def convert_probabilities(self, probabilities: pd.Series, customers: pd.DataFrame) -> pd.Series:
        scores = probabilities
        if self.true_rate:
            scores = correct_probabilities(
                scores, sample_rate=self.sample_rate, true_rate=self.true_rate
            )
        if self.amount_column:
            scores = scores * customers[self.amount_column]
        return scores

    def format_conversion(self, probabilities: Expression, customers_variable: str) -> Expression:
        code = probabilities
        if self.true_rate:
            code = format_call(
                "ll.correct_probabilities",
                code,
                sample_rate=self.sample_rate,
                true_rate=self.true_rate,
            )
        if self.amount_column:
            code = Expression(f"{code} * {format_column(customers_variable, self.amount_column)}")
        return code

    def score_prospects(self, prospects: pd.DataFrame, as_of: str | None) -> pd.Series:
        return self.convert_probabilities(self.model.score(prospects, as_of=as_of), prospects)

    def format_prospect_scoring(self, as_of: str | None) -> Expression:
        probabilities = format_call("model.score", Expression("prospects"), as_of=as_of)
        return self.format_conversion(probabilities, "prospects")
