import numpy as np
import pandas as pd
import pytest

import liftlab as ll
from tests.charts.drawn_data import get_opacity, get_polygons

# Of 10 customers in each cell.
BUYERS_BY_CELL = {"111": 8, "112": 6, "121": 5, "122": 2, "211": 7, "212": 3, "221": 1, "222": 0}


@pytest.fixture(scope="module")
def chart():
    rows = []
    for cell, buyer_count in BUYERS_BY_CELL.items():
        recency_bin, frequency_bin, monetary_bin = map(int, cell)
        # Bin 1 is the lowest recency, but the highest frequency and monetary value.
        measures = (recency_bin, 3 - frequency_bin, 3 - monetary_bin)
        rows += [(*measures, index < buyer_count) for index in range(10)]
    customers = pd.DataFrame(rows, columns=["r", "f", "m", "buyer"])
    model = ll.RFM.from_frame(customers, "buyer", recency="r", frequency="f", monetary="m", bins=2)
    return ll.charts.rfm(model, break_even=0.5)


def compute_center(rectangle):
    return tuple(rectangle[:4].mean(axis=0).round(6))


def get_opacities_by_center(chart):
    return {
        compute_center(*get_polygons(chart, patch)): get_opacity(patch)
        for patch in chart.ax.patches
    }


def get_labels_by_center(chart):
    return {tuple(np.round(text.get_position(), 6)): text.get_text() for text in chart.ax.texts}


def test_cells_are_arranged_by_recency_frequency_and_monetary_bin(chart):
    # In reading order: monetary bin 1 is the top row, and recency bin 1 the left block.
    centers = sorted(get_opacities_by_center(chart), key=lambda center: (-center[1], center[0]))
    labels = get_labels_by_center(chart)
    assert [int(labels[center]) for center in centers] == [80, 50, 70, 10, 60, 20, 30, 0]

    format_x_tick = chart.ax.xaxis.get_major_formatter()
    format_y_tick = chart.ax.yaxis.get_major_formatter()
    assert [format_x_tick(x) for x in chart.ax.get_xticks()] == ["1", "2", "1", "2"]
    assert [format_y_tick(y) for _, y in centers[::4]] == ["1", "2"]


def test_opacity_increases_with_response_rate(chart):
    opacities = get_opacities_by_center(chart)
    labels = get_labels_by_center(chart)
    centers_by_rate = sorted(opacities, key=lambda center: int(labels[center]))
    assert (np.diff([opacities[center] for center in centers_by_rate]) > 0).all()


def test_only_cells_strictly_above_break_even_are_outlined(chart):
    labels = get_labels_by_center(chart)
    outlines = [line.get_xydata() for line in chart.ax.lines if len(line.get_xdata()) == 5]
    assert sorted(labels[compute_center(outline)] for outline in outlines) == ["60", "70", "80"]
