"""On a tall table, sets aside the rows whose residual is far from zero at every δ."""

from typing import NamedTuple

import numpy as np

from ...array_types import Column, Matrix, Vector
from .eigenbasis import Eigenbasis
from .splitting import Guess, row_blocks


class Screen(NamedTuple):
    """The rows that are left, and for each δ the others' signs times `to_fitted` and times y. The others' |r| is
    at least `margin` times the mean."""

    near: Column | slice
    far_products: Matrix
    far_targets: Vector
    margin: float


def screen(basis: Eigenbasis, y: Vector, guess: Guess) -> Screen:
    n, (count, size) = len(y), guess.points.shape
    products, targets = np.zeros((count, size)), np.zeros(count)
    if (share := _margin_share(n, size)) > 0.2:  # too few rows would be set aside
        return Screen(slice(None), products, targets, 1.0)
    margins, near = share / n * guess.abs_errors[:, None], np.empty(n, dtype=bool)
    for block in row_blocks(n):
        residuals = y[block] - guess.points @ basis.to_fitted[block].T
        near[block] = (np.abs(residuals) < margins).any(axis=0)
        signs = np.copysign(~near[block], residuals, out=residuals)
        products += signs @ basis.to_fitted[block]
        targets += signs @ y[block]
    return Screen(np.flatnonzero(near), products, targets, share)


def _margin_share(n: int, unknowns: int) -> float:
    """Rough fits are seldom off by more than this share of the mean |r|. If one is, its certificate fails."""
    return 0.03 + 30 * unknowns / n
