"""Draws a heat map with its colour bar."""

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm, Normalize

from ..array_types import Vector
from .scales import Scale
from .series import HeatMap
from .ticks import set_round_ticks

# Pale enough for curves to be read on top.
BACKGROUND_COLORS = LinearSegmentedColormap.from_list("heat", ["#FFFFFF", "#9AA5B1"])
# A grid with more cells than this in both directions is shaded smoothly.
MOST_FLAT_CELLS = 20
# Positive values that span more than this factor get a logarithmic colour scale.
WIDEST_LINEAR_RANGE = 30


def paint_heat_map(axes: Axes, heat: HeatMap, x: Scale, y: Scale, is_background: bool) -> None:
    """Shade the cells, in grey if curves will lie over them."""
    values = np.where(np.isfinite(heat.values), heat.values, np.nan)
    low, high = np.nanmin(values), np.nanmax(values)
    is_log = low > 0 and high > WIDEST_LINEAR_RANGE * low
    colors = matplotlib.colormaps[matplotlib.rcParams["image.cmap"]]
    if is_background and colors.name == matplotlib.rcParamsDefault["image.cmap"]:
        colors = BACKGROUND_COLORS
    is_smooth = min(values.shape) > MOST_FLAT_CELLS
    corners = (heat.x, heat.y) if is_smooth else (_cell_edges(heat.x, x), _cell_edges(heat.y, y))
    mesh = axes.pcolormesh(
        *corners,
        values,
        cmap=colors,
        norm=LogNorm(low, high) if is_log else Normalize(low, high),
        shading="gouraud" if is_smooth else "flat",
        zorder=0,
        rasterized=True,
    )
    bar = axes.figure.colorbar(mesh, cax=axes.inset_axes((1.04, 0, 0.04, 1)), label=heat.label)
    set_round_ticks(bar.ax.yaxis, has_minor_ticks=False)


def _cell_edges(centres: Vector, scale: Scale) -> Vector:
    """Halfway between the centres, as the axis shows them. The outer cells end at their centres."""
    if len(centres) == 1:
        return np.array([scale.low, scale.high])
    is_log = scale.kind == "log" and centres[0] > 0
    between = np.sqrt(centres[1:] * centres[:-1]) if is_log else (centres[1:] + centres[:-1]) / 2
    return np.concatenate((centres[:1], between, centres[-1:]))
