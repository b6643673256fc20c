"""Data as people have them, judged by certificates that the tests compute themselves."""

from math import inf, pi

import numpy as np
import pytest
from problems import EVERYDAY, adversarial_gap, everyday, lasso_gap, sample, sqrt_lasso_gap

from advreg_cli import lasso, train_adversarial
from advreg_cli.solvers.adversarial import AdversarialSolver
from advreg_cli.solvers.design import Design
from advreg_cli.solvers.lasso import LassoSolver
from advreg_cli.solvers.sqrt_lasso import SqrtLassoSolver

SHAPES = [(12, 3), (500, 16), (60, 50), (40, 260)]


def problems(kind, seed):
    """For each shape, data and falling shares of the strength that gives β̂ = 0."""
    rng = np.random.default_rng([seed, EVERYDAY.index(kind)])
    for n, m in SHAPES:
        yield *everyday(kind, n, m, rng), 10 ** -np.sort(rng.uniform(0, 4, 4))


def cold_and_warm(solver, strengths):
    warm = None
    for strength in strengths:
        warm = solver.fit(strength, warm)
        yield strength, warm
        yield strength, solver.fit(strength)


@pytest.mark.parametrize("p", [1, 2, pi, inf])
@pytest.mark.parametrize("kind", EVERYDAY)
def test_adversarial_training(kind, p):
    for X, y, shares in problems(kind, seed=int(min(p, 9))):
        ones = np.ones((len(y), 1))
        solver = AdversarialSolver(Design(X), y, p, ones)
        for delta, fit in cold_and_warm(solver, shares * solver.zero_radius):
            assert adversarial_gap(X, y, fit, p, delta, ones) <= (1.01e-8 if p in (2, inf) else 1.01e-6)


@pytest.mark.parametrize(("solver_class", "gap"), [(LassoSolver, lasso_gap), (SqrtLassoSolver, sqrt_lasso_gap)])
@pytest.mark.parametrize("kind", EVERYDAY)
def test_both_lassos(kind, solver_class, gap):
    for X, y, shares in problems(kind, seed=0):
        solver = solver_class(Design(X), y)
        for penalty, fit in cold_and_warm(solver, shares * solver.zero_penalty):
            assert gap(X, y, fit, penalty) <= 1.01e-8


@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (2, 1), (2, 30), (30, 1)])
@pytest.mark.parametrize("p", [1, 2, pi, inf])
def test_tiny_tables(shape, p):
    X, y = sample(*shape)
    X[:, 1:2] = 0
    solver = AdversarialSolver(Design(X), y, p)
    for delta in np.array([1e-4, 0.2, 0.999, 1, 2]) * solver.zero_radius:
        assert adversarial_gap(X, y, solver.fit(delta), p, delta) <= (1.01e-8 if p in (2, inf) else 1.01e-6)


def test_polynomial_columns_at_tiny_radii_end_at_least_squares():
    rng = np.random.default_rng(0)
    t = rng.random(300)
    X, y = t[:, None] ** np.arange(1, 9), np.sin(12 * t) + 0.02 * rng.standard_normal(300)
    least = np.mean((y - np.polynomial.Polynomial.fit(t, y, 8)(t)) ** 2)
    fits = train_adversarial(X / X.std(axis=0), y, p=inf, delta=np.logspace(-16, 0, 33), intercept=True)
    objectives = np.array([fit.objective for fit in fits])
    assert objectives[0] == pytest.approx(least, rel=1e-7)
    assert (np.diff(objectives) >= -2e-8 * objectives[1:]).all()


def test_the_lasso_on_raw_powers():
    rng = np.random.default_rng(0)
    t = rng.uniform(0, 100, 300)
    X, y = t[:, None] ** np.arange(1, 6), np.sin(t / 30) + 0.1 * rng.standard_normal(300)
    fit = lasso(X, y, penalty=0.1)
    # With its signs known, the lasso is a linear system, which QR solves in columns of unit length.
    support = fit.coef != 0
    lengths = np.linalg.norm(X[:, support], axis=0)
    orthogonal, triangle = np.linalg.qr(X[:, support] / lengths)
    shrinkage = np.linalg.solve(triangle.T, 300 * 0.05 * np.sign(fit.coef[support]) / lengths)
    np.testing.assert_allclose(fit.coef[support], np.linalg.solve(triangle, y @ orthogonal - shrinkage) / lengths, 1e-6)
    assert (np.abs((y - X @ fit.coef) @ X[:, ~support]) <= 300 * 0.05).all()
