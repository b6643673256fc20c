"""The theory against reference values and against the slides' own saddle function.

Unless a test names another source, its numbers were computed from the formulas of docs/theory.md by a separate
implementation, which was itself compared with simulations. test_simulation.py repeats that comparison for ours.
"""

import math
from functools import partial
from math import inf, sqrt

import numpy as np
import pytest
from scipy import linalg, optimize

from advreg_cli import theory
from advreg_cli.theory import printed
from advreg_cli.theory.bases import FeatureBasis
from advreg_cli.theory.chain import chain_spectrum
from advreg_cli.theory.normal import median_of_largest, sphere_norm, tail_moments
from advreg_cli.theory.relu_features import moments

C = sqrt(2 / math.pi)


def near(expected):
    return pytest.approx(expected, rel=1e-5, abs=1e-12)


@pytest.mark.parametrize(
    ("population", "n", "penalty", "expected"),
    [
        (theory.isotropic(150, 2), 300, 0, (0, 2, 3)),
        (theory.isotropic(600, 2), 300, 0, (1, 3, 2)),
        (theory.isotropic(3000, 2), 300, 0, (9, 2.91111, 0.311111)),
        (theory.isotropic(600, 2, 0), 300, 0, (1, 1, 1)),
        (theory.isotropic(300, 2, 0), 300, 0, (0, 0, 2)),
        (theory.isotropic(150, 2), 300, 0.1, (0.174166, 1.63809, 2.04476)),
        (theory.isotropic(300, 2), 300, 0.1, (0.370156, 2.45217, 2.37155)),
        (theory.isotropic(1000), 100, 10, (19.5125, 1.95125, 0.0487508)),
        (theory.equicorrelated(150, 4), 300, 0, (0, 2, 5.98675)),
        (theory.equicorrelated(600, 4), 300, 0, (0.501667, 3.00666, 3.99336)),
        (theory.equicorrelated(600, 4), 300, 0.1, (0.676189, 2.61051, 2.61216)),
        (theory.equicorrelated(600, 4, nonzeros=600), 300, 0, (0.501667, 2.01001, 5.98669)),
        (theory.latent(10, 1, 0.1), 200, 0, (0, 0.894737, 0.147368)),
        (theory.latent(100, 1, 0.1), 200, 0, (0, 0.533333, 0.361111)),
        (theory.latent(400, 1, 0.1), 200, 0, (1.09950, 0.313325, 0.177355)),
        (theory.latent(20000, 1, 0.1), 200, 0, (108.804, 0.121491, 0.00182843)),
        (theory.latent(400, 1, 0), 200, 0, (1.09950, 0.104409, 0.0864047)),
        (theory.latent(400, 1, 0.1), 200, 4, (6.10564, 0.217147, 0.0360136)),
        (theory.weak_features(1000), 100, 0, (9.08999, 0.00121058, 0.00109892)),
    ],
)
def test_ridge_reference_values(population, n, penalty, expected):
    limit = theory.ridge(population, n, penalty)
    assert (limit.law.shrinkage.kappa, limit.risk, limit.norm(2) ** 2) == near(expected)


def test_sharp_norms_and_adversarial_risks():
    assert [sphere_norm(600, q) for q in (1, 1.5, 3, inf)] == near([19.5522, 2.62701, 0.402208, 0.132675])
    random = theory.ridge(theory.isotropic(600, 2), 300)
    assert [random.adv_risk(p, 2) for p in (1, 2, inf)] == near([4.17803, 18.8176, 3214.17])
    for nonzeros, expected in ((600, [27.8187, 0.565840, 0.181402]), (1, [24.6037, 0.782070, 0.707107])):
        fixed = theory.ridge(theory.isotropic(600, 2, nonzeros=nonzeros), 300)
        assert [fixed.norm(q) for q in (1, 3, inf)] == near(expected)
    weak, eta = theory.ridge(theory.weak_features(1000), 100), sqrt(1000)
    assert (eta * weak.norm(1), weak.adv_risk(inf, 0.1 * eta)) == near((31.3199, 9.98445))


