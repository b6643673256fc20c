"""A data matrix with the factorisations that all of its fits share."""

import warnings
from functools import cached_property

import numpy as np
import scipy

from ..array_types import Column, Matrix, Vector

# Bounds on the reciprocal condition of the Gram matrix, which is that of X squared.
EXACT_ABOVE = 1e-4
SINGULAR_BELOW = 1e-11


class Design:
    """X, shape (n, m). No m × m matrix is formed when m > n."""

    def __init__(self, X: Matrix, offsets: Vector | None = None) -> None:
        if not isinstance(X, np.ndarray):
            X = X.toarray()
        self.X = X if offsets is None else X - offsets
        self.n, self.m = X.shape
        self.wide = self.m > self.n
        self._factored: tuple[float, Matrix, float] | None = None

    def times(self, coef: Vector) -> Vector:
        return self.X @ coef

    def transposed_times(self, u: Vector) -> Vector:
        return self.X.T @ u

    @cached_property
    def row_gram(self) -> Matrix:
        """The lower triangle of XXᵀ."""
        return scipy.linalg.blas.dsyrk(1.0, self.X.T, trans=1, lower=1)

    @cached_property
    def column_gram(self) -> Matrix:
        """XᵀX."""
        return self.X.T @ self.X

    def gram_of(self, columns: Column) -> Matrix:
        """XᵀX on these columns alone."""
        if not self.wide:
            return self.column_gram[columns][:, columns]
        part = self.X[:, columns]
        return part.T @ part

    @cached_property
    def svd(self) -> tuple[Matrix, Vector, Matrix]:
        """The thin SVD, cut at the numerical rank."""
        # LAPACK is several times faster on a tall matrix, and Xᵀ is already in its column order.
        tall = self.X.T if self.wide else self.X
        try:
            left, values, right = scipy.linalg.svd(tall, full_matrices=False, check_finite=False)
        except scipy.linalg.LinAlgError:
            warnings.warn("LAPACK's gesdd did not converge, so gesvd was used", stacklevel=1)
            left, values, right = scipy.linalg.svd(tall, full_matrices=False, lapack_driver="gesvd")
        rank = np.count_nonzero(values > values[0] * max(self.n, self.m) * np.finfo(float).eps)
        left, values, right = left[:, :rank], values[:rank], right[:rank]
        return (right.T, values, left.T) if self.wide else (left, values, right)

    def ridge(self, y: Vector, penalty: float = 0.0) -> Vector:
        """Minimise ‖y − Xβ‖²/n + penalty·‖β‖₂², Eq. (34); at 0, the minimiser of least norm."""
        shift = self.n * penalty
        factor, reciprocal_condition = self._factor(shift)
        if reciprocal_condition < SINGULAR_BELOW:
            left, values, right = self.svd
            coef = (values / (values**2 + shift) * (y @ left)) @ right
            # One refinement restores what columns of very different sizes cost.
            return coef if shift else coef + ((y - self.X @ coef) @ left / values) @ right
        # Refinement against X itself wins back the digits that squaring it lost.
        refinements = 0 if reciprocal_condition > EXACT_ABOVE else 2
        if self.wide:
            weights = scipy.linalg.lapack.dpotrs(factor, y, lower=1)[0]
            coef = weights @ self.X
            for _ in range(refinements):
                step = scipy.linalg.lapack.dpotrs(factor, y - self.X @ coef - shift * weights, lower=1)[0]
                weights, coef = weights + step, coef + step @ self.X
            return coef
        coef = scipy.linalg.lapack.dpotrs(factor, y @ self.X, lower=1)[0]
        for _ in range(refinements):
            coef += scipy.linalg.lapack.dpotrs(factor, (y - self.X @ coef) @ self.X - shift * coef, lower=1)[0]
        return coef

    def solve_row_gram(self, y: Vector) -> Vector:
        """(XXᵀ)⁻¹y, for wide, well-conditioned X."""
        return scipy.linalg.lapack.dpotrs(self._factor(0.0)[0], y, lower=1)[0]

    @property
    def well_conditioned(self) -> bool:
        return self._factor(0.0)[1] >= SINGULAR_BELOW

    @property
    def rank(self) -> int:
        return min(self.n, self.m) if self.well_conditioned else len(self.svd[1])

    def _factor(self, shift: float) -> tuple[Matrix, float]:
        """The Cholesky factor of the smaller Gram matrix + shift·I, and its reciprocal condition."""
        if self._factored is None or self._factored[0] != shift:
            matrix = np.array(self.row_gram if self.wide else self.column_gram.T, order="F")
            diagonal = matrix.diagonal() + shift
            np.fill_diagonal(matrix, diagonal)
            factor, failed = scipy.linalg.lapack.dpotrf(matrix, lower=1, overwrite_a=1, clean=0)
            # Cholesky is blind to the units of rows and columns, so the estimate must be too.
            # √size stands in for the 1-norm of the matrix with a unit diagonal.
            estimate = 0.0
            if not failed:
                unit = factor / np.sqrt(diagonal)[:, None]
                estimate = scipy.linalg.lapack.dpocon(unit, len(unit) ** 0.5, uplo="L")[0]
            self._factored = shift, factor, estimate
        return self._factored[1:]
