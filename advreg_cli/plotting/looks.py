"""A colour and a marker for each legend entry, and the style of each kind of line."""

from collections.abc import Sequence
from typing import NamedTuple

import matplotlib
from matplotlib.colors import to_hex, to_rgb
from matplotlib.typing import LineStyleType

from .layout import Cell
from .series import Curve, Part

# Eleven, so that with eight colours in turn a pair comes back only after 88 curves.
MARKERS = "osD^vP<X>*h"
# The top of viridis is too pale to read on white.
RAMP_END = 0.88
SHADING_ALPHA = 0.2
JOINING_STYLE: LineStyleType = (0, (1, 1.5))
LINE_STYLES: dict[Part, LineStyleType] = {"prediction": "-", "upper": "-.", "input": (0, (7, 2, 1, 2, 1, 2))}


class Look(NamedTuple):
    """`is_ambiguous` says that the colour alone does not identify the curve, so that even a line needs markers."""

    color: str
    marker: str
    is_ambiguous: bool = False


class Looks:
    """One look for each label throughout a figure, as long as the palette lasts. After that, each panel has its own."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        self.palette = [to_hex(color) for color in matplotlib.rcParams["axes.prop_cycle"].by_key()["color"]]
        self.labels = labels_of(cells)
        # Where the median is a solid line, no prediction may be one.
        self.has_median_lines = any(
            curve.layer.marks == "band" and "draws" in curve.parts for cell in cells for curve in cell.curves
        )
        self.is_shared = has_one_legend(cells, len(self.palette))

    def of_panel(self, cell: Cell) -> dict[str, Look]:
        """The look of each label that the panel has."""
        labels = self.labels if self.is_shared else labels_of([cell])
        is_crowded = len(labels) > len(self.palette)
        colors = [self.palette[index % len(self.palette)] for index in range(len(labels))]
        if (is_crowded or not self.is_shared) and _differ_in_one_value(labels):
            ramp = matplotlib.colormaps["viridis"]
            colors = [to_hex(ramp(RAMP_END * index / (len(labels) - 1))) for index in range(len(labels))]
        return {
            label: Look(color, MARKERS[index % len(MARKERS)], is_crowded)
            for index, (label, color) in enumerate(zip(labels, colors, strict=True))
        }

    def line_style(self, curve: Curve, part: Part) -> LineStyleType:
        if part == "prediction" and (self.has_median_lines or "dashed" in curve.layer.theory):
            return "--"
        return LINE_STYLES[part]


def labels_of(cells: Sequence[Cell]) -> list[str]:
    """The labels of the curves, each once."""
    return list(dict.fromkeys(curve.label for cell in cells for curve in cell.curves))


def has_one_legend(cells: Sequence[Cell], colors: int) -> bool:
    """Whether all labels can have a colour of their own, or else one panel has them all."""
    count = len(labels_of(cells))
    return count <= colors or any(len(labels_of([cell])) == count for cell in cells)


def darker(color: str) -> str:
    """A shade that shows on top of the colour itself."""
    red, green, blue = (0.5 * level for level in to_rgb(color))
    return to_hex((red, green, blue))


def _differ_in_one_value(labels: list[str]) -> bool:
    """Such curves have an order, which a ramp of colours shows."""
    return len(labels) > 2 and len({label.rpartition(" = ")[0] or label for label in labels}) == 1
