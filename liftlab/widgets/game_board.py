"""The user interface of the campaign game."""

import os
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from pathlib import Path

import ipywidgets as ui
from IPython.display import DisplayHandle, display
from matplotlib.figure import Figure

from liftlab.calc.game.market import MARKET_SIZE
from liftlab.calc.game.rules import MAX_TEST_SIZE, TEST_MAILING_COST, Game
from liftlab.charts.chart import render_static
from liftlab.charts.profit_chart import draw_profit
from liftlab.charts.rendering import scales
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_count, format_money, format_quantity
from liftlab.io.game_attempts import (
    ATTEMPTS_FILE_NAME,
    Attempt,
    read_attempts,
    restore_attempts,
    save_attempt,
)
from liftlab.tables import show
from liftlab.validation.errors import InputError
from liftlab.widgets.components import StatusText, create_primary_button, create_table_widget
from liftlab.widgets.controls.base import check_controls_valid
from liftlab.widgets.controls.selection import ToggleGroup
from liftlab.widgets.controls.slider import Slider, create_depth_slider
from liftlab.widgets.error_reporting import report_errors
from liftlab.widgets.game_scorecard import build_scorecard, format_depth
from liftlab.widgets.interactive_chart import InteractiveChart, WidgetWithPreview
from liftlab.widgets.reading import Reading

_MAX_STUDENT_ID_LENGTH = 100
_EMPTY_CHART_Y_LIMIT = 20_000
_EMPTY_CHART_TEXT_Y = 4_000


