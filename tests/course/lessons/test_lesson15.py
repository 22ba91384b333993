from liftlab.course.catalog import create_exercises


def test_lower_bound_accepts_two_standard_errors_as_in_lesson_9():
    exercises = create_exercises(15)
    assert exercises.check(3, 0.45 - 2 * 0.35).heading == "✓ Correct."
    assert exercises.check(3, "-0.24").heading == "✓ Correct."
    assert exercises.check(3, 0.45 - 1.645 * 0.35).heading != "✓ Correct."
