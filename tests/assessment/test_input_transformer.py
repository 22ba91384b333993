"""Numbers and quotes as students type them, rewritten to Python."""

import pytest

from liftlab.assessment.input_transformer import rewrite_as_python


def evaluate_answer(source):
    namespace = {}
    exec(rewrite_as_python(source), namespace)
    return namespace["answer"]


@pytest.mark.parametrize(
    "text",
    [
        *("6,043", "5.14%", "$15,418", "1,050", "-$1,200", "54 000", "3,800 buyers", "1,728"),
        *("0,38", "40k", "($6,374)", "5 %", "1.98x", "−12", "54'000", "1,234,567.5", "b)"),
        *("ƒ5", "70 days"),
    ],
)
def test_formatted_number_is_quoted(text):
    assert (
        evaluate_answer(f"answer = {text}")
        == evaluate_answer(f" answer={text}  # it's 1,000\n")
        == text
    )
    # Inside a call, the parenthesis of b) would close the call.
    argument = repr(text) if text == "b)" else text
    assert rewrite_as_python(f"ex.check(1, {argument})") == f"ex.check(1, {text!r})"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,728 / 11,172", 1728 / 11172),
        ("$0.60 / $10", 0.06),
        ("5% * 200,000", 10_000),
        ("(1,728 - 1,050) / 54 000", 678 / 54_000),
        ("100%-38%", 0.62),
        ("12% - 0.05", 0.07),
        ("3 × 1,000 ÷ 4", 750),
        ("3% x 2.4", 0.072),
        ("1.250\nanswer = answer * 2", 2.5),
        ("max(40,000, 3)", 40_000),
        ("[5%, 7.5%]", [0.05, 0.075]),
        ("[$1,200,\n  -$300]", [1200, -300]),
        ("0\nbuyers = 1,728\nrate = 50%\nanswer = buyers * rate", 864),
        ("“b”", "b"),
        ("‘5%’", "5%"),
        ('"b”', "b"),
        ("“““It’s\nso”””", "It’s\nso"),
    ],
)
def test_formatted_expressions_and_typographic_quotes_are_normalized(text, expected):
    assert evaluate_answer(f"answer = {text}") == pytest.approx(expected)


@pytest.mark.parametrize(
    "text",
    [
        *("[198, 158]", "[198,158]", "(198,158)", "198, 158", "(500)", "10 % 3", "7%-2", "1e-3"),
        *("round(2.345,2)", "max(100,200)", "t.loc[1,200]", "...", "b", "1_000", "-5", "9.04"),
        *('"$1,200 × “5%”"  # × 1,000', '"""\nanswer = 6,043\nIt’s ‘so’\n"""', "f'{x:,.0%}'"),
    ],
)
def test_valid_python_is_unchanged(text):
    source = f"answer = {text}\nex.check(1, answer)"
    assert rewrite_as_python(source) == source
