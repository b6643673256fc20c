"""The table does not depend on how it was computed, and the cache answers to meaning."""

import json
import sqlite3
from math import inf

import numpy as np
import pytest
from conftest import ROOT, assert_same_table, write

import advreg_cli
from advreg_cli import InputError
from advreg_cli.config.experiment import load_experiment
from advreg_cli.config.sections import data_models, estimators
from advreg_cli.config.validation import keys_of
from advreg_cli.process_pool import LocalPool
from advreg_cli.results.keeping import save_results
from advreg_cli.results.store import Results
from advreg_cli.runner import execute, plan, worker
from advreg_cli.runner.plan import Plan
from advreg_cli.runner.run import Run

SWEEP = {
    "realizations": 3,
    "data": {"model": "latent", "n": 30, "m": [10, 30, 200], "sigma2": [0.1, 1], "scaling": ["none", "sqrt"]},
    "estimator": [
        "min-norm",
        {"name": ["ridge", "lasso"], "penalty": [0.01, 0.1]},
        {"name": "adversarial", "p": [2, "inf"], "delta": [0.01, 0.05]},
    ],
    "attack": {"p": [1.5, "inf"], "delta": [0, 0.1]},
}


def cached_share(config, out="outputs"):
    from pathlib import Path

    (tally,) = Run([load_experiment(config)], Path(out)).tallies
    return tally.cached / tally.fits


def test_a_smaller_sweep_is_part_of_a_larger_one(folder):
    whole = advreg_cli.run(SWEEP, out="whole", jobs=1)
    part = SWEEP | {"realizations": 2, "data": SWEEP["data"] | {"m": 200, "sigma2": 1}}
    part["estimator"] = [{"name": "lasso", "penalty": 0.1}, {"name": "adversarial", "p": "inf", "delta": 0.01}]
    lasso, trained = (
        (whole["estimator"] == "lasso") & (whole["penalty"] == 0.1),
        (whole["train_p"] == inf) & (whole["train_delta"] == 0.01),
    )
    shared = (whole["realization"] < 2) & (whole["m"] == 200) & (whole["sigma2"] == 1) & (lasso | trained)
    small = advreg_cli.run(part, jobs=1)
    for name in ("risk", "adv_risk", "norm_1", "gap", "predicted_risk"):
        assert small[name].tobytes() == whole[name][shared].tobytes()
    assert 0 < cached_share(SWEEP) < 1
    assert_same_table(advreg_cli.run(SWEEP, jobs=1), whole)
    assert cached_share(SWEEP) == 1
    assert len(set(whole["risk"][whole["estimator"] == "min-norm"])) == 3 * 2 * 3


def test_batches_that_run_out_of_time_lose_nothing(folder, monkeypatch):
    config = SWEEP | {"realizations": 1}
    expected = advreg_cli.run(config, out="whole", jobs=1)
    monkeypatch.setattr(worker, "SLICE_SECONDS", 0)
    assert_same_table(advreg_cli.run(config, jobs=1), expected)


def test_scaling_equals_fitting_the_scaled_inputs(folder):
    write(
        "plain.py",
        """
        import advreg_cli, numpy as np
        def ridge(X, y): return np.linalg.solve(X.T @ X + len(y) * 0.02 * np.eye(X.shape[1]), X.T @ y)
        def lasso(X, y): return advreg_cli.lasso(X, y, penalty=0.02).coef
        def trained(X, y): return advreg_cli.train_adversarial(X, y, p=np.inf, delta=0.02).coef
        def least(X, y): return np.linalg.lstsq(X, y)[0]
        """,
    )
    config = {
        "data": {"model": "isotropic", "n": 20, "m": 50, "scaling": ["sqrt", -0.3]},
        "attack": {"p": 3, "delta": 0.1},
    }
    builtin = [
        {"name": ["ridge", "lasso"], "penalty": 0.02},
        {"name": "adversarial", "p": "inf", "delta": 0.02},
        "min-norm",
    ]
    ours = advreg_cli.run(config | {"estimator": builtin}, jobs=1)
    plain = advreg_cli.run(
        config | {"estimator": [f"plain.py:{name}" for name in ("ridge", "lasso", "trained", "least")]}, jobs=1
    )
    for name in ("risk", "adv_risk", "norm_1", "norm_2", "norm_inf", "norm_q", "train_mse"):
        np.testing.assert_allclose(ours[name], plain[name], rtol=1e-6, atol=1e-12)


def keys(config):
    return {slot.key for slot in Plan([load_experiment(config)]).slots}


