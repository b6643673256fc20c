"""How the norm t = ‖β‖_q enters a joint Newton step."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import scipy

from ...array_types import Column, Matrix, Vector
from ..newton_system import weighted_gram
from ..norm_models import norm_model
from .eigenbasis import Eigenbasis
from .splitting import Guess


class Terms(NamedTuple):
    """Near the last point t = slope·γ, and the gradient of the objective without its residuals' kinks is
    Hγ − target − anchor − t·coupled + c·slope, where H = diag(curvature) + to_coefᵀ·diag(bends)·to_coef."""

    slope: Matrix
    curvature: Matrix
    anchor: Matrix | float = 0.0
    coupled: Matrix | float = 0.0
    bends: tuple[Matrix, Matrix] | None = None

    def hessian(self, index: int) -> Matrix:
        """The lower triangle of H for one δ."""
        if self.bends is None:
            return np.diag(self.curvature[index]).T
        to_coef, bends = self.bends
        matrix = weighted_gram(to_coef, bends[index])
        matrix.ravel(order="F")[:: len(matrix) + 1] += self.curvature[index]
        return matrix

    def roots(self) -> Iterable[Matrix]:
        """For each δ an R with RRᵀ = H⁻¹, or its diagonal if it has no more."""
        if self.bends is None:
            return self.curvature**-0.5
        lapack = scipy.linalg.lapack
        factors = (lapack.dpotrf(self.hessian(index), 1, 1, 1)[0] for index in range(len(self.slope)))
        return (lapack.dtrtri(factor, lower=1, overwrite_c=1)[0].T for factor in factors)


class Penalty:
    def __init__(self, basis: Eigenbasis, guess: Guess) -> None:
        self.basis = basis

    def expand(self, points: Matrix, column_slopes: Matrix, budget: Matrix) -> Terms:
        raise NotImplementedError

    def coefs(self, points: Matrix, column_signs: Matrix) -> Matrix:
        """β, rid of what rounding left where it should be zero or tied."""
        return points @ self.basis.to_coef.T

    def freedom(self, column_signs: Matrix, ridge: Vector) -> Vector:
        """The fit's degrees of freedom, roughly. The `ridge` shrinks it as much as the penalty does."""
        basis = self.basis
        return (basis.values / (basis.values + ridge[:, None] * basis.penalised)).sum(axis=1)

    def mend(self, points: Matrix, budget: Matrix) -> Column | int:
        """Corrects the penalty's own guesses after a step, and counts the changes."""
        return 0

    def keep(self, chosen: Column) -> None:
        pass

    def _tie_flat_directions(self, points: Matrix) -> tuple[Matrix, Matrix]:
        """The curvature and the anchor."""
        basis = self.basis
        return np.broadcast_to(basis.curvature, points.shape), (basis.curvature - basis.values) * points


class _Sparse(Penalty):
    """q = 1: the coefficients are kinks like the residuals."""

    def expand(self, points: Matrix, column_slopes: Matrix, budget: Matrix) -> Terms:
        return Terms(column_slopes @ self.basis.to_coef, *self._tie_flat_directions(points))

    def coefs(self, points: Matrix, column_signs: Matrix) -> Matrix:
        return np.where(column_signs, super().coefs(points, column_signs), 0.0)

    def freedom(self, column_signs: Matrix, ridge: Vector) -> Vector:
        return np.count_nonzero(column_signs, axis=1) + 1.0


class _Round(Penalty):
    """q = 2: a ridge, which is diagonal in the eigenbasis."""

    def expand(self, points: Matrix, column_slopes: Matrix, budget: Matrix) -> Terms:
        basis, size = self.basis, self.basis.coef_norms(points)[:, None]
        slope, ridge = points * basis.penalised / size, np.abs(budget) / size
        return Terms(slope, basis.values + ridge * basis.penalised, coupled=ridge * slope)


class _Bent(Penalty):
    """Other q, which need a Cholesky factor for each δ."""

    def __init__(self, basis: Eigenbasis, guess: Guess) -> None:
        super().__init__(basis, guess)
        self.model = norm_model(basis.q, np.sign(guess.column_slopes, dtype=float))

    def expand(self, points: Matrix, column_slopes: Matrix, budget: Matrix) -> Terms:
        basis, coefs = self.basis, points @ self.basis.to_coef.T
        size = self.model.size(coefs)
        self.expansion = _, slope, _, bends, coupling = self.model.expand(coefs, size)
        self.ridge = ridge = np.abs(budget / size[:, None])
        slope = slope @ basis.to_coef
        return Terms(
            slope, *self._tie_flat_directions(points), ridge * coupling * slope, (basis.to_coef, ridge * bends)
        )

    def coefs(self, points: Matrix, column_signs: Matrix) -> Matrix:
        return self.model.snap(super().coefs(points, column_signs))

    def freedom(self, column_signs: Matrix, ridge: Vector) -> Vector:
        return np.minimum(super().freedom(column_signs, ridge), self.model.freedom())

    def mend(self, points: Matrix, budget: Matrix) -> Column:
        (_, slope, _, bends, coupling), coefs = self.expansion, points @ self.basis.to_coef.T
        bending = bends * coefs - coupling * np.vecdot(slope, coefs)[:, None] * slope
        return self.model.mend(coefs, budget * slope + self.ridge * bending, budget)

    def keep(self, chosen: Column) -> None:
        self.model.keep(chosen)


def penalty(basis: Eigenbasis, guess: Guess) -> Penalty:
    return (_Sparse if basis.q == 1 else _Round if basis.q == 2 else _Bent)(basis, guess)
