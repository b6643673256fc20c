"""Draws one panel: marks, theory, scales and limits."""

import math
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from ..array_types import Column, Vector
from ..results.curves import Rows, Summary, is_absent
from ..results.quantities import is_predicted
from .labels import plain, quantity_label
from .layout import Cell, Curve
from .style import Look

RATIO_AXES = ("ratio", "asked_ratio", "predicted_peak_ratio")
SHARES = ("zero_residuals", "attack_ratio")
# Beside the largest value in a panel, one this small is rounding error.
ZERO_BELOW = 1e-20
# How far the spike at m = n may raise the axis above everything else.
SPIKE_ALLOWANCE = 30
# Pale enough for curves to be read on top.
HEAT_COLORS = LinearSegmentedColormap.from_list("heat", ["#FFFFFF", "#9AA5B1"])


class PanelPainter:
    """`drawn` collects the kinds of thing that the legend must explain."""

    def __init__(self, axes: Axes, cell: Cell) -> None:
        self.axes, self.cell, self.panel = axes, cell, cell.panel
        self.drawn: set[str] = set()
        # Points that must show on an edge if the axis cannot hold them.
        self._marks: list[tuple[Vector, Vector, Look]] = []
        self._zeros: list[tuple[Vector, Look]] = []
        self._extents: list[tuple[Vector, Vector]] = []
        self._marked_extents: list[tuple[Vector, Vector]] = []
        self._categories: list[Any] = []

    def paint(self, looks: dict[str, Look]) -> None:
        axes, panel, curves = self.axes, self.panel, self.cell.curves
        axes.set_title(self.cell.title, wrap=len(self.cell.title) > 60)
        if not curves:
            axes.text(0.5, 0.5, "no rows match", ha="center", transform=axes.transAxes)
            return
        x, ys = curves[0].x, list(dict.fromkeys(curve.y for curve in curves))
        self._choose_x_scale(x)
        for curve in curves:
            if curve.layer.heat:
                self._heat(curve)
            else:
                self._curve(curve, looks[curve.label])
        self._limit_y(ys[0], spiky=x in RATIO_AXES)
        if panel.xlim and (panel.xlim[0] > 0 or axes.get_xscale() != "log"):
            axes.set_xlim(panel.xlim)
        if x in RATIO_AXES and axes.get_xlim()[0] < 1 < axes.get_xlim()[1]:
            axes.axvline(1, color="0.45", linestyle="--", linewidth=0.7, zorder=1)
        for axis, (low, high) in ((axes.xaxis, axes.get_xlim()), (axes.yaxis, axes.get_ylim())):
            if axis.get_scale() == "log":
                _tidy_log_ticks(axis, low, high)
        risks = {name.removeprefix("predicted_") for name in ys} == {"risk", "adv_risk"}
        names = "risk" if risks else ", ".join(dict.fromkeys(quantity_label(y, self.cell.rows) for y in ys))
        axes.set_xlabel(plain(panel.xlabel) if panel.xlabel else quantity_label(x))
        axes.set_ylabel(plain(panel.ylabel) if panel.ylabel else names)

    def _choose_x_scale(self, x: str) -> None:
        values = self.cell.rows.distinct(x) if x in self.cell.rows.keys else []
        numbers = _as_numbers(np.array(values))
        if numbers is None or np.isinf(numbers).any():  # words, or p = ∞: evenly spaced and named
            self._categories = values if numbers is None else sorted(values)
            names = [plain(v) if isinstance(v, str) else f"{v:g}".replace("inf", "∞") for v in self._categories]
            self.axes.set_xticks(range(len(names)), names, rotation=20 * (max(map(len, names)) > 9))
            return
        positive = numbers[numbers > 0]
        spans_decades = (
            len(positive) > 1 and positive.max() > 20 * positive.min() and np.median(positive) < positive.max() / 3
        )
        if self.panel.xscale == "log" or (self.panel.xscale == "auto" and (x in RATIO_AXES or spans_decades)):
            if len(positive) == len(numbers):
                self.axes.set_xscale("log")
            elif len(positive):  # linear near zero, so that 0 has its place
                self.axes.set_xscale("symlog", linthresh=10 ** math.floor(math.log10(positive.min())), linscale=0.4)

    def _positions(self, values: Column) -> Vector:
        if self._categories:
            return np.array([math.nan if is_absent(v) else self._categories.index(v) for v in values.tolist()])
        numbers = _as_numbers(values)
        return np.full(len(values), math.nan) if numbers is None else numbers

    def _series(self, curve: Curve, rows: Rows, y: str, predicted: bool) -> tuple[Vector, Summary]:
        """The x position and the summary of each point. A curve that x does not apply to is level."""
        summary = rows.summarise(_numbers_of(rows, y), curve.along)
        if curve.x != curve.along:
            x = f"predicted_{curve.x}" if predicted and not is_predicted(curve.x) else curve.x
            return rows.summarise(_numbers_of(rows, x), curve.along).median, summary
        positions = self._positions(summary.along)
        if len(positions) == 1 and math.isnan(positions[0]):
            across = self._positions(np.array(self.cell.rows.distinct(curve.x)))
            positions, summary = across, Summary(*(part.repeat(len(across)) for part in summary))
        order = np.argsort(positions)
        return positions[order], Summary(*(part[order] for part in summary))

    def _curve(self, curve: Curve, look: Look) -> None:
        overlays, name = curve.layer.theory, curve.y.removeprefix("predicted_")
        theory_only = is_predicted(curve.y) or curve.y in curve.rows.keys
        if not theory_only and curve.layer.marks != "none" and len(curve.rows.simulated):
            x, summary = self._series(curve, curve.rows.simulated, curve.y, False)
            self._marks.append((x, summary.median, look))
            self._marked_extents += [(x, summary.low), (x, summary.high)]
            if curve.layer.marks == "band":
                self.axes.plot(x, summary.median, color=look.color, zorder=3)
                self.axes.fill_between(x, summary.low, summary.high, color=look.color, alpha=0.25, linewidth=0)
            else:
                self.axes.vlines(x, summary.low, summary.high, color=look.color, linewidth=0.7, zorder=3)
                self.axes.plot(
                    x,
                    summary.median,
                    look.marker,
                    color=look.color,
                    markeredgewidth=0,
                    markersize=3.0 if len(x) > 30 else 4.2,
                    zorder=4,
                )
            self.drawn |= {f"marks:{curve.label}"} if curve.layer.marks == "bars" else {f"line:{curve.label}"}
        if "line" in overlays or "dashed" in overlays:
            predicted = curve.y if theory_only else f"predicted_{name}"
            if self._line(curve, predicted, look, "--" if "dashed" in overlays else "-"):
                self.drawn |= {"line", f"{'dashed' if 'dashed' in overlays else 'line'}:{curve.label}"}
        if "upper" in overlays and self._line(curve, f"predicted_{name}_upper", look, ":"):
            self.drawn.add("upper")
        for overlay, stem in (("band", f"predicted_{name}"), ("measured-band", name)):
            if overlay in overlays:
                (x, low), (_, high) = (self._broken(curve, f"{stem}_{end}") for end in ("lower", "upper"))
                if np.isfinite(high).any():
                    self.axes.fill_between(x, low, high, color=look.color, alpha=0.2, linewidth=0, zorder=1)
                    self._extents += [(x, low), (x, high)]
                    self.drawn.add(overlay)

    def _broken(self, curve: Curve, name: str) -> tuple[Vector, Vector]:
        """A line's points, with a gap at m = n if the limit is infinite there."""
        x, summary = self._series(curve, curve.rows.holding([name]), name, True)
        rows, y = curve.rows, summary.median
        has_pole = (
            is_predicted(name)
            and rows.first("estimator") in ("min-norm", "min-l1-norm")
            and rows.first("model") != "projection"
        )
        if curve.x == "ratio" and has_pole and 0 < (after := int(np.searchsorted(x, 1))) < len(x):
            return np.insert(x, after, 1), np.insert(y, after, math.nan)
        return x, y

    def _line(self, curve: Curve, name: str, look: Look, style: str) -> bool:
        x, y = self._broken(curve, name)
        shown = np.isfinite(x) & np.isfinite(y)
        if shown.any():
            lone = shown & ~np.pad(shown, 1)[2:] & ~np.pad(shown, 1)[:-2]
            if self._categories:  # nothing lies between two names
                lone, style = shown, "none"
            self.axes.plot(x, y, color=look.color, linestyle=style, linewidth=1.1, zorder=2)
            if lone.any():
                self.axes.plot(x[lone], y[lone], "_", color=look.color, markersize=12, zorder=2)
            self._extents.append((x, y))
            if not len(curve.rows.simulated):  # with no marks, the line's zeros stand for themselves
                self._zeros.append((x[y == 0], look))
        return bool(shown.any())

    def _heat(self, curve: Curve) -> None:
        name = str(curve.layer.heat)
        if not len(curve.rows.simulated) and not is_predicted(name):
            name = f"predicted_{name}"
        rows = curve.rows.holding([name])
        xs, ys = (np.unique(_numbers_of(rows, key)) for key in (curve.x, curve.y))
        xs, ys = xs[np.isfinite(xs)], ys[np.isfinite(ys)]
        grid = np.full((len(ys), len(xs)), math.nan)
        for row, level in zip(grid, ys, strict=True):
            strip = rows.subset(_numbers_of(rows, curve.y) == level)
            summary = strip.summarise(_numbers_of(strip, name), curve.x)
            found = np.isin(positions := self._positions(summary.along), xs)
            row[np.searchsorted(xs, positions[found])] = summary.median[found]
        if np.isfinite(grid).any():
            smooth = min(grid.shape) > 20
            corners = (xs, ys) if smooth else (_cell_edges(xs), _cell_edges(ys))
            shading: Any = "gouraud" if smooth else "flat"
            mesh = self.axes.pcolormesh(*corners, grid, cmap=HEAT_COLORS, shading=shading, zorder=0, rasterized=True)
            self.axes.figure.colorbar(mesh, ax=self.axes, label=quantity_label(name, rows))
            self._extents.append((np.full(len(ys), math.nan), ys))

    def _limit_y(self, name: str, spiky: bool) -> None:
        """Limits that hold every mark and that the spike at m = n does not take over."""
        axes, panel = self.axes, self.panel
        if not self._extents and not self._marked_extents:
            axes.text(0.5, 0.5, "no values: see the notes of the run", ha="center", transform=axes.transAxes)
            return
        x, y = (np.concatenate(part) for part in zip(*self._extents, *self._marked_extents, strict=True))
        is_mark = np.arange(len(y)) >= sum(len(values) for _, values in self._extents)
        x, y, is_mark = (part[np.isfinite(y)] for part in (x, y, is_mark))
        zero = ZERO_BELOW * max(y.max(initial=0), 1e-9)
        wanted = panel.yscale == "log" or (panel.yscale == "auto" and name.removeprefix("predicted_") not in SHARES)
        log = wanted and bool((y > zero).any())
        x, y, is_mark = (part[y > zero if log else slice(None)] for part in (x, y, is_mark))
        if not len(y):
            return
        calm = y[~((x > 0.8) & (x < 1.25))] if spiky else y
        calm_top = calm.max() if len(calm) else y.max()
        top = y[is_mark].max(initial=calm_top) if is_mark.any() else y.max()
        low, high = y.min(), max(min(top, calm_top * (SPIKE_ALLOWANCE if log else 3)), calm_top)
        if log:
            axes.set_yscale("log")
            margin = max((high / low) ** 0.05, 1.05)
            low, high = low / margin, high * margin
        else:
            margin = 0.05 * (high - low) or 0.05 * abs(high) or 1
            low, high = low - margin, high + margin
        if panel.ylim and (panel.ylim[0] > 0 or not log):
            low, high = panel.ylim
        axes.set_ylim(low, high)
        zeros_of_lines = [(x, np.zeros(len(x)), look) for x, look in self._zeros if log]
        for positions, values, look in self._marks + zeros_of_lines:
            zeros = log & (values <= zero)
            for kind, outside, edge, marker in (
                ("zero", zeros, low, "o"),
                ("outside", (values < low) & ~zeros, low, "v"),
                ("outside", values > high, high, "^"),
            ):
                if outside.any():
                    heights = np.full(outside.sum(), edge)
                    axes.plot(
                        positions[outside],
                        heights,
                        marker,
                        color=look.color,
                        fillstyle="none",
                        markersize=4.5,
                        clip_on=False,
                        in_layout=False,
                    )
                    self.drawn.add(kind)


def _cell_edges(centres: Vector) -> Vector:
    """The outer cells end at their centres, so that none reaches past zero on a logarithmic axis."""
    return np.concatenate((centres[:1], (centres[1:] + centres[:-1]) / 2, centres[-1:]))


def _as_numbers(values: Column) -> Vector | None:
    with suppress(ValueError):
        return values.astype(float)
    return None


def _numbers_of(rows: Rows, name: str) -> Vector:
    numbers = _as_numbers(rows[name])
    return np.full(len(rows), math.nan) if numbers is None else numbers


def _tidy_log_ticks(axis: Any, low: float, high: float) -> None:
    """Plain numbers where they are short, and enough of them on an axis that spans little."""
    axis.set_minor_formatter(NullFormatter())
    if low > 1e-4 and high < 1e5:
        axis.set_major_formatter(StrMethodFormatter("{x:g}"))
    if high / low < 100:
        axis.set_major_locator(
            LogLocator(subs=(1, 2, 5) if high / low > 10 else (1, 1.5, 2, 3, 5, 7) if high / low > 3 else range(1, 10))
        )
        axis.set_major_formatter(StrMethodFormatter("{x:g}"))
