"""Adversarial training against cvxpy, its invariances, and its behaviour when it cannot succeed."""

import itertools
from math import inf, pi

import cvxpy as cp
import numpy as np
import pytest
from problems import AWKWARD, awkward, bound_from, cvxpy_objective, mixed_table, sample, zero_radius

from advreg_cli import FitError, InputError, adversarial_risk, train_adversarial
from advreg_cli.attacks import norm
from advreg_cli.solvers import active_set, adversarial, interior_point
from advreg_cli.solvers.adversarial import Trainer
from advreg_cli.solvers.design import Design
from advreg_cli.solvers.interpolation import interpolation_radius
from advreg_cli.solvers.problem import Family


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("p", [1, 1.5, 2, 3, inf])
@pytest.mark.parametrize("shape", [(150, 6), (24, 24), (12, 90)])
def test_objective_matches_cvxpy(shape, p, intercept):
    X, y = sample(*shape)
    X, y = X + 0.3 * intercept, y + 2 * intercept
    for share in (0.02, 0.4):
        delta = share * zero_radius(X, y, p)
        reference = cvxpy_objective(X, y, p, delta, intercept)
        fit = train_adversarial(X, y, p=p, delta=delta, intercept=intercept)
        assert fit.objective == pytest.approx(reference, rel=3e-6)
        recomputed = adversarial_risk(X, y, fit.coef, p=p, delta=delta, intercept=fit.intercept)
        assert fit.objective == pytest.approx(recomputed, rel=1e-12)
        tolerance = 1e-8 if p in (2, inf) else 1e-6
        assert fit.gap <= tolerance
        assert 1 - bound_from(X, y, fit.dual, p, delta) / recomputed <= tolerance + 1e-12
        assert not intercept or abs(fit.dual.sum()) < 1e-12 * np.abs(fit.dual).sum()
        assert fit.solver != "cvxpy"


@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_data_stays_certified(kind):
    rng = np.random.default_rng(len(kind))
    for (n, m), p in itertools.product([(2, 1), (2, 30), (30, 1), (200, 12), (30, 30), (20, 120)], (2, inf, 1, pi)):
        X, y = awkward(kind, n, m, rng)
        intercept = bool(rng.integers(2))
        limit = Trainer(Design(X), y, p, intercept).zero_radius
        for delta in (0, 1e-2 if kind == "uneven columns" else 1e-7, 0.2 * limit, 0.999 * limit, limit, 2 * limit):
            fit = train_adversarial(X, y, p=p, delta=delta, intercept=intercept)
            assert fit.gap <= (1e-8 if p in (2, inf) else 1e-6)


@pytest.mark.parametrize("p", [1, 1.001, 1.5, 2, pi, 1000, inf])
def test_the_bound_never_exceeds_any_objective(p):
    rng = np.random.default_rng(0)
    for _ in range(10):
        X, y = sample(rng.integers(2, 15), rng.integers(1, 15), rng.integers(1000))
        delta = 10 ** rng.uniform(-2, 0.5)
        best = train_adversarial(X, y, p=p, delta=delta)
        problem = Family(Design(X), y, p, False)
        for size in (0, 1e-3, 1):
            bound = problem.lower_bound(best.dual + size * rng.standard_normal(len(y)), delta)
            other = best.coef + size * rng.standard_normal(X.shape[1])
            assert bound <= min(best.objective, adversarial_risk(X, y, other, p=p, delta=delta)) * (1 + 1e-12)


@pytest.mark.parametrize("p", [1, 2, inf])
@pytest.mark.parametrize("n", [30, 3000])
def test_the_bound_of_several_radii_is_that_found_by_bisection(n, p):
    X, y = sample(n, 4)
    u = y + np.random.default_rng(0).standard_normal((5, n))
    # From a level that raises no entry of |u| to one that raises all.
    deltas = np.array([zero_radius(X, row, p) for row in u]) * [2, 1 - 1e-6, 0.999, 0.9, 0.01]
    family = Family(Design(X), y, p, False)
    expected = [bound_from(X, y, row, p, delta) for row, delta in zip(u, deltas, strict=True)]
    np.testing.assert_allclose(family.lower_bound(u, deltas), expected, rtol=1e-12)
    np.testing.assert_allclose(list(map(family.lower_bound, u, deltas)), expected, rtol=1e-12)


@pytest.mark.parametrize("noise", [1, 0.01])
@pytest.mark.parametrize("p", [1, 1.5, 2, 4, inf])
def test_tall_tables_need_no_interior_point(monkeypatch, p, noise):
    monkeypatch.delattr(adversarial, "solve_from_scratch")
    for seed in range(4):
        X, y = mixed_table(1500, 4, seed, noise)
        for share in np.logspace(-3, -0.1, 12):
            delta = share * Trainer(Design(X), y, p, True).zero_radius
            fit = train_adversarial(X, y, p=p, delta=delta, intercept=True)
            assert 1 - bound_from(X, y, fit.dual, p, delta) / fit.objective <= (1.01e-8 if p in (2, inf) else 1.01e-6)


