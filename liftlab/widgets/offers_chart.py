"""The net effect of each offer and of personalising, with a slider for each offer's cost."""

import pandas as pd

from liftlab.calc.models.offers.valuation import Valuation
from liftlab.charts.rendering import scales, style
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_money, format_percent, format_share
from liftlab.validation.columns import is_simulated
from liftlab.validation.errors import InputError
from liftlab.widgets.controls.number_box import MAX_VALUE
from liftlab.widgets.controls.slider import Slider, round_track_end
from liftlab.widgets.interactive_chart import InteractiveChart
from liftlab.widgets.reading import Reading

_CUSTOMER_COUNT = 1_000  # effects are per customer, and are displayed for this many
_TRACK_END_MULTIPLE = 4  # of the largest effect or cost
_AXIS_CHARACTER_COUNT = 68  # what fits along the x axis; the tick labels share it
_MIN_TICK_LABEL_LENGTH = 4


def offers(valuation: Valuation, *, currency: str = "$") -> InteractiveChart:
    """Move each offer's cost, and see whether personalising beats one offer for all.

    Parameters
    ----------
    valuation : Valuation
        A model's choices on a holdout, from `model.value(holdout, costs)`.
    currency : str, default "$"
        The symbol shown before amounts.

    Returns
    -------
    InteractiveChart
        Its `.set` takes each offer's cost under the offer's name. The reading holds each net
        effect for 1,000 customers with its interval, and who gets which offer.

    Examples
    --------
    >>> train, holdout = ll.split(ll.datasets.offer_test(), "buyer")  # simulated
    >>> model = ll.OfferModel.from_frame(
    ...     train, "earned", ["orders", "visits"], offer="offer", control="no offer"
    ... )
    >>> ll.widgets.offers(model.value(holdout, 2)).set(catalogue=50, voucher=50).sentence
    'At these costs the model makes no offer to anyone, so personalising earns nothing.'
    """
    if not isinstance(valuation, Valuation):
        raise InputError(
            f"valuation must be a Valuation, but its type is {type(valuation).__name__}.",
            hint="Write ll.widgets.offers(model.value(holdout, costs)).",
        )
    largest_amount = max(valuation.table["effect"].abs().max(), *valuation.costs.values())
    track_end = round_track_end(_TRACK_END_MULTIPLE * largest_amount) or 1
    cost_sliders = {
        offer: Slider(f"Cost of {offer}", cost, track_end, maximum=MAX_VALUE, currency=currency)
        for offer, cost in valuation.costs.items()
    }

    def draw(canvas: Canvas) -> Reading:
        costs = {offer: slider.value for offer, slider in cost_sliders.items()}
        current_valuation = valuation.assume(costs)
        effects = current_valuation.table[["net_effect", "low", "high"]]
        _draw_effects(canvas, effects, currency)
        return _build_reading(current_valuation, effects, currency)

    controls = {str(offer): slider for offer, slider in cost_sliders.items()}
    return InteractiveChart(controls, draw, ["Which offer?"], is_simulated(valuation.table))


def _draw_effects(canvas: Canvas, effects: pd.DataFrame, currency: str) -> None:
    """Draw a point and an error bar for each row of `effects`. The first is highlighted."""
    max_label_length = max(_AXIS_CHARACTER_COUNT // len(effects), _MIN_TICK_LABEL_LENGTH)
    labels = [style.truncate_text(name, max_label_length) for name in effects.index]
    ticks = tuple(range(len(labels)))
    x_scale = scales.Scale("", -0.5, len(labels) - 0.5, lambda x: labels[round(x)], ticks)
    amounts = _CUSTOMER_COUNT * effects.to_numpy()
    y_label = f"Net effect on {_CUSTOMER_COUNT:,} customers"
    canvas.set_scales(
        x_scale, scales.make_money_scale(y_label, *scales.compute_limits(amounts.ravel()), currency)
    )
    canvas.draw_line([x_scale.low, x_scale.high], [0, 0], style.BASELINE_STROKE)
    for index, (net_effect, low, high) in enumerate(amounts):
        color = style.BLUE if index == 0 else style.GREY
        canvas.draw_line([index, index], [low, high], style.Stroke(color))
        canvas.draw_point(index, net_effect, color)


def _format_effect(effect_per_customer: float, currency: str) -> str:
    return format_money(round(_CUSTOMER_COUNT * effect_per_customer), currency)


def _build_reading(valuation: Valuation, effects: pd.DataFrame, currency: str) -> Reading:
    rows = []
    # The last row is "No offer", whose effect is 0 by definition.
    for name, *amounts in effects.iloc[:-1].itertuples():
        rows.append((str(name), *(_format_effect(amount, currency) for amount in amounts)))
    for offer, share in valuation.shares.items():
        rows.append((f"Given {offer}", format_percent(share)))
    sentence = _build_sentence(valuation, currency)
    return Reading(("Net", "Low", "High"), rows, sentence, footer_row_count=len(valuation.shares))


def _build_sentence(valuation: Valuation, currency: str) -> str:
    difference = valuation.difference
    if valuation.shares.max() == 1 and not difference.estimate:
        only_choice = valuation.shares.idxmax()
        if only_choice in valuation.costs:
            decision = f"chooses “{only_choice}” for everyone"
        else:
            decision = "makes no offer to anyone"
        return f"At these costs the model {decision}, so personalising earns nothing."

    if not difference.is_clear:
        conclusion = "Too close to call."
    elif difference.low > 0:
        conclusion = "Personalising pays."
    else:
        conclusion = "Personalising loses money."
    magnitude = _format_effect(abs(difference.estimate), currency)
    direction = "less" if difference.estimate < 0 else "more"
    low = _format_effect(difference.low, currency)
    high = _format_effect(difference.high, currency)
    return (
        f"{conclusion} Against “{difference.second}”, it earns {magnitude} {direction} on "
        f"{_CUSTOMER_COUNT:,} customers ({format_share(difference.level)} interval for the gain: "
        f"{low} to {high})."
    )
