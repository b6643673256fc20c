"""What runs in a worker: draw, fit, measure. Failures and warnings come back as data."""

import math
import struct
import time
import warnings
import zlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..attacks import gaussian_abs_error
from ..datasets.sample import Sample
from ..errors import AdvregError, FitError, NoTheory
from ..results.columns import THEORY
from ..solvers.threads import one_thread
from ..sweep_estimators.base import Estimator
from .plan import Job, Task, numerics_version

# A batch hands back what it has after this long, so that a kill loses little.
SLICE_SECONDS = 1.0

# The job's number, the realization, the packed measures (None if it failed), and a note or the reason.
Record = tuple[int, int, bytes | None, str]


class Outcome(NamedTuple):
    records: list[Record]
    seconds: float
    finished: bool


def run_batch(tasks: list[Task], version: str) -> Outcome:
    if version != numerics_version():
        raise AdvregError("a worker runs another version of advreg or numpy.", "Install the same versions everywhere.")
    records: list[Record] = []
    with one_thread(), warnings.catch_warnings(record=True) as caught, np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", UserWarning)
        start = time.perf_counter()
        for task in tasks:
            draw = _Draw(task)
            for job in task.jobs:
                # Stopping within a task means drawing again, which must stay a small part of the work.
                if records and time.perf_counter() - start > max(SLICE_SECONDS, 4 * draw.seconds):
                    return Outcome(records, time.perf_counter() - start, False)
                values, note = _attempt(draw, job)
                if caught:
                    gist = str(caught[0].message).partition(". ")[0].rstrip(".")[:200]
                    note = note or f"{job.estimator.label} warned: {gist}"
                    caught.clear()
                records.append((job.number, task.realization, values, note))
    return Outcome(records, time.perf_counter() - start, True)


class _Draw:
    """A task's data, drawn when a fit first asks for it."""

    def __init__(self, task: Task) -> None:
        self.task, self.seconds = task, 0.0
        self._respond: Callable[[Any], Sample] | None = None
        self._samples: dict[tuple[Any, ...], Sample] = {}
        self.companions: dict[type, list[Estimator]] = {}
        for job in task.jobs:
            self.companions.setdefault(type(job.estimator), []).append(job.estimator)

    def sample(self, job: Job) -> Sample:
        data = job.data
        if self._respond is None:
            start = time.perf_counter()
            stream = [job.seed, zlib.crc32(data.label.encode()), data.n, data.m, self.task.realization]
            self._respond = data.draw(np.random.Generator(np.random.SFC64(stream)))
            self.seconds = time.perf_counter() - start
        response = tuple(getattr(data, key) for key in data.response_keys)
        if response not in self._samples:
            self._samples[response] = self._respond(data)
        return self._samples[response]


def _attempt(draw: _Draw, job: Job) -> tuple[bytes | None, str]:
    note = ""
    try:
        values = list(_predicted(job)) if draw.task.realization == THEORY else _measured(draw, job)
    except Exception as error:  # one bad fit must not end the sweep
        reason = error.message if isinstance(error, AdvregError) else f"{type(error).__name__}: {error}"
        if draw.task.realization != THEORY:
            return None, reason
        cause = reason if isinstance(error, NoTheory) else f"its formula broke down ({reason})"
        values, note = [math.nan] * len(job.measures), f"predictions are NaN where no formula holds: {cause}"
    return struct.pack(f"<{len(values)}d", *values), note


def _measured(draw: _Draw, job: Job) -> list[float]:
    sample, estimator = draw.sample(job), job.estimator
    fit = estimator.fit(sample, draw.companions[type(estimator)])
    (risk, abs_error), residual = sample.score(fit), sample.residual(fit)
    if not math.isfinite(risk):
        raise FitError(f"the risk of the fit is {risk}.")
    known = {
        "risk": risk,
        "abs_error": abs_error,
        "train_mse": float(residual @ residual) / len(residual),
        "gap": fit.gap,
    }
    known |= estimator.report(sample, fit)
    return [known[name] if name in known else sample.measure(name, fit) for name in job.measures]


def _predicted(job: Job) -> Iterator[float]:
    limit = job.estimator.predict(job.data)
    known = {
        "risk": limit.risk,
        "abs_error": gaussian_abs_error(limit.risk),
        "train_mse": math.nan,
        "gap": math.nan,
    }
    known |= {name: getattr(limit, name, math.nan) for name in job.estimator.extra_measures}
    return (known[name] if name in known else job.data.predicted(name, limit) for name in job.measures)
