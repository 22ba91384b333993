import liftlab as ll
from liftlab.course.catalog import create_exercises
from tests.course.lesson_notebooks import run_lesson


def test_best_profit_explanation_names_the_last_profitable_decile():
    deciles = run_lesson(7)["deciles"]
    profitable = deciles.index[10 * deciles["buyers"] > 0.6 * deciles["customers"]]
    assert f"Deciles 1 to {profitable[-1]} beat 6%" in create_exercises(7).check(3, 18_200).text


def test_expected_profit_is_named_when_given_for_the_profit_in_the_test():
    deciles = ll.datasets.recency_deciles()
    curve = ll.GainCurve.from_counts(deciles["customers"], deciles["buyers"])
    plan = ll.Campaign(curve, cost=0.60, margin=10).best()
    exercises = ll.exercises.lesson(7)
    assert "That is the forecast" in exercises.check(3, plan.expected_profit).text
    assert "Correct" in repr(exercises.check(3, plan.profit))
