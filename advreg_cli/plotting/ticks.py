"""Ticks at round numbers: at least two on every axis, and never so many that their labels touch."""

import math
from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np
from matplotlib import markers
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.ticker import Formatter, Locator, MaxNLocator, NullLocator
from matplotlib.typing import MarkerType

from ..array_types import Vector
from .style import current_setting
from .text import as_unicode, digits_to_tell_apart, number, scientific

MOST_TICKS = 8
# In units of the font size: the width of a digit, the gap between two labels, and the height that a label needs.
DIGIT_WIDTH, LABEL_GAP, LINE_HEIGHT = 0.56, 0.8, 1.5
# Past this many decades, the minor ticks would run together.
MOST_DECADES_WITH_MINOR_TICKS = 7


def tick_labels(ticks: Sequence[float], is_log: bool) -> list[str]:
    """Plain numbers if they are all short, else multiples of powers of ten."""
    values = [float(tick) for tick in ticks]
    sizes = [abs(value) for value in values if value]
    digits = max(digits_to_tell_apart(values) + 1, 6)
    if not sizes or (min(sizes) >= (1e-3 if is_log else 1e-4) and max(sizes) < (1e5 if is_log else 1e6)):
        return [number(value, digits) for value in values]
    return [scientific(value, digits) if value else "0" for value in values]


