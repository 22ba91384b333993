"""The ROC curve, the profit chart and the confusion matrix, with a slider for the cut-off."""

from liftlab.calc.campaigns.campaign import Campaign
from liftlab.calc.campaigns.plan import Plan
from liftlab.calc.curves.confusion import make_confusion_matrix
from liftlab.calc.curves.cut_offs import CutOffs
from liftlab.calc.models.calibration import check_probabilities
from liftlab.charts.profit_chart import draw_profit
from liftlab.charts.profit_sentences import describe_test_profit
from liftlab.charts.rendering.canvas import Canvas
from liftlab.charts.roc_chart import draw_roc
from liftlab.formats import format_count, format_money, format_percent
from liftlab.validation import arguments
from liftlab.validation.errors import InputError
from liftlab.widgets.controls.slider import Slider
from liftlab.widgets.interactive_chart import InteractiveChart
from liftlab.widgets.reading import Reading

_TRACK_PADDING = 0.01  # past the highest probability, so that the track's end mails no one


def cut_off(
    cut_offs: CutOffs,
    cut_off: float | None = None,
    *,
    cost: float,
    margin: float,
    customers: int | None = None,
    currency: str = "$",
) -> InteractiveChart:
    """Move a cut-off, and see the confusion matrix, the point on the ROC curve and the profit.

    Parameters
    ----------
    cut_offs : CutOffs
        Outcomes and probabilities of buying, from `ll.CutOffs.from_scores`.
    cut_off : float, optional
        The lowest probability that is mailed at the start, from 0 to 1. By default, break-even.
    cost : float
        The money that one contact costs.
    margin : float
        The money that one buyer earns you, before the cost of contacts.
    customers : int, optional
        The size of the database to scale counts and profit to. By default, the test's own.
    currency : str, default "$"
        The symbol shown before amounts.

    Returns
    -------
    InteractiveChart
        Its `.set` takes `cut_off` (0 to 1). The reading holds the matrix, accuracy, precision,
        recall and profit, and the unrounded `plan` and `campaign`.

    Examples
    --------
    >>> cut_offs = ll.CutOffs.from_scores([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.1])
    >>> ll.widgets.cut_off(cut_offs, cost=1, margin=5).set(cut_off=0.4).plan.profit  # $10 less $3
    7.0
    """
    _check_cut_offs(cut_offs)
    curve = cut_offs.curve
    campaign = Campaign(curve, customers, cost=cost, margin=margin, currency=currency)
    if cut_off is None:
        default_cut_off = min(campaign.break_even, 1)
    else:
        default_cut_off = arguments.check_non_negative(cut_off, "cut_off")
    default_cut_off = float(arguments.check_fractions(default_cut_off, "cut_off"))
    max_probability = float(cut_offs.scores.max())
    track_end = min(round(max_probability + _TRACK_PADDING, 2), 1)
    cut_off_slider = Slider("Cut-off", default_cut_off, track_end, maximum=1, percent=True)

    def draw(roc_canvas: Canvas, profit_canvas: Canvas) -> Reading:
        depth = cut_offs.depth_at(cut_off_slider.value)
        plan = campaign.contact(round(depth * campaign.customers))
        draw_roc(roc_canvas, {"Model": curve}, depth)
        draw_profit(profit_canvas, {"Model": campaign}, {"Model": plan})
        # The title already names the y axis, and its tick labels need the space.
        profit_canvas.y_scale = profit_canvas.y_scale._replace(label="")
        return _build_reading(campaign, plan)

    return InteractiveChart(
        {"cut_off": cut_off_slider}, draw, ["ROC curve", "Profit"], curve.simulated
    )


def _check_cut_offs(cut_offs: CutOffs) -> None:
    hint = "Pass ll.CutOffs.from_scores(bought, probability)."
    if not isinstance(cut_offs, CutOffs):
        raise InputError(
            f"cut_offs must be a CutOffs, but its type is {type(cut_offs).__name__}.", hint=hint
        )
    if cut_offs.curve.best == "low":
        raise InputError(
            "cut_offs must rank high probabilities of buying first, but it ranks low scores first.",
            hint=hint,
        )
    check_probabilities(cut_offs)


def _build_reading(campaign: Campaign, plan: Plan) -> Reading:
    matrix = make_confusion_matrix(
        plan.contacts, plan.buyers, campaign.customers, campaign.buyers, campaign.curve.simulated
    )
    matrix_table = matrix.table()
    matrix_rows = [
        (label, *map(format_count, counts)) for label, *counts in matrix_table.itertuples()
    ]
    footer_rows = [
        ("Accuracy", format_percent(matrix.accuracy)),
        ("Precision", format_percent(matrix.precision)),
        ("Recall", format_percent(matrix.recall)),
        ("Profit", format_money(plan.profit, campaign.currency)),
    ]
    return Reading(
        headings=list(matrix_table.columns),
        rows=[*matrix_rows, *footer_rows],
        # The slider invites a search for the peak, so its profit is not worded as a forecast.
        sentence=describe_test_profit(plan),
        campaign=campaign,
        plan=plan,
        plan_code=f"contact({plan.contacts})",
        footer_row_count=len(footer_rows),
    )
