"""A one-page HTML report for a manager: the chart, the plan and its assumptions."""

import math
import os
from base64 import b64encode
from collections.abc import Sequence
from functools import partial
from html import escape
from pathlib import Path

import pandas as pd

from liftlab.calc.campaigns.campaign import Campaign, require_campaign
from liftlab.calc.campaigns.expected_profit import require_holdout
from liftlab.calc.campaigns.plan import Plan
from liftlab.calc.uncertainty.intervals import buyers_interval, profit_interval
from liftlab.charts.buyers_chart import buyers, describe_buyers
from liftlab.charts.profit_chart import profit
from liftlab.charts.profit_sentences import (
    describe_recommendation,
    is_unprofitable_best_plan,
    resolve_described_plan,
)
from liftlab.charts.rendering.figures import render_png
from liftlab.formats import format_count, format_money, format_percent, format_price, format_rate
from liftlab.io.saving import atomic_write, parse_path
from liftlab.tables import Table, add_simulated_notice, escape_sentence, get_profit_labels

_CSS = (
    "body{font:14px/1.4 system-ui,sans-serif;max-width:640px;margin:24px auto;color:#1a1a1a}"
    "h1{font-size:22px}h2{font-size:16px;margin:12px 0 4px}img{width:100%;max-width:560px}"
    "table{border-collapse:collapse}tr{border-top:1px solid #ddd}td,th{padding:1px 16px 1px 0}"
    "th{text-align:left;font-weight:normal}td,thead th{text-align:right}"
    "thead th{font-weight:bold;vertical-align:bottom}tbody th{white-space:nowrap}"
    "ul{margin:0}@media print{body{margin:0 auto;font-size:12px}}"
)


def save_report(
    campaign: Campaign,
    plan: Plan | int,
    path: str | os.PathLike[str],
    *,
    title: str = "Campaign plan",
    notes: Sequence[str] = (),
    overwrite: bool = False,
) -> Path:
    """Save a one-page report of a plan, with its chart and assumptions. It names no customer.

    It leads with the plan's `expected_profit`. If that is zero or less, it recommends no mailing.

    Parameters
    ----------
    campaign : Campaign
        With a cost and a margin, the chart shows profit. Otherwise, or for a goal, it shows buyers.
        Its curve must come from a holdout, and not from a model's own training rows.
    plan : Plan or int
        The plan of that campaign that you recommend, or a number of customers to mail. A number
        equal to the best plan's contacts is treated as the best plan.
    path : str or path-like
        The file name, ending in .html. Without a directory, the file is saved next to the
        notebook.
    title : str, optional
        The heading of the page.
    notes : list of str, optional
        Sentences of your own, to add to the list of assumptions.
    overwrite : bool, default False
        True replaces an existing file. By default, an existing file is an error.

    Returns
    -------
    pathlib.Path
        The path of the saved file. Open it in a browser to read or print it.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
    >>> campaign = ll.Campaign(curve, customers=1_000, cost=1, margin=8)
    >>> ll.charts.save_report(campaign, campaign.best(), "plan.html", notes=["Mail in May."]).name
    'plan.html'
    """
    require_campaign(campaign)
    require_holdout(campaign.curve)
    output_path = parse_path(path, ".html")
    if isinstance(notes, str):
        notes = [notes]
    page = _render_page(campaign, resolve_described_plan(campaign, plan), title, notes)
    with atomic_write(output_path, overwrite) as temporary_path:
        temporary_path.write_text(page, encoding="utf-8")
    return output_path


def _render_page(campaign: Campaign, plan: Plan, title: str, notes: Sequence[str]) -> str:
    heading = escape(add_simulated_notice(title, campaign.curve.simulated))
    summary = "".join(f"<p>{escape_sentence(text)}</p>" for text in _summarize_plan(campaign, plan))
    comparison = ""
    if plan.contacts:
        is_rejected = is_unprofitable_best_plan(plan)
        comparison = (
            f"<h2>{'The mailing that is not recommended' if is_rejected else 'The plan'}</h2>"
            f"{_build_comparison_table(campaign, plan).to_html()}"
        )
        if plan.most_profitable:
            comparison += "<p>Only the expected profit allows for luck in choosing the depth.</p>"
    assumptions = "".join(
        f"<li>{escape(str(text))}</li>" for text in [*_list_assumptions(campaign), *notes]
    )
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{heading}</title>'
        f"<style>{_CSS}</style><h1>{heading}</h1>"
        f"{summary}{_render_chart_image(campaign, plan)}{comparison}"
        f"<h2>What it assumes</h2><ul>{assumptions}</ul></html>"
    )


