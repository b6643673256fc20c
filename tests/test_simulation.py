"""Exact risks against sampled test sets, and the theory against simulation at settings no figure uses."""

from math import inf

import numpy as np
import pytest
from scipy.stats import ks_2samp

import advreg_cli
from advreg_cli import Fit, adversarial_risk
from advreg_cli.attacks import attacked_risk
from advreg_cli.config.sections import data_models


def draw(name, seed=0, **keys):
    model = data_models()[name](**keys)
    return model.draw(np.random.default_rng(seed))(model)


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
    ],
)
def test_exact_risks_match_a_large_sample(name, keys):
    sample = draw(name, n=300_000, m=12, **keys)
    fit = Fit(np.random.default_rng(1).standard_normal(12) / 4, intercept=0.3)
    risk, abs_error = sample.score(fit)
    X, y = sample.design.X, sample.y
    assert risk == pytest.approx(np.mean((y - fit.predict(X)) ** 2), rel=0.012)
    sampled = adversarial_risk(X, y, fit.coef, p=inf, delta=0.3, intercept=0.3)
    assert attacked_risk(risk, abs_error, 0.3 * np.abs(fit.coef).sum()) == pytest.approx(sampled, rel=0.012)


@pytest.mark.parametrize("beta", ["random", "sparse", "constant"])
def test_the_projection_has_the_law_of_real_projections(beta):
    real = [draw("isotropic", seed, n=8, m=20, sigma2=0, beta=beta).ridge(0) for seed in range(600)]
    drawn = [draw("projection", seed + 600, n=8, m=20, beta=beta).ridge(0) for seed in range(600)]
    for q in (1, 2, inf):
        assert ks_2samp(np.linalg.norm(real, q, axis=1), np.linalg.norm(drawn, q, axis=1)).pvalue > 0.002


def test_fourier_features_approximate_their_kernel():
    model = data_models()["diabetes"](n=40, m=20_000, gamma=0.05, split="first")
    rows = model.rows()[0][:40]
    rows = rows / rows.std(axis=0)
    features = model.draw(np.random.default_rng(0))(model).design.X
    kernel = np.exp(-0.05 * ((rows[:, None] - rows) ** 2).sum(axis=2))
    np.testing.assert_allclose(features @ features.T, kernel, atol=0.04)


L2_FAMILY = ["min-norm", {"name": "ridge", "penalty": 0.07}, {"name": "adversarial", "p": 2, "delta": [0.15, 0.5]}]
SPARSE_FAMILY = ["min-l1-norm", {"name": "lasso", "penalty": 0.06}, {"name": "adversarial", "p": "inf", "delta": 0.03}]


@pytest.mark.parametrize(
    ("data", "estimator"),
    [
        ({"model": "isotropic", "r2": 3, "sigma2": 0.7, "scaling": 0.1}, [*L2_FAMILY, *SPARSE_FAMILY]),
        (
            {"model": "isotropic", "beta": "sparse", "nonzeros": 5},
            [*L2_FAMILY, {"name": "pareto", "delta": 0.3, "weight": 2}],
        ),
        ({"model": "equicorrelated", "rho": 0.3}, L2_FAMILY),
        ({"model": "equicorrelated", "rho": 0.3, "beta": "constant"}, [*L2_FAMILY, "equal-weights"]),
        ({"model": "latent", "d": 12, "sigma2": 0.3}, L2_FAMILY),
        ({"model": "weak-features", "scaling": "sqrtlog"}, [*L2_FAMILY, "equal-weights"]),
        ({"model": "misspecified", "r2": 2, "alpha": 0.7}, [*L2_FAMILY, *SPARSE_FAMILY]),
        ({"model": "random-features", "d": 70, "features": ["relu", "gaussian"]}, L2_FAMILY[2]),
    ],
)
def test_theory_matches_simulation(data, estimator, tmp_path):
    norms = [2] if data["model"] == "random-features" else [1, 1.5, 2, "inf"]
    attack = {"p": norms, "delta": 0.2}
    config = {
        "realizations": 40,
        "data": data | {"n": 160, "ratio": [0.35, 2.6]},
        "estimator": estimator,
        "attack": attack,
    }
    table = advreg_cli.run(config, out=tmp_path, jobs=1)
    for name in ("risk", "adv_risk", "norm_q"):
        ratios = np.median((table[name] / table[f"predicted_{name}"]).reshape(-1, 40, len(norms)), axis=1)
        assert np.abs(ratios - 1).max() < 0.12, name
        assert np.abs(ratios - 1).mean() < 0.035, name


def test_theory_alone_answers_at_any_size(tmp_path):
    config = {"realizations": 0, "data": {"model": "misspecified", "n": "2e8", "ratio": 2, "r2": 4}}
    table = advreg_cli.run(config, out=tmp_path)
    assert (table["predicted_risk"][0], table["predicted_norm_2"][0] ** 2) == pytest.approx((6, 3.66667), rel=1e-5)
    assert np.isnan(table["risk"]).all() and list(table["status"]) == ["theory"]


def test_no_theory_is_nan_with_a_reason(tmp_path):
    config = {
        "data": {"model": "isotropic", "n": 20, "m": 30, "sigma2": 0},
        "estimator": {"name": "lasso", "penalty": 0.1},
    }
    table = advreg_cli.run(config, out=tmp_path)
    assert np.isnan(table["predicted_risk"]).all() and np.isfinite(table["risk"]).all()
    assert "sigma2 > 0" in table.meta["notes"][0]
