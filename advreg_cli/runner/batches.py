"""Grouping tasks into batches that are long enough to be worth sending, and short enough to lose little in a kill."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple, Self

from .estimates import task_seconds
from .jobs import Task
from .worker import Outcome

BATCH_SECONDS = 0.3
# Towards the end, a batch is at most this share of what each worker still has to do, so that all finish together.
LARGEST_SHARE = 0.25
SHORTEST_BATCH_SECONDS = 0.02
# How much of its weight the earlier timings keep when a new one comes in.
MEMORY_OF_TIMINGS = 0.7


class _Timed(NamedTuple):
    """A task with its estimate of time, which is worked out once."""

    task: Task
    seconds: float


def _timed(task: Task) -> _Timed:
    return _Timed(task, task_seconds(task))


def _total_seconds(tasks: Iterable[_Timed]) -> float:
    return sum(timed.seconds for timed in tasks)


class TaskQueue:
    """Tasks that wait, the longest first. It learns from finished batches how far off the estimates of time are."""

    def __init__(self, tasks: Iterable[Task], workers: int) -> None:
        self._waiting = deque(sorted(map(_timed, tasks), key=lambda timed: timed.seconds, reverse=True))
        self._workers = workers
        self.total_estimate = self._estimate_left = _total_seconds(self._waiting)
        # The batches that are out, by their first fit.
        self._sent: dict[tuple[int, int], list[_Timed]] = {}
        self._measured = self._estimated = SHORTEST_BATCH_SECONDS

    @property
    def tasks(self) -> list[Task]:
        """The tasks that wait."""
        return [timed.task for timed in self._waiting]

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
        if not self._waiting:
            raise StopIteration
        share = max(LARGEST_SHARE * self.seconds_left / self._workers, SHORTEST_BATCH_SECONDS)
        budget = min(BATCH_SECONDS, share) / self._slowdown
        batch, filled = [], 0.0
        while self._waiting and filled < budget:
            batch.append(self._waiting.popleft())
            filled += batch[-1].seconds
        self._estimate_left -= filled
        first = batch[0].task
        self._sent[first.jobs[0].number, first.realization] = batch
        return [timed.task for timed in batch]

    def take_back(self, outcome: Outcome) -> float:
        """Learn from a batch's time, and put whatever it left undone at the front of the queue.

        Returns the part of `total_estimate` that it did.
        """
        batch = self._sent.pop(outcome.records[0][:2])
        undone = _after(batch, len(outcome.records))
        self._waiting.extendleft(reversed(undone))
        undone_estimate = _total_seconds(undone)
        done_estimate = _total_seconds(batch) - undone_estimate
        self._estimate_left += undone_estimate
        self._measured = MEMORY_OF_TIMINGS * self._measured + outcome.seconds
        self._estimated = MEMORY_OF_TIMINGS * self._estimated + done_estimate
        return done_estimate


def _after(batch: list[_Timed], fits: int) -> list[_Timed]:
    """What remains of a batch after that many of its fits."""
    for position, (task, _) in enumerate(batch):
        if fits < len(task.jobs):
            return [_timed(Task(task.jobs[fits:], task.realization)), *batch[position + 1 :]]
        fits -= len(task.jobs)
    return []
