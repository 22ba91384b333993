"""A chart that is redrawn whenever one of its controls changes.

It has three stacked layers, so that a change usually sends one small HTML message:

1. The background: a PNG of the axes and titles, sent once.
2. The stable layer: SVG of the primitives that the last change did not affect.
3. The dynamic layer: SVG of the other primitives, with the table and the sentence.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as ui
from matplotlib.figure import Figure

from liftlab.charts.rendering import style, svg
from liftlab.charts.rendering.canvas import Canvas
from liftlab.charts.rendering.figures import (
    get_root_figure,
    render_mime_bundle,
    render_png,
    set_title,
)
from liftlab.tables import NO_MATHJAX_CLASSES, add_simulated_notice
from liftlab.validation.arguments import check_choice
from liftlab.widgets.components import StatusText
from liftlab.widgets.controls.base import Control, FormState, join_errors
from liftlab.widgets.reading import STATIC_TABLE_WIDTH, Reading

# Pixels from an axis to its label. The background has no ticks, so these leave room for them.
_X_LABEL_OFFSET = 25
_Y_LABEL_OFFSET_BY_PANEL_COUNT = {1: 70, 2: 44}
_PLACEHOLDER_LINE_HEIGHT = 0.4  # inches


class WidgetWithPreview(ui.VBox):
    """A widget whose output includes a static image and text, for viewers with no kernel."""

    _ipython_display_: Any = None  # ipywidgets 7 defines this, and it would omit the image

    def render_static(self) -> tuple[Figure, str]:
        """Return the static image and its plain-text equivalent."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **_: Any) -> Any:
        figure, text = self.render_static()
        image_bundle, metadata = render_mime_bundle(figure)
        view_bundle = {"application/vnd.jupyter.widget-view+json": self.get_view_spec()}
        return view_bundle | image_bundle | {"text/plain": text}, metadata


def render_placeholder(lines: Sequence[str]) -> tuple[Figure, str]:
    """Render a text-only static image, for a widget whose contents must not be saved."""
    text = "\n".join(lines)
    size = (style.FIGURE_WIDTH / style.DPI, _PLACEHOLDER_LINE_HEIGHT * len(lines))
    figure = Figure(size, dpi=style.DPI)
    figure.text(
        0.02,
        0.5,
        text,
        va="center",
        size=style.TITLE_FONT_SIZE,
        linespacing=1.8,
        color=style.TEXT_COLOR,
    )
    return figure, text


