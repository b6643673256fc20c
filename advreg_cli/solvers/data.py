"""One training set, with its row weights and fixed columns put in the form that the methods need.

A row of weight s is multiplied by w = √(s / mean s). That makes the weighted mean a plain one, and gives the row an
attack radius of δ·w. The fixed columns Z have free coefficients, so removing from X and y their parts along Z only
renames those coefficients. An orthonormal basis Q of the span of Z then stands in for Z.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..array_types import Matrix, Vector
from .design import CANCELLED, Design
from .fit import Fit
from .least_squares import LeastSquares, scaled_svd

# What the fixed columns leave of the target counts as rounding below this share of it. The gap is then 1e-10.
EXACT_FIT = 1e-11


class Point(NamedTuple):
    """What a method proposes: the coefficients β, those of Q, and multipliers u for the rows."""

    coef: Vector
    free: Vector
    dual: Vector
    method: str


class Data:
    """X, y and Z with their rows scaled, both as they were given and with the parts along Z removed.

    Attributes
    ----------
    given_design, given_y, fixed
        X, y and Z. The certificates use only these.
    design, y, basis
        X and y without their parts along Z, and Q. The methods use only these.
    row_scales
        The w, whose mean square is 1.
    """

    def __init__(self, design: Design, y: Vector, fixed: Matrix | None = None, weights: Vector | None = None) -> None:
        self.n, self.m = design.n, design.m
        fixed = np.empty((self.n, 0)) if fixed is None else fixed
        if weights is None:
            self.row_scales = np.ones(self.n)
        else:
            relative = weights / weights.max()
            self.row_scales = scales = np.sqrt(relative / relative.mean())
            design, y, fixed = design.scaled_rows(scales), y * scales, fixed * scales[:, None]
        self.given_design, self.given_y, self.fixed = design, y, fixed
        self.mean_square = float(y @ y) / self.n
        self.design, self.y, self.basis = design, y, fixed
        self.fixed_columns_fit_exactly = False
        if fixed.shape[1]:
            self._remove_fixed_columns()

    def _remove_fixed_columns(self) -> None:
        design, y = self.given_design, self.given_y
        self.fixed_norms = np.linalg.norm(self.fixed, axis=0)
        self.basis, values, right, scales = scaled_svd(self.fixed, self.fixed_norms)
        self._fixed_to_basis = values[:, None] * right * scales
        self._basis_to_fixed = right.T / values / scales[:, None]
        self._y_along_basis = y @ self.basis
        self._X_along_basis = design.transposed_times(self.basis).T
        self.y = self.without_fixed(y - self.basis @ self._y_along_basis)  # twice, for a y that Z nearly explains
        if self.y @ self.y <= EXACT_FIT**2 * (y @ y):
            self.y, self.fixed_columns_fit_exactly = np.zeros(self.n), True
        centred = (np.abs(self._X_along_basis) <= CANCELLED * design.column_norms).all()
        if design.sparse or not centred:  # Dense columns that are centred need no copy.
            self.design = design.minus(self.basis, self._X_along_basis)

    def without_fixed(self, values: Vector) -> Vector:
        """The part of a vector that is orthogonal to the fixed columns."""
        return values - self.basis @ (values @ self.basis) if self.basis.shape[1] else values

    @cached_property
    def correlations(self) -> Vector:
        """Xᵀy."""
        return self.design.transposed_times(self.y)

    @cached_property
    def whole(self) -> Design:
        """All columns of X, followed by Q."""
        return self.design.beside(self.basis)

    @cached_property
    def whole_products(self) -> Vector:
        """Xᵀy, followed by Qᵀy = 0."""
        return np.concatenate((self.correlations, np.zeros(self.basis.shape[1])))

    @cached_property
    def least_squares(self) -> LeastSquares:
        if not self.basis.shape[1]:
            return self.design.least_squares
        return LeastSquares(self.design, self.basis, self.given_design.stored_norms)

    def point(self, coef: Vector, dual: Vector, method: str) -> Point:
        """The proposal whose fixed coefficients are those of least squares."""
        return Point(coef, np.zeros(self.basis.shape[1]), dual, method)

    @property
    def zero(self) -> Point:
        """The proposal β = 0."""
        return self.point(np.zeros(self.m), self.y, "closed form")

    def fixed_coef(self, point: Point) -> Vector:
        """The coefficients of Z."""
        if not self.fixed.shape[1]:
            return np.empty(0)
        return self._basis_to_fixed @ (point.free + self._y_along_basis - self._X_along_basis @ point.coef)

    def point_of(self, fit: Fit) -> Point:
        """An earlier fit of these data, as a warm start."""
        free = np.empty(0)
        if self.fixed.shape[1]:
            free = self._fixed_to_basis @ fit.fixed_coef - self._y_along_basis + self._X_along_basis @ fit.coef
        return Point(fit.coef, free, fit.dual / self.row_scales, fit.solver)
