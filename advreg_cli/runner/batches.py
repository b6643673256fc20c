"""Grouping tasks into batches that are long enough to be worth sending, and short enough to lose little in a kill."""

from collections import deque
from collections.abc import Iterable
from typing import Self

from .estimates import task_seconds
from .jobs import Task
from .worker import Outcome

BATCH_SECONDS = 0.3
# Towards the end, a batch is at most this share of what each worker still has to do, so that all finish together.
LARGEST_SHARE = 0.25
SHORTEST_BATCH_SECONDS = 0.02
# How much of its weight the earlier timings keep when a new one comes in.
MEMORY_OF_TIMINGS = 0.7


class TaskQueue:
    """Tasks that wait, the longest first. It learns from finished batches how far off the estimates of time are."""

    def __init__(self, tasks: Iterable[Task], workers: int) -> None:
        self.tasks = deque(sorted(tasks, key=task_seconds, reverse=True))
        self._workers = workers
        self._estimate_left = sum(map(task_seconds, self.tasks))
        # The batches that are out, by their first fit.
        self._sent: dict[tuple[int, int], list[Task]] = {}
        self._measured = self._estimated = SHORTEST_BATCH_SECONDS

    @property
    def _slowdown(self) -> float:
        return self._measured / self._estimated

    @property
    def seconds_left(self) -> float:
        """The expected time of the waiting tasks, on one core."""
        return self._estimate_left * self._slowdown

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> list[Task]:
        """The next batch. Unlike a generator, the queue goes on after it has run empty, if tasks come back."""
        if not self.tasks:
            raise StopIteration
        share = max(LARGEST_SHARE * self.seconds_left / self._workers, SHORTEST_BATCH_SECONDS)
        budget = min(BATCH_SECONDS, share) / self._slowdown
        batch, filled = [], 0.0
        while self.tasks and filled < budget:
            batch.append(self.tasks.popleft())
            filled += task_seconds(batch[-1])
        self._estimate_left -= filled
        self._sent[batch[0].jobs[0].number, batch[0].realization] = batch
        return batch

    def take_back(self, outcome: Outcome) -> None:
        """Learn from a batch's time, and put whatever it left undone at the front of the queue."""
        batch = self._sent.pop(outcome.records[0][:2])
        undone = _after(batch, len(outcome.records))
        self.tasks.extendleft(reversed(undone))
        undone_estimate = sum(map(task_seconds, undone))
        self._estimate_left += undone_estimate
        self._measured = MEMORY_OF_TIMINGS * self._measured + outcome.seconds
        self._estimated = MEMORY_OF_TIMINGS * self._estimated + sum(map(task_seconds, batch)) - undone_estimate


def _after(batch: list[Task], fits: int) -> list[Task]:
    """What remains of a batch after that many of its fits."""
    for position, task in enumerate(batch):
        if fits < len(task.jobs):
            return [Task(task.jobs[fits:], task.realization), *batch[position + 1 :]]
        fits -= len(task.jobs)
    return []
