"""Operations on a matplotlib figure: set its title, and render it to PNG or to a file."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liftlab.charts.rendering import style

# Multiples of style.DPI: sharp on a high-density screen, and on a slide.
_SCREEN_PIXEL_RATIO = 2
_FILE_PIXEL_RATIO = 3
# A long title shrinks to fit the figure's width: font size times length stays within the limit.
_MAX_TITLE_SIZE_TIMES_LENGTH = 840
_MIN_TITLE_FONT_SIZE = 9


def get_root_figure(ax: Axes) -> Figure:
    """Return the top-level figure, even if `ax` is in a subfigure."""
    parent: Any = ax.figure
    return parent.figure


def set_title(ax: Axes, title: str) -> None:
    fitting_size = _MAX_TITLE_SIZE_TIMES_LENGTH / max(len(title), 1)
    font_size = min(style.TITLE_FONT_SIZE, max(_MIN_TITLE_FONT_SIZE, fitting_size))
    # A fixed y saves matplotlib a layout pass over the whole chart.
    ax.set_title(
        title, loc="left", size=font_size, color=style.TEXT_COLOR, y=1, pad=14, parse_math=False
    )


def render_png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    with _suppress_missing_glyph_warnings():
        figure.savefig(
            buffer,
            format="png",
            dpi=_SCREEN_PIXEL_RATIO * style.DPI,
            facecolor="white",
            bbox_inches=figure.bbox_inches,
            metadata={"Software": None},
            pil_kwargs={"compress_level": 3},
        )
    return buffer.getvalue()


def render_mime_bundle(figure: Figure) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return a Jupyter MIME bundle with `figure` as PNG, and metadata with its display width."""
    width = round(figure.get_figwidth() * style.DPI)
    return {"image/png": render_png(figure)}, {"image/png": {"width": width}}


def save_figure(figure: Figure, path: Path) -> None:
    """Write `figure` in the format that the suffix of `path` names."""
    with _suppress_missing_glyph_warnings():
        figure.savefig(
            path, dpi=_FILE_PIXEL_RATIO * style.DPI, facecolor="white", bbox_inches="tight"
        )


@contextmanager
def _suppress_missing_glyph_warnings() -> Iterator[None]:
    """A character that the font lacks is drawn as a box. The chart's sentence still shows it."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield
