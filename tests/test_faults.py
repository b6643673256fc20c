"""Kills, crashes, full disks and damaged files: nothing finished is lost, and nothing wrong is stored."""

import json
import os
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import psutil
import pytest
from conftest import COMMAND, assert_same_table, write

import advreg_cli

PLUGIN = """
import os, time, numpy as np, threadpoolctl

def fit(X, y, mode):
    with open("calls", "a") as log:
        log.write(f"{X.shape[1]}\\n")
    time.sleep(float(os.environ.get("PAUSE", 0)))
    if X.shape[1] == 7 and os.path.exists("trouble"):
        os._exit(9) if mode == "die" else 1 / 0
    assert all(pool["num_threads"] == 1 for pool in threadpoolctl.threadpool_info() if pool["user_api"] == "blas")
    return np.linalg.lstsq(X, y)[0]
"""


def write_sweep(mode="raise", m="[3, 4, 5, 6, 7]", realizations=2):
    write("mine.py", PLUGIN)
    estimator = f"{{name: 'mine.py:fit', mode: {mode}}}"
    return write(
        "x.yaml", f"realizations: {realizations}\ndata: {{model: isotropic, n: 12, m: {m}}}\nestimator: {estimator}"
    )


def calls():
    return Path("calls").read_text().split() if Path("calls").exists() else []


