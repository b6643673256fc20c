"""Running and loading experiments from Python."""

from __future__ import annotations

import operator
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

from .errors import InputError
from .results.store import Results, find_results, load_results

MOST_JOBS = 4096


def run(
    config: str | Path | Mapping[str, object],
    *,
    out: str | Path = "outputs",
    name: str = "",
    jobs: int | None = None,
    overrides: Sequence[str] = (),
    force: bool = False,
    scheduler: str | None = None,
) -> Results:
    """Run an experiment as `advreg run` does, store its table, and return it.

    Parameters
    ----------
    config : str, Path or mapping
        A YAML file, the name of a bundled config, or a mapping with the same keys. In a mapping, a function or a
        scikit-learn estimator may stand wherever a file would name a plug-in.
    out : str or Path
        The folder of results and of the cache.
    name : str
        The results go to `out/name`. The default is the name of the file, or "experiment" for a mapping.
    jobs : int, optional
        How many processes fit at once. The default is one for each core.
    overrides : sequence of str
        Changes to the config, such as "data.n=100".
    force : bool
        Whether to compute cached fits again.
    scheduler : str, optional
        The address of a dask.distributed scheduler to run on.

    Returns
    -------
    Results
        A dict from column names to arrays, with the config and the versions in `meta`.

    Warns
    -----
    UserWarning
        If fits failed: their rows have the status "failed". Also if `out/name` held a different table: the warning
        gives the name under which that one is kept.

    Examples
    --------
    >>> import tempfile
    >>> config = {"data": {"model": "isotropic", "n": 20, "m": [10, 40]}, "realizations": 3}
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     table = run(config, out=folder)
    >>> table["m"].tolist()
    [10, 10, 10, 40, 40, 40]
    """
    from .config.experiment import load_experiment
    from .runner.run import Run

    if jobs is not None and not 1 <= operator.index(jobs) <= MOST_JOBS:
        raise InputError(f"jobs must be at least 1 and at most {MOST_JOBS}, but it is {jobs}.")
    experiment = load_experiment(config, overrides, name)
    for note in experiment.notes:
        warnings.warn(note, stacklevel=2)
    (stored,) = Run([experiment], Path(out), force=force).finish(jobs, scheduler)
    if stored.kept_notice:
        warnings.warn(stored.kept_notice, stacklevel=2)
    return _warn_if_incomplete(stored.results)


def load(result: str | Path, *, out: str | Path = "outputs") -> Results:
    """Open a stored table.

    Parameters
    ----------
    result : str or Path
        A results folder, or its name under `out`.
    out : str or Path
        The folder of results.

    Returns
    -------
    Results
        A dict from column names to arrays, with the config and the versions in `meta`.
    """
    return _warn_if_incomplete(load_results(find_results([str(result)], Path(out))[0]))


def _warn_if_incomplete(results: Results) -> Results:
    if missing := results.missing():
        warnings.warn(f"{results.name}: {missing}", stacklevel=3)
    return results
