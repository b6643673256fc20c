"""Rough fits by Douglas–Rachford splitting (ADMM), good enough to tell most signs.

With the reach s = δ‖β‖_q and the budget c = δ(ns + ‖r‖₁) held still, the optimum minimises
½‖r‖² + s‖r‖₁ + c‖β‖_q. A round takes s and c from the last one, moves the slopes of both norms, and
refits. In the eigenbasis that fit is a division, so a round costs two matrix products for all δ together.

The step sizes follow the units of the data. Their constants are empirical, and change only the speed.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import scipy

from ...array_types import Column, Matrix, Vector
from ..problem import Family
from .balls import Projection, on_ball, on_box
from .eigenbasis import Eigenbasis
from .ridges import Estimate

RELAXATION = 1.75
BLOCK = 2048


class Guess(NamedTuple):
    """For each δ: γ, the slopes of ‖r‖₁ and, unless q = 2, of ‖β‖_q, and ‖r‖₁."""

    points: Matrix
    row_slopes: Column
    column_slopes: Column
    abs_errors: Vector


def rough_fits(family: Family, basis: Eigenbasis, deltas: Vector, start: Estimate, rounds: int) -> Guess:
    (n, m), delta, sizes = family.X.shape, deltas[:, None], basis.column_sizes[:, None]
    rows = _Term(basis.to_fitted, family.y, len(deltas), partial(on_box, 1.0), row_blocks(n))
    columns, limits, spare = None, (1 / sizes).astype(np.float32), 1.0
    if family.q != 2:  # the ℓ2 norm acts as a ridge, and needs no slopes
        columns = _Term(-basis.to_coef * sizes, np.zeros(m), len(deltas), on_ball(family.p, limits), [slice(None)])
        # With few rows to spare the problem is nearly a linear program, which needs more and softer rounds.
        spare = max(1 - m / n, 0.1)
    points, error = start.points, start.errors[:, None]
    # Only a norm with kinks repays many more rounds, and only if a Newton step is dear.
    most = m * (0.6 if family.q == 1 else 0.3 if family.p == 1 else 0.15)
    for _ in range(round(max(rounds, min(rounds / spare, most)))):
        size = basis.coef_norms(points)[:, None]
        reach = delta * size
        # Over many rows the kinks act as curvature, which grows with reach / error.
        stiffness = spare**0.75 * (1 + 1.5 * reach / (error + 0.2 * min(m / n, 1) * reach))
        weight = 1 + stiffness
        pull = weight * basis.target + reach * rows.reflect(points, stiffness / reach)
        error = rows.total(points).clip(0) / n
        budget = n * delta * (reach + error)
        if columns:
            ridge = budget * size / np.vecdot(points * basis.penalised, points)[:, None]
            ridge += 0.6 * spare * np.sqrt(basis.typical * weight * ridge)
            pull += budget * columns.reflect(points, ridge / budget)
        else:
            ridge = budget / size
        points = pull / (weight * basis.values + ridge * basis.penalised)
    column_slopes = (columns.slopes / limits).T if columns else np.empty((len(deltas), 0))
    return Guess(points, rows.slopes.T, column_slopes, n * error[:, 0])


def row_blocks(n: int) -> list[slice]:
    """Rows in pieces whose values at all δ stay in the processor's cache."""
    return [slice(start, start + BLOCK) for start in range(0, n, BLOCK)]


class _Term:
    """The splitting's state for a norm of z, where z = target − matrix·γ and the matrix has orthogonal columns.

    Passes over the state are the main cost. They are in single precision, and the state's product with the
    matrix is updated, not recomputed.
    """

    def __init__(self, matrix: Matrix, target: Vector, count: int, project: Projection, blocks: list[slice]) -> None:
        self.project, self.relaxation = project, 1.0
        self.lengths, self.products = np.einsum("ij,ij->j", matrix, matrix), target @ matrix
        both = np.concatenate((matrix, target[:, None]), axis=1, dtype=np.float32)
        state, self.slopes = np.zeros((2, len(target), count), np.float32)
        self.blocks = [(both[block], state[block], self.slopes[block]) for block in blocks]
        self.state_products = self.slope_products = np.zeros((count, matrix.shape[1]))

    def reflect(self, points: Matrix, step: Matrix) -> Matrix:
        """Moves the state towards slopes + step·z and projects it to new slopes. Gives their pull on the next fit."""
        blas, share, self.relaxation = scipy.linalg.blas, self.relaxation, RELAXATION
        mix = np.concatenate((-step * points, step), axis=1, dtype=np.float32)
        products = np.zeros(mix.shape)
        for both, state, slopes in self.blocks:
            blas.sgemm(share, mix.T, both.T, 1 - share, state.T, trans_a=1, overwrite_c=1)
            blas.saxpy(slopes.ravel(), state.ravel(), a=share)
            self.project(state, slopes)
            products += slopes.T @ both
        moved = self.slope_products + step * (self.products - self.lengths * points)
        self.state_products = self.state_products + share * (moved - self.state_products)
        self.slope_products, self.slope_targets = products[:, :-1], products[:, -1:]
        return 2 * self.slope_products - self.state_products

    def total(self, points: Matrix) -> Matrix:
        """slopes·z, which tends to the norm and needs no pass."""
        return self.slope_targets - np.vecdot(self.slope_products, points)[:, None]
