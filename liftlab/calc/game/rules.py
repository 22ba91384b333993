"""The campaign game: pay for a test, choose a model and a depth, commit, and read the debrief."""

from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from liftlab.calc.campaigns.campaign import Campaign
from liftlab.calc.curves.gain import GainCurve
from liftlab.calc.game.market import MARKET_SIZE, Market
from liftlab.calc.models.scoring import ScoringMethod, ScoringModel, cross_validated_scores
from liftlab.formats import format_money
from liftlab.validation import arguments
from liftlab.validation.columns import mark_simulated
from liftlab.validation.errors import InputError

MAILING_COST = 1
TEST_MAILING_COST = 2
MAX_TEST_SIZE = 30_000
MIN_BUYERS_TO_FIT = 10

_METHODS_BY_MODEL: dict[str, ScoringMethod] = {"Logistic": "logistic", "Trees": "trees"}
# scikit-learn's histogram gradient boosting bins a predictor with more distinct values than this.
_MAX_TREE_BINS = 255


@dataclass(frozen=True)
class Debrief:
    """A breakdown of a game's profit, in whole dollars.

    `profit` equals `best_possible`, less the three losses, plus `luck`.

    Attributes
    ----------
    profit : float
        What you earned, from the test and the mailing together.
    mailing_everyone : float
        The profit from mailing the whole market, with no test.
    best_possible : float
        The expected profit if you knew every customer's probability of buying, at no cost.
    cost_of_test : float
        The loss from testing, which costs extra and also mails poor prospects.
    weak_model : float
        The loss because your model ranks customers less well than their true probabilities do.
    wrong_depth : float
        The loss from mailing more or fewer customers than was best for your model.
    luck : float
        Random variation: your profit less the expected profit of your choices. It can be negative.

    Examples
    --------
    >>> debrief = ll.Game("example").commit("Recency", 0)  # simulated; no test, no mailing
    >>> debrief.profit, debrief.cost_of_test
    (0.0, 0.0)
    """

    profit: float
    mailing_everyone: float
    best_possible: float
    cost_of_test: float
    weak_model: float
    wrong_depth: float
    luck: float

    def table(self) -> pd.DataFrame:
        """Tabulate the steps from the best possible profit to yours, and two baselines.

        Returns
        -------
        pandas.DataFrame
            One column, `profit`, in dollars. Losses are negative.

        Examples
        --------
        >>> debrief = ll.Game("example").commit("Recency", 0)  # simulated; no test, no mailing
        >>> float(debrief.table().loc["Your profit", "profit"])
        0.0
        """
        rows = {
            "The best possible": self.best_possible,
            "Given up by testing": -self.cost_of_test,
            "A weaker model than the truth": -self.weak_model,
            "The wrong depth": -self.wrong_depth,
            "Luck": self.luck,
            "Your profit": self.profit,
            "Rival: mail everyone": self.mailing_everyone,
            "Rival: mail no one": 0.0,
        }
        return mark_simulated(pd.DataFrame({"profit": rows}))

    def __repr__(self) -> str:
        losses = {
            "the test": self.cost_of_test,
            "the model": self.weak_model,
            "the depth": self.wrong_depth,
        }
        largest_cause = max(losses, key=lambda cause: losses[cause])
        return (
            f"Your profit is {format_money(self.profit)}, where mailing everyone gives "
            f"{format_money(self.mailing_everyone)} and the best possible is "
            f"{format_money(self.best_possible)}. You gave up most through {largest_cause}."
        )


class _Commitment(NamedTuple):
    model: str
    depth: float
    debrief: Debrief


