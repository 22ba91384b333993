import json

import pytest

import liftlab as ll
from liftlab.calc.game.market import Market
from liftlab.io.game_attempts import GAME_MIME_TYPE, deserialize_attempts, read_attempts
from liftlab.widgets.game_scorecard import build_scorecard
from tests.widgets.game_helpers import (
    commit_depth,
    get_board_text,
    play_attempt,
    read_decisions,
    run_market_test,
)


@pytest.fixture(autouse=True)
def attempts_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    return tmp_path / "game_tries.json"


def save_notebook(attempts_path):
    """Write a notebook that contains the scorecard output, as Jupyter would save it."""
    outputs = [{"output_type": "stream"}, {"data": build_scorecard(read_attempts(attempts_path))}]
    cells = [{"cell_type": "markdown"}, {"outputs": outputs}]
    notebook_path = attempts_path.with_name("11.ipynb")
    notebook_path.write_text(json.dumps({"cells": cells}))
    return notebook_path


def test_board_matches_the_game_api_and_shows_the_margin_at_every_step(attempts_path):
    margin_text = f"margin of ${Market.from_code('class').margin}."
    board = ll.widgets.game("class")
    assert margin_text in get_board_text(board)
    assert not attempts_path.exists()

    run_market_test(board, "1,000")
    assert margin_text in get_board_text(board)

    board.forecast_chart.set(model="Logistic")
    commit_depth(board, "30.25%")
    assert margin_text in get_board_text(board)
    assert "best 30.25%" in get_board_text(board)

    game = ll.Game("class")
    game.test(1_000)
    expected_debrief = game.commit("Logistic", 0.3025)
    assert board.debrief == expected_debrief
    assert read_attempts(attempts_path)[0].debrief == expected_debrief


def test_invalid_input_blocks_a_step(attempts_path):
    board = ll.widgets.game("class")
    for size_text in "5%", "40,000":
        run_market_test(board, size_text)
        assert "Customers to test" in board.status.text
        assert board.test_button in board.children
        assert not attempts_path.exists()

    play_attempt(board, "50", "30,000")
    assert "Depth" in board.status.text
    assert board.depth.box.value == "30,000"
    assert read_decisions(attempts_path) == [("class", 1, 50, None)]


def test_attempts_persist_across_boards_replays_and_codes(attempts_path):
    run_market_test(ll.widgets.game("A 1"), "50")
    play_attempt(ll.widgets.game("<b>"), "0", "0%")
    resumed_board = ll.widgets.game("a1")
    commit_depth(resumed_board, "20%")
    first_debrief = resumed_board.debrief

    board = ll.widgets.game("a1")
    assert board.debrief == first_debrief
    assert "Try 1." in get_board_text(board)
    board.replay_button.click()
    play_attempt(board, "60", "40%")
    board.replay_button.click()
    run_market_test(board, "70")
    assert read_decisions(attempts_path) == [
        ("a1", 1, 50, 0.2),
        ("<b>", 1, 0, 0),
        ("a1", 2, 60, 0.4),
        ("a1", 3, 70, None),
    ]

    bundle = build_scorecard(read_attempts(attempts_path))
    assert "<th>Depth</th><td>20%</td><td>40%</td><td>–</td>" in bundle["text/html"]
    assert "&lt;b&gt;" in bundle["text/html"]
    assert "<b>" not in bundle["text/html"]
    assert deserialize_attempts(bundle[GAME_MIME_TYPE])[0].debrief == first_debrief


def test_double_clicks_and_a_second_board_neither_duplicate_nor_overwrite(attempts_path):
    board = ll.widgets.game("a")
    run_market_test(board, "50")
    board.test_button.click()
    second_board = ll.widgets.game("a")
    commit_depth(board, "20%")
    board.commit_button.click()
    commit_depth(second_board, "40%")
    assert read_decisions(attempts_path) == [("a", 1, 50, 0.2), ("a", 2, 50, 0.4)]


@pytest.mark.parametrize(
    ("old", "new"),
    [("]", ""), ('"format": 1', '"format": 2'), ('"tested": 50', '"tested": "50"'), ("code", "x")],
)
def test_a_corrupt_file_is_not_modified_and_the_commit_can_be_retried(attempts_path, old, new):
    board = ll.widgets.game("a")
    run_market_test(board, "50")
    corrupt_text = attempts_path.read_text().replace(old, new)
    attempts_path.write_text(corrupt_text)

    new_board = ll.widgets.game("a")
    commit_depth(board, "20%")
    for status_text in new_board.status.text, board.status.text:
        assert "game_tries.json" in status_text
        assert "another name" in status_text
    assert attempts_path.read_text() == corrupt_text

    attempts_path.rename("old.json")
    commit_depth(board, "30%")
    assert read_decisions(attempts_path) == [("a", 1, 50, 0.3)]


def test_a_missing_file_is_restored_from_the_notebook(attempts_path, monkeypatch):
    board = ll.widgets.game("a", "s1")
    for _ in range(2):  # identical decisions are still separate attempts
        play_attempt(board, "50", "20%")
        board.replay_button.click()
    run_market_test(board, "60")
    monkeypatch.setenv("JPY_SESSION_NAME", str(save_notebook(attempts_path)))
    expected_content = attempts_path.read_bytes()
    attempts_path.unlink()

    board = ll.widgets.game("a", "s1")
    assert attempts_path.read_bytes() == expected_content

    commit_depth(board, "40%")
    ll.widgets.game("a", "s1")  # the saved notebook is now older than the file
    expected = [("a", 1, 50, 0.2), ("a", 2, 50, 0.2), ("a", 3, 60, 0.4)]
    assert read_decisions(attempts_path) == expected


def test_attempts_from_another_machine_are_merged_from_the_notebook(attempts_path, monkeypatch):
    board = ll.widgets.game("a")
    run_market_test(board, "50")
    local_content = attempts_path.read_bytes()
    commit_depth(board, "20%")
    board.replay_button.click()
    play_attempt(board, "60", "30%")
    notebook_path = save_notebook(attempts_path)

    attempts_path.write_bytes(local_content)
    play_attempt(ll.widgets.game("b"), "70", "10%")
    monkeypatch.setenv("JPY_SESSION_NAME", str(notebook_path))
    ll.widgets.game("a")
    expected = [("a", 1, 50, 0.2), ("b", 1, 70, 0.1), ("a", 2, 60, 0.3)]
    assert read_decisions(attempts_path) == expected


def test_notebook_attempts_are_appended_once_after_those_in_the_file(attempts_path, monkeypatch):
    play_attempt(ll.widgets.game("a", "ann"), "50", "20%")
    notebook_path = save_notebook(attempts_path)
    attempts_path.unlink()
    play_attempt(ll.widgets.game("a", "bob"), "50", "20%")

    monkeypatch.setenv("JPY_SESSION_NAME", str(notebook_path))
    for _ in range(2):
        ll.widgets.game("a", "ann")
    attempts = read_attempts(attempts_path)
    assert [(attempt.student, attempt.number) for attempt in attempts] == [("bob", 1), ("ann", 2)]


@pytest.mark.parametrize("notebook_text", [None, "", "[]", '{"cells": [1]}'])
def test_a_missing_or_invalid_notebook_is_ignored(attempts_path, monkeypatch, notebook_text):
    notebook_path = attempts_path.with_name("11.ipynb")
    if notebook_text is not None:
        notebook_path.write_text(notebook_text)
    monkeypatch.setenv("JPY_SESSION_NAME", str(notebook_path))
    assert ll.widgets.game("a").status.text == ""
    assert not attempts_path.exists()
