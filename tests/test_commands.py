"""The commands, in an empty folder."""

import csv
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import assert_same_table, write
from in_process import command

import advreg_cli
from advreg_cli.config.bundled import bundled_configs, example_configs

pytestmark = pytest.mark.usefixtures("folder")

CONFIG = """
title: costs $5_{ and $6
realizations: 3
data: {model: isotropic, n: 20, ratio: [0.2, 0.5, 1, 2, 5]}
estimator: [min-norm, {name: adversarial, p: inf, delta: 0.05}]
attack: {p: 2, delta: [0, 0.5]}
figure: {title: 'from $5_{ to $6', xlabel: '$\\frac$'}
claims:
  - {says: attacks hurt, of: adv_risk, draws: true, steps: delta, at_least: 1}
"""
# The columns that docs/results.md has promised since the first release, in their order.
CONTRACT = """model n m ratio r2 sigma2 scaling estimator penalty train_p train_delta p delta realization
risk adv_risk norm_1 norm_2 norm_inf norm_q train_mse gap predicted_risk predicted_adv_risk""".split()  # noqa: SIM905


def test_from_config_to_report():
    write("x.yaml", CONFIG)
    assert re.search(r"x +60 +30 +0 +30\n.*Peak memory", command("run", "x.yaml", "--dry-run").stdout, re.S)
    assert not Path("outputs").exists()
    first = command("run", "x.yaml", "--plot", "--jobs", 1)
    assert "30 fits computed" in first.stderr and "outputs/x/results.npz" in first.stdout
    with np.load("outputs/x/results.npz") as stored:
        table = dict(stored)
    assert [name for name in table if name in CONTRACT] == CONTRACT
    assert json.loads(str(table.pop("meta")))["versions"]["numpy"] == np.__version__

    exported = command("export", "x").stdout
    rows = list(csv.DictReader(io.StringIO(exported)))
    assert_same_table({name: np.array([row[name] for row in rows], dtype=table[name].dtype) for name in table}, table)

    figures = {path: path.read_bytes() for path in Path("outputs/x").glob("x.*")}
    assert {path.suffix for path in figures} == {".pdf", ".png"}
    again = command("run", "x.yaml", "--plot")
    assert "0 fits computed" in again.stderr and "0 drawn" in again.stderr
    assert "30 fits computed" in command("run", "x.yaml", "--force", "--jobs", 1).stderr
    for path in figures:
        path.unlink()
    command("plot", "outputs/x", "--format", "svg", "--format", "pdf", "--format", "png")
    assert figures == {path: path.read_bytes() for path in figures} and Path("outputs/x/x.svg").exists()

    assert [verdict["verdict"] for verdict in json.loads(command("check", "--json").stdout)] == ["pass"]
    assert "attacks hurt" in Path(command("report").stdout.strip()).read_text(encoding="utf-8")

    assert "30 fits" in command("cache").stdout and " 0 fits" in command("cache", "--clear").stdout
    assert command("export", "x").stdout == exported


@pytest.mark.parametrize(
    ("claim", "verdict"), [("of: risk, at_most: 0.5", "fail"), ("of: risk, at: 100, at_most: 99", "undecided")]
)
def test_a_failing_or_undecided_claim_exits_with_1(claim, verdict):
    command("run", write("x.yaml", f"data: {{model: isotropic, n: 20, m: [4, 8]}}\nclaims: [{{says: a, {claim}}}]"))
    assert json.loads(command("check", "x", "--json", status=1).stdout)[0]["verdict"] == verdict