def cached_fits():
    with suppress(sqlite3.Error), closing(sqlite3.connect("file:outputs/cache.sqlite?mode=ro", uri=True)) as connection:
        return connection.execute("SELECT count(*) FROM fits WHERE realization >= 0").fetchone()[0]
    return 0


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.03)


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("kill", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_killed_run_resumes_to_the_same_table(advreg, folder, kill):
    advreg_cli.run(write_sweep(realizations=1), jobs=1)
    earlier = (folder / "outputs/x/results.npz").read_bytes()
    expected = advreg_cli.run(write_sweep(realizations=40), out="undisturbed", jobs=1)
    command = [*COMMAND, "run", "x.yaml", "--jobs", "2"]
    with subprocess.Popen(
        command, env=os.environ | {"PAUSE": "0.1"}, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as parent:
        wait_until(lambda: cached_fits() > 5)
        workers = psutil.Process(parent.pid).children(recursive=True)
        (os.killpg if kill == signal.SIGINT else os.kill)(parent.pid, kill)
        wait_until(lambda: all(map(is_gone, workers)), seconds=5)
        messages = parent.stderr.read()
    assert len(workers) >= 2 and parent.returncode == (-9 if kill == signal.SIGKILL else 130)
    assert "Traceback" not in messages and "Warning" not in messages
    assert (folder / "outputs/x/results.npz").read_bytes() == earlier
    kept, before = cached_fits(), len(calls())
    assert before - 200 - kept <= 2 * 20  # each worker loses under two seconds of fits
    advreg("run", "x.yaml", "--jobs", 1)
    assert len(calls()) - before == 200 - kept
    assert_same_table(advreg_cli.load("x"), expected)


@pytest.mark.parametrize("jobs", [1, 2])
def test_failures_are_named_and_only_they_are_tried_again(advreg, folder, jobs):
    write("trouble", "")
    failed = advreg("run", write_sweep(), "--jobs", jobs, status=1, env={"OPENBLAS_NUM_THREADS": "2"}).stderr
    for realization in (0, 1):
        assert f"(mode=raise) on isotropic (n=12, m=7), realization {realization}: ZeroDivisionError" in failed
    with pytest.warns(UserWarning, match="2 of 10 rows are missing"):
        table = advreg_cli.load("x")
    assert list(table["status"]) == ["ok"] * 8 + ["failed"] * 2 and np.isnan(table["risk"][8:]).all()
    assert "2 of 10 rows are missing" in (advreg("plot") if jobs == 1 else advreg("check", status=1)).stderr
    (folder / "trouble").unlink()
    (folder / "calls").unlink()
    advreg("run", "x.yaml", "--jobs", 1)
    assert calls() == ["7", "7"]


def test_a_dead_worker_keeps_the_finished_work(advreg, folder):
    write("trouble", "")
    message = advreg("run", write_sweep("die", m="[7, 50, 60]", realizations=5), "--jobs", 2, status=1).stderr
    assert "a worker process died" in message and "Finished fits are kept" in message
    assert cached_fits() >= 5


def test_the_table_is_the_same_for_any_jobs_and_two_runs_can_share_a_folder(advreg):
    estimator = "[min-norm, {name: adversarial, p: [2, inf], delta: 0.1}]"
    write("x.yaml", f"realizations: 4\ndata: {{model: latent, n: 300, m: [100, 900]}}\nestimator: {estimator}")
    threads = {"OPENBLAS_NUM_THREADS": "2"}
    runs = [subprocess.Popen([*COMMAND, "run", "x.yaml", "--jobs", jobs], env=os.environ | threads) for jobs in "23"]
    assert [run.wait() for run in runs] == [0, 0]
    advreg("run", "x.yaml", "--jobs", 1, "--out", "alone", env=threads)
    assert Path("alone/x/results.npz").read_bytes() == Path("outputs/x/results.npz").read_bytes()


def test_ctrl_c_while_the_workers_start(folder):
    command = [*COMMAND, "run", write_sweep(realizations=40), "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as parent:
        wait_until(
            lambda: (
                sum("popen_loky" in " ".join(child.cmdline()) for child in psutil.Process(parent.pid).children()) == 2
            )
        )
        time.sleep(0.05)
        os.killpg(parent.pid, signal.SIGINT)
        assert "Traceback" not in parent.stderr.read()
    assert parent.returncode == 130


def test_a_full_disk(advreg, folder):
    def limit(size):
        return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    write("x.yaml", "realizations: 3000\ndata: {model: isotropic, n: 5, m: 2}")
    assert "cannot be written" in advreg("run", "x.yaml", "--jobs", 1, status=2, preexec_fn=limit(200_000)).stderr
    assert 0 < cached_fits() < 3000
    advreg("run", "x.yaml", "--jobs", 1)
    whole = (folder / "outputs/x/results.npz").read_bytes()
    assert "results.npz: File too large" in advreg("run", "x.yaml", status=2, preexec_fn=limit(200_000)).stderr
    assert [path.read_bytes() for path in (folder / "outputs/x").iterdir()] == [whole]


def test_a_folder_that_cannot_be_written(advreg):
    write("taken", "a file, which not even root can use as a folder")
    assert "taken" in advreg("run", write_sweep(), "--out", "taken/out", status=2).stderr
    assert not calls()


def test_a_task_that_cannot_fit_in_memory_is_refused(advreg):
    write("x.yaml", "data: {model: isotropic, n: 1000, m: 200000}")
    cap = 2_000_000_000
    refused = advreg("run", "x.yaml", status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)))
    assert "needs about 5." in refused.stderr and "GB is available" in refused.stderr


def test_damaged_files(advreg, folder):
    table = advreg_cli.run(write_sweep(), jobs=1)
    file = folder / "outputs/x/results.npz"
    whole = file.read_bytes()
    for damaged in (b"", whole[:3], whole[:500], whole[:-10], whole.replace(table["risk"].tobytes(), bytes(80))):
        file.write_bytes(damaged)
        with pytest.raises(advreg_cli.InputError, match=r"damaged.*Run its config again"):
            advreg_cli.load("x")
    assert "damaged" in advreg("plot", status=2).stderr
    np.savez(file, meta=json.dumps({"format_version": 2}))
    assert "results format 2" in advreg("export", "x", status=2).stderr

    (folder / "outputs/cache.sqlite").write_bytes(b"not a database" * 100)
    assert "advreg cache --clear" in advreg("run", "x.yaml", status=2).stderr
    advreg("cache", "--clear")
    advreg("run", "x.yaml", "--jobs", 1)
    assert file.read_bytes() == whole
