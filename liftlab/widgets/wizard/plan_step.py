"""Plan the campaign with the lessons' table and interactive charts."""

from dataclasses import dataclass
from typing import Any

from liftlab.calc.campaigns.campaign import Campaign
from liftlab.calc.campaigns.plan import Plan
from liftlab.calc.curves.gain import GainCurve
from liftlab.charts.profit_sentences import describe_recommendation
from liftlab.formats import format_rate
from liftlab.tables import show
from liftlab.validation.errors import InputError
from liftlab.widgets.budget_chart import budget
from liftlab.widgets.components import create_table_widget
from liftlab.widgets.controls.number_box import NumberBox
from liftlab.widgets.controls.selection import ToggleGroup
from liftlab.widgets.depth_chart import depth
from liftlab.widgets.goal_chart import goal
from liftlab.widgets.interactive_chart import InteractiveChart
from liftlab.widgets.profit_chart import profit
from liftlab.widgets.wizard.code_generation import Expression, format_call
from liftlab.widgets.wizard.form import Form, InputRequired

_TABS = ("Table", "Gain and lift", "Budget", "Goal", "Profit")
_TAB_CONTENT_KEY = "tab content"
_CHOOSE_TAB_PROMPT = "To make a plan, choose Budget, Goal or Profit."
_MAX_CURRENCY_LENGTH = 4
_MAX_TABLE_BINS = 10


@dataclass(frozen=True)
class PlanResult:
    campaign: Campaign
    plan: Plan
    code_lines: list[str]  # assign the variables `campaign` and `plan`


def ask_for_plan(
    form: Form, curve: GainCurve, key_prefix: str, prospect_count: int | None
) -> PlanResult:
    """`key_prefix` ties the database size and the response rate to one file and outcome."""
    customer_count = prospect_count or _ask_for_customer_count(form, curve, key_prefix)
    response_rate = _ask_for_response_rate(form, curve, key_prefix)
    currency = _ask_for_currency(form)
    money_boxes = _add_money_boxes(form, curve, currency)
    form.add_control_errors()
    settings: dict[str, Any] = {name: box.value for name, box in money_boxes.items()}
    settings |= {"response_rate": response_rate, "currency": currency}
    campaign = Campaign(curve, customer_count, **settings)

    tab = form.add_control("tab", None, lambda: ToggleGroup("Show", _TABS)).value
    dependencies = (tab, curve, customer_count, response_rate, currency)
    if tab == "Table":
        _add_gain_table(form, curve, currency)
        raise InputRequired(_CHOOSE_TAB_PROMPT)
    if tab == "Gain and lift":
        form.add_chart(_TAB_CONTENT_KEY, (tab, curve), lambda: depth(curve), {"depth": "depth"})
        raise InputRequired(_CHOOSE_TAB_PROMPT)
    if tab == "Budget":
        state_keys = {"budget": "budget", "money": "budget in money", "unit": "budget unit"}
        chart = form.add_chart(
            _TAB_CONTENT_KEY, (dependencies, settings), lambda: budget(campaign), state_keys
        )
    elif tab == "Goal":
        chart = form.add_chart(
            _TAB_CONTENT_KEY, (dependencies, settings), lambda: goal(campaign), {"goal": "goal"}
        )
    else:
        chart = _add_profit_chart(form, campaign, money_boxes, dependencies)

    reading = chart.reading
    assert reading.plan is not None
    if campaign.has_money and not reading.plan.most_profitable:
        # The budget and goal charts' own sentences are about buyers.
        form.add_text("recommendation", describe_recommendation(campaign, reading.plan))
    size_code = Expression("len(prospects)") if prospect_count else customer_count
    code_settings = settings | {"fixed_cost": campaign.fixed_cost or None}  # omit it if 0
    campaign_code = format_call("ll.Campaign", Expression("curve"), size_code, **code_settings)
    code_lines = [f"campaign = {campaign_code}", f"plan = campaign.{reading.plan_code}"]
    return PlanResult(campaign, reading.plan, code_lines)


def _ask_for_customer_count(form: Form, curve: GainCurve, key_prefix: str) -> int:
    size_box = form.add_number_box(
        f"{key_prefix}: customers",
        "Customers to plan for",
        round(curve.row_count),
        minimum=1,
        integer=True,
    )
    return size_box.value


def _ask_for_response_rate(form: Form, curve: GainCurve, key_prefix: str) -> float | None:
    form.add_text(
        "response rate",
        f"The plan assumes that {format_rate(curve.response_rate)} would buy if all were mailed. "
        "If you expect another rate, type it.",
    )
    rate_box = form.add_number_box(
        f"{key_prefix}: response rate", "Expected response", maximum=1, percent=True, example=0.05
    )
    return rate_box.value


def _ask_for_currency(form: Form) -> str:
    currency = form.ask_text("currency", "Currency sign", "$")
    if len(currency) > _MAX_CURRENCY_LENGTH:
        raise InputError(
            f"A currency sign has at most {_MAX_CURRENCY_LENGTH} characters, as in € or CHF."
        )
    return currency


def _add_money_boxes(form: Form, curve: GainCurve, currency: str) -> dict[str, NumberBox]:
    """Return the boxes by `Campaign` parameter name, which is also each one's form-state key."""
    boxes = {}
    boxes["cost"] = form.add_number_box("cost", "Cost of a mailing", currency=currency, example=0.5)
    if curve.value_line is None:  # otherwise the curve has each buyer's margin
        boxes["margin"] = form.add_number_box(
            "margin", "Margin on a sale", currency=currency, example=6
        )
    boxes["fixed_cost"] = form.add_number_box(
        "fixed_cost", "Fixed cost", 0, currency=currency, example=500
    )
    return boxes


def _add_gain_table(form: Form, curve: GainCurve, currency: str) -> None:
    bin_count = min(_MAX_TABLE_BINS, int(curve.row_count))
    title = "The past mailing"
    if curve.sample_rate:
        title += ", corrected to the true response rate"
    form.add_widget(
        _TAB_CONTENT_KEY,
        ("Table", curve, currency),
        lambda: create_table_widget(
            show(curve.table(bin_count), title, currency=currency).to_html()
        ),
    )


def _add_profit_chart(
    form: Form, campaign: Campaign, money_boxes: dict[str, NumberBox], dependencies: object
) -> InteractiveChart:
    """Add the profit chart, whose sliders share their state with `money_boxes`."""
    if not campaign.has_money:
        raise InputRequired("Type a cost and a margin above, and press Enter.")
    state_keys = {"money": "spending limit"} | {name: name for name in money_boxes}
    # Depend on edits, not values: dragging a slider must not replace the chart, but a value typed
    # in a box may need a longer track.
    edit_counts = [box.edit_count for box in money_boxes.values()]
    chart = form.add_chart(
        _TAB_CONTENT_KEY, (dependencies, edit_counts), lambda: profit(campaign), state_keys
    )
    chart.reset_button.layout.display = "none"  # it would also clear `money_boxes`
    return chart
