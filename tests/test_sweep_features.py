"""Formulas, chosen strengths and measurements in a sweep, held against the same work done by hand."""

import gc
import math

import numpy as np
import pytest
from conftest import assert_same_table, write

import advreg_cli
from advreg_cli import InputError, theory
from advreg_cli.config.experiment import load_experiment
from advreg_cli.results.curves import Rows
from advreg_cli.runner import plan
from advreg_cli.runner.run import Run
from advreg_cli.solvers.design import Design

# A failed fit warns, and would otherwise pass for equal as NaN.
pytestmark = pytest.mark.filterwarnings("error:.*rows are missing", "ignore:.*held a different table")

SPARSE = {"model": "isotropic", "n": 30, "m": 12, "beta": "sparse", "nonzeros": 3, "sigma2": 0.1}


def run(**config):
    return advreg_cli.run({"realizations": 2} | config, jobs=1)


def test_a_formula_gives_the_rows_of_its_value_and_is_one_curve(folder):
    data = {"model": "isotropic", "n": [20, 40], "m": 30, "scaling": "sqrt"}
    estimator = {"name": "adversarial", "p": "inf", "delta": ["sqrt(log(m) / n) / eta", "sqrt(log(m)/n)/eta", 0.1]}
    table = run(data=data, estimator=estimator, attack={"p": 2, "delta": "1 / ratio"})
    rows = Rows(table)
    assert rows.distinct("train_delta") == ["sqrt(log(m) / n) / eta", 0.1]
    assert rows.curve_keys("n", ["adv_risk"]) == ["train_delta"]
    np.testing.assert_allclose(table["delta"], table["n"] / 30)

    radius = math.sqrt(math.log(30) / 40) / math.sqrt(30)
    plain = run(data=data | {"n": 40}, estimator=estimator | {"delta": radius}, attack={"p": 2, "delta": 1 / 0.75})
    chosen = rows.where({"train_delta": ["sqrt( log(m)/n )/eta"], "n": ["40"]})
    for name in ("train_delta", "strength", "risk", "adv_risk", "predicted_risk"):
        np.testing.assert_array_equal(chosen[name], plain[name])
    assert_same_table(advreg_cli.run(table.meta["config"], jobs=1), table)


def test_an_attack_follows_a_formula_of_the_training_radius(folder):
    estimator = ["min-norm", {"name": "adversarial", "p": 2, "delta": ["1 / n", 0.2]}]
    rows = Rows(run(data=SPARSE | {"n": [10, 20]}, estimator=estimator, attack={"delta": "train"}))
    assert rows["delta"][::2].tolist() == [0, 0.1, 0.2, 0, 0.05, 0.2]
    assert len(rows.split(rows.curve_keys("n", ["adv_risk"]))) == 3


def test_a_range_between_formulas(folder):
    penalty = {"from": "0.1 / n", "to": "10 / n", "points": 3, "spacing": "log"}
    table = run(data=SPARSE | {"n": [10, 20]}, estimator={"name": "ridge", "penalty": penalty}, realizations=0)
    np.testing.assert_allclose(table["strength"], [0.01, 0.1, 1, 0.005, 0.05, 0.5])


def test_formulas_reach_a_plug_in_and_its_words_stay_words(folder):
    def leading(X, y, count=1, method="l-bfgs", mode="m"):
        assert (type(count), method, mode) == (int, "newton-cg", "n")
        return (np.arange(X.shape[1]) < count) * 1.0

    table = run(data=SPARSE, estimator={"name": leading, "count": "m / 3", "method": "newton-cg", "mode": "n"})
    assert table["support"].tolist() == [4, 4]


def test_measurements_are_those_of_the_scaled_inputs(folder):
    def by_hand(coef, beta, X, y):
        return {
            "count": np.sum(coef != 0),
            "found": np.sum((coef != 0) & (beta != 0)),
            "distance": np.sum((coef - beta) ** 2),
            "fitted": np.mean((y - X @ coef) ** 2),
        }

    estimator = ["min-norm", {"name": ["lasso", "ridge", "sqrt-lasso"], "penalty": 0.05}]
    table = run(data=SPARSE | {"scaling": ["none", "sqrt"]}, estimator=estimator, measure=by_hand)
    pairs = {"support": "count", "true_support": "found", "coef_error": "distance", "train_mse": "fitted"}
    for ours, theirs in pairs.items():
        np.testing.assert_allclose(table[ours], table[theirs], rtol=1e-12)
    assert table["support"].min() < 12 == table["support"].max()
    # On isotropic inputs x/η the excess risk is ‖β̂ − β‖²/η².
    np.testing.assert_allclose(table["risk"] - 0.1, table["coef_error"] / np.where(table["scaling"] == "sqrt", 12, 1))
    np.testing.assert_array_equal(table["strength"], table["penalty"])
    assert Rows(advreg_cli.load("experiment")).describe("distance - risk").role == "measurement"


@pytest.mark.parametrize("word", ["cv", "auto"])
def test_a_chosen_radius_is_that_of_the_estimator_class(folder, word):
    def by_hand(coef, beta, X, y):
        model = advreg_cli.AdversarialRegressor(delta=word, fit_intercept=False).fit(X, y)
        return {"chosen": model.delta_, "apart": abs(model.coef_ - coef).max()}

    estimator = {"name": "adversarial", "p": "inf", "delta": word}
    table = run(data=SPARSE | {"scaling": "sqrt"}, estimator=estimator, measure=by_hand)
    np.testing.assert_allclose(table["strength"], table["chosen"], rtol=1e-9)
    assert table["apart"].max() < 1e-5 and len(set(table["strength"])) == 2
    assert np.isnan(table["train_delta"]).all() and np.isnan(table["predicted_risk"]).all()