def _render_chart_image(campaign: Campaign, plan: Plan) -> str:
    if campaign.has_money and plan.goal is None:
        chart = profit(campaign, plan, band=True)
    else:
        chart = buyers(campaign, plan, band=True)
    encoded_png = b64encode(render_png(chart.figure)).decode()
    return f'<img alt="{escape(repr(chart))}" src="data:image/png;base64,{encoded_png}">'


def _summarize_plan(campaign: Campaign, plan: Plan) -> list[str]:
    paragraphs = []
    if campaign.has_money:
        paragraphs.append(describe_recommendation(campaign, plan, profit_interval(campaign, plan)))
    if not is_unprofitable_best_plan(plan):
        paragraphs.append(describe_buyers(campaign, plan, buyers_interval(campaign, plan)))
    if plan.most_profitable and plan.budget is not None and campaign.spend(plan.budget).depth < 1:
        budget_text = format_price(plan.budget, plan.currency)
        paragraphs.append(f"The depth was chosen within a budget of {budget_text}.")
    return paragraphs


def _build_comparison_table(campaign: Campaign, plan: Plan) -> Table:
    """Compare `plan` with random mailing at equal contacts, and at equal buyers."""
    format_column = partial(_format_plan_column, campaign, get_profit_labels([plan]))
    equal_contacts = format_column(plan, at_random=True)
    equal_contacts["The plan's extra buyers"] = format_count(plan.extra_buyers)

    random_plan = campaign.contact(plan.random_contacts)
    equal_buyers = format_column(random_plan, at_random=True)
    equal_buyers["Mailings saved by the plan"] = format_count(plan.contacts_saved)

    target = "as many buyers" if plan.goal is None else "the same goal"
    columns = {
        "This plan": format_column(plan, at_random=False),
        "At random, as many mailings": equal_contacts,
        f"At random, {target}": equal_buyers,
    }
    cells = pd.DataFrame(columns).fillna("")
    return Table(data=cells, cells=cells, title="")


def _format_plan_column(
    campaign: Campaign, profit_labels: dict[str, str], plan: Plan, *, at_random: bool
) -> dict[str, str]:
    """Format the plan's figures or, if `at_random`, those of as many random contacts."""
    buyer_count = plan.random_buyers if at_random else plan.buyers
    plan_profit = plan.random_profit if at_random else plan.profit
    rome = plan.random_rome if at_random else plan.rome
    cells = {
        "Mailings": format_count(plan.contacts),
        "Share of customers": format_percent(plan.depth),
        "Buyers": format_count(buyer_count),
        "Response rate": format_rate(buyer_count / plan.contacts if plan.contacts else None),
        "Share of all buyers": format_percent(buyer_count / (campaign.buyers or math.nan)),
        "Buyers missed": format_count(campaign.buyers - buyer_count),
    }
    if plan.spend is not None:
        cells["Spend"] = format_money(plan.spend, plan.currency)
    if plan_profit is not None:
        if "expected_profit" in profit_labels:
            expected_text = "" if at_random else format_money(plan.expected_profit, plan.currency)
            cells[profit_labels["expected_profit"]] = expected_text
        cells[profit_labels["profit"]] = format_money(plan_profit, plan.currency)
        cells["ROME"] = format_percent(rome)
    return cells


def _list_assumptions(campaign: Campaign) -> list[str]:
    curve = campaign.curve
    sample_size = format_count(curve.row_count)
    assumptions = []
    if curve.sample_rate is None:
        sample = f"the {sample_size} in the past mailing"
    else:
        sample = "that corrected sample"
        assumptions.append(
            f"The {sample_size} customers of the past mailing are not a fair sample: "
            f"{format_rate(curve.sample_rate)} of them bought. The forecast is corrected for "
            f"oversampling, to a true response rate of {format_rate(curve.response_rate)}."
        )

    rate_assumption = (
        f"The {campaign.customers:,} customers behave like {sample}, and "
        f"{format_rate(campaign.response_rate)} would buy if all were mailed."
    )
    if not math.isclose(campaign.response_rate, curve.response_rate):
        rate_assumption += f" That rate is assumed, in place of {format_rate(curve.response_rate)}."
    assumptions.append(rate_assumption)

    assumptions.append(
        "No one buys without the mailing. If some would, the mailing adds less than this."
    )
    if campaign.has_money:
        assumptions.append(_describe_costs(campaign))
    return assumptions


def _describe_costs(campaign: Campaign) -> str:
    currency = campaign.currency
    if campaign.curve.value_line is None:
        margin_text = format_price(campaign.margin, currency)
    else:
        margin_text = f"{format_money(campaign.margin, currency)} on average"
    return (
        f"A mailing costs {format_price(campaign.cost, currency)}, a sale earns {margin_text}, "
        f"and the fixed cost is {format_price(campaign.fixed_cost, currency)}. "
        "ROME is profit over spend."
    )
