"""Mean profit of several strategies in the campaign game, over many simulated markets.

python tests/benchmarks/strategies.py [MARKET_COUNT]
"""

import sys

import pandas as pd

import liftlab as ll

TEST_SIZES = (1_000, 3_000, 10_000, 30_000)


def play_with_test(game_code, test_size):
    """Run a test, then mail the best depth of the logistic model, or else of recency."""
    game = ll.Game(game_code)
    forecasts = game.test(test_size)
    model = "Logistic" if "Logistic" in forecasts else "Recency"
    return game.commit(model, forecasts[model].best().depth)


def compute_strategy_profits(game_code, test_sizes):
    """Return each strategy's profit in one market, by name."""
    results = {f"Test {size:,}": play_with_test(game_code, size).profit for size in test_sizes}
    for depth in 0.1, 0.25, 0.5:
        debrief = ll.Game(game_code).commit("Recency", depth)
        results[f"No test, {depth:.0%} by recency"] = debrief.profit
    # Every untested debrief of one market has the same two reference profits.
    return results | {"Everyone": debrief.mailing_everyone, "Best possible": debrief.best_possible}


def main(market_count=100):
    table = pd.DataFrame(
        [compute_strategy_profits(game_code, TEST_SIZES) for game_code in range(market_count)]
    )
    print(table.agg(["mean", "sem"]).T.round(-2).astype(int))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
