"""Adversarial training against cvxpy, its invariances, and its behaviour when it cannot succeed."""

import tracemalloc
from math import inf, pi

import cvxpy as cp
import numpy as np
import pytest
import scipy.sparse
from problems import adversarial_gap, cvxpy_minimum, dual_of, sample, zero_radius

from advreg_cli import FitError, InputError, memory, train_adversarial
from advreg_cli.solvers import methods
from advreg_cli.solvers.adversarial import AdversarialSolver
from advreg_cli.solvers.certificate import certify_adversarial
from advreg_cli.solvers.data import Point
from advreg_cli.solvers.design import Design
from advreg_cli.solvers.interpolation import interpolation_radius


def tolerance(p):
    """The promised gap, and a little for the rounding in a test's own arithmetic."""
    return 1.001 * (1e-8 if p in (2, inf) else 1e-6)


def fixed_and_weights(n, seed=0):
    """An intercept, a column in large units and an indicator, with row weights over two decades."""
    rng = np.random.default_rng(seed)
    return np.c_[np.ones(n), 1e3 * rng.standard_normal(n), np.arange(n) % 2], 10 ** rng.uniform(-1, 1, n)


@pytest.mark.parametrize("plain", [True, False])
@pytest.mark.parametrize("p", [1, 1.5, 2, 3, inf])
@pytest.mark.parametrize("shape", [(150, 6), (24, 24), (12, 240)])
def test_objective_matches_cvxpy(shape, p, plain):
    X, y = sample(*shape)
    fixed, weights = (None, None) if plain else fixed_and_weights(len(y))
    shares = np.full(len(y), 1 / len(y)) if plain else weights / weights.sum()
    solver = AdversarialSolver(Design(X), y, p, fixed, weights)
    for delta in np.array([0.02, 0.4]) * solver.zero_radius:

        def objective(residual, coef, delta=delta):
            return shares @ cp.square(cp.abs(residual) + delta * cp.norm(coef, dual_of(p)))

        fit = solver.fit(delta)
        assert fit.objective == pytest.approx(cvxpy_minimum(objective, X, y, fixed), rel=3e-6, abs=2e-8)
        assert adversarial_gap(X, y, fit, p, delta, fixed, weights) <= tolerance(p)


@pytest.mark.parametrize("p", [1, 2, pi, inf])
@pytest.mark.parametrize("shape", [(200, 8), (15, 30), (20, 300)])
def test_whole_number_weights_equal_repeated_rows(shape, p):
    X, y = sample(*shape)
    counts, ones = np.random.default_rng(0).integers(1, 5, len(y)), np.ones((len(y), 1))
    weighted = AdversarialSolver(Design(X), y, p, ones, counts.astype(float))
    repeated = AdversarialSolver(Design(X.repeat(counts, 0)), y.repeat(counts), p, ones.repeat(counts, 0))
    assert weighted.zero_radius == pytest.approx(repeated.zero_radius)
    for delta in np.array([0.01, 0.1, 0.5]) * weighted.zero_radius:
        ours, theirs = weighted.fit(delta), repeated.fit(delta)
        assert ours.objective == pytest.approx(theirs.objective, rel=tolerance(p))
        if p == inf:  # the default, which scikit-learn's checks hold to 1e-7
            np.testing.assert_allclose(ours.coef, theirs.coef, rtol=1e-8, atol=1e-10)


@pytest.mark.parametrize("p", [1.5, 2, inf])
@pytest.mark.parametrize("shape", [(300, 20), (40, 400), (900, 300)])
def test_sparse_columns_with_offsets_equal_dense_ones(shape, p):
    rng = np.random.default_rng(0)
    X = scipy.sparse.random_array(shape, density=0.05, rng=rng, format="csc")
    means, (fixed, weights) = X.mean(axis=0), fixed_and_weights(shape[0])
    dense, y = X.toarray() - means, X @ rng.standard_normal(shape[1]) + 0.1 * rng.standard_normal(shape[0])
    solver = AdversarialSolver(Design(X, offsets=means), y, p, fixed, weights)
    for delta in np.array([0.05, 0.5]) * solver.zero_radius:
        assert adversarial_gap(dense, y, solver.fit(delta), p, delta, fixed, weights) <= tolerance(p)


