"""Draws one panel: its axes, marks, lines and shading."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import matplotlib
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.typing import LineStyleType

from ..array_types import Mask, Vector
from .heat import paint_heat_map
from .layout import Cell
from .looks import JOINING_STYLE, SHADING_ALPHA, Look, Looks, darker
from .overlaps import Cover, find_covers
from .scales import SPIKE_RATIOS, ZERO_GAP, x_scale, y_scale
from .series import Curve, Part, Points
from .styled_figure import StyledAxes
from .ticks import set_round_ticks

# What a panel may show beside its curves, for the legend to explain.
Sign = Literal["threshold", "zero", "outside"]
LINES: tuple[Part, ...] = ("prediction", "input", "upper")
BANDS: tuple[Part, ...] = ("band", "measured-band")
# From the bottom up.
SHADING_LEVEL, LINE_LEVEL, BAR_LEVEL, MARK_LEVEL, TOP_LEVEL = 1, 2, 3, 4, 5
# A curve with more marks than this has smaller ones, and where they coincide with others they take turns on top.
MOST_SPARSE_MARKS = 15
# A line that needs markers gets about this many.
MARKERS_ON_A_LINE = 7
# Keys with up to this many values get a tick at each.
MOST_TICKED_VALUES = 7
THRESHOLD_COLOR = "0.55"


class PanelPainter:
    """Paints a cell on a pair of axes. Afterwards `signs` holds what the legend must explain."""

    def __init__(self, axes: StyledAxes, cell: Cell, looks: Looks) -> None:
        self.axes, self.cell, self.looks = axes, cell, looks
        self.look_of = looks.of_panel(cell)
        self.x = x_scale(cell)
        self.y = y_scale(cell, self.x)
        self.line_width: float = matplotlib.rcParams["lines.linewidth"]
        self.marker_size: float = matplotlib.rcParams["lines.markersize"]
        self.signs: set[Sign] = set()

    def paint(self) -> None:
        if self.cell.is_empty:
            self.axes.set(xticks=[], yticks=[])
            self.axes.text(0.5, 0.5, "no values", ha="center", va="center", transform=self.axes.transAxes)
            return
        self._set_up_axes()
        for heat_map in self.cell.heat_maps:
            paint_heat_map(self.axes, heat_map, self.x, self.y, is_background=bool(self.cell.curves))
        curves = _side_by_side(self.cell.curves) if self.cell.categories else self.cell.curves
        self._paint_lines(curves)
        self._paint_draws([curve for curve in curves if "draws" in curve.parts])
        self._paint_edges(curves)

        threshold = self.cell.threshold
        if threshold is not None and not self.cell.categories and self.x.low < threshold < self.x.high:
            width = 0.6 * self.line_width
            self.axes.axvline(threshold, color=THRESHOLD_COLOR, linestyle="--", linewidth=width, zorder=SHADING_LEVEL)
            if not self.cell.is_ratio_axis:  # there it stands at 1, and explains itself
                self.signs.add("threshold")

    def _set_up_axes(self) -> None:
        axes = self.axes
        for set_scale, scale in ((axes.set_xscale, self.x), (axes.set_yscale, self.y)):
            if scale.kind == "symlog":
                set_scale("symlog", linthresh=scale.zero, linscale=ZERO_GAP)
            elif scale.kind == "log":
                set_scale("log")
        axes.set_xlim(self.x.low, self.x.high)
        axes.set_ylim(self.y.low, self.y.high)
        set_round_ticks(axes.yaxis)
        if self.cell.categories:
            axes.categories = self.cell.categories
            axes.set_xticks(range(len(axes.categories)))
            return
        positions = self.cell.positions().tolist()
        are_round = all(float(f"{position:.3g}") == position for position in positions)
        is_ticked = self.cell.is_key_axis and are_round and len(positions) <= MOST_TICKED_VALUES
        set_round_ticks(axes.xaxis, positions if is_ticked else ())

    def _covers(self, parts: Sequence[Points]) -> list[Cover]:
        return find_covers([(self.x.fractions(points.x), self.y.fractions(points.y)) for points in parts])

    def _on_scale(self, heights: Vector) -> Vector:
        """A logarithmic axis has no place for 0, so a line ends before it."""
        return np.where(heights > self.y.zero, heights, math.nan) if self.y.kind == "log" else heights

    def _line(
        self, x: Vector, y: Vector, color: str, style: LineStyleType, width: float, level: float = LINE_LEVEL
    ) -> Line2D:
        line = Line2D(x, self._on_scale(y), color=color, linestyle=style, linewidth=width, zorder=level)
        return self.axes.add_line(line)

    def _marks(self, x: Vector, y: Vector, look: Look, size: float, level: float = MARK_LEVEL) -> Line2D:
        marks = self._line(x, y, look.color, "none", self.line_width, level)
        marks.set(marker=look.marker, markersize=size, markeredgewidth=0)
        return marks

    def _outlines(self, x: Vector, y: Vector, look: Look, size: float) -> Line2D:
        outlines = self._marks(x, y, look, size)
        outlines.set(fillstyle="none", markeredgewidth=0.6 * self.line_width)
        return outlines

    def _shade(self, curve: Curve, points: Points, color: str) -> None:
        # A band that starts at 0 reaches the lower edge of a logarithmic axis.
        low = np.maximum(points.low, self.y.low / 2) if self.y.kind == "log" else points.low
        high = self._on_scale(points.high)
        if curve.is_continuous and len(points.x) > 1:
            self.axes.fill_between(
                points.x, low, high, color=color, alpha=SHADING_ALPHA, linewidth=0, zorder=SHADING_LEVEL
            )
        else:
            width = 2 * self.marker_size
            self.axes.vlines(points.x, low, high, color, alpha=SHADING_ALPHA, linewidth=width, zorder=SHADING_LEVEL)

    # The theory

    def _paint_lines(self, curves: list[Curve]) -> None:
        lines = [(curve, part) for curve in curves for part in LINES if part in curve.parts]
        covers = self._covers([curve.parts[part] for curve, part in lines])
        for (curve, part), cover in zip(lines, covers, strict=True):
            self._paint_line(curve, part, cover)
        for curve in curves:
            for part in BANDS:
                if part in curve.parts:
                    points = _broken_at_pole(curve, curve.parts[part]) if part == "band" else curve.parts[part]
                    self._shade(curve, points, self.look_of[curve.label].color)

    def _paint_line(self, curve: Curve, part: Part, cover: Cover) -> None:
        look, has_draws = self.look_of[curve.label], "draws" in curve.parts
        points = curve.parts[part]
        if self.cell.threshold is not None and part != "input":
            points = _broken_at_pole(curve, points)
        # With no marks to show where it runs, a line under others is wider than they are.
        width = self.line_width * (1 if has_draws else 1 + 1.3 * min(cover.line_depth, 3))
        color, level = look.color, LINE_LEVEL
        if has_draws and curve.layer.marks == "band":
            color, level = darker(color), TOP_LEVEL

        is_drawn = np.isfinite(points.x) & np.isfinite(self._on_scale(points.y))
        is_alone = _without_neighbours(is_drawn) if curve.is_continuous else is_drawn
        if curve.is_continuous:
            line = self._line(points.x, points.y, color, self.looks.line_style(curve, part), width, level)
            if not has_draws:
                line.set_label(curve.label)
            if look.is_ambiguous and not has_draws:
                step = max(len(points.x) // MARKERS_ON_A_LINE, 1)
                line.set(marker=look.marker, markevery=step, markersize=self.marker_size, fillstyle="none")
        if is_alone.any():
            dashes = self._marks(points.x[is_alone], points.y[is_alone], look, 3 * self.marker_size, level)
            dashes.set(marker="_", markeredgewidth=width)

    # The draws

    def _paint_draws(self, curves: list[Curve]) -> None:
        covers = self._covers([curve.parts["draws"] for curve in curves])
        for number, (curve, cover) in enumerate(zip(curves, covers, strict=True)):
            points, look = curve.parts["draws"], self.look_of[curve.label]
            if curve.layer.marks == "band" and curve.is_continuous and len(points.x) > 1:
                self._paint_median_line(curve, cover, number / len(curves))
                continue
            self._paint_bars(points, look.color)
            if (is_joined := joined_marks(curve)).any():
                heights = np.where(is_joined, points.y, math.nan)
                self._line(points.x, heights, look.color, JOINING_STYLE, 0.8 * self.line_width)
            self._paint_marks(points, look, cover).set_label(curve.label)

    def _paint_median_line(self, curve: Curve, cover: Cover, offset: float) -> None:
        """Its few markers start `offset` of the way to the second, so that those of different curves alternate."""
        points, look = curve.parts["draws"], self.look_of[curve.label]
        self._shade(curve, points, look.color)
        width = self.line_width * (1 + min(cover.line_depth, 3))
        line = self._line(points.x, points.y, look.color, "-", width, BAR_LEVEL)
        line.set_label(curve.label)
        if len(self.looks.labels) > 1:
            step = max(len(points.x) // MARKERS_ON_A_LINE, 1)
            size = self.marker_size + width - self.line_width
            line.set(marker=look.marker, markevery=(int(offset * step), step), markersize=size, markeredgewidth=0)

    def _paint_bars(self, points: Points, color: str) -> None:
        # Cut to a little beyond the axis, since a logarithmic one cannot place 0.
        bottom = self.y.low / 2 if self.y.kind == "log" else -math.inf
        low, high = np.maximum(points.low, bottom), np.maximum(points.high, bottom)
        is_drawn = np.isfinite(points.x) & np.isfinite(low) & np.isfinite(high)
        ends = np.stack([points.x, low, points.x, high], axis=1)[is_drawn].reshape(-1, 2, 2)
        segments = list(ends)
        if len(ends) > 2 * MOST_SPARSE_MARKS:  # one line with gaps is drawn several times as fast
            segments = [np.insert(ends, 2, math.nan, axis=1).reshape(-1, 2)]
        bars = LineCollection(segments, colors=color, linewidths=0.6 * self.line_width, zorder=BAR_LEVEL)
        self.axes.add_collection(bars, autolim=False)

    def _paint_marks(self, points: Points, look: Look, cover: Cover) -> Line2D:
        """Marks that lie under others come to the top in turn or, if they are few, get an outline around them."""
        is_dense = len(points.x) > MOST_SPARSE_MARKS
        size = self.marker_size * (0.72 if len(points.x) > 2 * MOST_SPARSE_MARKS else 1)
        marks = self._marks(points.x, points.y, look, size)
        if is_dense and cover.has_turn.any():
            self._marks(points.x[cover.has_turn], points.y[cover.has_turn], look, size, TOP_LEVEL)
        elif not is_dense and cover.line_depth:
            for depth in np.unique(cover.depth[cover.depth > 0]).tolist():
                covered = cover.depth == depth
                self._outlines(points.x[covered], points.y[covered], look, _size_under(size, depth))
        return marks

    # What the axis cannot hold

    def _paint_edges(self, curves: list[Curve]) -> None:
        """Zeros on a logarithmic axis are rings on its lower edge, and marks beyond the limits are arrowheads."""
        found: list[tuple[Points, Look, str]] = []
        for curve in curves:
            points = curve.parts.get("draws") or next((curve.parts[p] for p in LINES if p in curve.parts), None)
            if points is None:
                continue
            is_inside = (points.x >= self.x.low) & (points.x <= self.x.high)
            is_zero = (np.abs(points.y) <= self.y.zero) & (self.y.kind == "log")
            places = {"o": (is_zero, self.y.low)}
            is_off_scale = not ((points.y >= self.y.low) & (points.y <= self.y.high)).any()
            if "draws" in curve.parts or is_off_scale:  # a line that leaves the axis speaks for itself
                places |= {"v": ((points.y < self.y.low) & ~is_zero, self.y.low)}
                places |= {"^": (points.y > self.y.high, self.y.high)}
            for marker, (is_there, edge) in places.items():
                if len(x := points.x[is_there & is_inside]):
                    x = x[:: max(len(x) // (4 * MOST_SPARSE_MARKS), 1)]
                    found.append((replace(points, x=x, y=np.full(len(x), edge)), self.look_of[curve.label], marker))
                    self.signs.add("zero" if marker == "o" else "outside")
        for (points, look, marker), cover in zip(found, self._covers([edge[0] for edge in found]), strict=True):
            for depth in np.unique(cover.depth).tolist():
                there = cover.depth == depth
                size = _size_under(self.marker_size, depth)
                ring = self._outlines(points.x[there], points.y[there], look._replace(marker=marker), size)
                ring.set(clip_on=False, in_layout=False)


def _size_under(size: float, depth: int) -> float:
    """The size at which a mark shows around so many others."""
    return size * math.sqrt(1 + 1.1 * min(depth, 5))


def joined_marks(curve: Curve) -> Mask:
    """The marks that dots join: those at which no prediction leads the eye, and their neighbours."""
    marks, line = curve.parts["draws"], curve.parts.get("prediction")
    if not curve.is_continuous or len(marks.x) == 1:
        return np.full(len(marks.x), False)
    if line is None:
        return np.full(len(marks.x), True)
    heights = np.where(np.isfinite(line.x), line.y, math.nan)
    if len(line.x) != len(marks.x):  # the theory has a grid of its own
        order = np.argsort(line.x)
        heights = np.interp(marks.x, line.x[order], heights[order], left=math.nan, right=math.nan)
    is_at_pole = curve.has_pole & (marks.ratio > SPIKE_RATIOS[0]) & (marks.ratio < SPIKE_RATIOS[1])
    is_untraced = np.pad(np.isnan(heights) & ~is_at_pole, 1)
    return is_untraced[1:-1] | is_untraced[2:] | is_untraced[:-2]


def _without_neighbours(is_drawn: Mask) -> Mask:
    padded = np.pad(is_drawn, 1)
    return is_drawn & ~padded[2:] & ~padded[:-2]


def _broken_at_pole(curve: Curve, points: Points) -> Points:
    """A gap where the line passes m = n, if its limit is infinite there."""
    crossings = np.flatnonzero((points.ratio[1:] - 1) * (points.ratio[:-1] - 1) < 0) + 1
    if not curve.has_pole or not curve.is_continuous:
        return points
    return Points(*(np.insert(column, crossings, math.nan) for column in points.columns()))


def _side_by_side(curves: list[Curve]) -> list[Curve]:
    """Over a word on the x axis, each curve has a place of its own."""
    step = min(0.7 / len(curves), 0.15)
    moved = []
    for number, curve in enumerate(curves):
        shift = step * (number - (len(curves) - 1) / 2)
        parts = {part: replace(points, x=points.x + shift) for part, points in curve.parts.items()}
        moved.append(replace(curve, parts=parts))
    return moved
