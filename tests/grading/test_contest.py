import json

import pytest

import liftlab as ll
from liftlab.grading.contest import is_game_notebook, read_game_submission, replay_contest
from liftlab.homework.answer_sheet import RECORD_MIME_TYPE
from liftlab.io.game_attempts import read_attempts
from liftlab.widgets.game_scorecard import build_scorecard
from tests.grading.builders import make_attempt, make_game_notebook


def test_an_invisible_character_in_an_id_is_dropped():
    notebook = make_game_notebook(make_attempt(student="Al\u200b1"), student="Al\u200b1")
    assert read_game_submission(notebook, "spring").student_id == "al1"


@pytest.mark.parametrize(
    ("notebook", "message"),
    [
        ({"cells": [], "metadata": {"liftlab": {"lesson": 11}}}, "records no try"),
        (make_game_notebook(make_attempt(code="autumn")), "no try in market “spring”"),
        (make_game_notebook(make_attempt(student="bo"), student="al"), "another id"),
        (make_game_notebook(make_attempt(test_size="many")), "cannot be read"),
        (make_game_notebook(make_attempt(depth="deep", debrief=None)), "never committed"),
    ],
)
def test_a_game_that_cannot_be_ranked_raises_with_the_reason(notebook, message):
    assert is_game_notebook(notebook)
    with pytest.raises(ll.InputError, match=message):
        read_game_submission(notebook, " Spring")


def test_a_homework_or_a_malformed_notebook_is_not_a_game():
    homework = make_game_notebook(make_attempt())
    homework["cells"].append({"outputs": [{"data": {RECORD_MIME_TYPE: {}}}]})
    for notebook in homework, {"cells": []}, {"cells": 3}, []:
        assert not is_game_notebook(notebook)


def run_market_test(board, test_size):
    board.size.box.value = test_size
    board.test_button.click()


def commit_depth(board, depth):
    board.depth.box.value = depth
    board.commit_button.click()


def test_two_students_share_a_directory_and_one_types_their_id_late(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    attempts_path = tmp_path / "game_tries.json"
    run_market_test(ll.widgets.game("spring"), "50")
    assert "student" not in attempts_path.read_text()
    commit_depth(ll.widgets.game("spring", student="Al 1"), "10%")
    second_board = ll.widgets.game("spring", student=22)
    run_market_test(second_board, "0")
    commit_depth(second_board, "20%")

    stored_attempts = json.loads(attempts_path.read_text())["tries"]
    assert [attempt["student"] for attempt in stored_attempts] == ["Al 1", "22"]
    for student_id, depth in ("al1", 0.1), ("22", 0.2):
        assert ll.widgets.game("spring", student_id).attempt.depth == depth
        output = {"data": build_scorecard(read_attempts(attempts_path), student_id)}
        submission = read_game_submission({"cells": [{"outputs": [output]}]}, "spring")
        assert submission.student_id == student_id
        assert submission.get_ranked_attempt("spring").depth == depth
    with pytest.raises(ll.InputError, match="in quotes"):
        ll.widgets.game("spring", student=["al"])


def test_a_depth_that_overflows_a_float_leaves_the_player_unranked():
    submission = read_game_submission(make_game_notebook(make_attempt(depth=10**400)))
    assert "does not allow" in replay_contest({"ab1": submission}).unranked_reasons["ab1"]