class RoundFormatter(Formatter):
    """Labels all ticks of an axis in one notation, with no offset or factor to look for in a corner."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return number(x, 6)

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        return tick_labels(values, cast(Axis, self.axis).get_scale() != "linear")


class RoundLocator(Locator):
    """Chooses ticks for the axis as it is when drawn. `preferred` values, such as n = 50, 100, 200, are tried first."""

    def __init__(self, font_size: float, preferred: Sequence[float] = ()) -> None:
        self.font_size, self.preferred = font_size, np.array(preferred, dtype=float)
        self._chosen: dict[tuple[float, float, int], list[float]] = {}

    def __call__(self) -> Vector:  # type: ignore[override]
        axis = cast(Axis, self.axis)
        low, high = sorted(axis.get_view_interval())
        box = axis.axes.bbox
        length = round((box.width if _is_horizontal(axis) else box.height) * 72 / axis.axes.figure.dpi)
        # matplotlib asks many times in each drawing.
        if (low, high, length) not in self._chosen:
            self._chosen[low, high, length] = self._choose(axis, low, high, length)
        return np.array(self._chosen[low, high, length])

    def _choose(self, axis: Axis, low: float, high: float, length: int) -> list[float]:
        """The preferred ticks if they fit, else the first candidate with three that does, else one with two."""
        candidates = [self.preferred]
        if axis.get_scale() != "linear":
            candidates += _logarithmic_ticks(axis, low, high)
        candidates += _even_ticks(low, high)
        slack = 1e-10 * (high - low) if axis.get_scale() == "linear" else 0
        inside = [ticks[(ticks >= low - slack) & (ticks <= high + slack)] for ticks in candidates]
        if len(inside[0]) > 1 and self._fits(axis, inside[0], length):
            return inside[0].tolist()
        is_wide_log = axis.get_scale() != "linear" and high > 30 * low
        for fewest in (2,) if is_wide_log and length < 9 * self.font_size else (3, 2):
            for ticks in inside:
                if fewest <= len(ticks) <= MOST_TICKS and self._fits(axis, ticks, length):
                    return ticks.tolist()
        ticks = next((ticks for ticks in inside if len(ticks) > 1), np.array([low, high]))
        ends = ticks[[0, -1]]
        return (ends if self._fits(axis, ends, length) else ends[:1]).tolist()

    def _fits(self, axis: Axis, ticks: Vector, length: int) -> bool:
        transform = axis.get_transform().transform
        start, end = transform(axis.get_view_interval())
        gaps = np.abs(np.diff(transform(ticks)) / (end - start)) * length / self.font_size
        if not _is_horizontal(axis):
            return bool((gaps >= LINE_HEIGHT).all())
        labels = tick_labels(ticks.tolist(), axis.get_scale() != "linear")
        widths = DIGIT_WIDTH * np.array([len(as_unicode(label)) for label in labels])
        return bool((gaps >= (widths[1:] + widths[:-1]) / 2 + LABEL_GAP).all())


def _is_horizontal(axis: Axis) -> bool:
    return axis is axis.axes.xaxis


def _logarithmic_ticks(axis: Axis, low: float, high: float) -> Iterator[Vector]:
    """Powers of ten, then every second or third of them and so on, then those with 2 and 5, or 3, in between."""
    smallest = getattr(axis.get_transform(), "linthresh", low)
    exponents = np.arange(math.floor(math.log10(smallest)), math.ceil(math.log10(max(high, -low))) + 1)

    def multiples(factors: Sequence[int], chosen: Sequence[int]) -> Vector:
        ticks = np.array([float(f"{factor}e{exponent}") for exponent in chosen for factor in factors])
        return np.concatenate([-ticks[::-1], [0], ticks]) if axis.get_scale() == "symlog" else ticks

    for stride in (1, 2, 3, 4, 5, 10, 20, 50, 100):
        if stride < len(exponents):
            yield multiples([1], exponents[exponents % stride == 0].tolist())
    if len(exponents) <= 4:
        yield multiples([1, 2, 5], exponents.tolist())
        yield multiples([1, 3], exponents.tolist())


def _even_ticks(low: float, high: float) -> Iterator[Vector]:
    for bins in (7, 5, 4, 3, 2):
        ticks = np.array(MaxNLocator(bins, steps=[1, 2, 5, 10]).tick_values(low, high))
        yield np.where(np.abs(ticks) < 1e-10 * (high - low), 0, ticks)


class MinorTicks(Artist):
    """The unlabelled ticks of a logarithmic axis, as one set of markers.

    matplotlib makes five artists for each minor tick, which took a quarter of the time to draw a figure.
    """

    def __init__(self, axis: Axis) -> None:
        super().__init__()
        self.axis, self.is_horizontal = axis, _is_horizontal(axis)
        name = "xtick" if self.is_horizontal else "ytick"
        sides = ("bottom", "top") if self.is_horizontal else ("left", "right")
        outwards = (markers.TICKDOWN, markers.TICKUP) if self.is_horizontal else (markers.TICKLEFT, markers.TICKRIGHT)
        across = "|" if self.is_horizontal else "_"
        shapes = {"out": outwards, "in": outwards[::-1], "inout": (across, across)}[
            current_setting(f"{name}.direction")
        ]
        transform = axis.axes.get_xaxis_transform() if self.is_horizontal else axis.axes.get_yaxis_transform()
        self.lines = {
            edge: Line2D(
                [],
                [],
                linestyle="none",
                marker=cast(MarkerType, shapes[edge]),
                color=current_setting(f"{name}.color"),
                markersize=current_setting(f"{name}.minor.size"),
                markeredgewidth=current_setting(f"{name}.minor.width"),
                transform=transform,
            )
            for edge, side in enumerate(sides)
            if current_setting(f"{name}.{side}")
        }
        self.set(zorder=2.5, in_layout=False)

    def draw(self, renderer: RendererBase) -> None:
        low, high = sorted(self.axis.get_view_interval())
        # A user who has changed the scale has matplotlib's own minor ticks.
        is_needed = self.axis.get_scale() == "log" and isinstance(self.axis.get_minor_locator(), NullLocator)
        if not (self.get_visible() and is_needed):
            return
        decades = 10.0 ** np.arange(math.floor(math.log10(low)), math.ceil(math.log10(high)))
        factors = range(1, 10) if len(decades) <= MOST_DECADES_WITH_MINOR_TICKS + 1 else [1]
        ticks = np.outer(decades, factors).ravel()
        ticks = ticks[(ticks >= low) & (ticks <= high)]
        for edge, line in self.lines.items():
            edges = np.full(len(ticks), edge)
            line.set_data((ticks, edges) if self.is_horizontal else (edges, ticks))
            line.draw(renderer)


def set_round_ticks(axis: Axis, preferred: Sequence[float] = (), has_minor_ticks: bool = True) -> None:
    """Give an axis advreg's ticks. Set its scale first; its limits and size may still change."""
    name = "xtick" if _is_horizontal(axis) else "ytick"
    font = FontProperties(size=current_setting(f"{name}.labelsize"))
    axis.set_major_locator(RoundLocator(font.get_size_in_points(), preferred))
    axis.set_major_formatter(RoundFormatter())
    if axis.get_scale() != "linear":
        axis.set_minor_locator(NullLocator())
        if has_minor_ticks:
            axis.axes.add_artist(MinorTicks(axis))
