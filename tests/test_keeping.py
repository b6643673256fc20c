"""Nothing of the user's is lost or changed: earlier tables, the files that are saved over, the calling process."""

import json
import logging
import os
import shlex
import shutil
import signal
import stat
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, assert_same_table, write
from in_process import command
from sklearn.linear_model import Ridge
from threadpoolctl import threadpool_info

import advreg_cli
from advreg_cli.atomic_write import replacing
from advreg_cli.config.bundled import find_config
from advreg_cli.results import origin
from advreg_cli.results.keeping import save_results
from advreg_cli.results.store import Results, write_results
from advreg_cli.thread_warnings import recorded_warnings

pytestmark = pytest.mark.usefixtures("folder")

CONFIG = "# my notes\nrealizations: 2\ndata: {model: isotropic, n: 9, m: [3, 5]}\n"
SMALL_FIG3 = ["fig3", "--set", "realizations=1", "--set", "data.n=4", "--set", "data.ratio=[0.5, 2]"]


def stored_names():
    return sorted(path.parent.name for path in Path("outputs").glob("*/results.npz"))


def overwrite(results, **changes):
    """Store a table as it is given, with no questions asked."""
    with (results.folder / "results.npz").open("wb") as file:
        write_results(Results(results | changes, results.meta, results.folder), file)


# Earlier tables


@pytest.mark.parametrize(
    "later",
    [
        ["x.yaml", "--set", "seed=1"],
        ["x.yaml", "--set", "realizations=3"],
        ["x.yaml", "--set", "data.sigma2=1.0000001"],
        ["other/x.yaml"],
        ["other/y.yaml", "--name", "x"],
    ],
)
def test_a_table_from_other_settings_is_kept_under_the_printed_name(later):
    write("other/x.yaml", CONFIG.replace("9", "10"))
    write("other/y.yaml", CONFIG + "estimator: {name: ridge, penalty: 1}")
    command("run", write("x.yaml", CONFIG))
    earlier = command("export", "x").stdout
    assert "kept as x-kept1" in command("run", *later).stderr
    assert command("export", "x-kept1").stdout == earlier != command("export", "x").stdout
    command("check", "x-kept1")


@pytest.mark.parametrize(
    ("file", "edit"), [("t.csv", lambda text: text.replace("361", "361.001")), ("mine.py", lambda text: text + " * 2")]
)
def test_a_table_from_an_edited_file_is_kept(file, edit):
    write("t.csv", "a,y\n" + "".join(f"{i % 7},{i * i}\n" for i in range(20)))
    write("mine.py", "def fit(X, y): return X[0]")
    config = {"data": {"model": "table", "path": "t.csv", "target": "y"}, "estimator": "mine.py:fit"}
    earlier = advreg_cli.run(config, jobs=1)
    write(file, edit(Path(file).read_text()))
    with pytest.warns(UserWarning, match="kept as experiment-kept1"):
        advreg_cli.run(config, jobs=1)
    assert_same_table(advreg_cli.load("experiment-kept1"), earlier)


def test_a_table_is_not_kept_twice_nor_when_the_new_one_repeats_it():
    write("x.yaml", CONFIG)
    for words in [], ["--force"], ["--set", "title=Another"]:
        command("run", "x.yaml", *words)
    assert stored_names() == ["x"]
    for seed in 1, 2, 1, 2, 1:
        command("run", "x.yaml", "--set", f"seed={seed}")
    assert [advreg_cli.load(name).meta["config"]["seed"] for name in stored_names()] == [1, 0, 1, 2]


def test_mended_failures_replace_a_table_and_new_failures_do_not():
    write("mine.py", "import os\ndef fit(X, y): return 1 / 0 if os.path.exists('trouble') and len(X.T) == 5 else X[0]")
    write("x.yaml", CONFIG + "estimator: mine.py:fit")
    trouble = write("trouble", "")
    command("run", "x.yaml", "--jobs", 1, status=1)
    write("outputs/x/x.png", "a figure with gaps")
    trouble.unlink()
    command("run", "x.yaml", "--jobs", 1)
    assert stored_names() == ["x"] and not Path("outputs/x/x.png").exists()
    trouble.touch()
    command("run", "x.yaml", "--jobs", 1, "--force", status=1)
    assert set(advreg_cli.load("x-kept1")["status"]) == {"ok"}