class Game:
    """One player's campaign in a simulated market of 100,000 customers.

    Pay for a `.test(customers)`, then `.commit(model, depth)`. A mailing costs $1, or $2 in the
    test. A sale earns `.margin` dollars.

    Parameters
    ----------
    code : str or int
        The class code. Everyone with the same code gets the same market. Letter case and spaces
        are ignored.

    Examples
    --------
    >>> game = ll.Game("example")
    >>> game.tested, game.models
    (0, ['Recency'])
    """

    def __init__(self, code: str | int) -> None:
        self.code = "".join(str(code).split()).casefold()
        if not isinstance(code, str | int) or not self.code:
            raise InputError(
                f"The class code must be a word or an integer, but it is {code!r:.60}.",
                hint='Write it in quotes, as in ll.Game("spring").',
            )
        self._market = Market.from_code(self.code)
        self.margin = self._market.margin
        self.tested = 0
        self.forecasts: dict[str, Campaign] = {}
        self._commitment: _Commitment | None = None

    @property
    def results(self) -> pd.DataFrame:
        """The customers tested so far, and whether each bought."""
        tested_customers = self._market.customers.iloc[: self.tested]
        return tested_customers.assign(buyer=self._market.would_buy[: self.tested].astype(np.int64))

    @property
    def models(self) -> list[str]:
        """The available models. "Recency" needs no test; the others are fitted to the test."""
        buyer_count = self._market.would_buy[: self.tested].sum()
        if buyer_count < MIN_BUYERS_TO_FIT:
            return ["Recency"]
        return ["Recency", *_METHODS_BY_MODEL]

    @property
    def _predictors(self) -> list[str]:
        return list(self._market.customers.columns)

    def test(self, customers: int) -> dict[str, Campaign]:
        """Send a test mailing to random customers of the simulated market, at $2 each.

        Parameters
        ----------
        customers : int
            The total size of the test, including those already tested. You can increase it, up
            to 30,000.

        Returns
        -------
        dict of str to Campaign
            Each model's forecast for the untested customers. "Recency" appears once the test has
            found a buyer, and "Logistic" and "Trees" at 10 buyers.

        Examples
        --------
        >>> game = ll.Game("example")
        >>> forecasts = game.test(100)
        >>> int(forecasts["Recency"].customers)  # 100,000 less the 100 tested
        99900
        """
        test_size = arguments.check_integer(customers, "The test size")
        if test_size != self.tested:
            self._set_test_size(test_size)
            self.forecasts = self._build_forecasts()
        return self.forecasts

    def commit(self, model: str, depth: float) -> Debrief:
        """Mail the best of the untested customers in the simulated market. The decision is final.

        Parameters
        ----------
        model : {"Recency", "Logistic", "Trees"}
            The model that ranks the customers. `.models` lists those that your test allows.
        depth : float
            The share of the untested customers to mail, as a fraction: 0.3 is the best 30%.

        Returns
        -------
        Debrief
            Your `.profit`, and a `.table()` that explains the gap to the best possible profit.

        Examples
        --------
        >>> debrief = ll.Game("example").commit("Recency", 1)
        >>> debrief.profit == debrief.mailing_everyone
        True
        """
        if isinstance(model, str):
            model = model.capitalize()
        arguments.check_choice(model, "With this test, the model", self.models)
        scalar_depth = arguments.check_non_negative(depth, "depth")
        depth = float(arguments.check_fractions(scalar_depth, "depth"))

        if self._commitment is None:
            self._commitment = _Commitment(model, depth, self._compute_debrief(model, depth))
        # Repeating the same decision is allowed, so that a notebook cell can be run again.
        if (model, depth) != (self._commitment.model, self._commitment.depth):
            raise InputError(
                f"You have already committed to model {self._commitment.model!r} at depth "
                f"{self._commitment.depth:g}. Start a new game."
            )
        return self._commitment.debrief

    def _set_test_size(self, test_size: int) -> None:
        if self._commitment is not None:
            raise InputError("You have committed, so the test is closed. Start a new game.")
        if not self.tested <= test_size <= MAX_TEST_SIZE:
            raise InputError(
                f"The test size must be from {self.tested:,} (the customers already tested) to "
                f"{MAX_TEST_SIZE:,}, but it is {test_size:,}."
            )
        self.tested = test_size

    def _build_forecasts(self) -> dict[str, Campaign]:
        results = self.results
        if not results["buyer"].any():
            return {}
        forecasts = {}
        for model in self.models:
            if model in _METHODS_BY_MODEL:
                model_scores = cross_validated_scores(
                    results, "buyer", self._predictors, method=_METHODS_BY_MODEL[model]
                )
            else:
                model_scores = _score_by_recency(results)
            curve = GainCurve.from_scores(results["buyer"], model_scores)
            forecasts[model] = Campaign(
                curve, MARKET_SIZE - self.tested, cost=MAILING_COST, margin=self.margin
            )
        return forecasts

    def _score_untested_customers(self, model: str) -> pd.Series:
        untested = self._market.customers.iloc[self.tested :]
        if model not in _METHODS_BY_MODEL:
            return _score_by_recency(untested)
        results = self.results
        if model == "Logistic":
            return _score_by_logistic_regression(results, untested)
        training = _bin_spent_column(results, results["spent"])
        trees = ScoringModel.from_frame(training, "buyer", self._predictors, method="trees")
        return trees.score(_bin_spent_column(untested, results["spent"]))

    def _rank_untested_customers(self, model: str) -> NDArray[np.intp]:
        """Return their row indices in the market, best first."""
        model_scores = self._score_untested_customers(model).to_numpy()
        return self.tested + np.argsort(-model_scores, kind="stable")

    def _compute_debrief(self, model: str, depth: float) -> Debrief:
        ranked_rows = self._rank_untested_customers(model)
        mailed_rows = ranked_rows[: round(depth * len(ranked_rows))]

        # The profit from mailing each customer.
        expected = self.margin * self._market.purchase_probability - MAILING_COST
        actual = self.margin * self._market.would_buy - MAILING_COST

        test_surcharge = (TEST_MAILING_COST - MAILING_COST) * self.tested
        expected_from_test = expected[: self.tested].sum() - test_surcharge
        profit = actual[: self.tested].sum() - test_surcharge + actual[mailed_rows].sum()

        # Round the stages, not their differences, so that the displayed rows add up.
        best_possible = np.rint(expected.clip(0).sum())
        best_after_test = np.rint(expected_from_test + expected[self.tested :].clip(0).sum())
        best_with_model = np.rint(expected_from_test + max(expected[ranked_rows].cumsum().max(), 0))
        expected_profit = np.rint(expected_from_test + expected[mailed_rows].sum())
        return Debrief(
            profit=float(profit),
            mailing_everyone=float(actual.sum()),
            best_possible=float(best_possible),
            cost_of_test=float(best_possible - best_after_test),
            weak_model=float(best_after_test - best_with_model),
            wrong_depth=float(best_with_model - expected_profit),
            luck=float(profit - expected_profit),
        )

    def __repr__(self) -> str:
        return (
            f"Simulated market “{self.code}” has {MARKET_SIZE:,} customers. "
            f"A sale earns a margin of {format_money(self.margin)}. "
            f"A mailing costs {format_money(MAILING_COST)}, or "
            f"{format_money(TEST_MAILING_COST)} in the test."
        )


