"""Coordinates γ in which XᵀX is diagonal, so that one factorisation serves every δ."""

import math

import numpy as np

from ...array_types import Matrix, Vector
from ...attacks import row_norms
from ..problem import Family

# Directions of XXᵀ below this share of the largest are rounding.
NEGLIGIBLE = 1e-13
# A step ties the directions that X leaves flatter than this share of the typical one to the last point.
FLAT = 1e-8


class Eigenbasis:
    """β = `to_coef`·γ and Xβ + b = `to_fitted`·γ, whose columns are orthogonal with squared lengths `values`.
    With an intercept, the last coordinate stands for b and is not `penalised`.
    """

    def __init__(self, family: Family) -> None:
        X, (n, m), self.q, self.sparse = family.X, family.X.shape, family.q, family.q == 1
        # ‖γ‖₂ = ‖column_sizes·β‖₂. For p = ∞ any sizes will do, and these keep small columns accurate.
        self.column_sizes = np.ones(m)
        if family.design.wide and self.q == 2:
            values, vectors = np.linalg.eigh(family.design.row_gram)
            kept = values > NEGLIGIBLE * values[-1]
            values, to_coef = values[kept], X.T @ (vectors[:, kept] / np.sqrt(values[kept]))
        else:
            gram = family.design.column_gram
            if self.sparse:
                self.column_sizes = np.sqrt(np.where(gram.diagonal(), gram.diagonal(), gram.diagonal().max()))
            values, vectors = np.linalg.eigh(gram / np.outer(self.column_sizes, self.column_sizes))
            values, to_coef = values.clip(0), vectors / self.column_sizes[:, None]
        self.typical = float(values.mean())
        self.values = np.append(values, [self.typical] * family.intercept)
        self.curvature = np.maximum(self.values, FLAT * self.typical)
        self.penalised = np.append(np.ones(len(values)), [0.0] * family.intercept)
        self.to_coef = np.hstack((to_coef, np.zeros((m, int(family.intercept)))))
        self.to_intercept = (1 - self.penalised) * math.sqrt(self.typical / n)
        self.to_fitted = X @ self.to_coef
        self.to_fitted[:, len(values) :] = self.to_intercept[-1]
        self.target = family.y @ self.to_fitted

    def coef_norms(self, points: Matrix) -> Vector:
        """‖β‖_q for each γ."""
        return row_norms(points * self.penalised if self.q == 2 else points @ self.to_coef.T, self.q)
