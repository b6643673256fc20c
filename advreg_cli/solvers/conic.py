"""The problem of problem.py through cvxpy and Clarabel: the last resort when our own methods fail."""

import math

import numpy as np

from .problem import Guess, Problem, Quality

# A multiplier within this share of its limit is taken to be at it.
TIGHT = 1e-4
SETTINGS = {"tol_gap_abs": 1e-14, "tol_gap_rel": 1e-12, "tol_feas": 1e-12}


def solve_with_cvxpy(problem: Problem) -> Guess | None:
    import cvxpy as cp

    # Clarabel calls wrong answers optimal on badly scaled data, so A and y are brought to a size near 1.
    A, m, loss = problem.design.dense(), problem.m, problem.loss
    n = len(A)
    x_unit, y_unit = np.linalg.norm(A[:, :m]) / math.sqrt(n * m), np.linalg.norm(problem.y) / math.sqrt(n)
    units = np.where(np.arange(A.shape[1]) < m, x_unit, 1 / math.sqrt(n))
    theta, losses, t = cp.Variable(A.shape[1]), cp.Variable(n), cp.Variable()
    residual, shifts = problem.y / y_unit - (A / units) @ theta, loss.radii / x_unit * t
    above, below = losses >= shifts + residual, losses >= shifts - residual
    if loss.q in (1, 2, math.inf):
        ball = [cp.norm(theta[:m], "inf" if math.isinf(loss.q) else int(loss.q)) <= t]
    else:  # Power cones take any q, where cp.norm would round it to a fraction.
        parts = cp.Variable(m)
        ball = [cp.PowCone3D(parts, t * np.ones(m), theta[:m], 1 / loss.q), cp.sum(parts) == t]
    objective = cp.sum_squares(losses) / 2 + loss.penalty / (x_unit * y_unit) * t
    program = cp.Problem(cp.Minimize(objective), [above, below, *ball])

    # `program.solve` would warn of an inaccurate answer, which is for the certificate to judge.
    matrices, chain, inverse = program.get_problem_data(cp.CLARABEL, solver_opts=SETTINGS)
    solution = chain.invert(chain.solve_via_data(program, matrices, solver_opts=SETTINGS), inverse)
    if theta.id not in solution.primal_vars:
        return None
    found = solution.primal_vars[theta.id] * (y_unit / units)
    dual = (solution.dual_vars[above.id] - solution.dual_vars[below.id]) * y_unit
    row_signs = np.sign(dual) * (np.abs(dual) > (1 - TIGHT) * y_unit * solution.primal_vars[losses.id])
    correlations = np.abs(dual @ A[:, :m])
    sizes = correlations if loss.q == 1 else np.abs(found[:m])
    column_signs = np.sign(found[:m]) * (sizes > (1 - TIGHT) * sizes.max())
    return Guess(found, problem.residual(found), dual, row_signs, column_signs, "cvxpy", Quality.CONVERGED)
