"""Draw a bar for each bin's rate, with a horizontal reference line."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from liftlab.charts.rendering import scales, style
from liftlab.charts.rendering.canvas import Canvas
from liftlab.formats import format_percent, format_rate
from liftlab.validation.columns import FloatArray
from liftlab.validation.errors import InputError

MAX_BARS = 200
_MAX_BARS_WITH_VALUE_LABELS = 12
_REFERENCE_STROKE = style.Stroke(style.TEXT_COLOR, dashes=(4, 3), width=1.2)

# The reference line's label is near the right end. These are fractions of the number of bins.
_REFERENCE_LABEL_LEFT = 0.65
_REFERENCE_LABEL_CENTER = 0.84

# In pixels.
_REFERENCE_LABEL_OFFSET = 10
_VALUE_LABEL_OFFSET = 9
_VALUE_LABEL_HEIGHT = 2 * _VALUE_LABEL_OFFSET
_VALUE_LABEL_CLEARANCE = 16


def get_bin_noun(bins: int | None) -> str:
    return "decile" if bins == 10 else "bin"


def draw_bin_bars(
    canvas: Canvas,
    bin_rates: pd.Series,
    reference: Mapping[str, float],
    bins: int | None,
    *,
    last_mailed_bin: float = np.inf,
    min_y_limit: float = 0,
    y_label: str = "Response rate",
) -> None:
    """Draw `bin_rates`, indexed by bin number, and a line for `reference`: one {label: rate}.

    Bins after `last_mailed_bin` are pale. The y axis extends at least to `min_y_limit`.
    """
    if len(bin_rates) > MAX_BARS:
        raise InputError(
            f"The chart would have {len(bin_rates):,} bars, which is too many to read. "
            f"Use at most {MAX_BARS} bins."
        )
    ((reference_label, reference_rate),) = reference.items()
    bin_numbers = bin_rates.index.to_numpy()
    heights = bin_rates.to_numpy()
    bin_count = bins or int(bin_numbers[-1])
    canvas.set_scales(
        scales.make_bin_scale(bin_count, f"{get_bin_noun(bins).capitalize()} (1 is the best)"),
        scales.make_percent_scale(
            y_label, *scales.compute_limits([*heights, reference_rate, min_y_limit], padding=0.12)
        ),
    )

    is_finite = np.isfinite(heights)
    bin_numbers = bin_numbers[is_finite]
    heights = heights[is_finite]
    is_mailed = bin_numbers <= last_mailed_bin
    canvas.draw_bars(bin_numbers[is_mailed], heights[is_mailed], style.BLUE)
    canvas.draw_bars(bin_numbers[~is_mailed], heights[~is_mailed], style.PALE_BLUE)

    heights_under_label = heights[bin_numbers > _REFERENCE_LABEL_LEFT * bin_count]
    _draw_reference_line(canvas, reference_label, reference_rate, bin_count, heights_under_label)
    if bin_count <= _MAX_BARS_WITH_VALUE_LABELS:
        for bin_number, height, is_dark in zip(bin_numbers, heights, is_mailed, strict=True):
            _draw_value_label(canvas, bin_number, height, reference_rate, is_dark)


def _draw_reference_line(
    canvas: Canvas, label: str, rate: float, bin_count: int, heights_under_label: FloatArray
) -> None:
    """Draw the line, with its label raised above any bar or value label it would overlap."""
    canvas.draw_line([canvas.x_scale.low, canvas.x_scale.high], [rate, rate], _REFERENCE_STROKE)
    value_label_tops = heights_under_label + _VALUE_LABEL_CLEARANCE * canvas.units_per_pixel[1]
    label_x = _REFERENCE_LABEL_CENTER * bin_count + 0.5
    label_y = min(max([rate, *value_label_tops]), canvas.y_scale.high)
    canvas.draw_text(
        label_x, label_y, f"{label} {format_rate(rate)}", y_offset=_REFERENCE_LABEL_OFFSET
    )


def _draw_value_label(
    canvas: Canvas, bin_number: float, height: float, reference_rate: float, is_dark_bar: bool
) -> None:
    """Label a bar's end, or its inside if the reference line would cross the label."""
    label_height = _VALUE_LABEL_HEIGHT * canvas.units_per_pixel[1]
    crosses_reference_line = 0 < reference_rate - height < label_height
    is_inside = crosses_reference_line and label_height < height
    canvas.draw_text(
        bin_number,
        height,
        format_percent(height),
        "white" if is_inside and is_dark_bar else style.TEXT_COLOR,
        y_offset=-_VALUE_LABEL_OFFSET if is_inside or height < 0 else _VALUE_LABEL_OFFSET,
        font_size=style.VALUE_LABEL_FONT_SIZE,
        halo=not is_inside,
    )