def test_figures_go_with_their_table_and_other_files_stay():
    command("run", write("x.yaml", CONFIG))
    for name in "x.pdf", "x.svg", ".drawn-pdf", "notes.txt":
        write(f"outputs/x/{name}", name)
    command("run", "x.yaml", "--set", "seed=1")
    assert sorted(os.listdir("outputs/x")) == ["notes.txt", "results.npz"]
    assert sorted(os.listdir("outputs/x-kept1")) == ["results.npz", "x-kept1.pdf", "x-kept1.svg"]


def test_runs_at_once_all_keep_their_tables():
    config = {"data": {"model": "isotropic", "n": 9, "m": 3}}
    with warnings.catch_warnings(action="ignore"), ThreadPoolExecutor(6) as threads:
        list(threads.map(lambda seed: advreg_cli.run(config | {"seed": seed}, jobs=1), range(6)))
    assert sorted(advreg_cli.load(name).meta["config"]["seed"] for name in stored_names()) == list(range(6))


def test_a_file_that_cannot_be_read_is_not_destroyed():
    write("outputs/x/results.npz", "something else")
    command("run", write("x.yaml", CONFIG))
    assert [path.read_text() for path in Path("outputs/x").glob("unreadable-*.npz")] == ["something else"]
    np.savez("outputs/x/results.npz", meta=json.dumps({"format_version": 99}))
    assert "kept as x-kept1" in command("run", "x.yaml").stderr
    assert "results format 99" in command("export", "x-kept1", status=2).stderr


def test_a_table_that_cannot_be_written_leaves_the_folder_as_it_was():
    first = advreg_cli.run(write("x.yaml", CONFIG))
    with pytest.raises(ValueError, match="Object arrays"):
        save_results(Results(first | {"risk": first["risk"].astype(object)}, first.meta, first.folder))
    assert_same_table(advreg_cli.load("x"), first)
    assert os.listdir(first.folder) == ["results.npz"] and stored_names() == ["x"]


@pytest.mark.parametrize(("factor", "names"), [(1 + 1e-9, ["fig6"]), (1.1, ["fig6", "fig6-kept1"])])
def test_a_bundled_figure_replaces_that_of_another_version_only_if_they_agree(factor, names, monkeypatch):
    monkeypatch.setattr("advreg_cli.config.bundled.FOLDER", write("bundle/fig6.yaml", CONFIG).parent)
    results = advreg_cli.run("fig6")
    overwrite(results, risk=results["risk"] * factor)
    command("run", "fig6")
    assert stored_names() == names


@pytest.mark.parametrize("name", ["a/b", "..", "", "report.html", "Cache.sqlite", "a\nb"])
def test_names_that_cannot_be_folders_are_refused(name):
    assert "name" in command("run", write("x.yaml", CONFIG), "--name", name, status=2).stderr
    assert not Path("outputs").exists()


# Where a table came from


def test_results_hold_the_config_as_written_and_the_command_that_remakes_them():
    command("run", write("my dir/x.yaml", CONFIG), "--set", "data.m=[2, 4]", "--name", "y")
    results = advreg_cli.load("y")
    assert results.origin.text == CONFIG and results.origin.is_overridden and not results.origin.bundled
    assert results.command == "advreg run 'my dir/x.yaml' --set 'data.m=[2, 4]' --name y"
    command(*shlex.split(results.command)[1:], "--out", "again")
    assert_same_table(advreg_cli.load("again/y"), results)


def test_results_know_whether_they_are_of_a_bundled_config():
    command("run", *SMALL_FIG3)
    assert (advreg_cli.load("fig3").origin.bundled, advreg_cli.load("fig3").origin.is_overridden) == ("fig3", True)
    command("run", write("fig3.yaml", CONFIG))
    assert advreg_cli.load("fig3").origin.bundled == "" and advreg_cli.load("fig3-kept1").origin.bundled == "fig3"
    shutil.copy(find_config("fig3"), "copy.yaml")
    command("run", "copy.yaml", *SMALL_FIG3[1:])
    assert advreg_cli.load("copy").origin.bundled == "fig3"


