"""Runs what a plan still lacks, largest tasks first, and stores each batch as it arrives."""

from collections.abc import Callable, Iterable, Iterator

from ..errors import InputError
from ..memory import bytes_text
from ..plugins import Plugin, PluginComponent
from ..process_pool import Pool
from .cache import Cache
from .estimates import job_seconds, task_bytes, task_seconds
from .jobs import Job, Task
from .plan import Plan
from .versions import numerics_version
from .worker import Record, run_batch

# Small tasks are sent to the workers in batches of about this much work.
BATCH_SECONDS = 0.5
# With this many batches for each worker, the workers finish at about the same time.
FEWEST_BATCHES_FOR_A_WORKER = 8
# Less work than this is done before a worker could start.
WORTH_A_WORKER_SECONDS = 0.5


def restore(plan: Plan, cache: Cache) -> None:
    """Fill the plan with the fits and predictions that the cache has."""
    for slot in plan.slots:
        stored = cache.read(slot.theory_key, 0)
        if slot.realizations:
            stored += cache.read(slot.key, slot.realizations)
        for realization, values, note in stored:
            slot.fill(realization, values, note)


def peak_memory(tasks: list[Task], pool: Pool) -> tuple[int, int]:
    """The bytes of the largest task, and how many such can run at once. Refuses one that cannot fit."""
    largest = max(tasks, key=task_bytes)
    size, data = task_bytes(largest), largest.jobs[0].data
    if size > pool.task_memory:
        raise InputError(
            f"the largest task (n = {data.n:,}, m = {data.m:,}) needs about {bytes_text(size)} of memory, "
            f"and {bytes_text(pool.task_memory)} is available.",
            "Lower n or m, or set `realizations: 0` for the theory alone.",
        )
    return size, _fitting_at_once(size, pool)


def _fitting_at_once(size: int, pool: Pool) -> int:
    """How many tasks of that many bytes fit into the pool together."""
    return max(1, min(pool.slots, pool.total_memory // size))


def execute(plan: Plan, tasks: list[Task], cache: Cache, pool: Pool, advance: Callable[[float], None]) -> None:
    """Run the tasks, and put their values into the plan and the cache. `advance` is told each share that is done.

    A batch that takes too long comes back unfinished, which shows by what factor the estimates of time fall short.
    What it left is run in a further round, in batches that are smaller by that factor.
    """
    total_seconds = sum(job_seconds(job, task.realization) for task in tasks for job in task.jobs)
    slowdown = 1.0
    while tasks:
        overruns = []
        for at_once, group in _by_memory(tasks, pool):
            calls = ((batch, numerics_version()) for batch in _batches(group, at_once, slowdown))
            workers = at_once if _needs_workers(group, pool, slowdown) else 1
            for outcome in pool.map(run_batch, calls, workers):
                expected_seconds = _store(plan, cache, outcome.records)
                advance(expected_seconds / total_seconds)
                if not outcome.finished:
                    overruns.append(outcome.seconds / expected_seconds)
        tasks = plan.remaining() if overruns else []
        slowdown = max([slowdown, *overruns])


def _by_memory(tasks: list[Task], pool: Pool) -> list[tuple[int, list[Task]]]:
    """The tasks, grouped by how many of them can run at once. The largest come first."""
    groups: dict[int, list[Task]] = {}
    for task in tasks:
        groups.setdefault(_fitting_at_once(task_bytes(task), pool), []).append(task)
    return [(at_once, groups[at_once]) for at_once in sorted(groups)]


def _needs_workers(tasks: list[Task], pool: Pool, slowdown: float) -> bool:
    """Whether the tasks are better sent to workers than run in this process."""
    if pool.is_remote:
        return True
    plugins = {plugin for task in tasks for job in task.jobs if job.runs_own_code for plugin in _plugins_of(job)}
    if plugins:  # The user's code may crash, and then it is better to lose a worker.
        return all(plugin.can_be_sent for plugin in plugins)
    return slowdown * sum(map(task_seconds, tasks)) >= WORTH_A_WORKER_SECONDS


def _plugins_of(job: Job) -> list[Plugin]:
    parts: tuple[object, ...] = job.data, job.estimator
    return [*(part.plugin for part in parts if isinstance(part, PluginComponent)), *job.measures]


def _batches(tasks: list[Task], at_once: int, slowdown: float) -> Iterator[list[Task]]:
    timed = sorted(((task_seconds(task), task) for task in tasks), key=lambda pair: -pair[0])
    even_share = sum(seconds for seconds, _ in timed) / (FEWEST_BATCHES_FOR_A_WORKER * at_once)
    budget = min(BATCH_SECONDS / slowdown, even_share)
    batch: list[Task] = []
    filled = 0.0
    for seconds, task in timed:
        batch.append(task)
        filled += seconds
        if filled >= budget:
            yield batch
            batch, filled = [], 0.0
    if batch:
        yield batch


def _store(plan: Plan, cache: Cache, records: Iterable[Record]) -> float:
    """Returns the estimated time of these records. Failures stay out of the cache."""
    finished, expected_seconds = [], 0.0
    for number, realization, values, note in records:
        slot = plan.slots[number]
        slot.fill(realization, values, note)
        expected_seconds += job_seconds(slot.job, realization)
        if values is not None:
            finished.append((slot.key_of(realization), realization, values, note))
    cache.write(finished)
    return expected_seconds
