"""`Chart`: a rendered figure, with one sentence that describes it."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liftlab.charts.rendering import style
from liftlab.charts.rendering.canvas import Canvas
from liftlab.charts.rendering.figures import (
    get_root_figure,
    render_mime_bundle,
    save_figure,
    set_title,
)
from liftlab.io.saving import atomic_write, parse_path
from liftlab.tables import NO_MATHJAX_CLASSES, add_simulated_notice, escape_sentence
from liftlab.validation.errors import InputError


@dataclass(frozen=True, eq=False)
class Chart:
    """A chart from `ll.charts`. It is displayed as the last line of a cell; `save` writes a file.

    Attributes
    ----------
    ax : matplotlib.axes.Axes
        The axes that it is drawn on. You can modify them.
    sentence : str
        A description of what the chart shows. It is displayed under the image.
    owns_figure : bool
        True, unless you passed `ax=` to draw it in a figure of your own.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
    >>> chart = ll.charts.gain(curve)
    >>> label = chart.ax.set_xlabel("Share of members mailed")
    >>> chart.sentence
    'The best 20% of customers hold 60% of the buyers. Chosen at random, they would hold 20%.'
    """

    ax: Axes
    sentence: str
    owns_figure: bool = True

    @property
    def figure(self) -> Figure:
        """The top-level matplotlib figure that contains the chart."""
        return get_root_figure(self.ax)

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
        """Save the chart as an image, at a resolution that suits a slide.

        Parameters
        ----------
        path : str or path-like
            The file name, ending in .png, .svg or .pdf. Without a directory, the file is saved
            next to the notebook.
        overwrite : bool, default False
            True replaces an existing file. By default, an existing file is an error.

        Returns
        -------
        pathlib.Path
            The path of the saved file.

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
        >>> ll.charts.gain(curve).save("gain.png").name
        'gain.png'
        """
        output_path = parse_path(path, ".png", ".svg", ".pdf")
        with atomic_write(output_path, overwrite) as temporary_path:
            save_figure(self.figure, temporary_path)
        return output_path

    def __repr__(self) -> str:
        return f"{self.ax.get_title('left')}. {self.sentence}"

    def _ipython_display_(self) -> None:
        from IPython.display import display

        if self.owns_figure:  # otherwise pyplot displays the figure
            bundle, metadata = render_mime_bundle(self.figure)
            display(bundle | {"text/plain": self.ax.get_title("left")}, metadata=metadata, raw=True)
        # JupyterLab gives an image no alternative text, so the sentence is a caption.
        css = f"max-width:{style.FIGURE_WIDTH}px;margin:0;padding:0"
        caption = (
            f'<p class="{NO_MATHJAX_CLASSES}" style="{css}">{escape_sentence(self.sentence)}</p>'
        )
        display({"text/html": caption, "text/plain": self.sentence}, raw=True)


def render_static(
    draw: Callable[[Canvas], str], title: str, simulated: bool, ax: Axes | None
) -> Chart:
    """Render a chart on `ax`, or on new axes. `draw` fills a canvas and returns the sentence."""
    if ax is not None and not isinstance(ax, Axes):
        raise InputError(
            f"ax must be one matplotlib Axes, but its type is {type(ax).__name__}.",
            hint="Create one with fig, ax = plt.subplots().",
        )
    canvas = Canvas(ax or style.create_axes()[0])
    sentence = draw(canvas)
    canvas.render_to_axes()
    set_title(canvas.ax, add_simulated_notice(title, simulated))
    return Chart(canvas.ax, sentence, owns_figure=ax is None)
