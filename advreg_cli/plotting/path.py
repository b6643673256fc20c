"""The figure of `advreg fit --plot`: the coefficient path, and the trade-off between the two risks."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ..array_types import Matrix, Vector
from .labels import plain
from .style import PALETTE, house_style, save_figure


def plot_path(
    path: Path, names: list[str], radii: Vector, coefs: Matrix, risks: Callable[[float], Vector], chosen: float
) -> None:
    """`coefs` has a row for each training radius. `risks` gives their errors under an attack of a given radius."""
    with house_style():
        figure = Figure(figsize=(11, 3.6), layout="constrained")
        left, right = figure.subplots(1, 2)
        largest = np.argsort(-np.abs(coefs).max(axis=0), kind="stable")
        named = largest[: len(PALETTE) - 1]
        if len(largest) > len(named):
            left.plot(radii, coefs[:, largest[len(named) : 200]], color="0.8", linewidth=0.7)
        lines = [
            left.plot(radii, coefs[:, column], color=color)[0] for column, color in zip(named, PALETTE, strict=False)
        ]
        labels = [f" {plain(names[column][:30])}" for column in named]
        if chosen > 0:
            lines.append(left.axvline(chosen, color="0.4", linestyle="--", linewidth=0.8))
            labels.append(rf" chosen $\delta$ = {chosen:.3g}")
        left.legend(lines, labels, loc="center left", bbox_to_anchor=(1, 0.5))
        left.set(
            xscale="log",
            xlabel=r"training radius $\delta$",
            ylabel="coefficient × unit of its column",
            title="(a) coefficient path",
        )

        nearest = np.abs(radii - chosen).argmin()
        for attack, color in zip(sorted({chosen, radii[-1] / 6, radii[-1] / 2}), PALETTE, strict=False):
            points = np.array([risks(0.0), risks(attack)])
            right.plot(*points, ".-", color=color, label=f"attack radius {attack:.3g}")
            (ring,) = right.plot(*points[:, nearest], "o", color="0.2", fillstyle="none", markersize=9)
        ring.set_label(r"chosen $\delta$")
        right.legend(loc="center left", bbox_to_anchor=(1, 0.5))
        right.set(xlabel="risk", ylabel="adversarial risk", title="(b) the same path, cross-validated")
        save_figure(figure, [path])