def test_finite_sizes():
    assert theory.projection_norms(100, 200) == near((0.706223, 7.97885))
    assert theory.projection_norms(100, 200, one_hot=True)[1] == near(6.10674)
    assert theory.finite_sample_mean(300, 150, 2) == near((2.00671, 3.00671))
    assert theory.finite_sample_mean(300, 600, 2) == near((3.00334, 2.00334))
    assert theory.finite_sample_mean(50, 51) == (inf, inf)
    assert theory.finite_sample_quantile(50, 50) == near(109.314)


def test_misprints_differ_from_the_corrected_formulas():
    assert printed.latent_risk(200, 400, 1, 0.1, 20) + theory.latent(400, 1, 0.1).sigma2 == pytest.approx(
        3.42, abs=0.01
    )
    assert printed.equicorrelated_risk(2, 4, 1, 0.5) == near(2)
    search = optimize.minimize_scalar(lambda g: theory.ridge(theory.isotropic(g, 2), 1).risk, bounds=(1.1, 9))
    assert search.x == pytest.approx(theory.best_ratio(2, 1), rel=1e-4)


@pytest.mark.parametrize(
    ("ratio", "delta", "r2", "sigma2", "expected"),
    [
        (0.5, 0.5, 1, 1, (0.100733, 1.42072, 0.779713, 2.31424)),
        (1, 0.1, 1, 1, (0.554028, 6.05526, 2.42492, 12.2864)),
        (2, 0.1, 1, 1, (7.74597, 2.5, 1.22474, 4.42010)),
        (2, 0.5, 1, 1, (1.50799, 2.40416, 1.17378, 4.20074)),
        (4, 1, 2, 0.25, (1.63177, 1.82902, 0.743724, 2.76983)),
    ],
)
def test_l2_training_reference_values(ratio, delta, r2, sigma2, expected):
    limit = theory.adversarial(theory.isotropic(ratio * 200, r2, sigma2), 200, 2, delta)
    assert limit.zero_residuals == near(math.erf(expected[0] / sqrt(2)))
    assert (limit.risk, limit.norm(2), limit.adv_risk(2, 0.5)) == near(expected[1:])


def test_reference_values_beyond_the_slides():
    two_levels = theory.Population([(0.2, 1, 0.5), (1.8, 1, 0.5)], 1)
    limit = theory.adversarial(two_levels, 1, 2, 1)
    assert (limit.risk, limit.norm(2), theory.zero_radius(two_levels, 1)) == near((1.75473, 0.651715, 2.10467))
    for m, radius, expected in (
        (100, 0.5, (1.51252, 0.607520, 0.939560)),
        (400, 1, (2.72940, 0.652985, 1.27271)),
    ):
        limit = theory.adversarial(theory.isotropic(m), 200, inf, radius / sqrt(m))
        assert (limit.risk, limit.norm(1) / sqrt(m), limit.norm(2)) == near(expected)
    wide = theory.isotropic(400)
    limit = theory.lasso(wide, 200, 0.1)
    assert (limit.risk, limit.norm(1) / 20) == near((2.11581, 0.344254))
    assert limit.norm(1 + 1e-9) == near(limit.norm(1))
    borders = theory.zero_radius(wide, 200), median_of_largest(200), theory.interpolation_radius(wide, 200)
    assert borders == near((1.98166, 2.92363, 0.264943))
    assert theory.peak_ratio(0.4) == near(1.49774)
    gradient, covariance = moments(np.array([[1, 0], [0.5, sqrt(0.75)]]))
    assert [*gradient[0], *covariance[0]] == near([0.5, 0.166667, 0.340845, 0.145344])


@pytest.mark.parametrize(
    ("m", "predict", "expected"),
    [
        (60, partial(theory.lasso, penalty=0.3), (0.52545, 1.05792, 0.32034, 0.18793)),
        (60, partial(theory.adversarial, p=inf, delta=0.15), (0.42199, 1.84406, 0.42046, 0.32142)),
        (1000, partial(theory.lasso, penalty=0.3), (0.28235, 1.10005, 0.24264, 0.37541)),
        (1000, partial(theory.adversarial, p=inf, delta=0.15), (0.14506, 2.02030, 0.27474, 0.96907)),
    ],
)
def test_sparse_estimators_in_a_random_basis(m, predict, expected):
    limit = predict(theory.latent(m, r2=1, sigma2=0.01, d=20), n=100)
    assert (limit.risk, limit.norm(1), limit.norm(2), limit.support / 100) == pytest.approx(expected, abs=6e-6)


