"""A figure in words and numbers, for readers who do not see it: what its marks are, and the values that it plots."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..array_types import Vector
from ..results.store import Results
from .layout import Cell, Layout, lay_out
from .series import Curve, Part
from .settings import figure_settings
from .text import as_unicode

SUMMARY_COLUMNS = {
    "median": ("median", "lower quartile", "upper quartile"),
    "mean": ("mean", "mean − s.e.", "mean + s.e."),
}
# For each other part of a curve: the names of the columns for its `y`, `low` and `high`, and what it is.
PART_COLUMNS: dict[Part, tuple[str, str, str]] = {
    "prediction": ("prediction", "", ""),
    "input": ("as set", "", ""),
    "upper": ("asymptotic upper bound", "", ""),
    "band": ("", "asymptotic lower bound", "asymptotic upper bound"),
    "measured-band": ("", "lower bound (8)", "upper bound (8)"),
}
PART_SENTENCES: dict[Part, str] = {
    "prediction": "The theory's predictions are lines.",
    "input": "A line that is marked “as set” is an input of the sweep, and no result.",
    "upper": "Dash-dotted lines are asymptotic upper bounds.",
    "band": "Shading lies between the asymptotic bounds.",
    "measured-band": "Shading lies between the bounds (8), from each fit's own risk and norm.",
}


class PlottedCurve(NamedTuple):
    """One curve as a table. All text is plain Unicode.

    `x` has numbers, or names if the axis has words. Each of `columns` is as long, with NaN where nothing is drawn.
    """

    panel: str
    label: str
    x_name: str
    y_name: str
    x: list[float] | list[str]
    columns: dict[str, Vector]


class PlottedValues(NamedTuple):
    """`marks_sentence` says what the marks, lines and shading are, and what the figure leaves out."""

    marks_sentence: str
    curves: list[PlottedCurve]


def plotted_values(results: Results) -> PlottedValues:
    """The values in the figure of stored results. It does not draw, so it is quick.

    Parameters
    ----------
    results : Results
        A stored table.

    Returns
    -------
    PlottedValues
        A heat map counts as one curve for each of its rows.
    """
    layout = lay_out(results, figure_settings(results))
    return PlottedValues(_marks_sentence(layout), [curve for cell in layout.cells for curve in _tables(cell)])


def summaries_in(layout: Layout) -> dict[tuple[str, str], str]:
    """For each kind of `marks` and `summary` in the figure, its number of draws in words: "10 draws"."""
    counts: dict[tuple[str, str], list[float]] = {}
    for cell in layout.cells:
        for curve in cell.curves:
            if points := curve.parts.get("draws"):
                kind = curve.layer.marks, curve.layer.summary
                counts.setdefault(kind, []).extend(points.draws[points.draws > 0])
    return {kind: _draws(int(min(found)), int(max(found))) for kind, found in counts.items()}


def _draws(fewest: int, most: int) -> str:
    if most == 1:
        return "1 draw"
    return f"{most} draws" if fewest == most else f"{fewest} to {most} draws"


def _marks_sentence(layout: Layout) -> str:
    sentences = []
    for (marks, summary), draws in summaries_in(layout).items():
        centre, spread = ("Marks", "bars") if marks == "bars" else ("Solid lines", "bands")
        reach = "the quartiles" if summary == "median" else "one standard error to either side"
        if draws == "1 draw":
            sentences.append(f"{centre} show a single draw.")
        else:
            sentences.append(f"{centre} are {summary}s of {draws}, and {spread} reach {reach}.")
    for cell in layout.cells:
        sentences += [PART_SENTENCES[part] for curve in cell.curves for part in curve.parts if part != "draws"]
        for heat in cell.heat_maps:
            source = f"the {heat.layer.summary} of {_draws(heat.draws, heat.draws)}" if heat.draws else "the theory"
            sentences.append(f"The colour scale shows {source}.")
    return as_unicode(" ".join(dict.fromkeys([*sentences, *layout.remarks])))


def _tables(cell: Cell) -> Iterator[PlottedCurve]:
    panel, x_name, y_name = map(as_unicode, (cell.title, cell.xlabel, cell.ylabel))
    for heat in cell.heat_maps:
        name = heat.layer.summary if heat.draws else "prediction"
        for level, values in zip(heat.y, heat.values, strict=True):
            label = f"{y_name} = {level:.4g}"
            yield PlottedCurve(panel, label, x_name, as_unicode(heat.label), heat.x.tolist(), {name: values})
    for curve in cell.curves:
        x, columns = _columns(curve)
        names = [as_unicode(cell.categories[int(position)]) for position in x if cell.categories]
        yield PlottedCurve(panel, as_unicode(curve.label), x_name, y_name, names or x, columns)


def _columns(curve: Curve) -> tuple[list[float], dict[str, Vector]]:
    """A row for each x of any part. Where a curve comes back to an x, each visit has its own row."""
    columns: dict[str, dict[tuple[float, int], float]] = {}
    for part, points in curve.parts.items():
        visits: dict[float, int] = {}
        places = []
        for x in points.x.tolist():
            visits[x] = visits.get(x, 0) + 1
            places.append((x, visits[x]))
        names = SUMMARY_COLUMNS[curve.layer.summary] if part == "draws" else PART_COLUMNS[part]
        for name, values in zip(names, (points.y, points.low, points.high), strict=True):
            if name:
                pairs = zip(places, values.tolist(), strict=True)
                columns[name] = {
                    place: value for place, value in pairs if math.isfinite(place[0]) and not math.isnan(value)
                }
    rows = list(dict.fromkeys(place for column in columns.values() for place in column))
    if all(np.all(np.diff(points.x) >= 0) for points in curve.parts.values()):
        rows.sort()
    table = {name: np.array([column.get(place, math.nan) for place in rows]) for name, column in columns.items()}
    return [x for x, _ in rows], table
