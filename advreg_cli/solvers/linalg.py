"""Cholesky factors and Gram matrices, straight from BLAS and LAPACK.

On small problems the checks in `scipy.linalg` cost more than the arithmetic. All symmetric matrices here are read
from their lower triangle alone.
"""

import numpy as np
import scipy

from ..array_types import Matrix, Vector

# Relative additions to the diagonal, tried in turn until a matrix that is singular up to rounding can be factored.
DAMPINGS = (1e-14, 1e-12, 1e-10, 1e-8)


def lower_gram(A: Matrix) -> Matrix:
    """The lower triangle of AᵀA, with zeros above it."""
    if A.flags.f_contiguous:
        return scipy.linalg.blas.dsyrk(1.0, A, trans=True, lower=True)
    return scipy.linalg.blas.dsyrk(1.0, A.T, lower=True)


def symmetric(lower: Matrix) -> Matrix:
    """The symmetric matrix with this lower triangle, given that the entries above it are zero."""
    full = np.add(lower, lower.T, order="C")
    diagonal(full)[:] = lower.diagonal()
    return full


def diagonal(matrix: Matrix) -> Vector:
    """A view of a contiguous square matrix's diagonal, which can be written to."""
    return matrix.ravel(order="K")[:: len(matrix) + 1]


def cholesky(matrix: Matrix, added: Vector | float = 0.0) -> Matrix:
    """The lower factor of matrix + diag(added), for a matrix that is positive semidefinite.

    Repeated rows or columns make such matrices singular. The diagonal then grows a little, and the next step of the
    method that asked corrects the error.
    """
    wanted = matrix.diagonal() + added
    for damping in DAMPINGS:
        factor = np.array(matrix, order="F")
        diagonal(factor)[:] = wanted * (1 + damping)
        factor, failed = scipy.linalg.lapack.dpotrf(factor, lower=True, clean=False, overwrite_a=True)
        if not failed:
            return factor
    raise np.linalg.LinAlgError("the matrix is not positive definite")


def solve(factor: Matrix, right: Matrix) -> Matrix:
    """(LLᵀ)⁻¹·right, for the lower factor L."""
    if right.ndim == 1:  # LAPACK's routine is made for many right sides, and is several times slower on one.
        return solve_upper(factor, solve_lower(factor, right))
    return scipy.linalg.lapack.dpotrs(factor, right, lower=True)[0]


def solve_lower(factor: Matrix, right: Matrix) -> Matrix:
    """L⁻¹·right."""
    if right.ndim == 1:
        return scipy.linalg.blas.dtrsv(factor, right, lower=True)
    return scipy.linalg.blas.dtrsm(1.0, factor, right, lower=True)


def solve_upper(factor: Matrix, right: Vector) -> Vector:
    """L⁻ᵀ·right."""
    return scipy.linalg.blas.dtrsv(factor, right, lower=True, trans=True)
