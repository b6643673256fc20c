"""What a task will cost. Time sets the order and the size of batches, and memory how many tasks run at once."""

from ..results.columns import THEORY
from .jobs import Job, Task

INTERPRETER_BYTES = 150_000_000
# How many arrays of each size a task holds at its peak. A cross-validation adds its folds.
DATA_COPIES, FOLD_COPIES, GRAM_COPIES, VECTOR_COPIES = 3, 5, 4, 60
# Times on one core of a laptop. They need only be right within a small factor.
SECONDS_FOR_A_DRAW, SECONDS_FOR_A_RANDOM_NUMBER, SECONDS_FOR_A_MULTIPLICATION = 5e-5, 8e-9, 1.5e-11
SECONDS_FOR_A_PREDICTION = 2e-4
# Five folds of thirty strengths, each of which starts warm.
FITS_IN_A_CROSS_VALIDATION = 50


def draw_seconds(job: Job) -> float:
    """The time to draw the data and form its Gram matrix."""
    for_an_entry = SECONDS_FOR_A_RANDOM_NUMBER + SECONDS_FOR_A_MULTIPLICATION * min(job.data.n, job.data.m)
    return SECONDS_FOR_A_DRAW + job.data.draw_entries() * for_an_entry


def _cost(job: Job) -> float:
    """The time of a job's fits, in draws of its data."""
    return job.estimator.cost * (FITS_IN_A_CROSS_VALIDATION if job.estimator.cross_validates else 1)


def task_seconds(task: Task) -> float:
    if task.realization == THEORY:
        return SECONDS_FOR_A_PREDICTION * len(task.jobs)
    return draw_seconds(task.jobs[0]) * (1 + sum(_cost(job) for job in task.jobs))


def task_bytes(task: Task) -> int:
    """The data, working copies of it, a few Gram matrices, and the solvers' vectors."""
    if task.realization == THEORY:
        return INTERPRETER_BYTES
    data = task.jobs[0].data
    entries = data.draw_entries()
    gram = min(min(data.n, data.m) ** 2, entries)
    vectors = min(data.n + data.m, entries / 3)
    copies = DATA_COPIES + (FOLD_COPIES if any(job.estimator.cross_validates for job in task.jobs) else 0)
    return INTERPRETER_BYTES + int(8 * (copies * entries + GRAM_COPIES * gram + VECTOR_COPIES * vectors))
