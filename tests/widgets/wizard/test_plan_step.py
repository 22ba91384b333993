from pathlib import Path

from liftlab.widgets.interactive_chart import InteractiveChart
from tests.widgets.wizard.sample_data import (
    COST_AND_MARGIN,
    CUSTOMERS,
    FAIR_SAMPLE,
    RANK_BY_RECENCY,
)


def test_all_tabs_and_the_report_share_the_same_costs(user):
    user.fill_in(FAIR_SAMPLE, RANK_BY_RECENCY, COST_AND_MARGIN)
    user.fill_in({"Currency sign": "£", "Show": "Profit"})
    (profit_chart,) = (
        child for child in user.wizard.children if isinstance(child, InteractiveChart)
    )
    profit_chart.controls["fixed_cost"].box.value = "33"
    profit_chart.controls["cost"].handle.value = 20  # of 100, on a track that ends at 2.00
    assert profit_chart in user.wizard.children

    user.fill_in({"Show": "Budget", "Budget, in mailings": "1,500"})
    assert profit_chart.comm is None  # closed
    assert user.controls["Cost of a mailing"].box.value == "£0.40"

    user.click_button("Save the report")
    report_html = Path("report.html").read_text(encoding="utf-8")
    expected_profit = 6 * CUSTOMERS["buyer"].sum() - 0.4 * 1_500 - 33
    profit_text = f"£{abs(expected_profit):,.0f}"
    assert profit_text in user.page_text
    assert profit_text in report_html
    assert "fixed cost is £33" in report_html


def test_changing_the_currency_keeps_the_cost_box(user):
    user.fill_in(FAIR_SAMPLE, RANK_BY_RECENCY, {"Show": "Budget"})
    cost_box = user.controls["Cost of a mailing"]
    user.fill_in({"Currency sign": "kr", "Cost of a mailing": "2 kr"})
    assert user.controls["Cost of a mailing"] is cost_box
    assert cost_box.value == 2
