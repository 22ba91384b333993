"""Interactive charts in Chromium, with kernel latency.

Expected values are computed from the case studies' counts, independently of liftlab.
"""

import numpy as np
import pytest
from playwright.sync_api import expect

from liftlab_jupyter import WIDGET_VIEW_MIME_TYPE
from tests.browser.interactive_chart_page import (
    InteractiveChartPage,
    parse_number,
    run_lesson_charts,
)
from tests.browser.jupyterlab import (
    add_kernel_latency,
    drag_slider,
    execute_command,
    requires_chromium,
    run_cells,
    start_workbook,
)

pytestmark = requires_chromium

CUMULATIVE_CUSTOMERS = np.cumsum([0, 3748, 7424, 3820, 6254, 6158, 6229, 6184, 5346, 4837])
CUMULATIVE_BUYERS = np.cumsum([0, 670, 1058, 459, 638, 521, 474, 389, 203, 110])
SETUP_SOURCE = """
import liftlab as ll, pandas as pd
deciles = ll.datasets.recency_deciles()
recency = ll.GainCurve.from_counts(deciles["customers"], deciles["buyers"])
groups = ll.GainCurve.from_counts([200, 70, 230, 500], [19, 6, 15, 10])
five_rows = ll.GainCurve.from_scores([1, 0, 1, 1, 0], [5, 4, 3, 2, 1])
# Buyers per 100 treated and 100 control: 30 and 10 in the top half, 10 and 20 in the bottom half.
uplift = ll.UpliftCurve.from_scores(
    [index < buyers for buyers in (30, 10, 10, 20) for index in range(100)],
    [1] * 200 + [0] * 200,
    ([1] * 100 + [0] * 100) * 2,
)
# 100 recent customers and 100 others. In training 20 and 2 buy; in the holdout, 15 and 5.
train, holdout = (
    pd.DataFrame({"r": [1] * 100 + [9] * 100, "f": 1, "m": 1}).assign(
        buyer=[index < buyers for buyers in counts for index in range(100)]
    )
    for counts in ((20, 2), (15, 5))
)
"""
ARGUMENTS_BY_CHART = {
    "deciles": "recency",
    "base_rate": "recency",
    "depth": "recency",
    "compare": '{"Recency": recency, "Groups": groups}, bins=10',
    "rows": "five_rows",
    "strength": "",
    "uncertainty": "ll.Campaign(groups, 200_000), 40_000",
    "uplift": "uplift, customers=10_000, cost=1, margin=40",
    "rfm_cells": 'train, holdout, "buyer", recency="r", frequency="f", monetary="m", cost=1, '
    "margin=10",
}


def interpolate_recency_buyers(mailing_count):
    return np.interp(mailing_count, CUMULATIVE_CUSTOMERS, CUMULATIVE_BUYERS)


def interpolate_targeting_gain(depth):
    return np.interp(depth, [0, 0.2, 0.27, 0.5, 1], [0, 0.38, 0.5, 0.8, 1])


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("sliders")


@pytest.fixture(scope="module")
def page(home):
    with start_workbook(home) as page:
        yield page


