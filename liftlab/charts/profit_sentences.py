"""The sentences about a plan's profit, shared by the charts, the no-code tool and the report."""

from collections.abc import Mapping
from functools import partial

from liftlab.calc.campaigns.campaign import Campaign, resolve_plan
from liftlab.calc.campaigns.plan import Plan
from liftlab.calc.uncertainty.intervals import Interval
from liftlab.formats import format_interval, format_money, format_quantity

IN_SAMPLE_NOTICE = "This is no forecast: the model was fitted to these same customers."
_AMBIGUOUS_WEIGHTS_NOTICE = "This is no forecast: the weights leave the size of the test unclear."


def resolve_described_plan(campaign: Campaign, plan: Plan | int) -> Plan:
    """Like `resolve_plan`, but a number equal to the best plan's contacts gives the best plan."""
    resolved_plan = resolve_plan(campaign, plan)
    if isinstance(plan, Plan) or not campaign.has_money:
        return resolved_plan
    best_plan = campaign.best()
    return best_plan if best_plan.contacts == resolved_plan.contacts else resolved_plan


def is_unprofitable_best_plan(plan: Plan) -> bool:
    """Return whether `best` chose `plan` and its expected profit is zero or less."""
    return plan.most_profitable and plan.has_forecast and (plan.expected_profit or 0) <= 0


def describe_profit(campaign: Campaign, plan: Plan, interval: Interval | None = None) -> str:
    """State the plan's expected profit, then the profit in the test and that of random mailing."""
    if not plan.contacts:
        if not plan.most_profitable:
            return describe_test_profit(plan)
        depths = "no depth" if plan.budget is None else "no affordable depth"
        return f"The best plan is to mail no one: {depths} shows a profit in the test."
    if not plan.has_forecast:
        return f"{describe_test_profit(plan)} {_get_no_forecast_notice(campaign)}"

    format_amount = partial(format_money, currency=plan.currency)
    mailed = format_quantity(plan.contacts, "customer")
    forecast = (
        f"should {describe_profit_or_loss(plan.expected_profit, plan.currency)}"
        f"{format_interval(interval, format_amount, ' for profit')}"
    )
    if is_unprofitable_best_plan(plan):
        return (
            f"The best plan is to mail no one. Mailing the best {mailed} {forecast}. The test "
            f"shows a profit of {format_amount(plan.profit)} there, but that is no more than "
            "the luck in choosing its peak."
        )
    if not plan.most_profitable:
        return f"Mailing the best {mailed} {forecast}. {_describe_random_profit(campaign, plan)}"
    if format_amount(plan.expected_profit) == format_amount(plan.profit):
        comparison = _describe_random_profit(campaign, plan)
    else:
        # Random profit is uncorrected, so it is compared with the uncorrected profit.
        comparison = (
            f"The test shows {format_amount(plan.profit)}, against "
            f"{format_amount(plan.random_profit)} at random, but part of any peak is luck."
        )
    return f"The best plan mails {mailed} and {forecast}. {comparison}"


def describe_recommendation(
    campaign: Campaign, plan: Plan, interval: Interval | None = None
) -> str:
    """Return `describe_profit`, with any warning about a depth that the user chose."""
    sentence = describe_profit(campaign, plan, interval)
    if plan.most_profitable or not (plan.contacts and plan.has_forecast):
        return sentence
    if (plan.expected_profit or 0) <= 0:
        return f"{sentence} This mailing is not recommended, as it is not expected to pay."

    # The depth may have been read off the profit chart, and then it shares the peak's optimism.
    best_plan = campaign.best()
    if not best_plan.has_forecast:
        return sentence
    best_forecast = describe_profit_or_loss(best_plan.expected_profit, plan.currency)
    if is_unprofitable_best_plan(best_plan):
        return (
            f"{sentence} But no mailing is recommended: allowing for luck, even the depth that "
            f"did best in the test should {best_forecast}."
        )
    is_peak = best_plan.contacts == plan.contacts
    if is_peak and best_forecast != describe_profit_or_loss(plan.profit, plan.currency):
        return f"{sentence} If you chose this depth as the test's peak, it should {best_forecast}."
    return sentence


def describe_test_profit(plan: Plan) -> str:
    """State the plan's profit in the test, without a forecast."""
    if not plan.contacts:
        return "No mailing, so no profit."
    return (
        f"The test shows {_describe_amount(plan.profit, plan.currency)} from mailing the best "
        f"{format_quantity(plan.contacts, 'customer')}, and "
        f"{_describe_amount(plan.random_profit, plan.currency)} at random."
    )


def describe_several_profits(campaigns: Mapping[str, Campaign], plans: Mapping[str, Plan]) -> str:
    """State each plan's expected profit. `campaigns` and `plans` have the same keys."""
    clauses = []
    notices = []
    for name, plan in plans.items():
        mailings = format_quantity(plan.contacts, "mailing")
        if not plan.has_forecast:
            amount = _describe_amount(plan.profit, plan.currency)
            clauses.append(f"{name} shows {amount} in the test from {mailings}")
            notices.append(f"{name}: {_get_no_forecast_notice(campaigns[name])}")
            continue
        forecast = describe_profit_or_loss(plan.expected_profit, plan.currency)
        clause = f"{name} should {forecast} from {mailings}"
        if forecast != describe_profit_or_loss(plan.profit, plan.currency):
            clause += f" (the test shows {format_money(plan.profit, plan.currency)})"
        clauses.append(clause)
    are_all_best = all(plan.most_profitable for plan in plans.values())
    prefix = "At each one's best depth: " if are_all_best else ""
    return " ".join([f"{prefix}{'; '.join(clauses)}.", *notices])


def describe_profit_or_loss(amount: float | None, currency: str) -> str:
    """Return a verb phrase, such as "earn $5" or "lose $5"."""
    amount = amount or 0
    return f"{'lose' if amount < 0 else 'earn'} {format_money(abs(amount), currency)}"


def _describe_amount(amount: float | None, currency: str) -> str:
    amount = amount or 0
    return f"a {'loss' if amount < 0 else 'profit'} of {format_money(abs(amount), currency)}"


def _describe_random_profit(campaign: Campaign, plan: Plan) -> str:
    """Describe random mailing: to the plan's goal if it has one, else to as many contacts."""
    subject = "Chosen at random, they"
    if plan.goal is not None:
        subject = "Reaching the same goal at random"
        plan = campaign.contact(plan.random_contacts)
    return f"{subject} would {describe_profit_or_loss(plan.random_profit, plan.currency)}."


def _get_no_forecast_notice(campaign: Campaign) -> str:
    return IN_SAMPLE_NOTICE if campaign.curve.in_sample else _AMBIGUOUS_WEIGHTS_NOTICE