class GameBoard(WidgetWithPreview):
    """Three steps: test, plan and debrief. The board advances only after the attempt is saved."""

    def __init__(self, code: str, student: str | int = "") -> None:
        if not isinstance(student, str | int) or len(str(student)) > _MAX_STUDENT_ID_LENGTH:
            raise InputError(
                f"student must be text or an integer of at most {_MAX_STUDENT_ID_LENGTH} "
                f"characters, but it is {student!r:.60}.",
                hint='Write your student id in quotes, as in student="ab123".',
            )
        self.student = str(student).strip()
        self.game = Game(code)
        self.attempt: Attempt | None = None
        self._attempts_path = Path(ATTEMPTS_FILE_NAME).absolute()
        self._scorecard_display = DisplayHandle()
        self._is_displayed = False

        introduction = repr(self.game)
        if self.student:
            introduction += f" You are playing as {self.student}."
        self._introduction = StatusText(introduction)
        self._test_cost_text = StatusText()
        self.status = StatusText()
        self.size = Slider("Customers to test", 0, MAX_TEST_SIZE, min_step=500, integer=True)
        self.size.add_listener(self._update_test_cost)
        self.size.add_listener(self.status.clear_text)  # an error applies only to the old input
        self.test_button = self._create_step_button("Run the test", self._run_test)
        self.commit_button = self._create_step_button("Commit and mail", self._commit_plan)
        self.replay_button = self._create_step_button("Play again", self._resume_game)

        super().__init__()
        self.add_class("liftlab-game")
        self._show_test_step()
        self._run_action(self._load_attempts)

    def _create_step_button(self, label: str, action: Callable[[], None]) -> ui.Button:
        def run_if_visible() -> None:
            # The second click of a double click arrives after the step has removed the button.
            if button in self.children:
                action()

        def handle_click() -> None:
            button.disabled = True
            try:
                self._run_action(run_if_visible)
            finally:
                button.disabled = False

        button = create_primary_button(label, handle_click)
        return button

    def _run_action(self, action: Callable[[], None]) -> None:
        self.status.set_text("Working…")
        with report_errors(self.status):
            action()
            self.status.clear_text()

    def _show_widgets(self, *widgets: ui.Widget) -> None:
        self.children = [self._introduction, *widgets, self.status]

    def _load_attempts(self) -> None:
        notebook_path = os.environ.get("JPY_SESSION_NAME")  # set by Jupyter for each kernel
        if notebook_path:
            restore_attempts(self._attempts_path, Path(notebook_path))
        self._resume_game(show_last_debrief=True)

    def _resume_game(self, show_last_debrief: bool = False) -> None:
        """Continue an uncommitted attempt. If there is none, show the last debrief or restart."""
        attempts = [
            attempt
            for attempt in read_attempts(self._attempts_path)
            if attempt.code == self.game.code and attempt.matches_student(self.student)
        ]
        uncommitted = [attempt for attempt in attempts if attempt.debrief is None]
        if uncommitted:
            self._show_plan_step(self._create_tested_game(uncommitted[0].tested), uncommitted[0])
        elif attempts and show_last_debrief:
            self._show_debrief_step(attempts[-1])
        else:
            self._show_test_step()

    def _show_test_step(self) -> None:
        self._update_test_cost()
        self._show_widgets(self.size.widget, self._test_cost_text, self.test_button)

    def _update_test_cost(self) -> None:
        cost = format_money(TEST_MAILING_COST * self.size.value)
        cost_sentence = f"This test costs {cost} to mail. You keep its sales."
        self._test_cost_text.set_text(self.size.error or cost_sentence)

    def _create_tested_game(self, test_size: int) -> Game:
        tested_game = Game(self.game.code)
        tested_game.test(test_size)
        return tested_game

    def _run_test(self) -> None:
        check_controls_valid([self.size])
        tested_game = self._create_tested_game(self.size.value)
        attempt = Attempt(
            code=tested_game.code,
            number=0,  # assigned when the attempt is saved
            margin=tested_game.margin,
            tested=tested_game.tested,
            buyers=int(tested_game.results["buyer"].sum()),
        )
        # An empty test costs and reveals nothing. It is not saved, so rerunning the cell undoes it.
        if tested_game.tested:
            attempt = self._save_attempt(attempt)
        self._show_plan_step(tested_game, attempt)

    def _show_plan_step(self, tested_game: Game, attempt: Attempt) -> None:
        self.game = tested_game
        self.attempt = attempt
        self.model = ToggleGroup("Model", tested_game.models)
        self.depth = create_depth_slider(0)
        self.forecast_chart = InteractiveChart(
            {"model": self.model, "depth": self.depth},
            self._draw_forecast,
            ["Forecast profit after the test"],
            simulated=True,
        )
        self.forecast_chart.add_listener(self.status.clear_text)
        self._show_widgets(
            StatusText(_describe_test(attempt)), self.forecast_chart, self.commit_button
        )

    def _draw_forecast(self, canvas: Canvas) -> Reading:
        forecasts = self.game.forecasts
        contacts = round(self.depth.value * (MARKET_SIZE - self.game.tested))
        # The introduction also gives the margin, but is out of view by now on a small screen.
        margin_sentence = f"A sale earns {format_money(self.game.margin)}."
        if not forecasts:
            _draw_empty_forecast(canvas)
            sentence = "With no buyers to learn from, you can only mail by recency, and hope."
            mailings_row = ("Mailings", format_count(contacts))
            return Reading((), [mailings_row], f"{sentence} {margin_sentence}")

        plans = {name: campaign.contact(contacts) for name, campaign in forecasts.items()}
        draw_profit(canvas, forecasts, plans)
        selected_plan = plans[self.model.value]
        rows = [
            (name, format_count(plan.buyers), format_money(plan.profit))
            for name, plan in plans.items()
        ]
        random_buyers = format_count(selected_plan.random_buyers)
        rows.append(("Random", random_buyers, format_money(selected_plan.random_profit)))
        sentence = (
            f"You are about to mail the best {format_quantity(contacts, 'customer')} by the model "
            f"“{self.model.value}”. The test shows a profit of "
            f"{format_money(selected_plan.profit)} from them."
        )
        return Reading(("Buyers", "Profit"), rows, f"{sentence} {margin_sentence}")

    def _commit_plan(self) -> None:
        check_controls_valid([self.depth])
        assert self.attempt is not None
        model_name = self.model.value
        depth = self.depth.value
        # Commit a copy, so that the player can still choose if saving fails.
        debrief = copy(self.game).commit(model_name, depth)
        committed = replace(self.attempt, model=model_name, depth=depth, debrief=debrief)
        self._show_debrief_step(self._save_attempt(committed, replaces=self.attempt))

    def _show_debrief_step(self, attempt: Attempt) -> None:
        assert attempt.debrief is not None
        self.attempt = attempt
        self.debrief = attempt.debrief
        summary = (
            f"{_describe_test(attempt)} You mailed the best {format_depth(attempt)} of the rest "
            f"by the model “{attempt.model}”."
        )
        self._show_widgets(
            StatusText(summary, heading=f"Try {attempt.number}."),
            create_table_widget(show(self.debrief.table(), "Debrief").to_html()),
            StatusText(repr(self.debrief)),
            self.replay_button,
        )

    def _save_attempt(self, attempt: Attempt, replaces: Attempt | None = None) -> Attempt:
        """Save `attempt`, refresh the scorecard, and return the attempt with its number."""
        attempt = replace(attempt, student=self.student or attempt.student)
        saved_attempt = save_attempt(self._attempts_path, attempt, replaces)
        if self._is_displayed:
            scorecard_bundle = build_scorecard(read_attempts(self._attempts_path), self.student)
            self._scorecard_display.update(scorecard_bundle, raw=True)
        return saved_attempt

    def _ipython_display_(self) -> None:
        board_bundle, metadata = self._repr_mimebundle_()
        display(board_bundle, metadata=metadata, raw=True)
        try:
            scorecard_bundle = build_scorecard(read_attempts(self._attempts_path), self.student)
        except InputError as error:
            scorecard_bundle = {"text/plain": str(error)}
        self._scorecard_display.display(scorecard_bundle, raw=True)
        self._is_displayed = True

    def render_static(self) -> tuple[Figure, str]:
        chart = render_static(_draw_empty_forecast, "Run this cell to play", True, None)
        return chart.figure, repr(self.game)


