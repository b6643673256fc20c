"""The figure of `advreg fit --plot`: the coefficient path, and the trade-off between the two risks."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ..arrays import Matrix, Vector
from .labels import plain
from .style import PALETTE, house_style, save_figure


def plot_path(
    path: Path, names: list[str], radii: Vector, coefs: Matrix, risks: Matrix, chosen: float, attack: float
) -> None:
    """`coefs` and `risks` have a row for each radius; `risks` holds the risk and the adversarial risk."""
    with house_style():
        figure = Figure(figsize=(10, 3.6), layout="constrained")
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

        right.plot(*risks.T, color="0.7", zorder=1)
        points = right.scatter(*risks.T, c=radii, norm="log", s=14, zorder=2)
        nearest = np.abs(radii - chosen).argmin()
        right.plot(*risks[nearest], "o", color=PALETTE[1], fillstyle="none", markersize=10)
        figure.colorbar(points, ax=right, label=r"training radius $\delta$")
        right.set(
            xlabel="risk",
            ylabel=f"adversarial risk at radius {attack:.3g}",
            title="(b) cross-validated; the chosen fit is ringed",
        )
        save_figure(figure, [path])
