"""The table does not depend on how it was computed, and the cache answers to meaning."""

import ast
import io
import json
import shutil
import sqlite3
import tokenize
from math import inf
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, assert_same_table, write
from in_process import command

import advreg_cli
from advreg_cli import memory
from advreg_cli.config.experiment import load_experiment
from advreg_cli.config.kinds import data_models, estimators
from advreg_cli.config.validation import keys_of
from advreg_cli.fingerprint import code_only
from advreg_cli.process_pool import LocalPool
from advreg_cli.runner import batches, execute, plan, worker
from advreg_cli.runner.plan import Plan
from advreg_cli.runner.run import Run

pytestmark = [pytest.mark.usefixtures("folder"), pytest.mark.filterwarnings("ignore:.*is kept as")]

SWEEP = {
    "realizations": 3,
    "data": {"model": "latent", "n": 30, "m": [10, 200], "sigma2": [0.1, 1], "scaling": ["none", "sqrt"]},
    "estimator": [
        "min-norm",
        {"name": ["ridge", "lasso"], "penalty": [0.01, 0.1]},
        {"name": "adversarial", "p": [2, "inf"], "delta": [0.01, 0.05]},
    ],
    "attack": {"p": [1.5, "inf"], "delta": [0, 0.1]},
}


def cached_share(config, out="outputs"):
    (tally,) = Run([load_experiment(config)], Path(out)).tallies
    return tally.cached / tally.fits


def test_a_smaller_sweep_is_part_of_a_larger_one():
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
    assert len(set(whole["risk"][whole["estimator"] == "min-norm"])) == 2 * 2 * 3


def test_batches_that_run_out_of_time_lose_nothing(monkeypatch):
    config = SWEEP | {"realizations": 1, "data": SWEEP["data"] | {"m": 10}}
    expected = advreg_cli.run(config, out="whole", jobs=1)
    monkeypatch.setattr(worker, "SLICE_SECONDS", 0)
    assert_same_table(advreg_cli.run(config, jobs=1), expected)


def test_batches_follow_the_time_that_tasks_really_take():
    config = {"realizations": 2000, "data": {"model": "isotropic", "n": 9, "m": 3}}
    queue = batches.TaskQueue(Run([load_experiment(config)], Path()).tasks, workers=2)
    sizes = []
    for batch in queue:  # Each fit takes 10 ms, a hundred times the estimate, and a batch stops after 1 s.
        records = [(task.jobs[0].number, task.realization, b"", "") for task in batch[:100]]
        queue.take_back(worker.Outcome(records, 0.01 * len(records), len(records) == len(batch)))
        sizes.append(len(records))
    assert sum(sizes) == 2001 and np.median(sizes) == pytest.approx(batches.BATCH_SECONDS / 0.01, abs=2)


def test_scaling_equals_fitting_the_scaled_inputs():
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
        "realizations": 2,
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
    **{"n": 31, "m": 9, "r2": 2, "sigma2": 2, "beta": "constant", "nonzeros": 2, "rho": 0.1, "d": 12, "alpha": 2},
    **{"spectrum": "1 / i", "rotate": True, "gamma": 1, "attack_points": 5, "split": "first", "standardize": False},
    **{"center": False, "path": "u.csv", "target": "a", "drop": "a", "encode": "b", "penalty": 0.2, "p": "inf"},
    **{"delta": 0.2, "unit": "zero", "intercept": True, "weight": 2},
}
# What some keys need beside them to have an effect.
NEEDS = {"nonzeros": {"beta": "sparse"}, "rotate": {"spectrum": "1 / i"}, "features": {"m": 2}}
# These reach the cache key through m, the estimator's strength or the numbers that were read. A label changes no fit.
INDIRECT = {"ratio", "scaling", "keep", "drop_missing", "fill_missing", "no_header", "decimal", "encoding", "sheet"}


def test_every_key_that_decides_a_fit_changes_its_cache_key(monkeypatch):
    for name, shift in (("t.csv", 0), ("u.csv", 1)):
        write(name, "a,b,y\n" + "".join(f"{i % 7},{i % 3},{i * i + shift}\n" for i in range(40)))
    base = {"data": {"model": "isotropic", "n": 30, "m": 8}, "attack": {"p": 2, "delta": 0.01}}
    for section, tag, kinds in (("data", "model", data_models()), ("estimator", "name", estimators())):
        for name, kind in kinds.items():
            for key in set(keys_of(kind)) - INDIRECT - {"label"} - ({"sigma2"} if name == "projection" else set()):
                entry = {tag: name} | {key: BASES[key] for key in keys_of(kind) if key in BASES} | NEEDS.get(key, {})
                other_features = "gaussian" if name == "random-features" else "columns"
                changed = entry | {key: other_features if key == "features" else CHANGES[key]}
                assert keys(base | {section: entry}) != keys(base | {section: changed}), (name, key)
    config = base | {"estimator": {"name": "ridge", "penalty": 1}}
    before = keys(config)
    assert before != keys(config | {"seed": 1})
    assert before != keys(config | {"data": config["data"] | {"scaling": "sqrt"}})
    assert before != keys(config | {"attack": {"p": 3, "delta": 1}})
    monkeypatch.setattr(plan, "fitting_version", lambda: "another")
    assert before != keys(config)


