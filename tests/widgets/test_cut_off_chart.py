import pytest

import liftlab as ll

BOUGHT = [1, 0, 1, 0]
PROBABILITIES = [0.9, 0.7, 0.4, 0.1]


def test_summary_metrics_are_in_a_separate_table_from_the_confusion_matrix():
    cut_offs = ll.CutOffs.from_scores(BOUGHT, PROBABILITIES)
    reading = ll.widgets.cut_off(cut_offs, cost=1, margin=5).reading
    matrix_html, footer_html = reading.format_table_html().split("</table><table")
    assert "Accuracy" in footer_html
    assert "Accuracy" not in matrix_html
    assert matrix_html.count("<tr") == 3


@pytest.mark.parametrize(
    ("cut_offs", "message"),
    [
        (PROBABILITIES, "its type is list"),
        (ll.CutOffs.from_scores(BOUGHT, PROBABILITIES, best="low"), "low scores first"),
    ],
)
def test_invalid_cut_offs_are_an_input_error(cut_offs, message):
    with pytest.raises(ll.InputError, match=message):
        ll.widgets.cut_off(cut_offs, cost=1, margin=5)


def test_matrix_and_profit_are_scaled_to_the_database_size():
    cut_offs = ll.CutOffs.from_scores(BOUGHT, PROBABILITIES)
    chart = ll.widgets.cut_off(cut_offs, cost=1, margin=5, customers=400)
    assert chart.reading.rows[:2] == [("Mailed", "200", "100"), ("Not mailed", "0", "100")]
    assert chart.set(cut_off="70%").rows[-1] == ("Profit", "$300")
    assert chart.set(cut_off=1).rows[3] == ("Precision", "–")
