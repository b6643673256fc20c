"""A cheap first guess for p = ∞, from a few reweighted ridge fits.

A ridge fit with weight Eⱼ on column j has βⱼ = Eⱼ·(Xᵀu)ⱼ. At the optimum |Xᵀu|ⱼ equals the budget on
the support, so each weight is multiplied by a power of their ratio; the rows are treated alike.
"""

import numpy as np
import scipy

from ..array_types import Matrix, Vector
from .newton_system import cholesky, weighted_gram
from .problem import Candidate, Problem

FITS = 5
# A power of 1 would never raise the objective; a larger one tells the support sooner.
POWER = 1.6
# Columns whose weight falls below this share of the largest are dropped.
NEGLIGIBLE = 0.005


def reweighted_guess(problem: Problem) -> tuple[Candidate, Vector] | None:
    """A point and its likely signs. None if nearly all residuals vanish: such a guess is seldom of use."""
    X, y, delta = problem.X, problem.y, problem.delta
    n, m = X.shape
    weights, row_weights = np.full(m, 2 / (n * m * delta**2)), np.ones(n)
    columns, part = np.arange(m), X
    for step in range(FITS):
        try:
            coef, dual = _weighted_ridge(part, y, weights, row_weights)
        except np.linalg.LinAlgError:
            return None
        sizes, pulls = np.abs(coef), np.abs(dual)
        losses = pulls * row_weights + (reach := delta * float(sizes.sum()))
        budget = delta * float(losses.sum())
        if not reach > 0 or not budget < np.inf:
            return None
        if step < FITS - 1:
            power = POWER if step else 1
            row_weights = np.minimum(row_weights * (pulls / losses) ** power + 1e-6, 1)
            weights = weights * (sizes / (weights * budget)) ** power
            kept = weights >= NEGLIGIBLE * weights.max()
            columns, weights, part = columns[kept], weights[kept], part[:, kept]
    if np.count_nonzero(pulls <= reach) > 0.9 * n:
        return None
    spread, correlations = np.zeros(m), dual @ X
    spread[columns] = coef
    chosen = np.abs(correlations) / budget + np.abs(spread) / sizes.max() > 1
    signs = np.concatenate((np.sign(dual) * (pulls > reach), np.sign(correlations) * chosen))
    return Candidate(spread, 0.0, dual, "reweighted"), signs


def _weighted_ridge(X: Matrix, y: Vector, weights: Vector, row_weights: Vector) -> tuple[Vector, Vector]:
    """The β that minimises Σ rᵢ²/row_weightᵢ + Σ βⱼ²/weightⱼ, and u = r/row_weights."""
    solve = scipy.linalg.lapack.dpotrs
    if len(weights) < len(y):
        coef = solve(cholesky(weighted_gram(X, 1 / row_weights), 1 / weights), (y / row_weights) @ X, 1)[0]
        return coef, (y - X @ coef) / row_weights
    dual = solve(cholesky(weighted_gram(X.T, weights), row_weights), y, 1)[0]
    return weights * (dual @ X), dual
