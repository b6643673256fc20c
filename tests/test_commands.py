"""The real commands, in an empty folder."""

import base64
import csv
import io
import json
import re
import subprocess
import sys

import numpy as np
import pytest
from conftest import assert_same_table, write

import advreg_cli

CONFIG = """
title: <script>alert(1)</script> costs $5_{ and $6
realizations: 3
data: {model: isotropic, n: 20, ratio: [0.2, 0.5, 1, 2, 5]}
estimator: [min-norm, {name: adversarial, p: inf, delta: 0.05}]
attack: {p: 2, delta: [0, 0.5]}
figure: {title: 'from $5_{ to $6', xlabel: '$\\frac$'}
claims:
  - {says: <b>attacks hurt</b>, of: adv_risk, draws: true, steps: delta, at_least: 1}
"""
CONTRACT = """model n m ratio r2 sigma2 scaling estimator penalty train_p train_delta p delta realization
risk adv_risk norm_1 norm_2 norm_inf norm_q train_mse gap predicted_risk predicted_adv_risk""".split()  # noqa: SIM905


def test_from_config_to_report(advreg, folder):
    write("x.yaml", CONFIG)
    assert re.search(r"x +60 +30 +0 +30\n.*Peak memory", advreg("run", "x.yaml", "--dry-run").stdout, re.S)
    assert not (folder / "outputs").exists()
    first = advreg("run", "x.yaml", "--plot")
    assert "30 fits computed" in first.stderr and "outputs/x/results.npz" in first.stdout
    with np.load("outputs/x/results.npz") as stored:
        table = dict(stored)
    assert [name for name in table if name in CONTRACT] == CONTRACT
    assert json.loads(str(table.pop("meta")))["versions"]["numpy"] == np.__version__

    rows = list(csv.DictReader(io.StringIO(exported := advreg("export", "x").stdout)))
    assert_same_table({name: np.array([row[name] for row in rows], dtype=table[name].dtype) for name in table}, table)

    figures = {path: path.read_bytes() for path in (folder / "outputs/x").glob("x.*")}
    assert {path.suffix for path in figures} == {".pdf", ".png"}
    again = advreg("run", "x.yaml", "--plot")
    assert "0 fits computed" in again.stderr and "0 drawn" in again.stderr
    assert "30 fits computed" in advreg("run", "x.yaml", "--force").stderr
    for path in figures:
        path.unlink()
    advreg("plot", "outputs/x", "--format", "svg", "--format", "pdf", "--format", "png")
    assert figures == {path: path.read_bytes() for path in figures} and (folder / "outputs/x/x.svg").exists()

    assert [verdict["verdict"] for verdict in json.loads(advreg("check", "--json").stdout)] == ["pass"]
    advreg("report")
    page = (folder / "outputs/report.html").read_text(encoding="utf-8")
    assert "<script" not in page and "&lt;script&gt;" in page and "&lt;b&gt;attacks" in page
    assert all(link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="([^"]*)', page))
    assert base64.b64decode(re.search(r"data:text/csv;base64,([^\"]*)", page)[1]).decode() == exported

    assert "30 fits" in advreg("cache").stdout and " 0 fits" in advreg("cache", "--clear").stdout
    assert advreg("export", "x").stdout == exported


def test_a_failing_or_undecided_claim_exits_with_1(advreg):
    claims = "claims: [{says: a, of: risk, at_most: 0.5}, {says: b, of: risk, at: 100, at_most: 99}]"
    advreg("run", write("x.yaml", f"data: {{model: isotropic, n: 20, m: [4, 8]}}\n{claims}"))
    assert re.search(r"FAIL .*\n.*UNDECIDED .*no point near ratio = 100", advreg("check", "x", status=1).stdout)


def test_bundled_configs_from_any_folder(advreg):
    assert len(advreg("list").stdout.splitlines()) == 25
    write("mine.yaml", advreg("show", "fig3").stdout)
    advreg("run", "FIG3", "mine.yaml", "--set", "data.n=10", "--set", "realizations=1", "--out", "o")
    assert_same_table(advreg_cli.load("fig3", out="o"), advreg_cli.load("o/mine"))
    assert "isotropic" in json.dumps(json.loads(advreg("schema").stdout))
    assert advreg("--version").stdout.split() == ["advreg", advreg_cli.__version__]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "fig33"], "Did you mean 'fig3'"),
        (["run", "fig3", "fig3"], "two configs are named fig3"),
        (["run", "fig3", "--set", "data.n=[10, -1]"], "data.n"),
        (["run", "fig3", "--set", "data.n=1e6"], "TB of memory"),
        (["plot"], "no results"),
        (["export", "x"], "no results.npz"),
    ],
)
def test_bad_input_exits_with_2(advreg, folder, words, message):
    assert message in advreg(*words, status=2).stderr
    assert not list(folder.iterdir())


def test_plot_check_and_report_run_no_user_code(advreg, folder):
    write("mine.py", "open('ran', 'w').close()\ndef fit(X, y, tag): return X[0]")
    write("x.yaml", "data: {model: isotropic, n: 9, m: [3, 5]}\nestimator: {name: 'mine.py:fit', tag: ['=1+1', '$_{']}")
    advreg("run", "x.yaml", "--jobs", 1)
    (folder / "ran").unlink()
    for command in ("plot", "check", "report"):
        advreg(command)
    assert not (folder / "ran").exists()
    assert ",'=1+1," in advreg("export", "x").stdout


def test_quick_commands_import_nothing_slow_and_change_no_global_state(advreg):
    slow = r"\b(scipy\.(linalg|optimize|special)|sklearn|cvxpy|matplotlib|pyarrow|joblib)\b"
    advreg("run", write("x.yaml", CONFIG))
    for words in (["--help"], ["list"], ["run", "x.yaml"], ["run", "x.yaml", "--dry-run"], ["export", "x"]):
        assert not re.search(slow, advreg(*words, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr), words
    script = """if True:
        import matplotlib, yaml
        matplotlib.use('agg')
        before = repr(matplotlib.rcParams)
        import advreg_cli
        from advreg_cli.plotting.render import render_figures
        list(render_figures([advreg_cli.run("x.yaml").folder]))
        assert yaml.safe_load("a: 1e-3") == {"a": "1e-3"}
        assert before == repr(matplotlib.rcParams)
    """
    subprocess.run([sys.executable, "-c", script], check=True)
