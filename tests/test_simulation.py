"""The theory against the median of simulations, at settings that no figure uses."""

import numpy as np
import pytest

import advreg_cli

L2_FAMILY = ["min-norm", {"name": "ridge", "penalty": 0.07}, {"name": "adversarial", "p": 2, "delta": [0.15, 0.5]}]
SPARSE_FAMILY = [
    {"name": "lasso", "penalty": 0.05},
    {"name": "sqrt-lasso", "penalty": 0.04},
    {"name": "adversarial", "p": "inf", "delta": 0.05},
]
POWER_LAW = {"model": "gaussian", "spectrum": "3 * i^-0.4", "sigma2": 0.3}
DRAWS = 31


def errors(data, estimator, folder, norms=(1, 1.5, 2, "inf")):
    """For each column: |median/prediction − 1| at each data point, estimator and attack."""
    config = {
        "realizations": DRAWS,
        "data": {"n": 160, "ratio": [0.35, 2.6]} | data,
        "estimator": estimator,
        "attack": {"p": list(norms), "delta": 0.2},
    }
    table = advreg_cli.run(config, out=folder, jobs=1)

    def of(name):
        ratios = (table[name] / table[f"predicted_{name}"]).reshape(-1, DRAWS, len(norms))
        return np.abs(np.median(ratios, axis=1) - 1)

    return of


@pytest.mark.parametrize(
    ("data", "estimator"),
    [
        ({"model": "isotropic", "r2": 3, "sigma2": 0.7, "scaling": 0.1}, [*L2_FAMILY, "min-l1-norm", SPARSE_FAMILY[0]]),
        ({"model": "isotropic", "nonzeros": 5}, [*L2_FAMILY, {"name": "pareto", "delta": 0.3, "weight": 2}]),
        ({"model": "equicorrelated", "rho": 0.3}, L2_FAMILY),
        ({"model": "equicorrelated", "rho": 0.3, "beta": "constant"}, [*L2_FAMILY, "equal-weights"]),
        ({"model": "latent", "d": 12, "sigma2": 0.3}, L2_FAMILY),
        ({"model": "weak-features", "scaling": "sqrtlog"}, [*L2_FAMILY, "equal-weights"]),
        ({"model": "misspecified", "r2": 2, "alpha": 0.7}, L2_FAMILY),
        ({"model": "ar1", "rho": 0.6, "beta": "i^-1"}, [*L2_FAMILY, "equal-weights"]),
        ({"model": "ar1", "rho": -0.4}, L2_FAMILY),
        (POWER_LAW | {"beta": "i^-0.5"}, [*L2_FAMILY, "equal-weights"]),
        (POWER_LAW | {"beta": "constant", "rotate": True}, L2_FAMILY),
    ],
)
def test_ridge_and_l2_training(data, estimator, tmp_path):
    # The median of 31 draws scatters by about 3% at n = 160, and each bound is on the worst of up to 40 of them.
    of = errors(data, estimator, tmp_path)
    for name in ("risk", "adv_risk", "norm_q"):
        assert of(name).max() < 0.12 and of(name).mean() < 0.035, name
    # At m = 56 this is nearly a χ²(56), whose median over 31 draws scatters by 5%. The bound is three times that.
    assert of("coef_error").max() < 0.15


@pytest.mark.parametrize(
    "data",
    [
        {"model": "isotropic", "nonzeros": 12, "sigma2": 0.4},
        {"model": "latent", "d": 12, "sigma2": 0.3},
        POWER_LAW,
        POWER_LAW | {"beta": "i^-1"},
        POWER_LAW | {"beta": "i <= 3", "rotate": True},
    ],
)
def test_sparse_estimators(data, tmp_path):
    of = errors(data, SPARSE_FAMILY, tmp_path, norms=["inf"])
    for name in ("risk", "norm_1", "support", "true_support"):
        assert of(name).max() < 0.08, name
    for name in ("coef_error", "adv_risk"):  # these are squares, so their errors are twice as large
        assert of(name).max() < 0.16, name


def test_training_error(tmp_path):
    estimator = [{"name": ["ridge", "lasso"], "penalty": 0.2}, {"name": "adversarial", "p": "inf", "delta": 0.12}]
    of = errors({"model": "isotropic", "nonzeros": 12, "ratio": 1.5}, estimator, tmp_path, norms=[2])
    assert of("train_mse").max() < 0.12


def test_random_features(tmp_path):
    data = {"model": "random-features", "d": 70, "features": ["relu", "gaussian"]}
    of = errors(data, L2_FAMILY[2], tmp_path, norms=[2])
    for name in ("risk", "adv_risk", "norm_q"):
        assert of(name).max() < 0.12 and of(name).mean() < 0.035, name


@pytest.mark.parametrize("estimator", [{"name": "adversarial", "p": 2}, {"name": "ridge"}])
def test_at_the_interpolation_threshold_a_prediction_is_close_or_missing(estimator, tmp_path):
    strength = {"delta" if "p" in estimator else "penalty": [1e-7, 1e-5, 1e-3, 0.01, 0.03, 0.1]}
    data = {"model": "isotropic", "n": 40, "m": [36, 39, 40, 44]}
    table = advreg_cli.run({"realizations": 101, "data": data, "estimator": estimator | strength}, out=tmp_path, jobs=1)
    ratios = np.median((table["risk"] / table["predicted_risk"]).reshape(4, 6, 101), axis=2)
    assert np.isnan(ratios[1:3, :2]).all() and np.isfinite(ratios[[0, 3]]).all() and np.isfinite(ratios[:, -1]).all()
    # The tolerance of 15%, and three times the scatter of 8% that these heavy-tailed medians have.
    assert np.nanmax(np.abs(np.log(ratios))) < 0.15 + 3 * 0.08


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