@pytest.mark.parametrize("p", [2, inf])
@pytest.mark.parametrize("shape", [(300, 8), (20, 80)])
def test_units_and_row_order_change_nothing(shape, p):
    X, y = sample(*shape)
    delta = 0.3 * zero_radius(X, y, p)
    coef = train_adversarial(X, y, p=p, delta=delta).coef
    for c in (1e-8, 1e-3, 1e8):
        np.testing.assert_allclose(train_adversarial(X, c * y, p=p, delta=delta).coef / c, coef, atol=1e-5)
        np.testing.assert_allclose(train_adversarial(c * X, y, p=p, delta=c * delta).coef * c, coef, atol=1e-5)
    np.testing.assert_allclose(train_adversarial(X[::-1], y[::-1], p=p, delta=delta).coef, coef, atol=1e-5)


@pytest.mark.parametrize("p", [1, 2, 3, inf])
@pytest.mark.parametrize("intercept", [False, True])
def test_both_thresholds_hold_on_both_sides(p, intercept):
    X, y = sample(15, 50)
    trainer = Trainer(Design(X), y, p, intercept)
    assert trainer.zero_radius == pytest.approx(zero_radius(X, y - intercept * y.mean(), p))
    assert trainer.fit(0.98 * trainer.zero_radius).coef.any()
    assert not trainer.fit(1.02 * trainer.zero_radius).coef.any()
    radius = interpolation_radius(trainer)
    below, above = (np.abs(y - trainer.fit(c * radius).predict(X)).max() for c in (0.95, 1.05))
    assert below < 1e-4 < above


@pytest.mark.parametrize("shape", [(400, 30), (40, 40), (30, 400)])
def test_zeros_are_exact(shape):
    X, y = sample(*shape)
    fit = train_adversarial(X, y, p=inf, delta=0.4 * zero_radius(X, y, inf))
    correlations = np.abs(fit.dual @ X)
    assert 0 < np.count_nonzero(fit.coef) < shape[1]
    np.testing.assert_array_equal(fit.coef != 0, correlations > (1 - 1e-7) * correlations.max())


@pytest.mark.parametrize("p", [1.5, 2, inf])
@pytest.mark.parametrize("shape", [(600, 10), (30, 70)])
def test_a_list_of_radii_gives_the_separate_fits(shape, p):
    X, y = sample(*shape)
    radii = np.array([0.3, 0, 0.01, 1.5, 0.25, 0.3, 0.012]) * zero_radius(X, y, p)
    for delta, fit in zip(radii, train_adversarial(X, y, p=p, delta=radii, intercept=True), strict=True):
        alone = train_adversarial(X, y, p=p, delta=delta, intercept=True)
        assert fit.objective == pytest.approx(alone.objective, rel=2e-6, abs=1e-20)


@pytest.mark.parametrize("p", [1, pi, inf])
def test_cvxpy_answers_when_our_methods_are_cut_short(monkeypatch, p):
    X, y = sample(30, 12)
    expected = train_adversarial(1e-6 * X, 1e6 * y, p=p, delta=2e-7, intercept=True)
    monkeypatch.setattr(interior_point, "MAX_STEPS", 1)
    monkeypatch.setattr(active_set, "MAX_SOLVES", 0)
    fit = train_adversarial(1e-6 * X, 1e6 * y, p=p, delta=2e-7, intercept=True)
    assert fit.solver == "cvxpy"
    assert fit.objective == pytest.approx(expected.objective, rel=2e-6)
    assert p != inf or np.array_equal(fit.coef == 0, expected.coef == 0)


def test_a_solver_cut_short_is_a_named_failure(monkeypatch):
    monkeypatch.setattr(interior_point, "MAX_STEPS", 2)
    monkeypatch.setattr(active_set, "MAX_SOLVES", 0)
    monkeypatch.setattr(cp.Problem, "solve", lambda *_, **__: inf)  # as for the status "infeasible"
    with pytest.raises(FitError, match="could not be certified"):
        train_adversarial(*sample(30, 60), p=inf, delta=0.05)


def test_a_wrong_answer_is_not_believed(monkeypatch):
    X, y = sample(30, 10)
    wrong = adversarial.Candidate(np.zeros(10), 0.0, y, "liar")
    monkeypatch.setattr(Trainer, "_candidates", lambda *_: iter([wrong]))
    with pytest.raises(FitError, match="gap"):
        train_adversarial(X, y, p=2, delta=0.05)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [[1, np.nan], [2, 3]]}, r"X\[0, 1\] is nan"),
        ({"y": [1, inf]}, r"y\[1\] is inf"),
        ({"y": [1, 2, 3]}, "2 rows but y has 3"),
        ({"X": [1, 2]}, "2-D"),
        ({"X": [["a", "b"], ["c", "d"]]}, "real numbers"),
        ({"X": 1e-170 * np.eye(2)}, "X is too small"),
        ({"y": [0, -1e-170]}, "y is too small"),
        ({"delta": -1}, "delta must be"),
        ({"delta": [0.1, np.nan]}, "delta must be"),
        ({"p": 0.5}, "p must be"),
    ],
)
def test_bad_arguments(change, message):
    with pytest.raises(InputError, match=message):
        train_adversarial(**({"X": np.eye(2), "y": [1, 2], "p": 2, "delta": 0.1} | change))


def test_norm_does_not_overflow():
    assert norm(np.array([1e200, 1e200]), 1000) == pytest.approx(1e200 * 2 ** (1 / 1000))
