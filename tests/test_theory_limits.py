"""Where the theory gives no prediction, and how it treats bad arguments."""

from contextlib import suppress
from functools import partial
from math import inf, nan

import numpy as np
import pytest

from advreg_cli import InputError, theory
from advreg_cli.theory import NoTheory

ISOTROPIC = theory.isotropic(100)
FEATURES = np.arange(1.0, 201)
AT_THRESHOLD = [theory.isotropic(200), theory.isotropic(201, nonzeros=5), theory.latent(199), theory.ar1(200)]


@pytest.mark.parametrize("population", AT_THRESHOLD)
@pytest.mark.parametrize(
    "predict", [theory.ridge, partial(theory.ridge, penalty=1e-9), partial(theory.adversarial, p=2, delta=1e-5)]
)
def test_no_limit_near_the_interpolation_threshold(population, predict):
    with pytest.raises(NoTheory, match="near m = n"):
        predict(population, 200)


@pytest.mark.parametrize("population", AT_THRESHOLD[:3])
@pytest.mark.parametrize(
    "predict",
    [
        partial(theory.lasso, penalty=0),
        partial(theory.lasso, penalty=1e-7),
        partial(theory.sqrt_lasso, penalty=1e-7),
        partial(theory.adversarial, p=inf, delta=1e-7),
    ],
)
def test_nor_for_the_sparse_estimators(population, predict):
    with pytest.raises(NoTheory, match="near m = n"):
        predict(population, 200)


def test_the_same_small_radius_has_a_limit_at_a_large_enough_n():
    assert theory.adversarial(theory.isotropic(1e8), 1e8, 2, 1e-5).risk > 1e4


@pytest.mark.parametrize(
    ("ask", "reason"),
    [
        (lambda: theory.ridge(theory.isotropic(50), 2, 0.1), "tiny an n"),
        (lambda: theory.ridge(theory.gaussian(np.exp(-FEATURES / 2)), 30), "freedom"),
        (lambda: theory.ridge(theory.gaussian(FEATURES**-3, r2=200, sigma2=0.01), 100, 50), "too few directions"),
        (lambda: theory.ridge(theory.isotropic(1, r2=0), 100).coef_error, "too few directions"),
        (lambda: theory.zero_radius(theory.gaussian(FEATURES**-3, r2=0), 100), "too few directions"),
        (lambda: theory.ridge(theory.gaussian(FEATURES <= 20), 100), "singular"),
        (lambda: theory.lasso(theory.gaussian(FEATURES <= 20, beta=1 / FEATURES), 100, 0), "singular"),
        (lambda: theory.ridge(theory.gaussian(FEATURES <= 20), 100, 0.1).support, "singular"),
        (lambda: theory.lasso(theory.isotropic(400), 200, 0.6).norm(1), "too few non-zero"),
        (lambda: theory.ridge(theory.Population([(1, 99, 0), (2, 1, 1)], 1), 50).norm(1), "basis"),
        (lambda: theory.lasso(theory.Population([(1, 100, 1)], 1), 50, 0.1), "random basis"),
        (lambda: theory.lasso(theory.ar1(100), 50, 0.1), "random basis"),
        (lambda: theory.lasso(theory.equicorrelated(100, nonzeros=3), 50, 0.1), "random basis"),
        (lambda: theory.adversarial(theory.isotropic(50, 1, 0), 100, 2, 0.1), "sigma2 > 0"),
        (lambda: theory.adversarial(ISOTROPIC, 50, 3, 0.1), "p = 2 and p = ∞"),
        (lambda: theory.ridge(ISOTROPIC, 50).norm(30), "up to 20"),
        (lambda: theory.ar1(10**11), "at most 1,000,000"),
        (lambda: theory.random_features(10**6, 50), "up to 4,000"),
        (lambda: theory.random_features(100, 10**9), "up to 10,000"),
        (lambda: theory.random_features(100, 3), "fewer than"),
    ],
)
def test_each_refusal_names_its_reason(ask, reason):
    with pytest.raises(NoTheory, match=reason):
        ask()


def test_a_doubtful_norm_leaves_the_risk_and_a_sure_support_keeps_its_norm():
    doubtful = theory.lasso(theory.isotropic(400), 200, 0.6)
    assert 1 < doubtful.support < 3 and doubtful.adv_risk(inf, 0) == pytest.approx(2, rel=0.01)
    # One strong feature survives, shrunk by half the penalty.
    sure = theory.lasso(theory.isotropic(400, r2=9, sigma2=0.1, nonzeros=1), 200, 1.0)
    assert (sure.support, sure.norm(1)) == pytest.approx((1, 2.5), rel=0.01)


@pytest.mark.parametrize("population", [theory.isotropic(400), theory.isotropic(400, nonzeros=400)])
def test_where_most_draws_give_zero_the_prediction_is_zero(population):
    for limit in (theory.lasso(population, 200, 0.75), theory.adversarial(population, 200, inf, 0.35)):
        assert (limit.risk, limit.norm(1), limit.support, limit.coef_error) == (2, 0, 0, 1)


