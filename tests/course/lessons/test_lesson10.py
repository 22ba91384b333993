"""Lesson 10's conclusions against its simulator, and the grading of saved copies."""

import numpy as np
import pytest

import liftlab as ll
from liftlab.calc.rng import make_rng
from liftlab.datasets import uplift_experiment
from tests.course.lesson_notebooks import run_lesson

CAMPAIGN = {"customers": 100_000, "cost": 1, "margin": 40}
CURVE_PROFIT_QUESTION = 4


@pytest.fixture(scope="module", params=[(), (1,), (2,)], ids=["shipped", "stream 1", "stream 2"])
def lesson(request):
    """The notebook's namespace. The other random streams show that no result relies on a seed."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(uplift_experiment, "make_rng", lambda key: make_rng(key, *request.param))
        return run_lesson(10)


def compute_true_profits(lesson):
    """Return the campaign's true profit after each holdout customer, in order of uplift score."""
    truth = lesson["truth"].iloc[np.argsort(-lesson["uplift_score"].to_numpy())]
    profits = 40 * (truth["if_mailed"] - truth["if_left_alone"]).to_numpy() - 1
    return profits.cumsum() * 100_000 / len(profits)


def test_truth_describes_the_holdout(lesson):
    holdout = lesson["holdout"]
    assert lesson["truth"][holdout.columns].equals(holdout)


def test_holdout_peak_earns_more_than_the_break_even_depth(lesson):
    true_profits = compute_true_profits(lesson)
    break_even_profit, peak_profit = (
        true_profits[round(lesson[name] * len(true_profits)) - 1] for name in ("depth", "peak")
    )
    assert lesson["plans"]["Truth"].tolist() == pytest.approx([break_even_profit, peak_profit])
    assert peak_profit > break_even_profit > 0 > true_profits[-1]
    assert peak_profit > 0.97 * true_profits.max()


def test_both_forecasts_are_close_to_the_truth(lesson):
    # A forecast's standard error is about 4% of its value.
    plans = lesson["plans"]
    assert plans["Forecast"].tolist() == pytest.approx(plans["Truth"].tolist(), rel=0.12)
    assert lesson["expected_profit"] > 0.95 * lesson["peak_profit"]


def test_scores_overstate_the_uplift_between_the_two_depths(lesson):
    between = lesson["between"]
    assert lesson["true_uplift"][between].mean() < 1 / 40 < lesson["uplift_score"][between].mean()


def test_slider_predictions_match_the_lesson_text(lesson):
    """No stored notebook output covers these values."""
    by_uplift = lesson["by_uplift"]
    profits = lesson["by_response"].profit_at([0.1, 0.3, 0.6], **CAMPAIGN)
    assert profits[0] < 0
    assert abs(profits[1]) < 10_000
    assert 0 < profits[2] < by_uplift.profit_at(0.6, **CAMPAIGN) / 3

    depths = np.arange(1, 101) / 100
    assert lesson["peak"] < depths[by_uplift.qini_at(depths).argmax()]


@pytest.mark.parametrize(
    ("passes_halves", "released_answer"), [(True, 28_613.99), (False, 36_205.77)]
)
def test_saved_copies_are_graded_on_the_rows_that_they_show(passes_halves, released_answer):
    """These are the calls of released notebooks. `released_answer` is from liftlab 0.2.0."""
    test = ll.datasets.uplift_test()
    if passes_halves:
        train, holdout = ll.split(test, "buyer")
        exercises = ll.exercises.lesson(10, halves=(train, holdout))
    else:
        train, holdout = test.head(30_000), test.tail(30_000)
        exercises = ll.exercises.lesson(10)
    predictors = ["orders", "visits", "complaints"]
    if_mailed = ll.ScoringModel.from_frame(train[train["mailed"] == 1], "buyer", predictors)
    if_left_alone = ll.ScoringModel.from_frame(train[train["mailed"] == 0], "buyer", predictors)
    uplift_score = if_mailed.score(holdout) - if_left_alone.score(holdout)
    by_uplift = ll.UpliftCurve.from_scores(holdout["buyer"], uplift_score, holdout["mailed"])

    answer = by_uplift.profit_at(0.25, customers=100_000, cost=2, margin=40)
    assert exercises.check(CURVE_PROFIT_QUESTION, answer).heading == "✓ Correct."
    assert exercises.check(CURVE_PROFIT_QUESTION, released_answer).heading == "✓ Correct."


@pytest.mark.parametrize("test_size", [60_000, 80_000])
def test_scaling_to_the_test_size_gets_specific_feedback(test_size):
    halves = ll.split(ll.datasets.uplift_test(customers=test_size), "buyer")
    exercises = ll.exercises.lesson(10, halves=halves)
    expected_profit = exercises.get_key(CURVE_PROFIT_QUESTION).expected
    feedback = exercises.check(CURVE_PROFIT_QUESTION, expected_profit * test_size / 100_000)
    assert "the size of the test" in feedback.text
