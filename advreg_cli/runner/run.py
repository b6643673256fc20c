"""The whole path, from experiments to their stored results."""

import platform
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np

from ..config.experiment import Experiment
from ..process_pool import LocalPool, Pool
from ..progress import progress_bar
from ..results.keeping import save_results
from ..results.store import FORMAT_VERSION, Results
from ..version import __version__
from .assemble import assemble_results
from .cache import open_cache
from .execute import execute, peak_memory, restore
from .plan import Plan


@dataclass(frozen=True)
class Tally:
    """How many fits an experiment needs, and how many of them the cache held at the start."""

    fits: int
    cached: int

    @property
    def remaining(self) -> int:
        return self.fits - self.cached


@dataclass(frozen=True)
class Stored:
    """An experiment's results. `kept` is the new folder of the table that they displaced, if there was one."""

    results: Results
    tally: Tally
    kept: Path | None

    @property
    def kept_notice(self) -> str:
        if self.kept is None:
            return ""
        return f"{self.results.folder} held a different table, which is kept as {self.kept.name}."


class Run:
    """A plan with what the cache has of it. Making one computes and writes nothing."""

    def __init__(self, experiments: Sequence[Experiment], out: Path, *, force: bool = False) -> None:
        self.plan, self.out = Plan(experiments), out
        if not force:
            with open_cache(out, create=False) as fits:
                restore(self.plan, fits)
        self.tasks = self.plan.remaining()
        self.tallies = [self._tally(index) for index in range(len(experiments))]

    def _tally(self, index: int) -> Tally:
        realizations = self.plan.slots_of(index)
        cached = sum(int(np.count_nonzero(slot.done[:count])) for slot, count in realizations.items())
        return Tally(sum(realizations.values()), cached)

    def finish(self, jobs: int | None = None, scheduler: str | None = None) -> Iterator[Stored]:
        """Compute what remains, then store and yield each experiment's results."""
        if self.tasks:
            self._compute(jobs, scheduler)
        with open_cache(self.out) as fits:
            for index, tally in enumerate(self.tallies):
                results = self._results(index)
                # Of two runs with one name, the second must see the table of the first, to keep it.
                with fits.locked():
                    kept = save_results(results)
                yield Stored(results, tally, kept)

    def _compute(self, jobs: int | None, scheduler: str | None) -> None:
        with closing(open_pool(jobs, scheduler)) as pool:
            peak_memory(self.tasks, pool)
            with open_cache(self.out) as fits, progress_bar("Fitting") as advance:
                execute(self.plan, self.tasks, fits, pool, advance)
        self.tasks = []

    def _results(self, index: int) -> Results:
        experiment = self.plan.experiments[index]
        columns, record = assemble_results(self.plan, index)
        meta = {
            "format_version": FORMAT_VERSION,
            "config": experiment.resolved,
            "versions": dict(_versions()),
            "origin": asdict(experiment.origin),
        }
        return Results(columns, meta | record, self.out / experiment.name)


def open_pool(jobs: int | None, scheduler: str | None) -> Pool:
    """The cluster of that scheduler, or else processes on this machine."""
    if scheduler is None:
        return LocalPool(jobs)
    from .cluster import ClusterPool

    return ClusterPool(scheduler, jobs)


@cache
def _versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("numpy", "scipy", "scikit-learn", "cvxpy")}
    return {"advreg": __version__, "python": platform.python_version(), **libraries}
