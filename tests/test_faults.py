"""Kills, crashes, full disks and damaged files: nothing finished is lost, and nothing wrong is stored."""

import os
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil
import pytest
from conftest import COMMAND, assert_same_table, write
from in_process import command
from threadpoolctl import threadpool_limits

import advreg_cli
from advreg_cli.runner import cache

pytestmark = [pytest.mark.usefixtures("folder"), pytest.mark.filterwarnings("ignore:.*is kept as")]

PLUGIN = """
import os, time, numpy as np

def fit(X, y, mode):
    with open("calls", "a") as log:
        log.write(f"{X.shape[1]}\\n")
    time.sleep(float(os.environ.get("PAUSE", 0)))
    if X.shape[1] == 7 and os.path.exists("trouble"):
        os._exit(9) if mode == "die" else 1 / 0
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


@pytest.mark.parametrize(("kill", "jobs"), [(signal.SIGINT, 2), (signal.SIGTERM, 1), (signal.SIGKILL, 2)])
def test_a_killed_run_resumes_to_the_same_table(kill, jobs):
    advreg_cli.run(write_sweep(realizations=1), jobs=1)
    earlier = Path("outputs/x/results.npz").read_bytes()
    expected = advreg_cli.run(write_sweep(realizations=40), out="undisturbed", jobs=1)
    words, slowed = [*COMMAND, "run", "x.yaml", "--jobs", str(jobs)], os.environ | {"PAUSE": "0.1"}
    with subprocess.Popen(words, env=slowed, stderr=subprocess.PIPE, text=True, start_new_session=True) as parent:
        wait_until(lambda: cached_fits() > 5)
        children = psutil.Process(parent.pid).children(recursive=True)
        # A terminal sends Ctrl-C to the whole group of processes.
        (os.killpg if kill == signal.SIGINT else os.kill)(parent.pid, kill)
        wait_until(lambda: all(map(is_gone, children)), seconds=10)
        messages = parent.stderr.read()
    assert (len(children) >= 2) == (jobs == 2) and parent.returncode == (-9 if kill == signal.SIGKILL else 130)
    assert "Traceback" not in messages and "Warning" not in messages
    assert Path("outputs/x/results.npz").read_bytes() == earlier
    kept, before = cached_fits(), len(calls())
    assert before - 200 - kept <= jobs * 20  # Each worker loses under two seconds of fits.
    resumed = advreg_cli.run("x.yaml", jobs=1)
    assert len(calls()) - before == 200 - kept
    assert_same_table(resumed, expected)


def test_ctrl_c_while_the_workers_start():
    words = [*COMMAND, "run", write_sweep(realizations=40), "--jobs", "2"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, start_new_session=True) as parent:
        children = psutil.Process(parent.pid).children
        wait_until(lambda: sum("popen_loky" in " ".join(child.cmdline()) for child in children()) == 2)
        time.sleep(0.05)
        os.killpg(parent.pid, signal.SIGINT)
        assert "Traceback" not in parent.stderr.read()
    assert parent.returncode == 130


def test_a_locked_cache_answers_ctrl_c_and_is_named_in_the_end(monkeypatch):
    advreg_cli.run(write_sweep(), jobs=1)
    with closing(sqlite3.connect("outputs/cache.sqlite")) as other_program:
        other_program.execute("BEGIN EXCLUSIVE")
        with subprocess.Popen([*COMMAND, "cache"], stderr=subprocess.DEVNULL) as waiting:
            open_files = psutil.Process(waiting.pid).open_files
            wait_until(lambda: any(file.path.endswith("cache.sqlite") for file in open_files()))
            waiting.send_signal(signal.SIGINT)
            assert waiting.wait(cache.LOCKED_SECONDS / 4) == 130
        monkeypatch.setattr(cache, "LOCKED_SECONDS", 0)
        assert "another program has kept the cache" in command("run", "x.yaml", status=2).stderr


def test_failures_are_named_and_only_they_are_tried_again():
    trouble = write("trouble", "")
    failed = command("run", write_sweep(), "--jobs", 1, status=1).stderr
    for realization in (0, 1):
        assert f"(mode=raise) on isotropic (n=12, m=7), realization {realization}: ZeroDivisionError" in failed
    with pytest.warns(UserWarning, match="2 of 10 rows are missing"):
        table = advreg_cli.load("x")
    assert list(table["status"]) == ["ok"] * 8 + ["failed"] * 2 and np.isnan(table["risk"][8:]).all()
    assert "2 of 10 rows are missing" in command("check", status=1).stderr
    assert "2 of 10 rows are missing" in command("plot", "--format", "svg").stderr
    trouble.unlink()
    Path("calls").unlink()
    command("run", "x.yaml", "--jobs", 1)
    assert calls() == ["7", "7"]


def test_a_dead_worker_keeps_the_finished_work():
    write("trouble", "")
    message = command("run", write_sweep("die", m="[7, 50, 60]", realizations=5), "--jobs", 2, status=1).stderr
    assert "a worker process died" in message and "Finished fits are kept" in message
    assert cached_fits() >= 5


def test_the_table_is_the_same_for_any_jobs_and_threads_and_two_runs_can_share_a_folder():
    write(
        "threads.py",
        """
        from threadpoolctl import threadpool_info
        def count(coef, beta, X, y):
            return {"threads": max(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")}
        """,
    )
    write(
        "x.yaml",
        """
        realizations: 2
        data: {model: isotropic, n: 300, m: [100, 400]}
        estimator: [min-norm, {name: adversarial, p: [2, inf], delta: 0.1}]
        measure: threads.py:count
        """,
    )
    with subprocess.Popen(
        [*COMMAND, "run", "x.yaml", "--jobs", "2"], env=os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    ) as other:
        wait_until(Path("outputs/cache.sqlite").exists)
        with threadpool_limits(2):
            assert set(advreg_cli.run("x.yaml", jobs=1, force=True)["threads"]) == {1}
    # Had the two tables differed by a bit, the first would have been kept beside the second.
    assert other.returncode == 0 and sorted(os.listdir("outputs")) == ["cache.sqlite", "x"]


@contextmanager
def largest_file(size):
    """Writing past that size fails, as it does on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_full_disk():
    write("x.yaml", "realizations: 1000\ndata: {model: isotropic, n: 5, m: 2}")
    with largest_file(100_000):
        assert "cannot be written" in command("run", "x.yaml", "--jobs", 1, status=2).stderr
    assert 0 < cached_fits() < 1000
    command("run", "x.yaml", "--jobs", 1)
    whole = Path("outputs/x/results.npz").read_bytes()
    with largest_file(100_000):
        assert "results.npz: File too large" in command("run", "x.yaml", "--set", "realizations=999", status=2).stderr
    assert [path.read_bytes() for path in Path("outputs").glob("*/*")] == [whole]


def test_a_folder_that_cannot_be_written():
    write("taken", "a file, which not even root can use as a folder")
    assert "taken" in command("run", write_sweep(), "--out", "taken/out", status=2).stderr
    assert not calls()


UNDER_A_MEMORY_CAP = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (2_000_000_000, 2_000_000_000))
import numpy as np
import advreg_cli

def isotropic(**keys):
    return {"data": {"model": "isotropic", "n": 1000} | keys}

for config in (
    isotropic(m=200_000),
    isotropic(m=range(1, 10**12)),
    isotropic(m=np.broadcast_to(5, 10**9)),
    isotropic(m=60_000, model=lambda m: (np.eye(m), np.ones(m), 1)),
    isotropic(m=200_000, model=lambda rng, n, m: (np.ones((n, m)), np.ones(n))),
    "aliases.yaml",
    "huge.yaml",
):
    try:
        advreg_cli.run(config)
    except advreg_cli.InputError as error:
        print(error)
"""


def test_limits_are_tested_before_the_memory_is_spent():
    write("aliases.yaml", "a0: &a0 [1, 1]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(12)))
    with open("huge.yaml", "wb") as sparse:
        sparse.truncate(3_000_000_000)
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([sys.executable, "-c", UNDER_A_MEMORY_CAP], capture_output=True, text=True, env=one_thread)
    causes = [
        "2.0 GB is available",
        *["limit of 2,000,000 values"] * 2,
        *["of memory"] * 2,
        "aliases",
        "1,000,000 bytes",
    ]
    assert done.returncode == 0, done.stderr
    for message, cause in zip(done.stdout.splitlines(), causes, strict=True):
        assert cause in message


def test_damaged_files():
    table = advreg_cli.run(write_sweep(), jobs=1)
    file = Path("outputs/x/results.npz")
    whole = file.read_bytes()
    for damaged in (b"", whole[:3], whole[:500], whole[:-10], whole.replace(table["risk"].tobytes(), bytes(80))):
        file.write_bytes(damaged)
        with pytest.raises(advreg_cli.InputError, match=r"damaged.*Run its config again"):
            advreg_cli.load("x")
    assert "damaged" in command("plot", status=2).stderr

    Path("outputs/cache.sqlite").write_bytes(b"not a database" * 100)
    assert "advreg cache --clear" in command("run", "x.yaml", status=2).stderr
    command("cache", "--clear")
    command("run", "x.yaml", "--jobs", 1)
    assert file.read_bytes() == whole
