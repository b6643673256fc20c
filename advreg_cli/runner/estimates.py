"""What a task will cost, in time and in memory."""

from ..results.columns import THEORY
from .jobs import Job, Task

INTERPRETER_BYTES = 150_000_000
# Five folds of thirty strengths, each of which starts warm.
FITS_IN_A_CROSS_VALIDATION = 50


def draw_seconds(job: Job) -> float:
    """Rough: it sets the order and the size of batches, and the weights of the progress bar."""
    return 5e-5 + job.data.draw_entries() * (8e-9 + 1.5e-11 * min(job.data.n, job.data.m))


def _cost(job: Job) -> float:
    """The time of a job's fits, in draws of its data."""
    return job.estimator.cost * (FITS_IN_A_CROSS_VALIDATION if job.estimator.cross_validates else 1)


def job_seconds(job: Job, realization: int) -> float:
    return 2e-4 if realization == THEORY else _cost(job) * draw_seconds(job)


def task_seconds(task: Task) -> float:
    if task.realization == THEORY:
        return 2e-4 * len(task.jobs)
    return draw_seconds(task.jobs[0]) * (1 + sum(_cost(job) for job in task.jobs))


def task_bytes(task: Task) -> int:
    """The data, working copies of it, a few Gram matrices, and the solvers' vectors."""
    if task.realization == THEORY:
        return INTERPRETER_BYTES
    data = task.jobs[0].data
    entries = data.draw_entries()
    gram = min(min(data.n, data.m) ** 2, entries)
    return INTERPRETER_BYTES + int(8 * (3 * entries + 4 * gram + 60 * min(data.n + data.m, entries / 3)))
