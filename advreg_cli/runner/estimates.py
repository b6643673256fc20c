"""What a task will cost, and how much memory there is."""

import sys
from contextlib import suppress
from pathlib import Path

import psutil

from ..results.columns import THEORY
from .plan import Job, Task

INTERPRETER_BYTES = 150_000_000
CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def draw_seconds(job: Job) -> float:
    """Rough: it sets the order and the size of batches, and the weights of the progress bar."""
    return 5e-5 + job.data.draw_entries() * (8e-9 + 1.5e-11 * min(job.data.n, job.data.m))


def job_seconds(job: Job, realization: int) -> float:
    return 2e-4 if realization == THEORY else job.estimator.cost * draw_seconds(job)


def task_seconds(task: Task) -> float:
    if task.realization == THEORY:
        return 2e-4 * len(task.jobs)
    return draw_seconds(task.jobs[0]) * (1 + sum(job.estimator.cost for job in task.jobs))


def task_bytes(task: Task) -> int:
    """The data, working copies of it, a few Gram matrices, and the solvers' vectors."""
    if task.realization == THEORY:
        return INTERPRETER_BYTES
    data = task.jobs[0].data
    entries = data.draw_entries()
    gram = min(min(data.n, data.m) ** 2, entries)
    return INTERPRETER_BYTES + int(8 * (3 * entries + 4 * gram + 60 * min(data.n + data.m, entries / 3)))


def machine_memory() -> int:
    """What all processes may take together: free memory, or a container's limit."""
    limits = [psutil.virtual_memory().available]
    for file in CGROUP_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(file).read_text()))
    return min(limits)


def process_memory() -> int:
    """What one process may take, which `ulimit -v` can lower."""
    if sys.platform == "win32":
        return machine_memory()
    import resource

    limits = [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return min([machine_memory(), *(limit for limit in limits if limit > 0)])


def bytes_text(size: float) -> str:
    for unit in ("bytes", "kB", "MB", "GB"):
        if size < 1000:
            return f"{size:.0f} {unit}" if unit == "bytes" or size >= 10 else f"{size:.1f} {unit}"
        size /= 1000
    return f"{size:,.1f} TB"
