"""What every solver returns."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ..array_types import SparseMatrix, Vector
from ..input_checks import is_sparse


@dataclass(frozen=True, eq=False)
class Fit:
    """A linear model, with the proof that it is optimal.

    Attributes
    ----------
    coef : array of shape (m,)
        The coefficients.
    intercept : float
        The intercept, which is 0 if none was fitted.
    objective : float
        The value that was minimised, recomputed from the data. It is NaN for ridge regression, a closed form.
    gap : float
        The relative duality gap: no model has an objective below `objective * (1 - gap)`.
    solver : str
        The method that found the fit.
    dual : array of shape (n,)
        The multipliers u, from which anyone can recompute the gap.
    fixed_coef : array of shape (k,)
        Inside the solvers, the coefficients of the k unpenalised columns.
    """

    coef: Vector
    intercept: float = 0.0
    objective: float = math.nan
    gap: float = math.nan
    solver: str = "closed form"
    dual: Vector = field(default_factory=lambda: np.empty(0), repr=False)
    fixed_coef: Vector = field(default_factory=lambda: np.empty(0), repr=False)

    def predict(self, X: ArrayLike | SparseMatrix) -> Vector:
        """The model's predictions.

        Parameters
        ----------
        X : array or sparse matrix of shape (n, m)
            The rows to predict.

        Returns
        -------
        array of shape (n,)
            X @ coef + intercept.

        Examples
        --------
        >>> Fit(np.array([2.0, 3.0]), intercept=1.0).predict([[1, 1]])
        array([6.])
        """
        rows: SparseMatrix = X if is_sparse(X) else np.asarray(X, dtype=float)
        return rows @ self.coef + self.intercept
