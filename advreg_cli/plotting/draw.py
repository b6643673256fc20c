"""Draws a whole figure: its panels, and legends that stay clear of the data."""

import math
from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ..config.stored import stored_presentation
from ..results.curves import Rows
from ..results.store import Results
from .labels import plain
from .layout import lay_out
from .panel import PanelPainter
from .style import PALETTE, Look, looks

GREY = "0.35"
PANEL_INCHES = {1: (4.9, 3.5), 2: (3.7, 2.9)}
EXPLANATIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "line": ("prediction", {}),
    "upper": ("asymptotic upper bound", {"linestyle": ":"}),
    "band": ("asymptotic bounds", {"alpha": 0.2}),
    "measured-band": ("bounds (8), measured", {"alpha": 0.2}),
    "zero": ("exactly 0", {"marker": "o", "fillstyle": "none", "linestyle": "none", "markersize": 4.5}),
    "outside": (
        "off the scale",
        {"marker": "^", "fillstyle": "none", "linestyle": "none", "markersize": 4.5},
    ),
}


def draw_figure(results: Results) -> Figure:
    settings = stored_presentation(results.meta["config"], results.folder).figure
    cells, across = lay_out(settings, Rows(results))
    down = math.ceil(len(cells) / across)
    label_sets = [list(dict.fromkeys(c.label for c in cell.curves if not c.layer.heat)) for cell in cells]
    every_label = list(dict.fromkeys(label for labels in label_sets for label in labels))
    one_legend = all(labels in (every_label, []) for labels in label_sets)
    one_palette = len(every_label) <= len(PALETTE)

    width, height = PANEL_INCHES.get(across, (3.1, 2.5))
    # A legend's width goes by the letters that it shows, which are about half of its markup.
    legend_width = 0.9 + 0.045 * min(max(map(len, [*every_label, "asymptotic upper bound"])), 90)
    size = (
        across * width + legend_width * (1 if one_legend else 0.7 * across),
        down * height + 0.3 * (not one_legend),
    )
    figure = Figure(figsize=size, layout="constrained")
    drawn: set[str] = set()
    for position, (cell, labels) in enumerate(zip(cells, label_sets, strict=True)):
        painter = PanelPainter(figure.add_subplot(down, across, position + 1), cell)
        chosen = looks(every_label if one_palette else labels, ramp=not one_palette)
        painter.paint(chosen)
        drawn |= painter.drawn
        if not one_legend and (entries := _curve_entries(labels, chosen, painter.drawn)):
            painter.axes.legend(entries.values(), entries, loc="center left", bbox_to_anchor=(1, 0.5), borderpad=0)

    entries = _curve_entries(every_label, looks(every_label, ramp=not one_palette), drawn) if one_legend else {}
    if entries and not any(kind.startswith("marks:") for kind in drawn):
        drawn.discard("line")  # with no marks, lines need no explaining
    entries |= _explanations(drawn)
    if entries and one_legend:
        figure.legend(
            entries.values(),
            entries,
            loc="outside right center",
            ncols=math.ceil(len(entries) / (5 * size[1])),
        )
    elif entries:
        figure.legend(entries.values(), entries, loc="outside lower center", ncols=len(entries))
    headings = [plain(settings.title)] if settings and settings.title else []
    if failed := results.failed_rows:
        headings.append(f"Incomplete: {failed} of {results.row_count} rows failed")
    if headings:
        figure.suptitle("\n".join(headings), fontsize=10)
    return figure


def _curve_entries(labels: list[str], chosen: dict[str, Look], drawn: set[str]) -> dict[str, Any]:
    entries = {}
    for label in filter(None, labels):
        marked = f"marks:{label}" in drawn
        style: Any = "--" if f"dashed:{label}" in drawn else "-" if f"line:{label}" in drawn else "none"
        if marked or style != "none":
            marker = chosen[label].marker if marked else ""
            # A leading underscore would hide the entry.
            entries[f" {label}" if label[0] == "_" else label] = Line2D(
                [],
                [],
                color=chosen[label].color,
                marker=marker,
                linestyle=style,
                markersize=4,
                markeredgewidth=0,
            )
    return entries


def _explanations(drawn: set[str]) -> dict[str, Any]:
    return {
        text: Patch(color=GREY, linewidth=0, **style) if kind.endswith("band") else Line2D([], [], color=GREY, **style)
        for kind, (text, style) in EXPLANATIONS.items()
        if kind in drawn
    }
