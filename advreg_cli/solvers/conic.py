"""Adversarial training through cvxpy and Clarabel: the fallback when our own methods fail."""

import math
import warnings
from collections.abc import Iterator

import numpy as np

from .problem import Candidate, Problem


def solve_with_cvxpy(problem: Problem) -> Iterator[Candidate]:
    import cvxpy as cp

    # Clarabel calls wrong answers optimal on badly scaled data.
    n, m = problem.X.shape
    x_unit, y_unit = float(np.linalg.norm(problem.X)) / math.sqrt(n * m), float(np.linalg.norm(problem.y))
    y_unit /= math.sqrt(n)
    coef, losses, t = cp.Variable(m), cp.Variable(n), cp.Variable()
    intercept = cp.Variable() if problem.intercept else cp.Constant(0.0)
    residual = problem.y / y_unit - (problem.X / x_unit) @ coef - intercept
    reach = problem.delta / x_unit * t
    above, below = losses >= reach + residual, losses >= reach - residual
    if problem.q in (1, 2, math.inf):
        ball = [cp.norm(coef, "inf" if math.isinf(problem.q) else int(problem.q)) <= t]
    else:  # power cones take any q; cp.norm would round it to a fraction
        parts = cp.Variable(m)
        ball = [cp.PowCone3D(parts, t * np.ones(m), coef, 1 / problem.q), cp.sum(parts) == t]
    program = cp.Problem(cp.Minimize(cp.sum_squares(losses)), [above, below, *ball])
    with warnings.catch_warnings(action="ignore"):  # the certificate judges accuracy
        try:
            program.solve(solver=cp.CLARABEL, tol_gap_abs=1e-14, tol_gap_rel=1e-12, tol_feas=1e-12)
        except cp.SolverError:
            return
    if coef.value is None or above.dual_value is None:
        return
    weights, dual = np.asarray(coef.value, dtype=float) * (y_unit / x_unit), above.dual_value - below.dual_value
    if problem.q == 1:  # only the columns whose constraint is tight can be in the support
        correlations = np.abs(dual @ problem.X)
        weights = weights * (correlations > (1 - 1e-4) * correlations.max())
    yield Candidate(weights, float(np.asarray(intercept.value)) * y_unit, dual, "cvxpy")
