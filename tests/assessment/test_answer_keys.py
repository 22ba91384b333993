from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from liftlab.assessment.answer_keys import Choice, grade_answer
from liftlab.assessment.answers import normalize_answer
from liftlab.assessment.formula_graph import Given
from liftlab.assessment.working import Working


def make_key(expected, unit, tolerance):
    return Working(tolerance, answer=Given("the answer", expected, unit))


SHARE = make_key(0.3821, "share", 0.005)
COUNT = make_key(54_000, "count", 1)
MONEY = make_key(-6_374, "money", 1)
INDEX = make_key(197.66, "index", 1)


@pytest.mark.parametrize(
    ("key", "answers", "has_message"),
    [
        (
            SHARE,
            [0.38, "38%", "38.2 %", "0,38", (0, 38), np.float32(0.382), Decimal("0.38")],
            False,
        ),
        (SHARE, [38, "38.21"], True),
        (
            COUNT,
            ["54,000", "54 000", (54, 0), "54k", "54,000 mailings", pd.Series([54_000])],
            False,
        ),
        (COUNT, ["54.000"], True),
        (MONEY, ["-$6,374", "−$6,374.00", "($6,374)", "$-6374", (-6, 374), np.int64(-6374)], False),
        (INDEX, [198, "197.7"], False),
        (INDEX, [1.98, "1.98x", "198%"], True),
    ],
)
def test_common_number_formats_are_accepted(key, answers, has_message):
    for answer in answers:
        result = grade_answer(key, normalize_answer(answer))
        assert (result.status, bool(result.message)) == ("right", has_message), answer


def test_answers_outside_tolerance_are_wrong():
    for key, answer in (SHARE, 0.39), (SHARE, "0.38%"), (MONEY, -6_327), (MONEY, 6_374), (INDEX, 2):
        assert grade_answer(key, normalize_answer(answer)).status == "wrong"


@pytest.mark.parametrize("unit", ["count", "money"])
def test_omitted_thousands_are_not_inferred(unit):
    for expected, answers in (9_000, [9, "9", "$9", 9.0, "9.00"]), (3_800, [3.8, "3,8"]):
        for answer in answers:
            result = grade_answer(make_key(expected, unit, 1), normalize_answer(answer))
            assert result.status == "wrong" and "number of zeros" in result.message, answer
    assert grade_answer(make_key(6_043, unit, 1), 6.043).status == "right"
    assert grade_answer(make_key(6_043_000, unit, 1), "6.043k").status == "wrong"
    assert grade_answer(make_key(90, unit, 1), "9000%").status == "unreadable"


def test_comma_before_three_digits_is_decimal_unless_unit_is_an_amount():
    assert grade_answer(make_key(0.03125, "share", 0.0001), "3,125%").status == "right"
    assert grade_answer(make_key(3.176, "plain", 0.01), "3,176").status == "right"
    assert grade_answer(make_key(3.176, "money", 0.01), "3,176").status == "wrong"


def test_decimal_comma_does_not_accept_tenfold_error_or_count_for_rate():
    assert grade_answer(make_key(183.5, "index", 1), "1,835").status == "wrong"
    assert grade_answer(make_key(183.5, "index", 1), "1,835x").status == "right"
    assert grade_answer(make_key(1.116, "share", 0.005), "1,116").status == "wrong"
    assert grade_answer(make_key(0.45, "share", 0.005), "45,000").status == "wrong"


def test_only_rounded_answer_gets_rounding_message():
    key = make_key(0.051372, "share", 0.0001)
    for answer in 0.05, "5.1%", 5.1, 5:
        assert "rounded too far" in grade_answer(key, normalize_answer(answer)).message
    for answer in 0.0523456789, "5.21%", "5.4%", 0.0491:
        result = grade_answer(key, normalize_answer(answer))
        assert result.status == "wrong" and "close" not in result.message


def test_column_may_be_separated_by_commas_without_spaces():
    key = make_key([198, 158, 140, 120], "index", 1)
    assert grade_answer(key, "198,158,140,120").status == "right"


def test_choice_accepts_letter_or_option_text():
    key = Choice("b", {"List A": "no", "List B": ""})
    for answer in "b", "B)", "(b)", "list b", "b. List B":
        assert grade_answer(key, answer).status == "right", answer
    assert grade_answer(key, "ab").status == "unreadable"


def test_wrong_column_reports_first_wrong_row():
    result = grade_answer(
        make_key([1, 2, 3], "count", 0.1), normalize_answer(pd.DataFrame({"x": [1, 2, 4]}))
    )
    assert "1 of the 3 rows, first in row 3" in result.message
