"""The amount model: each customer's expected spend, given that they buy."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self, get_args

import numpy as np
import pandas as pd

from liftlab.calc.models.dates import DateLike, parse_as_of
from liftlab.calc.models.estimators import MIN_ROWS_FOR_TREES, RegressionMethod, fit_regressor
from liftlab.calc.models.feature_data import FeatureData
from liftlab.calc.models.feature_encoder import FeatureEncoder
from liftlab.calc.models.features import Feature
from liftlab.calc.models.in_sample import record_training_scores
from liftlab.calc.models.table_checks import check_predictor_names
from liftlab.calc.models.training import PredictFunction, TrainingSet, is_buyer, predict_out_of_fold
from liftlab.formats import format_quantity
from liftlab.validation import arguments, columns
from liftlab.validation.columns import FloatArray
from liftlab.validation.errors import InputError

_MIN_BUYERS = 10
_MAX_ZERO_SHARE = 0.05  # a few buyers may have been refunded in full
# Matrix products can differ in the last digit between equal rows. Rounding keeps those rows tied.
_AMOUNT_DECIMALS = 6


@dataclass(frozen=True, eq=False)
class AmountModel:
    """A model of what a customer spends if they buy: linear regression or boosted trees.

    Build one with `AmountModel.from_frame`.

    Attributes
    ----------
    method : {"linear", "trees"}
        The kind of model.

    Examples
    --------
    >>> import pandas as pd
    >>> buyers = pd.DataFrame(dict(member=[1, 1, 0, 0] * 5, spent=[70, 90, 20, 40] * 5))
    >>> ll.AmountModel.from_frame(buyers, "spent", ["member"])
    AmountModel(linear, 1 predictor)
    """

    method: RegressionMethod
    _features: Sequence[Feature]
    _encoder: FeatureEncoder
    _regressor: Any
    _min_prediction: float

    @classmethod
    def from_frame(
        cls,
        buyers: pd.DataFrame,
        amount: str,
        predictors: Sequence[str],
        *,
        method: RegressionMethod = "linear",
        keep_zeros: bool = False,
        as_of: DateLike | None = None,
    ) -> Self:
        """Fit a model of what buyers spend.

        Parameters
        ----------
        buyers : DataFrame
            At least 10 past customers who bought, one in each row.
        amount : str
            The name of the column that says what each spent.
        predictors : list of str
            The columns to predict from: numbers, dates or text. Missing values are allowed.
        method : {"linear", "trees"}, default "linear"
            Linear regression or boosted trees.
        keep_zeros : bool, default False
            True accepts amounts of 0, however many. By default, more than 1 row in 20 is an
            error, since those are probably customers who did not buy.
        as_of : str or date, optional
            The day that the table describes, such as "2025-03-31". Dates count back from it.

        Returns
        -------
        AmountModel
            The fitted model. Its `.score(customers)` times the probability of buying is the
            expected spend.

        Examples
        --------
        >>> import pandas as pd
        >>> buyers = pd.DataFrame(dict(member=[1, 1, 0, 0] * 5, spent=[70, 90, 20, 40] * 5))
        >>> model = ll.AmountModel.from_frame(buyers, "spent", ["member"])
        >>> model.score(buyers).head(3).round(2).tolist()
        [80.0, 80.0, 30.0]
        """
        training_set = _build_training_set(buyers, amount, predictors, method, as_of)
        _check_buyers_only(training_set.target, amount, keep_zeros)
        _check_buyer_count(len(training_set.target), method)
        model = cls._from_data(training_set.data, training_set.target, method)
        record_training_scores("amount", training_set, model._predict)
        return model

    @classmethod
    def _from_data(cls, data: FeatureData, amounts: FloatArray, method: RegressionMethod) -> Self:
        encoder = FeatureEncoder.fit(data)
        regressor = fit_regressor(method, encoder, data, amounts)
        min_prediction = -np.inf if amounts.min() < 0 else 0.0
        return cls(method, data.features, encoder, regressor, min_prediction)

    def score(self, customers: pd.DataFrame, *, as_of: DateLike | None = None) -> pd.Series:
        """Predict what each customer would spend if they bought.

        Parameters
        ----------
        customers : DataFrame
            A table with the model's predictors, of buyers and non-buyers alike.
        as_of : str or date, optional
            The day that this table describes, such as "2025-03-31". It is needed when the dates
            are from another period than the training data. Give `from_frame` its own too.

        Returns
        -------
        Series
            Amounts, in the order of the rows. None is below 0, unless a training amount was.

        Examples
        --------
        >>> import pandas as pd
        >>> buyers = pd.DataFrame(dict(member=[1, 1, 0, 0] * 5, spent=[70, 90, 20, 40] * 5))
        >>> model = ll.AmountModel.from_frame(buyers, "spent", ["member"])
        >>> model.score(pd.DataFrame({"member": [0, 1]})).round(2).tolist()
        [30.0, 80.0]
        """
        data = FeatureData.from_scoring_frame(customers, self._features, parse_as_of(as_of))
        return pd.Series(self._predict(data), index=customers.index, name="amount")

    def _predict(self, data: FeatureData) -> FloatArray:
        blocks = self._encoder.iter_blocks(data)
        amounts = np.concatenate([self._regressor.predict(block) for block in blocks])
        return np.maximum(amounts, self._min_prediction).round(_AMOUNT_DECIMALS)

    def __repr__(self) -> str:
        return f"AmountModel({self.method}, {format_quantity(len(self._features), 'predictor')})"


def cross_validated_amounts(
    customers: pd.DataFrame,
    amount: str,
    predictors: Sequence[str],
    *,
    method: RegressionMethod = "linear",
    as_of: DateLike | None = None,
) -> pd.Series:
    """Predict each past customer's spend if they bought, with a model not fitted on them.

    The customers are split into five folds. Each is scored by a model of the other four's buyers.

    Parameters
    ----------
    customers : DataFrame
        Past customers, buyers and non-buyers alike.
    amount : str
        The name of the column that says what each spent. 0 or a blank means did not buy.
    predictors : list of str
        The columns to predict from: numbers, dates or text. Missing values are allowed.
    method : {"linear", "trees"}, default "linear"
        Linear regression or boosted trees.
    as_of : str or date, optional
        The day that the table describes, such as "2025-03-31". Dates count back from it.

    Returns
    -------
    Series
        Amounts, in the order of the rows. Multiply them by `ll.cross_validated_scores` for an
        out-of-sample ranking by expected spend.

    Examples
    --------
    >>> import pandas as pd
    >>> past = pd.DataFrame(dict(member=[1, 1, 0, 0] * 9, spent=[80, 0, 30, 0] * 9))
    >>> ll.cross_validated_amounts(past, "spent", ["member"]).head(4).round(2).tolist()
    [80.0, 80.0, 30.0, 30.0]
    """
    training_set = _build_training_set(customers, amount, predictors, method, as_of)
    _check_buyer_count(int(is_buyer(training_set.target).sum()), method)

    def fit_on_buyers(data: FeatureData, amounts: FloatArray) -> PredictFunction:
        bought = is_buyer(amounts)
        return AmountModel._from_data(data[bought], amounts[bought], method)._predict

    predictions = predict_out_of_fold(training_set, fit_on_buyers)
    return pd.Series(predictions, index=customers.index, name="amount")


def _build_training_set(
    customers: pd.DataFrame,
    amount: str,
    predictors: Iterable[str],
    method: RegressionMethod,
    as_of: DateLike | None,
) -> TrainingSet:
    """Validate the arguments. The target is the amount, with NaN for missing values."""
    predictor_names = check_predictor_names(customers, amount, predictors)
    arguments.check_choice(method, "method", get_args(RegressionMethod))
    data = FeatureData.from_training_frame(customers, predictor_names, parse_as_of(as_of))
    column = customers[amount]
    is_present = column.notna().to_numpy()
    amounts = np.full(len(column), np.nan)
    if is_present.any():
        amounts[is_present] = columns.to_amount_array(
            column[is_present], "amount", allow_negative=True
        )
    return TrainingSet.from_unsorted(data, amounts)


def _check_buyers_only(amounts: FloatArray, column_name: str, keep_zeros: bool) -> None:
    missing_count = int(np.isnan(amounts).sum())
    zero_count = int(np.sum(amounts == 0))
    if missing_count:
        problem = f"blank in {missing_count:,}"
        fix_for_buyers = "fill in what they spent"
    elif not keep_zeros and zero_count > max(1, _MAX_ZERO_SHARE * len(amounts)):
        problem = f"0 in {zero_count:,}"
        fix_for_buyers = "add keep_zeros=True"
    else:
        return
    raise InputError(
        f"{column_name!r} is {problem} of {format_quantity(len(amounts), 'row')}. "
        "Are those customers who did not buy? An amount model is fitted on buyers only.",
        error_code="buyers",
        hint=f"If so, give it customers[customers[{column_name!r}] > 0]. "
        f"If they did buy, {fix_for_buyers}.",
    )


def _check_buyer_count(buyer_count: int, method: RegressionMethod) -> None:
    if buyer_count < _MIN_BUYERS:
        raise InputError(
            f"An amount model needs at least {_MIN_BUYERS} buyers, but the table has {buyer_count}."
        )
    if method == "trees" and buyer_count < MIN_ROWS_FOR_TREES:
        raise InputError(
            f"Trees need at least {MIN_ROWS_FOR_TREES} buyers, but the table has {buyer_count}.",
            hint='Use method="linear".',
        )
