"""Lift, gains and campaign profitability, all read off one gain curve."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from liftlab import datasets
from liftlab.calc.campaigns.campaign import Campaign
from liftlab.calc.campaigns.mailing_list import mailing_list
from liftlab.calc.campaigns.plan import Plan
from liftlab.calc.curves.bins import Bins
from liftlab.calc.curves.comparison import compare
from liftlab.calc.curves.confusion import Confusion
from liftlab.calc.curves.cut_offs import CutOffs
from liftlab.calc.curves.gain import GainCurve
from liftlab.calc.curves.oversampling import correct_probabilities
from liftlab.calc.curves.uplift import UpliftCurve
from liftlab.calc.game.rules import Game
from liftlab.calc.models.amounts import AmountModel, cross_validated_amounts
from liftlab.calc.models.calibration import calibration
from liftlab.calc.models.leaks import find_leaks
from liftlab.calc.models.offers.effects import OfferTest
from liftlab.calc.models.offers.model import OfferModel
from liftlab.calc.models.orders import customers_from_orders
from liftlab.calc.models.rfm import RFM
from liftlab.calc.models.scoring import ScoringModel, cross_validated_scores
from liftlab.calc.models.splitting import split
from liftlab.calc.uncertainty.differences import gain_difference
from liftlab.calc.uncertainty.intervals import (
    buyers_interval,
    customers_to_test,
    gain_interval,
    lift_interval,
    profit_interval,
)
from liftlab.calc.uncertainty.optimism import honest_profit
from liftlab.calc.uncertainty.uplift_intervals import uplift_interval
from liftlab.io.customers import read_customers
from liftlab.io.list_writer import save_list
from liftlab.tables import show
from liftlab.validation.errors import InputError
from liftlab.validation.id_normalization import normalize_ids
from liftlab.validation.outcomes import who_bought

if TYPE_CHECKING:
    from liftlab import charts, exercises, widgets

__all__ = [
    "RFM",
    "AmountModel",
    "Bins",
    "Campaign",
    "Confusion",
    "CutOffs",
    "GainCurve",
    "Game",
    "InputError",
    "OfferModel",
    "OfferTest",
    "Plan",
    "ScoringModel",
    "UpliftCurve",
    "buyers_interval",
    "calibration",
    "charts",
    "compare",
    "correct_probabilities",
    "cross_validated_amounts",
    "cross_validated_scores",
    "customers_from_orders",
    "customers_to_test",
    "datasets",
    "exercises",
    "find_leaks",
    "gain_difference",
    "gain_interval",
    "honest_profit",
    "lift_interval",
    "mailing_list",
    "normalize_ids",
    "profit_interval",
    "read_customers",
    "save_list",
    "show",
    "split",
    "uplift_interval",
    "who_bought",
    "widgets",
]


def __getattr__(name: str) -> ModuleType:
    # These load matplotlib or ipywidgets, so they wait until they are first used.
    if name in ("charts", "exercises", "widgets"):
        return import_module(f"liftlab.{name}")
    raise AttributeError(f"module 'liftlab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
