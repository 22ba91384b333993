"""The contest's leaderboard, as an HTML page to discuss in class and as a CSV file."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from liftlab.calc.game.rules import Debrief
from liftlab.formats import format_count, format_money, format_number, format_quantity, format_share
from liftlab.grading.contest import ContestResults, GameSubmission, PlayerResult, replay_contest
from liftlab.grading.records import GradedFile
from liftlab.grading.reports.html_page import (
    render_element,
    render_figure,
    render_labeled_paragraph,
    render_list,
    render_page,
    render_scrollable,
    replace_unprintable,
)
from liftlab.io.saving import write_csv
from liftlab.tables import Table

if TYPE_CHECKING:
    from liftlab.charts.rendering.canvas import Canvas

LEADERBOARD_HTML_FILE = "leaderboard.html"
LEADERBOARD_CSV_FILE = "leaderboard.csv"

_MIN_TEST_SIZE_AXIS = 1_000  # gives the axis a range even if no player tested
_AXIS_MARGIN = 0.03  # of the range, so that no point is cut off at an edge
# Each CSV column's label and formatter on the page.
_COLUMNS: dict[str, tuple[str, Callable[[Any], str]]] = {
    "player": ("Player", str),
    "rank": ("Rank", format_number),
    "expected_profit": ("Expected profit", format_money),
    "luck": ("Luck", format_money),
    "profit": ("Profit with luck", format_money),
    "rank_with_luck": ("Rank with luck", format_number),
    "tested": ("Tested", format_count),
    "model": ("Model", str),
    "depth": ("Depth", format_share),
    "tries": ("Tries", format_number),
}
_METHOD_TEXT = (
    "Each player's first try was played again from its recorded test size, model and depth. "
    "Expected profit is what that test and that mailing list earn on average, given each "
    "customer's true chance of buying. Luck is who happened to buy."
)
_REPLAY_WARNING = (
    "The same code always gives the same customers, so a player can practise on it elsewhere, or "
    "delete their tries, and hand in what looks like a first try. Nothing here can detect that. "
    "Use these ranks for discussion, and give marks for the memo."
)


def write_leaderboard(files: Sequence[GradedFile], output_directory: Path) -> None:
    """Replay the games among `files` and write both leaderboards, unless there are no games."""
    submissions = _collect_games(files)
    if not submissions:
        return
    contest = replay_contest(submissions)
    ranking = _rank_players(contest.player_results)
    write_csv(_build_csv_table(contest, ranking), output_directory / LEADERBOARD_CSV_FILE)
    html = _render_leaderboard(contest, ranking)
    (output_directory / LEADERBOARD_HTML_FILE).write_text(html, encoding="utf-8")


def _collect_games(files: Sequence[GradedFile]) -> dict[str, GameSubmission]:
    """Return the counted, unflagged games, keyed by a unique player name."""
    submissions = {}
    for file in files:
        if file.scored.game and file.is_counted and not file.needs_review:
            player = file.student_label or file.scored.name
            if player in submissions:
                player = f"{player}, in {file.scored.name}"
            submissions[player] = file.scored.game
    return submissions


def _rank_players(results: Sequence[PlayerResult]) -> pd.DataFrame:
    """Return a row for each player, best first. Equal profits share a rank."""
    rows = [_build_player_row(result) for result in results]
    ranking = pd.DataFrame(rows, columns=[*_COLUMNS, "note"])
    for rank_column, profit_column in ("rank", "expected_profit"), ("rank_with_luck", "profit"):
        ranks = ranking[profit_column].rank(method="min", ascending=False)
        ranking[rank_column] = ranks.astype(int)
    return ranking.sort_values(["rank", "player"])


def _build_player_row(result: PlayerResult) -> dict[str, object]:
    outcome: Debrief = result.outcome
    return {
        "player": replace_unprintable(result.player),
        "expected_profit": round(outcome.profit - outcome.luck),
        "luck": round(outcome.luck),
        "profit": round(outcome.profit),
        "tested": result.test_size,
        "model": result.model,
        "depth": result.depth,
        "tries": result.attempt_count,
        "note": result.note,
    }


def _build_csv_table(contest: ContestResults, ranking: pd.DataFrame) -> pd.DataFrame:
    rows = list(ranking.to_dict("records"))
    for player, reason in contest.unranked_reasons.items():
        rows.append({"player": replace_unprintable(player), "note": replace_unprintable(reason)})
    table = pd.DataFrame(rows, columns=ranking.columns, dtype=object)
    return table.assign(simulated_market=replace_unprintable(contest.game.code))


def _render_leaderboard(contest: ContestResults, ranking: pd.DataFrame) -> str:
    fragments = [
        render_element("p", repr(contest.game)),
        render_labeled_paragraph("A market can be replayed.", _REPLAY_WARNING),
    ]
    if contest.player_results:
        fragments += _render_ranking(contest.player_results, ranking)
    if contest.unranked_reasons:
        items = [f"{player}: {reason}" for player, reason in contest.unranked_reasons.items()]
        fragments += [render_element("h2", "Not ranked"), render_list(items)]
    return render_page("Leaderboard", fragments)


def _render_ranking(results: Sequence[PlayerResult], ranking: pd.DataFrame) -> list[str]:
    outcome: Debrief = results[0].outcome  # the benchmarks are the same for every player
    benchmarks = (
        f"The best possible expected profit is {format_money(outcome.best_possible)}. "
        f"Mailing everyone gives {format_money(outcome.mailing_everyone)}."
    )
    formatted = pd.DataFrame(
        {label: ranking[column].map(formatter) for column, (label, formatter) in _COLUMNS.items()}
    )
    table = Table(ranking, formatted.set_index("Player"), "")
    draw = partial(draw_profit_by_test_size, ranking)
    return [
        render_figure(draw, "Profit against test size", is_simulated=True),
        render_element("h2", "Ranked by expected profit"),
        render_element("p", _METHOD_TEXT),
        render_element("p", benchmarks),
        render_scrollable(table.to_html()),
        render_list(f"{result.player}: {result.note}" for result in results if result.note),
    ]


def draw_profit_by_test_size(ranking: pd.DataFrame, canvas: Canvas) -> str:
    """Draw each player's expected and realized profit, and return the caption."""
    from liftlab.charts.rendering import scales, style

    max_test_size = max(ranking["tested"].max(), _MIN_TEST_SIZE_AXIS)
    x_min = -_AXIS_MARGIN * max_test_size
    x_max = (1 + _AXIS_MARGIN) * max_test_size
    y_min, y_max = scales.compute_limits([*ranking["expected_profit"], *ranking["profit"]])
    canvas.set_scales(
        scales.make_number_scale("Customers tested", x_min, x_max),
        scales.make_money_scale("Profit", y_min, y_max, "$"),
    )
    points = ranking[["tested", "expected_profit", "profit"]].drop_duplicates()
    for test_size, expected_profit, profit in points.to_numpy():
        canvas.draw_line(
            [test_size, test_size], [expected_profit, profit], style.GUIDE_STROKE, is_obstacle=False
        )
        canvas.draw_point(test_size, profit, style.ORANGE, hollow=True)
        canvas.draw_point(test_size, expected_profit, style.BLUE)
    winner = ranking.iloc[0]
    return (
        "A filled dot is a player's expected profit, and a hollow one their profit with luck. "
        f"The highest expected profit, {format_money(winner['expected_profit'])}, "
        f"came with a test of {format_quantity(winner['tested'], 'customer')}."
    )
