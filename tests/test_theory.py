"""The theory against reference values, the slides' own saddle function, and its limits of validity."""

import math
from math import inf, sqrt

import numpy as np
import pytest
from scipy import optimize

from advreg_cli import theory
from advreg_cli.theory import printed
from advreg_cli.theory.least_squares import effective_penalty
from advreg_cli.theory.normal import median_of_largest, sphere_norm, tail_moments
from advreg_cli.theory.random_features import moments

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
    assert (effective_penalty(population, n, penalty), limit.risk, limit.norm(2) ** 2) == near(expected)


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


def test_every_setting_gives_a_number_or_a_reason():
    rng = np.random.default_rng(0)
    reasons = 0
    for _ in range(3000):
        n = int(10 ** rng.uniform(0.5, 6))
        m = max(1, round(n * rng.choice([1, 10 ** rng.uniform(-4, 4)])))
        r2, sigma2, strength = (10 ** rng.uniform(-9, 5, 3) * (rng.random(3) > 0.05)).tolist()
        population = rng.choice([theory.isotropic, theory.latent, theory.equicorrelated])(m, r2, sigma2)
        for predict, arguments in (
            (theory.adversarial, (2, strength)),
            (theory.adversarial, (inf, strength)),
            (theory.lasso, (strength,)),
            (theory.ridge, (strength,)),
        ):
            try:
                limit = predict(population, n, *arguments)
            except theory.NoTheory:
                reasons += 1
            else:
                assert population.sigma2 * (1 - 1e-9) <= limit.risk < inf
                assert all(0 <= limit.norm(q) < inf for q in (1, 2, 3, inf))
    assert 0 < reasons < 6000


def test_no_noise_is_refused_with_the_reason():
    with pytest.raises(theory.NoTheory, match="sigma2 > 0"):
        theory.adversarial(theory.isotropic(50, 1, 0), 100, 2, 0.1)
