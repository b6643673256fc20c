"""The numbers that a curve or a heat map shows, read off its rows."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from ..array_types import Matrix, Vector
from ..config.figure import Layer
from ..errors import InputError
from ..results.columns import STRENGTH_KEYS
from ..results.curves import Rows, is_absent
from ..results.selection import SummaryKind
from .curves import CurveRows
from .defaults import variables_of
from .labels import ESTIMATOR_KEYS, Namer, quantity_label

# Beside its draws, a curve may show: the sharp prediction; a value that the config set; the paper's asymptotic
# upper bound, or both bounds; the bounds (8), from each fit's own risk and norm.
Part = Literal["draws", "prediction", "input", "upper", "band", "measured-band"]
# The limits of these estimators are infinite at m = n.
INTERPOLATORS = ("min-norm", "min-l1-norm")
# A curve that x does not apply to is level, and is drawn at up to this many places.
MOST_LEVEL_POINTS = 7


@dataclass(frozen=True)
class Points:
    """Points in their order along a curve. A line has `low` = `y` = `high`, and a band has NaN as its `y`."""

    x: Vector
    y: Vector
    low: Vector
    high: Vector
    # m/n at each point, and the number of draws behind it.
    ratio: Vector
    draws: Vector

    def columns(self) -> list[Vector]:
        return [self.x, self.y, self.low, self.high, self.ratio, self.draws]

    @property
    def has_values(self) -> bool:
        return bool((~np.isnan(self.high)).any())


@dataclass(frozen=True)
class Curve:
    """All that is drawn in one colour under one legend entry."""

    label: str
    estimator: str
    layer: Layer
    x: str
    y: str
    parts: dict[Part, Points] = field(default_factory=dict)
    # Whether anything lies between two points: not so if they are named by words.
    is_continuous: bool = True
    # Whether the theory's lines break at m = n.
    has_pole: bool = False


@dataclass(frozen=True)
class HeatMap:
    """`values` has a row for each of `y` and a column for each of `x`."""

    label: str
    layer: Layer
    x: Vector
    y: Vector
    values: Matrix
    # The most draws behind a cell; 0 for theory.
    draws: int


def read_curve(curve: CurveRows, categories: list[str], namer: Namer) -> Curve:
    """Summarise a curve's rows. If x has words as its values, new ones are added to `categories`."""
    rows, layer = curve.rows, curve.layer
    y = rows.describe(curve.y)
    theory = rows.describe(y.prediction) if y.prediction else y

    def read(name: str, source: Rows, is_theory: bool) -> Points:
        return _points(curve, source, name, is_theory, categories, namer)

    def read_band(bounds: tuple[str, str], is_theory: bool) -> Points:
        lower, upper = (read(name, rows.holding([name]), is_theory) for name in bounds)
        return replace(upper, y=np.full(len(upper.x), math.nan), low=lower.y, high=upper.y)

    parts: dict[Part, Points] = {}
    is_tuned_input = y.role == "input" and layer.best is not None
    if layer.marks != "none" and (y.role in ("measurement", "record") or is_tuned_input):
        parts["draws"] = read(curve.y, rows.simulated, is_theory=False)
    if y.role == "input" and not is_tuned_input:
        # Against a prediction, as in a phase diagram, an input traces the theory's line.
        is_traced = rows.describe(curve.x).role == "prediction"
        is_measured = rows.describe(curve.x).role == "measurement" and curve.x != "strength"
        part: Part = "prediction" if is_traced else "draws" if is_measured else "input"
        parts[part] = read(curve.y, rows.simulated if is_measured else rows, is_theory=is_traced)
    elif {"line", "dashed"} & set(layer.theory) and (theory.role == "prediction" or is_tuned_input):
        theory_rows = rows.holding(["predicted_risk"])
        if is_tuned_input:  # only where the theory made the choice
            theory_rows = theory_rows.subset(np.isfinite(theory_rows["predicted_risk"]))
        parts["prediction"] = read(theory.name, theory_rows, is_theory=True)
    if theory.role == "prediction" and theory.bounds:
        if "upper" in layer.theory:
            parts["upper"] = read(theory.bounds[1], rows.holding([theory.name]), is_theory=True)
        if "band" in layer.theory:
            parts["band"] = read_band(theory.bounds, is_theory=True)
    if "measured-band" in layer.theory and y.role == "measurement" and y.bounds:
        parts["measured-band"] = read_band(y.bounds, is_theory=False)

    has_pole = rows.first("estimator") in INTERPOLATORS and rows.first("model") != "projection"
    parts = {part: points for part, points in parts.items() if points.has_values and _has_place(curve, points)}
    estimator = namer.group(rows, ESTIMATOR_KEYS)
    return Curve(curve.label, estimator, layer, curve.x, curve.y, parts, not curve.category_keys, has_pole)


