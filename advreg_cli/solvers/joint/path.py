"""Decides which radii are solved jointly, and keeps the fits that are certified."""

import math
from collections.abc import Sequence

import numpy as np

from ...arrays import Matrix, Vector
from ..fit import Fit
from ..problem import Family
from .eigenbasis import Eigenbasis
from .faces import Faces
from .splitting import rough_fits

# Fewer radii do not repay the eigendecomposition and the rough fits.
FEWEST_RADII = 8
MAX_STEPS = 8
WIDE = 1.5
CELLS = 2**19


def solve_jointly(family: Family, deltas: Sequence[float]) -> dict[float, Fit]:
    """Fits for radii between 0 and the one that gives β̂ = 0. Those left out need another method."""
    n, m = family.X.shape
    if len(deltas) < FEWEST_RADII or not (family.q == 2 or (family.q == 1 and m < WIDE * n)):
        return {}
    with np.errstate(all="ignore"):  # a breakdown is caught by the certificate
        basis = Eigenbasis(family)
        solved = _interpolating(family, basis, np.array(deltas)) if family.q == 2 and m > n else {}
        if left := [delta for delta in deltas if delta not in solved]:
            # A batch needs several numbers for each of its radii and each row; this keeps that in step with X.
            batches = math.ceil(len(left) / max(CELLS // n, m // 3, 4))
            for batch in np.array_split(np.array(left), batches):
                solved |= _exact_fits(family, basis, batch)
    return solved


def _interpolating(family: Family, basis: Eigenbasis, deltas: Vector) -> dict[float, Fit]:
    """For p = 2 the interpolator of least norm is the answer at every small δ."""
    point, each = basis.target / basis.values, np.ones((len(deltas), 1))
    coef, dual = basis.to_coef @ point, basis.to_fitted @ (point / basis.values)
    return _certified(family, deltas, each * coef, np.zeros(len(deltas)), each * dual)


def _exact_fits(family: Family, basis: Eigenbasis, deltas: Vector) -> dict[float, Fit]:
    faces, solved = Faces(family, basis, deltas, rough_fits(family, basis, deltas)), {}
    # Of the δ that interpolate, the largest serves all.
    hopeful = faces.signs[:, : len(family.y)].any(axis=1)
    hopeful[hopeful.argmin()] = True
    fewest_changes = np.full(len(deltas), np.inf)
    for _ in range(MAX_STEPS):
        if not hopeful.all():
            faces.keep(hopeful)
        faces.step()
        changes = faces.mend()
        if len(settled := np.flatnonzero(changes == 0)):
            solved |= _certified(family, faces.deltas[settled], *faces.candidates(settled))
        fewest_changes = np.minimum(fewest_changes[hopeful], changes)
        hopeful = (changes <= 2 * fewest_changes + 20) & [delta not in solved for delta in faces.deltas.tolist()]
        if not hopeful.any():
            break
    return solved


def _certified(family: Family, deltas: Vector, coefs: Matrix, intercepts: Vector, duals: Matrix) -> dict[float, Fit]:
    fits = family.certify_each(deltas, coefs, intercepts, duals, "joint Newton")
    return {delta: fit for delta, fit in zip(deltas.tolist(), fits, strict=True) if fit.gap <= family.tolerance}
