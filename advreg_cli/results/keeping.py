"""Storing a run without destroying the table that its folder already holds."""

import filecmp
import itertools
import shutil
from pathlib import Path

import numpy as np

from ..array_types import Mask
from ..atomic_write import replacing
from ..errors import InputError
from .store import FILE_NAME, KEPT_MARK, NewerFormatError, Results, load_results, write_results

FIGURE_FORMATS = ("pdf", "png", "svg")
# Two versions of a solver agree on a risk at least this closely.
SAME_RISK_TOLERANCE = 1e-3


def save_results(results: Results) -> Path | None:
    """Store a table in its folder. Returns the folder in which the earlier table is kept, if it had to be.

    The caller keeps other runs out meanwhile. The new file is written out first and takes its place last, so
    neither a full disk nor a kill loses the earlier table.
    """
    with replacing(results.folder / FILE_NAME) as file:
        write_results(results, file)
        file.flush()
        return _make_room(results)


def _make_room(new: Results) -> Path | None:
    folder = new.folder
    try:
        old = load_results(folder)
    except NewerFormatError:
        return _keep(folder)
    except FileNotFoundError:
        return None
    except InputError:
        # No command could open it, but it may be a file of the user's that only shares the name.
        _copy(folder / FILE_NAME, folder / f"unreadable-{(folder / FILE_NAME).stat().st_mtime_ns}.npz")
    else:
        if _repeats(old, new, slice(None)):
            return None
        only_mends_failures = _repeats(old, new, old["status"] != "failed")
        if not only_mends_failures and not _is_same_bundled_run(old, new):
            return _keep(folder)
    _remove_figures(folder)
    return None


def _repeats(old: Results, new: Results, rows: Mask | slice) -> bool:
    """Whether the new table has exactly the values of the old one in these rows."""
    return old.row_count == new.row_count and all(
        name in new and old[name][rows].tobytes() == new[name][rows].tobytes() for name in old
    )


def _is_same_bundled_run(old: Results, new: Results) -> bool:
    """Whether two versions of advreg ran one bundled config. Their tables differ in the last digits."""
    sweep_keys = ("seed", "realizations", "data", "estimator", "attack", "also")
    are_as_bundled = all(results.origin.bundled and not results.origin.is_overridden for results in (old, new))
    if not are_as_bundled or old.row_count != new.row_count:
        return False
    if not all(_says_the_same(old.meta["config"][key], new.meta["config"][key]) for key in sweep_keys):
        return False
    return np.allclose(new["risk"], old["risk"], rtol=SAME_RISK_TOLERANCE, atol=0, equal_nan=True)


def _says_the_same(old: object, new: object) -> bool:
    """Compares parts of resolved configs. A key that only one version of advreg spells out does not count."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(_says_the_same(old[key], new[key]) for key in old.keys() & new.keys())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_says_the_same, old, new))
    return old == new


def _keep(folder: Path) -> Path:
    """Put the table and its figures in the first free folder NAME-kept1, NAME-kept2, ..., or one that has it."""
    for number in itertools.count(1):
        kept = folder.with_name(f"{folder.name}{KEPT_MARK}{number}")
        if not kept.exists():
            _copy(folder / FILE_NAME, kept / FILE_NAME)
            break
        if (kept / FILE_NAME).is_file() and filecmp.cmp(folder / FILE_NAME, kept / FILE_NAME, shallow=False):
            break
    for figure in _figures(folder):
        shutil.move(figure, kept / f"{kept.name}{figure.suffix}")
    _remove_figures(folder)
    return kept


def _remove_figures(folder: Path) -> None:
    for path in (*_figures(folder), *folder.glob(".drawn-*")):
        path.unlink()


def _figures(folder: Path) -> list[Path]:
    paths = (folder / f"{folder.resolve().name}.{kind}" for kind in FIGURE_FORMATS)
    return [path for path in paths if path.exists()]


def _copy(source: Path, target: Path) -> None:
    with source.open("rb") as original, replacing(target, like=source) as copy:
        shutil.copyfileobj(original, copy)
