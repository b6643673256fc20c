"""The linear algebra of an interior-point step, on the smaller side of X.

Vectors hold the n rows first and the m columns after them. Given weights E > 0 and offsets f,
each system finds the change dg of the multipliers g = (u, Xᵀu) for which the change
dv = f + E·dg of the values v = (r, β) keeps r + Xβ + b = y.
"""

import numpy as np
import scipy

from ..array_types import Matrix, Vector

# Scaled pieces of X this large stay in the processor's cache, and no second X is ever held.
PIECE_ENTRIES = 100_000
# A free intercept acts as a column of ones with a weight far above the rows' weights, which are near 1.
INTERCEPT_WEIGHT = 1e5


def weighted_gram(tall: Matrix, weights: Vector, origin: Vector | None = None) -> Matrix:
    """The lower triangle of Σ weightᵢ (rowᵢ − origin)(rowᵢ − origin)ᵀ."""
    length, width = tall.shape
    step = max(PIECE_ENTRIES // width, 256)
    roots = np.sqrt(weights)[:, None]
    gram = None
    for start in range(0, length, step):
        rows = tall[start : start + step]
        piece = (rows if origin is None else rows - origin) * roots[start : start + step]
        matrix, transposed = (piece, 1) if piece.flags.f_contiguous else (piece.T, 0)
        gram = scipy.linalg.blas.dsyrk(1.0, matrix, 0.0 if gram is None else 1.0, gram, transposed, 1, 1)
    assert gram is not None
    return gram


def cholesky(gram: Matrix, added: Vector) -> Matrix:
    """Factor gram + diag(added). Near the optimum of a degenerate problem that is singular up to
    rounding: the diagonal then grows a little, and later steps correct the error."""
    diagonal = gram.ravel(order="K")[:: len(gram) + 1]
    diagonal += added
    for growth in (1e-15, 1e-14, 1e-12, 1e-10, 1e-8):
        factor, failed = scipy.linalg.lapack.dpotrf(gram, 1, 0)
        if not failed:
            return factor
        diagonal *= 1 + growth
    raise np.linalg.LinAlgError("the Newton system is singular")


class RowSystem:
    """Factors the n × n matrix diag(E_rows) + X·diag(E_columns)·Xᵀ."""

    def __init__(self, X: Matrix, weights: Vector, intercept: bool) -> None:
        self.X, self.n, self.intercept = X, len(X), intercept
        self.column_weights = weights[self.n :]
        gram = weighted_gram(X.T, self.column_weights)
        if intercept:
            gram += INTERCEPT_WEIGHT
        self.factor = cholesky(gram, weights[: self.n])

    def solve(self, offsets: Matrix, primal_error: Vector, dual_error: Vector, dual_sum: float) -> Matrix:
        """dg for each row of `offsets`, which it overwrites. The first also cancels the errors
        y − r − Xβ − b, Xᵀu − g and Σu."""
        n = self.n
        offsets[0, n:] += self.column_weights * dual_error
        right = offsets[:, n:] @ self.X.T
        right += offsets[:, :n]
        right[0] -= primal_error - INTERCEPT_WEIGHT * dual_sum if self.intercept else primal_error
        du = -scipy.linalg.lapack.dpotrs(self.factor, right.T, 1, 1)[0].T
        offsets[:, :n] = du
        offsets[:, n:] = du @ self.X
        offsets[0, n:] += dual_error
        return offsets


class ColumnSystem:
    """Factors the m × m matrix Xᵀ·diag(1/E_rows)·X + diag(1/E_columns)."""

    def __init__(self, X: Matrix, weights: Vector, intercept: bool) -> None:
        self.X, self.n = X, len(X)
        self.inverse = 1 / weights
        rows = self.inverse[: self.n]
        # Eliminating the intercept centres X at its weighted mean.
        self.shares = rows / rows.sum() if intercept else None
        self.origin = None if self.shares is None else self.shares @ X
        self.factor = cholesky(weighted_gram(X, rows, self.origin), self.inverse[self.n :])

    def solve(self, offsets: Matrix, primal_error: Vector, dual_error: Vector, dual_sum: float) -> Matrix:
        """As `RowSystem.solve`."""
        n = self.n
        offsets[0, :n] -= primal_error
        if self.shares is not None:
            offsets[:, :n] -= (offsets[:, :n] @ self.shares)[:, None]
        offsets *= self.inverse
        if self.shares is not None:
            offsets[0, :n] += dual_sum * self.shares
        right = offsets[:, n:] - offsets[:, :n] @ self.X
        right[0] += dual_error
        dcoef = scipy.linalg.lapack.dpotrs(self.factor, right.T, 1, 1)[0].T
        dresidual = -dcoef @ self.X.T
        if self.origin is not None:
            dresidual += (dcoef @ self.origin)[:, None]
        return np.concatenate((dresidual, dcoef), axis=1) * self.inverse - offsets
