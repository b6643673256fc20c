"""Decides which radii are solved jointly, and keeps the fits that are certified."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ...arrays import Column, Vector
from ..fit import Fit
from ..problem import Family
from .eigenbasis import Eigenbasis
from .faces import Faces
from .ridges import Estimate, ridge_fits
from .smoothing import sharpen
from .splitting import rough_fits

NAME = "joint Newton"
# Fewer radii do not repay the eigendecomposition and the rough fits.
FEWEST_RADII = 8
# Columns per row, by p. Beyond it the methods that factor XXᵀ are cheaper.
WIDEST, WIDEST_AT = 1.3, {1.0: 0.97, 2.0: math.inf}
RADII_AT_ONCE = 32
ROUNDS = 12
MAX_STEPS = 12
# The certificate makes many passes over its rows × radii, so it is given about this many at a time.
CERTIFIED_CELLS = 2**17


def solve_jointly(family: Family, deltas: Sequence[float]) -> dict[float, Fit]:
    """Fits for falling radii between the one that gives β̂ = 0 and zero. Those left out need another method."""
    n, m = family.X.shape
    if len(deltas) < FEWEST_RADII or m >= WIDEST_AT.get(family.p, WIDEST) * n:
        return {}
    with np.errstate(all="ignore"):  # a breakdown is caught by the certificate
        basis = Eigenbasis(family)
        solved = dict(_interpolating(family, basis, deltas)) if family.q == 2 and m > n else {}
        for batch in _batches(np.array([delta for delta in deltas if delta not in solved]), RADII_AT_ONCE):
            solved.update(_exact_fits(family, basis, batch))
    return solved


def _interpolating(family: Family, basis: Eigenbasis, deltas: Sequence[float]) -> Iterator[tuple[float, Fit]]:
    """For p = 2 the interpolator of least norm is the answer at every small δ."""
    points = np.tile(basis.target / basis.values, (len(deltas), 1))
    coefs, duals = points @ basis.to_coef.T, (points / basis.values) @ basis.to_fitted.T
    fits = family.certify_each(np.array(deltas), coefs, np.zeros(len(deltas)), duals, NAME)
    return ((delta, fit) for delta, fit in zip(deltas, fits, strict=True) if fit.gap <= family.tolerance)


def _exact_fits(family: Family, basis: Eigenbasis, deltas: Vector) -> Iterator[tuple[float, Fit]]:
    (n, m), start = family.X.shape, ridge_fits(family, basis, deltas)
    # The more rows, the smaller the reach, beside the mean |r|, at which their kinks mislead a bold step.
    sharp = (start.reach > 18 * n**-0.3 * start.errors) & (n > 1.5 * m)
    sharp &= sharp.sum() >= FEWEST_RADII / 2
    for group, rounds in ((sharp, 2 * ROUNDS), (~sharp, ROUNDS)):
        if group.any():
            guess = rough_fits(family, basis, deltas[group], Estimate(*(part[group] for part in start)), rounds)
            faces = Faces(basis, family.y, deltas[group], guess)
            if group is sharp:
                sharpen(faces)
            yield from _certified_fits(family, faces)


def _certified_fits(family: Family, faces: Faces) -> Iterator[tuple[float, Fit]]:
    """Steps at each δ until it is certified, or until its signs or its gap stop improving."""
    n, m = family.X.shape
    # Of the δ that interpolate, the largest serves all.
    hopeful = faces.signs[:, : faces.rows].any(axis=1) | (faces.rows < n)
    hopeful[hopeful.argmin()] = True
    fewest_changes, gaps = np.full((2, len(faces.deltas)), np.inf)
    for _ in range(MAX_STEPS):
        if not hopeful.all():
            faces.keep(hopeful)
        changes = faces.step()
        fewest_changes, gaps = np.minimum(fewest_changes[hopeful], changes), gaps[hopeful]
        # A negative reach means wrong signs. Only those of a sparse fit are mended from there.
        hopeful = (changes <= 2 * fewest_changes + 20) & ((faces.reach > 0) | faces.basis.sparse)
        for settled in _batches(np.flatnonzero(changes == 0), max(CERTIFIED_CELLS // n, m // 4, 1)):
            fits = family.certify_each(faces.deltas[settled], *faces.candidates(settled), NAME)
            for index, fit in zip(settled.tolist(), fits, strict=True):
                hopeful[index], gaps[index] = family.tolerance < fit.gap < gaps[index] / 2, fit.gap
                if fit.gap <= family.tolerance:
                    yield float(faces.deltas[index]), fit
        if not hopeful.any():
            return


def _batches(values: Column, most: int) -> list[Column]:
    return np.array_split(values, math.ceil(len(values) / most)) if len(values) else []