BASES = {"n": 30, "m": 8, "penalty": 0.1, "p": 2, "delta": 0.1, "weight": 1, "path": "t.csv", "target": "y"}
CHANGES = {
    **{
        "n": 31,
        "m": 9,
        "r2": 2,
        "sigma2": 2,
        "beta": "constant",
        "nonzeros": 2,
        "rho": 0.1,
        "d": 3,
        "alpha": 2,
        "gamma": 1,
    },
    **{
        "attack_points": 5,
        "split": "first",
        "standardize": False,
        "center": False,
        "path": "u.csv",
        "target": "a",
        "drop": "a",
    },
    **{"encode": "b", "penalty": 0.2, "p": "inf", "delta": 0.2, "unit": "zero", "intercept": True, "weight": 2},
}
# These reach the key through m, the estimator's strength, or the numbers that were read.
INDIRECT = {"ratio", "scaling", "drop_missing", "decimal", "encoding", "sheet"}


def test_every_key_that_decides_a_fit_changes_its_cache_key(folder, monkeypatch):
    for name, shift in (("t.csv", 0), ("u.csv", 1)):
        write(name, "a,b,y\n" + "".join(f"{i},{i % 3},{i * i + shift}\n" for i in range(40)))
    for section, tag, kinds in (("data", "model", data_models()), ("estimator", "name", estimators())):
        for name, kind in kinds.items():
            entry = {tag: name} | {key: BASES[key] for key in keys_of(kind) if key in BASES}
            config = {"data": {"model": "isotropic", "n": 30, "m": 8}, section: entry}
            for key in set(keys_of(kind)) - INDIRECT - ({"sigma2"} if name == "projection" else set()):
                change = {key: CHANGES.get(key, "gaussian" if name == "random-features" else "columns")}
                if change == {"features": "columns"}:
                    config = config | {section: (entry := entry | {"m": 2})}
                assert keys(config) != keys(config | {section: entry | change}), (name, key)
    config = {"data": {"model": "isotropic", "n": 30, "m": 16}, "estimator": {"name": "ridge", "penalty": 1}}
    before = keys(config)
    assert before != keys(config | {"seed": 1})
    assert before != keys(config | {"data": config["data"] | {"scaling": "sqrt"}})
    assert before != keys(config | {"attack": {"p": 3, "delta": 1}})
    monkeypatch.setattr(plan, "numerics_version", lambda: "another")
    assert before != keys(config)


def test_wording_does_not_change_the_cache_key():
    plain = {
        "data": {"model": "isotropic", "n": 30, "m": 60, "scaling": "sqrt"},
        "estimator": {"name": "ridge", "penalty": 1},
    }
    reworded = {
        "title": "Other",
        "estimator": [{"penalty": "1.0e0", "name": "Ridge"}],
        "data": {"scaling": 0.5, "ratio": 2, "n": "3e1", "model": "isotropic", "r2": 1},
        "attack": {"p": "inf", "delta": 3},
    }
    assert keys(plain) == keys(reworded)
    assert keys("fig1") == keys("fig7") == keys("figS7") == keys("figS9")


def test_an_altered_cache_row_is_computed_again(folder):
    config = {"data": {"model": "isotropic", "n": 9, "m": 5}}
    first = advreg_cli.run(config)
    with sqlite3.connect("outputs/cache.sqlite") as connection:
        connection.execute("UPDATE fits SET measures = zeroblob(length(measures)) WHERE realization = 3")
    connection.close()
    assert cached_share(config) == 0.9
    assert_same_table(advreg_cli.run(config), first)


def test_edited_tables_and_plugins_are_not_served_from_the_cache(folder):
    table = "a,y\n" + "".join(f"{i},{i * i}\n" for i in range(20))
    write("sub/t.csv", table)
    write("sub/mine.py", "def fit(X, y, c): return [c]")
    write("sub/c.yaml", "data: {model: table, path: t.csv, target: Y}\nestimator: {name: 'mine.py:fit', c: [1, 2]}")
    first = advreg_cli.run("sub/c.yaml", jobs=1)
    assert set(first["norm_1"]) == set(first["c"]) == {1, 2} and (first["n"][0], first["m"][0]) == (16, 1)
    write("sub/t.csv", table.replace(",", ";"))
    assert cached_share("sub/c.yaml") == 1
    write("sub/t.csv", table.replace("361", "362"))
    assert cached_share("sub/c.yaml") == 0
    write("sub/t.csv", table)
    write("sub/mine.py", "def fit(X, y, c): return [3 * c]")
    assert set(advreg_cli.run("sub/c.yaml", jobs=1)["norm_1"]) == {3, 6}


