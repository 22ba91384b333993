import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import liftlab as ll
from liftlab.calc.game.market import Market
from tests.benchmarks import strategies


def parse_money(text):
    return Decimal(re.sub("[$,]", "", text).replace("−", "-"))


def test_profit_is_margin_on_sales_less_mailing_costs():
    game = ll.Game("A 1")
    game.test(100)
    debrief = game.commit("recency", 0.25)

    market = Market.from_code("a1")
    mailed_rows = market.customers.iloc[100:].sort_values("last", kind="stable").index[:24_975]
    sale_count = market.would_buy[:100].sum() + market.would_buy[mailed_rows].sum()
    assert debrief.profit == market.margin * sale_count - 2 * 100 - 24_975
    assert debrief.mailing_everyone == market.margin * market.would_buy.sum() - 100_000


def test_debrief_matches_a_worked_example(monkeypatch):
    """Six customers and a margin of $20. The first is tested, and then four are mailed."""
    # At $1 a mailing, their expected profits are $3, 5, -1, 4, -1 and 1.
    probabilities = np.array([0.20, 0.30, 0.00, 0.25, 0.00, 0.10])
    outcomes = np.array([False, True, False, False, False, True])
    market = Market(pd.DataFrame({"last": [9, 1, 2, 3, 4, 5]}), probabilities, outcomes, 20)
    monkeypatch.setattr(Market, "from_code", lambda code: market)
    game = ll.Game("tiny")
    game.test(1)
    assert game.commit("Recency", 0.8).table()["profit"].to_dict() == {
        "The best possible": 3 + 5 + 4 + 1,
        "Given up by testing": -1,  # the test's surcharge
        "A weaker model than the truth": (5 - 1 + 4) - (5 + 4 + 1),
        "The wrong depth": -1,  # the fourth mailing
        "Luck": 20 * (1 - (0.20 + 0.30 + 0.25)),
        "Your profit": 20 - 2 - 4,
        "Rival: mail everyone": 40 - 6,
        "Rival: mail no one": 0,
    }


@pytest.mark.parametrize("code", range(8))
def test_displayed_debrief_rows_sum_to_the_profit(code):
    game = ll.Game(code)
    game.test(30)
    cells = ll.show(game.commit("Recency", 0.3).table()).cells["Profit"]
    best_possible, *losses, random_variation, profit = map(parse_money, cells.iloc[:6])
    assert best_possible + sum(losses) + random_variation == profit
    assert max(losses) <= 0


def test_only_recency_is_available_without_a_test():
    game = ll.Game("b")
    assert game.results.empty
    assert game.models == ["Recency"]
    with pytest.raises(ll.InputError, match="Recency"):
        game.commit("Logistic", 0.2)


def test_test_size_cannot_decrease():
    game = ll.Game("b")
    game.test(50)
    assert len(game.results) == 50
    with pytest.raises(ll.InputError, match=r"already tested.*but it is 10\."):
        game.test(10)


def test_commit_is_idempotent_and_final():
    game = ll.Game("b")
    game.test(50)
    expected_profit = game.margin * game.results["buyer"].sum() - 2 * 50
    assert game.commit("Recency", 0).profit == expected_profit
    assert game.commit("Recency", 0).profit == expected_profit
    with pytest.raises(ll.InputError, match="already committed"):
        game.commit("Recency", 0.5)
    with pytest.raises(ll.InputError, match="closed"):
        game.test(5_000)


def test_moderate_test_is_the_best_achievable_strategy_on_average():
    profits = pd.DataFrame(
        [strategies.compute_strategy_profits(code, [3_000]) for code in range(5)]
    )
    assert profits.mean().nlargest(2).index.tolist() == ["Best possible", "Test 3,000"]


def test_practice_market_forecasts_match_lesson_11():
    """That lesson's chart is exempt from nbval, since trees differ between versions."""
    forecasts = ll.Game("practice").test(2_000)
    profits = {model: campaign.best().profit for model, campaign in forecasts.items()}
    assert profits["Trees"] == approx(6_000, abs=3_000)
    assert max(profits, key=profits.get) == "Logistic"
