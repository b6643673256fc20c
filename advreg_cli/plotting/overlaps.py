"""Finding curves that lie under others, so that they can be made to show."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..array_types import Indices, Mask, Vector

# Two points are at one place if they share one of so many vertical strips, and differ in height by less than this
# share of the axis.
STRIPS = 200
CLOSE = 0.012
# A line counts as hidden if this share of it is: a crossing hides nothing.
HIDDEN_SHARE = 0.25


class Cover(NamedTuple):
    """For each point of a curve: how many later curves are drawn over it, and whether it is its turn to be on top."""

    depth: Indices
    has_turn: Mask

    @property
    def line_depth(self) -> int:
        """How many later lines lie along a good part of this one."""
        return int(np.quantile(self.depth, 1 - HIDDEN_SHARE, method="lower")) if len(self.depth) else 0


def find_covers(curves: Sequence[tuple[Vector, Vector]]) -> list[Cover]:
    """Compare curves in their order of drawing. Each is given as x and y, in shares of the axes from 0 to 1."""
    heights = np.full((len(curves), STRIPS + 1), np.nan)
    strips = [np.nan_to_num(x * STRIPS).round().astype(np.intp) for x, _ in curves]
    for row, strip, (x, y) in zip(heights, strips, curves, strict=True):
        row[strip[np.isfinite(x)]] = y[np.isfinite(x)]

    covers = []
    for number, (strip, (_, y)) in enumerate(zip(strips, curves, strict=True)):
        is_close = np.abs(heights[:, strip] - y) < CLOSE
        earlier, later = is_close[:number].sum(axis=0), is_close[number + 1 :].sum(axis=0)
        # Curves that coincide take turns from point to point.
        turn = np.arange(len(y)) % (earlier + later + 1)
        covers.append(Cover(later, (later > 0) & (turn == earlier)))
    return covers
