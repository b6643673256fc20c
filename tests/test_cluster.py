"""A real dask.distributed cluster on loopback, whose workers start in another folder than the run."""

import os
import signal
import socket
import subprocess
import sys

import pytest
from conftest import assert_same_table, write

import advreg_cli
from advreg_cli.errors import AdvregError
from advreg_cli.runner import cluster

LAUNCH = """
import logging, sys, distributed, dask
if __name__ == "__main__":
    dask.config.set({"distributed.scheduler.allowed-failures": 1})
    options = dict(threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=logging.CRITICAL)
    cluster = distributed.LocalCluster(n_workers=int(sys.argv[1]), **options)
    print(cluster.scheduler_address, flush=True)
    sys.stdin.read()
"""
PLUGIN = """
import os, numpy as np

def fit(X, y, crash):
    if "CLUSTER" in os.environ and crash == "everything":
        os.killpg(0, 9)
    if "CLUSTER" in os.environ and (crash == "always" or (X.shape[1] == 9 and not os.path.exists("crashed"))):
        open("crashed", "w").close()
        os._exit(9)
    return np.linalg.lstsq(X, y)[0]
"""
CONFIG = """
realizations: 6
data: {model: table, path: t.csv, target: y, m: [3, 9, 200]}
estimator: [min-norm, {name: adversarial, p: inf, delta: 0.01}, {name: 'mine.py:fit', crash: once}]
"""


@pytest.fixture
def launch(tmp_path_factory, folder):
    write("t.csv", "a,b,y\n" + "".join(f"{i},{i * i % 7},{i % 5}\n" for i in range(50)))
    write("mine.py", PLUGIN)
    write("x.yaml", CONFIG)
    home, started = tmp_path_factory.mktemp("cluster"), []

    def start(workers):
        command = [sys.executable, write(home / "launch.py", LAUNCH), str(workers)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        started.append(
            subprocess.Popen(
                command, cwd=home, env=os.environ | {"CLUSTER": "1"}, text=True, start_new_session=True, **pipes
            )
        )
        return started[0].stdout.readline().strip(), home

    yield start
    for process in started:
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def test_a_cluster_gives_the_same_table_and_survives_a_killed_worker(advreg, launch):
    address, home = launch(2)
    advreg("run", "x.yaml", "--scheduler", address)
    assert (home / "crashed").exists()
    assert_same_table(advreg_cli.load("x"), advreg_cli.run("x.yaml", out="local", jobs=1))

    stopped = advreg("run", "x.yaml", "--scheduler", address, "--set", "estimator.crash=always", status=1)
    assert "killed every worker" in stopped.stderr


def test_a_scheduler_that_dies_in_mid_run(advreg, launch):
    stopped = advreg("run", "x.yaml", "--scheduler", launch(1)[0], "--set", "estimator.crash=everything", status=1)
    assert "its scheduler is gone" in stopped.stderr


def test_a_cluster_without_workers(launch, monkeypatch):
    monkeypatch.setattr(cluster, "EMPTY_SECONDS", 1)
    with pytest.raises(AdvregError, match="has no workers"):
        advreg_cli.run("x.yaml", scheduler=launch(0)[0])


def test_an_unreachable_scheduler(launch, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with socket.socket() as ours:  # bound, so that nothing else has the port, but not listening
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(advreg_cli.InputError, match="cannot be reached"):
            advreg_cli.run("x.yaml", scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")