def _score_by_recency(customers: pd.DataFrame) -> pd.Series:
    return -customers["last"]


def _score_by_logistic_regression(results: pd.DataFrame, customers: pd.DataFrame) -> pd.Series:
    """Fit on `results`, and return the log odds of `customers`.

    A contest replays stored attempts, so this fit is a fixed rule of the game. `ScoringModel` has
    no penalty, and would change their profits by ranking a few customers differently.
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    classifier = LogisticRegression(C=100, solver="newton-cholesky", tol=1e-10)
    pipeline = make_pipeline(StandardScaler(), classifier)
    pipeline.fit(results[customers.columns], results["buyer"])
    # Matrix products can differ in the last digit between equal rows, which must stay tied.
    return pd.Series(pipeline.decision_function(customers).round(12), index=customers.index)


def _bin_spent_column(customers: pd.DataFrame, training_spent: pd.Series) -> pd.DataFrame:
    """Replace `spent` with its quantile bin in `training_spent`, if trees would bin it.

    scikit-learn's own bin edges vary between versions, and a plan must earn the same profit on
    every computer.
    """
    if training_spent.nunique() <= _MAX_TREE_BINS:
        return customers
    inner_percentiles = np.linspace(0, 100, _MAX_TREE_BINS + 1)[1:-1]
    edges = np.percentile(training_spent, inner_percentiles, method="averaged_inverted_cdf")
    return customers.assign(spent=np.unique(edges).searchsorted(customers["spent"]))


def replay_game(unplayed_game: Game, tested: int, model: str, depth: float) -> Debrief:
    """Replay a recorded attempt on a copy of `unplayed_game`.

    This skips the forecasts, which are slow and which only a player needs.
    """
    game = copy(unplayed_game)
    game._set_test_size(arguments.check_integer(tested, "The test size"))
    return game.commit(model, depth)