def is_docstring(statement):
    return isinstance(statement, ast.Expr) and isinstance(getattr(statement.value, "value", None), str)


def tokens_of_code(source):
    """By Python's own parser and tokeniser: all that is neither a comment nor a docstring, without white space."""
    docstring_lines = {node.lineno for node in ast.walk(ast.parse(source)) if is_docstring(node)}
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    kept = [t.string for t in tokens if t.type != tokenize.COMMENT and t.start[0] not in docstring_lines]
    return "".join("".join(kept).split())


def test_the_fingerprint_sees_all_code_and_no_comment_or_docstring():
    for path in (ROOT / "advreg_cli").rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        assert "".join(code_only(source).split()) == tokens_of_code(source), path
    commented = 'def f():  # why\n    """What.\n\n    More.\n    """\n\n    # how\n    return "#1"\n'
    assert code_only(commented) == 'def f():\n    return "#1"'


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


def test_an_altered_cache_row_is_computed_again():
    config = {"data": {"model": "isotropic", "n": 9, "m": 5}}
    first = advreg_cli.run(config)
    with sqlite3.connect("outputs/cache.sqlite") as connection:
        connection.execute("UPDATE fits SET measures = zeroblob(length(measures)) WHERE realization = 3")
    connection.close()
    assert cached_share(config) == 0.9
    assert_same_table(advreg_cli.run(config), first)


def test_the_cache_knows_a_table_by_its_numbers():
    table = "a,y\n" + "".join(f"{i % 7},{i * i}\n" for i in range(20))
    write("sub/t.csv", table)
    advreg_cli.run(write("sub/c.yaml", "data: {model: table, path: t.csv, target: Y}"), jobs=1)
    write("sub/t.csv", table.replace(",", ";"))
    assert cached_share("sub/c.yaml") == 1
    write("sub/t.csv", table.replace("361", "362"))
    assert cached_share("sub/c.yaml") == 0


def test_large_tasks_run_only_as_many_at_once_as_fit(folder, monkeypatch):
    seen = []

    def record(function, calls, at_once):
        seen.append((at_once, {task.jobs[0].data.m for batch, _ in calls for task in batch if task.realization >= 0}))
        return []

    pool = LocalPool(4)
    pool.total_memory = pool.task_memory = 700_000_000
    monkeypatch.setattr(pool, "map", record)
    config = {"realizations": 500, "data": {"model": "isotropic", "n": 100, "m": [1000, 60_000, 200_000]}}
    work = Run([load_experiment(config)], folder)
    execute.execute(work.plan, work.tasks, None, pool, print)
    # A task holds about three copies of X beside the interpreter: 730, 320 and 150 MB.
    assert seen == [(1, {200_000}), (2, {60_000}), (4, {1000})]


@pytest.mark.parametrize(
    ("own_groups", "limits"),
    [
        (
            "0::/slurm/job/step",
            {"slurm/job/step/memory.max": "max", "slurm/job/memory.max": 5000, "slurm/memory.max": 9000},
        ),
        ("5:cpu:/\n4:memory:/slurm/job", {"memory/slurm/job/memory.limit_in_bytes": 5000}),
        ("4:memory:/docker/not-mounted-here", {"memory/memory.limit_in_bytes": 5000}),
    ],
    ids=["version 2", "version 1", "a container"],
)
def test_the_lowest_limit_of_the_control_groups_counts(own_groups, limits, monkeypatch):
    monkeypatch.setattr(memory, "OWN_CGROUPS", write("own", own_groups))
    monkeypatch.setattr(memory, "CGROUP_ROOT", Path("groups"))
    for name, limit in limits.items():
        write(f"groups/{name}", f"{limit}\n")
    assert memory.machine_memory() == 5000


def test_loaded_results_outlive_their_file():
    config = {"data": {"model": "isotropic", "n": 9, "m": 5}}
    first = advreg_cli.run(config)
    loaded = advreg_cli.load("experiment")
    assert advreg_cli.run(config | {"seed": 1})["risk"][0] != first["risk"][0]
    assert_same_table(loaded, first)
    assert cached_share(config) == 1


@pytest.mark.parametrize("version", [1, 2])
def test_results_of_every_format_open_whole(version):
    sample = ROOT / f"tests/formats/results-{version}"
    results = advreg_cli.load(sample)
    with np.load(sample / "results.npz") as stored:
        assert json.loads(str(stored["meta"]))["format_version"] == version
        assert_same_table(results, {name: stored[name] for name in stored.files if name != "meta"})
    shutil.copytree(sample, "outputs/old")
    assert [verdict["verdict"] for verdict in json.loads(command("check", "--json").stdout)] == ["pass"]
    assert len(command("export", "old").stdout.splitlines()) == results.row_count + 1
    assert "1 drawn" in command("plot", "old", "--format", "svg").stderr
