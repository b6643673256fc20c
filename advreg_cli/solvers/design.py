"""The data matrix, dense or sparse, and the products that the methods need of it."""

import weakref
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import scipy

from ..array_types import DataMatrix, Indices, Matrix, SparseMatrix, Vector
from ..input_checks import require_memory
from . import linalg

if TYPE_CHECKING:
    from .least_squares import LeastSquares

# Scaled pieces of X of this size stay in the processor's cache, and no second X is ever held.
PIECE_ENTRIES = 100_000
# Parts of a sparse matrix are faster as dense arrays if they are this full, or have this few entries.
DENSE_SHARE = 0.1
FEW_ENTRIES = 100_000
# A Gram matrix is held together with its factor and one working copy.
GRAM_COPIES = 3
# What is left of a column after a subtraction counts as rounding below this share of its length.
CANCELLED = 1e-13


class Design:
    """The matrix X − 1·offsetsᵀ, of shape (n, m).

    Centring would fill a sparse X. So X stays as it is, and what is to be subtracted is kept beside it as a product
    `left @ right` of low rank.

    Parameters
    ----------
    X : array or sparse matrix of shape (n, m)
        The values, which are never changed.
    offsets : array of shape (m,), optional
        A number to subtract from each column.
    """

    def __init__(self, X: DataMatrix, offsets: Vector | None = None) -> None:
        self.n, self.m = X.shape
        self.sparse = not isinstance(X, np.ndarray)
        self.X: SparseMatrix = X if self.sparse or offsets is None else X - offsets
        if self.sparse:
            self._left = np.ones((self.n, 1))
            self._right = np.zeros((1, self.m)) if offsets is None else offsets[None, :]

    @classmethod
    def _corrected(cls, X: DataMatrix, left: Matrix, right: Matrix) -> "Design":
        design = cls(X)
        design._left, design._right = left, right
        return design

    @property
    def wide(self) -> bool:
        return self.m > self.n

    @property
    def _fairly_full(self) -> bool:
        return self.X.nnz >= DENSE_SHARE * self.n * self.m

    def times(self, coef: Vector) -> Vector:
        """Xβ, for one β or for a matrix with one in each column."""
        product = self.X @ coef
        if self.sparse:
            product -= self._left @ (self._right @ coef)
        return product

    def transposed_times(self, u: Vector) -> Vector:
        """Xᵀu, for one u or for a matrix with one in each column."""
        product = self.X.T @ u
        if self.sparse:
            product -= self._right.T @ (self._left.T @ u)
        return product

    def rows(self, indices: Indices | slice) -> Matrix:
        """Some rows, as a dense array."""
        if not self.sparse:
            return self.X[indices]
        return self.X[indices].toarray() - self._left[indices] @ self._right

    def dense(self) -> Matrix:
        """The whole matrix, as a dense array."""
        if not self.sparse:
            return self.X
        require_memory(16 * self.n * self.m, f"a dense copy of {self.n:,} × {self.m:,} values")
        return self.X.toarray(order="C") - self._left @ self._right

    def columns(self, indices: Indices) -> "Design":
        """The design of some columns."""
        if not self.sparse:
            return Design(self.X.take(indices, axis=1))
        part = Design._corrected(self.X[:, indices], self._left, self._right[:, indices])
        if len(indices) < self.m and (part.n * part.m <= FEW_ENTRIES or part._fairly_full):
            return Design(part.dense())
        return part

    def beside(self, extra: Matrix) -> "Design":
        """The design with more columns after the last."""
        if not extra.shape[1]:
            return self
        if not self.sparse:
            return Design(np.concatenate((self.X, extra), axis=1))
        X = scipy.sparse.hstack([self.X, scipy.sparse.csc_array(extra)], format="csc")
        return Design._corrected(X, self._left, np.pad(self._right, ((0, 0), (0, extra.shape[1]))))

    def scaled_rows(self, scales: Vector) -> "Design":
        """The design with each row multiplied by its scale."""
        if not self.sparse:
            return Design(self.X * scales[:, None])
        X = (scipy.sparse.diags_array(scales) @ self.X).tocsc()
        return Design._corrected(X, self._left * scales[:, None], self._right)

    def minus(self, left: Matrix, right: Matrix) -> "Design":
        """The design less the product left @ right. A column of which only rounding is left becomes exactly zero."""
        if not self.sparse:
            X = self.X - left @ right
            X[:, Design(X).column_norms <= CANCELLED * self.column_norms] = 0.0
            return Design(X)
        left, right = np.hstack((self._left, left)), np.vstack((self._right, right))
        # These norms come from differences of squares, which have half the digits.
        kept = Design._corrected(self.X, left, right).column_norms > CANCELLED**0.5 * self.stored_norms
        return Design._corrected(self.X @ scipy.sparse.diags_array(kept * 1.0, format="csc"), left, right * kept)

    @cached_property
    def transposed(self) -> "Design":
        if not self.sparse:
            return Design(self.X.T)
        return Design._corrected(self.X.T, self._right.T, self._left.T)

    @cached_property
    def column_norms(self) -> Vector:
        """The ℓ2 norm of each column."""
        if not self.sparse:
            return np.sqrt(np.einsum("ij,ij->j", self.X, self.X))
        overlap = (self.X.T @ self._left + self.transposed_times(self._left)).T
        squares = self.stored_norms**2 - (overlap * self._right).sum(axis=0)
        return np.sqrt(np.maximum(squares, 0))

    @cached_property
    def stored_norms(self) -> Vector:
        """The norms of the columns as they are stored, which set the size of the rounding in a product."""
        return np.sqrt(self.X.power(2).sum(axis=0)) if self.sparse else self.column_norms

    @property
    def column_spread(self) -> float:
        """The length of the longest column over that of the shortest, not counting columns of zeros."""
        norms = self.column_norms
        return float(norms.max() / norms.min(initial=np.inf, where=norms > 0))

    def inner_products(self, other: "Design") -> Matrix:
        """Xᵀ·other, for a design with the same rows."""
        if not other.sparse:
            if self.sparse:
                return self.transposed_times(other.X)
            return scipy.linalg.blas.dgemm(1.0, other.X.T, self.X.T, trans_b=True).T
        if not self.sparse:
            return other.transposed_times(self.X).T
        products = (self.X.T @ other.X).toarray()
        products -= (self.X.T @ other._left) @ other._right
        products -= self._right.T @ other.transposed_times(self._left).T
        return products

    def lower_gram(self, weights: Vector | None = None) -> Matrix:
        """The lower triangle of Xᵀ·diag(weights)·X, with zeros above it."""
        require_gram_memory(self.m)
        if self.sparse and not self._fairly_full:
            scaled = self if weights is None else self.scaled_rows(np.sqrt(weights))
            gram = np.tril(scaled.inner_products(scaled))
            # Subtracting the correction leaves rounding, which must not make a square negative.
            linalg.diagonal(gram)[:] = np.abs(gram.diagonal())
            return gram
        if not self.sparse and weights is None:
            return linalg.lower_gram(self.X)
        by_rows = Design._corrected(self.X.tocsr(), self._left, self._right) if self.sparse else self
        scales = np.ones((self.n, 1)) if weights is None else np.sqrt(weights)[:, None]
        step = max(PIECE_ENTRIES // self.m, self.m)
        gram = linalg.lower_gram(by_rows.rows(slice(step)) * scales[:step])
        for start in range(step, self.n, step):
            piece = slice(start, start + step)
            gram += linalg.lower_gram(by_rows.rows(piece) * scales[piece])
        return gram

    @cached_property
    def column_gram(self) -> Matrix:
        """XᵀX."""
        return linalg.symmetric(self.lower_gram())

    @cached_property
    def row_gram(self) -> Matrix:
        """The lower triangle of XXᵀ."""
        return self.transposed.lower_gram()

    @cached_property
    def least_squares(self) -> "LeastSquares":
        """The factorisations that all least-squares fits of this matrix share."""
        from .least_squares import LeastSquares

        return LeastSquares(weakref.proxy(self))  # Without a cycle, X is freed as soon as its last user is.

    def ridge(self, y: Vector, penalty: float = 0.0) -> Vector:
        """Minimise ‖y − Xβ‖²/n + penalty·‖β‖₂², Eq. (34). At penalty 0 this is the minimiser of least norm."""
        return self.least_squares.solve(y, self.n * penalty)


def require_gram_memory(size: int) -> None:
    """Refuse at once a Gram matrix that cannot fit in memory."""
    require_memory(GRAM_COPIES * 8 * size**2, f"a Gram matrix of {size:,} × {size:,} values")
