"""A chart that demonstrates overfitting: training and holdout profit by the number of RFM bins."""

import pandas as pd

from liftlab.calc.campaigns.campaign import Campaign
from liftlab.calc.campaigns.plan import Plan
from liftlab.calc.curves.gain import GainCurve
from liftlab.calc.models.rfm import RFM
from liftlab.charts.rendering import scales, style
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_count, format_money, format_quantity
from liftlab.validation import columns
from liftlab.widgets.controls.slider import Slider
from liftlab.widgets.interactive_chart import InteractiveChart
from liftlab.widgets.reading import Reading

_MAX_BINS = 15
_BIN_COUNTS = range(1, _MAX_BINS + 1)
_BINS_LABEL = "Bins for each measure"


def rfm_cells(
    train: pd.DataFrame,
    holdout: pd.DataFrame,
    outcome: str,
    *,
    recency: str,
    frequency: str,
    monetary: str,
    cost: float,
    margin: float,
    currency: str = "$",
) -> InteractiveChart:
    """Cut sequential RFM into more cells, and see whether the profit holds on new customers.

    Parameters
    ----------
    train : DataFrame
        Past customers, a row each. The cells that beat break-even here are mailed.
    holdout : DataFrame
        Other customers with the same columns, held out to judge the cells fairly.
    outcome : str
        The name of the column that says who bought: 1, True or "yes".
    recency : str
        The name of the column with the time since the last purchase, or its date.
    frequency : str
        The name of the column with the number of purchases.
    monetary : str
        The name of the column with the total spent.
    cost : float
        What one mailing costs, in money.
    margin : float
        What one sale earns, in money, before the cost of mailing.
    currency : str, default "$"
        The symbol shown before amounts.

    Returns
    -------
    InteractiveChart
        Its `.set` takes `bins` (for each of the three measures, 1 to 15). The reading holds
        mailings, buyers and profit, in the training sample and in the holdout. The lines are drawn
        only as far as the slider.

    Examples
    --------
    >>> import pandas as pd
    >>> past = pd.DataFrame([[1, 5, 80, 1], [9, 1, 10, 0]] * 10, columns=["r", "f", "m", "buyer"])
    >>> new = past.assign(buyer=[1] * 10 + [0] * 10)  # here only 5 of the 10 recent customers buy
    >>> ll.widgets.rfm_cells(
    ...     past, new, "buyer", recency="r", frequency="f", monetary="m", cost=1, margin=4
    ... ).set(bins=2).sentence
    'With 2 cells, the rule earns $30 on the customers it learnt from, and $10 on new ones.'
    """
    columns.require_dataframe(train)
    columns.require_columns(train.columns, outcome)  # optional for RFM, but not here
    # Precompute every bin count, so that moving the slider fits no model.
    models = [
        RFM.from_frame(
            train,
            outcome,
            recency=recency,
            frequency=frequency,
            monetary=monetary,
            bins=bin_count,
            method="sequential",
        )
        for bin_count in _BIN_COUNTS
    ]
    training_plans = [_evaluate_model(model, train, outcome, cost, margin) for model in models]
    holdout_plans = [_evaluate_model(model, holdout, outcome, cost, margin) for model in models]
    profits_by_sample = {
        "Training": [plan.profit or 0 for plan in training_plans],
        "Holdout": [plan.profit or 0 for plan in holdout_plans],
    }
    bins_slider = Slider(_BINS_LABEL, 3, track_end=_MAX_BINS, minimum=1, integer=True)

    def draw(canvas: Canvas) -> Reading:
        _draw_profits(canvas, profits_by_sample, bins_slider.value, currency)
        index = _BIN_COUNTS.index(bins_slider.value)
        return _build_reading(models[index], training_plans[index], holdout_plans[index], currency)

    title = "Sequential RFM: more cells, more profit?"
    return InteractiveChart({"bins": bins_slider}, draw, [title], models[0].simulated)


def _evaluate_model(
    model: RFM, customers: pd.DataFrame, outcome: str, cost: float, margin: float
) -> Plan:
    """Return the plan that mails the `customers` whom `model` scores above break-even."""
    scores = model.score(customers)
    curve = GainCurve.from_scores(customers[outcome], scores)
    campaign = Campaign(curve, cost=cost, margin=margin)
    return campaign.contact((scores > campaign.break_even).sum())


def _draw_profits(
    canvas: Canvas, profits_by_sample: dict[str, list[float]], bin_count: int, currency: str
) -> None:
    y_limits = scales.compute_limits(
        [*profits_by_sample["Training"], *profits_by_sample["Holdout"]]
    )
    canvas.set_scales(
        scales.make_bin_scale(_MAX_BINS, _BINS_LABEL),
        scales.make_money_scale("Profit", *y_limits, currency),
    )
    for (name, profits), stroke in zip(
        profits_by_sample.items(), style.get_series_strokes(2), strict=True
    ):
        # The line stops at `bin_count`: the rest would reveal the answer to the lesson's question.
        canvas.draw_line(_BIN_COUNTS[:bin_count], profits[:bin_count], stroke, name)
        # The labels move with these lines anyway, so they can avoid the guides too.
        canvas.draw_point_with_guides(
            bin_count, profits[bin_count - 1], stroke.color, is_obstacle=True
        )


def _build_reading(model: RFM, training_plan: Plan, holdout_plan: Plan, currency: str) -> Reading:
    plans = (training_plan, holdout_plan)
    training_profit = format_money(training_plan.profit, currency)
    holdout_profit = format_money(holdout_plan.profit, currency)
    rows = [
        ("Mailings", *(format_count(plan.contacts) for plan in plans)),
        ("Buyers", *(format_count(plan.buyers) for plan in plans)),
        ("Profit", training_profit, holdout_profit),
        ("Profit at random", *(format_money(plan.random_profit, currency) for plan in plans)),
    ]
    cell_count = (model.customer_counts > 0).sum()
    sentence = (
        f"With {format_quantity(cell_count, 'cell')}, the rule earns {training_profit} on the "
        f"customers it learnt from, and {holdout_profit} on new ones."
    )
    return Reading(["Training", "Holdout"], rows, sentence)
