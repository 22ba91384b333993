"""Build interactive charts, operate their controls as a browser would, and read their output."""

import liftlab as ll
from liftlab.course.case_studies import load_bookbinders_curve, load_targeting_campaign

CAMPAIGN = load_targeting_campaign()

_RECENCY_CURVE = load_bookbinders_curve("recency")
_CUSTOMERS = ll.datasets.bookbinders().head(1_000)
_VALUE_CURVE = ll.GainCurve.from_frame(_CUSTOMERS, "buyer", "art", value="total")


def create_uplift_chart():
    trial = ll.datasets.uplift_test().head(2_000)
    curve = ll.UpliftCurve.from_scores(trial["buyer"], trial["visits"], trial["mailed"])
    return ll.widgets.uplift(curve, customers=1_000, cost=1, margin=40)


def create_rfm_cells_chart():
    columns = {"recency": "last", "frequency": "purch", "monetary": "total"}
    return ll.widgets.rfm_cells(
        _CUSTOMERS[:500], _CUSTOMERS[500:], "buyer", cost=0.5, margin=6, **columns
    )


CHART_FACTORIES = {
    "budget": lambda: ll.widgets.budget(CAMPAIGN),
    "budget, no money": lambda: ll.widgets.budget(ll.Campaign(_RECENCY_CURVE)),
    "goal": lambda: ll.widgets.goal(CAMPAIGN),
    "profit": lambda: ll.widgets.profit(CAMPAIGN),
    "profit, values": lambda: ll.widgets.profit(ll.Campaign(_VALUE_CURVE, cost=0)),
    "deciles": lambda: ll.widgets.deciles(_RECENCY_CURVE),
    "base_rate": lambda: ll.widgets.base_rate(_RECENCY_CURVE),
    "depth": lambda: ll.widgets.depth(_RECENCY_CURVE),
    "compare": lambda: ll.widgets.compare({"R": _RECENCY_CURVE, "<b>$x$": _VALUE_CURVE}, bins=10),
    "rows": lambda: ll.widgets.rows(ll.GainCurve.from_frame(_CUSTOMERS[:30], "buyer", "last")),
    "strength": ll.widgets.strength,
    "uncertainty": lambda: ll.widgets.uncertainty(CAMPAIGN),
    "uplift": create_uplift_chart,
    "rfm_cells": create_rfm_cells_chart,
}


def get_background_image(chart):
    return chart.children[0].children[0].value


def get_svg_layers(chart):
    return chart.children[0].children[1:]


def get_chart_html(chart):
    layer_html = "".join(layer.value for layer in get_svg_layers(chart))
    return f"<div>{layer_html}</div>"


def get_error_html(chart):
    return chart.children[-1].value


def drag_to_value(slider, value):
    """Move the handle to the position for exactly `value`. Fail if there is none."""
    positions = range(slider.handle.min, slider.handle.max + 1)
    slider.handle.value = next(
        position for position in positions if slider.get_value_at(position) == value
    )
