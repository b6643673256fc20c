"""The data models of real rows: `table` and `diabetes`."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from table_tools import fit, houses, one_hot, predict, save

import advreg_cli
from advreg_cli import InputError
from advreg_cli.datasets.held_out import fourier_features

# A sweep that is run from Python gives its notes as warnings.
pytestmark = [pytest.mark.usefixtures("folder"), pytest.mark.filterwarnings("ignore:t.csv", "ignore:outputs")]


def sweep(table, keys, **sections):
    data = {"model": "table", "path": save(table), "target": "y"} | keys
    return advreg_cli.run({"realizations": 1, "data": data} | sections, jobs=1, name="t")


def test_a_split_is_filled_from_its_training_rows_and_categories_do_not_move():
    table = houses()
    table.loc[::7, "area"] = np.nan
    results = sweep(
        table,
        {"n": 40, "split": "first", "fill_missing": True},
        estimator={"name": "ridge", "penalty": 0.1},
        attack={"p": "inf", "delta": 0.3},
    )
    X, y = one_hot(table), table["y"].to_numpy()
    model = make_pipeline(SimpleImputer(), StandardScaler(), Ridge(40 * 0.1)).fit(X[:40], y[:40])
    errors = np.abs(y[40:] - model.predict(X[40:]))
    assert results["risk"] == pytest.approx([np.mean(errors**2)])
    assert results["adv_risk"] == pytest.approx([np.mean((errors + 0.3 * np.abs(model[-1].coef_[:2]).sum()) ** 2)])


@pytest.mark.parametrize("delta", [0.05, "auto"])
def test_a_sweep_gives_the_model_of_fit(delta):
    table = houses()
    estimator = {"name": "adversarial", "p": "inf", "delta": delta, "intercept": True}
    results = sweep(table, {"n": 40, "split": "first"}, estimator=estimator)
    fit(table[:40], "--delta", results["strength"][0])
    assert results["risk"] == pytest.approx([np.mean((table["y"][40:] - predict(table[40:])) ** 2)])


@pytest.mark.parametrize(("x_offset", "y_offset"), [(3, 10), (300, 1e4), (1e7, 1e7)])
def test_offsets_do_not_move_a_centred_sweep(x_offset, y_offset):
    X = np.random.default_rng(0).standard_normal((30, 60))
    plain, shifted = (
        sweep(pd.DataFrame(X + dx).add_prefix("x").assign(y=X[:, 0] + dy), {"n": 20})["risk"]
        for dx, dy in ((0, 0), (x_offset, y_offset))
    )
    np.testing.assert_allclose(shifted, plain, rtol=1e-6)


def test_the_hint_for_a_table_without_a_header_names_config_keys():
    rows = houses()[["area", "age", "y"]].to_csv(header=False, index=False)
    with pytest.raises(InputError) as refusal:
        sweep(rows, {})
    assert "`no_header: true` and `target: column3`" in refusal.value.hint
    assert np.isfinite(sweep(rows, {"no_header": True, "target": "column3"})["risk"]).all()


def test_gamma_needs_fourier_features_but_a_stored_config_runs_again():
    with pytest.raises(InputError, match=r"gamma.*Fourier"):
        sweep(houses(), {"gamma": 2})
    first = sweep(houses(), {})
    with np.load("outputs/t/results.npz") as stored:
        config = json.loads(str(stored["meta"]))["config"]
    config["data"]["gamma"] = 0.6  # Results of format 1 spell out every default.
    assert advreg_cli.run(config, jobs=1, name="again")["risk"] == first["risk"]


def test_fourier_features_are_the_cosines_of_their_random_stream():
    X, rng = np.random.default_rng(0).standard_normal((50, 4)), np.random.default_rng(1)
    angles = X @ rng.normal(scale=np.sqrt(2 * 0.6), size=(4, 1000)) + rng.uniform(0, 2 * np.pi, 1000)
    features = fourier_features(X, 1000, 0.6, np.random.default_rng(1))
    # An angle near 20 is itself rounded by 4e-15 at each of its five terms.
    np.testing.assert_allclose(features / np.sqrt(2 / 1000), np.cos(angles), rtol=0, atol=5e-14)
