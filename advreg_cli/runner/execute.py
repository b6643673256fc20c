"""Runs what a plan still lacks, largest tasks first, and stores each batch as it arrives."""

import itertools
from collections.abc import Callable, Iterable

from ..errors import InputError
from ..memory import bytes_text
from ..plugins import Plugin, PluginComponent
from ..process_pool import Pool
from .batches import TaskQueue
from .cache import Cache
from .estimates import task_bytes
from .jobs import Job, Task
from .plan import Plan
from .versions import numerics_version
from .worker import Record, run_batch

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
    """Run the tasks, and put their values into the plan and the cache. `advance` is told each share that is done."""
    queues = {at_once: TaskQueue(group, at_once) for at_once, group in _by_memory(tasks, pool)}
    total_estimate = sum(queue.total_estimate for queue in queues.values())
    for at_once, queue in queues.items():
        while queue.tasks:
            workers = at_once if _needs_workers(queue, pool) else 1
            calls = zip(queue, itertools.repeat(numerics_version()))
            for outcome in pool.map(run_batch, calls, workers):
                _store(plan, cache, outcome.records)
                advance(queue.take_back(outcome) / total_estimate)
                if workers < at_once and not outcome.finished:
                    break  # The work is slower than was thought, and may be worth workers after all.


def _by_memory(tasks: list[Task], pool: Pool) -> list[tuple[int, list[Task]]]:
    """The tasks, grouped by how many of them can run at once. The largest come first."""
    groups: dict[int, list[Task]] = {}
    for task in tasks:
        groups.setdefault(_fitting_at_once(task_bytes(task), pool), []).append(task)
    return [(at_once, groups[at_once]) for at_once in sorted(groups)]


def _needs_workers(queue: TaskQueue, pool: Pool) -> bool:
    """Whether the tasks are better sent to workers than run in this process."""
    if pool.is_remote:
        return True
    plugins = {plugin for task in queue.tasks for job in task.jobs if job.runs_own_code for plugin in _plugins_of(job)}
    if plugins:  # The user's code may crash, and then it is better to lose a worker.
        return all(plugin.can_be_copied for plugin in plugins)
    return queue.seconds_left >= WORTH_A_WORKER_SECONDS


def _plugins_of(job: Job) -> list[Plugin]:
    parts: tuple[object, ...] = job.data, job.estimator
    return [*(part.plugin for part in parts if isinstance(part, PluginComponent)), *job.measures]


def _store(plan: Plan, cache: Cache, records: Iterable[Record]) -> None:
    """Failures stay out of the cache."""
    finished = []
    for number, realization, values, note in records:
        slot = plan.slots[number]
        slot.fill(realization, values, note)
        if values is not None:
            finished.append((slot.key_of(realization), realization, values, note))
    cache.write(finished)
