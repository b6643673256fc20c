"""Running and loading experiments from Python."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .errors import InputError
from .results.store import Results, find_results, load_results


def run(
    config: str | Path | Mapping[str, Any],
    *,
    out: str | Path = "outputs",
    name: str = "",
    jobs: int | None = None,
    overrides: Sequence[str] = (),
    force: bool = False,
    scheduler: str | None = None,
) -> Results:
    """Run a config (a path, a bundled name or a dict) as `advreg run` does, and return its table.

    The results are stored in `out/name`. `name` defaults to the file's, or to "experiment" for a
    dict. Failed fits have the status "failed", and raise a warning.
    """
    from .config.experiment import load_experiment
    from .runner.run import Run

    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be at least 1, but it is {jobs}.")
    experiment = load_experiment(config, overrides, name)
    for note in experiment.notes:
        warnings.warn(note, stacklevel=2)
    (results,) = Run([experiment], Path(out), force=force).finish(jobs, scheduler)
    return _warn_if_incomplete(results)


def load(result: str | Path, *, out: str | Path = "outputs") -> Results:
    """The stored table in a results folder, or of that name under `out`: a dict of columns, with `meta`."""
    return _warn_if_incomplete(load_results(find_results([str(result)], Path(out))[0]))


def _warn_if_incomplete(results: Results) -> Results:
    if missing := results.missing():
        warnings.warn(f"{results.name}: {missing}", stacklevel=3)
    return results
