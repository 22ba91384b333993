"""The Qini chart, with a slider for depth."""

from collections.abc import Mapping

from liftlab.calc.curves.comparison import to_named_curves
from liftlab.calc.curves.count_unit import CountUnit
from liftlab.calc.curves.uplift import UpliftCurve, require_uplift_curve
from liftlab.calc.curves.uplift_optimism import BestDepth
from liftlab.charts.profit_sentences import describe_profit_or_loss
from liftlab.charts.qini_chart import describe_qini, draw_qini
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_count, format_money, format_quantity
from liftlab.validation import arguments
from liftlab.widgets.controls.slider import create_depth_slider
from liftlab.widgets.interactive_chart import InteractiveChart
from liftlab.widgets.reading import Reading


def uplift(
    models: UpliftCurve | Mapping[str, UpliftCurve],
    *,
    customers: int,
    cost: float,
    margin: float | None = None,
    margin_rate: float | None = None,
    currency: str = "$",
) -> InteractiveChart:
    """Move the depth on a Qini chart, and read the buyers and the profit that the mailing adds.

    Parameters
    ----------
    models : UpliftCurve or dict of str to UpliftCurve
        An uplift curve, or several from one test by name, as in {"Age": age, "Visits": visits}.
    customers : int
        The size of the database that you would mail from.
    cost : float
        What one mailing costs, in money.
    margin : float, optional
        What one sale earns, in money, before the cost of mailing. Leave it out for curves built
        with `value=`: the chart then counts money.
    margin_rate : float, optional
        With `value=`, the share of that money that you keep. By default, all of it.
    currency : str, default "$"
        The symbol shown before amounts.

    Returns
    -------
    InteractiveChart
        Its `.set` takes `depth` (the share of customers mailed, 0 to 1). The reading holds the
        buyers caused and the incremental profit in the database, for each model and for random
        mailing. At a model's best depth, the sentence leads with the expected profit, which is
        corrected for optimism (luck in choosing the depth).

    Examples
    --------
    >>> bought, score, treated = [1, 0, 0, 0], [2, 2, 1, 1], [1, 0, 1, 0]
    >>> curve = ll.UpliftCurve.from_scores(bought, score, treated)
    >>> chart = ll.widgets.uplift(curve, customers=100, cost=1, margin=5)
    >>> chart.set(depth=0.5).rows[0]  # 50 buyers caused at $5, less 50 mailings at $1
    ('Model', '50', '$200')
    """
    curves: dict[str, UpliftCurve] = to_named_curves(models, require_uplift_curve)
    customer_count = arguments.check_integer(customers, "customers", minimum=1)
    first_curve = next(iter(curves.values()))
    count: CountUnit = "buyers" if first_curve.value_arms is None else "value"
    best_depths = {
        name: curve.best_depth(cost=cost, margin=margin, margin_rate=margin_rate)
        for name, curve in curves.items()
    }
    depth_slider = create_depth_slider(0.1)

    def build_row(name: str, curve: UpliftCurve, depth: float) -> tuple[str, str, str]:
        extra_buyers = curve.extra_buyers_at(depth, customers=customer_count)
        profit = curve.profit_at(
            depth, customers=customer_count, cost=cost, margin=margin, margin_rate=margin_rate
        )
        return str(name), format_count(extra_buyers), format_money(profit, currency)

    def describe_peak(name: str, best_depth: BestDepth) -> str:
        scale_factor = customer_count / best_depth.customers
        peak_profit = scale_factor * best_depth.peak_profit
        expected_profit = peak_profit - scale_factor * best_depth.optimism
        return (
            f"{name} peaks here, and should {describe_profit_or_loss(expected_profit, currency)}. "
            f"The test shows {format_money(peak_profit, currency)}, but part of any peak is luck."
        )

    def build_sentence(depth: float) -> str:
        mailings = format_quantity(round(depth * customer_count), "mailing")
        sentences = [
            describe_peak(name, best_depth)
            for name, best_depth in best_depths.items()
            if best_depth and round(depth, 2) == best_depth
        ]
        sentences += [
            describe_qini(curves, depth, count=count),
            f"The table scales the test to a campaign of {mailings}.",
        ]
        return " ".join(sentences)

    def draw(canvas: Canvas) -> Reading:
        depth = depth_slider.value
        draw_qini(canvas, curves, depth, count=count)
        rows = [build_row(name, curve, depth) for name, curve in curves.items()]
        rows.append(build_row("Random", first_curve.random(), depth))
        return Reading(("Buyers caused", "Profit"), rows, build_sentence(depth))

    return InteractiveChart({"depth": depth_slider}, draw, ["Qini curve"], first_curve.simulated)