@pytest.mark.parametrize(
    ("ask", "argument"),
    [
        (lambda: theory.isotropic(-3), "m"),
        (lambda: theory.isotropic(10, nonzeros=11), "nonzeros"),
        (lambda: theory.isotropic(10, nonzeros=0), "nonzeros"),
        (lambda: theory.isotropic(10, sigma2=nan), "sigma2"),
        (lambda: theory.equicorrelated(10, rho=1), "rho"),
        (lambda: theory.equicorrelated(10, rho=-0.1), "rho"),
        (lambda: theory.equicorrelated(0), "m"),
        (lambda: theory.ar1(10, rho=-1), "rho"),
        (lambda: theory.ar1(10.5), "m"),
        (lambda: theory.latent(10, d=0), "d"),
        (lambda: theory.latent(100, sigma2=-0.1), "sigma2"),
        (lambda: theory.weak_features("many"), "m"),
        (lambda: theory.gaussian([1, -1]), "spectrum"),
        (lambda: theory.gaussian([1, 1], beta=[0, 0]), "beta"),
        (lambda: theory.from_covariance([[1, 2], [2, 1]], [1, 0], 1), "covariance"),
        (lambda: theory.from_covariance([[1, 0.5], [0, 1]], [1, 0], 1), "covariance"),
        (lambda: theory.random_features(10, 20, r2=-1), "r2"),
        (lambda: theory.Population([], 1), "levels"),
        (lambda: theory.Population([(1, 2)], 1), "level"),
        (lambda: theory.ridge(100, 50), "population"),
        (lambda: theory.ridge(ISOTROPIC, 0), "n"),
        (lambda: theory.lasso(ISOTROPIC, 50, -1), "penalty"),
        (lambda: theory.adversarial(ISOTROPIC, 50, 0.5, 0), "p"),
        (lambda: theory.ridge(ISOTROPIC, 50).norm(0.5), "q"),
        (lambda: theory.ridge(ISOTROPIC, 50).adv_risk(2, -1), "delta"),
        (lambda: theory.zero_radius(ISOTROPIC, -5), "n"),
        (lambda: theory.interpolation_radius(ISOTROPIC, 0), "n"),
        (lambda: theory.peak_ratio(-1), "delta"),
        (lambda: theory.best_ratio(-1, 1), "r2"),
        (lambda: theory.frontier_point(ISOTROPIC, 0.5, -1), "weight"),
        (lambda: theory.finite_sample_mean(10, 0), "m"),
        (lambda: theory.finite_sample_quantile(10, 5, level=1.5), "level"),
        (lambda: theory.projection_norms(0, 5), "n"),
        (lambda: theory.norm_bounds(1, 10, 0.5), "p"),
        (lambda: theory.adversarial_bounds(-1, 1, 1, 1), "risk"),
    ],
)
def test_a_bad_argument_is_named(ask, argument):
    with pytest.raises(InputError, match=rf"\b{argument}\b"):
        ask()


def random_population(rng, m, r2, sigma2):
    i = np.arange(1.0, min(m, 60) + 1)
    spectrum, beta = i ** -rng.uniform(0, 6), rng.choice([None, "power"]) and i ** rng.uniform(-3, 3)
    return rng.choice(
        [
            lambda: theory.isotropic(m, r2, sigma2),
            lambda: theory.isotropic(m, r2, sigma2, rng.integers(1, min(m, 50) + 1)),
            lambda: theory.latent(m, r2, sigma2),
            lambda: theory.equicorrelated(m, r2, sigma2),
            lambda: theory.weak_features(m),
            lambda: theory.gaussian(spectrum, r2, sigma2, beta, rotate=rng.random() < 0.5),
            lambda: theory.ar1(len(i), r2, sigma2, rng.uniform(-1, 1), beta),
        ]
    )()


def test_every_setting_gives_a_number_or_a_reason(count=250, seed=0):
    rng, answers = np.random.default_rng(seed), 0
    for _ in range(count):
        n = int(10 ** rng.uniform(0.5, 6))
        m = max(1, round(n * rng.choice([1, 10 ** rng.uniform(-4, 4)])))
        r2, sigma2, strength = (10 ** rng.uniform(-9, 5, 3) * (rng.random(3) > 0.05)).tolist()
        population = random_population(rng, m, r2, sigma2)
        for predict in (
            partial(theory.adversarial, p=2, delta=strength),
            partial(theory.adversarial, p=inf, delta=strength),
            partial(theory.lasso, penalty=strength),
            partial(theory.sqrt_lasso, penalty=strength),
            partial(theory.ridge, penalty=strength),
        ):
            with suppress(NoTheory):
                limit = predict(population, n)
                assert population.sigma2 * (1 - 1e-9) <= limit.risk < inf
                assert 0 <= limit.true_support <= limit.support * (1 + 1e-9) <= population.m * (1 + 1e-8)
                answers += 1
                assert all(0 <= limit.norm(q) < inf for q in (1, 2, 3, inf))
                assert 0 <= limit.coef_error < inf and 0 <= limit.train_mse <= limit.risk * (1 + 1e-6)
    assert answers > 2.5 * count
