"""From a figure's settings and a table to panels of curves. Nothing is drawn here."""

import math
from dataclasses import dataclass, field

import numpy as np

from ..config.figure import Figure, Layer, Panel
from ..errors import InputError
from ..results.curves import Rows
from .labels import group_label, plain, quantity_label, value_label

MOST_CURVES = 24
MOST_PANELS = 64
MOST_UNSPLIT_CURVES = 7
PREFERRED_AXES = ("ratio", "n", "train_delta", "penalty", "delta")


@dataclass(frozen=True)
class Curve:
    """`rows` hold one curve of `y` against `x`, with a point for each value of `along`."""

    rows: Rows
    layer: Layer
    x: str
    y: str
    along: str
    label: str


@dataclass
class Cell:
    """A panel with its curves. A heat map counts as one curve."""

    panel: Panel
    rows: Rows
    title: str = ""
    curves: list[Curve] = field(default_factory=list)


def lay_out(figure: Figure | None, rows: Rows) -> tuple[list[Cell], int]:
    """The cells, row by row, and how many stand in a row."""
    figure = figure or _default_figure(rows)
    panels = [panel.inheriting(figure) for panel in figure.panels] or [figure]
    rows = rows.where(figure.where) if not figure.panels else rows
    bands, strips = (rows.split([key] if key else []) or [rows] for key in (figure.rows, figure.columns))
    if len(bands) * len(strips) * len(panels) > MOST_PANELS:
        raise InputError(f"the figure would have more than {MOST_PANELS} panels.", "Narrow it with `where`.")
    facets = [key for key in (figure.rows, figure.columns) if key]
    cells = []
    for band in bands:
        for strip in strips:
            both = rows.subset(np.isin(rows.index, np.intersect1d(band.index, strip.index)))
            cells += [_cell(panel, both.where(panel.where), facets, figure) for panel in panels]
    if figure.panels and not facets:
        for position, cell in enumerate(cells[:26] if len(cells) > 1 else []):
            cell.title = f"({chr(ord('a') + position)}) {cell.title}".strip()
        return cells, min(figure.wrap, len(cells))
    return cells, len(strips) * len(panels)


def _cell(panel: Panel, rows: Rows, facets: list[str], figure: Figure) -> Cell:
    cell = Cell(panel, rows)
    if not len(rows):
        return cell
    named = [*facets, *(key for key in panel.where if key not in figure.where and len(rows.distinct(key)) == 1)]
    left_out = []
    for layer in [layer.inheriting(panel) for layer in panel.layers] or [panel]:
        if len(chosen := rows.where(layer.where)):
            left_out += _add_curves(cell, layer, chosen)
    title = plain(panel.title) if panel.title and panel is not figure else group_label(rows, named)
    cell.title = "; ".join(filter(None, [title, *dict.fromkeys(left_out)]))
    return cell


def _add_curves(cell: Cell, layer: Layer, rows: Rows) -> list[str]:
    """Returns notes on what was left out for want of room."""
    x = layer.x or _default_axis(rows)
    along = x if x in rows.keys else layer.along or _default_axis(rows)
    ys = layer.y or ["adv_risk" if np.any(rows["delta"] > 0) else "risk"]
    notes = []
    for y in ys:
        keys = rows.curve_keys(along, [x, y, layer.heat or y])
        if layer.heat:
            keys = [key for key in keys if key != y]
        while len(groups := rows.split(keys)) > (1 if layer.heat else MOST_CURVES):
            rows, note = _thin(rows, keys)
            notes.append(note)
        telling = [key for key in keys if len(rows.distinct(key)) > 1]
        for group in groups:
            name = quantity_label(y, group) if len(ys) > 1 else ""
            named = [key for key in telling if not (key == "p" and name)]
            label = ", ".join(filter(None, [plain(layer.label or ""), name, group_label(group, named)]))
            cell.curves.append(Curve(group, layer, x, y, along, label))
    return notes


def _thin(rows: Rows, keys: list[str]) -> tuple[Rows, str]:
    """Fewer curves: a few values of a key that has many, or else the first value of the key with fewest."""
    choices = sorted(((key, rows.distinct(key)) for key in keys), key=lambda choice: len(choice[1]))
    key, values = choices[-1]
    if len(values) > MOST_UNSPLIT_CURVES:
        kept = [values[round(index)] for index in np.linspace(0, len(values) - 1, 6)]
        note = f"6 of {len(values)} values of {quantity_label(key.removeprefix('asked_'))}"
    else:
        # Where each key has one value, what tells curves apart is whether it applies.
        splitting = [choice for choice in choices if len(rows.split([choice[0]])) > 1]
        key, values = next((choice for choice in splitting if len(choice[1]) > 1), splitting[0])
        kept, note = values[:1], f"only {value_label(key, values[0])}"
    dropped = np.isin(rows[key], values) & ~np.isin(rows[key], kept) if len(values) > 1 else ~np.isin(rows[key], kept)
    return rows.subset(~dropped), note


def _default_axis(rows: Rows) -> str:
    """The swept key with most values; among equals, the more usual axis."""
    keys = ["ratio" if key in ("m", "asked_ratio") else key for key in rows.swept_keys()]

    def merit(key: str) -> tuple[bool, int, float]:
        values = rows.distinct(key)
        drawable = not isinstance(values[0], str) and math.inf not in values
        count = len(rows.distinct("asked_ratio") or rows.distinct("m")) if key == "ratio" else len(values)
        return drawable and count > 1, count, -(*PREFERRED_AXES, key).index(key)

    return max(keys, key=merit, default="ratio")


def _default_figure(rows: Rows) -> Figure:
    """Too many curves for one panel are spread over columns and rows."""
    x = _default_axis(rows)
    keys, facets = rows.curve_keys(x, ["adv_risk"]), list[str]()
    while len(facets) < 2 and len(rows.split(keys)) > MOST_UNSPLIT_CURVES:
        usable = [key for key in keys if 1 < len(rows.distinct(key)) == len(rows.split([key])) <= 5]
        if not usable:
            break
        facets.append(min(usable, key=lambda key: len(rows.distinct(key))))
        keys.remove(facets[-1])
    return Figure(x=x, **dict(zip(("columns", "rows"), facets, strict=False)))
