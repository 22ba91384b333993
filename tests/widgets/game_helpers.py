"""Operate the game board as a browser would."""

import json


def run_market_test(board, size_text):
    board.size.box.value = size_text
    board.test_button.click()


def commit_depth(board, depth_text):
    board.depth.box.value = depth_text
    board.commit_button.click()


def play_attempt(board, size_text, depth_text):
    run_market_test(board, size_text)
    commit_depth(board, depth_text)


def get_board_text(board):
    return " ".join(getattr(child, "text", "") for child in board.children)


def read_decisions(attempts_path):
    """Return the code, number, test size and depth of each stored attempt."""
    records = json.loads(attempts_path.read_text())["tries"]
    return [
        (record["code"], record["number"], record["tested"], record["depth"]) for record in records
    ]
