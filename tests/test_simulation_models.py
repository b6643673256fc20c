"""The data models: their exact risks against sampled rows, their keys, and their limits."""

import tracemalloc
from math import inf, sqrt
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from scipy import linalg, stats

import advreg_cli
from advreg_cli import Fit, InputError, adversarial_risk, train_adversarial
from advreg_cli.attacks import attacked_risk
from advreg_cli.config.sections import data_models
from advreg_cli.datasets.gaussian_law import GaussianLaw
from advreg_cli.datasets.rotations import RandomRotation
from advreg_cli.theory.relu_features import relu_features


def draw(name, seed=0, **keys):
    model = data_models()[name](**keys)
    return model.draw(np.random.default_rng(seed))(model)


def run(data, **config):
    with TemporaryDirectory() as out:
        return advreg_cli.run({"realizations": 1, "data": data} | config, out=out, jobs=1)


def assert_exact_risks(sample):
    X, y = sample.design.X, sample.y
    fit = Fit(np.random.default_rng(1).standard_normal(X.shape[1]) / 4, intercept=0.3)
    risk, abs_error = sample.score(fit)
    tolerance = 4 * sqrt(2 / len(y))  # four standard errors of a mean of squared normal values
    assert risk == pytest.approx(np.mean((y - fit.predict(X)) ** 2), rel=tolerance)
    sampled = adversarial_risk(X, y, fit.coef, p=inf, delta=0.3, intercept=0.3)
    assert attacked_risk(risk, abs_error, 0.3 * np.abs(fit.coef).sum()) == pytest.approx(sampled, rel=tolerance)
    if sample.truth is not None:  # the best linear predictor leaves errors that no feature is correlated with
        residual = y - X @ sample.truth
        assert np.all(np.abs(residual @ X) <= 4.5 * residual.std() * np.linalg.norm(X, axis=0))


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("isotropic", {"r2": 3, "sigma2": 0.5}),
        ("equicorrelated", {"rho": 0.7, "beta": "constant"}),
        ("latent", {"d": 3, "sigma2": 0.2}),
        ("latent", {"d": 30, "r2": 2}),
        ("weak-features", {}),
        ("misspecified", {"r2": 4, "alpha": 1e4}),
        ("random-features", {"d": 6}),
        ("random-features", {"d": 6, "features": "gaussian"}),
        ("ar1", {"rho": -0.8, "beta": "i"}),
        ("gaussian", {"spectrum": "9 / i^2", "beta": "(-1)^i"}),
        ("gaussian", {"spectrum": "9 / i^2", "nonzeros": 2, "rotate": True}),
        ("gaussian", {"spectrum": "9 / i", "rotate": True, "n": 40_000, "m": 79}),
    ],
)
def test_exact_risks_match_a_large_sample(name, keys):
    assert_exact_risks(draw(name, **{"n": 200_000, "m": 12} | keys))


@pytest.mark.parametrize("covariance", [linalg.toeplitz([3, 2, 1, 0]), np.ones((4, 4)), [1, 4, 0, 2]])
def test_any_covariance_has_exact_risks(covariance):
    sample = GaussianLaw.from_arrays(covariance, [1, 0, -2, 0.5], 0.3).sample(200_000, np.random.default_rng(0))
    assert_exact_risks(sample)
    expected = covariance if np.ndim(covariance) == 2 else np.diag(covariance)
    np.testing.assert_allclose(np.cov(sample.design.X.T), expected, atol=0.05)


def test_features_have_the_covariance_and_the_beta_that_their_keys_say():
    i = np.arange(1.0, 6)
    chain = draw("ar1", n=200_000, m=5, rho=0.7)
    np.testing.assert_allclose(np.cov(chain.design.X.T), linalg.toeplitz(0.7 ** (i - 1)), atol=0.015)
    keys = {"n": 200_000, "m": 5, "spectrum": "i / m", "beta": "1 / i", "r2": 4}
    plain, turned = draw("gaussian", **keys), draw("gaussian", rotate=True, **keys)
    np.testing.assert_allclose(np.cov(plain.design.X.T), np.diag(i / 5), atol=0.015)
    np.testing.assert_allclose(plain.truth, 2 / i / np.linalg.norm(1 / i))
    values, vectors = np.linalg.eigh(np.cov(turned.design.X.T))
    np.testing.assert_allclose(values, i / 5, atol=0.015)
    np.testing.assert_allclose(np.abs(turned.truth @ vectors), plain.truth, atol=0.06)
    assert np.abs(vectors).max() < 0.99


