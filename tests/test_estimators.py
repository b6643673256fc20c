"""Least squares, ridge and the lassos against independent solutions; attacks against their definition."""

from math import inf

import cvxpy as cp
import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
from problems import cvxpy_minimum, sample
from scipy.optimize import linprog
from sklearn.linear_model import Lasso, Ridge

from advreg_cli import FitError, adversarial_risk, lasso, worst_perturbation
from advreg_cli.attacks import norm
from advreg_cli.solvers import least_squares
from advreg_cli.solvers.design import Design
from advreg_cli.solvers.lasso import LassoSolver
from advreg_cli.solvers.ridge import RidgeSolver
from advreg_cli.solvers.sqrt_lasso import SqrtLassoSolver


@pytest.mark.parametrize(
    "kind", ["tall", "wide", "square", "repeated rows", "repeated columns", "centred", "nearly singular"]
)
def test_minimum_norm_matches_the_svd(kind):
    for seed in range(50):
        rng = np.random.default_rng(seed)
        n, m = {"tall": (30, 9), "square": (20, 20), "repeated columns": (30, 10)}.get(kind, (12, 25))
        X, y = rng.standard_normal((n, m)), rng.standard_normal(n)
        if kind == "repeated rows":
            X[1] = X[0]
        elif kind == "repeated columns":
            X[:, 1] = X[:, 0]
        elif kind == "centred":
            X -= X.mean(axis=0)
        elif kind == "nearly singular":
            X[1] = X[0] + 10.0 ** -(seed % 8) * X[1]
        expected = np.linalg.pinv(X, rcond=1e-12) @ y
        assert np.linalg.norm(Design(X).ridge(y) - expected) <= 1e-7 * np.linalg.norm(expected)


def test_another_svd_driver_answers_when_the_first_fails(monkeypatch):
    real = scipy.linalg.svd

    def flaky(*arguments, lapack_driver="gesdd", **options):
        if lapack_driver == "gesdd":
            raise scipy.linalg.LinAlgError("did not converge")
        return real(*arguments, lapack_driver=lapack_driver, **options)

    monkeypatch.setattr(scipy.linalg, "svd", flaky)
    np.testing.assert_allclose(Design(np.ones((3, 2))).ridge(np.ones(3)), [0.5, 0.5])


def beside_a_timestamp(n=300):
    """A column in microseconds, a full set of indicators and an intercept, and the least mean squared error."""
    rng = np.random.default_rng(0)
    stamp, groups = rng.uniform(0, 1.5e14, n), np.eye(3)[rng.integers(3, size=n)]
    y = groups @ [0, 5, 10] + stamp / 1e14 + 0.1 * rng.standard_normal(n)
    return np.c_[stamp, groups, np.ones(n)], y, np.linalg.lstsq(np.c_[stamp / 1e14, groups], y)[1][0] / n


@pytest.mark.parametrize("solver_class", [RidgeSolver, LassoSolver])
@pytest.mark.parametrize("container", [np.array, scipy.sparse.csc_array])
@pytest.mark.parametrize("stamps", [1, 2])
def test_least_squares_sees_small_columns_beside_a_huge_one(solver_class, container, stamps):
    X, y, least = beside_a_timestamp()
    X = X.repeat([stamps, 1, 1, 1, 1], axis=1)
    assert np.mean((y - X @ solver_class(Design(container(X)), y).fit(0).coef) ** 2) == pytest.approx(least, rel=1e-8)


@pytest.mark.parametrize("container", [np.array, scipy.sparse.csc_array])
def test_ridge_sees_small_columns_beside_a_huge_one(container):
    X, y, least = beside_a_timestamp()
    solver, fit = RidgeSolver(Design(container(X)), y), None
    for penalty in (1e-9, 1e-13):  # so small that ridge is least squares
        fit = solver.fit(penalty, fit)
        assert np.mean((y - X @ fit.coef) ** 2) == pytest.approx(least, rel=1e-8)


@pytest.mark.parametrize("solver_class", [RidgeSolver, LassoSolver])
def test_a_wrong_rank_is_not_certified(monkeypatch, solver_class):
    X, y = sample(40, 4)
    monkeypatch.setattr(least_squares, "RANK_CUT", 0.1)
    with pytest.raises(FitError, match="least squares could not be certified"):
        solver_class(Design(np.c_[X, X[:, 0], X[:, 1] + 0.01 * y]), y).fit(0)


@pytest.mark.parametrize("container", [np.array, scipy.sparse.csc_array])
@pytest.mark.parametrize("shape", [(60, 10), (15, 40)])
def test_ridge_with_weights_and_an_intercept_matches_scikit_learn(shape, container):
    X, y = sample(*shape)
    X, weights = X * np.logspace(0, 3, shape[1]) + 1, np.arange(1.0, len(y) + 1)
    solver, fit = RidgeSolver(Design(container(X)), y, np.ones((len(y), 1)), weights), None
    for penalty in (100, 1, 1e-4):
        fit = solver.fit(penalty, fit)
        expected = Ridge(alpha=weights.sum() * penalty, solver="svd").fit(X, y, sample_weight=weights)
        np.testing.assert_allclose(fit.coef, expected.coef_, rtol=1e-6, atol=1e-10)
        assert fit.fixed_coef == pytest.approx(expected.intercept_)


