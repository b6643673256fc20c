"""Runs what a plan still lacks, largest tasks first, and stores each batch as it arrives."""

from collections.abc import Callable, Iterable, Iterator

from ..errors import InputError
from ..memory import bytes_text
from ..process_pool import LocalPool
from .cache import Cache
from .estimates import job_seconds, task_bytes, task_seconds
from .jobs import Task
from .plan import Plan
from .versions import numerics_version
from .worker import Record, run_batch

BATCH_SECONDS = 0.5
# Less work than this is done before a worker could start.
WORTH_A_WORKER_SECONDS = 0.5


def restore(plan: Plan, cache: Cache) -> None:
    for slot in plan.slots:
        stored = cache.read(slot.theory_key, 0)
        if slot.realizations:
            stored += cache.read(slot.key, slot.realizations)
        for realization, values, note in stored:
            slot.fill(realization, values, note)


def peak_memory(tasks: list[Task], pool: LocalPool) -> tuple[int, int]:
    """The bytes of the largest task, and how many such can run at once. Refuses one that cannot fit."""
    largest = max(tasks, key=task_bytes)
    size, data = task_bytes(largest), largest.jobs[0].data
    if size > pool.largest:
        raise InputError(
            f"the largest task (n = {data.n:,}, m = {data.m:,}) needs about {bytes_text(size)} of memory, "
            f"and {bytes_text(pool.largest)} is available.",
            "Lower n or m, or set `realizations: 0` for the theory alone.",
        )
    return size, _at_once(size, pool)


def _at_once(size: int, pool: LocalPool) -> int:
    return max(1, min(pool.slots, pool.total // size))


def execute(plan: Plan, tasks: list[Task], cache: Cache, pool: LocalPool, advance: Callable[[float], None]) -> None:
    """`advance` hears the share of all the work that each batch was."""
    total = sum(job_seconds(job, task.realization) for task in tasks for job in task.jobs)
    slowdown = 1.0
    while tasks:
        tiers: dict[int, list[Task]] = {}
        for task in tasks:
            tiers.setdefault(_at_once(task_bytes(task), pool), []).append(task)
        overran = [slowdown]
        for at_once in sorted(tiers):
            batches = list(_batches(tiers[at_once], at_once, slowdown))
            brief = sum(map(task_seconds, tiers[at_once])) * slowdown < WORTH_A_WORKER_SECONDS and not any(
                # A user's code may crash, and then it is better to lose a worker.
                job.runs_own_code
                for task in tiers[at_once]
                for job in task.jobs
            )
            calls = ((batch, numerics_version()) for batch in batches)
            for records, seconds, finished in pool.map(
                run_batch, calls, 1 if brief and not pool.is_remote else at_once
            ):
                expected = _store(plan, cache, records)
                advance(expected / total)
                if not finished:
                    overran.append(seconds / expected)
        # Batches that ran out of time left work, and showed by how much the estimates fall short.
        tasks, slowdown = plan.remaining() if len(overran) > 1 else [], max(overran)


def _store(plan: Plan, cache: Cache, records: Iterable[Record]) -> float:
    """Returns the estimated time of these records. Failures stay out of the cache."""
    finished, expected = [], 0.0
    for number, realization, values, note in records:
        slot = plan.slots[number]
        slot.fill(realization, values, note)
        expected += job_seconds(slot.job, realization)
        if values is not None:
            finished.append((slot.key_of(realization), realization, values, note))
    cache.write(finished)
    return expected


def _batches(tasks: list[Task], at_once: int, slowdown: float) -> Iterator[list[Task]]:
    timed = sorted(((task_seconds(task), task) for task in tasks), key=lambda pair: -pair[0])
    budget = min(BATCH_SECONDS / slowdown, sum(seconds for seconds, _ in timed) / (8 * at_once))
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