@pytest.mark.parametrize("m", [1, 40, 65, 1009, 4096])
def test_a_rotation_is_orthogonal_and_makes_any_vector_look_normal(m):
    rotation = RandomRotation(m, np.random.default_rng(m))
    for vector in (np.ones(m) / sqrt(m), np.eye(1, m)[0]):
        turned = rotation.turn(vector)
        assert turned @ turned == pytest.approx(1)
        np.testing.assert_allclose(rotation.turn_back(turned), vector, atol=1e-13)
        assert stats.kstest(turned * sqrt(m), "norm").pvalue > 0.001


@pytest.mark.parametrize(
    ("name", "keys"), [("ar1", {}), ("gaussian", {"spectrum": "1 / i"}), ("gaussian", {"rotate": True})]
)
def test_a_wide_draw_and_its_theory_form_no_square_matrix(name, keys):
    model = data_models()[name](n=20, m=20_011, beta="1 / i", **keys)
    tracemalloc.start()
    sample = model.draw(np.random.default_rng(0))(model)
    null_risk, population = sample.score(Fit(np.zeros(model.m)))[0], model.population()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * sample.design.X.nbytes
    assert population.null_risk == pytest.approx(null_risk, rel=2e-3)


@pytest.mark.parametrize(
    ("name", "first_targets"),
    [
        ("isotropic", [-0.95437319855, 1.3839130814]),
        ("equicorrelated", [-0.50921227738, 0.43442282897]),
        ("latent", [1.1088173145, 0.08364289857]),
        ("weak-features", [-0.288766506, 0.083475356107]),
        ("misspecified", [-0.92493643457, 1.293210294]),
        ("random-features", [-1.3649497889, -0.79513669658]),
    ],
)
def test_random_streams_stay_as_published(name, first_targets):
    """People cite their seeds. The numbers are those of version 0.1.0."""
    assert draw(name, n=5, m=30).y[:2] == pytest.approx(first_targets, rel=1e-9)


@pytest.mark.parametrize("beta", ["random", "sparse", "constant"])
def test_the_projection_has_the_law_of_real_projections(beta):
    real = [draw("isotropic", seed, n=8, m=20, sigma2=0, beta=beta).ridge(0) for seed in range(600)]
    drawn = [draw("projection", seed + 600, n=8, m=20, beta=beta).ridge(0) for seed in range(600)]
    for q in (1, 2, inf):
        assert stats.ks_2samp(np.linalg.norm(real, q, axis=1), np.linalg.norm(drawn, q, axis=1)).pvalue > 0.002


def test_fourier_features_approximate_their_kernel():
    model = data_models()["diabetes"](n=40, m=20_000, gamma=0.05, split="first")
    rows = model.rows()[0][:40]
    rows = rows / rows.std(axis=0)
    features = model.draw(np.random.default_rng(0))(model).design.X
    kernel = np.exp(-0.05 * ((rows[:, None] - rows) ** 2).sum(axis=2))
    np.testing.assert_allclose(features @ features.T, kernel, atol=0.04)


def test_nonzeros_implies_a_sparse_beta():
    table = run({"model": "isotropic", "n": 20, "m": 30, "nonzeros": [1, 20]})
    assert list(table["beta"]) == ["sparse", "sparse"] and list(table["true_support"]) == [1, 20]


def test_a_key_may_be_idle_at_its_default_or_at_some_points():
    plain = run({"model": "isotropic", "n": 20, "m": 30})
    spelled_out = run({"model": "isotropic", "n": 20, "m": 30, "beta": "random", "nonzeros": 1})
    mixed = run({"model": "isotropic", "n": 20, "m": 30, "beta": ["random", "sparse"], "nonzeros": 4})
    assert plain["risk"][0] == spelled_out["risk"][0] == mixed["risk"][0] and mixed["true_support"][1] == 4


