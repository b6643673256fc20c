"""The whole path, from experiments to their stored results."""

import platform
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np

from ..config.experiment import Experiment
from ..process_pool import LocalPool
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
    """How many fits an experiment needs, and how many of them the cache holds."""

    fits: int
    cached: int


class Run:
    """A plan with what the cache has of it. Making one computes and writes nothing."""

    def __init__(self, experiments: Sequence[Experiment], out: Path, *, force: bool = False) -> None:
        self.plan, self.out = Plan(experiments), out
        if not force:
            with open_cache(out, create=False) as cache:
                restore(self.plan, cache)
        self.tasks = self.plan.remaining()
        self.tallies = []
        for index in range(len(experiments)):
            used = self.plan.slots_of(index).items()
            cached = sum(int(np.count_nonzero(slot.done[:count])) for slot, count in used)
            self.tallies.append(Tally(sum(count for _, count in used), cached))

    def finish(self, jobs: int | None = None, scheduler: str | None = None) -> Iterator[Results]:
        """Computes what remains, then stores and yields each experiment's results."""
        if self.tasks:
            with closing(open_pool(jobs, scheduler)) as pool:
                peak_memory(self.tasks, pool)
                with open_cache(self.out) as cache, progress_bar("Fitting") as advance:
                    execute(self.plan, self.tasks, cache, pool, advance)
            self.tasks = []
        versions = {"advreg": __version__, "python": platform.python_version()}
        versions |= {name: version(name) for name in ("numpy", "scipy", "scikit-learn", "cvxpy")}
        for index, experiment in enumerate(self.plan.experiments):
            columns, record = assemble_results(self.plan, index)
            meta = {
                "format_version": FORMAT_VERSION,
                "config": experiment.resolved,
                "versions": versions,
                "origin": asdict(experiment.origin),
            }
            results = Results(columns, meta | record, self.out / experiment.name)
            save_results(results)
            yield results


def open_pool(jobs: int | None, scheduler: str | None) -> LocalPool:
    if scheduler is None:
        return LocalPool(jobs)
    from .cluster import ClusterPool

    return ClusterPool(scheduler)
