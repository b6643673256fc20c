"""A real dask.distributed cluster on loopback, whose worker starts in another folder than the run."""

import logging
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import pytest
from conftest import assert_same_table, write

import advreg_cli
from advreg_cli.errors import AdvregError
from advreg_cli.runner import cluster

pytestmark = [pytest.mark.usefixtures("folder"), pytest.mark.filterwarnings("ignore:.*is kept as")]

LOCAL_CLUSTER = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
LAUNCH = f"""
import sys, distributed, dask
if __name__ == "__main__":
    dask.config.set({{"distributed.scheduler.allowed-failures": 1}})
    cluster = distributed.LocalCluster(n_workers=1, threads_per_worker=1, memory_limit=0, **{LOCAL_CLUSTER})
    print(cluster.scheduler_address, flush=True)
    sys.stdin.read()
"""
PLUGIN = """
import os, numpy as np

def fit(X, y, crash):
    import helper
    if "CLUSTER" in os.environ and crash == "everything":
        os.killpg(0, 9)
    if "CLUSTER" in os.environ and (crash == "always" or (X.shape[1] == 9 and not os.path.exists("crashed"))):
        open("crashed", "w").close()
        os._exit(9)
    return helper.FACTOR * np.linalg.lstsq(X, y)[0]
"""
CONFIG = """
realizations: 3
data: {model: table, path: t.csv, target: y, m: [3, 9, 200]}
estimator: [min-norm, {name: adversarial, p: inf, delta: 0.01}, {name: 'mine.py:fit', crash: once}]
"""
SMALL = {"realizations": 1, "data": {"model": "isotropic", "n": 9, "m": 3}}


@pytest.fixture
def scheduler(tmp_path_factory):
    """The address of a cluster whose worker has no memory limit, and the folder that it runs in."""
    home = tmp_path_factory.mktemp("cluster")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    words, env = [sys.executable, write(home / "launch.py", LAUNCH)], os.environ | {"CLUSTER": "1"}
    with subprocess.Popen(words, cwd=home, env=env, text=True, start_new_session=True, **pipes) as process:
        yield process.stdout.readline().strip(), home
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def test_a_cluster_gives_the_local_table_and_its_faults_are_explained(scheduler):
    """One cluster goes through ever worse faults, since it takes seconds to start."""
    address, home = scheduler
    write("t.csv", "a,b,y\n" + "".join(f"{i % 11},{i * i % 7},{i % 5}\n" for i in range(50)))
    write("mine.py", PLUGIN)
    write("x.yaml", CONFIG)
    for factor in 1, 2:
        write("helper.py", f"FACTOR = {factor}")
        assert_same_table(advreg_cli.run("x.yaml", scheduler=address), advreg_cli.run("x.yaml", out="local", jobs=1))
    assert (home / "crashed").exists()

    with pytest.raises(advreg_cli.InputError, match="of memory"):
        advreg_cli.run({"data": {"model": "isotropic", "n": 1e6, "m": 1e7}}, scheduler=address)
    for crash, message in ("always", "killed every worker"), ("everything", "its scheduler is gone"):
        with pytest.raises(AdvregError, match=message):
            advreg_cli.run(SMALL | {"estimator": {"name": "mine.py:fit", "crash": crash}}, scheduler=address)


def test_a_cluster_without_workers(monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(cluster, "EMPTY_SECONDS", 0.2)
    with LocalCluster(n_workers=0, **LOCAL_CLUSTER) as empty, pytest.raises(AdvregError, match="has no workers"):
        advreg_cli.run(SMALL, scheduler=empty.scheduler_address)


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:  # bound, so that nothing else has the port, but not listening
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(advreg_cli.InputError, match="cannot be reached"):
            advreg_cli.run(SMALL, scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")