def test_a_formula_may_use_the_keys_that_otherwise_share_a_draw():
    both = run({"model": "gaussian", "n": 20, "m": 30, "sigma2": [1, 4], "spectrum": "sigma2 / i"})
    alone = run({"model": "gaussian", "n": 20, "m": 30, "sigma2": 4, "spectrum": "4 / i"})
    assert both["risk"][1] == alone["risk"][0]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"model": "isotropic", "beta": "constant", "nonzeros": 3}, "nonzeros.*beta: sparse"),
        ({"model": "isotropic", "nonzeros": 31}, "nonzeros.*only m = 30"),
        ({"model": "latent", "nonzeros": 21}, "nonzeros.*only d = 20"),
        ({"model": "isotropic", "r2": 0, "beta": "constant"}, "beta.*r2: 0"),
        ({"model": "misspecified", "r2": 0, "alpha": 2}, "alpha.*r2: 0"),
        ({"model": "ar1", "m": 1, "rho": 0.9}, "rho.*one feature"),
        ({"model": "random-features", "attack_points": 10}, "attack_points"),
        ({"model": "ar1", "rho": 1}, "rho"),
        ({"model": "gaussian", "beta": "sparce"}, "Did you mean 'sparse'"),
        ({"model": "gaussian", "beta": "i > 30"}, "beta.*0 at every i"),
        ({"model": "gaussian", "beta": "1 / (i - 2)"}, "beta.*inf at i = 2"),
        ({"model": "gaussian", "spectrum": "5 - i"}, "spectrum.*-1 at i = 6"),
        ({"model": "gaussian", "spectrum": "j^-1"}, "unknown name 'j'"),
        ({"model": "gaussian", "spectrum": "0"}, "spectrum.*largest"),
        ({"model": "gaussian", "m": 1e11, "spectrum": "1e9 - i"}, "cannot be negative"),
    ],
)
def test_a_key_that_is_wrong_or_has_no_effect_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        run({"n": 20, "m": 30} | keys)


def test_theory_that_would_list_too_many_features_is_missing_at_once():
    table = run({"model": ["gaussian", "ar1"], "n": 1e10, "m": 1e11}, realizations=0)
    assert np.isnan(table["predicted_risk"]).all() and "at most 1,000,000 features" in table.meta["notes"][0]


@pytest.mark.parametrize(
    ("d", "m", "delta"), [(3, 100, 0.1), (9, 100, 0.01), (10, 100, 0.6), (50, 4, 0.3), (99, 99, 2)]
)
def test_an_attack_on_random_features_is_refused_where_its_risk_would_be_wrong(d, m, delta):
    with pytest.raises(InputError, match="far above the real one"):
        run({"model": "random-features", "n": 20, "m": m, "d": d}, attack={"p": 2, "delta": delta})


@pytest.mark.parametrize(("d", "m", "n", "sigma2"), [(10, 10, 100, 0), (10, 200, 210, 0.5), (20, 20, 100, 0)])
def test_at_the_largest_attack_allowed_the_stored_risk_is_near_the_real_one(d, m, n, sigma2):
    """The real attack is run on fresh points, and docs/theory.md states the range."""
    delta = min(d, m) / 20
    sample = draw("random-features", n=n, m=m, d=d, sigma2=sigma2, attack_points=1000)
    network, (whitened, to_coef) = sample.network, sample.attacked_design()
    for coef, least in (
        (sample.ridge(0), 0.8),
        (to_coef(train_adversarial(whitened.X, sample.y, p=2, delta=0.1).coef), 0.8),
        (advreg_cli.lasso(sample.design.X, sample.y, penalty=0.1).coef, 0.8),
        (30 * np.eye(1, m)[0], 0.7),
    ):
        fit = Fit(coef)
        shift = delta * sample.attack_norm(fit, 2)
        errors = np.abs(sample.fresh_y - relu_features(network.fresh_inputs, network.weights) @ coef)
        # Rescaling the errors to the exact risk takes the luck of these points out of the comparison.
        errors *= sqrt(sample.score(fit)[0] / np.mean(errors**2))
        real = sample.attack_ratio(fit, delta) * np.mean((errors + shift) ** 2)
        assert least < real / attacked_risk(*sample.score(fit), shift) < 1.05
