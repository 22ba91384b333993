"""The response model: each customer's probability of buying."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, get_args

import numpy as np
import pandas as pd

from liftlab.calc.models.dates import DateLike, parse_as_of
from liftlab.calc.models.estimators import MIN_ROWS_FOR_TREES, fit_classifier
from liftlab.calc.models.feature_data import FeatureData
from liftlab.calc.models.feature_encoder import FeatureEncoder
from liftlab.calc.models.features import Feature
from liftlab.calc.models.in_sample import record_training_scores
from liftlab.calc.models.interpretation import compute_odds_ratios, compute_permutation_importance
from liftlab.calc.models.table_checks import check_predictor_names
from liftlab.calc.models.training import (
    FOLD_COUNT,
    PredictFunction,
    TrainingSet,
    predict_out_of_fold,
)
from liftlab.formats import format_quantity
from liftlab.validation import arguments, columns, outcomes
from liftlab.validation.columns import BoolArray, FloatArray
from liftlab.validation.errors import InputError

ScoringMethod = Literal["logistic", "trees"]

# Matrix products can differ in the last digit between equal rows. Rounding keeps those rows tied.
_PROBABILITY_DECIMALS = 12


@dataclass(frozen=True, eq=False)
class ScoringModel:
    """A model of each customer's probability of buying: logistic regression or boosted trees.

    Build one with `ScoringModel.from_frame`.

    Attributes
    ----------
    method : {"logistic", "trees"}
        The kind of model.
    simulated : bool
        Whether the training data is marked as simulated.

    Examples
    --------
    >>> import pandas as pd
    >>> past = pd.DataFrame(dict(member=[1, 1, 0, 0, 0, 0] * 9, buyer=[1, 0, 1, 0, 0, 0] * 9))
    >>> model = ll.ScoringModel.from_frame(past, "buyer", ["member"])
    >>> model
    ScoringModel(logistic, 1 predictor)
    """

    method: ScoringMethod
    _features: Sequence[Feature]
    _encoder: FeatureEncoder
    _classifier: Any
    simulated: bool = False

    @classmethod
    def from_frame(
        cls,
        customers: pd.DataFrame,
        outcome: str,
        predictors: Sequence[str],
        *,
        method: ScoringMethod = "logistic",
        positive: object = None,
        as_of: DateLike | None = None,
    ) -> Self:
        """Fit a model of who buys on a past mailing.

        Parameters
        ----------
        customers : DataFrame
            Past customers, one in each row, with at least 5 buyers and 5 non-buyers.
        outcome : str
            The name of the column that says who bought.
        predictors : list of str
            The columns to predict from: numbers, dates or text. Missing values are allowed.
        method : {"logistic", "trees"}, default "logistic"
            Logistic regression or boosted trees.
        positive : label, optional
            The label that means bought, if it is not 1, True or "yes".
        as_of : str or date, optional
            The day that the table describes, such as "2025-03-31". Dates count back from it.

        Returns
        -------
        ScoringModel
            The fitted model. Evaluate its `.score(customers)` on customers it was not fitted on.

        Examples
        --------
        >>> import pandas as pd
        >>> past = pd.DataFrame(dict(member=[1, 1, 0, 0, 0, 0] * 9, buyer=[1, 0, 1, 0, 0, 0] * 9))
        >>> model = ll.ScoringModel.from_frame(past, "buyer", ["member"])
        >>> model.score(past).head(3).round(2).tolist()  # 1 member in 2 bought, and 1 other in 4
        [0.5, 0.5, 0.25]
        """
        training_set = _build_training_set(customers, outcome, predictors, method, positive, as_of)
        model = cls._from_data(training_set.data, training_set.target, method)
        record_training_scores("probability", training_set, model._predict)
        return replace(model, simulated=columns.is_simulated(customers))

    @classmethod
    def _from_data(cls, data: FeatureData, bought: BoolArray, method: ScoringMethod) -> Self:
        encoder = FeatureEncoder.fit(data)
        return cls(method, data.features, encoder, fit_classifier(method, encoder, data, bought))

    def score(self, customers: pd.DataFrame, *, as_of: DateLike | None = None) -> pd.Series:
        """Predict each customer's probability of buying.

        Labels, missing values or dates that are unlike those in the training data raise an
        error that says what to do.

        Parameters
        ----------
        customers : DataFrame
            A table with the model's predictors. It needs no outcome.
        as_of : str or date, optional
            The day that this table describes, such as "2025-03-31". It is needed when the dates
            are from another period than the training data. Give `from_frame` its own too.

        Returns
        -------
        Series
            Probabilities from 0 to 1, in the order of the rows.

        Examples
        --------
        >>> import pandas as pd
        >>> past = pd.DataFrame(dict(member=[1, 1, 0, 0, 0, 0] * 9, buyer=[1, 0, 1, 0, 0, 0] * 9))
        >>> model = ll.ScoringModel.from_frame(past, "buyer", ["member"])
        >>> model.score(pd.DataFrame({"member": [0, 1]})).round(2).tolist()
        [0.25, 0.5]
        """
        data = FeatureData.from_scoring_frame(customers, self._features, parse_as_of(as_of))
        return pd.Series(self._predict(data), index=customers.index, name="score")

    def _predict(self, data: FeatureData) -> FloatArray:
        blocks = self._encoder.iter_blocks(data)
        probabilities = [self._classifier.predict_proba(block)[:, 1] for block in blocks]
        return np.concatenate(probabilities).round(_PROBABILITY_DECIMALS)

    def table(self, level: float = 0.95) -> pd.DataFrame:
        """List a logistic regression's odds ratios, each with the other predictors held equal.

        A ratio of 2 doubles the odds of buying, 1 leaves them, and 0.5 halves them. It is for one
        more of a number's own unit, or for a label against the most frequent label, the baseline.

        Parameters
        ----------
        level : float, default 0.95
            The confidence level of the intervals.

        Returns
        -------
        DataFrame
            A row for each predictor or label: `odds_ratio`, `low`, `high` and `compared_with`.
            A ratio is blank if its predictor is constant, or can be computed from the others, as
            a total can from its parts. Leave one of those out. Where everyone with a label bought,
            `high` is infinite, and where no one did, `low` is 0.

        Examples
        --------
        >>> import pandas as pd
        >>> past = pd.DataFrame(dict(member=[1, 1, 0, 0, 0, 0] * 9, buyer=[1, 0, 1, 0, 0, 0] * 9))
        >>> model = ll.ScoringModel.from_frame(past, "buyer", ["member"])
        >>> model.table()["odds_ratio"].round(2).to_dict()  # odds of 1 to 1, against 1 to 3
        {'member': 3.0}
        """
        if self.method == "trees":
            raise InputError(
                "Trees have no odds ratios, since they give a predictor no single coefficient.",
                hint='See which predictors matter with model.importance(holdout, "buyer").',
            )
        table = compute_odds_ratios(self._classifier, self._encoder, self._features, level)
        return columns.mark_simulated(table, self.simulated)

    def importance(
        self,
        holdout: pd.DataFrame,
        outcome: str,
        *,
        positive: object = None,
        as_of: DateLike | None = None,
    ) -> pd.DataFrame:
        """Measure each predictor's permutation importance: the AUC lost when it is shuffled.

        Parameters
        ----------
        holdout : DataFrame
            Past customers that the model was not fitted on.
        outcome : str
            The name of the column that says who bought.
        positive : label, optional
            The label that means bought, if it is not 1, True or "yes".
        as_of : str or date, optional
            The day that this table describes, as for `.score`.

        Returns
        -------
        DataFrame
            Each predictor's `importance`, the largest first, averaged over five shuffles. Near 0,
            or below it, the predictor does not help. Draw it with `ll.charts.importance`.

        Examples
        --------
        >>> import pandas as pd
        >>> past = pd.DataFrame(dict(member=[1, 1, 0, 0, 0, 0] * 9, buyer=[1, 0, 1, 0, 0, 0] * 9))
        >>> model = ll.ScoringModel.from_frame(past, "buyer", ["member"])
        >>> model.importance(past, "buyer").index.tolist()
        ['member']
        """
        data = FeatureData.from_scoring_frame(holdout, self._features, parse_as_of(as_of))
        columns.require_columns(holdout.columns, outcome)
        bought = outcomes.to_positive_mask(holdout[outcome], positive)
        table = compute_permutation_importance(self._predict, data, bought)
        return columns.mark_simulated(table, self.simulated or columns.is_simulated(holdout))

    @property
    def estimator(self) -> Any:
        """A copy of the model as a scikit-learn pipeline, which takes a table of customers.

        Its first step's `get_feature_names_out()` names the columns that its last step receives.
        A logistic coefficient is the change in log odds for one more of the predictor's own
        unit, or for a label against the most frequent label, whose coefficient is 0.
        Refitting it, or a clone of it, keeps the encoding of the predictors.
        """
        from liftlab.calc.models.sklearn_pipeline import build_pipeline

        return build_pipeline(self._features, self._encoder, self._classifier)

    def __repr__(self) -> str:
        return f"ScoringModel({self.method}, {format_quantity(len(self._features), 'predictor')})"


def cross_validated_scores(
    customers: pd.DataFrame,
    outcome: str,
    predictors: Sequence[str],
    *,
    method: ScoringMethod = "logistic",
    positive: object = None,
    as_of: DateLike | None = None,
    progress: Callable[[float], object] | None = None,
) -> pd.Series:
    """Score each past customer with a model that was not fitted on them.

    The customers are split into five folds. Each is scored by a model of the other four.

    Parameters
    ----------
    customers : DataFrame
        Past customers, one in each row.
    outcome : str
        The name of the column that says who bought.
    predictors : list of str
        The columns to predict from: numbers, dates or text. Missing values are allowed.
    method : {"logistic", "trees"}, default "logistic"
        Logistic regression or boosted trees.
    positive : label, optional
        The label that means bought, if it is not 1, True or "yes".
    as_of : str or date, optional
        The day that the table describes, such as "2025-03-31". Dates count back from it.
    progress : function, optional
        Called after each fold with the fraction completed.

    Returns
    -------
    Series
        Probabilities from 0 to 1, in the order of the rows.

    Examples
    --------
    >>> import pandas as pd
    >>> past = pd.DataFrame(dict(member=[1, 1, 0, 0, 0, 0] * 9, buyer=[1, 0, 1, 0, 0, 0] * 9))
    >>> scores = ll.cross_validated_scores(past, "buyer", ["member"])
    >>> round(float(scores.mean()), 2)  # 1 customer in 3 bought
    0.33
    """
    training_set = _build_training_set(customers, outcome, predictors, method, positive, as_of)

    def fit(data: FeatureData, bought: BoolArray) -> PredictFunction:
        return ScoringModel._from_data(data, bought, method)._predict

    probabilities = predict_out_of_fold(training_set, fit, progress)
    return pd.Series(probabilities, index=customers.index, name="score")


def _build_training_set(
    customers: pd.DataFrame,
    outcome: str,
    predictors: Iterable[str],
    method: ScoringMethod,
    positive: object,
    as_of: DateLike | None,
) -> TrainingSet:
    """Validate the arguments. The target is True for buyers."""
    predictor_names = check_predictor_names(customers, outcome, predictors)
    arguments.check_choice(method, "method", get_args(ScoringMethod))
    data = FeatureData.from_training_frame(customers, predictor_names, parse_as_of(as_of))
    bought = outcomes.to_positive_mask(customers[outcome], positive)
    buyer_count = int(bought.sum())
    non_buyer_count = len(bought) - buyer_count
    if min(buyer_count, non_buyer_count) < FOLD_COUNT:
        raise InputError(
            f"A model needs at least {FOLD_COUNT} buyers and {FOLD_COUNT} non-buyers, but "
            f"{outcome!r} has {buyer_count:,} and {non_buyer_count:,}."
        )
    if method == "trees" and len(bought) < MIN_ROWS_FOR_TREES:
        raise InputError(
            f"Trees need at least {MIN_ROWS_FOR_TREES} rows, but the table has {len(bought)}. "
            "Use logistic regression."
        )
    return TrainingSet.from_unsorted(data, bought)