@pytest.mark.parametrize(
    ("decay", "predict", "expected"),
    [
        (0, partial(theory.lasso, penalty=0.1), (0.43089, 3.86988, 0.18089, 0.31748)),
        (0, partial(theory.adversarial, p=inf, delta=0.1), (0.43705, 4.63038, 0.18705, 0.43085)),
        (0.7, partial(theory.lasso, penalty=0.05), (0.33312, 2.08782, 0.43842, 0.08367)),
        (0.7, partial(theory.adversarial, p=inf, delta=0.05), (0.32522, 2.32737, 0.39993, 0.09104)),
    ],
)
def test_sparse_estimators_on_independent_features(decay, predict, expected):
    i = np.arange(1.0, 401)
    limit = predict(theory.gaussian(i**-decay, sigma2=0.25, beta=i <= 20), n=200)
    assert (limit.risk, limit.norm(1), limit.coef_error, limit.support / 200) == pytest.approx(expected, abs=6e-6)


def summary(limit):
    return [limit.risk, *map(limit.norm, (1, 2, 3, inf)), limit.coef_error, limit.support, limit.train_mse]


@pytest.mark.parametrize("m", [90, 700])
@pytest.mark.parametrize(
    "predict",
    [
        partial(theory.lasso, penalty=0),
        partial(theory.lasso, penalty=0.1),
        partial(theory.sqrt_lasso, penalty=0.005),
        partial(theory.sqrt_lasso, penalty=0.08),
        partial(theory.adversarial, p=inf, delta=0.001),
        partial(theory.adversarial, p=inf, delta=0.1),
    ],
)
def test_the_two_sparse_theories_agree_where_both_apply(m, predict):
    """Isotropic features with a normal β are independent, and are in a random basis too."""
    independent = theory.Population([(1, m, 2)], 0.5, FeatureBasis(), random_beta=True)
    first, second = summary(predict(independent, n=200)), summary(predict(theory.isotropic(m, 2, 0.5), n=200))
    # Without a threshold, the second takes the norms of a vector on the sphere, which differ by O(1/m).
    assert first == pytest.approx(second, rel=1e-5 if first[-2] < m else 1 / m, abs=1e-9)


@pytest.mark.parametrize("population", [theory.latent(300, 1, 0.1), theory.isotropic(300, nonzeros=10)])
def test_the_square_root_lasso_is_the_lasso_at_a_matching_penalty(population):
    root = theory.sqrt_lasso(population, 150, 0.1)
    assert summary(theory.lasso(population, 150, 2 * 0.1 * sqrt(root.train_mse))) == near(summary(root))
    assert summary(theory.sqrt_lasso(population, 150, 1e-3)) == near(summary(theory.lasso(population, 150, 0)))


@pytest.mark.parametrize("rho", [-0.9, 0.3, 0.995])
@pytest.mark.parametrize("m", [2, 7, 150])
def test_the_ar1_spectrum_is_that_of_the_dense_matrix(m, rho):
    beta = np.random.default_rng(0).standard_normal(m)
    values, vectors = np.linalg.eigh(linalg.toeplitz(rho ** np.arange(m)))
    eigenvalues, signals = chain_spectrum(m, rho, beta)
    order = np.argsort(eigenvalues)
    np.testing.assert_allclose(eigenvalues[order], values, rtol=1e-8)
    np.testing.assert_allclose(signals[order], (beta @ vectors) ** 2, atol=1e-7)


