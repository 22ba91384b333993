"""The game as a class contest. Each player's choices are replayed, and no stored profit is used."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from liftlab.calc.game.rules import Debrief, Game, replay_game
from liftlab.formats import format_list
from liftlab.homework.answer_sheet import RECORD_MIME_TYPE
from liftlab.homework.variant_id import normalize_id
from liftlab.io.game_attempts import (
    GAME_MIME_TYPE,
    Attempt,
    deserialize_attempts,
    normalize_identifier,
)
from liftlab.validation.errors import InputError

_GAME_LESSON = 11
_PLACEHOLDER_MARKET_CODE = "classcode"  # in the lesson's cell, before the student edits it
_MAX_DISPLAYED_CODE_LENGTH = 40


@dataclass(frozen=True)
class GameSubmission:
    student_id: str  # as typed into the game, or ""
    market_code: str  # the market that the instructor named, or ""
    attempts: Sequence[Attempt]  # all that the notebook lists, oldest first

    def list_own_attempts(self, market_code: str) -> list[Attempt]:
        return [
            attempt
            for attempt in self.attempts
            if attempt.code == market_code and attempt.matches_student(self.student_id)
        ]

    def get_ranked_attempt(self, market_code: str) -> Attempt:
        """Return the student's first attempt in the market. If it cannot be ranked, raise."""
        own_attempts = self.list_own_attempts(market_code)
        if own_attempts:
            first: Attempt = own_attempts[0]
            if first.debrief is None:
                raise InputError("Its first try paid for a test, and was never committed.")
            return first
        played_codes = [attempt.code for attempt in self.attempts]
        if market_code in played_codes:
            raise InputError(f"Its tries in market “{market_code}” were played under another id.")
        displayed = dict.fromkeys(code[:_MAX_DISPLAYED_CODE_LENGTH] for code in played_codes)
        raise InputError(
            f"It has no try in market “{market_code}”, only in {format_list(displayed)}."
        )


@dataclass(frozen=True)
class PlayerResult:
    """A player's first attempt, replayed."""

    player: str
    test_size: int
    model: str
    depth: float
    outcome: Debrief
    attempt_count: int
    note: str


@dataclass(frozen=True)
class ContestResults:
    game: Game
    player_results: Sequence[PlayerResult]
    unranked_reasons: Mapping[str, str]  # by player


def is_game_notebook(notebook: Any) -> bool:
    """Whether `notebook` is the game's lesson or records a game, and records no homework."""
    try:
        lesson = notebook.get("metadata", {}).get("liftlab", {}).get("lesson")
        has_game = lesson == _GAME_LESSON or bool(_find_outputs(notebook, GAME_MIME_TYPE))
        return has_game and not _find_outputs(notebook, RECORD_MIME_TYPE)
    except (LookupError, TypeError, AttributeError):
        return False


def read_game_submission(notebook: Any, market_code: str = "") -> GameSubmission:
    """Read the attempts in `notebook`, or raise InputError with why it cannot be ranked.

    Without a `market_code`, `replay_contest` chooses the market.
    """
    scorecards = []
    for record in _find_outputs(notebook, GAME_MIME_TYPE):
        try:
            scorecards.append((deserialize_attempts(record), record.get("student")))
        except InputError as error:
            raise InputError(f"Its game cannot be read: {error}.") from None
    # Each scorecard lists every attempt so far, so the longest is the latest. An id breaks a tie.
    attempts, student_id = max(
        scorecards, key=lambda scorecard: (len(scorecard[0]), bool(scorecard[1])), default=([], "")
    )
    if not attempts:
        raise InputError(
            "It records no try at the game. Its outputs were cleared, or it was saved before "
            "the game was played."
        )
    submission = GameSubmission(
        normalize_id(student_id, "student id"), normalize_identifier(market_code), attempts
    )
    if submission.market_code:
        submission.get_ranked_attempt(submission.market_code)  # raises if there is none
    return submission


def _find_outputs(notebook: Any, mime_type: str) -> list[Any]:
    outputs = (output for cell in notebook["cells"] for output in cell.get("outputs", []))
    return [output["data"][mime_type] for output in outputs if mime_type in output.get("data", {})]


def replay_contest(submissions: Mapping[str, GameSubmission]) -> ContestResults:
    """Replay each player's first attempt. `submissions` is keyed by player, and is not empty."""
    game = Game(_choose_market_code(submissions.values()))
    player_results = []
    unranked_reasons = {}
    for player, submission in submissions.items():
        try:
            player_results.append(_replay_submission(player, submission, game))
        except InputError as error:
            unranked_reasons[player] = str(error)
    return ContestResults(game, player_results, unranked_reasons)


def _choose_market_code(submissions: Iterable[GameSubmission]) -> str:
    """Return the market with the most players. The placeholder loses a tie."""
    player_counts: Counter[str] = Counter()
    for submission in submissions:
        if submission.market_code:
            player_counts[submission.market_code] += 1
            continue
        for code in dict.fromkeys(attempt.code for attempt in submission.attempts):
            player_counts[code] += 1
    return max(
        player_counts, key=lambda code: (player_counts[code], code != _PLACEHOLDER_MARKET_CODE)
    )


def _replay_submission(player: str, submission: GameSubmission, game: Game) -> PlayerResult:
    first: Attempt = submission.get_ranked_attempt(game.code)
    assert first.model is not None and first.depth is not None  # it was committed
    try:
        outcome = replay_game(game, first.tested, first.model, first.depth)
    except (InputError, OverflowError) as error:  # a JSON integer may be too large for a float
        raise InputError(f"The game does not allow its recorded choices. {error}") from None

    first_in_market = next(attempt for attempt in submission.attempts if attempt.code == game.code)
    note = ""
    if first_in_market is not first:
        note = "The notebook lists an earlier try in this market, under another id."
    elif first.number != 1:
        note = "The notebook's list lacks an earlier try in this market."
    attempt_count = len(submission.list_own_attempts(game.code))
    return PlayerResult(
        player, first.tested, first.model, first.depth, outcome, attempt_count, note
    )
