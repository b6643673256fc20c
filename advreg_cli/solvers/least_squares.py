"""Least squares and ridge regression, by the cheapest factorisation that keeps enough digits."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import scipy

from ..array_types import Matrix, Vector
from ..input_checks import require_memory
from . import linalg

if TYPE_CHECKING:
    from .design import Design

# A Gram matrix has the condition number of X squared. Up to the first of these, one solve is exact enough. Up to
# the second, refining against X itself wins the lost digits back. Beyond it, only X can tell its own rank.
EXACT_CONDITION = 1e4
USABLE_CONDITION = 1e11
REFINEMENTS = 2
# Columns whose lengths are within this factor are in much the same units.
EVEN_COLUMNS = 1e4
# With columns of unit length, a singular value below this share of the largest is rounding.
RANK_CUT = 1e-14
# The SVD holds a scaled copy of X, the singular vectors, and LAPACK's workspace.
SVD_COPIES = 5


class ScaledSVD(NamedTuple):
    """X = left · diag(values) · right · diag(scales), cut at the numerical rank.

    The columns are scaled to unit length first. Otherwise one in large units, such as a timestamp, would make all
    the others look like rounding.
    """

    left: Matrix
    values: Vector
    right: Matrix
    scales: Vector


def scaled_svd(X: Matrix, lengths: Vector) -> ScaledSVD:
    """`lengths` are those that the columns had before anything was subtracted, since their rounding follows those."""
    n, m = X.shape
    require_memory(SVD_COPIES * X.nbytes, f"the singular value decomposition of {n:,} × {m:,} values")
    scales = np.where(lengths > 0, lengths, 1.0)
    tall = (X / scales).T if m > n else X / scales  # LAPACK is several times faster on a tall matrix.
    try:
        left, values, right = scipy.linalg.svd(tall, full_matrices=False, check_finite=False)
    except scipy.linalg.LinAlgError:  # The fast driver can fail to converge where the slow one does not.
        left, values, right = scipy.linalg.svd(tall, full_matrices=False, lapack_driver="gesvd")
    if m > n:
        left, right = right.T, left.T
    rank = np.count_nonzero(values > RANK_CUT * max(values[0], 1.0))
    return ScaledSVD(left[:, :rank], values[:rank], right[:rank], scales)


class LeastSquares:
    """Minimises ‖y − Xβ‖² + shift·‖β‖₂² for one X and any y. Of several minimisers, it gives the shortest.

    Parameters
    ----------
    design : Design
        The matrix X.
    basis : array of shape (n, k), optional
        Orthonormal vectors to which the columns of X and every y are orthogonal, as the ones are after centring.
    lengths : array of shape (m,), optional
        The lengths of the columns before their parts along `basis` were removed.
    """

    def __init__(self, design: "Design", basis: Matrix | None = None, lengths: Vector | None = None) -> None:
        self.design, self.basis, self.lengths = design, basis, lengths
        self._last_factor: tuple[float, Matrix, float] | None = None

    def solve(self, y: Vector, shift: float = 0.0) -> Vector:
        factor, condition = self._factor(shift)
        if condition <= USABLE_CONDITION:
            refinements = REFINEMENTS if condition > EXACT_CONDITION else 0
            return self._refined(lambda right: linalg.solve(factor, right), y, shift, refinements)
        # A sparse X is not made dense for its SVD, unless eigenvalues would mistake its short columns for rounding.
        if self.design.sparse and self.design.column_spread < EVEN_COLUMNS:
            return self._solve_by_eigenvalues(y, shift)
        return self.solve_by_svd(y, shift)

    def solve_on_path(self, y: Vector, shift: float) -> Vector:
        """As `solve`, for one of many shifts. They share one eigendecomposition."""
        values, _ = self._eigen
        if values[-1] < USABLE_CONDITION * (values[0] + shift):
            return self._solve_by_eigenvalues(y, shift)
        return self.solve(y, shift)

    def solve_by_svd(self, y: Vector, shift: float = 0.0) -> Vector:
        """As `solve`, from X itself. This is the slowest way and the surest."""
        svd = self._svd
        if not len(svd.values):
            return np.zeros(self.design.m)
        basis, reduced = self.row_space
        if shift:
            reduced = np.vstack((reduced, np.sqrt(shift) * np.eye(len(reduced))))
        orthogonal, triangle = scipy.linalg.qr(reduced, mode="economic")

        def shortest(target: Vector) -> Vector:
            return basis @ scipy.linalg.solve_triangular(triangle, target @ svd.left @ orthogonal[: len(triangle)])

        coef = shortest(y)
        if not shift:
            coef += shortest(y - self.design.times(coef))
        return coef

    def solve_in_unit_columns(self, y: Vector) -> Vector:
        """The least-squares fit that is shortest once the columns have unit length, which loses the fewest digits."""
        left, values, right, scales = self._svd
        return (y @ left / values) @ right / scales

    def solve_transposed(self, correlations: Vector) -> Vector:
        """The shortest u with Xᵀu = correlations, for correlations in the row space of X."""
        if self.design.wide or not self.well_conditioned:
            left, values, right, scales = self._svd
            return left @ (right @ (correlations / scales) / values)
        design, factor = self.design, self._factor(0.0)[0]
        u = np.zeros(design.n)
        for _ in range(1 + REFINEMENTS):
            u += design.times(linalg.solve(factor, correlations - design.transposed_times(u)))
        return u

    def solve_row_gram(self, y: Vector) -> Vector:
        """(XXᵀ)⁻¹y, for X that is wide and well conditioned."""
        return linalg.solve(self._factor(0.0)[0], y)

    @property
    def well_conditioned(self) -> bool:
        return self._factor(0.0)[1] <= USABLE_CONDITION

    def _refined(self, inverse: Callable[[Vector], Vector], y: Vector, shift: float, refinements: int) -> Vector:
        """Solves the normal equations, given the inverse of the smaller Gram matrix + shift·I."""
        design = self.design
        if design.wide:  # β = Xᵀα
            alpha = inverse(y)
            coef = design.transposed_times(alpha)
            for _ in range(refinements):
                step = inverse(y - design.times(coef) - shift * alpha)
                alpha, coef = alpha + step, coef + design.transposed_times(step)
            return coef
        coef = inverse(design.transposed_times(y))
        for _ in range(refinements):
            coef += inverse(design.transposed_times(y - design.times(coef)) - shift * coef)
        return coef

    def _solve_by_eigenvalues(self, y: Vector, shift: float) -> Vector:
        values, vectors = self._eigen
        shifted = values + shift
        usable = shifted * USABLE_CONDITION > shifted[-1]
        inverses = np.divide(1.0, shifted, out=np.zeros(len(values)), where=usable)
        refinements = 0 if shifted[-1] < EXACT_CONDITION * shifted[0] else REFINEMENTS
        return self._refined(lambda right: vectors @ (inverses * (right @ vectors)), y, shift, refinements)

    @cached_property
    def _gram(self) -> Matrix:
        """The lower triangle of the smaller Gram matrix."""
        if self.design.wide:
            return filled_row_gram(self.design, self.basis)
        return self.design.column_gram.T

    @cached_property
    def _eigen(self) -> tuple[Vector, Matrix]:
        return scipy.linalg.eigh(self._gram, lower=True, driver="evd", check_finite=False)

    @cached_property
    def _svd(self) -> ScaledSVD:
        return scaled_svd(self.design.dense(), self.design.stored_norms if self.lengths is None else self.lengths)

    @cached_property
    def row_space(self) -> tuple[Matrix, Matrix]:
        """An orthonormal basis of the row space of X, and the square matrix with X·basis = left·square."""
        _, values, right, scales = self._svd
        # With its rows sorted by size and its columns pivoted, a QR factorisation keeps the digits of small rows.
        order = np.argsort(-scales, kind="stable")
        spanning = (right.T * scales[:, None])[order]
        basis, triangle, pivots = scipy.linalg.qr(spanning, mode="economic", pivoting=True)
        return basis[np.argsort(order)], values[:, None] * triangle.T[np.argsort(pivots)]

    def _factor(self, shift: float) -> tuple[Matrix, float]:
        """The Cholesky factor of the smaller Gram matrix + shift·I, and an estimate of its condition number."""
        if self._last_factor is None or self._last_factor[0] != shift:
            matrix = np.array(self._gram, order="F")
            diagonal = matrix.diagonal() + shift
            linalg.diagonal(matrix)[:] = diagonal
            factor, failed = scipy.linalg.lapack.dpotrf(matrix, lower=True, overwrite_a=True, clean=False)
            self._last_factor = shift, factor, np.inf if failed else _condition(factor, diagonal, shift)
        return self._last_factor[1:]


def _condition(factor: Matrix, diagonal: Vector, shift: float) -> float:
    """An estimate of the condition number of a shifted Gram matrix, or `EXACT_CONDITION` if it is surely below that.

    Cholesky is blind to the units of the columns, so this is for the matrix scaled to a unit diagonal.
    """
    # Its eigenvalues lie between shift/max(diagonal) and its size. LAPACK's estimate costs as much as the factor.
    if len(diagonal) * diagonal.max() <= EXACT_CONDITION * shift:
        return EXACT_CONDITION
    unit = factor / np.sqrt(diagonal)[:, None]
    reciprocal = scipy.linalg.lapack.dpocon(unit, len(unit) ** 0.5, uplo="L")[0]  # √size stands in for the 1-norm
    return 1 / reciprocal if reciprocal > 0 else np.inf


def filled_row_gram(design: "Design", basis: Matrix | None) -> Matrix:
    """The lower triangle of XXᵀ, with a typical eigenvalue in place of the zeros that it has along `basis`."""
    gram = design.row_gram
    if basis is None or not basis.shape[1]:
        return gram
    return scipy.linalg.blas.dsyrk(gram.trace() / len(gram), basis, beta=1.0, c=gram, lower=True)