@pytest.mark.parametrize("solver_class", [LassoSolver, SqrtLassoSolver])
@pytest.mark.parametrize("shape", [(60, 10), (20, 20), (15, 300)])
def test_both_lassos_with_weights_and_fixed_columns_match_cvxpy(shape, solver_class):
    X, y = sample(*shape)
    fixed, weights = np.c_[np.ones(len(y)), np.arange(len(y))], np.arange(1.0, len(y) + 1)
    roots, solver = np.sqrt(weights / weights.sum()), solver_class(Design(X), y, fixed, weights)
    loss = cp.sum_squares if solver_class is LassoSolver else cp.norm
    assert solver.fit(0.99 * solver.zero_penalty).coef.any()
    assert not solver.fit(1.01 * solver.zero_penalty).coef.any()
    for penalty in np.array([0.02, 0.3, 0.8]) * solver.zero_penalty:  # On wide data the first interpolates.

        def objective(residual, coef, penalty=penalty):
            return loss(cp.multiply(roots, residual)) + penalty * cp.norm1(coef)

        fit = solver.fit(penalty)
        reached = objective(y - X @ fit.coef - fixed @ fit.fixed_coef, fit.coef).value
        assert fit.objective == pytest.approx(reached, rel=1e-10)
        assert fit.objective == pytest.approx(cvxpy_minimum(objective, X, y, fixed), rel=1e-6)


@pytest.mark.parametrize("shape", [(60, 10), (20, 20), (15, 400)])
def test_ridge_and_lasso_match_scikit_learn(shape):
    rng = np.random.default_rng(1)
    X, y = rng.standard_normal(shape), rng.standard_normal(shape[0])
    expected = Ridge(alpha=shape[0] * 0.3, fit_intercept=False).fit(X, y).coef_
    np.testing.assert_allclose(Design(X).ridge(y, 0.3), expected, atol=1e-12)
    penalties = [0.05, 10, 0.3]
    for penalty, fit in zip(penalties, lasso(X, y, penalty=penalties), strict=True):
        expected = Lasso(alpha=penalty / 2, fit_intercept=False, tol=1e-13, max_iter=10**6).fit(X, y).coef_
        np.testing.assert_allclose(fit.coef, expected, atol=1e-7)
        np.testing.assert_array_equal(fit.coef == 0, expected == 0)
        assert fit.gap <= 1e-8
        np.testing.assert_allclose(lasso(1e-8 * X, 1e8 * y, penalty=penalty).coef, 1e16 * fit.coef, rtol=1e-8)


def test_lasso_with_repeated_columns():
    rng = np.random.default_rng(2)
    X, y = np.tile(rng.standard_normal((30, 15)), 2), rng.standard_normal(30)
    assert lasso(X, y, penalty=0.01).objective == pytest.approx(lasso(X[:, :15], y, penalty=0.01).objective, rel=1e-7)


@pytest.mark.parametrize("shape", [(10, 60), (30, 8), (12, 13)])
@pytest.mark.parametrize("repeated", [False, True])
def test_min_l1_norm_matches_a_linear_program(shape, repeated):
    rng = np.random.default_rng(3)
    X, y = rng.standard_normal(shape), rng.standard_normal(shape[0])
    if repeated:
        X[1], X[:, 1] = X[0], 2 * X[:, 0]
    fitted = X @ np.linalg.pinv(X) @ y
    expected = linprog(np.ones(2 * shape[1]), A_eq=np.hstack([X, -X]), b_eq=fitted).fun
    fit = lasso(X, y, penalty=0)
    assert np.abs(fit.coef).sum() == pytest.approx(expected, rel=1e-7)
    np.testing.assert_allclose(X @ fit.coef, fitted, atol=1e-8)


@pytest.mark.parametrize("p", [1, 1.001, 1.5, 2, 7, inf])
@pytest.mark.parametrize("coef", [[1, -3, 2], [2, -2, 0], [0, 0, 0]])
def test_the_worst_perturbation_lies_in_the_ball_and_attains_the_risk(p, coef):
    rng = np.random.default_rng(4)
    X, y, coef = rng.standard_normal((20, 3)), rng.standard_normal(20), np.array(coef, dtype=float)
    shift = worst_perturbation(X, y, coef, p=p, delta=0.7, intercept=0.2)
    assert all(np.linalg.norm(row / 0.7, p) <= 1 + 1e-12 for row in shift)
    reached = np.mean((y - (X + shift) @ coef - 0.2) ** 2)
    assert reached == pytest.approx(adversarial_risk(X, y, coef, p=p, delta=0.7, intercept=0.2))
    move = cp.Variable(3)
    most = cp.Problem(cp.Maximize(coef @ move), [cp.norm(move, p) <= 0.7]).solve(solver="CLARABEL")
    assert abs(shift[0] @ coef) == pytest.approx(most, abs=1e-5)


def test_norm_does_not_overflow():
    assert norm(np.array([1e200, 1e200]), 1000) == pytest.approx(1e200 * 2 ** (1 / 1000))