def test_structured_populations_agree_with_their_dense_covariance():
    m, i = 120, np.arange(1.0, 121)
    beta = 1 / i / np.linalg.norm(1 / i)
    for structured, covariance, tolerance in (
        (theory.equicorrelated(m, rho=0.3, beta=beta), 0.7 * np.eye(m) + 0.3, 1e-9),
        (theory.gaussian(i**-0.5, beta=beta), np.diag(i**-0.5), 1e-9),
        # The two ends of the chain have another variance in β̂ than the rest, which its norms leave out.
        (theory.ar1(m, rho=0.6, beta=beta), linalg.toeplitz(0.6 ** np.arange(m)), 1 / m),
    ):
        dense = theory.from_covariance(covariance, beta, 1)
        expected = summary(theory.ridge(dense, 80, 0.1))
        assert summary(theory.ridge(structured, 80, 0.1)) == pytest.approx(expected, rel=tolerance)
        missed = 1 / m - beta
        for population in (structured, dense):
            averaged = theory.equal_weights(population)
            assert (averaged.risk, averaged.coef_error) == near((1 + missed @ covariance @ missed, missed @ missed))


def test_merging_similar_features_hardly_changes_a_limit():
    i = np.arange(1.0, 6001)
    exact = theory.Population(np.column_stack([1 / i, np.ones(6000), i**-2 / (i**-2).sum()]), 1, FeatureBasis())
    merged = theory.gaussian(1 / i, beta=1 / i)
    assert len(merged.counts) < 1500
    for predict in (partial(theory.ridge, penalty=0.01), partial(theory.lasso, penalty=0.005)):
        assert summary(predict(merged, 300)) == pytest.approx(summary(predict(exact, 300)), rel=1e-3)


def test_pareto_frontier():
    population = theory.isotropic(100)
    for delta, weight, expected in (
        (0.5, 0, (0.517394, 1.23291, 1.75821)),
        (0.5, 1, (0.738740, 1.06826, 1.81390)),
        (0.9, 0, (0, 2, 2)),
    ):
        point = theory.frontier_point(population, delta, weight)
        assert (point.norm(2), point.risk, point.adv_risk(2, delta)) == near(expected)
    radius = theory.frontier_radius(population, 0.5, 1)
    assert radius == near(0.292881)
    assert theory.adversarial(population, 1e8, 2, radius).risk == near(1.06826)


def slides_saddle_function(point, ratio, radius, r2, sigma2):
    alpha, b, g, tau_h, tau_g = point
    s2 = alpha**2 + sigma2
    mu = ratio * g * (tau_g + b) / (radius * b * sqrt(s2))
    value = b * s2 / (2 * ratio * (tau_g + b)) - alpha * (g**2 + b**2) / (2 * tau_h)
    value += g * sqrt((alpha * b / tau_h) ** 2 + r2) - alpha * tau_h / 2 + b * tau_g / 2
    if mu > C:
        tau = optimize.brentq(
            lambda t: b / tau_g * t + t * math.erf(t / sqrt(2)) + C * math.exp(-t * t / 2) - mu,
            0,
            mu,
            xtol=1e-15,
        )
        value += b**2 * s2 / (2 * ratio * tau_g * (tau_g + b)) * (math.erf(tau / sqrt(2)) - mu * tau)
    return value


@pytest.mark.parametrize(("ratio", "radius", "r2", "sigma2"), [(0.5, 0.5, 1, 1), (1.3, 0.3, 2, 0.5), (4, 1.2, 1, 2)])
def test_the_limit_is_a_stationary_point_of_the_slides_function(ratio, radius, r2, sigma2):
    from scipy.special import erfinv

    limit = theory.adversarial(theory.isotropic(ratio, r2, sigma2), 1, 2, radius)
    tau = sqrt(2) * erfinv(limit.zero_residuals)
    tail, first, second = tail_moments(tau)
    kappa = tau * sqrt(limit.risk) / (radius * limit.norm(2))
    u, alpha = 1 / (1 + kappa), sqrt(limit.risk - sigma2)
    b = sqrt(limit.risk * (1 - 2 * u * tail + u * u * second) / ratio) / kappa
    g = radius * sqrt(limit.risk) * u * (first + tau / (1 - u)) / ratio
    point = np.array([alpha, b, g, alpha * (1 - u * tail) / (ratio * kappa), kappa * b])

    def gradient(at):
        values = [
            [slides_saddle_function(at + s * e, ratio, radius, r2, sigma2) for s in (1e-6, -1e-6)] for e in np.eye(5)
        ]
        return np.abs(np.diff(values)).max() / 2e-6

    assert gradient(point) < 1e-6 < 1e-3 < gradient(point * [1.02, 1, 1, 1, 1])
