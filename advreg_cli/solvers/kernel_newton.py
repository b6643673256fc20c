"""A semismooth Newton method for p = 2 that needs only the kernel K = XXᵀ.

At the optimum β = Xᵀα. With the attack's shift s = δ‖β‖₂ and a ridge-like λ, the multipliers are u = λα and

    r = y − Kα − Qc = soft-threshold(u, s·w),      Qᵀα = 0,      s² = δ²·αᵀKα,      λs = δ²·(ns + w·|r|).

A step fixes the signs of r, which leaves one Cholesky factor and a 2 × 2 system for s and λ. The method may cycle,
so it gives up soon. When it converges, the answer is exact.
"""

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import scipy

from ..array_types import Matrix, Vector
from ..attacks import norm
from . import linalg
from .data import Data, Point
from .least_squares import filled_row_gram

# Three steps are usual. After this many, the method is cycling.
MAX_STEPS = 12
# Reweighted ridge fits give a far better first guess than Newton steps from nowhere would.
RIDGE_FITS = 2
# Added to K on the zero rows, to keep it solvable when its rank is low. It is small beside both a typical eigenvalue
# of K and the least λ, which is nδ². Later steps remove its effect.
DAMPING_BESIDE_KERNEL = 1e-12
DAMPING_BESIDE_RIDGE = 1e-3
# A step may take this share off s or λ, and add this multiple to λ.
MAX_FALL = 0.7
MAX_RISE = 4.0
# After a step that changes λ by less than this share, the quadratic convergence makes a certificate worth its cost.
NEARLY_DONE = 3e-3


class _Kernel:
    """Solves (K + diag(added))·α + Qc = right, with Qᵀα = 0."""

    def __init__(self, data: Data) -> None:
        self.basis = data.basis
        self.kernel = filled_row_gram(data.design, data.basis)
        self.matrix = np.empty(self.kernel.shape, order="F")
        self.diagonal = linalg.diagonal(self.matrix)

    def solve(self, added: Vector | float, right: Matrix) -> Matrix:
        """α for each row of `right`."""
        self.matrix[:] = self.kernel
        self.diagonal += added
        count = len(right)
        if self.basis.shape[1]:
            right = np.vstack((right, self.basis.T))
        _, solved, failed = scipy.linalg.lapack.dposv(self.matrix, right.T, lower=True, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError("the kernel is not positive definite")
        solved = solved.T
        if not self.basis.shape[1]:
            return solved
        along_basis = solved @ self.basis
        free = np.linalg.solve(along_basis[count:].T, along_basis[:count].T)
        return solved[:count] - free.T @ solved[count:]


def kernel_newton(data: Data, delta: float, start: Point | None) -> Iterator[Point]:
    """Proposals from the warm start if there is one, and then from scratch."""
    kernel = _Kernel(data)
    damping = min(DAMPING_BESIDE_KERNEL * kernel.kernel.trace() / data.n, DAMPING_BESIDE_RIDGE * data.n * delta**2)
    if start is not None:
        with suppress(ArithmeticError, np.linalg.LinAlgError):
            yield from _steps(data, kernel, delta, damping, *_warm_guess(data, delta, start))
    with suppress(ArithmeticError, np.linalg.LinAlgError):
        yield from _steps(data, kernel, delta, damping, *_ridge_guess(data, kernel, delta, damping))


def _ridge_guess(data: Data, kernel: _Kernel, delta: float, damping: float) -> tuple[Vector, float, float]:
    """α, s and λ."""
    y, scales = data.y, data.row_scales
    added: Vector | float = 2 * data.n * delta**2
    for _ in range(RIDGE_FITS):
        alpha = kernel.solve(added, y[None])[0]
        residual = added * alpha
        size, shift = np.abs(residual), delta * math.sqrt(abs(alpha @ (y - residual)))
        ridge = delta**2 * (data.n + float(scales @ size) / shift)
        added = ridge * size / (size + shift * scales) + damping
    return alpha, shift, ridge


def _warm_guess(data: Data, delta: float, start: Point) -> tuple[Vector, float, float]:
    shift, fitted = delta * norm(start.coef, 2), data.design.times(start.coef)
    residual = data.y - fitted - data.basis @ start.free
    ridge = delta**2 * (data.n + float(data.row_scales @ np.abs(residual)) / shift)
    # The old α is a multiple of the old u, and α·Xβ = ‖β‖².
    return start.dual * (float(start.coef @ start.coef) / float(start.dual @ fitted)), shift, ridge


def _steps(
    data: Data, kernel: _Kernel, delta: float, damping: float, alpha: Vector, shift: float, ridge: float
) -> Iterator[Point]:
    y, n, scales = data.y, data.n, data.row_scales
    signs = np.sign(alpha) * (np.abs(alpha) > shift / ridge * scales)
    right = np.empty((3, n))
    for _ in range(MAX_STEPS):
        nonzero, scaled_signs = signs * signs, signs * scales
        added = nonzero * (ridge - damping) + damping
        right[1], right[2] = scaled_signs, nonzero * alpha
        right[0] = y + shift * scaled_signs + damping * (alpha - right[2])
        # The new α is solved[0] + ds·solved[1] − dλ·solved[2].
        solved = kernel.solve(added, right)
        square, square_by_shift, square_by_ridge = ((right - added * solved) @ solved[0]).tolist()
        signed, signed_by_shift, signed_by_ridge = (solved @ scaled_signs).tolist()
        zeros, length = n - float(scaled_signs @ scaled_signs), math.sqrt(abs(square))

        # Newton's equations for s and λ are [[a, b], [c, d]]·(ds, dλ) = (e, f).
        a, b = 1 - delta * square_by_shift / length, delta * square_by_ridge / length
        c = ridge - delta**2 * (zeros + ridge * signed_by_shift)
        d = shift - delta**2 * (signed - ridge * signed_by_ridge)
        e, f = delta * length - shift, delta**2 * (zeros * shift + ridge * signed) - ridge * shift
        dshift, dridge = (e * d - b * f) / (a * d - b * c), (a * f - e * c) / (a * d - b * c)
        shortening = max(1.0, -dshift / shift / MAX_FALL, -dridge / ridge / MAX_FALL, dridge / ridge / MAX_RISE)
        dshift, dridge = dshift / shortening, dridge / shortening
        shift, ridge, alpha = shift + dshift, ridge + dridge, np.dot((1.0, dshift, -dridge), solved)

        new_signs = np.sign(alpha) * (np.abs(alpha) > shift / ridge * scales)
        if abs(dridge) < NEARLY_DONE * ridge and (new_signs == signs).all():
            dual = ridge * alpha
            free = (shift * scaled_signs - nonzero * dual) @ data.basis  # −Qᵀr
            yield Point(data.design.transposed_times(alpha), free, dual, "kernel Newton")
        signs = new_signs