def test_budget_and_goal_charts_in_lesson_6(page, home):
    budget, goal = run_lesson_charts(page, "06_budget_and_goal.ipynb", chart_count=2)
    drag_slider(page, budget.widget, 0.2)
    budget.expect_text("best 40,000 customers should find 3,800 buyers, 1,800 more")
    background, *layers = (
        element.bounding_box()
        for element in budget.widget.locator("img, svg[viewBox='0 0 620 340']").all()
    )
    assert layers == [pytest.approx(background, abs=1)] * 2
    budget.assert_drawn("line", (0, 0), (40_000, 3_800), (54_000, 5_000), (100_000, 8_000))
    budget.assert_drawn("marker", (40_000, 3_800))
    budget.assert_drawn("marker", (40_000, 2_000))

    budget.type_text("Response rate", "2.25%")
    budget.expect_table_value("Buyers", "1,710")
    for text in "60", "0.5":
        budget.type_text("Response rate", text)
    budget.type_text("Budget, in mailings", "41,234")
    budget.type_text("Database size", "123457")
    budget.expect_table_value(
        "Buyers", f"{interpolate_targeting_gain(41_234 / 123_457) * 123_457 * 0.005:,.0f}"
    )
    budget.expect_text("= 0.5%", "= 123,457")
    budget.click_button("Money")
    budget.expect_input_value("Budget, in money", "$41,234")
    del budget.typed_text["Budget, in mailings"]
    budget.type_text("Budget, in money", "7,777.50")
    for fraction in 0.01, 0.4:
        drag_slider(page, budget.widget, fraction, slider_index=2)
    del budget.typed_text["Database size"]
    budget.expect_input_value("Database size", "200,000")
    budget.expect_text("best 7,777 customers should find 73.9 buyers")  # 7,777 * 0.5% * 1.9
    budget.click_button("Reset")
    budget.expect_text("best 20,000 customers should find 1,900 buyers")
    budget.expect_input_value("Response rate", "5%")

    drag_slider(page, goal.widget, 0.5)
    goal.expect_text("5,000 buyers should take 54,000 mailings, 46,000 fewer")
    goal.assert_drawn("marker", (100_000, 5_000))
    goal.type_text("Response rate", "2")
    goal.expect_text("goal of 5,000 buyers is out of reach: the most that can be had is 4,000")
    goal.expect_input_value("Goal, in buyers", "5,000")
    goal.type_text("Goal, in buyers", "3,801")
    goal.type_text("Database size", "400,001")
    goal.type_text("Response rate", "2.5")
    goal.expect_text("3,801 buyers should take 80,024 mailings")
    goal.type_text("Goal, in buyers", "many")
    goal.press_slider_key("Response rate", "ArrowRight")
    goal.expect_text("cannot be “many”", "Not used (still 3,801)")

    expect(page.locator("[data-mime-type$=stderr], mjx-container")).to_have_count(0)
    execute_command(page, "docmanager:save")
    saved_notebook = (home / "lessons" / "06_budget_and_goal.ipynb").read_text(encoding="utf-8")
    assert "image/png" in saved_notebook and WIDGET_VIEW_MIME_TYPE not in saved_notebook


def test_profit_chart_in_lesson_7(page):
    (profit,) = run_lesson_charts(page, "07_profit.ipynb", chart_count=1)
    profit.type_text("Budget", "5000")
    profit.type_text("Cost of a mailing", "0.75")
    profit.expect_table_value("Mailings", "6,666")
    profit.expect_table_value("Profit in the test", "$1,516")
    profit.expect_table_value("Spend", "$5,000")
    expect(profit.get_control("Budget")).to_contain_text("= $5,000")
    profit.assert_drawn("marker", (6_666, 1_516))
    profit.assert_drawn(
        "line",
        *zip(
            CUMULATIVE_CUSTOMERS, 6 * CUMULATIVE_BUYERS - 0.75 * CUMULATIVE_CUSTOMERS, strict=True
        ),
    )
    assert profit.get_primitives("polygon")[0][:, 0].min() == pytest.approx(6_666, abs=150)

    profit.type_text("Margin on a sale", "5.50")
    profit.type_text("Cost of a mailing", "0.45")
    profit.type_text("Fixed cost", "333")
    profit.expect_table_value(
        "Profit in the test",
        f"${5.5 * interpolate_recency_buyers(10_371) - 0.45 * 10_371 - 333:,.0f}",
    )
    profit.click_button("Reset")
    profit.expect_table_value("Profit in the test", "$6,374")

    profit.type_text("Budget", "25000")
    profit.type_text("Margin on a sale", "30")
    profit.type_text("Cost of a mailing", "1")
    profit.expect_table_value(
        "Profit in the test", f"${30 * interpolate_recency_buyers(25_000) - 25_000:,.0f}"
    )
    profit.expect_table_value("Spend", "$25,000")
    profit.type_text("Budget", "no limit")
    profit.expect_table_value("Spend", "$45,163")

    profit.type_text("Margin on a sale", "6000")
    profit.expect_table_value("Spend", "$50,000")
    profit.press_slider_key("Margin on a sale", "ArrowLeft")
    profit.expect_input_value("Margin on a sale", "$14.80")


@pytest.fixture(scope="module")
def charts(page, home):
    calls = [f"ll.widgets.{name}({arguments})" for name, arguments in ARGUMENTS_BY_CHART.items()]
    cells = run_cells(page, home, "others.ipynb", [SETUP_SOURCE, *calls])
    add_kernel_latency(page)
    return {
        name: InteractiveChartPage(cells.nth(cell_index).locator(".liftlab"))
        for cell_index, name in enumerate(ARGUMENTS_BY_CHART, start=1)
    }


