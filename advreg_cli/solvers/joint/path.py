"""Decides which radii are solved jointly and by which route, and keeps the fits that are certified."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ...array_types import Column, Vector
from ..fit import Fit
from ..problem import Family
from .eigenbasis import Eigenbasis
from .faces import Faces
from .ridges import Estimate, estimate, ridge_fits
from .smoothing import sharpen
from .splitting import Guess, rough_fits

NAME = "joint Newton"
# Fewer radii do not repay the eigendecomposition and the rough fits.
FEWEST_RADII = 8
FEWEST_SMOOTHED = 4
# Columns per row, by p. Beyond it the methods that factor XXᵀ are cheaper.
WIDEST, WIDEST_AT = 1.3, {1.0: 0.97, 2.0: math.inf}
# From this many entries of a tall X on, smoothing beats an interior point even for one δ.
LARGE = 150_000
RADII_AT_ONCE = 32
ROUNDS = 12
MAX_STEPS = 12
# The certificate makes many passes over its rows × radii, so it is given about this many at a time.
CERTIFIED_CELLS = 2**17

Solved = dict[float, Fit]


class JointSolver:
    """For radii between zero and the one that gives β̂ = 0. Those that it leaves out need another method."""

    def __init__(self, family: Family) -> None:
        self.family, (self.n, self.m) = family, family.X.shape
        self.tall = self.n > 1.5 * self.m
        self.large = self.tall and self.n * self.m > LARGE

    @cached_property
    def basis(self) -> Eigenbasis:
        return Eigenbasis(self.family)

    def solve(self, falling: Sequence[float]) -> Solved:
        if len(falling) < FEWEST_RADII or self.m >= WIDEST_AT.get(self.family.p, WIDEST) * self.n:
            return {}
        with np.errstate(all="ignore"):  # a breakdown is caught by the certificate
            solved = self._interpolating(falling) if self.family.q == 2 and self.m > self.n else {}
            for deltas in _batches(np.array([delta for delta in falling if delta not in solved]), RADII_AT_ONCE):
                solved |= self._solve_batch(deltas)
        return solved

    def smooth_one(self, delta: float) -> Iterator[Fit]:
        if self.large:
            deltas = np.array([delta])
            yield from self._by_smoothing(deltas, ridge_fits(self.family, self.basis, deltas)).values()

    def _interpolating(self, deltas: Sequence[float]) -> Solved:
        """For p = 2 the interpolator of least norm is the answer at every small δ."""
        basis, family = self.basis, self.family
        point, each = basis.target / basis.values, (len(deltas), 1)
        coefs, duals = np.tile(basis.to_coef @ point, each), np.tile(basis.to_fitted @ (point / basis.values), each)
        fits = family.certify_each(np.array(deltas), coefs, np.zeros(len(deltas)), duals, NAME)
        return {delta: fit for delta, fit in zip(deltas, fits, strict=True) if fit.gap <= family.tolerance}

    def _solve_batch(self, deltas: Vector) -> Solved:
        start = ridge_fits(self.family, self.basis, deltas)
        # The more rows, the smaller the reach, beside the mean |r|, at which their kinks mislead a bold step.
        hard = self.tall & (start.reach > max(35 * self.n**-0.3, 2) * start.errors)
        hard &= hard.sum() >= FEWEST_SMOOTHED
        solved = {} if hard.all() else self._boldly(deltas[~hard], start.only(~hard))
        if self.large:
            hard = np.array([delta not in solved for delta in deltas.tolist()])
        if hard.sum() >= FEWEST_SMOOTHED:
            solved |= self._by_smoothing(deltas[hard], start.only(hard))
        return solved

    def _boldly(self, deltas: Vector, start: Estimate) -> Solved:
        guess = rough_fits(self.family, self.basis, deltas, start, ROUNDS)
        return dict(self._certified_fits(Faces(self.basis, self.family.y, deltas, guess)))

    def _by_smoothing(self, deltas: Vector, start: Estimate) -> Solved:
        guess = rough_fits(self.family, self.basis, deltas, start, 2 * ROUNDS)
        # Where the kinks are very stiff, the rounds can lead away.
        rough = estimate(self.family, self.basis, deltas, guess.points)
        astray = (rough.errors > 4 * start.errors) & (rough.objectives > start.objectives)
        guess.points[astray], guess.abs_errors[astray] = start.points[astray], self.n * start.errors[astray]
        solved: Solved = {}
        # A poor guess sets the wrong rows aside. The smoothed point is a better one to try again from.
        for _ in range(3 if self.large else 1):
            faces = Faces(self.basis, self.family.y, deltas, guess)
            sharpen(faces)
            guess = guess._replace(points=faces.points, abs_errors=faces.abs_errors(faces.kink_values()))
            solved.update(self._certified_fits(faces))
            left = np.isfinite(guess.abs_errors) & [delta not in solved for delta in deltas.tolist()]
            if not left.any():
                break
            deltas, guess = deltas[left], Guess(*(part[left] for part in guess))
        return solved

    def _certified_fits(self, faces: Faces) -> Iterator[tuple[float, Fit]]:
        """Steps at each δ until it is certified, or until its signs or its gap stop improving."""
        family = self.family
        # Of the δ that interpolate, the largest serves all.
        hopeful = faces.signs[:, : faces.rows].any(axis=1) | (faces.rows < self.n)
        hopeful[hopeful.argmin()] = True
        fewest_changes, gaps = np.full((2, len(faces.deltas)), np.inf)
        for _ in range(MAX_STEPS):
            if not hopeful.all():
                faces.keep(hopeful)
            changes = faces.step()
            fewest_changes, gaps = np.minimum(fewest_changes[hopeful], changes), gaps[hopeful]
            # A negative reach means wrong signs. Only those of a sparse fit are mended from there.
            hopeful = (changes <= 2 * fewest_changes + 20) & ((faces.reach > 0) | self.basis.sparse)
            for settled in _batches(np.flatnonzero(changes == 0), max(CERTIFIED_CELLS // self.n, self.m // 4, 1)):
                fits = family.certify_each(faces.deltas[settled], *faces.candidates(settled), NAME)
                for index, fit in zip(settled.tolist(), fits, strict=True):
                    hopeful[index], gaps[index] = family.tolerance < fit.gap < gaps[index] / 2, fit.gap
                    if fit.gap <= family.tolerance:
                        yield float(faces.deltas[index]), fit
            if not hopeful.any():
                return


def _batches(values: Column, most: int) -> list[Column]:
    return np.array_split(values, math.ceil(len(values) / most)) if len(values) else []
