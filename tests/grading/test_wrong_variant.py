from tests.grading.builders import make_notebook


def test_an_answer_merely_near_a_known_mistake_may_come_from_another_variant(grade_directory):
    # Computed from the sample numbers. On the student's own, some are near a mistake by chance.
    answers = dict(enumerate([0.0, 15530.0, "12%", 18200.0, 1.34508393, 12100.0], 1))
    notebook = make_notebook("s12", "c", answers, name="profit")
    row = grade_directory({"a.ipynb": notebook}, "--course", "c").loc["a.ipynb"]
    assert row["status"] == "check"
    assert "Its answers fit the sample numbers" in row["problems"]
