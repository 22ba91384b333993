"""Each offer's effect on each customer, from a T-learner: one regressor for each arm."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self, get_args

import numpy as np
import pandas as pd

from liftlab.calc.curves.assignment import CONTROL_ARM
from liftlab.calc.curves.confounders import check_confounders
from liftlab.calc.models.dates import DateLike, parse_as_of
from liftlab.calc.models.estimators import MIN_ROWS_FOR_TREES, RegressionMethod, fit_regressor
from liftlab.calc.models.feature_data import FeatureData
from liftlab.calc.models.feature_encoder import FeatureEncoder
from liftlab.calc.models.features import Feature
from liftlab.calc.models.offers.checks import check_predictor_balance, check_strata_predictor
from liftlab.calc.models.offers.experiment import Costs, Experiment, parse_costs
from liftlab.calc.models.offers.overlap import RowHashes, check_disjoint_rows
from liftlab.calc.models.offers.policies import MONEY_DECIMALS, choose_best_policy
from liftlab.calc.models.offers.valuation import Valuation
from liftlab.calc.models.table_checks import check_predictor_names
from liftlab.formats import format_list, format_quantity
from liftlab.validation import arguments, columns
from liftlab.validation.columns import FloatArray
from liftlab.validation.errors import InputError


@dataclass(frozen=True, eq=False)
class OfferModel:
    """A model of what each offer adds to the money earned from each customer.

    Build one with `OfferModel.from_frame`.

    Attributes
    ----------
    method : {"linear", "trees"}
        The kind of model.

    Examples
    --------
    >>> trial = ll.datasets.offer_test()  # simulated
    >>> ll.OfferModel.from_frame(trial, "earned", ["orders"], offer="offer", control="no offer")
    OfferModel(linear, 2 offers, 1 predictor)
    """

    method: RegressionMethod
    _features: Sequence[Feature]
    _encoder: FeatureEncoder
    _regressors: Sequence[Any]  # one for each arm
    _arm_names: list[Hashable]
    _read_experiment: Callable[[pd.DataFrame], Experiment]
    _design_names: set[Hashable]  # the outcome, offer and strata columns
    _training_hashes: RowHashes

    @classmethod
    def from_frame(
        cls,
        customers: pd.DataFrame,
        outcome: str,
        predictors: Sequence[str],
        *,
        offer: str,
        control: Hashable,
        margin: float | None = None,
        method: RegressionMethod = "linear",
        positive: object = None,
        as_of: DateLike | None = None,
        strata: str | None = None,
    ) -> Self:
        """Fit, on a randomised test, what each customer earns with each offer and with none.

        Parameters
        ----------
        customers : DataFrame
            Customers in the test, one in each row. Keep a holdout back.
        outcome : str
            The name of the column of money earned, as for `OfferTest.from_frame`.
        predictors : list of str
            The columns to predict from, all known before the offer was made.
        offer : str
            The name of the column that says which offer each customer got.
        control : label
            The label in that column that means no offer.
        margin : float, optional
            What 1 of the outcome earns: 40 for $40 a sale, or 0.3 for 30% of money spent.
        method : {"linear", "trees"}, default "linear"
            Linear regression or boosted trees.
        positive : label, optional
            The label that means bought, if it is not 1, True or "yes".
        as_of : str or date, optional
            The day that the table describes, such as "2025-03-31". Dates count back from it.
        strata : str, optional
            The name of the column of segments, if each was given the offers at random in its own
            shares. It must be one of `predictors`. `.value` weights the holdout by it.

        Returns
        -------
        OfferModel
            The fitted model, with `.effects`, `.choose` and `.value`.

        Examples
        --------
        >>> trial = ll.datasets.offer_test()  # simulated
        >>> ll.OfferModel.from_frame(trial, "earned", ["orders"], offer="offer", control="no offer")
        OfferModel(linear, 2 offers, 1 predictor)
        """
        arguments.check_choice(method, "method", get_args(RegressionMethod))
        read_experiment = partial(
            Experiment.from_frame,
            outcome=outcome,
            offer=offer,
            control=control,
            margin=margin,
            positive=positive,
            strata=strata,
        )
        experiment = read_experiment(customers)
        predictor_names = check_predictor_names(customers, outcome, predictors)
        if offer in predictor_names:
            raise InputError(
                f"{offer!r} is the offer, so it cannot be a predictor too.",
                hint="Remove it from predictors.",
            )
        min_arm_size = np.bincount(experiment.arms).min()
        if method == "trees" and min_arm_size < MIN_ROWS_FOR_TREES:
            raise InputError(
                f"Trees need {MIN_ROWS_FOR_TREES} customers in each group, but the smallest has "
                f"{min_arm_size}.",
                hint='Use method="linear".',
            )
        data = FeatureData.from_training_frame(customers, predictor_names, parse_as_of(as_of))
        if strata is not None:
            check_strata_predictor(strata, data, experiment.assignment)
        check_predictor_balance(data, experiment.assignment)
        design_names: set[Hashable] = {outcome, offer, strata}
        check_confounders(customers, design_names, experiment.assignment, experiment.earnings)
        hashes = RowHashes.from_rows(customers, data, experiment)

        # Sorting by contents makes the fit independent of the input's row order.
        order = np.argsort(hashes.contents)
        data = data[order]
        arms, earnings = experiment.arms[order], experiment.earnings[order]
        encoder = FeatureEncoder.fit(data)
        regressors = [
            fit_regressor(method, encoder, data[arms == arm], earnings[arms == arm])
            for arm in range(len(experiment.arm_names))
        ]
        return cls(
            method=method,
            _features=data.features,
            _encoder=encoder,
            _regressors=regressors,
            _arm_names=experiment.arm_names,
            _read_experiment=read_experiment,
            _design_names=design_names,
            _training_hashes=hashes,
        )

    def effects(self, customers: pd.DataFrame, *, as_of: DateLike | None = None) -> pd.DataFrame:
        """Estimate what each offer would add to each customer's earnings, before its cost.

        Parameters
        ----------
        customers : DataFrame
            A table with the model's predictors. It needs no offer and no outcome.
        as_of : str or date, optional
            The day that this table describes, if its dates are from another period.

        Returns
        -------
        DataFrame
            Money, with a row for each customer and a column for each offer.

        Examples
        --------
        >>> trial = ll.datasets.offer_test()  # simulated
        >>> model = ll.OfferModel.from_frame(
        ...     trial, "earned", ["orders"], offer="offer", control="no offer"
        ... )
        >>> model.effects(trial).columns.tolist()
        ['catalogue', 'voucher']
        """
        effects = self._predict_effects(self._read_features(customers, as_of))
        table = pd.DataFrame(effects[:, 1:], index=customers.index, columns=self._arm_names[1:])
        return columns.mark_simulated(table, columns.is_simulated(customers))

    def choose(
        self, customers: pd.DataFrame, costs: Costs, *, as_of: DateLike | None = None
    ) -> pd.Series:
        """Give each customer the offer whose effect most exceeds its cost, or none.

        Parameters
        ----------
        customers : DataFrame
            A table with the model's predictors. It needs no offer and no outcome.
        costs : dict or float
            Each offer's cost for one customer, bought or not, as in
            {"catalogue": 2, "voucher": 1.5}. Or one cost for them all.
        as_of : str or date, optional
            The day that this table describes, if its dates are from another period.

        Returns
        -------
        Series
            Each customer's offer. Where none pays, it holds the control group's label.

        Examples
        --------
        >>> trial = ll.datasets.offer_test()  # simulated
        >>> model = ll.OfferModel.from_frame(
        ...     trial, "earned", ["orders"], offer="offer", control="no offer"
        ... )
        >>> set(model.choose(trial, {"catalogue": 500, "voucher": 0}))
        {'voucher'}
        """
        arm_costs = parse_costs(costs, self._arm_names)
        effects = self._predict_effects(self._read_features(customers, as_of))
        policy = choose_best_policy(effects, arm_costs)
        offers = pd.Series(pd.Index(self._arm_names)[policy], customers.index, name="best_offer")
        offers.attrs["simulated"] = columns.is_simulated(customers)
        return offers

    def value(
        self,
        holdout: pd.DataFrame,
        costs: Costs,
        *,
        level: float = 0.95,
        as_of: DateLike | None = None,
    ) -> Valuation:
        """Measure what the model's choices earn, beside each offer for all, and no offer.

        Parameters
        ----------
        holdout : DataFrame
            Rows of the test that the model was not fitted on. Training rows are an error.
        costs : dict or float
            Each offer's cost for one customer, as for `choose`.
        level : float, default 0.95
            The confidence level of the intervals, as a fraction.
        as_of : str or date, optional
            The day that this table describes, if its dates are from another period.

        Returns
        -------
        Valuation
            Money for each customer: its `.table`, the `.shares` who get each offer, and the
            `.difference` from the best single offer, whose `.low` is above 0 only if
            personalising clearly pays.

        Examples
        --------
        >>> train, holdout = ll.split(ll.datasets.offer_test(), "buyer")  # simulated
        >>> model = ll.OfferModel.from_frame(
        ...     train, "earned", ["orders", "visits"], offer="offer", control="no offer"
        ... )
        >>> model.value(holdout, {"catalogue": 2, "voucher": 1.5}).difference.low > 0
        True
        """
        experiment = self._read_experiment(holdout)
        data = self._read_features(holdout, as_of)
        if not experiment.has_arms(self._arm_names):
            raise InputError(
                f"The holdout has the groups {format_list(experiment.arm_names)}, "
                f"but the model was fitted on {format_list(self._arm_names)}.",
                hint="Take both from one test.",
            )
        holdout_hashes = RowHashes.from_rows(holdout, data, experiment)
        check_disjoint_rows(holdout_hashes, self._training_hashes)
        check_confounders(holdout, self._design_names, experiment.assignment, experiment.earnings)
        experiment = experiment.rename_arms(self._arm_names)  # keep the training spelling
        return Valuation(experiment, self._predict_effects(data), costs, level)

    def _read_features(self, customers: pd.DataFrame, as_of: DateLike | None) -> FeatureData:
        return FeatureData.from_scoring_frame(customers, self._features, parse_as_of(as_of))

    def _predict_effects(self, data: FeatureData) -> FloatArray:
        """Return each row's predicted earnings over the control group, with a column per arm."""
        predictions_by_block = [
            [regressor.predict(block) for regressor in self._regressors]
            for block in self._encoder.iter_blocks(data)
        ]
        earnings = np.hstack(predictions_by_block).T
        return (earnings - earnings[:, [CONTROL_ARM]]).round(MONEY_DECIMALS)

    def __repr__(self) -> str:
        offers = format_quantity(len(self._arm_names) - 1, "offer")
        predictors = format_quantity(len(self._features), "predictor")
        return f"OfferModel({self.method}, {offers}, {predictors})"
