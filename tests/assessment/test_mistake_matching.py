"""The thresholds that decide whether a mistake explains an answer, tested on both sides."""

import pytest

from liftlab.assessment.answer_keys import grade_answer
from liftlab.assessment.formula_graph import Given, Step
from liftlab.assessment.working import Working


def build_key(mistaken_value, *, authored, tolerance=1):
    """Build a key that expects 70,000 and has one mistake whose result is `mistaken_value`."""
    slips = {"the mistake": str(mistaken_value)} if authored else {}
    instead = {} if authored else {"the mistake": mistaken_value}
    return Working(
        tolerance,
        revenue=Given("the revenue", 70_000, "money", instead),
        total=Step("the total", "revenue", "money", slips),
    )


@pytest.mark.parametrize(
    ("mistaken_value", "answer", "matches_derived", "matches_authored"),
    [
        (12_345, 12_300, True, True),  # rounded to three digits
        (12_345, 12_371, True, True),  # a long answer that has drifted by 0.2%
        (12_345, 12_395, False, False),  # by 0.4%
        (52_345, 52_400, False, True),  # a short answer that has drifted by 0.1%
        (52_345, 52_000, True, True),  # rounded to two digits, 0.7% off
        (12_345, 12_000, False, True),  # rounded to two digits, 2.8% off
    ],
)
def test_match_depends_on_digits_and_relative_error(
    mistaken_value, answer, matches_derived, matches_authored
):
    for authored, expected in (False, matches_derived), (True, matches_authored):
        result = build_key(mistaken_value, authored=authored).grade_answer(answer)
        assert ("the mistake" in result.mistake_message) == expected, authored


@pytest.mark.parametrize(
    ("answer", "authored", "expected_status"),
    [(70_234, True, "wrong"), (70_200, True, "right"), (70_234, False, "right")],
)
def test_only_unrounded_authored_mistake_overrules_tolerance(answer, authored, expected_status):
    key = build_key(70_234, authored=authored, tolerance=500)
    assert key.grade_answer(answer).status == expected_status


@pytest.mark.parametrize(
    ("answer", "expected_status"), [("3.12%", "wrong"), ("3.1%", "unreadable")]
)
def test_percentage_for_amount_needs_conclusive_match(answer, expected_status):
    key = Working(
        1,
        rate=Given("the rate", 0.0312, "share"),
        buyers=Step("the buyers", "rate * 700", "count"),
    )
    assert grade_answer(key, answer).status == expected_status