def test_a_sparse_matrix_is_never_made_dense():
    rng = np.random.default_rng(0)
    X = scipy.sparse.random_array((3000, 30_000), density=1e-3, rng=rng, format="csc")
    y = X[:, :20] @ np.full(20, 5.0) + 0.1 * rng.standard_normal(3000) + 7
    tracemalloc.start()
    fit = train_adversarial(X, y, p=inf, delta=0.2 * zero_radius(X, y - y.mean(), inf), intercept=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert fit.coef[:20].any()
    assert peak < 8 * 3000 * 30_000 / 10


@pytest.mark.parametrize("p", [2, 3])
def test_a_gram_matrix_that_cannot_fit_is_refused(monkeypatch, p):
    monkeypatch.setattr(memory, "process_memory", lambda: 10**9)
    X = scipy.sparse.eye_array(50_000, 60_000, format="csc")
    with pytest.raises(InputError, match="Gram matrix of 50,000 × 50,000"):
        train_adversarial(X, np.arange(50_000.0), p=p, delta=1e-6)


@pytest.mark.parametrize("p", [2, inf])
def test_dependent_and_badly_scaled_fixed_columns_change_nothing(p):
    X, y = sample(60, 10)
    groups, stamp = np.eye(3)[np.arange(60) % 3], 1e12 * np.random.default_rng(0).standard_normal((60, 1))
    tidy = AdversarialSolver(Design(X), y, p, np.c_[groups, stamp / 1e12]).fit(0.05)
    fixed = np.c_[np.ones(60), groups, stamp, np.zeros(60), 1e-9 * groups[:, 0]]
    untidy = AdversarialSolver(Design(np.c_[X, 3 * groups[:, 1]]), y, p, fixed).fit(0.05)
    np.testing.assert_allclose(untidy.coef, [*tidy.coef, 0], atol=1e-6)
    assert untidy.objective == pytest.approx(tidy.objective, rel=2e-8)


def test_fixed_columns_that_fit_exactly_leave_nothing_to_attack():
    X, _ = sample(30, 5)
    fixed, _ = fixed_and_weights(30)
    solver = AdversarialSolver(Design(X), fixed @ [1, 0.002, 3], inf, fixed)
    assert solver.fixed_columns_fit_exactly
    for delta in (0, 0.1):
        assert not solver.fit(delta).coef.any()
        np.testing.assert_allclose(solver.fit(delta).fixed_coef, [1, 0.002, 3])


@pytest.mark.parametrize("p", [1, 1.001, 1.5, 2, pi, 1000, inf])
def test_the_gap_of_any_proposal_covers_its_distance_from_the_optimum(p):
    rng = np.random.default_rng(0)
    for n in (5, 14, 1500):
        X, y = sample(n, rng.integers(1, 15), rng.integers(1000))
        fixed, weights = fixed_and_weights(n)
        solver = AdversarialSolver(Design(X), y, p, fixed, weights)
        delta = 10 ** rng.uniform(-2, 0) * solver.zero_radius
        best = solver.fit(delta)
        point = solver.data.point_of(best)
        for size in (1e-6, 1e-3, 1):
            moved = Point(*(part + size * rng.standard_normal(len(part)) for part in point[:3]), "test")
            fit = certify_adversarial(solver.data, moved, p, delta)
            assert fit.objective * (1 - fit.gap) <= best.objective * (1 + 1e-12)
            assert fit.gap == pytest.approx(adversarial_gap(X, y, fit, p, delta, fixed, weights), abs=1e-11)


@pytest.mark.parametrize("noise", [1, 0.01])
@pytest.mark.parametrize("p", [1, 1.5, 2, inf])
def test_a_path_on_a_long_table(p, noise):
    rng = np.random.default_rng(0)
    X, ones = rng.standard_normal((20_000, 12)), np.ones((20_000, 1))
    y = X @ rng.standard_normal(12) + noise * rng.standard_t(4, 20_000)
    solver, fit = AdversarialSolver(Design(X), y, p, ones), None
    for delta in np.logspace(-0.1, -3, 6) * solver.zero_radius:
        fit = solver.fit(delta, fit)
        assert adversarial_gap(X, y, fit, p, delta, ones) <= tolerance(p)


@pytest.mark.parametrize("share", [0.5, 0.2, 0.01])
@pytest.mark.parametrize("shape", [(60, 5000), (500, 700)])
def test_working_sets_miss_no_column(shape, share):
    X, y = sample(*shape)
    delta = share * zero_radius(X, y, inf)
    assert adversarial_gap(X, y, train_adversarial(X, y, p=inf, delta=delta), inf, delta) <= tolerance(inf)


@pytest.mark.parametrize("p", [2, inf])
@pytest.mark.parametrize("shape", [(300, 8), (20, 80)])
def test_units_and_row_order_change_nothing(shape, p):
    X, y = sample(*shape)
    delta = 0.3 * zero_radius(X, y, p)
    coef = train_adversarial(X, y, p=p, delta=delta).coef
    for c in (1e-8, 1e-3, 1e8, 1e19, 1e140):
        np.testing.assert_allclose(train_adversarial(X, c * y, p=p, delta=delta).coef / c, coef, atol=1e-5)
        np.testing.assert_allclose(train_adversarial(c * X, y, p=p, delta=c * delta).coef * c, coef, atol=1e-5)
    np.testing.assert_allclose(train_adversarial(X[::-1], y[::-1], p=p, delta=delta).coef, coef, atol=1e-5)


@pytest.mark.parametrize("p", [2, inf])
@pytest.mark.parametrize("delta", [1e-3, 0.05])
def test_a_column_in_huge_units_is_as_good_as_fixed(p, delta):
    X, y = sample(400, 4)
    stamp = 1e14 * np.random.default_rng(0).standard_normal((400, 1))
    y = y + stamp[:, 0] / 1e14
    attacked = AdversarialSolver(Design(np.c_[X, stamp]), y, p).fit(delta)
    assert attacked.objective == pytest.approx(AdversarialSolver(Design(X), y, p, stamp).fit(delta).objective, rel=2e-8)


@pytest.mark.parametrize("plain", [True, False])
@pytest.mark.parametrize("p", [1, 2, 3, inf])
def test_both_thresholds_hold_on_both_sides(p, plain):
    X, y = sample(15, 50)
    fixed, weights = (np.empty((15, 0)), None) if plain else fixed_and_weights(15)
    solver = AdversarialSolver(Design(X), y, p, fixed, weights)
    assert solver.fit(0.98 * solver.zero_radius).coef.any()
    assert not solver.fit(1.02 * solver.zero_radius).coef.any()
    below, above = (solver.fit(factor * interpolation_radius(solver)) for factor in (0.95, 1.05))
    assert np.abs(y - X @ below.coef - fixed @ below.fixed_coef).max() < 1e-4
    assert np.abs(y - X @ above.coef - fixed @ above.fixed_coef).max() > 1e-4


def test_the_interpolation_radius_of_an_exact_sparse_model():
    """Fewer coefficients than rows leave a choice of multipliers, and the radius needs the best of them."""
    X, _ = sample(30, 60)
    y = X[:, 0] - X[:, 1]
    nu = cp.Variable(30)  # Interpolation is optimal up to δ = 1/(n‖ν‖_∞), for any subgradient Xᵀν of ‖β‖₁.
    least = cp.Problem(cp.Minimize(cp.norm(nu, "inf")), [nu @ X[:, :2] == [1, -1], cp.norm(nu @ X, "inf") <= 1]).solve()
    assert interpolation_radius(AdversarialSolver(Design(X), y, inf)) == pytest.approx(1 / (30 * least), rel=1e-3)


@pytest.mark.parametrize("shape", [(400, 30), (40, 40), (30, 400)])
def test_zeros_are_exact(shape):
    X, y = sample(*shape)
    fit = train_adversarial(X, y, p=inf, delta=0.4 * zero_radius(X, y, inf))
    correlations = np.abs(fit.dual @ X)
    assert 0 < np.count_nonzero(fit.coef) < shape[1]
    np.testing.assert_array_equal(fit.coef != 0, correlations > (1 - 1e-7) * correlations.max())


@pytest.mark.parametrize("p", [1.5, 2, inf])
@pytest.mark.parametrize("shape", [(600, 10), (30, 300)])
def test_a_warm_start_from_either_side_gives_the_same_fit(shape, p):
    X, y = sample(*shape)
    solver, fit = AdversarialSolver(Design(X), y, p, np.ones((len(y), 1))), None
    for delta in np.array([0.3, 0, 0.01, 1.5, 0.25, 0.3, 0.012, 0.9]) * solver.zero_radius:
        fit = solver.fit(delta, fit)
        assert fit.objective == pytest.approx(solver.fit(delta).objective, rel=tolerance(p), abs=1e-20)


def test_a_fit_without_a_start_has_the_same_bits_after_any_other():
    X, y = sample(400, 900)
    solver = AdversarialSolver(Design(X), y, inf)
    first = solver.fit(0.3 * solver.zero_radius)
    solver.fit(0.25 * solver.zero_radius, first)
    assert solver.fit(0.3 * solver.zero_radius).coef.tobytes() == first.coef.tobytes()


@pytest.mark.parametrize("p", [1, pi, inf])
def test_the_last_resort_finds_the_same_optimum(monkeypatch, p):
    X, y = sample(30, 12)
    expected = train_adversarial(1e-6 * X, 1e6 * y, p=p, delta=2e-7, intercept=True)
    monkeypatch.setattr(methods, "METHODS", ())
    fit = train_adversarial(1e-6 * X, 1e6 * y, p=p, delta=2e-7, intercept=True)
    assert fit.objective == pytest.approx(expected.objective, rel=tolerance(p))
    assert np.array_equal(fit.coef == 0, expected.coef == 0)


@pytest.mark.parametrize(
    ("units", "share", "hint"),
    [(np.logspace(0, 9, 10), 0.1, "differ widely in size"), (1, 1e-7, "Use a larger"), (1, 0.1, "nearly dependent")],
)
def test_a_wrong_answer_is_not_believed_and_the_hint_fits_the_data(monkeypatch, units, share, hint):
    X, y = sample(30, 10)
    liar = methods.Method("liar", lambda task: True, lambda task: iter([task.data.zero]))
    monkeypatch.setattr(methods, "METHODS", (liar,))
    monkeypatch.setattr(methods, "LAST_RESORT", liar)
    with pytest.raises(FitError, match=f"could not be certified.*{hint}"):
        train_adversarial(X * units, y, p=2, delta=share * zero_radius(X * units, y, 2))
