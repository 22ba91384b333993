"""A class compares profits, so one code and one plan must give one result on every computer.

These figures were recorded on Linux. test_rules.py checks the arithmetic behind them.
"""

import hashlib

import pytest

import liftlab as ll
from liftlab.calc.game.market import Market
from liftlab.calc.game.rules import replay_game


def test_markets_match_the_recorded_digest():
    digest = hashlib.sha256()
    for code in ("spring", "mkt555", "été"):
        market = Market.from_code(code)
        digest.update(market.customers.to_numpy("<i8").tobytes())
        digest.update(market.would_buy.tobytes() + str(market.margin).encode())
    assert digest.hexdigest()[:16] == "78c8df12fd90ebae"


@pytest.mark.parametrize(
    ("model", "expected_profit"), [("Recency", 16839), ("Logistic", 32383), ("Trees", 22465)]
)
def test_profit_matches_the_recorded_value(model, expected_profit):
    game = ll.Game("spring")
    game.test(3_000)
    assert game.commit(model, 0.3).profit == expected_profit


def test_replay_reproduces_a_stored_attempt():
    """With a test this small, an unpenalized fit would mail slightly different customers."""
    debrief = replay_game(ll.Game("b"), 400, "Logistic", 0.3)
    assert (debrief.profit, debrief.weak_model, debrief.luck) == (24_544, 3_636, 933)