def test_a_chosen_penalty_is_the_one_that_the_fit_used(folder):
    def stationarity(coef, beta, X, y):
        # The KKT conditions give each method's penalty from its solution.
        residual = y - X @ coef
        slope = X.T @ residual / len(y)
        rmse = math.sqrt(np.mean(residual**2))
        return {"lasso": 2 * abs(slope).max(), "ridge": slope[0] / coef[0], "root": abs(slope).max() / rmse}

    estimator = {"name": ["lasso", "ridge", "sqrt-lasso"], "penalty": "CV"}
    table = run(data=SPARSE | {"scaling": "sqrt"}, estimator=estimator, measure=stationarity)
    implied = np.r_[table["lasso"][:2], table["ridge"][2:4], table["root"][4:]]
    np.testing.assert_allclose(table["strength"], implied, rtol=1e-3)


def test_a_row_does_not_depend_on_the_other_estimators(folder):
    alone = run(data=SPARSE, estimator={"name": "lasso", "penalty": ["cv", 0.1]})
    among = {"name": ["ridge", "lasso"], "penalty": [0.3, "cv", 0.1], "label": "mine"}
    rows = Rows(advreg_cli.run({"data": SPARSE, "estimator": among, "realizations": 2}, jobs=1, force=True))
    shared = rows.where({"estimator": ["lasso"], "penalty": ["cv", "0.1"], "label": ["mine"]})
    assert shared["risk"].tobytes() == alone["risk"].tobytes()


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        ("1.0", "returned a float"),
        ("{'risk': 1}", "'risk', but that name is taken"),
        ("{'nonzeros': 1}", "that name is taken"),
        ("{'a b': 1}", "under the name 'a b'"),
        ("{'a': coef}", "ndarray as 'a'"),
        ("{f'a{i}': i for i in range(1000)}", "above the limit"),
    ],
)
def test_a_measure_that_gives_no_columns_stops_the_run(folder, returned, message):
    write("mine.py", f"def f(coef, beta, X, y): return {returned}")
    with pytest.raises(InputError, match=f"mine.py:f.*{message}"):
        run(data=SPARSE, measure="mine.py:f")


def test_an_edited_measure_runs_again_and_a_missing_name_is_noted(folder):
    for value in (1, 2):
        write("mine.py", f"def f(coef, beta, X, y): return {{'mine': {value}}}")
        table = run(data=SPARSE, measure="mine.py:f", figure={"y": "mien"})
        assert table["mine"].tolist() == [value] * 2
    assert "'mien', which your code did not report. Did you mean 'mine'" in table.meta["notes"][-1]


def test_a_change_to_the_theory_keeps_the_fits_and_renews_the_predictions(folder, monkeypatch):
    config = {"data": SPARSE, "realizations": 2}
    advreg_cli.run(config, jobs=1)
    monkeypatch.setattr(plan, "theory_version", lambda: "edited")
    assert [task.realization for task in Run([load_experiment(config)], folder / "outputs").tasks] == [-1]


def test_the_null_risk_is_that_of_a_fit_of_zero(folder):
    data = {"model": "equicorrelated", "n": 20, "m": 10, "beta": "constant", "rho": 0.5}
    table = run(data=data, estimator={"name": "lasso", "penalty": 1e6})
    np.testing.assert_allclose(table["null_risk"], table["risk"])
    assert table["risk"][0] == pytest.approx(1 + 0.5 + 0.5 * 10)


def test_a_missing_prediction_has_its_reason_and_a_note_only_if_it_is_used(folder, monkeypatch):
    def norm(limit, q):
        if q == 1:
            raise theory.NoTheory("unknown")
        return 1.0

    monkeypatch.setattr(theory.Limit, "norm", norm)
    config = {"data": {"model": "isotropic", "n": 200, "m": 400}, "realizations": 0}
    table = run(**config, figure={"y": "norm_2"})
    assert np.isnan(table["predicted_norm_1"]).all() and np.isfinite(table["predicted_risk"]).all()
    assert table.meta["missing_predictions"]["unknown"] == ["predicted_norm_1"] and not table.meta["notes"]
    assert run(**config, figure={"y": "2 * norm_1"}).meta["notes"][0].startswith("predicted_norm_1: NaN")
    attacked = run(**config, figure={"y": "risk"}, attack={"p": "inf", "delta": 1})
    assert attacked.meta["notes"][0].startswith("predicted_adv_risk: NaN")


@pytest.mark.parametrize(
    "estimator", ["min-norm", {"name": "lasso", "penalty": 0.5}, {"name": "ridge", "penalty": "cv"}]
)
def test_a_draw_is_freed_without_the_cycle_collector(folder, estimator):
    """The collector counts objects and not bytes, so draws that wait for it could fill the memory."""

    def designs():
        return sum(type(found) is Design for found in gc.get_objects())

    gc.disable()
    try:
        before = designs()
        run(data=SPARSE, estimator=estimator)
        assert designs() == before
    finally:
        gc.enable()
