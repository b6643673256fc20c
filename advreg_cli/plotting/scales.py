"""The scale and the limits of each axis of a panel."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..array_types import Vector
from .layout import Cell
from .series import Points

# Beside the largest value in a panel, one this small is rounding error.
ZERO_BELOW = 1e-20
# The spike at m = n lies between these ratios. It may raise the axis by so many times above everything else.
SPIKE_RATIOS = (0.8, 1.25)
SPIKE_ALLOWANCE = {"log": 30, "linear": 3}
MARGIN = 0.05
# On a logarithmic axis that includes 0, the step from 0 to the first power of ten is this many decades wide.
ZERO_GAP = 0.5

Kind = Literal["linear", "log", "symlog"]


@dataclass(frozen=True)
class Scale:
    """An axis from `low` to `high`.

    A `symlog` axis is linear up to `zero`. On a `log` axis, values no larger than `zero` count as 0.
    """

    kind: Kind
    low: float
    high: float
    zero: float = 0.0

    def fractions(self, values: Vector) -> Vector:
        """About where values lie, from 0 at the low end to 1 at the high end. Those outside lie on an end."""
        ends = _straightened(np.array([self.low, self.high]), self.kind, self.zero)
        inside = _straightened(np.clip(values, self.low, self.high), self.kind, self.zero)
        return (inside - ends[0]) / (ends[1] - ends[0])


def _straightened(values: Vector, kind: Kind, linear_below: float) -> Vector:
    if kind == "symlog":
        return np.arcsinh(values / linear_below)
    return np.log(values) if kind == "log" else values


def x_scale(cell: Cell) -> Scale:
    """Logarithmic for m/n and for values that grow by factors."""
    if cell.categories:
        return Scale("linear", -0.5, len(cell.categories) - 0.5)
    positions, limits = cell.positions(), cell.settings.xlim
    if not len(positions):
        return Scale("linear", 0, 1)
    is_log = cell.settings.xscale == "log"
    if cell.settings.xscale == "auto" and not (limits and limits[0] <= 0):
        is_log = cell.is_ratio_axis or _spans_decades(positions) or (cell.is_key_axis and _grows_by_factors(positions))
    return _scale_around(positions, is_log, limits, 0 if cell.heat_maps else MARGIN)


def _spans_decades(values: Vector) -> bool:
    positive = values[values > 0]
    if values[0] < 0 or len(positive) < 3:
        return False
    return bool(positive[-1] > 20 * positive[0] and np.median(positive) < positive[-1] / 3)


def _grows_by_factors(values: Vector) -> bool:
    """Whether the values are much more evenly spaced on a logarithmic axis, as 50, 100, 200 are."""
    if len(values) < 3 or values[0] <= 0 or values[-1] < 3 * values[0]:
        return False
    steps, log_steps = np.diff(values), np.diff(np.log(values))
    return bool(log_steps.max() / log_steps.sum() < 0.8 * steps.max() / steps.sum())


def _scale_around(values: Vector, is_log: bool, limits: tuple[float, float] | None, margin: float) -> Scale:
    """An axis that holds all these values, which are in rising order."""
    low, high = float(values[0]), float(values[-1])
    if not is_log or not values.any():
        return Scale("linear", *(limits or _padded(low, high, margin)))
    if limits and limits[0] > 0:
        return Scale("log", *limits)
    if low > 0:
        return Scale("log", *_padded_by_a_factor(low, high, margin))
    linear_below = 10.0 ** math.floor(math.log10(np.abs(values[values != 0]).min()))
    ends = _padded(math.asinh(low / linear_below), math.asinh(high / linear_below), margin)
    low, high = (linear_below * math.sinh(end) for end in ends)
    return Scale("symlog", *(limits or (low, high)), zero=linear_below)


def _padded(low: float, high: float, margin: float) -> tuple[float, float]:
    is_one_value = math.isclose(low, high, rel_tol=1e-6)
    room = (0.1 * abs(high) or 1) if is_one_value else margin * (high - low)
    return low - room, high + room


def _padded_by_a_factor(low: float, high: float, margin: float) -> tuple[float, float]:
    factor = 1.2 if math.isclose(low, high, rel_tol=1e-6) else math.exp(margin * (math.log(high) - math.log(low)))
    return low / factor, high * factor


def y_scale(cell: Cell, x: Scale) -> Scale:
    """Limits that hold what is drawn within `x`, except for the top of the spike at m = n."""
    settings, limits = cell.settings, cell.settings.ylim
    if cell.heat_maps:
        levels = np.unique(np.concatenate([heat.y for heat in cell.heat_maps]))
        is_log = settings.yscale == "log"
        if settings.yscale == "auto" and not (limits and limits[0] <= 0):
            is_log = _spans_decades(levels) or _grows_by_factors(levels)
        return _scale_around(levels, is_log, limits, 0)

    parts = [(part, points) for curve in cell.curves for part, points in curve.parts.items()]
    values, ratios = _heights([points for _, points in parts], x)
    if not len(values):
        return Scale("linear", *(limits or (0, 1)))
    zero = ZERO_BELOW * max(np.abs(values).max(), 1e-9)
    is_log = settings.yscale == "log"
    if settings.yscale == "auto":
        has_negatives = any((points.y < -zero).any() for _, points in parts)
        is_constant = values.min() == values.max()
        is_log = not (cell.is_share or has_negatives or is_constant or (limits and limits[0] <= 0))
    if not (is_log and (values > zero).any()):
        is_log, values = False, np.where(np.abs(values) <= zero, 0, values)
    shown = values > zero if is_log else np.full(len(values), True)
    kind: Kind = "log" if is_log else "linear"
    if limits and (limits[0] > 0 or not is_log):
        return Scale(kind, *limits, zero=zero)

    low, high = float(values[shown].min()), float(values[shown].max())
    calm = values[shown & ~((ratios > SPIKE_RATIOS[0]) & (ratios < SPIKE_RATIOS[1]))]
    if cell.threshold is not None and len(calm) and calm.max() > 0:
        marks = _heights([points for part, points in parts if part == "draws"], x)[0]
        top_of_marks = marks.max() if len(marks) else high
        high = float(max(calm.max(), min(top_of_marks, calm.max() * SPIKE_ALLOWANCE[kind])))
    padded = _padded_by_a_factor if is_log else _padded
    return Scale(kind, *padded(low, high, MARGIN), zero=zero)


def _heights(parts: list[Points], x: Scale) -> tuple[Vector, Vector]:
    """The finite heights that are drawn within the x limits, and m/n at each."""
    values, ratios = [np.empty(0)], [np.empty(0)]
    for points in parts:
        for heights in (points.low, points.y, points.high):
            shown = np.isfinite(heights) & (points.x >= x.low) & (points.x <= x.high)
            values.append(heights[shown])
            ratios.append(points.ratio[shown])
    return np.concatenate(values), np.concatenate(ratios)