def test_results_of_format_1_are_recognised_by_their_config(monkeypatch):
    sample = ROOT / "tests/formats/results-1"
    assert advreg_cli.load(sample).origin == origin.Origin()
    for name in "fig3", "fig3-kept2":
        shutil.copytree(sample, f"outputs/{name}")
        assert advreg_cli.load(name).origin == origin.Origin(bundled="fig3", is_overridden=True)
    digest = origin.config_digest(advreg_cli.load(sample).meta["config"])
    monkeypatch.setitem(origin.BUNDLED_IN_VERSION_0_1, "fig3", digest)
    assert not advreg_cli.load("fig3").origin.is_overridden and advreg_cli.load("fig3").command == "advreg run fig3"


# Saving over a file


def save(path, text="new"):
    with replacing(Path(path), text=True) as file:
        file.write(text)


def test_saving_keeps_the_mode_and_the_owner():
    path = write("model.json", "old")
    path.chmod(0o640)
    owner = (12345, 54321) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(path, *owner)
    os.utime(path, (0, 0))
    save(path)
    status = path.stat()
    assert (path.read_text(), stat.S_IMODE(status.st_mode), status.st_uid, status.st_gid) == ("new", 0o640, *owner)
    assert status.st_mtime > 0


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("text", ["x", "longer than the old text"])
def test_saving_writes_through_a_link(link, text):
    link(write("real.json", "old text"), "link.json")
    save("link.json", text)
    assert Path("real.json").read_text() == text and os.path.samefile("real.json", "link.json")
    with pytest.raises(ZeroDivisionError), replacing(Path("link.json"), text=True) as file:
        file.write("half")
        file.write(str(1 / 0))
    assert Path("real.json").read_text() == text and sorted(os.listdir()) == ["link.json", "real.json"]


def test_saving_follows_a_link_to_a_file_that_is_not_there_yet():
    os.symlink("later.json", "link.json")
    save("link.json")
    assert os.path.islink("link.json") and Path("later.json").read_text() == "new"


def test_saving_to_a_pipe_and_to_the_standard_output(capfd):
    os.mkfifo("pipe")
    with ThreadPoolExecutor(1) as reader:
        received = reader.submit(Path("pipe").read_text)
        save("pipe")
        assert received.result() == "new" and Path("pipe").is_fifo()
    os.write(1, b"before ")
    save("/dev/stdout")
    assert capfd.readouterr().out == "before new"


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write to any file")
def test_a_read_only_file_is_not_replaced():
    write("model.json", "old").chmod(0o444)
    with pytest.raises(PermissionError):
        save("model.json")


# The calling process


def process_state():
    return {
        "warnings": (list(warnings.filters), warnings.showwarning),
        "threads": [pool["num_threads"] for pool in threadpool_info()],
        "imports": (list(sys.path), list(sys.meta_path), "helper" in sys.modules),
        "signals": (signal.getsignal(signal.SIGINT), signal.pthread_sigmask(signal.SIG_BLOCK, ())),
        "others": (dict(os.environ), os.getcwd(), np.geterr(), logging.root.manager.disable, sys.stderr),
    }


def test_runs_from_many_threads_leave_the_process_as_it_was():
    write("lib/helper.py", "FACTOR = 2")
    write("mine.py", "import sys\nsys.path.insert(0, 'lib')\nimport helper\ndef fit(X, y): return helper.FACTOR * X[0]")
    estimators = [{"name": "lasso", "penalty": 0.1}, "mine.py:fit", Ridge()]
    config = {"realizations": 5, "data": {"model": "isotropic", "n": 20, "m": [5, 30]}, "estimator": estimators}
    expected = advreg_cli.run(config, jobs=1)  # Libraries set their own filters when they are first imported.
    before, interval = process_state(), sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(6) as threads:
            tables = list(threads.map(lambda number: advreg_cli.run(config, out=f"out{number}", jobs=1), range(12)))
    finally:
        sys.setswitchinterval(interval)
    assert process_state() == before
    for table in tables:
        assert_same_table(table, expected)


def test_recording_warnings_leaves_those_of_other_threads_alone():
    with pytest.warns(UserWarning) as shown, recorded_warnings() as recorded:
        warnings.warn("here", stacklevel=1)
        warnings.warn("silenced", RuntimeWarning, stacklevel=1)
        other = threading.Thread(target=warnings.warn, args=("elsewhere",))
        other.start()
        other.join()
    assert recorded == ["here"] and [str(warning.message) for warning in shown] == ["elsewhere"]
