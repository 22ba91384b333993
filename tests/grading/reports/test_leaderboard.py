from functools import partial

import numpy as np
import pandas as pd
import pytest

from liftlab.calc.game.market import Market
from liftlab.charts.chart import render_static
from liftlab.cli import main
from liftlab.grading.reports.leaderboard import draw_profit_by_test_size
from tests.grading.builders import (
    make_attempt,
    make_game_notebook,
    make_lms_name,
    make_roster_rows,
    make_zip,
    parse_html,
    read_gradebook,
    read_sheet,
)


@pytest.fixture
def run_contest(tmp_path):
    """Grade `notebooks`, which are keyed by player. Returns the leaderboard's table and page."""

    def grade_games(notebooks):
        # Without an id, a player is named after their file.
        files = {f"{player}.ipynb": notebook for player, notebook in notebooks.items()}
        (tmp_path / "in.zip").write_bytes(make_zip(files))
        assert main(["grade", str(tmp_path / "in.zip")]) == 0
        table = pd.read_csv(tmp_path / "in-grades" / "leaderboard.csv", index_col="player")
        page = parse_html((tmp_path / "in-grades" / "leaderboard.html").read_bytes())
        return table.rename(index=lambda name: name.removesuffix(".ipynb")), page

    return grade_games


def compute_recency_profits(test_size, depth):
    """Compute the expected and the realized profit, independently of the game's rules."""
    market = Market.from_code("spring")
    recency = market.customers["last"].to_numpy()
    ranked = test_size + np.argsort(recency[test_size:], kind="stable")
    mailed = np.r_[np.arange(test_size), ranked[: round(depth * len(ranked))]]
    cost = len(mailed) + test_size  # a test mailing costs double
    return {
        "expected_profit": round(market.margin * market.purchase_probability[mailed].sum() - cost),
        "profit": round(market.margin * market.would_buy[mailed].sum() - cost),
    }


def test_first_attempts_are_replayed_and_ranked_by_both_profits(run_contest):
    choices = {f"p{index}": (0, 0.2 + index / 50) for index in range(15)} | {"tester": (100, 0.3)}
    notebooks = {
        player: make_game_notebook(
            make_attempt(code=f"practice{player}"),
            make_attempt(test_size, depth),
            make_attempt(0, 1, number=2),
        )
        for player, (test_size, depth) in choices.items()
    }

    table, page = run_contest(notebooks)

    profits = {player: compute_recency_profits(*choice) for player, choice in choices.items()}
    for profit_column, rank_column in ("expected_profit", "rank"), ("profit", "rank_with_luck"):
        for player in choices:
            profit = profits[player][profit_column]
            rank = 1 + sum(other[profit_column] > profit for other in profits.values())
            assert table.loc[player, [profit_column, rank_column]].tolist() == [profit, rank]
    assert table["rank"].is_monotonic_increasing
    assert set(table["tries"]) == {2}
    assert "A market can be replayed." in page.text
    assert "999,999" not in page.text

    ax = render_static(partial(draw_profit_by_test_size, table), "", True, None).ax
    points = {tuple(line.get_xydata()[0]) for line in ax.lines if line.get_marker() == "o"}
    assert points == {
        (test_size, profit)
        for player, (test_size, _) in choices.items()
        for profit in profits[player].values()
    }


def test_unranked_players_are_listed_and_names_are_escaped(run_contest):
    attempts = {
        "=1+1": make_attempt(),
        "<script>": make_attempt(),
        "deep": make_attempt(depth=30),
        "lost": make_attempt(code="autumn"),
        "nan": make_attempt(depth=np.nan),
        "trees": make_attempt(model="Trees"),
    }

    table, page = run_contest(
        {player: make_game_notebook(attempt) for player, attempt in attempts.items()}
    )

    assert table["rank"].dropna().to_dict() == {"'=1+1": 1, "<script>": 1}
    assert "only in 'autumn'" in table.loc["lost", "note"]
    assert not page.script
    unranked_players = [item.text.partition(".ipynb:")[0] for item in page.select("li")]
    assert unranked_players == ["deep", "lost", "nan", "trees"]


def test_the_placeholder_market_loses_a_tie(run_contest):
    table, _ = run_contest(
        {"a": make_game_notebook(make_attempt(code="classcode"), make_attempt())}
    )
    assert table.loc["a", "simulated_market"] == "spring"


def test_a_contest_in_which_no_player_committed(run_contest):
    uncommitted = make_attempt(50, None, model=None, debrief=None)
    table, page = run_contest({"a": make_game_notebook(uncommitted)})
    assert "never committed" in table.loc["a", "note"]
    assert "never committed" in page.text


def test_games_from_an_lms_are_ranked_and_not_graded(grade_download, tmp_path):
    files = {
        make_lms_name("Canvas", 1): make_game_notebook(make_attempt(depth=0.1)),
        make_lms_name("Canvas", 2): make_game_notebook(make_attempt(depth=0.2)),
        make_lms_name("Canvas", 3): make_game_notebook(make_attempt(code="other")),
    }

    assert (
        grade_download(files, make_roster_rows("Canvas", range(1, 5)), ["--course", "spring"]) == 0
    )

    output_directory = tmp_path / "in-grades"
    statuses = read_gradebook(output_directory)["status"].tolist()
    assert statuses == ["game", "game", "check", "missing"]
    players = read_sheet(output_directory / "leaderboard.csv")["player"]
    assert set(players) == {"Né1, Zoë (s1)", "Né2, Zoë (s2)"}
    assert not (output_directory / "upload-grades.csv").exists()
