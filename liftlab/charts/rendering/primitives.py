"""Drawing primitives in data coordinates, each convertible to a matplotlib artist.

An interactive chart rebuilds its primitives on every update, and artists are too slow for that.
"""

from typing import NamedTuple

from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.text import Text

from liftlab.charts.rendering.style import Stroke
from liftlab.validation.columns import FloatArray

# In pixels.
POINT_DIAMETER = 9
POINT_EDGE_WIDTH = 1.6
HALO_WIDTH = 3


class Polygons(NamedTuple):
    vertices: FloatArray  # shape (polygon count, vertex count, 2)
    color: str
    opacity: float

    def to_artist(self) -> Artist:
        path = Path.make_compound_path_from_polys(self.vertices)
        return PathPatch(path, facecolor=self.color, alpha=self.opacity, linewidth=0)


class Line(NamedTuple):
    vertices: FloatArray  # shape (vertex count, 2)
    stroke: Stroke
    label: str

    def to_artist(self) -> Artist:
        color, dashes, width = self.stroke
        line = Line2D(*self.vertices.T, color=color, linewidth=width, label=self.label)
        line.set_linestyle((0, dashes) if dashes else "-")
        return line


class Point(NamedTuple):
    x: float
    y: float
    edge_color: str
    fill_color: str

    def to_artist(self) -> Artist:
        return Line2D(
            [self.x],
            [self.y],
            marker="o",
            color=self.edge_color,
            markerfacecolor=self.fill_color,
            markersize=POINT_DIAMETER,
            markeredgewidth=POINT_EDGE_WIDTH,
            clip_on=False,
            zorder=4,
        )


class Label(NamedTuple):
    x: float
    y: float
    text: str
    color: str
    font_size: float
    has_halo: bool  # a white outline, which keeps text legible over lines

    def to_artist(self) -> Artist:
        halo = [withStroke(linewidth=HALO_WIDTH, foreground="white")] if self.has_halo else []
        return Text(
            self.x,
            self.y,
            self.text,
            color=self.color,
            ha="center",
            va="center_baseline",
            size=self.font_size,
            parse_math=False,
            clip_on=False,
            zorder=5,
            path_effects=halo,
        )


Primitive = Polygons | Line | Point | Label
Z_ORDER = (Polygons, Line, Point, Label)  # back to front


def make_rectangle(
    left: float, right: float, bottom: float, top: float
) -> list[tuple[float, float]]:
    return [(left, bottom), (left, top), (right, top), (right, bottom)]