def test_deciles_and_base_rate_charts(charts):
    deciles = charts["deciles"]
    base_rate = charts["base_rate"]
    deciles.type_text("Mail down to decile", "2")
    deciles.expect_table_value("Cum. lift", "171")
    deciles.assert_drawn("polygon", (1.6, 0), (1.6, 1058 / 7424), (2.4, 1058 / 7424))
    deciles.press_slider_key("Mail down to decile", "ArrowRight")
    deciles.expect_table_value("Buyers", "2,187")
    base_rate.type_text("Overall response rate", "3.33")
    top_decile_rate = 0.0333 * (670 / 3748) / (4522 / 50_000)
    base_rate.expect_table_value("Response rate", f"{top_decile_rate:.2%}")
    base_rate.assert_drawn("polygon", (0.6, top_decile_rate), (1.4, top_decile_rate))


def test_depth_and_compare_charts(charts):
    depth = charts["depth"]
    compare = charts["compare"]
    depth.type_text("Depth", "12.34")
    depth.expect_table_value("Buyers", f"{interpolate_recency_buyers(6_170):,.0f}")
    depth.assert_drawn("marker", (0.1234, interpolate_recency_buyers(6_170) / 4522))
    compare.type_text("Depth", "22.5")
    compare.type_text("Number of bins", "1")
    compare.expect_table_value("Recency", "22.5%")
    compare.type_text("Number of bins", "77")
    compare.widget.get_by_label("Recency").click()
    expect(compare.widget.locator("circle")).to_have_count(2)
    compare.expect_table_value("Groups", f"{interpolate_targeting_gain(0.225):.1%}")
    compare.assert_drawn("line", (0.2, 0.38), (0.27, 0.5), (0.5, 0.8))


def test_rows_and_strength_charts(charts):
    rows = charts["rows"]
    strength = charts["strength"]
    rows.type_text("Rows mailed", "3")
    rows.expect_table_value("Cum. gain", "66.7%")
    rows.assert_drawn("marker", (3, 2))
    strength.type_text("Strength (AUC)", "0.855")
    strength.type_text("Response rate", "32.5")
    area = 0.855 * (1 - 0.325) + 0.325 / 2
    strength.expect_table_value("Area (shaded)", f"{area:.2f}")
    (shaded_polygon,) = strength.get_primitives("polygon")
    assert abs(np.trapezoid(shaded_polygon[:, 1], shaded_polygon[:, 0])) == pytest.approx(
        area, abs=0.005
    )


def test_uncertainty_chart(charts):
    uncertainty = charts["uncertainty"]
    uncertainty.type_text("Customers tested", "54,321")
    uncertainty.type_text("Confidence level", "68.27")
    uncertainty.expect_text("test of 54,321 customers, we can be 68.27% sure")
    low, _, high = map(
        parse_number, uncertainty.widget.locator("td:nth-child(2)").all_inner_texts()[1:4]
    )
    # Parameter uncertainty of a 9.5% rate in a fifth of the test, plus sampling variance.
    standard_error = 40_000 * np.sqrt(0.095 * 0.905 * (5 / 54_321 + 1 / 40_000))
    assert (low, high) == pytest.approx(
        (3_800 - standard_error, 3_800 + standard_error), abs=0.1 * standard_error
    )
    uncertainty.assert_drawn("polygon", (40_000, low), (40_000, high))


def test_uplift_and_rfm_cells_charts(charts):
    uplift = charts["uplift"]
    rfm_cells = charts["rfm_cells"]
    uplift.type_text("Depth", "12.5")
    uplift.expect_table_value("Model", "250")  # 1,250 mailings at an uplift of 20%
    uplift.assert_drawn("line", (0, 0), (0.5, 20), (1, 10))
    uplift.assert_drawn("marker", (0.125, 5))
    rfm_cells.type_text("Bins for each measure", "1")
    rfm_cells.expect_text("earns $20 on the customers it learnt from, and $0 on new")
    rfm_cells.press_slider_key("Bins for each measure", "ArrowRight")
    rfm_cells.expect_text("earns $100 on the customers it learnt from, and $50 on new")
    rfm_cells.assert_drawn("marker", (2, 50))
