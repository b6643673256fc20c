"""Many radii solved at once, against cvxpy, the certificate redone, and separate fits."""

import itertools
from math import inf

import numpy as np
import pytest
from problems import AWKWARD, awkward, bound_from, cvxpy_objective, mixed_table, sample

from advreg_cli import AdversarialRegressorCV, adversarial_risk, train_adversarial
from advreg_cli.solvers.adversarial import Trainer
from advreg_cli.solvers.design import Design
from advreg_cli.solvers.joint import path, screening


def radii(X, y, p, count=30):
    return (Trainer(Design(X), y, p, True).zero_radius or 1) * np.logspace(-3, -0.1, count)


def joint_share(fits):
    return np.mean([fit.solver == path.NAME for fit in fits])


def assert_optimal(X, y, p, deltas, fits, intercept):
    for delta, fit in zip(deltas, fits, strict=True):
        objective = adversarial_risk(X, y, fit.coef, p=p, delta=delta, intercept=fit.intercept)
        assert fit.objective == pytest.approx(objective, rel=1e-10)
        assert 1 - bound_from(X, y, fit.dual, p, delta) / objective <= (1.01e-8 if p in (2, inf) else 1.01e-6)
        assert abs(fit.dual.sum()) < 1e-12 * np.abs(fit.dual).sum() if intercept else fit.intercept == 0


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("p", [1, 1.5, 2, 4, inf])
@pytest.mark.parametrize("shape", [(150, 6), (40, 30), (30, 36)])
def test_joint_fits_match_cvxpy(shape, p, intercept):
    X, y = sample(*shape)
    X, y, deltas = X + 0.3 * intercept, y + 2 * intercept, radii(X, y, p)
    fits = train_adversarial(X, y, p=p, delta=deltas, intercept=intercept)
    assert_optimal(X, y, p, deltas, fits, intercept)
    joint = [index for index, fit in enumerate(fits) if fit.solver == path.NAME]
    assert len(joint) >= (27 if p == 2 or shape[0] > shape[1] else 0 if p == 1 else 10)
    for index in [*joint[::7], 0]:
        # Clarabel's tolerances are absolute, so it is asked in units in which the answer should be 1.
        unit = np.sqrt(fits[index].objective)
        assert cvxpy_objective(X, y / unit, p, deltas[index], intercept) == pytest.approx(1, rel=3e-6)


@pytest.mark.parametrize(
    ("p", "shape"), [(2, (20, 200)), (2, (9000, 5)), (inf, (9000, 5)), (inf, (600, 40)), (1, (600, 40)), (3, (9000, 5))]
)
def test_most_radii_of_a_long_list_are_solved_jointly(p, shape):
    X, y = mixed_table(*shape)
    deltas = radii(X, y, p, 70)
    fits = train_adversarial(X, y, p=p, delta=deltas, intercept=True)
    assert joint_share(fits) > 0.9
    assert_optimal(X, y, p, deltas[::6], fits[::6], True)


@pytest.mark.parametrize("p", [1, 2, 3, inf])
@pytest.mark.parametrize("shape", [(300, 12), (9000, 20)])
def test_tables_with_little_noise_are_solved_jointly(shape, p):
    X, y = mixed_table(*shape, noise=0.03)
    deltas = radii(X, y, p)
    fits = train_adversarial(X, y, p=p, delta=deltas, intercept=True)
    assert joint_share(fits) > 0.85
    assert_optimal(X, y, p, deltas[::3], fits[::3], True)


@pytest.mark.parametrize("p", [2, inf])
def test_one_radius_of_a_large_table_with_little_noise_is_smoothed(p):
    X, y = mixed_table(5000, 40, noise=0.03)
    deltas = radii(X, y, p)[18:19]
    fit = train_adversarial(X, y, p=p, delta=deltas[0], intercept=True)
    assert fit.solver == path.NAME
    assert_optimal(X, y, p, deltas, [fit], True)


def test_zeros_are_those_of_separate_fits():
    X, y = sample(80, 30)
    X *= np.logspace(-2, 2, 30)
    deltas = radii(X, y, inf)
    fits = train_adversarial(X, y, p=inf, delta=deltas)
    assert joint_share(fits) > 0.8
    for delta, fit in zip(deltas, fits, strict=True):
        np.testing.assert_allclose(fit.coef, train_adversarial(X, y, p=inf, delta=delta).coef, rtol=1e-7)


@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_data_gives_the_separate_fits(kind):
    rng = np.random.default_rng(len(kind))
    for (n, m), p in itertools.product([(2, 1), (3, 30), (30, 1), (200, 12), (20, 20)], (2, inf, 1, 3)):
        X, y = awkward(kind, n, m, rng)
        intercept, deltas = bool(rng.integers(2)), radii(X, y, p, 10)
        for delta, fit in zip(deltas, train_adversarial(X, y, p=p, delta=deltas, intercept=intercept), strict=True):
            alone = train_adversarial(X, y, p=p, delta=delta, intercept=intercept)
            assert fit.objective == pytest.approx(alone.objective, rel=2e-8 if p in (2, inf) else 2e-6, abs=1e-18)


@pytest.mark.parametrize("p", [2, inf])
def test_rows_set_aside_wrongly_cost_no_accuracy(monkeypatch, p):
    X, y = mixed_table(9000, 5)
    deltas = radii(X, y, p, 10)
    monkeypatch.setattr(screening, "_margin_share", lambda *_: 1e-9)
    fits = train_adversarial(X, y, p=p, delta=deltas, intercept=True)
    assert joint_share(fits) < 0.9
    assert_optimal(X, y, p, deltas, fits, True)


@pytest.mark.parametrize("p", [2, inf])
def test_cross_validation_gives_the_risks_of_separate_fits(p):
    X, y = mixed_table(90, 8)
    folds = [(np.flatnonzero(np.arange(90) % 3 != fold), np.arange(fold, 90, 3)) for fold in range(3)]
    model = AdversarialRegressorCV(p=p, cv=folds).fit(X, y)
    errors = [
        [
            y[test] - train_adversarial(X[rows], y[rows], p=p, delta=delta, intercept=True).predict(X[test])
            for rows, test in folds
        ]
        for delta in model.deltas_
    ]
    np.testing.assert_allclose(model.cv_risk_, np.mean(np.square(errors), axis=(1, 2)), rtol=1e-4)
