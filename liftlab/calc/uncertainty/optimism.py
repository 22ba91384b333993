"""Correct the best plan's profit for optimism, the bias from choosing its depth in sample."""

from liftlab.calc.campaigns.campaign import Campaign, require_campaign
from liftlab.calc.curves.uplift import UpliftCurve
from liftlab.validation import arguments
from liftlab.validation.errors import InputError


def honest_profit(
    campaign: Campaign | UpliftCurve,
    budget: float | None = None,
    *,
    customers: int | None = None,
    cost: float | None = None,
    margin: float | None = None,
    margin_rate: float | None = None,
) -> float:
    """Estimate the best plan's profit, corrected for optimism.

    The depth that looks best in a test was partly favoured by chance, so its profit is biased
    upwards. To measure that bias, the test is split many times: one part chooses a depth and the
    other evaluates it. For a campaign, this is `campaign.best(budget).expected_profit`.

    Parameters
    ----------
    campaign : Campaign or UpliftCurve
        A campaign with a cost and a margin, or an uplift curve.
    budget : float, optional
        For a campaign only: the most that you may spend, as in `campaign.best(budget)`. By
        default, no limit.
    customers, cost, margin, margin_rate : float, optional
        For an uplift curve only, as in its `profit_at`. It requires `customers` and `cost`.

    Returns
    -------
    float
        A profit in the campaign's currency, never more than the best plan's own.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts([100, 100, 200], [40, 21, 19])
    >>> campaign = ll.Campaign(curve, customers=4_000, cost=2, margin=10)
    >>> ll.honest_profit(campaign) < campaign.best().profit  # the second group only just pays
    True
    """
    if isinstance(campaign, UpliftCurve):
        if customers is None or cost is None or budget is not None:
            raise InputError(
                "An uplift curve requires customers and cost, and takes no budget, but customers "
                f"is {customers}, cost is {cost} and budget is {budget}.",
                hint="Pass customers= and cost=, and omit budget.",
            )
        best_depth = campaign.best_depth(cost=cost, margin=margin, margin_rate=margin_rate)
        corrected_test_profit = best_depth.peak_profit - best_depth.optimism
        customers = arguments.check_integer(customers, "customers", 1)
        return corrected_test_profit * customers / best_depth.customers

    require_campaign(campaign)
    uplift_options = {
        "customers": customers,
        "cost": cost,
        "margin": margin,
        "margin_rate": margin_rate,
    }
    for name, value in uplift_options.items():
        if value is not None:
            raise InputError(
                f"{name} is {value}, but it applies only to an uplift curve. A campaign has its "
                "own customers, cost and margin.",
                hint=f"Omit {name}=.",
            )
    expected_profit = campaign.best(budget).expected_profit
    assert expected_profit is not None  # `best` requires a cost and a margin
    return expected_profit