def test_data_points_with_equal_values_under_other_keys_do_not_share_a_draw(folder):
    write("mine.py", "def data(rng, n, m, a=0, b=0): return rng.normal(size=(n, m)) + a, rng.normal(size=n) + b")
    entries = [{"model": "mine.py:data", "n": 9, "m": 2, key: 5} for key in "ab"]
    together = advreg_cli.run({"data": entries}, jobs=1)
    alone = advreg_cli.run({"data": entries[1]}, out="alone", jobs=1)
    np.testing.assert_array_equal(together["risk"][10:], alone["risk"])


def test_own_data_and_a_scikit_learn_estimator(folder):
    write(
        "mine.py",
        "def signs(rng, n, m, noise=1):\n X = rng.choice([-1., 1.], (n, m))\n"
        " return X, X[:, 0] + noise * rng.normal(size=n)",
    )
    estimator = [{"name": "sklearn.linear_model.Ridge", "alpha": 50}, {"name": "ridge", "penalty": 0.1}]
    table = advreg_cli.run(
        {"data": {"model": "mine.py:signs", "n": 500, "m": 3, "noise": 2}, "estimator": estimator}, jobs=1
    )
    np.testing.assert_allclose(*table["risk"].reshape(2, -1), rtol=1e-10)
    assert np.median(table["risk"]) == pytest.approx(4, rel=0.08)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        ("absent.py:fit", "cannot read absent.py"),
        ("mine.py:fat", "Did you mean 'fit'"),
        ("mine.py:fit", "estimator.c: mine.py:fit requires this key"),
        ({"name": "mine.py:fit", "cc": 1}, "unknown key. Did you mean 'c'"),
        ("broken.py:fit", r"ZeroDivisionError.*\(broken.py, line 2\)"),
        ({"name": "sklearn.linear_model.Ridge", "alpha": [1, -1]}, "'alpha' parameter of Ridge"),
        ("sklearn.linear_model.Rige", "Did you mean 'Ridge'"),
    ],
)
def test_plugin_mistakes_are_refused_before_any_fit(folder, estimator, message):
    write("mine.py", "def fit(X, y, c): return [c]")
    write("broken.py", "x = 1\n1 / 0")
    with pytest.raises(InputError, match=message):
        advreg_cli.run({"data": {"model": "isotropic", "n": 9, "m": 1}, "estimator": estimator})
    assert not (folder / "outputs").exists()


def test_large_tasks_run_only_as_many_at_once_as_fit(folder, monkeypatch):
    pool, seen = LocalPool(4), []
    pool.total = pool.largest = 700_000_000
    monkeypatch.setattr(
        pool,
        "map",
        lambda function, calls, at_once: (
            seen.append((at_once, {t.jobs[0].data.m for b, _ in calls for t in b if t.realization >= 0})) or []
        ),
    )
    work = Run(
        [
            load_experiment(
                {"realizations": 500, "data": {"model": "isotropic", "n": 100, "m": [1000, 60_000, 200_000]}}
            )
        ],
        folder,
    )
    execute.execute(work.plan, work.tasks, None, pool, print)
    assert seen == [(1, {200_000}), (2, {60_000}), (4, {1000})]


def test_loaded_results_outlive_their_file(folder):
    config = {"data": {"model": "isotropic", "n": 9, "m": 5}}
    first = advreg_cli.run(config)
    loaded = advreg_cli.load("experiment")
    assert advreg_cli.run(config | {"seed": 1})["risk"][0] != first["risk"][0]
    assert_same_table(loaded, first)
    assert cached_share(config) == 1


def test_an_object_array_is_refused_and_the_old_file_kept(folder):
    first = advreg_cli.run({"data": {"model": "isotropic", "n": 9, "m": 5}})
    with pytest.raises(ValueError, match="Object arrays"):
        save_results(Results(first | {"risk": first["risk"].astype(object)}, first.meta, first.folder))
    assert_same_table(advreg_cli.load("experiment"), first)
    assert [path.name for path in first.folder.iterdir()] == ["results.npz"]


def test_results_of_format_1_open_whole():
    sample = ROOT / "tests/formats/results-1"
    results = advreg_cli.load(sample)
    with np.load(sample / "results.npz") as stored:
        assert json.loads(str(stored["meta"]))["format_version"] == 1
        assert_same_table(results, {name: stored[name] for name in stored.files if name != "meta"})
    from advreg_cli.plotting.draw import draw_figure
    from advreg_cli.report.claims import check_results

    assert [verdict.verdict for verdict in check_results(results)] == ["pass"]
    assert len(draw_figure(results).axes) == 2