def _has_place(curve: CurveRows, points: Points) -> bool:
    """Whether a value has an x, or needs none because x is a setting that its estimator or model lacks."""
    if (np.isfinite(points.x) & ~np.isnan(points.high)).any():
        return True
    rows = curve.rows
    variables = variables_of(curve.x, rows)
    is_setting = all(name == "strength" or rows.describe(name).role == "input" for name in variables)
    has_strength = "strength" in variables and np.isfinite(rows["strength"]).any()
    return is_setting and not has_strength and len(points.x) == 1 and math.isnan(points.x[0])


def _points(curve: CurveRows, rows: Rows, y: str, is_theory: bool, categories: list[str], namer: Namer) -> Points:
    if not len(rows):
        return Points(*np.empty((6, 0)))
    if not curve.category_keys:
        return _summarised(curve, rows, y, is_theory)
    points = []
    for group in rows.split(curve.category_keys):
        # All rows of the group are one point, so any key that is fixed in it serves to run along.
        point = _summarised(replace(curve, along=curve.category_keys[0]), group, y, is_theory)
        if curve.x == curve.along and (name := _category_name(curve, group, namer)):
            if name not in categories:
                categories.append(name)
            point = replace(point, x=np.array([float(categories.index(name))]))
        points.append(point.columns())
    return Points(*np.concatenate(points, axis=1))


def _category_name(curve: CurveRows, group: Rows, namer: Namer) -> str:
    if curve.x in ("estimator", "label"):
        named = (*ESTIMATOR_KEYS, *STRENGTH_KEYS)
        keys = [key for key in curve.category_keys if key in named or len(curve.rows.distinct(key)) > 1]
        if not is_absent(label := group.first("label")):
            # The estimator's label stands for all of its keys but those that it sweeps.
            labelled = curve.rows.subset(curve.rows["label"] == label)
            keys = ["label", *(key for key in keys if len(labelled.distinct(key)) > 1)]
        return namer.group(group, keys)
    setting = group.first(curve.x)
    return "" if is_absent(setting) else namer.value(curve.x, setting)


def _summarised(curve: CurveRows, rows: Rows, y: str, is_theory: bool) -> Points:
    kind: SummaryKind = "median" if is_theory else curve.layer.summary
    summary = rows.summarise(rows[y], curve.along, kind)
    x = rows.describe(curve.x)
    if curve.category_keys and curve.x == curve.along:
        positions = np.full(len(summary.centre), math.nan)
    elif curve.x == curve.along and not (is_theory and x.role == "measurement"):
        positions = summary.along.astype(float)
    else:
        name = x.prediction if is_theory and x.role == "measurement" else curve.x
        values = rows[name] if name else np.full(len(rows), math.nan)
        positions = rows.summarise(values, curve.along, kind).centre
    ratio = positions if curve.x == "ratio" else rows.summarise(rows["ratio"], curve.along).centre
    low, high = (summary.centre, summary.centre) if is_theory else (summary.low, summary.high)
    return Points(positions, summary.centre, low, high, ratio, summary.draws.astype(float))


def spread_level_parts(curve: Curve, positions: Vector) -> Curve:
    """Repeat each point that has no x over some of `positions`, since its value holds all along the axis."""
    chosen = positions[np.unique(np.linspace(0, len(positions) - 1, MOST_LEVEL_POINTS).round().astype(int))]
    parts = dict(curve.parts)
    for part, points in parts.items():
        if len(points.x) == 1 and math.isnan(points.x[0]):
            parts[part] = Points(chosen, *(column.repeat(len(chosen)) for column in points.columns()[1:]))
    return replace(curve, parts=parts)


def read_heat_map(layer: Layer, rows: Rows, x: str, y: str) -> HeatMap:
    """The centre of the draws in each cell, or the theory's value if there are no draws."""
    name = str(layer.heat)
    label = quantity_label(name, rows)
    if not len(rows.simulated):
        name = rows.describe(name).prediction or name
    rows = rows.holding([name])
    for key in (x, y, name):
        if rows[key].dtype.kind == "U":
            raise InputError(f"figure: a heat map needs numbers, but {key} holds text.")
    if not len(rows):
        return HeatMap(label, layer, np.empty(0), np.empty(0), np.empty((0, 0)), 0)
    across, up = (rows.positions(key).astype(float) for key in (x, y))
    xs, ys = np.unique(across[np.isfinite(across)]), np.unique(up[np.isfinite(up)])
    values, draws = np.full((len(ys), len(xs)), math.nan), 0
    for line, level in zip(values, ys, strict=True):
        strip = rows.subset((up == level) & np.isfinite(across))
        if len(strip):
            summary = strip.summarise(strip[name], x, layer.summary)
            line[np.searchsorted(xs, summary.along).clip(max=len(xs) - 1)] = summary.centre
            draws = max(draws, int(summary.draws.max()))
    return HeatMap(label, layer, xs, ys, values, draws if rows.describe(name).role == "measurement" else 0)