class InteractiveChart(WidgetWithPreview):
    """A chart with sliders, from `ll.widgets`. It is displayed as the last line of a cell.

    Move the sliders by hand, or from code with `set` and `reset`.

    Attributes
    ----------
    reading : Reading
        What the chart shows now. Its `sentence` states the result in plain words. Its `headings`
        and `rows` are the table beside the chart, as rounded text. Its `plan` is the unrounded
        plan, and its `campaign` is the campaign as the sliders set it. Only `budget`, `goal`,
        `profit` and `cut_off` have those two; elsewhere they are None.

    Examples
    --------
    >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
    >>> ll.widgets.depth(curve, depth=0.2).reading.sentence
    'The best 20% of customers hold 60% of the buyers. Chosen at random, they would hold 20%.'
    """

    def __init__(
        self,
        controls: Mapping[str, Control],
        draw: Callable[..., Reading],
        titles: Sequence[str],
        simulated: bool,
    ) -> None:
        # `draw` takes a canvas for each title, draws the controls' values and returns the reading.
        self.controls = dict(controls)
        self._draw = draw
        self._listeners: list[Callable[[], object]] = []
        self._titles = [add_simulated_notice(titles[0], simulated), *titles[1:]]
        self._axes = style.create_axes(len(titles))
        self._svg_elements: list[str] = []
        self._error_text = StatusText()
        # The controls go below the chart, because Shift+Enter can scroll a cell's top out of view.
        super().__init__([self._create_layers(), self._create_control_panel(), self._error_text])
        self.add_class("liftlab")
        for control in self.controls.values():
            control.add_listener(self._handle_change)
        self._redraw_chart()

    def _create_layers(self) -> ui.GridBox:
        stacked = {"grid_area": "1 / 1", "margin": "0"}
        self._background = ui.Image(
            value=self._render_background(),
            layout={
                **stacked,
                "width": "100%",
                "max_width": f"{style.FIGURE_WIDTH}px",
                "align_self": "flex-start",
            },
        )
        self._stable_layer = ui.HTML(layout={**stacked, "min_width": "0"})
        self._dynamic_layer = ui.HTML(layout={**stacked, "min_width": "0"})
        return ui.GridBox(
            [self._background, self._stable_layer, self._dynamic_layer],
            layout={"grid_template_columns": "minmax(0, 1fr)", "margin": "0 0 2px"},
        )

    def _create_control_panel(self) -> ui.HBox:
        self.reset_button = ui.Button(
            description="Reset",
            tooltip="Put back the values that this chart started with",
            layout={"flex": "0 0 auto", "width": "auto"},
        )
        self.reset_button.on_click(lambda _: self.reset())
        control_column = ui.VBox(
            [control.widget for control in self.controls.values()],
            layout={"flex": "0 1 820px", "min_width": "0"},
        )
        return ui.HBox([control_column, self.reset_button], layout={"flex_flow": "wrap"})

    def set(self, **values: object) -> Reading:
        """Move controls from code, as if by hand. If any value is invalid, nothing moves.

        Parameters
        ----------
        **values : float, str or list
            Each control's name and new value, as in `depth=0.2`. A widget's help names its
            controls. Shares and rates are fractions. Text is read as if typed in the box: "20%".

        Returns
        -------
        Reading
            The new reading, with its `sentence` and the `rows` of its table. See
            `InteractiveChart`.

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
        >>> ll.widgets.depth(curve).set(depth=0.2).rows[1]  # by the model, and at random
        ('Buyers', '6', '2')
        """
        for name in values:
            check_choice(name, "The control", self.controls)
        # Parse every value before setting any, so that an invalid one changes nothing.
        parsed = {name: self.controls[name].parse_value(value) for name, value in values.items()}
        for name, value in parsed.items():
            self.controls[name].set_value(value)
        return self.reading

    def reset(self) -> Reading:
        """Restore the controls' starting values, as the Reset button does.

        Returns
        -------
        Reading
            The reading at those values. See `InteractiveChart`.

        Examples
        --------
        >>> curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
        >>> chart = ll.widgets.depth(curve, depth=0.1)
        >>> reading = chart.set(depth=0.5)
        >>> chart.reset().rows[0]
        ('Customers mailed', '10', '10')
        """
        for control in self.controls.values():
            control.clear_value()
        self._handle_change()
        return self.reading

    def bind_state(self, form_state: FormState, state_keys: Mapping[str, str]) -> None:
        """Store the controls' state in `form_state`, which outlives this chart.

        `state_keys` maps control names to keys of `form_state`. A control that it omits is hidden,
        and keeps its default.
        """
        for name, control in self.controls.items():
            if name in state_keys:
                control.bind_state(form_state, state_keys[name])
            else:
                control.widget.layout.display = "none"
        self._redraw_chart()

    def add_listener(self, listener: Callable[[], object]) -> None:
        """Call `listener` after each change by the user."""
        self._listeners.append(listener)

    def _handle_change(self) -> None:
        self._redraw_chart()
        for listener in self._listeners:
            listener()

    def _redraw_chart(self) -> None:
        canvases = [Canvas(ax, interactive=True) for ax in self._axes]
        self.reading = self._draw(*canvases)
        self._error_text.set_warning(join_errors(self.controls.values()))
        self._update_layers(svg.render_elements(canvases))
        for control in self.controls.values():
            control.update_widget()

    def _update_layers(self, svg_elements: list[str]) -> None:
        """Split `svg_elements` between the layers. ipywidgets sends only a layer that changed."""
        stable_count = _count_common_prefix(self._svg_elements, svg_elements)
        self._svg_elements = svg_elements
        stable_svg = svg.render_layer(svg_elements[:stable_count])
        dynamic_svg = svg.render_layer(svg_elements[stable_count:], ", ".join(self._titles))

        stable_html = f'<div class="{NO_MATHJAX_CLASSES}" style="display:flex">{stable_svg}</div>'
        # Update the layer that gains elements first, or they would flicker.
        if len(stable_html) > len(self._stable_layer.value):
            self._stable_layer.value = stable_html
        self._dynamic_layer.value = (
            f'<div class="{NO_MATHJAX_CLASSES}" '
            'style="position:relative;display:flex;flex-wrap:wrap;'
            f'align-items:flex-start;gap:6px 14px;line-height:1.4">{dynamic_svg}'
            f'<div style="flex:1 1 230px;max-width:330px">{self.reading.format_table_html()}'
            '<div role="status" style="margin-top:8px;min-height:5.6em;font-size:14px">'
            f"{self.reading.format_sentence_html()}</div></div></div>"
        )
        self._stable_layer.value = stable_html

    def _render_background(self) -> bytes:
        canvases = [Canvas(ax) for ax in self._axes]
        self._draw(*canvases)
        y_label_offset = _Y_LABEL_OFFSET_BY_PANEL_COUNT[len(canvases)]
        for canvas, title in zip(canvases, self._titles, strict=True):
            canvas.configure_axes()
            set_title(canvas.ax, title)
            canvas.ax.set(xticks=[], yticks=[])
            width, height = canvas.ax.bbox.size
            canvas.ax.xaxis.set_label_coords(0.5, -_X_LABEL_OFFSET / height)
            canvas.ax.yaxis.set_label_coords(-y_label_offset / width, 0.5)
        return render_png(get_root_figure(self._axes[0]))

    def render_static(self) -> tuple[Figure, str]:
        axes = style.create_axes(len(self._titles), extra_width=STATIC_TABLE_WIDTH)
        canvases = [Canvas(ax) for ax in axes]
        reading = self._draw(*canvases)
        for canvas, title in zip(canvases, self._titles, strict=True):
            canvas.render_to_axes()
            set_title(canvas.ax, title)
        figure = get_root_figure(axes[0])
        reading.draw_table(figure)
        return figure, f"{', '.join(self._titles)}\n{reading.format_text()}"


def _count_common_prefix(first: Sequence[str], second: Sequence[str]) -> int:
    for index, (first_item, second_item) in enumerate(zip(first, second, strict=False)):
        if first_item != second_item:
            return index
    return min(len(first), len(second))
