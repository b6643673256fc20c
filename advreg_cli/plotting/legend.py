"""The entries of the legends: one for each curve, and one for each kind of mark, line and shading."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import matplotlib
from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from .layout import Cell, Layout
from .looks import JOINING_STYLE, SHADING_ALPHA, Look, Looks
from .panel import BANDS, LINES, THRESHOLD_COLOR, Sign, joined_marks
from .series import Curve, Part
from .values import summaries_in

GREY = "0.35"
PART_NAMES: dict[Part, str] = {
    "prediction": "prediction",
    "input": "set in the config",
    "upper": "asymptotic upper bound",
    "band": "asymptotic bounds",
    "measured-band": "bounds (8), measured",
}
SUMMARY_NAMES = {"median": "median and quartiles", "mean": "mean ± s.e."}


class Entry(NamedTuple):
    """A tuple of artists is drawn as one sample."""

    sample: Artist | tuple[Artist, ...]
    text: str


def curve_entries(cells: Sequence[Cell], looks: Looks) -> list[Entry]:
    """An entry for each label in these panels."""
    curves: dict[str, list[Curve]] = {}
    for cell in cells:
        for curve in cell.curves:
            curves.setdefault(curve.label, []).append(curve)
    look_of = looks.of_panel(cells[0])
    return [Entry(_sample(alike, look_of[label], looks), label) for label, alike in curves.items() if label]


def _sample(curves: list[Curve], look: Look, looks: Looks) -> Artist:
    """What the curves of one label look like, taken together."""
    marked = [curve for curve in curves if "draws" in curve.parts]
    lines = [(curve, part) for part in LINES for curve in curves if part in curve.parts]
    if not marked and not lines:
        return Patch(color=look.color, alpha=SHADING_ALPHA, linewidth=0)
    sample = Line2D([], [], color=look.color, linestyle=looks.line_style(*lines[0]) if lines else "none")
    if marked:
        sample.set(marker=look.marker, markeredgewidth=0)
        if marked[0].layer.marks == "band":
            sample.set_linestyle("-")
        elif not lines and joined_marks(marked[0]).any():
            sample.set_linestyle(JOINING_STYLE)
    elif look.is_ambiguous:
        sample.set(marker=look.marker, fillstyle="none")
    return sample


def explanations(layout: Layout, looks: Looks, signs: Collection[Sign]) -> list[Entry]:
    """Grey entries that say what the marks, lines and shading are."""
    size = matplotlib.rcParams["lines.markersize"]
    width = matplotlib.rcParams["lines.linewidth"]
    shading = Patch(color=GREY, alpha=SHADING_ALPHA, linewidth=0)
    dot = Line2D([], [], color=GREY, linestyle="none", marker="o", markeredgewidth=0)
    bar = Line2D([], [], color=GREY, linestyle="none", marker="|", markersize=2.2 * size, markeredgewidth=0.6 * width)

    entries = []
    for (marks, summary), draws in summaries_in(layout).items():
        if draws == "1 draw":
            entries.append(Entry(dot if marks == "bars" else Line2D([], [], color=GREY), "a single draw"))
        else:
            sample = (bar, dot) if marks == "bars" else (shading, Line2D([], [], color=GREY))
            entries.append(Entry(sample, f"{SUMMARY_NAMES[summary]} of {draws}"))

    curves = [curve for cell in layout.cells for curve in cell.curves]
    for part, name in PART_NAMES.items():
        if curve := next((curve for curve in curves if part in curve.parts), None):
            if part in BANDS:
                entries.append(Entry(shading, name))
            else:
                entries.append(Entry(Line2D([], [], color=GREY, linestyle=looks.line_style(curve, part)), name))

    if "threshold" in signs:
        entries.append(Entry(Line2D([], [], color=THRESHOLD_COLOR, linestyle="--", linewidth=0.6 * width), "$m = n$"))
    for sign, marker, name in (("zero", "o", "exactly 0"), ("outside", "^", "off the scale")):
        if sign in signs:
            ring = Line2D([], [], color=GREY, linestyle="none", marker=marker, fillstyle="none")
            ring.set_markeredgewidth(0.6 * width)
            entries.append(Entry(ring, name))
    return entries