def _describe_test(attempt: Attempt) -> str:
    if not attempt.tested:
        return "You tested no one."
    customers = format_quantity(attempt.tested, "customer")
    return f"Your test of {customers} found {format_quantity(attempt.buyers, 'buyer')}."


def _draw_empty_forecast(canvas: Canvas) -> str:
    """Draw empty axes with a notice. Return the chart's sentence, which is empty."""
    canvas.set_scales(
        scales.make_number_scale(scales.DEPTH_SCALE.label, 0, MARKET_SIZE),
        scales.make_money_scale("Profit", -_EMPTY_CHART_Y_LIMIT, _EMPTY_CHART_Y_LIMIT, "$"),
    )
    notice = "There is no forecast until a test finds some buyers"
    canvas.draw_text(MARKET_SIZE / 2, _EMPTY_CHART_TEXT_Y, notice)
    return ""


def game(code: str, student: str | int = "") -> GameBoard:
    """Play the campaign game in a simulated market: pay for a test, choose a plan, and commit.

    Parameters
    ----------
    code : str
        The class code, in quotes. The same code gives everyone the same market.
    student : str or int, optional
        Your student id, in quotes, if you will hand the game in. It is recorded with your tries,
        and does not change the market.

    Returns
    -------
    GameBoard
        The board, which is displayed as the last line of a cell. Play it with its sliders and
        buttons; to play from code, use `ll.Game`. Every try is listed under the board, and saved
        in game_tries.json beside the notebook.

    Examples
    --------
    >>> board = ll.widgets.game("Spring")  # a simulated market
    >>> board.game.code  # capitals and spaces do not count
    'spring'
    """
    return GameBoard(code, student)