def test_bundled_configs_from_any_folder():
    listed = [line.split()[0] for line in command("list").stdout.splitlines()]
    assert listed == [*bundled_configs(), *example_configs()] and len(bundled_configs()) == 25
    write("mine.yaml", command("show", "fig3").stdout)
    command("run", "FIG3", "mine.yaml", "--set", "data.n=10", "--set", "realizations=1", "--out", "o")
    assert_same_table(advreg_cli.load("fig3", out="o"), advreg_cli.load("o/mine"))
    assert "isotropic" in json.dumps(json.loads(command("schema").stdout))
    assert command("--version").stdout.split() == ["advreg", advreg_cli.__version__]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "fig33"], "Did you mean 'fig3'"),
        (["run", "fig3", "fig3"], "two configs are named fig3"),
        (["run", "fig3", "fig4", "--name", "x"], "one name for one config"),
        (["run", "fig3", "--set", "data.n=[10, -1]"], "data.n"),
        (["run", "fig3", "--set", "data.n=1e6"], "TB of memory"),
        (["run", "fig3", "--set", "data=!include other.yaml"], "the YAML tag !include is not supported"),
        (["plot"], "no results"),
        (["export", "x"], "no results.npz"),
    ],
)
def test_bad_input_exits_with_2(words, message):
    assert message in command(*words, status=2).stderr
    assert not os.listdir()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("```yaml\ndata: {}\n```", "line 1: this line is the fence of a Markdown code block"),
        ("seed:\xa01\ndata: {}", "line 1: there is a no-break space"),
        ("also:\n\xa0\xa0realizations: 0", "line 2: there is a no-break space"),
    ],
)
def test_yaml_that_was_pasted_from_a_page_is_refused_with_the_cause(text, message):
    assert message in command("run", write("x.yaml", text), status=2).stderr


def test_an_override_changes_each_entry_on_its_own():
    entries = "[{name: ridge, penalty: 1}, {name: lasso, penalty: 1}]"
    write("x.yaml", f"realizations: 0\ndata: {{model: isotropic, n: 9, m: 3}}\nestimator: {entries}")
    overrides = ["estimator.penalty={from: 1, to: 2, points: 2}", "estimator.lasso.penalty.to=3"]
    assert advreg_cli.run("x.yaml", overrides=overrides)["penalty"].tolist() == [1, 2, 1, 3]


def test_plot_check_and_report_run_no_user_code():
    write("mine.py", "open('ran', 'w').close()\ndef fit(X, y, tag): return X[0]")
    write("x.yaml", "data: {model: isotropic, n: 9, m: [3, 5]}\nestimator: {name: 'mine.py:fit', tag: ['=1+1', '$_{']}")
    command("run", "x.yaml", "--jobs", 1)
    Path("ran").unlink()
    for name in ("plot", "check", "report"):
        command(name)
    assert ",'=1+1," in command("export", "x").stdout
    assert not Path("ran").exists()


QUICK_COMMANDS = """
import contextlib, sys
from advreg_cli.cli import run_command

for words in (["--help"], ["list"], ["run", "x.yaml"], ["run", "x.yaml", "--dry-run"], ["export", "x"]):
    with contextlib.suppress(SystemExit):
        run_command(words)
    if words == ["list"]:
        assert "numpy" not in sys.modules
slow = {"scipy.linalg", "scipy.optimize", "scipy.special", "sklearn", "cvxpy", "matplotlib", "pyarrow", "joblib"}
assert not slow & set(sys.modules), slow & set(sys.modules)
"""


def test_quick_commands_import_nothing_slow():
    command("run", write("x.yaml", CONFIG), "--jobs", 1)
    done = subprocess.run([sys.executable, "-c", QUICK_COMMANDS], capture_output=True, text=True)
    assert done.returncode == 0 and "0 fits computed" in done.stderr, done.stderr


@pytest.mark.parametrize(("name", "limit"), [("fit", "None"), ("run", "1")])
def test_only_fit_leaves_the_number_of_threads_to_the_caller(name, limit):
    script = "import os; from advreg_cli import cli; cli.run_command = len; cli.main()\n"
    script += "print(os.environ.get('OPENBLAS_NUM_THREADS'))"
    env = {key: value for key, value in os.environ.items() if key != "OPENBLAS_NUM_THREADS"}
    assert subprocess.check_output([sys.executable, "-c", script, name], env=env, text=True).strip() == limit
